"""From the options of /test, /call and /odds to what is to be tested."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from bot.rules import limits
from bot.rules.cards import SUITS, Suit
from bot.rules.errors import Mend, RuleError
from bot.rules.hands import Ask
from bot.rules.names import check_name, fold
from bot.rules.sheets import Character, Sheet, Skill
from bot.rules.table import Settings
from bot.rules.views import View
from bot.text import choosing, forms, lookup, matching, reading

_SIGNED = re.compile(r"(.+?) ?([-+−]) ?(\d{1,2})")


def quality(settings: Settings, text: str) -> Suit:
    return forms.suit_or_none(settings, text) or matching.choose(
        text, dict(zip(settings.qualities, SUITS, strict=True)), "Quality", "A suit will do too."
    )


def _with_level(settings: Settings, text: str) -> Skill | None:
    """A level alone, or a name and a level."""
    level = reading.number(re.sub(r"^level ", "", fold(text)), reading.LEVELS)
    return forms.skill_or_none(settings, text) if level is None else Skill("", level)


def _with_quality(settings: Settings, skills: Mapping[str, Skill], text: str) -> Skill | None:
    """A Quality typed for the skill, or after one that is on the sheet."""
    if matching.fitting(text, skills):
        return None
    if suit := forms.suit_or_none(settings, text):
        return Skill("", 0, suit)
    name, _, last = text.strip().rpartition(" ")
    found, suit = (
        matching.fitting(name.strip(" ,"), skills),
        forms.suit_or_none(settings, last.strip("()")),
    )
    return replace(skills[found[0]], suit=suit) if name and suit and len(found) == 1 else None


def _require_unsigned(skills: Mapping[str, Skill], text: str, extra: int | None) -> None:
    """Beside a skill on the sheet, "+1" may be a level or a card more."""
    signed = _SIGNED.fullmatch(text.strip())
    found = matching.fitting(signed[1], skills) if signed and fold(signed[1]) else []
    if not signed or len(found) != 1:
        return
    known, number = skills[found[0]], int(signed[3])
    change = number if signed[2] == "+" else -number
    cards = f"{known.name} {known.level}, and {change:+} to the cards"
    mends = [] if extra is None else [Mend(cards, {"skill": known.name, "extra": extra + change})]
    raise RuleError(
        f"The sheet has {{}} at {known.level}. Is “{{}}” a change to the cards drawn, or a level?",
        *(known.name, text),
    ).offering(*mends, Mend(f"{known.name} at level {number}", {"skill": f"{known.name} {number}"}))


def skill(
    settings: Settings, sheet: Sheet, text: str | None, extra: int | None = None
) -> tuple[Skill, bool]:
    """A skill by its name on the sheet, a level, or both; and whether the level was typed."""
    if text is None:
        return Skill("", 0), False
    if known := sheet.skill(text):
        return known, False
    skills = {each.name: each for each in sheet.skills}
    if insisted := choosing.as_typed(text, skills):
        if known := sheet.skill(insisted):
            return known, False
        new = forms.skill_or_none(settings, insisted) or Skill(insisted, 0)
        return Skill(check_name(new.name), limits.LEVEL.check(new.level), new.suit), True
    _require_unsigned(skills, text, extra)
    if typed := _with_level(settings, text):
        if not typed.name:
            return Skill("", limits.LEVEL.check(typed.level)), True
        found = matching.fitting(typed.name, skills)
        known = skills[found[0]] if len(found) == 1 else Skill(check_name(typed.name), -1)
        merged = Skill(known.name, limits.LEVEL.check(typed.level), typed.suit or known.suit)
        return merged, typed.level != known.level
    if in_quality := _with_quality(settings, skills, text):
        return in_quality, False
    advice = "To test it anyway, put a level after the name; 0 is untrained."
    try:
        return matching.choose(text, skills, "skill on that sheet", advice), False
    except RuleError as error:
        untrained = Mend(f"{text}, untrained", typed=text, meant=f"{text} 0")
        raise error.offering(*([] if matching.fitting(text, skills) else [untrained])) from None


def _as_another(table: View, person: str, sheet: Sheet, text: str) -> list[Mend]:
    """For a skill that is on the sheet of another of the person's protagonists."""
    return [
        Mend(f"As {each.name}", {"as_": each.name})
        for each in table.played_by(person)
        if each.sheet != sheet and matching.fitting(text, [s.name for s in each.sheet.skills])
    ]


def _unknown_skill(text: str, names: Sequence[str]) -> str:
    """The name of a skill that nobody called has, or "" if the text finds one that they do."""
    fits = choosing.as_typed(text, names) is None and matching.fitting(text, names)
    return "" if fits else choosing.old_or_new(text, names, "skill", alike=False)


@dataclass(frozen=True)
class Options:
    quality: str | None = None
    skill: str | None = None
    extra: int = 0
    risk: int = 1
    against: str | None = None
    rank: int | None = None
    posted: bool = True  # the test will be posted, so its opponent's name must not be guessed

    def ask(self, table: View, person: str, sheet: Sheet) -> Ask:
        settings = table.settings
        misplaced = self.quality and not self.skill and sheet.skill(self.quality)
        if misplaced and not forms.suit_or_none(settings, self.quality or ""):
            return replace(self, quality=None, skill=self.quality).ask(table, person, sheet)
        try:
            used, typed = skill(table.settings, sheet, self.skill, self.extra)
        except RuleError as error:
            raise error.offering(*_as_another(table, person, sheet, self.skill or "")) from None
        suit = used.suit if self.quality is None else quality(table.settings, self.quality)
        if suit is None:
            raise RuleError(
                "Which Quality is tested? Give a `quality`, or a `skill` that has a usual one."
            ).offering(*(Mend(table.settings.quality(s), {"quality": s.value}) for s in SUITS))
        find = lookup.opponent if self.posted else lookup.opponent_in_private
        opponent = find(table, person, self.against, self.rank)
        return Ask(suit, used.name, used.level if typed else None, self.extra, self.risk, opponent)

    def asks(self, table: View, person: str, party: Sequence[Character]) -> dict[int, Ask]:
        """A call to several. Whoever lacks the skill tests it untrained, in the others' Quality."""
        known: dict[str, Skill] = {}
        for each in (skill for member in party for skill in member.sheet.skills):
            first = known.setdefault(fold(each.name), each)
            if first.suit is None:
                known[fold(each.name)] = replace(first, suit=each.suit)
        shared = Sheet("", skills=tuple(known.values()))
        if not party:
            return {}
        typed, options = None, self
        if self.skill and not shared.skill(self.skill):
            typed = _with_level(table.settings, self.skill)
            skills = {each.name: each for each in shared.skills}
            if not typed and (used := _with_quality(table.settings, skills, self.skill)):
                options = replace(self, skill=used.name or None, quality=self.quality or used.suit)
            elif not typed and (name := _unknown_skill(self.skill, list(skills))):
                if not self.quality and (split := forms.in_quality(table.settings, name)):
                    return replace(self, skill=split.name, quality=split.suit).asks(
                        table, person, party
                    )
                shared, options = Sheet("", skills=(Skill(name, 0),)), replace(self, skill=name)
        # A typed level holds for all, even where it is the same as one sheet's.
        common = replace(options.ask(table, person, shared), level=typed.level if typed else None)
        suit_given = options.quality or (typed and typed.suit)
        asks = {}
        for member in party:
            own = None if suit_given else member.sheet.skill(common.skill)
            asks[member.id] = replace(common, suit=own.suit) if own and own.suit else common
        return asks


def defence(table: View, person: str, party: Sequence[Character], text: str) -> dict[int, Ask]:
    """From a skill, a Quality, or a skill and then a Quality. It has no opponent yet."""
    settings, skills = table.settings, [s.name for each in party for s in each.sheet.skills]
    name, _, last = text.rpartition(",")
    if matching.same(text, skills):
        options = Options(skill=text)
    elif name and forms.suit_or_none(settings, last):
        options = Options(last, name)
    elif forms.suit_or_none(settings, text) or (
        matching.fitting(text, settings.qualities) and not matching.fitting(text, skills)
    ):
        options = Options(text)
    else:
        options = Options(skill=text)
    try:
        return options.asks(table, person, party)
    except RuleError as error:
        if not any("quality" in mend.options for mend in error.mends):
            raise
    raise RuleError("Which Quality is “{}” tested in?", text).offering(
        *(Mend(settings.quality(suit), typed=text, meant=f"{text}, {suit}") for suit in SUITS)
    )
