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
            seen = await Mystery(p, seed, secret_seed).play(STEPS)
            antagonists = (await p.table()).antagonists
            await forget_everyone(p)
            return seen, antagonists
        finally:
            await bot.close()


async def forget_everyone(p):
    """A whole game, with its live messages, drafts and reminders, keeps no forgotten id."""
    await p.ask(p.narrator, "condition", who=p.basil.mention, name="Hurt")  # refused, so a draft
    await p.do(p.narrator, "call", who="everyone", quality="clubs", note=f"Mind {p.basil.mention}")
    await p.ask(p.basil, "my away")
    for person in (p.basil, p.narrator, p.ada):
        assert "is erased" in (await p.confirm(person, "my forget")).text
        await p.env.bot.store.save_posted()
        assert str(person.id).encode() not in p.bytes_on_disk()


@pytest.mark.usefixtures("soak")
async def test_nothing_that_a_player_reads_depends_on_a_secret(tmp_path, seed):
    one, its_secrets = await play(tmp_path, seed, f"{seed}a")
    other, other_secrets = await play(tmp_path, seed, f"{seed}b")
    assert [each.sheet for each in its_secrets] != [each.sheet for each in other_secrets]
    step = ""
    for here, there in zip(one.read, other.read, strict=True):
        step = here if here.startswith("step") else step
        if here != there:
            lines = unified_diff(here.splitlines(), there.splitlines(), lineterm="")
            pytest.fail("\n".join([step, here.splitlines()[0], *lines]), pytrace=False)
    # A reply that hides its options shows that it does, so only those that both show are compared.
    readable = one.options.keys() & other.options.keys()
    assert readable
    assert {at: one.options[at] for at in readable} == {at: other.options[at] for at in readable}
