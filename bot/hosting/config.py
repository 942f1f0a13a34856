"""Settings, from the environment and then from a .env file."""

import hashlib
import io
import json
import logging
import os
import re
import shutil
import sys
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches
from pathlib import Path

import platformdirs
from dotenv import find_dotenv
from dotenv.parser import parse_stream

NAMES = ("DISCORD_TOKEN", "NEVERMORE_DATABASE", "NEVERMORE_GUILD", "NEVERMORE_BACKUPS")
_QUOTES = "\"'‘’“”"
_QUOTED = re.compile(r"""(?m)^([^=\n]*=[ \t]*)(["'])(.*?)\2(?=[ \t]*(?:#|$))""")
_TOKEN_LINE = re.compile(r"(?i)(?<![^\r\n])[ \t]*(?:export[ \t]+)?DISCORD_TOKEN[ \t]*=[^\r\n]*")
TOKEN_SHAPED = re.compile(r"[\w-]{20,}\.[\w-]{5,7}\.[\w-]{25,}")
_VARIABLE = re.compile(r"\$\{(\w+)\}|\$([A-Za-z_]\w*)|%([A-Za-z_][\w()]*)%")


class ConfigError(Exception):
    """One sentence, for the host."""


class TokenError(ConfigError):
    """The token is missing, or does not work."""


@dataclass(frozen=True)
class Config:
    token: str = field(repr=False)
    database: Path
    guild: int | None
    backups: Path | None = None  # None if they are off, or if no token says which bot this is
    file: Path | None = field(default=None, compare=False)  # the .env that was read
    ignored: tuple[str, ...] = field(default=(), compare=False)  # its names that look like ours

    def require_token(self) -> str:
        if not self.token:
            raise TokenError(
                "DISCORD_TOKEN is not set; run the bot at a terminal to enter it, put it in .env, "
                "or try `nevermore demo`."
            )
        return well_formed(self.token)


def well_formed(token: str) -> str:
    if not re.fullmatch(r"[\w.=+/-]+", token, re.ASCII):
        raise TokenError("DISCORD_TOKEN has characters that no token has; copy it again.")
    return token


def _bare(value: str) -> str:
    return value.strip().strip(_QUOTES).strip()


def as_token(pasted: str) -> str:
    """Return a token without what is copied along with one."""
    visible = "".join(filter(str.isprintable, pasted.replace("\xa0", " ")))
    return re.sub(r"(?i)^bot +", "", _bare(re.sub(r"(?i)^.*DISCORD_TOKEN *=", "", visible)))


def _as_typed(line: re.Match[str]) -> str:
    """Quote a value so that dotenv gives it back, and finds no escapes in a Windows path."""
    start, quote, value = line.groups()
    if re.fullmatch(rf"(?:[^\\]|\\[\\{quote}])*", value):  # its writer escaped every backslash
        return line[0]
    return start + "'" + re.sub(r"[\\']", r"\\\g<0>", value) + "'"


def _decode(data: bytes) -> str:
    """Return the text without its byte order marks. Saving a file again can add a second."""
    return data.decode(json.detect_encoding(data)).lstrip("\ufeff")


def _read(path: Path) -> dict[str, str]:
    try:
        text = _decode(path.read_bytes())
    except (OSError, UnicodeError) as error:
        cause = getattr(error, "strerror", None) or "it is not UTF-8 or UTF-16; save it as UTF-8"
        raise ConfigError(f"Cannot read {path}: {cause}.") from None
    text = _QUOTED.sub(_as_typed, "\n".join(text.splitlines()))
    values = {}
    for binding in parse_stream(io.StringIO(text)):
        if binding.error or (binding.key and binding.value is None):
            blank = binding.original.string.removesuffix(binding.original.string.lstrip())
            line = binding.original.line + blank.count("\n")
            raise ConfigError(
                f"Line {line} of {path} is not NAME=value, as in DISCORD_TOKEN=abc; "
                "fix it or remove it."
            )
        if binding.key:
            values[binding.key.upper()] = binding.value or ""
    return values


def _expand(setting: str, typed: str, filed: Mapping[str, str]) -> str:
    """~, $NAME, ${NAME} and %NAME%, on every system."""

    def value(variable: re.Match[str]) -> str:
        name = variable[1] or variable[2] or variable[3]
        if found := os.environ.get(name) or os.environ.get(name.upper()) or filed.get(name.upper()):
            return found
        if name.upper() in ("HOME", "USERPROFILE"):  # each system sets only one of them
            return "~" if variable.start() == 0 else os.path.expanduser("~")
        raise ConfigError(f"{setting} uses {variable[0]}, which is not set; write the path out.")

    expanded = _VARIABLE.sub(value, typed)
    if "${" in expanded:
        raise ConfigError(f"{setting} has a ${{…}} that is not ${{NAME}}; write the path out.")
    return os.path.expanduser(expanded)


def _path(setting: str, typed: str, folder: Path, filed: Mapping[str, str]) -> Path:
    # A path in .env is relative to that file, so every working directory finds one database.
    base = Path() if os.environ.get(setting) else folder
    try:
        if TOKEN_SHAPED.search(typed):
            raise ConfigError(f"{setting} holds a token; move that to DISCORD_TOKEN.")
        if setting == "NEVERMORE_DATABASE" and typed.endswith(("/", os.sep)):
            raise ConfigError(f"{setting} names a folder; add a file, such as nevermore.sqlite3.")
        return (base / _expand(setting, typed, filed)).resolve()
    except (OSError, ValueError, RuntimeError) as error:
        raise ConfigError(f"{setting} is not a path that can be used ({error}).") from None


def backups_of_all_bots() -> Path:
    return platformdirs.user_data_path("nevermore-bot", appauthor=False) / "backups"


def _backups(typed: str, token: str, folder: Path, filed: Mapping[str, str]) -> Path | None:
    if typed.lower() in ("off", "no", "none", "false", "0"):
        return None
    if typed:
        return _path("NEVERMORE_BACKUPS", typed, folder, filed)
    # A token's first part spells the bot's id, so it outlasts a reset of the token.
    bot = hashlib.sha256(token.partition(".")[0].encode()).hexdigest()[:12]
    return backups_of_all_bots() / f"bot-{bot}" if token else None


def command(name: str) -> str:
    """Return one of our commands as this host can type it, in backticks."""
    is_ours = Path(sys.argv[0]).stem == "nevermore" and not shutil.which("nevermore")
    return f"`{sys.argv[0] if is_ours else 'nevermore'} {name}`"


def _is_misspelt(name: str) -> bool:
    """A .env may be shared with other programs, whose names are none of our business."""
    is_like_ours = name.startswith("NEVERMORE_") or get_close_matches(name, NAMES, cutoff=0.85)
    return bool(is_like_ours) and name not in NAMES


def load() -> Config:
    found = find_dotenv(usecwd=True)
    folder, filed = (Path(found).parent, _read(Path(found))) if found else (Path(), {})
    ignored = tuple(filter(_is_misspelt, filed))
    for name in ignored:
        logging.getLogger(__name__).warning("%s is not a setting, and is ignored", name)
    token, database, guild, backups = (
        _bare(os.environ.get(name) or filed.get(name, "")) for name in NAMES
    )
    if guild and not re.fullmatch(r"[0-9]{1,20}", guild):
        raise ConfigError(
            "NEVERMORE_GUILD must be a server's id, all digits; fix it or leave it empty."
        )
    return Config(
        as_token(token),
        _path("NEVERMORE_DATABASE", database or "data/nevermore.sqlite3", folder, filed),
        int(guild) if guild else None,
        _backups(backups, as_token(token), folder, filed),
        Path(found) if found else None,
        ignored,
    )


def save_token(token: str) -> Path:
    """Put the token in the .env that is read, or a new one, which only its owner can then read."""
    path, line = Path(find_dotenv(usecwd=True) or ".env").resolve(), f"DISCORD_TOKEN={token}"
    try:
        data = path.read_bytes() if path.exists() else b""
        # dotenv's own writer would change the line endings, and miss a name in lower case.
        text, found = _TOKEN_LINE.subn(line, _decode(data))
        if not found:
            newline = "\r\n" if "\r\n" in text else "\n"
            text += ("" if text[-1:] in "\r\n" else newline) + line + newline
        # A new file is private from its first byte, and takes the old one's place whole.
        with tempfile.TemporaryDirectory(dir=path.parent) as folder:
            (new := Path(folder, "env")).touch(mode=0o600)
            new.write_bytes(text.encode(json.detect_encoding(data)))
            new.replace(path)
    except OSError as error:
        raise ConfigError(
            f"Cannot write {path} ({error.strerror}); run this in a folder of your own."
        ) from None
    return path
