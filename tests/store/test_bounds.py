"""Every string and list of an export has a bound, which is above what play can make."""

import gzip
import json
import random
from dataclasses import dataclass, is_dataclass, replace
from typing import get_args, get_origin, get_type_hints

import pytest

from bot.rules import limits
from bot.rules.cards import Suit
from bot.rules.errors import RuleError
from bot.rules.hands import Ask, Play
from bot.rules.moves import cast, running, stage, testing
from bot.rules.record import Entry
from bot.rules.sheets import Sheet
from bot.rules.table import Table
from bot.rules.turn import Actor, apply
from bot.store import bounds, codec, import_file, importing, origin
from bot.store.history import search_table
from bot.store.importing import import_table, require_may_import
from bot.store.origin import Origin, discard_table
from tests import outsized
from tests.helpers import FIXTURES, NARRATOR, Game
from tests.store.shape import RELEASED

HERE = Origin("5000", "1", NARRATOR, 0)


def unbounded(kind):
    """Yield each list without a bound, in a dataclass and in those that it holds."""
    for name, hint in get_type_hints(kind).items():
        holds, most = bounds.declared(kind)[name]
        if "..." in str(hint) and not most:
            yield f"{kind.__name__}.{name}"
        # The walk follows one dataclass a field, and has no bound for a mapping's keys.
        assert holds or (kind, name) == (Entry, "events") or not has_parts(hint), name
        if holds:
            yield from unbounded(holds)


def has_parts(hint):
    return is_dataclass(hint) or get_origin(hint) is dict or any(map(has_parts, get_args(hint)))


def test_every_list_of_the_format_has_a_bound():
    found = [name for kind in (Table, Entry, *codec.TAGS.values()) for name in unbounded(kind)]
    assert not found, "annotate each with limits.AtMost"


def test_a_list_without_a_bound_is_noticed():
    @dataclass
    class Pocket:
        coins: tuple[int, ...]

    assert list(unbounded(Pocket)) == ["Pocket.coins"]


def test_a_bound_never_refuses_a_stored_row():
    crowded = Table(narrators=tuple(map(str, range(100))))
    assert codec.load_table(codec.encode_table(crowded)) == crowded


def strings_and_lists(node, shape=""):
    """Yield each place that holds one: its path without indexes, its parent and its key."""
    for key in node if isinstance(node, dict) else range(len(node)):
        inner = f"{shape}.{key}" if isinstance(node, dict) else f"{shape}[]"
        if isinstance(node[key], str | list) and node[key] != []:
            yield inner, node, key
        if isinstance(node[key], dict | list):
            yield from strings_and_lists(node[key], inner)


def test_each_string_and_list_of_a_real_file_is_refused_when_it_is_stretched():
    file = json.loads((FIXTURES / f"format-{RELEASED}.json").read_bytes())
    del file["summary"]
    places = {shape: (node, key) for shape, node, key in strings_and_lists(file)}
    assert len(places) > 200
    longer = {"description": 1201, "text": 8001, "portrait": 2**18 + 1}
    for shape, (node, key) in places.items():
        was, letters = node[key], longer.get(key, 601)
        if shape not in (".log", ".state.story.calls", ".state.antagonists[].seen"):  # far higher
            node[key] = "1" * letters if isinstance(was, str) else was[:1] * 501
            with pytest.raises(RuleError, match=r"too l|Invalid enum|of length"):
                import_file.load(json.dumps(file).encode())
            node[key] = was


def people(count):
    file = outsized.small_fight()
    named = [{"NarratorChanged": {"person": str(n), "removed": True}} for n in range(count)]
    events = [named[first : first + 100] for first in range(0, count, 100)]
    return outsized.packed(outsized.with_actions(file, events))


def calls_with_large_actions():
    file = json.loads(gzip.decompress(outsized.large_actions(30, 250_000, every=7)))
    (call,) = calls = file["state"]["story"]["calls"]
    for id in (each["id"] for each in file["log"][5:] if each["events"]):
        calls.append(call | {"id": id, "tests": [call["tests"][0] | {"id": id}]})
    return outsized.packed(file)


@pytest.mark.parametrize(
    ("make", "saying"),
    [
        (lambda: outsized.long_text("note"), "Something in the log is too large"),
        (lambda: outsized.long_text("note_at"), "Something in the log is too large"),
        (
            lambda: outsized.packed(outsized.small_fight() | {"home": "1" * 2**21}),
            "too long for any",
        ),
        (lambda: outsized.packed(outsized.small_fight() | {"k" * 2**24: 0}), "file is too large"),
        (lambda: outsized.met_in_many_places(bounds.STATE_BYTES * 1.2), "state is too large"),
        (lambda: outsized.long_round(1000, id=4), "state is too large"),
        (lambda: outsized.large_actions(5, 10**6), "too long for any game, in action #6"),
        (lambda: outsized.large_actions(1, 300_000), "Action #6 in the log is too large"),
        (lambda: outsized.large_actions(20, 250_000), "up to #22 in the log are too large"),
        (calls_with_large_actions, "too large together"),
        (lambda: people(bounds.PEOPLE + 1), "too many people"),
        (lambda: outsized.packed(outsized.small_fight() | {"log": [{}] * 500_001}), "log is too l"),
    ],
)
def test_a_file_past_a_bound_is_refused(make, saying):
    with pytest.raises(RuleError, match=f"{saying}.*Nothing was imported"):
        import_file.load(make())


@pytest.mark.parametrize("letter", ["x", "🜏"])
def test_a_table_at_every_limit_imports(letter):
    export = import_file.load(outsized.at_every_limit(letter))
    assert len(export.table.awaited) == limits.PROTAGONISTS * limits.PENDING


def test_a_long_round_of_version_1_1_imports_with_the_calls_that_its_board_shows():
    file = outsized.long_round(12_000)
    assert len(json.dumps(json.loads(gzip.decompress(file))["state"])) > bounds.STATE_BYTES
    export = import_file.load(file)
    assert [call.id for call in export.table.calls] == [4, *range(12_000, 12_005)]
    assert len(export.log) == 12_004


def test_play_keeps_only_so_many_finished_calls():
    table = import_file.load(outsized.long_round(limits.FINISHED_CALLS, unread=True, round=0)).table
    ada, ask = table.protagonists[0].id, Ask(Suit.CLUBS)
    more = [replace(call, id=call.id + 1000) for call in table.calls]
    table = replace(table, story=replace(table.story, calls=(*table.calls, *more)))
    table, _ = apply(
        *(table, Actor("101", "1"), 2000, random.Random(1)),
        lambda turn: testing.test(turn, ada, ask, Play.KEEP_FORTUNE),
    )
    assert len(table.calls) == limits.FINISHED_CALLS + 1  # and the call of Ada's last hand
    assert table.calls[-1] == more[-1]


def test_play_refuses_to_show_an_antagonist_in_one_room_too_many():
    game = Game("Ada")
    game.do(cast.file_antagonist, Sheet("Wight", rank=3))

    def meet(table, room):
        actor, id = Actor(NARRATOR, room, room=room), game.counter
        return apply(table, actor, 9, game.rng, lambda turn: stage.take_stage(turn, id))[0]

    table = game.table
    for room in range(limits.ROOMS):
        table = meet(table, str(room))
    assert meet(table, "0") == table
    with pytest.raises(RuleError, match="Wight has been met in 100 places"):
        meet(table, "100")


async def test_a_person_may_import_only_so_many_tables(store, monkeypatch):
    monkeypatch.setattr(importing, "IMPORTS_A_PERSON", 2)
    export = import_file.load(outsized.long_round(1))
    first = await import_table(store, HERE, export)
    await import_table(store, replace(HERE, guild="6000", channel="2"), export)
    third = replace(HERE, channel="3")
    for attempt in (store.run(require_may_import, third), import_table(store, third, export)):
        with pytest.raises(RuleError, match="One person can have 2 imported tables"):
            await attempt
    first = await import_table(store, HERE, export, first.counter)
    await import_table(store, replace(third, channel="4", person="101"), export)
    await store.run(discard_table, HERE, first.counter)
    assert (await import_table(store, third, export)).channel == "3"


async def test_a_server_may_have_only_so_many_tables(store, monkeypatch):
    monkeypatch.setattr(origin, "TABLES_A_SERVER", 2)
    export, third = import_file.load(outsized.long_round(1)), replace(HERE, channel="3")

    def start(where):
        return store.begin(where, running.start_story, separate=False)

    first = (await start(HERE)).stored
    await start(replace(HERE, channel="2"))
    for attempt in (start(third), import_table(store, third, export)):
        with pytest.raises(RuleError, match="A server can have 2 tables"):
            await attempt
    await import_table(store, HERE, export, first.counter)
    assert (await start(replace(third, guild="6000"))).stored.guild == "6000"


async def test_a_page_of_large_actions_decodes_only_some_and_can_go_on(store):
    kept = await import_table(store, HERE, import_file.load(outsized.large_actions(15, 250_000)))
    first = await search_table(store, kept, "101", 15)
    assert [each.id for each in first.entries] == list(range(20, 11, -1))
    assert (await search_table(store, kept, "101", 15, first.resume)).entries[0].id == 11
