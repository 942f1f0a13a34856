"""Two games that differ only in their secrets read the same to a player."""

import os
from difflib import unified_diff

import pytest
import simcord

from bot.client import create_bot
from tests.parlour import Parlour
from tests.secrets.mystery import Dealer, Mystery

STEPS = 40


def pytest_generate_tests(metafunc):
    usual = 4 if metafunc.config.getoption("soak") else 1
    metafunc.parametrize("seed", range(int(os.environ.get("PAIRS", usual))))  # to search further


async def play(folder, seed, secret_seed):
    path, dealer = folder / secret_seed / "nevermore.sqlite3", Dealer(seed)
    bot = create_bot(path, rng=dealer)
    async with simcord.run(bot, shard_count=1, settle_timeout=30) as env:
        try:
            p = Parlour(env, path, dealer)
            read = await Mystery(p, seed, secret_seed).play(STEPS)
            return read, (await p.table()).antagonists
        finally:
            await bot.close()


@pytest.mark.usefixtures("soak")
async def test_nothing_that_a_player_reads_depends_on_a_secret(tmp_path, monkeypatch, seed):
    # Where a full page of the log is cut depends on the digits in its action numbers.
    monkeypatch.setattr("cogs.history.PAGE", 4)
    one, its_secrets = await play(tmp_path, seed, f"{seed}a")
    other, other_secrets = await play(tmp_path, seed, f"{seed}b")
    assert [each.sheet for each in its_secrets] != [each.sheet for each in other_secrets]
    step = ""
    for here, there in zip(one, other, strict=True):
        step = here if here.startswith("step") else step
        if here != there:
            lines = unified_diff(here.splitlines(), there.splitlines(), lineterm="")
            pytest.fail("\n".join([step, here.splitlines()[0], *lines]), pytrace=False)
