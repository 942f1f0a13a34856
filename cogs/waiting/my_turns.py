"""The reply to `/my turns`: what waits across someone's tables, and what they missed."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from bot.render import boards, hands, log, offers, panel, verbs
from bot.render.markup import clip, dotted, escape, first_lines, listing, name, ordinal, size
from bot.render.message import CONTENT, MOST_BUTTONS, Button, Message
from bot.rules.duties import Duty, Task
from bot.rules.hands import Test
from bot.rules.scenes import Call, Round
from bot.rules.views import Seen, View
from bot.store import overviews
from bot.store.overviews import MyTurns
from bot.store.panels import PanelFacts
from cogs.waiting import catching_up
from cogs.waiting.catching_up import Line, Rank

_IN_PRIVATE = "Something waits for you in private."
_WAITING, _NOTHING = "**Waiting for you**", "Nothing on this server waits for you."
_LEFT_OUT = "-# Not all of it fits here. The log has the rest."
_MOST_LOGS = 5  # the tables whose news is told
_HEADING = 60  # characters, for each of those
_PLACES = 140  # characters, for where the waits that do not fit are
_TO_DO = 700  # characters, for what one round waits for
_ON_EVERY_PANEL = (verbs.OpenSpendPanel.word, verbs.SetLookFirst.word)
_ON_BOARD = (Task.ACT, Task.DEFEND, Task.NEXT_ROUND)  # these are told as a round's


@dataclass(frozen=True)
class _Item:
    """One thing that waits."""

    scene: str
    lines: Sequence[str]
    details: Sequence[str] = ()
    buttons: Sequence[Button] = ()  # beside those of its scene's panel


@dataclass(frozen=True)
class Digest:
    """What there is to say of one table. It is small, so that the table need not be kept."""

    table_id: int
    channel: str
    title: str
    waiting: list[_Item]
    to_rejoin: list[_Item]
    missed: list[Line]
    buttons: dict[str, list[Button]]  # each scene's panel has these
    has_new_entries: bool  # in its journal


def digest(turns: MyTurns) -> Digest:
    view = turns.view
    missed = catching_up.missed(view, turns.missed, turns.theirs, turns.entries)
    missed = [*catching_up.new_in_journal(view, turns.journal), *missed]
    waiting, to_rejoin = list(_items(turns)), list(_rounds_to_rejoin(turns))
    title = view.story.title if view.story else ""
    buttons = {scene: _panel_buttons(facts, view.scene) for scene, facts in turns.panels.items()}
    return Digest(
        view.id, view.home, title, waiting, to_rejoin, missed, buttons, bool(turns.journal)
    )


def _panel_buttons(facts: PanelFacts, here: str) -> list[Button]:
    """A panel also offers what it can reach in other scenes, which here have their own."""
    view = facts.view
    elsewhere = {test.key for test in view.awaited if test.scene != view.scene}
    buttons = [
        button
        for button in panel.present(facts).buttons
        if not isinstance(verbs.read(button.press), verbs.OnCall | verbs.OnHand)
        or button.press.ids[:2] not in elsewhere
    ]
    if view.scene == here:
        return buttons
    return [button.at(view.scene, view.room) for button in buttons]


def present(tables: Sequence[Digest], here: str, *lead: str) -> Message:
    """Return one message, with as much as fits. The table here has its news told first."""
    items = [item for digest in tables for item in digest.waiting]
    items += (item for digest in tables for item in digest.to_rejoin)
    news = sorted(
        (digest for digest in tables if digest.missed), key=lambda digest: digest.channel != here
    )
    return _fitted(
        [*lead, _WAITING if items else _NOTHING], items, news[:_MOST_LOGS], _by_scene(tables), here
    )


def only_what_waits(tables: Sequence[Digest], lead: str) -> Message:
    items = [item for digest in tables for item in digest.waiting]
    return _fitted([lead, _WAITING] if items else [lead], items, [], _by_scene(tables))


def _by_scene(tables: Sequence[Digest]) -> dict[str, list[Button]]:
    return {scene: buttons for digest in tables for scene, buttons in digest.buttons.items()}


def _fitted(
    opening: list[str],
    items: list[_Item],
    news: Sequence[Digest],
    panels: Mapping[str, list[Button]],
    here: str = "",
) -> Message:
    """Where things wait in several scenes, each scene has a number, and so have its buttons."""
    scenes = list(dict.fromkeys(item.scene for item in items))
    is_numbered = len({*scenes, *(panels.keys() & {here})}) > 1
    numbers = {scene: str(n) if is_numbered else "" for n, scene in enumerate(scenes, 1)}
    blocks = [_block(item, place, numbers[item.scene]) for place, item in enumerate(items)]
    ranked = [line for lines in (*blocks, *(digest.missed for digest in news)) for line in lines]
    room = CONTENT - size("\n".join([*opening, _LEFT_OUT])) - _HEADING * len(news) - 1
    room -= (_PLACES + _HEADING) * (len(items) > 1)
    kept = catching_up.that_fit(ranked, room)
    has_room_for_links = size("\n".join(line.linked for line in ranked)) < room

    def shown(lines: list[Line]) -> list[str]:
        return [line.linked if has_room_for_links else line.text for line in lines if line in kept]

    listed = [item for item, block in zip(items, blocks, strict=True) if block[0] in kept]
    lines = [*opening, *(line for block in blocks[: len(listed)] for line in shown(block))]
    if unlisted := items[len(listed) :]:
        places = dict.fromkeys(f"<#{item.scene}>" for item in unlisted)
        lines.append(f"And {len(unlisted)} more, at {' '.join(first_lines(places, _PLACES))}")
    for each in news:
        lines += [f"**Since you last acted at <#{each.channel}>**", *shown(each.missed)]
    logs = [button for digest in news for button in _to_read(digest, several=len(news) > 1)]
    offered = _buttons(listed, numbers, panels, here)[: MOST_BUTTONS - 1 - len(logs)]
    if len(kept) < len(ranked):
        lines.append(_LEFT_OUT)
    return Message(lines, [*offered, *logs])


def _block(item: _Item, place: int, number: str) -> list[Line]:
    """Of many that wait, the last are dropped, and so are the last details."""
    bullet = f"**{number}**" if number else "•"
    main = Line(f"{bullet} <#{item.scene}> · " + "\n".join(item.lines), Rank.WAITS, -place)
    return [main, *(Line(text, Rank.DETAIL, -n) for n, text in enumerate(item.details))]


def _buttons(
    items: list[_Item], numbers: Mapping[str, str], panels: Mapping[str, list[Button]], here: str
) -> list[Button]:
    """Return each scene's buttons. If they are a crowd, each scene's first come first."""
    ranked = []
    for scene in dict.fromkeys([*(item.scene for item in items), here]):
        own = (button for item in items if item.scene == scene for button in item.buttons)
        prefix = f"{numbers[scene]}: " if numbers.get(scene) else ""
        left_out = _ON_EVERY_PANEL if prefix and scene != here else ()
        offered = (
            each for each in (*own, *panels.get(scene, ())) if each.press.verb not in left_out
        )
        for rank, button in enumerate(offered):
            ranked.append((rank, replace(button, label=prefix + button.label)))
    if len(ranked) > MOST_BUTTONS - 1 - _MOST_LOGS:
        ranked.sort(key=lambda each: each[0])
    return [button for _, button in ranked]


def _to_read(news: Digest, *, several: bool) -> Iterator[Button]:
    which = f": {clip(news.title, 30)}" if news.title and several else ""
    yield verbs.OpenLog().button(f"Log{which}", news.table_id)
    if news.has_new_entries:
        yield verbs.OpenJournal().button(f"Journal{which}", news.table_id)


def _items(turns: MyTurns) -> Iterator[_Item]:
    if turns.fall:
        yield _fall_item(turns, turns.fall)
    for round in turns.view.rounds:
        if owed := [duty for duty in turns.owed if duty.round is round and duty.task in _ON_BOARD]:
            yield _round_item(turns, round, owed)
    for duty, link in turns.owed.items():
        if duty.test and duty.task not in _ON_BOARD:
            yield _test_item(turns, duty.test, link)
    for scene in turns.in_private:
        yield _Item(scene, [_IN_PRIVATE])
    for call in turns.calls:
        yield _call_item(turns, call)


def _rounds_to_rejoin(turns: MyTurns) -> Iterator[_Item]:
    for round in overviews.rounds_to_rejoin(turns.view):
        yield _Item(
            round.scene, [f"**Round {round.number}** goes on without you. Acting rejoins it."]
        )


def _fall_item(turns: MyTurns, fell: Seen) -> _Item:
    fall = turns.view.running_story().falls
    line = f"**Doom fell for the {ordinal(fall)} time.** Say what happens · [jump](<{fell.link}>)"
    return _Item(fell.channel, [line], buttons=[offers.for_fall(turns.view, fall)])


def _round_item(turns: MyTurns, round: Round, owed: Sequence[Duty]) -> _Item:
    view, lines, details = turns.view, _note(turns, round.id), []
    if round.finished:
        state = "is done"
        details = [*boards.falls(round), *boards.results(view, round)]
    else:
        state = "waits for you"
        lines += first_lines((_to_do(view, round, duty) for duty in owed), _TO_DO)
    line = f"**Round {round.number}** {state} · [jump](<{turns.owed[owed[0]]}>)"
    return _Item(round.scene, [line, *lines], details)


def _to_do(view: View, round: Round, duty: Duty) -> str:
    """Return an attack on a protagonist, or whom they can act against."""
    if duty.test:
        return hands.awaiting(view, duty.test)
    foes = [f"**{escape(clip(foe.seen_as(), 24))}**" for foe in view.foes_in(round)]
    against = f", against {listing(foes if len(foes) < 5 else [*foes[:3], 'more'])}" * bool(foes)
    return f"**{name(view, duty.who)}** is to act{against}"


def _test_item(turns: MyTurns, test: Test, link: str) -> _Item:
    line = f"{hands.awaiting(turns.view, test)} · [jump](<{link}>)"
    return _Item(test.scene, [line, *_note(turns, test.id)])


def _call_item(turns: MyTurns, call: Call) -> _Item:
    view, made = turns.view, turns.entries.get(call.id)
    return _Item(
        call.scene,
        [dotted(hands.call_heading(view, call), f"#{call.id}", made and f"[jump](<{made.link}>)")],
        [*_note(turns, call.id), *hands.call_results(view, call)],
        [verbs.Dismiss(call.id).button(f"Dismiss #{call.id}", turns.view.id)],
    )


def _note(turns: MyTurns, action: int) -> list[str]:
    entry = turns.entries.get(action)
    return log.note(entry, turns.view.scene) if entry else []
