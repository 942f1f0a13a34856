"""What "the same again" means: a protagonist's last action in a round, and their last answers."""

from collections.abc import Mapping
from dataclasses import replace

from bot.rules import limits
from bot.rules.hands import Ask, Test
from bot.rules.names import fold
from bot.rules.scenes import LastAction, LastAnswer, Part, Round
from bot.rules.sheets import Sheet
from bot.rules.table import Table


def last_action(table: Table, round: Round, part: Part) -> Ask | None:
    """Return the last action without its `extra`, or None if its target or its skill is gone."""
    if part.habit is None:
        return None
    ask, sheet = part.habit.ask, table.protagonist(part.who).sheet
    foe = ask.antagonist
    has_target = foe is None or (foe in round.foes and table.antagonist(foe))
    has_skill = not ask.skill or ask.level is not None or sheet.skill(ask.skill)
    return replace(ask, extra=0) if has_target and has_skill else None


def _round_that_repeats(table: Table, test: Test) -> Round | None:
    call = table.call(test.id)
    return table.round(call.round) if call and (call.is_turn or test.ask.opponent) else None


def _called_for(test: Test) -> Ask:
    return Ask(test.as_called.suit, test.as_called.skill)


def usual_answer(table: Table, called: Test) -> Ask | None:
    """Return a call as its protagonist last answered one like it, or else as it was made.

    Return None if they must choose: its Quality is open, or the skill that they used is gone.
    """
    round, ask = _round_that_repeats(table, called), called.ask
    part = round.part(called.who) if round else None
    alike = [last for last in (part.answers if part else ()) if last.called == _called_for(called)]
    if not alike:
        return ask if ask.suit else None
    used = ([last for last in alike if last.foe == ask.antagonist] or alike)[-1].used
    if used is None:
        return None
    level = ask.level if used.skill == ask.skill else used.level
    return replace(ask, suit=used.suit, skill=used.skill, level=level)


def with_answer(table: Table, test: Test) -> Round | None:
    """Return the round that repeats a call, now remembering how it was answered; if any does."""
    round = _round_that_repeats(table, test)
    if round is None or (part := round.part(test.who)) is None:
        return None
    used = Ask(test.ask.suit, test.ask.skill, test.ask.level)
    new = LastAnswer(_called_for(test), used, test.ask.antagonist or 0)
    others = (last for last in part.answers if (last.called, last.foe) != (new.called, new.foe))
    return round.with_part(replace(part, answers=(*others, new)[-limits.PENDING :]))


def after_edit(table: Table, round: Round, part: Part, before: Sheet) -> Part:
    """Return a part whose memory follows the skills that an edit has just renamed or removed."""
    new_names = _new_names(before, table.protagonist(part.who).sheet)
    # They would have used the skill that is called for, even if they have yet to.
    called = (test for test in table.defences(round) if test.who == part.who)
    asks = {_called_for(test): None for test in called if _round_that_repeats(table, test)}
    unanswered = (ask for ask in asks if all(last.called != ask for last in part.answers))
    implied = [
        LastAnswer(ask, ask) for ask in unanswered if ask.suit and fold(ask.skill) in new_names
    ]

    def followed(ask: Ask | None) -> Ask | None:
        if ask is None or fold(ask.skill) not in new_names:
            return ask
        name = new_names[fold(ask.skill)]
        return replace(ask, skill=name) if name else None

    action = followed(part.habit.ask) if part.habit else None
    answers = tuple(replace(last, used=followed(last.used)) for last in (*part.answers, *implied))
    habit = LastAction(action) if action else None
    return replace(part, habit=habit, answers=answers[-limits.PENDING :])


def _new_names(before: Sheet, after: Sheet) -> Mapping[str, str]:
    """Return, by the folded name of each skill that is gone, its new name or "".

    It was renamed if just one new skill has its level and Quality, and so draws just as it did.
    """
    added = [skill for skill in after.skills if not before.skill(skill.name)]
    names = {}
    for old in (skill for skill in before.skills if not after.skill(skill.name)):
        alike = [new.name for new in added if (new.level, new.suit) == (old.level, old.suit)]
        names[fold(old.name)] = alike[0] if len(alike) == 1 else ""
    return names
