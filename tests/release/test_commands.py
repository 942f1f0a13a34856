"""Every command, option, choice, flag and setting of each release is still offered."""

import json

import pytest

from bot.__main__ import _parser
from bot.hosting import config
from tests.helpers import FIXTURES
from tests.release import RELEASES, offered

RELEASED = {
    release: json.loads((FIXTURES / f"release-{release}-commands.json").read_text("utf-8"))
    for release in RELEASES
}


def breaks(then, now):
    for command, options in then.items():
        if command not in now:
            yield f"{command} is gone"
            continue
        for name, new in now[command].items():
            if new.get("required") and not options.get(name, {}).get("required"):
                yield f"{command}: {name} is newly required"
        for name, old in options.items():
            new = now[command].get(name)
            if new is None:
                yield f"{command}: {name} is gone"
            elif new["type"] != old["type"]:
                yield f"{command}: {name} is now of type {new['type']}"
            elif "choices" in new and "choices" not in old:
                yield f"{command}: {name} now takes only {new['choices']}"
            elif "choices" in new and (lost := set(old["choices"]) - set(new["choices"])):
                yield f"{command}: {name} has lost {sorted(lost)}"


async def test_slash_commands(bare):
    now = offered.slash_commands(bare.env.bot.tree)
    for release, then in RELEASED.items():
        assert list(breaks(then["slash"], now)) == [], release


@pytest.mark.parametrize("release", RELEASES)
def test_the_command_line(release):
    assert list(breaks(RELEASED[release]["command line"], offered.command_line(_parser()))) == []


def test_settings_are_read_by_their_released_names(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("DISCORD_TOKEN", "a.token")
    monkeypatch.setenv("NEVERMORE_DATABASE", "kept.sqlite3")
    monkeypatch.setenv("NEVERMORE_GUILD", "42")
    monkeypatch.setenv("NEVERMORE_BACKUPS", "copies")
    loaded = config.load()
    assert set(RELEASED["1.1"]["settings"]) <= set(config.NAMES)
    assert (loaded.token, loaded.guild) == ("a.token", 42)
    assert loaded.database == (tmp_path / "kept.sqlite3").resolve()
    assert loaded.backups == (tmp_path / "copies").resolve()
