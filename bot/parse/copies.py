"""Which antagonist new copies are made of, and what they are called after."""

from collections.abc import Mapping
from dataclasses import replace

from bot.parse import matching
from bot.parse.known_names import Kind, Name, called_after
from bot.parse.name_index import Index
from bot.rules.sheets import Antagonist


def kinds(foes: Index[Antagonist]) -> dict[str, Name[Antagonist]]:
    """Return what can be copied, by its own name and by each that is worn, without any number."""
    found: dict[str, Name[Antagonist]] = {}
    for name in foes.of_kind(Kind.SHOWN, Kind.TRUE, Kind.HIDDEN, Kind.ELSEWHERE, Kind.LEFT):
        is_worn = name.kind in (Kind.SHOWN, Kind.ELSEWHERE) and name.text != name.means.name
        if is_worn or not name.means.original:
            stem = called_after(name.means) if is_worn else name.text
            found.setdefault(stem, replace(name, text=stem))
    return found


def kind_named(kinds: Mapping[str, Name[Antagonist]], text: str) -> Name[Antagonist] | None:
    """Return the kind that the text is the whole name of, or the plural of."""
    for spelling in (text, *matching.singulars(text)):
        if len(found := matching.in_full(spelling, kinds)) == 1:
            return kinds[found[0]]
    return None


def names_for(foes: Index[Antagonist], named: Name[Antagonist]) -> list[str]:
    """Return what copies of the one named may be called after. With several, it must be asked.

    More of those in disguise take the same name.
    """
    foe = named.means
    if named.text != foe.name or foe.original:
        return [named.text if named.kind is Kind.LEFT else called_after(foe)]
    masked = foes.wearers(foe.name) or [name.means for name in foes.worn_elsewhere(foe.name)]
    copies = [wearer for wearer in masked if wearer.copy]
    worn = list(dict.fromkeys(map(called_after, copies or masked)))
    if len(worn) == 1 and copies:
        return worn
    left = foes.last_worn(foe)
    return [*(worn or ([left.text] if left else [])), foe.name]
