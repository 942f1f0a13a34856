"""The few buttons that a public message has, and which of those already posted still work.

A public message looks the same to everyone, so whatever is one person's is on their panel.
"""

from collections.abc import Iterable, Sequence

from bot.render import verbs
from bot.render.message import Button, Press, Style
from bot.rules import legal, tokens
from bot.rules.events import Purpose
from bot.rules.hands import Stage, Test
from bot.rules.scenes import Round
from bot.rules.tokens import WARNING, Source
from bot.rules.views import View

MOST_IN_PUBLIC = 4
_PRICES = {
    Source.FRESH: "fresh Fortune",
    Source.HELD: "1 Fortune, becomes Doom",
    Source.BORROWED: "borrow: 2 Doom",
}
# A phone cuts a label's end, so the price after a warning is short.
_SHORT_PRICES = {Source.FRESH: "fresh", Source.HELD: "1 Fortune", Source.BORROWED: "borrow"}


def my_turn(view: View, style: Style = Style.PLAIN) -> Button:
    return verbs.MyTurn(0, 0).button("My turn", view.id, style)


def to_spend(view: View) -> Button:
    return verbs.OpenSpendPanel().button("Spend", view.id)


def to_join(view: View) -> Button:
    return verbs.Join().button("Join", view.id, Style.MAIN)


def for_fall(view: View, fall: int) -> Button:
    """Return the button that gives the narrator an idea for a fall of Doom."""
    omen = verbs.Omen(view.running_story().id, fall)
    return omen.button("An idea for the narrator", view.id, Style.DANGER)


def for_round(view: View, round: Round) -> list[Button]:
    """Return the buttons of a round's newest message."""
    if round.finished:
        return [my_turn(view), *to_move_on(view, round), to_spend(view)]
    again = verbs.RepeatTurn(round.id, 0, round.revision).button("Same again", view.id)
    return [my_turn(view, Style.MAIN), again, to_spend(view)]


def to_move_on(view: View, round: Round) -> list[Button]:
    """Return the narrator's buttons that end a round."""
    style = Style.MAIN if round.finished else Style.PLAIN
    return [
        verbs.OpenNextRoundForm(round.id, False).button("Next round", view.id, style),
        verbs.OpenNextRoundForm(round.id, True).button(ending(view, round), view.id),
    ]


def ending(view: View, round: Round) -> str:
    return "End fight" if view.is_fight(round) else "End rounds"


def for_call(view: View, call: int) -> list[Button]:
    """Return a call's buttons. To several, Draw is for whoever presses it."""
    out = view.still_out(call)
    if not out:
        return []
    draw = verbs.Draw(call, 0 if out[0].party else out[0].who)
    return [draw.button("Draw", view.id, Style.MAIN), my_turn(view)]


def for_hand(view: View, test: Test) -> list[Button]:
    """Return what can be done with a hand. Playing a static one only closes it, so is left out."""
    ids = (*test.key, test.revision)
    if test.stage is Stage.WAITING and test in view.tests:
        return [verbs.OpenAnswerForm(*ids).button("Answer this hand", view.id, Style.MAIN)]
    if not legal.is_open(view, test):
        return []
    found = [verbs.PlayHand(*ids).button("Play hand", view.id, Style.MAIN)] if test.awaited else []
    if legal.can_buy_success(test):
        found.append(_to_buy_success(view, test))
    if legal.can_buy_card(view, test):
        found.append(verbs.BuyCard(*ids).button("+1 card (1 Grit)", view.id))
    return found


def _to_buy_success(view: View, test: Test) -> Button:
    price = tokens.price(view.running_story(), test.who, Purpose.SUCCESS)
    verb = verbs.BuySuccess(
        *test.key, test.revision, verbs.SOURCES.index(price.source), price.falls
    )
    if price.falls:
        label = f"{WARNING}+1 success ({_SHORT_PRICES[price.source]})"
        return verb.button(label, view.id, Style.DANGER)
    return verb.button(f"+1 success ({_PRICES[price.source]})", view.id)


def for_tests(view: View, tests: Iterable[Test]) -> list[Button]:
    """Return the buttons of a message that shows these tests. In a round they are on the panel."""
    live = [test for test in tests if test.live and not view.round_at(test.scene)]
    if not live:
        return []
    if all(test.stage is Stage.CALLED and test.id == live[0].id for test in live):
        return for_call(view, live[0].id)
    if live[1:]:
        return [my_turn(view, Style.MAIN)]
    has_chances = live[0].stage is Stage.OPEN and live[0].awaited  # which only the panel shows
    return [*for_hand(view, live[0]), *([my_turn(view)] if has_chances else [])]


def within_limit(own: Sequence[Button], of_round: Sequence[Button] = ()) -> list[Button]:
    """Return a public message's buttons. The round's are never the ones left out."""
    presses = {button.press for button in of_round}
    rest = list({each.press: each for each in own if each.press not in presses}.values())
    return [*rest[: MOST_IN_PUBLIC - len(of_round)], *of_round]


def renewed(view: View, buttons: Iterable[Button], shown: int) -> list[Button]:
    """Return those of a message's buttons that still work, at today's prices.

    `shown` is the action that offered them.
    """
    return list(filter(None, (_renewed(view, button, shown) for button in buttons)))


def _renewed(view: View, button: Button, shown: int) -> Button | None:
    press, verb = button.press, verbs.read(button.press)
    if press.table != view.id or isinstance(verb, verbs.Undo):  # it may betray a secret action
        return button
    if isinstance(verb, verbs.MyTurn):  # an erasure leaves no label
        return my_turn(view, button.style)
    if isinstance(verb, verbs.OnHand):
        test = view.story.test(verb.test, verb.who) if view.story else None
        offered = for_hand(view, test) if test and test.shown <= shown else []
        return next((each for each in offered if each.press.verb == press.verb), None)
    return None if is_stale(view, press) else button


def is_stale(view: View, press: Press) -> bool:
    """Return whether a posted button can no longer do anything."""
    match verb := verbs.read(press):
        case None:
            return True
        case verbs.OnHand():
            test = view.story.test(verb.test, verb.who) if view.story else None
            return test is None or test.revision != verb.revision
        case verbs.OnCall():
            return not any(verb.who in (0, test.who) for test in view.still_out(verb.call))
        case verbs.InRound() | verbs.OpenNextRoundForm():
            return view.round(verb.round) is None
        case verbs.StartStory():
            return view.story is not None
        case verbs.RestoreGrit():
            return not view.short_of_grit
        case verbs.Undo():
            return verb.counter != view.counter
    return False
