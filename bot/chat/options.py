"""What each option means, said once for all the commands that share it."""

from dataclasses import dataclass

from bot.chat import suggest
from bot.chat.suggest import Suggester
from bot.rules import limits
from bot.rules.limits import Span


@dataclass(frozen=True)
class Option:
    description: str
    suggester: Suggester | None = None
    span: Span | None = None  # every number has one
    length: int = 100  # of text; a suggestion can be this long
    several: bool = False  # it takes a list of names, which suggestions complete
    everyone: bool = False  # and that word for all of them


def name_list(description: str, suggester: Suggester, *, everyone: bool = False) -> Option:
    return Option(description, suggester, length=1000, several=True, everyone=everyone)


SHARED = {
    "quality": Option("A Quality or its suit", suggest.qualities),
    "rating": Option("2 to 14, or J, Q, K, A", suggest.ratings),
    "skill": Option("A skill on the sheet, or a level from 0 to 5", suggest.skills),
    "extra": Option("Cards more, or with a minus, fewer", span=limits.EXTRA),
    "risk": Option("Successes needed, 1 to 5", span=limits.RISK),
    "against": Option("An antagonist, or “narrator” to wait for one", suggest.opponents),
    "rank": Option("The opponent's rank, 1 to 20, for one not on file", span=limits.RANK),
    "play": Option(
        "For this test: look first, or play at once and keep or spend the Fortune it earns"
    ),
    "note": Option(
        "What is happening. It shows only in this channel or thread", length=limits.NOTE
    ),
    "as_": Option("Which protagonist (default: your own that you last used)", suggest.controlled),
    "amount": Option("How many to spend", span=limits.AMOUNT),
    "borrow": Option("How many tokens to borrow from the pool, at 2 Doom each", span=limits.BORROW),
    "remove": Option("Remove it instead"),
    "secret": Option("Narrator: draw at once and in private, moving no card or token"),
}
COST = Option("Its cost, in place of the sheet's", span=limits.COST)
CONDITION = Option("A condition to drop by a level for each one spent", suggest.conditions)
