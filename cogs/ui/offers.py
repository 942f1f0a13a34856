"""The buttons that a table's state calls for."""

from collections.abc import Iterable

from discord import ButtonStyle

from bot.rules import limits
from bot.rules.events import Purpose
from bot.rules.hands import Stage, Test
from bot.rules.sheets import Character, Condition, Protagonist
from bot.rules.tokens import Price, Source, price
from bot.store.tables import Kept
from bot.text.markup import clip
from cogs.ui.buttons import Button, Press

# The ids of these verbs begin with a test's key.
ABOUT_A_TEST = ("draw", "play", "buy", "grit", "answer")
_SOURCES = (Source.FRESH, Source.HELD, Source.BORROWED)  # posted buttons hold these positions
_PRICES = ("fresh Fortune", "1 Fortune, becomes Doom", "borrow: 2 Doom")


def shown_price(source: int, falls: int) -> Price:
    return Price(_SOURCES[source], bool(falls))


def _priced(label: str, press: Press, cost: Price) -> Button:
    source = _SOURCES.index(cost.source)
    return Button(
        f"{label} ({_PRICES[source]})" + (" ⚠ Doom falls" if cost.falls else ""),
        Press(press.verb, press.table, (*press.ids, source, cost.falls)),
        ButtonStyle.danger if cost.falls else ButtonStyle.secondary,
    )


def _draws(verb: str, kept: Kept, *ids: int) -> list[Button]:
    return [
        Button("Draw", Press(verb, kept.id, (*ids, False)), ButtonStyle.primary),
        Button("Draw and play", Press(verb, kept.id, (*ids, True))),
    ]


def for_party(kept: Kept, call: int) -> list[Button]:
    return _draws("party", kept, call) if kept.table.still_out(call) else []


def for_test(kept: Kept, test: Test) -> list[Button]:
    def press(verb: str) -> Press:
        return Press(verb, kept.id, (*test.key, test.revision))

    if test not in kept.table.tests:
        return []
    if test.stage is Stage.CALLED:
        return _draws("draw", kept, *test.key)
    if test.stage is Stage.WAITING:
        return [Button("Answer this hand", press("answer"), ButtonStyle.primary)]
    if test.stage is not Stage.OPEN:
        return []
    found = [Button("Play hand", press("play"), ButtonStyle.primary)] if test.awaited else []
    cost = price(kept.table.running_story(), test.who, Purpose.SUCCESS)
    found.append(_priced("+1 success", press("buy"), cost))
    if kept.table.protagonist(test.who).sheet.grit and len(test.hand) < limits.HAND.high:
        found.append(Button("+1 card (1 Grit)", press("grit")))
    return found


def for_tests(kept: Kept, tests: Iterable[Test]) -> list[Button]:
    """Named buttons for several tests. Each test's main one comes before any second choice."""
    offered = [
        (rank, f"{clip(kept.table.protagonist(test.who).name, 16)} #{test.id}", button)
        for test in tests
        for rank, button in enumerate(for_test(kept, test))
    ]
    if len(offered) > 12:
        offered.sort(key=lambda offer: offer[0])
    return [Button(f"{name}: {each.label}", each.press, each.style) for _, name, each in offered]


def confirming(label: str, verb: str, kept: Kept) -> Button:
    """The answer to a question, which holds only until the table's next action."""
    return Button(label, Press(verb, kept.id, (kept.counter,)), ButtonStyle.danger)


def for_fall(kept: Kept, fall: int) -> Button:
    press = Press("omen", kept.id, (kept.table.running_story().id, fall))
    return Button("An idea for the narrator", press, ButtonStyle.danger)


def for_condition(kept: Kept, character: Character, condition: Condition) -> list[Button]:
    story, ids = kept.table.story, (character.id, condition.revision)
    if story is None:
        return []
    if isinstance(character, Protagonist):
        cost = price(story, character.id, Purpose.DAMAGE)
        return [_priced("Reduce", Press("mend", kept.id, ids), cost)]
    return [Button("Reduce (1 Doom)", Press("rally", kept.id, ids))]
