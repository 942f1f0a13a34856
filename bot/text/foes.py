"""From a typed name to an antagonist, for a command that will post it.

A name that players know may be typed loosely. Only the whole of a hidden name reveals it, and a
near match asks first.
"""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

from bot.rules.errors import Mend, RuleError
from bot.rules.hands import Opponent
from bot.rules.names import check_name, fold, without_article
from bot.rules.sheets import Antagonist, Character
from bot.rules.views import View, public_order
from bot.text import choosing, matching, reading

C = TypeVar("C", bound=Character)


def _called(antagonist: Antagonist, name: str) -> Antagonist:
    return replace(antagonist, sheet=replace(antagonist.sheet, name=name))


def met(table: View) -> dict[str, Antagonist]:
    """Those that players here have met, each under the name that they know."""
    known = sorted((each for each in table.antagonists if each.known), key=public_order)
    return {each.seen_as(): _called(each, each.seen_as()) for each in known}


def on_stage(table: View) -> dict[str, Antagonist]:
    return {name: each for name, each in met(table).items() if each.on_stage()}


def hidden(table: View, person: str) -> dict[str, Antagonist]:
    """The true names that players here have not been told. Only a narrator has any."""
    named = table.antagonists_seen_by(person)
    return {each.name: each for each in named if not each.known or each.name != each.seen_as()}


def is_masked(antagonist: Antagonist) -> bool:
    return any(sighting.masked for sighting in antagonist.seen)


def _whole(text: str, names: Sequence[str]) -> list[str]:
    """The names that this is the whole of. "A guard" is never "the guard"."""
    wanted = fold(text)
    bare = wanted.removeprefix("the ")
    return [name for name in names if fold(name) == wanted] or [
        name for name in names if bare in (fold(name), without_article(fold(name)))
    ]


def choose(
    text: str,
    shown: Mapping[str, C],
    secret: Mapping[str, Antagonist],
    what: str,
    advice: str = "",
    *others: Mend,
) -> C | Antagonist:
    """`others` are the readings to offer in which the text names nobody on file."""
    fits = matching.fitting(text, shown) if fold(text) else []
    whole = [] if _whole(text, fits) else _whole(text, list(secret))
    near = [] if fits or not fold(text) else _near(text, secret)
    if len(meant := whole or near) == 1:
        original = secret[meant[0]]
        copies = [name for name, each in shown.items() if _copies(each, original)]
        if whole and not copies[1:]:
            return shown[copies[0]] if copies else original
        if copies:
            raise RuleError(
                "{} has copies on stage, so nothing was posted. Which one is “{}”? "
                "`/antagonist enter` brings on the original.",
                *(original.name, text),
            ).offering(*(Mend(name, typed=text, meant=name) for name in copies), *others)
    if near:
        raise _ask_to_reveal(text, near, secret, others)
    staged = [name for name in fits if not _is_off_stage(shown[name])]
    if len(staged) == 1:
        return shown[staged[0]]
    try:
        return matching.choose(text, shown, what, advice)
    except RuleError as error:
        raise error.offering(*([] if fits else others)) from None


def _near(text: str, names: Collection[str]) -> list[str]:
    """Those that the text is part of, or has in it, or is spelled like."""
    return (
        matching.fitting(text, names)
        or matching.within(text, names)
        or matching.nearest(text, names)
    )


def _copies(character: Character, original: Antagonist) -> bool:
    is_copy = isinstance(character, Antagonist) and character.original == original.id
    return is_copy and not _is_off_stage(character)


def _is_off_stage(character: Character) -> bool:
    return isinstance(character, Antagonist) and not character.on_stage()


def _ask_to_reveal(
    text: str, near: Sequence[str], secret: Mapping[str, Antagonist], others: Sequence[Mend]
) -> RuleError:
    names = " or ".join("“{}”" for _ in near[:3])
    return RuleError(
        f"Does “{{}}” mean {names}? Players here have not been told that name, and only the "
        "whole of it reveals it, so nothing was posted.",
        *(text, *near[:3]),
    ).offering(
        *(
            Mend(name if is_masked(secret[name]) else f"Reveal {name}", typed=text, meant=name)
            for name in near[:3]
        ),
        *others,
    )


def nameless(text: str) -> Mend:
    return choosing.insisting(f"A foe not on file: {text}", text)


def antagonist(table: View, person: str, text: str, advice: str = "", *others: Mend) -> Antagonist:
    """It bears the name that was meant, which tells a move whether to show a new one."""
    return choose(text, met(table), hidden(table, person), "antagonist", advice, *others)


def resembles(table: View, person: str, text: str) -> bool:
    return matching.resembles(text, met(table)) or bool(_near(text, hidden(table, person)))


def as_typed(table: View, person: str, text: str) -> str | None:
    return choosing.as_typed(text, met(table) | hidden(table, person))


def opponent(table: View, person: str, against: str, rank: int | None) -> Opponent:
    if (typed := as_typed(table, person, against)) is not None:
        return Opponent(typed and check_name(typed), rank)
    ranked = re.fullmatch(r"(?i)(.*?)[ ,(]*(?:rank:? ?|^)(\d{1,2})\)?", against.strip())
    if ranked and not matching.same(against, met(table) | hidden(table, person)):
        label = f"{ranked[1]}, at rank {ranked[2]}" if ranked[1] else f"Rank {ranked[2]}"
        raise RuleError("“{}” is not a name. A rank goes in `rank`.", against).offering(
            Mend(label, {"against": ranked[1] or None, "rank": int(ranked[2])})
        )
    if rank is not None and not resembles(table, person, against):
        return Opponent(check_name(against), rank)
    advice = "Add its `rank`, or use `against:narrator` to wait for one."
    filed = antagonist(table, person, against, advice if rank is None else "", nameless(against))
    if rank is not None and not matching.same(against, [filed.name]):
        raise RuleError(
            f"Is “{{}}” the antagonist “{{}}” at rank {rank}, or another foe?", against, filed.name
        ).offering(Mend(filed.name, typed=against, meant=filed.name), nameless(against))
    return of(filed, rank)


def of(filed: Antagonist, rank: int | None = None) -> Opponent:
    typed = rank not in (None, filed.sheet.rank)
    return Opponent(filed.name, rank if typed else filed.sheet.rank, filed.id, typed)


def plurals(table: View) -> dict[str, list[Antagonist]]:
    """The copies on stage, by a name for all of a kind: "thugs" for "thug 1" and "thug 2"."""
    return kinds_of(on_stage(table).values())


def kinds_of(antagonists: Iterable[Antagonist]) -> dict[str, list[Antagonist]]:
    kinds: dict[str, list[Antagonist]] = {}
    for each in antagonists:
        if each.copy:
            kinds.setdefault(re.sub(r" \d+$", "", each.name) + "s", []).append(each)
    return kinds


def _true_plurals(table: View) -> dict[str, list[Antagonist]]:
    """For a narrator's command: `plurals`, and masked copies under their original's name too."""
    staged = on_stage(table).values()
    copies = {f"{a.name}s": [c for c in staged if c.original == a.id] for a in table.originals}
    return {name: each for name, each in copies.items() if each} | plurals(table)


def several(table: View, person: str, text: str) -> list[Antagonist]:
    kinds, found = _true_plurals(table), []
    names = [*met(table), *hidden(table, person), *kinds]
    for part in choosing.split(text, names):
        first, _, rest = part.partition(" ")
        count = reading.number(first) if rest and not matching.fitting(part, names) else None
        kind = matching.same(rest if count else part, kinds)
        if count and count != (len(kinds[kind[0]]) if kind else 1):
            raise RuleError(
                "“{}” has a count in it. Bring copies on with `count` in `/antagonist enter`, "
                "then name them as in “thugs” or “thug 2”.",
                part,
            )
        advice = "`/antagonist add` prepares one."
        found += kinds[kind[0]] if kind else [antagonist(table, person, part, advice)]
    return list({each.id: each for each in found}.values())


def _mask(filed: Antagonist, alias: str, count: int | None) -> str:
    """One who left under a name and comes back under another may be meant to go unrecognised."""
    names = [filed.name, filed.seen_as()]
    if (insisted := choosing.as_typed(alias, names)) is not None:
        return check_name(insisted)
    if filed.known and not filed.on_stage() and count is None and not matching.same(alias, names):
        raise RuleError(
            "Players have met “{}”. May they learn that “{}” is the same? Nothing was posted.",
            *(filed.seen_as(), alias),
        ).offering(
            Mend("No: it enters as a stranger", {"count": 1}),
            Mend("Yes: tell them", {"as_": choosing.AS_TYPED + alias}),
        )
    return check_name(alias)


def to_enter(
    table: View, person: str, text: str, alias: str | None, count: int | None
) -> tuple[int, str]:
    """Who enters, and the name to show them by if that is not the one they have."""
    originals = {name: each for name, each in met(table).items() if not each.copy}
    secret, advice = hidden(table, person), "`/antagonist add` prepares one."
    if alias is not None:  # its own name will not be posted, so it may be typed loosely
        id = matching.choose(text, originals | secret, "antagonist", advice).id
        return id, _mask(next(each for each in table.antagonists if each.id == id), alias, count)
    meant = choose(text, originals, secret, "antagonist", advice)
    if is_masked(meant) and meant.name in secret:
        mask = meant.seen_as()
        raise RuleError("Players know {} as “{}”. Which name is shown?", meant.name, mask).offering(
            Mend(f"Keep “{mask}”", typed=text, meant=mask),
            Mend(f"Reveal {meant.name}", {"as_": meant.name}),
        )
    return meant.id, meant.name


def to_exit(table: View, text: str) -> list[int]:
    """Nothing is revealed by leaving, so those on stage may be named by either name."""
    staged, kinds = {name: each.id for name, each in on_stage(table).items()}, _true_plurals(table)
    if fold(text) in choosing.EVERYONE and not matching.same(text, staged):
        return list(staged.values())
    names = {each.name: each.id for each in table.antagonists if each.on_stage()} | staged
    found = []
    for part in choosing.split(text, [*names, *kinds]):
        if not matching.same(part, names) and (kind := matching.same(part, kinds)):
            found += [each.id for each in kinds[kind[0]]]
        else:
            options = staged if matching.fitting(part, staged) else names
            found.append(matching.choose(part, options, "antagonist on stage", "See `/status`."))
    return found
