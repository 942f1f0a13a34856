"""Whether a command's options hold a secret. Discord shows them to all who can read its reply."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from bot.parse import antagonists, matching, name_lists
from bot.rules import names
from bot.rules.cards import SUITS
from bot.rules.names import tidy
from bot.rules.views import View

# A reply may have such a name for another reason, and still not say that it is this foe's.
_NAME_A_FOE = ("against", "who", "as")
_NAME_A_PROTAGONIST = ("who", "as", "call", "from", "to")
_OUR_WORDS = (*name_lists.EVERYONE, "me", "narrator", *SUITS)


@dataclass(frozen=True)
class _Names:
    """The names that one option could mean."""

    known: Collection[str]
    secret: Collection[str]
    masked: Collection[str]  # secret even if they are known too, since they mean a disguise

    def is_secret(self, text: str, *, starts_a_posted_word: bool) -> bool:
        """Read the text as a command does: a whole name first, then one that it is short for."""
        if text.isdigit():
            return False
        if whole := antagonists.typed_in_full(text, self.known):
            return any(name in self.masked for name in whole)
        if matching.fitting(text, self.masked):
            return True
        if starts_a_posted_word:
            return False
        if antagonists.typed_in_full(text, self.secret):
            return True
        return not matching.fitting(text, self.known) and bool(
            antagonists.similar(text, self.secret)
        )


def hold_a_secret(options: Mapping[str, str], before: View, after: View, reply: str) -> bool:
    """Return whether a narrator's options tell more than the plain text of their `reply` does.

    The views are those of the narrator who typed them, around the action.
    """
    return any(
        _holds_one(option, antagonists.unlabelled(text), _names(option, before, after), reply)
        for option, text in options.items()
    )


def _holds_one(option: str, text: str, names: _Names, reply: str) -> bool:
    def is_posted(words: str, ending: str) -> bool:
        bare = tidy(words).removeprefix(name_lists.AS_TYPED)
        # Before the name of one in disguise, the "=" itself tells that there is another.
        typed = re.escape(tidy(words) if matching.same(bare, names.masked) else bare)
        return option not in _NAME_A_FOE and bool(re.search(rf"(?i)(?<!\w){typed}{ending}", reply))

    return not is_posted(text, r"(?!\w)") and any(
        names.is_secret(part, starts_a_posted_word=is_posted(part, ""))
        for part in name_lists.split(text, [*names.known, *names.secret])
        if not is_posted(part, r"(?!\w)")
    )


def _names(option: str, before: View, after: View) -> _Names:
    known, masked = {*_OUR_WORDS, *after.settings.qualities}, set[str]()
    for table in (before, after):
        known |= {*antagonists.met(table), *antagonists.plurals(table)}
        masked |= {
            antagonist.name
            for antagonist in table.antagonists
            if antagonist.on_stage() and antagonist.is_masked()
        }
        masked |= {
            antagonist.name
            for antagonist in table.originals
            if antagonists.wearers_elsewhere(table, antagonist.name)
        }
    hidden = antagonists.hidden(after)
    # Those who have met "thug 1" know of "a thug".
    secret = masked | {x for x in hidden if not any(names.is_numbered_after(y, x) for y in known)}
    for antagonist in after.antagonists:
        secret |= {skill.name for skill in antagonist.sheet.skills}
        secret |= {gift.name for gift in antagonist.sheet.gifts}
    if option in _NAME_A_PROTAGONIST:
        known |= {
            *(protagonist.name for protagonist in before.protagonists),
            *map(before.label, before.tests),
        }
    return _Names(known, secret, masked)
