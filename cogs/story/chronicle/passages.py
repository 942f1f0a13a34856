"""What a story's log gives the book: its tests, its turns of fate, its notes, and who was who."""

from bisect import bisect
from collections import defaultdict
from dataclasses import dataclass, replace

from bot.render import turns
from bot.render.recaps import Recap
from bot.rules import events as e
from bot.rules.events import Purpose
from bot.rules.hands import Stage, Test
from bot.rules.record import Pools
from bot.rules.views import Seen
from cogs.story.chronicle.scenes import Scenes

MOST = 4000  # in one volume
NARRATOR = 0  # as a role. Any other is a protagonist's id

_EPOCH = 1420070400  # Discord's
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
    return max(time - _EPOCH, 0) * 1000 << 22


def time_at(moment: int) -> int:
    return (moment >> 22) // 1000 + _EPOCH


def moment_of(entry: Seen) -> int:
    """The log counts only seconds, so an action's message places it better among the posts."""
    posted = int(entry.message or 0)
    is_prompt = abs(time_at(posted) - entry.time) <= _POSTED_WITHIN
    return posted if is_prompt else moment_at(entry.time)


class Roles:
    """Whom each person spoke as through a story, as far as their actions tell."""

    def __init__(self) -> None:
        self._changes: dict[str, list[tuple[int, int]]] = defaultdict(list)  # moments and roles
        self._narrating: set[str] = set()

    def add(self, entry: Seen, moment: int) -> None:
        is_own = not any(isinstance(event, e.StoodIn) for event in entry.events)
        if is_own and (who := turns.whose(entry)):
            self._take(entry.actor, moment, who)
        for event in entry.events:
            match event:
                case e.StoryStarted():
                    self._take(entry.actor, moment, NARRATOR)
                case e.NarratorChanged(person, removed):
                    self._take(person, moment, NARRATOR)
                    if removed:
                        self._narrating.discard(person)
                case e.Joined(who):
                    self._take(entry.actor, moment, who)
                case e.PlayerChanged(who, person):
                    self._take(person, moment, who)

    def _take(self, person: str, moment: int, role: int) -> None:
        """A narrator who also plays still narrates."""
        changes = self._changes[person]
        if person not in self._narrating and (not changes or changes[-1][1] != role):
            changes.append((moment, role))
        if role == NARRATOR:
            self._narrating.add(person)

    def at(self, person: str, moment: int) -> int | None:
        """Return a person's role then, or the first that they took. None if they took none."""
        changes = self._changes.get(person) if person else None
        if not changes:
            return None
        return changes[max(bisect(changes, moment, key=lambda change: change[0]) - 1, 0)][1]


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
            ask = replace(test.ask, opponent=opponent and replace(opponent, name=self._placed[key]))
            as_named = replace(test, ask=ask).announce(test.announced)
            self.kept[key] = replace(placed, deed=as_named)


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
