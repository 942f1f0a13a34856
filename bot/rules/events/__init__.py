"""What happened. Replies, the log and the transcript are all worded from these.

Each question about an event is answered by an exhaustive `match`, so that mypy lists what a new
kind still lacks: `audience`, `subjects_of` and `anonymous` here; `checks`, `ledger` and `pings`;
and the wording in `bot.text.events`. A test asks for its tag in `bot.store.codec`.
"""

from bot.rules.events.anonymity import *  # noqa: F403
from bot.rules.events.audiences import *  # noqa: F403
from bot.rules.events.kinds import *  # noqa: F403
from bot.rules.events.subjects import *  # noqa: F403
