"""Anyone can read the options typed under a public reply, so none may hold a secret."""

import discord
import pytest

CRANE = "Dr Crane"


@pytest.fixture
async def p(p):
    await p.prepare(CRANE, 4, qualities="clubs 9", skills="Poison 2 clubs", gifts="Miasma 1")
    await p.prepare("the ghul", 2, skills="Dodge 1 spades")
    await p.prepare("the ghul's master", 9)
    await p.edit(p.ada, skills="Dodge 1 spades")
    await p.apart(p.narrator, "antagonist enter", name="crane", as_="the Plague Doctor")
    await p.do(p.cora, "test", quality="clubs", against="narrator", play="keep-fortune")
    return p


@pytest.mark.parametrize(
    ("command", "options"),
    [
        ("call", {"who": "Ada", "quality": "clubs", "against": CRANE}),
        ("call", {"who": "Ada", "quality": "clubs", "against": "CRANE", "note": "Crane sent him"}),
        ("round", {"against": f"the ghul and {CRANE}"}),
        ("condition", {"who": "Ada, crane", "name": "Crane's curse", "add": 1}),
        ("doom gift", {"who": CRANE}),
        ("doom survival", {"who": "dr crane."}),
        ("doom damage", {"who": CRANE}),
        ("foil", {"against": CRANE}),
        ("foil", {"against": CRANE, "rank": 2}),
        ("contest", {"against": "plague", "skill": "poison"}),
        ("test", {"as_": CRANE, "quality": "clubs"}),
        ("test", {"as_": "Ada", "quality": "clubs", "against": CRANE}),
        ("antagonist exit", {"name": "crane"}),
    ],
)
async def test_a_secret_option_is_answered_in_private_and_posted_apart(p, command, options):
    aside, posted = await p.apart(p.narrator, command, **options)
    assert "holds a secret" in aside.text
    assert "the Plague Doctor" in posted.content
    assert f"/{posted.id}>" in (await p.ask(p.ada, "log")).text


async def test_an_option_that_is_not_used_is_hidden_too(p):
    await p.do(p.narrator, "round")
    await p.apart(p.narrator, "round", end=True, against="the ghul's master")


@pytest.mark.parametrize(
    ("command", "options"),
    [
        ("call", {"who": "everyone but Cora", "skill": "dodge", "against": "plague doctor"}),
        ("call", {"who": "Ada", "quality": "clubs", "against": "the ghul", "note": "Ask Dr Crane"}),
        ("round", {"against": "the ghul", "defend": "Dodge, spades"}),
        ("doom gift", {"name": "mias"}),
        ("track", {"name": "Dr Crane's ritual", "add": 1}),
        ("antagonist enter", {"name": "the ghul", "count": 2}),
    ],
)
async def test_other_commands_answer_directly(p, command, options):
    await p.do(p.narrator, command, **options)


async def test_how_a_player_is_answered_does_not_depend_on_what_is_hidden(p):
    await p.do(p.ada, "test", quality="clubs", against=CRANE, rank=2)


async def test_where_the_bot_cannot_post_a_button_does_it_once_with_its_pings(p):
    mute = {p.guild.me: discord.PermissionOverwrite(send_messages=False)}
    attic = p.guild.create_text_channel("attic", overwrites=mute)
    await p.do(p.narrator, "table link", channel=attic)
    offer = await p.ask(p.narrator, "round", at=attic, against=CRANE, defend="clubs", note="Run")
    assert (offer.private, offer.labels, p.public(attic)) == (True, ["Post it"], [])
    await p.restart()
    board = await p.press(p.narrator, offer, "Post it")
    assert (board.pings, board.private) == ({p.ada.id, p.basil.id, p.cora.id}, False)
    assert "Run" in board.text
    assert "Crane" not in board.text
    assert board.labels == ["My turn", "Same again", "Spend"]
    await p.unchanged(p.press(p.narrator, offer, "Post it"), "posted already")

    offer = await p.ask(
        p.narrator, "antagonist enter", at=attic, name="ghul's master", as_="a monk"
    )
    assert offer.labels == ["Post it", "Unmask a monk"]
    await p.confirm(p.narrator, "undo")
    await p.unchanged(p.press(p.narrator, offer, "Post it"), "undone")


async def test_a_report_and_an_import_are_posted_apart_too(p):
    await p.apart(p.narrator, "round", who="Ada", against=CRANE, defend="clubs")
    await p.turn(p.ada, "Pass")
    _, summary = await p.apart(p.narrator, "antagonist remove", name=CRANE)
    assert "Round 1 is done" in summary.content
    attic = p.guild.create_text_channel("attic")
    await p.ask(p.narrator, "table import", at=attic, file=("table.json", await p.export()))
    (imported,) = p.public(attic)
    assert ("imported here" in imported.content, imported.interaction_metadata) == (True, None)


@pytest.mark.parametrize(
    ("true", "worn"), [("Silas Basil", "a highwayman"), ("Wolf", "Mr Wolfram")]
)
async def test_a_true_name_is_hidden_though_it_is_like_one_that_is_known(p, true, worn):
    await p.prepare(true, 2)
    await p.apart(p.narrator, "antagonist enter", name=true, as_=worn)
    typed = true.split()[-1]
    await p.apart(p.narrator, "call", who="Ada", quality="clubs", against=typed)
    await p.do(p.narrator, "call", who="Basil", quality="clubs")
    await p.apart(p.narrator, "antagonist exit", name=typed)


async def test_a_late_post_pings_only_for_itself_and_a_lost_report_is_offered_too(p):
    mute = {p.guild.me: discord.PermissionOverwrite(send_messages=False)}
    at = p.guild.create_text_channel("attic", overwrites=mute)
    await p.do(p.narrator, "table link", channel=at)
    first = await p.ask(p.narrator, "round", at=at, who="Ada", against=CRANE, defend="clubs")
    hurt = await p.ask(p.narrator, "condition", at=at, who=CRANE, name="Cut", add=1)
    board = await p.do(p.narrator, "round", at=at)
    await p.unchanged(p.press(p.narrator, first, "Post it"), "is over")
    assert not (await p.press(p.narrator, hurt, "Post it")).pings
    await p.press(p.ada, await p.press(p.ada, board, "My turn"), "Pass")
    removed = await p.ask(p.narrator, "antagonist remove", at=at, name=CRANE)
    assert ("could not post" in removed.text, removed.labels) == (True, ["Post it"])


@pytest.mark.parametrize("command", ["antagonist enter", "round"])
async def test_an_undone_reveal_takes_its_options_with_it(p, command):
    await p.do(p.narrator, "round", who="Ada")
    option = "against" if command == "round" else "name"
    await p.do(p.narrator, command, **{option: "the ghul's master"})
    await p.confirm(p.narrator, "undo")
    assert not [x for x in p.public() if "master" in x.content + str(p.options_under(x))]
    panel = await p.press(p.ada, p.public()[-1], "My turn")
    assert "master" not in panel.text + str(panel.labels)
    await p.press(p.ada, panel, "Pass")
    assert "Round 1 is done" in p.public()[-1].content
