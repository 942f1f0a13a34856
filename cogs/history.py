"""/log and /undo."""

from bot.client import Bot
from bot.rules import events as e
from bot.rules import views
from bot.service.origin import MovedOnError
from bot.store.tables import Kept
from bot.text import log, lookup, markup
from cogs.ui import offers, reply, slow, suggest, verbs
from cogs.ui.announce import announce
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
        here = origin(interaction)
        kept = await self.service.play.look(here)
        id = lookup.any_protagonist(kept.view(here.person), here.person, who).id if who else 0
        await reply.send(interaction, await self._page(interaction, kept, id, 0))

    @pressed(verbs.LogPage)
    async def log_pressed(self, interaction: Interaction, who: int, before: int) -> None:
        kept = await self.service.play.look(origin(interaction))
        await reply.turn_page(interaction, await self._page(interaction, kept, who, before))

    @pressed(verbs.ShareLog)
    async def log_shared(self, interaction: Interaction, who: int, before: int) -> None:
        here = origin(interaction)
        kept = await self.service.play.look(here)
        entries = await self.service.records.page(kept, "", PAGE, before, who)
        lines, _ = log.page(kept.view(), entries, here.channel)
        await reply.send(interaction, Reply(lines, public=True))

    async def _page(self, interaction: Interaction, kept: Kept, who: int, before: int) -> Reply:
        here = origin(interaction)
        page = await self.service.records.search(kept, here.person, PAGE + 1, before, who)
        entries = page.entries
        lines, shown = log.page(kept.view(here.person), entries[:PAGE], here.channel)
        if page.resume and not entries:
            lines = ["Nothing is in this stretch of the log."]
        offered = [verbs.LogPage(who, 0).button("Newest", kept.id)] if before else []
        if older := entries[shown].id + 1 if entries[shown:] else page.resume:
            offered.append(verbs.LogPage(who, older).button("Older", kept.id))
        if kept.table.story:
            offered.append(verbs.Recap(False).button("Recap so far", kept.id))
        if not any(entry.events and e.is_secret(entry.events) for entry in entries[:shown]):
            offered.append(verbs.ShareLog(who, before).button("Share", kept.id))
        told = {
            x.action for y in entries if not y.undone for x in y.events if isinstance(x, e.Revealed)
        }
        offered += (
            verbs.Reveal(entry.id).button(f"Reveal #{entry.id}", kept.id)
            for entry in entries[:shown]
            if e.has_secret_test(entry.events) and not entry.undone and entry.id not in told
        )
        return Reply(lines, offered)

    @pressed(verbs.Recap)
    async def recap_pressed(self, interaction: Interaction, shared: int) -> None:
        kept = await self.service.play.look(origin(interaction))
        title = markup.escape(kept.table.running_story().title) or "The story"
        lines = [f"**{title}, so far**", *await slow.recap(interaction, kept, public=bool(shared))]
        offered = [] if shared else [verbs.Recap(True).button("Share", kept.id)]
        await reply.send(interaction, Reply(lines, offered, public=bool(shared)))

    @slash("undo", "Take back the last action: any for a narrator, your own for a player")
    async def undo(self, interaction: Interaction) -> None:
        await self._ask(interaction)

    async def _ask(self, interaction: Interaction, *lead: str) -> None:
        here = origin(interaction)
        kept, entry = await self.service.play.next_undo(here)
        seen = views.all_seen(kept.table, [entry], kept.viewer(here.person))
        shown = [
            line for each in seen for line in log.entry(kept.view(here.person), each, here.channel)
        ]
        confirm = offers.confirming("Undo it", verbs.Undo.word, kept)
        await reply.tell(interaction, [*lead, "Take this back?", *shown], confirm)

    @pressed(verbs.Undo)
    async def undo_pressed(self, interaction: Interaction, counter: int) -> None:
        try:
            done, _ = await self.service.play.undo(origin(interaction), counter)
        except MovedOnError:
            await self._ask(interaction, "Someone has acted since I asked, so nothing was undone.")
        else:
            await announce(interaction, done)


async def setup(bot: Bot) -> None:
    await bot.add_cog(History(bot))
