"""Split a typed list into names, and tell a new name from one that is already in use."""

import re
from collections.abc import Collection, Iterable

from bot.parse import matching, phone
from bot.rules.errors import Choice, RuleError
from bot.rules.names import check_name, fold, tidy

EVERYONE = ("everyone", "@everyone", "everybody", "all", "party", "the party")
AS_TYPED = "="  # before a name: take it as it is, whatever it resembles
UNSEEN = " (not yet seen)"  # after a suggested name that naming would reveal
_ALL_EXCEPT = re.compile(
    rf"(?i)(?:{'|'.join(EVERYONE)})(?:,? *\(?(?:except(?: for)? |but |not |-)(.+?)\)?)?|not (.+)"
)
_COMMA = "[,;，；、]"


def unlabelled(text: str) -> str:
    """Return names without what their suggestions added."""
    return re.sub(rf"(?i)\s*{re.escape(UNSEEN.strip())}", "", text)


def all_except(text: str) -> str | None:
    """Return those left out of "everyone but Ada", or "" for "everyone"; otherwise None."""
    plain = phone.straight(phone.narrow(text))
    found = _ALL_EXCEPT.fullmatch(plain)
    return (found[1] or found[2] or "") if found else None


def as_typed(text: str, names: Iterable[str] = ()) -> str | None:
    """Return the name after a leading `=`, or None if there is no `=` or it is part of a name."""
    text = tidy(text)
    return text[1:].strip() if text.startswith(AS_TYPED) and text not in names else None


def as_typed_choice(label: str, text: str) -> Choice:
    """Return the choice that puts `=` before the text, so that it is taken as typed."""
    return Choice(label, typed=text, meant=AS_TYPED + text.strip())


def old_or_new(text: str, names: Collection[str], what: str, *, alike: bool = True) -> str:
    """Return the name in `names` that was typed, or else a new one. Ask if it is only like one.

    Without `alike`, only a typo is asked about: Riding is not Reading.
    """
    if (typed := as_typed(text, names)) is not None:
        return check_name(typed)
    if same := matching.same(text, names):
        return same[0]
    if re.search(r"[,;/]|(^|[ +-])\d+$", phone.straight(text)):
        raise RuleError(
            f"“{{}}” has a number or a list in it. Name one {what}, without its number.",
            text,
        ).offering(as_typed_choice(f"That is its name: {text}", text))
    similar = _similar(text, names, alike=alike)
    if not similar or not fold(text):
        return check_name(text)
    raise RuleError(f"Is “{{}}” the {what} “{{}}”, or a new one?", text, similar[0]).offering(
        *(Choice(name, typed=text, meant=name) for name in similar[:3]),
        as_typed_choice(f"A new {what}: {text}", text),
    )


def _similar(text: str, names: Collection[str], *, alike: bool) -> list[str]:
    for search in (matching.fitting, matching.short_forms_of, matching.misspelt):
        if found := search(text, names):
            return found
    return matching.nearest(text, names) if alike else []


def split(text: str, names: Collection[str]) -> list[str]:
    """Split a typed list into names, keeping whole any of `names` that has a comma or "and"."""
    parts = [part for part in re.split(_COMMA, text) if part.strip()]
    names_with_commas = {_without_commas(name): name for name in names if re.search(_COMMA, name)}
    found = []
    while parts:
        joined, count = _leading_name(parts, names_with_commas)
        if joined:
            found.append(names_with_commas[joined])
        else:
            found += _split_at_and(parts[0].strip(), names)
        parts = parts[count:]
    return found


def _leading_name(parts: list[str], names: Collection[str]) -> tuple[str, int]:
    """Return the longest name that the first few parts make up, or "", and how many it takes."""
    for count in range(min(len(parts), 9), 1, -1):
        joined = _without_commas(" ".join(parts[:count]))
        if joined in names:
            return joined, count
    return "", 1


def _without_commas(text: str) -> str:
    return fold(re.sub(_COMMA, " ", text))


def _split_at_and(text: str, names: Collection[str]) -> list[str]:
    pieces, found = re.split(r"(?i)((?:^| )(?:and|&|\+) )", text), []  # with the words between
    while pieces:
        count = next(
            (n for n in (5, 3) if pieces[n - 1 :] and _is_name("".join(pieces[:n]), names)), 1
        )
        found += _split_at_spaces("".join(pieces[:count]), names)
        pieces = pieces[count + 1 :]
    return found


def _split_at_spaces(text: str, names: Collection[str]) -> list[str]:
    """Split only if every word is a whole name. Otherwise it is one name, perhaps mistyped."""
    words = text.split()
    is_list = words[1:] and all(x.startswith("<@") or _is_whole(x, names) for x in words)
    return words if not words or (is_list and not _is_name(text, names)) else [text]


def _is_whole(text: str, names: Collection[str]) -> bool:
    return any(matching.same(one, names) for one in (text, *matching.singulars(text)))


def _is_name(text: str, names: Collection[str]) -> bool:
    uncounted = re.sub(r"(?i)^(\d+ (more |new )?|every )", "", text.lstrip(AS_TYPED))
    return _is_whole(uncounted, names) or bool(matching.fitting(text, names))
