"""The wording of sheets and settings, and of changes to them."""

from collections.abc import Mapping

from bot.rules.cards import SUITS, face
from bot.rules.sheets import Antagonist, Character, Sheet
from bot.rules.table import Settings, Table
from bot.text import hands
from bot.text.markup import SIGNS, count, dotted, escape


def ratings(settings: Settings, sheet: Sheet) -> str:
    rated = (suit for suit in SUITS if sheet.rating(suit))
    return dotted(*(hands.quality(settings, suit, sheet.rating(suit)) for suit in rated))


def conditions(character: Character) -> str:
    return ", ".join(f"{escape(each.name)} {each.level}" for each in character.conditions)


def _skills(sheet: Sheet) -> dict[str, str]:
    return {
        escape(each.name): f"{each.level} {SIGNS[each.suit]}" if each.suit else str(each.level)
        for each in sheet.skills
    }


def _gifts(sheet: Sheet) -> dict[str, str]:
    return {escape(each.name): f"(costs {each.cost})" for each in sheet.gifts}


def sheet(settings: Settings, character: Character) -> list[str]:
    sheet, hostile = character.sheet, isinstance(character, Antagonist)
    lines = [
        dotted(
            f"**{escape(sheet.name)}**", f"rank {sheet.rank}" if hostile else f"Grit {sheet.grit}"
        ),
        ratings(settings, sheet),
    ]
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
    if character.conditions:
        lines.append(f"Conditions: {conditions(character)}")
    return [line for line in lines if line]


def antagonists(table: Table) -> list[str]:
    lines = [
        dotted(
            f"**{escape(each.name)}**",
            f"rank {each.sheet.rank}",
            "" if each.known else "not yet seen",
            conditions(each),
        )
        for each in table.antagonists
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
        return {"Name": escape(sheet.name), **rated, "Grit": str(sheet.grit)}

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
