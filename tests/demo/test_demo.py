import re

import discord
import pytest

from bot.demo.opening import set_table
from bot.demo.typed import Server, read
from bot.rules.errors import RuleError
from bot.store.origin import Origin
from tests.keepsakes import chronicle
from tests.parlour import Answer, buttons, readable


class Demo:
    """The demo's table, worked as its page works it."""

    def __init__(self, parlour, channel, people):
        self.parlour, self.env, self.channel = parlour, parlour.env, channel
        self.people = {person.name: person for person in people}

    def seen_by(self, name):
        posted = self.env.backend.messages[self.channel.id].values()
        return [each for each in posted if each.visible_to(self.people[name].id)]

    async def type(self, name, text):
        sent = await self.people[name].send(self.channel, text)
        return self.env.backend.get_message(self.channel.id, sent.id)

    async def press(self, name, label):
        return await self.parlour.press(self.people[name], self.seen_by(name)[-1], label)

    async def table(self):
        here = Origin(str(self.channel.guild.id), str(self.channel.id), "0", 0)
        return (await self.env.bot.store.look(here)).table

    async def follow(self, step):
        """Press what a step of the welcome says, and submit any form as it comes."""
        who, rest = re.fullmatch(r"As (?:the )?([\w ]+): (.*)", step).groups()
        for name in [*self.people][:-1] if who == "each player" else [who]:
            for label in re.findall(r"\*\*(.+?)\*\*", rest):
                answer = await self.press_and_submit(name, label)
                assert answer.private == (label == "My turn"), answer.text
            while "blue buttons" in rest and (blue := self.blue_on_panel(name)):
                before = await self.table()
                answer = await self.press_and_submit(name, blue[0])
                assert await self.table() != before, answer.text

    async def press_and_submit(self, name, label):
        answer = await self.press(name, label)
        return await self.parlour.fill(self.people[name], answer) if answer.modal else answer

    def blue_on_panel(self, name):
        panel = self.seen_by(name)[-1]
        assert panel.is_ephemeral, "the panel is not the last thing on the screen"
        blue = discord.ButtonStyle.primary.value
        return [button["label"] for button in buttons(panel) if button["style"] == blue]


@pytest.fixture
async def demo(bare):
    return Demo(bare, *await set_table(bare.env))


def steps(demo):
    *_prologue, welcome, _board = demo.seen_by("Ada")
    return re.findall(r"^\d+\. (.*)", welcome.content, re.MULTILINE)


async def test_the_welcome_can_be_followed_to_the_letter_round_after_round(demo):
    for step in steps(demo) * 2:
        if "Narrator" in step:
            assert "is done" in demo.seen_by("Narrator")[-1].content
        await demo.follow(step)
    assert demo.seen_by("Basil")[-1].content.startswith("### Round 3")


async def test_its_chronicle_has_a_scene_a_test_and_a_clue_at_once(demo):
    book = await chronicle(demo.parlour, demo.people["Basil"], at=demo.channel)
    book.has_in_order("Fog has stood", "Cora's Lore", "Something wet", "The journal The wet key")
    assert sum(tag == "img" for tag, _ in book.tags) == 3


async def test_it_opens_on_a_boss_and_minions_and_each_side_has_a_gift(demo):
    board = demo.seen_by("Cora")[-1].content
    assert ("**the ghul** (rank 5) → Basil" in board, board.count("**rat ")) == (True, 3)
    assert (await demo.press("Cora", "Spend")).labels[0] == "Raven's ear (1 Fortune)"
    assert (await demo.press("Narrator", "Spend")).labels[0] == "Charnel breath: the ghul (2 Doom)"


async def test_the_sheets_have_a_grit_maximum_and_the_sexton_is_hidden(demo):
    form = Answer(demo.env, await demo.people["Cora"].slash(demo.channel, "sheet edit"))
    assert form.fields[-1] == "2/2"
    assert "sexton" in (await demo.type("Narrator", "/antagonist list")).content
    await demo.type("Ada", "/status")
    assert not any("sexton" in each.content for each in demo.seen_by("Ada")[1:])


async def test_a_typed_command_runs_as_whoever_typed_it_and_chat_stays_chat(demo):
    called = await demo.type("Narrator", "/call who:everyone quality:hearts note:Something stirs")
    assert "Something stirs" in called.content
    assert len(called.ping_user_ids) == 3
    shared = await demo.type("Narrator", "/table narrator user:@basil")
    assert demo.people["Basil"].mention in shared.content
    refused = await demo.type("Ada", "/round end:True")
    assert refused.is_ephemeral
    assert "narrator" in refused.content
    for chat in ("I try /test later", "/ shrugs", "`ghul`"):
        said = await demo.type("Ada", chat)
        assert (said.author_id, said.content) == (demo.people["Ada"].id, chat)


@pytest.mark.parametrize(
    ("text", "saying"),
    [("/test skill:Lore rank:99", "at most 20"), ("`/sheet edit`", "opens a form")],
)
async def test_what_cannot_run_is_told_privately_with_the_text_typed(demo, text, saying):
    before = await demo.table()
    told = await demo.type("Ada", text)
    assert saying in readable(told.content)
    assert f"```\n{text.strip('`')}\n```" in told.content
    assert told in demo.seen_by("Ada")
    assert told not in demo.seen_by("Basil")
    assert await demo.table() == before


async def test_the_page_moves_to_the_answer(demo):
    async with demo.env.preview(
        demo.channel, viewers=[*demo.people.values()], layout="channel"
    ) as page:
        for text in ("/test skill:Lore", "/tset"):
            answer = await demo.type("Ada", text)
            await page.refresh()
            assert (await page.snapshot())["targetId"] == str(answer.id)


READINGS = {
    "/test skill:Lore": ("test", {"skill": "Lore"}),
    " `/TEST Skill: Lore`, ": ("test", {"skill": "Lore"}),
    "```\n/status\n```": ("status", {}),
    "/Fortune  Follow-Up borrow:1 as:Ada": ("fortune follow-up", {"borrow": 1, "as": "Ada"}),
    "/test extra:-1 rank:+5 secret:false": ("test", {"extra": -1, "rank": 5, "secret": False}),
    "/test play:Keep-Fortune": ("test", {"play": "keep-fortune"}),
    "/round against:the ghul end:True": ("round", {"against": "the ghul", "end": True}),
    "/round note:At 10:30 he said:run": ("round", {"note": "At 10:30 he said:run"}),
    "/story start title:Part One: Rats": ("story start", {"title": "Part One: Rats"}),
    "/table player who:Ada user:@basil": ("table player", {"who": "Ada", "user": 2}),
    "/table link channel:#Parlour": ("table link", {"channel": 3}),
}
REFUSALS = {
    "/tset skill:Lore": "no command called “/tset”. Did you mean `/test`?",
    "/xyzzy": "Type `/` to list them",
    "/story": "`/story start` or `/story end`",
    "/test Lore": "“Lore” has no option's name",
    "/status who:Ada": "`/status` takes no options",
    "/test skill:Lore bonus:1": "no option called “bonus”",
    "/test note:Run rnak: 5": "no option called “rnak”",
    "/test rank:1 rank:2": "`rank:` is there twice",
    "/test as:": "`as:` needs a value",
    "/test rank:five": "whole number, not “five”",
    "/test rank:0": "at least 1, not 0",
    "/test secret:maybe": "True or False",
    "/test play:later": "not “later”",
    f"/test skill:{'x' * 101}": "up to 100 characters",
    "/call quality:hearts": "`/call` needs `who:`",
    "/table narrator user:Zed": "“Ada” or “Basil”, not “Zed”",
    "/table import file:a.json": "cannot be typed",
    "`/status` and `/undo`": "one command at a time",
    "/round note:Run\n/undo": "one command at a time",
}


@pytest.fixture
def server(bare):
    return Server.of(bare.env.bot.tree, {"Ada": 1, "Basil": 2}, {"parlour": 3})


async def test_typed_commands_are_read(server):
    assert {text: read(text, server) for text in READINGS} == READINGS


async def test_a_command_that_cannot_be_read_is_refused_with_the_reason(server):
    for text, saying in REFUSALS.items():
        with pytest.raises(RuleError, match=re.escape(saying)):
            read(text, server)
