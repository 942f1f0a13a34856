"""From the names in a command to where tokens go, and what they are spent on."""

import re

from bot.rules.errors import RuleError
from bot.rules.events import Pile
from bot.rules.names import check_name, fold
from bot.rules.sheets import Antagonist, Character, Gift
from bot.rules.table import Table
from bot.text import matching
from bot.text.lookup import antagonist, by_name

_COSTED = re.compile(r" \(costs \d+\)$")  # a suggestion may be sent as it was shown


def piles(table: Table) -> dict[str, Pile | int]:
    return matching.labelled(
        pile={"Fortune Pool": Pile.POOL, "Doom": Pile.DOOM},
        protagonist={each.name: each.id for each in table.seated},
    )


def pile(table: Table, text: str) -> Pile | int:
    text = "Doom" if fold(text) == "doom pool" else text
    return matching.choose(text, piles(table), "pool or protagonist")


def gift(character: Character | None, text: str | None, amount: int | None) -> Gift:
    """A Gift from the sheet. One that is not on it needs an amount, unless the sheet has none."""
    gifts = {each.name: each for each in character.sheet.gifts} if character else {}
    if text and text not in gifts:
        text = _COSTED.sub("", text)
    if text is None and len(gifts) == 1:
        text = next(iter(gifts))
    if text is None and gifts and amount is None:
        raise RuleError("Which Gift? Give its `name`.")
    if not text or not gifts or (amount is not None and not matching.fitting(text, gifts)):
        return Gift(check_name(text) if text else "", 1 if amount is None else amount)
    known = matching.choose(text, gifts, "Gift on that sheet", "Add `amount` to use it anyway.")
    return known if amount is None else Gift(known.name, amount)


def condition(character: Character | None, text: str | None) -> str:
    if text is None or character is None:
        return text or ""
    names = {each.name: each.name for each in character.conditions}
    return matching.choose(text, names, "condition", "Leave `name` out to announce it only.")


def villain(
    table: Table, person: str, who: str | None, has: str | None
) -> tuple[int | str, Antagonist | None]:
    """Whom Doom is spent on: the one named, or the only one that `has` that Gift or condition."""
    filed, has = by_name(table.antagonists_seen_by(person)), _COSTED.sub("", has or "")
    if who is not None:
        owners = [antagonist(table, person, who)] if matching.resembles(who, filed) else []
    else:
        owners = [each for each in filed.values() if has and matching.resembles(has, _has(each))]
        owners = [each for each in owners if matching.same(has, _has(each))] or owners
        # A guess must never be what gives an antagonist away.
        if len(owners) > 1 or any(not (o.known or matching.same(has, _has(o))) for o in owners):
            raise RuleError("Whose is “{}”? Say which antagonist with `who`.", has)
    return (owners[0].id, owners[0]) if owners else (check_name(who) if who else "", None)


def _has(antagonist: Antagonist) -> list[str]:
    return [gift.name for gift in antagonist.sheet.gifts] + [c.name for c in antagonist.conditions]
