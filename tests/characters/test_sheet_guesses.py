"""What is saved at once, where other lines go, and how that is shown. A ¶ is a line break."""

import re
from dataclasses import replace
from random import Random

import pytest

from bot.render import markup
from bot.rules.errors import RuleError
from bot.rules.sheets import Gift, Sheet, Skill
from cogs.characters.sheet_reader import form, preview
from tests.characters.test_sheet_fields import ADA, GIFTS, QUALITIES, SETTINGS, SKILLS
from tests.characters.test_sheet_pastes import CLUBS, is_plain

FULL = replace(ADA, skills=(Skill("Lore", 1), Skill("Law", 2)), gifts=(Gift("Calm", 0),), grit=1)
WHOLE = "Name: Ada Vane¶Corpus 6¶Diamonds 7¶Hearts 8¶♠ 9¶Skills¶Riding 2¶Gifts¶Dread 2¶Grit 3"


def pasted(text, *places, sheet=ADA, notes=""):
    typed = list(form.write(SETTINGS, sheet))
    for place in places:
        typed[place] = text.replace("¶", "\n")
    return form.read(SETTINGS, sheet, typed, form.marks(form.write(SETTINGS, sheet)), notes)


def listed(sheet):
    skills = [f"{s.name} {s.level}{markup.SIGNS.get(s.suit, '')[:1]}" for s in sheet.skills]
    return ", ".join([*skills, *(f"{gift.name} ({gift.cost})" for gift in sheet.gifts)])


@pytest.mark.parametrize(
    ("place", "text", "expected"),
    [
        (SKILLS, "●●● Archery¶●● Cooking¶● Law", "Archery 3, Cooking 2, Law 1"),
        (SKILLS, "Archery ★★☆¶Law ◆◇◇ ♦¶••• Lore¶⭐⭐ Cant", "Archery 2, Law 1♦, Lore 3, Cant 2"),
        (SKILLS, "• Lore 1¶¶2. Riding: expert (Corpus)", "Lore 1, Riding 2♣"),
        (SKILLS, 'Fencing (sabre) 2, "Area 5" 1', "Fencing (sabre) 2, Area 5 1"),
        (SKILLS, "Lore—2¶Law – 2¶Cant−1", "Lore 2, Law 2, Cant 1"),
        (GIFTS, "Speak with dead 2¶Calm: free", "Speak with dead (2), Calm (0)"),
        (GIFTS, '"Good": 3¶"a b c d e f g": 1', "Good (3), a b c d e f g (1)"),
        (
            SKILLS,
            "Expert Weaponry¶Archery ●●●¶Stealth 1 / Law 3",
            "Weaponry 2, Archery 3, Stealth 1, Law 3",
        ),
        (
            SKILLS,
            "## Skills¶**Sleight of hand** 2¶Expert witness 3",
            "Sleight of hand 2, Expert witness 3",
        ),
        (GIFTS, "Break Free 2¶Eye of the Storm 1", "Break Free (2), Eye of the Storm (1)"),
        (GIFTS, "none", ""),
    ],
)
def test_lines_that_say_all_they_mean_are_plain(place, text, expected):
    read = pasted(text, place)
    assert (listed(read.sheet), is_plain(read)) == (expected, True)


OTHER_LINES = [
    "Current Grit: 2/3", "Max Grit 3", "**EDMUND VANE** — disgraced surgeon", "Age: 34",
    "Equipment: rope, lantern", "Equipment: rope 1, lantern 2", "XP 3 of 10", "XP 3 of 5",
    "Wounds: 1/5", "Born in 1851", "He has 2 daughters", "She lost her brother at 5",
    "Orphaned at 5", "She was 5", "Carries 2 pistols", "Member of 2 clubs", "Spend 2 Fortune",
    "Fortune: 3", "Height: 1.8", "Cash $5", "Sanity ●●●○○○○○", "Riding", "Lore 1, Riding",
    "Lore 2d6",
    "+2 Riding", "Lore 1 Riding 2", "[i]Archery[/i] 2",
    "Weaponry –2", "> A quotation",
]  # fmt: skip


@pytest.mark.parametrize("place", [QUALITIES, SKILLS, GIFTS])
@pytest.mark.parametrize("line", OTHER_LINES)
def test_a_line_outside_the_grammar_goes_to_notes(place, line):
    read = pasted(line, place)
    assert (read.sheet, read.notes, is_plain(read)) == (ADA, line, False)


@pytest.mark.parametrize(
    ("text", "expected", "notes"),
    [
        ("Lore 1¶Weaponry 7", "Lore 1", "Weaponry 7"),
        ("Lore 1¶Gear:¶Rope 2¶a spade¶Law 1 ♦", "Lore 1, Law 1♦", "Gear:¶Rope 2¶a spade"),
        ("Wounds: 1¶**Skills**¶Lore 1¶Riding", "Lore 1", "Wounds: 1¶Riding"),
        ("# Ada¶Lore 1¶Level 3:¶Archery", "Lore 1", "# Ada¶Level 3:¶Archery"),
        ("Lore 1¶## Notes¶Law 2¶¶  - Grit 3¶none", "Lore 1", "Law 2¶¶  - Grit 3¶none"),
        ("Gifts¶Dread 2¶Age: 34", "Dread (2)", "Age: 34"),
        ("Gifts: Dread 2¶¶Born at sea", "Dread (2)", "Born at sea"),
        ("Grit 0¶Grit 2", "", "Grit 2"),
    ],
)
def test_notes_keep_their_headings_and_are_not_added_twice(text, expected, notes):
    read = pasted(text, SKILLS, notes="Old")
    assert (listed(read.sheet), read.notes) == (expected, f"Old¶{notes}".replace("¶", "\n"))
    assert pasted(text, SKILLS, notes=read.notes).notes == read.notes


@pytest.mark.parametrize("place", [QUALITIES, SKILLS, GIFTS, 4])
def test_dots_give_grit_and_its_maximum(place):
    read = pasted("Grit: ●●●○", place)
    assert (read.sheet, read.notes) == (replace(ADA, grit=3, grit_max=4), "")


@pytest.mark.parametrize(
    ("text", "description", "at_once"),
    [
        ("Sight 2¶> See the dead¶>¶> Draw 1", "See the dead Draw 1", True),
        ("Sight (costs 2) · Calm (costs 0)¶> **Sight**: see \\*all", "see *all", True),
        ("Sight 2¶Calm 0¶> Sight: see the dead", "see the dead", True),
        ("Sight 2¶  Draw 1¶Calm 0", "Draw 1", False),
        ("- Sight 2¶  - Draw 1¶- Calm 0", "Draw 1", False),
        ("Sight 2¶See the dead¶It costs 2", "See the dead It costs 2", False),
        ("Sight 2 (see the dead)", "(see the dead)", False),
        ("Sight 2: see the dead, draw 1", "see the dead, draw 1", False),
        ("**Sight** (2) — see the dead¶> at night", "see the dead at night", False),
    ],
)
def test_a_gift_takes_the_lines_under_it(text, description, at_once):
    read = pasted(text, GIFTS)
    assert (read.sheet.gifts[0], read.notes) == (Gift("Sight", 2, description), "")
    assert (len(read.sheet.gifts), is_plain(read)) == (1 + ("Calm" in text), at_once)


def test_a_shown_sheet_keeps_its_descriptions_and_leaves_conditions_to_notes():
    text = (
        "**Ada Vane** · Grit 2/3¶Skills: Knowledge of the old roads 2 ♣ · Area 51 lore 1¶"
        "Cabal Gifts: Dread (costs 2) · Calm (costs 1)¶> **Dread**: Chills¶Conditions: Hurt 2"
    )
    read = pasted(text, SKILLS)
    assert listed(read.sheet).startswith("Knowledge of the old roads 2♣, Area 51 lore 1")
    assert read.sheet.gifts == (Gift("Dread", 2, "Chills"), Gift("Calm", 1))
    assert (read.sheet.name, read.notes) == ("Ada Vane", "Conditions: Hurt 2")


def test_text_that_would_overflow_a_description_goes_to_notes():
    one = pasted(f"Sight 2¶> Short¶{'x' * 600}", GIFTS)
    assert (one.sheet.gifts, one.notes) == ((Gift("Sight", 2, "Short"),), "x" * 600)
    many = pasted("¶".join(f"Gift{each} 1¶{each * 600}" for each in "abcd"), GIFTS)
    assert [len(gift.description) for gift in many.sheet.gifts] == [600, 600, 600, 0]
    assert many.notes == "d" * 600


def test_a_description_goes_only_when_its_own_field_drops_it():
    sheet = replace(ADA, gifts=(Gift("Calm", 0, "Stills fear"),))
    elsewhere = pasted("Gifts: Calm 1", SKILLS, sheet=sheet)
    assert elsewhere.sheet.gifts == (Gift("Calm", 1, "Stills fear"),)
    assert pasted("Calm: 0", GIFTS, sheet=sheet).sheet.gifts == (Gift("Calm", 0),)
    reworded = pasted("Calm 0¶Soothes", GIFTS, sheet=sheet)
    assert preview.preview(reworded)[-1] == "The old description of Calm"


SHAPES = [
    "{} {n}", "- {} {n} clubs", "  {} {n}", "{} {} {} {} at {n}", "{}: {n}/{n}", "> {} {}", "{}:",
    "**{}** — {} {}", "{} {n}: {} {}", "{} (costs {n}) — {}", "{} {n}, {} {n}", "{} {n}, {}",
    "## {}", "{} {n} {}", "Expert {}", "{} ●●○", "{} {n} ({})", "Skills: {} {n}", "Notes: {}",
    "Name: {}", "Skills", "**Gifts**", "Notes:", "Qualities", "", "{} 1851", "{} " * 5 + "x" * 300,
]  # fmt: skip


def test_no_word_of_a_paste_is_lost_and_other_lines_are_kept_whole():
    rng = Random(1)
    for _ in range(400):
        words = (f"Wo{a}{b}x" for a in "abcdefghij" for b in "abcdefghij")
        shapes = rng.choices(SHAPES, k=rng.randint(1, 10))
        lines = [
            shape.format(*(next(words) for _ in range(5)), n=rng.randint(0, 5)) for shape in shapes
        ]
        text, place = "\n".join(lines), rng.choice([QUALITIES, SKILLS, GIFTS])
        read = pasted(text, place)
        on_sheet = " ".join(form.write(SETTINGS, read.sheet))
        for line in lines:
            is_on_sheet = all(word in on_sheet for word in re.findall(r"Wo\w+|1851|x{300}", line))
            assert is_on_sheet or line.strip() in map(str.strip, read.notes.splitlines()), text
        assert not (read.notes and is_plain(read))
        assert pasted(text, place, notes=read.notes).notes == read.notes, text


def test_more_than_notes_can_hold_is_refused():
    assert len(pasted("x" * 999, SKILLS, notes="y" * 3000).notes) == 4000
    with pytest.raises(RuleError, match="Notes can hold 4000"):
        pasted("x" * 1000, SKILLS, notes="y" * 3000)


@pytest.mark.parametrize(
    ("places", "expected"),
    [
        ([QUALITIES], "Lore 1, Law 2, Riding 2, Calm (0), Dread (2)"),
        ([SKILLS], "Riding 2, Calm (0), Dread (2)"),
        ([GIFTS], "Lore 1, Law 2, Riding 2, Dread (2)"),
        ([QUALITIES, SKILLS, GIFTS], "Riding 2, Dread (2)"),
    ],
)
def test_a_whole_sheet_replaces_its_field_and_adds_to_the_others(places, expected):
    read = pasted(WHOLE, *places, sheet=FULL)
    assert (listed(read.sheet), is_plain(read)) == (expected, False)
    assert (read.sheet.name, read.sheet.ratings, read.sheet.grit) == ("Ada Vane", (6, 7, 8, 9), 3)


def test_skills_pasted_over_the_qualities_keep_them_and_replace_by_name():
    read = pasted("lore 3 clubs", QUALITIES, sheet=FULL)
    assert read.sheet == replace(FULL, skills=(Skill("lore", 3, CLUBS), Skill("Law", 2)))


def test_the_preview_says_where_each_line_went_and_what_goes():
    text = "Lore 1¶Knows @here by sight¶Grit 3¶Gifts¶Dread 2¶  Draw 1"
    lines = "\n".join(preview.preview(pasted(text, SKILLS, sheet=FULL))).splitlines()
    assert lines[0].startswith("**Nothing is saved yet.**")
    assert "`Riding 1`" in lines[1]
    assert [line.replace("\ufe0e", "") for line in lines[3:]] == [
        "**Ada** · Grit 3",
        "Corpus ♣ 2 · Diamonds ♦ 2 · Hearts ♥ 2 · Sixth Sense ♠ 2",
        "**Skills**",
        "Lore 1",
        "**Cabal Gifts**",
        "⚠ Dread (costs 2)",
        "> Draw 1",
        "Calm (costs 0)",
        "**Added to Notes**",
        "> Knows \\@here by sight",
        "**Would be removed**",
        "Law 2",
    ]


def test_a_long_preview_keeps_what_was_not_in_the_grammar():
    skills = tuple(Skill(f"{'_' * 45}{n}", 1) for n in range(40))
    sheet = Sheet("@" * 50, ADA.ratings, skills)
    read = pasted("Born at sea¶Dread 1¶Chills the room¶¶" + "@ " * 900, GIFTS, sheet=sheet)
    text = "\n".join(preview.preview(read))
    assert markup.size(text) <= 2000
    assert all(each in text for each in ("⚠ Dread", "Chills the room", "Born at sea", "…and "))
    assert "\n".join(preview.preview(read, whole=True)).count("@") == 950
