"""Discord's Markdown as HTML. Whatever else was typed stays text, and nothing is ever fetched."""

import re
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.renderer import RendererHTML
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from markupsafe import Markup

from bot.render.markup import SPOILER

_ASIDE = re.compile(r"\(\((?:(?!\(\().)*?\)\)+|\[\[(?:(?!\[\[).)*?\]\]+", re.S)
_CODE = re.compile(r"```(?:\w+\n)?(.+?)```", re.S)
_TAG = re.compile(r"<(@[!&]?|#|t:|a?(:\w+:)|(/[\w -]+):)(-?[0-9]{1,20})(?::([a-zA-Z]))?>")
_LAST_TIME = 253402300799  # the end of the year 9999


def without_asides(text: str) -> str:
    """Return a post without what is out of character: ((this)) and [[this]]."""
    return _ASIDE.sub("", text).strip()


def html(text: str, names: Mapping[str, str]) -> Markup:
    """Return a post as paragraphs. `names` are those of the people and places it may mention."""
    parts = _CODE.split(text)  # prose and code, by turns
    parts[::2] = map(_as_commonmark, parts[::2])
    parts[1::2] = (f"\n```\n{code.strip(chr(10))}\n```\n" for code in parts[1::2])
    return Markup(_MARKDOWN.render("".join(parts), {"names": names}))


def inline(text: str, names: Mapping[str, str]) -> Markup:
    return Markup(_MARKDOWN.renderInline(text, {"names": names}))


def date(time: int) -> str:
    """No time zone reaches the bot, so every date is by UTC."""
    day = datetime.fromtimestamp(time, UTC)
    return f"{day.day} {day:%B %Y}"


def _as_commonmark(text: str) -> str:
    """Rewrite what Discord reads otherwise: its quotes, its small print and its long spoilers."""
    text = SPOILER.sub(lambda spoiler: re.sub(r"\s*\n\s*", r"||\g<0>||", spoiler[0]), text)
    before, *rest = re.split(r"(?m)^>>> ", text, maxsplit=1)
    text = before + "".join(re.sub(r"(?m)^", "> ", quote) for quote in rest)
    text = re.sub(r"(?m)^>(?! |$)", r"\\>", text)
    text = re.sub(r"(?m)^(>.*\n)(?!>)", "\\1\n", text)
    return re.sub(r"(?m)^-# ", "", text)


def _tag(state: StateInline, silent: bool) -> bool:
    """Read a mention, a timestamp, a custom emoji or a command."""
    if not (found := _TAG.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        state.pending += _said(found, state.env["names"])
    state.pos = found.end()
    return True


def _said(tag: re.Match[str], names: Mapping[str, str]) -> str:
    kind, emoji, command, id, style = tag.groups()
    if kind == "t:":
        return _timestamp(int(id), style) if 0 <= int(id) <= _LAST_TIME else tag[0]
    if kind == "#":
        return names.get(id, "another channel")
    return str(emoji or command or names.get(id, "someone"))


def _timestamp(time: int, style: str | None) -> str:
    clock = f"{datetime.fromtimestamp(time, UTC):%H:%M} UTC"
    if style in ("t", "T"):
        return clock
    return date(time) if style in ("d", "D") else f"{date(time)}, {clock}"


def _spoiler(state: StateInline, silent: bool) -> bool:
    if not (found := SPOILER.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        end = state.posMax
        # It can take the focus, so a tap shows it with no script.
        state.push("spoiler_open", "span", 1).attrs = {"class": "spoiler", "tabindex": "0"}
        state.pos, state.posMax = found.start() + 2, found.end() - 2
        state.md.inline.tokenize(state)
        state.push("spoiler_close", "span", -1)
        state.posMax = end
    state.pos = found.end()
    return True


def _retagged(
    renderer: RendererHTML, tokens: Sequence[Token], place: int, options: Any, env: Any
) -> str:
    """Discord underlines with two underscores. A post's heading is no chapter's."""
    token = tokens[place]
    if token.markup == "__":
        token.tag = "u"
    elif token.type.startswith("heading"):
        token.tag = "h4"
    return renderer.renderToken(tokens, place, options, env)


class _Markdown(MarkdownIt):
    def __init__(self) -> None:
        super().__init__("zero", {"html": False, "breaks": True})
        self.enable(["blockquote", "fence", "heading", "hr", "list", "newline", "escape"])
        self.enable(["backticks", "emphasis", "strikethrough", "link", "autolink"])
        self.inline.add_terminator_char("|")
        self.inline.ruler.before("autolink", "tag", _tag)
        self.inline.ruler.before("autolink", "spoiler", _spoiler)
        for kind in ("strong_open", "strong_close", "heading_open", "heading_close"):
            self.add_render_rule(kind, _retagged)

    def validateLink(self, url: str) -> bool:
        return url.lower().startswith(("https://", "http://"))


_MARKDOWN = _Markdown()
