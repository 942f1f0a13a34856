"""Every button and form that release 1.1 posted still acts, or brings fresh buttons.

The ids here were posted by that release, which also wrote release-1.1.sqlite3. Never change either.
Each player is named like their protagonist, and Flora also plays Mira.

Table 1 has pool 18 and Doom 6, calls its spades Wits, and its last action is 32:

    id  who       Fortune     has
    3   Ada       2, 1 fresh  open hand 21 (revision 24), Grit 2/3, secret test 19
    4   Basil     1           open hand 22, Grit 2/3, secret test 20, Bruised 2 (14), Shaken 2 (15)
    5   Cora      0           open hand 23, Bruised 2 (16), a player who is away
    6   Dora      1           hand 27 (revision 28), waiting for the narrator's answer
    7   Edgar     1           call 29, and party call 30
    8   Flora     1           party call 30, and calls 25 and 26, finished and not dismissed
    11  the ghul              rank 3, Burnt 2 (17)

Table 2 has the same ids, with Mira as 8, the wolf as 12 and the rat as 13. Mira was
Dazed one level more in each of actions 24 to 32:

    channel     round
    2           19, the second: Ada, Basil (Bitten 2) and Cora have yet to act and to defend
    4, private  20: so has Dora. Mira's hand 22 waits for an answer there
    5, linked   21: Edgar is done

Table 3 is in story 7, with pool 2, Doom 7 and two falls. Its last action is 13. Ada (3) has no
Fortune, Grit 1/3, Cold 2 (12) and open hand 13. Its Mira (4) has Corpus 10.
"""

import pytest

from bot.rules.cards import Suit
from bot.rules.hands import Stage
from bot.store import waits
from cogs.spending.omens import omen
from cogs.table.text import PAGES
from tests.release.posted import levels, tokens

pytestmark = pytest.mark.asyncio(loop_scope="module")

RELEASE = "1.1"
ADA, BASIL, CORA, DORA, EDGAR, FLORA, GHUL = 3, 4, 5, 6, 7, 8, 11
MIRA, WOLF, RAT = 8, 12, 13
IDS = {"ada": ADA, "basil": BASIL, "cora": CORA}
LESS = "Less damage (Fortune)"
QUALITIES = "Corpus: 6\nDiamonds: 7\nHearts: 8\nWits: 9"
SKILLS = "Weaponry: 2 clubs\nLore: 3 hearts\nDodge: 1 spades"
# The scene and room of an id that acts in another place than it is pressed in.
AT_2, AT_3, AT_5 = "@700000000000000202/", "@700000000000000203/", "@700000000000000205/"
AT_4 = "@700000000000000204/700000000000000204"


def has(seen, *words):
    """Those of the words that a reply holds."""
    return [word for word in words if word in seen.text]


# Tests


@pytest.mark.parametrize(
    ("person", "posted", "test", "stage"),
    [
        ("edgar", "n1:draw:1:29:7:0", (29, EDGAR), Stage.OPEN),
        ("edgar", "n1:draw:1:29:7:1", (29, EDGAR), Stage.OPEN),
        ("flora", "n1:party:1:30:0", (30, FLORA), Stage.CLOSED),
        ("flora", "n1:party:1:30:1", (30, FLORA), Stage.CLOSED),
    ],
)
async def test_draw_and_party_bring_a_panel_that_draws(s, person, posted, test, stage):
    """Flora last played at once, so she does not look first. Edgar never drew, so he does."""
    panel = await s.outdated(s.press(person, posted))
    assert f"Look first: {'on' if stage is Stage.OPEN else 'off'}" in panel.labels
    await s.follow(person, panel, "Draw:")
    story = (await s.table()).story
    assert (story.test(*test).stage, len(story.test(*test).hand)) == (stage, 2)
    assert story.test(30, EDGAR).stage is Stage.CALLED


async def test_play(s):
    assert (await s.press("ada", "n1:play:1:21:3:24")).public
    story = (await s.table()).story
    assert (story.test(21, ADA).stage, len(story.test(21, ADA).hand)) == (Stage.CLOSED, 2)
    assert story.test(30, EDGAR).stage is Stage.CALLED


@pytest.mark.parametrize(
    ("person", "posted", "table", "after"),
    [
        ("ada", "n1:buy:1:21:3:24:0:0", 1, (19, 6, 0, 1)),
        ("basil", "n1:buy:1:22:4:22:1:0", 1, (18, 7, 0, 0)),
        ("cora", "n1:buy:1:23:5:23:2:0", 1, (16, 8, 0, 0)),
        ("ada", "n1:buy:3:13:3:13:2:1", 3, (9, 0, 3, 0)),
    ],
)
async def test_buy_at_each_price(s, person, posted, table, after):
    assert (await s.press(person, posted)).public
    now = await s.table(table)
    assert tokens(now, IDS[person]) == after
    assert now.story.open_test(IDS[person]).bought == 1


async def test_a_press_from_elsewhere_is_answered_in_its_scene(s):
    seen = await s.press("ada", "n1:play:3:13:3:13" + AT_3, private=True, at=1)
    assert (seen.private, s.id(3) in seen.text) == (True, True)
    assert "Ada" in s.channels[3].last_message.content
    assert (await s.table(3)).story.test(13, ADA).stage is Stage.CLOSED


async def test_grit(s):
    assert (await s.press("ada", "n1:grit:1:21:3:24")).public
    table = await s.table()
    assert (len(table.story.test(21, ADA).hand), table.protagonist(ADA).sheet.grit) == (3, 1)


async def test_a_stale_press_changes_nothing(s):
    before = await s.table()
    for posted in ("n1:play:1:21:3:21", "n1:grit:1:21:3:21", "n1:buy:1:21:3:21:0:0"):
        await s.press("ada", posted)
        assert await s.table() == before, posted


async def test_answer_and_its_form(s):
    assert "Dora" in (await s.press("narrator", "n1:answer:1:27:6:28")).form["title"]
    assert (await s.submit("narrator", "n1:answered:1:27:6:28", "4")).public
    test = (await s.table()).story.test(27, DORA)
    assert (test.stage, len(test.answer)) == (Stage.CLOSED, 4)


async def test_a_private_hand_is_answered_in_its_room_from_outside(s):
    form = (await s.press("narrator", "n1:answer:2:22:8:22" + AT_4)).form
    assert "Mira" in form["title"]
    assert form["custom_id"].endswith(f"@{s.id(4)}/{s.id(4)}")
    await s.submit("narrator", "n1:answered:2:22:8:22" + AT_4, "the rat")
    table = await s.table(2)
    assert len(table.story.test(22, MIRA).answer) == 1
    assert s.id(4) in [each.room for each in table.antagonist(RAT).seen]


async def test_reveal(s):
    seen = await s.press("narrator", "n1:reveal:1:20", private=True)
    assert (seen.public, has(seen, "Ada", "Basil")) == (True, ["Basil"])


# Conditions and tokens


@pytest.mark.parametrize(
    ("person", "posted", "table", "path", "after", "conditions"),
    [
        (
            "basil",
            "n1:mend:1:4:15:1:0",
            1,
            [LESS, "Shaken"],
            (18, 7, 0, 0),
            {"Bruised": 2, "Shaken": 1},
        ),
        ("ada", "n1:mend:3:3:12:2:1", 3, ["Cold (borrow"], (9, 0, 3, 0), {"Cold": 1}),
    ],
)
async def test_mend_leads_to_spend_at_each_price(s, person, posted, table, path, after, conditions):
    await s.follow(person, await s.outdated(s.press(person, posted)), "Spend", *path)
    now = await s.table(table)
    assert tokens(now, IDS[person]) == after
    assert levels(now.protagonist(IDS[person])) == conditions


async def test_endure_leads_to_spend(s):
    panel = await s.outdated(s.press("basil", "n1:endure:1:4:14"))
    await s.follow("basil", panel, "Spend", "Less damage (Grit)", "Bruised")
    basil = (await s.table()).protagonist(BASIL)
    assert (levels(basil), basil.sheet.grit) == ({"Bruised": 1, "Shaken": 2}, 1)


async def test_rally_leads_to_spend(s):
    panel = await s.outdated(s.press("narrator", "n1:rally:1:11:17"))
    await s.follow("narrator", panel, "Spend", "Less damage: the ghul")
    table = await s.table()
    assert (table.story.pool, table.story.doom) == (19, 5)
    assert levels(table.antagonist(GHUL)) == {"Burnt": 1}


async def test_rest(s):
    assert (await s.press("narrator", "n1:rest:3:7")).public
    assert (await s.table(3)).protagonist(ADA).sheet.grit == 3


async def test_omen(s):
    seen = await s.press("narrator", "n1:omen:3:7:2")
    assert seen.private
    assert omen(3 + 7, 2)[1].strip("*") in seen.text


# Rounds


async def test_act_opens_the_form_of_whoever_presses_or_is_named(s):
    for person, posted, name in [
        ("ada", "n1:act:2:19:0", "Ada"),
        ("narrator", "n1:act:2:19:4" + AT_2, "Basil"),
        ("narrator", "n1:act:2:20:6" + AT_4, "Dora"),
    ]:
        assert name in (await s.press(person, posted)).form["title"]


@pytest.mark.parametrize(
    ("posted", "opener", "round", "who", "scene", "private"),
    [
        ("n1:acted:2:19:3" + AT_2, "n1:act:2:19:3" + AT_2, 19, ADA, 2, False),
        ("n1:acted:2:20:6" + AT_4, "n1:act:2:20:6" + AT_4, 20, DORA, 4, True),
    ],
)
async def test_acted_is_refused_and_a_new_form_acts_from_another_channel(
    s, posted, opener, round, who, scene, private
):
    chosen = ["skill Weaponry"], ["foe 12"]
    panel = await s.outdated(s.submit("narrator", posted, *chosen, ["keep-fortune"], "Lunge", at=1))
    assert "> Lunge" in panel.text
    await s.press("narrator", "n1:look:1:0:0", private=True)  # Look first: off
    form = (await s.press("narrator", opener, private=True, at=1)).form
    await s.submit("narrator", form["custom_id"], *chosen, ["0"], "Lunge", at=1)
    (test,) = (await s.table(2)).round(round).part(who).actions
    assert (test.ask.skill, test.ask.antagonist, test.stage) == ("Weaponry", WOLF, Stage.CLOSED)
    assert (test.scene, test.room) == (s.id(scene), s.id(scene) if private else "")


async def test_acted_outside_a_round_gives_back_its_note(s):
    old = s.submit("edgar", "n1:acted:1:0:7", ["hearts"], ["nobody"], ["look"], "Mandrake")
    panel = await s.outdated(old)
    assert "> Mandrake" in panel.text
    assert "Edgar" in (await s.follow("edgar", panel, "Act")).form["title"]


async def test_pass_brings_a_panel_that_passes(s):
    await s.follow("basil", await s.outdated(s.press("basil", "n1:pass:2:19:0")), "Pass")
    panel = await s.outdated(s.press("narrator", "n1:pass:2:19:5" + AT_2, private=True))
    await s.follow("narrator", panel, "Act for a player", "Cora", "Pass")
    assert [part.who for part in (await s.table(2)).round(19).parts if part.passed] == [BASIL, CORA]


async def test_defend_brings_a_panel_that_defends(s):
    await s.follow("ada", await s.outdated(s.press("ada", "n1:defend:2:19:0:0")), "Defend:")
    panel = await s.outdated(s.press("narrator", "n1:defend:2:19:4:1" + AT_2, private=True))
    await s.follow("narrator", panel, "Act for a player", "Basil", "Look first: on", "Defend:")
    panel = await s.outdated(s.press("narrator", "n1:defend:2:20:6:1" + AT_4, private=True, at=4))
    await s.follow("narrator", panel, "Act for a player", "Dora", "Defend:", at=4)
    table = await s.table(2)
    assert {test.who: test.stage for id in (19, 20) for test in table.call(id).tests} == {
        ADA: Stage.OPEN,
        BASIL: Stage.CLOSED,
        CORA: Stage.CALLED,
        DORA: Stage.CLOSED,
    }


@pytest.mark.parametrize(
    ("posted", "number"), [("n1:next:2:21:0" + AT_5, 2), ("n1:next:2:21:1" + AT_5, None)]
)
async def test_next_opens_a_form_that_moves_on_or_ends_the_fight(s, posted, number):
    seen = await s.press("narrator", posted, private=True)
    assert "Edgar" in seen.fields[0]
    await s.submit("narrator", seen.form["custom_id"], *seen.fields[:2], [], "")
    table = await s.table(2)
    round = table.round_at(s.id(5))
    assert (round and round.number, table.round_at(s.id(2)).id) == (number, 19)


# Sheets


async def test_edit_and_an_antagonists_form(s):
    assert "the ghul" in (await s.press("narrator", "n1:edit:1:11", private=True)).fields
    posted = "n1:save:1:11:1:2598373006:0:0:0:1842515611"
    assert (await s.submit("narrator", posted, "the ghul", "", "", "Dread 2", "5")).private
    sheet = (await s.table()).antagonist(GHUL).sheet
    assert (sheet.rank, [(each.name, each.cost) for each in sheet.gifts]) == (5, [("Dread", 2)])


async def test_a_sheets_form_saves_only_the_fields_that_were_edited(s):
    await s.press("ada", "n1:grit:1:21:3:24")
    posted = "n1:save:1:3:0:3040723336:4134397861:1974287778:0:1969402263"
    await s.submit("ada", posted, "Ada", QUALITIES, SKILLS, "Second sight 2", "2/3")
    sheet = (await s.table()).protagonist(ADA).sheet
    assert ([each.name for each in sheet.gifts], sheet.grit) == (["Second sight"], 1)


# Drafts


async def test_retry_carries_out_a_stored_command_once(s):
    seen = await s.press("narrator", "n1:retry:0:456074443980800283:2", private=True)
    assert (seen.public, has(seen, "Mandrake")) == (True, ["Mandrake"])
    table = await s.table()
    ask = table.story.open_test(EDGAR).ask
    assert (ask.suit, ask.extra, ask.risk) == (Suit.HEARTS, 1, 2)
    assert (await s.press("narrator", "n1:retry:0:456074443980800283:3", private=True)).private
    assert await s.table() == table


async def test_retry_carries_out_a_stored_form(s):
    asked = await s.press("narrator", "n1:retry:0:456074443980800281:0", private=True)
    not_the_ghul = asked.buttons_of("retry")[-1]
    assert (await s.press("narrator", not_the_ghul, private=True)).public
    test = (await s.table()).story.test(27, DORA)
    assert (test.ask.opponent.name, len(test.answer)) == ("Ghoul", 2)


async def test_reopen(s):
    seen = await s.press("narrator", "n1:reopen:0:456074443980800281", private=True)
    assert ("Dora" in seen.form["title"], seen.fields) == (True, ["Ghoul 2"])
    seen = await s.press("narrator", "n1:reopen:0:456074443980800242", private=True, at=2)
    assert seen.private
    assert "Nobody: 2" in seen.text  # its form is gone, so it comes back as text
    assert seen.buttons_of("next")


# Answers to a question


async def test_undo(s):
    await s.press("narrator", "n1:undo:1:32", private=True)
    assert (await s.table()).story.test(26, FLORA).stage is Stage.CALLED


# Looking things up, and oneself


@pytest.mark.parametrize(
    ("posted", "public"), [("n1:log:2:8:25", False), ("n1:share-log:2:8:25", True)]
)
async def test_log_pages_by_protagonist_and_action(s, posted, public):
    seen = await s.press("ada", posted, private=True)
    assert seen.public is public
    assert has(seen, "Mira", "Dazed 1", "Dazed 8", "Edgar") == ["Mira", "Dazed 1"]


async def test_log_and_its_share_begin_at_the_newest(s):
    for posted in ("n1:log:1:0:0", "n1:share-log:1:0:0"):
        seen = await s.press("ada", posted, private=True)
        assert has(seen, "Flora", "Dora", "Bruised") == ["Flora", "Dora"]


async def test_recap(s):
    for posted, public in [("n1:recap:1:0", False), ("n1:recap:1:1", True)]:
        seen = await s.press("ada", posted, private=True)
        assert (seen.public, has(seen, "The Ghul", "Flora")) == (public, ["The Ghul", "Flora"])


async def test_help_pages_and_their_shares(s):
    for page, share, title in [
        ("n1:help:0:0", "n1:share-help:0:0", "Start"),
        ("n1:help:0:1", "n1:share-help:0:1", "Rules"),
        ("n1:help:0:2", "n1:share-help:0:2", "Commands"),
        ("n1:help:0:3", "n1:share-help:0:3", "Privacy"),
    ]:
        for posted, public in ((page, False), (share, True)):
            seen = await s.press("ada", posted, private=True)
            assert (seen.public, PAGES[title].splitlines()[0] in seen.text) == (public, True)


async def test_dismiss(s):
    assert len((await s.ask("narrator", "my turns")).buttons_of("dismiss")) == 2
    seen = await s.press("narrator", "n1:dismiss:1:25", private=True)
    assert (seen.private, seen.buttons_of("dismiss")) == (True, ["n1:dismiss:1:26"])


async def test_back(s):
    store, guild = s.env.bot.store, str(s.guild.id)
    assert await store.run(waits.away, guild) == {str(s.people["cora"].id)}
    assert (await s.press("cora", "n1:back:0", private=True)).private
    assert not await store.run(waits.away, guild)


async def test_forget(s):
    await s.press("basil", "n1:forget:0", private=True)
    for id in (1, 2):
        table = await s.table(id)
        assert len(table.seated) == 5
        assert str(s.people["basil"].id) not in table.people


# Sharing


async def test_status_is_shared(s):
    seen = await s.press("ada", "n1:status:1", private=True)
    assert (seen.public, has(seen, "Flora", "the ghul", "Holt")) == (True, ["Flora", "the ghul"])


@pytest.mark.parametrize(
    ("posted", "command", "options", "saying"),
    [
        ("n1:share-deck:1:4", "deck", {"who": "Basil"}, "Basil"),
        ("n1:share-deck:1:0", "deck", {"who": "narrator"}, "arrator"),
        ("n1:share-sheet:1:4", "sheet show", {"who": "Basil"}, "Shaken"),
        ("n1:share-settings:1", "table settings", {}, "Wits"),
        (
            "n1:share-judged:0:3:9:18692234543360:549772591104:1:2",
            "judge",
            {"quality": "spades", "rating": "9", "hand": "3S 5H 10C 7S", "foils": "2S KD"}
            | {"bought": 1, "risk": 2},
            "4 successes",
        ),
        (
            "n1:share-odds:0:4:2:12:2480683559:6:9:3:1:11:7",
            "odds",
            {"as_": "Basil", "quality": "hearts", "rating": "12", "skill": "Lore 5", "extra": -2}
            | {"risk": 3, "against": "the ghul", "rank": 7},
            "Lore 5",
        ),
        (
            "n1:share-odds:0:3:2:0:2480683559:0:11:1:1:11:0",
            "odds",
            {"skill": "Lore", "against": "the ghul"},
            "87%",
        ),
        (
            "n1:share-odds:0:4:3:0:0:0:11:1:1:0:4",
            "odds",
            {"as_": "Basil", "quality": "spades", "rank": 4},
            "40%",
        ),
    ],
)
async def test_a_share_posts_what_its_command_shows(s, posted, command, options, saying):
    shared = await s.press("ada", posted, private=True)
    assert (shared.public, saying in shared.text) == (True, True)
    assert shared.text == (await s.ask("ada", command, **options)).text


# Buttons that this version does not know


@pytest.mark.parametrize(
    "posted",
    [
        "n1:wounds:2",
        "n1:again:2:19:0",
        "n1:again:2:20:6" + AT_4,
        "n1:share:0",
        "n1:pass:2:19",
        "n1:redraft:2:3:3040723336:4134397861:1974287778:0:1969402263",
        "n1:bring:2:3:4",
        "n1:end:2:32",
        "n1:delete:2:32",
        "n1:replace:2:32",
        "n1:reveal-as:2:19:1",
        "n1:from-a-later-version:9:1",
    ],
)
async def test_an_unknown_button_changes_nothing_and_brings_fresh_ones(s, posted):
    await s.follow("ada", await s.outdated(s.press("ada", posted, at=2)), "Pass")
    assert (await s.table(2)).round(19).part(ADA).passed


async def test_an_unknown_form_changes_nothing_and_gives_back_what_was_typed(s):
    old = s.submit("narrator", "n1:marked:2:19:0", "Ada: 2", "Torn", ["13"], "Mandrake")
    seen = await s.outdated(old)
    assert has(seen, "Ada: 2", "Torn", "Mandrake") == ["Ada: 2", "Torn", "Mandrake"]
    assert seen.text.startswith("That form")
    assert seen.buttons_of("next")


async def test_someone_who_is_not_at_the_table_is_offered_a_seat(s):
    seen = await s.outdated(s.press("edgar", "n1:share:0", at=3))
    assert seen.buttons == ["n1:join:3"]
    assert "You have no protagonist at this table." in seen.text


async def test_where_there_is_no_table_the_help_is_offered(s):
    seen = await s.outdated(s.press("edgar", "n1:share:0", at=6))
    assert seen.buttons == ["n1:open-help:0"]
