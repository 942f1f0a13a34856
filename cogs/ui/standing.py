"""The messages that are kept up to date: a call's, a round's board, and the reports of both."""

from dataclasses import replace

from bot.rules import events as e
from bot.rules import legal, views
from bot.rules.pings import players_of
from bot.rules.record import Entry
from bot.rules.scenes import Call, Round
from bot.rules.views import Seen, Viewer
from bot.store.tables import Kept
from bot.text import boards, calls, events, hands, log, markup
from cogs.ui import offers, verbs
from cogs.ui.reply import CONTENT, Reply


def _seen(kept: Kept, entry: Entry) -> Seen:
    return views.seen(kept.table, entry, Viewer("", entry.room or "")) or Seen(entry)


def call(kept: Kept, call: Call, entry: Entry) -> Reply:
    """`entry` is the action that made it."""
    table, out = replace(kept, room=call.room).view(), calls.waited_for(call)
    asked, party = hands.call(table, list(call.tests)), len(call.tests) > 1
    lines = [*asked, *log.note(_seen(kept, entry), call.scene), *calls.results(table, call)]
    offered = offers.for_party(kept, call.id) if party else []
    if not party and not call.tests[0].hand:
        offered = offers.for_test(kept, call.tests[0])
    ending = calls.still_out(table, out, names=party)
    return Reply(lines, offered, ending, players_of(table, out), public=True)


def board(kept: Kept, round: Round, entry: Entry) -> Reply:
    """`entry` is the action that opened it, with whatever damage was marked then."""
    table, seen = replace(kept, room=round.room).view(), _seen(kept, entry)
    marked = tuple(
        x for x in seen.events if isinstance(x, e.ConditionChanged | e.Exited | e.Entered)
    )
    told = markup.first_lines((line.rstrip(".") for line in events.word(table, marked)), 200)
    # In a crowd, the note gives way to the lines that play depends on. /log has all of it.
    crowd = len(round.parts) + len(round.foes) > 12
    noted = Seen(replace(seen, note=markup.clip(seen.note, 80))) if crowd else seen
    lines = [f"### Round {round.number}", *log.note(noted, round.scene)]
    lines += [f"-# {markup.dotted(*told)}"] if told else []
    ending = boards.still_out(table, round)
    room = CONTENT - 200 - markup.size("\n".join([*lines, *ending]))  # 200 for what is added once
    offered = offers.for_round(kept, round)
    if any(table.protagonist(part.who).conditions for part in round.parts):
        offered.append(verbs.Wounds().button("Reduce damage", kept.id))
    out = players_of(table, legal.to_move(table, round))
    return Reply([*lines, *boards.lines(table, round, room)], offered, ending, out, public=True)


def closed(reply: Reply, why: str) -> Reply:
    return replace(reply, buttons=(), ending=[f"-# {why}"], pings=())


def _to(people: list[str]) -> list[str]:
    return [" ".join(map(markup.mention, people))] if people else []


def call_report(kept: Kept, call: Call, actor: str) -> Reply:
    table = replace(kept, room=call.room).view()
    people = [each for each in table.reports_to(call.caller) if each != actor]
    heading = " ".join([calls.heading(table, call), *_to(people)])
    return Reply([heading, *calls.results(table, call)], pings=people, public=True)


def round_report(kept: Kept, round: Round, actor: str) -> Reply:
    table = replace(kept, room=round.room).view()
    people = [each for each in table.reports_to(round.caller) if each != actor]
    heading = " ".join([f"**Round {round.number} is done.**", *_to(people)])
    lines = [heading, *boards.results(table, round)]
    return Reply(lines, offers.to_move_on(kept, round), pings=people, public=True)
