"""A database and an export as format 2 wrote them. Never remake these: every version opens them."""

import json
from dataclasses import replace

import pytest

from bot.rules import duties, hands, views
from bot.rules import events as e
from bot.rules.judge import judge
from bot.rules.moves import rounds
from bot.store import codec
from bot.store.origin import Origin
from tests.helpers import FIXTURES, exported, from_file, transcript_of
from tests.store.formats import holds, opened

EXPORT = (FIXTURES / "format-2.json").read_bytes()
WRITTEN = json.loads(EXPORT)
NARRATOR = Origin(WRITTEN["log"][0]["guild"], WRITTEN["home"], WRITTEN["log"][0]["actor"], 0)


def test_the_fixture_has_every_kind_of_event_that_format_2_had():
    kinds = {kind for entry in WRITTEN["log"] for event in entry["events"] for kind in event}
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
        who = duties.in_round(kept.table, round)[0].who
        done = await store.act(NARRATOR, lambda turn: rounds.defend(turn, round.id, who))
        assert done.entry.events[0].test.hand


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
