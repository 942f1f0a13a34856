"""Who is in the story: protagonists and antagonists, their sheets and their conditions."""

from collections.abc import Collection
from dataclasses import replace

from bot.rules import habits, legal, limits, tokens
from bot.rules.errors import RuleError
from bot.rules.events import (
    ConditionChanged,
    Exited,
    Joined,
    Left,
    MarkedAway,
    NarratorChanged,
    Pile,
    PlayerChanged,
    Prepared,
    SheetChanged,
)
from bot.rules.hands import Ask
from bot.rules.moves import rounds, stage, testing
from bot.rules.names import check_name, check_new, is_numbered_after
from bot.rules.sheets import (
    Antagonist,
    Condition,
    Protagonist,
    Ratings,
    Sheet,
    check_sheet,
)
from bot.rules.table import Table
from bot.rules.turn import Move, Turn


def _put(turn: Turn, character: Protagonist | Antagonist) -> None:
    hostile = isinstance(character, Antagonist)
    check_sheet(character.sheet, antagonist=hostile)
    # Each side has its own names: a clash across them would give a hidden antagonist away.
    side = turn.table.originals if hostile else turn.table.protagonists
    names = {each.id: each.name for each in side}
    is_copy = isinstance(character, Antagonist) and character.original
    if not is_copy and names.pop(character.id, None) != character.name:
        check_new(character.name, names.values(), "antagonists" if hostile else "protagonists")
    turn.put_character(character)


def join(turn: Turn, name: str, ratings: Ratings) -> None:
    """Seat a protagonist. A missing rating comes from the player's old sheet of this name."""
    bring(turn, Sheet(check_name(name), ratings))


def require_free_name(table: Table, person: str, name: str) -> None:
    """Refuse a name to join by, if another player's protagonist has it."""
    for kept in (each for each in table.protagonists_named(name) if each.player != person):
        if not kept.seated:
            raise RuleError(
                "{} is another player's sheet. A narrator can hand it to you with `/table player`.",
                kept.name,
            )
        check_new(name, [kept.name], "protagonists")


def bring(turn: Turn, sheet: Sheet) -> None:
    """Seat a protagonist with a whole sheet, unless one of that name is kept here."""
    table, person = turn.table, turn.actor.person
    known = next(iter(table.protagonists_named(sheet.name)), None)
    require_free_name(table, person, sheet.name)
    if known and known.player == person:
        if known.seated:
            raise RuleError("{} is already here. `/sheet edit` changes the sheet.", known.name)
        c, d, h, s = (a or b for a, b in zip(sheet.ratings, known.sheet.ratings, strict=True))
        sheet = replace(known.sheet, ratings=(c, d, h, s))
        joining = replace(known, sheet=sheet, seated=True, used=turn.id)
    elif len(table.protagonists) >= limits.SHEETS_KEPT:
        raise RuleError(f"This table keeps {limits.SHEETS_KEPT} sheets. Bring an old one back.")
    else:
        joining = Protagonist(turn.id, sheet, player=person, used=turn.id)
    story = table.story
    places = (
        [seat.who for seat in story.seats]
        if story
        else [protagonist.id for protagonist in table.seated]
    )
    if joining.id not in places and len(places) >= limits.PROTAGONISTS:
        raise RuleError(
            f"All {limits.PROTAGONISTS} places are taken. "
            "One opens when someone has left and that story has ended."
        )
    _put(turn, joining)
    dealt = story is not None and joining.id not in places
    if dealt:
        tokens.deal(turn, joining.id)
    turn.events.append(Joined(joining.id, sheet, dealt))


def leave(turn: Turn, protagonist_id: int) -> None:
    protagonist = turn.act_for(protagonist_id)
    returned = 0
    if turn.table.story:
        testing.close_static(turn, protagonist_id)
        for test in turn.story.tests_of(protagonist_id):
            if test.live:
                testing.lapse(turn, test)
        turn.story = replace(
            turn.story, tests=tuple(test for test in turn.story.tests if test.who != protagonist_id)
        )
        for round in turn.story.rounds:
            turn.put_round(
                replace(
                    round, parts=tuple(part for part in round.parts if part.who != protagonist_id)
                )
            )
        returned = turn.story.seat(protagonist_id).fortune
        tokens.shift(turn, protagonist_id, Pile.POOL, returned)
    turn.put_character(replace(protagonist, seated=False))
    turn.events.append(Left(protagonist_id, returned))


def forget(turn: Turn) -> None:
    """Remove the actor and their sheets. Their seats stay, so that the tokens still add up."""
    person = turn.actor.person
    for protagonist in turn.table.played_by(person):
        leave(turn, protagonist.id)
    if turn.table.story:
        _forget_calls(
            turn,
            {
                protagonist.id
                for protagonist in turn.table.protagonists
                if protagonist.player == person
            },
        )
    if person in turn.table.narrators:
        turn.events.append(NarratorChanged("", removed=True))
    turn.table = replace(
        turn.table,
        narrators=tuple(narrator for narrator in turn.table.narrators if narrator != person),
        protagonists=tuple(
            protagonist for protagonist in turn.table.protagonists if protagonist.player != person
        ),
    )


def _forget_calls(turn: Turn, theirs: set[int]) -> None:
    person, calls = turn.actor.person, []
    for call in turn.story.calls:
        if tests := tuple(test for test in call.tests if test.who not in theirs):
            caller = "" if call.caller == person else call.caller
            calls.append(replace(call, tests=tests, caller=caller))
    uncalled = (
        replace(
            round,
            caller="" if round.caller == person else round.caller,
            carried=tuple(test for test in round.carried if test.who not in theirs),
        )
        for round in turn.story.rounds
    )
    turn.story = replace(turn.story, calls=tuple(calls), rounds=tuple(uncalled))


def hand_over(turn: Turn, protagonist_id: int, person: str) -> None:
    """Give a protagonist, seated or not, to another player."""
    turn.require_narrator()
    protagonist = turn.table.protagonist(protagonist_id)
    if protagonist.player == person:
        raise RuleError("They already play {}, so nothing changed.", protagonist.name)
    turn.put_character(replace(protagonist, player=person))
    turn.events.append(PlayerChanged(protagonist_id, person))


def mark_away(turn: Turn, protagonist_id: int, *, away: bool) -> None:
    """Announce that a player is away or back, and excuse one who is away from the rounds.

    Who is away is stored outside the table, where undo cannot reach.
    """
    turn.require_narrator()
    if away:
        go_away(turn, protagonist_id)
    else:
        come_back(turn, protagonist_id)


def come_back(turn: Turn, protagonist_id: int) -> None:
    """One who had a turn in a round before going away must defend in it after all."""
    for protagonist in turn.table.played_by(turn.table.protagonist(protagonist_id).player):
        for round in turn.table.rounds:
            if round.part(protagonist.id):
                testing.renew_attacks(turn, round.id, protagonist.id)
    turn.events.append(MarkedAway(protagonist_id, False))


def go_away(turn: Turn, protagonist_id: int, *, automatic: bool = False) -> None:
    """Excuse a player from every round. `automatic` if their standing orders have run out."""
    for protagonist in turn.table.played_by(turn.table.protagonist(protagonist_id).player):
        rounds.excuse(turn, protagonist.id)
    turn.events.append(MarkedAway(protagonist_id, True, automatic))


def remember_quality(turn: Turn, protagonist_id: int, ask: Ask) -> None:
    """Make the Quality tested the skill's usual one, if the sheet gives it none."""
    protagonist = turn.in_play(protagonist_id)
    old, used = protagonist.sheet, protagonist.sheet.skill(ask.skill)
    if used and ask.suit and not used.suit:
        skills = (replace(skill, suit=ask.suit) if skill == used else skill for skill in old.skills)
        new = replace(old, skills=tuple(skills))
        turn.put_character(replace(protagonist, sheet=new))
        turn.events.append(SheetChanged(protagonist_id, old, new))


def edit(turn: Turn, id: int, sheet: Sheet) -> None:
    character = turn.table.editable(turn.actor.person, id)
    if isinstance(character, Antagonist):
        _edit_antagonist(turn, character, sheet)
        turn.events.append(Prepared(sheet.name, "edited"))
    else:
        _put(turn, replace(turn.act_for(id), sheet=sheet))
        for round in turn.table.rounds:
            if part := round.part(id):
                turn.put_round(
                    round.with_part(habits.after_edit(turn.table, round, part, character.sheet))
                )
        turn.events.append(SheetChanged(id, character.sheet, sheet))


def _edit_antagonist(turn: Turn, edited: Antagonist, sheet: Sheet) -> None:
    """An antagonist shares its sheet with its guises. Its copies take whatever has changed."""
    changes = {name: new for name, new in vars(sheet).items() if new != getattr(edited.sheet, name)}
    for antagonist in turn.table.antagonists:
        if antagonist.id == edited.id or edited.identity in (antagonist.id, antagonist.original):
            name = _name_after_edit(antagonist, edited.name, sheet.name)
            changed = replace(antagonist.sheet, **changes)
            _put(turn, replace(antagonist, sheet=replace(changed, name=name)))


def _name_after_edit(foe: Antagonist, old: str, new: str) -> str:
    """A copy's numbered name is its own while it fits the original's, and a disguise otherwise."""
    if old == new or (foe.name != old and not is_numbered_after(foe.name, old)):
        return foe.name
    worn = (sighting.shown.name for sighting in foe.seen if foe.copy)
    return next((name for name in worn if is_numbered_after(name, new)), new)


def add_antagonist(turn: Turn, name: str, rank: int) -> None:
    file_antagonist(turn, Sheet(check_name(name), rank=rank))


def file_antagonist(turn: Turn, sheet: Sheet) -> None:
    turn.require_narrator()
    if len(turn.table.originals) >= limits.ANTAGONISTS:
        raise RuleError(
            f"A table keeps {limits.ANTAGONISTS} antagonists. Make room with `/antagonist remove`."
        )
    _put(turn, Antagonist(turn.id, sheet))
    turn.events.append(Prepared(sheet.name, "added"))


def remove_antagonist(turn: Turn, id: int) -> None:
    turn.require_narrator()
    removed, room = turn.filed(id), turn.actor.room
    fights = [round for round in turn.table.rounds if id in round.foes]
    is_seen_to_go = any(round.room in ("", room) for round in fights)
    for round in fights:
        # With no exit to tell and no attack to void it is a secret action, which changes no round.
        if is_seen_to_go or any(
            test.ask.antagonist == id for test in legal.attacks(turn.table, round)
        ):
            stage.withdraw(turn, round, removed)
    if is_seen_to_go:
        turn.events.append(Exited((removed.seen_as(room),)))
    kept = tuple(antagonist for antagonist in turn.table.antagonists if antagonist.id != id)
    turn.table = replace(turn.table, antagonists=kept)
    turn.events.append(
        Prepared(removed.seen_as(room) if removed.original else removed.name, "removed")
    )


def _bearer(turn: Turn, id: int) -> Protagonist | Antagonist:
    if turn.table.antagonist(id):
        turn.require_narrator()
        return turn.reveal(id)
    # Wounding a protagonist is the narrator's own act, not one made for its player.
    return turn.in_play(id) if turn.narrating else turn.act_for(id)


def set_condition(turn: Turn, id: int, name: str, level: int) -> None:
    _put_condition(turn, _bearer(turn, id), check_name(name), limits.CONDITION.check(level))


def add_to_condition(turn: Turn, id: int, name: str, add: int) -> None:
    """Add to a condition's level, or with a minus take from it, as far as levels go."""
    character = _bearer(turn, id)
    old = character.condition(name)
    if not limits.CHANGE.check(add):
        raise RuleError("Adding 0 changes nothing. To remove a condition, set its `level` to 0.")
    _put_condition(
        turn, character, check_name(name), limits.CONDITION.clamp((old.level if old else 0) + add)
    )


def reduce_condition(
    turn: Turn, character: Protagonist | Antagonist, name: str, levels: int
) -> None:
    """Lower a condition by some levels. With no condition named, do nothing."""
    if not name:
        return
    condition = character.condition(name)
    level = condition.level if condition else 0
    if levels > level:
        raise RuleError(
            f"{{}}'s {{}} is at level {level}, so it cannot drop by {levels}. Spend less.",
            character.name,
            name,
        )
    _put_condition(turn, character, name, level - levels)


def telling_outsiders(outside: Collection[str], move: Move) -> Move:
    """Return the move, made to tell in the open of wounds to players who are not in its room."""

    def told(turn: Turn) -> None:
        move(turn)
        theirs = [each.id for each in turn.table.seated if each.player in outside]
        for place, event in enumerate(turn.events if turn.actor.room else ()):
            if isinstance(event, ConditionChanged) and event.who in theirs and event.is_wound:
                turn.events[place] = replace(event, in_the_open=True)

    return told


def _put_condition(turn: Turn, character: Protagonist | Antagonist, name: str, level: int) -> None:
    old = character.condition(name)
    if not old and not level:
        raise RuleError("{} has no condition “{}”. `/status` lists them.", character.name, name)
    taken = (condition.name for condition in character.conditions)
    name = old.name if old else check_new(name, taken, "conditions")
    conditions = tuple(condition for condition in character.conditions if condition is not old)
    if level:
        conditions += (Condition(name, level, turn.id),)
    if len(conditions) > limits.CONDITIONS:
        raise RuleError(
            f"{{}} already has {limits.CONDITIONS} conditions. Remove one with level 0.",
            character.name,
        )
    before = old.level if old else 0
    settled = turn.id if level > before else character.damage_settled
    turn.put_character(replace(character, conditions=conditions, damage_settled=settled))
    who = character.id if isinstance(character, Protagonist) else character.seen_as(turn.actor.room)
    turn.events.append(ConditionChanged(who, name, before, level))
