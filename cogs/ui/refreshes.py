"""Which older messages an action has overtaken, and what each should now say."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from bot.rules import events as e
from bot.rules import views
from bot.rules.hands import Stage
from bot.rules.scenes import Call, Round
from bot.rules.table import Table
from bot.rules.views import Viewer
from bot.service.play import Done
from bot.text import hands, log
from cogs.ui import standing
from cogs.ui.reply import Reply


@dataclass(frozen=True)
class Refresh:
    action: int  # whose message it is
    reply: Reply | None  # None takes only its buttons away
    report: bool = False  # it is the action's report, not its own message
    scene: str = ""  # where a report is, which may not be where its action was
    link: bool = False  # it shrinks to a line, which ends with a link to the newer message


def of(done: Done) -> list[Refresh]:
    """At most one for each message, the last reason winning."""
    found = (*_rounds(done), *_calls(done), *_hands(done), *_undone(done))
    unique = {(each.action, each.report): each for each in found}
    return [each for each in unique.values() if each.action != done.entry.id]


def _on_board(table: Table, round: Round) -> object:
    fighters = [*(table.protagonist(part.who) for part in round.parts), *table.foes_in(round)]
    seen = [each.sighting(round.room) for each in table.foes_in(round)]
    marks = [(each.name, each.conditions) for each in fighters]
    return (
        round,
        table.defences(round),
        [each for each in table.tracks if each.room in ("", round.room)],
        marks,
        seen,
        [each.player for each in table.protagonists],
    )


def _rounds(done: Done) -> Iterator[Refresh]:
    kept = done.kept
    for round in kept.table.rounds:
        was = done.before.round(round.id)
        if round.id == done.entry.id or e.is_secret(done.entry.events):
            continue
        if not was or _on_board(done.before, was) != _on_board(kept.table, round):
            yield Refresh(round.id, standing.board(kept, round, done.earlier[round.id]))
            if round.finished:
                report = standing.round_report(kept, round, "")
                yield Refresh(round.finished, report, True, round.scene)
            elif was and was.finished:
                yield Refresh(was.finished, None, True, round.scene)
    for round in done.before.rounds:
        if not kept.table.round(round.id):
            board = standing.board(replace(kept, table=done.before), round, done.earlier[round.id])
            yield Refresh(round.id, standing.closed(board, "This round is over."))
            if round.finished:
                yield Refresh(round.finished, None, True, round.scene)


def _has_message(done: Done, call: Call) -> bool:
    """The attacks that a round opens with are told on its board."""
    entry = done.earlier.get(call.id)
    return bool(
        entry and entry.events and not any(isinstance(x, e.RoundOpened) for x in entry.events)
    )


def _calls(done: Done) -> Iterator[Refresh]:
    kept = done.kept
    handed_over = any(isinstance(event, e.PlayerChanged) for event in done.entry.events)
    for call in kept.table.calls:
        was = done.before.call(call.id)
        if _has_message(done, call) and (not was or was.tests != call.tests or handed_over):
            yield Refresh(call.id, standing.call(kept, call, done.earlier[call.id]))
            if call.finished and call.tests[1:] and not call.round:
                yield Refresh(call.finished, standing.call_report(kept, call, ""), True, call.scene)
    for call in done.before.calls if kept.table.story is None else ():
        if call.out and _has_message(done, call):
            shown = standing.call(replace(kept, table=done.before), call, done.earlier[call.id])
            yield Refresh(call.id, standing.closed(shown, "The story ended first."))


def _hands(done: Done) -> Iterator[Refresh]:
    """A hand has one message. When it is shown anew, the old one shrinks."""
    shown, story = {t.key: t for t in e.tests_in(done.entry.events)}, done.kept.table.story
    for was in done.before.tests:
        action = was.shown or was.revision
        if action == was.since and not was.hand:
            continue  # that is its call's message, or its round's board
        now = shown.get(was.key)
        if now and was.hand:
            line = hands.headline(views.view(done.before, Viewer("", was.room)), was)
            void = now.stage is Stage.VOID
            yield _shrunk(action, line, "cancelled" if void else "")
        elif now or (
            was.live and not (story and (t := story.test(*was.key)) and t.stage is was.stage)
        ):
            yield Refresh(action, None)


def _shrunk(action: int, line: str, fate: str) -> Refresh:
    line = f"-# ~~{line}~~ · {fate}" if fate else f"-# {line}"
    return Refresh(action, Reply([line]), link=True)


def _undone(done: Done) -> Iterator[Refresh]:
    if done.undid is None:
        return
    viewer = Viewer("", done.undid.room or "")
    if seen := views.seen(done.kept.table, replace(done.undid, undone=True), viewer):
        yield _shrunk(seen.id, log.gist(views.view(done.before, viewer), seen), "undone")
    if done.undid.report:
        yield Refresh(done.undid.id, Reply(["-# ~~All were done.~~ · undone"]), report=True)
