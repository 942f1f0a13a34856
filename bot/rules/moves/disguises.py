"""Wearing a name, and being unmasked.

An antagonist is masked wherever players know it by another name than its sheet's. Once they have
met it, each further name is a guise: a record of its own, so that no wound, rank or place in a
round can give it away. Unmasking joins the two records again.
"""

from dataclasses import replace

from bot.rules import limits, opponents
from bot.rules.errors import RuleError
from bot.rules.events import Entered
from bot.rules.moves import copies
from bot.rules.names import fold
from bot.rules.sheets import Antagonist, Condition, Sheet, Sighting
from bot.rules.turn import Turn


def _known_as(turn: Turn, antagonist: Antagonist, name: str) -> list[Antagonist]:
    """Return the records of this antagonist that players here know by a name."""
    room = turn.actor.room
    own = (foe for foe in turn.table.antagonists if foe.identity == antagonist.identity)
    return [foe for foe in own if foe.sighting(room) and fold(foe.seen_as(room)) == fold(name)]


def _guise_elsewhere(turn: Turn, antagonist: Antagonist, name: str) -> Antagonist | None:
    """Return the guise that has this name in a private room, so that it stays one foe there."""
    guises = (
        foe for foe in turn.table.antagonists if foe.guise and foe.original == antagonist.identity
    )
    unmet = (foe for foe in guises if not foe.sighting(turn.actor.room))
    return next(
        (
            foe
            for foe in unmet
            if any(fold(sighting.shown.name) == fold(name) for sighting in foe.seen)
        ),
        None,
    )


def wear(turn: Turn, id: int, name: str) -> int:
    """Let players here know an antagonist by a name. Return the id of the record that has it."""
    antagonist = turn.filed(id)
    if known := _known_as(turn, antagonist, name):
        return known[0].id
    name = antagonist.name if fold(name) == fold(antagonist.name) else name
    masked = name != antagonist.name
    # A private room also hears of the open, where it may yet be met under its own name.
    may_be_recognised = masked and (antagonist.seen or turn.actor.room)
    if guise := _guise_elsewhere(turn, antagonist, name):
        id = guise.id
    elif antagonist.sighting(turn.actor.room) or antagonist.original or may_be_recognised:
        id = _new_guise(turn, antagonist).id
    turn.put_sighting(id, Sighting(antagonist.sheet, Sheet(name)))
    return id


def _new_guise(turn: Turn, antagonist: Antagonist) -> Antagonist:
    if sum(bool(foe.guise) for foe in turn.table.antagonists) >= limits.GUISES:
        raise RuleError(
            f"A table keeps {limits.GUISES} disguises. Unmask one, or `/antagonist remove` it by "
            "the name that it wears."
        )
    guise = Antagonist(turn.number(), antagonist.sheet, original=antagonist.identity, guise=True)
    turn.put_character(guise)
    return guise


def unmask(turn: Turn, id: int) -> int:
    """Tell the players here who a masked foe is. Return its id, which may have changed."""
    turn.require_narrator()
    foe, room = turn.filed(id), turn.actor.room
    if not foe.is_masked(room):
        raise RuleError("That foe wears no other name here. `/antagonist list` says who does.")
    itself = next(
        (antagonist for antagonist in _known_as(turn, foe, foe.name) if antagonist.id != id), None
    )
    # If only a private room is told, the records must stay as the open knows them.
    is_only_told = room and foe.known and (itself or foe.copy)
    unmasked = foe if is_only_told else _take_off(turn, foe, itself)
    turn.events.append(Entered((unmasked.name,), None, was=foe.seen_as(room)))
    return unmasked.id


def _take_off(turn: Turn, foe: Antagonist, itself: Antagonist | None) -> Antagonist:
    """Give a foe its own name, and join it to the record that players know by that name."""
    unmasked, ids = _under_its_own_name(turn, foe, itself), {foe.id}
    if other := itself or _unmet_original(turn, foe):
        ids.add(other.id)
        unmasked = _joined(unmasked, other)
        kept = (
            antagonist
            for antagonist in turn.table.antagonists
            if antagonist.id not in ids - {unmasked.id}
        )
        turn.table = replace(turn.table, antagonists=tuple(kept))
    turn.put_character(unmasked)
    if turn.table.story:
        turn.story = opponents.unmasked(turn.table, turn.id, foe, ids, unmasked)
    return unmasked


def _unmet_original(turn: Turn, foe: Antagonist) -> Antagonist | None:
    """Return a guise's original, if it can take the guise's place and tell nobody else."""
    room = turn.actor.room
    original = turn.table.antagonist(foe.original) if foe.guise else None
    return (
        original if original and not original.sighting(room) and not (room and foe.known) else None
    )


def _under_its_own_name(turn: Turn, foe: Antagonist, itself: Antagonist | None) -> Antagonist:
    """Return a foe as it is known once unmasked, in every room that hears of that."""
    room, name, here = turn.actor.room, foe.name, turn.sighting(foe.id)
    if foe.copy and sum(antagonist.name == name for antagonist in turn.table.antagonists) > 1:
        name = next(copies.free_names(turn, name, here.shown.name))
    elif not itself:
        turn.check_shown_name(foe.id, name)
    seen = {sighting.room: sighting for sighting in (*foe.seen, replace(here, room=room))}
    for sighting in [sighting for sighting in seen.values() if room in ("", sighting.room)]:
        former = (*sighting.former, sighting.shown.name)[-limits.FORMER_NAMES :]
        shown = replace(sighting.shown, name=name)
        seen[sighting.room] = replace(sighting, shown=shown, former=former)
    return replace(foe, sheet=replace(foe.sheet, name=name), seen=tuple(seen.values()))


def _joined(foe: Antagonist, itself: Antagonist) -> Antagonist:
    """Return two records of one antagonist as one, with the wounds of both."""
    rooms = dict.fromkeys(sighting.room for sighting in (*itself.seen, *foe.seen))
    seen = tuple(replace(_both(foe.sighting(r), itself.sighting(r)), room=r) for r in rooms)
    levels: dict[str, Condition] = {}
    for condition in (*foe.conditions, *itself.conditions):
        had = levels.get(fold(condition.name), replace(condition, level=0))
        levels[fold(condition.name)] = replace(
            had, level=limits.CONDITION.clamp(had.level + condition.level)
        )
    conditions = tuple(levels.values())[: limits.CONDITIONS]
    return replace(
        itself if foe.guise else foe, known="" in rooms, seen=seen, conditions=conditions
    )


def _both(masked: Sighting | None, plain: Sighting | None) -> Sighting:
    """Return all that a room has seen of both records. It has seen at least one."""
    if not masked or not plain:
        return next(filter(None, (masked, plain)))
    last, other = (plain, masked) if plain.on_stage and not masked.on_stage else (masked, plain)
    c, d, h, s = (a or b for a, b in zip(last.shown.ratings, other.shown.ratings, strict=True))
    skills = {skill.suit: skill for skill in (*other.shown.skills, *last.shown.skills)}
    rank = last.shown.rank or other.shown.rank
    shown = Sheet(plain.shown.name, (c, d, h, s), tuple(skills.values()), rank=rank)
    former = (*plain.former, *masked.former)[-limits.FORMER_NAMES :]
    return replace(last, shown=shown, former=former)
