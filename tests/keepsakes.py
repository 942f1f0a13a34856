"""Writing Notes and the journal, and asking for the chronicle, as a person would."""

import io
from html.parser import HTMLParser

from PIL import Image

from tests.parlour import Answer


def photo():
    """As a phone saves one: on its side, with a tag to say so. Upright, its top half is red."""
    image, exif = Image.new("RGB", (600, 400), "blue"), Image.Exif()
    image.paste("red", (0, 0, 250, 400))
    exif[0x0112], exif[0x010E] = 6, "Taken in Leeds"
    image.save(file := io.BytesIO(), "JPEG", exif=exif)
    return file.getvalue()


async def notes_form(p, person, **whose):
    return await p.press(person, await p.ask(person, "sheet show", **whose), "Notes")


async def write_notes(p, person, text="", portrait=None, **whose):
    values = {"0": text} | ({"1": [("me.jpg", portrait)]} if portrait else {})
    form = await notes_form(p, person, **whose)
    return Answer(p.env, await person.submit_modal(form.result, values))


async def keep(p, person, message, title, at=None):
    """Use Add to journal on a message."""
    form = Answer(p.env, await person.context_menu(at or p.channel, "Add to journal", message))
    return await p.fill(person, form, title=title) if form.modal else form


class Chronicle(HTMLParser):
    """The file of a reply. `text` is what a reader sees, and `tags` has each tag's attributes."""

    def __init__(self, answer):
        super().__init__()
        self.answer, self.html = answer, answer.file(".html").decode()
        self.tags, self._words = [], []
        self.feed(self.html)
        self.text = " ".join(" ".join(self._words).split())

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, dict(attrs)))

    def handle_data(self, data):
        if self.tags and self.tags[-1][0] != "style":
            self._words.append(data)

    def has_in_order(self, *phrases):
        rest = self.text
        for phrase in phrases:
            assert phrase in rest, f"{phrase!r} is not in {rest!r}"
            rest = rest.partition(phrase)[2]


async def chronicle(p, person, **options):
    answer = await p.ask(person, "story chronicle", **options)
    assert answer.private
    return Chronicle(answer)
