"""Everything that is true of a table reached by legal moves. Imports are held to it."""

from collections import Counter
from collections.abc import Iterable

from bot.rules import events as e
from bot.rules import limits, tokens
from bot.rules.cards import require_no_card_twice
from bot.rules.errors import require
from bot.rules.hands import Stage, check_ask, check_test
from bot.rules.moves.running import check_settings
from bot.rules.names import check_distinct, check_name, check_text
from bot.rules.scenes import Round, Spend
from bot.rules.sheets import Antagonist, Character, check_sheet
from bot.rules.table import Seat, Story, Table


def _require_unique(things: Iterable[object], fault: str) -> None:
    require(max(Counter(things).values(), default=0) <= 1, fault)


def check_table(table: Table, counter: int) -> None:
    """Refuse a table that legal moves could not have reached in `counter` actions."""
    check_settings(table.settings)
    _require_unique(table.narrators, "A narrator is listed twice.")
    _check_counts(table)
    _check_cast(table)
    ids = _cast_ids(table)
    if story := table.story:
        _check_story(story, {protagonist.id for protagonist in table.seated})
        ids += _story_ids(story)
    # An id beyond the counter would be handed out again.
    require(all(0 < id <= counter for id in ids), "It refers to an action that never happened.")


def _check_counts(table: Table) -> None:
    for what, count, most in (
        ("narrators", len(table.narrators), limits.NARRATORS),
        ("protagonists", len(table.seated), limits.PROTAGONISTS),
        ("sheets", len(table.protagonists), limits.SHEETS_KEPT),
        ("antagonists", len(table.originals), limits.ANTAGONISTS),
        ("copies", sum(antagonist.copy for antagonist in table.antagonists), limits.COPIES),
        (
            "disguises",
            sum(bool(antagonist.guise) for antagonist in table.antagonists),
            limits.GUISES,
        ),
        ("rounds", len(table.rounds), limits.ROUNDS),
        ("tracks", len(table.tracks), limits.TRACKS),
    ):
        require(count <= most, f"It has {count} {what}, and a table can have {most}.")


def _check_cast(table: Table) -> None:
    cast = (*table.protagonists, *table.antagonists)
    _require_unique((character.id for character in cast), "Two characters share an id.")
    check_distinct((protagonist.name for protagonist in table.protagonists), "protagonists")
    check_distinct((antagonist.name for antagonist in table.originals), "antagonists")
    for antagonist in table.antagonists:
        _check_sightings(antagonist)
    for character in cast:
        _check_character(character)


def _check_character(character: Character) -> None:
    is_antagonist = isinstance(character, Antagonist)
    require(is_antagonist or character.sheet.rank is None, "A protagonist has a rank.")
    check_sheet(character.sheet, antagonist=is_antagonist)
    require(len(character.conditions) <= limits.CONDITIONS, "A sheet has too many conditions.")
    check_distinct((check_name(condition.name) for condition in character.conditions), "conditions")
    for condition in character.conditions:
        require(limits.CONDITION.check(condition.level), "A condition is at level 0.")


def _cast_ids(table: Table) -> list[int]:
    """Return the action ids that the characters refer to."""
    ids = [protagonist.used for protagonist in table.protagonists if protagonist.used]
    for character in (*table.protagonists, *table.antagonists):
        ids += [character.id, *(condition.revision for condition in character.conditions)]
        ids += [character.damage_settled] if character.damage_settled else []
    return ids


def _story_ids(story: Story) -> list[int]:
    """Return the action ids that a story refers to."""
    ids = [story.id, story.fell or story.id, *(seat.who for seat in story.seats)]
    for test in story.tests:
        ids += [test.id, test.since, test.revision]
    for call in story.calls:
        ids += [call.id, call.finished] if call.finished else [call.id]
    for round in story.rounds:
        ids += [round.id, round.finished] if round.finished else [round.id]
        ids += [part.since for part in round.parts if part.since]
    return ids


def _check_sightings(antagonist: Antagonist) -> None:
    rooms = [sighting.room for sighting in antagonist.seen]
    _require_unique(rooms, "An antagonist was first seen twice in one room.")
    require(antagonist.known == ("" in rooms), "An antagonist is both hidden and seen.")
    require(antagonist.original or not antagonist.guise, "A disguise is nobody's.")
    if antagonist.copies_wore:
        check_name(antagonist.copies_wore)
    for sighting in antagonist.seen:
        require(
            len(sighting.former) <= limits.FORMER_NAMES, "An antagonist has too many old names."
        )
        check_sheet(sighting.faced, antagonist=True)
        check_name(sighting.shown.name)
        limits.RANK.check(1 if sighting.shown.rank is None else sighting.shown.rank)
        for rating in sighting.shown.ratings:
            limits.RATING.check(2 if rating is None else rating)


def _check_story(story: Story, seated: set[int]) -> None:
    check_text(story.title, "A title", limits.TITLE)
    _check_tokens(story)
    require(len(story.seats) <= limits.PROTAGONISTS, "The story has too many protagonists.")
    _require_unique((seat.who for seat in story.seats), "A protagonist was dealt in twice.")
    require(seated <= {seat.who for seat in story.seats}, "A protagonist was never dealt in.")
    require_no_card_twice(story.deck, "the narrator's deck")
    _check_calls_and_rounds(story, seated)
    _check_copied_tests(story)
    _check_tracks(story)
    _require_unique((test.key for test in story.tests), "A test is listed twice.")
    for test in story.tests:
        require(test.who in seated, "A test belongs to nobody at the table.")
        require(test.stage is not Stage.VOID, "A void test is still in play.")
        check_test(test)
    for seat in story.seats:
        _check_seat(story, seat, seated)


def _check_tokens(story: Story) -> None:
    piles = [story.pool, story.doom, *(seat.fortune for seat in story.seats)]
    dealt = tokens.PER_SEAT * len(story.seats)
    require(min(*piles, story.falls) >= 0, "A count of tokens or falls is below zero.")
    require(sum(piles) == dealt, f"The tokens add up to {sum(piles)}, and {dealt} were dealt.")
    require(story.pool or not story.doom, "The pool is empty, and Doom has not fallen.")


def _check_calls_and_rounds(story: Story, seated: set[int]) -> None:
    _require_unique((call.id for call in story.calls), "A call is listed twice.")
    _require_unique((round.scene for round in story.rounds), "A scene has two rounds.")
    for call in story.calls:
        require({test.id for test in call.tests} == {call.id}, "A call holds another's tests.")
        _require_unique((test.who for test in call.tests), "A call names someone twice.")
    for round in story.rounds:
        _check_round(round, seated)


def _check_round(round: Round, seated: set[int]) -> None:
    _require_unique((part.who for part in round.parts), "A protagonist is in a round twice.")
    _require_unique(round.foes, "A foe is in a round twice.")
    for part in round.parts:
        require(part.who in seated, "A round has someone who is not at the table.")
        require(part.follow_ups >= 0, "A count of follow-ups is below zero.")
        _check_spends(part.spends)
        if part.habit:
            check_ask(part.habit.ask)
            require(part.habit.ask.suit, "An action to repeat has no Quality.")
        for last in part.answers:
            check_ask(last.called)
            check_ask(last.used or last.called)
            require(last.used is None or last.used.suit, "An answer to repeat has no Quality.")
    require(len(round.absent) <= limits.PROTAGONISTS, "A round is missing too many.")
    _check_spends(round.spends)
    remembers = len(round.falls) <= limits.ROUND_FALLS and len(round.gone) <= limits.COPIES_GONE
    require(remembers, "A round remembers too much.")


def _check_spends(spends: tuple[Spend, ...]) -> None:
    require(len(spends) <= limits.ROUND_SPENDS, "A round remembers too much.")
    known = {purpose.value for purpose in e.Purpose}
    require(all(spend.purpose in known for spend in spends), "A round has an unknown spend.")


def _check_copied_tests(story: Story) -> None:
    """Check the copies of tests that calls and rounds keep."""
    in_calls = [test for call in story.calls for test in call.tests]
    in_rounds = [test for round in story.rounds for part in round.parts for test in part.actions]
    carried = [test for round in story.rounds for test in round.carried]
    for test in in_calls + in_rounds + carried:
        check_test(test)
        require(not test.awaited or test in story.tests, "A call or round waits for a lost test.")


def _check_tracks(story: Story) -> None:
    for track in story.tracks:
        check_name(track.name)
        limits.TRACK.check(track.count)
        limits.TRACK.check(track.of)


def _check_seat(story: Story, seat: Seat, seated: set[int]) -> None:
    stages = Counter(test.stage for test in story.tests_of(seat.who))
    require(max(stages.values(), default=0) <= limits.PENDING, "Too many tests are pending.")
    require(stages[Stage.OPEN] <= 1, "A protagonist has two open hands.")
    require(seat.who in seated or not seat.fortune, "Someone who left still holds Fortune.")
    opened = story.open_test(seat.who)
    require_no_card_twice(seat.deck + (opened.hand if opened else ()), "a protagonist's cards")
    require(not opened or opened.fresh <= seat.fortune, "Fresh Fortune exceeds what is held.")
