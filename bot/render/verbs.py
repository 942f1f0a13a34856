"""Everything that a button or a form can ask for, each as a value.

A verb's word and the order of its fields are its encoding. Posted buttons outlast upgrades, so
never change either: add a verb. A button whose verb was deleted brings its presser their panel.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar, dataclass_transform

from bot.render.message import Button, Press, Style
from bot.rules.tokens import Price, Quote, Source

VERBS: dict[str, type["Verb"]] = {}
SOURCES = (Source.FRESH, Source.HELD, Source.BORROWED)  # posted buttons hold these places


@dataclass_transform(frozen_default=True)
class Verb:
    """A subclass with a `word` is a verb. Its fields are whole numbers that are never negative."""

    word: ClassVar[str]

    def __init_subclass__(cls, word: str = "") -> None:
        if word in VERBS:
            raise TypeError(f"The verb {word!r} is already {VERBS[word].__name__}'s")
        dataclass(frozen=True)(cls)
        if word:
            cls.word, VERBS[word] = word, cls

    def press(self, table: int = 0) -> Press:
        """Return this verb as the id of a button or a form at a table."""
        return Press(self.word, table, tuple(vars(self).values()))

    def button(self, label: str, table: int = 0, style: Style = Style.PLAIN) -> Button:
        return Button(label, self.press(table), style)


def read(press: Press) -> Verb | None:
    """Return the verb that an id encodes, or None if its word or its number of ids is unknown."""
    try:
        return VERBS[press.verb](*press.ids)
    except (KeyError, TypeError):
        return None


# Beginning


class StartStory(Verb, word="start"):
    pass


class OpenHelp(Verb, word="open-help"):
    """Show the help in a message of its own."""


class Join(Verb, word="join"):
    pass


# The panel


class OnPanel(Verb):
    who: int  # the protagonist that it shows, or 0 for whichever is likeliest


class MyTurn(OnPanel, word="panel"):
    menu: int  # 0 for the panel itself


class SetLookFirst(OnPanel, word="look"):
    on: int


# Tests


class OnCall(Verb):
    call: int
    who: int  # 0 for whoever presses it


class Draw(OnCall, word="as-called"):
    pass


class DrawAsBefore(OnCall, word="as-before"):
    """Draw with the skill that they last used for such a call, if it is one that repeats."""


class AnotherSkill(OnCall, word="swap"):
    pass


class PassCall(OnCall, word="decline"):
    pass


class OnHand(Verb):
    test: int
    who: int
    revision: int  # the test's, so that the button works only on the hand that it showed

    @property
    def hand(self) -> tuple[int, int, int]:
        return self.test, self.who, self.revision


class PlayHand(OnHand, word="play"):
    pass


class BuySuccess(OnHand, word="buy"):
    source: int  # where the token comes from, as a place in `SOURCES`
    falls: int  # 1 if Doom would fall

    @property
    def price(self) -> Price:
        return Price(SOURCES[self.source], bool(self.falls))


class BuyCard(OnHand, word="grit"):
    pass


class OpenAnswerForm(OnHand, word="answer"):
    pass


# Secrets


class Reveal(Verb, word="reveal"):
    """It asks first if the test has a note."""

    action: int


class Unmask(Verb, word="unmask"):
    names: int  # a checksum of the name that it takes off, and of the one that it tells
    enters: int  # 1 to bring it on stage too


class Publish(Verb, word="publish"):
    """Post an action whose command was answered in private, where the bot could not post."""

    action: int


# Tokens


class OpenSpendPanel(Verb, word="spend"):
    """Show whoever presses it all that they can buy."""


class OpenSpendMenu(Verb, word="spend-on"):
    menu: int


class Purchase(Verb, word="purchase"):
    panel: int  # differs each time a panel is shown, so that each of its buttons works once
    option: int  # a checksum of what is bought
    cost: int
    borrow: int
    falls: int

    @property
    def price(self) -> Quote:
        return Quote(self.cost, self.borrow, bool(self.falls))


class RestoreGrit(Verb, word="rest"):
    story: int


class Omen(Verb, word="omen"):
    story: int
    fall: int


# Rounds


class InRound(Verb):
    round: int
    who: int  # 0 for whoever presses it


class OpenActForm(InRound, word="act"):
    """With round 0, the form for a test outside any round."""


class OnTurn(InRound):
    revision: int  # the round's, so that the button takes one turn and no more


class RepeatTurn(OnTurn, word="repeat"):
    pass


class Pass(OnTurn, word="end-turn"):
    posted: int


class OpenNextRoundForm(Verb, word="next"):
    """With round 0, the form that opens a scene's first round."""

    round: int
    end: int


class EndRound(Verb, word="close"):
    """End another scene's round, with no form."""

    round: int


# A narrator's ways past a silent player


class OnWait(Verb):
    who: int
    newest: int  # the id of the newest call, hand or round that waited, so that no later one is hit


class Skip(OnWait, word="skip"):
    pass


class MarkAway(OnWait, word="absent"):
    pass


# Sheets


class EditSheet(Verb, word="edit"):
    character: int


class OpenNotes(Verb, word="notes"):
    """Open a sheet's Notes: in a form for whoever may edit them, and else to read."""

    character: int


# The journal


class OpenJournal(Verb, word="open-journal"):
    """Show its first page in a message of its own."""


class JournalPage(Verb, word="journal"):
    search: int  # the draft that holds the words searched for, or 0
    page: int


class NewEntry(Verb, word="new-entry"):
    message: int  # the draft that holds a message to keep, or 0


class OnEntry(Verb):
    entry: int


class OpenEntry(OnEntry, word="entry"):
    pass


class EditEntry(OnEntry, word="edit-entry"):
    pass


class RemoveEntry(OnEntry, word="remove-entry"):
    pass


class RevealEntry(OnEntry, word="reveal-entry"):
    pass


class MarkSoFar(OnEntry, word="so-far"):
    on: int


class ShareEntry(OnEntry, word="share-entry"):
    pass


# Forms that can be opened again with what was typed


class Form(Verb, ABC):
    @abstractmethod
    def opener(self) -> Verb:
        """Return the verb of the button that opens this form."""


class SaveSheet(Form, word="save"):
    character: int  # 0 for a protagonist who is to join
    hostile: int  # 1 for an antagonist
    # A checksum of each field, as it was when the form opened.
    name: int
    qualities: int
    skills: int
    gifts: int
    last: int

    @property
    def marks(self) -> tuple[int, ...]:
        return self.name, self.qualities, self.skills, self.gifts, self.last

    def opener(self) -> Verb:
        return EditSheet(self.character) if self.character else Join()


class SaveNotes(Form, word="save-notes"):
    character: int
    mark: int  # a checksum of the text, as it was when the form opened

    def opener(self) -> Verb:
        return OpenNotes(self.character)


class AddEntry(Form, word="add-entry"):
    message: int

    def opener(self) -> Verb:
        return NewEntry(self.message)


class SaveEntry(Form, OnEntry, word="save-entry"):
    mark: int

    def opener(self) -> Verb:
        return EditEntry(self.entry)


class SubmitAnswer(Form, OnHand, word="answered"):
    def opener(self) -> Verb:
        return OpenAnswerForm(*self.hand)


class SubmitAction(Form, OnTurn, word="action"):
    """With round 0 it is a test like any typed, which may be the answer to a call.

    Its `revision` is then the id of the round that was open there, or 0.
    """

    def opener(self) -> Verb:
        return OpenActForm(self.round, self.who)


class SubmitOwnAnswer(Form, OnCall, word="own-answer"):
    def opener(self) -> Verb:
        return AnotherSkill(self.call, self.who)


class SubmitNextRound(Form, word="plan"):
    round: int
    end: int
    remarks: int  # a checksum of what the Damage lines said in brackets when the form opened
    basis: int  # and of what had been paid against damage, and the attacks that would repeat
    opened: int  # the table's last action then

    def opener(self) -> Verb:
        return OpenNextRoundForm(self.round, self.end)


# Questions


class Retry(Verb, word="retry"):
    """Make a request again, with one of the choices that its question offered."""

    draft: int
    choice: int


class ReopenForm(Verb, word="reopen"):
    """Open a refused form again, as it was filled in."""

    draft: int


# Looking things up, and oneself


class LogPage(Verb, word="log"):
    who: int
    before: int


class OpenLog(Verb, word="open-log"):
    """Show the log's newest page in a message of its own."""


class Recap(Verb, word="recap"):
    shared: int


class Chronicle(Verb, word="chronicle"):
    story: int  # 0 for the latest
    # The moment at which an earlier volume ends, in halves since it is as long as a Discord id.
    high: int
    low: int

    @classmethod
    def of(cls, story: int, until: int = 0) -> "Chronicle":
        return cls(story, *divmod(until, 2**32))

    @property
    def until(self) -> int:
        return self.high * 2**32 + self.low


class HelpPage(Verb, word="help"):
    page: int


class Dismiss(Verb, word="dismiss"):
    call: int


class ComeBack(Verb, word="back"):
    pass


class Undo(Verb, word="undo"):
    """Take back the action that it is posted with, while that is the table's last."""

    counter: int


class Forget(Verb, word="forget"):
    pass


# Sharing. Each words the public view afresh.


class ShareStatus(Verb, word="status"):
    pass


class ShareLog(Verb, word="share-log"):
    who: int
    before: int


class ShareDeck(Verb, word="share-deck"):
    who: int  # 0 for the narrator


class ShareSheet(Verb, word="share-sheet"):
    who: int


class ShareSettings(Verb, word="share-settings"):
    pass


class ShareHelp(Verb, word="share-help"):
    page: int


class ShareJudged(Verb, word="share-judged"):
    suit: int
    rating: int
    hand: int  # a bit for each card of the pack
    foils: int
    bought: int
    risk: int


class ShareOdds(Verb, word="share-odds"):
    who: int
    suit: int
    rating: int  # 0 for the sheet's
    skill: int  # the checksum of its name on the sheet, or 0
    level: int  # the typed level plus 1, or 0
    extra: int  # plus 11, since ids have no sign
    risk: int
    opposed: int
    foe: int
    rank: int  # 0 for the foe's own
