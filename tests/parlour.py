"""A table under simcord, which checks every answer against Discord's limits."""

import json
import re
from copy import deepcopy

import discord
from simcord.actors import _component_interaction
from simcord.results import ResponseMessage

from bot.chat.bot import now
from bot.client import create_bot
from bot.render.markup import size
from bot.store import database
from bot.store.origin import Origin


class Answer:
    """What one interaction got back. `panel` is the last private message that it left.

    For a press on a panel that posted something, the rest is that of the public message.
    """

    def __init__(self, env, result, on=None):
        assert result.acknowledged, "the interaction was never answered"
        self.env, self.result, self.message = env, result, result.response
        self.modal, self.panel, self.pressed = result.modal, None, on
        private = [each for each in (self.message, *result.followups) if each and each.ephemeral]
        if private:
            self.panel = deepcopy(env.backend.get_message(private[-1].channel_id, private[-1].id))
        was_on_a_panel = self.message and self.message.ephemeral and self.message.id == on
        if was_on_a_panel and (public := posted_since(env, result)):
            self.message = public[0]
        if self.modal:
            assert size(self.modal["title"]) <= 45
            assert len(self.modal["custom_id"]) <= 100
            for label in self.modal["components"]:
                field = label["component"]
                assert len(label["label"]) <= 45
                assert len(label.get("description") or "") <= 100
                if "options" in field:
                    assert 0 < len(field["options"]) <= 25
                    assert all(size(o["label"]) <= 100 >= len(o["value"]) for o in field["options"])
                elif field["type"] == discord.ComponentType.text_input.value:
                    assert len(field.get("value") or "") <= field["max_length"] <= 4000
            return
        self.text, self.private = readable(self.message.content), self.message.ephemeral
        self.posted = deepcopy(env.backend.get_message(self.message.channel_id, self.message.id))
        self.pings = set(self.posted.ping_user_ids)
        self.labels = labels(self.posted)
        assert 0 < size(self.message.content) <= 2000
        assert all(size(label) <= 80 for label in self.labels)
        assert "went wrong" not in self.text
        assert self.private or len(self.labels) <= 4
        for file in self.posted.attachments:
            assert file["size"] <= 10 * 2**20
            assert size(file["description"] or "") <= 1024

    def file(self, ending):
        (found,) = (f for f in self.posted.attachments if f["filename"].endswith(ending))
        return self.env.backend.cdn.get(found["url"])

    @property
    def whole(self):
        """The text, with whatever overflowed into a file."""
        return self.file("all.txt").decode() if "attached file" in self.text else self.text

    @property
    def fields(self):
        return [label["component"].get("value", "") for label in self.modal["components"]]


def posted_since(env, result):
    """The public messages that have come to an interaction's channel since it was made."""
    made = result._interaction
    there = env.backend.messages[made.channel_id].values()
    return [
        ResponseMessage(env, each) for each in there if each.id > made.id and not each.flags & 64
    ]


def readable(content):
    """Without the marks that keep suits as text, and with commands as they are typed."""
    return re.sub(r"</([a-z -]+):\d+>", r"`/\1`", content.replace("\ufe0e", ""))


def as_it_comes(field):
    if field["type"] == discord.ComponentType.file_upload.value:
        return []
    if "options" not in field:
        return field.get("value") or ""
    return [option["value"] for option in field["options"] if option.get("default")]


def buttons(message):
    return [button for row in message.components for button in row["components"]]


def labels(message):
    return [button["label"] for button in buttons(message)]


class Parlour:
    def __init__(self, env, path, rng):
        self.env, self.path, self.rng = env, path, rng
        self.typed = {}  # each command's options, by its interaction's id
        self.guild = env.create_guild()
        self.channel = self.guild.create_text_channel("parlour")
        self.narrator, self.ada, self.basil, self.cora = map(
            self.member, ("narrator", "ada", "basil", "cora")
        )

    def member(self, name, **permissions):
        roles = [self.guild.create_role(name, permissions=discord.Permissions(**permissions))]
        return self.guild.add_member(self.env.create_user(name), roles=roles)

    async def seat(self):
        await self.do(self.narrator, "story start", title="The Ghul")
        for player in (self.ada, self.basil, self.cora):
            await self.join(player, player.name.title())

    async def join(self, player, name, **options):
        ratings = {"clubs": "6", "diamonds": "6", "hearts": "6", "spades": "6"}
        return await self.do(player, "join", name=name, **ratings | options)

    async def ask(self, person, command, /, at=None, **options):
        options = {name.rstrip("_"): value for name, value in options.items()}
        result = await person.slash(at or self.channel, command, **options)
        answer = Answer(self.env, result)
        if not answer.modal:
            self.typed[answer.posted.interaction_metadata["id"]] = options
        return answer

    def options_under(self, message):
        """What a reader finds by clicking the command's name above a message, if it has one."""
        return self.typed.get((message.interaction_metadata or {}).get("id"))

    async def apart(self, person, command, /, at=None, **options):
        """Make a move whose options are secret. Give its private reply, and the public message."""
        before = len(self.public(at))
        aside = await self.ask(person, command, at=at, **options)
        posted = self.public(at)[before:]
        assert (aside.private, aside.result.deferred, bool(posted)) == (True, False, True), (
            aside.text
        )
        assert [self.options_under(each) for each in posted] == [None] * len(posted)
        return aside, posted[0]

    async def unchecked(self, person, command, /, **options):
        """As from a client whose list of commands is old, and so declares no limits."""
        root = self.env.backend.commands[None][(command.split()[0], 1)]
        declared = deepcopy(root["options"])
        for option in (o for each in root["options"] for o in (each, *each.get("options", ()))):
            for limit in ("min_value", "max_value", "max_length"):
                option.pop(limit, None)
        try:
            return await self.ask(person, command, **options)
        finally:
            root["options"] = declared

    async def do(self, person, command, /, **options):
        answer = await self.ask(person, command, **options)
        assert not answer.private, answer.text
        assert not answer.result.deferred
        return answer

    async def refused(self, person, command, saying, /, **options):
        return await self.unchanged(self.ask(person, command, **options), saying)

    async def unchanged(self, attempt, saying):
        before = await self.dump()
        answer = await attempt
        assert answer.private
        assert not answer.pings
        assert saying in answer.text
        assert await self.dump() == before
        return answer

    async def press(self, person, shown, label):
        """Press a button as it was first posted, as a phone that has not refreshed would."""
        posted = getattr(shown, "posted", shown)
        found = [each for each in buttons(posted) if each["label"] == label]
        (button,) = found or (each for each in buttons(posted) if label in each["label"])
        data = {"custom_id": button["custom_id"], "component_type": 2}
        return Answer(self.env, await _component_interaction(person, posted, data), posted.id)

    async def my_turn(self, person, at=None):
        """Open a person's panel, whether or not any message still has the button."""
        status = (await self.ask(person, "status", at=at)).posted
        share = buttons(status)[-1]
        share.update(label="My turn", custom_id=f"n1:panel:{share['custom_id'].split(':')[2]}:0:0")
        return await self.press(person, status, "My turn")

    async def turn(self, person, *path, at=None):
        """Open a person's panel and press each label in turn, on what the last press left."""
        answer = await self.my_turn(person, at)
        for label in path:
            answer = await self.press(person, answer.panel, label)
        return answer

    async def look_first(self, on, *people):
        for person in people:
            if (
                f"Look first: {'off' if on else 'on'}"
                in (panel := await self.my_turn(person)).labels
            ):
                await self.press(person, panel, "Look first")

    async def confirm(self, person, command, /, **options):
        question = await self.ask(person, command, **options)
        assert question.private
        return await self.press(person, question, question.labels[0])

    async def submit(self, person, form, **edits):
        fields = dict(
            zip(("name", "qualities", "skills", "gifts", "last"), form.fields, strict=False)
        )
        values = {str(place): text for place, text in enumerate((fields | edits).values())}
        return Answer(self.env, await person.submit_modal(form.result, values))

    async def fill(self, person, form, **edits):
        """Submit a form as it comes, but for fields named by the start of their labels."""
        values = {}
        for label in form.modal["components"]:
            field = label["component"]
            value = edits.pop(label["label"].split()[0].strip(",").lower(), None)
            if value is not None and "options" in field:
                wanted = [value] if isinstance(value, str) else value
                options = field["options"]
                value = [next(o["value"] for o in options if w in o["label"]) for w in wanted]
            if (value := as_it_comes(field) if value is None else value) != []:
                values[field["custom_id"]] = value
        assert not edits, "the form has no such field"
        return Answer(self.env, await person.submit_modal(form.result, values), form.pressed)

    async def edit(self, player, as_=None, **edits):
        form = await self.ask(player, "sheet edit", **({"as_": as_} if as_ else {}))
        return await self.submit(player, form, **edits)

    async def prepare(self, name, rank, **edits):
        added = await self.ask(self.narrator, "antagonist add", name=name, rank=rank)
        assert added.private
        if edits:
            form = await self.press(self.narrator, added, "Add Qualities")
            assert "edited" in (await self.submit(self.narrator, form, **edits)).text

    async def suggested(self, person, command, option, text="", /, **filled):
        choices = await person.autocomplete(self.channel, command, option, text, **filled)
        assert len(choices) <= 25
        assert all(0 < size(c["name"]) <= 100 and 0 < len(c["value"]) <= 100 for c in choices)
        return [choice["value"] for choice in choices]

    async def table(self, at=None):
        here = Origin(str(self.guild.id), str((at or self.channel).id), "0", 0)
        return (await self.env.bot.store.look(here)).table

    async def pools(self, at=None):
        story = (await self.table(at)).story
        return story.pool, story.doom, story.falls

    async def sql(self, query):
        async with self.env.bot.store.database.session() as db:
            return await db.run(query)

    async def dump(self):
        return await self.sql(
            "SELECT id, counter, state, (SELECT count(*) FROM actions) FROM tables"
        )

    async def export(self, person=None, **options):
        answer = await self.ask(person or self.narrator, "table export", **options)
        assert answer.private
        return answer.file(".json")

    async def summary(self):
        return json.loads(await self.export())["summary"]

    async def restart(self):
        old = self.env.bot
        await old.store.save_posted()  # as a stop would; simcord closes it only later
        await self.env.restart_bot(create_bot(self.path, rng=self.rng))
        await old.close()

    async def thread(self, name, *, private=False, parent=None):
        parent = parent or self.channel
        kind = discord.ChannelType.private_thread if private else discord.ChannelType.public_thread
        made = await self.env.bot.get_channel(parent.id).create_thread(name=name, type=kind)
        for person in (self.narrator, self.ada) if private else ():
            self.env.backend.add_thread_member(made.id, person.id)
        await self.env.settle()
        return next(each for each in parent.threads if each.id == made.id)

    async def post(self, forum, name):
        made = await self.env.bot.get_channel(forum.id).create_thread(name=name, content=name)
        await self.env.settle()
        return next(each for each in forum.threads if each.id == made.thread.id)

    async def wait(self, hours, *, asleep=False):
        """Jump ahead, run each loop once, and give the messages that this sent.

        The bot counts as running all that time, unless it is `asleep`.
        """
        reminders, upkeep = map(self.env.bot.get_cog, ("Reminders", "Upkeep"))
        reminders.every_minute.cancel()
        upkeep.every_hour.cancel()
        await self.env.settle()
        seen = self._messages()
        await self.env.advance_time(hours * 3600)
        if not asleep:
            await self.env.bot.store.run(database.put_meta, "running", str(now()))
        await reminders.every_minute()
        await upkeep.every_hour()
        return [deepcopy(each) for id, each in self._messages().items() if id not in seen]

    def _messages(self):
        return {id: m for kept in self.env.backend.messages.values() for id, m in kept.items()}

    def text_now(self, answer):
        return readable(self.now_showing(answer).content)

    def public(self, at=None):
        """The messages that everyone sees in a channel, oldest first."""
        posted = self.env.backend.messages[(at or self.channel).id].values()
        return [deepcopy(each) for each in posted if not each.flags & 64]

    def now_showing(self, answer):
        return self.env.backend.get_message(answer.posted.channel_id, answer.posted.id)

    def bytes_on_disk(self):
        return b"".join(file.read_bytes() for file in self.path.parent.iterdir())
