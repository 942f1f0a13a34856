"""A round's board: a line for each protagonist, then the foes, the tracks and who is still out."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.rules import legal
from bot.rules.hands import Stage, Test
from bot.rules.scenes import Part, Round, Track
from bot.rules.sheets import Antagonist, Character
from bot.rules.views import View
from bot.text import calls, hands
from bot.text.markup import dotted, escape, listing, size


@dataclass(frozen=True)
class _Detail:
    """How much a board shows."""

    letters: int  # of a name
    deeds: bool  # what each test was, as well as how it went
    conditions: int  # for each character
    foes: int


# A crowded board gives up detail a step at a time, since an edit cannot go on in a file.
_DETAILS = (
    _Detail(50, True, 10, 24),
    _Detail(20, True, 3, 12),
    _Detail(16, False, 2, 12),
    _Detail(9, False, 1, 12),
    _Detail(7, False, 0, 12),
    _Detail(5, False, 0, 12),
)


def _shortened(name: str, detail: _Detail) -> str:
    """Return a name cut in the middle, since copies differ only at the end."""
    return escape(
        name if len(name) <= detail.letters else f"{name[: detail.letters - 3]}…{name[-2:]}"
    )


def _conditions(character: Character, detail: _Detail) -> str:
    shown = character.conditions[: detail.conditions]
    listed = ", ".join(f"{_shortened(each.name, detail)} {each.level}" for each in shown)
    return listed + ("…" if shown != character.conditions else "")


def _opponent_name(test: Test, detail: _Detail) -> str:
    return _shortened(test.ask.opponent.name, detail) if test.ask.opponent else ""


def _action(table: View, test: Test, detail: _Detail) -> str:
    if not detail.deeds:
        return hands.outcome(test)
    foe = _opponent_name(test, detail)
    deed = _shortened(test.ask.skill or table.settings.quality(test.ask.suit), detail)
    return f"{deed}{f' at {foe}' if foe else ''}: {hands.outcome(test)}"


def _defence(table: View, test: Test, detail: _Detail, *, named: bool) -> str:
    if test.ask.opponent is None:
        return _action(table, test, detail)
    foe = (
        f" from {_opponent_name(test, detail)}"
        if named and detail.deeds and _opponent_name(test, detail)
        else ""
    )
    risk = f" (Risk {test.ask.risk})" if test.ask.risk > 1 and test.at_risk else ""
    if test.stage is Stage.CALLED:
        return f"to defend{foe}{risk}"
    return f"defence{foe}: {hands.outcome(test)}{risk}"


def _protagonist_line(table: View, round: Round, part: Part, detail: _Detail) -> str:
    protagonist, defences = table.protagonist(part.who), table.defences(round)
    named = len({_opponent_name(test, detail) for test in defences if test.ask.opponent}) > 1
    own = [_defence(table, t, detail, named=named) for t in defences if t.who == part.who]
    actions = [_action(table, test, detail) for test in part.actions]
    return dotted(
        f"**{_shortened(protagonist.name, detail)}**",
        *(actions if detail.deeds else actions[-1:]),
        "to act" if not part.acted else part.passed and "done",
        *(own if detail.conditions else own[:1]),
        _conditions(protagonist, detail),
    )


def _foe(foe: Antagonist, detail: _Detail) -> str:
    sighting = foe.sighting()
    rank = (
        f"rank {sighting.shown.rank}" if sighting and sighting.shown.rank and detail.deeds else ""
    )
    about = ", ".join(filter(None, (rank, _conditions(foe, detail))))
    return f"**{_shortened(foe.seen_as(), detail)}**" + (f" ({about})" if about else "")


def _foes(table: View, round: Round, detail: _Detail) -> list[str]:
    foes = table.foes_in(round)
    listed = [_foe(each, detail) for each in foes[: detail.foes]]
    more = [f"{len(foes) - len(listed)} more"] if foes[detail.foes :] else []
    return [f"Foes: {listing([*listed, *more])}"] if foes else []


def _attacks(table: View, round: Round, detail: _Detail) -> list[str]:
    attacks = dict.fromkeys(
        f"{attacker} attacks: defend with {hands.deed(table.settings, test.ask)}"
        for test in legal.to_defend(table, round)
        if (attacker := _opponent_name(test, detail))
    )
    return [f"-# {dotted(*attacks)}"] if attacks and detail.deeds else []


def tracks(tracks: Sequence[Track], detail: _Detail = _DETAILS[0]) -> list[str]:
    listed = [
        f"{_shortened(each.name, detail)} **{each.count}**" + (f" of {each.of}" if each.of else "")
        for each in tracks
    ]
    return [dotted(*listed)] if listed else []


def lines(table: View, round: Round, space: int = 1500) -> list[str]:
    """Return a board between its heading and its last line, as fully as fits `space`."""
    for detail in _DETAILS:
        found = [
            *(_protagonist_line(table, round, part, detail) for part in round.parts),
            *_foes(table, round, detail),
            *_attacks(table, round, detail),
            *tracks([t for t in table.tracks if t.room in ("", round.room)], detail),
        ]
        if size("\n".join(found)) <= space:
            break
    return found


def results(table: View, round: Round) -> list[str]:
    """Return only the protagonists' lines."""
    return lines(table, round, 1700)[: len(round.parts)]


def waiting_line(table: View, round: Round) -> list[str]:
    """Return the last line of a board: who the round waits for."""
    if out := legal.to_move(table, round):
        return calls.waiting_line(table, out)
    return ["-# All are done." if round.finished else "-# Waiting for the narrator's answer."]
