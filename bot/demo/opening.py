"""The table that the demo opens on: three protagonists against a boss and its minions."""

import simcord

from bot.demo import prologue
from bot.demo.visitors import Visitor

_PROTAGONISTS = {
    "Ada": (
        ("6", "8", "9", "5"),
        "Weaponry 2 clubs\nLore 1 diamonds",
        "Second sight 1\n> She sees what last happened in a place.",
    ),
    "Basil": (
        ("9", "5", "6", "8"),
        "Brawling 2 clubs\nStealth 1 spades",
        "Iron hide 1\n> One blow glances off.",
    ),
    "Cora": (
        ("4", "J", "8", "6"),
        "Lore 3 diamonds\nPersuasion 1 hearts",
        "Raven's ear 1\n> Birds tell her things.",
    ),
}
_DODGE = "\nDodge 1 spades"
_ANTAGONISTS = {
    "the ghul": (5, "clubs 8", "Claws 2 clubs", "Charnel breath 2\n> Every lamp goes out."),
    "a rat": (2, "", "", ""),
    "the sexton": (3, "spades 7", "Shovel 1 clubs", "Passing bell 1"),
}
_ATTACKS = "the ghul: Basil (Dodge)\nrat 1: Ada\nrat 2: Cora\nrat 3: nobody"
# Every step says who takes it, since the page stays as whoever took the last.
_WELCOME = """\
Welcome! Pick a seat in *Viewing as*.
1. As each player: **My turn**, and follow its blue buttons.
2. As the Narrator: **Next round**.

-# Try `/story chronicle` too. Nothing is saved."""


async def set_table(env: simcord.Env) -> tuple[simcord.ChannelHandle, list[simcord.MemberActor]]:
    """Play the opening through real commands, then clear their replies away."""
    env.backend.bot_user.name = "Nevermore"
    guild = env.create_guild("Nevermore")
    channel = guild.create_text_channel("parlour")
    people: list[simcord.MemberActor] = []
    for name in (*_PROTAGONISTS, "Narrator"):
        people.append(Visitor(env, guild.add_member(env.create_user(name)), people))
    *players, narrator = people

    await narrator.slash(channel, "story start", title="The Ghul of Marrow Lane")
    for player, (ratings, skills, gifts) in zip(players, _PROTAGONISTS.values(), strict=True):
        rated = dict(zip(("clubs", "diamonds", "hearts", "spades"), ratings, strict=True))
        await player.slash(channel, "join", name=player.name, **rated)
        form = await player.slash(channel, "sheet edit")
        await player.submit_modal(
            form,
            {
                "0": player.name,
                "1": " ".join(ratings),
                "2": skills + _DODGE,
                "3": gifts,
                "4": "2/2",
            },
        )
        await prologue.describe(channel, player)
    for name, (rank, qualities, skills, gifts) in _ANTAGONISTS.items():
        await narrator.slash(channel, "antagonist add", name=name, rank=rank)
        form = await narrator.slash(channel, "antagonist edit", name=name)
        await narrator.submit_modal(
            form, {"0": name, "1": qualities, "2": skills, "3": gifts, "4": str(rank)}
        )
    for message in list(env.backend.messages[channel.id]):
        env.backend.delete_message(channel.id, message)

    await prologue.play(channel, {person.name: person for person in people})
    await env.bot.get_partial_messageable(channel.id).send(_WELCOME)
    note = "Something wet leaves the cellar."
    form = await narrator.slash(channel, "round", plan=True)
    await narrator.submit_modal(form, {"3": note, "4": _ATTACKS, "5": "everyone"})
    return channel, people
