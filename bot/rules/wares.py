"""What each side can buy now, with its price. The Spend panel offers exactly these."""

from collections.abc import Iterator
from dataclasses import dataclass

from bot.rules import limits, tokens
from bot.rules.cards import PACK
from bot.rules.events import Purpose
from bot.rules.hands import Stage
from bot.rules.judge import Outcome
from bot.rules.sheets import Protagonist
from bot.rules.table import Table
from bot.rules.tokens import Quote


@dataclass(frozen=True)
class Ware:
    """One thing to buy. Successes and cards belong to a hand, and are `legal.steps`."""

    purpose: Purpose
    who: int  # the protagonist or foe that it is for; 0 for the narrator, or for a whole call
    price: Quote
    name: str = ""  # of a Gift, or of a condition
    test: int = 0  # the test or call whose Risk is raised
    grit: bool = False  # it is paid for in Grit


def for_protagonist(table: Table, protagonist: Protagonist, scene: str) -> Iterator[Ware]:
    story, who = table.running_story(), protagonist.id
    one = tokens.quote(story, who, 1)
    for gift in protagonist.sheet.gifts:
        yield Ware(Purpose.GIFT, who, tokens.quote(story, who, gift.cost), gift.name)
    round = table.round_at(scene)
    part = round.part(who) if round else None
    if round is None or (part and part.acted):
        yield Ware(Purpose.FOLLOW_UP, who, one)
    unmarked = [""] if _has_lost(table, who, scene) else []
    for name in (*unmarked, *(each.name for each in protagonist.conditions)):
        yield Ware(Purpose.DAMAGE, who, one, name)
        if protagonist.sheet.grit:
            yield Ware(Purpose.DAMAGE, who, Quote(1, 0, falls=False), name, grit=True)
    held = story.open_test(who)
    if len(story.seat(who).deck) + (len(held.hand) if held and held.awaited else 0) < len(PACK):
        yield Ware(Purpose.SHUFFLE, who, one)
    yield Ware(Purpose.SURVIVAL, who, one)
    yield Ware(Purpose.TIME, who, one)


def _has_lost(table: Table, who: int, scene: str) -> bool:
    """Return whether damage may be on its way: they failed in this round, or else last time."""
    round = table.round_at(scene)
    tests = (each for each in (table.tests_in(round) if round else table.tests) if each.who == who)
    return any(t.stage is Stage.CLOSED and t.verdict.outcome is Outcome.FAILURE for t in tests)


def for_narrator(table: Table, scene: str, room: str = "") -> list[Ware]:
    """Return what Doom can pay for in a scene."""
    doom = table.running_story().doom
    return [each for each in _for_doom(table, scene, room) if each.price.cost <= doom]


def _doom(cost: int) -> Quote:
    return Quote(cost, 0, falls=False)


def _for_doom(table: Table, scene: str, room: str) -> Iterator[Ware]:
    foes, round = table.foes_at(scene, room), table.round_at(scene)
    for foe in foes:
        yield from (Ware(Purpose.GIFT, foe.id, _doom(g.cost), g.name) for g in foe.sheet.gifts)
    yield from _risks(table, scene)
    if len(table.running_story().deck) < len(PACK):
        yield Ware(Purpose.SHUFFLE, 0, _doom(1))
    actions = [test for part in round.parts for test in part.actions] if round else table.tests
    won = (t for t in actions if t.stage is Stage.CLOSED and t.verdict.outcome is Outcome.SUCCESS)
    beaten = {test.ask.antagonist for test in won}
    for foe in foes:
        names = [""] * (foe.id in beaten) + [each.name for each in foe.conditions]
        yield from (Ware(Purpose.DAMAGE, foe.id, _doom(1), name) for name in names)
    yield from (Ware(Purpose.SURVIVAL, foe.id, _doom(1)) for foe in foes)


def _risks(table: Table, scene: str) -> Iterator[Ware]:
    here = (test for test in table.tests if test.at_risk and test.scene == scene)
    tests = [test for test in here if test.ask.risk < limits.RAISED_RISK.high]
    for id in dict.fromkeys(test.id for test in tests):
        undrawn = table.still_out(id)
        if len(undrawn) > 1 and all(test in tests for test in undrawn):
            yield Ware(Purpose.RISK, 0, _doom(len(undrawn)), test=id)
    yield from (Ware(Purpose.RISK, test.who, _doom(1), test=test.id) for test in tests)
