"""The people of the story, and what is written about them."""

from dataclasses import dataclass
from typing import Annotated

from bot.rules import limits
from bot.rules.cards import Suit
from bot.rules.errors import RuleError, require
from bot.rules.limits import AtMost
from bot.rules.names import check_distinct, check_name, check_text, fold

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
    description: Annotated[str, AtMost(limits.DESCRIPTION)] = ""  # on one line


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
    skills: Annotated[tuple[Skill, ...], AtMost(limits.SKILLS)] = ()
    gifts: Annotated[tuple[Gift, ...], AtMost(limits.GIFTS)] = ()
    grit: int = 0
    rank: int | None = None
    grit_max: int | None = None

    def rating(self, suit: Suit) -> int | None:
        return self.ratings[suit.place]

    def gift(self, name: str) -> Gift | None:
        return next((gift for gift in self.gifts if gift.name == name), None)

    def skill(self, name: str) -> Skill | None:
        wanted = fold(name)
        return next((skill for skill in self.skills if fold(skill.name) == wanted), None)


@dataclass(frozen=True)
class Character:
    id: int
    sheet: Sheet
    conditions: Annotated[tuple[Condition, ...], AtMost(limits.CONDITIONS)] = ()
    # The last action that wounded them or ended their fight. Earlier losses threaten no damage.
    damage_settled: int = 0

    @property
    def name(self) -> str:
        return self.sheet.name

    def condition(self, name: str) -> Condition | None:
        return next(
            (condition for condition in self.conditions if fold(condition.name) == fold(name)), None
        )


@dataclass(frozen=True, kw_only=True)
class Protagonist(Character):
    player: str
    seated: bool = True
    used: int = 0  # the last action that their own player made for them


@dataclass(frozen=True)
class Sighting:
    """An antagonist as the players of one room have met it. Private edits do not reach it."""

    faced: Sheet  # its sheet when a narrator last used it, which players' own tests go by
    shown: Sheet  # only what they were told: a name, and any rank or rating that it drew on
    room: str = ""
    on_stage: bool = True
    masked: bool = False  # only formats 2 and 3 set it. Read `Antagonist.is_masked`
    scene: str = ""  # where it came on stage or last fought, or "" if that is not known
    # The names that it wore here, and was unmasked from.
    former: Annotated[tuple[str, ...], AtMost(limits.FORMER_NAMES)] = ()


@dataclass(frozen=True, kw_only=True)
class Antagonist(Character):
    known: bool = False  # it has been seen in the open
    # Format 2 had no limit of rooms.
    seen: Annotated[tuple[Sighting, ...], AtMost(1000)] = ()
    original: int = 0  # set for a copy or a guise
    guise: bool | None = None  # it is its original, under a further name. Format 2 did not say
    copies_wore: str = ""  # the name that its last copies left under, if that was a disguise

    def __post_init__(self) -> None:
        # Format 1 kept no sightings: a known antagonist showed its present name and rank.
        if self.known and not self.seen:
            shown = Sheet(self.name, rank=self.sheet.rank)
            object.__setattr__(self, "seen", (Sighting(self.sheet, shown),))

    @property
    def copy(self) -> bool:
        """Whether it is one of several alike, which last only while they are on stage."""
        return self.original != 0 and not self.guise

    @property
    def identity(self) -> int:
        """The id that an antagonist shares with all its guises."""
        return self.original if self.guise else self.id

    @property
    def notes_owner(self) -> int:
        """The id that its Notes are kept under, which its copies and guises share."""
        return self.original or self.id

    def sighting(self, room: str = "") -> Sighting | None:
        """Return how it was met in this room, or else in the open, or None if it was not."""
        by_room = {sighting.room: sighting for sighting in self.seen}
        return by_room.get(room) or by_room.get("")

    def on_stage(self, room: str = "") -> bool:
        sighting = self.sighting(room)
        return sighting is not None and sighting.on_stage

    def seen_as(self, room: str = "") -> str:
        """Return the name that players know it by, or its own if they have not met it."""
        sighting = self.sighting(room)
        return sighting.shown.name if sighting else self.name

    def is_masked(self, room: str = "") -> bool:
        """Return whether players know it by another name than its own."""
        return self.seen_as(room) != self.name

    @property
    def name_on_arrival(self) -> str:
        """The name that a room would meet it by: any that it wears in another, or else its own."""
        worn = (
            sighting.shown.name
            for sighting in reversed(self.seen)
            if sighting.shown.name != self.name
        )
        return next(worn, self.name)


def check_not_reserved(name: str) -> None:
    """Refuse a name that no antagonist may go by."""
    if fold(name) == "narrator":
        raise RuleError("`against:narrator` already has a meaning. Pick another name.")


def check_sheet(sheet: Sheet, *, antagonist: bool) -> None:
    check_name(sheet.name)
    if antagonist:
        limits.RANK.check(sheet.rank or 0)
        check_not_reserved(sheet.name)
    elif None in sheet.ratings:
        raise RuleError("A protagonist needs a rating in all four Qualities. Add the rest.")
    for rating in sheet.ratings:
        if rating is not None:
            limits.RATING.check(rating)
    limits.GRIT.check(sheet.grit)
    if sheet.grit_max is not None and sheet.grit > limits.GRIT.check(sheet.grit_max):
        raise RuleError(f"Grit is {sheet.grit}, over its maximum of {sheet.grit_max}. Change one.")
    _check_skills_and_gifts(sheet)


def _check_skills_and_gifts(sheet: Sheet) -> None:
    _check_names([skill.name for skill in sheet.skills], "skills", limits.SKILLS)
    _check_names([gift.name for gift in sheet.gifts], "Gifts", limits.GIFTS)
    for skill in sheet.skills:
        limits.LEVEL.check(skill.level)
    for gift in sheet.gifts:
        limits.COST.check(gift.cost)
        description = check_text(gift.description, "A Gift's description", limits.DESCRIPTION)
        require(description == gift.description, "A Gift's description has stray spacing.")
    if (letters := sum(len(gift.description) for gift in sheet.gifts)) > limits.DESCRIPTIONS:
        raise RuleError(
            f"The Gifts' descriptions can have {limits.DESCRIPTIONS} characters in all, and these "
            f"have {letters}. Shorten them, or move some to Notes."
        )


def _check_names(names: list[str], what: str, most: int) -> None:
    if len(names) > most:
        raise RuleError(f"A sheet holds {most} {what}, and this has {len(names)}. Drop some.")
    check_distinct(map(check_name, names), what)
