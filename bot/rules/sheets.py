"""The people of the story, and what is written about them."""

from dataclasses import dataclass

from bot.rules import limits
from bot.rules.cards import Suit
from bot.rules.errors import RuleError
from bot.rules.names import check_distinct, check_name, fold

Ratings = tuple[int | None, int | None, int | None, int | None]
UNRATED: Ratings = (None, None, None, None)


@dataclass(frozen=True)
class Skill:
    name: str
    level: int
    suit: Suit | None = None


@dataclass(frozen=True)
class Gift:
    name: str
    cost: int


@dataclass(frozen=True)
class Condition:
    name: str
    level: int
    revision: int


@dataclass(frozen=True)
class Sheet:
    """Protagonists have all four ratings and Grit; antagonists have a rank and any ratings."""

    name: str
    ratings: Ratings = UNRATED
    skills: tuple[Skill, ...] = ()
    gifts: tuple[Gift, ...] = ()
    grit: int = 0
    rank: int | None = None

    def rating(self, suit: Suit) -> int | None:
        return self.ratings[suit.place]

    def skill(self, name: str) -> Skill | None:
        wanted = fold(name)
        return next((skill for skill in self.skills if fold(skill.name) == wanted), None)


@dataclass(frozen=True)
class Character:
    id: int
    sheet: Sheet
    conditions: tuple[Condition, ...] = ()

    @property
    def name(self) -> str:
        return self.sheet.name

    def condition(self, name: str) -> Condition | None:
        return next((each for each in self.conditions if fold(each.name) == fold(name)), None)


@dataclass(frozen=True, kw_only=True)
class Protagonist(Character):
    player: str
    seated: bool = True
    used: int = 0  # the last action in which their own player was them


@dataclass(frozen=True, kw_only=True)
class Antagonist(Character):
    known: bool = False


def check_sheet(sheet: Sheet, *, antagonist: bool) -> None:
    check_name(sheet.name)
    if antagonist:
        limits.RANK.check(sheet.rank or 0)
        if fold(sheet.name) == "narrator":
            raise RuleError("`against:narrator` already has a meaning. Pick another name.")
    elif None in sheet.ratings:
        raise RuleError("A protagonist needs a rating in all four Qualities. Add the rest.")
    for rating in sheet.ratings:
        if rating is not None:
            limits.RATING.check(rating)
    limits.GRIT.check(sheet.grit)
    for what, names, most in (
        ("skills", [skill.name for skill in sheet.skills], limits.SKILLS),
        ("Gifts", [gift.name for gift in sheet.gifts], limits.GIFTS),
    ):
        if len(names) > most:
            raise RuleError(f"A sheet holds {most} {what}, and this has {len(names)}. Drop some.")
        check_distinct(map(check_name, names), what)
    for skill in sheet.skills:
        limits.LEVEL.check(skill.level)
    for gift in sheet.gifts:
        limits.COST.check(gift.cost)
