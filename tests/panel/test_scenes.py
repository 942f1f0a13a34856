"""Play that is not fighting: joining, rounds with no foes, and catching up."""

import pytest

from tests.fight import field
from tests.panel.screens import text
from tests.parlour import labels

RATED = {"qualities": "6 8 9 5"}


async def test_join_with_a_new_name_alone_opens_the_sheet_form(p):
    dora = p.member("dora")
    form = await p.ask(dora, "join", name="Dora")
    assert form.fields[0] == "Dora"
    refused = await p.unchanged(p.fill(dora, form, qualities="6 8", cabal="Luck 1"), "Qualities")
    form = await p.press(dora, refused, "Back to my form")
    await p.restart()
    assert "**Dora** joins" in (await p.fill(dora, form, **RATED)).text
    table = await p.table()
    assert table.protagonists[-1].sheet.gifts[0].name == "Luck"
    assert table.story.seat(table.protagonists[-1].id).fortune == 1


async def test_join_asks_before_a_slip_makes_a_second_sheet(p):
    await p.do(p.basil, "leave")
    asked = await p.refused(p.basil, "join", "no protagonist called", name="Basl")
    assert asked.labels == ["Bring Basil", "A new protagonist"]
    form = await p.press(p.basil, asked, "A new protagonist")
    assert form.fields[0] == "Basl"
    await p.unchanged(p.fill(p.basil, form, name="Basil", **RATED), "You have a sheet called")
    await p.refused(p.cora, "join", "another player's sheet", name="Basil")


async def test_the_join_button_brings_a_seated_player_their_panel_and_an_old_one_their_sheet(p):
    opening = p.public()[1]
    assert labels(opening) == ["Join", "My turn"]
    assert "Act" in (await p.unchanged(p.press(p.ada, opening, "Join"), "already play Ada")).labels
    await p.do(p.ada, "leave")
    asked = await p.press(p.ada, opening, "Join")
    assert "**Ada** joins" in (await p.press(p.ada, asked, "Bring Ada")).text


@pytest.mark.parametrize("options", [{}, {"rank": 2}])
async def test_a_call_is_each_players_action_and_repeats_until_it_is_stopped(p, fight, options):
    p.rng.barren = True
    await p.do(p.narrator, "round")
    await p.do(p.narrator, "call", who="everyone", skill="Dodge", risk=2, **options)
    assert fight.labels == ["Draw", "My turn", "Same again", "Spend"]
    await fight.press(p.ada, "Draw")
    await fight.fill(p.basil, await fight.turn(p.basil, "Draw another way"), skill="Weaponry")
    await p.do(p.narrator, "call", who="Ada", quality="hearts")  # an aside, which does not repeat
    await fight.press(p.ada, "Draw")
    await fight.turn(p.cora, "I've posted")
    assert "Round 1 is done" in text(fight.newest)
    assert "**Cora** · posted" in text(fight.newest)
    await p.join(dora := p.member("dora"), "Dora")
    await p.look_first(False, dora)
    await fight.next_round()
    for player in (*fight.players, dora):
        await p.restart()
        await fight.press(player, "Same again")
    table = await p.table()
    drawn = [(test.ask.skill, test.ask.risk) for test in table.tests_in(table.rounds[0])]
    assert drawn == [("Dodge", 2), ("Weaponry", 2), ("Dodge", 2), ("Dodge", 2)]
    await fight.next_round(calls="Dodge")
    assert (await fight.turn(p.ada)).labels[:3] == ["Act", "I've posted", "Pass"]


async def test_a_call_in_a_fight_is_not_the_action(p, fight):
    await fight.open("the ghul: nobody")
    await p.do(p.narrator, "call", who="Ada", skill="Dodge")
    drawn = await fight.press(p.ada, "Draw")
    assert labels(drawn.panel)[:2] == ["Act", "Pass"]


async def test_cancelling_a_call_by_its_number_gives_the_turn_back(p, fight):
    await p.do(p.narrator, "round", who="Ada")
    await p.do(p.narrator, "call", who="Ada", skill="Dodge")
    await p.do(p.narrator, "cancel", who=f"#{(await p.table()).calls[0].id}")
    assert (await fight.turn(p.ada)).labels[0] == "Act"


async def test_the_form_after_a_round_with_no_foes_leads_with_results_total_and_tracks(p, fight):
    await p.do(p.narrator, "track", name="The chase", of=6)
    await p.do(p.narrator, "round")
    await p.do(p.narrator, "call", who="everyone", skill="Dodge")
    p.rng.stack("2H 3H KH", "2H QH KH")
    for player in (p.ada, p.basil):
        await fight.turn(player, "Draw: Dodge")
    await fight.turn(p.cora, "I've posted")
    form = await fight.press(p.narrator, "Next round")
    assert form.fields[0].splitlines()[:6] == [
        "(Result: Ada · Dodge succeeds with 2)",
        "(Result: Basil · Dodge succeeds with 1)",
        "(Result: Cora · posted)",
        "(In all: 3 successes)",
        "The chase: 0 (track at 0 of 6)",
        "Ada: 0",
    ]
    await p.fill(p.narrator, form, damage=form.fields[0].replace("chase: 0", "chase: 3"))
    assert (await p.table()).tracks[0].count == 3


@pytest.mark.parametrize(("typed", "met"), [("", []), ("the ghul: everyone (Dodge)", ["the ghul"])])
@pytest.mark.parametrize("gap", ["\n", ""])
async def test_the_first_attacks_form_lists_the_file_and_brings_nobody_on(
    p, fight, typed, met, gap
):
    form = await p.ask(p.narrator, "round", plan=True)
    assert field(form, "Attacks") == "(On file: the ghul, a thug)\n"
    assert "the ghul: everyone (Dodge)" in form.modal["components"][0]["description"]
    await p.fill(p.narrator, form, attacks=field(form, "Attacks").strip() + gap + typed)
    assert [foe.name for foe in (await p.table()).antagonists if foe.known] == met


async def test_a_raised_risk_does_not_read_as_a_new_attack(p, fight):
    await fight.open()
    raised = await fight.spend(p.narrator, "Risk +1", "Ada against")
    assert raised.text.splitlines()[:2] == [
        "The narrator raises the Risk for Ada: 1 Doom returns to the pool.",
        "**Ada** now needs 2 successes against the ghul (Risk 2).",
    ]


async def test_catching_up_has_dark_gifts_and_foes_wounds(p, fight):
    await fight.open()
    await fight.first_turns()
    await fight.spend(p.narrator, "Charnel breath")
    await fight.next_round(damage="the ghul: 2")
    missed = (await p.ask(p.ada, "my turns")).text
    assert "the ghul used Charnel breath" in missed
    assert "**the ghul**: Wounded 2" in missed


@pytest.mark.parametrize("how", ["taken out", "handed over"])
async def test_catching_up_tells_a_player_who_lost_their_seat(p, how):
    await p.do(p.ada, "test", quality="clubs")
    if how == "taken out":
        await p.do(p.narrator, "leave", as_="Ada")
    else:
        await p.do(p.narrator, "table player", who="Ada", user=p.basil)
    await p.do(p.cora, "test", quality="hearts")
    news = "leaves the table" if how == "taken out" else "is now played by"
    here = await p.ask(p.ada, "my turns")
    assert news in here.text
    assert "Cora" in here.text
    assert "Join" in here.labels
    elsewhere = await p.ask(p.ada, "my turns", at=p.guild.create_text_channel("hall"))
    assert news in elsewhere.text
    assert "Cora" not in elsewhere.text
