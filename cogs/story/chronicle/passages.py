"""What a story's log gives the book: its tests, its turns of fate, its notes, and who was who."""

from dataclasses import dataclass, replace
from datetime import UTC, datetime

from discord.utils import snowflake_time, time_snowflake

from bot.render import turns
from bot.render.recaps import Recap
from bot.rules import events as e
from bot.rules.events import Purpose
from bot.rules.hands import Stage, Test
from bot.rules.record import Pools
from bot.rules.views import Seen
from cogs.story.chronicle.roles import Roles
from cogs.story.chronicle.scenes import Scenes

MOST = 4000  # in one volume

_POSTED_WITHIN = 60  # seconds. Any other message is an old one that was added to, or a late one

Deed = Test | e.AntagonistTested | e.FortuneSpent | e.DoomSpent | e.DoomFell | e.Entered


@dataclass(frozen=True, slots=True)
class Post:
    """A message, or an action's note."""

    moment: int
    scene: str
    text: str
    person: str = ""
    persona: str = ""  # the name that a proxy showed
    files: tuple[str, ...] = ()
    link: str = ""
    is_private: bool = False


@dataclass(frozen=True, slots=True)
class Happening:
    moment: int
    scene: str
    deed: Deed
    is_private: bool = False


Passage = Post | Happening


def moment_at(time: int) -> int:
    return max(time_snowflake(datetime.fromtimestamp(time, UTC)), 0)


def time_at(moment: int) -> int:
    return int(snowflake_time(moment).timestamp())


def moment_of(entry: Seen) -> int:
    """The log counts only seconds, so an action's message places it better among the posts."""
    posted = int(entry.message or 0)
    is_prompt = abs(time_at(posted) - entry.time) <= _POSTED_WITHIN
    return posted if is_prompt else moment_at(entry.time)


class Passages:
    """Gathers the last passages before a moment. Give `add` the whole story, in order."""

    def __init__(self, scenes: Scenes, until: int) -> None:
        self.roles, self.recap = Roles(), Recap()
        self.cast: dict[int, None] = {}  # in order of appearance
        self.kept: dict[object, Passage] = {}  # oldest first. A test is under its key
        self.stop = 0  # there was no room for those before this moment
        self._scenes, self._until, self._moment = scenes, until, 0
        self._placed: dict[turns.Key, str] = {}  # each test's opponent when it was put in place

    def add(self, entry: Seen, _: Pools | None) -> None:
        self.recap.add(entry)
        if entry.undone or not entry.events:
            return
        self._moment = max(moment_of(entry), self._moment + 1)
        self.roles.add(entry, self._moment)
        self.cast |= dict.fromkeys(e.protagonists_in(entry.events))
        scene, is_private = self._scene(entry.channel, entry.room), bool(entry.room)
        if entry.note:
            self._keep(Post(self._moment, scene, entry.note, entry.actor, is_private=is_private))
        for test in e.tests_in(entry.events):
            self._put_test(test)
        is_hidden = entry.channel in self._scenes.hidden
        for deed in filter(None, map(_deed, entry.events)):
            # A fall or an unmasking changes the story for everyone, wherever it was.
            if not is_hidden or isinstance(deed, e.DoomFell | e.Entered):
                self._keep(Happening(self._moment, scene, deed, is_private))

    def _keep(self, passage: Passage, key: turns.Key | None = None) -> None:
        if passage.moment < self._until:
            self.kept[key or object()] = passage
        if len(self.kept) > MOST:
            self.stop = self.kept.pop(next(iter(self.kept))).moment + 1

    def _scene(self, *likeliest: str | None) -> str:
        """Return the first that the asker can see, or "" for the story's main chapter."""
        return next((scene for scene in likeliest if scene and scene in self._scenes.seen), "")

    def _put_test(self, test: Test) -> None:
        """A test sits where it was decided, and reads as it last stood, under that time's names."""
        opponent, key = test.ask.opponent, test.key
        if test.awaited or test.stage is Stage.VOID or test.scene in self._scenes.hidden:
            self.kept.pop(key, None)
            self._placed.pop(key, None)
        elif key not in self._placed:
            self._placed[key] = opponent.name if opponent else ""
            scene = self._scene(test.scene, test.room)
            self._keep(Happening(self._moment, scene, test, bool(test.room)), key)
        elif isinstance(placed := self.kept.get(key), Happening):
            self.kept[key] = replace(placed, deed=against(test, self._placed[key]))


def against(test: Test, name: str) -> Test:
    """Return a test with any opponent under this name."""
    opponent = test.ask.opponent and replace(test.ask.opponent, name=name)
    return replace(test, ask=replace(test.ask, opponent=opponent)).announce(test.announced)


def _deed(event: e.Event) -> Deed | None:
    """Return what belongs in a book, beside a protagonist's own test. The rest is bookkeeping."""
    match event:
        case e.SecretlyTested(test):  # a player sees one only once it is revealed
            return test
        case e.AntagonistTested() | e.DoomFell():
            return event
        case e.Entered() if event.was:
            return event
        case e.FortuneSpent(purpose=Purpose.GIFT) | e.DoomSpent(purpose=Purpose.GIFT):
            return event
    return None
