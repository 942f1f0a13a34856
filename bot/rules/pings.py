"""Who must act next because of an action."""

from bot.rules.events import Answered, DoomFell, DoomSpent, Events
from bot.rules.hands import Test
from bot.rules.table import Table


def newly_awaited(before: Table, after: Table) -> list[Test]:
    known = {(test.key, test.stage) for test in before.awaited}
    return [test for test in after.awaited if (test.key, test.stage) not in known]


def to_ping(before: Table, after: Table, events: Events, actor: str) -> list[str]:
    """Each of them once, and never the actor, who is already looking."""
    people = [person for test in newly_awaited(before, after) for person in after.waits_on(test)]
    for event in events:
        match event:
            case DoomFell():
                people += after.narrators
            case Answered(who) | DoomSpent(int(who), turned=True):
                people.append(after.protagonist(who).player)
    return [person for person in dict.fromkeys(people) if person != actor]
