"""Whom an option means, with its default. A `text` of None is an option that was left out."""

from collections.abc import Callable, Collection

from bot.parse.name_index import index, no_protagonist
from bot.rules.errors import RuleError
from bot.rules.hands import Stage
from bot.rules.sheets import Character, Protagonist
from bot.rules.views import View


def protagonist(
    view: View,
    text: str | None,
    score: Callable[[Protagonist], bool | tuple[bool, ...]] = lambda _: False,
) -> Protagonist:
    """Return the one named, or else the person's own with the best `score`, or last used."""
    if text is not None:
        return index(view).protagonists().one(text)
    if not (own := view.own):
        raise no_protagonist(view)
    return max(own, key=score)


def holder(view: View, text: str | None, stage: Stage = Stage.OPEN) -> Protagonist:
    """Return the one named, or else the person's own that has a test at this stage."""

    def score(own: Protagonist) -> tuple[bool, ...]:
        held = (test for test in view.tests if test.who == own.id and test.stage is stage)
        return max(((test.scene == view.scene, test.awaited) for test in held), default=())

    return protagonist(view, text, score)


def character(view: View, text: str | None, *, posted: bool = True) -> Character:
    """Return the protagonist or the foe who acts."""
    if text is None:
        return protagonist(view, None)
    names = index(view).in_play()
    return (names if posted else names.in_private()).one(text)


def sheet_owner(view: View, text: str | None) -> Character:
    """Return the one whose sheet is to be looked at in private."""
    if text is None:
        return protagonist(view, None)
    return index(view).in_play().in_private().on_file(text).means


def not_away(view: View, away: Collection[str]) -> list[Protagonist]:
    """Return the seated protagonists whose players are not away. Refuse if all are."""
    here = [protagonist for protagonist in view.seated if protagonist.player not in away]
    if view.seated and not here:
        raise RuleError(
            "Every player is away, or cannot see this place. Call on someone by name to ask anyway."
        )
    return here


def party(view: View, text: str, away: Collection[str]) -> list[Protagonist]:
    """Parse a list of protagonists, or "everyone", or "everyone except Ada"."""
    return index(view).protagonists().several(text, lambda: not_away(view, away))


def is_everyone(view: View, text: str) -> bool:
    return index(view).protagonists().is_everyone(text)
