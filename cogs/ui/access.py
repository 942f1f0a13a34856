"""Warning of channels where the bot cannot edit or remind. Commands work there all the same."""

from collections import defaultdict
from collections.abc import Iterable

from bot.text.markup import listing
from cogs.ui.context import Interaction, members

NOT_IN_THREAD = (
    "⚠ I am not in this private thread, so boards freeze and I cannot post reminders here. "
    "Mention me in it once to add me."
)
_MOST_NAMED = 5


async def warnings(interaction: Interaction, scenes: Iterable[str]) -> list[str]:
    """Return what the bot lacks in these scenes, with the fix."""
    bot, asking, here = interaction.client, members(interaction), str(interaction.channel_id)
    if not bot.is_member(interaction.guild_id or 0):
        return [
            "⚠ I am not a member of this server, so boards freeze and I cannot post reminders. "
            f"Play works. To fix it, [invite me](<{bot.invite}>)."
        ]
    lacking = defaultdict(list)
    for scene in (scenes := sorted(set(scenes))):
        if missing := asking.lacks(scene):
            lacking[listing(missing), asking.cannot_see(scene)].append(scene)
    lines = [_word(where, needed, unseen=unseen) for (needed, unseen), where in lacking.items()]
    if here in scenes and not asking.lacks(here) and await asking.is_shut_out(here):
        lines.append(NOT_IN_THREAD)
    return lines


def _word(scenes: list[str], needed: str, *, unseen: bool) -> str:
    where = listing(f"<#{scene}>" for scene in scenes[:_MOST_NAMED])
    harm = f"I cannot post reminders in {where}"
    if unseen:
        harm = f"I cannot see {where}, so boards there freeze and I cannot post reminders"
    return f"⚠ {harm}. To fix it, add me under Edit Channel › Permissions, and allow {needed}."
