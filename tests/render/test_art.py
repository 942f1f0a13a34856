import io

import pytest
from PIL import Image, ImageStat

from bot.render.art import cards, hand, paint
from bot.rules.cards import PACK
from bot.rules.table import Settings
from cogs.draws.parse import JudgeOptions


def picture(*typed, **options):
    return Image.open(io.BytesIO(hand.of_tests(JudgeOptions(*typed, **options).read(Settings()))))


def test_every_card_is_told_apart_without_colour_at_phone_size():
    for sprites in (
        [cards.upright(card, look) for card in PACK for look in (cards.LIT, cards.DIM)],
        [cards.crossing(card) for card in PACK],
        [cards.small(card, cards.DIM) for card in PACK],
    ):
        seen = {sprite.image.convert("L").reduce(2).tobytes() for sprite in sprites}
        assert len(seen) == len(sprites)


def test_a_success_is_raised_and_lighter_than_a_miss():
    grey = picture("clubs", "6", "3D JD").convert("L")

    def light(x, top, bottom):
        return ImageStat.Stat(grey.crop((x, top, x + 90, bottom))).mean[0]

    assert light(205, 92, 104) > 150 > 50 > light(345, 92, 104)
    assert light(205, 120, 240) > 1.5 * light(345, 120, 240)


def test_a_cancelled_success_is_dimmed_beside_one_that_stands():
    def bright_coins(foils):
        grey = picture("clubs", "6", "JD", foils, bought=2).convert("L")
        return sum(grey.crop((0, 110, 640, 150)).histogram()[170:])

    assert bright_coins("2H") == pytest.approx(bright_coins("2C"), rel=0.2)
    assert bright_coins("2C 3C") < bright_coins("2H") / 5


@pytest.mark.parametrize("mode", ["P", "RGB"])
def test_a_picture_is_saved_pixel_for_pixel(mode):
    image = paint.canvas(131, 207)
    cards.upright(PACK[0], cards.LIT).put(image, 0, 0)
    saved = paint.png(image.convert(mode))
    Image.open(io.BytesIO(saved)).verify()  # the checksums
    opened = Image.open(io.BytesIO(saved))
    assert (opened.mode, opened.size) == (mode, image.size)
    assert opened.convert("RGB").tobytes() == image.convert("RGB").tobytes()


def test_the_largest_test_fits():
    drawn = picture("clubs", "A", " ".join(PACK[:12]), " ".join(PACK[13:33]), bought=99, risk=99)
    assert (drawn.mode, drawn.width) == ("P", 640)
    assert drawn.height < 1000
