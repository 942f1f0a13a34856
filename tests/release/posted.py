"""Pressing what a release posted, on a copy of a database that it wrote."""

import re
import shutil
import sqlite3
from contextlib import closing
from dataclasses import dataclass

import discord
from simcord.actors import _component_interaction, _dispatch_actor_interaction

from bot.client import create_bot
from bot.render import verbs
from bot.render.message import parse_press
from bot.store.origin import Origin
from tests.helpers import FIXTURES, Stacked

PEOPLE = ("narrator", "ada", "basil", "cora", "dora", "edgar", "flora")
STEM = "700000000000000"  # then 100 for the server, 20n for channel n, 30n for PEOPLE[n]


def tokens(table, who):
    story = table.story
    return story.pool, story.doom, story.falls, story.seat(who).fortune


def levels(character):
    return {each.name: each.level for each in character.conditions}


def copy_database(release, path, ids):
    """Copy the fixture, still in its own format, with its Discord ids replaced."""
    shutil.copyfile(FIXTURES / f"release-{release}.sqlite3", path)
    with closing(sqlite3.connect(path)) as db, db:
        db.execute("PRAGMA synchronous = OFF")
        columns = db.execute(
            "SELECT t.name, c.name FROM sqlite_master t, pragma_table_info(t.name) c"
            " WHERE t.type = 'table' AND c.type = 'TEXT'"
        ).fetchall()
        for table, column in columns:
            value = column
            for old, new in ids.items():
                value = f"replace({value}, '{STEM}{old}', '{new}')"
            db.execute(f"UPDATE {table} SET {column} = {value}")
        if any(table == "drafts" for table, _ in columns):
            db.execute("UPDATE drafts SET time = ?", (2**32,))  # unexpired, whatever the clock


@dataclass
class Seen:
    """What a press brought: a form, or messages, whether new or edited."""

    form: dict | None
    messages: list

    @property
    def public(self):
        return any(not each.ephemeral for each in self.messages)

    @property
    def private(self):
        return bool(self.messages) and not self.public

    @property
    def text(self):
        return "\n".join(each.content for each in self.messages)

    @property
    def _buttons(self):
        rows = (row for each in self.messages for row in each.components)
        return [button for row in rows for button in row["components"]]

    @property
    def buttons(self):
        return [button["custom_id"] for button in self._buttons]

    @property
    def labels(self):
        return [button["label"] for button in self._buttons]

    def button(self, label):
        """The id of the first button that has this in its label."""
        found = [each["custom_id"] for each in self._buttons if label in each["label"]]
        assert found, f"no {label!r} in {self.labels}"
        return found[0]

    def buttons_of(self, word):
        return [each for each in self.buttons if each.split(":")[1] == word]

    @property
    def fields(self):
        return [label["component"].get("value", "") for label in self.form["components"]]


class Server:
    """The fixture's server under simcord. People are named as in PEOPLE, and tables by id.

    Channel n is table n's own. A press is made there, unless it says `at` which other channel.
    """

    def __init__(self, env):
        self.env, self.guild = env, env.create_guild()
        self.channels = {n: self.guild.create_text_channel(f"channel-{n}") for n in range(1, 7)}
        self.people = {name: self.guild.add_member(env.create_user(name)) for name in PEOPLE}
        self.ids = {100: self.guild.id}
        self.ids |= {200 + n: channel.id for n, channel in self.channels.items()}
        self.ids |= {300 + n: person.id for n, person in enumerate(self.people.values())}
        self.rng = Stacked()

    async def open(self, release, path):
        self.path, self.opened = path, path.with_suffix(".opened")
        copy_database(release, path, self.ids)
        old = self.env.bot
        await self.env.restart_bot(create_bot(path, rng=self.rng))
        await old.close()
        _copy(path, self.opened)

    async def rewind(self):
        """Put the database back as it was once opened, which is far quicker than a restart."""
        await self.env.bot.store.save_posted()
        _copy(self.opened, self.path)
        self.rng.__init__()

    def id(self, channel):
        return str(self.channels[channel].id)

    async def table(self, id=1):
        here = Origin(str(self.guild.id), str(self.channels[id].id), "0", 0)
        kept = await self.env.bot.store.find(here)
        return kept and kept.table

    async def tables(self):
        return [await self.table(id) for id in (1, 2, 3)]

    async def ask(self, person, command, /, at=1, **options):
        options = {name.rstrip("_"): value for name, value in options.items()}
        return _seen(await self.people[person].slash(self.channels[at], command, **options))

    def _channel(self, custom_id, at):
        return self.channels[at or int(re.split("[:@]", custom_id)[2]) or 1]

    def _here(self, custom_id):
        """With this server's channels in place of the fixture's."""
        return re.sub(rf"(?<=[@/]){STEM}(\d+)", lambda id: str(self.ids[int(id[1])]), custom_id)

    def post(self, custom_id, *, at=None, private=False):
        """A message from the bot that carries this button."""
        backend, channel = self.env.backend, self._channel(custom_id, at)
        button = {"type": 2, "style": 2, "label": "Press", "custom_id": custom_id}
        return backend.create_message(
            channel.id,
            self.env.bot.user.id,
            "Posted by an earlier release.",
            components=[{"type": 1, "components": [button]}],
            flags=discord.MessageFlags(ephemeral=private).value,
            broadcast=False,
        )

    async def press(self, person, custom_id, on=None, **details):
        custom_id = self._here(custom_id)
        message = on or self.post(custom_id, **details)
        data = {"custom_id": custom_id, "component_type": 2}
        return _seen(await _component_interaction(self.people[person], message, data))

    async def submit(self, person, custom_id, *typed, at=None):
        """Each field is its text, or a list of what was chosen."""
        inputs = [_input(str(place), given) for place, given in enumerate(typed)]
        data = {
            "custom_id": self._here(custom_id),
            "components": [{"type": 18, "component": each} for each in inputs],
        }
        kind, channel = discord.InteractionType.modal_submit.value, self._channel(custom_id, at)
        return _seen(await _dispatch_actor_interaction(self.people[person], kind, channel, data))

    async def outdated(self, attempt):
        """Check that a button or a form changes nothing, says why, and brings fresh buttons."""
        before = await self.tables()
        seen = await attempt
        assert seen.private
        assert "is from another version of me, so nothing changed." in seen.text
        assert await self.tables() == before
        assert seen.buttons
        assert all(verbs.read(parse_press(each)) for each in seen.buttons)
        return seen

    async def follow(self, person, seen, *path, at=None):
        """Press each label in turn, on what the last press brought."""
        for label in path:
            seen = await self.press(person, seen.button(label), private=True, at=at)
        return seen


def _copy(source, target):
    with closing(sqlite3.connect(source)) as read, closing(sqlite3.connect(target)) as written:
        written.execute("PRAGMA synchronous = OFF")
        read.backup(written)


def _input(custom_id, given):
    if isinstance(given, list):
        return {"type": 3, "custom_id": custom_id, "values": given}
    return {"type": 4, "custom_id": custom_id, "value": given}


def _seen(result):
    assert result.acknowledged, "the press was never answered"
    return Seen(result.modal, [each for each in (result.response, *result.followups) if each])
