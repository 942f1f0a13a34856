"""Suit signs and ornaments."""

from math import cos, pi, sin, sqrt

from bot.render.art.paint import Colour, Point, Sketch
from bot.rules.cards import Suit


def _outline(text: str) -> list[Point]:
    return [(int(x) / 50 - 1, int(y) / 50 - 1) for x, y in (p.split(",") for p in text.split())]


_ANGLES = [2 * pi * step / 96 for step in range(96)]
_HEART = [
    (sin(t) ** 3, -(13 * cos(t) - 5 * cos(2 * t) - 2 * cos(3 * t) - cos(4 * t)) / 15 - 0.15)
    for t in _ANGLES
]
_STEM = _outline("47,52 46,76 41,90 30,100 70,100 59,90 54,76 53,52")
RAVEN = _outline(
    "0,23 8,17 17,14 23,8 32,7 41,12 47,25 61,34 75,50 85,66 100,88 94,86 94,91 72,73 61,71 "
    "56,80 57,90 64,94 42,94 52,90 51,80 50,71 37,63 27,51 23,42 19,44 21,36 16,37 19,28 10,25"
)
CROWN = _outline("8,80 0,26 27,54 50,12 73,54 100,26 92,80")
TIARA = _outline("12,80 0,44 22,58 26,28 41,54 50,16 59,54 74,28 78,58 100,44 88,80")
DAGGER = _outline(
    "0,54 14,48 22,48 22,26 30,26 30,45 84,46 100,54 84,62 30,63 30,82 22,82 22,60 14,60"
)


def stamp(
    sketch: Sketch, outline: list[Point], x: float, y: float, radius: float, colour: Colour
) -> None:
    sketch.shape([(x + px * radius, y + py * radius) for px, py in outline], colour)


def _pinched(power: float, wide: float = 1) -> list[Point]:
    """A diamond whose sides curve inwards, the more the higher the power."""
    return [(wide * cos(t) * abs(cos(t)) ** power, sin(t) * abs(sin(t)) ** power) for t in _ANGLES]


STAR = _pinched(2.2)
_SIGNS = {
    Suit.DIAMONDS: [_pinched(1.3, 0.82)],
    Suit.HEARTS: [[(x * 0.95, y) for x, y in _HEART]],
    Suit.SPADES: [[(x * 0.88, -y * 0.84 - 0.2) for x, y in _HEART], _STEM],
    Suit.CLUBS: [
        *(
            [(x + 0.41 * cos(t), y + 0.41 * sin(t)) for t in _ANGLES]
            for x, y in ((0, -0.58), (-0.54, 0.2), (0.54, 0.2))
        ),
        _outline("44,30 56,30 56,50 70,54 70,64 30,64 30,54 44,50"),
        _STEM,
    ],
}


def sign(sketch: Sketch, suit: Suit, x: float, y: float, radius: float, colour: Colour) -> None:
    for outline in _SIGNS[suit]:
        stamp(sketch, outline, x, y, radius, colour)


def lancet(x: float, top: float, bottom: float, half: float) -> list[Point]:
    """A pointed window: two arcs, each struck from the other's foot."""
    spring = top + half * sqrt(3)
    arc = [(2 * half * cos(t) - half, spring - 2 * half * sin(t)) for t in _ANGLES[:17]]
    right = [(x + dx, y) for dx, y in arc]
    left = [(x - dx, y) for dx, y in reversed(arc)]
    return [(x + half, bottom), *right, *left, (x - half, bottom), (x + half, bottom)]
