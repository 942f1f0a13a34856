"""A finished call's results stay in a narrator's /my turns until they are dismissed."""


async def test_only_a_narrator_dismisses_results_and_one_call_at_a_time(p):
    async def dismissable():
        return [each for each in (await p.ask(p.narrator, "my turns")).labels if "Dismiss" in each]

    for name in ("Ada", "Basil"):
        await p.do(p.narrator, "call", who=name, quality="clubs")
    for player in (p.ada, p.basil):
        await p.do(player, "draw", play="keep-fortune")
    desk, (adas, basils) = await p.ask(p.narrator, "my turns"), await dismissable()

    for person in (p.ada, p.member("manager", manage_channels=True)):
        await p.unchanged(p.press(person, desk, adas), "narrator")
        assert await dismissable() == [adas, basils]

    left = await p.press(p.narrator, desk, adas)
    waiting = left.text.partition("Since you")[0]
    assert ("Ada" in waiting, "Basil" in waiting) == (False, True)
    assert len(await dismissable()) == 1
    await p.press(p.narrator, desk, basils)
    assert await dismissable() == []
