"""What players are shown of antagonists: who is on stage, under what name, how strong."""

from collections.abc import Sequence
from dataclasses import replace

from bot.rules import legal, limits, names, opponents
from bot.rules.errors import RuleError
from bot.rules.events import Entered, Exited
from bot.rules.hands import Ask, Opponent, Stage
from bot.rules.moves import copies, disguises
from bot.rules.names import check_name, fold
from bot.rules.scenes import Round
from bot.rules.sheets import Antagonist, Sheet, Skill
from bot.rules.table import Opposition, Table
from bot.rules.turn import Turn


def as_met(turn: Turn, id: int | None) -> Table:
    """Return the table with only this antagonist, as players here met it before any later edit."""
    antagonist = turn.table.antagonist(id)
    sighting = antagonist and antagonist.sighting(turn.actor.room)
    if not antagonist or not sighting:
        return replace(turn.table, antagonists=())
    shown = sighting.shown
    sheet = replace(sighting.faced, name=shown.name, rank=shown.rank or sighting.faced.rank)
    return replace(turn.table, antagonists=(replace(antagonist, sheet=sheet),))


def bring(turn: Turn, opponent: Opponent) -> Table:
    """Bring an opponent on stage for a test, and return the table `as_met`.

    A narrator brings it as its sheet is now. A player brings it as they last met it.
    """
    id = opponent.antagonist
    if id is not None:
        sighting = replace(turn.sighting(id), on_stage=True)
        if turn.narrating:
            shown = sighting.shown if opponent.typed else replace(sighting.shown, rank=None)
            sighting = replace(sighting, faced=turn.filed(id).sheet, shown=shown)
        turn.put_sighting(id, sighting)
    return as_met(turn, id)


def face(turn: Turn, ask: Ask) -> Ask:
    """Reveal the opponent, and return the Ask with its rank or contest filled in."""
    if ask.opponent is None:
        return ask
    if ask.antagonist is None:  # a bare rank or a stranger has no sheet to show
        limits.RANK.check(1 if ask.opponent.rank is None else ask.opponent.rank)
        return ask
    opponent = opponents.facing(bring(turn, ask.opponent), ask)
    if opponent and not opponent.contest:
        show_strength(turn, opponent)
    return replace(ask, opponent=opponent)


def show_strength(turn: Turn, opponent: Opponent) -> None:
    """Record the rank or the rating that players have now seen, which their odds go by."""
    antagonist = turn.table.antagonist(opponent.antagonist)
    sighting = antagonist and antagonist.sighting(turn.actor.room)
    if not antagonist or not sighting or opponent.typed:
        return
    shown = sighting.shown
    if contest := opponent.contest:
        suit, ratings = contest.quality.suit, list(shown.ratings)
        ratings[suit.place] = contest.quality.rating
        clubs, diamonds, hearts, spades = ratings
        # The skill's name was not shown, so it goes by its suit's.
        skill = Skill(suit.value, contest.cards - turn.table.settings.base_cards, suit)
        skills = (*(skill for skill in shown.skills if skill.suit is not suit), skill)
        shown = replace(shown, ratings=(clubs, diamonds, hearts, spades), skills=skills)
    else:
        shown = replace(shown, rank=shown.rank or opponent.rank)
    turn.note_sighting(antagonist.id, replace(sighting, shown=shown))


def _rank_shown(turn: Turn, sheet: Sheet) -> int | None:
    by_contest = turn.table.settings.opposition is Opposition.CONTEST and any(sheet.ratings)
    return None if by_contest else sheet.rank


def enter_as(turn: Turn, id: int, name: str, count: int | None = None) -> list[int]:
    """Bring an antagonist, or `count` copies, on stage under a name. Return the foes' ids.

    It shows no rank, and never that this name and another are one antagonist's.
    """
    turn.require_narrator()
    turn.table.running_story()
    antagonist, name = turn.filed(id), check_name(name)
    if count is not None and not (count == 1 and _is_its_only_disguise(turn, antagonist, name)):
        return copies.enter(turn, antagonist, name, count)
    id = disguises.wear(turn, id, name)
    sheet, sighting = turn.filed(id).sheet, turn.sighting(id)
    shown = sighting.shown
    if shown.rank != sheet.rank:
        shown = replace(shown, rank=None)
    turn.put_sighting(id, replace(sighting, faced=sheet, shown=shown, on_stage=True))
    turn.events.append(Entered((shown.name,), None))
    return [id]


def _is_its_only_disguise(turn: Turn, antagonist: Antagonist, name: str) -> bool:
    """Return whether one foe under this name is the antagonist itself, and not one more like it."""
    room = turn.actor.room
    alike = (foe for foe in turn.table.antagonists if foe.name == antagonist.name)
    is_disguise = fold(names.copy_stem(name)) != fold(names.copy_stem(antagonist.name))
    return is_disguise and not any(foe.on_stage(room) for foe in alike)


def take_stage(turn: Turn, id: int) -> None:
    """Bring an antagonist on as its sheet is now, showing the rank that it will draw on."""
    sheet, sighting = turn.filed(id).sheet, turn.sighting(id)
    shown = replace(sighting.shown, rank=_rank_shown(turn, sheet))
    turn.put_sighting(id, replace(sighting, faced=sheet, shown=shown, on_stage=True))


def show_rank(turn: Turn, id: int) -> None:
    """Show the rank that a foe draws on, as players last met it."""
    sighting = turn.sighting(id)
    rank = sighting.shown.rank or _rank_shown(turn, sighting.faced)
    turn.note_sighting(id, replace(sighting, shown=replace(sighting.shown, rank=rank)))


def exit(turn: Turn, ids: Sequence[int]) -> None:
    turn.require_narrator()
    room, names = turn.actor.room, []
    if not ids:
        raise RuleError("Nobody is on stage here. `/antagonist enter` brings someone on.")
    for id in dict.fromkeys(ids):
        antagonist = turn.filed(id)
        if not antagonist.on_stage(room):
            raise RuleError("{} is not on stage here. `/status` lists who is.", antagonist.name)
        names.append(antagonist.seen_as(room))
        rounds = [round for round in turn.table.rounds if round.room == room and id in round.foes]
        # One that is in this scene's round and another's leaves only this one.
        leaving = [round for round in rounds if round.scene == turn.actor.scene] or rounds
        for round in leaving:
            withdraw(turn, round, antagonist)
        if leaving == rounds:
            turn.put_sighting(id, replace(turn.sighting(id), on_stage=False))
    copies.drop(turn)
    turn.events.append(Exited(tuple(names)))


def withdraw(turn: Turn, round: Round, foe: Antagonist) -> None:
    """Take a foe out of a round. Its undrawn attacks go with it."""
    gone = (*round.gone, foe.seen_as(round.room)) if foe.copy else round.gone
    foes = tuple(id for id in round.foes if id != foe.id)
    turn.put_round(replace(round, foes=foes, gone=gone[-limits.COPIES_GONE :]))
    for test in legal.to_defend(turn.table, round):
        if test.ask.antagonist == foe.id:
            turn.put_test(replace(test, stage=Stage.VOID))


def clear(turn: Turn) -> None:
    """Empty the stage of every room."""
    for antagonist in turn.table.antagonists:
        seen = tuple(replace(sighting, on_stage=False) for sighting in antagonist.seen)
        turn.put_character(replace(antagonist, seen=seen))
    copies.drop(turn)


def unmask_and_enter(turn: Turn, id: int) -> None:
    foe, room = turn.filed(disguises.unmask(turn, id)), turn.actor.room
    if not foe.on_stage(room):
        enter_as(turn, foe.id, foe.seen_as(room))
