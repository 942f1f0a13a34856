"""What the bot keeps only for code written against version 1.0.0 agrees with what it now calls."""

import json
import random
from dataclasses import fields, replace
from functools import partial
from unittest.mock import AsyncMock

import pytest

from bot.parse import characters
from bot.rules import events as e
from bot.rules.cards import Suit
from bot.rules.hands import Ask, Opponent
from bot.rules.moves import conditions, fortune, testing
from bot.service import Service
from bot.service import origin as origins
from bot.service.origin import Origin
from bot.store import actions, exports, tables
from bot.text import log, lookup, replies
from cogs.ui import offers
from cogs.ui.buttons.verbs import VERBS
from tests.campaign import campaign
from tests.helpers import as_file, exported, from_file
from tests.presenting import Presenter

NARRATOR = Origin("5000", "1", "100", 0)
PLAYER = replace(NARRATOR, person="101")
STORY = campaign(12)
ADA = STORY.table.protagonists[0].id


@pytest.fixture
async def pair(tmp_path):
    """Two services with the same table: one for the old way, and one for the new."""
    both = [Service(tmp_path / name / "db", random.Random(1)) for name in ("old", "new")]
    for service in both:
        await service.open()
        await service.records.restore(NARRATOR, STORY)
    yield both
    for service in both:
        await service.close()


@pytest.fixture
def service(pair):
    return pair[0]


@pytest.fixture
async def kept(service):
    return await service.play.look(NARRATOR)


async def rows(service, names=("tables", "actions", "places", "people")):
    async with service.database.session() as db:
        return [await db.run(f"SELECT * FROM {name}") for name in names]


def call_ada(turn):
    testing.call(turn, {ADA: Ask(Suit.CLUBS, opponent=Opponent(rank=2))}, 1)


def test_writing_and_reading_a_file():
    assert exports.write(STORY) == as_file(STORY)
    assert exports.read(as_file(STORY)) == from_file(as_file(STORY)) == STORY


async def test_the_export_its_transcript_and_the_recap(service, kept):
    data, transcript = await exported(service, kept.id)
    assert await service.records.export(kept.id) == (data, transcript)
    assert log.transcript(STORY.table, STORY.log, "1") == transcript.decode("utf-8-sig")
    assert log.recap(kept.view(), STORY.log) == await service.records.recap(kept, "", 0)


async def test_reading_the_log(service, kept):
    page = await service.records.page(kept, "100", 3)
    newest = await service.records.newest(kept, 3)
    assert [(x.id, x.events) for x in newest] == [(x.id, x.events) for x in page]
    assert await service.records.since(kept, 10) == newest[::-1] == STORY.log[-3:]


def test_the_hands_of_a_log():
    summary = json.loads(as_file(STORY))["summary"]["tests"]
    assert [list(test.hand) for test in log.tests_of(STORY.log)] == [x["hand"] for x in summary]
    assert len(summary) == 7


async def test_finding_a_table_and_a_deck(service, kept):
    assert await service.play.glance(NARRATOR) == await service.play.find(NARRATOR) == kept
    old = origins.find, origins.require, origins.found
    assert old == (origins.find_table, origins.require_table, origins.create_table)
    assert lookup.deck(kept.view(), "100", "Ada") == characters.deck_of(kept.view(), ADA)


async def test_an_action_with_a_message_to_edit(service):
    play = service.play
    done = await play.act(NARRATOR, call_ada)
    action = done.kept.id, done.entry.id
    assert await play.posting(*action) == (done.kept, None)
    play.posted(done, 77)
    assert await play.posting(*action) == (done.kept, await play.editable_entry(*action))


async def test_what_waits_for_a_person(service):
    kept = (await service.play.act(NARRATOR, call_ada)).kept
    (turns,) = [each async for each in service.my_turns.find(PLAYER)]
    (waiting,) = turns.tests
    assert await service.reminders.turns(PLAYER) == [(kept, waiting)]


async def test_the_ending_of_a_reply(service):
    said = await Presenter(service).act(NARRATOR, call_ada)
    before, after = STORY.table, said.done.kept.view()
    ending = replies.ending(before, after, (), said.reply.pings)
    assert ending == [*replies.hand_off(before, after, (), ["101"]), said.reply.lines[-1]]


async def test_saying_that_a_narrator_stood_in(service):
    buy_time = partial(fortune.spend, who=ADA, purpose=e.Purpose.TIME, amount=1, borrow=1)
    said = await Presenter(service).act(NARRATOR, buy_time)
    (line,) = replies.stood_in(said.done.kept.view(), said.done.entry.events, "100")
    assert "A narrator acted for Ada" in line
    assert line.removeprefix("-# ").rstrip(".") in said.text


async def test_logging_an_action(pair, kept):
    old, new = pair
    done = await new.play.act(NARRATOR, call_ada)
    async with old.database.session() as db:
        actions.append(db, kept.id, done.entry, "", undoable=True)
    assert await rows(old, ["actions"]) == await rows(new, ["actions"])


async def test_forgetting_a_person(pair):
    old, new = pair
    assert await old.records.forget(PLAYER) == (await new.records.erase(PLAYER)).tables == 1
    assert await rows(old) == await rows(new)


async def test_taking_a_person_out_of_a_log(pair, kept):
    old, new = pair
    async with old.database.session() as db:
        await actions.erase_person(db, kept.id, "101", {ADA})
    await new.records.erase(PLAYER)
    (before,), (after,) = await rows(old, ["actions"]), await rows(new, ["actions"])
    assert before == after[:-1]  # the last says that they have left


@pytest.mark.parametrize("layer", ["service", "store"])
async def test_deleting_a_table(pair, kept, layer):
    old, new = pair
    if layer == "service":
        await old.records.delete(NARRATOR, kept.counter)
    else:
        async with old.database.session() as db:
            await tables.delete(db, kept.id)
    await new.records.discard(NARRATOR, kept.counter)
    await new.records.purge()
    assert await rows(old) == await rows(new) == [[]] * 4


HANDLERS = {  # by cog: each method that took a verb's ids, and that verb's word
    "Answers": {"answer_pressed": "answer", "answered": "answered"},
    "Antagonists": {"edit_pressed": "edit"},
    "Doom": {"rally_pressed": "rally", "omen_pressed": "omen"},
    "Fortune": {"mend_pressed": "mend"},
    "History": {"log_pressed": "log", "undo_pressed": "undo"},
    "Lookups": {"status_shared": "status", "help_pressed": "help"},
    "My": {"back_pressed": "back", "forget_pressed": "forget"},
    "Presses": {"share": "share"},
    "Sheets": {"redraft": "redraft", "save": "save"},
    "Story": {"confirmed": "end"},
    "Table": {"replace_pressed": "replace", "delete_pressed": "delete"},
    "Tests": {
        "draw_pressed": "draw",
        "party_pressed": "party",
        "play_pressed": "play",
        "buy_pressed": "buy",
        "grit_pressed": "grit",
    },
}


async def test_a_handler_that_took_ids_calls_the_one_that_takes_their_verb(bare):
    bot = bare.env.bot
    for name, methods in HANDLERS.items():
        cog = next(each for each in bot.cogs.values() if type(each).__name__ == name)
        for method, word in methods.items():
            verb, handler = VERBS[word], AsyncMock()
            ids = range(1, len(fields(verb)) + 1)
            setattr(cog, bot.handlers[verb].func.__name__, handler)
            await getattr(cog, method)("the interaction", *ids)
            handler.assert_awaited_once_with("the interaction", verb(*ids))


async def test_the_loops_keep_their_old_name(bare):
    reminders, upkeep = map(bare.env.bot.get_cog, ("Reminders", "Upkeep"))
    assert reminders.rounds is reminders.every_minute
    assert upkeep.rounds is upkeep.every_hour


async def test_offers_still_take_a_tables_row(service):
    await service.play.act(NARRATOR, lambda turn: conditions.inflict(turn, ADA, "Wounded", 1))
    kept = (await service.play.act(NARRATOR, call_ada)).kept
    test, ada = kept.table.awaited[0], kept.table.protagonist(ADA)
    first_buttons = [
        offers.for_party(kept, test.id)[0],
        offers.for_test(kept, test)[0],
        offers.for_tests(kept, [test])[0],
        offers.for_condition(kept, ada, ada.conditions[0])[0],
        offers.for_fall(kept, 1),
        offers.confirming("Undo it", "undo", kept),
    ]
    assert [each.press.verb for each in first_buttons] == [
        "party",
        "draw",
        "draw",
        "mend",
        "omen",
        "undo",
    ]
    assert {each.press.table for each in first_buttons} == {kept.id}
