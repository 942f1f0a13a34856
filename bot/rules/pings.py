"""Who must act next, or must be told, because of an action."""

from bot.rules import events as e
from bot.rules.events import Events
from bot.rules.hands import Test
from bot.rules.table import Table


def newly_awaited(before: Table, after: Table) -> list[Test]:
    known = {(test.key, test.stage) for test in before.awaited}
    return [test for test in after.awaited if (test.key, test.stage) not in known]


def players_of(table: Table, protagonists: list[int]) -> list[str]:
    players = {each.id: each.player for each in table.seated}
    return list(dict.fromkeys(players[who] for who in protagonists if who in players))


def to_ping(before: Table, after: Table, events: Events, actor: str) -> list[str]:
    """Return the people to ping, once each. The actor is already looking, and is left out.

    The report of a finished call or round has its own message, and pings for itself.
    """
    people = [person for test in newly_awaited(before, after) for person in after.waits_on(test)]
    # Not in `to_tell`, which names protagonists: this ping is for the narrators.
    if any(isinstance(event, e.DoomFell) for event in events):
        people += after.narrators
    opened = [round for round in after.rounds if not before.round(round.id)]
    told = [who for event in events for who in event.to_tell(events, opened)]
    people += players_of(after, told)
    return [person for person in dict.fromkeys(people) if person != actor]
