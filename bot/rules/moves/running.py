"""Running a table: its stories, narrators and settings, and taking an action back."""

from dataclasses import replace

from bot.rules import events as e
from bot.rules import limits, tokens
from bot.rules.cards import SUITS
from bot.rules.errors import RuleError
from bot.rules.events import NarratorChanged, SettingsChanged, StoryEnded, StoryStarted
from bot.rules.moves import stage
from bot.rules.names import check_distinct, check_name, check_text, fold
from bot.rules.record import Entry
from bot.rules.table import Settings, Story, Table
from bot.rules.turn import Turn


def start_story(turn: Turn, title: str = "") -> None:
    if turn.table.story:
        raise RuleError(
            "A story is already running here. `/join` it, or a narrator can `/story end` it. "
            "`/table narrator` changes who narrates."
        )
    if _vacant(turn):
        appoint(turn, turn.actor.person)
    turn.require_narrator()
    stage.clear(turn)
    turn.story = Story(turn.id, check_text(title, "A title", limits.TITLE))
    for protagonist in turn.table.seated:
        tokens.deal(turn, protagonist.id)
    turn.events.append(StoryStarted(turn.story.title, len(turn.story.seats)))


def end_story(turn: Turn) -> None:
    turn.require_narrator()
    story = turn.story
    dropped = sum(not test.room for test in turn.table.awaited)  # private ones go untold
    tracks = tuple(replace(track, scene="") for track in story.tracks if not track.room)
    turn.events.append(StoryEnded(story.id, story.title, story.falls, dropped, tracks))
    stage.clear(turn)
    turn.table = replace(turn.table, story=None)


def _vacant(turn: Turn) -> bool:
    """Return whether the actor may narrate: nobody does, and they play here or nobody plays."""
    table = turn.table
    return not table.narrators and bool(table.played_by(turn.actor.person) or not table.seated)


def appoint(turn: Turn, person: str, *, remove: bool = False) -> None:
    if not turn.actor.manager and not _vacant(turn):
        turn.require_narrator()
    narrators = turn.table.narrators
    if remove != (person in narrators):
        state = "not" if remove else "already"
        raise RuleError(f"They are {state} a narrator here. `/status` lists the narrators.")
    narrators = tuple(n for n in narrators if n != person) if remove else (*narrators, person)
    if not narrators:
        raise RuleError("A table needs a narrator. Appoint another first.")
    if len(narrators) > limits.NARRATORS:
        raise RuleError(f"A table can have {limits.NARRATORS} narrators. Remove one first.")
    turn.table = replace(turn.table, narrators=narrators)
    turn.events.append(NarratorChanged(person, remove))


def adopt(turn: Turn) -> None:
    """Make the importer of a table its narrator, in place of the newest if there is no room."""
    kept = turn.table.narrators[: limits.NARRATORS - 1]
    turn.table = replace(turn.table, narrators=(*kept, turn.actor.person))
    turn.events.append(NarratorChanged(turn.actor.person, removed=False))


def check_settings(settings: Settings) -> None:
    limits.BASE_CARDS.check(settings.base_cards)
    limits.REMIND_AFTER.check(settings.remind_after)
    check_distinct((check_name(name) for name in settings.qualities), "Qualities")
    for suit, name in zip(SUITS, settings.qualities, strict=True):
        if any(fold(name) in (other, other[:-1]) for other in SUITS if other is not suit):
            raise RuleError(f"“{{}}” is another suit, so it cannot name {suit}. Pick again.", name)


def configure(turn: Turn, settings: Settings) -> None:
    turn.require_narrator()
    check_settings(settings)
    turn.events.append(SettingsChanged(turn.table.settings, settings))
    turn.table = replace(turn.table, settings=settings)


def is_undoable(events: e.Events) -> bool:
    """Return whether an action can be undone. Changes of narrator, player or place cannot."""
    lasting = e.NarratorChanged | e.PlayerChanged | e.MarkedAway | e.Linked | e.Undone
    return not all(isinstance(event, lasting) for event in events)


def is_theirs_to_undo(entry: Entry, person: str) -> bool:
    """Return whether a player may undo an action: their own, unless it let them see a card."""
    return entry.actor == person and not any(isinstance(event, e.Drew) for event in entry.events)


def undo(turn: Turn, entry: Entry, before: Table) -> None:
    now, secret = turn.table, e.is_secret(entry.events)
    # A secret action changes only antagonists, and a player's own never does. So a player's undo
    # can pass over secret actions, and its refusal cannot betray them.
    if secret:
        turn.table = replace(now, antagonists=before.antagonists)
    else:
        players = {protagonist.id: protagonist.player for protagonist in now.protagonists}
        cast = (
            replace(protagonist, player=players.get(protagonist.id, protagonist.player))
            for protagonist in before.protagonists
        )
        antagonists = before.antagonists if turn.narrating else now.antagonists
        turn.table = replace(
            before, narrators=now.narrators, protagonists=tuple(cast), antagonists=antagonists
        )
    # It is told as widely as any part of the action was.
    rooms = (event.audience(entry.room or "") for event in entry.events)
    room = min((room for room in rooms if room is not None), default="")
    turn.events.append(e.Undone(entry.id, secret, room))
