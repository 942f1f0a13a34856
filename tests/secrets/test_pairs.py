"""Two games that differ only in their secrets read the same to a player."""

import os
from difflib import unified_diff

import pytest
import simcord

from bot.client import create_bot
from tests.parlour import Parlour
from tests.secrets.mystery import Dealer, Mystery

SEEDS = range(int(os.environ.get("PAIRS", "4")))  # set PAIRS for a longer search
STEPS = 40


@pytest.fixture(autouse=True)
def brisk(monkeypatch):
    """simcord otherwise sleeps 50 ms between its checks that the bot has finished."""
    monkeypatch.setitem(simcord.Env._settle_internal.__kwdefaults__, "idle", 0.001)


async def play(folder, seed, secret_seed):
    path, dealer = folder / secret_seed / "nevermore.sqlite3", Dealer(seed)
    bot = create_bot(path, rng=dealer)
    async with simcord.run(bot, shard_count=1, settle_timeout=30) as env:
        try:
            # Where a full page of the log is cut depends on the digits in its action numbers.
            bot.extensions["cogs.history"].PAGE = 4
            p = Parlour(env, path, dealer)
            read = await Mystery(p, seed, secret_seed).play(STEPS)
            return read, (await p.table()).antagonists
        finally:
            await bot.close()


@pytest.mark.parametrize("seed", SEEDS)
async def test_nothing_that_a_player_reads_depends_on_a_secret(tmp_path, seed):
    one, its_secrets = await play(tmp_path, seed, f"{seed}a")
    other, other_secrets = await play(tmp_path, seed, f"{seed}b")
    assert [each.sheet for each in its_secrets] != [each.sheet for each in other_secrets]
    step = ""
    for here, there in zip(one, other, strict=True):
        step = here if here.startswith("step") else step
        if here != there:
            lines = unified_diff(here.splitlines(), there.splitlines(), lineterm="")
            pytest.fail("\n".join([step, here.splitlines()[0], *lines]), pytrace=False)
