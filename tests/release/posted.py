"""Pressing what release 1 posted, on a copy of a database that it wrote."""

import shutil
import sqlite3
from contextlib import closing
from dataclasses import dataclass

import discord
from simcord.actors import _component_interaction, _dispatch_actor_interaction

from bot.client import create_bot
from bot.service.origin import Origin
from tests.helpers import FIXTURES

PEOPLE = ("narrator", "ada", "basil", "cora", "dora", "edgar", "flora")
STEM = "700000000000000"  # then 100 for the server, 20n for table n's channel, 30n for PEOPLE[n]


def copy_database(path, ids):
    """Copy the fixture, still in format 1, with its Discord ids replaced."""
    shutil.copyfile(FIXTURES / "release-1.sqlite3", path)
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
    def fields(self):
        return [label["component"].get("value", "") for label in self.form["components"]]


class Server:
    """The fixture's server under simcord. People are named as in PEOPLE, and tables by id."""

    def __init__(self, env):
        self.env, self.guild = env, env.create_guild()
        self.channels = {n: self.guild.create_text_channel(f"table-{n}") for n in (1, 2, 3)}
        self.people = {name: self.guild.add_member(env.create_user(name)) for name in PEOPLE}

    async def open(self, path, rng):
        ids = {100: self.guild.id}
        ids |= {200 + n: channel.id for n, channel in self.channels.items()}
        ids |= {300 + n: person.id for n, person in enumerate(self.people.values())}
        copy_database(path, ids)
        old = self.env.bot
        await self.env.restart_bot(create_bot(path, rng=rng))
        await old.close()

    async def table(self, id=1):
        here = Origin(str(self.guild.id), str(self.channels[id].id), "0", 0)
        kept = await self.env.bot.service.play.glance(here)
        return kept and kept.table

    def _channel(self, custom_id):
        return self.channels[int(custom_id.split(":")[2]) or 1]

    def post(self, custom_id, *, private=False, embeds=(), files=()):
        """A message from the bot that carries this button."""
        backend, channel = self.env.backend, self._channel(custom_id)
        button = {"type": 2, "style": 2, "label": "Press", "custom_id": custom_id}
        return backend.create_message(
            channel.id,
            self.env.bot.user.id,
            "Posted by release 1.",
            components=[{"type": 1, "components": [button]}],
            embeds=list(embeds),
            attachments=backend.store_attachments(channel.id, files),
            flags=discord.MessageFlags(ephemeral=private).value,
            broadcast=False,
        )

    async def press(self, person, custom_id, on=None, **details):
        message = on or self.post(custom_id, **details)
        data = {"custom_id": custom_id, "component_type": 2}
        return _seen(await _component_interaction(self.people[person], message, data))

    async def submit(self, person, custom_id, *typed):
        inputs = [{"type": 4, "custom_id": str(n), "value": text} for n, text in enumerate(typed)]
        data = {
            "custom_id": custom_id,
            "components": [{"type": 18, "component": each} for each in inputs],
        }
        kind, channel = discord.InteractionType.modal_submit.value, self._channel(custom_id)
        return _seen(await _dispatch_actor_interaction(self.people[person], kind, channel, data))


def _seen(result):
    assert result.acknowledged, "the press was never answered"
    return Seen(result.modal, [each for each in (result.response, *result.followups) if each])
