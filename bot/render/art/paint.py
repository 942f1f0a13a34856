"""One palette, and sprites reduced to it once.

A picture is then only pasted together and saved as a palette PNG, which is several times quicker
than drawing and saving it in full colour.
"""

import io
from collections.abc import Iterable
from dataclasses import dataclass

from PIL import Image, ImageDraw

Colour = tuple[int, int, int]
Point = tuple[float, float]

NIGHT = (19, 16, 26)
DUSK = (38, 32, 52)
MIST = (168, 160, 184)
INK = (24, 19, 28)
BONE = (243, 234, 212)
VELLUM = (222, 208, 176)
BLOOD = (160, 22, 38)
EMBER = (236, 100, 100)
GOLD = (238, 190, 74)
BRASS = (150, 112, 44)
SILVER = (190, 204, 222)
ASH = (120, 113, 132)
SHADE = (105, 98, 118)
RUST = (84, 8, 26)

_BLENDS = {
    NIGHT: (DUSK, MIST, BONE, EMBER, GOLD, SILVER, ASH, BRASS, BLOOD),
    BONE: (INK, BLOOD, BRASS, VELLUM, GOLD),
    VELLUM: (INK, BLOOD, BRASS),
    GOLD: (INK, BRASS, BLOOD),
    SILVER: (INK, BLOOD),
    ASH: (INK, RUST, SHADE),
    SHADE: (INK, RUST),
    DUSK: (MIST, GOLD, BONE),
}
_COLOURS = dict.fromkeys(
    tuple(round(x + (y - x) * step / 7) for x, y in zip(a, b, strict=True))
    for a, others in _BLENDS.items()
    for b in others
    for step in range(8)
)
_PALETTE = Image.new("P", (1, 1))
_PALETTE.putpalette([channel for colour in _COLOURS for channel in colour])
_FINE = 3  # shapes are drawn this much larger and scaled down, for smooth edges


def index(colour: Colour) -> int:
    return list(_COLOURS).index(colour)


@dataclass(frozen=True)
class Sprite:
    image: Image.Image
    mask: Image.Image

    @property
    def width(self) -> int:
        return self.image.width

    def put(self, canvas: Image.Image, x: float, y: float) -> None:
        canvas.paste(self.image, (round(x), round(y)), self.mask)


class Sketch:
    """A sprite in the making."""

    def __init__(self, width: float, height: float) -> None:
        self._image = Image.new("RGBA", (round(width) * _FINE, round(height) * _FINE))
        self._draw = ImageDraw.Draw(self._image)

    def shape(self, points: Iterable[Point], colour: Colour) -> None:
        self._draw.polygon([(x * _FINE, y * _FINE) for x, y in points], colour)

    def line(self, points: Iterable[Point], colour: Colour, width: float) -> None:
        fine = [(x * _FINE, y * _FINE) for x, y in points]
        self._draw.line(fine, colour, max(1, round(width * _FINE)), joint="curve")

    def disc(self, x: float, y: float, radius: float, colour: Colour) -> None:
        self._draw.circle((x * _FINE, y * _FINE), radius * _FINE, colour)

    def plate(self, width: float, height: float, inset: float, colour: Colour) -> None:
        """A card's rounded rectangle, `inset` from the edge."""
        box = [
            inset * _FINE,
            inset * _FINE,
            (width - inset) * _FINE - 1,
            (height - inset) * _FINE - 1,
        ]
        self._draw.rounded_rectangle(box, max(2, 10 - inset) * _FINE, colour)

    def sprite(self, tilt: float = 0, card: int = 0) -> Sprite:
        """Its edge is blended into the night, or into the width of a `card` that it lies on."""
        image = self._image
        if tilt:
            image = image.rotate(tilt, Image.Resampling.BILINEAR, expand=True)
        image = image.reduce(_FINE)
        flat = Image.new("RGB", image.size, NIGHT)
        flat.paste(BONE, ((image.width - card) // 2, 0, (image.width + card) // 2, image.height))
        flat.paste(image, mask=image)
        mask = image.getchannel("A").point(lambda alpha: 255 * (alpha > 40), "1")
        return Sprite(flat.quantize(palette=_PALETTE, dither=Image.Dither.NONE), mask)


def canvas(width: int, height: int) -> Image.Image:
    image = Image.new("P", (width, height), index(NIGHT))
    image.putpalette(_PALETTE.getpalette() or [])
    return image


def in_spare_colours(canvas: Image.Image, photo: Image.Image) -> Image.Image:
    """Return a photograph in the colours that the palette has room for, and add those to it."""
    reduced = photo.quantize(256 - len(_COLOURS))
    canvas.putpalette([*(_PALETTE.getpalette() or []), *(reduced.getpalette() or [])][: 3 * 256])
    return reduced.point(lambda colour: colour + len(_COLOURS))


def png(image: Image.Image) -> bytes:
    file = io.BytesIO()
    image.save(file, "PNG")  # less compression saves up to 3 ms, and a slow line loses that again
    return file.getvalue()
