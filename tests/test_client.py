from bot.client import create_bot
from bot.demo import set_table


def syncs(env):
    return [request.path for request in env.http_requests if request.method == "PUT"]


async def test_commands_are_synced_only_when_they_or_their_scope_change(p):
    await p.restart()
    assert len(syncs(p.env)) == 1

    old = p.env.bot
    await p.env.restart_bot(create_bot(p.path, guild=p.guild.id))
    await old.close()
    assert str(p.guild.id) in syncs(p.env)[1]
    assert await p.env.bot.tree.fetch_commands() == []
    await p.do(p.ada, "test", quality="clubs")

    await p.env.bot.service.upkeep.remember("commands", f"{p.guild.id}:an older tree")
    await p.env.bot.sync()
    assert len(syncs(p.env)) == 4


async def test_the_demo_sets_a_table_that_can_be_played(bare):
    channel, (ada, *others) = await set_table(bare.env)
    welcome, call = channel.history()
    assert len(others) == 3
    assert "press **Draw**" in welcome.content
    played = await ada.click(call, label="Draw and play")
    assert "Weaponry, against **the ghul** (rank 5)" in played.response.content
