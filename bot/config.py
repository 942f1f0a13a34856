"""Settings, from the environment and then from a .env file."""

import io
import logging
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from dotenv import find_dotenv
from dotenv.parser import parse_stream

from bot.decoding import decode

NAMES = ("DISCORD_TOKEN", "NEVERMORE_DATABASE", "NEVERMORE_GUILD", "NEVERMORE_BACKUPS")
_QUOTES = "\"'‘’“”"
_QUOTED = re.compile(r"""(?m)^([^=\n]*=[ \t]*)(["'])(.*?)\2(?=[ \t]*(?:#|$))""")
_VARIABLE = re.compile(r"\$\{(\w+)\}|\$([A-Za-z_]\w*)|%([A-Za-z_][\w()]*)%")


class ConfigError(Exception):
    """One sentence, for the host."""


@dataclass(frozen=True)
class Config:
    token: str = field(repr=False)
    database: Path
    guild: int | None
    backups: Path | None = None

    def require_token(self) -> str:
        if not self.token:
            raise ConfigError(
                "DISCORD_TOKEN is not set; put your bot's token in .env, or try `nevermore demo`."
            )
        if not re.fullmatch(r"[\w.=+/-]+", self.token, re.ASCII):
            raise ConfigError("DISCORD_TOKEN has characters that no token has; copy it again.")
        return self.token


def _as_typed(line: re.Match[str]) -> str:
    """Quote a value so that dotenv gives it back, and finds no escapes in a Windows path."""
    start, quote, value = line.groups()
    if re.fullmatch(rf"(?:[^\\]|\\[\\{quote}])*", value):  # its writer escaped every backslash
        value = re.sub(r"\\(.)", r"\1", value)
    return start + "'" + re.sub(r"[\\']", r"\\\g<0>", value) + "'"


def _read(path: Path) -> dict[str, str]:
    try:
        text = decode(path.read_bytes())
    except (OSError, UnicodeError) as error:
        cause = getattr(error, "strerror", None) or "it is not UTF-8 or UTF-16"
        raise ConfigError(f"Cannot read {path}: {cause}.") from None
    text = _QUOTED.sub(_as_typed, "\n".join(text.splitlines()))
    values = {}
    for binding in parse_stream(io.StringIO(text)):
        if binding.error or (binding.key and binding.value is None):
            blank = binding.original.string.removesuffix(binding.original.string.lstrip())
            line = binding.original.line + blank.count("\n")
            raise ConfigError(f"Line {line} of {path} is not NAME=value; fix it or remove it.")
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
    # The first release expanded only ~, and lost a UNC path's first backslash. Games may be there.
    try:
        for literal in (typed, typed.replace("\\\\", "\\")):
            if os.path.isfile(path := base / os.path.expanduser(literal)):
                return path.resolve()
        if setting == "NEVERMORE_DATABASE" and typed.endswith(("/", os.sep)):
            raise ConfigError(f"{setting} names a folder; add a file, such as nevermore.sqlite3.")
        return (base / _expand(setting, typed, filed)).resolve()
    except (OSError, ValueError, RuntimeError) as error:
        raise ConfigError(f"{setting} is not a path that can be used ({error}).") from None


def load() -> Config:
    found = find_dotenv(usecwd=True)
    folder, filed = (Path(found).parent, _read(Path(found))) if found else (Path(), {})
    for name in filed.keys() - NAMES:
        if name.startswith("NEVERMORE_"):
            logging.getLogger(__name__).warning("%s is not a setting, and is ignored", name)
    token, database, guild, backups = (
        (os.environ.get(name) or filed.get(name, "")).strip().strip(_QUOTES).strip()
        for name in NAMES
    )
    if guild and not re.fullmatch(r"[0-9]{1,20}", guild):
        raise ConfigError(
            "NEVERMORE_GUILD must be a server's id, all digits; fix it or leave it empty."
        )
    return Config(
        re.sub(r"(?i)^bot +", "", token),
        _path("NEVERMORE_DATABASE", database or "data/nevermore.sqlite3", folder, filed),
        int(guild) if guild else None,
        _path("NEVERMORE_BACKUPS", backups, folder, filed) if backups else None,
    )
