"""The narrator's form between rounds: damage, the next attacks, the foes who leave, and a note."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any
from zlib import crc32

import discord

from bot.parse import attack_lines, damage_form
from bot.parse.act_form import MOST, Menu
from bot.parse.round_options import RoundOptions
from bot.rules import limits
from bot.rules.scenes import Round
from bot.rules.turn import Actor
from bot.rules.views import View
from bot.service.views import TableView
from bot.text.markup import size
from cogs.ui.buttons import verbs
from cogs.ui.context import Interaction
from cogs.ui.forms import modal

# The fields' ids, which open forms still hold.
_DAMAGE, _CONDITION, _LEAVING, _NOTE, _ATTACKS, _WHO = range(6)
_DAMAGE_HINT = "Levels to add, as in “Ada: 2”. For another condition: “Ada: 1 Stunned”."
_ATTACKS_HINT = (
    "A line a foe: whom it attacks, and their defence in brackets. Naming one brings it on."
)
Field = discord.ui.Item[Any]


@dataclass(frozen=True)
class NextRoundForm:
    damage: str
    condition: str
    leaving: list[int]
    note: str
    attacks: str | None  # None if the form had no such field, and then the last ones repeat
    who: str | None


async def show_next_round_form(
    interaction: Interaction,
    view: TableView,
    actor: Actor,
    away: Collection[str],
    options: RoundOptions | None,
    note: str = "",
) -> None:
    """Open the form for the scene's next round, or its first. With no `options`, it ends them."""
    table, round = view.table, view.table.round_at(actor.scene)
    fields = _damage_fields(table, round) if round else []
    if options:
        fields += _attacks_field(table, actor, away, options)
    if round:
        fields += _leaving_field(table, round)
    elif options:
        who = options.who or "everyone"
        fields.append(modal.field(_WHO, "Who is in it", default=who, max_length=1000))
    fields.append(modal.note_field(_NOTE, note))
    marks = checksum(damage_form.standings(damage_form.subjects(table, round))) if round else 0
    basis = checksum(basis_of(table, actor, ending=not options))
    verb = verbs.Planned(round.id if round else 0, not options, marks, basis)
    await modal.show(
        interaction, _title(table, round, ending=not options), verb.press(view.id), *fields
    )


def basis_of(table: View, actor: Actor, *, ending: bool) -> list[str]:
    """Return the lines that must not change unseen while the form covers the channel."""
    round = table.round_at(actor.scene)
    if round is None:
        return []
    attacks = [] if ending else attack_lines.written(table, actor, [p.who for p in round.parts])
    return [*damage_form.payments(table, round), *(text for text, _ in attacks)]


def checksum(lines: list[str]) -> int:
    return crc32("\n".join(lines).encode())


def _title(table: View, round: Round | None, *, ending: bool) -> str:
    if round is None:
        return "Round 1"
    if ending:
        return "End the fight" if table.is_fight(round) else "End the rounds"
    return f"On to round {round.number + 1}"


def _damage_fields(table: View, round: Round) -> list[Field]:
    damage = damage_form.write(table, round, modal.LONGEST)
    usual = damage_form.usual_condition(damage_form.subjects(table, round))
    return [
        modal.long_field(_DAMAGE, "Damage", _DAMAGE_HINT, damage),
        modal.field(_CONDITION, "Condition", default=usual, required=False, max_length=limits.NAME),
    ]


def _attacks_field(
    table: View, actor: Actor, away: Collection[str], options: RoundOptions
) -> list[Field]:
    """There is none if they cannot all be listed, since any left out would stop."""
    text = "\n".join(attack_lines.draft(table, actor, options.plan(table, actor, away)))
    if size(text) > modal.LONGEST:
        return []
    example = attack_lines.EXAMPLE
    return [modal.long_field(_ATTACKS, "Attacks", _ATTACKS_HINT, text, placeholder=example)]


def _leaving_field(table: View, round: Round) -> list[Field]:
    foes = Menu({str(foe.id): foe.seen_as() for foe in table.foes_in(round)[:MOST]}, "")
    if not foes.labels:
        return []
    return [modal.menu(_LEAVING, "Foes who leave", foes, several=True, required=False)]


def read_next_round_form(interaction: Interaction) -> NextRoundForm:
    typed, values = modal.typed(interaction), modal.values(interaction)
    leaving = [int(id) for id in values.get(str(_LEAVING), ())]
    attacks, who = values.get(str(_ATTACKS)), values.get(str(_WHO))
    return NextRoundForm(typed[_DAMAGE], typed[_CONDITION], leaving, typed[_NOTE], attacks, who)
