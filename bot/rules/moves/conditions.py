"""Conditions, for either side."""

from dataclasses import replace

from bot.rules import limits
from bot.rules.errors import RuleError
from bot.rules.events import ConditionChanged
from bot.rules.names import check_name
from bot.rules.sheets import Antagonist, Character, Condition, Protagonist
from bot.rules.turn import Turn


def inflict(turn: Turn, id: int, name: str, level: int) -> None:
    character: Protagonist | Antagonist
    if turn.table.antagonist(id):
        turn.require_narrator()
        character = turn.reveal(id)
    else:
        character = turn.act_for(id)
    _set(turn, character, check_name(name), limits.CONDITION.check(level))


def reduce(turn: Turn, character: Protagonist | Antagonist, name: str, levels: int) -> None:
    """With no condition named, the damage is only announced."""
    if not name:
        return
    condition = character.condition(name)
    level = condition.level if condition else 0
    if levels > level:
        raise RuleError(
            f"{{}}'s {{}} is at level {level}, so it cannot drop by {levels}. Spend less.",
            character.name,
            name,
        )
    _set(turn, character, name, level - levels)


def require_unchanged(character: Character, revision: int) -> Condition:
    for condition in character.conditions:
        if condition.revision == revision:
            return condition
    raise RuleError("That condition has changed since this button was made. See `/status`.")


def _set(turn: Turn, character: Protagonist | Antagonist, name: str, level: int) -> None:
    old = character.condition(name)
    if not old and not level:
        raise RuleError("{} has no condition “{}”. `/status` lists them.", character.name, name)
    name = old.name if old else name
    conditions = tuple(each for each in character.conditions if each is not old)
    if level:
        conditions += (Condition(name, level, turn.id),)
    if len(conditions) > limits.CONDITIONS:
        raise RuleError(
            f"{{}} already has {limits.CONDITIONS} conditions. Remove one with level 0.",
            character.name,
        )
    turn.put_character(replace(character, conditions=conditions))
    who = character.id if isinstance(character, Protagonist) else character.name
    turn.events.append(ConditionChanged(who, name, old.level if old else 0, level))
