"""The only way from a command to the database."""

from pathlib import Path
from random import Random

from bot.service.play import Play
from bot.service.records import Records
from bot.service.reminders import Reminders
from bot.service.upkeep import Upkeep
from bot.store.database import Database


class Service:
    def __init__(self, path: Path, rng: Random) -> None:
        self.database = Database(path)
        self.play = Play(self.database, rng)
        self.records = Records(self.play)
        self.reminders = Reminders(self.play)
        self.upkeep = Upkeep(self.database)
