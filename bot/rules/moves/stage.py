"""What players are shown of antagonists: who is on stage, under what name, how strong."""

from collections.abc import Sequence
from dataclasses import replace

from bot.rules import legal, limits, opponents
from bot.rules.errors import RuleError
from bot.rules.events import Entered, Exited
from bot.rules.hands import Ask, Opponent, Stage
from bot.rules.names import check_name, check_new, fold, without_article
from bot.rules.scenes import Round
from bot.rules.sheets import Antagonist, Sheet, Sighting, Skill, check_not_reserved
from bot.rules.table import Opposition, Table
from bot.rules.turn import Turn


def _known_names(turn: Turn, but: int = 0) -> list[str]:
    room = turn.actor.room
    return [a.seen_as(room) for a in turn.table.antagonists if a.id != but and a.sighting(room)]


def _check_shown_name(turn: Turn, id: int, name: str) -> str:
    check_not_reserved(name)
    return check_new(name, _known_names(turn, id), "antagonists that players have met")


def show_as(turn: Turn, id: int, name: str) -> None:
    """Show players a renamed antagonist's new name when a narrator uses it, unless it is masked."""
    antagonist, sighting = turn.filed(id), turn.sighting(id)
    if not turn.narrating or name != antagonist.name or sighting.masked:
        return
    if not antagonist.sighting(turn.actor.room):
        _check_shown_name(turn, id, name)
    elif name != sighting.shown.name:
        shown = replace(sighting.shown, name=_check_shown_name(turn, id, name))
        turn.put_sighting(id, replace(sighting, shown=shown))
        turn.events.append(Entered((name,), None, was=sighting.shown.name))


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
        show_as(turn, id, opponent.name)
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
        skills = (*(each for each in shown.skills if each.suit is not suit), skill)
        shown = replace(shown, ratings=(clubs, diamonds, hearts, spades), skills=skills)
    else:
        shown = replace(shown, rank=shown.rank or opponent.rank)
    turn.put_sighting(antagonist.id, replace(sighting, shown=shown))


def _rank_shown(turn: Turn, sheet: Sheet) -> int | None:
    by_contest = turn.table.settings.opposition is Opposition.CONTEST and any(sheet.ratings)
    return None if by_contest else sheet.rank


def enter(turn: Turn, id: int, count: int | None = None, alias: str = "") -> None:
    """Bring an antagonist, or `count` copies, on stage under `alias` or the name it is known by."""
    turn.require_narrator()
    turn.table.running_story()
    antagonist, sighting = turn.filed(id), turn.sighting(id)
    name = check_name(alias) if alias else sighting.shown.name
    rank = _rank_shown(turn, antagonist.sheet)
    if count is not None:
        _enter_copies(turn, antagonist, name, limits.COUNT.check(count), rank)
        return
    met = antagonist.sighting(turn.actor.room) is not None
    was = sighting.shown.name if met and name != sighting.shown.name else ""
    if was or not met:
        _check_shown_name(turn, id, name)
    masked = fold(name) != fold(antagonist.name) and (bool(alias) or sighting.masked)
    turn.put_sighting(
        id, replace(sighting, shown=replace(sighting.shown, name=name), masked=masked)
    )
    take_stage(turn, id)
    turn.events.append(Entered((name,), rank, was))


def take_stage(turn: Turn, id: int) -> None:
    """Bring an antagonist on as its sheet is now, showing the rank that it will draw on."""
    sheet, sighting = turn.filed(id).sheet, turn.sighting(id)
    shown = replace(sighting.shown, rank=_rank_shown(turn, sheet))
    turn.put_sighting(id, replace(sighting, faced=sheet, shown=shown, on_stage=True))


def copy_stem(name: str) -> str:
    """Return what comes before the number in the names of an antagonist's copies."""
    return without_article(name)[: limits.NAME - 3].rstrip()


def _taken_names(turn: Turn) -> set[str]:
    """Return the names that players here know, with those of copies that have left a fight."""
    rounds = (each for each in turn.table.rounds if each.room in ("", turn.actor.room))
    return set(map(fold, [*_known_names(turn), *(name for r in rounds for name in r.gone)]))


def _enter_copies(
    turn: Turn, original: Antagonist, name: str, count: int, rank: int | None
) -> None:
    taken = _taken_names(turn)
    numbered = (f"{copy_stem(name)} {number}" for number in range(1, 100))
    # A lone copy under a mask is a disguise, which a number would spoil.
    plain = [name] if count == 1 and fold(name) != fold(original.name) else []
    names = [each for each in (*plain, *numbered) if fold(each) not in taken][:count]
    if len(names) < count:
        raise RuleError("This fight has used every number for {}. Give another name in `as`.", name)
    _make_copies(turn, original, names, rank)


def enter_copy(turn: Turn, id: int, name: str) -> int:
    """Bring on one copy under exactly this name, and return its id."""
    turn.require_narrator()
    original = turn.filed(id)
    if fold(name) in _taken_names(turn):
        raise RuleError("There has already been a “{}” here. Give this one a new number.", name)
    _make_copies(turn, original, [check_name(name)], _rank_shown(turn, original.sheet))
    return turn.last


def _make_copies(turn: Turn, original: Antagonist, names: list[str], rank: int | None) -> None:
    if len(names) + sum(each.copy for each in turn.table.antagonists) > limits.COPIES:
        raise RuleError(
            f"The stage holds {limits.COPIES} copies. Make room with `/antagonist exit`."
        )
    check_not_reserved(names[0])
    for each in names:
        copy = Antagonist(turn.number(), replace(original.sheet, name=each), original=original.id)
        turn.put_character(copy)
        turn.put_sighting(copy.id, Sighting(copy.sheet, Sheet(each, rank=rank)))
    turn.events.append(Entered(tuple(names), rank))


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
        rounds = [each for each in turn.table.rounds if each.room == room and id in each.foes]
        # One that is in this scene's round and another's leaves only this one.
        leaving = [each for each in rounds if each.scene == turn.actor.scene] or rounds
        for round in leaving:
            withdraw(turn, round, antagonist)
        if leaving == rounds:
            turn.put_sighting(id, replace(turn.sighting(id), on_stage=False))
    _drop_copies(turn)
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
    for each in turn.table.antagonists:
        seen = tuple(replace(sighting, on_stage=False) for sighting in each.seen)
        turn.put_character(replace(each, seen=seen))
    _drop_copies(turn)


def _drop_copies(turn: Turn) -> None:
    kept = (a for a in turn.table.antagonists if not a.copy or any(s.on_stage for s in a.seen))
    turn.table = replace(turn.table, antagonists=tuple(kept))
