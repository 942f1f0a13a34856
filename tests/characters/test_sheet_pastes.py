"""Sheets as people paste them: each is saved rightly, shown first, or refused."""

from collections import Counter
from dataclasses import replace
from random import Random
from zlib import crc32

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.parse import skills
from bot.render import markup
from bot.rules.cards import SUITS, face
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
    return not read.guesses and not read.left_out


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
        ("Riding", [("Riding", 1)]),
        ("Lore\nRiding 2", BOTH),
        ("Lore 1 / Riding 2", BOTH),
        ("Lore (1) and Riding (2).", BOTH),
        ("+1 Lore, +2 Riding", BOTH),
        ("Lore\t1\tRiding\t2", BOTH),
        ("SKILLS\n-----\n_Lore_ ..... 1\n**Riding** x2", BOTH),
        ("**Skills:** Lore 1; Riding: Expert (2)", BOTH),
        ("## Indoors\n- Lore 1\n\nOutdoors:\n- Riding 2", BOTH),
        ("| Skill | Level |\n|---|---|\n| Lore | 1 |\n| Riding | 2 |", BOTH),
        ("Corpus: Riding 2\nHearts\nCharm 1", [("Riding", 2, CLUBS), ("Charm", 1, HEARTS)]),
        ("Lore (Sixth Sense ♠) 2", [("Lore", 2, SPADES)]),
        ("Hide/Sneak 2, Stout heart 1", [("Hide/Sneak", 2), ("Stout heart", 1)]),
        ("Vitamin C 2\nSpirit level: 1", [("Vitamin C", 2), ("Spirit level", 1)]),
        ('"Area 5" 2, “Brawling clubs” 1', [("Area 5", 2), ("Brawling clubs", 1)]),
        ("Skills (name, level)\nLore 1\nRiding 2", BOTH),
        ("## Lore 1\n1. Riding 2 (Expert)", BOTH),
        ("1. Lore\n2. Riding", [("Lore", 1), ("Riding", 1)]),
        ("Corpus skills:\nRiding 2", [("Riding", 2, CLUBS)]),
        ('"Fortune" 2, Fortune telling 1', [("Fortune", 2), ("Fortune telling", 1)]),
        ("Skills: none", []),
        ("N/A", []),
    ],
)
def test_skills(typed, skills):
    assert saved(SKILLS, typed).skills == tuple(Skill(*each) for each in skills)


@pytest.mark.parametrize(
    ("typed", "gifts"),
    [
        ("Cold Touch, Grave Speech", [("Cold Touch", 1), ("Grave Speech", 1)]),
        ("Cold Touch (2), Smoke and Mirrors", [("Cold Touch", 2), ("Smoke and Mirrors", 1)]),
        ("Old cost", [("Old cost", 1)]),
        ("Old cost: 2", [("Old cost", 2)]),
        ("Old cost (costs 2)", [("Old cost", 2)]),
        ("Cabal Gifts\nDread (cost: two Fortune)\nCalm (no cost)", [("Dread", 2), ("Calm", 0)]),
        ("None yet.", []),
        ("-", []),
    ],
)
def test_gifts(typed, gifts):
    assert saved(GIFTS, typed).gifts == tuple(Gift(*each) for each in gifts)


@pytest.mark.parametrize(
    "typed",
    ["6 clubs, 7 diamonds, J hearts, A spades", "6♣ 7♦ J♥ A♠", "6C 7D JH AS", "6\n7\nJ\nA",
     "Qualities: 6/7/J/A",
     "Stats\n- Corpus (clubs): 6\n- **Hearts** — Jack\n7 of diamonds\nspades-14"],
)  # fmt: skip
def test_qualities(typed):
    assert saved(QUALITIES, typed).ratings == (6, 7, 11, 14)


@pytest.mark.parametrize(
    ("place", "typed"),
    [(SKILLS, each) for each in (
        "Lore 2d6", "Weaponry 3 (expert)", "?? 2", "Lore ●●●●●●", "Level 9:\nLore", "Corpus 1",
        "Lore 1\nlore 2", "Lore 1\nLo\u2060re 2", "\u3164 1", "Gifts: Dread 1, dread 2",
    )] + [(GIFTS, each) for each in (
        "Dread 1-3", "Dread 61", "Dread −1",
    )] + [(QUALITIES, each) for each in (
        "6 7 8", "Corpus 6 7 hearts", "Corpus 6\nclubs 7", "Corpus -6", "Corpus –6",
        "Corpus 6.5", "Corp 6",
    )] + [(LAST, each) for each in ("+1", "-1", "− 1", "—1", "2+1", "1.5", "4/3", "100", "1/lots")]
    + [(NAME, "\u3164")],
)  # fmt: skip
def test_what_has_no_sensible_reading_is_refused(place, typed):
    with pytest.raises(RuleError, match=f"^{form.labels(antagonist=False)[place]}, "):
        saved(place, typed)


@pytest.mark.parametrize(
    ("typed", "grit", "most"),
    [("1/4", 1, 4), ("1 of 4", 1, 4), ("Grit: 1 (max 4)", 1, 4), ("1", 1, 3), ("", 0, 3),
     ("5", 5, 5), ("**Ada** · Grit 1/2", 1, 2), ("2/", 2, None), ("2/none", 2, None)],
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
        submitted(ADA, ["", "Corpus 6", "Lore 9\nRiding 1\na{} 2 swords", "Dread 1-3", "+1"])
    assert [line.split(":")[0] for line in str(refusal.value).splitlines()] == [
        "Name",
        "Qualities",
        "Skills, line 1, “Lore 9”",
        "Skills, line 3, “a{} 2 swords”",
        "Cabal Gifts, line 1, “Dread 1-3”",
        "Grit, “+1”",
    ]


@pytest.mark.parametrize("line", ["a 9", "|" * 60 + " 9 𝔵 9", "@" * 70 + " 9"])
def test_a_refusal_fits_a_message(line):
    text = f"{line}\n" * min(70, 3600 // (len(line) + 1))
    with pytest.raises(RuleError, match="need fixing too") as refusal:
        submitted(ADA, ["Ada", text[:300], text, text[:1600], "+1"])
    assert markup.size(refusal.value.word(markup.escape)) < 1700


@pytest.mark.parametrize(
    "text",
    ["a\n" * 1800, "a," * 300, "clubs " * 600, "♣" * 3600, "a 1\n" * 100],
    ids=["lines", "items", "Qualities", "signs", "skills"],
)
def test_a_flood_is_refused_unread(text):
    with pytest.raises(RuleError, match=r"^Skills: This is more than a sheet can hold"):
        saved(SKILLS, text)


SKILL_NAMES = ["Lore", "Sleight of hand", "Fencing (sabre)", "Self-defence", "Thieves' cant",
               "Lore (old, dark)", "6th sense", "Équitation", "Hide & seek",
               "Area 51 lore"]  # fmt: skip
GIFT_NAMES = ["Cold Touch", "Grave Speech", "The Chosen One", "Gift of Tongues", "Dread", "Éclat"]
SKILL_SHAPES = ["{name} {level} {suit}", "{name} {suit} {level}", "{name}: {level} ({suit})",
                "{name} ({suit}) {level}", "{name}-{level} {suit}", "{name} [{level}] {suit}",
                "{level} {name} ({suit})", "**{name}** +{level} {suit}", "{name}\t{level}\t{suit}",
                "{name}, {level}, {suit}", "{name} — level {level} — {suit}"]  # fmt: skip
GIFT_SHAPES = ["{} {}", "{}: {}", "{} (costs {})", "{} - {} Fortune", "{}, cost {}", "*{}* [{}]"]
RATING_SHAPES = ["{} {}", "{}: {}", "{1} {0}", "{} ({})", "{}-{}", "**{}** = {}"]
JOINS = ["\n", "\r\n", "\n\n", "\n- ", "\n• ", ", ", "; ", " / ", " · ", " | ", " ", " and ", " - "]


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


def laid_out(rng, sheet):
    headings = rng.choice([[""], ["", "{}:\n", "**{}**\n", "# {}\n", "{}: "]])

    def field(title, entries):
        heading = rng.choice(headings).format(title)
        return heading + (rng.choice(JOINS).join(entries) or rng.choice(["", "none", "—"]))

    quality = rng.choice([str, SETTINGS.quality, markup.SIGNS.get])
    rating, skill, gift = map(rng.choice, (RATING_SHAPES, SKILL_SHAPES, GIFT_SHAPES))
    skills = [
        skill.format(name=each.name, level=each.level, suit=quality(each.suit) if each.suit else "")
        for each in sheet.skills
    ]
    return [
        sheet.name,
        field("Qualities", [rating.format(quality(s), face(sheet.rating(s))) for s in SUITS]),
        field("Skills", [each.replace("()", "").rstrip(" ,—\t") for each in skills]),
        field("Cabal Gifts", [gift.format(each.name, each.cost) for each in sheet.gifts]),
        f"{sheet.grit}{rng.choice(['/', ' of '])}3" if sheet.grit_max else str(sheet.grit),
    ]


def in_groups(rng, sheet):
    """Lay the skills out under headings, with labels, dots, tags or descriptions."""
    typed, lines = list(form.write(SETTINGS, sheet)), []
    style = rng.choice(["suit", "level", "label", "dots", "tags", "described"])
    for each in sheet.skills:
        sign, dots = markup.SIGNS.get(each.suit, ""), "●" * each.level + "○" * (5 - each.level)
        line = f"{each.name} {each.level} {sign}"
        shapes = {
            "suit": [f"{sign} Mind\n{each.name} {each.level}" if sign else f"Other:\n{line}"],
            "level": [f"{head.format(each.level)}\n{each.name} {sign}"
                      for head in ("Level {}:", "+{}", "Good (+{}):")],
            "label": [f"Crafts: {line}", f"Crafts - {line}"],
            "dots": [f"{dots} {each.name} {sign}", f"{each.name} {dots} {sign}"],
            "tags": [f"[b]{each.name}[/b] {each.level} {sign}", f"<li>{line}</li>"],
            "described": [f"{line}\n  Learnt at sea", f"{line} - learnt at sea"],
        }  # fmt: skip
        lines.append(rng.choice(shapes[style]))
    typed[SKILLS] = "\n".join(lines)
    return typed


@pytest.mark.parametrize("layout", [laid_out, in_groups])
def test_a_random_sheet_in_a_random_layout_is_never_saved_wrongly_unseen(layout, soak):
    rng, counts, sheets = Random(1), Counter(), 300 if soak else 100
    for _ in range(sheets):
        sheet = random_sheet(rng)
        typed = layout(rng, sheet)
        try:
            read = reading(ADA, typed)
        except RuleError:
            counts["refused"] += 1
            continue
        if is_plain(read):
            assert read.sheet == sheet, typed
        counts["saved" if is_plain(read) else "right" if read.sheet == sheet else "wrong"] += 1
    assert counts["saved"] > sheets / 60, counts
    assert counts["right"] > 9 * counts["wrong"], counts
    assert counts["refused"] < sheets * 0.15, counts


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
       "Conditions", "A", "עדה", "\ufe0e", "discord.gg",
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


def test_an_antagonist_reads_back_from_its_shown_sheet():
    sheet = Sheet(
        "Ghoul 2", (8, None, None, None), (Skill("Claws", 1),), (Gift("Dread", 2),), rank=5
    )
    foe = Antagonist(1, sheet, (Condition("Wounded", 2, 1),))
    copy = "\n".join(sheet_lines(SETTINGS, foe))
    assert submitted(Sheet("Ghoul", rank=1), ["Ghoul 2", copy, copy, copy, "rank 5"]) == sheet
