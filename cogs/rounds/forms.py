"""The narrator's form between rounds: damage, the next attacks, the foes who leave, and a note."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any
from zlib import crc32

import discord

from bot.chat import forms
from bot.chat.context import Context
from bot.parse.own_tests import Menu
from bot.render import verbs
from bot.render.markup import size
from bot.render.reply import MOST_BUTTONS
from bot.rules import limits
from bot.rules.errors import RuleError
from bot.rules.moves import cast, copies, rounds, stage
from bot.rules.scenes import Round
from bot.rules.sheets import Antagonist
from bot.rules.turn import Turn
from bot.rules.views import View
from cogs.rounds import attack_lines, damage_lines
from cogs.rounds.attack_lines import NewCopies
from cogs.rounds.parse import RoundOptions

# The fields' ids, which open forms still hold.
_DAMAGE, _CONDITION, _LEAVING, _NOTE, _ATTACKS, _WHO = range(6)
_DAMAGE_HINT = "Levels to add, as in “Ada: 2”. For another condition: “Ada: 1 Stunned”."
_ATTACKS_HINT = (
    "A line a foe: whom it attacks, and their defence in brackets. Naming one brings it on."
)
Field = discord.ui.Item[Any]

_MOST_SHOWN = 8


@dataclass(frozen=True)
class NextRoundForm:
    damage: str
    condition: str
    leaving: list[int]
    note: str
    attacks: str | None  # None if the form had no such field, and then the last ones repeat
    who: str | None


async def show_next_round_form(
    ctx: Context,
    view: View,
    away: Collection[str],
    options: RoundOptions | None,
    note: str = "",
) -> None:
    """Open the form for the scene's next round, or its first. With no `options`, it ends them."""
    round = view.round_here
    fields = _damage_fields(view, round) if round else []
    if options:
        fields += _attacks_field(view, away, options)
    if round:
        fields += _leaving_field(view, round)
    elif options:
        name = options.who or "everyone"
        fields.append(forms.field(_WHO, "Who is in it", default=name, max_length=1000))
    fields.append(forms.note_field(_NOTE, note))
    marks = checksum(damage_lines.standings(damage_lines.subjects(view, round))) if round else 0
    basis = checksum(basis_of(view, ending=not options))
    verb = verbs.SubmitNextRound(round.id if round else 0, not options, marks, basis)
    await ctx.show_form(_title(view, round, ending=not options), verb.press(view.id), *fields)


def basis_of(view: View, *, ending: bool) -> list[str]:
    """Return the lines that must not change unseen while the form covers the channel."""
    round = view.round_here
    if round is None:
        return []
    attacks = [] if ending else attack_lines.written(view, [part.who for part in round.parts])
    return [*damage_lines.payments(view, round), *(text for text, _ in attacks)]


def checksum(lines: list[str]) -> int:
    return crc32("\n".join(lines).encode())


def _title(view: View, round: Round | None, *, ending: bool) -> str:
    if round is None:
        return "Round 1"
    if ending:
        return "End the fight" if view.is_fight(round) else "End the rounds"
    return f"On to round {round.number + 1}"


def _damage_fields(view: View, round: Round) -> list[Field]:
    damage = damage_lines.write(view, round, forms.LONGEST)
    usual = damage_lines.usual_condition(damage_lines.subjects(view, round))
    return [
        forms.long_field(_DAMAGE, "Damage", _DAMAGE_HINT, damage),
        forms.field(_CONDITION, "Condition", default=usual, required=False, max_length=limits.NAME),
    ]


def _attacks_field(view: View, away: Collection[str], options: RoundOptions) -> list[Field]:
    """There is none if they cannot all be listed, since any left out would stop."""
    text = "\n".join(attack_lines.draft(view, options.plan(view, away)))
    if size(text) > forms.LONGEST:
        return []
    example = attack_lines.EXAMPLE
    return [forms.long_field(_ATTACKS, "Attacks", _ATTACKS_HINT, text, placeholder=example)]


def _leaving_field(view: View, round: Round) -> list[Field]:
    foes = Menu({str(foe.id): foe.seen_as() for foe in view.foes_in(round)[:MOST_BUTTONS]}, "")
    if not foes.labels:
        return []
    return [forms.menu(_LEAVING, "Foes who leave", foes, several=True, required=False)]


def read_next_round_form(ctx: Context) -> NextRoundForm:
    typed, values = ctx.form_fields, ctx.form_values
    leaving = [int(id) for id in values.get(str(_LEAVING), ())]
    attacks, who = values.get(str(_ATTACKS)), values.get(str(_WHO))
    return NextRoundForm(typed[_DAMAGE], typed[_CONDITION], leaving, typed[_NOTE], attacks, who)


def begin(turn: Turn, options: RoundOptions, away: Collection[str]) -> None:
    plan = options.plan(turn.view, away)
    foes = [antagonist.id for antagonist in plan.named]
    rounds.begin(turn, plan.party, foes, plan.attack, everyone=plan.everyone, absent=plan.absent)


def begin_as_planned(turn: Turn, form: NextRoundForm, away: Collection[str]) -> None:
    """Take the leaving foes off, and open the next round with the form's attacks."""
    if form.attacks is None:
        dismiss_foes(turn, form)
        begin(turn, RoundOptions(), away)
        return
    plan = RoundOptions(who=form.who).plan(turn.view, away)
    # Read while the leaving foes are still known, since their lines may have been left in.
    lines = attack_lines.Reader(turn.view, plan.party, form.leaving).read(form.attacks)
    dismiss_foes(turn, form)
    brought: dict[Antagonist | NewCopies, list[int]] = {}
    attacks: list[rounds.Attack] = []
    for line in lines:
        if line.foe not in brought:
            brought[line.foe] = [id for id in _bring(turn, line.foe) if id not in form.leaving]
        attackers = brought[line.foe] if line.asks else []
        on_file = filter(None, map(turn.view.antagonist, attackers))
        attacks += (attack_lines.attack(line, foe) for foe in on_file)
    foes = [id for ids in brought.values() for id in ids]
    if last := turn.view.round_here:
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
        return [foe.id] if turn.view.antagonist(foe.id) else []
    if foe.count:
        return stage.enter_as(turn, foe.original, foe.name, foe.count)
    return [copies.enter_one(turn, foe.original, foe.name)]


def require_same_basis(turn: Turn, verb: verbs.SubmitNextRound) -> None:
    """Refuse a form that was filled in without sight of a payment, or of a change of attack."""
    lines = basis_of(turn.view, ending=bool(verb.end))
    if turn.view.round(verb.round) and checksum(lines) != verb.basis:
        shown = lines[:_MOST_SHOWN]
        raise RuleError(
            "The round changed while your form was open, so nothing was saved. Check it against "
            "this, and submit it again:" + ("\n• {}" * len(shown) or " no foe is left."),
            *shown,
        )


def mark_damage(turn: Turn, round_id: int, form: NextRoundForm, remarks: int) -> None:
    """Mark the form's damage, and move its tracks. With round 0, there must be none yet."""
    if not round_id:
        if turn.view.round_here:
            raise RuleError("A round has been opened here since this form was, so nothing changed.")
        return
    view = turn.view
    subjects = damage_lines.subjects(view, rounds.current(view, round_id))
    unchanged = remarks == checksum(damage_lines.standings(subjects))
    named = damage_lines.with_true_names(view, subjects)
    for change in damage_lines.read(named, form.damage, form.condition, unchanged=unchanged):
        if isinstance(change, damage_lines.Step):
            rounds.advance_track(turn, change.track, change.add)
        else:
            cast.add_to_condition(turn, change.who, change.condition, change.add)


def dismiss_foes(turn: Turn, form: NextRoundForm) -> None:
    round = turn.view.round_here
    foes = turn.view.foes_in(round) if round else []
    if leaving := [foe.id for foe in foes if foe.id in form.leaving]:
        stage.exit(turn, leaving)
