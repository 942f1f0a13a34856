from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.rules.cards import Suit
from bot.rules.errors import RuleError
from bot.rules.sheets import Gift, Sheet, Skill
from bot.rules.table import Settings
from cogs.characters.sheet_reader import form
from cogs.characters.sheet_reader.form import ConflictError, read, write

SETTINGS = Settings(qualities=("Corpus", "Diamonds", "Hearts", "Sixth Sense"))
ADA = Sheet("Ada", (2, 2, 2, 2))
QUALITIES, SKILLS, GIFTS = 1, 2, 3


def saved(place, text, sheet=ADA):
    fields = list(write(SETTINGS, sheet))
    marks = form.marks(fields)
    fields[place] = text
    return read(SETTINGS, sheet, fields, marks).sheet


@pytest.mark.parametrize(
    "typed",
    ["Weaponry 2 clubs", "Weaponry +2 (Corpus)", "\n\n• Weaponry: expert, ♣️\r\n", "Weaponry 2♣",
     "- Weaponry = 2 club", "1. Weaponry (Corpus) 2", "* Weaponry - Expert - Corpus",
     "Weaponry\t2\tclubs;", "Weaponry (2) corpus.", "Weaponry (2, clubs)", "Weaponry+2 clubs",
     "Weaponry level 2 Corpus ♣", "Weaponry—2 clubs", "Weaponry, clubs, 2", "Weaponry ♣ 2"],
)  # fmt: skip
def test_a_skill_as_people_type_it(typed):
    assert saved(SKILLS, typed).skills == (Skill("Weaponry", 2, Suit.CLUBS),)


@pytest.mark.parametrize(
    ("typed", "skills"),
    [
        ("weaponry: expert", [("weaponry", 2)]),
        ("Lore 1, Weaponry 2", [("Lore", 1), ("Weaponry", 2)]),
        ("Lore (old, dark): 1", [("Lore (old, dark)", 1)]),
        ("Kung fu: 3", [("Kung fu", 3)]),
        ("Breaking hearts 3", [("Breaking hearts", 3)]),
    ],
)
def test_skills_without_a_quality(typed, skills):
    assert saved(SKILLS, typed).skills == tuple(Skill(*each) for each in skills)


@pytest.mark.parametrize("line", ["Weaponry 9 clubs", "Weaponry –2 clubs", '"Weaponry" 6'])
def test_a_sure_skill_with_a_bad_level_is_named(line):
    with pytest.raises(RuleError, match=f"Skills, line 3, “{line}”"):
        saved(SKILLS, f"Lore 1\n\n{line}")


@pytest.mark.parametrize(
    ("typed", "gift"),
    [
        ("Second sight 2", ("Second sight", 2)),
        ("- Second sight (costs 2)", ("Second sight", 2)),
        ("Second sight: 2 Fortune", ("Second sight", 2)),
        ("The chosen one 1", ("The chosen one", 1)),
        ("Second sight: free", ("Second sight", 0)),
    ],
)
def test_gifts(typed, gift):
    assert saved(GIFTS, typed).gifts == (Gift(*gift),)


@pytest.mark.parametrize(
    "typed",
    ["6 7 J A", "6, 7, 11, 14", "Corpus: 6\ndiamonds 7\n♥ jack\nSixth Sense = A", "♣6 ♦7 ♥J ♠A",
     "clubs 6, diamonds 7, hearts J, spades 14", "spades 14 hearts 11 diamonds 7 Corpus 6",
     "Corpus ♣ 6 · Diamonds ♦ 7 · Hearts ♥ J · Sixth Sense ♠ A"],
)  # fmt: skip
def test_qualities(typed):
    assert saved(QUALITIES, typed).ratings == (6, 7, 11, 14)


@pytest.mark.parametrize("place", [QUALITIES, SKILLS, GIFTS])
def test_a_long_run_of_dashes_changes_nothing_on_the_sheet(place):
    assert saved(place, "Lore " + "— " * 90 + "old") == ADA


def test_an_old_form_keeps_what_changed_meanwhile():
    fields = list(write(SETTINGS, ADA))
    marks, now = form.marks(fields), replace(ADA, grit=4)
    fields[SKILLS] = "Lore 1"
    assert read(SETTINGS, now, fields, marks).sheet == replace(now, skills=(Skill("Lore", 1),))
    fields[4] = "9"
    with pytest.raises(ConflictError, match="Grit changed") as clash:
        read(SETTINGS, now, fields, marks)
    assert read(SETTINGS, now, fields, clash.value.marks).sheet.grit == 9


@given(
    st.sampled_from((SKILLS, GIFTS)),
    st.lists(
        st.sampled_from(
            ["Lore", "one", "2", "clubs", " ", " ", ",", ":", "(", ")", "-", "*", "+", "1."]
        ),
        max_size=7,
    ),
)
def test_whatever_is_saved_reads_back_the_same_beside_a_new_line(place, pieces):
    try:
        sheet = saved(place, "".join(pieces) + " 1")
    except RuleError:
        return
    again = saved(place, form.write(SETTINGS, sheet)[place] + "\nNew 1", sheet)
    assert (again.skills or again.gifts)[:-1] == (sheet.skills or sheet.gifts)
