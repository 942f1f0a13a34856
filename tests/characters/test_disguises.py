"""Any foe can wear a name, and only Unmask connects the two."""

import re

import pytest

from tests.helpers import FIXTURES
from tests.parlour import readable
from tests.players_eye import posted, what_a_player_can_look_up

CRANE, DOCTOR = "Dr Crane", "the Plague Doctor"


@pytest.fixture
async def p(p):
    await p.prepare(CRANE, 4, qualities="clubs 9", gifts="Miasma 1")
    await p.prepare("Changeling", 2)
    return p


async def mask(p, name=CRANE, as_=DOCTOR, **options):
    return (await p.apart(p.narrator, "antagonist enter", name=name, as_=as_, **options))[0]


async def staged(p):
    return (await p.suggested(p.ada, "test", "against"))[1:]


async def meet(p, how):
    """Let the players meet him, wounded, as himself."""
    if how != "new":
        await p.do(p.narrator, "condition", who=CRANE, name="Wounded", level=1)
    if how == "left":
        await p.do(p.narrator, "antagonist exit", name=CRANE)


@pytest.mark.parametrize(
    ("how", "count"),
    [("new", {}), ("new", {"count": 1}), ("left", {}), ("left", {"count": 1}), ("still here", {})],
)
async def test_a_disguise_tells_nothing_until_it_is_unmasked_and_then_loses_nothing(p, how, count):
    await meet(p, how)
    since, before = len(p.public()), await staged(p)
    aside = await mask(p, **count)
    assert f"**{DOCTOR}** is **{CRANE}**" in aside.text
    assert p.public()[-1].content == f"**{DOCTOR}** enters."
    assert await staged(p) == [*before, DOCTOR]
    if how == "still here":  # or else his name would be asked about
        await p.apart(p.narrator, "antagonist exit", name=f"={CRANE}")
        since = len(p.public()) - 1
    _, board = await p.apart(p.narrator, "round", against=CRANE, defend="clubs")
    assert set(board.ping_user_ids) == {p.ada.id, p.basil.id, p.cora.id}
    await p.apart(p.narrator, "condition", who="crane", name="Wounded", add=2)
    await p.apart(p.narrator, "doom gift", who=CRANE)
    await p.apart(p.narrator, "call", who="Ada", quality="hearts", against=CRANE)
    await p.do(p.basil, "test", quality="clubs", against="plague", play="keep-fortune")
    for each in p.public()[since + 1 :]:
        assert "Crane" not in each.content + str(p.options_under(each))
    assert f"**{DOCTOR}** (rank 4, Wounded 2)" in p.public()[since + 1].content

    await p.restart()
    told = await p.press(p.narrator, await p.ask(p.narrator, "antagonist list"), "Unmask")
    assert told.text.startswith(f"**Unmasked!** {DOCTOR} is really **{CRANE}**")
    board, call = (readable(p.public()[since + n].content) for n in (1, 4))
    assert f"**{DOCTOR}** (rank 4, Wounded {2 if how == 'new' else 3}) → all" in board
    assert "Miasma" in board
    assert CRANE not in board + call
    status = (await p.ask(p.ada, "status")).text.split("Last action")[0]
    assert f"**{CRANE}** · Wounded {2 if how == 'new' else 3}" in status
    assert DOCTOR not in status
    assert await staged(p) == [CRANE]
    panel = await p.press(p.cora, p.public()[-1], "My turn")
    assert CRANE in (await p.press(p.cora, panel, f"Defend: {CRANE}")).text
    await p.unchanged(p.press(p.narrator, aside, "Unmask"), "no longer a disguise")
    again = (await p.do(p.narrator, "round")).text
    assert (f"**{CRANE}**" in again, "→ all" in again, DOCTOR in again) == (True, True, False)


@pytest.mark.parametrize("how", ["new", "left", "still here"])
@pytest.mark.parametrize("as_", [{}, {"as_": "dr crane"}])
async def test_entering_under_the_true_name_asks_and_says_what_players_learn(p, how, as_):
    await meet(p, how)
    await mask(p)
    asked = await p.refused(p.narrator, "antagonist enter", "they learn", name=CRANE, **as_)
    await p.unchanged(p.press(p.ada, asked, "Unmask"), "nothing changed")
    assert "is really" in (await p.press(p.narrator, asked, "Unmask")).text
    assert await staged(p) == [CRANE]
    await p.confirm(p.narrator, "undo")
    assert DOCTOR in await staged(p)


async def test_one_first_met_in_disguise_can_appear_as_himself_and_under_a_third_name(p):
    doctor = await mask(p)
    await p.do(p.narrator, "condition", who=DOCTOR, name="Burnt", level=1)
    await p.apart(p.narrator, "antagonist exit", name=CRANE)
    asked = await p.refused(p.narrator, "antagonist enter", "Which name", name=CRANE)
    assert (await p.press(p.narrator, asked, "as someone else")).text == f"**{CRANE}** enters."
    beggar = await mask(p, as_="a beggar")
    assert "Burnt" not in (await p.ask(p.ada, "status")).text
    await p.press(p.narrator, beggar, "Unmask")
    assert (await staged(p), "Burnt" in (await p.ask(p.ada, "status")).text) == ([CRANE], False)
    await p.press(p.narrator, doctor, "Unmask")
    assert f"**{CRANE}** · Burnt 1" in (await p.ask(p.ada, "status")).text
    assert [each.name for each in (await p.table()).antagonists] == [CRANE, "Changeling"]


async def test_a_disguise_outlasts_its_exit_with_its_wounds_and_follows_the_sheet(p):
    await meet(p, "left")
    await mask(p)
    await p.do(p.narrator, "condition", who=DOCTOR, name="Burnt", level=1)
    await p.confirm(p.narrator, "story end")
    await p.do(p.narrator, "story start")
    await p.submit(p.narrator, await p.ask(p.narrator, "antagonist edit", name=DOCTOR), last="9")
    await mask(p)
    assert (
        f"**{DOCTOR}** (rank 9, Burnt 1)" in (await p.do(p.narrator, "round", against=DOCTOR)).text
    )
    assert "rank 9" in (await p.ask(p.narrator, "sheet show", who=CRANE)).text
    assert DOCTOR in (await p.ask(p.narrator, "antagonist remove", name=CRANE)).text
    assert await staged(p) == [DOCTOR]


async def test_with_both_names_on_stage_an_exit_asks_which(p):
    await meet(p, "still here")
    assert "type =Dr Crane" in (await mask(p)).text
    asked = await p.refused(p.narrator, "antagonist exit", "Which one", name=CRANE)
    await p.press(p.narrator, asked, CRANE)
    assert await staged(p) == [DOCTOR]


@pytest.mark.parametrize("is_known", [False, True])
async def test_masked_copies_answer_to_either_name_and_are_unmasked_one_or_all(p, is_known):
    if is_known:
        await p.do(p.narrator, "antagonist enter", name="Changeling")
        await p.do(p.narrator, "antagonist exit", name="Changeling")
    since = len(p.public())
    nuns = await mask(p, "Changeling", "a nun", count=3)
    await p.apart(p.narrator, "antagonist enter", name="Changeling", count=2)
    await p.apart(p.narrator, "antagonist enter", name="nun", count=1)
    assert await staged(p) == [f"nun {n}" for n in range(1, 7)]
    await p.apart(p.narrator, "antagonist exit", name="Changeling 6")
    await p.apart(p.narrator, "round", against="Changelings", defend="clubs")
    await p.apart(p.narrator, "condition", who="Changeling 2", name="Cut", add=1)
    which = await p.refused(p.narrator, "doom survival", "Which one", who="Changeling")
    assert "nun 3" in (await p.press(p.narrator, which, "nun 3")).text
    await p.refused(p.narrator, "antagonist enter", "they learn", name="Changeling")
    assert not [
        x for x in p.public()[since:] if "Changeling" in x.content + str(p.options_under(x))
    ]

    assert "**Changeling 2**" in (await p.press(p.narrator, nuns, "Unmask nun 2")).text
    await p.apart(p.narrator, "antagonist enter", name="Changeling", count=1)
    assert "nun 6" in await staged(p)
    await p.press(p.narrator, nuns, "Unmask every nun")
    assert await staged(p) == [f"Changeling {n}" for n in range(1, 7)]
    board = next(each.content for each in p.public() if "Round 1" in each.content)
    assert "Changeling" not in board
    assert "**nun 2** (rank 2, Cut 1)" in board
    board = (await p.do(p.narrator, "round")).text
    assert "nun" not in board
    assert "**Changeling 1** (rank 2) → all" in board


@pytest.fixture
async def nuns_gone(p):
    """A fight that two Changelings have left, still disguised as nuns."""
    await mask(p, "Changeling", "a nun", count=2)
    await p.do(p.narrator, "round", against="nuns", defend="clubs")
    await p.do(p.narrator, "antagonist exit", name="nuns")


@pytest.mark.usefixtures("nuns_gone")
@pytest.mark.parametrize("line", ["2 more {}s", "2 {}s", "{} 3"])
async def test_a_line_of_attacks_remembers_the_disguise_of_copies_that_left(p, line):
    form = await p.ask(p.narrator, "round", plan=True)
    attempt = p.fill(p.narrator, form, attacks=f"{line.format('changeling')}: Ada (clubs)")
    await p.unchanged(attempt, "Changeling that went by “nun” have left")
    form = await p.ask(p.narrator, "round", plan=True)
    board = await p.fill(p.narrator, form, attacks=f"{line.format('nun').upper()}: Ada (clubs)")
    assert "**nun 3** (rank 2) → Ada" in board.text
    assert "Changeling" not in posted(p) + await what_a_player_can_look_up(p)


@pytest.mark.usefixtures("nuns_gone")
@pytest.mark.parametrize(("answer", "numbers"), [("nun", (3, 4)), ("Changeling", (1, 2))])
async def test_more_copies_by_the_true_name_ask_once_the_disguised_have_left(p, answer, numbers):
    more = {"name": "Changeling", "count": 2}
    asked = await p.refused(p.narrator, "antagonist enter", "see the copies as", **more)
    await p.press(p.narrator, asked, answer)
    assert await staged(p) == [f"{answer} {number}" for number in numbers]


@pytest.mark.usefixtures("nuns_gone")
@pytest.mark.parametrize("name", ["Changeling", "nun", "NUNS"])
async def test_either_name_of_copies_that_left_in_disguise_says_how_to_bring_more(p, name):
    await p.refused(p.narrator, "round", "Bring more", against=name)
    await p.refused(p.narrator, "condition", "Bring more", who=name, name="Cut", add=1)
    form = await p.ask(p.narrator, "round", plan=True)
    await p.unchanged(p.fill(p.narrator, form, attacks=f"{name}: Ada (clubs)"), "Bring more")
    guess = await p.ask(p.ada, "test", quality="clubs", against=name)
    assert (guess.private, "have left" in guess.text) == (True, False)


@pytest.mark.usefixtures("nuns_gone")
@pytest.mark.parametrize("answer", ["nun", "Changeling"])
async def test_the_original_of_copies_that_left_in_disguise_asks_before_it_enters(p, answer):
    assert "copies went by nun" in (await p.ask(p.narrator, "antagonist list")).text
    asked = await p.refused(p.narrator, "antagonist enter", "Which name", name="Changeling")
    await p.press(p.narrator, asked, answer)
    assert await staged(p) == [answer]
    await p.do(p.narrator, "call", who="Ada", quality="clubs", against=answer)


@pytest.mark.usefixtures("nuns_gone")
async def test_copies_that_leave_as_themselves_end_the_question(p):
    await p.ask(p.narrator, "antagonist enter", name="Changeling", as_="Changeling", count=2)
    await p.do(p.narrator, "antagonist exit", name="Changelings")
    await p.do(p.narrator, "antagonist enter", name="Changeling", count=1)
    assert await staged(p) == ["Changeling 3"]


async def test_lone_copies_in_disguise_stay_several_foes(p):
    for name in ("a nun", "a priest"):
        await p.press(p.narrator, await mask(p, "Changeling", name, count=1), "Unmask")
    assert await staged(p) == ["Changeling", "Changeling 1"]


async def test_a_rename_of_only_case_or_accents_is_unmasked_like_any_other(p):
    await meet(p, "still here")
    form = await p.ask(p.narrator, "antagonist edit", name=CRANE)
    await p.press(p.narrator, await p.submit(p.narrator, form, name="DR CRÂNE"), "Unmask")
    assert "• **DR CRÂNE** · Wounded 1\n" in (await p.ask(p.ada, "status")).text


async def test_a_name_worn_in_private_and_then_in_the_open_is_one_foe(p):
    cellar = await p.thread("cellar", private=True)
    await mask(p, at=cellar)
    await p.press(p.narrator, await mask(p), "Unmask")
    status = (await p.ask(p.ada, "status", at=cellar)).text.split("Last action")[0]
    assert (status.count(CRANE), DOCTOR in status) == (1, False)


async def test_the_real_one_can_be_disguised_while_another_wears_his_name(p):
    await mask(p, "Changeling", CRANE)
    assert f"**{DOCTOR}** is **{CRANE}**" in (await mask(p)).text
    asked = await p.refused(p.narrator, "antagonist remove", "Which goes", name=CRANE)
    await p.press(p.narrator, asked, "the one known as")
    assert await staged(p) == [DOCTOR]


async def test_a_secret_test_asks_which_of_several_in_disguise_is_meant(p):
    await mask(p, "Changeling", "a nun", count=2)
    asked = {"quality": "clubs", "secret": True, "who": "Ada"}
    await p.refused(p.narrator, "call", "Which one", against="Changeling", **asked)
    secret = await p.ask(p.narrator, "call", against="Changeling 2", **asked)
    assert "**nun 2**" in (await p.press(p.narrator, secret, "Reveal")).text


async def test_a_form_left_open_takes_the_name_that_was_worn(p, fight):
    aside = await mask(p)
    await fight.open(f"{DOCTOR}: Ada (Dodge)")
    form = await p.press(p.narrator, await p.ask(p.narrator, "status"), "Next round")
    board = await p.fill(p.narrator, form, damage=f"{CRANE}: 1")
    await p.press(p.narrator, aside, "Unmask")
    assert f"**{DOCTOR}**: Wounded 1" in p.text_now(board)
    form = await p.press(p.narrator, await p.ask(p.narrator, "status"), "Next round")
    board = await p.fill(p.narrator, form, damage=f"{DOCTOR}: 1", attacks=f"{DOCTOR}: Cora")
    assert f"**{CRANE}** (rank 4, Wounded 2) → Cora" in board.text


@pytest.mark.parametrize("unmasked", ["before", "after"])
async def test_an_undone_round_reads_as_itself_beside_an_unmasking(p, unmasked):
    aside = await mask(p)
    await p.do(p.narrator, "round", against=DOCTOR, defend="clubs")
    if unmasked == "before":
        await p.press(p.narrator, aside, "Unmask")
    await p.do(p.narrator, "round")
    assert "Round 2" in (await p.confirm(p.narrator, "undo")).text
    if unmasked == "after":
        await p.press(p.narrator, aside, "Unmask")
    looked_up = await what_a_player_can_look_up(p)
    assert ("Round 2" in looked_up, "in private" in looked_up) == (True, False)
    await p.confirm(p.narrator, "undo")
    assert not re.search("Crane|in private", await what_a_player_can_look_up(p))


@pytest.mark.parametrize("how", ["new", "left"])
async def test_an_unmasking_in_private_stays_there(p, how):
    await meet(p, how)
    await mask(p)
    cellar, outside = await p.thread("cellar", private=True), posted(p)
    listed = await p.ask(p.narrator, "antagonist list", at=cellar)
    assert CRANE in (await p.press(p.narrator, listed, "Unmask")).text
    assert (posted(p), await staged(p)) == (outside, [DOCTOR])
    assert not re.search("Unmasked|is really", await what_a_player_can_look_up(p))


async def test_a_disguise_worn_in_private_is_not_given_away_by_the_open(p):
    cellar = await p.thread("cellar", private=True)
    aside = await mask(p, at=cellar)
    asked = await p.ask(p.narrator, "condition", who=CRANE, name="Wounded", level=1)
    await p.press(p.narrator, asked, CRANE)
    status = (await p.ask(p.ada, "status", at=cellar)).text
    assert f"• **{CRANE}** · Wounded 1\n• **{DOCTOR}**\n" in status
    await p.press(p.narrator, aside, "Unmask")
    assert "Plague" not in posted(p) + await what_a_player_can_look_up(p)
    assert f"• **{DOCTOR}**" not in (await p.ask(p.ada, "status", at=cellar)).text


async def test_a_secret_test_by_the_true_name_is_revealed_under_the_worn_one(p):
    await meet(p, "left")
    await mask(p)
    for options in ({"as_": CRANE}, {"as_": "Ada", "against": CRANE}):
        secret = await p.ask(p.narrator, "test", quality="clubs", secret=True, **options)
        told = (await p.press(p.narrator, secret, "Reveal")).text
        assert (DOCTOR in told, CRANE in told) == (True, False)


async def test_the_one_whom_players_know_is_typed_with_an_equals_sign(p, fight):
    await meet(p, "still here")
    await mask(p)
    form = await p.ask(p.narrator, "round", plan=True)
    assert form.fields[0].splitlines() == [
        f"(On file: ={CRANE}, Changeling, the ghul, a thug)",
        f"={CRANE}: nobody",
        f"{DOCTOR}: nobody",
    ]
    board = await p.fill(p.narrator, form, attacks=f"={CRANE}: Ada (clubs)\n{DOCTOR}: Basil")
    assert f"**{CRANE}** (rank 4, Wounded 1) → Ada" in board.text
    assert f"**{DOCTOR}** (rank 4) → Basil" in board.text
    for command, options in (
        ("condition", {"who": CRANE, "name": "Cut", "add": 1}),
        ("call", {"who": "Cora", "quality": "clubs", "against": CRANE}),
        ("doom survival", {"who": CRANE}),
    ):
        asked = await p.refused(p.narrator, command, "Which one", **options)
        assert asked.labels[:2] == [CRANE, DOCTOR]
        told = (await p.press(p.narrator, asked, CRANE)).text
        assert (CRANE in told, DOCTOR in told, "=" in told) == (True, False, False)
    assert (await p.table()).antagonists[0].condition("Cut")


async def test_a_disguise_typed_loosely_is_the_same_one_to_wear_or_remove(p):
    await meet(p, "left")
    await mask(p)
    await mask(p, as_="plague doctor")
    await p.refused(p.narrator, "antagonist enter", "or a new one", name=CRANE, as_="plage doctor")
    await p.refused(p.narrator, "antagonist enter", "see the copies as", name=CRANE, count=2)
    assert await staged(p) == [DOCTOR]
    removed = await p.confirm(p.narrator, "antagonist remove", name="plague")
    assert f"removed: **{DOCTOR}**" in removed.text
    assert [each.seen_as() for each in (await p.table()).antagonists] == [CRANE, "Changeling"]


async def test_unmask_tells_only_what_it_said_and_an_undo_does_not_repeat_it(p):
    await meet(p, "left")
    aside = await mask(p)
    await p.press(p.narrator, aside, "Unmask")
    await p.do(p.ada, "test", quality="clubs", against="plague")
    for _ in range(2):
        await p.confirm(p.narrator, "undo")
    assert not re.search("Unmasked|is really", posted(p) + await what_a_player_can_look_up(p))
    await p.submit(p.narrator, await p.ask(p.narrator, "antagonist edit", name=CRANE), name="Satan")
    await p.unchanged(p.press(p.narrator, aside, "Unmask"), "no longer a disguise")


async def test_the_disguises_of_1_1_open_as_the_same_thing_and_reveal_nothing(bare):
    """The file is an export by version 1.1.0. Never remake it."""
    p, file = bare, (FIXTURES / "release-1.1-disguises.json").read_bytes()
    await p.ask(p.narrator, "table import", file=("table.json", file))
    await p.do(p.narrator, "antagonist exit", name="thug 2")
    copies = ["nun 1", "nun 2", "thug 1"]
    assert await staged(p) == ["a masked man", "the Plague Doctor", "the lodger", *copies]
    assert not re.search("Holt|Changeling|Ashby", posted(p) + await what_a_player_can_look_up(p))
    assert "Crane" not in posted(p)
    await p.restart()
    await p.apart(p.narrator, "doom survival", who=CRANE)
    listed = await p.ask(p.narrator, "antagonist list")
    assert f"**{DOCTOR}** is **{CRANE}**" in listed.text
    for worn in ("a masked man", "the lodger", DOCTOR, "every nun"):
        await p.press(p.narrator, listed, f"Unmask {worn}")
    copies = ["Changeling 1", "Changeling 2", "thug 1"]
    assert await staged(p) == ["Captain Holt", CRANE, "Lord Ashby", *copies]
    board = (await p.do(p.narrator, "round")).text
    assert f"**{CRANE}** (rank 4, Wounded 3) → all" in board
    assert "**Changeling 2** (rank 2, Wounded 2)" in board
    assert not (await p.ask(p.narrator, "antagonist list")).labels


@pytest.mark.parametrize(("name", "plural"), [("a wolf", "Wolves"), ("a spy", "spies")])
async def test_the_plural_of_a_true_name_asks_before_it_is_posted(p, name, plural):
    await p.prepare(name, 2)
    await mask(p, name, "a beggar", count=2)
    options = {"who": "Ada", "quality": "clubs", "against": plural, "rank": 4}
    await p.refused(p.narrator, "call", "have not been told that name", **options)


async def test_an_equals_sign_does_not_post_a_true_name_that_nobody_has_heard(p):
    await mask(p)
    _, call = await p.apart(p.narrator, "call", who="Ada", quality="clubs", against=f"={CRANE}")
    assert (DOCTOR in call.content, "Crane" in call.content) == (True, False)


async def test_an_equals_sign_before_one_in_disguise_is_a_secret_too(p):
    await meet(p, "still here")
    await mask(p)
    await p.apart(p.narrator, "antagonist exit", name=f"={CRANE}")
    assert await staged(p) == [DOCTOR]


@pytest.mark.parametrize("who", ["2 more Dr Cranes", "2 more mnoks"])
async def test_more_copies_of_nobody_in_particular_are_refused_with_a_way_on(p, who):
    await mask(p)
    form = await p.ask(p.narrator, "round", plan=True)
    await p.unchanged(p.fill(p.narrator, form, attacks=f"{who}: Ada (clubs)"), "whom to copy")


NAMING = [
    ("call", "against", {"who": "Basil", "quality": "clubs"}),
    ("test", "against", {"as_": "Basil", "quality": "clubs"}),
    ("test", "as_", {"quality": "clubs"}),
    ("round", "against", {}),
    ("condition", "who", {"name": "Cut", "add": 1}),
    ("doom gift", "who", {"name": "Miasma"}),
    ("antagonist enter", "name", {}),
]


@pytest.mark.parametrize(("command", "option", "others"), NAMING)
async def test_a_name_worn_in_private_can_be_used_in_the_open(p, command, option, others):
    await mask(p, at=await p.thread("cellar", private=True))
    await p.ask(p.narrator, command, **others, **{option: DOCTOR})
    assert DOCTOR in p.public()[-1].content
    assert "Crane" not in posted(p) + await what_a_player_can_look_up(p)


@pytest.mark.parametrize("shown", [CRANE, DOCTOR])
@pytest.mark.parametrize("how", ["new", "left"])
@pytest.mark.parametrize(("command", "option", "others"), NAMING)
async def test_the_true_name_of_one_disguised_in_private_asks_which_is_shown(
    p, command, option, others, how, shown
):
    await meet(p, how)
    await mask(p, at=await p.thread("cellar", private=True))
    since = len(p.public())
    asked = await p.refused(p.narrator, command, "Which name", **others, **{option: CRANE})
    await p.press(p.narrator, asked, shown)
    (told,) = p.public()[since:]
    assert [name for name in (CRANE, DOCTOR) if name in told.content] == [shown]


@pytest.mark.parametrize("line", [f"{CRANE}: Ada (Dodge)", "2 Changelings: Ada (Dodge)"])
async def test_attacks_never_post_a_true_name_that_a_private_place_knows_masked(p, fight, line):
    cellar = await p.thread("cellar", private=True)
    await mask(p, at=cellar)
    await mask(p, "Changeling", "a nun", count=2, at=cellar)
    answer = await fight.open(line)
    assert "Which name" in answer.text if answer.private else "nun 1" in answer.text
    assert not re.search("Crane|Changeling", posted(p))


@pytest.mark.parametrize("how", ["new", "left"])
async def test_a_secret_test_against_a_name_worn_in_private_is_revealed_under_it(p, how):
    await meet(p, how)
    await mask(p, at=await p.thread("cellar", private=True))
    call = {"who": "Basil", "quality": "clubs", "secret": True}
    await p.refused(p.narrator, "call", "Which name", against=CRANE, **call)
    secret = await p.ask(p.narrator, "call", against=DOCTOR, **call)
    revealed = await p.press(p.narrator, secret, "Reveal")
    assert DOCTOR in revealed.text
    assert CRANE not in revealed.text


@pytest.mark.parametrize("as_himself_too", [False, True])
async def test_what_lies_above_an_unmasking_keeps_the_worn_name(p, fight, as_himself_too):
    await meet(p, "still here" if as_himself_too else "new")
    aside = await mask(p)
    board = await fight.open(f"{DOCTOR}: everyone (Dodge)" + f"\n={CRANE}: nobody" * as_himself_too)
    await p.do(p.narrator, "call", who="Ada, Basil", quality="hearts", against=DOCTOR)
    await p.do(p.narrator, "doom gift", who=DOCTOR)
    await p.look_first(True, p.ada)
    await fight.act(p.ada, opponent=DOCTOR)
    above = {each.id: each.content.count(CRANE) for each in p.public()}
    await p.press(p.narrator, aside, "Unmask")
    await p.restart()
    assert CRANE in (await p.do(p.ada, "play")).text
    await fight.turn(p.basil, f"Defend: {CRANE} (Dodge)")
    await p.do(p.narrator, "antagonist exit", name=CRANE)
    assert {x.id: x.content.count(CRANE) for x in p.public() if x.id in above} == above
    assert DOCTOR in p.text_now(board)
    assert ("to play the hand" in p.text_now(board)) == as_himself_too  # which stops the board


async def test_a_summary_above_an_unmasking_keeps_the_worn_name_and_one_below_does_not(p, fight):
    aside = await mask(p)
    await fight.open(f"{DOCTOR}: nobody", who="Ada")
    await fight.act(p.ada, opponent=DOCTOR)
    await p.press(p.narrator, aside, "Unmask")
    (summary,) = (x.content for x in p.public() if "Round 1 is done" in x.content)
    assert DOCTOR in summary
    assert CRANE not in summary
    await fight.next_round()
    await fight.press(p.ada, "Same again")
    assert "Round 2 is done" in fight.newest.content
    assert CRANE in fight.newest.content


@pytest.mark.parametrize(("command", "option", "others"), NAMING)
async def test_an_equals_sign_does_not_post_a_true_name_that_is_masked_in_private(
    p, command, option, others
):
    await mask(p, at=await p.thread("cellar", private=True))
    assert (await p.ask(p.narrator, command, **others, **{option: f"={CRANE}"})).private
    assert "Crane" not in posted(p)
