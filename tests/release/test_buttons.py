"""Every button and form that release 1 posted still acts, or brings fresh buttons.

The ids here were posted by that release, which also wrote release-1.sqlite3. Never change either.
The three tables in it differ only in their tokens:

    table  pool  Doom  falls  last action
    1      21    3     0      25
    2      2     22    0      26
    3      0     0     2      27

    id  who       Fortune     has
    3   Ada       2, 1 fresh  open hand 16 (revision 22), 2 Grit
    4   Basil     1           open hand 17 (revision 23), Bruised 2 (11), Shaken 2 (12)
    5   Cora      0           open hand 18 (revision 24), Bruised 2 (13), a player who is away
    6   Dora      1           hand 19 (revision 25), waiting for the narrator's answer
    7   Edgar     1           call 20, and party call 21
    8   Flora     1 (3: 25)   party call 21
    10  the ghul              rank 3, Burnt 2 (14)
"""

import pytest

from bot.rules.hands import Stage
from bot.store import waits
from cogs.spending.omens import omen
from cogs.table.text import PAGES
from tests.release.posted import levels, tokens

pytestmark = pytest.mark.asyncio(loop_scope="module")

RELEASE = "1"
ADA, BASIL, CORA, DORA, EDGAR, FLORA, GHUL = 3, 4, 5, 6, 7, 8, 10
IDS = {"ada": ADA, "basil": BASIL, "cora": CORA}
LESS = "Less damage (Fortune)"
QUALITIES = "Corpus: 6\nDiamonds: 6\nHearts: 6\nSpades: 6"


@pytest.mark.parametrize(
    ("person", "posted", "test", "stage"),
    [
        ("edgar", "n1:draw:1:20:7:0", (20, EDGAR), Stage.OPEN),
        ("edgar", "n1:draw:1:20:7:1", (20, EDGAR), Stage.OPEN),
        ("flora", "n1:party:1:21:0", (21, FLORA), Stage.OPEN),
        ("flora", "n1:party:1:21:1", (21, FLORA), Stage.OPEN),
    ],
)
async def test_draw_and_party_bring_a_panel_that_draws(s, person, posted, test, stage):
    """Neither had drawn before, so both look first."""
    panel = await s.outdated(s.press(person, posted))
    assert f"Look first: {'on' if stage is Stage.OPEN else 'off'}" in panel.labels
    await s.follow(person, panel, "Draw:")
    story = (await s.table()).story
    assert (story.test(*test).stage, len(story.test(*test).hand)) == (stage, 2)
    assert story.test(21, EDGAR).stage is Stage.CALLED


async def test_play(s):
    assert (await s.press("ada", "n1:play:1:16:3:22")).public
    story = (await s.table()).story
    assert (story.test(16, ADA).stage, len(story.test(16, ADA).hand)) == (Stage.CLOSED, 2)
    assert story.test(21, EDGAR).stage is Stage.CALLED


@pytest.mark.parametrize(
    ("person", "posted", "table", "after"),
    [
        ("ada", "n1:buy:1:16:3:22:0:0", 1, (22, 3, 0, 1)),
        # Fresh Fortune never brings Doom down, so this one alone was never posted.
        ("ada", "n1:buy:1:16:3:22:0:1", 1, (22, 3, 0, 1)),
        ("basil", "n1:buy:1:17:4:23:1:0", 1, (21, 4, 0, 0)),
        ("basil", "n1:buy:3:17:4:23:1:1", 3, (1, 0, 3, 0)),
        ("cora", "n1:buy:1:18:5:24:2:0", 1, (19, 5, 0, 0)),
        ("cora", "n1:buy:2:18:5:24:2:1", 2, (24, 0, 1, 0)),
    ],
)
async def test_buy_at_each_price(s, person, posted, table, after):
    assert (await s.press(person, posted)).public
    now = await s.table(table)
    assert tokens(now, IDS[person]) == after
    assert now.story.open_test(IDS[person]).bought == 1


@pytest.mark.parametrize(
    ("person", "posted", "table", "path", "after", "conditions"),
    [
        (
            "basil",
            "n1:mend:1:4:12:1:0",
            1,
            [LESS, "Shaken"],
            (21, 4, 0, 0),
            {"Bruised": 2, "Shaken": 1},
        ),
        (
            "basil",
            "n1:mend:3:4:11:1:1",
            3,
            [LESS, "Bruised"],
            (1, 0, 3, 0),
            {"Bruised": 1, "Shaken": 2},
        ),
        ("cora", "n1:mend:1:5:13:2:0", 1, ["Bruised (borrow"], (19, 5, 0, 0), {"Bruised": 1}),
        ("cora", "n1:mend:2:5:13:2:1", 2, ["Bruised (borrow"], (24, 0, 1, 0), {"Bruised": 1}),
    ],
)
async def test_mend_leads_to_spend_at_each_price(s, person, posted, table, path, after, conditions):
    await s.follow(person, await s.outdated(s.press(person, posted)), "Spend", *path)
    now = await s.table(table)
    assert tokens(now, IDS[person]) == after
    assert levels(now.protagonist(IDS[person])) == conditions


async def test_a_press_that_is_stale_or_dearer_than_shown_changes_nothing(s):
    before = [await s.table(id) for id in (1, 2, 3)]
    for person, posted in [
        ("ada", "n1:play:1:16:3:16"),
        ("ada", "n1:grit:1:16:3:16"),
        ("ada", "n1:buy:1:16:3:16:0:0"),
        ("basil", "n1:buy:1:17:4:23:0:0"),
        ("basil", "n1:buy:3:17:4:23:1:0"),
        ("cora", "n1:buy:1:18:5:24:1:0"),
        ("cora", "n1:buy:2:18:5:24:2:0"),
        ("basil", "n1:mend:3:4:11:1:0"),
        ("cora", "n1:mend:1:5:13:1:0"),
        ("cora", "n1:mend:2:5:13:2:0"),
        ("narrator", "n1:undo:1:24"),
        ("narrator", "n1:end:1:24"),
        ("narrator", "n1:delete:1:24"),
    ]:
        await s.press(person, posted)
        assert [await s.table(id) for id in (1, 2, 3)] == before, posted


async def test_grit(s):
    assert (await s.press("ada", "n1:grit:1:16:3:22")).public
    table = await s.table()
    assert (len(table.story.test(16, ADA).hand), table.protagonist(ADA).sheet.grit) == (3, 1)


async def test_rally_leads_to_spend(s):
    panel = await s.outdated(s.press("narrator", "n1:rally:1:10:14"))
    await s.follow("narrator", panel, "Spend", "Less damage: the ghul")
    table = await s.table()
    assert (table.story.pool, table.story.doom) == (22, 2)
    assert levels(table.antagonist(GHUL)) == {"Burnt": 1}


async def test_answer_and_its_form(s):
    assert (await s.press("narrator", "n1:answer:1:19:6:25")).form
    assert (await s.submit("narrator", "n1:answered:1:19:6:25", "4")).public
    test = (await s.table()).story.test(19, DORA)
    assert (test.stage, len(test.answer)) == (Stage.CLOSED, 4)


async def test_edit_and_an_antagonists_form(s):
    assert "the ghul" in (await s.press("narrator", "n1:edit:1:10", private=True)).fields
    posted = "n1:save:1:10:1:2598373006:0:0:0:1842515611"
    assert (await s.submit("narrator", posted, "the ghul", "", "", "Dread 2", "5")).private
    sheet = (await s.table()).antagonist(GHUL).sheet
    assert (sheet.rank, [(each.name, each.cost) for each in sheet.gifts]) == (5, [("Dread", 2)])


async def test_a_sheets_form_saves_only_the_fields_that_were_edited(s):
    await s.press("ada", "n1:grit:1:16:3:22")
    posted = "n1:save:1:3:0:3040723336:1338342927:0:0:450215437"
    await s.submit("ada", posted, "Ada", QUALITIES, "Lore 2", "", "2")
    sheet = (await s.table()).protagonist(ADA).sheet
    assert (sheet.skill("Lore").level, sheet.ratings, sheet.grit) == (2, (6, 6, 6, 6), 1)


async def test_undo(s):
    await s.press("narrator", "n1:undo:1:25", private=True)
    assert (await s.table()).story.test(19, DORA).stage is Stage.OPEN


async def test_omen(s):
    seen = await s.press("narrator", "n1:omen:3:1:2")
    assert seen.private
    assert omen(3 + 1, 2)[1].strip("*") in seen.text


async def test_status_is_shared(s):
    seen = await s.press("ada", "n1:status:1", private=True)
    assert seen.public
    assert "Flora" in seen.text


async def test_log_pages_by_protagonist_and_action(s):
    seen = await s.press("ada", "n1:log:1:4:12", private=True)
    assert seen.private
    assert [word in seen.text for word in ("Bruised", "Shaken", "Cora")] == [True, False, False]
    assert "Dora" in (await s.press("ada", "n1:log:1:0:0", private=True)).text


async def test_help_pages(s):
    for posted, title in [
        ("n1:help:0:0", "Start"),
        ("n1:help:0:1", "Rules"),
        ("n1:help:0:2", "Commands"),
        ("n1:help:0:3", "Privacy"),
    ]:
        seen = await s.press("ada", posted, private=True)
        assert seen.private
        assert PAGES[title].splitlines()[0] in seen.text


async def test_back(s):
    store, guild = s.env.bot.store, str(s.guild.id)
    assert await store.run(waits.away, guild) == {str(s.people["cora"].id)}
    for _ in range(2):  # it is not a toggle
        assert (await s.press("cora", "n1:back:0", private=True)).private
        assert not await store.run(waits.away, guild)


async def test_forget(s):
    await s.press("basil", "n1:forget:0", private=True)
    for id in (1, 2, 3):
        table = await s.table(id)
        assert [each.name for each in table.seated] == ["Ada", "Cora", "Dora", "Edgar", "Flora"]
        assert str(s.people["basil"].id) not in [each.player for each in table.protagonists]
