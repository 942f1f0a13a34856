"""Setting passages as a book: who speaks each, which chapter it is in, and where a volume ends."""

from base64 import b64encode
from dataclasses import dataclass, field
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from bot.render import journal
from bot.render.art import shapes
from bot.render.markup import SIGNS, clip
from bot.rules.cards import face
from bot.rules.events import DoomFell
from bot.rules.record import link_to
from bot.store.stories import Keepsakes, ToldStory
from cogs.story.chronicle import deeds, prose
from cogs.story.chronicle.passages import NARRATOR, Passage, Passages, Post, time_at
from cogs.story.chronicle.posts import Reading
from cogs.story.chronicle.scenes import Scenes

_CONCEPT = 280  # characters of a protagonist's Notes, in the cast
_NUMERALS = {"C": 100, "XC": 90, "L": 50, "XL": 40, "X": 10, "IX": 9, "V": 5, "IV": 4, "I": 1}


@dataclass(frozen=True)
class Speaker:
    name: str
    portrait: int = 0  # the id of a protagonist who has one
    is_narrator: bool = False


@dataclass
class Chapter:
    title: str
    channel: str  # its name in Discord, or "" if the asker cannot see that
    link: str
    is_private: bool
    first: int  # the times of its first and last passages
    last: int = 0
    parts: list[Markup] = field(default_factory=list)
    speaker: Speaker | None = None  # of the last part, so that a run of posts is named once


@dataclass(frozen=True)
class Volume:
    html: bytes
    chapters: int
    has_private_parts: bool
    stop: int | None  # the moment at which the next begins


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
    templates.globals |= {"raven": raven, "signs": SIGNS, "face": face, "dates": _dates}
    templates.filters |= {"roman": roman, "base64": lambda data: b64encode(data).decode()}
    return templates


@dataclass
class Book:
    story: ToldStory
    number: int  # of the volume
    guild: str
    scenes: Scenes
    passages: Passages
    reading: Reading
    keepsakes: Keepsakes

    def __post_init__(self) -> None:
        self.view = view = self.keepsakes.view
        self.cast = {each.id: each for each in view.protagonists}
        self.chapters: dict[str, Chapter] = {}
        self.names = {
            **self.reading.names,
            **{id: scene.name for id, scene in self.scenes.seen.items() if scene.name},
            **{person: journal.called(view, person) for person in view.people},
        }
        self.parts = vars(_templates().get_template("parts.html").module)

    def bind(self, most_bytes: int, now: int) -> Volume:
        """Return as much as one volume holds, of which `most_bytes` go to the chapters."""
        full = (self.passages.stop, self.reading.stop if self.reading.is_full else None)
        cut, size, last = min(filter(None, full), default=None), 0, 0
        everything = [*self.passages.all, *self.reading.posts]
        # At one moment there is one action: its note comes first, and a fall of Doom last.
        for passage in sorted(everything, key=lambda each: (each.moment, _rank(each))):
            if size > most_bytes and passage.moment > last:
                cut = min(cut or passage.moment, passage.moment)
            if cut and passage.moment >= cut:
                break
            size, last = size + self._set(passage), passage.moment
        entries = [] if cut else self.keepsakes.journal
        stop = min(filter(None, (cut, self.reading.stop)), default=None)
        end = self.story.end.time if self.story.end else now
        recap = [] if cut else self.passages.recap.lines(self.view, end)
        html = (
            _templates()
            .get_template("book.html")
            .render(
                title=self.story.title or "An untitled story",
                volume=self.number if stop or self.number > 1 else 0,
                span=_dates(self.story.start.time, end),
                is_running=self.story.end is None,
                cast=self._cast(),
                chapters=list(self.chapters.values()),
                journal=[(entry, self._html(entry.text)) for entry in entries],
                recap=[self._inline(line.removeprefix("• ").removeprefix("-# ")) for line in recap],
                inline=self._inline,
                stop=stop and prose.date(time_at(stop)),
                lacks_posts=self.reading.is_blanked or bool(self.reading.unread),
            )
        )
        is_private = any(chapter.is_private for chapter in self.chapters.values())
        is_private = is_private or any(entry.room for entry in entries)
        return Volume(html.encode(), len(self.chapters), is_private, stop)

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

    def _set(self, passage: Passage) -> int:
        """Add a passage to its chapter, unless it is left out. Return the bytes that it takes."""
        if isinstance(passage, Post):
            text, speaker = prose.without_asides(passage.text), self._speaker(passage)
            if speaker is None or not (text or (passage.files and not passage.text)):
                return 0
            chapter = self._chapter(passage)
            is_new = speaker != chapter.speaker
            part = self.parts["post"](speaker, is_new, self._html(text), passage)
        else:
            chapter, speaker = self._chapter(passage), None
            part = self.parts["happening"](deeds.tell(self.view, passage.deed))
        chapter.parts.append(part)
        chapter.speaker, chapter.last = speaker, time_at(passage.moment)
        chapter.is_private |= passage.is_private
        return len(part.encode())

    def _speaker(self, post: Post) -> Speaker | None:
        """Return None for one who has no part in the story, or has been erased from it."""
        if post.persona:
            namesakes = self.view.protagonists_named(post.persona)
            return Speaker(post.persona, self._portrait(namesakes[0].id) if namesakes else 0)
        role = self.passages.roles.at(post.person, post.moment)
        if role is None and post.person in self.view.narrators:
            role = NARRATOR
        elif role is None:
            role = next((id for id, each in self.cast.items() if each.player == post.person), None)
        if role == NARRATOR:
            return Speaker("The narrator", is_narrator=True)
        if role is None or role not in self.cast:
            return None
        self.passages.cast[role] = None
        return Speaker(self.cast[role].name, self._portrait(role))

    def _portrait(self, id: int) -> int:
        notes = self.keepsakes.notes.get(id)
        return id if notes and notes.portrait and id in self.passages.cast else 0

    def _chapter(self, passage: Passage) -> Chapter:
        id = passage.scene or self.view.home
        if id not in self.chapters:
            scene, time = self.scenes.seen.get(id), time_at(passage.moment)
            name = scene.name if scene else ""
            title = name if scene and scene.is_thread else name.replace("-", " ").replace("_", " ")
            is_private = bool(scene and scene.is_private)
            link = link_to(self.guild, id)
            self.chapters[id] = Chapter(title or "The story", name, link, is_private, time)
        return self.chapters[id]


def _rank(passage: Passage) -> int:
    if isinstance(passage, Post):
        return 0
    return 2 if isinstance(passage.deed, DoomFell) else 1
