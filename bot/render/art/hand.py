"""The picture of a test. Height, light and position say it all, so it reads without colour."""

from collections.abc import Iterator
from math import ceil

from PIL import Image

from bot.render.art import cards, frame, paint, pen
from bot.render.art.cards import Look
from bot.render.art.paint import Sprite
from bot.rules.cards import Card, Cards, low_to_high, without
from bot.rules.events import AntagonistTested
from bot.rules.hands import Test
from bot.rules.judge import Outcome, Quality, Verdict

_ACROSS, _PITCH, _ROW, _RAISE = 5, 124, 206, 22
_SMALL_PITCH, _SMALL_ROW, _SMALL_ACROSS, _GROUP_GAP = 60, 118, 10, 40
_COLOURS = {Outcome.SUCCESS: paint.GOLD, Outcome.DRAW: paint.SILVER, Outcome.FAILURE: paint.EMBER}
_ACTION = {Outcome.SUCCESS: "SUCCESS", Outcome.DRAW: "TIED", Outcome.FAILURE: "FAILURE"}
_DEFENCE = {Outcome.SUCCESS: "DEFENDED", Outcome.DRAW: "DEFENCE TIED", Outcome.FAILURE: "HIT"}

Group = tuple[str, list[Sprite]]
Placed = tuple[Sprite, float, float]


def of_tests(*tests: Test, portrait: bytes = b"") -> bytes:
    """Return one picture of some hands, each below the last."""
    panels = list(map(_panel, tests))
    image, top = paint.canvas(frame.WIDTH, sum(panel.height for panel in panels)), 0
    for panel in panels:
        image.paste(panel, (0, top))
        top += panel.height
    if portrait:
        frame.hang(image, portrait)
    return paint.png(image)


def _panel(test: Test) -> Image.Image:
    verdict, groups = test.verdict, []
    contest = test.ask.opponent.contest if test.ask.opponent else None
    if foils := verdict.foils:
        counted = verdict.spare_foils_count
        groups = [
            _group(
                "LEFT OVER" if counted else "UNUSED",
                foils.spare,
                cards.FOIL if counted else cards.DIM,
            ),
            _group("TOO LOW", foils.low, cards.DIM),
            _group("WRONG COLOUR", foils.wrong_colour, cards.DIM),
        ]
    elif contest and test.answer:
        hits = contest.quality.successes(test.answer)
        groups = [
            _group("OPPOSING", hits, cards.FOIL),
            _group("MISSED", without(test.answer, hits), cards.DIM),
        ]
    heading = _heading(verdict, _DEFENCE if test.defence else _ACTION)
    if test.awaited:
        heading = f"{verdict.net} SO FAR", paint.BONE
    hand = list(_hand(test.hand, verdict, verdict.fortune))
    return _picture(heading, test.quality, test.ask.risk, hand, groups)


def of_antagonist(event: AntagonistTested) -> bytes:
    verdict = event.verdict
    hand = list(_hand(event.hand, verdict, ()))
    return paint.png(_picture(_heading(verdict, _ACTION), event.quality, event.risk, hand, []))


def _heading(verdict: Verdict, words: dict[Outcome, str]) -> tuple[str, paint.Colour]:
    shown = verdict.outcome is Outcome.SUCCESS or verdict.net < 0
    word = words[verdict.outcome]
    return word + (f"  {verdict.net:+}" if shown else ""), _COLOURS[verdict.outcome]


def _group(caption: str, drawn: Cards, look: Look) -> Group:
    return caption, [cards.small(card, look) for card in drawn]


def _hand(hand: Cards, verdict: Verdict, fortune: Cards) -> Iterator[list[Placed]]:
    """The sprites of each place in the hand, relative to that place."""
    covers: dict[Card, Card] = dict(verdict.foils.covers) if verdict.foils else {}
    for card in low_to_high(verdict.successes):
        place: list[Placed] = [
            (cards.upright(card, cards.FORTUNE if card in fortune else cards.LIT), 0, 0)
        ]
        if card in covers:
            foil = cards.crossing(covers[card])
            place.append((foil, (cards.WIDTH - foil.width) / 2, 62))
        if card in fortune:
            place.append((cards.seal(), cards.WIDTH / 2 - 20, cards.HEIGHT - 16))
        yield place
    if standing := verdict.bought - verdict.cancelled:
        yield [(cards.coin(standing), 0, 0)]
    if verdict.cancelled:
        yield [(cards.cancelled_coin(verdict.cancelled), 0, _RAISE)]
    for card in low_to_high(without(hand, verdict.successes)):
        yield [(cards.upright(card, cards.DIM), 0, _RAISE)]


def _shelves(groups: list[Group]) -> list[list[Placed]]:
    """The rest of the narrator's draw, in captioned groups that wrap like words."""
    shelves: list[list[Placed]] = []
    widths: list[float] = []
    for text, sprites in groups:
        for start in range(0, len(sprites), _SMALL_ACROSS):
            caption, run = pen.label(text, 18, paint.MIST), sprites[start : start + _SMALL_ACROSS]
            width = max(caption.width, len(run) * _SMALL_PITCH)
            if not shelves or widths[-1] + _GROUP_GAP + width > frame.WIDTH - 24:
                shelves.append([])
                widths.append(-_GROUP_GAP)
            middle = widths[-1] + _GROUP_GAP + width / 2
            shelves[-1].append((caption, middle - caption.width / 2, 0))
            shelves[-1] += (
                (s, middle + (i - len(run) / 2) * _SMALL_PITCH, 28) for i, s in enumerate(run)
            )
            widths[-1] += _GROUP_GAP + width
    return [
        [(sprite, x + (frame.WIDTH - width) / 2, y) for sprite, x, y in shelf]
        for shelf, width in zip(shelves, widths, strict=True)
    ]


def _picture(
    heading: tuple[str, paint.Colour],
    quality: Quality,
    risk: int,
    hand: list[list[Placed]],
    groups: list[Group],
) -> Image.Image:
    rows, shelves = ceil(len(hand) / _ACROSS), _shelves(groups)
    across, top = ceil(len(hand) / rows), frame.HEADING + 12
    image = frame.frame(top + rows * _ROW + len(shelves) * _SMALL_ROW, *heading, quality, risk)
    for row in range(rows):
        places = hand[row * across : (row + 1) * across]
        pitch = _PITCH if across == _ACROSS else _PITCH + 16
        left = (frame.WIDTH - (len(places) - 1) * pitch - cards.WIDTH) / 2
        for column, place in enumerate(places):
            for sprite, x, y in place:
                sprite.put(image, left + column * pitch + x, top + row * _ROW + y)
    for row, shelf in enumerate(shelves):
        for sprite, x, y in shelf:
            sprite.put(image, x, top + rows * _ROW + row * _SMALL_ROW + y)
    return image
