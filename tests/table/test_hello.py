"""The hello's two buttons."""

import pytest

from tests.parlour import labels


@pytest.fixture
async def hello(bare):
    await bare.env.settle()
    bare.env.bot.dispatch("new_server", bare.env.bot.get_guild(bare.guild.id))
    await bare.env.settle()
    assert not bare.public()[-1].ping_user_ids
    return bare.public()[-1]


async def test_help_is_private_and_leaves_the_hello_alone(bare, hello):
    helped = await bare.press(bare.ada, hello, "Help")
    assert (helped.private, "There is no table here yet" in helped.text) == (True, True)
    assert bare.public()[-1].content == hello.content


async def test_whoever_presses_start_first_narrates(bare, hello):
    assert not (await bare.press(bare.basil, hello, "Start a story")).private
    assert (await bare.table()).narrators == (str(bare.basil.id),)
    assert labels(next(each for each in bare.public() if each.id == hello.id)) == ["Help"]
    await bare.unchanged(bare.press(bare.ada, hello, "Start a story"), "already running")
