"""Who must act next, or must be told, because of an action."""

from bot.rules import events as e
from bot.rules.events import Events, Purpose
from bot.rules.hands import Stage, Test
from bot.rules.table import Table


def newly_awaited(before: Table, after: Table) -> list[Test]:
    known = {(test.key, test.stage) for test in before.awaited}
    return [test for test in after.awaited if (test.key, test.stage) not in known]


def players_of(table: Table, protagonists: list[int]) -> list[str]:
    players = {each.id: each.player for each in table.seated}
    return list(dict.fromkeys(players[who] for who in protagonists if who in players))


def to_ping(before: Table, after: Table, events: Events, actor: str) -> list[str]:
    """Each of them once, and never the actor, who is already looking.

    The report of a finished call or round has its own message, and pings for itself.
    """
    people = [person for test in newly_awaited(before, after) for person in after.waits_on(test)]
    told = []
    # An attack that lapses asks nothing of anyone.
    lapsing = any(
        isinstance(x, e.RoundOpened | e.FightEnded | e.Exited | e.MarkedAway) for x in events
    )
    for event in events:
        match event:
            case e.DoomFell():
                people += after.narrators
            case e.Answered(who) | e.DoomSpent(int(who), Purpose.RISK) | e.PlayerChanged(who):
                told.append(who)
            case e.ConditionChanged(int(who)) if event.after > event.before:
                told.append(who)
            case e.Tested(test) if test.stage is Stage.VOID and not lapsing:
                told.append(test.who)
            case e.RoundOpened():
                opened = (round for round in after.rounds if not before.round(round.id))
                told += (part.who for round in opened for part in round.parts)
    people += players_of(after, told)
    return [person for person in dict.fromkeys(people) if person != actor]
