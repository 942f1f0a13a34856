import pytest

from bot.parse import matching
from bot.rules.errors import RuleError

CAST = ['Jack "Crow" Lee', "Søren Łoś", "Mary-Jane", "O'Brien", "Vane, the Elder", "Mr. Sallow",
        "Pike (the younger)", "Æthel's dog", "🦊Reynard", "Ghoul 12"]  # fmt: skip
SKILLS = ["Perception", "Athletics", "Reading", "Riding", "Weaponry", "Climbing"]


def choose(text, names):
    return matching.choose(text, {name: name for name in names}, "one")


def offered(text, names):
    with pytest.raises(RuleError) as refusal:
        choose(text, names)
    choices = refusal.value.choices
    assert all(each.typed == text and each.label in str(refusal.value) for each in choices)
    assert bool(choices) == (
        "Did you mean" in str(refusal.value) or "could be" in str(refusal.value)
    )
    return [each.meant for each in choices]


@pytest.mark.parametrize(
    ("typed", "place"),
    [("Crow", 0), ("jack lee", 0), ("jack crow", 0), ("“crow”", 0), ("soren", 1), ("los", 1),
     ("jane", 2), ("mary jane", 2), ("maryjane", 2), ("obrien", 3), ("brien", 3), ("o brien", 3),
     ("vane the elder", 4), ("Vane,", 4), ("mr sallow", 5), ("younger", 6), ("aethels dog", 7),
     ("reynard", 8), ("🦊", 8), ("ghoul #12", 9), ("so\u2060ren", 1)],
)  # fmt: skip
def test_a_name_is_found_through_its_punctuation_and_letters(typed, place):
    assert choose(typed, CAST) == CAST[place]
    assert CAST[place] in matching.suggestions(typed, CAST)


def test_each_stored_name_is_found_by_typing_it():
    stored = ["Ada", "Ada\u2060", "Ada\u3164", "\u3164", "\u2800", "Soren", "Søren", "?", "!",
              "A-B", "A B", "the ghul", "ghul"]  # fmt: skip
    for name in stored:
        assert matching.fitting(name, stored) == [name]
        assert choose(f" {name.upper()}", stored) == name
    assert choose("ada", ["Ada", "ada"]) == "ada"


@pytest.mark.parametrize(
    ("typed", "names", "meant"),
    [
        ("lockpicking", SKILLS, []),
        ("C#", SKILLS, []),
        ("", SKILLS, []),
        ("\u2060", SKILLS, []),
        ("wepaonry", SKILLS, ["Weaponry"]),
        ("sallwo", CAST, ["Mr. Sallow"]),
        ("Ghoul 1", CAST, ["Ghoul 12"]),
        ("Ada Vane", ["Ada", "Basil"], ["Ada"]),
        ("crow", [CAST[0], "Crowley"], [CAST[0], "Crowley"]),
        ("rat", [f"Rat {n}" for n in range(9)], [f"Rat {n}" for n in range(5)]),
    ],
)
def test_only_what_is_near_is_offered(typed, names, meant):
    assert offered(typed, names) == meant


@pytest.mark.parametrize(
    ("typed", "name", "slip"),
    [("Ridng", "Riding", True), ("iRding", "Riding", True), ("ghoul", "the ghul", True),
     ("Percpetoin", "Perception", True), ("eaponry", "Weaponry", True), ("Aad", "Ada", True),
     ("Riding", "Reading", False), ("Hiding", "Riding", False), ("Deception", "Perception", False),
     ("Ghoul 2", "Ghoul 3", False), ("Ava", "Ada", False), ("riding", "Riding", False)],
)  # fmt: skip
def test_slips_of_the_finger(typed, name, slip):
    assert matching.misspelt(typed, [name]) == ([name] if slip else [])
