"""A sheet's Notes, its Gifts' descriptions and its portrait."""

import io
import json

import pytest
from PIL import Image

from bot.store import portraits
from tests.keepsakes import notes_form, photo, write_notes


def corners(data):
    """Whether the top and the bottom of a picture are red."""
    image = Image.open(io.BytesIO(data)).convert("RGB")
    return [image.getpixel((image.width // 2, y))[0] > 200 for y in (5, image.height - 5)]


async def test_notes_are_saved_quietly_and_outlast_undo_and_a_restart(p):
    posted, before = len(p.public()), await p.dump()
    text = "A *disgraced* surgeon\n\n" + "kit " * 994
    await write_notes(p, p.ada, text)
    assert (len(p.public()), await p.dump()) == (posted, before)
    await p.confirm(p.narrator, "undo")
    await p.restart()
    assert (await notes_form(p, p.ada)).fields[0] == text.strip()
    sheet = await p.ask(p.basil, "sheet show", who="Ada")
    assert r"> A \*disgraced\* surgeon" in sheet.text
    assert "**Notes** has the rest" in sheet.text
    assert (await p.press(p.basil, sheet, "Notes")).whole.count("kit") == 994


async def test_an_antagonists_notes_are_for_narrators_alone(p):
    await p.prepare("the ghul", 3)
    await p.do(p.narrator, "antagonist enter", name="the ghul", count=2)
    await write_notes(p, p.narrator, "Fears bells", who="the ghul")
    sheet = await p.ask(p.narrator, "sheet show", who="ghul 1")
    assert "Fears bells" in sheet.text
    assert "Share" not in sheet.labels
    await p.do(p.narrator, "table narrator", user=p.basil)
    form = await notes_form(p, p.basil, who="the ghul")
    sheet = await p.ask(p.basil, "sheet show", who="the ghul")
    await p.do(p.narrator, "table narrator", user=p.basil, remove=True)
    pressed = await p.press(p.basil, sheet, "Notes")
    assert not pressed.modal
    assert "bells" not in pressed.text
    await p.fill(p.basil, form, notes="Loves bells")
    assert (await notes_form(p, p.narrator, who="the ghul")).fields[0] == "Fears bells"


async def test_two_writers_lose_nothing(p):
    ours, theirs = await notes_form(p, p.ada), await notes_form(p, p.narrator, who="Ada")
    await p.fill(p.narrator, theirs, notes="A cursed ring")
    refused = await p.fill(p.ada, ours, notes="A lantern")
    assert "> A cursed ring" in refused.text
    again = await p.press(p.ada, refused, "Back to my form")
    assert again.fields[0] == "A lantern"
    assert "> A lantern" in (await p.fill(p.ada, again)).text


async def test_a_paste_puts_its_prose_in_notes_with_the_sheet(p):
    await write_notes(p, p.ada, "Born in Leeds")
    preview = await p.edit(p.ada, skills="Lore 1\nShe has never forgiven the bishop.")
    assert (await notes_form(p, p.ada)).fields[0] == "Born in Leeds"
    assert "Notes were added to" in (await p.press(p.ada, preview, "Save")).text
    notes = "Born in Leeds\nShe has never forgiven the bishop."
    assert (await notes_form(p, p.ada)).fields[0] == notes


@pytest.mark.parametrize(
    ("pasted", "notes"),
    [
        ("Fencing 2\nXP: 3\nWounds 0", "XP: 3\nWounds 0"),
        ("Fencing 2\n\nEquipment\nTorches 3", "Equipment\nTorches 3"),
        ("Fencing 2\nFamily\nName: Edward Voss", "Family\nName: Edward Voss"),
        ("Skills:\nFencing 2\nConcept: a nun", "Concept: a nun"),
    ],
)
async def test_what_follows_the_skills_is_not_taken_for_the_sheet(p, pasted, notes):
    await p.press(p.ada, await p.edit(p.ada, skills=pasted), "Save")
    sheet = (await p.table()).protagonists[0].sheet
    assert (sheet.name, [skill.name for skill in sheet.skills]) == ("Ada", ["Fencing"])
    assert (await notes_form(p, p.ada)).fields[0] == notes


async def test_a_gift_is_described_on_the_sheet_and_when_it_is_used(p):
    await p.edit(p.ada, gifts="Second sight 1\n> See the dead")
    changed = await p.edit(p.ada, gifts="Second sight 1\n> See *all* the dead")
    assert "Second sight: description changed" in changed.text
    described = r"> **Second sight**: See \*all\* the dead"
    assert described in (await p.ask(p.basil, "sheet show", who="Ada")).text
    used = await p.turn(p.ada, "Spend", "Second sight")
    assert described in used.text
    assert "typed" not in used.text


@pytest.mark.parametrize("by", ["command", "panel"])
async def test_a_dark_gifts_description_is_shown_only_to_the_narrator(p, by):
    await p.prepare("the ghul", 3, gifts="Dread 1\n> Every lamp goes out")
    await p.do(p.narrator, "antagonist enter", name="the ghul")
    if by == "command":
        used = await p.ask(p.narrator, "doom gift", who="the ghul", name="Dread")
    else:
        used = await p.turn(p.narrator, "Spend", "Dread")
    assert "Every lamp" in used.panel.content
    assert "Dread" in p.public()[-1].content
    assert "lamp" not in repr(p.public()) + (await p.ask(p.ada, "log")).text


async def test_a_phones_photo_is_kept_small_upright_and_bare(p):
    saved = await write_notes(p, p.ada, portrait=photo())
    kept = saved.file("portrait.jpg")
    assert Image.open(io.BytesIO(kept)).size == (256, 256)
    assert corners(kept) == [True, False]
    assert b"Leeds" in photo()
    assert b"Leeds" not in kept
    assert (await p.press(p.ada, saved, "Share")).file("portrait.jpg") == kept


async def test_it_is_in_their_results_until_it_is_removed(p):
    async def is_red(player):
        picture = (await p.do(player, "test", quality="clubs")).file(".png")
        red, green, _ = Image.open(io.BytesIO(picture)).convert("RGB").getpixel((44, 14))
        return red > 200 and green < 60

    assert not await is_red(p.ada)
    await write_notes(p, p.ada, "A widow", portrait=photo())
    assert await is_red(p.ada)
    assert not await is_red(p.basil)
    await write_notes(p, p.ada, "A fencer")
    assert await is_red(p.ada)
    await p.fill(p.ada, await notes_form(p, p.ada), present="Remove")
    assert not await is_red(p.ada)


def blank(mode, size, format="PNG"):
    Image.new(mode, size).save(file := io.BytesIO(), format)
    return file.getvalue()


@pytest.mark.parametrize(
    ("upload", "saying"),
    [
        (lambda: b"%PDF-1.7", "not a whole JPEG"),
        (lambda: photo()[:1500], "not a whole JPEG"),
        (lambda: blank("RGB", (9, 9), "TIFF"), "not a whole JPEG"),
        (lambda: bytes(portraits.MOST_BYTES + 1), "10 MiB"),
        (lambda: blank("L", (5001, 5000), "JPEG"), "25 megapixels"),
        (lambda: blank("1", (3001, 2000)), "6 otherwise"),
        (lambda: blank("1", (14000, 14000)), "25 megapixels"),
    ],
)
async def test_a_bad_portrait_is_refused_and_the_notes_are_kept(p, upload, saying):
    refused = await write_notes(p, p.ada, "Three pages", portrait=upload())
    assert saying in p.text_now(refused)
    again = await p.press(p.ada, p.now_showing(refused), "Back to my form")
    assert again.fields[0] == "Three pages"


@pytest.mark.parametrize(
    "upload",
    [("P", (1, 1), "GIF"), ("LA", (3000, 1)), ("I;16", (2000, 2000)), ("CMYK", (9, 90), "JPEG")],
)
def test_any_mode_and_shape_makes_a_portrait_that_can_be_imported(upload):
    made = portraits.make(blank(*upload))
    portraits.check(made)
    assert Image.open(io.BytesIO(made)).size == (256, 256)


async def test_a_sheet_brings_its_notes_and_portrait_to_another_table(p):
    kept = (await write_notes(p, p.ada, "A widow", portrait=photo())).file(".jpg")
    await p.prepare("the ghul", 3)
    await write_notes(p, p.narrator, "Fears bells", who="the ghul")
    there = p.guild.create_text_channel("crypt")
    await p.do(p.narrator, "story start", at=there)
    await p.do(p.ada, "join", at=there, name="Ada")
    await p.ask(p.narrator, "antagonist add", at=there, name="the ghul")
    sheet = await p.ask(p.ada, "sheet show", at=there)
    assert "A widow" in sheet.text
    assert sheet.file(".jpg") == kept
    assert "Fears bells" in (await p.ask(p.narrator, "sheet show", at=there, who="the ghul")).text


async def test_undoing_a_removal_brings_the_notes_back(p):
    await p.prepare("the ghul", 3)
    await write_notes(p, p.narrator, "Fears bells", who="the ghul")
    await p.ask(p.narrator, "antagonist remove", name="the ghul")
    assert json.loads(await p.export())["notes"] == []
    await p.confirm(p.narrator, "undo")
    assert "Fears bells" in (await p.ask(p.narrator, "sheet show", who="the ghul")).text
