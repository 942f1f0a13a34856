"""From the options of /test, /call and /odds to what is to be tested."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from bot.rules import limits
from bot.rules.cards import SUITS, Suit
from bot.rules.errors import RuleError
from bot.rules.hands import Ask
from bot.rules.names import check_name, fold
from bot.rules.sheets import Character, Sheet, Skill
from bot.rules.table import Settings, Table
from bot.text import forms, lookup, matching, reading


def quality(settings: Settings, text: str) -> Suit:
    return forms.suit_or_none(settings, text) or matching.choose(
        text, dict(zip(settings.qualities, SUITS, strict=True)), "Quality", "A suit will do too."
    )


def _with_level(settings: Settings, text: str) -> Skill | None:
    """A level alone, or a name and a level."""
    level = reading.number(re.sub(r"^level ", "", fold(text)), reading.LEVELS)
    return forms.skill_or_none(settings, text) if level is None else Skill("", level)


def skill(settings: Settings, sheet: Sheet, text: str | None) -> tuple[Skill, bool]:
    """A skill by its name on the sheet, a level, or both; and whether the level was typed."""
    if text is None:
        return Skill("", 0), False
    if known := sheet.skill(text):
        return known, False
    if typed := _with_level(settings, text):
        if not typed.name:
            return Skill("", limits.LEVEL.check(typed.level)), True
        known = sheet.skill(typed.name) or Skill(check_name(typed.name), -1)
        merged = Skill(known.name, limits.LEVEL.check(typed.level), typed.suit or known.suit)
        return merged, typed.level != known.level
    advice = "To test it anyway, put a level after the name; 0 is untrained."
    skills = {each.name: each for each in sheet.skills}
    return matching.choose(text, skills, "skill on that sheet", advice), False


@dataclass(frozen=True)
class Options:
    quality: str | None = None
    skill: str | None = None
    extra: int = 0
    risk: int = 1
    against: str | None = None
    rank: int | None = None

    def ask(self, table: Table, person: str, sheet: Sheet) -> Ask:
        used, typed = skill(table.settings, sheet, self.skill)
        suit = used.suit if self.quality is None else quality(table.settings, self.quality)
        if suit is None:
            raise RuleError(
                "Which Quality is tested? Give a `quality`, or a `skill` that has a usual one."
            )
        opponent = lookup.opponent(table, person, self.against, self.rank)
        return Ask(suit, used.name, used.level if typed else None, self.extra, self.risk, opponent)

    def asks(self, table: Table, person: str, party: Sequence[Character]) -> dict[int, Ask]:
        """A call to several. Whoever lacks the skill tests it untrained, in the others' Quality."""
        known: dict[str, Skill] = {}
        for each in (skill for member in party for skill in member.sheet.skills):
            first = known.setdefault(fold(each.name), each)
            if first.suit is None:
                known[fold(each.name)] = replace(first, suit=each.suit)
        shared = Sheet("", skills=tuple(known.values()))
        typed = None
        if self.skill and not shared.skill(self.skill):
            typed = _with_level(table.settings, self.skill)
            if not typed and not matching.resembles(
                self.skill, (each.name for each in shared.skills)
            ):
                shared = Sheet("", skills=(Skill(check_name(self.skill), 0),))
        if not party:
            return {}
        # A typed level holds for all, even where it is the same as one sheet's.
        common = replace(self.ask(table, person, shared), level=typed.level if typed else None)
        suit_given = self.quality or (typed and typed.suit)
        asks = {}
        for member in party:
            own = None if suit_given else member.sheet.skill(common.skill)
            asks[member.id] = replace(common, suit=own.suit) if own and own.suit else common
        return asks
