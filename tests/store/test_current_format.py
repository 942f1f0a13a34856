"""What is stored changes only with the format's number."""

from typing import get_args

from bot.rules import events as e
from bot.store import codec, database
from tests.helpers import FIXTURES
from tests.store.shape import shape


def test_no_stored_field_changes_without_a_new_format():
    advice = 'see "A stored field" in docs/architecture.md'
    fields = FIXTURES / f"format-{codec.FORMAT}-fields.txt"
    assert len(database.migrations()) == codec.FORMAT, advice
    assert fields.exists(), advice
    assert shape() == fields.read_text().splitlines(), advice


def test_every_kind_of_event_has_a_tag():
    assert set(codec.TAGS.values()) == set(get_args(e.Event)), "tag each in bot/store/codec.py"
    assert len(codec.TAGS) == len(get_args(e.Event))
