"""Sheets as people paste them: each is saved rightly, shown first, or refused."""

from dataclasses import replace
from random import Random
from zlib import crc32

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.parse import skills
from bot.render import markup
from bot.rules.cards import SUITS
from bot.rules.errors import RuleError
from bot.rules.names import fold, tidy
from bot.rules.sheets import Antagonist, Condition, Gift, Protagonist, Sheet, Skill
from bot.rules.table import Settings
from cogs.characters.sheet_reader import form
from cogs.characters.sheet_reader.form import write
from cogs.characters.text import sheet as sheet_lines
from tests.characters.test_sheet_fields import ADA, GIFTS, QUALITIES, SETTINGS, SKILLS, saved

NAME, LAST = 0, 4
CLUBS, DIAMONDS, HEARTS, SPADES = SUITS
BOTH = [("Lore", 1), ("Riding", 2)]


def reading(sheet, typed, settings=SETTINGS):
    return form.read(settings, sheet, typed, form.marks(form.write(settings, sheet)))


def is_plain(read):
    return not read.needs_preview


def submitted(sheet, typed, settings=SETTINGS):
    return form.read(settings, sheet, typed, form.marks(form.write(settings, sheet))).sheet


@pytest.mark.parametrize(
    ("typed", "skills"),
    [
        ("Brawling clubs 2", [("Brawling", 2, CLUBS)]),
        (
            "Rowing-1, Fencing (sabre)-2, Cant-0",
            [("Rowing", 1), ("Fencing (sabre)", 2), ("Cant", 0)],
        ),
        ("Weaponry 2 ♣ · Lore 1 ♦", [("Weaponry", 2, CLUBS), ("Lore", 1, DIAMONDS)]),
        ("Expert Weaponry", [("Weaponry", 2)]),
        ("Expert in Weaponry (Corpus)", [("Weaponry", 2, CLUBS)]),
        ("Lore 1 / Riding 2", BOTH),
        ("SKILLS\n-----\n_Lore_ ..... 1\n**Riding** 2", BOTH),
        ("**Skills:** Lore 1; Riding: Expert", BOTH),
        ("Hide/Sneak 2, Stout heart 1", [("Hide/Sneak", 2), ("Stout heart", 1)]),
        ("Vitamin C 2\nSpirit level: 1", [("Vitamin C", 2), ("Spirit level", 1)]),
        ('"Area 5" 2, “Brawling clubs” 1', [("Area 5", 2), ("Brawling clubs", 1)]),
        ('"Fortune" 2, Fortune telling 1', [("Fortune", 2), ("Fortune telling", 1)]),
        ("Skills: none", []),
    ],
)
def test_skills(typed, skills):
    assert saved(SKILLS, typed).skills == tuple(Skill(*each) for each in skills)


@pytest.mark.parametrize(
    ("typed", "gifts"),
    [
        ("Cold Touch (2), Smoke and Mirrors 1", [("Cold Touch", 2), ("Smoke and Mirrors", 1)]),
        ("Old cost (costs 2)", [("Old cost", 2)]),
        ("Cabal Gifts\nDread (cost: 12 Fortune)\nCalm (free)", [("Dread", 12), ("Calm", 0)]),
        ("None.", []),
        ("-", []),
    ],
)
def test_gifts(typed, gifts):
    assert saved(GIFTS, typed).gifts == tuple(Gift(*each) for each in gifts)


@pytest.mark.parametrize(
    "typed",
    ["6 clubs, 7 diamonds, J hearts, A spades", "6♣ 7♦ J♥ A♠", "6\n7\nJ\nA",
     "Qualities: 6/7/J/A",
     "Stats\n- Corpus (clubs): 6\n- **Hearts** — Jack\n7 of diamonds\nspades-14"],
)  # fmt: skip
def test_qualities(typed):
    assert saved(QUALITIES, typed).ratings == (6, 7, 11, 14)


@pytest.mark.parametrize(
    ("place", "typed"),
    [(SKILLS, each) for each in (
        "Corpus 1",
        "Lore 1\nlore 2", "Lore 1\nLo\u2060re 2", "\u3164 1", "Gifts: Dread 1, dread 2",
    )] + [(GIFTS, each) for each in (
        "Dread (costs 61)", "Dread (costs −1)", f"Dread 1\n> {'x' * 601}",
    )] + [(QUALITIES, each) for each in (
        "6 7 8", "Corpus 6 7 hearts", "Corpus 6\nclubs 7", "Corpus 6.5", "Corpus 15",
    )] + [(LAST, each) for each in ("+1", "-1", "− 1", "—1", "2+1", "1.5", "4/3", "100", "1/lots")]
    + [(NAME, "\u3164")],
)  # fmt: skip
def test_what_has_no_sensible_reading_is_refused(place, typed):
    with pytest.raises(RuleError, match=f"^{form.labels(antagonist=False)[place]}, "):
        saved(place, typed)


@pytest.mark.parametrize(
    ("typed", "grit", "most"),
    [("1/4", 1, 4), ("1 of 4", 1, 4), ("Grit: ●○○○", 1, 4), ("1", 1, 3), ("", 0, 3),
     ("5", 5, 5), ("**Ada** · Grit 1/2", 1, 2), ("2/", 2, None), ("●●", 2, 3)],
)  # fmt: skip
def test_grit_and_its_maximum(typed, grit, most):
    sheet = replace(ADA, grit=2, grit_max=3)
    assert form.write(SETTINGS, sheet)[LAST] == "2/3"
    assert saved(LAST, typed, sheet) == replace(sheet, grit=grit, grit_max=most)


@pytest.mark.parametrize("typed", ["+1", "2/3", "0"])
def test_a_rank_is_one_plain_number(typed):
    with pytest.raises(RuleError, match=r"^Rank, "):
        saved(LAST, typed, Sheet("the ghul", rank=5))


def test_every_bad_line_of_every_field_is_reported_at_once():
    with pytest.raises(RuleError) as refusal:
        submitted(ADA, ["", "Corpus 6", 'Lore 9 ♣\nRiding 1\n"a{}" 7', "Dread (costs 61)", "+1"])
    assert [line.split(":")[0] for line in str(refusal.value).splitlines()] == [
        "Name",
        "Qualities",
        "Skills, line 1, “Lore 9 ♣”",
        'Skills, line 3, “"a{}" 7”',
        "Cabal Gifts, line 1, “Dread (costs 61)”",
        "Grit, “+1”",
    ]


@pytest.mark.parametrize("line", ['"a" 9', f'"{"|" * 60} 𝔵" 9', f'"{"@" * 70}" 9'])
def test_a_refusal_fits_a_message(line):
    text = f"{line}\n" * min(70, 3600 // (len(line) + 1))
    with pytest.raises(RuleError, match="need fixing too") as refusal:
        submitted(ADA, ["Ada", text[:300], text, text[:1600], "+1"])
    assert markup.size(refusal.value.word(markup.escape)) < 1700


@pytest.mark.parametrize(
    "text",
    ["a\n" * 1800, "a," * 300, "a 1\n" * 100],
    ids=["lines", "items", "skills"],
)
def test_a_flood_is_refused_unread(text):
    with pytest.raises(RuleError, match=r"^Skills: This is more than a sheet can hold"):
        saved(SKILLS, text)


SKILL_NAMES = ["Lore", "Sleight of hand", "Fencing (sabre)", "Self-defence", "Thieves' cant",
               "Lore (old, dark)", "6th sense", "Équitation", "Hide & seek",
               "Area 51 lore"]  # fmt: skip
GIFT_NAMES = ["Cold Touch", "Grave Speech", "The Chosen One", "Gift of Tongues", "Dread", "Éclat"]


def random_sheet(rng):
    return Sheet(
        "Ada",
        tuple(rng.randint(2, 14) for _ in SUITS),
        tuple(
            Skill(name, rng.randint(0, 5), rng.choice([None, *SUITS]))
            for name in rng.sample(SKILL_NAMES, rng.randint(0, 10))
        ),
        tuple(Gift(name, rng.randint(0, 4)) for name in rng.sample(GIFT_NAMES, rng.randint(0, 4))),
        rng.randint(0, 3),
        grit_max=rng.choice([None, 3]),
    )


def copies(settings, sheet):
    shown = "\n".join(sheet_lines(settings, Protagonist(1, sheet, player="1")))
    return shown, markup.plain(shown)


def test_a_shown_sheet_can_be_pasted_into_another():
    rng = Random(2)
    for _ in range(25):
        sheet = replace(random_sheet(rng), grit_max=None)
        for copy in copies(SETTINGS, sheet):
            title = copy.splitlines()[0]
            assert submitted(Sheet("Basil", ADA.ratings), [title, copy, copy, copy, title]) == sheet


ODD = ["Lore", "one", "2", "1.", "clubs", "Corpus", "♣", "cost", "none", "Skills", "Grit", "expert",
       "Conditions", "A", "Notes", "Skills:", ">", "●", "עדה", "\ufe0e", "discord.gg",
       " ", " ", " ", " · ", *",:/()-*_+#\\\"“”"]  # fmt: skip
odd_names = (
    st.lists(st.sampled_from(ODD), min_size=1, max_size=5)
    .map("".join)
    .map(tidy)
    .filter(lambda name: fold(name).strip())
)
odd_sheets = st.builds(
    Sheet,
    st.just("Ada"),
    st.just((6, 7, 11, 14)),
    st.lists(
        st.builds(Skill, odd_names, st.integers(0, 5), st.sampled_from([None, *SUITS])),
        max_size=10,
        unique_by=lambda each: fold(each.name),
    ).map(tuple),
    st.lists(
        st.builds(Gift, odd_names, st.integers(0, 60)),
        max_size=3,
        unique_by=lambda each: fold(each.name),
    ).map(tuple),
)


def unquoted(sheet):
    """The form as the first release wrote it."""
    fields = list(write(SETTINGS, sheet))
    fields[SKILLS] = "\n".join(f"{s.name}: {s.level} {s.suit or ''}".strip() for s in sheet.skills)
    fields[GIFTS] = "\n".join(f"{gift.name}: {gift.cost}" for gift in sheet.gifts)
    return fields


@given(odd_sheets)
def test_the_form_of_any_sheet_reads_back_with_its_old_checksums(sheet):
    written = form.write(SETTINGS, sheet)
    assert form.marks(written) == [crc32(field.encode()) for field in unquoted(sheet)]
    assert submitted(ADA, written) == sheet
    assert is_plain(reading(ADA, written))


@given(odd_sheets)
def test_odd_names_survive_an_edit_of_another_line(sheet):
    for fields in (write(SETTINGS, sheet), unquoted(sheet)):
        typed = [*fields[:2], fields[SKILLS] + "\nNew 1", "New 1\n" + fields[GIFTS], fields[LAST]]
        assert is_plain(reading(sheet, typed))
        assert submitted(sheet, typed) == replace(
            sheet, skills=(*sheet.skills, Skill("New", 1)), gifts=(Gift("New", 1), *sheet.gifts)
        )


@given(odd_sheets)
def test_any_shown_sheet_reads_back_over_itself(sheet):
    shown, plain = copies(SETTINGS, sheet)
    assert submitted(sheet, ["Ada", shown, shown, shown, "0"]) == sheet
    # The plain copy has lost this invisible mark, so a name that had one is not in it.
    if not any("\ufe0e" in named.name for named in (*sheet.skills, *sheet.gifts)):
        assert submitted(sheet, ["Ada", plain, plain, plain, "0"]) == sheet


@pytest.mark.parametrize(
    "qualities",
    [("6th Sense", "A", "7", "Body, Mind"), ("Grit", "Skills", "*Wit*", '"Nerve"'),
     ("💪", "- x", "Name", "Body 2"), ("Сила", "力", "Ace", "S")],
)  # fmt: skip
def test_odd_qualities_read_back(qualities):
    settings, sheet = Settings(qualities=qualities), replace(ADA, ratings=(7, 14, 7, 10))
    for text in (form.write(settings, sheet)[QUALITIES], *copies(settings, sheet)):
        assert submitted(ADA, ["Ada", text, "", "", "0"], settings) == sheet


@given(
    st.integers(0, 4), st.text(max_size=30) | st.lists(st.sampled_from([*ODD, "\n"])).map("".join)
)
def test_any_text_is_saved_stably_or_refused_in_our_words(place, text):
    try:
        sheet = saved(place, text)
    except RuleError as error:
        assert error.word(markup.escape).endswith(".")
    else:
        assert submitted(ADA, form.write(SETTINGS, sheet)) == sheet


@pytest.mark.parametrize(
    ("typed", "skill"),
    [("Brawling clubs 2", Skill("Brawling", 2, CLUBS)), ("Expert Weaponry", Skill("Weaponry", 2)),
     ("Lore, old 1", Skill("Lore, old", 1)), ("Clubs 2", Skill("Clubs", 2)),
     ("Lore -1", Skill("Lore", -1)), ("C++-2", Skill("C++", 2)), ("Riding", None), ("2", None)],
)  # fmt: skip
def test_the_skill_option_needs_a_level(typed, skill):
    assert skills.skill_or_none(SETTINGS, typed) == skill


@given(odd_sheets, st.lists(odd_names, min_size=3, max_size=3))
def test_any_description_reads_back_beside_a_new_gift(sheet, texts):
    gifts = tuple(
        replace(gift, description=f"{sheet.gifts[0].name}: {text}x")
        for gift, text in zip(sheet.gifts, texts, strict=False)
    )
    sheet = replace(sheet, gifts=gifts)
    typed = list(write(SETTINGS, sheet))
    typed[GIFTS] += "\nNew 1"
    read = reading(sheet, typed)
    assert (read.sheet.gifts, is_plain(read)) == ((*gifts, Gift("New", 1)), True)


def test_an_antagonist_reads_back_from_its_shown_sheet():
    sheet = Sheet(
        "Ghoul 2", (8, None, None, None), (Skill("Claws", 1),), (Gift("Dread", 2),), rank=5
    )
    foe = Antagonist(1, sheet, (Condition("Wounded", 2, 1),))
    copy = "\n".join(sheet_lines(SETTINGS, foe))
    assert submitted(Sheet("Ghoul", rank=1), ["Ghoul 2", copy, copy, copy, "rank 5"]) == sheet
