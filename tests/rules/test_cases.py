from dataclasses import replace
from fractions import Fraction

import pytest

from bot.rules import tokens
from bot.rules.cards import PACK, Suit
from bot.rules.events import Purpose
from bot.rules.hands import Ask, Opponent, Stage, Test
from bot.rules.judge import LowFoils, Quality, judge
from bot.rules.odds import Draw, odds
from bot.rules.turn import Actor, apply
from tests.helpers import CASES, Game, cards


@pytest.mark.parametrize("case", CASES["hands"], ids=lambda case: case["name"])
def test_hands(case):
    verdict = judge(
        Quality(Suit(case["quality"]), case["rating"]),
        cards(case["hand"]),
        case["foils"] and cards(case["foils"]),
        bought=case["bought"],
        risk=case["risk"],
        low_foils=LowFoils(case["low_foils"]),
    )
    got = len(verdict.successes), len(verdict.fortune), verdict.net, verdict.outcome
    assert got == (case["successes"], case["fortune"], case["net"], case["outcome"])


@pytest.mark.parametrize("case", CASES["tokens"], ids=lambda case: case["name"])
def test_tokens(case):
    game, before = Game("Ada"), case["before"]
    (ada,) = game.ids
    done = {verb: int(n) for verb, _, n in (s.rpartition(" ") for s in case["action"].split(", "))}
    hand = Test(1, ada, Ask(Suit.CLUBS), Stage.OPEN, "", 1, fresh=done.get("spend fresh", 0))
    story = replace(
        game.story,
        pool=before["pool"],
        doom=before["doom"],
        falls=before["falls"],
        seats=(replace(game.story.seat(ada), fortune=before["held"]),),
        tests=(hand,),
    )

    def move(turn):
        if "earn" in done:
            tokens.earn(turn, ada, done["earn"])
        elif "spend doom" in done:
            tokens.pay_doom(turn, done["spend doom"])
        else:
            tokens.pay(turn, ada, Purpose.SUCCESS, sum(done.values()), done.get("borrow", 0))

    after = apply(replace(game.table, story=story), Actor("1"), 9, game.rng, move)[0].story
    held = after.seat(ada).fortune
    assert {"pool": after.pool, "doom": after.doom, "held": held, "falls": after.falls} == case[
        "after"
    ]


@pytest.mark.parametrize("case", CASES["odds"])
def test_odds(case):
    counted = odds(
        Quality(Suit(case["quality"]), case["rating"]),
        Draw.of(PACK, case["cards"]),
        case["rank"] and Opponent(rank=case["rank"]),
        low_foils=LowFoils(case["low_foils"]),
    )
    expected = {outcome: Fraction(case[outcome]) for outcome in ("success", "draw", "failure")}
    assert counted.chances(case["bought"], case["risk"]) == expected
