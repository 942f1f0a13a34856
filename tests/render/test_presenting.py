"""What is said of a move, and what presenting is handed to say it with."""

from dataclasses import replace

import pytest

from bot.render import live_messages
from bot.rules import events as e
from bot.rules.cards import Suit
from bot.rules.hands import Ask, Opponent, Play
from bot.rules.moves import answers, cast, rounds, running, spending, stage, testing
from bot.rules.sheets import Gift, Sheet
from bot.store.origin import Origin
from bot.store.store import Store
from bot.store.viewed_actions import action_views, view_entries
from tests.presenting import Presenter

NARRATOR = Origin("5000", "1", "100", 0)
PLAYER = replace(NARRATOR, person="101")
ADA, GHUL = 2, 3  # the actions that make them
CLUBS = Ask(Suit.CLUBS)


@pytest.fixture
async def do(path, rng):
    """Make a move in a story with Ada and a ghul whom nobody has met, and give what is said."""
    store = Store(path, rng)
    await store.open()
    await store.begin(NARRATOR, running.start_story, separate=False)

    async def do(origin, move, *args, note="", **options):
        return await Presenter(store).act(origin, lambda t: move(t, *args, **options), note)

    await do(PLAYER, cast.join, "Ada", (6, 6, 6, 6))
    ghul = Sheet("the ghul", (6, None, None, None), gifts=(Gift("Charnel breath", 1),), rank=2)
    await do(NARRATOR, cast.file_antagonist, ghul)
    yield do
    await store.close()


async def test_a_hand_off_says_who_is_to_do_what(do, rng):
    rng.stack("9D 10D")
    played = await do(
        PLAYER, testing.test, ADA, replace(CLUBS, opponent=Opponent()), Play.KEEP_FORTUNE
    )
    assert played.text.endswith("\nNarrator, answer Ada. <@100>")
    answered = await do(NARRATOR, answers.foil, Opponent(rank=1))
    assert answered.text.endswith("\nBack to Ada. <@101>")
    await do(NARRATOR, spending.move_tokens, e.Pile.POOL, e.Pile.DOOM, 2)
    rng.stack("2C JD")
    fell = await do(PLAYER, testing.test, ADA, CLUBS)
    assert fell.text.endswith("\nNarrator, say what happens. <@100>")


async def test_only_a_protagonists_cards_are_marked_as_earning(do, rng):
    rng.stack("2C JD", "3C QD", "4C KD")
    assert "**2♣**✦" in (await do(PLAYER, testing.test, ADA, CLUBS)).text
    contested = await do(NARRATOR, answers.contest, Opponent("the ghul", antagonist=GHUL))
    assert "Opposing hand: **3♣** · missed: Q♦" in contested.text
    alone = await do(NARRATOR, answers.test_alone, GHUL, CLUBS)
    assert "Hand: **4♣** · missed: K♦" in alone.text


async def test_a_board_lists_what_came_with_its_round_on_one_line(do):
    await do(NARRATOR, cast.set_condition, ADA, "Dazed", 1)
    await do(NARRATOR, rounds.begin, [ADA], [GHUL])

    def next_round(turn):
        cast.set_condition(turn, ADA, "Dazed", 0)
        cast.set_condition(turn, ADA, "Wounded", 2)
        stage.exit(turn, [GHUL])
        rounds.begin(turn, [ADA])

    line = "-# **Ada** no longer has Dazed · **Ada**: Wounded 2 · **the ghul** leaves the scene"
    assert line in (await do(NARRATOR, next_round)).text.splitlines()


async def test_a_board_shows_nothing_of_an_opening_action_that_the_filter_refuses(do):
    opened = await do(NARRATOR, rounds.begin, [ADA], note="Whisper")
    kept, entry = opened.done.stored, opened.done.entry

    def board(entry):
        message, entries = opened.reply.at.live, view_entries(kept, [entry])
        return "\n".join(live_messages.fresh(kept.view(), message, entries).lines)

    assert "Whisper" in board(entry)
    shown = board(replace(entry, events=(e.Prepared("the ghul", "edited"),)))  # as an import may
    assert "Round 1" in shown
    assert "Whisper" not in shown


async def test_presenting_a_public_action_is_handed_no_secret(do):
    done = (await do(NARRATOR, testing.call, {ADA: CLUBS})).done
    for secret in ("the ghul", "Charnel breath"):
        assert secret in repr(done)
        assert secret not in repr(action_views(done))


async def test_a_secret_action_has_a_view_for_its_narrator_alone(do):
    views = action_views((await do(NARRATOR, cast.add_antagonist, "the sexton", 3)).done)
    assert (views.rooms, views.here) == ({}, None)
    assert "the sexton" in repr(views.for_actor)


async def test_a_hand_whose_scene_has_become_private_still_shrinks_its_old_message(do):
    drawn = await do(PLAYER, testing.test, ADA, replace(CLUBS, opponent=Opponent(rank=1)))
    played = await do(replace(PLAYER, room="1"), testing.play, ADA)
    assert played.reply.public
    assert played.superseded == [drawn.done.entry.id]
