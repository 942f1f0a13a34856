"""What the bot and its command line offer, in the shape of release-*-commands.json."""

import argparse

from discord import AppCommandOptionType as Type
from discord import AppCommandType


def slash_commands(tree):
    def walk(name, payload):
        options = payload.get("options", [])
        inner = [o for o in options if Type(o["type"]) in (Type.subcommand, Type.subcommand_group)]
        for each in inner:
            yield from walk(f"{name} {each['name']}", each)
        if not inner:
            yield name, {each["name"]: _option(each) for each in options}

    chat_input = AppCommandType.chat_input
    payloads = (command.to_dict(tree) for command in tree.get_commands(type=chat_input))
    return dict(found for each in payloads for found in walk(f"/{each['name']}", each))


def _option(payload):
    choices = [choice["value"] for choice in payload.get("choices", [])]
    return _described(Type(payload["type"]).name, payload.get("required"), choices)


def command_line(parser, name="nevermore"):
    found, places = {name: {}}, 0
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            for word, inner in action.choices.items():
                found |= command_line(inner, f"{name} {word}")
            continue
        kind = "flag" if action.nargs == 0 else getattr(action.type, "__name__", "str")
        kind += " list" if action.nargs in ("+", "*") else ""
        places += not action.option_strings
        for flag in action.option_strings or [f"argument {places}"]:
            found[name][flag] = _described(kind, action.required, list(action.choices or ()))
    return found


def _described(kind, required, choices):
    details = {"type": kind, "required": bool(required), "choices": choices}
    return {key: value for key, value in details.items() if value}
