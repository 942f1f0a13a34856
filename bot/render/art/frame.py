"""What every picture stands in: a moon, a raven, a heading and a row of windows."""

import io
from functools import cache, lru_cache

from PIL import Image, ImageDraw

from bot.render.art import paint, pen, shapes
from bot.render.art.paint import Colour, Sketch, Sprite
from bot.rules.cards import face
from bot.rules.judge import Quality

WIDTH = 640
HEADING = 76
_LOCKET = 76


@cache
def _crest() -> Sprite:
    sketch = Sketch(WIDTH, HEADING)
    sketch.disc(46, 36, 27, paint.BONE)
    shapes.stamp(sketch, shapes.RAVEN, 48, 39, 23, paint.NIGHT)
    sketch.line([(20, 60.5), (74, 60.5)], paint.NIGHT, 3)
    for start, end in ((18, WIDTH / 2 - 14), (WIDTH / 2 + 14, WIDTH - 18)):
        sketch.line([(start, 70.5), (end, 70.5)], paint.BRASS, 1)
    shapes.stamp(sketch, shapes.STAR, WIDTH / 2, 70.5, 6, paint.GOLD)
    return sketch.sprite()


@cache
def _windows() -> Sprite:
    sketch = Sketch(WIDTH, 200)
    for x in range(40, WIDTH, 80):
        sketch.line(shapes.lancet(x, 4, 204, 34), paint.DUSK, 3)
        for side in (-16, 16):
            sketch.line(shapes.lancet(x + side, 56, 204, 16), paint.DUSK, 2)
        shapes.stamp(sketch, shapes.STAR, x, 42, 11, paint.DUSK)
    return sketch.sprite()


@lru_cache(maxsize=64)
def _rating(quality: Quality, risk: int) -> Sprite:
    rating, needed = face(quality.rating), f"RISK {risk}" if risk > 1 else ""
    left = pen.width(needed, 20) + 26 if needed else 0
    sketch = Sketch(left + 46 + pen.width(rating, 28), 40)
    pen.write(sketch, needed, 4, 10, 20, paint.MIST)
    shapes.sign(
        sketch, quality.suit, left + 15, 20, 15, paint.EMBER if quality.suit.red else paint.BONE
    )
    pen.write(sketch, rating, left + 41, 6, 28, paint.BONE)
    return sketch.sprite()


@lru_cache(maxsize=8)
def _backdrop(height: int, *, windows: bool) -> Image.Image:
    image = paint.canvas(WIDTH, height)
    _crest().put(image, 0, 0)
    if windows:
        _windows().put(image, 0, HEADING + 6)
    return image


@cache
def _locket() -> Sprite:
    sketch = Sketch(_LOCKET, _LOCKET)
    for inset, colour in ((0, paint.BRASS), (1, paint.GOLD), (3, paint.NIGHT)):
        sketch.disc(_LOCKET / 2, _LOCKET / 2, _LOCKET / 2 - inset, colour)
    return sketch.sprite()


def hang(image: Image.Image, portrait: bytes) -> None:
    """Put a portrait in a locket, over the moon."""
    side = _LOCKET - 6
    small = Image.open(io.BytesIO(portrait)).resize((side, side), Image.Resampling.LANCZOS)
    disc = Image.new("1", small.size)
    ImageDraw.Draw(disc).ellipse((0, 0, side - 1, side - 1), 1)
    _locket().put(image, 5, 4)
    Sprite(paint.in_spare_colours(image, small), disc).put(image, 8, 7)


def frame(
    height: int, heading: str, colour: Colour, quality: Quality, risk: int, *, windows: bool = True
) -> Image.Image:
    image = _backdrop(height, windows=windows).copy()
    pen.label(heading, 30, colour).put(image, 88, 16)
    rating = _rating(quality, risk)
    rating.put(image, WIDTH - 18 - rating.width, 16)
    return image
