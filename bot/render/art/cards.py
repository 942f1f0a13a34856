"""The cards themselves, each drawn once and kept."""

from dataclasses import dataclass
from functools import cache

from bot.render.art import paint, pen, shapes
from bot.render.art.paint import Colour, Sketch, Sprite
from bot.rules.cards import Card, face

WIDTH, HEIGHT = 112, 164
SMALL_WIDTH, SMALL_HEIGHT = 58, 80
_EMBLEMS = {11: shapes.DAGGER, 12: shapes.TIARA, 13: shapes.CROWN, 14: shapes.RAVEN}


@dataclass(frozen=True)
class Look:
    paper: Colour
    pane: Colour
    trim: Colour
    black: Colour
    red: Colour

    def ink(self, card: Card) -> Colour:
        return self.red if card.suit.red else self.black


LIT = Look(paint.BONE, paint.VELLUM, paint.BRASS, paint.INK, paint.BLOOD)
FORTUNE = Look(paint.BONE, paint.GOLD, paint.BRASS, paint.INK, paint.BLOOD)
DIM = Look(paint.ASH, paint.SHADE, paint.INK, paint.INK, paint.RUST)
FOIL = Look(paint.SILVER, paint.SILVER, paint.INK, paint.INK, paint.BLOOD)


def _blank(width: int, height: int, look: Look) -> Sketch:
    sketch = Sketch(width, height)
    sketch.plate(width, height, 0, paint.GOLD if look is FORTUNE else paint.NIGHT)
    sketch.plate(width, height, 3, look.paper)
    sketch.plate(width, height, 6, look.trim)
    sketch.plate(width, height, 7, look.paper)
    return sketch


@cache
def upright(card: Card, look: Look) -> Sprite:
    """The value and suit stand at the top, clear of any foil."""
    sketch, ink, middle = _blank(WIDTH, HEIGHT, look), look.ink(card), WIDTH / 2
    for x, top, half in ((19, 112, 6), (WIDTH - 19, 112, 6), (middle, 58, 27)):
        window = shapes.lancet(x, top, HEIGHT - 13, half)
        sketch.shape(window, look.pane)
        sketch.line(window, look.trim, 1.4)
    pen.write(sketch, face(card.value), 16, 18, 36, ink)
    shapes.sign(sketch, card.suit, WIDTH - 27, 35, 16, ink)
    if emblem := _EMBLEMS.get(card.value):
        shapes.stamp(sketch, emblem, middle, 98, 18, ink)
        shapes.sign(sketch, card.suit, middle, 132, 14, ink)
    else:
        shapes.stamp(sketch, shapes.STAR, middle, 83, 8, look.trim)
        shapes.sign(sketch, card.suit, middle, 120, 22, ink)
    return sketch.sprite()


@cache
def crossing(card: Card) -> Sprite:
    """A foil on its side, lettered so that it still reads the right way up."""
    width, height = 120, 76
    sketch, text = _blank(width, height, FOIL), face(card.value)
    left = (width - pen.width(text, 34) - 48) / 2
    pen.write(sketch, text, left, 21, 34, FOIL.ink(card))
    shapes.sign(sketch, card.suit, width - left - 16, 38, 18, FOIL.ink(card))
    return sketch.sprite(tilt=11, card=WIDTH - 6)


@cache
def small(card: Card, look: Look) -> Sprite:
    sketch, text = Sketch(SMALL_WIDTH, SMALL_HEIGHT), face(card.value)
    sketch.plate(SMALL_WIDTH, SMALL_HEIGHT, 2, look.paper)
    pen.write(sketch, text, (SMALL_WIDTH - pen.width(text, 26)) / 2, 11, 26, look.ink(card))
    shapes.sign(sketch, card.suit, SMALL_WIDTH / 2, 58, 14, look.ink(card))
    return sketch.sprite()


@cache
def seal() -> Sprite:
    """The mark on a card that earns Fortune."""
    sketch = Sketch(40, 40)
    for radius, colour in ((20, paint.NIGHT), (18, paint.GOLD), (15.5, paint.NIGHT)):
        sketch.disc(20, 20, radius, colour)
    shapes.stamp(sketch, shapes.STAR, 20, 20, 15, paint.GOLD)
    return sketch.sprite()


@cache
def coin(bought: int) -> Sprite:
    """Bought successes, which stand in the hand like a card that nothing can cover."""
    return _coin(bought, "BOUGHT", 18, paint.GOLD, paint.BRASS).sprite()


@cache
def cancelled_coin(cancelled: int) -> Sprite:
    sketch = _coin(cancelled, "CANCELLED", 13, paint.ASH, paint.SHADE)
    sketch.line([(14, 110), (WIDTH - 14, 34)], paint.EMBER, 5)
    return sketch.sprite()


def _coin(number: int, caption: str, size: int, metal: Colour, rim: Colour) -> Sketch:
    sketch, text, middle = Sketch(WIDTH, HEIGHT), f"+{number}", WIDTH / 2
    for radius, colour in ((46, metal), (41, rim), (39, metal)):
        sketch.disc(middle, 72, radius, colour)
    height = 36 if number < 10 else 26
    pen.write(
        sketch, text, middle - pen.width(text, height) / 2, 72 - height / 2, height, paint.INK
    )
    ink = paint.GOLD if metal is paint.GOLD else paint.MIST
    pen.write(sketch, caption, middle - pen.width(caption, size) / 2, 134, size, ink)
    return sketch
