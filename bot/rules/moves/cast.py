"""Who is in the story: protagonists come and go, antagonists are prepared, sheets change."""

from dataclasses import replace

from bot.rules import limits, tokens
from bot.rules.errors import RuleError
from bot.rules.events import Joined, Left, NarratorChanged, Pile, Prepared, SheetChanged
from bot.rules.moves import testing
from bot.rules.names import check_distinct, check_name, fold
from bot.rules.sheets import Antagonist, Protagonist, Ratings, Sheet, check_sheet
from bot.rules.turn import Turn


def _put(turn: Turn, character: Protagonist | Antagonist) -> None:
    hostile = isinstance(character, Antagonist)
    check_sheet(character.sheet, antagonist=hostile)
    turn.put_character(character)
    # Each side has its own names: a clash across them would give a hidden antagonist away.
    side = turn.table.antagonists if hostile else turn.table.protagonists
    check_distinct((each.name for each in side), "antagonists" if hostile else "protagonists")


def join(turn: Turn, name: str, ratings: Ratings) -> None:
    table, person, name = turn.table, turn.actor.person, check_name(name)
    known = next((each for each in table.protagonists if fold(each.name) == fold(name)), None)
    if known and known.player == person:
        if known.seated:
            raise RuleError("{} is already here. `/sheet edit` changes the sheet.", known.name)
        sheet = replace(known.sheet, ratings=ratings)
        joining = replace(known, sheet=sheet, seated=True, used=turn.id)
    elif len(table.protagonists) >= limits.SHEETS_KEPT:
        raise RuleError(f"This table keeps {limits.SHEETS_KEPT} sheets. Bring an old one back.")
    else:
        joining = Protagonist(turn.id, Sheet(name, ratings), player=person, used=turn.id)
    story = table.story
    places = [seat.who for seat in story.seats] if story else [each.id for each in table.seated]
    if joining.id not in places and len(places) >= limits.PROTAGONISTS:
        raise RuleError(
            f"All {limits.PROTAGONISTS} places are taken. "
            "One opens when someone has left and that story has ended."
        )
    _put(turn, joining)
    dealt = story is not None and joining.id not in places
    if dealt:
        tokens.deal(turn, joining.id)
    turn.events.append(Joined(joining.id, Sheet(joining.name, ratings), dealt))


def leave(turn: Turn, who: int) -> None:
    protagonist = turn.act_for(who)
    returned = 0
    if turn.table.story:
        testing.close_static(turn, who)
        for test in turn.story.tests_of(who):
            if test.live:
                testing.void(turn, test)
        turn.story = replace(turn.story, tests=tuple(t for t in turn.story.tests if t.who != who))
        returned = turn.story.seat(who).fortune
        tokens.shift(turn, who, Pile.POOL, returned)
    turn.put_character(replace(protagonist, seated=False))
    turn.events.append(Left(who, returned))


def forget(turn: Turn) -> None:
    """The actor goes, sheets and all. Their seats stay, so the tokens still add up."""
    person = turn.actor.person
    for protagonist in turn.table.played_by(person):
        leave(turn, protagonist.id)
    if person in turn.table.narrators:
        turn.events.append(NarratorChanged("", removed=True))
    turn.table = replace(
        turn.table,
        narrators=tuple(each for each in turn.table.narrators if each != person),
        protagonists=tuple(each for each in turn.table.protagonists if each.player != person),
    )


def edit(turn: Turn, id: int, sheet: Sheet) -> None:
    character = turn.table.editable(turn.actor.person, id)
    if isinstance(character, Antagonist):
        _put(turn, replace(character, sheet=sheet))
        turn.events.append(Prepared(sheet.name, "edited"))
    else:
        _put(turn, replace(turn.act_for(id), sheet=sheet))
        turn.events.append(SheetChanged(id, character.sheet, sheet))


def add_antagonist(turn: Turn, name: str, rank: int) -> None:
    turn.require_narrator()
    if len(turn.table.antagonists) >= limits.ANTAGONISTS:
        raise RuleError(
            f"A table keeps {limits.ANTAGONISTS} antagonists. Make room with `/antagonist remove`."
        )
    sheet = Sheet(check_name(name), rank=rank)
    _put(turn, Antagonist(turn.id, sheet))
    turn.events.append(Prepared(sheet.name, "added"))


def remove_antagonist(turn: Turn, id: int) -> None:
    turn.require_narrator()
    removed = turn.reveal(id)
    kept = tuple(each for each in turn.table.antagonists if each.id != id)
    turn.table = replace(turn.table, antagonists=kept)
    turn.events.append(Prepared(removed.name, "removed"))
