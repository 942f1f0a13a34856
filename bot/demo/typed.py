"""Parsing a command typed with its options, as Discord's own message box does."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from discord import AppCommandOptionType as Kind
from discord.app_commands import Command, CommandTree, Parameter

from bot.parse import matching
from bot.rules.errors import RuleError

FROM_THE_MENU = "Type `/`, pick the command from the menu, and give its options there."

_IN_BACKTICKS = re.compile(r"(`+)\s*(/[^`]*)\1?[\s.,;]*")
_LABEL = re.compile(r"(?<!\S)([a-z][a-z_-]*):", re.IGNORECASE)
_BOOLEANS = {"true": True, "false": False, "yes": True, "no": False}

Options = Mapping[str, Parameter]


@dataclass(frozen=True)
class Server:
    """What a typed command can name. People and channels go by their names."""

    commands: Mapping[str, Options]
    people: Mapping[str, object]
    channels: Mapping[str, object]

    @staticmethod
    def of(
        tree: CommandTree[Any], people: Mapping[str, object], channels: Mapping[str, object]
    ) -> "Server":
        commands = {
            command.qualified_name: {
                parameter.display_name: parameter for parameter in command.parameters
            }
            for command in tree.walk_commands()
            if isinstance(command, Command)
        }
        return Server(commands, people, channels)


def is_command(text: str) -> bool:
    return bool(re.match(r"[\s`]*/\w", text))


def read(text: str, server: Server) -> tuple[str, dict[str, object]]:
    """Return the command's full name and its options' values, or raise `RuleError`."""
    command, rest = _split_command(_bare_line(text), server)
    options = server.commands[command]
    typed = _split_options(rest, command, options)
    if missing := [name for name, each in options.items() if each.required and name not in typed]:
        raise RuleError(f"`/{command}` needs {_list_labels(missing)}.")
    return command, {
        name: _parse_value(options[name], each, server) for name, each in typed.items()
    }


def _bare_line(text: str) -> str:
    """Return the command without its slash, or the backticks that it was copied with."""
    line = text.strip()
    if quoted := _IN_BACKTICKS.fullmatch(line):
        line = quoted[2]
    if line.startswith("`") or re.search(r"\n[\s`]*/\w", line):
        raise RuleError("Send one command at a time, with nothing around it.")
    return line.removeprefix("/")


def _split_command(line: str, server: Server) -> tuple[str, str]:
    """Return the command's full name, and the text after it."""
    for command in server.commands:
        if found := re.match(r"\s+".join(command.split()) + r"(?!\S)", line, re.IGNORECASE):
            return command, line[found.end() :]
    words = _LABEL.split(line)[0].lower().split()[:2] or line.split()[:1]
    if group := [command for command in server.commands if command.split()[0] == words[0]]:
        raise RuleError(f"`/{words[0]}` goes on as {_list_commands(group)}.")
    typed = " ".join(words)
    near = matching.nearest(typed, server.commands) or matching.nearest(words[0], server.commands)
    advice = f"Did you mean {_list_commands(near)}?" if near else "Type `/` to list them."
    raise RuleError(f"There is no command called “/{{}}”. {advice}", typed)


def _list_commands(names: list[str]) -> str:
    return " or ".join(f"`/{name}`" for name in names)


def _list_labels(names: Options | list[str]) -> str:
    return ", ".join(f"`{name}:`" for name in names)


def _split_options(text: str, command: str, options: Options) -> dict[str, str]:
    """Return each option's text, which runs up to the next option's name."""
    takes = f"`/{command}` takes {_list_labels(options) or 'no options'}."
    labels: dict[str, re.Match[str]] = {}
    for label in _LABEL.finditer(text):
        name = label[1].lower()
        if name in labels:
            raise RuleError(f"`{name}:` is there twice. Give it once.")
        if name in options:
            labels[name] = label
        elif not labels or not _is_prose(label, [*labels][-1], options):
            raise RuleError(f"There is no option called “{{}}”. {takes}", label[1])
    edges = [*(label.start() for label in labels.values()), len(text)]
    if loose := text[: edges[0]].strip():
        raise RuleError(f"“{{}}” has no option's name before it. {takes}", loose)
    return {
        name: text[label.end() : end].strip()
        for (name, label), end in zip(labels.items(), edges[1:], strict=True)
    }


def _is_prose(label: re.Match[str], current: str, options: Options) -> bool:
    """Return whether a word and its colon are part of a value, as in "title:Part One: Ghul"."""
    if options[current].type is not Kind.string or matching.misspelt(label[1], options):
        return False
    return current == "note" or label.string[label.end() :][:1].isspace()


def _parse_value(option: Parameter, text: str, server: Server) -> object:
    label = f"`{option.display_name}:`"
    if option.type is Kind.attachment:
        raise RuleError(f"{label} takes a file, which cannot be typed. {FROM_THE_MENU}")
    if not text:
        raise RuleError(f"{label} needs a value after it.")
    if option.choices:
        return _parse_choice(option, label, text)
    match option.type:
        case Kind.boolean:
            return _parse_boolean(label, text)
        case Kind.integer:
            return _parse_number(option, label, text)
        case Kind.user:
            return _match_one(label, text.removeprefix("@"), server.people)
        case Kind.channel:
            return _match_one(label, text.removeprefix("#"), server.channels)
    if option.max_value is not None and len(text) > option.max_value:
        raise RuleError(f"{label} takes up to {option.max_value} characters, not {len(text)}.")
    return text


def _parse_choice(option: Parameter, label: str, text: str) -> object:
    by_value = {str(choice.value).lower(): choice.value for choice in option.choices}
    if text.lower() in by_value:
        return by_value[text.lower()]
    return _match_one(label, text, {choice.name: choice.value for choice in option.choices})


def _parse_boolean(label: str, text: str) -> bool:
    if text.lower() not in _BOOLEANS:
        raise RuleError(f"{label} takes True or False, not “{{}}”.", text)
    return _BOOLEANS[text.lower()]


def _match_one(label: str, text: str, named: Mapping[str, object]) -> object:
    found = matching.fitting(text, named) if text else []
    if len(found) != 1:
        slots = " or ".join("“{}”" for _ in named)
        raise RuleError(f"{label} takes {slots}, not “{{}}”.", *named, text)
    return named[found[0]]


def _parse_number(option: Parameter, label: str, text: str) -> int:
    if not re.fullmatch(r"[-+]?\d+", text):
        raise RuleError(f"{label} takes a whole number, not “{{}}”.", text)
    number = int(text)
    if option.min_value is not None and number < option.min_value:
        raise RuleError(f"{label} must be at least {option.min_value}, not {{}}.", text)
    if option.max_value is not None and number > option.max_value:
        raise RuleError(f"{label} must be at most {option.max_value}, not {{}}.", text)
    return number
