"""What is said while a chronicle is made, and with it."""

from collections.abc import Iterator, Sequence

from bot.render import verbs
from bot.render.markup import clip, count, escape, listing
from bot.render.message import Button, Style
from bot.store.stories import ToldStory
from cogs.story.chronicle.book import Book, Volume
from cogs.story.chronicle.passages import time_at

LOOKING = "Finding the story's scenes…"
TOO_LARGE = "The journal makes this book too large for Discord. Shorten or remove some entries."

_MOST_NAMED = 5
_MOST_OFFERED = 10
_NO_CONTENT = (
    "⚠ Discord hides what people post from me, so this is made from notes and the journal. The "
    "bot's host can turn on **Message Content Intent**, on the Bot page of the developer portal."
)


def read_so_far(posts: int) -> str:
    return f"Reading the story: {count(posts, 'post')} so far…"


def binding(posts: int) -> str:
    return f"Read {count(posts, 'post')}. Binding the book…"


def handing_over(book: Book, volume: Volume, now: int) -> list[str]:
    which = f", up to <t:{time_at(book.until)}:D>" if book.until else ""
    title = escape(book.story.title) or "this story"
    return [
        f"The chronicle of **{title}**{which}",
        *_cautions(book, volume, now),
        "-# Download it, and open it in a browser. I keep no copy.",
    ]


def _cautions(book: Book, volume: Volume, now: int) -> Iterator[str]:
    reading = book.reading
    if volume.has_private_parts:
        yield "⚠ It includes a private scene that you are in, so mind whom you show it to."
    if reading.is_blanked:
        yield _NO_CONTENT
    if reading.unread:
        where = listing(f"<#{scene}>" for scene in reading.unread[:_MOST_NAMED])
        yield (
            f"⚠ I cannot read the posts in {where}, so only notes tell the story there. The bot's "
            "host can allow me View Channel and **Read Message History**, and in a private thread "
            "mention me. **Message Content Intent** must be on in the developer portal too."
        )
    if not book.scenes.is_whole:
        yield "⚠ Discord did not list every thread, so some may be missing."
    when = f"<t:{min(time_at(volume.stop), now)}:f>"
    if volume.stop and volume.stop == reading.stop and not reading.is_full:
        yield f"⚠ Discord would give me no more in time. Going back, the posts stop at {when}."
    elif volume.stop:
        yield f"This volume is full. Going back, it stops at {when}."


def buttons(book: Book, volume: Volume, told: Sequence[ToldStory]) -> list[Button]:
    """Return the way to an earlier volume, and to the table's other stories."""
    table, offered = book.view.id, []
    if volume.stop:
        earlier = verbs.Chronicle.of(book.story.id, volume.stop)
        offered.append(earlier.button("Earlier volume", table, Style.MAIN))
    others = [(place, each) for place, each in enumerate(told, 1) if each.id != book.story.id]
    for place, story in others[-_MOST_OFFERED:]:
        label = clip(story.title, 38) or f"Story {place}"
        offered.append(verbs.Chronicle.of(story.id).button(label, table))
    return offered
