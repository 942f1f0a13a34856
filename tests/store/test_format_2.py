"""A database and an export as format 2 wrote them. Never remake these: every version opens them."""

import json
import random
from dataclasses import replace

import pytest

from bot.rules import events as e
from bot.rules import hands, legal, views
from bot.rules.judge import judge
from bot.rules.moves import testing
from bot.store import codec, look_first
from bot.store.origin import Origin
from bot.store.store import Store
from tests.helpers import FIXTURES, exported, from_file, transcript_of
from tests.process.host import sql
from tests.release.posted import PEOPLE, STEM, copy_database
from tests.store.formats import event_tags, holds, opened

EXPORT = (FIXTURES / "format-2.json").read_bytes()
WRITTEN = json.loads(EXPORT)
NARRATOR = Origin(WRITTEN["log"][0]["guild"], WRITTEN["home"], WRITTEN["log"][0]["actor"], 0)


def test_the_fixture_has_every_kind_of_event_that_format_2_had():
    kinds = event_tags(WRITTEN)
    assert len(kinds) == 36
    assert kinds <= codec.TAGS.keys()


@pytest.mark.parametrize("source", ["database", "export"])
async def test_it_opens_whole_keeps_its_secrets_and_plays_on(path, source):
    async with opened(path, 2, source, NARRATOR) as store:
        kept = await store.look(NARRATOR)
        data, transcript = await exported(store, kept.id)
        assert holds(json.loads(data) | {"format": 2}, WRITTEN)
        for secret in ("Holt", "the sexton", "Ashby", "Whisper"):
            assert secret.encode() in data
            assert secret not in transcript.decode() + repr(kept.view())
        round = kept.table.round_at(NARRATOR.channel)
        attack = legal.attacks(kept.table, round)[0]
        done = await store.act(NARRATOR, lambda turn: testing.draw(turn, attack.who, attack.id))
        assert done.entry.events[0].test.hand


@pytest.mark.parametrize(
    ("last", "off"),
    [
        pytest.param([], {"flora"}, id="as released"),
        pytest.param([(2, 17)], {"ada", "flora"}, id="Ada last played at once, at another table"),
        pytest.param([(2, 17), (3, 13)], {"flora"}, id="and then left a hand open, at a third"),
    ],
)
async def test_look_first_starts_from_each_persons_last_draw(path, last, off):
    """Release 1.1 wrote this format. `last` names the actions to make the newest, in order.

    Ada left hands open at tables 1 and 3, and played one at once at table 2. Flora played at once.
    Basil and Cora hold open hands, and Dora played hers after a look. Edgar never drew, and the
    narrator made only secret tests.
    """
    path.parent.mkdir()
    copy_database("1.1", path, {})
    for seconds, action in enumerate(last, 1):
        later = "UPDATE actions SET time = time + ? WHERE table_id = ? AND counter = ?"
        sql(path, later, seconds, *action)
    store = Store(path, random.Random(1))
    await store.open()
    try:
        for id, name in enumerate(PEOPLE, 300):
            person = Origin(f"{STEM}100", f"{STEM}201", f"{STEM}{id}", 0)
            assert await store.read(look_first.is_on, person) == (name not in off), name
            assert await store.read(look_first.is_on, replace(person, guild="another")), name
    finally:
        await store.close()


@pytest.mark.parametrize(
    ("format", "off"),
    [
        (1, ["036"]),  # played at once, into a wait for the narrator. 034 and 038 looked
        (2, ["036", "038", "040"]),  # 036 had looked at an earlier hand
        (3, ["036", "038", "040"]),  # standing orders drew too, and are nobody's choice
    ],
)
async def test_look_first_starts_off_only_for_those_who_last_played_at_once(path, format, off):
    async with opened(path, format, "database", None):
        people = sql(path, "SELECT person FROM plays_at_once ORDER BY person")
    assert [person[-3:] for (person,) in people] == off


@pytest.mark.parametrize("format", [1, 2, 3])
def test_a_result_reads_the_same_after_the_rules_change(monkeypatch, format):
    def transcript():
        export = from_file((FIXTURES / f"format-{format}.json").read_bytes())
        return transcript_of(export)

    announced = transcript()
    for module in (hands, e):
        monkeypatch.setattr(module, "judge", lambda *a, **k: judge(*a, **k | {"risk": 99}))
    assert transcript() == announced
    assert "wins with" in announced


def test_format_1_is_judged_as_it_was_and_its_seen_antagonists_stay_usable():
    export = from_file((FIXTURES / "format-1.json").read_bytes())
    tests = [test for entry in export.log for test in e.tests_in(entry.events) if test.hand]
    assert [test.announced for test in tests] == [replace(test).verdict for test in tests]
    seen = views.view(export.table, views.Viewer()).antagonists
    known = [each for each in export.table.antagonists if each.known]
    assert [(a.name, a.sheet.rank, a.on_stage()) for a in seen] == [
        (a.name, a.sheet.rank, True) for a in known
    ]
    assert seen
