"""When each duty falls due: the stored reminders, matched with what the table now waits for."""

from dataclasses import dataclass, replace

from bot.rules.duties import Duty
from bot.rules.record import Entry
from bot.store import waits
from bot.store.database import Session
from bot.store.store import Store
from bot.store.tables import StoredTable
from bot.store.waits import Clock


@dataclass(frozen=True)
class Clocks:
    """The clocks of some duties at one table. One that is not stored has sent nothing yet."""

    guild: str
    period: int  # seconds from one reminder to the next, or 0 if they are off
    stored: dict[tuple[int, int], Clock]
    entries: dict[int, Entry]  # the actions that they run from

    def own(self, duty: Duty) -> Clock:
        """Return the clock that runs from the duty's own start."""
        return self._clock(duty.since, duty.who, duty.scene)

    def of(self, duty: Duty) -> Clock:
        """Return the clock that a duty's reminders go by.

        An open round's players share one, so that they are pinged together. What began after its
        first reminder was due has missed that, and goes by its own.
        """
        round = duty.round
        if round is None or round.finished or duty.is_narrators:
            return self.own(duty)
        if self.entries[duty.since].time >= self.entries[round.id].time + self.period:
            return self.own(duty)
        return self._clock(round.id, 0, round.scene)

    def due(self, clock: Clock) -> int:
        """Return the time of a clock's next reminder."""
        return clock.time + self.period

    def first_due(self, duty: Duty) -> int:
        """Return the time of a duty's first reminder, whether or not it has been sent."""
        return self.entries[self.of(duty).since].time + self.period

    def link(self, clock: Clock) -> str:
        """Return a link to the action that a clock runs from, or to its channel after an import."""
        entry = self.entries[clock.since]
        if clock.channel != entry.channel:
            entry = replace(entry, guild=self.guild, channel=clock.channel, message="")
        return entry.link

    def _clock(self, since: int, who: int, scene: str) -> Clock:
        unsent = Clock(since, who, scene, 0, self.entries[since].time)
        return self.stored.get((since, who), unsent)


async def read_clocks(store: Store, db: Session, stored: StoredTable, owed: list[Duty]) -> Clocks:
    since = {duty.since for duty in owed} | {duty.round.id for duty in owed if duty.round}
    return Clocks(
        stored.guild,
        stored.table.settings.remind_after * 3600,
        await waits.clocks(db, stored.id, since),
        await store.entries(db, stored.id, since),
    )
