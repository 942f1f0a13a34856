"""The narrator's form between rounds: damage, the next attacks, the foes who leave, and a note."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any
from zlib import crc32

import discord

from bot.chat import forms
from bot.chat.context import Context
from bot.parse.own_tests import Menu
from bot.render import hands, verbs
from bot.render.markup import count, plain, size
from bot.render.message import MOST_BUTTONS
from bot.rules import limits
from bot.rules.errors import Choice, RuleError
from bot.rules.moves import cast, copies, rounds, stage
from bot.rules.scenes import Round, Track
from bot.rules.sheets import Antagonist
from bot.rules.turn import Turn
from bot.rules.views import View
from cogs.rounds import attack_lines, damage_lines
from cogs.rounds.attack_lines import Line, NewCopies
from cogs.rounds.damage_lines import Change
from cogs.rounds.parse import Plan, RoundOptions

# The fields' ids, which open forms still hold.
_DAMAGE, _CONDITION, _LEAVING, _NOTE, _ATTACKS, _WHO, _STOPPING = range(7)
_DAMAGE_HINT = (
    "Levels to add, as in “Ada: 2” or “Ada: 1 Stunned”. Take off any “paid to reduce” yourself."
)
_TRACKS_HINT = "Change a 0 to move a track, or to mark damage. What is in brackets only informs."
# It stays in view, where a placeholder goes at the first letter.
_ATTACKS_HINT = "A line a foe, as in “the ghul: everyone (Dodge)” or “thug 1: Ada, Basil (spades)”."
Field = discord.ui.Item[Any]

_MOST_SHOWN = 8
SHOWN = "shown"  # the answer that "Apply it" gives


@dataclass(frozen=True)
class NextRoundForm:
    damage: str
    condition: str
    leaving: list[int]
    note: str
    attacks: str | None  # None if the form had no such field, and then the last ones repeat
    who: str | None
    stopping: list[int]  # the calls that are not to be made again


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
        fields += _leaving_field(view, round, ending=not options)
        fields += _stopping_field(view, round) if options else []
    elif options:
        name = options.who or "everyone"
        fields.append(forms.field(_WHO, "Who is in it", default=name, max_length=1000))
    fields.append(forms.note_field(_NOTE, note))
    marks = checksum(damage_lines.standings(damage_lines.subjects(view, round))) if round else 0
    basis = checksum(basis_of(view, ending=not options))
    # One that is opened again has its old text, and so shows no later result.
    opened = (
        ctx.reopened.opened if isinstance(ctx.reopened, verbs.SubmitNextRound) else view.counter
    )
    verb = verbs.SubmitNextRound(round.id if round else 0, not options, marks, basis, opened)
    await ctx.show_form(_title(view, round, ending=not options), verb.press(view.id), *fields)


def basis_of(view: View, *, ending: bool) -> list[str]:
    """Return the lines that must not change unseen while the form covers the channel."""
    round = view.round_here
    if round is None:
        return []
    paid = damage_lines.payments(view, round)
    paid += (
        f"{view.protagonist(part.who).name}: paid for a follow-up, and has yet to take it"
        for part in round.parts
        if part.follow_ups
    )
    if ending:  # there will be no next form for a late result to reach
        return [*paid, *damage_lines.losses(view, round)]
    attacks = attack_lines.written(view, [part.who for part in round.parts])
    return [*paid, *(text for text, _ in attacks)]


def checksum(lines: list[str]) -> int:
    """It is short, since a form's id has 100 characters in all."""
    return crc32("\n".join(lines).encode()) % 100_000


def _title(view: View, round: Round | None, *, ending: bool) -> str:
    if round is None:
        return "Round 1"
    if ending:
        return "End the fight" if view.is_fight(round) else "End the rounds"
    return f"On to round {round.number + 1}"


def _damage_fields(view: View, round: Round) -> list[Field]:
    damage = damage_lines.write(view, round)
    usual = damage_lines.usual_condition(damage_lines.subjects(view, round))
    is_fight = view.is_fight(round)
    heading = ("Damage", _DAMAGE_HINT) if is_fight else ("Damage and tracks", _TRACKS_HINT)
    return [
        forms.long_field(_DAMAGE, *heading, damage),
        forms.field(_CONDITION, "Condition", default=usual, required=False, max_length=limits.NAME),
    ]


def _attacks_field(view: View, away: Collection[str], options: RoundOptions) -> list[Field]:
    """There is none if they cannot all be listed, since any left out would stop."""
    text = "\n".join(attack_lines.draft(view, options.plan(view, away)))
    if size(text) > forms.LONGEST:
        return []
    if view.round_here is None:
        text = "\n".join([*attack_lines.on_file(view, forms.LONGEST // 2 - size(text)), text])
    example = attack_lines.EXAMPLE
    return [forms.long_field(_ATTACKS, "Attacks", _ATTACKS_HINT, text, placeholder=example)]


def _leaving_field(view: View, round: Round, *, ending: bool) -> list[Field]:
    """A fight's copies end with it, or the next fight's "2 thugs" would be these, still wounded."""
    foes = view.foes_in(round)
    own = (foe for foe in foes if not view.fights_elsewhere(foe.id, round.scene, round.room))
    picked = [str(foe.id) for foe in own if foe.copy and ending]
    if foes[MOST_BUTTONS:]:
        foes = sorted(foes, key=lambda foe: str(foe.id) not in picked)[:MOST_BUTTONS]
    menu = Menu({str(foe.id): foe.seen_as() for foe in foes}, "")
    return [forms.menu(_LEAVING, "Foes who leave", menu, picked, required=False)] if foes else []


def _stopping_field(view: View, round: Round) -> list[Field]:
    again = rounds.repeated_calls(view, round, [part.who for part in round.parts])
    if not again or view.foes_in(round):
        return []
    labels = {}
    for id, asks in again.items():
        names = ", ".join(view.protagonist(who).name for who in asks)
        labels[str(id)] = f"{plain(hands.ask(view.settings, next(iter(asks.values()))))}: {names}"
    hint = "Unless you pick it, each call is made again, as its players' next action."
    return [
        forms.menu(_STOPPING, "Calls that stop", Menu(labels, ""), (), required=False, hint=hint)
    ]


def read_next_round_form(ctx: Context) -> NextRoundForm:
    typed, values = ctx.form_fields, ctx.form_values
    leaving = [int(id) for id in values.get(str(_LEAVING), ())]
    attacks, who = values.get(str(_ATTACKS)), values.get(str(_WHO))
    stopping = [int(id) for id in values.get(str(_STOPPING), ())]
    return NextRoundForm(
        typed[_DAMAGE], typed[_CONDITION], leaving, typed[_NOTE], attacks, who, stopping
    )


def begin(
    turn: Turn, options: RoundOptions, away: Collection[str], opened: int | None = None
) -> None:
    plan = options.plan(turn.view, away)
    foes = [antagonist.id for antagonist in plan.named]
    rounds.begin(
        turn,
        plan.party,
        foes,
        plan.attack,
        everyone=plan.everyone,
        absent=plan.absent,
        form_opened=opened,
    )


def submit(
    turn: Turn, verb: verbs.SubmitNextRound, form: NextRoundForm, away: Collection[str], shown: int
) -> None:
    """Carry out the form. `shown` is the checksum of a reading that the narrator said yes to."""
    view = turn.view
    _require_same_basis(view, verb)
    damage = _damage_reader(view, verb, form)
    plan = None if verb.end or form.attacks is None else RoundOptions(who=form.who).plan(view, away)
    # Read while the leaving foes are still known, since their lines may have been left in.
    attacks = attack_lines.Reader(view, plan.party, form.leaving) if plan else None
    for reader, text in ((damage, form.damage), (attacks, form.attacks)):
        if reader and text:
            reader.require_few(text)
    changes = damage.read(form.damage) if damage else []
    lines = attacks.read(form.attacks or "") if attacks else []
    for change in changes:
        if isinstance(change.subject, Track):
            rounds.advance_track(turn, change.subject.name, change.add)
        else:
            cast.add_to_condition(turn, change.subject.id, change.condition, change.add)
    _dismiss_foes(turn, form)
    if verb.end:
        rounds.end(turn)
    elif plan:
        _begin_as_planned(turn, plan, lines, form, verb.opened)
    else:
        begin(turn, RoundOptions(), away, verb.opened)
    # Asked last, so that no yes is met with a refusal.
    _require_shown(view, changes, lines, shown)


def _require_shown(view: View, changes: list[Change], lines: list[Line], shown: int) -> None:
    """Ask before a condition or a skill is created, since any stray words would do as its name."""
    rows = [
        (
            "Damage: {} gets {} of a new condition, “{}”.",
            [change.name, count(change.add, "level"), change.condition],
        )
        for change in changes
        if change.is_new
    ]
    writer = attack_lines.Writer(view)
    rows += [
        (
            "Attacks: {} attacks {} ({}). “{}” is a new skill, which nobody has.",
            [*writer.parts(line), line.new_skill],
        )
        for line in lines
        if line.new_skill
    ]
    reading = checksum([repr(rows)])
    if rows and reading != shown:
        raise RuleError(
            "Nothing has changed yet. Is this what you meant?"
            + "".join(f"\n• {template}" for template, _ in rows),
            *(text for _, typed in rows for text in typed),
        ).offering(Choice("Apply it", answers={SHOWN: reading}))


def _begin_as_planned(
    turn: Turn, plan: Plan, lines: list[Line], form: NextRoundForm, opened: int
) -> None:
    brought = {foe: _bring(turn, foe) for foe in dict.fromkeys(line.foe for line in lines)}
    view = turn.view
    staying = {foe.id: foe for foe in view.antagonists if foe.id not in form.leaving}
    attacks = [
        attack_lines.attack(line, staying[id])
        for line in lines
        for id in brought[line.foe]
        if line.asks and id in staying
    ]
    foes = [id for ids in brought.values() for id in ids if id in staying]
    if last := view.round_here:
        # Newcomers join after those who stay, whose private edits are not yet to be shown.
        for id in [id for id in foes if id not in last.foes]:
            stage.take_stage(turn, id)
        foes = []
    rounds.begin(
        turn,
        plan.party,
        foes,
        everyone=plan.everyone,
        attacks=attacks,
        absent=plan.absent,
        stopping=form.stopping,
        form_opened=opened,
    )


def _bring(turn: Turn, foe: Antagonist | NewCopies) -> list[int]:
    """Return the ids of the foes that a line names, first making any new copies."""
    if isinstance(foe, Antagonist):
        return [foe.id]
    if foe.count:
        return stage.enter_as(turn, foe.original, foe.name, foe.count)
    return [copies.enter_one(turn, foe.original, foe.name)]


def _require_same_basis(view: View, verb: verbs.SubmitNextRound) -> None:
    """Refuse a form that was filled in without sight of a payment, or of a change of attack."""
    lines = basis_of(view, ending=bool(verb.end))
    if view.round(verb.round) and checksum(lines) != verb.basis:
        shown = lines[:_MOST_SHOWN]
        raise RuleError(
            "The round changed while your form was open, so nothing was saved. Check it against "
            "this, and submit it again:" + ("\n• {}" * len(shown) or " no foe is left."),
            *shown,
        )


def _damage_reader(
    view: View, verb: verbs.SubmitNextRound, form: NextRoundForm
) -> damage_lines.Reader | None:
    """The form for a first round has no damage, and needs there still to be no round."""
    if not verb.round:
        if view.round_here:
            raise RuleError("A round has been opened here since this form was, so nothing changed.")
        return None
    round = rounds.current(view, verb.round)
    now = checksum(damage_lines.standings(damage_lines.subjects(view, round)))
    return damage_lines.Reader(view, round, form.condition, has_changed=now != verb.remarks)


def _dismiss_foes(turn: Turn, form: NextRoundForm) -> None:
    round = turn.view.round_here
    foes = turn.view.foes_in(round) if round else []
    if leaving := [foe.id for foe in foes if foe.id in form.leaving]:
        stage.exit(turn, leaving)
