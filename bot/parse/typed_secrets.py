"""Whether a command's options hold a secret. Discord shows them to all who can read its reply."""

from collections.abc import Collection, Mapping

from bot.parse import antagonists, matching, name_lists
from bot.rules.cards import SUITS
from bot.rules.moves import copies
from bot.rules.names import tidy
from bot.rules.views import View

# A reply may have such a name for another reason, and still not say that it is this foe's.
_NAME_A_FOE = ("against", "who", "as")
_OUR_WORDS = (*name_lists.EVERYONE, "me", "narrator", *SUITS)


def hold_a_secret(
    options: Mapping[str, str], before: View, after: View, person: str, reply: str
) -> bool:
    """Return whether a narrator's options tell more than the plain text of their `reply` does.

    The views are the person's own, around the action. A player's options are never secret, or how
    a player is answered would betray what is hidden.
    """
    if person not in after.narrators:
        return False
    staged = (each for table in (before, after) for each in table.antagonists if each.on_stage())
    masked = {each.name for each in staged if each.is_masked()}
    known = {*_OUR_WORDS, *_known_names(before), *_known_names(after)}
    hidden = antagonists.hidden(after, person)
    # Those who have met "thug 1" know of "a thug".
    secret = masked | {x for x in hidden if not any(copies.is_numbered_after(y, x) for y in known)}
    for each in after.antagonists:
        secret |= {skill.name for skill in each.sheet.skills}
        secret |= {gift.name for gift in each.sheet.gifts}

    def is_posted(option: str, text: str) -> bool:
        typed = tidy(text).removeprefix(name_lists.AS_TYPED)
        return option not in _NAME_A_FOE and typed.casefold() in reply.casefold()

    return any(
        _is_secret(part, known, secret, masked)
        for option, text in options.items()
        if not is_posted(option, text)
        for part in name_lists.split(text, known | secret)
        if not is_posted(option, part)
    )


def _known_names(table: View) -> list[str]:
    protagonists = (each.name for each in table.protagonists)
    foes = (*antagonists.met(table), *antagonists.plurals(table))
    return [*protagonists, *map(table.label, table.tests), *foes, *table.settings.qualities]


def _is_secret(
    text: str, known: Collection[str], secret: Collection[str], masked: Collection[str]
) -> bool:
    """Read the text as a command does: a whole name first, then one that it is short for.

    The true name of a `masked` foe is a secret even if players know it, since it meant that foe.
    """
    if text.isdigit():
        return False
    whole = antagonists.typed_in_full(text, known)
    if not whole and antagonists.typed_in_full(text, secret):
        return True
    if fits := whole or matching.fitting(text, known):
        return any(name in masked for name in fits)
    return bool(antagonists.similar(text, secret))
