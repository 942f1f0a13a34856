"""The figures in docs/performance.md: make bench. Linux only, since memory is read from /proc."""

import asyncio
import os
import platform
import re
import sqlite3
import sys
import tempfile
import timeit
from contextlib import AsyncExitStack, closing
from functools import partial
from pathlib import Path
from statistics import median

from bot.rules.cards import PACK, Suit
from bot.rules.hands import Opponent
from bot.rules.judge import LowFoils, Quality
from bot.rules.odds import Draw, odds
from tests.bench.measures import NUMBERS, PEOPLE, megabytes, processor_seconds, test
from tests.bench.neighbours import neighbours
from tests.process.loopback import GUILD, NARRATOR, ROOT, Loopback

WARM_UP, ROUNDS = 300, 1000
TEXT_TARGET, PICTURE_TARGET, BURST_TARGET = 2, 4, 3.3  # times the floor
PICTURE_BYTES = 16_000


def target(wanted, met):
    return f"(target {wanted}: {'met' if met else 'MISSED'})"


async def count_odds(_):
    for cards, rank in ((4, 5), (12, 20)):
        hand, foe = Draw.of(PACK, cards), Opponent(rank=rank)
        counts = (
            partial(odds, Quality(Suit.CLUBS, rating), hand, foe, PACK, low)
            for rating in range(2, 15)
            for low in LowFoils
        )
        times = [median(timeit.repeat(count, number=1, repeat=5)) for count in counts]
        print(f"Odds, {cards} cards against rank {rank}: {max(times) * 1000:.1f} ms at worst")


def grow(database):
    """Copy table 1 to 10,000 tables on 100 servers, and its last action to a log of 100,000."""
    copied = "actor, t.guild, t.channel, message, time, note, undone, secret, involved, events"
    kept = "actor, guild, channel, message, time, note, undone, secret, involved, events"
    with closing(sqlite3.connect(database)) as db:
        db.executescript(f"""
            BEGIN;
            {NUMBERS(3, 10000)} INSERT INTO tables (id, guild, channel, counter, state)
                SELECT i, {GUILD} + (i - 1) / 100, i, counter, state FROM n, tables WHERE id = 1;
            INSERT INTO places (channel, table_id) SELECT channel, id FROM tables WHERE id > 2;
            INSERT INTO actions (table_id, counter, interaction, before, {kept})
                SELECT id, a.counter, id || '-' || a.counter, before, {copied}
                FROM tables t, actions a WHERE id > 2 AND table_id = 1;
            {NUMBERS("counter + 1 FROM tables WHERE id = 1", 100000)}
                INSERT INTO actions (table_id, counter, interaction, {kept})
                SELECT 1, i, i, {kept} FROM n, actions
                WHERE table_id = 1 AND counter = (SELECT counter FROM tables WHERE id = 1);
            UPDATE tables SET counter = 100000 WHERE id = 1;
            COMMIT;
        """)


def report(name, answers, ratio):
    times = sorted(answer.seconds * 1000 for answer in answers)
    pictures = [answer.picture_size for answer in answers if answer.picture]
    most = PICTURE_TARGET if pictures else TEXT_TARGET
    verdict = "" if name == "Floor" else f" {target(f'within {most} x', ratio <= most)}"
    print(
        f"{name}: {median(times):.2f} ms, {ratio:.2f} x floor{verdict},"
        f" p99 {times[len(times) * 99 // 100]:.1f} ms;"
        f" {median(answer.size for answer in answers):,.0f} bytes a reply"
    )
    if pictures:
        print(
            f"The picture itself: {max(pictures):,} bytes at most, median {median(pictures):,.0f}",
            target(f"under {PICTURE_BYTES // 1000} kB", median(pictures) < PICTURE_BYTES),
        )


async def latency(folder):
    async with AsyncExitStack() as stack:
        servers = {GUILD + n: range(100 * n + 1, 100 * n + 101) for n in range(100)}
        floor, new, large = [
            await stack.enter_async_context(Loopback(g)) for g in (None, None, servers)
        ]
        await floor.start(folder / "floor", "tests.bench.floor")
        for discord, name in ((new, "new"), (large, "large")):
            process = await discord.start(folder / name)
            await discord.seat(1)
            await discord.seat(2)
            await discord.slash(NARRATOR, 1, "table settings", pictures=False)
            await test(discord, 0)
        process.terminate()
        await process.communicate()
        grow(folder / "large")
        process = await large.start(folder / "large")
        await asyncio.sleep(4)  # start-up's own housekeeping

        async def open_hand(turn):
            drawn = await new.slash(PEOPLE[turn % 4], 1, "test", quality="clubs", skill="2", rank=5)
            await asyncio.sleep(0.002)
            await new.slash(PEOPLE[turn % 4], 1, "play")
            return drawn

        cases = {
            "Floor": lambda turn: floor.slash(NARRATOR, 1, "test"),
            "/test, text": lambda turn: test(new, turn),
            "/test, picture": lambda turn: test(new, turn, 2),
            "/test, text, left open with its buttons": open_hand,
            "/test, text, large database": lambda turn: test(large, turn),
        }
        answers = {name: [] for name in cases}
        for turn in range(WARM_UP + ROUNDS):  # interleaved, so that all share the machine's mood
            for name, case in cases.items():
                answer = await case(turn)
                assert not answer.private and answer.picture == ("picture" in name), answer.text
                answers[name].append(answer)
                await asyncio.sleep(0.002)
        answers = {name: each[WARM_UP:] for name, each in answers.items()}
        medians = {name: median(a.seconds for a in each) for name, each in answers.items()}
        for name, each in answers.items():
            report(name, each, medians[name] / medians["Floor"])
        ratio = medians["/test, text, large database"] / medians["/test, text"]
        print(f"Large database: {ratio:.2f} x a new one, {megabytes(process):.0f} MB in memory")


async def burst(process, commands):
    """The answers, the slowest's seconds, and the processor's milliseconds for each."""
    used = processor_seconds(process)
    answers = await asyncio.gather(*commands)
    assert not any(answer.private for answer in answers)
    await asyncio.sleep(0.5)
    each = (processor_seconds(process) - used) / len(answers) * 1000
    return answers, max(answer.seconds for answer in answers), each


async def bursts(folder):
    async with Loopback() as floor, Loopback() as discord:
        bare = await floor.start(folder / "floor bursts", "tests.bench.floor")
        process = await discord.start(folder / "bursts")
        await asyncio.gather(*map(discord.seat, range(1, 101)))
        await burst(bare, (floor.slash(NARRATOR, 1, "test") for _ in range(500)))  # as many
        ratios, late = [], []
        for _ in range(7):
            _, least, cheapest = await burst(
                bare, (floor.slash(NARRATOR, 1, "test") for _ in range(1000))
            )
            answers, slowest, cost = await burst(
                process, (test(discord, n // 100, n % 100 + 1) for n in range(1000))
            )
            ratios.append(slowest / least)
            late.append(sum(answer.seconds > 3 for answer in answers))
            print(
                f"1,000 at once: slowest {slowest:.2f} s, floor {least:.2f} s, {ratios[-1]:.1f} x; "
                f"processor {cost:.2f} ms each, floor {cheapest:.2f}; "
                f"{late[-1]} late, "
                f"{sum(answer.picture for answer in answers)} with a picture, "
                f"peak {megabytes(process, 'VmHWM'):.0f} MB"
            )
        met = median(ratios) <= BURST_TARGET and not any(late)
        print(
            f"Median: {median(ratios):.2f} x floor, {sum(late)} late in all",
            target(f"within {BURST_TARGET} x, none late", met),
        )


async def memory(folder):
    async with Loopback() as discord:
        process = await discord.start(folder / "memory")
        await asyncio.gather(*map(discord.seat, range(1, 101)))

        async def play(turn):
            person, channel, suit = (
                PEOPLE[turn % 4],
                turn // 4 % 100 + 1,
                list(Suit)[turn // 400 % 4],
            )
            drawn = await discord.slash(
                person, channel, "test", quality=suit.value, skill="2", rank=5
            )
            assert not (await discord.press(person, drawn, "Play hand")).private

        readings = {}
        for turn in range(0, 10000, 4):
            await asyncio.gather(*map(play, range(turn, turn + 4)))
            discord.answers.clear()
            if (actions := 2 * (turn + 4)) in (1000, 5000, 10000, 15000, 20000):
                readings[actions] = megabytes(process)
        print(
            "Memory:",
            ", ".join(f"{mb:.1f} MB after {n:,}" for n, mb in readings.items()),
            "actions",
        )


def main(names):
    processor = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    print(f"{processor[1] if processor else platform.machine()}, {os.cpu_count()} cores")
    print(f"Python {platform.python_version()}, SQLite {sqlite3.sqlite_version}")
    # Not under /tmp, which is often memory, where a durable write costs nothing.
    with tempfile.TemporaryDirectory(dir=ROOT / "data") as folder:
        for part in (count_odds, latency, bursts, neighbours, memory):
            if not names or part.__name__ in names:
                asyncio.run(part(Path(folder)))


main(sys.argv[1:])
