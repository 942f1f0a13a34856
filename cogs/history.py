"""/log and /undo."""

from bot.client import Bot
from bot.rules.events import is_secret
from bot.service.origin import MovedOnError
from bot.store.tables import Kept
from bot.text import log, lookup, matching
from cogs.ui import offers, reply, suggest
from cogs.ui.announce import announce
from cogs.ui.buttons import SHARE, Button, Press
from cogs.ui.context import Interaction, origin
from cogs.ui.declare import Cog, pressed, slash
from cogs.ui.options import Option
from cogs.ui.reply import Reply

PAGE = 8


class History(Cog):
    @slash(
        "log",
        "Page through what has happened, newest first",
        who=Option("Only this protagonist", suggest.protagonists),
    )
    async def log(self, interaction: Interaction, who: str | None = None) -> None:
        kept = await self.service.play.look(origin(interaction))
        id = (
            matching.choose(who, lookup.by_name(kept.table.protagonists), "protagonist").id
            if who
            else 0
        )
        await reply.send(interaction, await self._page(interaction, kept, id, 0))

    @pressed("log")
    async def log_pressed(self, interaction: Interaction, who: int, before: int) -> None:
        kept = await self.service.play.look(origin(interaction))
        await reply.turn_page(interaction, await self._page(interaction, kept, who, before))

    async def _page(self, interaction: Interaction, kept: Kept, who: int, before: int) -> Reply:
        here = origin(interaction)
        secrets = here.person in kept.table.narrators
        entries = await self.service.records.newest(kept, PAGE + 1, before, who, secrets=secrets)
        lines, shown = log.page(kept.table, entries[:PAGE], here.channel)
        offered = [Button("Newest", Press("log", kept.id, (who, 0)))] if before else []
        if entries[shown:]:
            offered.append(Button("Older", Press("log", kept.id, (who, entries[shown - 1].id))))
        if not any(is_secret(entry.events) for entry in entries[:shown]):
            offered.append(SHARE)
        return Reply(lines, offered)

    @slash("undo", "Narrator: take back the last action")
    async def undo(self, interaction: Interaction) -> None:
        await self._ask(interaction)

    async def _ask(self, interaction: Interaction, *lead: str) -> None:
        here = origin(interaction)
        kept, entry = await self.service.play.next_undo(here)
        confirm = offers.confirming("Undo it", "undo", kept)
        await reply.tell(
            interaction,
            [*lead, "Take this back?", *log.entry(kept.table, entry, here.channel)],
            confirm,
        )

    @pressed("undo")
    async def undo_pressed(self, interaction: Interaction, counter: int) -> None:
        try:
            done, undone = await self.service.play.undo(origin(interaction), counter)
        except MovedOnError:
            await self._ask(interaction, "Someone has acted since I asked, so nothing was undone.")
        else:
            await announce(interaction, done, log.taken_back(done.before, undone))


async def setup(bot: Bot) -> None:
    await bot.add_cog(History(bot))
