"""Parse the options of /antagonist, and of /condition."""

import re
from collections.abc import Collection, Sequence

from bot.parse import characters, copies, matching, name_lists
from bot.parse.known_names import Kind, called_after, shown_as
from bot.parse.name_index import index
from bot.parse.name_lists import AS_TYPED
from bot.render import unmasking
from bot.rules.errors import Choice, RuleError
from bot.rules.names import check_name, fold
from bot.rules.sheets import Antagonist, Character, Protagonist
from bot.rules.views import View

UNMASK = "unmask"  # an answer: the checksum of the names that are to be connected


def on_file(view: View, text: str) -> Antagonist:
    return index(view).antagonists("See `/antagonist list`.").in_private().on_file(text).means


def to_remove(view: View, text: str) -> Antagonist:
    """Return the antagonist named. Ask unless that was in full, since its sheet will be gone."""
    found, whole = on_file(view, text), index(view).antagonists().whole(text.lstrip(AS_TYPED))
    namesakes = [name for name in whole if name.kind is Kind.SHOWN and name.means != found]
    if namesakes and found.is_masked():
        raise RuleError(
            "Players know someone else as “{}”, and this one as “{}”. Which goes?",
            found.name,
            found.seen_as(),
        ).offering(
            Choice(f"Remove {found.seen_as()}", typed=text, meant=found.seen_as()),
            name_lists.as_typed_choice(f"Remove the one known as {found.name}", text),
        )
    if not whole:
        name = shown_as(found) if found.original else found.name
        what = "{}" if found.original else "{} and its sheet"
        raise RuleError(f"Remove {what}?", name).offering(
            Choice(f"Remove {name}", typed=text, meant=name, dangerous=True)
        )
    return found


def to_enter(view: View, text: str, alias: str | None, count: int | None) -> tuple[int, str]:
    """Return the id of the antagonist that enters, and the name to show it by."""
    foes = index(view).antagonists()
    kind = copies.kind_named(copies.kinds(foes), text) if count else None
    named = kind or (foes if alias is None else foes.in_private()).on_file(text)
    own = (view.antagonist(named.means.original) if count else None) or named.means
    is_own_name = named.kind in (Kind.TRUE, Kind.HIDDEN, Kind.ORIGINAL)
    if alias is None and count:
        worn = copies.names_for(foes, named)
        if worn[1:]:
            raise RuleError(
                "{} has gone by “{}”, so nothing was posted. What do players see the copies as?",
                *(own.name, worn[0]),
            ).offering(*(Choice(name, {"as_": name}) for name in worn))
        return own.id, worn[0]
    if alias and (insisted := name_lists.as_typed(alias, [own.name, shown_as(own)])) is not None:
        return own.id, check_name(insisted)
    name = check_name(alias) if alias is not None else own.name if is_own_name else shown_as(own)
    if not matching.same(name, [own.name]):
        return own.id, _as_worn_before(view, own, name)
    if not count and (masked := foes.wearers(own.name)):
        raise _ask_to_unmask(own, masked)
    left = None if own.known else foes.last_worn(own)
    worn = [called_after(name.means) for name in foes.worn_elsewhere(own.name)]
    if not count and (last := worn[0] if worn else left and left.text):
        raise RuleError(
            "{} has gone by “{}”, so nothing was posted. Which name is shown?", own.name, last
        ).offering(Choice(last, {"as_": last}), Choice(own.name, {"as_": AS_TYPED + own.name}))
    return own.id, own.name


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


def _ask_to_unmask(own: Antagonist, masked: Sequence[Antagonist]) -> RuleError:
    worn = masked[-1]
    keep = Choice(f"Keep “{worn.seen_as()}”", {"name": worn.seen_as(), "as_": None})
    if worn.copy:
        keep = Choice(f"One more {called_after(worn)}", {"count": 1, "as_": None})
    return RuleError(
        "Players know {} as “{}”, so nothing was posted. If you unmask, they learn that the two "
        "are one. Which name is shown?",
        *(own.name, called_after(worn)),
    ).offering(
        keep,
        Choice(f"{own.name}, as someone else", {"as_": AS_TYPED + own.name}),
        *(
            Choice(label, answers={UNMASK: names}, dangerous=True)
            for label, names in unmasking.choices(masked).items()
        ),
    )


def to_exit(view: View, text: str) -> list[int]:
    foes = index(view).on_stage()
    here = [foe for foe in foes.characters if foe in view.foes_at(view.scene, view.room)]
    return [foe.id for foe in foes.several(text, lambda: here)]


def bearers(view: View, text: str, outside: Collection[str]) -> list[Character]:
    """Parse a list of either side. `outside` are the players whom "everyone" leaves out."""
    round = view.round_here

    def everyone() -> list[Protagonist]:
        """Where the party has split, it is only this part of it."""
        present = characters.not_away(view, outside)
        return [one for one in present if not round or round.everyone or round.part(one.id)]

    return index(view).in_play().several(text, everyone)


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


def condition_to_set(bearers: Sequence[Character], text: str, *, lessening: bool) -> str:
    """Return the name of the condition to change, which may be new unless it is `lessening`."""
    had = {fold(each.name): each.name for bearer in bearers for each in bearer.conditions}
    names = {name: name for name in had.values()}
    if lessening and matching.resembles(text, names):
        return matching.choose(text, names, "condition")
    return text if lessening else name_lists.old_or_new(text, names, "condition")
