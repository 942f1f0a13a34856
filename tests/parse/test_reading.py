from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.parse import cards_and_numbers, matching
from bot.render import markup
from bot.rules.errors import RuleError
from tests.helpers import cards


@pytest.mark.parametrize(
    "typed",
    ["10C 3D", "10c,3d", "TC; 3D", "10♣️ 3♦️", "ten of clubs and three of diamonds", "10c3d",
     "“10 Club”, 3 diamond.", "**10♣** · ~~3♦~~", "10:clubs: 3:diamonds:", "１０Ｃ\u00a03Ｄ"],
)  # fmt: skip
def test_cards_as_people_type_them(typed):
    assert cards_and_numbers.cards(typed, "hand") == cards("10C 3D")


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("a 3 of diamonds, and a jack of hearts", "3D JH"), ("3D — 5H", "3D 5H"), ("♦3 ♥J", "3D JH"),
     ("a six of hearts, an ace of spades & the ten of clubs", "6H AS 10C"), ("D3 H10", "3D 10H"),
     ("A of spades, a d", "AS AD"), ("• 3D\n• 5H…", "3D 5H"), ("`3D` – _5H_!", "3D 5H"),
     ("a deuce of clubs plus a seven-of-hearts", "2C 7H"), ("ahkhas", "AH KH AS"),
     ("**2♣\ufe0e** · missed: Q♦\ufe0e", "2C QD")],
)  # fmt: skip
def test_cards_in_a_sentence(typed, meant):
    assert cards_and_numbers.cards(typed, "hand") == cards(meant)


def test_no_card_is_lost_from_the_end_of_a_long_text():
    with pytest.raises(RuleError, match="too long"):
        cards_and_numbers.cards("3D" + "," * 600 + "5H", "hand")


@pytest.mark.parametrize(
    "typed",
    ["1C", "15S", "10", "joker", "zero of hearts", "110C", "3 and 5 of hearts", "A, 3D", "3D 🃏",
     "♦3 5♥"],
)  # fmt: skip
def test_what_is_not_a_card(typed):
    with pytest.raises(RuleError, match="is not a card"):
        cards_and_numbers.cards(typed, "hand")


@pytest.mark.parametrize(
    ("typed", "hours"), [("48", 48), ("36h", 36), ("1.5 Days", 36), ("a week", 168), ("OFF", 0)]
)
def test_waits(typed, hours):
    assert cards_and_numbers.hours(typed) == hours


@given(st.text(max_size=30) | st.text("0123456789 ,.-+cdhstjqka♣٣²", max_size=12))
def test_any_text_gives_a_value_or_our_own_error(text):
    for read in (
        cards_and_numbers.rating,
        cards_and_numbers.hours,
        lambda text: len(cards_and_numbers.cards(text, "hand")),
    ):
        try:
            assert 0 <= read(text) <= 720
        except RuleError as error:
            assert error.word(markup.escape).endswith(".")


@given(st.text("ab \\*_~|`[]<>#@:/-+.1()&;", max_size=20))
def test_escaping_loses_nothing(text):
    assert markup.plain(f"**{markup.escape(text)}**") == text


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("discord.gg/x", r"discord\.gg/x"),
        ("www.discord.com/invite/x", r"www\.discord\.com/invite/x"),
        ("https://a.example", r"https\://a\.example"),
        ("Mr. J.R. Vane", "Mr. J.R. Vane"),
    ],
)
def test_a_link_in_a_name_stays_text(name, shown):
    assert markup.escape(name) == shown
    assert markup.plain(shown) == name


def test_every_suit_sign_asks_to_be_text():
    assert markup.cards(cards("2C 2D 2H 2S")).split() == [f"2{sign}\ufe0e" for sign in "♣♦♥♠"]


def test_right_to_left_text_is_isolated():
    assert markup.escape("עדה") == "\u2068עדה\u2069"


@pytest.mark.parametrize(
    ("chance", "shown"),
    [
        (0, "0%"),
        ("1/1000", "<1%"),
        ("1/200", "<1%"),
        ("1/3", "33%"),
        ("199/200", ">99%"),
        (1, "100%"),
    ],
)
def test_a_rounded_chance_claims_no_false_certainty(chance, shown):
    assert markup.percent(Fraction(chance)) == shown


def test_names():
    names = {name: name for name in ("the ghul", "ghul king", "O'Brien", "Zoë Vane", "Ada", "Adam")}
    for typed, meant in (
        ("GHUL", "the ghul"),
        ("o’brien", "O'Brien"),
        ("zoe", "Zoë Vane"),
        ("vane", "Zoë Vane"),
        ("“ada”", "Ada"),
    ):
        assert matching.choose(typed, names, "one") == meant
    with pytest.raises(RuleError, match="could be “Ada” or “Adam”"):
        matching.choose("ad", names, "one")
