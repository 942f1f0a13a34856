"""Parse who opposes a test: an antagonist, a stranger with a rank, or the narrator."""

import re

from bot.parse import matching, name_lists, phone
from bot.parse.known_names import shown_as
from bot.parse.name_index import Index, index
from bot.rules.errors import Choice, RuleError
from bot.rules.hands import Opponent
from bot.rules.names import check_name
from bot.rules.sheets import Antagonist
from bot.rules.views import View

_NARRATOR_NICKNAMES = ("gm", "the gm", "dm", "the dm", "storyteller")


def as_opponent(foe: Antagonist, rank: int | None = None) -> Opponent:
    """Return the antagonist as a test's opponent, at its own rank unless another is given."""
    typed = rank not in (None, foe.sheet.rank)
    return Opponent(shown_as(foe), rank if typed else foe.sheet.rank, foe.id, typed)


def stranger(foes: Index[Antagonist], text: str) -> str | None:
    """Return the name of someone not on file, if the text is like no foe's or has "=" before it."""
    insisted = name_lists.as_typed(text, foes.texts)
    if insisted is None:
        return None if foes.resembles(text) else check_name(text)
    return None if foes.is_disguised(text) else insisted and check_name(insisted)


def foe_or_ask(foes: Index[Antagonist], text: str) -> Antagonist:
    """Return the foe that is named. A refusal also offers the text as a stranger's name."""
    try:
        return foes.one(text)
    except RuleError as error:
        is_taken = foes.is_disguised(text) or foes.who_else(text)
        raise error.offering(*([] if is_taken else [_not_on_file(text)])) from None


def _not_on_file(text: str) -> Choice:
    return name_lists.as_typed_choice(f"Someone not on file: {text}", text)


def opponent(
    view: View, against: str | None, rank: int | None, *, posted: bool = True
) -> Opponent | None:
    """Parse `against` and `rank`. Return None for a static test."""
    if against is None:
        return None if rank is None else Opponent(rank=rank)
    advice = "Add its `rank`, or use `against:narrator` to wait for one."
    foes = index(view).antagonists(advice if rank is None else "See `/status`.")
    is_nickname = phone.word(against) in _NARRATOR_NICKNAMES and not foes.resembles(against)
    if is_nickname or matching.same(against, ["narrator"]):
        return Opponent(rank=rank)
    is_insisted = name_lists.as_typed(against, foes.texts) is not None
    if not is_insisted:
        _require_no_rank_in_name(foes, against)
    if (is_insisted or rank is not None) and (name := stranger(foes, against)) is not None:
        return Opponent(name, rank)
    foe = foe_or_ask(foes if posted or rank else foes.in_private(), against)
    if rank is not None and not is_insisted and not foes.whole(against):
        name = foes.to_type(foe)
        raise RuleError(
            f"Is “{{}}” the antagonist “{{}}” at rank {rank}, or someone else?", against, name
        ).offering(Choice(name, typed=against, meant=name), _not_on_file(against))
    return as_opponent(foe, rank)


def _require_no_rank_in_name(foes: Index[Antagonist], against: str) -> None:
    ranked = re.fullmatch(r"(?i)(.*?)[ ,(]*(?:rank:? ?|^)(\d{1,2})\)?", phone.without_stop(against))
    if not ranked or foes.whole(against):
        return
    name, rank = ranked.groups()
    label = f"{name}, at rank {rank}" if name else f"Rank {rank}"
    raise RuleError("“{}” is not a name. A rank goes in `rank`.", against).offering(
        Choice(label, {"against": name or None, "rank": int(rank)})
    )


def rival(view: View, against: str | None) -> Opponent:
    """Return the opponent in a contest with a typed rating, where a stranger needs no rank."""
    if against and (name := stranger(index(view).antagonists(), against)) is not None:
        return Opponent(name)
    return opponent(view, against, None) or Opponent()


def rank_or_opponent(view: View, text: str) -> Opponent:
    """Parse a form's "5", "rank 5", "the ghul", "a footpad 3" or "Ghoul, rank 2"."""
    ranked = re.fullmatch(r"(?i)(.*?)([ ,(]*(?:rank:? ?)?)(\d{1,9})\)?", phone.without_stop(text))
    advice = "To answer with someone not on file, add its rank, as in “a footpad, rank 3”."
    foes = index(view).antagonists(advice)
    if not ranked or foes.whole(text) or (ranked[1] and matching.fitting(text, foes.texts)):
        return as_opponent(foes.one(text))
    name, gap, rank = ranked[1], ranked[2], int(ranked[3])
    is_plainly_stranger = re.match("(?i)=|an? ", name) and not foes.resembles(name)
    if name and not gap.strip() and not is_plainly_stranger:
        raise RuleError(
            f"Is the {rank} in “{{}}” a rank, or part of a name?",
            text,
        ).offering(Choice(f"{name}, at rank {rank}", typed=text, meant=f"{name}, rank {rank}"))
    return opponent(view, name or None, rank) or Opponent()
