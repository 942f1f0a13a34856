from bot.client import create_bot
from bot.store import database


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

    await p.env.bot.store.run(database.put_meta, "commands", f"{p.guild.id}:an older tree")
    await p.env.bot.sync()
    assert len(syncs(p.env)) == 4


async def test_the_bot_knows_where_it_is_a_member_and_how_to_be_invited(p):
    bot = p.env.bot
    assert (bot.is_member(p.guild.id), bot.is_member(1)) == (True, False)
    assert f"client_id={bot.application_id}&scope=bot+applications.commands" in bot.invite


async def test_what_needs_no_table_works_in_a_dm(bare):
    person = bare.ada.user
    for command, options, saying in [
        ("help", {}, "/story start"),
        ("odds", {"quality": "clubs", "rating": "6", "rank": 5}, "%"),
        ("judge", {"quality": "clubs", "rating": "6", "hand": "3D"}, "1 success"),
        ("my forget", {}, "Erase you"),
    ]:
        assert saying in (await person.slash(command, **options)).response.content
