"""Declaring commands and buttons, so that each runs inside the error boundary."""

import inspect
from collections.abc import Callable, Coroutine, Mapping
from functools import partial, wraps
from typing import Any, TypeVar, get_args

import discord
from discord import app_commands
from discord.ext import commands

from bot.chat import suggest
from bot.chat.bot import Bot
from bot.chat.boundary import guard, require_running
from bot.chat.context import Context
from bot.chat.options import SHARED, Option
from bot.chat.responder import Interaction
from bot.chat.suggest import Suggester, Suggestions
from bot.parse import matching, name_lists
from bot.render import markup
from bot.render.verbs import Verb
from bot.rules.errors import RuleError
from bot.rules.views import NO_TABLE
from bot.store.drafts import Draft
from bot.store.files import StoreError

Handler = Callable[..., Coroutine[Any, Any, None]]
Command = app_commands.Command[Any, ..., None]


class Cog(commands.Cog):
    """A cog whose `handles` methods are routed to while it is loaded."""

    def __init__(self, bot: Bot) -> None:
        self.bot = bot
        self.store = bot.store
        for verb, handler in self._routes():
            if verb in bot.handlers:
                raise TypeError(f"The verb {verb.word!r} has two handlers")
            bot.handlers[verb] = partial(handler, self)

    async def cog_unload(self) -> None:
        for verb, _ in self._routes():
            self.bot.handlers.pop(verb, None)

    def _routes(self) -> list[tuple[type[Verb], Handler]]:
        return [each.route for each in vars(type(self)).values() if hasattr(each, "route")]


C = TypeVar("C", bound=Cog)
V = TypeVar("V", bound=Verb)
VerbHandler = Callable[[C, Context, V], Coroutine[Any, Any, None]]


def handles(verb: type[V]) -> Callable[[VerbHandler[C, V]], VerbHandler[C, V]]:
    """Route this verb's buttons or forms to a method, which is given the verb's value."""

    def mark(handler: VerbHandler[C, V]) -> VerbHandler[C, V]:
        vars(handler)["route"] = (verb, handler)
        return handler

    return mark


def slash(name: str, summary: str, /, **own: Option | str) -> Callable[[Handler], Command]:
    """Declare a slash command. An option not described here must be in `options.SHARED`."""

    def declare(handler: Handler) -> Command:
        signature = inspect.signature(handler)
        given = {each: own.get(each) or SHARED[each] for each in list(signature.parameters)[2:]}
        described = {each: Option(o) if isinstance(o, str) else o for each, o in given.items()}

        async def run(cog: Cog, ctx: Context, options: dict[str, Any]) -> None:
            require_running(ctx)
            _check_lengths(options, described)
            for option, value in options.items():  # a phone may send what a suggestion shows
                if described[option].suggester and isinstance(value, str):
                    options[option] = name_lists.unlabelled(value)
            command = f"{cog.app_command.name} {name}" if cog.app_command else name
            ctx.draft = _draft(command, options, ctx.origin.interaction)
            await handler(cog, ctx, **options)

        @wraps(handler)
        async def guarded(cog: Cog, interaction: Interaction, **options: Any) -> None:
            ctx = Context(interaction)
            await guard(ctx, partial(run, cog, ctx, options))

        bounded = [_bounded(p, described.get(p.name)) for p in signature.parameters.values()]
        vars(guarded)["__signature__"] = signature.replace(parameters=bounded)
        for parameter, option in described.items():
            app_commands.describe(**{parameter: option.description})(guarded)
            if parameter.endswith("_"):  # a Python keyword
                app_commands.rename(**{parameter: parameter[:-1]})(guarded)
            if option.suggester:
                app_commands.autocomplete(**{parameter: _completer(option, option.suggester)})(
                    guarded
                )
        callback: Handler = guarded
        return app_commands.Command(
            name=name, description=summary, callback=callback, extras={"run": run}
        )

    return declare


async def run_again(ctx: Context, name: str, options: Mapping[str, object]) -> None:
    """Run a command by its full name, as if it had been typed with these options."""
    commands: dict[str, Any] = {each.qualified_name: each for each in ctx.bot.tree.walk_commands()}
    command = commands[name]
    await command.extras["run"](command.binding, ctx, dict(options))


def _draft(command: str, options: Mapping[str, object], interaction: str) -> Draft | None:
    """Return a command as it can be stored, without any file; or None if it picks someone."""
    kept = {name: None if isinstance(v, discord.Attachment) else v for name, v in options.items()}
    is_plain = all(isinstance(value, str | int | None) for value in kept.values())
    return Draft(command, kept, interaction) if is_plain else None


def _bounded(parameter: inspect.Parameter, option: Option | None) -> inspect.Parameter:
    """Return the parameter with its range or length, which is how discord.py learns of them."""
    kinds = get_args(parameter.annotation) or (parameter.annotation,)
    ranged: Any = app_commands.Range
    if option and option.span:
        return parameter.replace(annotation=ranged[int, option.span.low, option.span.high])
    if option and str in kinds:
        return parameter.replace(annotation=ranged[str, None, option.length])
    return parameter


def _check_lengths(options: dict[str, Any], described: dict[str, Option]) -> None:
    """Refuse long text, which is slow to parse. A client with old commands may send it."""
    for name, value in options.items():
        if isinstance(value, str) and len(value) > described[name].length:
            raise RuleError(
                f"`{name.rstrip('_')}` can have {described[name].length} characters, "
                f"and that has {len(value)}. Shorten it."
            )


def _completer(option: Option, suggester: Suggester) -> Any:
    """Return the autocomplete callback for an option."""

    async def complete(interaction: Interaction, text: str) -> list[app_commands.Choice[str]]:
        text = text[:100]
        try:
            view = await Context(interaction).find_view() or NO_TABLE
        except StoreError:
            return []
        filled = {
            name: value[:100]
            for name, value in interaction.namespace
            if value and isinstance(value, str)
        }
        choices = suggester(view, filled)
        if option.several:
            choices = suggest.next_in_list(text, choices, everyone=option.everyone)
        return _best_choices(text, choices)

    return complete


def _best_choices(text: str, choices: Suggestions) -> list[app_commands.Choice[str]]:
    """Return those whose label matches the text, then those whose value does."""
    values = matching.suggestions(text, choices.values()) if text.strip() else []
    by_value = [label for label, value in choices.items() if value in values]
    labels = dict.fromkeys([*matching.suggestions(text, choices), *by_value])
    sendable = [label for label in labels if len(choices[label]) <= 100]
    return [
        app_commands.Choice(name=markup.clip(label, 100), value=str(choices[label]))
        for label in sendable[:25]
    ]
