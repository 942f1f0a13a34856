"""Gathering what a panel shows beside a table: times, a switch, and secret tests."""

from dataclasses import dataclass

from bot.rules import duties
from bot.rules.duties import Duty
from bot.rules.hands import Stage, Test
from bot.rules.views import Seen, View
from bot.store import actions, look_first
from bot.store.clocks import read_clocks
from bot.store.database import Session
from bot.store.origin import Origin
from bot.store.store import Store
from bot.store.tables import StoredTable
from bot.store.viewed_actions import view_entries

_OLD_HAND = 7 * 86400  # seconds, after which the story has left a static hand behind
_MOST_SECRETS = 20  # the newest. The log has buttons for the rest


@dataclass(frozen=True)
class PanelFacts:
    view: View  # as the person knows the table, from the panel's scene
    now: int
    looks_first: bool
    due: dict[Duty, int]  # when each is first late, if reminders are on
    held_at: dict[int, str]  # by protagonist, the scene of a hand to play, even in another room
    old_hands: list[Test]  # static ones that are still open
    secret_tests: list[Seen]  # for a narrator, those that could be revealed here
    has_fallen: bool  # for a narrator: Doom fell in this round, or since they last acted


async def gather(db: Session, store: Store, stored: StoredTable, origin: Origin) -> PanelFacts:
    view = stored.view(origin.person, origin.channel)
    owed = [duty for duty in duties.at_table(view) if not duty.is_narrators]
    owed = [duty for duty in owed if view.may_act_for(view.person, duty.who)]
    clocks = await read_clocks(store, db, stored, owed)
    static = [test for test in view.tests if test.live and not test.awaited]
    drawn = await store.entries(db, stored.id, {test.since for test in static})
    narrates = view.narrating and view.story is not None
    return PanelFacts(
        view,
        origin.time,
        looks_first=await look_first.is_on(db, origin),
        due={duty: clocks.first_due(duty) for duty in owed if clocks.period},
        held_at={
            test.who: test.scene
            for test in stored.table.awaited
            if test.stage is Stage.OPEN and view.may_act_for(view.person, test.who)
        },
        old_hands=[test for test in static if drawn[test.since].time + _OLD_HAND <= origin.time],
        secret_tests=await _secret_tests(db, stored, view) if narrates else [],
        has_fallen=narrates and await _has_fallen(db, view),
    )


async def _secret_tests(db: Session, stored: StoredTable, view: View) -> list[Seen]:
    after = max(view.running_story().id, stored.counter - actions.REACH)
    made = await actions.secret_tests(db, stored.id, after, _MOST_SECRETS)
    here = [entry for entry in made if view.viewer.hears(entry.room or "")]
    hidden = [entry for entry in here if not await actions.was_revealed(db, stored.id, entry.id)]
    return list(view_entries(stored, hidden, view.person).values())


async def _has_fallen(db: Session, view: View) -> bool:
    fell, round = view.running_story().fell, view.round_here
    if round and round.falls:
        return True
    return bool(fell) and fell >= await actions.last_by(db, view.id, view.person)
