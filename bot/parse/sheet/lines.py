"""Split a field into lines, without their bullets and markup, and with dots counted."""

import html
import re
from collections.abc import Iterator
from typing import NamedTuple

from bot.parse import phone
from bot.parse.cards_and_numbers import any_of
from bot.parse.sheet.punctuation import QUOTED, quote, replace, without_markdown
from bot.rules.cards import Suit
from bot.rules.names import tidy
from bot.rules.sheets import Sheet
from bot.text import markup


class Line(NamedTuple):
    number: int = 0
    typed: str = ""
    text: str = ""  # what is left to parse
    depth: int = 0  # its indent, and one more for a bullet
    had_markup: bool = False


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
    text = replace(_BREAK, "\n", replace(_CELL_END, " | ", text))
    return replace(
        r"&#?\w{2,6};", lambda found: html.unescape(found[0]), replace(_MARKUP, "", text)
    )


def _clean(line: Line, *, dots_lead: bool) -> Line:
    """Drop a line's frame, bullet, markdown and emoji, and write its dots as a number."""
    text = tidy(line.text)
    if framed := bool(_FRAMED.fullmatch(text)):
        text = text.strip(f"{text[0]}{text[-1]} ")
    # Beside "●● Riding", the dot of "● Lore" is a level. Otherwise it is a bullet.
    is_level = dots_lead and re.fullmatch(rf"[{_FILLED}]\D+", text)
    body = text if is_level else _BULLET.sub("", text, count=1)
    listed = replace(rf"(?<= ){_DOT}(?= \w)", "·", body)
    bare = without_markdown(listed)
    counted = tidy(replace(_DOTS, lambda dots: f" +{len(dots['filled'] or '')} ", bare))
    plain = _BULLET.sub("", tidy(replace(_EMOJI, "", counted)), count=1)
    had_markup = line.had_markup or framed or bare != listed or plain != counted
    return Line(line.number, line.typed, plain, line.depth + (body != text), had_markup)


def read_lines(sheet: Sheet, field: str) -> Iterator[Line]:
    """Yield the lines of a field that are not blank, numbered from 1."""
    names = [each.name for each in sheet.skills] + [each.name for each in sheet.gifts]
    known = {tidy(markup.plain(markup.escape(name))): name for name in names}
    known |= {tidy(markup.escape(name)): name for name in names} | {name: name for name in names}
    dots_lead = bool(re.search(rf"(?m)^ *(?:{_DOT}\ufe0f?){{2}}", field))
    for number, raw in enumerate(field.splitlines(), 1):
        typed = tidy(raw.strip().replace("\t", " | "))
        quoted = _quote_known(typed, known) if known else typed
        quoted = _ALL_MARKS.sub(lambda name: quote(name[0]), quoted)
        quoted = replace(rf"(?<={_DOT})\ufe0f", "", replace(phone.MINUS, "-", quoted))
        text = _without_tags(quoted)
        for part in text.split("\n") if typed else ():
            line = Line(number, typed, part, len(raw) - len(raw.lstrip()), text != quoted)
            yield _clean(line, dots_lead=dots_lead)
