"""A call as it stands: on its own message, and in the report to whoever made it."""

from bot.rules.hands import Stage, Test
from bot.rules.scenes import Call
from bot.rules.views import View
from bot.text import hands
from bot.text.markup import count, escape, listing, mention, name

AT_ONCE = "-# Playing at once gives up the chance to spend on that hand."


def _result(view: View, test: Test) -> str:
    lead = f"• **{name(view, test.who)}**"
    if test.stage is not Stage.VOID or test.passed:
        using = f", using {hands.deed(view.settings, test.ask)}" * hands.is_swapped(test)
        return f"{lead} {hands.outcome(test)}{using}"
    seated = any(each.id == test.who for each in view.seated)
    return f"{lead}: cancelled" if seated else f"{lead} has left the table"


def results(view: View, call: Call) -> list[str]:
    """Return a line for each test that has been drawn or cancelled, then a party's total."""
    lines = [_result(view, test) for test in call.tests if test.stage is not Stage.CALLED]
    standing = [test for test in call.tests if test.stage is not Stage.VOID]
    if call.whole and call.tests[1:] and standing and not call.out:
        total = sum(max(0, test.verdict.net) for test in standing)
        lines.append(f"In all: **{count(total, 'success')}**.")
    return lines


def waited_for(call: Call) -> list[int]:
    """Return the protagonists who have yet to draw or to play."""
    return [test.who for test in call.out if test.stage is not Stage.WAITING]


def mentions(view: View, out: list[int]) -> str:
    """Return the mentions of these protagonists' players, which keep a message marked for them."""
    return " ".join(dict.fromkeys(mention(view.protagonist(who).player) for who in out))


def waiting_line(view: View, out: list[int], *, names: bool = True) -> list[str]:
    named = f"{listing(name(view, who) for who in out)}. " if names and len(out) < 5 else ""
    return [f"Waiting for {named}{mentions(view, out)}"] if out else []


def heading(view: View, call: Call) -> str:
    ask = call.tests[0].as_called
    against = f" against {escape(ask.opponent.name)}" if ask.opponent and ask.opponent.name else ""
    return f"**The call is answered.** {hands.deed(view.settings, ask)}{against}"
