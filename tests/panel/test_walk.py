"""A seeded walk, in which everyone presses whatever they are shown."""

import os
import random
import re

import pytest

from tests.panel.screens import is_panel, screen
from tests.parlour import buttons, labels

COMMANDS = [
    ("call", {"who": "everyone", "skill": "Dodge"}),
    ("call", {"who": "Ada", "quality": "any", "against": "narrator"}),
    ("call", {"who": "Basil, Cora", "skill": "Weaponry", "against": "the ghul"}),
    ("call", {"who": "Cora", "quality": "hearts", "secret": True}),
    ("round", {"against": "the ghul", "defend": "Dodge"}),
    ("round", {}),
    ("round", {"end": True}),
    ("antagonist enter", {"name": "a thug", "count": 2, "as_": "a nun"}),
    ("antagonist exit", {"name": "everyone"}),
    ("condition", {"who": "Ada, Basil, Cora", "name": "Wounded", "add": 1}),
    ("cancel", {"who": "Basil"}),
]
# How a panel, a menu, an idea or a question begins. A refusal has its reason there.
GOES_ON = re.compile(r"\*\*|Pool \d|-# Continued|.*\?")


async def use_a_fresh_panel(p, dice, person, at):
    """Press on through menus, forms and questions, until something is done or shown."""
    panel = (await p.my_turn(person, at)).panel
    for _ in range(4):
        button = dice.choice(buttons(panel))
        label, button["label"] = button["label"], "this one"  # two may read alike
        answer = await p.press(person, panel, "this one")
        if answer.modal:
            await p.restart()
            answer = await p.fill(person, answer, **({"a": "2"} if "Answer" in label else {}))
        if answer.private:
            assert GOES_ON.match(answer.text), (label, answer.text)
        panel = screen(p, person, at)[-1]
        assert panel.flags & 64, f"{label} left something below its panel"


@pytest.mark.parametrize("seed", range(int(os.environ.get("WALKS", 3))))
async def test_no_public_message_has_five_buttons_and_no_fresh_button_is_refused(
    p, fight, seed, soak
):
    dice, people = random.Random(seed), (p.narrator, *fight.players)
    await p.edit(p.cora, skills="Lore 2\nDodge 1 spades")
    await p.join(p.basil, "Edgar")
    crypt = await p.thread("crypt", private=True)
    for _ in range(60 if soak else 20):
        roll, person = dice.random(), dice.choice(people)
        at = crypt if person in people[:2] and dice.random() < 0.3 else None
        if roll < 0.2:
            command, options = dice.choice(COMMANDS)
            await p.ask(p.narrator, command, at=at, **options)
        elif roll < 0.35:
            shown = dice.choice([each for each in p.public() if labels(each)][-3:])
            answer = await p.press(person, shown, dice.choice(labels(shown)))
            if not answer.modal and answer.private and "othing changed" in answer.text:
                assert is_panel(answer.panel), answer.text
        elif roll < 0.4:
            await p.wait(49)
        else:
            await use_a_fresh_panel(p, dice, person, at)
        assert max(len(labels(each)) for each in (*p.public(), *p.public(crypt))) <= 4
        await p.restart()
