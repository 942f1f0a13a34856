"""All that Basil and Cora, who were put in no private place, can read at a table."""

import re
from hashlib import sha256
from types import SimpleNamespace

from tests.parlour import buttons

NUMBERS = {
    r"\d{15,}": "ID",
    r"(?<=[a-z]) #\d+(?=[:'])": " #N",  # suggestions, where a player with several calls picks one
    r"<t:\d+": "<t:TIME",
    r"\d{4}-\d\d-\d\d( \d\d:\d\d)?": "TIME",
    r"\bn(\d):([a-z-]+)[^'\s]*": r"n\1:\2",  # a button's id holds action numbers
    r"(name='[^']{90})[^']*": r"\1",  # where a long suggestion is cut depends on their digits
}


class Onlookers:
    def __init__(self, p, *places):
        self.p, self.read, self._showing = p, [], {}
        self.options = {}  # those typed under each public reply, by the message
        self._names = {
            str(each.id): each.name for each in (p.narrator, p.ada, p.basil, p.cora, *places)
        }

    def note(self, heading, *lines):
        text = "\n".join(map(str, (heading, *lines)))
        for id, name in self._names.items():
            text = text.replace(id, name)
        for number, blank in NUMBERS.items():
            text = re.sub(number, blank, text)
        self.read.append(text)

    def _message(self, message):
        return [
            message.content,
            sorted(self._names[str(id)] for id in message.ping_user_ids),
            message.embeds,
            *buttons(message),
            *map(self._file, message.attachments),
        ]

    def _file(self, file):
        data = self.p.env.backend.cdn.get(file["url"])
        inside = sha256(data).hexdigest() if file["filename"].endswith(".png") else data.decode()
        return f"{file['filename']} {file['description']} {inside}"

    def answer(self, heading, answer):
        if not answer.modal:
            self.note(heading, answer.private, *self._message(answer.posted))
            if answer.panel and answer.panel.id != answer.posted.id:
                self.note(f"{heading}, and then a panel", *self._message(answer.panel))
            return
        lines = [answer.modal["title"], repr(answer.modal["custom_id"])]
        for label in answer.modal["components"]:
            field = label["component"]
            lines += [label["label"], label.get("description"), field.get("value")]
            lines += [(each["label"], each.get("default")) for each in field.get("options", ())]
        self.note(heading, *lines)

    def channel(self, at):
        """Each public message that is new, or was edited since it was last read."""
        for place, message in enumerate(self.p.public(at)):
            lines = self._message(message)
            if options := self.p.options_under(message):
                self.options[at.name, place] = {k: v for k, v in options.items() if type(v) is str}
            if self._showing.get(message.id) != repr(lines):
                self._showing[message.id] = repr(lines)
                self.note(f"message {place} in {at.name}", *lines)

    def thread(self, at):
        """A mention adds its person to a private thread, and they can then read all of it."""
        said = "".join(message.content for message in self.p.public(at))
        if any(f"<@{person.id}>" in said for person in (self.p.basil, self.p.cora)):
            self.channel(at)

    async def suggestions(self, person, text, name):
        """Of every option, with `name` in the others. A gateway round trip each is too slow."""
        bot = self.p.env.bot
        typing = SimpleNamespace(
            client=bot,
            id=0,
            guild_id=self.p.guild.id,
            channel=None,
            channel_id=self.p.channel.id,
            user=person,
            permissions=SimpleNamespace(manage_channels=False),
            namespace=[(option, name) for option in ("who", "as", "against")],
            data={},
        )
        lines = [
            (command.qualified_name, option.name, await option.autocomplete(typing, text))
            for command in bot.tree.walk_commands()
            for option in getattr(command, "_params", {}).values()
            if option.autocomplete
        ]
        self.note(f"{person.name} types {text!r} beside {name!r}", *lines)
