"""A line of Attacks or Damage applies at once, is shown and applied on a yes, or is refused."""

import pytest

from bot.rules import limits
from bot.rules.errors import RuleError
from tests.fight import field
from tests.rounds.test_next_round import attacks

ASKS = "Is this what you meant?"
HURT = {"Cora": {"Stunned": 2}}


@pytest.fixture
async def form(p, fight):
    """The ghul attacks everyone, two thugs stand by, and Cora is Stunned 2."""
    await p.prepare("the sexton", 2)
    await fight.open("the ghul: everyone (Dodge)\n2 thugs: nobody")
    await p.do(p.narrator, "condition", who="Cora", name="Stunned", level=2)
    await p.do(p.narrator, "track", name="=The ritual: part 2", add=2, of=5)
    return await fight.next_form()


async def marked(p):
    table = await p.table()
    hurt = (each for each in (*table.protagonists, *table.antagonists) if each.conditions)
    return {each.name: {x.name: x.level for x in each.conditions} for each in hurt}


async def require_refused(p, form, label, refusals):
    """Each is refused for its reason with no way to say yes, and comes back as it was typed."""
    for typed, reason in refusals.items():
        refusal = await p.unchanged(p.fill(p.narrator, form, **{label.lower(): typed}), reason)
        assert "Apply it" not in refusal.labels, typed
        form = await p.press(p.narrator, refusal, "Back to my form")
        assert field(form, label) == typed


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("", []),
        ("ghul: ada", ["the ghul > Ada: Dodge"]),
        ("The Ghul : Ada and Cora (Corpus).", ["the ghul > Ada: clubs", "the ghul > Cora: clubs"]),
        ("\n- ghul:  all but Ada, Basil ( dod )\n\n", ["the ghul > Cora: Dodge"]),
        (
            "•ghul：Ada、Cora（DODGE，risk 2）。",
            ["the ghul > Ada: Dodge", "the ghul > Cora: Dodge"],
        ),
        ("thugs: Ada (Dodge, hearts)", ["thug 1 > Ada: Dodge", "thug 2 > Ada: Dodge"]),
        ("thug2: Ada (Dodge)\nthug 1: Basil", ["thug 2 > Ada: Dodge", "thug 1 > Basil: Dodge"]),
        ("thug 5: Ada (Dodge)\nthug 5: Cora", ["thug 5 > Ada: Dodge", "thug 5 > Cora: Dodge"]),
        (
            "ghul: Ada (Dodge)\nghul: Ada (clubs)",
            ["the ghul > Ada: Dodge", "the ghul > Ada: clubs"],
        ),
        ("thug 1: nobody\nthug 1: Ada (Dodge)", ["thug 1 > Ada: Dodge"]),
        ("the sexton: Ada (Dodge)\nghul: nobody (Dodge)", ["the sexton > Ada: Dodge"]),
        ("2 sextons: Ada (Dodge)", ["sexton 1 > Ada: Dodge", "sexton 2 > Ada: Dodge"]),
        ("1 more thug: Ada (Dodge)", ["thug 3 > Ada: Dodge"]),
    ],
)
async def test_an_attack_in_the_grammar_applies_at_once(p, form, typed, meant):
    assert not (await p.fill(p.narrator, form, attacks=typed)).private
    assert await attacks(p) == meant


async def test_any_other_attack_is_refused(p, form):
    not_one = ("Dodge x2", "Dodge +1", "Dodge - 1", "Dodge, 2", "clubs, spades", "Dodge, Weaponry")
    unknown = ("clubs or spades", "Dodge twice", "Dodge or Parry", "Parry", "Dodge spades")
    refusals = {
        **{f"ghul: Ada ({defence})": "not one skill" for defence in not_one},
        **{f"ghul: Ada ({defence})": "Which Quality" for defence in unknown},
        "ghul: Ada (Dodge, Risk 2, Risk 3)": "not one skill",
        "ghul: Ada (Dodge 9)": "0 to 5",
        "ghul: Ada (Dodge, Risk 9)": "1 to 5",
        "ghul: Ada (Risk 2)": "what they defend with",
        "thug 1: Ada": "what they defend with",
        "ghul: Ada (Dodge)\nThe ghul: ada": "line 2: “The ghul: ada” repeats line 1",
        "the ghul: everyone (Dodge)\nthe ghul: everyone (Dodge)": "repeats line 1",
        "thugs: Ada (Dodge)\nthug 2: Ada (Dodge)": "repeats line 1",
        "ghul, ghul: Ada": "repeats itself",
        "ghul: Ada, Ada": "names someone twice",
        "thugs: Ada (Dodge)\nthug2: nobody": "does not call off an attack",
        "sext: Ada (Dodge)": "have not been told that name",
        "sext 1: Ada (Dodge)": "line 1",
        "thug: Ada (Dodge)": "Which one",
        "3 thugs: Ada (Dodge)": "has a count",
        "ghul: Ada\nghul: Zed": "line 2",
        "The ghul attacks Ada": "needs a colon",
        "ghul - Ada (spades)": "needs a colon",
        ": Ada (spades)": "Name a foe",
        "ghul: Ada (Dodge), Cora (clubs)": "defence in brackets",
        "ghul: everyone (Dodge) but Ada": "defence in brackets",
        "ghul: Ada dodge": "defence in brackets",
        "ghul: Ada x2 (Dodge)": "defence in brackets",
        "ghul: (Dodge)": "whom it attacks",
        "Ada: the ghul (Dodge)": "is a protagonist",
    }
    await require_refused(p, form, "Attacks", refusals)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("Ada: 2\nthug 1: 0\nthug 2:", {"Ada": {"Wounded": 2}}),
        ("Ada: 0\n\n* ada : 02.", {"Ada": {"Wounded": 2}}),
        ("thug1: +10 (lost by 2)\nthe wight: 0", {"thug 1": {"Wounded": 10}}),
        ("Ada: 1 stunned\nAda: 2 wounded", {"Ada": {"Stunned": 1, "Wounded": 2}}),
        ("Cora：–1 Stunned（Has stunned 2）。", {"Cora": {"Stunned": 1}}),
        ("everyone: - 1 Stunned", {"Cora": {"Stunned": 1}}),
        ("thugs: 1", {"thug 1": {"Wounded": 1}, "thug 2": {"Wounded": 1}}),
        *(
            (f"Ada{gap}Basil: 1", {"Ada": {"Wounded": 1}, "Basil": {"Wounded": 1}})
            for gap in (", ", " and ", " + ", "、")
        ),
    ],
)
async def test_damage_in_the_grammar_applies_at_once(p, form, typed, meant):
    assert not (await p.fill(p.narrator, form, damage=typed)).private
    assert await marked(p) == HURT | meant


async def test_the_forms_condition_needs_no_yes_and_a_name_may_have_a_colon(p, form):
    typed = "Ada: 1\nBasil: 2 burnt\nThe ritual: part 2: 1 (track at 2 of 5)"
    board = await p.fill(p.narrator, form, damage=typed, condition="Burnt.")
    assert await marked(p) == HURT | {"Ada": {"Burnt": 1}, "Basil": {"Burnt": 2}}
    assert "part 2 **3** of 5" in board.text


async def test_any_other_damage_is_refused(p, form):
    no_number = ("Remove 1", "Heal 1", "1, Stunned", "1; Dazed", "Cut-1", "=3", "two", "1.5", "1?")
    no_condition = ("0 2", "1 (arm)", "1 Dazed (arm)", "1 Stunned, 2 Cut", "1 + 1", "1 x2")
    refusals = {
        **{f"Cora: {rest}": "needs one number" for rest in no_number},
        **{f"Cora: {rest}": "line 1" for rest in no_condition},
        **dict.fromkeys(("thug 1", "Ada - 1", "Ada takes 2", "ada +2"), "needs a colon"),
        **{
            f"Ada: 1\n{again}": "line 2: “" + again + "” repeats line 1"
            for again in ("Ada: 1", "ada: 2", "everyone: 1", "Ada: 1 Wounded")
        },
        ": 1": "no character in this round",
        "Ada, Ada: 1": "repeats itself",
        "Ada: 1, Basil: 0": "needs one number",
        "Ada 2: 0": "no character in this round",
        "Ada: 20": "2 or 20",
        "Ada: 21": "-20 to 20",
        "Cora: 0 Stunned": "adds nothing",
        "Ada: 1\nZed: 1\nBasil: 1.5": "line 3",
        "Ada: –1": "has no condition",
        "Cora: -1 Dazed": "has no condition",
        "Cora: 0 (has Stunned 3)": "only inform",
        "ritual: 1 Stunned": "about a track",
    }
    await require_refused(p, form, "Damage", refusals)


async def test_the_forms_condition_is_one_name(p, form):
    await p.unchanged(p.fill(p.narrator, form, damage="Ada: 1", condition="Cut 2"), "not one")


async def test_all_that_is_new_in_a_form_is_shown_once_and_applied_on_a_yes(p, form):
    typed = {
        "damage": "Ada: 2 Dazed\nBasil: 1\nghul: 1 =Cut (arm)",
        "attacks": "thug 1: Ada (Parry, clubs)\nghul: Cora",
    }
    asked = await p.unchanged(p.fill(p.narrator, form, foes=["thug 2"], **typed), ASKS)
    assert asked.text.splitlines()[1:] == [
        "• Damage: Ada gets 2 levels of a new condition, “Dazed”.",
        "• Damage: the ghul gets 1 level of a new condition, “Cut (arm)”.",
        "• Attacks: thug 1 attacks Ada (Parry, clubs). “Parry” is a new skill, which nobody has.",
    ]
    assert asked.labels == ["Apply it", "Back to my form", "My turn"]
    await p.press(p.narrator, asked, "Apply it")
    new = {"Ada": {"Dazed": 2}, "Basil": {"Wounded": 1}, "the ghul": {"Cut (arm)": 1}}
    assert await marked(p) == HURT | new
    assert await attacks(p) == ["thug 1 > Ada: Parry", "the ghul > Cora: Dodge"]
    assert "thug 2" not in [foe.name for foe in (await p.table()).antagonists]


async def test_what_was_said_yes_to_is_then_the_tables(p, fight, form):
    asked = await p.fill(p.narrator, form, damage="Ada: 1 Cut", attacks="ghul: Ada (Parry, clubs)")
    await p.press(p.narrator, asked, "Apply it")
    again = {"damage": "Basil: 1 cut", "attacks": "ghul: Basil\nthugs: Cora (parry, hearts)"}
    assert not (await p.fill(p.narrator, await fight.next_form(), **again)).private


async def test_stray_words_never_become_a_name_unseen(p, form):
    for typed in ("Ada: 2 damage", "Ada: 1 Healed", "Ada: 1 Basil", "Ada: 2 from the thug"):
        asked = await p.unchanged(p.fill(p.narrator, form, damage=typed), f"“{typed[7:]}”")
        form = await p.press(p.narrator, asked, "Back to my form")
    typed = "ghul: Ada (Dodge or Parry, clubs)"
    await p.unchanged(p.fill(p.narrator, form, attacks=typed), "“Dodge or Parry” is a new skill")


async def test_a_yes_holds_only_for_the_reading_that_was_shown(p, form):
    asked = await p.fill(p.narrator, form, damage="Ada: 1 Cut\nBasil: 1 Stunned")
    await p.do(p.narrator, "condition", who="Cora", name="Stunned", level=0)
    again = await p.unchanged(p.press(p.narrator, asked, "Apply it"), "new condition, “Stunned”")
    await p.press(p.narrator, again, "Apply it")
    assert await marked(p) == {"Ada": {"Cut": 1}, "Basil": {"Stunned": 1}}


async def test_a_form_that_opens_with_one_attack_twice_is_valid(p, fight):
    await fight.open("the ghul: Ada (Dodge)")
    await p.do(p.narrator, "call", who="Ada", skill="Dodge", against="the ghul")
    await p.do(p.narrator, "call", who="Cora", skill="3", quality="clubs", against="the ghul")
    form = await fight.next_form()
    await p.fill(p.narrator, form, attacks=field(form, "Attacks").upper())
    assert await attacks(p) == ["the ghul > Ada: Dodge"] * 2 + ["the ghul > Cora: clubs"]
    assert (await p.table()).awaited[-1].ask.level == 3


@pytest.mark.parametrize(
    "name",
    ["Smith, Jr.", "Jo (the 2nd)", ":) 7", "Dr: No", "- X", "阿、达 2", "Tom and Jerry", "None"],
)
async def test_an_odd_name_is_read_as_the_form_wrote_it(p, fight, name):
    await p.join(p.member("odd"), name)
    assert not (await fight.open(f"the ghul: {name} (Dodge)")).private
    assert not (await p.fill(p.narrator, await fight.next_form())).private
    form = await fight.next_form()
    damage = field(form, "Damage").replace(f"{name}: 0", f"{name}: 1")
    planned = field(form, "Attacks").replace("Dodge", "clubs")
    await p.fill(p.narrator, form, damage=damage, attacks=planned)
    assert await marked(p) == {name: {"Wounded": 1}}
    assert await attacks(p) == [f"the ghul > {name}: clubs"]


@pytest.mark.parametrize("label", ["Attacks", "Damage"])
async def test_a_flood_is_refused_before_any_name_is_looked_up(p, form, monkeypatch, label):
    def split(*_):
        raise RuleError("It was read.")

    monkeypatch.setattr("cogs.rounds.lines.split", split)
    floods = ("a\n" * 1999 + "a", "a:" * 2000, "Ada, " * 700 + "Ada: 1", "a " * 1900 + ": 1")
    await require_refused(p, form, label, dict.fromkeys(floods, f"at most {limits.FORM_ENTRIES}"))


async def test_the_largest_real_fight_is_within_the_limit(p, fight):
    for n in range(limits.PROTAGONISTS - 3):
        await p.join(p.member(f"p{n}"), f"Guest {n}")
    party = [each.name for each in (await p.table()).seated]
    planned = (f"thug {n + 1}: {party[n % 12]}, {party[n % 12 - 1]} (Dodge)" for n in range(24))
    assert not (await fight.open("\n".join(planned))).private
    form = await fight.next_form()
    damage = field(form, "Damage").replace(": 0", ": 1 Wounded")
    assert not (await p.fill(p.narrator, form, damage=damage)).private
    assert len(await marked(p)) == limits.PROTAGONISTS + limits.COPIES
