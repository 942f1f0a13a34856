"""Which of the buttons already posted still work."""

from collections.abc import Iterable
from dataclasses import replace

from bot.rules import legal
from bot.rules.views import View
from cogs.ui.buttons import Button, Press, offers, verbs


def renewed(view: View, buttons: Iterable[Button], shown: int) -> list[Button]:
    """Return those of a message's buttons that still work, at today's prices.

    `shown` is the action that offered them. In a person's view, only what they can do is left.
    """
    return list(filter(None, (_renewed(view, each, shown) for each in buttons)))


def _renewed(view: View, button: Button, shown: int) -> Button | None:
    press, verb = button.press, verbs.read(button.press)
    if press.table != view.id or isinstance(verb, verbs.Confirm):  # it may betray a secret action
        return button
    if isinstance(verb, verbs.InRound) and (round := view.round(verb.round)):
        return button if offers.can_use(view, round, verb) else None
    if isinstance(verb, verbs.OnHand):
        test = view.story.test(verb.test, verb.who) if view.story else None
        offered = offers.for_test(view, test) if test and test.shown <= shown else []
        now = next((each for each in offered if each.press.verb == press.verb), None)
        if now is None or (now.press.ids == press.ids and button.label):  # a label may be erased
            return now and button
        return replace(now, press=replace(now.press, at=press.at))
    return None if is_stale(view, press) else button


def is_stale(view: View, press: Press) -> bool:
    """Return whether a posted button can no longer do anything."""
    match verb := verbs.read(press):
        case None:
            return True
        case verbs.OnTest():
            return not _is_still_offered(view, verb, press)
        case verbs.DrawInParty():
            return not view.still_out(verb.call)
        case verbs.OnCall():
            return not any(verb.who in (0, test.who) for test in view.still_out(verb.call))
        case verbs.OnWait() if press.at:
            return not legal.owed(view, verb.who, press.at[0]).up_to(verb.newest)
        case verbs.OnCondition():
            return not _is_still_marked(view, verb)
        case verbs.InRound() | verbs.MoveOn() | verbs.EndRound():
            return view.round(verb.round) is None
        case verbs.StartStory():
            return view.story is not None
        case verbs.RestoreGrit():
            return not view.short_of_grit
        case verbs.Confirm():
            return verb.counter != view.counter
    return False


def _is_still_offered(view: View, verb: verbs.OnTest, press: Press) -> bool:
    """A price comes after the first three ids, and its change does not make a button stale."""
    test = view.story.test(verb.test, verb.who) if view.story else None
    current = [button.press for button in offers.for_test(view, test)] if test else []
    return any(each.verb == press.verb and each.ids[:3] == press.ids[:3] for each in current)


def _is_still_marked(view: View, verb: verbs.OnCondition) -> bool:
    cast = (*view.protagonists, *view.antagonists)
    conditions = (
        condition for each in cast if each.id == verb.who for condition in each.conditions
    )
    return any(condition.revision == verb.revision for condition in conditions)
