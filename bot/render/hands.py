"""The wording of a test and of a call: who tried what, the cards, and how it came out."""

from dataclasses import replace

from bot.render import markup
from bot.render.markup import card, cards, count, dotted, escape, listing, mention, name, percent
from bot.rules.cards import Card, Cards, Suit, face, low_to_high, without
from bot.rules.events import AntagonistTested
from bot.rules.hands import Ask, Opponent, Stage, Tally, Test
from bot.rules.judge import Foils, Outcome, Verdict, judge
from bot.rules.odds import Draw, odds
from bot.rules.scenes import Call
from bot.rules.table import Settings
from bot.rules.views import View

NOT_PLAYED = "Not yet played:"


def quality(settings: Settings, suit: Suit, rating: int | None = None) -> str:
    named = f"{escape(settings.quality(suit))} {markup.SIGNS[suit]}"
    return f"{named} {face(rating)}" if rating else named


def opponent(settings: Settings, opponent: Opponent, *, drawn: bool = False) -> str:
    """Return an opponent's name and strength. A contest's rating is secret until `drawn` on."""
    if contest := opponent.contest:
        used = contest.quality
        strength = quality(settings, used.suit, used.rating) if drawn else "by contest"
    elif opponent.rank:
        strength = f"rank {opponent.rank}"
        strength += ", by foils: it has no rating in that Quality" if opponent.unrated else ""
    else:
        return f"**{escape(opponent.name)}**" if opponent.name else "the narrator"
    strength += ", typed" if opponent.typed else ""
    if opponent.name:
        return f"**{escape(opponent.name)}** ({strength})"
    return f"an opponent ({strength})" if contest else strength


def opponent_name(opponent: Opponent | None) -> str:
    """Return what to call an opponent in a few words, not yet escaped."""
    if opponent and opponent.name:
        return opponent.name
    return f"rank {opponent.rank}" if opponent and opponent.rank else "the narrator"


def ask(settings: Settings, ask: Ask, rating: int | None = None, *, drawn: bool = False) -> str:
    """Return what is tested: Quality, skill, extra cards, Risk and opponent."""
    parts = [quality(settings, ask.suit, rating) if ask.suit else "any Quality"]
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


def hand(hand: Cards, verdict: Verdict, bought: int = 0, *, earns: bool = True) -> str:
    """Return a hand's cards, successes first. Only a hand that `earns` Fortune marks it."""
    covered = dict(verdict.foils.covers) if verdict.foils else {}

    def success(each: Card) -> str:
        mark = "~~" if each in covered else "**"
        return mark + card(each) + mark + ("✦" if earns and each in verdict.fortune else "")

    missed = low_to_high(without(hand, verdict.successes))
    return dotted(
        " ".join(map(success, low_to_high(verdict.successes))) or "no success",
        missed and f"missed: {cards(missed)}",
        bought and f"bought: +{bought}",
    )


def foils(foils: Foils, *, counted: bool) -> str:
    """Return where each of the narrator's cards went. Spare ones may have `counted` against."""
    return (
        dotted(
            ", ".join(f"{card(foil)} covers {card(success)}" for success, foil in foils.covers),
            foils.spare and f"{'left over' if counted else 'unused'}: {cards(foils.spare)}",
            foils.low and f"too low: {cards(foils.low)}",
            foils.wrong_colour and f"wrong colour: {cards(foils.wrong_colour)}",
        )
        or "none"
    )


def result(named: str, verdict: Verdict, risk: int, rival: str | None = None) -> str:
    """Return the outcome as a bold sentence. `rival` is None for a static test."""
    net = count(abs(verdict.net), "success")
    if verdict.outcome is Outcome.SUCCESS:
        return f"**{named} {'succeeds' if rival is None else 'wins'} with {net}.**"
    if rival is None:
        return (
            f"**{named} fails: {net} of the {risk} needed.**" if risk > 1 else f"**{named} fails.**"
        )
    if verdict.outcome is Outcome.FAILURE:
        return f"**{named} loses: {rival or 'the opposition'} has {net}.**"
    short = f"{net} of the {risk} needed" if verdict.net else "neither side has a success left"
    return f"**{named} ties: {short}.**"  # "draws" would read as the Draw button


def judged(named: str, drawn: Cards, verdict: Verdict, risk: int, rival: str | None) -> list[str]:
    """Return the lines for a hand judged apart from any table: its cards, foils and result."""
    bought = verdict.bought
    lines = [f"Hand: {hand(drawn, verdict, bought)}"]
    if verdict.foils:
        lines.append(f"Foils: {foils(verdict.foils, counted=verdict.spare_foils_count)}")
    if verdict.cancelled:
        lines.append(f"The opposition cancels {count(verdict.cancelled, 'bought success')}.")
    return [*lines, result(named, verdict, risk, rival)]


def deed(settings: Settings, ask: Ask) -> str:
    """Return what is tested, in a word or two."""
    return escape(settings.deed(ask))


def gist(settings: Settings, ask: Ask) -> str:
    """Return what tells one test from another in a label or an option, not yet escaped."""
    return (ask.opponent.name if ask.opponent else "") or settings.deed(ask)


def headline(view: View, test: Test) -> str:
    """Return who did what and how it went. It is all that a notification shows."""
    named, against = markup.name(view, test.who), test.ask.opponent
    what = deed(view.settings, test.ask)
    if against is None:
        return f"{result(named, test.verdict, test.ask.risk)} Testing {what}"
    named = f"{named} defends, and" if view.is_defence(test) else named
    what += f" against {opponent(view.settings, against, drawn=test.answer is not None)}"
    if test.answer is not None:
        return f"{result(named, test.verdict, test.ask.risk, escape(against.name))} {what}"
    so_far = count(test.verdict.net, "success")
    if test.stage is Stage.WAITING:
        return f"**{named} plays {so_far}.** {what}"
    return f"**{NOT_PLAYED} {named} has {so_far}.** {what}"


def is_swapped(test: Test) -> bool:
    """Return whether a call was answered with a skill or Quality that it did not name."""
    called = test.as_called
    return (called.skill, called.suit) != (test.ask.skill, test.ask.suit)


def swap(view: View, test: Test) -> list[str]:
    """Return the line that announces a swap. Where the call left all open, there was none."""
    called, settings = test.as_called, view.settings
    if not is_swapped(test) or (not called.suit and called.skill in ("", test.ask.skill)):
        return []

    def named(ask: Ask) -> str:
        in_quality = quality(settings, ask.suit) if ask.suit else ""
        is_telling = ask.skill and in_quality and called.skill == test.ask.skill
        return f"{escape(ask.skill)} in {in_quality}" if is_telling else deed(settings, ask)

    who = markup.name(view, test.who)
    return [f"{who} answers with {named(test.ask)}, in place of {named(called)}."]


def cards_of(view: View, test: Test) -> list[str]:
    """Return a line for a drawn test's hand, and one for the narrator's cards if there are any."""
    verdict, against = test.verdict, test.ask.opponent
    skill = "" if test.ask.level is None else test.ask.skill
    asked = ask(view.settings, replace(test.ask, skill=skill, opponent=None), test.rating)
    lines = [dotted(asked, f"Hand: {hand(test.hand, verdict, test.bought)}")]
    cancelled = verdict.cancelled and f"{count(verdict.cancelled, 'bought success')} cancelled"
    if verdict.foils:
        drawn = foils(verdict.foils, counted=verdict.spare_foils_count)
        lines.append(dotted(f"Foils: {drawn}", cancelled))
    elif against and against.contest and test.answer:
        drawn = hand(test.answer, judge(against.contest.quality, test.answer), earns=False)
        lines.append(dotted(f"Opposing hand: {drawn}", cancelled))
    return lines


def test(view: View, test: Test, small: str = "-# ") -> list[str]:
    """Return a test at any stage. `small` goes before each line of small print."""
    if test.hand and test.stage is not Stage.VOID:
        small_print = (small + line for line in cards_of(view, test))
        return [headline(view, test), *swap(view, test), *small_print]
    named = markup.name(view, test.who)
    asked = ask(view.settings, test.ask, test.rating, drawn=test.answer is not None)
    if test.stage is Stage.CALLED:
        verb = "defend with" if view.is_defence(test) else "test"
        return [f"**{named}** is called to {verb} {asked}"]
    if test.passed:
        return [f"**{named}** passes the call for {deed(view.settings, test.ask)}."]
    stay = moved(test) and f"{small}Its tokens stay where they went: {moved(test)}"
    kind = "test" if test.hand else "call"
    return [f"**{named}**'s {kind} is void: {asked}", *filter(None, [stay])]


def moved(test: Test) -> str:
    """Return where a test's tokens went."""
    return tallied(test.tally)


def tallied(*tallies: Tally) -> str:
    """Return where the tokens of several tests went, in all."""
    columns = zip(*(vars(tally).values() for tally in tallies), strict=True)
    tally = Tally(*map(sum, columns))
    forfeit = f", {tally.forfeit} from the pool to Doom" if tally.forfeit else ""
    return dotted(
        tally.earned and f"✦ {tally.earned} Fortune earned",
        tally.fresh and f"{tally.fresh} fresh Fortune back to the pool",
        tally.held and f"{tally.held} Fortune to Doom",
        tally.borrowed and f"{tally.borrowed} borrowed{forfeit}",
        tally.doom and f"{tally.doom} Doom spent",
        tally.grit and f"{tally.grit} Grit spent",
    )


def outcome(test: Test) -> str:
    """Return how a test stands, in a few words that follow a name."""
    if test.stage is Stage.VOID:
        return "passes" if test.passed else "lapsed" if test.lapsed else "cancelled"
    if test.awaited:
        to_draw = "to defend" if test.defence else "to draw"
        waits = {Stage.CALLED: to_draw, Stage.OPEN: "to play the hand"}
        return waits.get(test.stage, "waits for the narrator")
    verdict = test.verdict
    if verdict.outcome is Outcome.DRAW:
        return "ties"
    if verdict.outcome is Outcome.SUCCESS:
        return f"{'succeeds' if test.answer is None else 'wins'} with {verdict.net}"
    if test.answer is not None:
        return f"loses by {-verdict.net}"
    return f"fails with {verdict.net} of {test.ask.risk}" if verdict.net else "fails"


def antagonist_test(settings: Settings, event: AntagonistTested, small: str = "-# ") -> list[str]:
    named, used = escape(event.who), event.quality
    asked = ask(settings, Ask(used.suit, risk=event.risk), used.rating)
    drawn = hand(event.hand, event.verdict, earns=False)
    return [
        f"{result(named, event.verdict, event.risk)} Testing {escape(settings.quality(used.suit))}",
        f"{small}{asked}{' (skill typed)' if event.typed else ''} · Hand: {drawn}",
    ]


def call(view: View, calls: list[Test]) -> list[str]:
    """Return one call as it was made, to one protagonist or to several."""
    if len(calls) == 1:
        undrawn = replace(calls[0], stage=Stage.CALLED, hand=(), rating=0, answer=None)
        return test(view, replace(undrawn, ask=undrawn.as_called))
    asked: dict[str, list[str]] = {}
    for each in calls:
        what = ask(view.settings, each.as_called)
        asked.setdefault(what, []).append(markup.name(view, each.who))
    lines = [
        f"{markup.listing(f'**{name}**' for name in names)}: {what}"
        for what, names in asked.items()
    ]
    kind = "defence" if view.is_defence(calls[0]) else "test"
    return [f"**The narrator calls for a {kind}**", *lines]


def raised(view: View, tests: list[Test]) -> list[str]:
    """Return what calls need now that their Risk is raised, so as not to read as new ones."""
    needs: dict[str, list[str]] = {}
    for each in tests:
        foe = each.ask.opponent
        what = (
            f"against {escape(opponent_name(foe))}"
            if foe
            else f"in {deed(view.settings, each.ask)}"
        )
        needed = f"{count(each.ask.risk, 'success')} {what} (Risk {each.ask.risk})"
        needs.setdefault(needed, []).append(f"**{name(view, each.who)}**")
    return [
        f"{listing(names)} now {'need' if names[1:] else 'needs'} {needed}."
        for needed, names in needs.items()
    ]


def awaiting(view: View, test: Test, *, numbered: bool = False) -> str:
    """Return one line on a live test, and what it waits for.

    Only a narrator's is `numbered`: gaps in the numbers would show players that secrets happened.
    """
    lead = f"**{markup.name(view, test.who)}**" + f" #{test.id}" * numbered
    lead += " (private)" if test.room else ""
    asked = ask(view.settings, test.ask, test.rating)
    if test.stage is Stage.CALLED:
        return f"{lead} is to {'defend' if view.is_defence(test) else 'draw'}: {asked}"
    held = hand(test.hand, test.verdict, test.bought)
    if not test.awaited:
        return f"{lead} is open, a {test.verdict.outcome} as it stands: {asked} · {held}"
    verb = "is to play the hand" if test.stage is Stage.OPEN else "waits for the narrator's answer"
    return f"{lead} {verb}: {asked} · {held}"


def _call_result(view: View, test: Test) -> str:
    lead = f"• **{name(view, test.who)}**"
    round = view.round_at(test.scene)
    part = round.part(test.who) if round else None
    if part and part.posted and test.passed and test in part.actions:
        return f"{lead} has posted"
    if test.stage is not Stage.VOID or test.passed:
        using = f", using {deed(view.settings, test.ask)}" * is_swapped(test)
        return f"{lead} {outcome(test)}{using}"
    seated = any(protagonist.id == test.who for protagonist in view.seated)
    return f"{lead}: cancelled" if seated else f"{lead} has left the table"


def call_results(view: View, call: Call) -> list[str]:
    """Return a line for each test that has been drawn or cancelled, then a party's total."""
    lines = [_call_result(view, test) for test in call.tests if test.stage is not Stage.CALLED]
    standing = [test for test in call.tests if test.stage is not Stage.VOID]
    if call.whole and call.tests[1:] and standing and not call.out and not standing[0].defence:
        lines.append(in_all(standing))
    return lines


def in_all(tests: list[Test]) -> str:
    total = sum(max(0, test.verdict.net) for test in tests)
    return f"In all: **{count(total, 'success')}**."


def waited_for(call: Call) -> list[int]:
    """Return the protagonists who have yet to draw or to play."""
    return [test.who for test in call.out if test.stage is not Stage.WAITING]


def mentions(view: View, out: list[int]) -> str:
    """Return the mentions of these protagonists' players, which keep a message marked for them."""
    return " ".join(
        dict.fromkeys(mention(view.protagonist(protagonist_id).player) for protagonist_id in out)
    )


def waiting_line(view: View, out: list[int], *, names: bool = True) -> list[str]:
    named = (
        f"{listing(name(view, protagonist_id) for protagonist_id in out)}. "
        if names and len(out) < 5
        else ""
    )
    return [f"Waiting for {named}{mentions(view, out)}"] if out else []


def call_heading(view: View, call: Call) -> str:
    ask = call.tests[0].as_called
    against = f" against {escape(ask.opponent.name)}" if ask.opponent and ask.opponent.name else ""
    return f"**The call is answered.** {deed(view.settings, ask)}{against}"


def chance_to_win(view: View, test: Test) -> list[str]:
    """Return an open hand's odds against a known opponent, or nothing."""
    opponent = test.ask.opponent
    if test.stage is not Stage.OPEN or not opponent or not opponent.ready:
        return []
    deck = view.running_story().deck
    counted = odds(test.quality, Draw(test.hand), opponent, deck, test.low_foils)
    now, more = (percent(counted.to_win(test.bought + n, test.ask.risk)) for n in (0, 1))
    better = f", **{more}** with one more success" if now != "100%" else ""
    return [f"**{now}** to win as it stands{better}."]
