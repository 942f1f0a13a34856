"""The messages that are kept up to date: a call's, a round's board, and the reports of both.

Each takes the public view of its own room.
"""

from dataclasses import replace

from bot.rules import events as e
from bot.rules import legal
from bot.rules.pings import players_of
from bot.rules.scenes import Call, Round
from bot.rules.views import Seen, View
from bot.service.views import TableView
from bot.text import boards, calls, events, hands, log, markup
from cogs.ui.buttons import offers, verbs
from cogs.ui.reply import CONTENT, Reply

_CROWD = 12  # protagonists and foes, past which a board clips its note
_FIRST_POSTING = 200  # characters left for the lines that a board has only when it is posted


def call(view: TableView, call: Call, made: Seen) -> Reply:
    """`made` is the action that made the call."""
    table, out, party = view.table, calls.waited_for(call), len(call.tests) > 1
    lines = [
        *hands.call(table, list(call.tests)),
        *log.note(made, call.scene),
        *calls.results(table, call),
    ]
    if party:
        offered = offers.for_party(view, call.id)
    else:
        offered = [] if call.tests[0].hand else offers.for_test(view, call.tests[0])
    ending = calls.waiting_line(table, out, names=party)
    return Reply(lines, offered, ending, players_of(table, out), public=True)


def board(view: TableView, round: Round, opened: Seen | None) -> Reply:
    """`opened` is the action that opened the round, if this room may see that."""
    table = view.table
    heading = [f"### Round {round.number}", *(_opening(table, round, opened) if opened else ())]
    ending = boards.waiting_line(table, round)
    space = CONTENT - _FIRST_POSTING - markup.size("\n".join([*heading, *ending]))
    offered = offers.for_round(view, round)
    if any(table.protagonist(part.who).conditions for part in round.parts):
        offered.append(verbs.Wounds().button("Reduce damage", view.id))
    out = players_of(table, legal.to_move(table, round))
    return Reply([*heading, *boards.lines(table, round, space)], offered, ending, out, public=True)


def _opening(table: View, round: Round, opened: Seen) -> list[str]:
    """Return the round's note, and the damage, exits and entrances that came with it."""
    # In a crowd, the note gives way to the lines that play depends on. /log has all of it.
    if len(round.parts) + len(round.foes) > _CROWD:
        opened = replace(opened, note=markup.clip(opened.note, 80))
    changes = (x for x in opened.events if isinstance(x, e.ConditionChanged | e.Exited | e.Entered))
    clauses = markup.first_lines((events.clause(table, change) for change in changes), 200)
    return [*log.note(opened, round.scene), *([f"-# {markup.dotted(*clauses)}"] if clauses else [])]


def closed(reply: Reply, why: str) -> Reply:
    """Return a live message as it stays once nothing more can be done from it."""
    return replace(reply, buttons=(), ending=[f"-# {why}"], pings=())


def call_report(view: TableView, call: Call, actor: str) -> Reply:
    table = view.table
    return _report(table, calls.heading(table, call), calls.results(table, call), call, actor)


def round_report(view: TableView, round: Round, actor: str) -> Reply:
    heading, table = f"**Round {round.number} is done.**", view.table
    report = _report(table, heading, boards.results(table, round), round, actor)
    return replace(report, buttons=offers.to_move_on(view, round))


def _report(table: View, heading: str, lines: list[str], of: Call | Round, actor: str) -> Reply:
    narrators = [each for each in table.reports_to(of.caller) if each != actor]
    heading = " ".join([heading, *map(markup.mention, narrators)])
    return Reply([heading, *lines], pings=narrators, public=True)
