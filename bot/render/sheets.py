"""The wording of sheets and settings, and of changes to them."""

from collections.abc import Iterable, Mapping

from bot.render import hands
from bot.render.markup import SIGNS, count, dotted, escape
from bot.rules.cards import SUITS, face
from bot.rules.sheets import Character, Gift, Sheet, Skill
from bot.rules.table import Settings


def ratings(settings: Settings, sheet: Sheet) -> str:
    rated = (suit for suit in SUITS if sheet.rating(suit))
    return dotted(*(hands.quality(settings, suit, sheet.rating(suit)) for suit in rated))


def conditions(character: Character) -> str:
    return ", ".join(
        f"{escape(condition.name)} {condition.level}" for condition in character.conditions
    )


def value(entry: Skill | Gift) -> str:
    """Return what follows the name of a skill or a Gift."""
    if isinstance(entry, Gift):
        return f"(costs {entry.cost})"
    return f"{entry.level} {SIGNS[entry.suit]}" if entry.suit else str(entry.level)


def _skills(sheet: Sheet) -> dict[str, str]:
    return {escape(skill.name): value(skill) for skill in sheet.skills}


def _gifts(sheet: Sheet) -> dict[str, str]:
    return {escape(gift.name): value(gift) for gift in sheet.gifts}


def grit(sheet: Sheet) -> str:
    return str(sheet.grit) if sheet.grit_max is None else f"{sheet.grit}/{sheet.grit_max}"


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


def descriptions(gifts: Iterable[Gift]) -> list[str]:
    described = (gift for gift in gifts if gift.description)
    return [f"> **{escape(gift.name)}**: {escape(gift.description)}" for gift in described]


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

    lines = [
        line
        for part in (basics, _skills, _gifts)
        for line in _differences(part(before), part(after))
    ]
    for gift in after.gifts:
        if (old := before.gift(gift.name)) and old.description != gift.description:
            lines.append(f"• {escape(gift.name)}: description changed")
    return lines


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
