"""Long stories for the chronicle, and large pictures for a portrait."""

import gzip
import io
import random
from itertools import cycle

from PIL import Image

from bot.store import portraits
from cogs.story.chronicle.passages import moment_at
from tests.campaign import WORDS, campaign
from tests.helpers import as_file
from tests.process.loopback import NARRATOR, PLAYERS

WORST = [
    mark * (4000 // len(mark)) for mark in ("[", "*a ", "((", "||a", "> ", "[a](", "<@1>", "`")
]

_rng = random.Random(1)


def prose(letters):
    words = _rng.choices([*WORDS.split(), "*slowly*", "“Wait,”", "again.\n"], k=letters // 3)
    return " ".join(words)[:letters]


async def tell(discord, channel, *, tests, posts, texts=None):
    """Import a story, and spread posts of 100 to 900 characters through it."""
    story = campaign(tests + 5, channel=str(channel))
    file = gzip.compress(as_file(story))
    await discord.finished(await discord.slash(NARRATOR, channel, "table import", file=file))
    first, last = (moment_at(entry.time) for entry in (story.log[5], story.log[-1]))
    for number, person in zip(range(posts), cycle([NARRATOR, *PLAYERS])):
        text = texts[number % len(texts)] if texts else prose(_rng.randint(100, 900))
        discord.say(person, channel, text, first + (last - first) * number // posts)


def picture(mode, format, **options):
    image = (
        Image.radial_gradient("L").resize((portraits.MEGAPIXELS[format] * 200, 5000)).convert(mode)
    )
    image.save(file := io.BytesIO(), format, **options)
    return file.getvalue()
