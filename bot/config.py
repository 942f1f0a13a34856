"""Settings, from the environment and then from a .env file."""

import io
import logging
import os
import re
from dataclasses import dataclass, field
from pathlib import Path

from dotenv import find_dotenv
from dotenv.parser import parse_stream

from bot.text.reading import decode

NAMES = ("DISCORD_TOKEN", "NEVERMORE_DATABASE", "NEVERMORE_GUILD")
_QUOTES = "\"'‘’“”"


class ConfigError(Exception):
    """One sentence, for the host."""


@dataclass(frozen=True)
class Config:
    token: str = field(repr=False)
    database: Path
    guild: int | None

    def require_token(self) -> str:
        if not self.token:
            raise ConfigError(
                "DISCORD_TOKEN is not set; put your bot's token in .env, or try `nevermore demo`."
            )
        if not re.fullmatch(r"[\w.=+/-]+", self.token, re.ASCII):
            raise ConfigError("DISCORD_TOKEN has characters that no token has; copy it again.")
        return self.token


def _read(path: Path) -> dict[str, str]:
    try:
        text = decode(path.read_bytes())
    except (OSError, UnicodeError) as error:
        cause = getattr(error, "strerror", None) or "it is not UTF-8 or UTF-16"
        raise ConfigError(f"Cannot read {path}: {cause}.") from None
    # A Windows path in double quotes would have its \n and \t read as escapes.
    text = re.sub(r"""(?m)= *"([^"'\n]*)"(?=[ \t]*(#|$))""", r"='\1'", "\n".join(text.splitlines()))
    values = {}
    for binding in parse_stream(io.StringIO(text)):
        if binding.error or (binding.key and binding.value is None):
            blank = binding.original.string.removesuffix(binding.original.string.lstrip())
            line = binding.original.line + blank.count("\n")
            raise ConfigError(f"Line {line} of {path} is not NAME=value; mend it or remove it.")
        if binding.key:
            values[binding.key.upper()] = binding.value or ""
    return values


def load() -> Config:
    found = find_dotenv(usecwd=True)
    filed = _read(Path(found)) if found else {}
    for name in filed.keys() - NAMES:
        if name.startswith("NEVERMORE_"):
            logging.getLogger(__name__).warning("%s is not a setting, and is ignored", name)
    token, database, guild = (
        (os.environ.get(name) or filed.get(name, "")).strip().strip(_QUOTES).strip()
        for name in NAMES
    )
    if guild and not re.fullmatch(r"[0-9]{1,20}", guild):
        raise ConfigError(
            "NEVERMORE_GUILD must be a server's id, all digits; mend it or leave it empty."
        )
    # A path in .env is relative to that file, so every working directory finds one database.
    base = Path(found).parent if found and not os.environ.get("NEVERMORE_DATABASE") else Path()
    path = base / os.path.expanduser(database or "data/nevermore.sqlite3")
    return Config(re.sub(r"(?i)^bot +", "", token), path.resolve(), int(guild) if guild else None)
