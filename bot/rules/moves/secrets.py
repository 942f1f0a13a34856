"""Secret tests. They draw from copies of the decks, so nothing that a player can see moves."""

from collections.abc import Mapping
from dataclasses import replace

from bot.rules import opponents
from bot.rules.cards import draw
from bot.rules.errors import RuleError
from bot.rules.events import AntagonistTested, Events, Revealed, SecretlyTested
from bot.rules.hands import Ask, Opponent, Stage, Test
from bot.rules.moves import answers, stage
from bot.rules.sheets import Sheet, Sighting
from bot.rules.turn import Turn


def _named(turn: Turn, opponent: Opponent | None) -> Opponent | None:
    """Return the opponent under the name that a reveal would post."""
    if opponent is None or opponent.antagonist is None:
        return opponent
    return replace(opponent, name=turn.sighting(opponent.antagonist).shown.name)


def test(turn: Turn, asks: Mapping[int, Ask]) -> None:
    turn.require_narrator()
    if not asks:
        raise RuleError("Nobody is here to test. Players sit down with `/join`.")
    settings, theirs = turn.table.settings, turn.story.deck
    for protagonist_id, ask in asks.items():
        ask.check()
        sheet = turn.in_play(protagonist_id).sheet
        opponent, level = _named(turn, opponents.facing(turn.table, ask)), ask.level_on(sheet)
        if opponent and not opponent.ready:
            raise RuleError("A secret test is answered at once. Give its opponent's `rank`.")
        hand, _ = draw(
            turn.story.seat(protagonist_id).deck, settings.hand_size(level, ask.extra), turn.rng
        )
        answer = None
        if opponent:
            count = opponent.contest.cards if opponent.contest else opponent.rank or 0
            answer, theirs = draw(theirs, count, turn.rng)
        made = Test(
            *(
                turn.id,
                protagonist_id,
                replace(ask, opponent=opponent),
                Stage.CLOSED,
                turn.actor.scene,
            ),
            since=turn.id,
            rating=sheet.rating(ask.chosen_suit) or 0,
            level=level,
            low_foils=settings.low_foils,
            hand=hand,
            answer=answer,
        )
        turn.events.append(SecretlyTested(made.announce(made.verdict)))


def test_alone(turn: Turn, id: int, ask: Ask) -> None:
    quality, size = answers.own_hand(turn, id, ask)
    hand, _ = draw(turn.story.deck, size, turn.rng)
    name, typed = turn.sighting(id).shown.name, ask.level is not None
    tested = AntagonistTested(name, quality, hand, ask.risk, typed, id, secret=True)
    turn.events.append(tested.announce(tested.verdict))


def reveal(turn: Turn, action: int, events: Events) -> None:
    """Tell the room of the secret tests among an action's events. Nobody comes on stage."""
    turn.require_narrator()
    turn.events.append(Revealed(action))
    for event in events:
        match event:
            case SecretlyTested(test):
                if opponent := test.ask.opponent:
                    met = stage.as_met(turn, opponent.antagonist).antagonists
                    id, name = _make_known(turn, opponent.antagonist, opponent.name)
                    opponent = replace(opponent, antagonist=id, name=name)
                    # Players go on facing it as they have met it, if that is not as it was then.
                    if all(_drew_on(opponent, antagonist.sheet) for antagonist in met):
                        stage.show_strength(turn, opponent)
                    ask = replace(test.ask, opponent=opponent)
                    test = replace(test, ask=ask).announce(test.announced)
                turn.events.append(SecretlyTested(test, revealed=True))
            case AntagonistTested():
                id, name = _make_known(turn, event.antagonist, event.who)
                told = replace(event, antagonist=id, who=name, secret=False)
                turn.events.append(told.announce(event.announced))


def _drew_on(opponent: Opponent, sheet: Sheet) -> bool:
    if contest := opponent.contest:
        return sheet.rating(contest.quality.suit) == contest.quality.rating
    return sheet.rank == opponent.rank


def _make_known(turn: Turn, id: int | None, name: str) -> tuple[int | None, str]:
    """Return the id and name that the room knows a test's antagonist by, or will by its `name`."""
    antagonist, room = turn.table.antagonist(id), turn.actor.room
    if antagonist is None:
        return id, name
    guises = (foe for foe in turn.table.antagonists if foe.identity == antagonist.id)
    if known := next(
        (antagonist for antagonist in (antagonist, *guises) if antagonist.sighting(room)), None
    ):
        return known.id, known.seen_as(room)
    turn.note_sighting(antagonist.id, Sighting(antagonist.sheet, Sheet(name), on_stage=False))
    return id, name
