"""Fresh buttons for all that still matters: at one table, and across someone's tables."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from bot.rules import legal, views
from bot.service.desks import Desk
from bot.store.tables import Kept
from bot.text import boards, calls, hands, log
from bot.text.markup import count
from cogs.ui import offers, verbs
from cogs.ui.buttons import Button
from cogs.ui.reply import Reply

_IN_PRIVATE = "Something waits for you in private."
_MISSED_LINES = 40  # the newest, at one table; /log has the rest


def buttons(kept: Kept, person: str, scene: str) -> list[Button]:
    """What a person can do from this scene. With no person, what anyone can."""
    table, found = kept.view(person), []
    round = table.round_at(scene)
    on_board = legal.to_defend(table, round) if round else []
    if round:
        found += offers.for_round(kept, round)
        found += (
            offers.to_move_on(kept, round) if round.finished or person in table.narrators else []
        )
    near = (
        t for t in table.tests if (t.room == kept.room or t.scene == scene) and t not in on_board
    )
    tests = sorted(
        (test for test in near if not person or table.may_act_for(person, test.who)),
        key=lambda test: person not in table.waits_on(test),
    )
    return [
        *found,
        *offers.for_tests(kept, tests),
        *offers.for_conditions(kept, table.played_by(person)),
    ]


@dataclass(frozen=True)
class _Item:
    """One thing that waits."""

    scene: str
    line: str
    more: Sequence[str] = ()
    buttons: Sequence[Button] = ()


def turns(desks: Sequence[Desk], person: str, here: str, *lead: str) -> Reply:
    """Several things that wait are numbered, and so are their buttons."""
    items: list[_Item] = []
    for desk in desks:
        items += (each for each in _waiting(desk, person, here) if each not in items)
    lines, offered = (
        ["**Waiting for you**" if items else "Nothing on this server waits for you."],
        [],
    )
    for number, item in enumerate(items, 1):
        lines += [
            f"{f'**{number}**' if items[1:] else '•'} <#{item.scene}> · {item.line}",
            *item.more,
        ]
        offered += [offers.named(str(number), each) if items[1:] else each for each in item.buttons]
    missed = (line for desk in desks for line in _missed(desk, person))
    return Reply([*lead, *lines, *missed], offered)


def _waiting(desk: Desk, person: str, here: str) -> Iterator[_Item]:
    kept, table, viewer = desk.kept, desk.kept.view(person), desk.kept.viewer(person)

    def note(id: int) -> list[str]:
        seen = views.seen(kept.table, desk.entries[id], viewer)
        return log.note(seen, here) if seen else []

    def there(found: list[Button], scene: str, room: str) -> list[Button]:
        return found if scene == here else [each.at(scene, room) for each in found]

    for waiting in desk.rounds:
        round = waiting.round
        if not table.round(round.id):
            yield _Item(round.scene, _IN_PRIVATE)
            continue
        if round.finished:
            state, found = "is done", offers.to_move_on(kept, round)
        else:
            state, found = "waits for you", offers.for_round(kept, round, person)
        yield _Item(
            round.scene,
            f"**Round {round.number}** {state} · [jump](<{waiting.link}>)",
            [*note(round.id), *(boards.results(table, round) if round.finished else ())],
            there(found, round.scene, round.room),
        )
    on_boards = [t for each in desk.rounds for t in legal.to_defend(kept.table, each.round)]
    for each in desk.tests:
        test = each.test
        if test not in table.tests:
            yield _Item(test.scene, _IN_PRIVATE)
        elif test not in on_boards:
            line = f"{hands.awaiting(table, test)} · [jump](<{each.link}>)"
            found = there(offers.for_test(kept, test), test.scene, test.room)
            yield _Item(test.scene, line, note(test.id), found)
    for call in desk.calls:
        yield _Item(
            call.scene,
            f"{calls.heading(table, call)} · [jump](<{desk.entries[call.id].link}>)",
            [*note(call.id), *calls.results(table, call)],
            [verbs.Dismiss(call.id).button("Dismiss", kept.id)],
        )


def _missed(desk: Desk, person: str) -> list[str]:
    kept = desk.kept
    lines = log.missed(
        kept.view(person), views.all_seen(kept.table, desk.missed, kept.viewer(person))
    )
    if not lines:
        return []
    earlier = len(lines) - _MISSED_LINES
    more = (
        [f"-# {count(earlier, 'earlier thing')} or more: `/log` there has them."]
        if earlier > 0
        else []
    )
    return [f"**Since you last acted at <#{kept.channel}>**", *more, *lines[-_MISSED_LINES:]]
