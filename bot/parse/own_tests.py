"""A player's own test: the menus of its form, and whether it answers a waiting call."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace

from bot.parse import matching
from bot.parse.name_index import index
from bot.parse.opponents import as_opponent
from bot.parse.test_options import or_always
from bot.render import hands, markup
from bot.render.markup import SIGNS, count
from bot.rules.cards import SUITS, Suit, face
from bot.rules.errors import Choice, NotCalledError, RuleError
from bot.rules.hands import Ask, Opponent, Stage, Test
from bot.rules.names import fold
from bot.rules.scenes import Round
from bot.rules.sheets import Sheet, Skill
from bot.rules.views import View

MOST = 25  # options in a select
NOBODY, NARRATOR = "nobody", "narrator"
_QUALITY = "quality"  # the answer to "Which Quality?": a suit's place

CALL = "call"  # the answer to "Is this the answer?": a call's id, or 0 for a separate test
SEPARATE = {CALL: 0}
# Parses what was typed against a sheet, perhaps as the answer to what a call asks.
Reader = Callable[[Sheet, Ask | None], Ask]


@dataclass(frozen=True)
class Menu:
    """The options of a select, and the one that it opens with."""

    labels: dict[str, str]  # by the value that is sent
    chosen: str

    @staticmethod
    def of(labels: dict[str, str], wanted: str) -> "Menu":
        """Return a menu that opens with `wanted` if that is an option, or else with its first."""
        return Menu(labels, wanted if wanted in labels else next(iter(labels)))


EXTRAS = Menu(
    {"0": "As usual"}
    | {f"{n:+}": f"{count(n, 'card')} more" for n in range(1, 6)}
    | {f"{-n:+}": f"{count(n, 'card')} fewer" for n in range(1, 6)},
    chosen="0",
)


def extra(chosen: str) -> int:
    return int(chosen) if chosen in EXTRAS.labels else 0


def last_choices(view: View, protagonist_id: int, round: Round | None) -> Ask | None:
    """Return the protagonist's last action in the round, or else their last uncalled test."""
    part = round.part(protagonist_id) if round else None
    if part and part.habit:
        return part.habit.ask
    for test in reversed(view.tests):
        if test.who == protagonist_id and test.hand and not view.call(test.id):
            # A round's first action is not against whoever they met before it.
            return replace(test.ask, opponent=None) if round else test.ask
    return None


def skills(view: View, sheet: Sheet, last_ask: Ask | None) -> Menu:
    """Return the menu of skills. If not all fit, it has the last one used and the best."""
    last = sheet.skill(last_ask.skill) if last_ask else None
    best = sorted(sheet.skills, key=lambda skill: (skill != last, -skill.level))[
        : MOST - len(SUITS)
    ]
    labels = {
        f"skill {skill.name}": _skill_label(view, skill) for skill in sheet.skills if skill in best
    }
    labels |= {suit: f"No skill: {label}" for suit, label in qualities(view, sheet).items()}
    if last:
        return Menu.of(labels, f"skill {last.name}")
    return Menu.of(labels, (last_ask and last_ask.suit) or "")


def _skill_label(view: View, skill: Skill) -> str:
    sign = f" {SIGNS[skill.suit]}" if skill.suit else ""
    cards = count(view.settings.hand_size(skill.level), "card")
    return f"{skill.name} {skill.level}{sign} ({cards})"


def qualities(view: View, sheet: Sheet) -> dict[str, str]:
    """Return a label for each Quality, with its rating, by the value that is sent."""
    named = view.settings.quality
    return {
        suit.value: f"{named(suit)} {SIGNS[suit]} {face(sheet.rating(suit) or 0)}" for suit in SUITS
    }


def opponents(view: View, protagonist_id: int, last_ask: Ask | None) -> Menu:
    """Return the menu of opponents. The round's foes come first, then the rest of the stage."""
    round = view.round_here
    in_round = round.foes if round else ()
    staged = index(view).on_stage().characters
    here = (
        foe
        for foe in staged
        if not round or not view.fights_elsewhere(foe.id, round.scene, round.room)
    )
    foes = sorted(here, key=lambda antagonist: antagonist.id not in in_round)
    labels = {f"foe {foe.id}": foe.seen_as() for foe in foes[: MOST - 3]}
    last = last_ask.opponent if last_ask else None
    if last and last.antagonist is None and last.rank:
        labels[f"rank {last.rank}"] = f"Rank {last.rank}"
    nobody = {NOBODY: "Nobody: a static test"}
    labels = labels | nobody if in_round else nobody | labels
    labels[NARRATOR] = "The narrator will answer"
    if round and in_round:
        return Menu.of(labels, f"foe {_likeliest_foe(view, round, protagonist_id, last)}")
    return Menu.of(labels, _opponent_value(last))


def _likeliest_foe(view: View, round: Round, protagonist_id: int, last: Opponent | None) -> int:
    """Return the round's foe that they last acted against, or else one that attacks them."""
    attackers = (test.ask.antagonist for test in view.defences(round) if test.who == protagonist_id)
    likely = (last.antagonist if last else None, *attackers)
    return next((id for id in likely if id is not None and id in round.foes), round.foes[0])


def _opponent_value(opponent: Opponent | None) -> str:
    """Return the value that stands for this opponent in the menu."""
    if opponent is None:
        return NOBODY
    if opponent.antagonist is not None:
        return f"foe {opponent.antagonist}"
    return f"rank {opponent.rank}" if opponent.rank else NARRATOR


def quality_chosen(answers: Mapping[str, int]) -> str:
    return SUITS[answers[_QUALITY]].value if _QUALITY in answers else ""


def _which_quality(view: View, sheet: Sheet, skill: Skill) -> RuleError:
    once = [
        Choice(label, answers={_QUALITY: place})
        for place, label in enumerate(qualities(view, sheet).values())
    ]
    question, choices = or_always("Which Quality is {} tested in?", once)
    return RuleError(question, skill.name).offering(*choices)


def ask(view: View, sheet: Sheet, skill: str, against: str, quality: str) -> Ask:
    """Return the Ask for the values that were chosen in the menus."""
    suits = {suit.value: suit for suit in SUITS}
    used = sheet.skill(skill.removeprefix("skill ")) if skill not in suits else None
    if skill not in suits and used is None:
        raise RuleError("That skill has left the sheet since the form opened. Pick another.")
    suit = (used.suit or suits.get(quality)) if used else suits[skill]
    if used and suit is None:
        raise _which_quality(view, sheet, used)
    return Ask(suit, used.name if used else "", opponent=_parse_opponent(view, against))


def answer(view: View, sheet: Sheet, called: Ask, skill: str, quality: str) -> Ask:
    """Return the Ask for the form that answers a call. A Quality chosen there overrides all."""
    picked = sheet.skill(skill.removeprefix("skill "))
    if picked and not (picked.suit or quality or called.suit):
        raise RuleError("That skill has no usual Quality. Pick one under **Quality**.")
    used = ask(view, sheet, skill, NOBODY, quality or called.suit or "")
    return replace(used, suit=Suit(quality)) if quality else used


def _parse_opponent(view: View, chosen: str) -> Opponent | None:
    kind, _, number = chosen.partition(" ")
    if kind == "rank":
        return Opponent(rank=int(number))
    if kind != "foe":
        return Opponent() if chosen == NARRATOR else None
    for antagonist in index(view).on_stage().characters:
        if antagonist.id == int(number):
            return as_opponent(antagonist)
    raise RuleError("That opponent has left since the form opened. Pick another.")


def match_test_to_call(
    view: View, protagonist_id: int, read: Reader, said: int | None
) -> tuple[int, Ask]:
    """Return the id of the call that is answered, or 0 for none, and what is to be tested.

    `said` is the player's answer, if they have been asked.
    """
    sheet = view.protagonist(protagonist_id).sheet
    calls = list(
        filter(view.viewer.reaches, view.running_story().tests_of(protagonist_id, Stage.CALLED))
    )
    if said == 0 or not (calls or said):
        return 0, read(sheet, None)
    round = view.round_here
    part = round.part(protagonist_id) if round else None
    if part and part.called:  # the call is their action, so it is as if there were no round
        round = None
    # With a turn still to take, a test that might be either is the turn.
    exactly = part is not None and not part.acted
    tried = ((call.id, _if_it_agrees(call.ask, sheet, read, exactly=exactly)) for call in calls)
    agreeing = {id: ask for id, ask in tried if ask}
    if said:
        if said not in [call.id for call in calls]:
            raise NotCalledError
        return said, agreeing.get(said) or read(sheet, None)
    here = [call for call in calls if call.scene == view.scene]
    if answered := [call for call in here if call.id in agreeing]:
        best = max(answered, key=lambda call: _closeness(agreeing[call.id], call.ask))
        return best.id, agreeing[best.id]
    if agreeing and not round:  # they are in other scenes
        raise _question(view, [call for call in calls if call.id in agreeing])
    ask = read(sheet, None)  # so that what is wrong with the test is asked about first
    if round:  # where another skill, or another opponent, makes it their action
        here = [call for call in here if _is_in_another_quality(ask, call.ask)]
    if here:
        raise _question(view, here)
    return 0, ask


def _closeness(typed: Ask, called: Ask) -> tuple[bool, ...]:
    """Of several calls that a test agrees with, it answers the oldest of the closest."""
    return fold(typed.skill) == fold(called.skill), bool(called.suit), typed.risk == called.risk


def _is_in_another_quality(typed: Ask, called: Ask) -> bool:
    is_its_skill = bool(called.skill) and fold(typed.skill) == fold(called.skill)
    return is_its_skill and _is_met(typed.opponent, called)


def _if_it_agrees(called: Ask, sheet: Sheet, read: Reader, *, exactly: bool) -> Ask | None:
    """Return the Ask that answers a call, if nothing that was typed differs from it.

    Unless it must agree `exactly`, either side may leave the skill unsaid.
    """
    with suppress(RuleError):
        typed = read(with_called_skill(sheet, called), called)
        is_unsaid = (not typed.skill and typed.level is None) or not (called.skill or called.suit)
        is_named = bool(called.skill or called.suit) and fold(typed.skill) == fold(called.skill)
        same_skill = is_named or (is_unsaid and not exactly)
        if same_skill and called.suit in (None, typed.suit) and _is_met(typed.opponent, called):
            return replace(typed, skill=typed.skill or called.skill)
    return None


def with_called_skill(sheet: Sheet, called: Ask) -> Sheet:
    """Return the sheet with a call's skill first, in the call's Quality, even if it lacks it."""
    if not called.skill:
        return sheet
    own = sheet.skill(called.skill) or Skill(called.skill, 0)
    others = (skill for skill in sheet.skills if skill != own)
    return replace(sheet, skills=(replace(own, suit=called.suit or own.suit), *others))


def _is_met(typed: Opponent | None, called: Ask) -> bool:
    """Whether the opponent that was typed, if any, is the call's."""
    opponent = called.opponent
    if typed is None or opponent is None:
        return typed is None
    if typed == Opponent():  # the narrator, who stands behind any
        return True
    if typed.antagonist or opponent.antagonist:
        return typed.antagonist == opponent.antagonist
    return bool(matching.fitting(typed.name, [opponent.name])) and typed.rank == opponent.rank


def _question(view: View, calls: list[Test]) -> RuleError:
    asked = [markup.plain(hands.ask(view.settings, call.ask)) for call in calls]
    labels = [f"Answer: {each}" for each in asked] if calls[1:] else ["Yes, answer the call"]
    return RuleError(
        f"{{}} is called to test {'; and '.join('{}' for _ in calls)}. Is this test the answer?",
        view.protagonist(calls[0].who).name,
        *asked,
    ).offering(
        *(
            Choice(label, answers={CALL: call.id})
            for label, call in zip(labels, calls, strict=True)
        ),
        Choice("No, a separate test", answers=SEPARATE),
    )
