"""From the names in a command to where tokens go, and what they are spent on."""

import re
from collections.abc import Iterable

from bot.rules.errors import Mend, RuleError
from bot.rules.events import Pile
from bot.rules.names import check_name, fold
from bot.rules.sheets import Antagonist, Character, Condition, Gift
from bot.rules.views import View
from bot.text import choosing, foes, matching
from bot.text.lookup import bearer, by_name

_COSTED = re.compile(r" \(costs \d+\)$")  # a suggestion may be sent as it was shown


def piles(table: View) -> dict[str, Pile | int]:
    return matching.labelled(
        pile={"Fortune Pool": Pile.POOL, "Doom": Pile.DOOM},
        protagonist={each.name: each.id for each in table.seated},
    )


def pile(table: View, text: str) -> Pile | int:
    text = "Doom" if fold(text) == "doom pool" else text
    return matching.choose(text, piles(table), "pool or protagonist")


def gifted(table: View, person: str, who: str | None, name: str | None) -> int:
    """Whose Gift is meant."""
    name = _COSTED.sub("", name or "")
    return bearer(
        table, person, who, lambda each: matching.resembles(name, _names(each.sheet.gifts))
    ).id


def hurt(table: View, person: str, who: str | None, name: str | None) -> int:
    """Whose damage is meant."""
    return bearer(
        table, person, who, lambda each: matching.resembles(name or "", _names(each.conditions))
    ).id


def _names(things: Iterable[Gift | Condition]) -> list[str]:
    return [each.name for each in things]


def gift(character: Character | None, text: str | None, amount: int | None) -> Gift:
    """A Gift from the sheet. One that is not on it needs an amount, unless the sheet has none."""
    gifts = {each.name: each for each in character.sheet.gifts} if character else {}
    if text and text not in gifts:
        text = _COSTED.sub("", text)
    if text is None and len(gifts) == 1:
        text = next(iter(gifts))
    if text is None and gifts and amount is None:
        raise RuleError("Which Gift? Give its `name`.").offering(
            *(Mend(f"{g.name} (costs {g.cost})", {"name": g.name}) for g in gifts.values())
        )
    if text and amount is not None and not matching.fitting(text, gifts):
        near = choosing.as_typed(text) is not None or matching.misspelt(text, gifts)
        return Gift(choosing.old_or_new(text, gifts, "Gift") if near else check_name(text), amount)
    if not text or not gifts:
        return Gift(check_name(text) if text else "", 1 if amount is None else amount)
    known = matching.choose(text, gifts, "Gift on that sheet", "Add `amount` to use it anyway.")
    return known if amount is None else Gift(known.name, amount)


_NOT_MARKED = Mend("Damage not yet marked", {"name": choosing.AS_TYPED})


def _which_damage(*marked: Mend) -> RuleError:
    question = "Is this for a condition already marked, or for damage not yet marked?"
    return RuleError(f"{question} Nothing was spent.").offering(*marked, _NOT_MARKED)


def condition(character: Character | None, text: str | None) -> str:
    """The condition to reduce, or "" for damage that is not yet marked."""
    names = {each.name: each.name for each in character.conditions} if character else {}
    if text is None and character and names:
        raise _which_damage(
            *(Mend(f"Reduce {name} ({character.name})", {"name": name}) for name in names)
        )
    if text is None or choosing.as_typed(text, names) == "":
        return ""
    if character is None:
        return text
    try:
        return matching.choose(text, names, "condition")
    except RuleError as error:
        raise error.offering(_NOT_MARKED) from None


def require_whose_damage(table: View, who: str | None, name: str | None) -> None:
    """Doom spent on nobody's damage would leave a marked wound as it is."""
    marked = [
        Mend(f"{foe.name}: reduce {each.name}", {"who": foe.name, "name": each.name})
        for foe in foes.on_stage(table).values()
        for each in foe.conditions
    ]
    if marked and who is None and name is None:
        raise _which_damage(*marked[:9])


def villain(
    table: View, person: str, who: str | None, has: str | None
) -> tuple[int | str, Antagonist | None]:
    """Whom Doom is spent on: the one named, or the only one that `has` that Gift or condition."""
    if who is None:
        owner = _owner(table, person, _COSTED.sub("", has or ""))
        return (owner.id, owner) if owner else ("", None)
    if (typed := foes.as_typed(table, person, who)) is not None:
        return typed and check_name(typed), None
    filed = foes.met(table) | foes.hidden(table, person)
    if not matching.same(who, filed) and matching.fitting(who, by_name(table.seated)):
        raise RuleError(
            "“{}” is a protagonist, and Doom is spent for antagonists. `who` is the one who acts.",
            who,
        ).offering(Mend("An unnamed antagonist", {"who": choosing.AS_TYPED}))
    if not foes.resembles(table, person, who):
        return check_name(who), None
    named = foes.antagonist(table, person, who, "", foes.nameless(who))
    return named.id, named


def _owner(table: View, person: str, has: str) -> Antagonist | None:
    """A Gift or a condition finds its owner only if players can see them: it must bring none on."""
    if not has or choosing.as_typed(has) == "":
        return None
    owners = [a for a in table.antagonists_seen_by(person) if matching.resembles(has, _has(a))]
    owners = [each for each in owners if matching.same(has, _has(each))] or owners
    staged = [each for each in foes.on_stage(table).values() if each.id in [a.id for a in owners]]
    if len(staged) == 1 or not owners:
        return staged[0] if staged else None
    mends = [
        Mend(f"{'' if each.known else 'Reveal '}{each.seen_as()}", {"who": each.seen_as()})
        for each in staged or owners
    ]
    unnamed: dict[str, object] = {"who": choosing.AS_TYPED}
    gifts = {gift.name: gift for gift in owners[0].sheet.gifts}
    if found := matching.same(has, gifts):
        unnamed["amount"] = gifts[found[0]].cost
    raise RuleError(
        "Whose is “{}”? Nothing was posted, since it would point to its owner.", has
    ).offering(*mends[:9], Mend("An unnamed antagonist", unnamed))


def _has(antagonist: Antagonist) -> list[str]:
    return _names([*antagonist.sheet.gifts, *antagonist.conditions])


def level_or_add(name: str, level: int | None, add: int | None) -> int:
    """Whichever of the two was given."""
    given = [number for number in (level, add) if number is not None]
    if len(given) == 1:
        return given[0]
    inside = re.fullmatch(r"(.+?) ?([-+]?\d{1,2})", name.strip())
    name, number = (inside[1], int(inside[2])) if inside else (name, 1)
    level, add = (abs(number), number) if level is None else (level, add)
    raise RuleError("Give either its `level`, or how much to `add`.").offering(
        Mend(f"Add {add}", {"name": name, "level": None, "add": add}),
        Mend(f"Set it to {level}", {"name": name, "level": level, "add": None}),
    )


def condition_to_set(character: Character, text: str, *, lessening: bool) -> str:
    names = {each.name: each.name for each in character.conditions}
    if lessening and matching.resembles(text, names):
        return matching.choose(text, names, "condition")
    return text if lessening else choosing.old_or_new(text, names, "condition")


def track(table: View, room: str, text: str, *, removing: bool) -> str:
    names = {each.name: each.name for each in table.tracks if each.room == room}
    elsewhere = [each.name for each in table.tracks if each.room != room]
    if matching.same(text, elsewhere) and not matching.same(text, names):
        raise RuleError(
            "“{}” is kept in another place, and a track changes only where it is kept.", text
        ).offering(*([] if removing else [choosing.insisting("A new track here", text)]))
    if removing:
        return matching.choose(text, names, "track here", "`/status` lists them.")
    return choosing.old_or_new(text, names, "track")
