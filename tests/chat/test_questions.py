"""Every question is a stored request with choices, and no refusal of a form loses its text."""

import sqlite3

import pytest

from bot.rules import tokens
from bot.store import drafts
from bot.store.files import StoreError


async def act_form_with_a_hand_open(p):
    form = await p.ask(p.ada, "test")
    await p.do(p.ada, "test", quality="clubs", rank=2)
    return await p.unchanged(p.fill(p.ada, form, note="I *lunge*"), "")


async def test_a_form_refused_for_an_open_hand_keeps_its_text(p):
    refusal = await act_form_with_a_hand_open(p)
    await p.press(p.ada, refusal, "Play hand")
    await p.restart()
    again = await p.press(p.ada, refusal, "Back to my form")
    assert "lunge" in (await p.fill(p.ada, again)).text


async def test_a_form_that_cannot_open_again_gives_its_text_back(p, fight):
    await fight.open()
    form = await fight.turn(p.ada, "Act")
    await p.do(p.narrator, "round")
    quoted = await p.unchanged(p.fill(p.ada, form, note="I *lunge*"), "That round is over")
    assert quoted.text.endswith("You had typed:\n> I \\*lunge\\*")
    assert "Act" in quoted.labels


async def test_a_kept_form_whose_round_has_since_ended_gives_its_text_back(p, fight):
    await fight.open()
    form = await fight.turn(p.ada, "Act")
    p.env.bot.stopping = True
    refusal = await p.unchanged(p.fill(p.ada, form, note="I *lunge*"), "restarting")
    await p.restart()
    await p.do(p.narrator, "round")
    quoted = await p.unchanged(p.press(p.ada, refusal, "Back to my form"), "You had typed")
    assert quoted.text.endswith("You had typed:\n> I \\*lunge\\*")


async def test_a_form_outlives_its_table(p):
    form = await p.ask(p.ada, "sheet edit")
    await p.confirm(p.narrator, "table delete")
    refusal = await p.submit(p.ada, form, skills="Lore 3")
    assert "> Lore 3" in (await p.press(p.ada, refusal, "Back to my form")).text


async def test_a_form_that_cannot_be_stored_comes_back_as_text(p, monkeypatch):
    async def full(*_):
        raise StoreError from sqlite3.OperationalError("database or disk is full")

    monkeypatch.setattr(drafts, "keep", full)
    assert "> Lore 9" in (await p.edit(p.ada, skills="Lore 9")).text


async def test_a_form_sent_during_a_stop_is_kept(p):
    form = await p.ask(p.ada, "test")
    p.env.bot.stopping = True
    refusal = await p.unchanged(p.fill(p.ada, form, note="Mandrake"), "restarting")
    await p.restart()
    assert "Mandrake" in (await p.press(p.ada, refusal, "Back to my form")).fields


async def test_consent_to_a_fall_does_not_depend_on_its_label(p, monkeypatch):
    await p.do(p.narrator, "table tokens", from_="pool", to="doom", amount=7)
    asked = await p.refused(p.ada, "fortune time", "Doom would fall", amount=2)
    monkeypatch.setattr(tokens, "WARNING", "Reworded: ")
    assert "Doom falls for" in (await p.press(p.ada, asked, "borrow 1")).text


async def test_no_choice_brings_doom_down_unwarned_whatever_its_label(p):
    await p.edit(p.ada, gifts=f'"{tokens.WARNING}Ward" 2\nSight 2')
    which = await p.refused(p.ada, "fortune gift", "Which Gift", borrow=1)
    await p.do(p.narrator, "table tokens", from_="pool", to="doom", amount=7)
    warned = await p.unchanged(p.press(p.ada, which, "Ward"), "Doom would fall")
    assert "Doom falls for" in (await p.press(p.ada, warned, "borrow 1")).text


@pytest.mark.parametrize("command", ["undo", "story end", "table delete"])
async def test_a_yes_holds_only_until_the_next_action(p, command):
    asked = await p.refused(p.narrator, command, "?")
    await p.do(p.ada, "fortune time")
    again = await p.unchanged(p.press(p.narrator, asked, asked.labels[0]), "has acted since")
    before = await p.dump()
    await p.restart()
    await p.press(p.narrator, again, again.labels[0])
    assert await p.dump() != before


async def test_the_undo_under_a_departure_asks_once_play_has_gone_on(p):
    left = await p.do(p.ada, "leave")
    await p.do(p.basil, "fortune time")
    asked = await p.unchanged(p.press(p.narrator, left, "Undo"), "has acted since")
    assert "Basil" in (await p.press(p.narrator, asked, "Undo it")).text


async def test_asking_for_whom_acts_once(p):
    await p.join(p.basil, "Meeks")
    call = await p.do(p.narrator, "call", who="everyone", quality="clubs")
    asked = await p.unchanged(p.press(p.basil, call, "Draw"), "For whom")
    assert "Meeks" in (await p.press(p.basil, asked, "Meeks")).text
    await p.unchanged(p.press(p.basil, asked, "Basil"), "done already")
