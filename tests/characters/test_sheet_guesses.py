"""What is saved at once, what is shown first, and how it is shown. A ¶ is a line break."""

from dataclasses import replace

import pytest

from bot.render import markup
from bot.rules.sheets import Gift, Sheet, Skill
from cogs.characters.sheet_reader import form, preview
from tests.characters.test_sheet_fields import ADA, GIFTS, QUALITIES, SETTINGS, SKILLS
from tests.characters.test_sheet_pastes import CLUBS, is_plain, reading

FULL = replace(ADA, skills=(Skill("Lore", 1), Skill("Law", 2)), gifts=(Gift("Calm", 0),), grit=1)
WHOLE = "Name: Ada Vane¶Corpus 6¶Diamonds 7¶Hearts 8¶♠ 9¶Riding 2¶Gifts¶Dread 2¶Grit 3"


def pasted(text, *places, sheet=ADA):
    typed = list(form.write(SETTINGS, sheet))
    for place in places:
        typed[place] = text.replace("¶", "\n")
    return reading(sheet, typed)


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
        (GIFTS, "none", ""),
    ],
)
def test_lines_that_say_all_they_mean_are_plain(place, text, expected):
    read = pasted(text, place)
    assert (listed(read.sheet), is_plain(read)) == (expected, True)


@pytest.mark.parametrize(
    ("place", "text", "expected"),
    [(SKILLS, *each) for each in (
        ("♣ Corpus¶Weaponry 2¶♦ Mind¶Occult Lore 3", "Weaponry 2♣, Occult Lore 3♦"),
        ("Clubs (Corpus)¶Weaponry 2¶Soul (♥):¶- Charm 1", "Weaponry 2♣, Charm 1♥"),
        ("♦ Mind: Lore 3, Law 1", "Lore 3♦, Law 1♦"),
        ("♣ Weaponry¶♦ Lore", "Weaponry 1♣, Lore 1♦"),
        ("Superb (+5):¶Archery¶Fair (+2):¶Cooking", "Archery 5, Cooking 2"),
        ("Level 3:¶Archery¶Expert:¶Riding¶+4¶Lore", "Archery 3, Riding 2, Lore 4"),
        ("Good (+3): Archery, Riding¶+2 Fair - Law", "Archery 3, Riding 3, Law 2"),
        ("Virtuoso (4):¶Law", "Law 4"),
        ("Terrific (+4): Archery¶Dabbler (+1): Law, Lore", "Archery 4, Law 1, Lore 1"),
        ("Corpus 6¶Weaponry 2¶Hearts 8¶Charm 1", "Weaponry 2♣, Charm 1♥"),
        ("Corpus 6¶Hearts 8¶Charm 1", "Charm 1"),
        ("Archery¶Level: 2", "Archery 2"),
        ("[i]Archery[/i] 2", "Archery 2"),
        ("<ul><li><b>Archery</b> 2</li><li>Law 1</li></ul>", "Archery 2, Law 1"),
        ("**Archery** 2¶🎲 Dice 1", "Archery 2, Dice 1"),
        ("Crafts: Carving 2¶Lores: Herbs 1", "Carving 2, Herbs 1"),
        ("Combat: Weaponry 2, Lore 1", "Weaponry 2, Lore 1"),
        ("Combat - Weaponry 2¶Social | Charm | 1", "Weaponry 2, Charm 1"),
        ("INDOORS¶Lore 1¶== Outdoors ==¶Riding 2", "Lore 1, Riding 2"),
        ("Archery 2 - good with bows, mostly¶Knows the woods of Kent.", "Archery 2"),
        ("| Skill | Level |¶|---|---|¶| Lore | 1 |", "Lore 1"),
        ("Lore 1 Riding 2¶XP 4", "Lore 1, Riding 2"),
        ("Riding", "Riding 1"),
        ("1 Law¶2 Lore", "Law 1, Lore 2"),
        ("Law 1¶Points left: 1", "Law 1, Points left 1"),
        ("Law 1¶## Grit¶2", "Law 1"),
        ("Lore | 2 | ♥ Law | 1", "Lore 2, Law 1♥"),
        ("Level 3:¶6th sense", "6th sense 3"),
        ("Weaponry exprt", "Weaponry exprt 1"),
        ("Lore 1¶Dread (costs 2)", "Lore 1, Dread (2)"),
    )] + [(GIFTS, *each) for each in (
        ("Second Sight 2¶See the dead", "Second Sight (2)"),
        ("Dread spend 2 Fortune", "Dread spend (2)"),
        ("Break Free", "Break Free (1)"),
        ("9 Lives", "Lives (9)"),
        ("Ward level 2", "Ward level (2)"),
        ("Ward: stops a blow¶Speak with animals: any beast", "Ward (1), Speak with animals (1)"),
        ("Second Sight 2¶See the dead for 1 scene¶Eases pain by 2", "Second Sight (2)"),
        ("Second Sight: see the dead (2)", "Second Sight (2)"),
        ("**Second Sight**¶See the dead¶Cost: 2", "Second Sight (2)"),
        ("Second Sight\t2\tGhosts", "Second Sight (2)"),
        ("Cold Touch¶Grave Speech", "Cold Touch (1), Grave Speech (1)"),
        ("Cold Touch 2¶Grave Speech", "Cold Touch (2), Grave Speech (1)"),
        ("Weaponry 2 clubs¶Iron Hearts 2", "Weaponry 2♣, Iron Hearts (2)"),
    )],
)  # fmt: skip
def test_a_guess_is_shown_first(place, text, expected):
    read = pasted(text, place)
    assert (listed(read.sheet), is_plain(read)) == (expected, False)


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


def test_the_preview_marks_guesses_and_lists_what_goes():
    read = pasted("Lore 1¶Riding¶♦ Mind¶Herbs 3¶Knows @here by sight¶Grit 3", SKILLS, sheet=FULL)
    assert "\n".join(preview.preview(read)).replace("\ufe0e", "").splitlines() == [
        "**Nothing is saved yet.** I guessed at what is marked ⚠, so check it.",
        "",
        "**Ada**",
        "⚠ Grit 3 · *moved from Skills*",
        "Corpus ♣ 2 · Diamonds ♦ 2 · Hearts ♥ 2 · Sixth Sense ♠ 2",
        "**Skills**",
        "⚠ Riding 1 · *no level given*",
        "⚠ Herbs 3 ♦ · *Quality from its heading*",
        "Lore 1",
        "**Cabal Gifts**",
        "Calm (costs 0)",
        "**Left out**",
        "“♦ Mind” · *a heading*",
        "“Knows \\@here by sight” · *a description*",
        "**Would be removed**",
        "Law 2",
    ]


def test_a_long_preview_keeps_its_guesses():
    skills = tuple(Skill(f"{'_' * 45}{n}", 1) for n in range(40))
    sheet = Sheet("@" * 50, ADA.ratings, skills)
    text = "\n".join(preview.preview(pasted("Dread¶Chills the room", GIFTS, sheet=sheet)))
    assert markup.size(text) <= 2000
    assert all(each in text for each in ("⚠ Dread (costs 1)", "Chills the room", "…and "))


@pytest.mark.parametrize(
    "text", ["♠ ♥ ♦ ♣¶5 9 8 7", "| Spades | Hearts | Diamonds | Corpus |¶|--|--|¶| 5 | 9 | 8 | 7 |"]
)
def test_ratings_follow_the_row_of_qualities_above_them(text):
    read = pasted(text, QUALITIES)
    assert (read.sheet.ratings, listed(read.sheet), is_plain(read)) == ((7, 8, 9, 5), "", False)


def test_an_entry_that_lost_part_of_its_line_is_marked():
    assert [*pasted("Draw 1 extra card", GIFTS).guesses.values()] == [
        ("part of its line is left out",)
    ]
