"""Declaring commands and buttons, so that each runs inside the error boundary."""

import inspect
from collections.abc import Callable, Coroutine
from functools import wraps
from typing import Any, TypeVar, get_args

from discord import app_commands
from discord.ext import commands

from bot.client import Bot
from bot.rules.errors import RuleError
from bot.rules.views import NO_TABLE
from bot.store.files import StoreError
from bot.text import markup, matching
from cogs.ui import mending
from cogs.ui.boundary import guard, require_running
from cogs.ui.context import Interaction, origin
from cogs.ui.options import SHARED, Option
from cogs.ui.suggest import Suggester, Typing
from cogs.ui.verbs import Verb

Handler = Callable[..., Coroutine[Any, Any, None]]
Command = app_commands.Command[Any, ..., None]
H = TypeVar("H", bound=Handler)


class Cog(commands.Cog):
    def __init__(self, bot: Bot) -> None:
        self.bot = bot
        self.service = bot.service
        for name, method in vars(type(self)).items():
            if verb := getattr(method, "verb", None):
                if verb in bot.presses:
                    raise TypeError(f"The verb {verb!r} has two handlers")
                bot.presses[verb] = getattr(self, name)

    async def cog_unload(self) -> None:
        for method in vars(type(self)).values():
            self.bot.presses.pop(getattr(method, "verb", ""), None)


def pressed(verb: type[Verb] | str) -> Callable[[H], H]:
    """Handle the buttons or forms of this verb. Its fields arrive as the arguments."""

    def mark(handler: H) -> H:
        vars(handler)["verb"] = verb if isinstance(verb, str) else verb.word
        return handler

    return mark


def slash(name: str, summary: str, /, **own: Option | str) -> Callable[[Handler], Command]:
    """A slash command. Options that are not described here are described in `SHARED`."""

    def declare(handler: Handler) -> Command:
        signature = inspect.signature(handler)
        given = {each: own.get(each) or SHARED[each] for each in list(signature.parameters)[2:]}
        described = {each: Option(o) if isinstance(o, str) else o for each, o in given.items()}

        @wraps(handler)
        async def guarded(cog: Cog, interaction: Interaction, **options: Any) -> None:
            async def handle() -> None:
                require_running(interaction)
                _check_lengths(options, described)
                mending.remember(interaction, f"{group.name} {name}" if group else name, options)
                await handler(cog, interaction, **options)

            group = cog.app_command
            await guard(interaction, handle)

        bounded = [_bounded(p, described.get(p.name)) for p in signature.parameters.values()]
        vars(guarded)["__signature__"] = signature.replace(parameters=bounded)
        for parameter, option in described.items():
            app_commands.describe(**{parameter: option.description})(guarded)
            if parameter.endswith("_"):  # a Python keyword
                app_commands.rename(**{parameter: parameter[:-1]})(guarded)
            if option.suggester:
                app_commands.autocomplete(**{parameter: _completer(option.suggester)})(guarded)
        callback: Handler = guarded
        return app_commands.Command(name=name, description=summary, callback=callback)

    return declare


def _bounded(parameter: inspect.Parameter, option: Option | None) -> inspect.Parameter:
    """The parameter with its range or length, which is how discord.py learns of them."""
    kinds = get_args(parameter.annotation) or (parameter.annotation,)
    ranged: Any = app_commands.Range
    if option and option.span:
        return parameter.replace(annotation=ranged[int, option.span.low, option.span.high])
    if option and str in kinds:
        return parameter.replace(annotation=ranged[str, None, option.length])
    return parameter


def _check_lengths(options: dict[str, Any], described: dict[str, Option]) -> None:
    """Discord should have, but an old list of commands does not, and long text is slow to read."""
    for name, value in options.items():
        if isinstance(value, str) and len(value) > described[name].length:
            raise RuleError(
                f"`{name.rstrip('_')}` can have {described[name].length} characters, "
                f"and that has {len(value)}. Shorten it."
            )


def _completer(suggester: Suggester) -> Any:
    async def complete(interaction: Interaction, text: str) -> list[app_commands.Choice[str]]:
        here, text = origin(interaction), text[:100]
        try:
            kept = await interaction.client.service.play.glance(here)
        except StoreError:
            return []
        filled = {
            name: value[:100]
            for name, value in interaction.namespace
            if value and isinstance(value, str)
        }
        table = kept.view(here.person) if kept else NO_TABLE
        choices = suggester(Typing(table, here.person, text, filled))
        sent = matching.suggestions(text, choices.values()) if text.strip() else []
        shown = [
            *matching.suggestions(text, choices),
            *(k for k, v in choices.items() if v in sent),
        ]
        fit = [each for each in dict.fromkeys(shown) if len(choices[each]) <= 100]
        return [
            app_commands.Choice(name=markup.clip(each, 100), value=str(choices[each]))
            for each in fit[:25]
        ]

    return complete
