import pytest

from bot.render.markup import size
from bot.rules import limits
from tests.chat.test_limits import long
from tests.parlour import labels, readable


@pytest.fixture
async def p(p):
    for player in (p.ada, p.basil, p.cora):
        await p.edit(player, skills="Weaponry 2 clubs\nDodge 1 spades", last="2/3")
    await p.prepare("the ghul", 3)
    await p.prepare("a thug", 1)
    await p.look_first(False, *players(p))
    return p


def players(p):
    return p.ada, p.basil, p.cora


async def fight(p, **options):
    return await p.do(p.narrator, "round", **{"against": "the ghul", "defend": "Dodge"} | options)


async def turn(p, player, board, label):
    return await p.press(player, await p.press(player, board, "My turn"), label)


async def act(p, player, board, **choices):
    return await p.fill(player, await turn(p, player, board, "Act"), **choices)


async def test_the_board_says_who_is_out_and_works_for_whoever_presses(p):
    await p.look_first(True, p.ada)
    board = await fight(p, note="It unfolds")
    assert board.labels == ["My turn", "Same again", "Spend"]
    assert board.pings == {each.id for each in players(p)}
    posted, panel = len(p.public()), await p.press(p.ada, board, "My turn")
    await p.press(p.ada, panel, "Pass")
    assert len(p.public()) == posted
    assert "**Ada** · passed · to defend" in p.text_now(board)
    await p.unchanged(p.press(p.ada, panel, "Pass"), "has had a turn")
    drawn = await p.press(p.ada, panel, "Defend:")
    assert "It unfolds" not in drawn.text
    assert p.ada.mention in p.text_now(board)
    await p.press(p.ada, drawn.panel, "Play hand")
    assert p.ada.mention not in p.text_now(board)
    await p.unchanged(p.press(p.ada, panel, "Defend:"), "no longer waiting")
    stranger = await p.unchanged(p.press(p.member("stranger"), board, "My turn"), "no protagonist")
    assert stranger.labels == ["Join"]
    await p.do(p.basil, "test", quality="hearts")
    assert "**Basil** · Hearts: " in p.text_now(board)
    whom = await turn(p, p.narrator, board, "Act for a player")
    assert whom.labels == ["Act for Ada", "Act for Basil", "Act for Cora", "Back"]
    coras = await p.press(p.narrator, whom, "Cora")
    assert "A narrator acted for Cora" in (await p.press(p.narrator, coras, "Defend:")).text


async def test_the_form_is_set_to_the_last_choices_and_same_again_plays_the_same_way(p):
    await p.look_first(True, p.ada)
    await p.do(p.narrator, "antagonist enter", name="a thug", count=2)
    board = await fight(p, against="the ghul, thugs", who="Ada")
    panel = await p.press(p.ada, board, "My turn")
    drawn = await act(p, p.ada, board, skill="Dodge", opponent="thug 2", note="Ha")
    assert "Dodge has" in drawn.text and "against thug 2" in drawn.text
    held = await p.unchanged(p.press(p.ada, panel, "Defend: the ghul"), "still holds")
    await p.press(p.ada, held, "Play hand")
    board = await p.do(p.narrator, "round")
    form = await turn(p, p.ada, board, "Act")
    again = await p.press(p.ada, board, "Same again")
    assert "Dodge has" in again.text and "against thug 2" in again.text
    assert "Play hand" in labels(again.panel)
    assert "Ha”" not in again.text
    await p.unchanged(p.fill(p.ada, form), "has had a turn")
    chosen = [
        option["label"].split()[:2]
        for field in form.modal["components"][:2]
        for option in field["component"]["options"]
        if option.get("default")
    ]
    assert (chosen[0][0], chosen[1]) == ("Dodge", ["thug", "2"])
    await p.do(p.ada, "play")
    await p.do(p.narrator, "antagonist exit", name="thug 2")
    board = await p.do(p.narrator, "round")
    panel = await p.unchanged(p.press(p.ada, board, "Same again"), "last action is gone")
    assert "Act" in panel.labels
    assert not [label for label in panel.labels if "Same again" in label]


async def test_test_with_no_options_offers_the_form(p):
    await p.edit(p.ada, skills="Riding 3")
    form = await p.ask(p.ada, "test")
    question = await p.unchanged(p.fill(p.ada, form, note="Away!"), "Which Quality is Riding")
    await p.restart()
    drawn = await p.press(p.ada, question, "Hearts ♥\ufe0e 6")
    assert "Testing Riding\n*“Away!”*\n-# Hearts ♥ 6" in drawn.text
    assert len((await p.table()).tests[0].hand) == 5


async def test_calls_join_the_round_and_attacks_repeat_until_their_foe_leaves(p):
    await p.do(p.narrator, "antagonist enter", name="a thug", count=1)
    board = await fight(p, who="Ada")
    await p.do(p.narrator, "call", who="Ada", skill="Weaponry", against="thug 1", doom=1)
    assert "to defend twice" in p.text_now(board)
    assert "**thug 1** (rank 1) → Ada (Weaponry, Risk 2)" in p.text_now(board)
    await turn(p, p.ada, board, "Pass")
    for foe in ("the ghul", "thug 1"):
        await turn(p, p.ada, board, f"Defend: {foe}")
    defended, report = p.public()[-2:]
    assert (defended.content.count("Ada defends"), defended.ping_user_ids) == (2, [])
    assert set(report.ping_user_ids) == {p.narrator.id}
    board = await p.fill(p.narrator, await p.press(p.narrator, report, "Next round"))
    assert "→ Ada (Dodge)\n**thug 1** (rank 1) → Ada (Weaponry)\n" in board.text
    await p.unchanged(p.press(p.narrator, report, "Next round"), "round is over")
    early = await p.press(p.narrator, await p.ask(p.narrator, "status"), "Next round")
    last = await p.fill(p.narrator, early, foes="the ghul")
    assert (labels(p.now_showing(board)), "is over" in p.text_now(board)) == ([], True)
    assert [test.ask.opponent.name for test in (await p.table()).awaited] == ["thug 1"]
    assert "**the ghul** (rank" not in last.text
    undone = await p.confirm(p.narrator, "undo")
    assert "undone" in p.text_now(last)
    assert "is over" not in p.text_now(board)
    assert "Defend: the ghul (Dodge)" in (await p.press(p.ada, undone, "My turn")).labels
    assert len((await p.table()).awaited) == 2


@pytest.mark.parametrize(
    ("typed", "usual"),
    [
        ("Ada: 1 Stunned", "Wounded"),
        ("Ada: 1 Hurt\nCora: 1 Cold", "Hurt"),
        ("everyone: 1 Cut", "Cut"),
    ],
)
async def test_the_damage_form_comes_with_the_tables_word_for_damage(p, typed, usual):
    async def form():
        return await p.press(p.narrator, await p.ask(p.narrator, "status"), "Next round")

    await fight(p)
    await p.press(p.narrator, await p.fill(p.narrator, await form(), damage=typed), "Apply it")
    assert (await form()).fields[1] == usual


async def attacked_next(p):
    await p.do(p.narrator, "round")
    table = await p.table()
    return [table.protagonist(test.who).name for test in table.awaited]


async def test_an_attack_on_one_never_spreads_to_all(p):
    await p.do(p.narrator, "round", against="the ghul")
    await p.do(p.narrator, "call", who="Ada", skill="Dodge", against="the ghul")
    for _ in range(3):
        assert await attacked_next(p) == ["Ada"]


async def test_an_attack_on_all_comes_again_to_whoever_was_let_off(p):
    await fight(p)
    await p.do(p.narrator, "cancel", who="Ada")
    away = await p.do(p.narrator, "table player", who="Basil", away=True)
    assert "Basil is out of round 1" in away.text
    await p.do(p.narrator, "table player", who="Basil", away=False)
    assert await attacked_next(p) == ["Ada", "Basil", "Cora"]
    await p.do(p.narrator, "cancel", who="everyone")
    assert await attacked_next(p) == ["Ada", "Basil", "Cora"]


async def test_a_lone_defence_that_is_cancelled_comes_again_unless_replaced(p):
    await fight(p, who="Ada")
    await p.do(p.narrator, "cancel", who="Ada")
    assert await attacked_next(p) == ["Ada"]
    await p.do(p.narrator, "cancel", who="Ada")
    await p.do(p.narrator, "call", who="Ada", skill="Weaponry", against="the ghul")
    assert await attacked_next(p) == ["Ada"]


async def test_my_turns_offers_only_what_is_left_to_do(p):
    board = await fight(p)
    await turn(p, p.basil, board, "Pass")
    assert (await p.ask(p.basil, "my turns")).labels == [
        "Defend: the ghul (Dodge)",
        "Defend another way",
        "Spend",
        "Look first: off",
    ]


async def test_a_defence_that_the_sheets_lack_may_name_its_quality(p):
    await fight(p, defend="Parry hearts")
    assert {(t.ask.skill, t.ask.suit) for t in (await p.table()).awaited} == {("Parry", "hearts")}


async def test_a_count_of_foes_is_never_dropped(p):
    await p.refused(p.narrator, "round", "has a count", against="the ghul, 3 thugs")
    await p.do(p.narrator, "antagonist enter", name="a thug", count=3)
    await p.refused(p.narrator, "round", "has a count", against="two thugs")
    assert "thug 3" in (await p.do(p.narrator, "round", against="3 thugs")).text


async def test_the_damage_form_shows_the_margins(p):
    board = await fight(p, who="Ada")
    p.rng.stack("2C 3C KH QH", "2H 3H 4H", "KD QD JD", "AS KS 5H")
    await act(p, p.ada, board)
    await turn(p, p.ada, board, "Defend:")
    form = await p.press(p.narrator, p.public()[-1], "Next round")
    assert form.fields[0].splitlines() == [
        "Ada: 0 (defence lost by 2 to the ghul)",
        "the ghul: 0 (lost by 2 to Ada)",
    ]
    marked = await p.fill(p.narrator, form, damage=form.fields[0].replace("0", "1", 1))
    assert (marked.text.count("Wounded 1"), "Wounded 2" in marked.text) == (2, False)


async def test_a_round_with_no_foes_is_everyone_post(p):
    await p.ask(p.cora, "my away")
    board = await p.do(p.narrator, "round")
    assert board.pings == {p.ada.id, p.basil.id}
    assert "Away, so skipped: Cora" in board.text
    panel = await p.press(p.ada, board, "My turn")
    assert panel.labels == ["Act", "I've posted", "Pass", "Spend", "Look first: off"]
    await p.press(p.ada, panel, "I've posted")
    await p.do(p.basil, "leave")
    assert readable(p.public()[-1].content).startswith(f"**Round 1 is done.** {p.narrator.mention}")
    await p.do(p.narrator, "round", end=True)
    assert (await p.table()).rounds == ()


async def test_a_round_follows_those_who_come_and_go(p):
    board = await fight(p)
    assert not (await p.do(p.narrator, "table player", who="Cora", away=True)).pings
    assert "Cora" not in p.text_now(board)
    await p.do(p.narrator, "table player", who="Basil", user=p.ada)
    assert set(p.now_showing(board).ping_user_ids) == {p.ada.id}
    second = await p.do(p.narrator, "round")
    assert (second.pings, "Round 1 was not finished" in second.text) == ({p.ada.id}, True)
    await act(p, p.cora, second)
    third = await p.do(p.narrator, "round")
    assert "**Cora** · to act · to defend" in third.text
    await p.look_first(True, p.cora)
    drawn = await turn(p, p.cora, third, "Defend:")
    assert not (await p.do(p.narrator, "antagonist exit", name="ghul")).pings
    assert not [label for label in (await p.my_turn(p.ada)).labels if "Defend" in label]
    assert not (await p.do(p.narrator, "round", end=True)).pings
    await p.press(p.cora, drawn.panel, "Play hand")
    assert set(p.public()[-1].ping_user_ids) == {p.narrator.id}


async def test_going_away_offers_what_already_waits(p):
    await p.do(p.narrator, "call", who="Cora", quality="clubs")
    assert "Pass: Corpus" in (await p.ask(p.cora, "my away")).labels


async def test_two_threads_hold_rounds_at_once(p):
    crypt, attic = await p.thread("crypt"), await p.thread("attic")
    one = await fight(p, at=crypt, who="Ada")
    two = await fight(p, at=attic, who="Basil", against="a thug")
    await turn(p, p.ada, one, "Pass")
    await turn(p, p.ada, one, "Defend:")
    assert "Round 1 is done" in p.public(crypt)[-1].content
    assert p.text_now(two) == two.text
    assert "ghul" not in two.text
    await p.do(p.narrator, "call", who="Basil", quality="clubs")
    turns = await p.ask(p.basil, "my turns")
    assert turns.labels[:2] == ["1: Act", "1: Defend: a thug (Dodge)"]
    assert {"2: Draw: Corpus", "2: Pass: Corpus"} <= set(turns.labels)
    await p.do(p.narrator, "round", at=crypt)
    assert [(r.number, len(r.foes)) for r in (await p.table()).rounds] == [(1, 1), (2, 1)]


async def test_a_lost_board_harms_nothing(p):
    board = await fight(p, who="Ada")
    p.env.backend.delete_message(p.channel.id, board.posted.id)
    await p.press(p.ada, await p.ask(p.ada, "status"), "Pass")
    p.env.inject_error("PATCH", "/channels/*/messages/*", status=403, code=50001, times=None)
    await p.press(p.ada, await p.ask(p.ada, "status"), "Defend:")
    assert labels(p.public()[-1]) == ["My turn", "Next round", "End fight", "Spend"]


async def test_reminders_and_my_turns_know_of_rounds(p):
    board = await fight(p)
    await turn(p, p.ada, board, "Pass")
    await turn(p, p.ada, board, "Defend:")
    assert "Nothing on this server" in (await p.ask(p.ada, "my turns")).text
    (first,) = await p.wait(48)
    assert set(first.ping_user_ids) == {p.basil.id, p.cora.id}
    (second,) = await p.wait(48)
    assert set(second.ping_user_ids) == {p.narrator.id}
    assert "End fight" in (await p.press(p.narrator, second, "My turn")).labels
    await turn(p, p.basil, first, "Pass")
    await turn(p, p.basil, first, "Defend:")
    elsewhere = p.guild.create_text_channel("elsewhere")
    turns = await p.ask(p.cora, "my turns", at=elsewhere)
    assert (await p.fill(p.cora, await p.press(p.cora, turns, "Act"))).private
    await p.press(p.cora, turns, "Defend:")
    assert p.public(elsewhere) == []
    assert "Round 1 is done" in p.public()[-1].content
    assert "Next round" in (await p.ask(p.narrator, "my turns")).labels
    assert [len(await p.wait(48)) for _ in range(2)] == [1, 0]


async def test_a_round_moves_with_an_export(p):
    await turn(p, p.ada, await fight(p, at=await p.thread("crypt")), "Pass")
    there = p.guild.create_text_channel("there")
    await p.ask(p.narrator, "table import", at=there, file=("t.json", await p.export()))
    assert "**Ada** · passed" in there.last_message.content
    assert "Ada defends" in (await turn(p, p.ada, p.public(there)[-1], "Defend:")).text


async def test_tracks_show_in_status_and_on_the_board(p):
    board = await fight(p)
    await p.do(p.narrator, "track", name="The ritual", of=3)
    assert "0 → 3 of 3, and is full" in (await p.do(p.narrator, "track", name="ritual", add=3)).text
    asked = await p.refused(p.narrator, "track", "or a new one", name="rit", add=-1)
    await p.press(p.narrator, asked, "The ritual")
    for shown in (p.text_now(board), (await p.ask(p.ada, "status")).text):
        assert "The ritual **2** of 3" in shown
    await p.do(p.narrator, "track", name="rit", remove=True)
    assert "ritual" not in p.text_now(board)


async def test_a_board_for_twelve_and_twelve_fits(bare):
    p, names = bare, [long(n) for n in range(limits.PROTAGONISTS)]
    await p.do(p.narrator, "story start")
    seated = [p.member(f"p{n}") for n in range(limits.PROTAGONISTS)]
    for player, name in zip(seated, names, strict=True):
        await p.join(player, name)
    await p.look_first(False, *seated)
    await p.prepare(long(20), 20)
    await p.do(p.narrator, "antagonist enter", name=long(20), count=12)
    foes = ", ".join(each.name for each in (await p.table()).antagonists[1:])
    board = await fight(p, against=foes, defend="clubs", note="*" * limits.NOTE)
    for n in range(3):
        for who in ("everyone", foes):
            await p.do(p.narrator, "condition", who=who, name="=" + long(30 + n), level=20)
    shown = [board.text, p.text_now(board)]
    for player in seated:
        await act(p, player, board)
        shown.append(p.text_now(board))
        for _ in range(12):
            panel = await p.press(player, board, "My turn")
            await p.press(player, panel, panel.labels[0])
    report = p.public()[-1]
    form = await p.press(p.narrator, report, "Next round")
    shown.append(
        (await p.fill(p.narrator, form, damage=form.fields[0].replace(": 0", ": -1"))).text
    )
    for text in shown:
        assert size(text) <= 2000
        assert (sum(line.startswith("**") for line in text.splitlines()), "Foes: " in text) == (
            12,
            True,
        )
        assert "12**" in text
    assert len(report.content.splitlines()) == 14
