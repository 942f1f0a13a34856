"""The form that ends a round: everyone's damage, the foes who leave, and a note."""

from dataclasses import dataclass

from discord import TextStyle

from bot.parse import damage_form
from bot.parse.act_form import MOST, Menu
from bot.rules import limits
from bot.rules.moves import rounds
from bot.service.views import TableView
from cogs.ui.buttons import verbs
from cogs.ui.context import Interaction
from cogs.ui.forms import modal

_DAMAGE, _CONDITION, _LEAVING, _NOTE = range(4)  # the fields' ids, which open forms still hold
_HINT = "Levels to add, as in “Ada: 2”. For another condition: “Ada: 1 Stunned”."


@dataclass(frozen=True)
class NextRoundForm:
    damage: str
    condition: str
    leaving: list[int]
    note: str


async def show_next_round_form(
    interaction: Interaction, view: TableView, verb: verbs.MoveOn
) -> None:
    table = view.table
    round = rounds.current(table, verb.round)
    damage = damage_form.write(table, round)
    condition = damage_form.usual_condition(damage_form.fighters(table, round))
    fields = [
        modal.field(
            _DAMAGE,
            "Damage",
            _HINT,
            default=damage,
            style=TextStyle.long,
            required=False,
            max_length=4000,
        ),
        modal.field(
            _CONDITION, "Condition", default=condition, required=False, max_length=limits.NAME
        ),
    ]
    if foes := {str(foe.id): foe.seen_as() for foe in table.foes_in(round)[:MOST]}:
        menu = Menu(foes, "")
        fields.append(modal.menu(_LEAVING, "Foes who leave", menu, several=True, required=False))
    fields.append(modal.note_field(_NOTE))
    title = "End the fight" if verb.end else f"On to round {round.number + 1}"
    await modal.show(interaction, title, verbs.MovedOn(round.id, verb.end).press(view.id), *fields)


def read_next_round_form(interaction: Interaction) -> NextRoundForm:
    typed = modal.typed(interaction)
    leaving = [int(id) for id in modal.values(interaction).get(str(_LEAVING), ())]
    return NextRoundForm(typed[_DAMAGE], typed[_CONDITION], leaving, typed[_NOTE])
