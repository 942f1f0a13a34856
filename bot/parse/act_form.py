"""Build the menus of the form behind Act, and parse what was chosen into an Ask."""

from dataclasses import dataclass, replace

from bot.parse import antagonists
from bot.rules.cards import SUITS, Suit, face
from bot.rules.errors import RuleError
from bot.rules.hands import Ask, Opponent, Play
from bot.rules.scenes import Habit, Round
from bot.rules.sheets import Sheet, Skill
from bot.rules.views import View
from bot.text.markup import SIGNS, count

MOST = 25  # options in a select
LOOK, NOBODY, NARRATOR = "look", "nobody", "narrator"
_ALWAYS = "always "
PLAYS = {
    Play.KEEP_FORTUNE.value: "Play at once, keep Fortune",
    Play.SPEND_FORTUNE.value: "Play at once, spend the Fortune it earns",
    LOOK: "Look first",
}


@dataclass(frozen=True)
class Menu:
    """The options of a select, and the one that it opens with."""

    labels: dict[str, str]  # by the value that is sent
    chosen: str

    @staticmethod
    def of(labels: dict[str, str], wanted: str) -> "Menu":
        """Return a menu that opens with `wanted` if that is an option, or else with its first."""
        return Menu(labels, wanted if wanted in labels else next(iter(labels)))


def last_choices(view: View, who: int, round: Round | None) -> Habit | None:
    """Return the protagonist's last action in the round, or else their last uncalled test."""
    part = round.part(who) if round else None
    if part and part.habit:
        return part.habit
    for test in reversed(view.tests):
        if test.who == who and test.hand and not view.call(test.id):
            return Habit(test.ask, None if test.live else Play.KEEP_FORTUNE)
    return None


def skills(view: View, sheet: Sheet, habit: Habit | None) -> Menu:
    """Return the menu of skills. If not all fit, it has the last one used and the best."""
    last = sheet.skill(habit.ask.skill) if habit else None
    best = sorted(sheet.skills, key=lambda each: (each != last, -each.level))[: MOST - len(SUITS)]
    labels = {
        f"skill {each.name}": _skill_label(view, each) for each in sheet.skills if each in best
    }
    labels |= {suit: f"No skill: {label}" for suit, label in qualities(view, sheet).items()}
    if last:
        return Menu.of(labels, f"skill {last.name}")
    return Menu.of(labels, (habit and habit.ask.suit) or "")


def _skill_label(view: View, skill: Skill) -> str:
    sign = f" {SIGNS[skill.suit]}" if skill.suit else ""
    cards = count(view.settings.hand_size(skill.level), "card")
    return f"{skill.name} {skill.level}{sign} ({cards})"


def qualities(view: View, sheet: Sheet) -> dict[str, str]:
    """Return a label for each Quality, with its rating, by the value that is sent."""
    named = view.settings.quality
    return {s.value: f"{named(s)} {SIGNS[s]} {face(sheet.rating(s) or 0)}" for s in SUITS}


def qualities_to_remember(view: View, sheet: Sheet, habit: Habit | None) -> Menu:
    """Return the menu for a skill with no usual Quality: each for this test, then for good."""
    labels = qualities(view, sheet)
    labels |= {f"{_ALWAYS}{suit}": f"Always {label}" for suit, label in labels.items()}
    return Menu(labels, (habit and habit.ask.suit) or "")


def is_to_remember(quality: str) -> bool:
    return quality.startswith(_ALWAYS)


def opponents(view: View, round: Round | None, habit: Habit | None) -> Menu:
    """Return the menu of opponents. The round's foes come first, then the rest of the stage."""
    in_round = round.foes if round else ()
    staged = antagonists.on_stage(view).values()
    here = (
        each
        for each in staged
        if not round or not view.fights_elsewhere(each.id, round.scene, round.room)
    )
    foes = sorted(here, key=lambda each: each.id not in in_round)
    labels = {f"foe {each.id}": each.name for each in foes[: MOST - 3]}
    last = habit.ask.opponent if habit else None
    if last and last.antagonist is None and last.rank:
        labels[f"rank {last.rank}"] = f"Rank {last.rank}"
    nobody = {NOBODY: "Nobody: a static test"}
    labels = labels | nobody if in_round else nobody | labels
    labels[NARRATOR] = "The narrator will answer"
    return Menu.of(labels, _opponent_value(last) if habit else "")


def _opponent_value(opponent: Opponent | None) -> str:
    """Return the value that stands for this opponent in the menu."""
    if opponent is None:
        return NOBODY
    if opponent.antagonist is not None:
        return f"foe {opponent.antagonist}"
    return f"rank {opponent.rank}" if opponent.rank else NARRATOR


def plays(habit: Habit | None) -> Menu:
    """Return the menu of whether to play at once or look first."""
    if habit is None:
        return Menu.of(PLAYS, "")
    return Menu.of(PLAYS, habit.decided or LOOK)


def decided(chosen: str) -> Play | None:
    """Parse the choice in the `plays` menu. None is to look first."""
    return None if chosen == LOOK else Play(chosen)


def ask(view: View, sheet: Sheet, skill: str, against: str, quality: str) -> Ask:
    """Return the Ask for the values that were chosen in the menus."""
    suits = {suit.value: suit for suit in SUITS}
    used = sheet.skill(skill.removeprefix("skill ")) if skill not in suits else None
    if skill not in suits and used is None:
        raise RuleError("That skill has left the sheet since the form opened. Pick another.")
    suit = (used.suit or suits.get(quality.removeprefix(_ALWAYS))) if used else suits[skill]
    if suit is None:
        raise RuleError("That skill has no usual Quality. Pick one under **Quality**.")
    return Ask(suit, used.name if used else "", opponent=_parse_opponent(view, against))


def answer(view: View, sheet: Sheet, called: Ask, skill: str, quality: str) -> Ask:
    """Return the Ask for the form that answers a call. A Quality chosen there overrides all."""
    used = ask(view, sheet, skill, NOBODY, quality or called.suit or "")
    return replace(used, suit=Suit(quality)) if quality else used


def _parse_opponent(view: View, chosen: str) -> Opponent | None:
    kind, _, number = chosen.partition(" ")
    if kind == "rank":
        return Opponent(rank=int(number))
    if kind != "foe":
        return Opponent() if chosen == NARRATOR else None
    for each in antagonists.on_stage(view).values():
        if each.id == int(number):
            return antagonists.as_opponent(each)
    raise RuleError("That opponent has left since the form opened. Pick another.")
