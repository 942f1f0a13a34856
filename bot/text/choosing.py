"""Reading a name that may be new, or one of a list."""

import re
from collections.abc import Collection, Iterable

from bot.rules.errors import Mend, RuleError
from bot.rules.names import check_name, fold, tidy
from bot.text import matching

EVERYONE = ("everyone", "@everyone", "everybody", "all", "party", "the party")
AS_TYPED = "="  # before a name: take it as it is, whatever it resembles


def as_typed(text: str, names: Iterable[str] = ()) -> str | None:
    """The name after the mark, unless there is none or the mark is part of a real name."""
    text = tidy(text)
    return text[1:].strip() if text.startswith(AS_TYPED) and text not in names else None


def insisting(label: str, text: str) -> Mend:
    return Mend(label, typed=text, meant=AS_TYPED + text.strip())


def old_or_new(text: str, names: Collection[str], what: str, *, alike: bool = True) -> str:
    """One of the names, or else a new one. If it is only like one of them, ask.

    Without `alike`, only a slip of the finger is asked about: Riding is not Reading.
    """
    if (typed := as_typed(text, names)) is not None:
        return check_name(typed)
    if same := matching.same(text, names):
        return same[0]
    if re.search(r"[,;/]|(^|[ +-])\d+$", text.strip()):
        raise RuleError(
            f"“{{}}” has a number or a list in it. Name one {what}, and give its number apart.",
            text,
        ).offering(insisting(f"That is its name: {text}", text))
    longer = matching.within(text, names)
    like = matching.nearest(text, names) if alike else []
    near = matching.fitting(text, names) or longer or matching.misspelt(text, names) or like
    if not near or not fold(text):
        return check_name(text)
    raise RuleError(f"Is “{{}}” the {what} “{{}}”, or a new one?", text, near[0]).offering(
        *(Mend(name, typed=text, meant=name) for name in near[:3]),
        insisting(f"A new {what}: {text}", text),
    )


def split(text: str, names: Collection[str]) -> list[str]:
    """The names in a list. It is split only as far as it takes: names hold commas and "and" too."""
    pieces, found = [piece for piece in re.split(r"[,;]", text) if piece.strip()], []
    by_pieces = {_unpunctuated(name): name for name in names if re.search("[,;]", name)}
    while pieces:
        runs = ((n, _unpunctuated(" ".join(pieces[:n]))) for n in range(min(len(pieces), 9), 1, -1))
        count, run = next(((n, run) for n, run in runs if run in by_pieces), (1, ""))
        if run:
            found.append(by_pieces[run])
        else:
            found += _split_words(pieces[0].strip(), names, r"(?:^| )(?:and|&|\+) ", " ")
        pieces = pieces[count:]
    return found


def _unpunctuated(text: str) -> str:
    return fold(re.sub("[,;]", " ", text))


def _split_words(text: str, names: Collection[str], *separators: str) -> list[str]:
    if not separators or not text or matching.fitting(text, names):
        return [text] if text else []
    pieces = re.split(separators[0], text, flags=re.I)
    words = [name for piece in pieces for name in _split_words(piece, names, *separators[1:])]
    # Spaces part names only if every part is one. Otherwise it is one name, mistyped.
    named = (w[:2] == "<@" or (not w.isdigit() and matching.fitting(w, names)) for w in words)
    parted = separators[1:] or all(named)
    return words if parted else [text]
