"""Everything that a button or a form can ask for, each as a value.

A verb's word and the order of its fields are its encoding. Posted buttons last for good, so never
change either: add a verb.
"""

from dataclasses import dataclass
from typing import ClassVar, dataclass_transform

from discord import ButtonStyle

from cogs.ui.buttons import Button, Press

VERBS: dict[str, type["Verb"]] = {}


@dataclass_transform(frozen_default=True)
class Verb:
    word: ClassVar[str]

    def __init_subclass__(cls, word: str = "") -> None:
        if word in VERBS:
            raise TypeError(f"The verb {word!r} is already {VERBS[word].__name__}'s")
        dataclass(frozen=True)(cls)
        if word:
            cls.word, VERBS[word] = word, cls

    def press(self, table: int = 0) -> Press:
        return Press(self.word, table, tuple(vars(self).values()))

    def button(
        self, label: str, table: int = 0, style: ButtonStyle = ButtonStyle.secondary
    ) -> Button:
        return Button(label, self.press(table), style)


def read(press: Press) -> Verb | None:
    try:
        return VERBS[press.verb](*press.ids)
    except (KeyError, TypeError):
        return None


# Tests


class OnTest(Verb):
    test: int
    who: int


class Draw(OnTest, word="draw"):
    play: int


class DrawInParty(Verb, word="party"):
    call: int
    play: int


class PlayHand(OnTest, word="play"):
    revision: int


class Buy(OnTest, word="buy"):
    revision: int
    source: int
    falls: int


class GritCard(OnTest, word="grit"):
    revision: int


class Answer(OnTest, word="answer"):
    revision: int


class Reveal(Verb, word="reveal"):
    action: int


# Conditions and tokens


class OnCondition(Verb):
    who: int
    revision: int


class ReduceByFortune(OnCondition, word="mend"):
    source: int
    falls: int


class ReduceByGrit(OnCondition, word="endure"):
    pass


class ReduceByDoom(OnCondition, word="rally"):
    pass


class Wounds(Verb, word="wounds"):
    """Show whoever presses it their own ways to reduce damage."""


class RestoreGrit(Verb, word="rest"):
    story: int


class Omen(Verb, word="omen"):
    story: int
    fall: int


# Rounds


class InRound(Verb):
    round: int
    who: int  # 0 for whoever presses it


class Act(InRound, word="act"):
    """With round 0, the form for a test outside any round."""


class SameAgain(InRound, word="again"):
    pass


class Pass(InRound, word="pass"):
    pass


class Defend(InRound, word="defend"):
    play: int


class MoveOn(Verb, word="next"):
    round: int
    end: int


# Sheets


class EditSheet(Verb, word="edit"):
    character: int


class Marks(Verb):
    """A checksum of each field of a sheet, as it was when the form opened."""

    name: int
    qualities: int
    skills: int
    gifts: int
    last: int


class OnSheet(Verb):
    character: int


class Redraft(Marks, OnSheet, word="redraft"):
    pass


class OnEitherSheet(OnSheet):
    hostile: int


class SaveSheet(Marks, OnEitherSheet, word="save"):
    pass


class Bring(Verb, word="bring"):
    """Copy a sheet from another table."""

    source: int
    character: int


# Forms that can be opened again with what was typed


class Form(Verb):
    def opener(self) -> Verb:
        raise NotImplementedError


class Answered(Form, OnTest, word="answered"):
    revision: int

    def opener(self) -> Verb:
        return Answer(self.test, self.who, self.revision)


class Acted(Form, InRound, word="acted"):
    def opener(self) -> Verb:
        return Act(self.round, self.who)


class MovedOn(Form, word="marked"):
    round: int
    end: int

    def opener(self) -> Verb:
        return MoveOn(self.round, self.end)


class Reopen(Verb, word="reopen"):
    draft: int


class Retry(Verb, word="retry"):
    draft: int
    mend: int


# Answers to a question, which hold only until the table's next action


class Confirm(Verb):
    counter: int


class Undo(Confirm, word="undo"):
    pass


class EndStory(Confirm, word="end"):
    pass


class ReplaceTable(Confirm, word="replace"):
    pass


class DeleteTable(Confirm, word="delete"):
    pass


# Looking things up, and oneself


class LogPage(Verb, word="log"):
    who: int
    before: int


class Recap(Verb, word="recap"):
    shared: int


class HelpPage(Verb, word="help"):
    page: int


class Dismiss(Verb, word="dismiss"):
    call: int


class ComeBack(Verb, word="back"):
    pass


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


class Repost(Verb, word="share"):
    """The first release's Share, whose message is all that says what it was."""
