"""Find the antagonist that a typed name means, for a command that will post that name.

A name that players know may be typed loosely. Only the whole of a hidden name reveals it, and a
near match asks first. A masked foe's true name reveals nothing: it means the name that is worn.
"""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

from bot.parse import cards_and_numbers, matching, name_lists, phone
from bot.rules import names
from bot.rules.errors import Choice, RuleError
from bot.rules.hands import Opponent
from bot.rules.names import check_name, fold, without_article
from bot.rules.sheets import Antagonist, Character
from bot.rules.views import View, public_order

C = TypeVar("C", bound=Character)
HOW_TO_ADD = "`/antagonist add` prepares one."
UNSEEN = " (not yet seen)"  # after a suggested name that naming would reveal


def unlabelled(text: str) -> str:
    """Return names without what their suggestions added."""
    return re.sub(rf"(?i)\s*{re.escape(UNSEEN.strip())}", "", text)


def _renamed(antagonist: Antagonist, name: str) -> Antagonist:
    return replace(antagonist, sheet=replace(antagonist.sheet, name=name))


def met(view: View) -> dict[str, Antagonist]:
    """Return the antagonists that players here have met, renamed as the players know them."""
    known = sorted(
        (antagonist for antagonist in view.antagonists if antagonist.known), key=public_order
    )
    return {
        antagonist.seen_as(): _renamed(antagonist, antagonist.seen_as()) for antagonist in known
    }


def on_stage(view: View) -> dict[str, Antagonist]:
    """Return the foes, renamed as the players know them."""
    return {name: antagonist for name, antagonist in met(view).items() if antagonist.on_stage()}


def hidden(view: View) -> dict[str, Antagonist]:
    """Return the antagonists by the names that players here do not know. A player gets none."""
    named = sorted(
        view.antagonists_seen_by(view.person), key=lambda antagonist: not antagonist.original
    )
    told = {
        antagonist.name for antagonist in named if antagonist.known and not antagonist.is_masked()
    }
    return worn_elsewhere(view) | {
        antagonist.name: antagonist for antagonist in named if antagonist.name not in told
    }


def worn_elsewhere(view: View) -> dict[str, Antagonist]:
    """Return the foes in disguises that only other private places have met, renamed so."""
    unmet = (antagonist for antagonist in view.antagonists if not antagonist.known)
    worn = (
        _renamed(antagonist, antagonist.name_on_arrival)
        for antagonist in unmet
        if antagonist.name_on_arrival != antagonist.name
    )
    here = {fold(antagonist.seen_as()) for antagonist in view.antagonists if antagonist.known}
    return {antagonist.name: antagonist for antagonist in worn if fold(antagonist.name) not in here}


def wearers_elsewhere(view: View, name: str) -> list[Antagonist]:
    """Return those of `worn_elsewhere` that a true name may mean. None, if it is on stage here."""
    own = {antagonist.id: antagonist for antagonist in view.antagonists if antagonist.name == name}
    if any(antagonist.on_stage() for antagonist in own.values()):
        return []
    worn = [antagonist for antagonist in worn_elsewhere(view).values() if antagonist.id in own]
    is_unknown = not any(antagonist.known for antagonist in own.values())
    return [
        antagonist
        for antagonist in worn
        if is_unknown or any(seen.on_stage for seen in antagonist.seen)
    ]


def _require_no_disguise_elsewhere(view: View, named: Antagonist, text: str) -> None:
    """Ask before a true name is posted that a private place knows under another."""
    if not (worn := wearers_elsewhere(view, named.name)) or _as_itself(view, text):
        return
    fixes = [Choice(antagonist.name, typed=text, meant=antagonist.name) for antagonist in worn]
    if named.name_on_arrival == named.name:
        # Twice, since one "=" does not tell a name that nobody has heard.
        fixes.append(Choice(named.name, typed=text, meant=2 * name_lists.AS_TYPED + named.name))
    raise RuleError(
        "{} goes by “{}” in a private place, so nothing was posted. Which name is shown here?",
        named.name,
        worn[0].name,
    ).offering(*fixes)


def wearers_anywhere(view: View, name: str) -> list[Antagonist]:
    return wearers(view, name) or wearers_elsewhere(view, name)


def _former_names(view: View) -> dict[str, Antagonist]:
    return {
        was: foe for foe in met(view).values() for sighting in foe.seen for was in sighting.former
    }


def other_names(view: View) -> dict[str, Antagonist]:
    """Return those met, by the names they once wore, and as in "Changeling 2" for "nun 2"."""
    found = _former_names(view)
    for name, foe in met(view).items():
        own, worn = view.antagonist(foe.id), names.unnumbered(name)
        if own and own.copy and own.is_masked() and worn != name:
            found[names.copy_stem(own.name) + name.removeprefix(worn)] = foe
    return found


def met_or_hidden(view: View) -> dict[str, Antagonist]:
    """Return the antagonists by every name that this person may type for them."""
    return other_names(view) | hidden(view) | met(view)


def wearers(view: View, name: str) -> list[Antagonist]:
    """Return the masked foes that a true name means, renamed as the players know them.

    They are those on stage, or else all if the players know nobody by that name.
    """
    own = [
        antagonist
        for antagonist in view.antagonists
        if antagonist.known and antagonist.name == name
    ]
    masked = [
        _renamed(antagonist, antagonist.seen_as()) for antagonist in own if antagonist.is_masked()
    ]
    is_unknown = len(masked) == len(own)
    return [antagonist for antagonist in masked if antagonist.on_stage()] or (
        masked if is_unknown else []
    )


def last_worn(view: View, original: Antagonist) -> str:
    """Return the disguise that an antagonist's last copies left in, or "" if any are on stage."""
    own = (
        antagonist
        for antagonist in view.antagonists
        if antagonist.copy and antagonist.original == original.id
    )
    return "" if any(antagonist.on_stage() for antagonist in own) else original.copies_wore


def copies_have_left(original: Antagonist) -> RuleError:
    """Return the refusal for either name of copies who left in disguise."""
    return RuleError(
        "The copies of {} that went by “{}” have left, so nothing was posted. Bring more with "
        "`/antagonist enter name:{}`, or in Attacks with “2 more {}s”.",
        original.name,
        original.copies_wore,
        original.name,
        names.copy_stem(original.copies_wore),
    )


def _as_itself(view: View, text: str) -> str:
    """Return the "Dr Crane" of "=Dr Crane" while he is in disguise, or else "".

    His bare name then means the disguise, and this means the Dr Crane whom the players know.
    """
    insisted = name_lists.as_typed(text) or ""
    if name_lists.as_typed(insisted):  # see `_require_no_disguise_elsewhere`
        same = matching.same(insisted[1:], [antagonist.name for antagonist in view.originals])
        return same[0] if same and wearers_elsewhere(view, same[0]) else ""
    same = matching.same(insisted, met(view))
    return same[0] if same and wearers_anywhere(view, same[0]) else ""


def to_type(view: View, foe: Antagonist) -> str:
    """Return what the narrator types to mean just this foe."""
    insisted = name_lists.AS_TYPED + foe.seen_as()
    return insisted if _as_itself(view, insisted) else foe.seen_as()


def typed_in_full(text: str, names: Collection[str]) -> list[str]:
    """Return the names that the text is the whole of. "A guard" is never "the guard"."""
    wanted = fold(text)
    if exact := [name for name in names if fold(name) == wanted]:
        return exact
    bare, words = phone.word(text).removeprefix("the "), {name: phone.word(name) for name in names}
    return [name for name, word in words.items() if bare in (word, without_article(word))]


def _fitting(text: str, names: Collection[str]) -> list[str]:
    """Like `matching.fitting`, but blank text fits no name."""
    return matching.fitting(text, names) if fold(text) else []


def find(
    view: View,
    text: str,
    shown: Mapping[str, C],
    what: str,
    advice: str = "",
    *others: Choice,
) -> C | Antagonist:
    """Return the character under the name that was typed: one `shown` to players, or a hidden one.

    `others` are more fixes to offer, in which the text names nobody on file.
    """
    if (itself := _as_itself(view, text)) in shown:
        return shown[itself]
    secret, fits = hidden(view), _fitting(text, shown)
    if itself in secret:
        return secret[itself]
    if not typed_in_full(text, fits):
        unlisted = other_names(view) | secret
        if len(in_full := typed_in_full(text, unlisted)) == 1:
            return unlisted[in_full[0]]
    if not fits and len(once := _fitting(text, former := _former_names(view))) == 1:
        return former[once[0]]
    if fold(text) and not fits and (near := similar(text, secret)):
        if near[1:] or not matching.fitting(text, near) or not wearers(view, near[0]):
            raise _ask_to_reveal(view, text, [secret[name] for name in near]).offering(*others)
        return secret[near[0]]
    if not fits:
        _require_not_last_worn(view, text)
    return _choose_shown(text, shown, what, advice, others)


def _require_not_last_worn(view: View, text: str) -> None:
    spellings = matching.singulars(text)
    for original in view.originals:
        worn = last_worn(view, original)
        if worn and any(typed_in_full(one, [worn]) for one in spellings):
            raise copies_have_left(original)


def as_on_stage(view: View, named: Antagonist, text: str, *others: Choice) -> Antagonist:
    """Return the foe that stands for a named antagonist, or else itself. Ask if several do."""
    foes = [] if _as_itself(view, text) else _stand_ins(view, named)
    if len(foes) > 1:
        names = [to_type(view, foe) for foe in foes]
        listed = " or ".join("“{}”" for _ in names[:3]) + " or another" * bool(names[3:])
        raise RuleError(
            f"“{{}}” could be {listed}, so nothing was posted. Which one?", text, *names[:3]
        ).offering(
            *(Choice(foe.name, typed=text, meant=to_type(view, foe)) for foe in foes),
            *(() if wearers(view, named.name) else others),
        )
    if not foes and not named.known and last_worn(view, named):
        raise copies_have_left(named)
    if not foes:
        _require_no_disguise_elsewhere(view, named, text)
    return foes[0] if foes else named


def _stand_ins(view: View, named: Antagonist) -> list[Antagonist]:
    """Return those who wear another name for an antagonist, or the copies of one not yet met."""
    filed = view.antagonist(named.id) or named
    if named.name != filed.name:
        return []
    if not named.known:
        own_copies = [foe for foe in on_stage(view).values() if foe.original == named.id]
        return wearers(view, named.name) or own_copies
    is_on_a_board = not filed.is_masked() and any(named.id in round.foes for round in view.rounds)
    masked = wearers(view, named.name)
    return [named, *masked] if is_on_a_board else masked


def _choose_shown(
    text: str, shown: Mapping[str, C], what: str, advice: str, others: Sequence[Choice]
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


def similar(text: str, names: Collection[str]) -> list[str]:
    """Return the names that the text is short for, or that are short for it, or spelt like it."""
    return (
        matching.fitting(text, names)
        or [name for one in matching.singulars(text) for name in matching.same(one, names)]
        or matching.short_forms_of(text, names)
        or matching.nearest(text, names)
    )


def _is_off_stage(character: Character) -> bool:
    return isinstance(character, Antagonist) and not character.on_stage()


def _ask_to_reveal(view: View, text: str, near: Sequence[Antagonist]) -> RuleError:
    offered = near[:3]
    slots = " or ".join("“{}”" for _ in offered)
    fixes = [
        Choice(
            antagonist.name if _stand_ins(view, antagonist) else f"Reveal {antagonist.name}",
            typed=text,
            meant=antagonist.name,
        )
        for antagonist in offered
    ]
    return RuleError(
        f"Does “{{}}” mean {slots}? The players here have not been told that name, "
        "so nothing was posted.",
        text,
        *(antagonist.name for antagonist in offered),
    ).offering(*fixes)


def not_on_file_fix(text: str) -> Choice:
    """Return the fix that takes the text as a stranger's name, and not an antagonist's."""
    return name_lists.as_typed_fix(f"Someone not on file: {text}", text)


def antagonist(view: View, text: str, advice: str = "", *others: Choice) -> Antagonist:
    """Return the antagonist that is meant, under the name that would be posted."""
    named = find(view, text, met(view), "antagonist", advice, *others)
    return as_on_stage(view, named, text, *others)


def resembles(view: View, text: str) -> bool:
    """Whether the text is like any name that this person may type for an antagonist."""
    known = [*met(view), *other_names(view)]
    return matching.resembles(text, known) or bool(similar(text, hidden(view)))


def as_typed(view: View, text: str) -> str | None:
    """Return the stranger's name after a leading `=`, or None. One in disguise is no stranger."""
    names = met_or_hidden(view)
    typed = name_lists.as_typed(text, names)
    bare = (typed or "").removeprefix(name_lists.AS_TYPED)
    is_on_file = any(wearers_anywhere(view, name) for name in matching.same(bare, names))
    return None if is_on_file else typed


def opponent(view: View, against: str, rank: int | None) -> Opponent:
    """Return the opponent that `against` names: an antagonist, or a stranger with a `rank`."""
    if (typed := as_typed(view, against)) is not None:
        return Opponent(check_name(typed) if typed else "", rank)
    _require_no_rank_in_name(view, against)
    if rank is None:
        advice = "Add its `rank`, or use `against:narrator` to wait for one."
        return as_opponent(antagonist(view, against, advice, not_on_file_fix(against)))
    if not resembles(view, against):
        return Opponent(check_name(against), rank)
    filed = antagonist(view, against, "", not_on_file_fix(against))
    own = view.antagonist(filed.id) or filed
    if not matching.same(against.removeprefix(name_lists.AS_TYPED), [filed.name, own.name]):
        raise RuleError(
            f"Is “{{}}” the antagonist “{{}}” at rank {rank}, or someone else?", against, filed.name
        ).offering(Choice(filed.name, typed=against, meant=filed.name), not_on_file_fix(against))
    return as_opponent(filed, rank)


def _require_no_rank_in_name(view: View, against: str) -> None:
    ranked = re.fullmatch(r"(?i)(.*?)[ ,(]*(?:rank:? ?|^)(\d{1,2})\)?", phone.without_stop(against))
    if not ranked or matching.same(against, met_or_hidden(view)):
        return
    name, rank = ranked.groups()
    label = f"{name}, at rank {rank}" if name else f"Rank {rank}"
    raise RuleError("“{}” is not a name. A rank goes in `rank`.", against).offering(
        Choice(label, {"against": name or None, "rank": int(rank)})
    )


def as_opponent(filed: Antagonist, rank: int | None = None) -> Opponent:
    """Return the antagonist as a test's opponent, at its own rank unless another is given."""
    typed = rank not in (None, filed.sheet.rank)
    return Opponent(filed.name, rank if typed else filed.sheet.rank, filed.id, typed)


def plurals(view: View) -> dict[str, list[Antagonist]]:
    """Return the copies on stage, grouped under a plural such as "thugs"."""
    return copies_by_plural(on_stage(view))


def meant_here(view: View, plural: str, foes: list[Antagonist]) -> list[Antagonist]:
    """Return the copies that a plural means in the actor's scene: never another scene's fight."""
    here = {foe.id for foe in view.foes_at(view.scene, view.room)}
    free = [foe for foe in foes if not view.fights_elsewhere(foe.id, view.scene, view.room)]
    if not free:
        raise RuleError(
            "The {} are in another scene's round, so nothing changed. Do that there, or name each.",
            plural,
        )
    return [antagonist for antagonist in free if antagonist.id in here] or free


def copies_by_plural(named: Mapping[str, Antagonist]) -> dict[str, list[Antagonist]]:
    """Group the copies under a plural: "thugs" for "thug 1" and "thug 2"."""
    groups: dict[str, list[Antagonist]] = {}
    for name, foe in named.items():
        if foe.copy:
            groups.setdefault(names.unnumbered(name) + "s", []).append(foe)
    return groups


def all_plurals(view: View) -> dict[str, list[Antagonist]]:
    """Return `plurals`, with masked copies under their true name's too. Players know none."""
    staged = on_stage(view).values()
    groups = {
        f"{antagonist.name}s": [foe for foe in staged if foe.original == antagonist.id]
        for antagonist in view.originals
    }
    groups = {name: [foe for foe in foes if foe.copy] for name, foes in groups.items()}
    shown = plurals(view)
    return shown | {
        name: foes for name, foes in groups.items() if foes and not matching.same(name, shown)
    }


def parse_list(view: View, text: str) -> list[Antagonist]:
    """Parse a list of antagonists, such as "the ghul, thugs" or "the ghul and 2 thugs"."""
    groups = all_plurals(view)
    names = [*met_or_hidden(view), *groups]
    found = []
    for part in name_lists.split(text, names):
        count, name = split_count(part, names)
        plural = matching.same(name, groups)
        foes = meant_here(view, plural[0], groups[plural[0]]) if plural else []
        if count and count != max(len(foes), 1):
            raise RuleError(
                "“{}” has a count in it, and that many are not on stage. `/antagonist enter` "
                "brings copies on, which are then named as in “thugs” or “thug 2”.",
                part,
            )
        found += foes or [antagonist(view, part, HOW_TO_ADD)]
    return list({antagonist.id: antagonist for antagonist in found}.values())


def split_count(text: str, names: Collection[str]) -> tuple[int | None, str]:
    """Return the 2 and the "thugs" of "2 thugs", or None and the text if it has no count."""
    first, _, rest = text.partition(" ")
    if rest and not matching.fitting(text, names) and (count := cards_and_numbers.number(first)):
        return count, rest
    return None, text


def called_after(foe: Antagonist) -> str:
    return names.unnumbered(foe.name) if foe.copy else foe.name


def names_worn_for(view: View, name: str) -> list[str]:
    """Return the names worn for a true name: those of its copies, or else of the foe itself."""
    masked = wearers_anywhere(view, name)
    return list(
        dict.fromkeys(
            map(called_after, [antagonist for antagonist in masked if antagonist.copy] or masked)
        )
    )


def kinds_to_copy(view: View) -> dict[str, tuple[int, str]]:
    """Return what can be copied, by either name: its id, and the name that its copies would take.

    More of those in disguise take the same name. A true name is left out if that is unclear.
    """
    by_true_name: dict[str, tuple[int, str]] = {}
    by_worn_name: dict[str, tuple[int, str]] = {}
    for original in view.originals:
        masked, worn = (
            wearers_anywhere(view, original.name),
            names_worn_for(view, original.name),
        )
        is_clear = not masked or (len(worn) == 1 and any(antagonist.copy for antagonist in masked))
        if is_clear and not last_worn(view, original):
            by_true_name[original.name] = (original.id, worn[0] if worn else original.name)
        by_worn_name |= {
            called_after(antagonist): (original.id, called_after(antagonist))
            for antagonist in masked
        }
    true_names = [antagonist.name for antagonist in view.originals]
    once_worn = {
        antagonist.copies_wore: (antagonist.id, antagonist.copies_wore)
        for antagonist in view.originals
        if antagonist.copies_wore
        and not matching.same(antagonist.copies_wore, [*true_names, *by_worn_name])
    }
    return once_worn | by_true_name | by_worn_name
