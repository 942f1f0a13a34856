"""The moves that `/round` and its form make, from what was typed."""

from collections.abc import Collection

from bot.parse import attack_lines, damage_form
from bot.parse.attack_lines import NewCopies
from bot.parse.round_options import RoundOptions
from bot.rules.errors import RuleError
from bot.rules.moves import conditions, copies, rounds, stage, tracks
from bot.rules.sheets import Antagonist
from bot.rules.turn import Turn
from cogs.ui.buttons import verbs
from cogs.ui.forms.next_round import NextRoundForm, basis_of, checksum

_MOST_SHOWN = 8


def begin(turn: Turn, options: RoundOptions, away: Collection[str]) -> None:
    plan = options.plan(turn.view, turn.actor, away)
    foes = [each.id for each in plan.named]
    rounds.begin(turn, plan.party, foes, plan.attack, everyone=plan.everyone, absent=plan.absent)


def begin_as_planned(turn: Turn, form: NextRoundForm, away: Collection[str]) -> None:
    """Take the leaving foes off, and open the next round with the form's attacks."""
    if form.attacks is None:
        dismiss(turn, form)
        begin(turn, RoundOptions(), away)
        return
    plan = RoundOptions(who=form.who).plan(turn.view, turn.actor, away)
    # Read while the leaving foes are still known, since their lines may have been left in.
    lines = attack_lines.Reader(turn.view, turn.actor, plan.party, form.leaving).read(form.attacks)
    dismiss(turn, form)
    brought: dict[Antagonist | NewCopies, list[int]] = {}
    attacks: list[rounds.Attack] = []
    for line in lines:
        if line.foe not in brought:
            brought[line.foe] = [id for id in _bring(turn, line.foe) if id not in form.leaving]
        attackers = brought[line.foe] if line.asks else []
        attacks += (attack_lines.attack(line, turn.filed(id)) for id in attackers)
    foes = [id for ids in brought.values() for id in ids]
    if last := turn.table.round_at(turn.actor.scene):
        # Newcomers join after those who stay, whose private edits are not yet to be shown.
        for id in [id for id in foes if id not in last.foes]:
            stage.take_stage(turn, id)
        foes = []
    rounds.begin(
        turn, plan.party, foes, everyone=plan.everyone, attacks=attacks, absent=plan.absent
    )


def _bring(turn: Turn, foe: Antagonist | NewCopies) -> list[int]:
    """Return the ids of the foes that a line names, first making any new copies."""
    if isinstance(foe, Antagonist):
        return [foe.id] if turn.table.antagonist(foe.id) else []
    if foe.count:
        return stage.enter_as(turn, foe.original, foe.name, foe.count)
    return [copies.enter_one(turn, foe.original, foe.name)]


def require_same_basis(turn: Turn, verb: verbs.Planned) -> None:
    """Refuse a form that was filled in without sight of a payment, or of a change of attack."""
    lines = basis_of(turn.view, turn.actor, ending=bool(verb.end))
    if turn.table.round(verb.round) and checksum(lines) != verb.basis:
        shown = lines[:_MOST_SHOWN]
        raise RuleError(
            "The round changed while your form was open, so nothing was saved. Check it against "
            "this, and submit it again:" + ("\n• {}" * len(shown) or " no foe is left."),
            *shown,
        )


def mark(turn: Turn, round_id: int, form: NextRoundForm, remarks: int) -> None:
    """Mark the form's damage, and move its tracks. With round 0, there must be none yet."""
    if not round_id:
        if turn.table.round_at(turn.actor.scene):
            raise RuleError("A round has been opened here since this form was, so nothing changed.")
        return
    table = turn.view
    subjects = damage_form.subjects(table, rounds.current(table, round_id))
    unchanged = remarks == checksum(damage_form.standings(subjects))
    named = damage_form.with_true_names(table, subjects)
    for change in damage_form.read(named, form.damage, form.condition, unchanged=unchanged):
        if isinstance(change, damage_form.Step):
            tracks.advance(turn, change.track, change.add)
        else:
            conditions.worsen(turn, change.who, change.condition, change.add)


def dismiss(turn: Turn, form: NextRoundForm) -> None:
    round = turn.table.round_at(turn.actor.scene)
    foes = turn.table.foes_in(round) if round else []
    if leaving := [foe.id for foe in foes if foe.id in form.leaving]:
        stage.exit(turn, leaving)
