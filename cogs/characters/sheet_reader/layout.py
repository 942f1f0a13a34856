"""Follow the headings of a field, and say where each of its lines goes."""

import re

from bot.parse.cards_and_numbers import any_of
from bot.parse.skills import QUOTED, quote, substitute, without_markdown
from bot.render import markup
from bot.rules.cards import Suit
from bot.rules.errors import RuleError
from bot.rules.names import fold, tidy
from bot.rules.sheets import Sheet
from bot.rules.table import Settings
from cogs.characters.sheet_reader import entries, ratings
from cogs.characters.sheet_reader.entries import DOT, Entry, Field, Line

# Far more than a full sheet needs. Every table waits while one is read.
_MOST_ITEMS, _MOST_ENTRIES = 250, 80
_BULLET = re.compile(rf"^(?:[-–—](?!\d) ?|(?:[*+·‣►▸➤→▪]|\d\d?[.)]) |{DOT}(?! ?{DOT}) ?)")
_HEADING = re.compile(r'(?i)[^\w"]*(?:cabal |dark )?(qualities|skills|gifts|notes)(?:\W*|: ?(.+))')
_OTHER_HEADING = re.compile(r"#+ .*|\*\*[^*]+\*\*|__.+__|.{1,40}:\**")
_NOTHING = re.compile(r"(?i)none\.?|[-–—─=_*~` ]*")
_TALLY = re.compile(rf"[^:]+: (?:{ratings.SCORE})|Conditions: .*")  # it describes no Gift
_SHOWN_VALUE = r"(?= (?:[0-5](?: [♣♦♥♠]\ufe0e?)?|\(costs \d+\))(?: · |$))"
_SHOWN_NAME = rf"(?:^|(?<= · ))[^·]{{1,50}}?{_SHOWN_VALUE}"


def _quote_known(sheet: Sheet, lines: list[str]) -> list[str]:
    """Quote the sheet's own names where they stand as the bot prints them, however odd they are."""
    names = [skill.name for skill in sheet.skills] + [gift.name for gift in sheet.gifts]
    known = {tidy(markup.plain(markup.escape(name))): name for name in names}
    known |= {tidy(markup.escape(name)): name for name in names} | {name: name for name in names}
    name = f"{any_of(known) or '(?!)'}|[*_~]{{4,50}}"  # or marks that mark nothing up
    printed = re.compile(
        rf"^({name})(?=:? \d+(?: (?:{'|'.join(Suit)}))?$)"  # in the form
        rf"|(?:^|(?<= · )|(?<=^Skills: )|(?<=Gifts: ))({name}){_SHOWN_VALUE}|{QUOTED}"
    )

    def quoted(found: re.Match[str]) -> str:
        return quote(known.get(name, name)) if (name := found[1] or found[2]) else found[0]

    return [printed.sub(quoted, tidy(line)) for line in lines]


def _basics(sheet: Sheet, typed: str, text: str) -> list[Entry]:
    """Return the name or the Grit or rank of a line, or both from the title of a shown sheet."""
    score = rf"(?i:{'grit' if sheet.rank is None else 'rank'})[ :=]+({ratings.SCORE})\.?"
    if title := re.fullmatch(rf"(?:\*\*(.+)\*\*|(\D+|{re.escape(sheet.name)})) · {score}", typed):
        name = title[2] or markup.plain(title[1] or "")
        return [Entry(Field.NAME, name), Entry(Field.LAST, title[3])]
    if last := re.fullmatch(score, text):
        return [Entry(Field.LAST, last[1])]
    return [Entry(Field.NAME, named[1])] if (named := re.fullmatch("(?i)name: (.+)", text)) else []


class Layout:
    """Reads a field from the top, keeping what the lines so far have said."""

    def __init__(self, settings: Settings, sheet: Sheet, field: Field, text: str) -> None:
        self.settings, self.sheet = settings, sheet
        self.entries: list[tuple[Line, Entry]] = []
        self.unread: list[Line] = []
        self.faults: list[tuple[Line, RuleError]] = []
        self.dots_lead = bool(re.search(rf"(?m)^{DOT}{DOT}", text))  # so "● Law" has a level
        # Where skills have a heading, what only looks like one above it is something else.
        self.skills_are_headed = bool(re.search(r'(?im)^[^a-z\d\n"]{0,9}skills[*_ ]*(:|$)', text))
        is_whole_sheet = self.skills_are_headed and field is Field.SKILLS
        self.section: Field | None = Field.QUALITIES if is_whole_sheet else field  # None is Notes
        self.other_heading = ""  # the last one, if it is the writer's own and not the grammar's
        self.is_shown = False  # it began with the title of a sheet as the bot shows it
        self.above, self.depth = "", 0  # of the last line that was in the grammar
        self.gift: Entry | None = None  # that the next line may describe

    def read_line(self, line: Line, quoted: str) -> None:
        typed = tidy(line.typed)
        is_level = self.dots_lead and re.fullmatch(rf"{DOT}\D+", typed)
        body = quoted if is_level else _BULLET.sub("", quoted)
        text = tidy(without_markdown(body)).lstrip("# ")
        depth = len(line.typed) - len(line.typed.lstrip()) + (body != quoted)
        if quoted.startswith(">"):
            self.describe(line, typed[1:].strip())
        elif self.gift and depth > self.depth and not _NOTHING.fullmatch(typed):
            self.gift.described.append((line, _BULLET.sub("", typed) or typed, False))
        elif found := self.read_grammar(line, typed, text):
            self.entries += [(line, entry) for entry in found]
            self.gift = found[-1] if found[-1].about is Field.GIFTS else None
            self.above, self.depth, self.other_heading = typed, depth, ""
        elif found is None:
            self.leave(line, typed, text)

    def read_grammar(self, line: Line, typed: str, text: str) -> list[Entry] | None:
        """Return what a line puts on the sheet, or None if it is not in the grammar."""
        # As typed first, since a table may call a Quality "Skills" or "*Wit*".
        if self.section is Field.QUALITIES and (rated := ratings.read(self.settings, typed)):
            return rated
        if heading := _HEADING.fullmatch(text):
            self.section = Field.__members__.get(heading[1].upper())
            self.gift, self.other_heading, text = None, "", heading[2] or ""
        if self.section is None:
            return [] if heading and not text else None
        if _NOTHING.fullmatch(text):
            return None if self.other_heading else []
        if basics := _basics(self.sheet, typed, text):
            self.is_shown |= len(basics) > 1
            said = {entry.about for _, entry in self.entries}
            is_anothers_name = said and [entry.about for entry in basics] == [Field.NAME]
            return None if is_anothers_name or said & {x.about for x in basics} else basics
        # The bot's own lists, of eight to a line, hold nothing but skills and Gifts.
        if self.is_shown and (heading or self.above.count(" · ") >= 7):
            text = substitute(_SHOWN_NAME, lambda name: quote(name[0]), text)
        expected = self.section is Field.QUALITIES
        found = (
            ('"' not in text and ratings.read(self.settings, text, expected=expected))
            or entries.read_list(self.settings, self.section, text)
            or entries.read_described(self.settings, self.section, text, line)
        )
        is_aside = self.other_heading or (expected and self.skills_are_headed)
        return found if any(entry.is_sure or not is_aside for entry in found) else None

    def describe(self, line: Line, text: str) -> None:
        """Give a `>` line to the Gift above, or to the one that it names as a shown sheet does."""
        gift = self.gift
        named = re.fullmatch(r"(?:\*\*(.+?)\*\*|(.+?)): (.+)", text)
        # Under the form's own line, a description may itself start with a Gift's name.
        if named and self.section and not re.search(r": \d+$", self.above):
            name = fold(named[2] or markup.plain(named[1]))
            for _, each in self.entries:
                if each.about is Field.GIFTS and fold(each.text) == name:
                    gift, text = each, tidy(markup.plain(named[3])) if named[1] else named[3]
        if not gift:
            self.unread.append(line)
        elif text:
            gift.described.append((line, text, True))

    def leave(self, line: Line, typed: str, text: str) -> None:
        """Leave a line that is not in the grammar to the Gift above, or to Notes."""
        is_title = line.number == 1 and not text.endswith(":")
        stands_apart = line.after_blank and self.entries and re.fullmatch(r"\D{1,24}", text)
        if _HEADING.fullmatch(text):
            pass  # it stands for itself, with the rest of its line
        elif stands_apart or (_OTHER_HEADING.fullmatch(typed) and not is_title):
            self.other_heading = line.typed
        elif self.gift and not line.after_blank and not _TALLY.fullmatch(text):
            self.gift.described.append((line, typed, False))
            return
        self.gift = None
        self.unread.append(line._replace(heading=self.other_heading))


def read(settings: Settings, sheet: Sheet, field: Field, text: str) -> Layout:
    """Return what a field puts on the sheet, what it leaves to Notes, and what is wrong in it."""
    if field in (Field.NAME, Field.LAST):
        layout = Layout(settings, sheet, field, "")
        found = _basics(sheet, text := tidy(text), text) or [Entry(field, text)]
        layout.entries = [(Line(field, 0, text), entry) for entry in found]
        return layout
    is_column = field is Field.QUALITIES and re.fullmatch(r"(?:\s*\b\w\w?\b){4}\s*", text)
    lines = [tidy(text)] if is_column else text.splitlines()  # four ratings may have a line each
    quoted, items = _quote_known(sheet, lines), 0
    layout = Layout(settings, sheet, field, "\n".join(quoted))
    for place in (place for place, each in enumerate(quoted) if each):
        items += len(re.findall("^|[,;/|·•]", re.sub(f"^>.*|{QUOTED}", "", quoted[place])))
        if items > _MOST_ITEMS or len(layout.entries) > _MOST_ENTRIES:
            break
        heading, after_blank = layout.other_heading, not quoted[place - 1]
        line = Line(field, place + 1, lines[place].rstrip(), heading, after_blank)
        try:
            layout.read_line(line, quoted[place])
        except RuleError as error:
            layout.faults.append((line, error))
    if items > _MOST_ITEMS or len(layout.entries) > _MOST_ENTRIES:
        layout.entries = []
        layout.faults = [(Line(field), RuleError("This is more than a sheet can hold. Drop some."))]
    return layout
