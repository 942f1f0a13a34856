"""A name alone brings a sheet from another of one's tables."""

import re


async def test_a_name_alone_brings_a_sheet_from_another_table(p):
    await p.edit(p.ada, skills="Lore 2")
    await p.prepare("the ghul", 5, gifts="Dread 2")
    await p.do(p.narrator, "condition", who="the ghul", name="Wounded", level=1)
    second, third = map(p.guild.create_text_channel, ("second", "third"))
    await p.do(p.narrator, "story start", at=second)
    await p.do(p.basil, "story start", at=third)
    blank = await p.ask(p.basil, "join", at=second, name="Ada")  # whose sheet is another's
    assert blank.fields[0] == "Ada"
    assert not re.search("Lore|6", "".join(blank.fields))
    assert not (await p.table(second)).protagonists
    await p.refused(p.basil, "antagonist add", "You have no antagonist", at=third, name="the ghul")
    joined = await p.do(p.ada, "join", at=second, name="Ada")
    assert (await p.ask(p.narrator, "antagonist add", at=second, name="ghul")).private
    (ghul,) = (await p.table(second)).antagonists
    assert (ghul.sheet.gifts[0].name, ghul.known, ghul.conditions) == ("Dread", False, ())
    await p.submit(p.ada, await p.press(p.ada, joined, "Edit the sheet"), skills="Lore 4")
    which = await p.refused(p.ada, "join", "Which one", at=third, name="Ada")
    assert "Lore 4" in (await p.press(p.ada, which, "Sheet 2")).text
