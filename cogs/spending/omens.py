"""Ideas for a narrator when Doom falls, heavier with each fall. They are ours, not the game's."""

from bot.render.markup import ordinal

_BY_WEIGHT = (
    (
        "Something they were counting on is late, locked or missing.",
        "They are noticed by the one person who will remember their faces.",
        "The weather turns, and the quick way back is closed.",
        "A small lie of theirs comes out at the worst moment.",
    ),
    (
        "Their refuge has been entered, and one thing is gone.",
        "A witness is silenced an hour before they arrive.",
        "The authorities want one of them for something that was never their doing.",
        "An old debt is called in, and the creditor will not wait.",
    ),
    (
        "Someone they love is taken, and terms are delivered.",
        "What they did to help has fed the very thing they hunt.",
        "The enemy learns their true names, and begins with their families.",
        "One of them wakes with a mark that is spreading.",
    ),
    (
        "Someone they swore to protect dies, and does not stay dead.",
        "The horror gets what it came for. What remains is to outlive it.",
        "Home burns, with everything they had learned inside it.",
        "There is one way out, and it will not take them all.",
    ),
)


def omen(story: int, fall: int) -> list[str]:
    ideas = _BY_WEIGHT[min(fall, len(_BY_WEIGHT)) - 1]
    return [
        f"**An idea for the {ordinal(fall)} fall**",
        f"*{ideas[(story + fall) % len(ideas)]}*",
        "-# Use it or not: what happens is yours to say.",
    ]
