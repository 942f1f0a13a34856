"""The real bot at a simulated table in the browser. It needs no token and keeps nothing."""

import asyncio
import contextlib
import tempfile
import webbrowser
from pathlib import Path

import simcord

from bot.client import create_bot
from bot.config import ConfigError
from bot.serve import silence_voice_warnings

_PROTAGONISTS = {
    "Ada": (("6", "8", "9", "5"), "Weaponry 2 clubs\nLore 1 diamonds", "Second sight 1"),
    "Basil": (("9", "5", "6", "8"), "Brawling 2 clubs\nStealth 1 spades", "Grave calm 1"),
    "Cora": (("4", "J", "8", "6"), "Lore 3 diamonds\nPersuasion 1 hearts", "Raven's ear 2"),
}
_WELCOME = """\
### Welcome to the demo
The **Viewing as** picker sets who you are: Ada, Basil, Cora or the Narrator. Type `/` for commands.
1. As Ada, press **Draw** below, buy a success if you like, and play the hand.
2. Try `/test skill:Lore`, `/odds skill:Weaponry` and `/status`.
3. As the Narrator: `/call who:everyone quality:hearts`, `/doom risk who:Basil` and `/undo`.
4. Use `/fortune time borrow:1` until Doom falls, then `/story end` as the Narrator.

-# The skills and Gifts here are made up for the demo. Nothing is saved."""


async def set_table(env: simcord.Env) -> tuple[simcord.ChannelHandle, list[simcord.MemberActor]]:
    """Play the opening through real commands, then clear their replies away."""
    env.backend.bot_user.name = "Nevermore"
    guild = env.create_guild("Nevermore")
    channel = guild.create_text_channel("parlour")
    *players, narrator = (
        guild.add_member(env.create_user(n)) for n in (*_PROTAGONISTS, "Narrator")
    )
    await narrator.slash(channel, "story start", title="The Ghul of Marrow Lane")
    for player, (ratings, skills, gifts) in zip(players, _PROTAGONISTS.values(), strict=True):
        rated = dict(zip(("clubs", "diamonds", "hearts", "spades"), ratings, strict=True))
        await player.slash(channel, "join", name=player.name, **rated)
        form = await player.slash(channel, "sheet edit")
        await player.submit_modal(
            form, {"0": player.name, "1": " ".join(ratings), "2": skills, "3": gifts, "4": "2"}
        )
    await narrator.slash(channel, "antagonist add", name="the ghul", rank=5)
    form = await narrator.slash(channel, "antagonist edit", name="the ghul")
    await narrator.submit_modal(
        form,
        {"0": "the ghul", "1": "clubs 8", "2": "Claws 2 clubs", "3": "Charnel breath 2", "4": "5"},
    )
    for message in list(env.backend.messages[channel.id]):
        env.backend.delete_message(channel.id, message)
    await env.bot.get_partial_messageable(channel.id).send(_WELCOME)
    note = "Something wet and patient unfolds from the coal cellar."
    await narrator.slash(
        channel, "call", who="Ada", skill="Weaponry", against="the ghul", note=note
    )
    return channel, [*players, narrator]


async def _run(database: Path, port: int | None, *, browser: bool) -> None:
    bot = create_bot(database)
    try:
        async with simcord.run(bot, shard_count=1) as env:
            channel, people = await set_table(env)
            async with env.preview(channel, viewers=people, layout="channel", port=port) as page:
                print(f"The table is set at {page.url}\nPress Ctrl+C to stop.", flush=True)
                if browser:
                    webbrowser.open(page.url)
                await page.wait_closed()
    finally:
        await bot.close()


def demo(port: int | None = None, *, browser: bool = True) -> None:
    silence_voice_warnings()
    with tempfile.TemporaryDirectory() as folder, contextlib.suppress(KeyboardInterrupt):
        try:
            asyncio.run(_run(Path(folder) / "demo.sqlite3", port, browser=browser))
        except (simcord.SetupError, OSError) as error:
            raise ConfigError(f"The demo could not start: {error}") from None
