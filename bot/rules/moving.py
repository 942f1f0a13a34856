"""Moving play: an imported table to its new channel, and a round into a room."""

from collections.abc import Sequence
from dataclasses import replace

from bot.rules.hands import Test
from bot.rules.record import Entry
from bot.rules.table import Table


def is_open(entry: Entry, home: str) -> bool:
    """Return whether an entry's note was public. In format 1, only those made at `home` count."""
    return entry.room == "" or (entry.room is None and entry.channel == home)


def move_notes(log: Sequence[Entry], home: str, scene: str) -> list[Entry]:
    """Return the log with its public notes moved from the channel `home` to `scene`."""
    moving = (each.note and (each.note_at or is_open(each, home)) for each in log)
    return [replace(e, note_at=scene) if moves else e for e, moves in zip(log, moving, strict=True)]


def move_table(table: Table, scene: str) -> Table:
    """Return the table with its public tests and calls, and its newest public round, in `scene`.

    Private tests and calls stay where they were. A scene holds one round, so the rest are dropped.
    """
    story = table.story
    if story is None:
        return table

    def moved(tests: tuple[Test, ...]) -> tuple[Test, ...]:
        return tuple(t if t.room else replace(t, scene=scene).announce(t.announced) for t in tests)

    rounds = [
        replace(r, scene=scene, parts=tuple(replace(p, actions=moved(p.actions)) for p in r.parts))
        for r in sorted((r for r in story.rounds if not r.room), key=lambda r: r.id)[-1:]
    ]
    calls = (
        replace(
            call,
            scene=call.scene if call.room else scene,
            tests=moved(call.tests),
            round=call.round if call.round in [r.id for r in rounds] else 0,
        )
        for call in story.calls
    )
    story = replace(story, tests=moved(story.tests), calls=tuple(calls), rounds=tuple(rounds))
    tracks = (each if each.room else replace(each, scene="") for each in story.tracks)
    antagonists = (
        replace(each, seen=tuple(replace(sighting, scene="") for sighting in each.seen))
        for each in table.antagonists
    )
    return replace(
        table, antagonists=tuple(antagonists), story=replace(story, tracks=tuple(tracks))
    )


def into_room(table: Table, scene: str, room: str) -> Table:
    """Return the table with a scene's round in private, if the scene has become so since."""
    round = table.round_at(scene) if room else None
    if round is None or round.room:
        return table

    def moved(tests: tuple[Test, ...]) -> tuple[Test, ...]:
        return tuple(
            replace(t, room=room).announce(t.announced) if t.scene == scene else t for t in tests
        )

    parts = tuple(replace(part, actions=moved(part.actions)) for part in round.parts)
    rounds = (replace(r, room=room, parts=parts) if r is round else r for r in table.rounds)
    calls = (
        replace(call, room=room, tests=moved(call.tests)) if call.scene == scene else call
        for call in table.calls
    )
    tracks = (replace(each, room=room) if each.scene == scene else each for each in table.tracks)
    story = replace(table.running_story(), tests=moved(table.tests), tracks=tuple(tracks))
    return replace(table, story=replace(story, calls=tuple(calls), rounds=tuple(rounds)))
