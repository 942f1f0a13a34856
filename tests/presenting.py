"""What is said of a move, with no bot: the one place where tests call the presenter."""

from dataclasses import dataclass

from bot.service.play import Done
from bot.service.records import undo
from bot.service.views import action_views
from cogs.ui import reply
from cogs.ui.present.actions import Presentation, present
from cogs.ui.present.live_messages import Post
from tests.parlour import readable


@dataclass(frozen=True)
class Said:
    done: Done
    presentation: Presentation

    @property
    def reply(self):
        answer = self.presentation.answer
        return answer.reply if isinstance(answer, Post) else answer

    @property
    def text(self):
        return readable(reply.message(self.reply, extras=False)["content"])


class Presenter:
    def __init__(self, store):
        self.store = store

    async def act(self, origin, move, note=""):
        return said(await self.store.act(origin, move, note))

    async def undo(self, origin, counter):
        return said(await undo(self.store, origin, counter))


def said(done):
    return Said(done, present(action_views(done)))
