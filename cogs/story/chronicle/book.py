"""Setting passages as a book: who speaks each, which chapter it is in, and where a volume ends."""

from base64 import b64encode
from dataclasses import dataclass
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from bot.render import journal
from bot.render.art import shapes
from bot.render.markup import SIGNS, clip
from bot.rules.cards import face
from bot.rules.events import DoomFell, Entered
from bot.rules.record import link_to
from bot.store.stories import Keepsakes, ToldStory
from cogs.story.chronicle import deeds, prose
from cogs.story.chronicle.passages import Passage, Passages, Post, time_at
from cogs.story.chronicle.posts import Reading
from cogs.story.chronicle.roles import NARRATOR
from cogs.story.chronicle.scenes import Scenes

_CONCEPT = 280  # characters of a protagonist's Notes, in the cast
_AROUND_A_PART = 120  # bytes, for who speaks it
_NUMERALS = {"C": 100, "XC": 90, "L": 50, "XL": 40, "X": 10, "IX": 9, "V": 5, "IV": 4, "I": 1}


@dataclass(frozen=True)
class Speaker:
    name: str
    portrait: int = 0  # the id of a protagonist who has one
    is_narrator: bool = False


@dataclass(frozen=True)
class Part:
    passage: Passage
    html: Markup
    speaker: Speaker | None = None


@dataclass(frozen=True)
class Chapter:
    title: str
    channel: str  # its name in Discord, or "" if the asker cannot see that
    link: str
    is_private: bool
    dates: str
    parts: list[Part]


@dataclass(frozen=True)
class Volume:
    html: bytes
    has_private_parts: bool
    stop: int  # the moment before which an earlier volume has more, or 0


def roman(number: int) -> str:
    numeral = ""
    for letters, value in _NUMERALS.items():
        times, number = divmod(number, value)
        numeral += letters * times
    return numeral


def _dates(first: int, last: int) -> str:
    """Return a span of days, as in "3 to 9 March 2027"."""
    start, end = prose.date(first).split(), prose.date(last).split()
    if start == end:
        return " ".join(end)
    kept = 1 if start[1:] == end[1:] else 2 if start[2] == end[2] else 3
    return f"{' '.join(start[:kept])} to {' '.join(end)}"


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=PackageLoader(__package__, "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    raven = " ".join(f"{x * 50 + 50:.0f},{y * 50 + 50:.0f}" for x, y in shapes.RAVEN)
    templates.globals |= {"raven": raven, "signs": SIGNS, "face": face}
    templates.filters |= {"roman": roman, "base64": lambda data: b64encode(data).decode()}
    return templates


@dataclass
class Book:
    story: ToldStory
    until: int  # the moment at which this volume ends, or 0 if it is the last
    guild: str
    scenes: Scenes
    passages: Passages
    reading: Reading
    keepsakes: Keepsakes

    def __post_init__(self) -> None:
        self.view = view = self.keepsakes.view
        self.cast = {each.id: each for each in view.protagonists}
        self.names = {
            **self.reading.names,
            **{id: scene.name for id, scene in self.scenes.seen.items() if scene.name},
            **{person: journal.called(view, person) for person in view.people},
        }
        self.macros = vars(_templates().get_template("parts.html").module)

    def bind(self, most_bytes: int, now: int) -> Volume:
        """Return as much as one volume holds, of which `most_bytes` go to the chapters."""
        parts, cut = self._last_parts(most_bytes)
        chapters, stop = self._chapters(parts), max(cut, self.reading.stop)
        end = time_at(self.until) if self.until else self.story.end.time if self.story.end else now
        entries = [] if self.until else self.keepsakes.journal
        recap = [] if self.until else self.passages.recap.lines(self.view, end)
        book = _templates().get_template("book.html")
        html = book.render(
            title=self.story.title or "An untitled story",
            span=_dates(time_at(cut) if cut else self.story.start.time, end),
            stop=stop and prose.date(min(time_at(stop), now)),
            goes_on=bool(self.until),
            is_running=self.story.end is None,
            lacks_posts=self.reading.is_blanked or bool(self.reading.unread),
            cast=self._cast(),
            chapters=chapters,
            journal=[(entry, self._html(prose.without_asides(entry.text))) for entry in entries],
            recap=list(map(_recap_line, recap)),
            inline=self._inline,
        )
        is_private = any(chapter.is_private for chapter in chapters)
        is_private = is_private or any(entry.room for entry in entries)
        return Volume(html.encode(), is_private, stop)

    def _last_parts(self, most_bytes: int) -> tuple[list[Part], int]:
        """Return those that fit, oldest first, and the moment before which there was no room."""
        cut = max(self.passages.stop, self.reading.stop if self.reading.is_full else 0)
        parts, size = list[Part](), 0
        everything = [*self.passages.kept.values(), *self.reading.posts]
        for passage in sorted(everything, key=_order)[::-1]:
            if size > most_bytes and passage.moment < parts[-1].passage.moment:
                cut = max(cut, parts[-1].passage.moment)
            if passage.moment < cut:
                break
            if part := self._part(passage):
                parts.append(part)
                size += len(part.html.encode()) + _AROUND_A_PART
        return parts[::-1], cut

    def _html(self, text: str) -> Markup:
        return prose.html(text, self.names)

    def _inline(self, text: str) -> Markup:
        return prose.inline(text, self.names)

    def _cast(self) -> list[dict[str, object]]:
        seated = [] if self.story.end else [each.id for each in self.view.seated]
        members: list[dict[str, object]] = []
        for id in dict.fromkeys([*self.passages.cast, *seated]):
            if id in self.cast:  # or else they have been erased
                notes = self.keepsakes.notes.get(id)
                concept = clip(notes.text.splitlines()[0], _CONCEPT) if notes and notes.text else ""
                portrait = notes.portrait if notes else b""
                name = self.cast[id].name
                members.append({"id": id, "name": name, "concept": concept, "portrait": portrait})
        return members

    def _part(self, passage: Passage) -> Part | None:
        """Return None for a post that is left out."""
        if not isinstance(passage, Post):
            return Part(passage, self.macros["happening"](deeds.tell(self.view, passage.deed)))
        text, speaker = prose.without_asides(passage.text), self._speaker(passage)
        if speaker is None or not (text or (passage.files and not passage.text)):
            return None
        return Part(passage, self.macros["post"](self._html(text), passage), speaker)

    def _speaker(self, post: Post) -> Speaker | None:
        """Return None for one who has no part in the story, or has been erased from it."""
        if post.persona:
            namesakes = self.view.protagonists_named(post.persona)
            return Speaker(post.persona, self._portrait(namesakes[0].id) if namesakes else 0)
        role = self.passages.roles.at(post.person, post.moment)
        if role is None:
            role = self._present_role(post.person)
        if role == NARRATOR:
            return Speaker("The narrator", is_narrator=True)
        if role is None or role not in self.cast:
            return None
        self.passages.cast[role] = None
        return Speaker(self.cast[role].name, self._portrait(role))

    def _present_role(self, person: str) -> int | None:
        """For one whose actions do not tell. Whoever began the story has a role already."""
        if seated := self.view.played_by(person):
            return seated[0].id
        if person in self.view.narrators:
            return NARRATOR
        return next((id for id, each in self.cast.items() if each.player == person), None)

    def _portrait(self, id: int) -> int:
        notes = self.keepsakes.notes.get(id)
        return id if notes and notes.portrait and id in self.passages.cast else 0

    def _chapters(self, parts: list[Part]) -> list[Chapter]:
        """A scene is one chapter, unless it would run on past an unmasking in a later one."""
        ended: list[tuple[str, list[Part]]] = []
        running: dict[str, list[Part]] = {}
        for part in parts:
            scene = part.passage.scene or self.view.home
            running.setdefault(scene, []).append(part)
            if not isinstance(part.passage, Post) and isinstance(part.passage.deed, Entered):
                above = list(running)[: list(running).index(scene)]
                ended += ((each, running.pop(each)) for each in above)
        return [self._chapter(*each) for each in (*ended, *running.items())]

    def _chapter(self, id: str, parts: list[Part]) -> Chapter:
        scene = self.scenes.seen.get(id)
        name = scene.name if scene else ""
        title = name if scene and scene.is_thread else name.replace("-", " ").replace("_", " ")
        is_private = bool(scene and scene.is_private) or any(x.passage.is_private for x in parts)
        dates = _dates(time_at(parts[0].passage.moment), time_at(parts[-1].passage.moment))
        return Chapter(
            title or "The story", name, link_to(self.guild, id), is_private, dates, parts
        )


def _recap_line(line: str) -> tuple[str, str]:
    """Return the class of a line that was worded for Discord, and its words."""
    if line.startswith("• "):
        return "record", line.removeprefix("• ").replace("** · ", "** ", 1)
    return "file" if line.startswith("-# ") else "", line.removeprefix("-# ")


def _order(passage: Passage) -> tuple[int, int]:
    """Of what one action did, its note comes first and a fall of Doom last."""
    if isinstance(passage, Post):
        return passage.moment, 0
    return passage.moment, 2 if isinstance(passage.deed, DoomFell) else 1
