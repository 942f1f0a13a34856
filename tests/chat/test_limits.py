"""A table at every limit, with names that double in length when escaped. `Answer` checks sizes."""

import re

import discord

from bot.rules import limits
from tests.parlour import Parlour

NOTE = "*" * limits.NOTE


def long(number):
    return f"{number:06b}".replace("0", "*").replace("1", "_").ljust(limits.NAME, "~")


async def test_every_reply_and_form_fits_at_the_limits(bare: Parlour):
    p, names = bare, [long(n) for n in range(limits.PROTAGONISTS)]
    await p.do(p.narrator, "story start", title="|" * 100)
    await p.do(
        p.narrator,
        "table settings",
        **{suit: long(60 + n) for n, suit in enumerate(("clubs", "diamonds", "hearts", "spades"))},
    )
    for n in range(limits.NARRATORS - 1):
        await p.do(p.narrator, "table narrator", user=p.member(f"n{n}"))
    sheet = {
        "skills": "\n".join(f"{long(n)} 5 diamonds" for n in range(limits.SKILLS)),
        "gifts": "\n".join(f"{long(n)} 60" for n in range(limits.GIFTS)),
        "last": "20",
    }
    players = [p.member(f"p{n}") for n in range(limits.PROTAGONISTS)]
    for player, name in zip(players, names, strict=True):
        await p.join(player, name, diamonds="A")
        assert (await p.edit(player, **sheet)).whole.count("added") == 60
    first, foe = players[0], long(50)
    for n in range(limits.ANTAGONISTS):
        await p.prepare(long(n + 12), 20, **(sheet if n == 38 else {}))
    for n in range(limits.CONDITIONS):
        for who in (names[0], foe):
            await p.do(p.narrator, "condition", who=who, name="=" + long(n), level=20)
    await p.refused(p.narrator, "antagonist add", "keeps 50", name="more", rank=1)
    await p.unchanged(p.edit(first, **sheet | {"skills": sheet["skills"] + "\nMore 1"}), "holds 40")
    brim = {
        "name": "x" * 100,
        "qualities": "x" * 300,
        "skills": "x" * 3600,
        "gifts": "x" * 1600,
        "last": "x" * 20,
    }
    await p.unchanged(p.edit(first, **brim), "Shorten it")

    asked = {"skill": long(0), "extra": 11, "risk": 5, "note": NOTE}
    for _ in range(limits.PENDING):
        await p.do(first, "test", **asked, against="narrator", play="spend-fortune")
    for _ in range(limits.PENDING):
        call = await p.do(p.narrator, "call", who="everyone", **asked, against=foe)
        assert call.pings == {player.id for player in players}
    await p.do(
        p.narrator, "foil", against=foe, who=(await p.suggested(p.narrator, "foil", "who"))[0]
    )
    await p.look_first(False, first)
    played = await p.press(first, call, "Draw")
    assert "Foils:" in played.text
    await p.do(first, "fortune gift", name=long(1), borrow=60, note=NOTE)

    for person in (first, p.narrator):
        for command in ("status", "log", "deck", "my turns", "help"):
            assert (await p.ask(person, command)).private
        panel = await p.my_turn(person)
        for shown in (panel, await p.press(person, panel, "Spend")):
            for menu in (label for label in shown.labels if label.endswith("…")):
                assert (await p.press(person, shown, menu)).labels[-1] == "Back"
        for command in p.env.bot.tree.walk_commands():
            for option in (
                each for each in getattr(command, "parameters", ()) if each.autocomplete
            ):
                await p.suggested(person, command.qualified_name, option.display_name)
    await p.suggested(p.narrator, "call", "who", f"{names[0]}, ")
    status = await p.ask(p.narrator, "status")
    assert status.whole.count("is to draw") == 59
    await p.press(p.narrator, status, "Share")
    assert names[0] in (await p.press(first, await p.ask(first, "sheet show"), "Share")).whole
    assert (await p.ask(p.narrator, "antagonist list")).whole.count("rank 20") == 50
    assert (await p.ask(p.narrator, "antagonist edit", name=foe)).fields[0] == foe
    assert "Rank 10" in (await p.ask(first, "odds", skill=long(0), extra=11)).text
    await p.do(p.narrator, "table tokens", from_="pool", to="doom", amount=1)
    await p.refused(p.narrator, "doom risk", "Several tests")
    await p.refused(p.narrator, "cancel", "could be", who="*")
    page = await p.ask(p.narrator, "log")
    while "Older" in page.labels:
        page = await p.press(p.narrator, page, "Older")
    assert "The story begins" in page.text

    (reminder,) = await p.wait(49)
    assert len(reminder.content) <= 2000
    assert len(reminder.ping_user_ids) == limits.PROTAGONISTS + limits.NARRATORS
    await p.confirm(p.narrator, "undo")
    await p.do(first, "leave")
    assert "has ended" in (await p.confirm(p.narrator, "story end")).text


async def test_the_command_tree_is_within_the_limits_that_simcord_skips(bare):
    def characters(node):
        assert re.fullmatch(r"[-_a-z0-9]{1,32}", node["name"])
        assert 3 < len(node["description"]) <= 100
        options, choices = node.get("options", []), node.get("choices", [])
        assert max(len(options), len(choices)) <= 25
        required = [option.get("required", False) for option in options]
        assert required == sorted(required, reverse=True)
        if node.get("type") == 4:
            assert node["min_value"] < node["max_value"]
        if node.get("type") == 3 and not choices:
            assert 0 < node["max_length"] <= (4000 if node["name"] == "text" else 1000)
        assert not (choices and node.get("autocomplete"))
        own = len(node["name"] + node["description"]) + sum(
            len(c["name"] + c["value"]) for c in choices
        )
        return own + sum(map(characters, options))

    tree = bare.env.bot.tree
    typed = tree.get_commands(type=discord.AppCommandType.chat_input)
    sizes = {each.name: characters(each.to_dict(tree)) for each in typed}
    assert max(sizes.values()) <= 8000
    assert " ".join(sorted(sizes)) == (
        "antagonist call cancel condition contest deck doom draw foil fortune grit help join "
        "journal judge leave log my odds play round sheet status story table test track undo"
    )
