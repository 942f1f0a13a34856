"""Finding a table's stories in its log, and reading one through."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace

from bot.rules import events as e
from bot.rules import views
from bot.rules.journal import JournalEntry
from bot.rules.record import Entry
from bot.rules.views import Seen, View, Viewer
from bot.store import actions, journal, log_walk, notes, tables
from bot.store.log_walk import LogWalk, Reader
from bot.store.notes import Notes
from bot.store.store import Store


@dataclass(frozen=True)
class ToldStory:
    title: str
    start: Seen
    end: Seen | None = None  # None while it runs
    next: int = actions.NEWEST  # the action that began the one after it

    @property
    def id(self) -> int:
        return self.start.id


@dataclass(frozen=True)
class Keepsakes:
    """What lies beside a story's log, as the table stood when that was read."""

    view: View
    notes: Mapping[int, Notes]  # by protagonist
    journal: list[JournalEntry]


async def told(store: Store, view: View) -> list[ToldStory]:
    """Return a table's stories, oldest first."""
    async with store.database.snapshot() as db:
        table = (await tables.require(db, view.id)).table
        entries = [store.linked(view.id, each) for each in await actions.story_ends(db, view.id)]
    stories: list[ToldStory] = []
    for entry in views.all_seen(table, reversed(entries), Viewer()):
        for event in entry.events:
            if isinstance(event, e.StoryStarted):
                stories[-1:] = [replace(last, next=entry.id) for last in stories[-1:]]
                stories.append(ToldStory(event.title, entry))
            elif isinstance(event, e.StoryEnded) and stories:
                stories[-1] = replace(stories[-1], end=entry)
    return stories


async def scenes_and_people(
    store: Store, view: View, story: ToldStory
) -> tuple[list[str], set[str]]:
    """Return the channels that the log names for a story, and all who were ever at the table."""
    async with store.database.snapshot() as db:
        scenes = await actions.scenes_between(db, view.id, story.id, story.next)
        return scenes, await tables.people_of(db, view.id)


async def read_running(store: Store, view: View, add: Callable[[Seen], None]) -> None:
    """Pass each action of the running story that the viewer may see to `add`, with no notes."""
    async with store.database.snapshot() as db:
        table = (await tables.require(db, view.id)).table
        walk = LogWalk(table, view.viewer, lambda seen, _: add(seen), lambda _: False)
        await log_walk.read(store, db, view.id, view.running_story().id, view.counter, walk.add)


async def read_from_scenes(
    store: Store, table: int, story: ToldStory, scenes: Collection[str], reader: Reader
) -> Keepsakes:
    """Pass a story to a reader, as a player knows it who has been in just these scenes."""
    viewer = Viewer(other_rooms=frozenset(scenes))

    def shows_note(entry: Entry) -> bool:
        return entry.channel in scenes or entry.note_at in scenes

    async with store.database.snapshot() as db:
        stored = await tables.require(db, table)
        walk = LogWalk(stored.table, viewer, reader, shows_note)
        last = story.end.id if story.end else min(stored.counter, story.next - 1)
        await log_walk.read(store, db, table, story.id, last, walk.add)
        entries = await journal.since(db, views.view(stored.table, viewer, table))
        return Keepsakes(
            stored.view(),
            await notes.of_each(db, table, [each.id for each in stored.table.protagonists]),
            [entry for entry in entries.values() if entry.action < story.next],
        )
