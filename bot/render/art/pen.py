"""Lettering with a broad nib. Curves are broken into straight strokes, as in blackletter."""

from functools import lru_cache
from itertools import pairwise

from bot.render.art.paint import Colour, Sketch, Sprite

# Strokes are split by "|". A letter is 100 high.
_RING = "25,0 50,17 50,83 25,100 0,83 0,17 25,0"
_BOWL = "0,100 0,0 28,0 48,14 48,40 28,54 0,54"
_STROKES = {
    "0": _RING,
    "1": "0,16 16,0 16,100|2,100 30,100",
    "2": "0,18 25,0 49,17 49,38 0,100 52,100",
    "3": "1,14 25,0 47,15 47,32 20,47 50,63 50,84 25,100 0,86",
    "4": "40,100 40,0 0,68 55,68",
    "5": "47,0 4,0 4,49 27,38 50,54 50,84 25,100 0,86",
    "6": "46,13 25,0 0,19 0,83 25,100 50,83 50,57 27,41 0,57",
    "7": "0,0 51,0 20,62 20,100",
    "8": "25,0 47,14 47,32 0,64 0,84 25,100 50,84 50,64 3,32 3,14 25,0",
    "9": "4,87 25,100 50,81 50,17 25,0 0,17 0,43 23,59 50,43",
    "A": "0,100 0,34 26,0 52,34 52,100|0,62 52,62",
    "B": "0,47 26,47 45,34 45,13 26,0 0,0 0,100 29,100 49,86 49,61 26,47",
    "C": "47,15 25,0 0,17 0,83 25,100 47,85",
    "D": "0,0 26,0 50,18 50,82 26,100 0,100 0,0",
    "E": "42,0 0,0 0,100 42,100|0,48 33,48",
    "F": "42,0 0,0 0,100|0,48 33,48",
    "G": "47,15 25,0 0,17 0,83 25,100 50,83 50,54 28,54",
    "H": "0,0 0,100|48,0 48,100|0,48 48,48",
    "I": "0,0 0,100",
    "J": "18,0 52,0|40,0 40,83 19,100 0,85",
    "K": "0,0 0,100|48,0 0,56|16,40 51,100",
    "L": "0,0 0,100 40,100",
    "M": "0,100 0,0 33,62 66,0 66,100",
    "N": "0,100 0,0 50,100 50,0",
    "O": _RING,
    "P": _BOWL,
    "Q": _RING + "|27,72 58,110",
    "R": _BOWL + "|23,54 51,100",
    "S": "46,14 24,0 1,15 1,35 47,63 47,85 24,100 0,86",
    "T": "0,0 52,0|26,0 26,100",
    "U": "0,0 0,83 25,100 50,83 50,0",
    "V": "0,0 0,55 25,100 50,55 50,0",
    "W": "0,0 0,82 19,100 38,80 57,100 76,82 76,0|38,22 38,80",
    "X": "0,0 50,100|50,0 0,100",
    "Y": "0,0 0,30 25,56 50,30 50,0|25,56 25,100",
    "Z": "0,0 48,0 0,100 48,100",
    "+": "0,52 50,52|25,26 25,78",
    "-": "0,54 34,54",
    "<": "40,22 0,52 40,82",
    ">": "0,22 40,52 0,82",
    "%": "64,0 6,100|0,14 10,4 20,14 20,28 10,38 0,28 0,14"
    "|50,72 60,62 70,72 70,86 60,96 50,86 50,72",
    " ": "20,0",
}
_GLYPHS = {
    letter: [
        [(int(x) / 100, int(y) / 100) for x, y in (point.split(",") for point in stroke.split())]
        for stroke in strokes.split("|")
    ]
    for letter, strokes in _STROKES.items()
}
_GAP = 0.32
_NIB = (0.072, -0.046)
_HAIRLINE = 0.06


def _advance(letter: str) -> float:
    return max(x for stroke in _GLYPHS[letter] for x, _ in stroke) + _GAP


def width(text: str, height: float) -> float:
    return (sum(map(_advance, text)) - _GAP) * height


def write(sketch: Sketch, text: str, x: float, y: float, height: float, colour: Colour) -> None:
    dx, dy = _NIB[0] * height, _NIB[1] * height
    for letter in text:
        for stroke in _GLYPHS[letter]:
            points = [(x + px * height, y + py * height) for px, py in stroke]
            for (ax, ay), (bx, by) in pairwise(points):
                edge = [
                    (ax + dx, ay + dy),
                    (bx + dx, by + dy),
                    (bx - dx, by - dy),
                    (ax - dx, ay - dy),
                ]
                sketch.shape(edge, colour)
                sketch.line([*edge, *edge[:2]], colour, _HAIRLINE * height)
        x += _advance(letter) * height


@lru_cache(maxsize=256)
def label(text: str, height: int, colour: Colour) -> Sprite:
    margin = height / 6
    sketch = Sketch(width(text, height) + 2 * margin, height + 2 * margin)
    write(sketch, text, margin, margin, height, colour)
    return sketch.sprite()
