"""The wording of a test: who tried what, the cards, and how it came out."""

from bot.rules.cards import Card, Cards, Suit, face, low_to_high, without
from bot.rules.events import AntagonistTested
from bot.rules.hands import Ask, Opponent, Stage, Test
from bot.rules.judge import Foils, Outcome, Quality, Verdict, judge
from bot.rules.table import Settings, Table
from bot.text import markup
from bot.text.markup import card, cards, count, dotted, escape


def quality(settings: Settings, suit: Suit, rating: int | None = None) -> str:
    named = f"{escape(settings.quality(suit))} {markup.SIGNS[suit]}"
    return f"{named} {face(rating)}" if rating else named


def opponent(settings: Settings, opponent: Opponent, *, drawn: bool = False) -> str:
    """A contest's rating is part of the sheet, so it shows only once it has been drawn on."""
    if contest := opponent.contest:
        used = contest.quality
        strength = quality(settings, used.suit, used.rating) if drawn else "by contest"
    elif opponent.rank:
        strength = f"rank {opponent.rank}"
    else:
        return "the narrator"
    strength += ", typed" if opponent.typed else ""
    if opponent.name:
        return f"**{escape(opponent.name)}** ({strength})"
    return f"an opponent ({strength})" if contest else strength


def ask(settings: Settings, ask: Ask, rating: int | None = None, *, drawn: bool = False) -> str:
    parts = [quality(settings, ask.suit, rating)]
    if ask.level is not None:
        parts.append(f"{escape(ask.skill) or 'skill'} {ask.level} (typed)")
    elif ask.skill:
        parts.append(escape(ask.skill))
    if ask.extra:
        parts.append(count(abs(ask.extra), "card") + (" more" if ask.extra > 0 else " fewer"))
    if ask.risk > 1:
        parts.append(f"Risk {ask.risk}")
    if ask.opponent:
        parts.append(f"against {opponent(settings, ask.opponent, drawn=drawn)}")
    return ", ".join(parts)


def hand(hand: Cards, verdict: Verdict, bought: int = 0) -> str:
    covered = dict(verdict.foils.covers) if verdict.foils else {}

    def success(each: Card) -> str:
        mark = "~~" if each in covered else "**"
        return mark + card(each) + mark + ("✦" if each in verdict.fortune else "")

    missed = low_to_high(without(hand, verdict.successes))
    return dotted(
        " ".join(map(success, low_to_high(verdict.successes))) or "no success",
        missed and f"missed: {cards(missed)}",
        bought and f"bought: +{bought}",
    )


def foils(foils: Foils, *, counted: bool) -> str:
    return (
        dotted(
            ", ".join(f"{card(foil)} covers {card(success)}" for success, foil in foils.covers),
            foils.spare and f"{'left over' if counted else 'unused'}: {cards(foils.spare)}",
            foils.low and f"too low: {cards(foils.low)}",
            foils.wrong_colour and f"wrong colour: {cards(foils.wrong_colour)}",
        )
        or "none"
    )


def result(who: str, verdict: Verdict, risk: int, rival: str | None = None) -> str:
    """`rival` is None for a static test."""
    net = count(abs(verdict.net), "success")
    if verdict.outcome is Outcome.SUCCESS:
        return f"**{who} {'succeeds' if rival is None else 'wins'} with {net}.**"
    if rival is None:
        return f"**{who} fails: {net} of the {risk} needed.**" if risk > 1 else f"**{who} fails.**"
    if verdict.outcome is Outcome.FAILURE:
        return f"**{who} loses: {rival or 'the opposition'} has {net}.**"
    short = (
        f"{who} has {net} of the {risk} needed"
        if verdict.net
        else "neither side has a success left"
    )
    return f"**A draw: {short}.**"


def judged(who: str, drawn: Cards, verdict: Verdict, risk: int, rival: str | None) -> list[str]:
    """The lines under a test's heading. A contest's own hand is for the caller to add."""
    bought = verdict.bought
    lines = [f"Hand: {hand(drawn, verdict, bought)}"]
    if verdict.foils:
        lines.append(f"Foils: {foils(verdict.foils, counted=verdict.spare_foils_count)}")
    if cancelled := min(bought, max(0, -verdict.card_result)):
        lines.append(f"The opposition cancels {count(cancelled, 'bought success')}.")
    return [*lines, result(who, verdict, risk, rival)]


def test(table: Table, test: Test) -> list[str]:
    who, settings = markup.name(table, test.who), table.settings
    asked = ask(settings, test.ask, test.rating, drawn=test.answer is not None)
    if test.stage is Stage.VOID:
        return [
            f"**{who}**'s {'test' if test.hand else 'call'} #{test.id} is void: {asked}",
            *_moved(test),
        ]
    if test.stage is Stage.CALLED:
        return [f"**{who}** is called to test {asked} · #{test.id}"]
    against = test.ask.opponent
    rival = escape(against.name) if against else None
    lines = judged(who, test.hand, test.verdict, test.ask.risk, rival)
    if against and test.answer is None:
        so_far = count(test.verdict.net, "success")
        played = test.stage is Stage.WAITING
        lines[-1] = f"**{who} {f'plays {so_far}' if played else f'has {so_far} so far'}.**"
    elif against and against.contest and test.answer:
        lines.insert(1, f"Opposing hand: {_alone(against.contest.quality, test.answer)}")
    return [f"**{who}** tests {asked}", *lines]


def _moved(test: Test) -> list[str]:
    tally = test.tally
    moved = dotted(
        tally.earned and f"{tally.earned} Fortune earned",
        tally.fresh and f"{tally.fresh} fresh Fortune back to the pool",
        tally.held and f"{tally.held} Fortune to Doom",
        tally.borrowed and f"{tally.borrowed} borrowed",
        tally.doom and f"{tally.doom} Doom spent",
    )
    return [f"Its tokens stay where they went: {moved}." if moved else "It had moved no tokens."]


def _alone(used: Quality, drawn: Cards) -> str:
    """An antagonist's hand, whose cards earn no Fortune."""
    return hand(drawn, judge(used, drawn)).replace("✦", "")


def antagonist_test(settings: Settings, event: AntagonistTested) -> list[str]:
    who, used = escape(event.who), event.quality
    asked = ask(settings, Ask(used.suit, risk=event.risk), used.rating)
    return [
        f"**{who}** tests {asked}" + (" (skill typed)" if event.typed else ""),
        f"Hand: {_alone(used, event.hand)}",
        result(who, judge(used, event.hand, risk=event.risk), event.risk),
    ]


def call(table: Table, calls: list[Test]) -> list[str]:
    """One call, to one protagonist or to several."""
    if len(calls) == 1:
        return test(table, calls[0])
    asked: dict[str, list[str]] = {}
    for each in calls:
        asked.setdefault(ask(table.settings, each.ask), []).append(markup.name(table, each.who))
    lines = [
        f"{markup.listing(f'**{who}**' for who in names)}: {what}" for what, names in asked.items()
    ]
    return [f"**The narrator calls for a test** · #{calls[0].id}", *lines]


def awaiting(table: Table, test: Test) -> str:
    """One line on a live test, and what it waits for."""
    lead = f"**{markup.name(table, test.who)}** #{test.id}"
    asked = ask(table.settings, test.ask, test.rating)
    if test.stage is Stage.CALLED:
        return f"{lead} is to draw: {asked}"
    held = hand(test.hand, test.verdict, test.bought)
    if not test.awaited:
        return f"{lead} is open, a {test.verdict.outcome} as it stands: {asked} · {held}"
    verb = "is to play the hand" if test.stage is Stage.OPEN else "waits for the narrator's answer"
    return f"{lead} {verb}: {asked} · {held}"
