import pytest

from bot.rules import names
from bot.rules.errors import RuleError

FAMILY = "👨\u200d👩\u200d👧"
SCOTLAND, WALES = (
    "🏴" + "".join(chr(0xE0000 + ord(letter)) for letter in code) + "\U000e007f"
    for code in ("gbsct", "gbwls")
)
INVISIBLE = ["\u3164", "\u2800", "\u2060", "\xad", "\U000e0041", "\u180e", "\ufe00", "\uffa0"]


@pytest.mark.parametrize("unseen", INVISIBLE)
def test_a_new_name_must_be_seen_and_seen_to_differ(unseen):
    with pytest.raises(RuleError, match="can be seen"):
        names.check_new(f"{unseen} {unseen}", [], "protagonists")
    for twin in (f"Ada Vane{unseen}", f"A{unseen}da Vane", f"{unseen} ada vane"):
        with pytest.raises(RuleError, match="Two protagonists"):
            names.check_new(twin, ["Basil", "Ada Vane"], "protagonists")


@pytest.mark.parametrize("unseen", INVISIBLE)
def test_stored_names_that_cannot_be_told_apart_still_pass(unseen):
    stored = [unseen, "Ada", f"Ada{unseen}"]
    assert [names.check_name(name) for name in stored] == stored
    names.check_distinct(stored, "protagonists")


@pytest.mark.parametrize("name", [FAMILY, SCOTLAND, "❤️", "علی\u200cرضا", "ශ්\u200dරී", "한", "?"])
def test_emoji_and_joiners_are_kept(name):
    assert names.check_new(f" {name} ", ["Ada", WALES, "🏴"], "protagonists") == name


@pytest.mark.parametrize("text", ["\u0315\u0301" * 3000, "\u0f73" * 6000, "\ufdfa" * 6000])
def test_a_flood_folds_to_something_short_that_is_no_name(text):
    assert 3 < len(names.fold("Ada" + text)) < 1100


def test_padding_does_not_count_as_length():
    assert names.fold(" " * 3000 + "Ada") == "ada"
