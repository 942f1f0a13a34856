"""Whether a command's options hold a secret. Discord shows them to all who can read its reply."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from bot.parse import matching, name_lists
from bot.parse.known_names import Kind
from bot.parse.name_index import EVERY, Index, index
from bot.rules.cards import SUITS
from bot.rules.names import tidy
from bot.rules.sheets import Character
from bot.rules.views import View

# A reply may have such a name for another reason, and still not say that it is this foe's.
_NAME_A_FOE = ("against", "who", "as")
_NAME_A_PROTAGONIST = ("who", "as", "call", "from", "to")
_BEHIND_A_DISGUISE = (Kind.TRUE, Kind.OTHER_PLURAL)
_Indexes = Sequence[Index[Character]]  # before the action, and after it
_OUR_WORDS = (*name_lists.EVERYONE, "me", "narrator", *SUITS)


@dataclass(frozen=True)
class _Words:
    """What one option could mean."""

    known: Collection[str]
    plurals: Collection[str]  # known too, in the singular
    secret: Collection[str]
    masked: Collection[str]  # secret even if they are known too, since they mean a disguise

    def is_secret(self, text: str, *, starts_a_posted_word: bool) -> bool:
        """Read the text as a command does: a whole name first, then one that it is short for."""
        if text.isdigit():
            return False
        if whole := matching.in_full(text, self.known):
            return any(name in self.masked for name in whole)
        if matching.fitting(text, self.masked):
            return True
        if starts_a_posted_word:
            return False
        if matching.in_full(text, self.secret):
            return True
        singulars = (text.lower().removeprefix(EVERY), *matching.singulars(text))
        if any(matching.same(one, self.plurals) for one in singulars):
            return False
        return not matching.fitting(text, self.known) and bool(matching.similar(text, self.secret))


def hold_a_secret(options: Mapping[str, str], before: View, after: View, reply: str) -> bool:
    """Return whether a narrator's options tell more than the plain text of their `reply` does.

    The views are those of the narrator who typed them, around the action.
    """
    indexes = [index(view).in_play() for view in (before, after)]
    return any(
        _holds_one(option, name_lists.unlabelled(text), indexes, reply)
        for option, text in options.items()
    )


def _holds_one(option: str, text: str, indexes: _Indexes, reply: str) -> bool:
    words = _words(option, indexes)

    def is_posted(part: str, ending: str) -> bool:
        bare = tidy(part).removeprefix(name_lists.AS_TYPED)
        # Before the name of one in disguise, the "=" itself tells that there is another.
        typed = re.escape(tidy(part) if matching.same(bare, words.masked) else bare)
        return option not in _NAME_A_FOE and bool(re.search(rf"(?i)(?<!\w){typed}{ending}", reply))

    if is_posted(text, r"(?!\w)"):
        return False
    if any(name.kind in _BEHIND_A_DISGUISE for name in indexes[0].used_by(text)):
        return True
    # What names nobody may still be like a secret: a stranger's name, a skill, or a Gift.
    return any(
        words.is_secret(part, starts_a_posted_word=is_posted(part, ""))
        for part in name_lists.split(
            name_lists.all_except(text) or text, [*words.known, *words.plurals, *words.secret]
        )
        if not is_posted(part, r"(?!\w)")
    )


def _words(option: str, indexes: _Indexes) -> _Words:
    before, after = (each.view for each in indexes)
    known, plurals, masked = {*_OUR_WORDS, *after.settings.qualities}, set[str](), set[str]()
    for foes in (each.antagonists() for each in indexes):
        known |= {name.text for name in foes.of_kind(Kind.SHOWN, Kind.ORIGINAL)}
        plurals |= {name.text for name in foes.of_kind(Kind.PLURAL)}
        masked |= {name.text for name in foes.of_kind(Kind.TRUE) if name.means.on_stage()}
        masked |= {foe.name for foe in foes.view.originals if foes.worn_elsewhere(foe.name)}
    untold = indexes[1].of_kind(Kind.TRUE, Kind.HIDDEN, Kind.ELSEWHERE)
    secret = masked | {name.text for name in untold if name.text not in known}
    for antagonist in after.antagonists:
        secret |= {entry.name for entry in antagonist.sheet.skills}
        secret |= {entry.name for entry in antagonist.sheet.gifts}
    if option in _NAME_A_PROTAGONIST:
        known |= {protagonist.name for protagonist in before.protagonists}
        known |= set(map(before.label, before.tests))
    return _Words(known, plurals, secret, masked)
