"""What is known of an interaction while it is being answered."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any

import discord

from bot.client import Bot
from bot.store.drafts import Draft
from cogs.ui.members import Members


class Deferral(Enum):
    """Who sees the "thinking" message that still waits to be replaced."""

    PRIVATE = auto()
    PUBLIC = auto()


@dataclass(frozen=True)
class ReplayedForm:
    """A refused form that a button submits or opens again, in place of its own verb."""

    custom_id: str
    values: Mapping[str, Any]


@dataclass
class State:
    began: float  # by the event loop's clock
    request: Draft | None = None  # what was asked for, to offer again if it is refused
    retry_of: str | None = None  # the refused interaction that this one carries out
    unwarned: bool = False  # it is a fix that borrows, whose button said nothing of a fall of Doom
    outsiders: Mapping[int, bool] = field(default_factory=dict)  # of the fix that it carries out
    answers: Mapping[str, int] = field(default_factory=dict)  # likewise
    form: ReplayedForm | None = None
    members: Members | None = None
    deferral: Deferral | None = None
    receipt_lost: bool = False  # Discord has a first answer that discord.py does not know of


def state_of(interaction: discord.Interaction[Bot]) -> State:
    """Return the interaction's state. Its clock starts at the first call, as handling begins."""
    state = interaction.extras.get(State)
    if not isinstance(state, State):
        state = interaction.extras[State] = State(interaction.client.loop.time())
    return state
