"""/log and /undo."""

from bot.client import Bot
from bot.parse import characters
from bot.service.origin import MovedOnError
from bot.service.views import table_view, view_entry
from bot.store.tables import Kept
from bot.text import log, markup
from cogs.ui import queued, reply, suggest
from cogs.ui.announce import announce, share
from cogs.ui.buttons import verbs
from cogs.ui.context import Interaction, origin
from cogs.ui.declare import Cog, handles, slash
from cogs.ui.options import Option
from cogs.ui.present import log_pages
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
        id = characters.any_protagonist(kept.view(here.person), here.person, who).id if who else 0
        await reply.send(interaction, await self._page(interaction, kept, verbs.LogPage(id, 0)))

    @handles(verbs.LogPage)
    async def press_page(self, interaction: Interaction, verb: verbs.LogPage) -> None:
        kept = await self.service.play.look(origin(interaction))
        await reply.send(interaction, await self._page(interaction, kept, verb), in_place=True)

    @handles(verbs.OpenLog)
    async def press_open(self, interaction: Interaction, _: verbs.OpenLog) -> None:
        kept = await self.service.play.look(origin(interaction))
        await reply.send(interaction, await self._page(interaction, kept, verbs.LogPage(0, 0)))

    @handles(verbs.ShareLog)
    async def share_log(self, interaction: Interaction, verb: verbs.ShareLog) -> None:
        here = origin(interaction)
        kept = await self.service.play.look(here)
        entries = await self.service.records.page(kept, "", PAGE, verb.before, verb.who)
        lines, _ = log.page(kept.view(), entries, here.channel)
        await share(interaction, Reply(lines))

    async def _page(self, interaction: Interaction, kept: Kept, asked: verbs.LogPage) -> Reply:
        here, records = origin(interaction), self.service.records
        page = await records.search(kept, here.person, PAGE + 1, asked.before, asked.who)
        return log_pages.present(table_view(kept, here.person), page, asked, PAGE, here.channel)

    @handles(verbs.Recap)
    async def press_recap(self, interaction: Interaction, verb: verbs.Recap) -> None:
        kept, public = await self.service.play.look(origin(interaction)), bool(verb.shared)
        title = markup.escape(kept.view().running_story().title) or "The story"
        lines = [f"**{title}, so far**", *await queued.recap(interaction, kept, public=public)]
        if public:
            await share(interaction, Reply(lines))
        else:
            await reply.tell(interaction, lines, verbs.Recap(True).button("Share", kept.id))

    @slash("undo", "Take back the last action: any for a narrator, your own for a player")
    async def undo(self, interaction: Interaction) -> None:
        await self._ask_to_undo(interaction)

    async def _ask_to_undo(self, interaction: Interaction, *lead: str) -> None:
        here = origin(interaction)
        kept, entry = await self.service.play.next_undo(here)
        seen = view_entry(kept, entry, here.person)
        shown = log.entry(kept.view(here.person), seen, here.channel) if seen else []
        confirm = verbs.Undo(kept.counter).confirm("Undo it", kept.id)
        await reply.tell(interaction, [*lead, "Take this back?", *shown], confirm)

    @handles(verbs.Undo)
    async def press_undo(self, interaction: Interaction, verb: verbs.Undo) -> None:
        try:
            done, _ = await self.service.play.undo(origin(interaction), verb.counter)
        except MovedOnError:
            lead = "Someone has acted since I asked, so nothing was undone."
            await self._ask_to_undo(interaction, lead)
        else:
            await announce(interaction, done)


async def setup(bot: Bot) -> None:
    await bot.add_cog(History(bot))
