"""A sheet in full, and what a narrator is told of who is who."""

from collections.abc import Collection, Sequence

from bot.render import unmasking, verbs
from bot.render.markup import dotted, escape, first_lines, listing, quoted, size
from bot.render.message import CONTENT, MOST_BUTTONS, Message, Picture
from bot.render.sheets import conditions, descriptions, entries, grit
from bot.rules.sheets import Antagonist, Character
from bot.rules.table import Settings
from bot.rules.views import View
from bot.store.notes import Notes

_WARNING = "-# **Unmask** tells the players here who that is."
_NOTES = "\n**Notes**"
_MORE_NOTES = "-# **Notes** has the rest."
_NOTES_SHOWN = 900  # characters
_TOO_MANY = "-# Not all have a button. `/antagonist enter` the name that one wears to get its own."


def who_is_who(view: View, ids: Collection[int]) -> Message | None:
    """Return the private word on those of these foes who are masked, or None if none is."""
    masked = [
        antagonist
        for antagonist in view.antagonists
        if antagonist.id in ids and antagonist.is_masked()
    ]
    if not masked:
        return None
    return Message([*_who_they_are(view, masked), _WARNING], unmasking.buttons(view.id, masked))


def antagonist_list(view: View) -> Message:
    masked = [antagonist for antagonist in view.antagonists if antagonist.is_masked()]
    buttons = unmasking.buttons(
        view.id, sorted(masked, key=lambda antagonist: not antagonist.on_stage())
    )
    ending = [_WARNING] if buttons else []
    if len(buttons) > MOST_BUTTONS:
        ending.append(_TOO_MANY)
    return Message(_antagonist_lines(view), buttons, ending)


def sheet(settings: Settings, character: Character) -> list[str]:
    sheet = character.sheet
    strength = f"rank {sheet.rank}" if isinstance(character, Antagonist) else f"Grit {grit(sheet)}"
    hurt = [f"Conditions: {conditions(character)}"] if character.conditions else []
    title = dotted(f"**{escape(sheet.name)}**", strength)
    return [title, *entries(settings, sheet), *descriptions(sheet.gifts), *hurt]


def whole_sheet(view: View, character: Character, notes: Notes, *, shared: bool = False) -> Message:
    """Return a sheet with its portrait. Unless it is `shared`, it has the start of its Notes."""
    lines = sheet(view.settings, character)
    if notes.text and not shared:
        room = min(_NOTES_SHOWN, CONTENT - size("\n".join([*lines, _NOTES, _MORE_NOTES])))
        shown = first_lines(written := quoted(notes.text), room)
        lines += [_NOTES, *shown, *([_MORE_NOTES] if shown != written else [])]
    offered = [verbs.OpenNotes(character.id).button("Notes", view.id)]
    if not shared and (view.narrating or character in view.own):
        offered.append(verbs.EditSheet(character.id).button("Edit", view.id))
    if not shared and not isinstance(character, Antagonist):
        offered.append(verbs.ShareSheet(character.id).button("Share", view.id))
    alt = [f"A portrait of {escape(character.name)}"]
    portrait = Picture(alt, lambda: notes.portrait, name="portrait.jpg")
    return Message(lines, offered, picture=portrait if notes.portrait else None)


def notes_to_read(character: Character, notes: Notes) -> Message:
    name = f"**{escape(character.name)}**"
    return Message(
        [f"{name} · Notes", *quoted(notes.text)] if notes.text else [f"{name} has no Notes."]
    )


def _rank_seen(antagonist: Antagonist) -> str:
    """Return the rank that players know, if an edit has changed it since."""
    sighting = antagonist.sighting()
    rank = sighting.shown.rank if sighting else None
    return "" if rank in (None, antagonist.sheet.rank) else f"players know rank {rank}"


def edited_unseen(view: View, id: int) -> list[str]:
    """Return a reminder that players who have met an antagonist do not see its edits yet."""
    if not any(foe.known and id in (foe.id, foe.original) for foe in view.antagonists):
        return []
    return ["-# Players face it as it was until you next use it in a test, or bring it on."]


def _is(masked: Sequence[Antagonist]) -> str:
    """Return who those of one true name are."""
    worn = listing(f"**{escape(antagonist.seen_as())}**" for antagonist in masked)
    return f"{worn} {'are each' if masked[1:] else 'is'} **{escape(masked[0].name)}**"


def _who_they_are(view: View, masked: Sequence[Antagonist]) -> list[str]:
    """Return, for a narrator, who these foes are. They share a true name."""
    name = escape(masked[0].name)
    staged = (
        antagonist
        for antagonist in view.antagonists
        if antagonist.on_stage() and not antagonist.is_masked()
    )
    lines = [f"{_is(masked)}. Type either name: players see only the one worn."]
    if any(foe.name == masked[0].name for foe in staged):
        lines.append(
            f"Players see {name} on stage too, until you `/antagonist exit` them. "
            f"Meanwhile I ask which is meant, unless you type ={name} or the name worn."
        )
    return lines


def still_worn(view: View, name: str) -> list[str]:
    """Return a line on the disguises of a removed antagonist, which stay so as to tell nothing."""
    masked = [
        antagonist
        for antagonist in view.antagonists
        if antagonist.name == name and antagonist.is_masked()
    ]
    return [f"-# Still in play: {_is(masked)}."] if masked else []


def _antagonist_lines(view: View) -> list[str]:
    unmet = (antagonist for antagonist in view.antagonists if not antagonist.known)
    elsewhere = {
        antagonist.name: antagonist.name_on_arrival
        for antagonist in unmet
        if antagonist.name_on_arrival != antagonist.name
    }
    lines = [
        dotted(
            _is([antagonist]) if antagonist.is_masked() else f"**{escape(antagonist.name)}**",
            f"rank {antagonist.sheet.rank}",
            _rank_seen(antagonist),
            not antagonist.known and "not yet seen",
            antagonist.name in elsewhere
            and f"goes by {escape(elsewhere[antagonist.name])} in a private place",
            antagonist.copies_wore and f"copies went by {escape(antagonist.copies_wore)}",
            antagonist.on_stage() and "on stage",
            conditions(antagonist),
        )
        for antagonist in view.antagonists
        if antagonist.known
        or not antagonist.original  # another room's copies and guises are listed there
    ]
    return lines or ["No antagonist is on file. Prepare one with `/antagonist add`."]
