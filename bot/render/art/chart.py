"""The chart of a test's chances against each rank."""

from fractions import Fraction
from itertools import accumulate

from PIL import Image, ImageDraw

from bot.render.art import frame, paint, pen
from bot.render.markup import percent
from bot.rules.judge import Outcome, Quality
from bot.rules.odds import Chances

_LEFT, _RIGHT, _ROW, _BAR = 76, 530, 36, 26


def _fill(image: Image.Image, outcome: Outcome, left: int, right: int, top: int) -> None:
    """Solid, barred and dark, so that the three differ without colour."""
    draw = ImageDraw.Draw(image)
    colour = {Outcome.SUCCESS: paint.GOLD, Outcome.DRAW: paint.DUSK, Outcome.FAILURE: paint.BLOOD}[
        outcome
    ]
    if right > left:
        draw.rectangle((left, top, right - 1, top + _BAR - 1), paint.index(colour))
    for x in range(left + 3, right - 1, 6) if outcome is Outcome.DRAW else ():
        draw.rectangle((x, top, x + 1, top + _BAR - 1), paint.index(paint.SILVER))


def of_ranks(quality: Quality, risk: int, chances: dict[int, Chances]) -> bytes:
    top = frame.HEADING + 52
    height = top + len(chances) * _ROW + 10
    image = frame.frame(height, "ODDS BY RANK", paint.BONE, quality, risk, windows=False)
    for place, (outcome, text) in enumerate(zip(Outcome, ("WIN", "TIE", "LOSE"), strict=True)):
        x = _LEFT + place * 160
        _fill(image, outcome, x, x + 32, frame.HEADING + 10)
        pen.label(text, 18, paint.MIST).put(image, x + 42, frame.HEADING + 11)
    for row, (rank, each) in enumerate(chances.items()):
        y, number = top + row * _ROW, pen.label(str(rank), 21, paint.BONE)
        number.put(image, _LEFT - 16 - number.width, y - 1)
        edges = [
            _LEFT + round(part * (_RIGHT - _LEFT))
            for part in accumulate(each.values(), initial=Fraction(0))
        ]
        for outcome, left, right in zip(each, edges, edges[1:], strict=False):
            _fill(image, outcome, left, right, y)
        wins = pen.label(percent(each[Outcome.SUCCESS]), 21, paint.GOLD)
        wins.put(image, frame.WIDTH - 18 - wins.width, y - 1)
    return paint.png(image)
