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
    moving = (entry.note and (entry.note_at or is_open(entry, home)) for entry in log)
    return [
        replace(entry, note_at=scene) if moves else entry
        for entry, moves in zip(log, moving, strict=True)
    ]


def move_table(table: Table, scene: str) -> Table:
    """Return the table with its public tests and calls, and its newest public round, in `scene`.

    Private tests and calls stay where they were. A scene holds one round, so the rest are dropped.
    """
    story = table.story
    if story is None:
        return table

    def moved(tests: tuple[Test, ...]) -> tuple[Test, ...]:
        return tuple(
            test if test.room else replace(test, scene=scene).announce(test.announced)
            for test in tests
        )

    rounds = [
        replace(
            round,
            scene=scene,
            parts=tuple(replace(part, actions=moved(part.actions)) for part in round.parts),
            carried=moved(round.carried),
        )
        for round in sorted(
            (round for round in story.rounds if not round.room), key=lambda round: round.id
        )[-1:]
    ]
    calls = (
        replace(
            call,
            scene=call.scene if call.room else scene,
            tests=moved(call.tests),
            round=call.round if call.round in [round.id for round in rounds] else 0,
        )
        for call in story.calls
    )
    story = replace(story, tests=moved(story.tests), calls=tuple(calls), rounds=tuple(rounds))
    tracks = (track if track.room else replace(track, scene="") for track in story.tracks)
    antagonists = (
        replace(antagonist, seen=tuple(replace(sighting, scene="") for sighting in antagonist.seen))
        for antagonist in table.antagonists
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
            replace(test, room=room).announce(test.announced) if test.scene == scene else test
            for test in tests
        )

    parts = tuple(replace(part, actions=moved(part.actions)) for part in round.parts)
    rounds = (
        replace(other, room=room, parts=parts, carried=moved(round.carried))
        if other is round
        else other
        for other in table.rounds
    )
    calls = (
        replace(call, room=room, tests=moved(call.tests)) if call.scene == scene else call
        for call in table.calls
    )
    tracks = (
        replace(track, room=room) if track.scene == scene else track for track in table.tracks
    )
    story = replace(table.running_story(), tests=moved(table.tests), tracks=tuple(tracks))
    return replace(table, story=replace(story, calls=tuple(calls), rounds=tuple(rounds)))
