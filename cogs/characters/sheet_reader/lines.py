"""Split a field into clean lines, and read the skills or Gifts on one.

Whatever `_is_plain` does not vouch for is a guess.
"""

import html
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from bot.parse import phone
from bot.parse.cards_and_numbers import any_of
from bot.parse.skills import (
    GAP,
    PHRASE,
    QUOTED,
    Peeled,
    peel_gift,
    peel_skill,
    quote,
    split_items,
    split_label,
    substitute,
    trim,
    unquote,
    without_markdown,
)
from bot.render import markup
from bot.rules.cards import SUITS, Suit
from bot.rules.errors import RuleError
from bot.rules.names import check_name, fold, tidy
from bot.rules.sheets import Sheet
from bot.rules.table import Settings

# Levels in the words of other games.
GRADES = (
    "novice|beginner|amateur|basic|apprentice|trained|skilled|competent|proficient|adept|advanced"
    "|veteran|master|journeyman|professional|legendary|mediocre|poor|average|fair|good|great|superb"
)
_FILLED, _EMPTY = "●•★◆■▪⭐🌟⬤⚫🔴🔵🟢🟡🔶🔷⬛✦▰", "○◦☆◇□▫◯⚪⬜✧▱"
_DOT = f"[{_FILLED}{_EMPTY}]"
_DOTS = rf"(?P<filled>(?P<dot>[{_FILLED}])(?P=dot)*)[{_EMPTY}]*|[{_EMPTY}]+"
_LIST_MARKS = (
    rf"{_DOT}(?!{_DOT})",  # several are a level
    r"[·‣►▸➤→✓✔☐☑]|[*+>o] ",
    r"[-–—−]+(?!\d)",
    r"\[[ x]\] ",
    r"(?:\d\d?|[a-z])[.)] ",
)
_BULLET = re.compile(rf"(?:(?:{'|'.join(_LIST_MARKS)})[ |\ufe0f]*)*")
# Tags of HTML and BBCode that end a table's cell, and that end a line.
_CELL_END = r"[<\[]/t[dh][>\]]"
_BREAK = r"<(?:br ?/?|/li|/p|/tr|/div|/h\d)>|\[(?:\*|/li|/tr)\]"
_MARKUP = "|".join(
    (
        r"</?[a-z]\w*(?: [^<>]*)?>",  # HTML
        r"\[(?:/\w+|\w+=[^\[\]]*|[biu]|list|li|table|t[rdh])\]",  # BBCode
        r"\[(?P<tag>\w+)\](?=.{0,200}\[/(?P=tag)\])",  # and any other tag that is closed
        r"<a?:\w+:\d+>|~~|\|\||^-?#+ ",  # Discord's emoji, strikes, spoilers and headings
        r"\[(?=[^\[\]]+\]\(<?http)|\]\(<?http[^\s()]*\)",  # all of a link but its words
        rf"(?<={_DOT}) (?={_DOT}(?!{_DOT}))",  # spaces between dots
        rf"(?:^|(?<=[:|*-] )|(?<=\*))(?:{GRADES})(?=:? \(?\+?\d)",  # the "Great" of "Great (+4)"
        rf" (?:{GRADES})(?= \(?\+\d)",  # and of "Archery Great (+4)"
    )
)
_EMOJI = "(?![♠-♧❤])[\u2300-\u27bf\u2b00-\u2bff\U0001f000-\U0001faff][\u200d\ufe0f]*"
# Mixed marks with no word among them mark nothing up, so before a number they are a name.
_ALL_MARKS = re.compile(r"^([*_~])\1*+[*_~]+(?= \d+(?: [a-z]+)?$)")
# A line between two like marks, or in brackets, or a table's row.
_FRAMED = re.compile(rf"([-=~—–#{_FILLED}]).*\1|[(\[][^()\[\]]*[)\]]|\|.*")

DESCRIPTION, NO_FIELD = "a description", "the form has no field for it"
# In a name, these may be a level, a Quality, a heading or a sentence.
_KEYWORDS = (
    f"{GRADES}|expert|untrained|two|three|four|five|level|lvl|rank|skills?|gifts?|uses|points?"
    "|left|unspent|session|updated|[a-z]|an|your?|can|may|if|when|once|also|both|others"
    "|spend|heals|lasts|adds?|remove"
)
_TALLIES = "level|rank|costs?|fortune|doom|grit|wounds|health|hp|xp|age|total|range|duration|uses"
_SMALL_WORDS = "a|an|the|of|by|to|than|with|within|plus|is|and|or|per|every"
_UNFINISHED = re.compile(rf"(?:and|or) .*|.* (?:{_SMALL_WORDS})")
_NUMBER_INSIDE = re.compile(r"(?<!\d)(?:1?\d|20)(?!\w)|\d$")  # no level is the 51 of "Area 51 lore"


class Line(NamedTuple):
    number: int = 0
    typed: str = ""
    text: str = ""  # what is left to parse
    depth: int = 0  # its indent, and one more for a bullet
    had_markup: bool = False


def _quote_known(line: str, known: dict[str, str]) -> str:
    """Quote the sheet's own names where they stand as the bot prints them, however odd they are."""
    printed = re.compile(
        rf"^({any_of(known)})(?=: \d+(?: (?:{'|'.join(Suit)}))?$)"  # in the form
        rf"|(?:^|(?<= · )|(?<=^Skills: )|(?<=Gifts: ))({any_of(known)})"  # and in a shown sheet
        rf"(?= (?:\d+(?: [♣♦♥♠]\ufe0e?)?|\(costs \d+\))(?: · |$))|{QUOTED}"
    )
    return printed.sub(lambda m: quote(known[m[1] or m[2]]) if m.lastindex else m[0], line)


def _without_tags(text: str) -> str:
    """Return the text without the tags of web pages and forums. Some of them end a line."""
    text = substitute(_BREAK, "\n", substitute(_CELL_END, " | ", text))
    return substitute(
        r"&#?\w{2,6};", lambda found: html.unescape(found[0]), substitute(_MARKUP, "", text)
    )


def _clean(line: Line, *, dots_lead: bool) -> Line:
    """Drop a line's frame, bullet, markdown and emoji, and write its dots as a number."""
    text = tidy(line.text)
    if framed := bool(_FRAMED.fullmatch(text)):
        text = text.strip(f"{text[0]}{text[-1]} ")
    # Beside "●● Riding", the dot of "● Lore" is a level. Otherwise it is a bullet.
    is_level = dots_lead and re.fullmatch(rf"[{_FILLED}]\D+", text)
    body = text if is_level else _BULLET.sub("", text, count=1)
    listed = substitute(rf"(?<= ){_DOT}(?= \w)", "·", body)
    bare = without_markdown(listed)
    counted = tidy(substitute(_DOTS, lambda dots: f" +{len(dots['filled'] or '')} ", bare))
    plain = _BULLET.sub("", tidy(substitute(_EMOJI, "", counted)), count=1)
    had_markup = line.had_markup or framed or bare != listed or plain != counted
    return Line(line.number, line.typed, plain, line.depth + (body != text), had_markup)


def read_lines(sheet: Sheet, field: str) -> Iterator[Line]:
    """Yield the lines of a field that are not blank, numbered from 1."""
    names = [skill.name for skill in sheet.skills] + [gift.name for gift in sheet.gifts]
    known = {tidy(markup.plain(markup.escape(name))): name for name in names}
    known |= {tidy(markup.escape(name)): name for name in names} | {name: name for name in names}
    dots_lead = bool(re.search(rf"(?m)^ *(?:{_DOT}\ufe0f?){{2}}", field))
    for number, raw in enumerate(field.splitlines(), 1):
        typed = tidy(raw.strip().replace("\t", " | "))
        if not typed:
            continue
        quoted = _quote_known(typed, known) if known else typed
        quoted = _ALL_MARKS.sub(lambda name: quote(name[0]), quoted)
        quoted = substitute(rf"(?<={_DOT})\ufe0f", "", substitute(phone.MINUS, "-", quoted))
        text = _without_tags(quoted)
        for part in text.split("\n"):
            line = Line(number, typed, part, len(raw) - len(raw.lstrip()), text != quoted)
            yield _clean(line, dots_lead=dots_lead)


class Field(IntEnum):
    NAME = 0
    QUALITIES = 1
    SKILLS = 2
    GIFTS = 3
    LAST = 4  # Grit, or an antagonist's rank


@dataclass
class Entry:
    """One thing that a line says."""

    about: Field | None  # None if it is left out, for the reason in `guesses`
    text: str = ""  # a name, or what is left out
    number: int | None = None
    suit: Suit | None = None
    guesses: tuple[str, ...] = ()


_ADVICE = {
    Field.SKILLS: "Write a name, a level from 0 to 5, and a Quality if you like, one skill a line.",
    Field.GIFTS: "Write a name, then its cost.",
}


def left_out(text: str, reason: str) -> Entry:
    return Entry(None, trim(text), guesses=(reason,))


def is_prose(text: str, after: str = "") -> bool:
    """Whether this reads like "See the dead", and not like a name that follows the name `after`."""
    words = re.findall(r"[^\W\d]\S*", re.sub(r" \(.{0,20}\)", "", text))
    if len(words) > 5 or (text[:1].islower() and after[:1].isupper()):
        return True
    is_sentence = any(word.islower() and word not in _SMALL_WORDS.split("|") for word in words[1:])
    if not is_sentence or words[1] in ("of", "and"):
        return False
    return len(words) > 2 or words[0].endswith("s")


def _is_plain(settings: Settings, item: str, name: str) -> bool:
    """Whether the name is quoted or is a few ordinary words, with no stray mark around the item."""
    # An ordinal, and a speciality as in "Fencing (sabre)", are ordinary.
    text = re.sub(r"^\d+(?=(?:st|nd|rd|th) )| \([a-z]+(?:,? [a-z]+)?\)$", "", name)
    lettered = all(unicodedata.category(each)[0] in "LM" or each in " -'’/&" for each in text)
    words = fold(PHRASE.sub("", text)).split()
    qualities = {*SUITS, *map(fold, settings.qualities)}
    has_keyword = any(word in qualities or re.fullmatch(_KEYWORDS, word) for word in words)
    is_ordinary = lettered and len(text.split()) <= 5 and not has_keyword
    is_whole = trim(item) == item.rstrip(". ") and not _UNFINISHED.fullmatch(text)
    return is_whole and (is_ordinary or unquote(name) != name)


def _is_one_name(name: str) -> bool:
    is_bare = bool(name) and not _NUMBER_INSIDE.search(name) and not split_label(name)[1]
    return unquote(name) != name or (is_bare and name.count("(") == name.count(")"))


@lru_cache(maxsize=256)
def _peel(settings: Settings, field: Field, item: str) -> tuple[Field, Peeled]:
    """Peel an item as its field has it, unless a cost shows a Gift or a Quality shows a skill."""
    skill, gift = peel_skill(settings, item), peel_gift(item)
    if re.search("(?i)cost|free|fortune|doom|token", item.replace(gift.name, "", 1)):
        return Field.GIFTS, gift
    # "Iron Hearts" is more likely a Gift than a skill called Iron.
    has_quality = skill.suit and not re.search(r"[a-z] (Clubs|Diamonds|Hearts|Spades)$", gift.name)
    return (Field.SKILLS, skill) if field is Field.SKILLS or has_quality else (Field.GIFTS, gift)


def _split_entry(settings: Settings, field: Field, item: str) -> tuple[str, Peeled, str]:
    """Return the start of an item that is a name with its number, that peeled, and the rest."""
    ends = [found.end() for found in re.finditer(rf"[^{GAP}][)\]]*(?=[{GAP}])", item[:90])][:10]
    for end in (len(item), *reversed(ends)):
        head = _peel(settings, field, item[:end])[1]
        if _is_one_name(head.name) and (head.number is not None or end == len(item)):
            return item[:end], head, item[end:]
    return item, _peel(settings, field, item)[1], ""


def _entry(settings: Settings, field: Field, item: str) -> Entry:
    """Return an item as one skill or Gift, or refuse it if it has no name."""
    about, (name, number, suit) = _peel(settings, field, item)
    if re.fullmatch(_TALLIES, (name or item.split()[0]).lower()):
        return left_out(item, NO_FIELD)
    is_nonsense = not any(map(str.isalpha, name)) or re.search("[*`{}♣♦♥♠]", name)
    if not _is_one_name(name) or (is_nonsense and unquote(name) == name):
        raise RuleError(f'{_ADVICE[about]} Put an odd name in quotes: `"Area 5" 2`.')
    guesses = () if _is_plain(settings, item, name) else ("an unusual name",)
    if re.match(r"\d+ ", item) and not name[0].isdigit():  # "9 Lives", or a numbered list
        guesses = ("number from before the name",)
    return Entry(about, check_name(unquote(name)), number, suit, guesses)


def _read_item(settings: Settings, field: Field, item: str) -> list[Entry]:
    """Read an item that may have a label before it, and a description or more items after it."""
    head, peeled, tail = _split_entry(settings, field, item)
    if after := trim(tail).removeprefix("and "):
        entry, more = _entry(settings, field, head), _split_entry(settings, field, after)[1]
        if not more.name and tail[0] != "/" and more.number != entry.number:  # "2/5" is 2
            raise RuleError("This has two numbers or two Qualities. Keep one.")
        if not more.name or more.number is None or is_prose(more.name, entry.text):
            return [entry, left_out(tail, DESCRIPTION)]
        entry.guesses += ("split from the next",)
        return [entry, *_read_item(settings, field, after)]
    label, rest = split_label(peeled.name)
    if not trim(rest):
        return [_entry(settings, field, item)]
    is_aside = peeled.number is None and (field is Field.GIFTS or re.match(GRADES, fold(rest)))
    if is_aside or is_prose(rest, label):
        return [
            _entry(settings, field, item.replace(peeled.name, label)),
            left_out(rest, DESCRIPTION),
        ]
    return [
        left_out(label, "a label"),
        *_read_item(settings, field, item[item.index(rest, len(label)) :]),
    ]


def describes(settings: Settings, text: str, above: Entry, *, set_under: bool) -> bool:
    """Whether a line, or an item of a list, is a description of the entry before it."""
    _, peeled, tail = _split_entry(settings, above.about or Field.SKILLS, text)
    label, rest = split_label(peeled.name)
    name = re.split("[,;]", label)[0]
    if rest and label[:1].isupper() and len(label.split()) < 5 and not set_under:
        return False  # it has a description of its own
    if peeled.number is None or (len(name.split()) > 6 and unquote(peeled.name) == peeled.name):
        return set_under or is_prose(name, "" if above.number is None else above.text)
    runs_on = set_under or re.match(" [a-z]", tail)
    is_mid_sentence = _UNFINISHED.fullmatch(peeled.name) or re.match(r" (?:to|per|of) \D+$", tail)
    return bool(is_mid_sentence or (runs_on and is_prose(name)))


def read_entries(settings: Settings, field: Field, text: str) -> list[Entry]:
    """Return the skills or Gifts in a list, and what is left out of it."""
    items: list[str] = []
    has_number = bool(re.search(r"\d", text))
    for separator, item in split_items(text):
        last = _peel(settings, field, items[-1])[1] if items else Peeled("")
        # A column with no number after it is a description, and one with none before is a label.
        ends_numbers = last.number is not None and not re.search(r"\d", text[text.rindex(item) :])
        is_column = separator == "|" and (ends_numbers or (last.number is None and has_number))
        is_clause = item[0].islower() and not _is_one_name(last.name)
        if items and (is_column or is_clause or not _peel(settings, field, item)[1].name):
            items[-1] += separator + ("" if separator[-1] in "/ " else " ") + item
        else:
            items.append(item)
    found: list[Entry] = []
    for item in items:
        if found and describes(settings, item, found[-1], set_under=False):
            found.append(left_out(item, DESCRIPTION))
        else:
            found += _read_item(settings, field, item)
            if item[0] in "♣♦♥♠" and items[0][0] not in "♣♦♥♠":  # as in "Lore | 2 | ♥ Law | 1"
                found[-1].guesses += ("the sign may belong to the one before",)
    return found
