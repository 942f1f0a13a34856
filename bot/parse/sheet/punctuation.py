"""Quote names, and split a line of a sheet at its punctuation."""

import re
from collections.abc import Callable
from itertools import pairwise

OPENERS, CLOSERS, SEPARATORS = "([{（", ")]}）", ",;/|·•，；、"
_FILLERS = " :=.…-‐‑–—−→：_~>" + SEPARATORS
GAPS = _FILLERS + OPENERS + CLOSERS
GAP = re.escape(GAPS)
QUOTED = r'"(?:[^"]|"")+"|[“„][^“”„]+[”“]'
_LEAD = re.compile(rf"^(?:(?!-\d)[{re.escape(_FILLERS + CLOSERS)}])+")  # but no minus
_EMPHASIS = (r"\*\*", r"\*", "```", "`", r"(?:\b__|__\b)", r"(?:\b_|_\b)")
_SEPARATOR = re.compile(
    r"(?:[,;]|(?<=[\d♣♦♥♠\ufe0e\ufe0f)\]])) (?:and|&|\+) "  # but not that of "Hide and seek"
    r"|(?<=\d)\. "
    r"|(?<![^\W\d])/|/(?![^\W\d])"  # a slash that is not between two letters
    r"|[,;|·•，；、]"
)
_AFTER_LABEL = re.compile(
    r"(?<![-–— ])"  # a run of dashes only leads the eye
    r"(?: ?[:：|–—→](?! ?[-–—]) ?"
    r"| (?:--?|=|[-=]?>) (?!-)"
    r"| (?=\(x+ x+ x))"  # three words or more in brackets, as `_masked` has them
)


def quote(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def unquote(text: str) -> str:
    """Return what is inside the quotes of a quoted name, or any other text as it is."""
    if not re.fullmatch(QUOTED, text):
        return text
    return text[1:-1].replace('""', '"') if text[0] == '"' else text[1:-1]


def replace(pattern: str, by: str | Callable[[re.Match[str]], str], text: str) -> str:
    """Replace the pattern, in any case, wherever it is not in quotes."""
    either = rf"(?i)(?P<quoted>{QUOTED})|{pattern}"
    return re.sub(either, lambda m: m["quoted"] or (by if isinstance(by, str) else by(m)), text)


def without_markdown(text: str) -> str:
    for mark in _EMPHASIS:
        pair = rf"(?<!\\){mark}(?!{mark}| )(?P<inside>.{{1,200}}?){mark}"
        text = replace(pair, lambda found: found["inside"], text)
    return replace(r"\\(?P<escaped>[^\w\s]|_)", lambda found: found["escaped"], text)


def trim(text: str) -> str:
    """Return the text with its own brackets, and no other punctuation around it."""
    return _LEAD.sub("", text).rstrip(_FILLERS + OPENERS)


def _masked(text: str) -> str:
    """Return the text with x for all that is in quotes or brackets, where nothing may split."""
    text = re.sub(QUOTED, lambda found: "x" * len(found[0]), text)
    return re.sub(r"(?<=[(\[])[^()\[\]]+(?=[)\]])", lambda m: re.sub(r"\S", "x", m[0]), text)


def split_label(text: str) -> tuple[str, str]:
    """Split at the first colon, dash, column or long aside. With none, the second part is blank."""
    found = _AFTER_LABEL.search(_masked(text), 1)
    return (text[: found.start()], text[found.end() :]) if found else (text, "")


def split_items(text: str) -> list[tuple[str, str]]:
    """Return each item of a list after its separator. The slash of "Hide/Sneak" is not one."""
    cuts = [(0, 0), *(each.span() for each in _SEPARATOR.finditer(_masked(text))), (len(text), 0)]
    items = ((text[a:b], text[b:c].strip()) for (a, b), (c, _) in pairwise(cuts))
    return [(separator, item) for separator, item in items if trim(item)]
