"""What the parts of the benchmark share."""

import re
from pathlib import Path

from tests.process.loopback import PLAYERS

TEST = {"quality": "clubs", "skill": "2", "rank": 5, "play": "keep-fortune"}
PEOPLE = list(PLAYERS)
NUMBERS = "WITH RECURSIVE n(i) AS (SELECT {} UNION ALL SELECT i + 1 FROM n WHERE i < {})".format


def test(discord, turn, channel=1, **options):
    return discord.slash(PEOPLE[turn % 4], channel, "test", **TEST | options)


def megabytes(process, field="VmRSS"):
    status = Path(f"/proc/{process.pid}/status").read_text()
    return int(re.search(rf"{field}:\s+(\d+)", status)[1]) * 1024 / 1e6


def processor_seconds(process):
    """What all its threads have used so far."""
    threads = Path(f"/proc/{process.pid}/task").glob("*/schedstat")
    return sum(int(each.read_text().split()[0]) for each in threads) / 1e9
