import ast
import sys
from dataclasses import replace
from pathlib import Path

import pytest

import bot.rules
from bot.rules import events as e
from bot.rules.cards import PACK, Suit, draw
from bot.rules.errors import RuleError
from bot.rules.events import Drew, Pile, Purpose
from bot.rules.hands import Ask, Opponent, Play, Stage
from bot.rules.moves import answers, cast, running, spending, testing
from bot.rules.sheets import Gift
from tests.helpers import Game, Stacked, cards

STATIC = Ask(Suit.CLUBS)
OPPOSED = Ask(Suit.CLUBS, opponent=Opponent(rank=1))


@pytest.fixture
def game():
    return Game("Ada", "Basil", "Cora")


@pytest.fixture
def ada(game):
    return game.ids[0]


def test_the_rules_import_only_the_standard_library():
    modules = {
        module
        for file in Path(bot.rules.__file__).parent.rglob("*.py")
        for node in ast.walk(ast.parse(file.read_text("utf-8")))
        if isinstance(node, ast.Import | ast.ImportFrom)
        for module in ([node.module] if hasattr(node, "module") else [n.name for n in node.names])
    }
    outside = {m for m in modules if m.split(".")[0] not in sys.stdlib_module_names}
    assert {".".join(module.split(".")[:2]) for module in outside} == {"bot.rules"}


def test_a_deck_that_runs_out_is_refilled_but_for_the_open_hand():
    drawn, deck = draw(cards("2C 3C"), 3, Stacked(), held=cards("AS"))
    assert {"2C", "3C"} < set(drawn)
    assert set(deck) == set(PACK) - set(drawn) - {"AS"}


def test_a_draw_records_what_was_left_and_what_would_have_served(game, ada):
    game.rng.stack("2H KH")
    assert Drew(ada, cards("2H KH"), hits=1, left=52, good=28) in game.do(testing.test, ada, STATIC)


@pytest.mark.parametrize(("level", "extra", "size"), [(0, 0, 2), (5, 11, 12), (0, -5, 1)])
def test_hand_size(game, ada, level, extra, size):
    game.do(testing.test, ada, Ask(Suit.CLUBS, level=level, extra=extra))
    assert len(game.story.open_test(ada).hand) == size


def test_a_shuffle_closes_a_static_hand_and_leaves_out_an_opposed_one(game, ada):
    game.do(testing.test, ada, STATIC)
    game.do(spending.shuffle_with_fortune, ada)
    assert (game.story.open_test(ada), game.story.seat(ada).deck) == (None, PACK)
    game.do(testing.test, ada, STATIC)
    game.do(testing.test, ada, OPPOSED)
    game.do(spending.shuffle_with_fortune, ada, borrow=1)
    assert set(PACK) - set(game.story.seat(ada).deck) == set(game.story.open_test(ada).hand)


def test_an_opposed_hand_must_be_played_before_the_next_draw(game, ada):
    game.do(testing.test, ada, OPPOSED)
    with pytest.raises(RuleError, match="Play it first"):
        game.do(testing.test, ada, STATIC)


def test_other_spending_takes_older_tokens_first(game, ada):
    game.rng.stack("2C KH")
    game.do(testing.test, ada, STATIC)
    game.do(spending.spend_fortune, ada, Purpose.TIME)
    assert game.tokens(ada) == (8, 4, 1)
    game.do(testing.buy, ada)
    assert game.tokens(ada) == (9, 4, 0)


def test_a_fresh_token_spent_on_anything_else_becomes_doom(game, ada):
    game.rng.stack("2C KH")
    game.do(testing.test, ada, STATIC)
    game.do(spending.spend_fortune, ada, Purpose.TIME, 2)
    assert game.tokens(ada) == (8, 5, 0)
    assert game.story.open_test(ada).fresh == 0


def test_fortune_is_fresh_only_for_the_test_that_earned_it(game, ada):
    game.rng.stack("2C KH", "QH JH")
    game.do(testing.test, ada, STATIC)
    game.do(testing.test, ada, STATIC)
    game.do(testing.buy, ada)
    assert game.tokens(ada) == (8, 4, 1)


def test_spending_the_fresh_token_does_not_take_a_fall_back(game, ada):
    game.do(spending.move_tokens, Pile.POOL, Pile.DOOM, 8)
    game.rng.stack("2C KH")
    game.do(testing.test, ada, STATIC, Play.SPEND_FORTUNE)
    assert (*game.tokens(ada), game.story.falls) == (12, 0, 1, 1)


def test_a_gift_can_be_borrowed_whole_and_nothing_more_is_owed(game, ada):
    with pytest.raises(RuleError, match="can lend 5"):
        game.do(spending.spend_fortune, ada, Purpose.TIME, 9, 9)
    game.do(spending.use_gift, ada, Gift("Sight", 9), 9)
    assert (*game.tokens(ada), game.story.falls) == (12, 0, 1, 1)


def test_leaving_keeps_the_total_and_the_place(game, ada):
    game.do(testing.test, ada, replace(OPPOSED, suit=Suit.HEARTS))
    deck = game.story.seat(ada).deck
    (dropped,) = e.tests_in(game.do(cast.leave, ada))
    assert dropped.stage is Stage.VOID
    assert game.tokens(ada) == (10, 3, 0)
    for number in range(9):
        game.do(cast.join, f"Extra {number}", (2, 2, 2, 2))
    with pytest.raises(RuleError, match="All 12 places"):
        game.do(cast.join, "One more", (2, 2, 2, 2))
    game.do(cast.join, "ada", (7, 7, 7, 7), by="1")
    assert game.tokens(ada) == (37, 12, 0)
    assert game.story.seat(ada).deck == deck


def test_a_new_story_deals_afresh_and_keeps_sheets(game, ada):
    game.do(cast.edit, ada, replace(game.table.protagonist(ada).sheet, grit=3))
    game.do(spending.use_gift, ada, Gift("Sight", 9), 9)
    game.do(testing.test, ada, STATIC)
    game.do(running.end_story)
    game.do(running.start_story)
    assert (*game.tokens(ada), game.story.falls, game.story.tests) == (9, 3, 1, 0, ())
    assert game.story.seat(ada).deck == PACK
    assert game.table.protagonist(ada).sheet.grit == 3


def test_a_test_keeps_the_rating_it_was_drawn_with(game, ada):
    game.do(cast.edit, ada, replace(game.table.protagonist(ada).sheet, grit=1))
    game.rng.stack("9H KH", "8H")
    game.do(testing.test, ada, STATIC)
    game.do(cast.edit, ada, replace(game.table.protagonist(ada).sheet, ratings=(14,) * 4))
    game.do(spending.buy_card, ada)
    assert game.story.open_test(ada).verdict.net == 0


def test_foil_answers_the_latest_static_test_even_once_played(game, ada):
    game.do(testing.test, ada, STATIC, Play.KEEP_FORTUNE)
    with pytest.raises(RuleError, match="No hand is waiting"):
        game.do(answers.foil, Opponent(rank=2), scene="another")
    (answered,) = e.tests_in(game.do(answers.foil, Opponent(rank=2)))
    assert len(answered.answer) == 2


def test_the_state_does_not_grow_with_play(game, ada):
    for _ in range(60):
        game.do(testing.test, ada, OPPOSED, Play.KEEP_FORTUNE)
    assert len(game.story.tests) == 1


def test_five_calls_may_be_pending(game, ada):
    for _ in range(5):
        game.do(testing.call, {ada: STATIC})
    with pytest.raises(RuleError, match="already has 5 calls"):
        game.do(testing.call, {ada: STATIC})
