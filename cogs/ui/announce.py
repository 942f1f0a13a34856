"""Making a move, and telling the table."""

import logging
from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from bot.rules import events as e
from bot.rules.hands import Stage, Test
from bot.rules.pings import to_ping
from bot.rules.turn import Move, Turn
from bot.service.play import Done
from bot.store.files import StoreError
from bot.text import events, hands, log, lookup, replies
from cogs.ui import buttons, offers, reply
from cogs.ui.art import hand
from cogs.ui.buttons import Button
from cogs.ui.context import Interaction, origin
from cogs.ui.reply import Picture, Reply

logger = logging.getLogger(__name__)


def who(turn: Turn, text: str | None) -> int:
    """The protagonist that an `as` option means."""
    return lookup.protagonist(turn.table, turn.actor.person, text).id


async def act(interaction: Interaction, move: Move, note: str | None = None) -> None:
    done = await interaction.client.service.play.act(origin(interaction), move, note or "")
    await announce(interaction, done)


async def narrate(interaction: Interaction, move: Move, note: str | None = None) -> None:
    """A narrator's move. Others hear that first, and nothing about the options they typed."""

    def checked(turn: Turn) -> None:
        turn.require_narrator()
        move(turn)

    await act(interaction, checked, note)


def _picture(done: Done, lines: Sequence[str]) -> Picture | None:
    for event in done.entry.events if done.kept.table.settings.pictures else ():
        if isinstance(event, e.Tested) and event.test.hand and event.test.stage is not Stage.VOID:
            return Picture.of(lines, partial(hand.of_test, event.test))
        if isinstance(event, e.AntagonistTested):
            return Picture.of(lines, partial(hand.of_antagonist, event))
    return None


def _buttons(done: Done) -> list[Button]:
    kept, happened = done.kept, done.entry.events
    tests = e.tests_in(happened)
    if not tests:
        found = offers.for_tests(kept, _restored(done))
    elif len(tests) > 1:
        found = offers.for_party(kept, tests[0].id) if tests[0].stage is Stage.CALLED else []
    else:
        found = offers.for_test(kept, tests[0])
    if any(isinstance(event, e.ConditionChanged) for event in happened):
        for character in (*kept.table.protagonists, *kept.table.antagonists):
            for condition in character.conditions:
                if condition.revision == done.entry.id:
                    found += offers.for_condition(kept, character, condition)
    for event in happened:
        if isinstance(event, e.DoomFell):
            found.append(offers.for_fall(kept, event.fall))
    return found


def _reply(done: Done, more: Sequence[str], offered: Sequence[Button]) -> Reply:
    table, entry = done.kept.table, done.entry
    worded = events.word(table, entry.events)
    notes = [
        line for each in (*done.earlier.values(), entry) for line in log.note(each, entry.channel)
    ]
    heading = next((i for i, line in enumerate(worded) if line.startswith("##")), len(worded))
    if e.is_secret(entry.events):
        return Reply([*worded, *more], offered)
    for test in e.tests_in(entry.events):
        worded[heading:heading] = replies.chance_to_win(table, test)
    lines = [*notes, *worded, *more, *replies.stood_in(table, entry.events, entry.actor)]
    drawn = {test.id for test in e.tests_in(entry.events)}
    lines += (replies.still_out(table, call) for call in _parties_changed(done) if call in drawn)
    lines += (f"• {hands.awaiting(table, test)}" for test in _restored(done))
    pings = to_ping(done.before, table, entry.events, entry.actor)
    return Reply(
        lines,
        [*_buttons(done), *offered],
        replies.ending(done.before, table, entry.events, pings),
        pings,
        _picture(done, worded),
        public=True,
    )


def _parties_changed(done: Done) -> list[int]:
    before, after = (
        {test.key for test in table.tests if test.party and test.stage is Stage.CALLED}
        for table in (done.before, done.kept.table)
    )
    return sorted({id for id, _ in before ^ after} - {done.entry.id})


def _restored(done: Done) -> list[Test]:
    """The live tests that an undo has brought back or changed."""
    if not any(isinstance(event, e.Undone) for event in done.entry.events):
        return []
    return [test for test in done.kept.table.tests if test.live and test not in done.before.tests]


async def announce(
    interaction: Interaction, done: Done, more: Sequence[str] = (), offered: Sequence[Button] = ()
) -> None:
    """The action is committed, so nothing that fails from here on may say otherwise."""
    told = _reply(done, more, offered)
    try:
        message = await reply.send(interaction, told)
    except reply.UNDELIVERED as error:
        logger.warning(
            "Action %d at table %d was not answered: %s",
            done.entry.id,
            done.kept.id,
            reply.cause(error),
        )
        message = await _send_late(interaction, told, error)
    if message and told.public:
        interaction.client.service.play.posted(done, message)
    if interaction.app_permissions.view_channel:
        with suppress(*reply.UNDELIVERED, StoreError):  # an old message that stays is harmless
            if any(test.party and test.id == done.entry.id for test in done.kept.table.tests):
                await interaction.client.service.play.save_posted()  # every draw will edit it
            await _retire_buttons(interaction, done)
            for call in _parties_changed(done):
                await _refresh_party(interaction, done, call)


async def _send_late(interaction: Interaction, told: Reply, error: Exception) -> int | None:
    """An ordinary message still carries the hand-off. Failing that, /status has it."""
    if told.public and getattr(error, "code", 0) != reply.ALREADY_ANSWERED:
        channel = interaction.client.get_partial_messageable(interaction.channel_id or 0)
        with suppress(*reply.UNDELIVERED):
            return (await channel.send(**reply.message(told, extras=False))).id
    return None


async def _retire_buttons(interaction: Interaction, done: Done) -> None:
    """Take the buttons that this press has spent off the message it came from."""
    message = interaction.message
    if message is None or message.flags.ephemeral:
        return
    changed = {test.key for test in e.tests_in(done.entry.events)}
    had = buttons.on(message)
    kept = [
        b for b in had if b.press.verb not in offers.ABOUT_A_TEST or b.press.ids[:2] not in changed
    ]
    if kept != had:
        await message.edit(view=buttons.view(kept))


async def _refresh_party(interaction: Interaction, done: Done, call: int) -> None:
    """Keep a party call's own message showing who is still out."""
    # Read afresh: others may have drawn while this reply was on its way.
    kept, entry = await interaction.client.service.play.posting(done.kept.id, call)
    if kept is None or entry is None:
        return
    table = kept.table
    lines = [*log.note(entry, entry.channel), *events.word(table, entry.events)]
    ending = "This call was undone." if entry.undone else replies.still_out(table, call)
    parts = reply.message(Reply(lines, ending=[ending]), extras=False)
    channel = interaction.client.get_partial_messageable(int(entry.channel))
    view = buttons.view(offers.for_party(kept, call))
    await channel.get_partial_message(int(entry.message)).edit(**parts, view=view)
