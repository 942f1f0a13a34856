"""A released verb keeps the order of its ids, or is deleted. Its word is never used again."""

import json
import re
from dataclasses import fields
from pathlib import Path

from bot.render.verbs import VERBS
from tests.helpers import FIXTURES

RELEASED = json.loads((FIXTURES / "release-1.1-verbs.json").read_text("utf-8"))
RENAMED = {"mend": "choice"}  # an id holds only the numbers
DELETED = {
    "acted",
    "again",
    "bring",
    "defend",
    "delete",
    "draw",
    "end",
    "endure",
    "marked",
    "mend",
    "party",
    "pass",
    "rally",
    "redraft",
    "replace",
    "reveal-as",
    "share",
    "wounds",
}


def test_each_verb_keeps_its_word_and_the_order_of_its_fields():
    now = {word: [field.name for field in fields(verb)] for word, verb in VERBS.items()}
    for word, ids in RELEASED.items():
        ids = [RENAMED.get(name, name) for name in ids]
        assert now.get(word) == (None if word in DELETED else ids)


def test_each_verb_of_release_2_does_too():
    released = json.loads((FIXTURES / "release-2-verbs.json").read_text("utf-8"))
    assert {word: [field.name for field in fields(VERBS[word])] for word in released} == released


def test_each_verb_has_a_posted_id_that_is_pressed():
    source = Path(__file__).with_name("test_buttons_1_1.py").read_text("utf-8")
    assert set(re.findall(r'"n1:([a-z-]+):\d', source)) >= RELEASED.keys()
