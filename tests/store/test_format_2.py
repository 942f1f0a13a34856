"""A database and an export as format 2 wrote them. Never remake these: every version opens them."""

import json
import random
from dataclasses import replace
from typing import get_args

import pytest

from bot.rules import events as e
from bot.rules import hands, views
from bot.rules.judge import judge
from bot.rules.moves import rounds
from bot.service import Service
from bot.service.origin import Origin
from bot.store import codec, database, exports
from tests.helpers import FIXTURES, exported, from_file, transcript_of
from tests.store.shape import shape
from tests.store.test_format_1 import holds

EXPORT = (FIXTURES / "format-2.json").read_bytes()
WRITTEN = json.loads(EXPORT)
NARRATOR = Origin(WRITTEN["log"][0]["guild"], WRITTEN["home"], WRITTEN["log"][0]["actor"], 0)


def test_no_stored_field_changes_without_a_new_format():
    advice = 'see "A stored field" in docs/architecture.md'
    fields = FIXTURES / f"format-{exports.FORMAT}-fields.txt"
    assert len(database.migrations()) == exports.FORMAT, advice
    assert fields.exists(), advice
    assert shape() == fields.read_text().splitlines(), advice


def test_every_kind_of_event_has_a_tag_and_is_in_the_fixture():
    assert set(codec.TAGS.values()) == set(get_args(e.Event)), "tag each in bot/store/codec.py"
    assert len(codec.TAGS) == len(get_args(e.Event))
    kinds = {kind for entry in WRITTEN["log"] for event in entry["events"] for kind in event}
    assert len(kinds) == 36
    assert kinds <= codec.TAGS.keys()


@pytest.mark.parametrize("source", ["database", "export"])
async def test_it_opens_whole_keeps_its_secrets_and_plays_on(path, source):
    if source == "database":
        path.parent.mkdir()
        path.write_bytes((FIXTURES / "format-2.sqlite3").read_bytes())
    service = Service(path, random.Random(1))
    await service.open()
    try:
        if source == "export":
            await service.records.restore(NARRATOR, exports.load(EXPORT))
        kept = await service.play.look(NARRATOR)
        data, transcript = await exported(service, kept.id)
        assert holds(json.loads(data) | {"format": 2}, WRITTEN)
        for secret in ("Holt", "the sexton", "Ashby", "Whisper"):
            assert secret.encode() in data
            assert secret not in transcript.decode() + repr(kept.view())
        round = kept.table.round_at(NARRATOR.channel)
        who = kept.table.out_of(round)[0]
        done = await service.play.act(NARRATOR, lambda turn: rounds.defend(turn, round.id, who))
        assert done.entry.events[0].test.hand
    finally:
        await service.close()


@pytest.mark.parametrize("format", [1, 2])
def test_a_result_reads_the_same_after_the_rules_change(monkeypatch, format):
    def transcript():
        export = from_file((FIXTURES / f"format-{format}.json").read_bytes())
        return transcript_of(export)

    announced = transcript()
    for module in (hands, e.kinds):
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
