"""Parse the options of /test, /call and /odds into an Ask."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from bot.parse import cards_and_numbers, matching, name_lists, opponents, phone
from bot.parse.cards_and_numbers import LEVELS, quality_or_none
from bot.parse.skills import skill_in_quality, skill_or_none
from bot.rules import limits
from bot.rules.cards import SUITS, Suit
from bot.rules.errors import Choice, RuleError
from bot.rules.hands import Ask
from bot.rules.names import check_name, fold
from bot.rules.sheets import Character, Sheet, Skill
from bot.rules.table import Settings
from bot.rules.views import View

_SIGNED = re.compile(r"(.+?) ?([-+]) ?(\d{1,2})")
ANY = "any"  # as a call's Quality, it leaves that to the player
OPEN_LABEL = "any: the player chooses"  # a suggestion may be sent as it was shown
_LEFT_OPEN = (ANY, OPEN_LABEL, "any quality", "anything", "their choice", "player's choice")
REMEMBER = "remember"  # an answer to "Which Quality?": it is to become the skill's usual one


def quality(settings: Settings, text: str) -> Suit:
    """Parse a suit, or all or part of the table's name for one."""
    if suit := quality_or_none(settings, text):
        return suit
    suits = dict(zip(settings.qualities, SUITS, strict=True))
    return matching.choose(text, suits, "Quality", "A suit will do too.")


def or_always(question: str, once: Sequence[Choice]) -> tuple[str, list[Choice]]:
    """Return "Which Quality?" and its choices, with a twin of each that is remembered."""
    always = (
        replace(choice, label=f"Always {choice.label}", answers={**choice.answers, REMEMBER: 1})
        for choice in once
    )
    return f"{question} **Always** saves your answer on the sheet.", [*once, *always]


def _leaves_it_open(settings: Settings, text: str) -> bool:
    return phone.word(text) in _LEFT_OPEN and not quality_or_none(settings, text)


def _skills_by_name(sheet: Sheet) -> dict[str, Skill]:
    return {skill.name: skill for skill in sheet.skills}


def _on_sheet(sheet: Sheet, text: str) -> Skill | None:
    return sheet.skill(text) or sheet.skill(phone.without_stop(text))


def _skill_with_level(settings: Settings, text: str) -> Skill | None:
    """Parse a level alone, or a name and a level. Return None for anything else."""
    level = cards_and_numbers.number(re.sub(r"^level ", "", phone.word(text)), LEVELS)
    if level is not None:
        return Skill("", level)
    return skill_or_none(settings, phone.with_minus(text))


def _skill_with_quality(settings: Settings, skills: Mapping[str, Skill], text: str) -> Skill | None:
    """Parse a Quality alone, or a skill on the sheet and a Quality. Otherwise return None."""
    if matching.fitting(text, skills):
        return None
    if suit := quality_or_none(settings, text):
        return Skill("", 0, suit)
    spaced = re.sub(r"[,(]", " ", phone.without_stop(phone.narrow(text)))
    name, _, last = spaced.rpartition(" ")
    found = matching.fitting(name.strip(), skills)
    suit = quality_or_none(settings, last.strip("()"))
    return replace(skills[found[0]], suit=suit) if name and suit and len(found) == 1 else None


def _require_unsigned(skills: Mapping[str, Skill], text: str, extra: int | None) -> None:
    """Refuse "Lore +1" for a skill on the sheet: it may be a level, or a card more."""
    signed = _SIGNED.fullmatch(phone.straight(text))
    found = matching.fitting(signed[1], skills) if signed and fold(signed[1]) else []
    if not signed or len(found) != 1:
        return
    known, number = skills[found[0]], int(signed[3])
    change = number if signed[2] == "+" else -number
    cards = f"{known.name} {known.level}, and {change:+} to the cards"
    choices = (
        [] if extra is None else [Choice(cards, {"skill": known.name, "extra": extra + change})]
    )
    raise RuleError(
        f"The sheet has {{}} at {known.level}. Is “{{}}” a change to the cards drawn, or a level?",
        known.name,
        text,
    ).offering(
        *choices, Choice(f"{known.name} at level {number}", {"skill": f"{known.name} {number}"})
    )


def skill(
    settings: Settings, sheet: Sheet, text: str | None, extra: int | None = None
) -> tuple[Skill, bool]:
    """Parse a skill's name, a level, or both. Also return whether its level overrides the sheet."""
    if text is None:
        return Skill("", 0), False
    if known := _on_sheet(sheet, text):
        return known, False
    skills = _skills_by_name(sheet)
    if name := name_lists.as_typed(text, skills):
        return _skill_as_typed(settings, sheet, name)
    _require_unsigned(skills, text, extra)
    if typed := _skill_with_level(settings, text):
        return _merge_with_sheet(typed, skills)
    if in_quality := _skill_with_quality(settings, skills, text):
        return in_quality, False
    return _choose_skill(text, skills), False


def _skill_as_typed(settings: Settings, sheet: Sheet, text: str) -> tuple[Skill, bool]:
    """Return `skill`'s result for the text after `=`, which is never matched loosely."""
    if known := sheet.skill(text):
        return known, False
    new = skill_or_none(settings, text) or Skill(text, 0)
    return Skill(check_name(new.name), limits.LEVEL.check(new.level), new.suit), True


def _merge_with_sheet(typed: Skill, skills: Mapping[str, Skill]) -> tuple[Skill, bool]:
    """Return `skill`'s result for a typed level, with the name and Quality from the sheet."""
    if not typed.name:
        return Skill("", limits.LEVEL.check(typed.level)), True
    found = matching.fitting(typed.name, skills)
    known = skills[found[0]] if len(found) == 1 else Skill(check_name(typed.name), -1)
    merged = Skill(known.name, limits.LEVEL.check(typed.level), typed.suit or known.suit)
    return merged, typed.level != known.level


def _choose_skill(text: str, skills: Mapping[str, Skill]) -> Skill:
    advice = "To test it anyway, put a level after the name; 0 is untrained."
    try:
        return matching.choose(text, skills, "skill on that sheet", advice)
    except RuleError as error:
        if not matching.fitting(text, skills):
            name = phone.without_stop(text)
            error.offering(Choice(f"{name}, untrained", typed=text, meant=f"{name} 0"))
        raise


def _other_protagonist_choices(view: View, sheet: Sheet, text: str) -> list[Choice]:
    """Return a choice for each of the person's other protagonists that has this skill."""
    return [
        Choice(f"As {protagonist.name}", {"as_": protagonist.name})
        for protagonist in view.own
        if protagonist.sheet != sheet
        and matching.fitting(text, [skill.name for skill in protagonist.sheet.skills])
    ]


def _unknown_skill(text: str, names: Sequence[str]) -> str:
    """Return the name of a skill that nobody called has, or "" if the text fits one of theirs."""
    if name_lists.as_typed(text, names) is None and matching.fitting(text, names):
        return ""
    return name_lists.old_or_new(phone.without_stop(text), names, "skill", alike=False)


def _pooled_sheet(party: Sequence[Character]) -> Sheet:
    """Return a sheet with everyone's skills, each in the first Quality that anyone gives it."""
    pooled: dict[str, Skill] = {}
    for member in party:
        for each in member.sheet.skills:
            first = pooled.setdefault(fold(each.name), each)
            if first.suit is None:
                pooled[fold(each.name)] = replace(first, suit=each.suit)
    return Sheet("", skills=tuple(pooled.values()))


def _in_own_quality(ask: Ask, sheet: Sheet) -> Ask:
    """Return the Ask in the Quality that this sheet gives its skill, if it gives one."""
    own = sheet.skill(ask.skill)
    return replace(ask, suit=own.suit) if own and own.suit else ask


@dataclass(frozen=True)
class TestOptions:
    quality: str | None = None
    skill: str | None = None
    extra: int = 0
    risk: int = 1
    against: str | None = None
    rank: int | None = None
    posted: bool = True  # the test will be posted, so its opponent's name must not be guessed
    is_call: bool = False  # so it may leave the Quality to the player
    can_remember: bool = False  # the command will save a Quality that it is told to `REMEMBER`

    def ask(self, view: View, sheet: Sheet) -> Ask:
        """Return the Ask for the character with this sheet."""
        if self._has_skill_in_quality_option(view.settings, sheet):
            return replace(self, quality=None, skill=self.quality).ask(view, sheet)
        try:
            used, level_typed = skill(view.settings, sheet, self.skill, self.extra)
        except RuleError as error:
            choices = _other_protagonist_choices(view, sheet, self.skill or "")
            raise error.offering(*choices) from None
        suit = self._suit(view.settings, used, sheet)
        level = used.level if level_typed else None
        opponent = opponents.opponent(view, self.against, self.rank, posted=self.posted)
        return Ask(suit, used.name, level, self.extra, self.risk, opponent)

    def asks(self, view: View, party: Sequence[Character]) -> dict[int, Ask]:
        """Return each member's Ask, by id.

        Whoever lacks the skill tests it untrained, in the others' Quality.
        """
        if not party:
            return {}
        options, sheet = self._for_party(view.settings, _pooled_sheet(party))
        typed = options._typed_level(view.settings, sheet)
        # A typed level holds for all, even where it is the same as one sheet's.
        common = replace(options.ask(view, sheet), level=typed.level if typed else None)
        if options.quality or (typed and typed.suit):
            return {member.id: common for member in party}
        return {member.id: _in_own_quality(common, member.sheet) for member in party}

    def _has_skill_in_quality_option(self, settings: Settings, sheet: Sheet) -> bool:
        if self.skill or not self.quality:
            return False
        return bool(_on_sheet(sheet, self.quality)) and not quality_or_none(settings, self.quality)

    def _suit(self, settings: Settings, used: Skill, sheet: Sheet) -> Suit | None:
        """Return the Quality that was typed, or else the skill's usual one, or leave it open."""
        if self.quality is not None:
            is_open = self.is_call and _leaves_it_open(settings, self.quality)
            return None if is_open else quality(settings, self.quality)
        if used.suit or (self.is_call and self.skill is None):
            return used.suit
        raise self._which_quality(settings, is_on_sheet=sheet.skill(used.name) is not None)

    def _which_quality(self, settings: Settings, *, is_on_sheet: bool) -> RuleError:
        choices = [Choice(settings.quality(suit), {"quality": suit.value}) for suit in SUITS]
        question = "Which Quality is tested? Give a `quality`, or a `skill` that has a usual one."
        if is_on_sheet and self.can_remember:
            question, choices = or_always(question, choices)
        if self.is_call:
            choices.append(Choice("Let the player choose", {"quality": ANY}))
        return RuleError(question).offering(*choices)

    def answering(self, called: Ask | None) -> "TestOptions":
        """Return the options, with an `against` that names a call's stranger made to fit it."""
        stranger = called.opponent if called and called.antagonist is None else None
        if stranger and self.against and matching.fitting(self.against, [stranger.name]):
            return replace(self, against="narrator", rank=None)
        return self

    def _typed_level(self, settings: Settings, sheet: Sheet) -> Skill | None:
        """Return the `skill` option as a Skill if it gives a level, and otherwise None."""
        if not self.skill or _on_sheet(sheet, self.skill):
            return None
        return _skill_with_level(settings, self.skill)

    def _for_party(self, settings: Settings, pooled: Sheet) -> tuple["TestOptions", Sheet]:
        """Return the options and the sheet to make a party's Ask from.

        A Quality typed in `skill` moves to `quality`. A skill that nobody has gets a sheet at 0.
        """
        if not self.skill or _on_sheet(pooled, self.skill) or self._typed_level(settings, pooled):
            return self, pooled
        skills = _skills_by_name(pooled)
        if used := _skill_with_quality(settings, skills, self.skill):
            return replace(self, skill=used.name or None, quality=self.quality or used.suit), pooled
        name = _unknown_skill(self.skill, list(skills))
        if not name:
            return self, pooled
        if not self.quality and (split := skill_in_quality(settings, name)):
            return replace(self, skill=split.name, quality=split.suit)._for_party(settings, pooled)
        return replace(self, skill=name, can_remember=False), Sheet("", skills=(Skill(name, 0),))


def defence(view: View, party: Sequence[Character], text: str) -> dict[int, Ask]:
    """Parse /round's `defend` into each member's Ask, by id. They have no opponent yet."""
    settings = view.settings
    skills = [skill.name for member in party for skill in member.sheet.skills]
    try:
        options = replace(_defence_options(settings, skills, text), is_call=True)
        return options.asks(view, party)
    except RuleError as error:
        if not any("quality" in choice.options for choice in error.choices):
            raise
    # /round has no `quality` option, so these choices add the Quality to the text instead.
    name = phone.without_stop(text)
    raise RuleError("Which Quality is “{}” tested in?", name).offering(
        *(Choice(settings.quality(suit), typed=text, meant=f"{name}, {suit}") for suit in SUITS)
    )


def _defence_options(settings: Settings, skills: Sequence[str], text: str) -> TestOptions:
    """Parse a skill, a Quality, or a skill and then a comma and a Quality."""
    if matching.same(text, skills):
        return TestOptions(skill=text)
    name, _, last = phone.narrow(text).rpartition(",")
    if name and (quality_or_none(settings, last) or _leaves_it_open(settings, last)):
        return TestOptions(quality=last, skill=name)
    if quality_or_none(settings, text) or _leaves_it_open(settings, text):
        return TestOptions(quality=text)
    if matching.fitting(text, settings.qualities) and not matching.fitting(text, skills):
        return TestOptions(quality=text)
    return TestOptions(skill=text)
