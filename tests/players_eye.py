"""What a player outside every private place can read."""

from tests.parlour import readable


def posted(p, at=None):
    return readable("\n".join(each.content for each in p.public(at)))


async def what_a_player_can_look_up(p):
    asked = [await p.ask(p.basil, each) for each in ("status", "log", "my turns")]
    suggested = await p.suggested(p.basil, "test", "against")
    transcript = (await p.ask(p.narrator, "table export")).file(".txt").decode()
    return "\n".join([*(each.text for each in asked), *suggested, transcript])
