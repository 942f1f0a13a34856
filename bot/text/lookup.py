"""From the names in a command to the people and things at the table."""

import re
from collections.abc import Collection, Iterable
from typing import TypeVar

from bot.rules.cards import Cards
from bot.rules.errors import RuleError
from bot.rules.hands import Opponent, Stage
from bot.rules.names import check_name, fold
from bot.rules.sheets import Antagonist, Character, Protagonist
from bot.rules.table import Table
from bot.text import matching

C = TypeVar("C", bound=Character)
EVERYONE = ("everyone", "@everyone", "everybody", "all", "party", "the party")
# Discord sometimes sends a suggestion as it was shown, so what follows the name is passed over.
_NUMBERED = re.compile(r"(?:(.*?) *#)?(\d{1,12})(?:: .*)?")


def by_name(characters: Iterable[C]) -> dict[str, C]:
    return {each.name: each for each in characters}


def protagonist(table: Table, person: str, text: str | None) -> Protagonist:
    """The one named or mentioned, or else the person's own that they last used."""
    if text is None:
        if own := table.played_by(person):
            return own[0]
        other = ", or name someone else's" if person in table.narrators else ""
        raise RuleError(f"You have no protagonist at this table. Make one with `/join`{other}.")
    options = by_name(table.seated)
    mentioned = re.fullmatch(r"<@!?(\d+)>", text.strip())
    if mentioned and not matching.same(text, options) and len(table.played_by(mentioned[1])) == 1:
        return table.played_by(mentioned[1])[0]
    return matching.choose(text, options, "protagonist", "`/status` lists who is here.")


def characters(table: Table, person: str) -> dict[str, Character]:
    return matching.labelled(
        protagonist=by_name(table.seated), antagonist=by_name(table.antagonists_seen_by(person))
    )


def character(table: Table, person: str, text: str | None) -> Character:
    """Someone on either side."""
    if text is None or text.startswith("<@"):
        return protagonist(table, person, text)
    return matching.choose(text, characters(table, person), "character", "See `/status`.")


def antagonist(table: Table, person: str, text: str, advice: str = "") -> Antagonist:
    options = by_name(table.antagonists_seen_by(person))
    return matching.choose(text, options, "antagonist", advice or "See `/antagonist list`.")


def opponent(table: Table, person: str, against: str | None, rank: int | None) -> Opponent | None:
    if against is None or matching.same(against, ["narrator"]):
        return None if (against, rank) == (None, None) else Opponent(rank=rank)
    if rank is not None and not matching.same(against, by_name(table.antagonists_seen_by(person))):
        return Opponent(check_name(against), rank)
    advice = "Add its `rank`, or use `against:narrator` to wait for one."
    filed = antagonist(table, person, against, advice)
    typed = rank not in (None, filed.sheet.rank)
    return Opponent(filed.name, rank if typed else filed.sheet.rank, filed.id, typed)


def stranger_or_opponent(table: Table, person: str, against: str | None) -> Opponent:
    """For a contest with a typed rating, where one not on file needs no rank."""
    if against and not matching.resembles(against, by_name(table.antagonists_seen_by(person))):
        return Opponent(check_name(against))
    return opponent(table, person, against, None) or Opponent()


def rank_or_opponent(table: Table, person: str, text: str) -> Opponent:
    """From "5", "rank 5", "the ghul" or "a footpad 3"."""
    ranked = re.fullmatch(r"(?i)(.*?)[ ,(]*(?:rank:? ?)?(\d{1,9})\)?", text.strip())
    if ranked and not matching.same(text, by_name(table.antagonists_seen_by(person))):
        return opponent(table, person, ranked[1] or None, int(ranked[2])) or Opponent()
    return opponent(table, person, text, None) or Opponent()


def party(table: Table, person: str, text: str, away: Collection[str]) -> list[Protagonist]:
    names = by_name(table.seated)
    if matching.same(text, names):
        return [protagonist(table, person, text)]
    if fold(text) in EVERYONE:
        present = [each for each in table.seated if each.player not in away]
        if table.seated and not present:
            raise RuleError("Every player is away. Call on someone by name to ask anyway.")
        return present
    parts = [
        word
        for part in re.split(r"[,;]", text)
        for word in _split_names(part.strip(), names, r"(?:^| )(?:and|&|\+) ", " ")
    ]
    return list(dict.fromkeys(protagonist(table, person, part) for part in parts))


def _split_names(text: str, names: Collection[str], *separators: str) -> list[str]:
    """Split only as far as it takes, since names have spaces and "and" in them too."""
    if not separators or not text or matching.fitting(text, names):
        return [text] if text else []
    pieces = re.split(separators[0], text, flags=re.I)
    return [name for piece in pieces for name in _split_names(piece, names, *separators[1:])]


def which_test(table: Table, person: str, text: str | None) -> tuple[int | None, int | None]:
    return (None, None) if text is None else test(table, person, text)


def test(table: Table, person: str, text: str) -> tuple[int, int | None]:
    """A protagonist and a test's number, from "Ada", "Ada #12" or "#12"."""
    numbered = _NUMBERED.fullmatch(text.strip())
    if not numbered or matching.same(text, by_name(table.seated)):
        return protagonist(table, person, text).id, None
    id = int(numbered[2])
    if numbered[1]:
        return protagonist(table, person, numbered[1]).id, id
    owners = {
        each.name: each.id for each in table.seated if table.running_story().test(id, each.id)
    }
    if len(owners) != 1:
        raise RuleError(f"Whose test is #{id}? Put the name first, as `/status` lists it.")
    return owners.popitem()[1], id


def call(table: Table, person: str, text: str | None, as_: str | None) -> tuple[int, int | None]:
    """Who draws, and for which call: by its number, or by the opponent's name."""
    numbered = _NUMBERED.fullmatch(text.strip()) if text else None
    named = numbered[1] if numbered else None
    who = protagonist(table, person, named or as_)
    if named and as_ and protagonist(table, person, as_) != who:
        raise RuleError("That call is {}'s, and `as` names someone else. Drop one.", who.name)
    if text is None or numbered:
        return who.id, int(numbered[2]) if numbered else None
    calls = {
        f"{each.ask.opponent.name if each.ask.opponent else each.ask.skill} #{each.id}": each.id
        for each in table.running_story().tests_of(who.id, Stage.CALLED)
    }
    return who.id, matching.choose(text, calls, "call", "`/status` lists the calls.")


def deck(table: Table, person: str, text: str | None) -> tuple[str, Cards]:
    story = table.running_story()
    if text is None:
        narrators = person in table.narrators and not table.played_by(person)
    else:
        narrators = bool(
            matching.same(text, ["narrator"]) and not matching.same(text, by_name(table.seated))
        )
    if narrators:
        return "The narrator", story.deck
    owner = protagonist(table, person, text)
    return owner.name, story.seat(owner.id).deck
