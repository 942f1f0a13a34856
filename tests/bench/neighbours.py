"""One table's /test, and the process's memory, while others do their worst."""

import asyncio
import gzip
import os
import re
import sqlite3
import time
from contextlib import closing
from functools import partial
from statistics import median

from bot.rules import limits
from bot.store import bounds
from tests import outsized
from tests.bench import stories, worst_forms
from tests.bench.measures import NUMBERS, megabytes, test
from tests.campaign import campaign
from tests.helpers import as_file
from tests.process.host import sql, stop, until
from tests.process.loopback import GUILD, NARRATOR, Loopback

# Ids as long as Discord's, since they count towards a file's size.
CAST = {str(10**18 + n): name for n, name in enumerate(("Ada", "Basil", "Cora", "Dunstan"))}
LONG = 20_000
SIZES = {3: 40_000, 4: 70_000, 5: 100_000}  # by channel
COPIED = "actor, guild, channel, message, time, note, undone, secret, involved, room"


def grow(database):
    """Repeat table 2's tests to make longer logs, and add 1,000 tables of 2,000 short actions."""
    with closing(sqlite3.connect(database)) as db, db:
        for id, size in [*SIZES.items(), *((id, 2000) for id in range(1000, 2000))]:
            db.execute(
                "INSERT INTO tables (id, guild, channel, counter, state)"
                " SELECT ?1, ?3, ?1, ?2, state FROM tables WHERE id = 2",
                (id, size, GUILD + id // 100),  # no server may have them all
            )
            db.execute("INSERT INTO places (channel, table_id) VALUES (?1, ?1)", (id,))
        for id, size in SIZES.items():
            db.execute(
                f"{NUMBERS(1, size)} INSERT INTO actions (table_id, counter, events, {COPIED})"
                f" SELECT {id}, i, json_replace(events, '$[0].Tested.test.id', i),"
                f" {COPIED.replace('actor', '0')} FROM n CROSS JOIN actions"
                f" WHERE table_id = 2 AND counter = iif(i <= 5, i, 6 + i % {LONG - 5})"
            )
        db.execute(
            f"{NUMBERS(1, 2000)} INSERT INTO actions (table_id, counter, events, {COPIED})"
            """ SELECT id, i, '[{"StoodIn":{"who":2}}]', id * 10 + i % 5, guild, channel, '', 0,"""
            " '', 0, 0, ' 2 ', '' FROM tables CROSS JOIN n WHERE id >= 1000"
        )


def cases(discord, file):
    async def ask(person, channel, command, **options):
        return await discord.finished(await discord.slash(person, channel, command, **options))

    async def confirm(person, channel, command, label):
        question = await ask(person, channel, command)
        return (await discord.finished(await discord.press(person, question, label))).text

    async def nothing():
        await asyncio.sleep(3)
        return ""

    async def marks():
        return (await ask(101, 2, "test", skill="e" + "\u0301" * 5999)).text

    async def imports():
        async def one(n):
            await asyncio.sleep(n)
            return (await ask(200 + n, 20 + n, "table import", file=file)).text

        texts = await asyncio.gather(*map(one, range(12)))
        done, refused = (sum(x in text for text in texts) for x in ("Imported", "did not start"))
        return f"{done} imported, {refused} told to wait"

    async def export(channel):
        answer = await ask(NARRATOR, channel, "table export")
        sizes = [f"{each['size'] / 2**20:.1f} MiB" for each in answer.message["attachments"]]
        return " and ".join(sizes) or answer.text

    async def round_trip(source, target):
        exported = discord.file(await ask(NARRATOR, source, "table export"), ".json")
        return (await ask(NARRATOR, target, "table import", file=exported)).text

    async def replace():
        question = await ask(NARRATOR, 2, "table import", file=file)
        return (await discord.finished(await discord.press(NARRATOR, question, "Replace"))).text

    async def delete():
        told = await confirm(NARRATOR, 5, "table delete", "Erase")
        await ask(NARRATOR, 40, "table export")  # which waits its turn behind the log's clearing
        return told

    async def hung_edits():
        discord.broken["PATCH /channels/"] = "silence"
        for channel in range(40, 48):
            await discord.seat(channel)
            await ask(NARRATOR, channel, "call", who="everyone", quality="clubs")
            await ask(101, channel, "draw")
        await asyncio.sleep(3)
        discord.broken.clear()
        return ""

    async def odds():
        largest = {"quality": "clubs", "rating": "A", "extra": 10, "rank": 20}
        answers = await asyncio.gather(*(ask(n, 2, "odds", **largest) for n in range(300, 340)))
        return f"{sum('%' in each.text for each in answers)} counted"

    async def imported(channel, data, *then):
        """Import a file as a person of its own, and then run commands at its table."""
        told = (await ask(channel, channel, "table import", file=data)).text
        for command, options in then if "Imported" in told else ():
            await ask(channel, channel, command, **options)
        return told

    async def full_tables():
        texts = [(await ask(60, n, "table import", file=full)).text for n in range(58, 99)]
        for command in ("my turns", "my away", "my away"):
            await ask(60, 60, command)
            await ask(101, 60, command.replace("away", "turns"))
        await ask(60, 99, "status")  # there is no table there, so it lists theirs
        await ask(60, 60, "join", name="nobody")
        return f"{sum('Imported' in text for text in texts)} imported"

    async def crowd(channel, command, **options):
        """Twenty at once, at a table that an earlier case imported."""
        answers = await asyncio.gather(*(ask(101, channel, command, **options) for _ in range(20)))
        return f"slowest of them {max(each.seconds for each in answers):.1f} s"

    async def one_by_one(channel):
        for _ in range(5):
            told = await ask(
                101, channel, "condition", who="n0", name="n0", level=0 if _ % 2 else 1
            )
        return told.text

    async def typing(channel, person, command, options, typed):
        """Submit one form at a full table, which is imported afresh since a form may apply."""
        asked = await ask(NARRATOR, channel, "table import", file=crowded)
        if "Imported" not in asked.text:
            await discord.finished(await discord.press(NARRATOR, asked, "Replace"))
        if "Who is in it" in typed:
            await ask(NARRATOR, channel, "round", end=True)
        form = await discord.slash(person, channel, command, **options)
        answer = await discord.finished(await discord.submit(person, form, **typed))
        return f"{answer.seconds * 1000:.0f} ms: {answer.text}"

    async def chronicle(channel, delay=0):
        discord.page_delay, volumes = delay, []
        answer = await ask(101, channel, "story chronicle")
        while True:
            await until(lambda answer=answer: answer.message["attachments"], 600)
            volumes.append(f"{answer.message['attachments'][0]['size'] / 1e6:.1f}")
            if "Earlier volume" not in repr(answer.message["components"]):
                return f"{' + '.join(volumes)} MB"
            answer = await discord.press(101, answer, "Earlier volume")

    async def export_beside_chronicle():
        waiting = asyncio.create_task(chronicle(6, delay=1))
        await asyncio.sleep(3)
        began = time.perf_counter()
        await export(6)
        return f"the export took {time.perf_counter() - began:.1f} s; {await waiting}"

    async def portrait(upload):
        form = await discord.press(101, await ask(101, 6, "sheet show"), "Notes")
        return (await discord.finished(await discord.submit(101, form, Portrait=upload))).text

    async def full_journal():
        for number in range(limits.JOURNAL):
            await ask(101, 6, "journal add", title=f"Clue {number}", text=stories.prose(4000))
        found = await ask(101, 6, "journal show", search="raven bell")
        return f"a search took {found.seconds * 1000:.0f} ms; {await chronicle(6)}"

    crowded = gzip.compress(worst_forms.full_table().file())
    rounds = worst_forms.NEXT_ROUND | worst_forms.FIRST_ROUND
    forms = [(name, NARRATOR, "round", {"plan": True}, typed) for name, typed in rounds.items()]
    forms += [(name, 101, "sheet edit", {}, typed) for name, typed in worst_forms.SHEET.items()]
    largest = bounds.STATE_BYTES + bounds.ROOM_TO_PLAY - 1000
    full = gzip.compress(outsized.at_every_limit())
    play = ("test", {"quality": "clubs", "as_": "Ada"}), ("log", {}), ("my turns", {})
    edited = {
        "A note of 39 MB": outsized.long_text("note"),
        "A note_at of 39 MB": outsized.long_text("note_at"),
        "3,000 calls in a round": outsized.long_round(3000),
        "3,000 unread calls": outsized.long_round(3000, unread=True, round=0),
        "Five actions of 1 MB": outsized.large_actions(5, 10**6),
        "150 actions of 250 kB": outsized.large_actions(150, 250_000, every=7),
    }
    return {
        "Nothing else": nothing,
        **{
            name: partial(imported, 50 + n, data, *play)
            for n, (name, data) in enumerate(edited.items())
        },
        "41 tables at every limit": full_tables,
        "/my forget by a stranger": lambda: confirm(999, 2, "my forget", "Erase"),
        "6,000 combining marks": marks,
        "Twelve imports of 20,000": imports,
        "Export of 20,000": lambda: export(2),
        "Export of 20,000, imported": partial(round_trip, 2, 10),
        "Export of 70,000, imported": lambda: round_trip(4, 11),
        "Chronicle of 5,000 posts and 1,000 tests": partial(chronicle, 6),
        "Chronicle of 50,000 posts and 10,000 tests": partial(chronicle, 7),
        "Chronicle of 1,000 of the worst posts": partial(chronicle, 8),
        "Chronicle at a page a second, and an export": export_beside_chronicle,
        "Portrait at the limit, JPEG": partial(portrait, stories.picture("RGB", "JPEG")),
        "Portrait at the limit, progressive JPEG": partial(
            portrait, stories.picture("RGB", "JPEG", progressive=True)
        ),
        "Portrait at the limit, PNG": partial(portrait, stories.picture("RGBA", "PNG")),
        "Portrait at the limit, WebP": partial(portrait, stories.picture("RGBA", "WEBP")),
        "Journal filled, searched and bound": full_journal,
        "Export of 100,000": lambda: export(5),
        "/story end at 40,000": lambda: confirm(NARRATOR, 3, "story end", "End"),
        "/my forget by a player": lambda: confirm(int(min(CAST)), 2, "my forget", "Erase"),
        "Replace 20,000 with 20,000": replace,
        "Eight hung edits": hung_edits,
        "40 of the largest /odds": odds,
        "/table delete at 100,000": delete,
        "The largest table, of sheets": partial(imported, 48, outsized.met_in_many_places(largest)),
        "Twenty /status there": partial(crowd, 48, "status"),
        "Five actions there": partial(one_by_one, 48),
        "The largest table, of sheets and calls": partial(
            imported, 49, outsized.met_in_many_places(largest, calls=100)
        ),
        "Twenty /status at that": partial(crowd, 49, "status"),
        **{f"Form: {name}": partial(typing, 39, *form) for name, *form in forms},
    }


async def beside(discord, process, name, case):
    began, running, answers = time.perf_counter(), asyncio.create_task(case()), []
    while not running.done():
        answers.append(await test(discord, len(answers)))
        await asyncio.wait([running], timeout=0.05)
    times = [answer.seconds * 1000 for answer in answers]
    print(
        f"{name}: {time.perf_counter() - began:.2f} s; /test {median(times):.0f} ms,"
        f" slowest {max(times):.0f} ms, {sum(a.picture for a in answers)} of {len(answers)} with a"
        f" picture; peak {megabytes(process, 'VmHWM'):.0f} MB; {running.result()[:50]!r}"
    )


async def neighbours(folder):
    plain = as_file(campaign(LONG, str(10**18), str(2 * 10**18), CAST))
    file, path = gzip.compress(plain, 6), folder / "neighbours"
    print(f"{LONG:,} tests: {len(plain) / 2**20:.1f} MiB, or {len(file) / 2**20:.1f} packed")
    async with Loopback({GUILD + n: range(100 * n, 100 * n + 100) for n in range(20)}) as discord:
        process = await discord.start(path)
        await discord.seat(1)
        await discord.finished(await discord.slash(NARRATOR, 2, "table import", file=file))
        await stop(process)
        grow(path)
        process = await discord.start(path)
        await stories.tell(discord, 6, tests=1000, posts=5000)
        await stories.tell(discord, 7, tests=10_000, posts=50_000)
        await stories.tell(discord, 8, tests=10, posts=1000, texts=stories.WORST)
        await stop(process)
        print(f"{sql(path, 'SELECT count(*) FROM actions')[0][0]:,} actions in the database")
        for name, case in cases(discord, file).items():
            if not re.search(os.environ.get("CASES", ""), name):
                continue
            process = await discord.start(path)  # afresh, so that each peak is its own
            for turn in range(200):
                await test(discord, turn)
            await beside(discord, process, name, case)
            await stop(process)
