"""The move of a test that a player makes for themselves, typed or from its form."""

from collections.abc import Mapping

from bot.parse import own_answers, test_options
from bot.rules.hands import Play
from bot.rules.moves import cast, testing
from bot.rules.turn import Turn
from bot.rules.views import View


def make(
    turn: Turn,
    view: View,
    who: int,
    read: own_answers.Reader,
    decided: Play | None,
    answers: Mapping[str, int],
) -> None:
    """Draw the test, as the answer to a waiting call if it is one.

    `view` is the turn's view, which the caller has made already to `read` against.
    """
    call, ask = own_answers.meant(view, who, read, answers.get(own_answers.CALL))
    if call:
        testing.draw(turn, who, call, decided, using=ask)
    else:
        testing.test(turn, who, ask, decided)
    if answers.get(test_options.REMEMBER):
        cast.remember_quality(turn, who, ask)
