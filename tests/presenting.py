"""What is said of a move, with no bot: the one place where tests call the presenter."""

from dataclasses import dataclass

from bot.chat import sending
from bot.render.actions import Presentation, present
from bot.render.live_messages import Post
from bot.store.history import undo
from bot.store.store import CommittedAction
from bot.store.viewed_actions import action_views
from tests.parlour import readable


@dataclass(frozen=True)
class Said:
    done: CommittedAction
    presentation: Presentation

    @property
    def reply(self):
        answer = self.presentation.answer
        return answer.reply if isinstance(answer, Post) else answer

    @property
    def text(self):
        return readable(sending.message(self.reply, extras=False)["content"])


class Presenter:
    def __init__(self, store):
        self.store = store

    async def act(self, origin, move, note=""):
        return said(await self.store.act(origin, move, note))

    async def undo(self, origin, counter):
        return said(await undo(self.store, origin, counter))


def said(done):
    return Said(done, present(action_views(done)))
