"""Each sheet's Notes and portrait. They lie beside the state, where undo does not reach."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace

from bot.rules import views
from bot.rules.names import check_page
from bot.rules.turn import Turn
from bot.rules.views import View
from bot.store import erasure
from bot.store.database import Session
from bot.store.origin import Origin, require_table
from bot.store.store import CommittedAction, Store

_MOST_REMEMBERED = 500  # portraits


@dataclass(frozen=True)
class Notes:
    text: str = ""
    portrait: bytes = b""  # as `portraits.make` gives it


async def _get(db: Session, table: int, owner: int | None) -> Notes:
    rows = await db.run(
        "SELECT text, portrait FROM notes WHERE table_id = ? AND character = ?", table, owner
    )
    return Notes(*rows[0]) if rows else Notes()


async def portrait(store: Store, table: int, protagonist: int) -> bytes:
    """It is remembered, or each picture would wait a second time behind other tables' writes."""
    remembered, key = store.portraits, (table, protagonist)
    if key in remembered:
        return remembered[key]
    async with store.database.shared_session() as db:  # so that no change comes in between
        found = remembered[key] = (await _get(db, table, protagonist)).portrait
    if len(remembered) > _MOST_REMEMBERED:
        del remembered[next(iter(remembered))]
    return found


async def put(db: Session, table: int, owner: int, notes: Notes) -> None:
    await db.run("REPLACE INTO notes VALUES (?, ?, ?, ?)", table, owner, notes.text, notes.portrait)


async def of(db: Session, view: View, character: int) -> Notes:
    """Return a character's Notes, which are blank if the viewer may not read them."""
    return await _get(db, view.id, views.notes_owner(view, character))


async def of_each(db: Session, table: int, owners: Collection[int]) -> Mapping[int, Notes]:
    """Return the Notes of those who have any."""
    found = {owner: await _get(db, table, owner) for owner in owners}
    return {owner: notes for owner, notes in found.items() if notes != Notes()}


async def change(
    store: Store, origin: Origin, character: int, changed: Callable[[Notes], Notes]
) -> Notes:
    """Change a character's Notes and return them, or refuse a person who may not edit its sheet."""
    async with store.database.session() as db:
        view = (await require_table(db, origin)).view(origin.person)
        view.editable(origin.person, character)
        owner = views.notes_owner(view, character) or character
        new = changed(await _get(db, view.id, owner))
        new = replace(new, text=check_page(new.text, "Notes"))
        await put(db, view.id, owner, new)
        store.portraits.pop((view.id, owner), None)
    return new


async def commit_with(
    store: Store, origin: Origin, character: int, move: Callable[[Turn, Notes], Notes]
) -> CommittedAction:
    """Make a move that also changes a character's Notes: both are stored, or neither.

    With 0, the character is the one that the move makes.
    """
    async with store.database.session() as db:
        stored = await require_table(db, origin)
        owner = views.notes_owner(stored.view(origin.person), character)
        old = new = await _get(db, stored.id, owner)

        def make(turn: Turn) -> None:
            nonlocal new
            new = move(turn, old)

        committed = await store.commit(db, stored, origin, make)
        owner = owner or views.notes_owner(committed.view(), committed.id)
        if owner and new != old:
            await put(db, stored.id, owner, replace(new, text=check_page(new.text, "Notes")))
        return committed


async def erase_person(db: Session, table: int, person: str, theirs: Collection[int]) -> None:
    """Delete the Notes of a person's protagonists, and mentions of the person from the rest."""
    await db.run_many(
        "DELETE FROM notes WHERE table_id = ? AND character = ?", [(table, id) for id in theirs]
    )
    scrubbed = erasure.sql_without_mentions("text", "?2")
    await db.run(f"UPDATE notes SET text = {scrubbed} WHERE table_id = ?1", table, person)
