"""Parse the options of /antagonist enter and exit."""

from collections.abc import Sequence

from bot.parse import antagonists, matching, name_lists, phone
from bot.parse.name_lists import AS_TYPED
from bot.rules.errors import Mend, RuleError
from bot.rules.moves import copies
from bot.rules.names import check_name
from bot.rules.sheets import Antagonist
from bot.rules.views import View


class MaskedError(RuleError):
    """Asks whether to unmask. `foes` are those who could be."""

    foes: Sequence[Antagonist] = ()


def _called_after(foe: Antagonist) -> str:
    return copies.unnumbered(foe.name) if foe.copy else foe.name


def _worn(view: View, name: str) -> list[str]:
    """Return the names worn for a true name: those of its copies, or else of the foe itself."""
    masked = antagonists.wearers_anywhere(view, name)
    return list(dict.fromkeys(map(_called_after, [a for a in masked if a.copy] or masked)))


def kinds(view: View) -> dict[str, tuple[int, str]]:
    """Return what can be copied, by either name: its id, and the name that its copies would take.

    More of those in disguise take the same name. A true name is left out if that is unclear.
    """
    by_true_name: dict[str, tuple[int, str]] = {}
    by_worn_name: dict[str, tuple[int, str]] = {}
    for original in view.originals:
        masked, worn = (
            antagonists.wearers_anywhere(view, original.name),
            _worn(view, original.name),
        )
        is_clear = not masked or (len(worn) == 1 and any(each.copy for each in masked))
        if is_clear and not antagonists.last_worn(view, original):
            by_true_name[original.name] = (original.id, worn[0] if worn else original.name)
        by_worn_name |= {_called_after(each): (original.id, _called_after(each)) for each in masked}
    true_names = [each.name for each in view.originals]
    once_worn = {
        each.copies_wore: (each.id, each.copies_wore)
        for each in view.originals
        if each.copies_wore and not matching.same(each.copies_wore, [*true_names, *by_worn_name])
    }
    return once_worn | by_true_name | by_worn_name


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
    if not count and (worn := next(iter(_worn(view, own.name)), last)):
        raise RuleError(
            "{} has gone by “{}”, so nothing was posted. Which name is shown?", own.name, worn
        ).offering(Mend(worn, {"as_": worn}), Mend(own.name, {"as_": AS_TYPED + own.name}))
    return own.id, own.name


def _to_copy(view: View, text: str) -> tuple[int, str]:
    copied = kinds(view)
    if len(same := antagonists.typed_in_full(text, copied)) == 1:
        return copied[same[0]]
    named = _named(view, text, is_posted=True)
    if named.name in copied:
        return copied[named.name]
    worn = _worn(view, named.name)
    if not worn and (last := antagonists.last_worn(view, named)):
        worn = [last]
    if worn:
        raise RuleError(
            "{} has gone by “{}”, so nothing was posted. What do players see the copies as?",
            named.name,
            worn[0],
        ).offering(*(Mend(name, {"as_": name}) for name in (*worn, named.name)))
    return (view.antagonist(named.original) or named).id, _called_after(named)


def _as_worn_before(view: View, own: Antagonist, name: str) -> str:
    """Return a name that it has worn if that is meant, since a new one would start unhurt."""
    worn = [a.seen_as() for a in view.antagonists if a.identity == own.identity and a.is_masked()]
    if same := matching.same(name, worn):
        return same[0]
    if near := matching.misspelt(name, worn):
        raise RuleError("Is “{}” the disguise “{}”, or a new one?", name, near[0]).offering(
            Mend(near[0], {"as_": near[0]}), Mend(f"A new one: {name}", {"as_": AS_TYPED + name})
        )
    return name


def _named(view: View, text: str, *, is_posted: bool) -> Antagonist:
    """Return the antagonist under the name that was typed. A copy needs its whole name."""
    met = antagonists.met(view)
    shown = {name: a for name, a in met.items() if not a.copy or matching.same(text, [name])}
    if is_posted:
        return antagonists.find(view, text, shown, "antagonist", antagonists.HOW_TO_ADD)
    named = shown | antagonists.hidden(view)  # a true name, before one that is worn
    return matching.choose(text, named, "antagonist", antagonists.HOW_TO_ADD)


def _ask_to_unmask(view: View, own: Antagonist, masked: Sequence[Antagonist]) -> MaskedError:
    worn = masked[-1]
    error = MaskedError(
        "Players know {} as “{}”, so nothing was posted. If you unmask, they learn that the two "
        "are one. Which name is shown?",
        own.name,
        _called_after(worn),
    )
    error.foes = [each for each in view.antagonists if each.id in [foe.id for foe in masked]]
    keep = Mend(f"Keep “{worn.name}”", {"name": worn.name, "as_": None})
    if worn.copy:
        keep = Mend(f"One more {_called_after(worn)}", {"count": 1, "as_": None})
    return error.offering(keep, Mend(f"{own.name}, as someone else", {"as_": AS_TYPED + own.name}))


def to_exit(view: View, text: str) -> list[int]:
    """Return the ids of the foes named. Leaving reveals nothing, so a true name will do too."""
    shown = antagonists.on_stage(view)
    if phone.word(text) in name_lists.EVERYONE and not matching.same(text, shown):
        here = {each.id for each in view.foes_at(view.scene, view.room)}
        return [each.id for each in shown.values() if each.id in here]
    names, groups = _foes_by_any_name(view), antagonists.all_plurals(view)
    found = []
    for part in name_lists.split(text, [*names, *groups]):
        if not matching.same(part, names) and (plural := matching.same(part, groups)):
            found += antagonists.meant_here(view, plural[0], groups[plural[0]])
        else:
            found.append(_leaver(view, part))
    return [each.id for each in found]


def _foes_by_any_name(view: View) -> dict[str, list[Antagonist]]:
    """Return the foes on stage that each name may mean, as the players know them."""
    shown = antagonists.on_stage(view)
    found = {name: [a] for name, a in antagonists.other_names(view).items() if a.on_stage()}
    found |= {name: [foe] for name, foe in shown.items()}
    for each in view.antagonists:
        if each.on_stage() and each.is_masked():
            found.setdefault(each.name, []).append(shown[each.seen_as()])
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
            *(Mend(each.name, typed=text, meant=AS_TYPED + each.name) for each in foes)
        )
    return foes[0]
