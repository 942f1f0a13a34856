"""A full table, and the slowest text that we know for each field of its forms."""

from functools import cache
from itertools import product
from string import ascii_lowercase

from bot.rules import limits
from bot.rules.cards import Suit
from bot.rules.hands import Ask, Opponent
from bot.rules.moves import cast, rounds, stage
from bot.rules.sheets import Gift, Sheet, Skill
from tests.outsized import Recorded

WORDS = ["".join(letters) for letters in product(ascii_lowercase, repeat=2)]
PARTY = [f"{letter.upper()}ram" for letter in ascii_lowercase[: limits.PROTAGONISTS]]
FOES = [f"the {word}ling" for word in WORDS[: limits.ANTAGONISTS - 1]]
MOST = limits.FORM_ENTRIES


@cache
def full_table():
    """No two sheets share a skill, and every foe and copy is in the round."""
    game = Recorded()

    def sheet(name, first, **rest):
        own = WORDS[first : first + limits.SKILLS]
        skills = tuple(Skill(f"{word}craft lore", 2, Suit.CLUBS) for word in own)
        gifts = tuple(Gift(f"{word} sight", 1) for word in own[: limits.GIFTS])
        return Sheet(name, ratings=(6, 7, 8, 9), skills=skills, gifts=gifts, **rest)

    party = [
        game.do(cast.bring, sheet(name, n * limits.SKILLS), by=str(101 + n))
        for n, name in enumerate(PARTY)
    ]
    for name in (*FOES, "a thug"):
        thug = game.do(cast.file_antagonist, sheet(name, 0, rank=3))
    for _ in range(2):
        game.do(stage.enter_as, thug, "a thug", limits.COUNT.high)
    foes = [foe.id for foe in game.table.antagonists if foe.id != thug]
    asks = [Ask(Suit.CLUBS, opponent=Opponent(antagonist=id)) for id in foes[: limits.PENDING]]
    attacks = [rounds.Attack(dict.fromkeys(party, ask), True) for ask in asks]
    game.do(rounds.begin, party, foes, attacks=attacks)
    for n, id in enumerate(party + foes):
        for word in WORDS[n * 5 : n * 5 + 5]:
            game.do(cast.set_condition, id, f"{word}struck", 1)
    return game


def _filled(text, length):
    return (text * length)[:length]


def _lines(lines):
    return "\n".join(lines)[:4000].rpartition("\n")[0]


_SHORT = [name.split()[1][:4] for name in FOES]  # each is short for one foe
_ALL = [name[0] for name in PARTY]

NEXT_ROUND = {
    "as it opens": {},
    "Attacks, 2,000 lines": {"Attacks": _filled("a\n", 4000)},
    "Attacks, one list": {"Attacks": _filled("a ", 3990) + ": nobody"},
    "Attacks, brackets": {"Attacks": f"{FOES[0]}: everyone ({_filled('a, ', 3900)})"},
    "Attacks, exceptions": {"Attacks": f"{FOES[0]}: {'not ' * (MOST - 2)}Aram (clubs)"},
    "Attacks, a list just under": {"Attacks": ",".join((_SHORT * 5)[: MOST - 1]) + ": nobody"},
    "Attacks, short names": {
        "Attacks": _lines(
            f"{_SHORT[n % 49]}: {_ALL[n % 12]} ({WORDS[n]}x, clubs)" for n in range(MOST // 2)
        )
    },
    "Attacks, 60 that apply": {
        "Attacks": _lines(f"{_SHORT[n % 49]}: {_ALL[n % 12]} ({WORDS[n]}cr)" for n in range(61))
    },
    "Attacks, new copies": {"Attacks": _lines(f"thug {n}: -" for n in range(25, 25 + MOST // 3))},
    "Attacks, misspelt": {"Attacks": _lines(f"the {word}lnig x: -" for word in WORDS[:50])},
    "Attacks, plurals": {
        "Attacks": _lines(f"thugs: everyone ({word}x, clubs)" for word in WORDS[: MOST // 2])
    },
    "Damage, colons": {"Damage": _filled("a:", 4000)},
    "Damage, brackets": {"Damage": f"Aram: 1 ({_filled('has ', 4 * MOST - 20)}"},
    "Damage, a list just under": {"Damage": ",".join((_SHORT * 5)[: MOST - 1]) + ": 1"},
    "Damage, misspelt": {"Damage": _lines(f"the {word}lnig x: 1" for word in WORDS[:50])},
    "Damage, 200 that apply": {
        "Damage": "\n".join(f"thugs, {', '.join(_SHORT[:26])}: 1 {w}struck" for w in WORDS[:4])
    },
    "Condition": {"Damage": "thugs, everyone: 1", "Condition": "e" + "\u0301" * (limits.NAME - 1)},
}
FIRST_ROUND = {
    "Who is in it, one list": {"Who is in it": _filled("a ", 1000)},
    "Who is in it, commas": {"Who is in it": _filled("a,", 1000)},
    "Who is in it, exceptions": {"Who is in it": _filled("not ", 996) + "Aram"},
}
SHEET = {
    "Name": {"Name": "e" + "\u0301" * 99},
    "Qualities": {"Qualities": _filled("a 1 ", 600)},
    "Skills, past the limit": {"Skills": _filled("clubs ", 3600)},
    "Skills, blank lines": {"Skills": "\n" * 3599 + "a"},
    "Skills, Qualities just under": {"Skills": "clubs, " * 100},
    "Skills, items just under": {"Skills": "expert, " * 150},
    "Skills, entries just under": {"Skills": "".join(f"{word} 1 clubs, " for word in WORDS[:80])},
    "Gifts, past the limit": {"Cabal Gifts": "♣" * 1600},
    "Gifts, just under": {"Cabal Gifts": "corpus, " * 100},
    "Grit": {"Grit": "`" * 20},
}
