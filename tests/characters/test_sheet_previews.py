"""A form with lines that go elsewhere is shown first, and saved by a button."""

import asyncio

import pytest

from bot.render.markup import size
from bot.rules import limits
from bot.rules.cards import Suit
from bot.rules.sheets import Gift, Sheet, Skill, check_sheet
from bot.rules.table import Settings
from cogs.characters.sheet_reader.form import write

PASTE = "Born at sea\nArchery 5\nGrit 3"


@pytest.fixture
async def shown(p):
    return await p.unchanged(p.edit(p.ada, skills=PASTE), "Nothing is saved yet")


async def sheet(p):
    return (await p.table()).protagonists[0].sheet


async def test_save_survives_a_restart_and_is_announced(p, shown):
    assert shown.labels == ["Save", "Back to my form"]
    assert "Archery 5\n**Added to Notes**\n> Born at sea" in shown.text
    await p.restart()
    saved = await p.press(p.ada, shown, "Save")
    assert not saved.private
    assert "• Archery 5 added" in saved.text
    assert ((await sheet(p)).skills, (await sheet(p)).grit) == ((Skill("Archery", 5),), 3)


async def test_back_to_my_form_has_what_was_typed(p, shown):
    form = await p.press(p.ada, shown, "Back to my form")
    assert form.fields[2] == PASTE
    assert "• Archery 4 added" in (await p.submit(p.ada, form, skills="Archery 4")).text


async def test_save_applies_once_even_if_the_sheet_is_put_back(p, shown):
    presses = await asyncio.gather(*(p.press(p.ada, shown, "Save") for _ in range(2)))
    assert sorted(each.private for each in presses) == [False, True]
    await p.edit(p.ada, skills="", last="0")
    await p.unchanged(p.press(p.ada, shown, "Save"), "done already")


async def test_a_change_to_the_same_field_is_a_conflict(p, shown):
    await p.edit(p.ada, skills="Lore 1")
    clash = await p.unchanged(p.press(p.ada, shown, "Save"), "Skills changed")
    assert (await p.press(p.ada, clash, "Back to my form")).fields[2] == PASTE


async def test_a_change_to_another_field_is_kept(p, shown):
    await p.edit(p.ada, gifts="Calm 1")
    assert not (await p.press(p.ada, shown, "Save")).private
    assert (await sheet(p)).gifts == (Gift("Calm", 1),)


async def test_a_change_to_a_field_sorted_into_is_shown_again(p, shown):
    await p.edit(p.ada, last="1/5")
    again = await p.unchanged(p.press(p.ada, shown, "Save"), "changed since you looked")
    assert "Grit 3/5" in again.text
    assert "Grit 1/5 → 3/5" in (await p.press(p.ada, again, "Save")).text


async def test_renaming_a_quality_shows_the_new_reading(p):
    shown = await p.edit(p.ada, skills="Lore 2 Mind")
    await p.do(p.narrator, "table settings", diamonds="Mind")
    again = await p.unchanged(p.press(p.ada, shown, "Save"), "changed since you looked")
    assert "Lore 2 ♦" in again.text


async def test_save_checks_who_may_edit(p, shown):
    await p.do(p.narrator, "table player", who="Ada", user=p.basil)
    refusal = await p.unchanged(p.press(p.ada, shown, "Save"), "Ada")
    assert refusal.labels == ["Back to my form"]


async def test_what_the_rules_refuse_is_not_offered(p):
    refusal = await p.unchanged(p.edit(p.ada, skills="Name: Basil\nLore 1"), "both be called")
    assert refusal.labels == ["Back to my form"]


async def test_an_antagonist_stays_private(p):
    await p.prepare("the ghul", 5)
    public = len(p.public())
    form = await p.ask(p.narrator, "antagonist edit", name="ghul")
    shown = await p.unchanged(p.submit(p.narrator, form, gifts="Dread 1\nRank 6"), "Dark Gifts")
    assert (await p.press(p.narrator, shown, "Save")).private
    ghul = (await p.table()).antagonists[0].sheet
    assert (ghul.gifts, ghul.rank, len(p.public())) == ((Gift("Dread", 1),), 6, public)


async def test_a_full_form_is_kept_whole(p):
    form = await p.ask(p.ada, "sheet edit")
    lengths = [label["component"]["max_length"] for label in form.modal["components"]]
    names = ("name", "qualities", "skills", "gifts", "last")
    typed = {name: "x" * length for name, length in zip(names, lengths, strict=True)}
    refusal = await p.submit(p.ada, form, **typed)
    assert (await p.press(p.ada, refusal, "Back to my form")).fields == list(typed.values())


async def test_a_preview_that_is_cut_has_every_line_in_a_file(p):
    names = [f"{letter * 40}{other}" for letter in "abcdefgh" for other in "vwxyz"]
    preview = await p.edit(p.ada, skills="\n".join(names))
    assert (preview.labels[0], "more" in preview.text) == ("Save", True)
    assert all(name in preview.file("sheet.txt").decode() for name in names)


async def notes(p):
    return [row[0] for row in await p.sql("SELECT text FROM notes")]


async def test_notes_are_stored_with_the_sheet_and_only_once(p, shown):
    assert await notes(p) == []
    await p.press(p.ada, shown, "Save")
    await p.press(p.ada, await p.edit(p.ada, skills=f"{PASTE}\nAge: 34"), "Save")
    assert await notes(p) == ["Born at sea\nAge: 34"]


async def test_a_change_to_the_notes_is_shown_again(p, shown):
    await p.press(p.ada, await p.edit(p.ada, gifts="Owes Basil money"), "Save")
    again = await p.unchanged(p.press(p.ada, shown, "Save"), "changed since you looked")
    await p.press(p.ada, again, "Save")
    assert await notes(p) == ["Owes Basil money\nBorn at sea"]


async def test_more_than_notes_can_hold_is_refused_and_the_draft_is_kept(p):
    typed = {"skills": "a" * 3000, "gifts": "b" * 1000}
    refusal = await p.unchanged(p.edit(p.ada, **typed), "Notes can hold 4000")
    assert refusal.labels == ["Back to my form"]
    assert (await p.press(p.ada, refusal, "Back to my form")).fields[2:4] == list(typed.values())


async def test_the_fullest_sheet_fits_its_form(p):
    # Ten quotes are the most that the form doubles.
    names = [f"{n} ".ljust(limits.NAME - 10, "x") + '"' * 10 for n in range(limits.SKILLS)]
    text = "x" * (limits.DESCRIPTIONS // limits.GIFTS)
    skills = tuple(Skill(name, 5, Suit.DIAMONDS) for name in names)
    gifts = tuple(Gift(name, 60, text) for name in names[: limits.GIFTS])
    full = Sheet("x" * limits.NAME, (10, 10, 10, 10), skills, gifts, 99, grit_max=99)
    check_sheet(full, antagonist=False)
    assert len(text) * limits.GIFTS == limits.DESCRIPTIONS
    fields = ("name", "qualities", "skills", "gifts", "last")
    await p.edit(p.ada, **dict(zip(fields, write(Settings(), full), strict=True)))
    assert await sheet(p) == full
    form = await p.ask(p.ada, "sheet edit")
    for label, text in zip(form.modal["components"], form.fields, strict=True):
        assert size(text) <= label["component"]["max_length"]
        assert len(label.get("description") or "") <= 100
