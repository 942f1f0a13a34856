"""A fight played as on a phone: only the newest message is pressed, or a panel opened from it."""

import textwrap

from bot.rules import duties
from tests.parlour import labels


class Fight:
    """It counts inputs, and with `restarts` the bot is restarted after each."""

    def __init__(self, p):
        self.p, self.players = p, (p.ada, p.basil, p.cora)
        self.inputs, self.restarts = 0, False

    async def prepare(self):
        p, skills = self.p, "Weaponry 2 clubs\nDodge 1 spades"
        for player in self.players:
            await p.edit(player, skills=skills, gifts="Iron Hide 1\nRaven's ear 2", last="2/3")
        await p.prepare("the ghul", 3, gifts="Charnel breath 2")
        await p.prepare("a thug", 1)

    @property
    def newest(self):
        return self.p.public()[-1]

    @property
    def labels(self):
        return labels(self.newest)

    async def _input(self, attempt):
        answer = await attempt
        self.inputs += 1
        if self.restarts:
            await self.p.restart()
        return answer

    async def press(self, person, label, on=None):
        return await self._input(self.p.press(person, on or self.newest, label))

    async def form(self, person, label, **edits):
        form = await self.press(person, label)
        return await self._input(self.p.fill(person, form, **edits))

    async def spend(self, person, label):
        return await self.press(person, label, await self.press(person, "Spend"))

    async def open(self, attacks="the ghul: everyone (Dodge)", **edits):
        form = await self.p.ask(self.p.narrator, "round", plan=True)
        return await self.p.fill(self.p.narrator, form, attacks=attacks, **edits)

    async def first_turns(self):
        """Each player acts by the form, and defends at once."""
        for player in self.players:
            await self.form(player, "Act", opponent="the ghul")
            while await self.is_attacked(player):
                await self.press(player, "Defend and play")

    async def is_attacked(self, player):
        table = await self.p.table()
        return any(duty.test for duty in duties.of_person(table, str(player.id)))

    async def next_round(self, **edits):
        return await self.form(self.p.narrator, "Next round", **edits)

    async def next_form(self):
        """Open the narrator's form, whether or not the round is done."""
        return await self.p.press(
            self.p.narrator, await self.p.ask(self.p.narrator, "status"), "Next round"
        )


def lines_on_a_phone(messages):
    """Markup and mentions count at their raw length, which is more than they take."""
    lines = (line for each in messages for line in each.content.splitlines())
    return sum(len(textwrap.wrap(line, 38)) for line in lines)


def field(form, label):
    found = (each for each in form.modal["components"] if each["label"].startswith(label))
    return next(found)["component"].get("value", "")
