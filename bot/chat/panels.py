"""Showing a person their panel: when they ask, when a press is refused, and after they act.

A press updates its panel in place. If it also made a new message, the panel shrinks to a line and
a new one follows, so that the next button is always on the last thing on the screen.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from bot.chat import sending
from bot.chat.request import Request
from bot.render import panel, spend_panel, turns, verbs
from bot.render.message import Button, Message
from bot.rules import events as e
from bot.rules import views
from bot.rules.events import Purpose
from bot.store import panels
from bot.store.files import StoreError
from bot.store.store import CommittedAction
from bot.store.tables import StoredTable

_MOVED = "-# Continued below."
_FOR_A_PROTAGONIST = verbs.OnHand | verbs.OnCall | verbs.InRound | verbs.OnPanel
_ON_PANELS = (
    _FOR_A_PROTAGONIST | verbs.OpenSpendPanel | verbs.OpenSpendMenu | verbs.OpenNextRoundForm
)


def _is_panel(buttons: Sequence[Button]) -> bool:
    return any(isinstance(verbs.read(button.press), _ON_PANELS) for button in buttons)


def _pressed(request: Request) -> list[Button]:
    """Return the buttons of the private message that a press or a form came from."""
    message = request.interaction.message
    return sending.buttons_on(message) if message and message.flags.ephemeral else []


def _place_of_panel(request: Request) -> tuple[int, tuple[str, str] | None] | None:
    """Return the table and scene of the panel that was pressed.

    Return None for any other message, and for a list that has more on it to keep.
    """
    had = _pressed(request)
    places = {(button.press.table, button.press.at) for button in had if button.press.table}
    kept: list[type[verbs.Verb]] = [verbs.OpenLog, verbs.Dismiss]
    if not isinstance(request.verb, verbs.Form):  # it is the only way back to what was typed
        kept.append(verbs.ReopenForm)
    has_more = any(type(verbs.read(button.press)) in kept for button in had)
    return places.pop() if _is_panel(had) and len(places) == 1 and not has_more else None


async def reply(request: Request, content: Message) -> None:
    """Answer in private. On a panel that takes its place, with a way back."""
    place = _place_of_panel(request)
    if place and not _is_panel(content.buttons):
        table, at = place
        back = verbs.MyTurn(0, 0).button("My turn", table)
        content = replace(content, buttons=[*content.buttons, back.at(*at) if at else back])
    await request.reply(content, in_place=place is not None)


async def _render(
    request: Request, stored: StoredTable, who: int, menu: int = 0, *, spending: bool = False
) -> Message:
    view = stored.view(request.person, request.scene)
    if spending and view.story and view.is_at(request.person):
        content = spend_panel.present(view, request.interaction.id, menu)
    else:
        facts = await request.store.read(panels.gather, request.store, stored, request.origin)
        content = panel.present(facts, who, menu)
    if request.scene == request.here:
        return content
    buttons = [button.at(request.scene, stored.room) for button in content.buttons]
    return replace(content, lines=[f"-# In <#{request.scene}>", *content.lines], buttons=buttons)


def _led_by(lead: Sequence[str], content: Message) -> Message:
    return replace(content, lines=[*lead, *content.lines])


async def show(request: Request, who: int = 0, menu: int = 0, *, spending: bool = False) -> None:
    stored = await request.store.look(request.origin)
    await reply(request, await _render(request, stored, who, menu, spending=spending))


async def with_refusal(request: Request, lines: Sequence[str]) -> Message | None:
    """Return the panel under the lines that say why nothing happened, if there is a table here."""
    origin, verb = replace(request.origin, interaction=""), request.verb
    with suppress(StoreError):
        # A button may be from a table that an import has since replaced.
        stored = await request.store.find(origin)
        if stored is None and request.scene == request.here:
            stored = await request.store.find(replace(origin, table=None))
        if stored:
            who = verb.who if isinstance(verb, _FOR_A_PROTAGONIST) else 0
            spending = isinstance(verb, verbs.Purchase)
            return _led_by(lines, await _render(request, stored, who, spending=spending))
    return None


@dataclass
class NextPanel:
    """The panel that an action leaves its actor with."""

    request: Request
    content: Message
    is_shown: bool = False  # in place of the one that was pressed

    async def update(self, lead: Sequence[str]) -> None:
        """Make it the first answer, in place of the pressed one, if that can be."""
        led = _led_by(lead, self.content)
        if _place_of_panel(self.request) and not self.request.is_answered:
            self.is_shown = await self.request.confirm(led, in_place=True)
        if self.is_shown:
            self.content = led

    async def follow(self) -> None:
        """Send it below all else. The old one shrinks only once the new one has arrived."""
        if await self.request.confirm(self.content) and self.is_shown:
            await self.request.confirm(Message([_MOVED]), in_place=True)


async def after(
    request: Request, committed: CommittedAction, lead: Sequence[str]
) -> NextPanel | None:
    """Return the panel to follow an action: always from a panel, and else if more is owed."""
    stored, verb, is_on_panel = committed.stored, request.verb, _is_panel(_pressed(request))
    # Outside a round a hand has its own buttons, so only a call's Draw brings a panel.
    if not (is_on_panel or stored.table.round_at(request.scene) or isinstance(verb, verbs.OnCall)):
        return None
    view = committed.view()
    entry = views.seen(stored.table, committed.entry, view.viewer)
    who = turns.whose(entry) if entry else 0
    owes = bool(who and panel.owed_by(view, who))
    if not is_on_panel and not owes:
        return None
    has_hand = bool(who and view.story and view.story.open_test(who))
    spending = isinstance(verb, verbs.Purchase) and not (owes and _bought_a_turn(committed))
    with suppress(StoreError):  # the action stands, and My turn still works
        content = await _render(request, stored, who if owes or has_hand else 0, spending=spending)
        return NextPanel(request, _led_by(lead, content))
    return None


def _bought_a_turn(committed: CommittedAction) -> bool:
    spends = (event for event in committed.entry.events if isinstance(event, e.FortuneSpent))
    return any(spend.purpose is Purpose.FOLLOW_UP for spend in spends)
