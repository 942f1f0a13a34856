"""Tracks: a narrator's counters, for a ritual or a chase."""

from dataclasses import replace

from bot.rules import limits
from bot.rules.errors import RuleError
from bot.rules.events import TrackChanged
from bot.rules.names import check_new, fold
from bot.rules.scenes import Track
from bot.rules.turn import Turn


def _find(turn: Turn, name: str) -> Track | None:
    here = turn.table.tracks_within_reach(turn.actor.scene, turn.actor.room)
    return next((track for track in here if fold(track.name) == fold(name)), None)


def advance(turn: Turn, name: str, add: int = 0, of: int | None = None) -> None:
    """Make a track or change it. It may run past its end: the narrator says what that means."""
    turn.require_narrator()
    tracks, old = turn.story.tracks, _find(turn, name)
    if old is None and len(tracks) >= limits.TRACKS:
        raise RuleError(f"A story keeps {limits.TRACKS} tracks. Remove one first.")
    taken = (
        each.name for each in turn.table.tracks_within_reach(turn.actor.scene, turn.actor.room)
    )
    before = old or Track(check_new(name, taken, "tracks"), room=turn.actor.room)
    count = limits.TRACK.clamp(before.count + limits.TRACK_STEP.check(add))
    track = replace(before, count=count, of=before.of if of is None else limits.TRACK.check(of))
    track = replace(track, scene=turn.actor.scene)
    if track == old:
        raise RuleError(f"{{}} stays at {count}. Give `add` to move it.", track.name)
    tracks = tuple(track if each is old else each for each in tracks) if old else (*tracks, track)
    turn.story = replace(turn.story, tracks=tracks)
    turn.events.append(TrackChanged(track.name, before.count, count, track.of, removed=False))


def remove(turn: Turn, name: str) -> None:
    turn.require_narrator()
    old = _find(turn, name)
    if old is None:
        raise RuleError("There is no track called “{}” here. `/status` lists them.", name)
    turn.story = replace(turn.story, tracks=tuple(t for t in turn.story.tracks if t is not old))
    turn.events.append(TrackChanged(old.name, old.count, old.count, old.of, removed=True))
