"""Conditions, for either side."""

from dataclasses import replace

from bot.rules import limits
from bot.rules.errors import RuleError
from bot.rules.events import ConditionChanged
from bot.rules.names import check_name, check_new
from bot.rules.sheets import Antagonist, Character, Condition, Protagonist
from bot.rules.turn import Turn


def _bearer(turn: Turn, id: int) -> Protagonist | Antagonist:
    if turn.table.antagonist(id):
        turn.require_narrator()
        return turn.reveal(id)
    # Wounding a protagonist is the narrator's own act, not one made for its player.
    return turn.in_play(id) if turn.narrating else turn.act_for(id)


def inflict(turn: Turn, id: int, name: str, level: int) -> None:
    _set(turn, _bearer(turn, id), check_name(name), limits.CONDITION.check(level))


def worsen(turn: Turn, id: int, name: str, add: int) -> None:
    """Add to a condition's level, or with a minus take from it, as far as levels go."""
    character = _bearer(turn, id)
    old = character.condition(name)
    if not limits.CHANGE.check(add):
        raise RuleError("Adding 0 changes nothing. To remove a condition, set its `level` to 0.")
    _set(turn, character, check_name(name), limits.CONDITION.clamp((old.level if old else 0) + add))


def reduce(turn: Turn, character: Protagonist | Antagonist, name: str, levels: int) -> None:
    """Lower a condition by some levels. With no condition named, do nothing."""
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
    """Return the condition that a button showed, or refuse if it has changed since."""
    for condition in character.conditions:
        if condition.revision == revision:
            return condition
    raise RuleError("That condition has changed since this button was made. See `/status`.")


def _set(turn: Turn, character: Protagonist | Antagonist, name: str, level: int) -> None:
    old = character.condition(name)
    if not old and not level:
        raise RuleError("{} has no condition “{}”. `/status` lists them.", character.name, name)
    taken = (each.name for each in character.conditions)
    name = old.name if old else check_new(name, taken, "conditions")
    conditions = tuple(each for each in character.conditions if each is not old)
    if level:
        # Buttons know a condition by its revision, so two set at once need one each.
        shared = any(each.revision == turn.id for each in conditions)
        conditions += (Condition(name, level, turn.number() if shared else turn.id),)
    if len(conditions) > limits.CONDITIONS:
        raise RuleError(
            f"{{}} already has {limits.CONDITIONS} conditions. Remove one with level 0.",
            character.name,
        )
    turn.put_character(replace(character, conditions=conditions))
    who = character.id if isinstance(character, Protagonist) else character.seen_as(turn.actor.room)
    turn.events.append(ConditionChanged(who, name, old.level if old else 0, level))
