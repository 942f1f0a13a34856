"""An attack that the narrator planned stays planned until the narrator changes it."""

import pytest

from tests.fight import field

PLAN = "the ghul: Ada (Dodge)"


async def attacked(p):
    table = await p.table()
    return [table.protagonist(each.who).name for each in table.awaited if not each.hand]


async def go_away(p, how):
    if how == "my away":
        await p.ask(p.ada, "my away")
    else:
        await p.do(p.narrator, "table player", who="Ada", away=True)


@pytest.mark.parametrize("how", ["my away", "marked"])
@pytest.mark.parametrize("plan", [PLAN, "the ghul: everyone (Dodge)"])
@pytest.mark.parametrize("rounds_missed", [0, 2])
@pytest.mark.parametrize("turn", ["test", "form"])
async def test_going_away_and_then_acting_brings_the_attacks_back(
    p, fight, how, plan, rounds_missed, turn
):
    await fight.open(plan)
    await go_away(p, how)
    for _ in range(rounds_missed):
        await p.do(p.narrator, "round")
    assert "Ada" not in await attacked(p)
    if turn == "test":
        await p.do(p.ada, "test", skill="Weaponry", play="keep-fortune")
    else:
        await fight.act(p.ada)
    assert (await attacked(p)).count("Ada") == 1
    assert "Ada (to defend)" in fight.newest.content
    await fight.turn(p.ada, "Defend:")
    assert "Ada defends" in fight.newest.content
    await p.do(p.ada, "test", skill="Weaponry", play="keep-fortune")
    assert "Ada" not in await attacked(p)


async def test_a_round_that_finished_without_her_waits_for_her_defence(p, fight):
    await fight.open(PLAN, who="Ada, Basil")
    await go_away(p, "my away")
    await fight.turn(p.basil, "Pass")
    await p.do(p.ada, "test", skill="Weaponry", play="keep-fortune")
    assert "Next round" not in fight.labels
    await fight.turn(p.ada, "Defend:")
    assert "Round 1 is done" in fight.newest.content


@pytest.mark.parametrize("by_form", [False, True])
async def test_an_attack_on_one_who_is_away_waits_for_her_and_holds_nobody_up(p, fight, by_form):
    await fight.open(f"{PLAN}\nthug 1: Ada, Basil (Dodge)")
    await go_away(p, "my away")
    for _ in range(3):
        form = await fight.next_form()
        assert field(form, "Attacks") == f"{PLAN}\nthug 1: Ada, Basil (Dodge)"
        board = await (p.fill(p.narrator, form) if by_form else p.do(p.narrator, "round"))
        assert board.pings == {p.basil.id, p.cora.id}
        assert await attacked(p) == ["Basil"]
    await p.ask(p.ada, "my away")
    await p.do(p.narrator, "round")
    assert await attacked(p) == ["Ada", "Ada", "Basil"]


async def test_changing_its_defence_does_not_bring_her_back_and_nobody_ends_it(p, fight):
    await fight.open(PLAN)
    await go_away(p, "my away")
    board = await p.fill(p.narrator, await fight.next_form(), attacks="the ghul: Ada (clubs)")
    assert p.ada.id not in board.pings
    form = await fight.next_form()
    assert field(form, "Attacks") == "the ghul: Ada (clubs)"
    await p.fill(p.narrator, form, attacks="the ghul: nobody")
    await p.do(p.ada, "test", skill="Weaponry", play="keep-fortune")
    assert await attacked(p) == []


async def test_a_cancelled_attack_is_off_for_this_round_alone(p, fight):
    await fight.open(PLAN)
    await p.do(p.narrator, "cancel", who="Ada")
    await p.do(p.ada, "test", skill="Weaponry", play="keep-fortune")
    assert await attacked(p) == []
    assert field(await fight.next_form(), "Attacks") == PLAN


async def test_cancelling_an_attack_and_calling_it_anew_changes_it(p, fight):
    await fight.open(PLAN)
    await p.do(p.narrator, "cancel", who="Ada")
    await p.do(p.narrator, "call", who="Ada", quality="hearts", against="the ghul")
    assert field(await fight.next_form(), "Attacks") == "the ghul: Ada (hearts)"


async def test_the_attack_of_a_foe_who_has_left_does_not_come_back(p, fight):
    await fight.open(PLAN)
    await go_away(p, "my away")
    await p.do(p.narrator, "antagonist exit", name="the ghul")
    await p.do(p.ada, "test", skill="Weaponry", play="keep-fortune")
    assert await attacked(p) == []


@pytest.mark.parametrize("how", ["my away", "marked"])
async def test_acting_and_then_going_away_and_coming_back_dodges_nothing(p, fight, how):
    board = await fight.open(PLAN)
    await p.do(p.ada, "test", skill="Weaponry", against="the ghul", play="keep-fortune")
    await go_away(p, how)
    assert "defence: lapsed" in p.text_now(board)
    if how == "my away":
        assert "Round 1** waits for you" in (await p.ask(p.ada, "my away")).text
    else:
        await p.do(p.narrator, "table player", who="Ada", away=False)
    assert await attacked(p) == ["Ada"]


async def test_leaving_and_joining_again_dodges_nothing(p, fight):
    await fight.open(PLAN)
    await p.do(p.ada, "leave")
    await p.do(p.ada, "join", name="Ada")
    await p.do(p.ada, "test", skill="Weaponry", play="keep-fortune")
    assert await attacked(p) == ["Ada"]
