"""The words of /status, /deck and /help."""

from collections.abc import Collection, Iterator, Mapping

from bot.render import boards, hands, sheets
from bot.render.markup import SIGNS, count, dotted, escape, listing, mention, times
from bot.rules import duties
from bot.rules.cards import SUITS, Cards, face
from bot.rules.duties import Task
from bot.rules.hands import Test
from bot.rules.moves.waits import Orders
from bot.rules.scenes import Round
from bot.rules.sheets import Protagonist
from bot.rules.table import Story
from bot.rules.views import View, public_order

HELLO = """\
Hello. I keep the cards, Fortune and Doom for **Nevermore**.
Whoever starts a story is its narrator. To play in another channel, use `/story start` there."""
PAGES = {
    "Start": """\
### Nevermore
I keep the cards, Fortune and Doom. You tell the story.
1. The narrator begins with `/story start`.
2. Each player presses **Join**, or uses `/join`, and fills in a sheet.
3. **My turn** shows you, in private, what you can do now. `/status` has the same buttons.
4. `/test` draws a hand at any time. The narrator can ask for one with `/call`.
5. For a fight, the narrator uses `/round plan:True`. Its buttons are on my newest message.
`/my turns` shows what waits for you on this server, and what you missed.""",
    "Rules": """\
### The rules in brief
- You draw 2 cards, plus your skill's level. A card **succeeds** if it is at most your rating, \
or of the Quality's suit. One that is both also earns **Fortune** ✦.
- **Risk** is how many successes you need.
- An opponent draws cards equal to its rank. Those of the Quality's colour are **foils**, and \
each covers a success of equal or lower value. Foils lower than all your successes are discarded, \
unless the table counts them. If no success of yours stands, spare foils are its successes.
- A point of **Grit** buys one more card for an open hand, or takes off one level of damage.
- Fortune spent on the hand that earned it returns to the pool. Spent any other way, it becomes \
**Doom**. With none, you can borrow, at 2 Doom a token.
- When the pool runs out, **Doom falls**, and each fall is worse.
- Drawn cards stay out until you pay to shuffle, or your deck runs out.
-# Nevermore is by Ian Lemke (Nepenthe Games). This is an unofficial fan tool.""",
    "Commands": """\
### Players
`/join` `/leave` `/sheet` `/condition`: your protagonist
`/test` `/draw` `/play`: tests
`/fortune` `/grit`: spending
`/status` `/deck` `/odds` `/log` `/judge`: looking things up
`/journal` `/story chronicle`: the story so far
`/my turns` `/my orders` `/my away` `/my forget`: you
### Narrators
`/story` `/table` `/antagonist`: running the game
`/call` `/foil` `/contest` `/doom`: testing the protagonists
`/round` `/track`: keeping count in a scene
`/cancel` `/undo`: fixing mistakes
A narrator can act for anyone, with `as` or from **My turn**.""",
    "Privacy": """\
### Privacy
I store Discord ids, sheets, portraits, notes, the journal and the log of play, on my host's \
machine. I store a post only if someone adds it to the journal. If my host allows it, I read the \
table's posts when a chronicle is asked for, and keep none. I send no DMs.
A note shows only where it was written, and in a narrator's export. What happens in a private \
thread stays there, but pools, decks, sheets and conditions are the whole table's.
`/my forget` erases you from every table, and `/table delete` erases a table. Neither reaches \
messages already posted, exports already taken, or my host's backups.""",
}
_IN_ROUND = "Round {} waits for you. `/status` has its buttons."
_STEPS = {
    Task.ACT: _IN_ROUND,
    Task.DEFEND: _IN_ROUND,
    Task.DRAW: "You are called to a test: `/draw`.",
    Task.PLAY: "Your hand is open: buy successes if you like, then `/play`.",
    Task.ANSWER: "A hand waits for your answer: `/foil` or `/contest`.",
    Task.NEXT_ROUND: "Round {} is done. `/round` opens the next.",
}


def status(
    view: View,
    away: Collection[str],
    *,
    orders: Mapping[str, Orders] | None = None,
    old: Collection[Test] = (),
) -> list[str]:
    """Return `/status`, as the viewer may see it.

    Only the round in their scene is shown in full, and `old` hands are left out.
    """
    return [
        *_status_heading(view.story),
        *(_protagonist(view.story, protagonist, away, orders or {}) for protagonist in view.seated),
        _narrators(view),
        *_stage(view),
        *boards.tracks(view.tracks),
        *_rounds(view),
        *(_live_tests(view, old) if view.story else ()),
    ]


def _status_heading(story: Story | None) -> list[str]:
    if story is None:
        return ["**Between stories.** A narrator begins the next with `/story start`."]
    fallen = story.falls and f"Doom has fallen {times(story.falls)}"
    pools = dotted(f"Pool **{story.pool}**", f"Doom **{story.doom}**", fallen)
    return [f"### {escape(story.title) or 'The story so far'}", pools]


def _protagonist(
    story: Story | None,
    protagonist: Protagonist,
    away: Collection[str],
    orders: Mapping[str, Orders],
) -> str:
    seat, sheet = story.seat(protagonist.id) if story else None, protagonist.sheet
    late = orders.get(protagonist.player)
    return dotted(
        f"**{escape(sheet.name)}** {mention(protagonist.player)}",
        "away" if protagonist.player in away else late and f"if late: {late}",
        seat and f"Fortune {seat.fortune}",
        (sheet.grit or sheet.grit_max) and f"Grit {sheets.grit(sheet)}",
        seat and count(len(seat.deck), "card"),
        sheets.conditions(protagonist),
    )


def _narrators(view: View) -> str:
    names = listing(map(mention, view.narrators)) or "none; become one with `/table narrator`"
    return dotted(f"Narrator: {names}", view.story and count(len(view.story.deck), "card"))


def _stage(view: View) -> list[str]:
    foes = sorted(
        (antagonist for antagonist in view.antagonists if antagonist.on_stage()), key=public_order
    )
    lines = [dotted(f"• **{escape(foe.seen_as())}**", sheets.conditions(foe)) for foe in foes]
    return ["**On stage**", *lines] if lines else []


def _rounds(view: View) -> Iterator[str]:
    for round in view.rounds:
        yield dotted(
            f"**Round {round.number}** in <#{round.scene}>", boards.waiting_for(view, round)
        )
        if round.scene == view.scene:
            yield from boards.results(view, round)


def _live_tests(view: View, old: Collection[Test]) -> list[str]:
    """Return the tests that hold up play, but for this round's calls, and then static hands."""
    owed, round = duties.at_table(view), view.round_here
    live = [
        duty.test
        for duty in owed
        if duty.test and (duty.test.hand or round is None or duty.round is not round)
    ]
    live += (test for test in view.tests if test.live and not test.awaited and test not in old)
    if view.rounds and not live:
        return []
    lines = (f"• {hands.awaiting(view, test, numbered=view.narrating)}" for test in live)
    return ["**Waiting on**" if owed else "Nobody needs to act.", *lines]


def refusing(channels: Collection[str]) -> list[str]:
    """Return a warning about the channels that have refused a reminder."""
    if not channels:
        return []
    where = listing(f"<#{channel}>" for channel in sorted(channels)[:10])
    return [
        f"-# Reminders stopped at {where}, until I may post. Unlock a locked thread; in a "
        "private one, mention me there."
    ]


def deck(owner: str, cards: Cards) -> list[str]:
    lines = [f"**{escape(owner)}**'s deck: {count(len(cards), 'card')} left"]
    for suit in SUITS:
        values = sorted(card.value for card in cards if card.suit is suit)
        lines.append(f"{SIGNS[suit]} {' '.join(map(face, values)) or 'none'}")
    return lines


def next_step(view: View | None) -> str:
    """Return the one thing that the viewer should do next here."""
    if view is None:
        return "There is no table here yet. `/story start` makes one, with you as narrator."
    if view.story is None:
        return "No story is running. A narrator begins one with `/story start`."
    if owed := duties.of_person(view, view.person):
        first = min(owed, key=lambda duty: (duty.scene != view.scene, duty.blocked))
        return _STEPS[first.task].format(first.round and first.round.number)
    own = view.own
    if view.rounds and (own or not view.narrating):
        round = view.rounds[-1]
        if not any(round.part(protagonist.id) for round in view.rounds for protagonist in own):
            return _how_to_join_in(view, round, seated=bool(own))
    if own:
        return "Nothing waits for you. `/test` when the story calls for it."
    if view.narrating and view.rounds:
        round = view.rounds[-1]
        whom = "its narrator" if round.finished else "the players"
        return f"Round {round.number} waits for {whom}. `/status` has its buttons."
    if view.narrating and view.seated:
        return "Nothing waits for you. `/call` for a test when the story needs one."
    return "Players take a seat with `/join`."


def _how_to_join_in(view: View, round: Round, *, seated: bool) -> str:
    what = "A fight is in progress" if view.is_fight(round) else "Rounds are in progress"
    first = "Use" if seated else "Take a seat with `/join`, and then use"
    return f"{what}: round {round.number}, in <#{round.scene}>. {first} `/test` there to join in."
