"""The choices on the form for a test, and the test that they ask for."""

from dataclasses import dataclass

from bot.rules.cards import SUITS, face
from bot.rules.errors import RuleError
from bot.rules.hands import Ask, Opponent, Play
from bot.rules.scenes import Habit, Round
from bot.rules.sheets import Sheet
from bot.rules.views import View
from bot.text import foes
from bot.text.markup import SIGNS, count

MOST = 25  # options in a select
LOOK, NOBODY, NARRATOR = "look", "nobody", "narrator"
PLAYS = {
    Play.KEEP_FORTUNE.value: "Play at once, keep Fortune",
    Play.SPEND_FORTUNE.value: "Play at once, spend Fortune",
    LOOK: "Look first",
}


@dataclass(frozen=True)
class Menu:
    labels: dict[str, str]  # by the value that is sent
    chosen: str

    @staticmethod
    def of(labels: dict[str, str], wanted: str) -> "Menu":
        return Menu(labels, wanted if wanted in labels else next(iter(labels)))


def last_choices(table: View, who: int, round: Round | None) -> Habit | None:
    part = round.part(who) if round else None
    if part and part.habit:
        return part.habit
    own = [t for t in table.tests if t.who == who and t.hand and not table.call(t.id)]
    return Habit(own[-1].ask, None if own[-1].live else Play.KEEP_FORTUNE) if own else None


def skills(table: View, sheet: Sheet, habit: Habit | None) -> Menu:
    """If they do not all fit, the last one used and the best. `/test` takes any."""
    last, settings = habit and sheet.skill(habit.ask.skill), table.settings
    best = sorted(sheet.skills, key=lambda each: (each != last, -each.level))[: MOST - len(SUITS)]
    labels = {
        f"skill {each.name}": f"{each.name} {each.level}"
        f"{f' {SIGNS[each.suit]}' if each.suit else ''}"
        f" ({count(settings.hand_size(each.level), 'card')})"
        for each in sheet.skills
        if each in best
    }
    labels |= {suit.value: f"No skill: {qualities(table, sheet)[suit]}" for suit in SUITS}
    return Menu.of(labels, f"skill {last.name}" if last else habit.ask.suit if habit else "")


def qualities(table: View, sheet: Sheet) -> dict[str, str]:
    named = table.settings.quality
    return {s.value: f"{named(s)} {SIGNS[s]} {face(sheet.rating(s) or 0)}" for s in SUITS}


def opponents(table: View, round: Round | None, habit: Habit | None) -> Menu:
    """The round's foes come first, then the rest of the stage."""
    here = round.foes if round else ()
    staged = sorted(foes.on_stage(table).values(), key=lambda each: each.id not in here)
    labels = {f"foe {each.id}": each.name for each in staged[: MOST - 3]}
    last = habit.ask.opponent if habit else None
    if last and last.antagonist is None and last.rank:
        labels[f"rank {last.rank}"] = f"Rank {last.rank}"
    others = {NOBODY: "Nobody: a static test", NARRATOR: "The narrator will answer"}
    labels = labels | others if here else {NOBODY: others[NOBODY]} | labels | others
    if last is None:
        return Menu.of(labels, NOBODY if habit else "")
    if last.antagonist is not None:
        return Menu.of(labels, f"foe {last.antagonist}")
    return Menu.of(labels, f"rank {last.rank}" if last.rank else NARRATOR)


def plays(habit: Habit | None) -> Menu:
    return Menu.of(PLAYS, habit.decided or LOOK if habit else "")


def decided(chosen: str) -> Play | None:
    return None if chosen == LOOK else Play(chosen)


def ask(table: View, sheet: Sheet, skill: str, against: str, quality: str) -> Ask:
    suits = {suit.value: suit for suit in SUITS}
    used = sheet.skill(skill.removeprefix("skill ")) if skill not in suits else None
    if skill not in suits and used is None:
        raise RuleError("That skill has left the sheet since the form opened. Pick another.")
    suit = (used.suit or suits.get(quality)) if used else suits[skill]
    if suit is None:
        raise RuleError("That skill has no usual Quality. Pick one at the foot of the form.")
    return Ask(suit, used.name if used else "", opponent=_opponent(table, against))


def _opponent(table: View, chosen: str) -> Opponent | None:
    kind, _, number = chosen.partition(" ")
    if kind == "rank":
        return Opponent(rank=int(number))
    if kind != "foe":
        return Opponent() if chosen == NARRATOR else None
    for each in foes.on_stage(table).values():
        if each.id == int(number):
            return foes.of(each)
    raise RuleError("That opponent has left since the form opened. Pick another.")
