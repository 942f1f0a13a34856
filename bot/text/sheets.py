"""The wording of sheets and settings, and of changes to them."""

from collections.abc import Mapping, Sequence

from bot.rules.cards import SUITS, face
from bot.rules.sheets import Antagonist, Character, Gift, Sheet, Skill
from bot.rules.table import Settings
from bot.rules.views import View
from bot.text import hands
from bot.text.markup import SIGNS, count, dotted, escape, listing


def ratings(settings: Settings, sheet: Sheet) -> str:
    rated = (suit for suit in SUITS if sheet.rating(suit))
    return dotted(*(hands.quality(settings, suit, sheet.rating(suit)) for suit in rated))


def conditions(character: Character) -> str:
    return ", ".join(f"{escape(each.name)} {each.level}" for each in character.conditions)


def value(entry: Skill | Gift) -> str:
    """Return what follows the name of a skill or a Gift."""
    if isinstance(entry, Gift):
        return f"(costs {entry.cost})"
    return f"{entry.level} {SIGNS[entry.suit]}" if entry.suit else str(entry.level)


def _skills(sheet: Sheet) -> dict[str, str]:
    return {escape(each.name): value(each) for each in sheet.skills}


def _gifts(sheet: Sheet) -> dict[str, str]:
    return {escape(each.name): value(each) for each in sheet.gifts}


def grit(sheet: Sheet) -> str:
    return str(sheet.grit) if sheet.grit_max is None else f"{sheet.grit}/{sheet.grit_max}"


def sheet(settings: Settings, character: Character) -> list[str]:
    sheet = character.sheet
    strength = f"rank {sheet.rank}" if isinstance(character, Antagonist) else f"Grit {grit(sheet)}"
    hurt = [f"Conditions: {conditions(character)}"] if character.conditions else []
    return [dotted(f"**{escape(sheet.name)}**", strength), *entries(settings, sheet), *hurt]


def entries(settings: Settings, sheet: Sheet) -> list[str]:
    """Return a sheet's ratings, skills and Gifts."""
    lines, hostile = [ratings(settings, sheet)], sheet.rank is not None
    for title, entries in (
        ("Skills", _skills(sheet)),
        ("Dark Gifts" if hostile else "Cabal Gifts", _gifts(sheet)),
    ):
        listed = [f"{name} {value}" for name, value in entries.items()]
        # A few to a line, so that a long sheet can be cut between lines.
        lines += [
            ("" if i else f"{title}: ") + dotted(*listed[i : i + 8])
            for i in range(0, len(listed), 8)
        ]
    return [line for line in lines if line]


def _rank_seen(antagonist: Antagonist) -> str:
    """Return the rank that players know, if an edit has changed it since."""
    sighting = antagonist.sighting()
    rank = sighting.shown.rank if sighting else None
    return "" if rank in (None, antagonist.sheet.rank) else f"players know rank {rank}"


def edited_unseen(antagonist: Antagonist) -> list[str]:
    """Return a reminder that players who have met an antagonist do not see its edits yet."""
    if not antagonist.known:
        return []
    return ["-# Players face it as it was until you next use it in a test, or bring it on."]


def _is(masked: Sequence[Antagonist]) -> str:
    """Return who those of one true name are."""
    worn = listing(f"**{escape(each.seen_as())}**" for each in masked)
    return f"{worn} {'are each' if masked[1:] else 'is'} **{escape(masked[0].name)}**"


def who_is_who(view: View, masked: Sequence[Antagonist]) -> list[str]:
    """Return, for a narrator, who these foes are. They share a true name."""
    name = escape(masked[0].name)
    staged = (each for each in view.antagonists if each.on_stage() and not each.is_masked())
    lines = [f"{_is(masked)}. Type either name: players see only the one worn."]
    if any(each.name == masked[0].name for each in staged):
        lines.append(
            f"Players see {name} on stage too, until you `/antagonist exit` them. "
            f"Meanwhile, type ={name} to mean that one."
        )
    return lines


def still_worn(view: View, name: str) -> list[str]:
    """Return a line on the disguises of a removed antagonist, which stay so as to tell nothing."""
    masked = [each for each in view.antagonists if each.name == name and each.is_masked()]
    return [f"-# Still in play: {_is(masked)}."] if masked else []


def antagonists(view: View) -> list[str]:
    unmet = (each for each in view.antagonists if not each.known)
    elsewhere = {a.name: a.name_on_arrival for a in unmet if a.name_on_arrival != a.name}
    lines = [
        dotted(
            _is([each]) if each.is_masked() else f"**{escape(each.name)}**",
            f"rank {each.sheet.rank}",
            _rank_seen(each),
            not each.known and "not yet seen",
            each.name in elsewhere and f"goes by {escape(elsewhere[each.name])} in a private place",
            each.copies_wore and f"copies went by {escape(each.copies_wore)}",
            each.on_stage() and "on stage",
            conditions(each),
        )
        for each in view.antagonists
        if each.known or not each.original  # another room's copies and guises are listed there
    ]
    return lines or ["No antagonist is on file. Prepare one with `/antagonist add`."]


def _differences(before: Mapping[str, str], after: Mapping[str, str]) -> list[str]:
    changed = [
        f"• {name} {before[name]} → {value}" if name in before else f"• {name} {value} added"
        for name, value in after.items()
        if before.get(name) != value
    ]
    return changed + [
        f"• {name} {value} removed" for name, value in before.items() if name not in after
    ]


def sheet_changes(settings: Settings, before: Sheet, after: Sheet) -> list[str]:
    def basics(sheet: Sheet) -> dict[str, str]:
        rated = {hands.quality(settings, suit): face(sheet.rating(suit) or 0) for suit in SUITS}
        return {"Name": escape(sheet.name), **rated, "Grit": grit(sheet)}

    return [
        line
        for part in (basics, _skills, _gifts)
        for line in _differences(part(before), part(after))
    ]


def _settings(settings: Settings) -> dict[str, str]:
    return {
        "`base_cards`": str(settings.base_cards),
        "`low_foils`": settings.low_foils,
        "`opposition`": settings.opposition,
        "`remind_after`": count(settings.remind_after, "hour") if settings.remind_after else "off",
        "`pictures`": "on" if settings.pictures else "off",
    } | {f"`{suit}`": escape(settings.quality(suit)) for suit in SUITS}


def settings(settings: Settings) -> list[str]:
    return [
        "**Table settings**",
        *(f"• {name} {value}" for name, value in _settings(settings).items()),
    ]


def settings_changes(before: Settings, after: Settings) -> list[str]:
    return _differences(_settings(before), _settings(after))
