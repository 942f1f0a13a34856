"""Every verb of release 1.1 keeps its word and the order of its fields. More may be added."""

import importlib
import json
import pkgutil
import re
from dataclasses import fields
from pathlib import Path

import cogs
from tests.helpers import FIXTURES

RELEASED = json.loads((FIXTURES / "release-1.1-verbs.json").read_text("utf-8"))


def verbs():
    """By word. Neither their module's place nor their class names are promised."""
    modules = (each.name for each in pkgutil.walk_packages(cogs.__path__, "cogs."))
    (name,) = (each for each in modules if each.endswith(".verbs"))
    return importlib.import_module(name).VERBS


def test_each_verb_keeps_its_word_and_the_order_of_its_fields():
    now = {word: [each.name for each in fields(verb)] for word, verb in verbs().items()}
    assert {word: now.get(word) for word in RELEASED} == RELEASED


def test_each_verb_has_a_posted_id_that_is_pressed():
    source = Path(__file__).with_name("test_buttons_1_1.py").read_text("utf-8")
    assert set(re.findall(r'"n1:([a-z-]+):\d', source)) == RELEASED.keys()
