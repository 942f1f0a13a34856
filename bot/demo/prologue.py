"""What lies behind the demo's fight: who its protagonists are, a scene of prose, and a clue."""

from collections.abc import Mapping

import simcord

from bot.demo import silhouettes

_NOTES = {
    "Ada": "A fencing master's widow, who kept the swords.\nCarries: a sabre, a black fan",
    "Basil": "Once a prizefighter, and lately a porter at the dead-house.\nCarries: a lantern",
    "Cora": "She catalogues the books that the bishop means to burn.\nCarries: chalk, a psalter",
}
_CLUE = "The cellar key hangs on its nail, still wet. It has not rained for nine days."
_SCENE = (
    (
        "Narrator",
        "Fog has stood in Marrow Lane since Sunday, and the lamplighter no longer comes. At "
        "number nine the door is open. The kettle is warm, and the table is laid for one.",
    ),
    ("Basil", "“Three graves in a week,” says Basil, and lifts the lantern. “All from *inside*.”"),
    (
        "Cora",
        "Cora draws off one glove and runs a finger down the burial register. Somebody has been "
        "ticking off the names. ((Is that Lore?))",
    ),
)
_AFTER = (
    ("Narrator", _CLUE),
    ("Ada", "Ada takes down the key, and with her other hand the sabre. “The cellar, then.”"),
)


async def describe(channel: simcord.ChannelHandle, player: simcord.MemberActor) -> None:
    """Give a player's protagonist Notes and a portrait."""
    sheet = await player.slash(channel, "sheet show")
    assert sheet.response
    form = await player.click(sheet.response, label="Notes")
    portrait = [("portrait.png", silhouettes.of(player.name))]
    await player.submit_modal(form, {"0": _NOTES[player.name], "1": portrait})


async def play(channel: simcord.ChannelHandle, people: Mapping[str, simcord.MemberActor]) -> None:
    for name, text in _SCENE:
        await people[name].send(channel, text)
    await people["Cora"].slash(channel, "test", skill="Lore", play="keep-fortune")
    for name, text in _AFTER:
        post = await people[name].send(channel, text)
        if text == _CLUE:
            form = await people["Narrator"].context_menu(channel, "Add to journal", post)
            await people["Narrator"].submit_modal(form, {"0": "The wet key"})
