"""Find the antagonist that a typed name means, for a command that will post that name.

A name that players know may be typed loosely. Only the whole of a hidden name reveals it, and a
near match asks first.
"""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

from bot.parse import cards_and_numbers, matching, name_lists
from bot.rules.errors import Mend, RuleError
from bot.rules.hands import Opponent
from bot.rules.names import check_name, fold, without_article
from bot.rules.sheets import Antagonist, Character
from bot.rules.turn import Actor
from bot.rules.views import View, public_order

C = TypeVar("C", bound=Character)
_HOW_TO_ADD = "`/antagonist add` prepares one."


def _renamed(antagonist: Antagonist, name: str) -> Antagonist:
    return replace(antagonist, sheet=replace(antagonist.sheet, name=name))


def met(table: View) -> dict[str, Antagonist]:
    """Return the antagonists that players here have met, renamed as the players know them."""
    known = sorted((each for each in table.antagonists if each.known), key=public_order)
    return {each.seen_as(): _renamed(each, each.seen_as()) for each in known}


def on_stage(table: View) -> dict[str, Antagonist]:
    """Return the foes, renamed as the players know them."""
    return {name: each for name, each in met(table).items() if each.on_stage()}


def hidden(table: View, person: str) -> dict[str, Antagonist]:
    """Return the antagonists whose true names players here do not know. A player gets none."""
    named = table.antagonists_seen_by(person)
    return {each.name: each for each in named if not each.known or each.name != each.seen_as()}


def met_or_hidden(table: View, person: str) -> dict[str, Antagonist]:
    """Return the antagonists by every name that this person may type for them."""
    return met(table) | hidden(table, person)


def is_masked(antagonist: Antagonist) -> bool:
    """Whether it goes by a name that the narrator chose to hide its own."""
    return any(sighting.masked for sighting in antagonist.seen)


def typed_in_full(text: str, names: Collection[str]) -> list[str]:
    """Return the names that the text is the whole of. "A guard" is never "the guard"."""
    wanted = fold(text)
    if exact := [name for name in names if fold(name) == wanted]:
        return exact
    bare = wanted.removeprefix("the ")
    return [name for name in names if bare in (fold(name), without_article(fold(name)))]


def _fitting(text: str, names: Collection[str]) -> list[str]:
    """Like `matching.fitting`, but blank text fits no name."""
    return matching.fitting(text, names) if fold(text) else []


def choose(
    text: str,
    shown: Mapping[str, C],
    secret: Mapping[str, Antagonist],
    what: str,
    advice: str = "",
    *others: Mend,
) -> C | Antagonist:
    """Return the character that the text names: one `shown` to players, or one still `secret`.

    `others` are more fixes to offer, in which the text names nobody on file.
    """
    fits = _fitting(text, shown)
    in_full = [] if typed_in_full(text, fits) else typed_in_full(text, secret)
    if len(in_full) == 1:
        return _original_or_its_copy(text, secret[in_full[0]], shown, others)
    if fold(text) and not fits and (similar := _similar(text, secret)):
        copies = _copies_on_stage(secret[similar[0]], shown)
        if copies and len(similar) == 1 and not in_full:
            raise _ask_which_copy(text, secret[similar[0]], copies).offering(*others)
        raise _ask_to_reveal(text, similar, secret).offering(*others)
    return _choose_shown(text, shown, what, advice, others)


def _original_or_its_copy(
    text: str, original: Antagonist, shown: Mapping[str, C], others: Sequence[Mend]
) -> C | Antagonist:
    """Return the original's one copy on stage, or itself if it has none. Ask if it has several."""
    copies = _copies_on_stage(original, shown)
    if len(copies) > 1:
        raise _ask_which_copy(text, original, copies).offering(*others)
    return shown[copies[0]] if copies else original


def _choose_shown(
    text: str, shown: Mapping[str, C], what: str, advice: str, others: Sequence[Mend]
) -> C:
    """Like `matching.choose`, but of several that fit, take the only one on stage."""
    fits = _fitting(text, shown)
    staged = [name for name in fits if not _is_off_stage(shown[name])]
    if len(staged) == 1:
        return shown[staged[0]]
    try:
        return matching.choose(text, shown, what, advice)
    except RuleError as error:
        if not fits:
            error.offering(*others)
        raise


def _similar(text: str, names: Collection[str]) -> list[str]:
    """Return the names that the text is short for, or that are short for it, or spelt like it."""
    return (
        matching.fitting(text, names)
        or matching.short_forms_of(text, names)
        or matching.nearest(text, names)
    )


def _copies_on_stage(original: Antagonist, shown: Mapping[str, Character]) -> list[str]:
    return [
        name
        for name, each in shown.items()
        if isinstance(each, Antagonist) and each.original == original.id and each.on_stage()
    ]


def _is_off_stage(character: Character) -> bool:
    return isinstance(character, Antagonist) and not character.on_stage()


def _ask_which_copy(text: str, original: Antagonist, copies: Sequence[str]) -> RuleError:
    return RuleError(
        "{} has copies on stage, so nothing was posted. Which one is “{}”? "
        "`/antagonist enter` brings on the original.",
        original.name,
        text,
    ).offering(*(Mend(name, typed=text, meant=name) for name in copies))


def _ask_to_reveal(
    text: str, similar: Sequence[str], secret: Mapping[str, Antagonist]
) -> RuleError:
    offered = similar[:3]
    slots = " or ".join("“{}”" for _ in offered)
    fixes = [
        Mend(name if is_masked(secret[name]) else f"Reveal {name}", typed=text, meant=name)
        for name in offered
    ]
    return RuleError(
        f"Does “{{}}” mean {slots}? The players here have not been told that name, "
        "so nothing was posted.",
        text,
        *offered,
    ).offering(*fixes)


def not_on_file_fix(text: str) -> Mend:
    """Return the fix that takes the text as a stranger's name, and not an antagonist's."""
    return name_lists.as_typed_fix(f"Someone not on file: {text}", text)


def antagonist(table: View, person: str, text: str, advice: str = "", *others: Mend) -> Antagonist:
    """Return the antagonist under the name that was meant, so a move knows which to show."""
    return choose(text, met(table), hidden(table, person), "antagonist", advice, *others)


def resembles(table: View, person: str, text: str) -> bool:
    """Whether the text is like any name that this person may type for an antagonist."""
    return matching.resembles(text, met(table)) or bool(_similar(text, hidden(table, person)))


def as_typed(table: View, person: str, text: str) -> str | None:
    """Return the name after a leading `=`, or None. See `name_lists.as_typed`."""
    return name_lists.as_typed(text, met_or_hidden(table, person))


def opponent(table: View, person: str, against: str, rank: int | None) -> Opponent:
    """Return the opponent that `against` names: an antagonist, or a stranger with a `rank`."""
    if (typed := as_typed(table, person, against)) is not None:
        return Opponent(check_name(typed) if typed else "", rank)
    _require_no_rank_in_name(table, person, against)
    if rank is None:
        advice = "Add its `rank`, or use `against:narrator` to wait for one."
        return as_opponent(antagonist(table, person, against, advice, not_on_file_fix(against)))
    if not resembles(table, person, against):
        return Opponent(check_name(against), rank)
    filed = antagonist(table, person, against, "", not_on_file_fix(against))
    if not matching.same(against, [filed.name]):
        raise RuleError(
            f"Is “{{}}” the antagonist “{{}}” at rank {rank}, or someone else?", against, filed.name
        ).offering(Mend(filed.name, typed=against, meant=filed.name), not_on_file_fix(against))
    return as_opponent(filed, rank)


def _require_no_rank_in_name(table: View, person: str, against: str) -> None:
    ranked = re.fullmatch(r"(?i)(.*?)[ ,(]*(?:rank:? ?|^)(\d{1,2})\)?", against.strip())
    if not ranked or matching.same(against, met_or_hidden(table, person)):
        return
    name, rank = ranked.groups()
    label = f"{name}, at rank {rank}" if name else f"Rank {rank}"
    raise RuleError("“{}” is not a name. A rank goes in `rank`.", against).offering(
        Mend(label, {"against": name or None, "rank": int(rank)})
    )


def as_opponent(filed: Antagonist, rank: int | None = None) -> Opponent:
    """Return the antagonist as a test's opponent, at its own rank unless another is given."""
    typed = rank not in (None, filed.sheet.rank)
    return Opponent(filed.name, rank if typed else filed.sheet.rank, filed.id, typed)


def plurals(table: View) -> dict[str, list[Antagonist]]:
    """Return the copies on stage, grouped under a plural such as "thugs"."""
    return copies_by_plural(on_stage(table).values())


def meant_here(
    table: View, actor: Actor, plural: str, copies: list[Antagonist]
) -> list[Antagonist]:
    """Return the copies that a plural means in the actor's scene: never another scene's fight."""
    here = {each.id for each in table.foes_at(actor.scene, actor.room)}
    free = [each for each in copies if not table.fights_elsewhere(each.id, actor.scene, actor.room)]
    if not free:
        raise RuleError(
            "The {} are in another scene's round, so nothing changed. Do that there, or name each.",
            plural,
        )
    return [each for each in free if each.id in here] or free


def copies_by_plural(antagonists: Iterable[Antagonist]) -> dict[str, list[Antagonist]]:
    """Group the copies under a plural: "thugs" for "thug 1" and "thug 2"."""
    groups: dict[str, list[Antagonist]] = {}
    for each in antagonists:
        if each.copy:
            groups.setdefault(re.sub(r" \d+$", "", each.name) + "s", []).append(each)
    return groups


def _narrators_plurals(table: View) -> dict[str, list[Antagonist]]:
    """Return `plurals`, with masked copies under their original's true name too."""
    staged = on_stage(table).values()
    copies = {f"{a.name}s": [c for c in staged if c.original == a.id] for a in table.originals}
    return {name: each for name, each in copies.items() if each} | plurals(table)


def parse_list(table: View, actor: Actor, text: str) -> list[Antagonist]:
    """Parse a list of antagonists, such as "the ghul, thugs" or "the ghul and 2 thugs"."""
    groups, person = _narrators_plurals(table), actor.person
    names = [*met(table), *hidden(table, person), *groups]
    found = []
    for part in name_lists.split(text, names):
        count, name = split_count(part, names)
        plural = matching.same(name, groups)
        copies = meant_here(table, actor, plural[0], groups[plural[0]]) if plural else []
        if count and count != max(len(copies), 1):
            raise RuleError(
                "“{}” has a count in it, and that many are not on stage. `/antagonist enter` "
                "brings copies on, which are then named as in “thugs” or “thug 2”.",
                part,
            )
        found += copies or [antagonist(table, person, part, _HOW_TO_ADD)]
    return list({each.id: each for each in found}.values())


def split_count(text: str, names: Collection[str]) -> tuple[int | None, str]:
    """Return the 2 and the "thugs" of "2 thugs", or None and the text if it has no count."""
    first, _, rest = text.partition(" ")
    if rest and not matching.fitting(text, names) and (count := cards_and_numbers.number(first)):
        return count, rest
    return None, text


def _check_alias(filed: Antagonist, alias: str, count: int | None) -> str:
    """Return the alias. Ask first if players met it under another name and might link the two."""
    names = [filed.name, filed.seen_as()]
    if (insisted := name_lists.as_typed(alias, names)) is not None:
        return check_name(insisted)
    if filed.known and not filed.on_stage() and count is None and not matching.same(alias, names):
        raise RuleError(
            "Players have met “{}”. May they learn that “{}” is the same? Nothing was posted.",
            filed.seen_as(),
            alias,
        ).offering(
            Mend("No: it enters as a stranger", {"count": 1}),
            Mend("Yes: tell them", {"as_": name_lists.AS_TYPED + alias}),
        )
    return check_name(alias)


def to_enter(
    table: View, person: str, text: str, alias: str | None, count: int | None
) -> tuple[int, str]:
    """Return the id of the antagonist that enters, and the name to show it by."""
    originals = {name: each for name, each in met(table).items() if not each.copy}
    secret = hidden(table, person)
    if alias is not None:  # its own name will not be posted, so it may be typed loosely
        id = matching.choose(text, originals | secret, "antagonist", _HOW_TO_ADD).id
        filed = next(each for each in table.antagonists if each.id == id)
        return id, _check_alias(filed, alias, count)
    meant = choose(text, originals, secret, "antagonist", _HOW_TO_ADD)
    if is_masked(meant) and meant.name in secret:
        mask = meant.seen_as()
        raise RuleError("Players know {} as “{}”. Which name is shown?", meant.name, mask).offering(
            Mend(f"Keep “{mask}”", typed=text, meant=mask),
            Mend(f"Reveal {meant.name}", {"as_": meant.name}),
        )
    return meant.id, meant.name


def to_exit(table: View, text: str, actor: Actor) -> list[int]:
    """Return the ids of the foes named. Leaving reveals nothing, so a true name will do too."""
    shown = {name: each.id for name, each in on_stage(table).items()}
    if fold(text) in name_lists.EVERYONE and not matching.same(text, shown):
        here = {each.id for each in table.foes_at(actor.scene, actor.room)}
        return [id for id in shown.values() if id in here]
    names = _foe_ids_by_true_name(table) | shown
    groups = _narrators_plurals(table)
    found = []
    for part in name_lists.split(text, [*names, *groups]):
        if not matching.same(part, names) and (plural := matching.same(part, groups)):
            found += [each.id for each in meant_here(table, actor, plural[0], groups[plural[0]])]
        else:
            options = shown if matching.fitting(part, shown) else names
            found.append(matching.choose(part, options, "antagonist on stage", "See `/status`."))
    return found


def _foe_ids_by_true_name(table: View) -> dict[str, int]:
    return {each.name: each.id for each in table.antagonists if each.on_stage()}
