"""A phone may send what a suggestion shows, in place of its value."""

import pytest


@pytest.fixture
async def p(p):
    await p.prepare("Wight", 3, gifts="Chill 1")
    await p.prepare("the ghul", 2)
    await p.edit(p.ada, skills="Lore 2 diamonds", gifts="Second sight 1")
    await p.do(p.narrator, "table tokens", from_="pool", to="Doom", amount=3)
    await p.do(p.narrator, "call", who="Basil, Cora", quality="clubs")
    return p


@pytest.mark.parametrize(
    ("command", "option", "typed", "others"),
    [
        ("call", "against", "Wi", {"who": "Ada", "quality": "clubs"}),
        ("round", "against", "the ghul, Wi", {}),
        ("antagonist edit", "name", "Wi", {}),
        ("condition", "who", "Wi", {"name": "Burnt", "add": 1}),
        ("doom gift", "who", "Wi", {"name": "Chill"}),
        ("doom gift", "name", "Ch", {"who": "Wight"}),
        ("call", "quality", "cor", {"who": "Ada"}),
        ("call", "quality", "any", {"who": "Ada"}),
        ("call", "skill", "level 2", {"who": "Ada", "quality": "clubs"}),
        ("cancel", "who", "Basil", {}),
        ("cancel", "who", "whole", {}),
    ],
)
async def test_a_label_does_what_its_value_does(p, command, option, typed, others):
    filled = {name: value for name, value in others.items() if isinstance(value, str)}
    choice, *_ = await p.narrator.autocomplete(p.channel, command, option, typed, **filled)
    assert choice["name"] != choice["value"]

    async def outcome(sent):
        before, posted = await p.dump(), len(p.public())
        answer = await p.ask(p.narrator, command, **others, **{option: sent})
        if answer.modal:
            return answer.fields
        assert await p.dump() != before, answer.text
        told = answer.text if len(p.public()) == posted else p.public()[-1].content
        await p.confirm(p.narrator, "undo")
        return told.splitlines()[0]

    assert await outcome(choice["name"]) == await outcome(choice["value"])
