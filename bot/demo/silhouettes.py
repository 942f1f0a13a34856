"""Cut-paper profiles, for the demo's protagonists to upload."""

import io
from itertools import pairwise

from PIL import Image, ImageDraw

from bot.render.art.paint import INK, Colour, Point

_SIDE = 600
# Each outline is within a square of 100, and faces right. A point given twice is a corner.
_BUST = (
    "14,104 14,104 22,86 38,78 42,68 40,60 31,52 29,36 38,23 54,20 65,27 67,37 66,41 73,51 73,51 "
    "67,53 69,57 66,58 68,60 66,62 67,68 61,69 55,68 56,78 70,86 78,104 78,104"
)
_DRESS: dict[str, tuple[Colour, list[str]]] = {
    "Ada": (
        (214, 170, 160),
        ["30,22 18,24 15,36 24,44 34,38", "28,40 30,20 48,14 66,20 69,32 56,30"],
    ),
    "Basil": (
        (208, 186, 132),
        [
            "34,29 34,29 33,14 29,3 29,3 66,1 66,1 63,14 65,27 65,27",
            "20,27 28,31 50,26 74,25 79,27 66,32 40,34 22,36",
            "38,66 38,66 58,73 58,73 63,84 34,82",
        ],
    ),
    "Cora": (
        (164, 186, 184),
        ["66,31 64,19 44,15 26,26 23,48 27,60 19,72 26,84 36,78 42,60", "56,76 65,74 66,84"],
    ),
}


def of(name: str) -> bytes:
    """Return a protagonist's profile as a PNG."""
    paper, outlines = _DRESS[name]
    image, file = Image.new("RGB", (_SIDE, _SIDE), paper), io.BytesIO()
    for outline in (_BUST, *outlines):
        pairs = (point.split(",") for point in outline.split())
        points = [(int(x) * _SIDE / 100, int(y) * _SIDE / 100) for x, y in pairs]
        # Smaller and lower, so that an oval frame cuts nothing off.
        placed = [(x * 0.86 + _SIDE * 0.09, y * 0.86 + _SIDE * 0.12) for x, y in points]
        ImageDraw.Draw(image).polygon(_rounded(_rounded(_rounded(placed))), INK)
    image.save(file, "PNG")
    return file.getvalue()


def _rounded(points: list[Point]) -> list[Point]:
    """Cut every corner once."""
    return [
        (ax + (bx - ax) * along, ay + (by - ay) * along)
        for (ax, ay), (bx, by) in pairwise([*points, points[0]])
        for along in (0.25, 0.75)
    ]
