import codecs
import gzip
import json
import random

import pytest

from bot.rules.errors import RuleError
from bot.rules.views import Viewer, view
from bot.store import bounds, codec, import_file
from cogs.table import text
from tests.helpers import FIXTURES, as_file, from_file, transcript_of

DATA = (FIXTURES / "format-1.json").read_bytes()
PRETTY = json.dumps(json.loads(DATA), indent=4, ensure_ascii=False).replace("\n", "\r\n")
DEEP = b"[" * 100_000 + b"]" * 100_000
RESAVED = {
    "BOM and CRLF": lambda: codecs.BOM_UTF8 + PRETTY.encode(),
    "UTF-16": lambda: PRETTY.encode("utf-16"),
    "UTF-16 BE": lambda: codecs.BOM_UTF16_BE + PRETTY.encode("utf-16-be"),
    "UTF-16, unmarked": lambda: PRETTY.encode("utf-16-le"),
    "packed": lambda: gzip.compress(DATA),
    "sorted keys": lambda: json.dumps(json.loads(DATA), sort_keys=True).encode(),
    "another summary": lambda: changed("summary", "anything"),
}


def changed(where, value):
    file = node = json.loads(DATA)
    *steps, last = (int(step) if step.isdigit() else step for step in where.split("."))
    for step in steps:
        node = node[step]
    node[last] = value(file) if callable(value) else value
    return json.dumps(file).encode()


def open_hand(file):
    return next(test["hand"] for test in file["state"]["story"]["tests"] if test["stage"] == "open")


BROKEN = [
    ("empty", lambda: b" "),
    ("cut short", lambda: DATA[: len(DATA) // 2]),
    ("cut short", lambda: gzip.compress(DATA)[:-30]),
    ("cut short", lambda: PRETTY.encode("utf-16")[:-31]),
    ("gzip file is damaged", lambda: b"\x1f\x8b" + DATA),
    ("not text", lambda: b"\x89PNG\xff\xff"),
    ("not JSON", lambda: b"#1 a transcript"),
    ("too large:", lambda: b" " * (bounds.FILE_BYTES + 1)),
    ("too large once unpacked", lambda: gzip.compress(b" " * 2**20, 1) * 500),
    ("state is too large", lambda: changed("state.narrators", [0] * 1_000_000)),
    ("Action #1 in the log is too large", lambda: changed("log.0.events", [{}] * 400_000)),
    ("nested too deeply", lambda: DEEP),
    ("nested too deeply", lambda: b'{"format": 1, "summary": ' + DEEP + b"}"),
    ("newer bot", lambda: b'{"format": %d, "state": "who knows"}' % (codec.FORMAT + 1)),
    ("unknown field `hushed`", lambda: changed("state.antagonists.0.hushed", True)),
    ("unknown field `hushed`", lambda: changed("log.0.events.0.NarratorChanged.hushed", True)),
    ("unknown field `hushed`", lambda: changed("log.0.hushed", True)),
    ("Expected `array`", lambda: changed("state.protagonists.0.sheet.skills", {"Lore": 2})),
    ("is the transcript", lambda: b"#1 \xc2\xb7 2026-01-01 00:00 UTC\nA new story"),
    ("is the transcript", lambda: codecs.BOM_UTF8 + b"2026-01-01 00:00 UTC\nA new story"),
    ("missing required field", lambda: b'{"name": "another program"}'),
    ("2C is in the narrator's deck twice", lambda: changed("state.story.deck", ["2C", "2C"])),
    ("a protagonist's cards twice", lambda: changed("state.story.seats.0.deck", open_hand)),
    ("not a card", lambda: changed("state.story.deck", ["1Z"])),
    ("tokens add up to", lambda: changed("state.story.pool", 99)),
    ("rating runs from", lambda: changed("state.protagonists.0.sheet.ratings", [99] * 4)),
    ("id is not a number", lambda: changed("state.narrators", ["1> @everyone"])),
    ("stray spacing", lambda: changed("state.protagonists.0.sheet.name", "A\n# B")),
    ("never happened", lambda: changed("counter", 3)),
    ("actions missing", lambda: changed("log", lambda file: file["log"][1:])),
    ("unknown field `Exploded`, in action #1", lambda: changed("log.0.events", [{"Exploded": {}}])),
]


@pytest.mark.parametrize("how", RESAVED)
def test_a_resaved_file_loads_the_same(how):
    assert from_file(RESAVED[how]()) == from_file(DATA)


@pytest.mark.parametrize(("saying", "make"), BROKEN)
def test_a_broken_file_is_refused_with_its_cause(saying, make):
    with pytest.raises(RuleError, match=f"{saying}.*Nothing was imported"):
        import_file.load(make())


def leaves(node, where=""):
    if isinstance(node, dict | list):
        for key in node if isinstance(node, dict) else range(len(node))[:4]:
            yield from leaves(node[key], f"{where}.{key}")
    yield where[1:]


def test_whatever_loads_can_be_shown_and_exported():
    rng, file = random.Random(3), json.loads(DATA)
    places = [*leaves(file["state"], ".state")]
    places += (
        leaf
        for n, each in enumerate(file["log"])
        for leaf in leaves(each["events"], f".log.{n}.events")
    )
    loaded = 0
    for _ in range(600):
        value = rng.choice([None, -1, 0, 3, 15, 10**30, "", "open", "void", "x", True, [], {}])
        try:
            export = from_file(changed(rng.choice(places), value))
        except RuleError:
            continue
        loaded += 1
        assert transcript_of(export) and text.status(view(export.table, Viewer()), ())
        assert from_file(as_file(export)) == export
    assert loaded > 30
