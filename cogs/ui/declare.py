"""Declaring commands and buttons, so that each runs inside the error boundary."""

import inspect
from collections.abc import Callable, Coroutine
from functools import wraps
from typing import Any, TypeVar

from discord import app_commands
from discord.ext import commands

from bot.client import Bot
from bot.rules.table import Table
from bot.store.files import StoreError
from bot.text import markup, matching
from cogs.ui.boundary import guard, require_running
from cogs.ui.context import Interaction, origin
from cogs.ui.options import SHARED, Option
from cogs.ui.suggest import Suggester, Typing

Handler = Callable[..., Coroutine[Any, Any, None]]
Command = app_commands.Command[Any, ..., None]
H = TypeVar("H", bound=Handler)


class Cog(commands.Cog):
    def __init__(self, bot: Bot) -> None:
        self.bot = bot
        self.service = bot.service
        for name, method in vars(type(self)).items():
            if verb := getattr(method, "verb", None):
                bot.presses[verb] = getattr(self, name)


def pressed(verb: str) -> Callable[[H], H]:
    """Handle the buttons or forms of this verb. Their ids arrive as the arguments."""

    def mark(handler: H) -> H:
        vars(handler)["verb"] = verb
        return handler

    return mark


def slash(name: str, summary: str, /, **own: Option | str) -> Callable[[Handler], Command]:
    """A slash command. Options that are not described here are described in `SHARED`."""

    def declare(handler: Handler) -> Command:
        @wraps(handler)
        async def guarded(cog: Cog, interaction: Interaction, **options: Any) -> None:
            async def handle() -> None:
                require_running(interaction)
                await handler(cog, interaction, **options)

            await guard(interaction, handle)

        for parameter in list(inspect.signature(handler).parameters)[2:]:
            given = own.get(parameter) or SHARED[parameter]
            option = Option(given) if isinstance(given, str) else given
            app_commands.describe(**{parameter: option.description})(guarded)
            if parameter.endswith("_"):  # a Python keyword
                app_commands.rename(**{parameter: parameter[:-1]})(guarded)
            if option.suggester:
                app_commands.autocomplete(**{parameter: _completer(option.suggester)})(guarded)
        callback: Handler = guarded
        return app_commands.Command(name=name, description=summary, callback=callback)

    return declare


def _completer(suggester: Suggester) -> Any:
    async def complete(interaction: Interaction, text: str) -> list[app_commands.Choice[str]]:
        here = origin(interaction)
        try:
            kept = await interaction.client.service.play.glance(here)
        except StoreError:
            return []
        filled = {
            name: value for name, value in interaction.namespace if value and isinstance(value, str)
        }
        choices = suggester(Typing(kept.table if kept else Table(), here.person, text, filled))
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
