"""Parse the options that name a Gift, a condition to reduce, or whom Doom is spent for."""

import re
from collections.abc import Iterable, Mapping

from bot.parse import characters, matching, name_lists, opponents
from bot.parse.known_names import shown_as
from bot.parse.name_index import Index, index
from bot.rules.errors import Choice, RuleError
from bot.rules.names import check_name
from bot.rules.sheets import Antagonist, Character, Condition, Gift, Protagonist
from bot.rules.views import View

_COST_SUFFIX = re.compile(r" \(costs \d+\)$")  # a suggestion may be sent as it was shown


def gift_user(view: View, typed_name: str | None, name: str | None) -> Protagonist:
    """Return the protagonist named, or else of the person's own that has this Gift."""
    wanted = _COST_SUFFIX.sub("", name or "")

    def has_gift(protagonist: Character) -> bool:
        return matching.resembles(wanted, _names(protagonist.sheet.gifts))

    return view.in_play(view.person, characters.protagonist(view, typed_name, has_gift).id)


def damage_taker(view: View, typed_name: str | None, name: str | None) -> Protagonist:
    """Return the protagonist named, or else of the person's own with this condition."""

    def has_condition(protagonist: Character) -> bool:
        return matching.resembles(name or "", _names(protagonist.conditions))

    return view.in_play(view.person, characters.protagonist(view, typed_name, has_condition).id)


def _names(things: Iterable[Gift | Condition]) -> list[str]:
    return [thing.name for thing in things]


def _gifts_by_name(character: Character | None) -> dict[str, Gift]:
    return {gift.name: gift for gift in character.sheet.gifts} if character else {}


def gift(character: Character | None, text: str | None, amount: int | None) -> Gift:
    """Return the Gift named. One not on the sheet is asked about, unless it has an `amount`."""
    gifts = _gifts_by_name(character)
    if text is None:
        text = _default_gift_name(gifts, amount)
    elif text not in gifts:
        text = _COST_SUFFIX.sub("", text)
    if not text:
        return Gift("", 1 if amount is None else amount)
    if amount is not None and not matching.fitting(text, gifts):
        return Gift(_new_gift_name(text, gifts), amount)
    if character is None:
        return Gift(check_name(text), 1)
    try:
        known = matching.choose(text, gifts, "Gift on that sheet", "Nothing was spent.")
    except RuleError as error:
        anyway = Choice(
            "Use it anyway, at a cost of 1", {"name": name_lists.AS_TYPED + text, "amount": 1}
        )
        raise error.offering(*([] if matching.fitting(text, gifts) else [anyway])) from None
    return known if amount is None else Gift(known.name, amount)


def _default_gift_name(gifts: Mapping[str, Gift], amount: int | None) -> str:
    """Return the name of the sheet's only Gift, or "" for an unnamed one, or ask which."""
    if len(gifts) == 1:
        return next(iter(gifts))
    if gifts and amount is None:
        raise RuleError("Which Gift? Give its `name`.").offering(
            *(
                Choice(f"{gift.name} (costs {gift.cost})", {"name": gift.name})
                for gift in gifts.values()
            )
        )
    return ""


def _new_gift_name(text: str, gifts: Mapping[str, Gift]) -> str:
    """Return the name of a Gift that is not on the sheet. Ask if it may be a typo."""
    if name_lists.as_typed(text) is not None or matching.misspelt(text, gifts):
        return name_lists.old_or_new(text, gifts, "Gift")
    return check_name(text)


_NOT_MARKED = Choice("Damage not yet marked", {"name": name_lists.AS_TYPED})


def _ask_which_damage(*marked: Choice) -> RuleError:
    question = "Is this for a condition already marked, or for damage not yet marked?"
    return RuleError(f"{question} Nothing was spent.").offering(*marked, _NOT_MARKED)


def condition(character: Character | None, text: str | None) -> str:
    """Return the name of the condition to reduce, or "" for damage that is not yet marked."""
    names = {name: name for name in _names(character.conditions if character else ())}
    if text is None and character and names:
        raise _ask_which_damage(
            *(Choice(f"Reduce {name} ({character.name})", {"name": name}) for name in names)
        )
    if text is None or name_lists.as_typed(text, names) == "":
        return ""
    if character is None:
        return text
    try:
        return matching.choose(text, names, "condition")
    except RuleError as error:
        raise error.offering(_NOT_MARKED) from None


def require_whose_damage(view: View, typed_name: str | None, name: str | None) -> None:
    """Ask whose damage is meant if a foe has any, since Doom spent on nobody's heals none."""
    foes = index(view).on_stage()
    marked = [
        Choice(f"{shown_as(foe)}: reduce {name}", {"who": foes.to_type(foe), "name": name})
        for foe in foes.characters
        for name in _names(foe.conditions)
    ]
    if marked and typed_name is None and name is None:
        raise _ask_which_damage(*marked[:9])


def doom_user(
    view: View, typed_name: str | None, has: str | None
) -> tuple[int | str, Antagonist | None]:
    """Return whom Doom is spent for, as an id and its antagonist, or a stranger's name and None.

    With no name, it is the only foe that `has` that Gift or condition, or else "".
    """
    foes = index(view).antagonists()
    if typed_name is None:
        owner = _find_owner(foes, _COST_SUFFIX.sub("", has or ""))
        return (owner.id, owner) if owner else ("", None)
    if name_lists.as_typed(typed_name) is None and foes.who_else(typed_name):
        raise RuleError(
            "“{}” is a protagonist, and Doom is spent for antagonists. `who` is the one who acts.",
            typed_name,
        ).offering(Choice("An unnamed antagonist", {"who": name_lists.AS_TYPED}))
    if (stranger := opponents.stranger(foes, typed_name)) is not None:
        return stranger, None
    foe = opponents.foe_or_ask(foes, typed_name)
    return foe.id, foe


def _find_owner(foes: Index[Antagonist], name: str) -> Antagonist | None:
    """Return the one foe with this Gift or condition, or None if no antagonist has it.

    Ask about an owner who is not on stage, because posting it would bring them on.
    """
    if not name or name_lists.as_typed(name) == "":
        return None
    like = [foe for foe in foes.characters if matching.resembles(name, _gifts_and_conditions(foe))]
    owners = [foe for foe in like if matching.same(name, _gifts_and_conditions(foe))] or like
    staged = [foe for foe in owners if foe in foes.on_stage().characters]
    if len(staged) == 1 or not owners:
        return next(iter(staged), None)
    choices = (
        Choice(("" if foe.known else "Reveal ") + shown_as(foe), {"who": foes.to_type(foe)})
        for foe in (staged or owners)[:9]
    )
    raise _ask_whose(name, owners).offering(*choices, _unnamed_owner_choice(name, owners[0]))


def _unnamed_owner_choice(name: str, owner: Antagonist) -> Choice:
    """Return the choice that names nobody, and still pays the cost on the owner's sheet."""
    options: dict[str, object] = {"who": name_lists.AS_TYPED}
    gifts = _gifts_by_name(owner)
    if found := matching.same(name, gifts):
        options["amount"] = gifts[found[0]].cost
    return Choice("An unnamed antagonist", options)


def _ask_whose(typed: str, owners: list[Antagonist]) -> RuleError:
    if len(owners) > 1:
        return RuleError(
            "Several antagonists have “{}”, so nothing was posted. Whose is it?", typed
        )
    owner = owners[0]
    names = _gifts_and_conditions(owner)
    name = (matching.fitting(typed, names) or matching.nearest(typed, names))[0]
    why = "they are not on stage" if owner.known else "the players have not met them"
    question = f"Only {{}} has “{{}}”, and {why}, so nothing was posted. Whom shall I name?"
    return RuleError(question, owner.seen_as(), name)


def _gifts_and_conditions(antagonist: Antagonist) -> list[str]:
    return _names([*antagonist.sheet.gifts, *antagonist.conditions])
