"""A round in words: a line for each protagonist and each foe, and who is waited on."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from bot.render import hands
from bot.render.markup import dotted, escape, listing, ordinal, size, times
from bot.render.spends import ON_BOARD
from bot.rules import duties
from bot.rules.duties import Duty, Task
from bot.rules.events import Purpose
from bot.rules.hands import Ask, Stage, Test
from bot.rules.judge import Outcome
from bot.rules.scenes import Part, Round, Spend, Track
from bot.rules.sheets import Antagonist, Character
from bot.rules.views import View


@dataclass(frozen=True)
class _Detail:
    """How much a board shows."""

    letters: int  # of a name
    deeds: bool  # whom each test was against, and a line for each foe
    conditions: int  # for each character
    spends: int  # likewise
    foes: int


# A crowded board gives up detail a step at a time, since an edit cannot go on in a file.
_DETAILS = (
    _Detail(50, True, 10, 24, 24),
    _Detail(20, True, 3, 6, 12),
    _Detail(16, False, 2, 3, 12),
    _Detail(9, False, 1, 1, 12),
    _Detail(7, False, 0, 0, 12),
    _Detail(5, False, 0, 0, 12),
)


def _shortened(name: str, detail: _Detail) -> str:
    """Return a name cut in the middle, since copies differ only at the end."""
    return escape(
        name if len(name) <= detail.letters else f"{name[: detail.letters - 3]}…{name[-2:]}"
    )


def _heading(name: str, character: Character, detail: _Detail, rank: int | None = None) -> str:
    """Return a name, with its rank and conditions in brackets."""
    shown = character.conditions[: detail.conditions]
    about = [f"rank {rank}"] if rank and detail.deeds else []
    about += (f"{_shortened(condition.name, detail)} {condition.level}" for condition in shown)
    more = "…" if shown != character.conditions else ""
    return f"**{_shortened(name, detail)}**" + (f" ({', '.join(about)}{more})" if about else more)


def _spend(spend: Spend, detail: _Detail) -> str:
    named, wording = _shortened(spend.name, detail), ON_BOARD[Purpose(spend.purpose)]
    if spend.purpose == Purpose.DAMAGE and named:
        return f"{named} −{spend.amount}"
    if "{}" in wording:
        return wording.format(spend.amount)
    return (named or wording) + (f" ×{spend.amount}" if spend.amount > 1 else "")


def _spends(spends: Iterable[Spend], detail: _Detail) -> str:
    """Gifts come first, since they matter most to what the narrator writes."""
    ordered = sorted(spends, key=lambda spend: spend.purpose != Purpose.GIFT)
    shown = [_spend(spend, detail) for spend in ordered[: detail.spends]]
    return ", ".join([*shown, *(["…"] if ordered[detail.spends :] else [])])


def _opponent(view: View, test: Test, detail: _Detail) -> str:
    """Return the name that a test's opponent goes by now."""
    foe = view.antagonist(test.ask.antagonist)
    return _shortened(foe.seen_as() if foe else hands.opponent_name(test.ask.opponent), detail)


# Protagonists


def _action(view: View, test: Test, detail: _Detail) -> str:
    if not detail.deeds:
        return hands.outcome(test)
    if test.answer is None or test.stage is Stage.VOID:
        deed = _shortened(view.settings.deed(test.ask), detail)
        return f"{deed}: {hands.outcome(test)}"
    opponent, net = _opponent(view, test, detail), test.verdict.net
    return {
        Outcome.SUCCESS: f"beat {opponent} by {net}",
        Outcome.DRAW: f"tied with {opponent}",
        Outcome.FAILURE: f"lost to {opponent} by {-net}",
    }[test.verdict.outcome]


def _defence(view: View, test: Test, detail: _Detail, *, named: bool) -> str:
    """A loss names its attacker if there is room. Other results do only if `named`."""
    opponent, outcome = _opponent(view, test, detail), test.verdict.outcome if test.hand else None
    skill = _shortened(view.settings.deed(test.ask), detail)
    using = f" using {skill}" if detail.deeds and hands.is_swapped(test) else ""
    if test.stage is Stage.CLOSED and outcome is Outcome.FAILURE:
        to_whom = f" to {opponent}" if detail.deeds else ""
        return f"defence lost{to_whom} by {-test.verdict.net}{using}"
    told = f"defence: {hands.outcome(test)}"
    if test.stage is Stage.CLOSED:
        told = "defended" if outcome is Outcome.SUCCESS else "defence tied"
    return told + using + (f" ({opponent})" if named else "")


def _defences(view: View, tests: Sequence[Test], detail: _Detail) -> list[str]:
    drawn = [test for test in tests if test.stage is not Stage.CALLED]
    named = detail.deeds and len(tests) > 1
    found = [_defence(view, test, detail, named=named) for test in drawn]
    if left := len(tests) - len(drawn):
        found.append("to defend" if left == 1 else f"to defend {times(left)}")
    return found if detail.conditions else found[-1:]


def outcome(view: View, test: Test) -> str:
    """Return how an action or a defence went, as a board has it."""
    detail = _DETAILS[1]
    return (
        _defence(view, test, detail, named=False) if test.defence else _action(view, test, detail)
    )


def _protagonist_line(view: View, round: Round, part: Part, detail: _Detail) -> str:
    protagonist = view.protagonist(part.who)
    own = [test for test in view.tests_in(round) if test.who == part.who]
    attacks = [test for test in own if view.is_defence(test)]
    actions = [test for test in own if test not in attacks and not (part.passed and test.passed)]
    return dotted(
        _heading(protagonist.name, protagonist, detail),
        *(_action(view, test, detail) for test in (actions if detail.deeds else actions[-1:])),
        "to act" if not part.acted else part.passed and ("posted" if part.posted else "passed"),
        *_defences(view, attacks, detail),
        _spends(part.spends, detail),
    )


# Foes


def _foe(foe: Antagonist, detail: _Detail) -> str:
    sighting = foe.sighting()
    return _heading(foe.seen_as(), foe, detail, sighting.shown.rank if sighting else None)


def _terms(view: View, ask: Ask) -> str:
    """Return what a defence is drawn with, and whatever is not as usual."""
    level = "" if ask.level is None else f" {ask.level}"
    terms = [hands.deed(view.settings, ask) + level]
    if ask.extra:
        terms.append(f"{ask.extra:+} to the hand")
    if ask.risk > 1:
        terms.append(f"Risk {ask.risk}")
    if ask.opponent and ask.opponent.typed:
        terms.append(f"rank {ask.opponent.rank}")
    return ", ".join(terms)


def _targets(view: View, round: Round, attacks: Sequence[Test], detail: _Detail) -> str:
    """Return whom one foe attacks. The defence is named while someone has yet to draw it."""
    by_defence: dict[str, dict[int, None]] = defaultdict(dict)
    undrawn = any(test.stage is Stage.CALLED for test in attacks)
    for test in attacks:
        by_defence[f" ({_terms(view, test.as_called)})" * undrawn][test.who] = None

    def names(targets: dict[int, None]) -> str:
        if len(targets) == len(round.parts) > 1:
            return "all"
        return ", ".join(
            _shortened(view.protagonist(protagonist_id).name, detail) for protagonist_id in targets
        )

    listed = "; ".join(names(targets) + defence for defence, targets in by_defence.items())
    return f" → {listed}" if listed else ""


def _foe_lines(view: View, round: Round, detail: _Detail) -> list[str]:
    """Return a line for each foe, and for each attacker who is not one."""
    foes = view.foes_in(round)
    shown, hidden = foes[: detail.foes], foes[detail.foes :]
    more = [f"{len(hidden)} more"] if hidden else []
    if not detail.deeds:
        listed = listing([*(_foe(antagonist, detail) for antagonist in shown), *more])
        return [
            *([f"Foes: {listed}"] if foes else []),
            *_spender_lines(view, round.spends, detail),
        ]
    attacks = (
        test for test in view.defences(round) if view.is_defence(test) and round.part(test.who)
    )
    standing = [test for test in attacks if test.stage is not Stage.VOID]
    lines = [
        dotted(
            _foe(foe, detail)
            + _targets(
                view, round, [test for test in standing if test.ask.antagonist == foe.id], detail
            ),
            _spends((spend for spend in round.spends if spend.foe == foe.id), detail),
        )
        for foe in shown
    ]
    strangers: dict[str, list[Test]] = defaultdict(list)
    for test in standing:
        if test.ask.antagonist is None:
            strangers[_opponent(view, test, detail)].append(test)
    lines += (
        f"**{name}**{_targets(view, round, each, detail)}" for name, each in strangers.items()
    )
    others = [spend for spend in round.spends if spend.foe not in [foe.id for foe in shown]]
    return [*lines, *more, *_spender_lines(view, others, detail)]


def _spender_lines(view: View, spends: Iterable[Spend], detail: _Detail) -> list[str]:
    """Return a line for each that Doom was spent for."""
    by_spender: dict[str, list[Spend]] = defaultdict(list)
    for spend in spends:
        foe = view.antagonist(spend.foe)
        by_spender[foe.seen_as() if foe else spend.spender or "Narrator"].append(spend)
    return [
        dotted(f"**{_shortened(spender, detail)}**", _spends(own, detail))
        for spender, own in by_spender.items()
        if detail.spends
    ]


# The whole round


def tracks(tracks: Sequence[Track], detail: _Detail = _DETAILS[0]) -> list[str]:
    listed = [
        f"{_shortened(track.name, detail)} **{track.count}**"
        + (f" of {track.of}" if track.of else "")
        for track in tracks
    ]
    return [dotted(*listed)] if listed else []


def falls(round: Round) -> list[str]:
    if not round.falls:
        return []
    return [f"**Doom fell for the {listing(map(ordinal, round.falls))} time.**"]


def _fullest(versions: Iterable[list[str]], space: int) -> list[str]:
    for lines in versions:
        if size("\n".join(lines)) <= space:
            break
    return lines


def lines(view: View, round: Round, space: int = 1500) -> list[str]:
    """Return a board between its heading and its last line, as fully as fits `space`."""

    def version(detail: _Detail) -> list[str]:
        return [
            *(_protagonist_line(view, round, part, detail) for part in round.parts),
            *_foe_lines(view, round, detail),
            *tracks(view.tracks_in(round), detail),
        ]

    return _fullest(map(version, _DETAILS), space)


def results(view: View, round: Round) -> list[str]:
    """Return what each protagonist has done, and what Doom has bought."""

    def version(detail: _Detail) -> list[str]:
        return [
            *(_protagonist_line(view, round, part, detail) for part in round.parts),
            *_spender_lines(view, round.spends, detail),
            *total(view, round),
        ]

    return _fullest(map(version, _DETAILS), 1600)


def total(view: View, round: Round) -> list[str]:
    """Return the party's successes in a finished round that had tests and no foe."""
    tests = [test for test in view.tests_in(round) if not view.is_defence(test)]
    drawn = [test for test in tests if test.hand and test.stage is not Stage.VOID]
    return [hands.in_all(drawn)] if drawn and round.finished and not view.is_fight(round) else []


def waiting_for(view: View, round: Round) -> str:
    """Return who a round waits for. One who cannot simply act is marked with what they owe."""
    owed = duties.in_round(view, round)
    out = duties.protagonists(owed)
    names = [_owing(view, [duty for duty in owed if duty.who == who]) for who in out]
    if len(out) > 4:
        names = [f"{len(out)} protagonists"]
    if not out or any(duty.task is Task.ANSWER for duty in owed):
        names.append("the narrator")
    return f"Waiting for {listing(names)}"


def _owing(view: View, owed: Sequence[Duty]) -> str:
    named = _shortened(view.protagonist(owed[0].who).name, _DETAILS[1])
    tasks = {duty.task for duty in owed}
    if Task.PLAY in tasks or any(duty.blocked for duty in owed):
        return f"{named} (to play)"
    if Task.ACT in tasks:
        return named
    return f"{named} (to {'defend' if Task.DEFEND in tasks else 'draw'})"
