import pytest

SKILLS = "• Weaponry +2 (Corpus)\n\nLore: 1 hearts"


@pytest.fixture
async def p(p):
    await p.edit(p.ada, skills=SKILLS, gifts="Second sight 2\nCalm free", last="2")
    await p.prepare("the ghul", 5, qualities="clubs 8", skills="Claws 1 clubs", gifts="Dread 2")
    await p.prepare("Mr Sallow", 2)
    return p


async def test_every_sheet_change_is_announced(p):
    edited = await p.edit(
        p.ada, name="Ada Vane", qualities="7 6 6 6", skills="Weaponry 3 clubs\nRiding 1"
    )
    assert not edited.private
    assert edited.text.splitlines()[1:6] == [
        "• Name Ada → Ada Vane",
        "• Corpus ♣ 6 → 7",
        "• Weaponry 2 ♣ → 3 ♣",
        "• Riding 1 added",
        "• Lore 1 ♥ removed",
    ]
    shown = await p.ask(p.basil, "sheet show", who="ada")
    assert "Cabal Gifts: Second sight (costs 2) · Calm (costs 0)" in shown.text


async def test_values_typed_in_place_of_the_sheet_are_announced(p):
    assert "Weaponry 4 (typed)" in (await p.do(p.ada, "test", skill="weaponry 4")).text
    assert "typed" not in (await p.do(p.ada, "test", skill="weap")).text
    assert "(cost typed)" in (await p.do(p.ada, "fortune gift", name="second", amount=1)).text
    assert "(rank 3, typed)" in (await p.do(p.narrator, "foil", against="ghul", rank=3)).text


async def test_a_bad_line_is_named_and_the_draft_survives_a_restart(p):
    form = await p.ask(p.ada, "sheet edit")
    typed = {"skills": "Weaponry 2\nLore 9 hearts", "gifts": "", "last": "5"}
    refusal = await p.unchanged(p.submit(p.ada, form, **typed), "Skills, line 2")
    await p.restart()
    again = await p.press(p.ada, refusal, "Back to my form")
    assert again.fields[2:] == list(typed.values())
    await p.restart()
    assert "Grit 2 → 5" in (await p.submit(p.ada, again, skills="Lore 3")).text


async def test_an_old_form_does_not_overwrite_what_changed_meanwhile(p):
    first, second = await p.ask(p.ada, "sheet edit"), await p.ask(p.ada, "sheet edit")
    await p.do(p.ada, "grit damage")
    await p.submit(p.ada, first, skills="Lore 4")
    assert (await p.table()).protagonists[0].sheet.grit == 1
    clash = await p.unchanged(p.submit(p.ada, second, skills="Riding 1"), "Skills changed")
    await p.submit(p.ada, await p.press(p.ada, clash, "Back to my form"))
    sheet = (await p.table()).protagonists[0].sheet
    assert ([skill.name for skill in sheet.skills], sheet.grit) == (["Riding"], 1)


async def test_nothing_shown_to_a_player_gives_away_an_unused_antagonist(p):
    async def everything_a_player_sees(name):
        seen = []
        for command, options in [
            ("test", {"quality": "clubs", "against": name}),
            ("test", {"quality": "clubs", "as_": name}),
            ("odds", {"quality": "clubs", "against": name}),
            ("odds", {"quality": "clubs", "against": name, "rank": 4}),
            ("odds", {"quality": "clubs", "as_": name}),
            ("sheet show", {"who": name}),
            ("condition", {"who": name, "name": "Hurt", "level": 1}),
            ("antagonist edit", {"name": name}),
            ("antagonist add", {"name": name, "rank": 1}),
            ("antagonist list", {}),
            ("doom gift", {"name": "Dread"}),
            ("foil", {"against": name}),
            ("status", {}),
            ("log", {}),
        ]:
            seen.append((await p.ask(p.ada, command, **options)).text)
        for command in p.env.bot.tree.walk_commands():
            for option in (
                each for each in getattr(command, "parameters", ()) if each.autocomplete
            ):
                filled = {"against": name} if option.name == "skill" else {}
                seen.append(
                    await p.suggested(p.ada, command.qualified_name, option.display_name, **filled)
                )
        return seen

    hidden = [await everything_a_player_sees(name) for name in ("the ghul", "ghoul")]
    for name in ("the ghul", "Mr Sallow"):
        assert (await p.ask(p.narrator, "antagonist remove", name=name)).private
    assert hidden == [await everything_a_player_sees(name) for name in ("the ghul", "ghoul")]
    assert (await p.confirm(p.narrator, "undo")).private
    assert hidden[0] == await everything_a_player_sees("the ghul")
    assert "Share" not in (await p.ask(p.narrator, "log")).labels
    assert (
        "Share"
        not in (await p.ask(p.narrator, "odds", skill="Lore", as_="Ada", against="sallow")).labels
    )


async def test_a_protagonist_may_share_a_hidden_antagonists_name(p):
    await p.join(p.basil, "Mr Sallow")
    await p.refused(p.narrator, "sheet show", "could be", who="Mr Sallow")
    assert "rank 2" in (await p.ask(p.narrator, "sheet show", who="Mr Sallow (antagonist)")).text


async def test_a_used_antagonist_shows_its_name_and_never_its_sheet(p):
    p.rng.stack("2C 8H KH")
    _, alone = await p.apart(p.narrator, "test", as_="ghul", skill="claws")
    assert "**the ghul succeeds with 2 successes.**" in alone.content
    assert await p.pools() == (9, 3, 0)
    assert await p.suggested(p.ada, "test", "against") == ["narrator", "the ghul"]
    assert "Claws" not in await p.suggested(p.ada, "test", "skill", **{"as": "the ghul"})
    for command, options in (
        ("sheet show", {"who": "ghul"}),
        ("test", {"as_": "ghul", "skill": "claw"}),
    ):
        await p.refused(p.ada, command, "Only a narrator", **options)


@pytest.mark.parametrize(
    ("opposition", "answer", "line", "result"),
    [
        ("foils", "2C 4C 9S 10H QD", "Foils: 4♣ covers 3♦, 9♠ covers 5♥", "wins with 2"),
        ("contest", "2C 4C QD", "Opposing hand: **2♣** **4♣** · missed: Q♦", "wins with 2"),
    ],
)
async def test_a_fight(p, opposition, answer, line, result):
    await p.do(p.narrator, "table settings", opposition=opposition)
    called = await p.do(p.narrator, "call", who="Ada", skill="Weaponry", against="ghul")
    await p.do(p.narrator, "call", who="Ada", skill="Lore", against="mr sallow", doom=1)
    p.rng.stack("3D 5H 10C JD", "KC", answer)
    drawn = await p.press(p.ada, called, "Draw")
    panel = await p.press(p.ada, drawn, "My turn")
    assert "to win as it stands" in panel.text
    assert "♣ 8" not in drawn.text + panel.text
    gritted = await p.press(p.ada, drawn, "+1 card")
    played = await p.press(p.ada, gritted, "Play hand")
    assert line in played.text
    assert result in played.text
    assert played.pings == {p.narrator.id}

    hurt = await p.do(p.narrator, "condition", who="ghul", name="Wounded", level=2)
    assert "Less damage" not in str((await p.press(p.ada, hurt, "Spend")).labels)
    spend, less = (
        await p.press(p.narrator, hurt, "Spend"),
        "Less damage: the ghul, Wounded (1 Doom)",
    )
    assert "Wounded 2 → 1" in (await p.press(p.narrator, spend, less)).text
    await p.unchanged(p.press(p.narrator, spend, less), "already")
    gift = await p.do(p.ada, "fortune gift", name="second sight", borrow=1)
    assert "1 Fortune becomes Doom and borrowing 1 moves 2" in gift.text
    assert (
        "**the ghul** uses the Dark Gift **Dread**: 2 Doom"
        in (await p.do(p.narrator, "doom gift", name="dread")).text
    )

    p.rng.stack("9S 10S JS", "2H 3H")  # Mr Sallow has only a rank, so he answers by foils
    lost = await p.do(p.ada, "draw", play="keep-fortune")
    assert "Risk 2" in lost.text
    assert "**Ada loses: Mr Sallow has 2 successes.**" in lost.text
    hurt = await p.do(p.narrator, "condition", who="Ada", name="Bleeding", level=3)
    spend, less = await p.press(p.ada, hurt, "Spend"), "Less damage: Bleeding (borrow 1)"
    assert "Bleeding 3 → 2" in (await p.press(p.ada, spend, less)).text
    assert "Bleeding 2 → 1" in (await p.do(p.ada, "grit damage", name="bleed")).text
    assert (
        "no longer has Bleeding"
        in (await p.do(p.ada, "fortune damage", name="Bleeding", borrow=1)).text
    )
    assert "no longer has Wounded" in (await p.do(p.narrator, "doom damage", name="wounded")).text
    assert await p.pools() == (8, 5, 0)

    await p.do(p.ada, "test", skill="Weaponry", against="ghul", play="keep-fortune")


async def test_contest_by_command(p):
    async def contest(stack, **options):
        await p.do(p.basil, "test", quality="clubs", against="narrator", play="keep-fortune")
        p.rng.stack(stack)
        return (await p.do(p.narrator, "contest", **options)).text

    assert "**the ghul** (Corpus ♣ 8)" in await contest("2H 3H 4H", against="ghul")
    assert "**a footpad** (Hearts ♥ J)" in await contest(
        "5H 6H", against="a footpad", rating="j", quality="hearts"
    )
    assert "**Mr Sallow** (rank 2, by foils: it has no rating in that Quality)" in await contest(
        "7H 8H", against="mr sallow"
    )
    assert len((await p.table()).story.deck) == 45


async def test_odds_follow_the_decks_as_they_are(p):
    full = await p.ask(p.ada, "odds", skill="Weaponry", rank=5)
    assert full.private
    assert "**Win 46%** · tie 23% · lose 31%" in full.text
    assert "one more success bought: win 69%" in full.text
    assert "earning Fortune: 34%" in full.text
    assert "A shuffle would change nothing" in full.text
    p.rng.stack("7C 8C 9C 10C")
    drawn = await p.do(p.ada, "test", skill="Weaponry", rank=1)
    assert "**100%** to win as it stands." in (await p.press(p.ada, drawn, "My turn")).text
    await p.do(p.ada, "play")
    assert "A shuffle would help" in (await p.ask(p.ada, "odds", skill="Weaponry")).text
    p.rng.stack("KH QH")
    await p.do(p.basil, "test", quality="clubs")
    chart = await p.ask(p.narrator, "odds", quality="clubs", as_="Basil")
    assert "A shuffle would hurt" in chart.text
    assert "Rank 10: " in chart.text
    assert chart.file(".png")
