"""What is said of a move, with no bot: the one place where tests call the presenter."""

from dataclasses import dataclass

from bot.chat import sending
from bot.render import actions
from bot.render.message import Message
from bot.store.history import to_tell_late, undo
from bot.store.store import CommittedAction
from bot.store.viewed_actions import action_views
from tests.parlour import readable


@dataclass(frozen=True)
class Said:
    done: CommittedAction
    reply: Message
    reports: list[Message]
    superseded: list[int]  # the earlier actions whose messages it changes

    @property
    def text(self):
        return readable(sending.message(self.reply, extras=False)["content"])


class Presenter:
    def __init__(self, store):
        self.store = store

    async def act(self, origin, move, note=""):
        return said(await self.store.act(origin, move, note))

    async def late(self, table, action):
        """What would be said of an earlier action after a crash, if anything."""
        done = await self.store.read(to_tell_late, self.store, table, action)
        return done and said(done)

    async def undo(self, origin, counter):
        return said(await undo(self.store, origin, counter))


def said(done):
    views = action_views(done)
    reply, *reports = actions.messages(views)
    return Said(done, reply, reports, [id for id, _ in actions.superseded(views, "")])
