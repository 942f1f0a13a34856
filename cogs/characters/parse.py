"""Parse the options of /antagonist enter and exit, and of /condition."""

import re
from collections.abc import Sequence

from bot.parse import antagonists, matching, name_lists, phone
from bot.parse.antagonists import called_after, kinds_to_copy, names_worn_for
from bot.parse.characters import condition_names
from bot.parse.name_lists import AS_TYPED
from bot.rules.errors import Choice, RuleError
from bot.rules.names import check_name
from bot.rules.sheets import Antagonist, Character
from bot.rules.views import View
from cogs.characters.text import unmaskings

UNMASK = "unmask"  # an answer: the checksum of the names that are to be connected


def to_enter(view: View, text: str, alias: str | None, count: int | None) -> tuple[int, str]:
    """Return the id of the antagonist that enters, and the name to show it by."""
    if count and alias is None:
        return _to_copy(view, text)
    named = _named(view, text, is_posted=alias is None)
    own = view.antagonist(named.id) or named
    if alias and (insisted := name_lists.as_typed(alias, [own.name, named.name])) is not None:
        return own.id, check_name(insisted)
    name = named.name if alias is None else check_name(alias)
    if not matching.same(name, [own.name]):
        return own.id, _as_worn_before(view, own, name)
    if not count and (masked := antagonists.wearers(view, own.name)):
        raise _ask_to_unmask(view, own, masked)
    last = "" if own.known else antagonists.last_worn(view, own)
    if not count and (worn := next(iter(names_worn_for(view, own.name)), last)):
        raise RuleError(
            "{} has gone by “{}”, so nothing was posted. Which name is shown?", own.name, worn
        ).offering(Choice(worn, {"as_": worn}), Choice(own.name, {"as_": AS_TYPED + own.name}))
    return own.id, own.name


def _to_copy(view: View, text: str) -> tuple[int, str]:
    copied = kinds_to_copy(view)
    if len(same := antagonists.typed_in_full(text, copied)) == 1:
        return copied[same[0]]
    named = _named(view, text, is_posted=True)
    if named.name in copied:
        return copied[named.name]
    worn = names_worn_for(view, named.name)
    if not worn and (last := antagonists.last_worn(view, named)):
        worn = [last]
    if worn:
        raise RuleError(
            "{} has gone by “{}”, so nothing was posted. What do players see the copies as?",
            named.name,
            worn[0],
        ).offering(*(Choice(name, {"as_": name}) for name in (*worn, named.name)))
    return (view.antagonist(named.original) or named).id, called_after(named)


def _as_worn_before(view: View, own: Antagonist, name: str) -> str:
    """Return a name that it has worn if that is meant, since a new one would start unhurt."""
    worn = [
        antagonist.seen_as()
        for antagonist in view.antagonists
        if antagonist.identity == own.identity and antagonist.is_masked()
    ]
    if same := matching.same(name, worn):
        return same[0]
    if near := matching.misspelt(name, worn):
        raise RuleError("Is “{}” the disguise “{}”, or a new one?", name, near[0]).offering(
            Choice(near[0], {"as_": near[0]}),
            Choice(f"A new one: {name}", {"as_": AS_TYPED + name}),
        )
    return name


def _named(view: View, text: str, *, is_posted: bool) -> Antagonist:
    """Return the antagonist under the name that was typed. A copy needs its whole name."""
    met = antagonists.met(view)
    shown = {
        name: antagonist
        for name, antagonist in met.items()
        if not antagonist.copy or matching.same(text, [name])
    }
    if is_posted:
        return antagonists.find(view, text, shown, "antagonist", antagonists.HOW_TO_ADD)
    named = shown | antagonists.hidden(view)  # a true name, before one that is worn
    return matching.choose(text, named, "antagonist", antagonists.HOW_TO_ADD)


def _ask_to_unmask(view: View, own: Antagonist, masked: Sequence[Antagonist]) -> RuleError:
    worn = masked[-1]
    error = RuleError(
        "Players know {} as “{}”, so nothing was posted. If you unmask, they learn that the two "
        "are one. Which name is shown?",
        own.name,
        called_after(worn),
    )
    foes = [foe for foe in view.antagonists if foe.id in [each.id for each in masked]]
    unmask = (
        Choice(label, answers={UNMASK: names}, dangerous=True)
        for label, names in unmaskings(foes).items()
    )
    keep = Choice(f"Keep “{worn.name}”", {"name": worn.name, "as_": None})
    if worn.copy:
        keep = Choice(f"One more {called_after(worn)}", {"count": 1, "as_": None})
    return error.offering(
        keep, Choice(f"{own.name}, as someone else", {"as_": AS_TYPED + own.name}), *unmask
    )


def to_exit(view: View, text: str) -> list[int]:
    """Return the ids of the foes named. Leaving reveals nothing, so a true name will do too."""
    shown = antagonists.on_stage(view)
    if phone.word(text) in name_lists.EVERYONE and not matching.same(text, shown):
        here = {foe.id for foe in view.foes_at(view.scene, view.room)}
        return [antagonist.id for antagonist in shown.values() if antagonist.id in here]
    names, groups = _foes_by_any_name(view), antagonists.all_plurals(view)
    found = []
    for part in name_lists.split(text, [*names, *groups]):
        if not matching.same(part, names) and (plural := matching.same(part, groups)):
            found += antagonists.meant_here(view, plural[0], groups[plural[0]])
        else:
            found.append(_leaver(view, part))
    return [antagonist.id for antagonist in found]


def _foes_by_any_name(view: View) -> dict[str, list[Antagonist]]:
    """Return the foes on stage that each name may mean, as the players know them."""
    shown = antagonists.on_stage(view)
    found = {
        name: [antagonist]
        for name, antagonist in antagonists.other_names(view).items()
        if antagonist.on_stage()
    }
    found |= {name: [foe] for name, foe in shown.items()}
    for antagonist in view.antagonists:
        if antagonist.on_stage() and antagonist.is_masked():
            found.setdefault(antagonist.name, []).append(shown[antagonist.seen_as()])
    return found


def _leaver(view: View, text: str) -> Antagonist:
    shown, names, what = (
        antagonists.on_stage(view),
        _foes_by_any_name(view),
        "antagonist on stage",
    )
    if (insisted := name_lists.as_typed(text, shown)) is not None:
        return matching.choose(insisted, shown, what, "See `/status`.")
    if matching.fitting(text, shown) and not matching.same(text, names):
        names = {name: names[name] for name in shown}
    foes = matching.choose(text, names, what, "See `/status`.")
    if len(foes) > 1:
        raise RuleError("“{}” is on stage under several names. Which one leaves?", text).offering(
            *(Choice(foe.name, typed=text, meant=AS_TYPED + foe.name) for foe in foes)
        )
    return foes[0]


def level_or_add(name: str, level: int | None, add: int | None) -> int:
    """Return whichever of the two was given. Refuse both, or neither."""
    given = [number for number in (level, add) if number is not None]
    if len(given) == 1:
        return given[0]
    inside = re.fullmatch(r"(.+?) ?([-+]?\d{1,2})", name.strip())
    name, number = (inside[1], int(inside[2])) if inside else (name, 1)
    if level is None:  # neither was given, so offer any number that was typed in the name
        level, add = abs(number), number
    raise RuleError("Give either its `level`, or how much to `add`.").offering(
        Choice(f"Add {add}", {"name": name, "level": None, "add": add}),
        Choice(f"Set it to {level}", {"name": name, "level": level, "add": None}),
    )


def condition_to_set(character: Character, text: str, *, lessening: bool) -> str:
    """Return the name of the condition to change, which may be new unless it is `lessening`."""
    names = condition_names(character)
    if lessening and matching.resembles(text, names):
        return matching.choose(text, names, "condition")
    return text if lessening else name_lists.old_or_new(text, names, "condition")
