"""The wording of typed cards once judged, for /judge and the command line."""

from bot.rules.hands import Test
from bot.rules.table import Settings
from bot.text import hands


def word(settings: Settings, test: Test) -> list[str]:
    verdict, rival = test.verdict, "" if test.answer else None
    lines = [
        f"Judging {hands.ask(settings, test.ask, test.rating)}",
        *hands.judged("The hand", test.hand, verdict, test.ask.risk, rival),
    ]
    return [*lines, f"✦ It earns {len(verdict.fortune)} Fortune."] if verdict.fortune else lines
