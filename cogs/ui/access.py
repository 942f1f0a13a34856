"""Warning of channels where the bot cannot edit or remind. Commands work there all the same."""

from collections.abc import Collection

from bot.text.markup import listing
from cogs.ui.members import Members

NOT_IN_THREAD = (
    "⚠ I am not in this private thread, so boards freeze and I cannot post reminders here. "
    "Mention me in it once to add me."
)
_MOST_NAMED = 5


async def warnings(asking: Members, guild: int, here: str, scenes: Collection[str]) -> list[str]:
    """Return what the bot lacks in these scenes, with the fix. It was asked `here`."""
    bot = asking.bot
    if not bot.is_member(guild):
        return [
            "⚠ I am not a member of this server, so boards freeze and I cannot post reminders. "
            f"Play works. To fix it, [invite me](<{bot.invite}>)."
        ]
    lacking = sorted(filter(asking.lacks, set(scenes)))
    is_shut_out = here in scenes and here not in lacking and await asking.is_shut_out(here)
    return ([_word(asking, lacking)] if lacking else []) + [NOT_IN_THREAD] * is_shut_out


def _word(asking: Members, scenes: list[str]) -> str:
    where = listing(f"<#{scene}>" for scene in scenes[:_MOST_NAMED])
    needed = listing(dict.fromkeys(name for scene in scenes for name in asking.lacks(scene)))
    harm = f"I cannot post reminders in {where}"
    if all(map(asking.cannot_see, scenes)):
        harm = f"I cannot see {where}, so boards there freeze and I cannot post reminders"
    whose = " (for a thread, its channel's)" if "Threads" in needed else ""
    return (
        f"⚠ {harm}. To fix it, add me under Edit Channel › Permissions{whose}, and allow {needed}."
    )
