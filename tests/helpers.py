import io
import json
import random
from dataclasses import replace
from pathlib import Path

from bot.rules.cards import Card
from bot.rules.checks import check_table
from bot.rules.moves import cast, running
from bot.rules.table import Table
from bot.rules.turn import Actor, apply
from bot.rules.views import Viewer, view
from bot.store import import_file
from bot.store.exporting import ExportWriter, export_table, open_play
from cogs.table.transcript import Transcript

FIXTURES = Path(__file__).parent / "fixtures"
CASES = json.loads((FIXTURES / "cases.json").read_text())
NARRATOR = "100"


def cards(text):
    return tuple(map(Card, text.split()))


def as_file(export):
    file = io.BytesIO()
    writer = ExportWriter(
        file.write, export.table, export.counter, export.home, export.notes, export.journal
    )
    writer.add(export.log)
    writer.finish()
    return file.getvalue()


def from_file(data):
    """With its whole log decoded, so that two can be compared."""
    export = import_file.load(data)
    return replace(export, log=list(export.log))


def transcript_of(export, home=""):
    """Written at one go, where the store writes it in pieces."""
    transcript = Transcript(view(export.table, Viewer()))
    open_play(export.table, home, transcript).add(export.log)
    return transcript.text()


async def exported(store, id):
    """A table's file and its transcript."""
    data, transcript = io.BytesIO(), io.BytesIO()
    await export_table(store, id, data.write, transcript.write, Transcript)
    return data.getvalue(), transcript.getvalue()


class Stacked(random.Random):
    """Deals the stacked cards first, and seeded ones after."""

    def __init__(self):
        super().__init__(7)
        self.top = []
        self.barren = False  # set, it deals no card under 7 while it can, so none earns Fortune

    def stack(self, *hands):
        self.top += cards(" ".join(hands))

    def sample(self, deck, count):
        taken, self.top = self.top[:count], self.top[count:]
        assert set(taken) <= set(deck), "a stacked card is no longer in the deck"
        rest = [card for card in deck if card not in taken]
        high = [card for card in rest if card.value > 6]
        rest = high if self.barren and len(high) >= count else rest
        return taken + super().sample(rest, count - len(taken))


class Game:
    """The rules alone, with a narrator and seated protagonists rated 6 in everything."""

    def __init__(self, *names):
        self.table, self.counter, self.rng = Table(), 0, Stacked()
        self.do(running.start_story)
        self.ids = []
        for number, name in enumerate(names, 1):
            self.do(cast.join, name, (6, 6, 6, 6), by=str(number))
            self.ids.append(self.counter)

    def do(self, move, *args, by=NARRATOR, scene="1", **options):
        self.table, events = apply(
            self.table,
            Actor(by, scene),
            self.counter + 1,
            self.rng,
            lambda turn: move(turn, *args, **options),
        )
        self.counter += 1
        check_table(self.table, self.counter)
        return events

    @property
    def story(self):
        return self.table.story

    def tokens(self, who):
        return self.story.pool, self.story.doom, self.story.seat(who).fortune
