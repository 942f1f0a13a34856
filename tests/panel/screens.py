"""What one person's phone shows of a channel."""

from copy import deepcopy

from tests.parlour import labels, readable


def screen(p, person, at=None):
    """The bot's messages that a person can see, oldest first."""
    posted = p.env.backend.messages[(at or p.channel).id].values()
    return [deepcopy(each) for each in posted if each.visible_to(person.id)]


def last_seen(p, person):
    return screen(p, person)[-1]


def text(message):
    return readable(message.content)


def is_panel(message):
    return bool(message.flags & 64) and "Spend" in labels(message)


async def actions(p):
    return (await p.dump())[0][1]
