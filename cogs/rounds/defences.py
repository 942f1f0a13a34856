"""Write and parse what is in an attack's brackets, as in "Dodge, spades, Risk 2"."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from bot.parse import matching, name_lists, phone
from bot.parse.cards_and_numbers import quality_or_none
from bot.parse.test_options import ANY
from bot.render.markup import count
from bot.rules import limits
from bot.rules.cards import SUITS, Suit
from bot.rules.errors import RuleError
from bot.rules.hands import Ask
from bot.rules.names import check_name
from bot.rules.views import View
from cogs.rounds.lines import is_plain, spelling

_OPTION = re.compile(
    r"risk ?(?P<risk>\d{1,9})|rank ?(?P<rank>\d{1,9})"
    r"|(?P<cards>\d{1,9} cards? (?:more|fewer))"
)
_ADVICE = "Write it as in “(Dodge)”, “(Parry, clubs)” or “(Dodge, Risk 2, 1 card more)”."


@dataclass(frozen=True)
class Defence:
    asks: Mapping[int, Ask]  # for each seated protagonist, with no opponent
    rank: int | None
    new_skill: str  # "" unless the table has no such skill


def split_options(text: str) -> tuple[list[str], dict[str, str]]:
    """Return the parts that name a skill or a Quality, and the other options by their kind."""
    named, options = [], {}
    for part in map(str.strip, text.split(",")):
        option = _OPTION.fullmatch(phone.word(part))
        if option and option.lastgroup and option.lastgroup not in options:
            options[option.lastgroup] = option[option.lastgroup]
        elif part:
            named.append(part)
    return named, options


class Defences:
    """The skills that a table has: those on its sheets, and those of the attacks now `planned`."""

    def __init__(self, view: View, planned: Iterable[Ask]) -> None:
        self.view = view
        self.skills = {spelling(ask.skill): ask.skill for ask in planned if ask.skill}
        self.suits: dict[str, dict[int, Suit]] = {}  # by skill, each sheet's usual Quality
        for protagonist in view.seated:
            for skill in protagonist.sheet.skills:
                self.skills.setdefault(spelling(skill.name), skill.name)
                if skill.suit:
                    self.suits.setdefault(spelling(skill.name), {})[protagonist.id] = skill.suit

    def _usual_suit(self, skill: str, protagonist_id: int) -> Suit | None:
        """One who lacks the skill tests it as the others do."""
        suits = self.suits.get(spelling(skill), {})
        return suits.get(protagonist_id) or next(iter(suits.values()), None)

    def write(self, asks: Mapping[int, Ask], rank: int | None) -> str:
        ask = next(iter(asks.values()))
        level = "" if ask.level is None else f" {ask.level}"
        parts = [f"{ask.skill or 'level'}{level}"] if ask.skill or level else []
        if not all(
            own.suit and own.suit is self._usual_suit(ask.skill, id) for id, own in asks.items()
        ):
            parts.append(ask.suit or ANY)
        if ask.extra:
            parts.append(f"{count(abs(ask.extra), 'card')} {'more' if ask.extra > 0 else 'fewer'}")
        if ask.risk > 1:
            parts.append(f"Risk {ask.risk}")
        if rank:
            parts.append(f"rank {rank}")
        return ", ".join(parts)

    def read(self, text: str) -> Defence:
        named, options = split_options(text)
        if not named:
            raise RuleError("Say what they defend with: a skill or a Quality, in brackets.")
        is_skill = spelling(", ".join(named)) in self.skills
        quality = None if is_skill else self._quality(named[-1], is_alone=not named[1:])
        skill, level = self._skill(", ".join(named[:-1] if quality else named))
        if not quality and spelling(skill) not in self.suits:
            lead = (
                "Which Quality"
                if spelling(skill) in self.skills
                else "Nobody has it. Which Quality"
            )
            advice = "Put that after a comma, as in “(Dodge, spades)”."
            raise RuleError(f"“{{}}” is read as a skill. {lead} is it in? {advice}", skill)
        cards, *words = options.get("cards", "0").split()
        tested = (
            skill,
            limits.LEVEL.check(int(level)) if level else None,
            limits.EXTRA.check(-int(cards) if "fewer" in words else int(cards)),
            limits.RISK.check(int(options.get("risk", 1))),
        )
        suit = quality if isinstance(quality, Suit) else None
        asks = {
            protagonist.id: Ask(
                suit if quality else self._usual_suit(skill, protagonist.id), *tested
            )
            for protagonist in self.view.seated
        }
        rank = limits.RANK.check(int(options["rank"])) if "rank" in options else None
        return Defence(asks, rank, "" if spelling(skill) in self.skills else skill)

    def _quality(self, text: str, *, is_alone: bool) -> str | None:
        """Return a suit, or `ANY`. Alone, the start of a word is a skill's before a Quality's."""
        settings = self.view.settings
        if whole := quality_or_none(settings, text) or (ANY if phone.word(text) == ANY else None):
            return whole
        fits = matching.fitting(text, settings.qualities)
        if len(fits) != 1 or (is_alone and self._started_by(text)):
            return None
        return SUITS[settings.qualities.index(fits[0])]

    def _skill(self, text: str) -> tuple[str, str]:
        """Return a skill's name, as the table spells it if it has it, and any level after it."""
        if not text or spelling(text) in self.skills:
            return self.skills.get(spelling(text), ""), ""
        levelled = re.fullmatch(r"(.+) (\d{1,9})", phone.without_stop(text))
        name, level = levelled.groups() if levelled else (phone.without_stop(text), "")
        if level and phone.word(name) == "level":  # as a call with a level and no skill is written
            return "", level
        if spelling(name) in self.skills:
            return self.skills[spelling(name)], level
        if (insisted := name_lists.as_typed(name)) is not None:
            return check_name(insisted), level
        if not is_plain(name) or quality_or_none(self.view.settings, name):
            raise RuleError(f"“{{}}” is not one skill or one Quality. {_ADVICE}", text)
        fits = self._started_by(name)
        if fits[1:]:
            raise RuleError("“{}” could be “{}” or “{}”. Type more of the name.", name, *fits[:2])
        return fits[0] if fits else check_name(name), level

    def _started_by(self, text: str) -> list[str]:
        start = f" {spelling(text)}"
        return [name for spelt, name in self.skills.items() if start in f" {spelt}"]
