"""Numbered copies of an antagonist, which last only while they are on stage."""

from collections.abc import Iterator
from dataclasses import replace

from bot.rules import limits
from bot.rules.errors import RuleError
from bot.rules.events import Entered
from bot.rules.names import check_name, copy_stem, fold, is_numbered_after, unnumbered
from bot.rules.sheets import Antagonist, Sheet, Sighting
from bot.rules.turn import Turn


def _taken_names(turn: Turn) -> set[str]:
    """Return the names that players here know, with those that have left a fight or come off."""
    room = turn.actor.room
    sightings = filter(None, (antagonist.sighting(room) for antagonist in turn.table.antagonists))
    known = (name for sighting in sightings for name in (sighting.shown.name, *sighting.former))
    gone = (name for round in turn.table.rounds if round.room in ("", room) for name in round.gone)
    return set(map(fold, (*known, *gone)))


def free_names(turn: Turn, name: str, first: str = "") -> Iterator[str]:
    """Yield the unused names for copies called after `name`, the one numbered as `first` first."""
    taken, numbers = _taken_names(turn), [str(number) for number in range(1, 100)]
    numbers.sort(key=lambda number: not first.endswith(f" {number}"))
    numbered = (f"{copy_stem(name)} {number}" for number in numbers)
    yield from (each for each in numbered if fold(each) not in taken)
    raise RuleError("This fight has used every number for {}. Give another name in `as`.", name)


def enter(turn: Turn, original: Antagonist, name: str, count: int) -> list[int]:
    """Bring on copies called after `name`, and return their ids."""
    free, taken = free_names(turn, name), _taken_names(turn)
    names = [next(free) for _ in range(limits.COUNT.check(count))]
    is_disguise = not is_numbered_after(names[0], original.name)
    # A number would spoil a lone disguise.
    if is_disguise and names == [f"{copy_stem(name)} 1"] and fold(name) not in taken:
        names = [name]
    return _make(turn, original, names)


def enter_one(turn: Turn, id: int, name: str) -> int:
    """Bring on one copy under exactly this name, and return its id."""
    turn.require_narrator()
    if fold(name) in _taken_names(turn):
        raise RuleError("There has already been a “{}” here. Give this one a new number.", name)
    return _make(turn, turn.filed(id), [check_name(name)])[0]


def _make(turn: Turn, original: Antagonist, names: list[str]) -> list[int]:
    if len(names) + sum(antagonist.copy for antagonist in turn.table.antagonists) > limits.COPIES:
        raise RuleError(
            f"The stage holds {limits.COPIES} copies. Make room with `/antagonist exit`."
        )
    ids = [turn.number() for _ in names]
    for id, name in zip(ids, names, strict=True):
        # One in disguise is given its own number only when it is unmasked.
        own = name if is_numbered_after(name, original.name) else original.name
        sheet = replace(original.sheet, name=own)
        turn.put_character(Antagonist(id, sheet, original=original.identity, guise=False))
        turn.put_sighting(id, Sighting(sheet, Sheet(name)))
    turn.events.append(Entered(tuple(names), None))
    return ids


def drop(turn: Turn) -> None:
    """Forget the copies that are on no stage, but not a disguise that more of them may need."""
    filed = turn.table.antagonists
    gone = [
        antagonist
        for antagonist in filed
        if antagonist.copy and not any(sighting.on_stage for sighting in antagonist.seen)
    ]
    wore = {antagonist.original: "" for antagonist in gone} | {
        antagonist.original: unnumbered(seen.shown.name)
        for antagonist in gone
        for seen in antagonist.seen
        if antagonist.is_masked(seen.room)
    }
    kept = (
        replace(antagonist, copies_wore=wore.get(antagonist.id, antagonist.copies_wore))
        for antagonist in filed
        if antagonist not in gone
    )
    turn.table = replace(turn.table, antagonists=tuple(kept))
