"""A fight played as on a phone: only the newest message is pressed, or a panel opened from it."""

import textwrap

from tests.parlour import labels


class Fight:
    """Nobody looks first. It counts inputs, and with `restarts` restarts the bot after each."""

    def __init__(self, p):
        self.p, self.players = p, (p.ada, p.basil, p.cora)
        self.inputs, self.restarts = 0, False

    async def prepare(self):
        p, skills = self.p, "Weaponry 2 clubs\nDodge 1 spades"
        for player in self.players:
            await p.edit(player, skills=skills, gifts="Iron Hide 1\nRaven's ear 2", last="2/3")
        await p.prepare("the ghul", 3, gifts="Charnel breath 2")
        await p.prepare("a thug", 1)
        await p.look_first(False, *self.players)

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

    async def turn(self, person, *path, on="My turn"):
        """Open a panel from the newest message, and press each label on what the last one left."""
        answer = await self.press(person, on)
        for label in path:
            answer = await self.press(person, label, answer.panel)
        return answer

    async def fill(self, person, form, **edits):
        return await self._input(self.p.fill(person, form, **edits))

    async def act(self, person, **edits):
        return await self.fill(person, await self.turn(person, "Act"), **edits)

    async def spend(self, person, *path):
        return await self.turn(person, *path, on="Spend")

    async def open(self, attacks="the ghul: everyone (Dodge)", **edits):
        form = await self.p.ask(self.p.narrator, "round", plan=True)
        return await self.p.fill(self.p.narrator, form, attacks=attacks, **edits)

    async def first_turns(self):
        """Each player acts by the form, and defends at once."""
        for player in self.players:
            answer = await self.act(player, opponent="the ghul")
            while attacks := [each for each in labels(answer.panel) if each.startswith("Defend:")]:
                answer = await self.press(player, attacks[0], answer.panel)

    async def next_round(self, **edits):
        return await self.fill(
            self.p.narrator, await self.press(self.p.narrator, "Next round"), **edits
        )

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
