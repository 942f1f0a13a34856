"""The only way from a command to the database."""

import logging
from pathlib import Path
from random import Random

from bot.service.drafts import Drafts
from bot.service.jobs import JobQueue
from bot.service.links import Links
from bot.service.my_turns import MyTurnsFinder
from bot.service.orders import StandingOrders
from bot.service.play import Play
from bot.service.records import Records
from bot.service.reminders import Reminders
from bot.service.upkeep import Upkeep
from bot.store import erasure, staging
from bot.store.database import Database
from bot.store.files import StoreError

log = logging.getLogger(__name__)


class Service:
    def __init__(self, path: Path, rng: Random) -> None:
        self.database = Database(path)
        self.play = Play(self.database, rng)
        self.records = Records(self.play)
        self.links = Links(self.play)
        self.reminders = Reminders(self.play)
        self.orders = StandingOrders(self.play, self.reminders)
        self.my_turns = MyTurnsFinder(self.play, self.reminders)
        self.drafts = Drafts(self.database)
        self.upkeep = Upkeep(self.database)
        # For whatever goes through a whole log.
        self.jobs = JobQueue("import, export, recap or erasure")

    async def open(self) -> None:
        if not self.database.is_open:  # a process opens it before the bot's own set-up does
            await self.database.open()
            await self.upkeep.note_opening()
            await staging.clear(self.database)
            await erasure.shred(self.database, starting=True)

    async def close(self) -> None:
        try:
            await self.play.save_posted()
        except StoreError as error:
            log.warning("Some links to messages were not saved: %s", error)
        finally:
            await self.database.close()
