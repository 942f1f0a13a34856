import json
import logging
import sys
from unittest.mock import ANY

import pytest

from bot.__main__ import main
from bot.hosting import config
from bot.hosting.serve import Redacting
from tests.helpers import CASES


def flags(case, *names):
    return [f"--{name.replace('_', '-')}={case[name]}" for name in names if case[name] is not None]


@pytest.mark.parametrize("case", CASES["hands"][:3] + CASES["hands"][9:10] + CASES["hands"][-3:])
def test_judge(case, capsys):
    given = flags(case, "quality", "rating", "hand", "foils", "bought", "risk", "low_foils")
    assert main(["judge", *given, "--json"]) == 0
    assert json.loads(capsys.readouterr().out) == {
        k: case[k] for k in ("successes", "fortune", "net", "outcome")
    }


@pytest.mark.parametrize("case", CASES["odds"])
def test_odds(case, capsys):
    given = flags(case, "quality", "rating", "cards", "rank", "bought", "risk", "low_foils")
    assert main(["odds", *given, "--json"]) == 0
    assert json.loads(capsys.readouterr().out) == {
        k: case[k] for k in ("success", "draw", "failure")
    }


def test_for_people(capsys):
    main(["judge", "--quality", "Corpus", "--rating", "6", "--hand", "3d", "5h", "10c", "jd"])
    main(["odds", "--quality", "clubs", "--rating", "6", "--cards", "4"])
    said = capsys.readouterr().out
    assert "Hand: 3♦ 5♥ 10♣ · missed: J♦\nThe hand succeeds with 3 successes." in said
    assert "Rank 5: 46% / 23% / 31%" in said


def test_bad_input(capsys):
    assert main(["odds", "--quality=clubs", "--rating=6", "--cards=4", "--rank=9999999"]) == 1
    assert "rank runs from 1 to 20" in capsys.readouterr().err


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in config.NAMES:
        monkeypatch.delenv(name, raising=False)
    return tmp_path


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("token", ["a.b-c", "'a.b-c' # mine", " “a.b-c” ", '"Bot a.b-c"'])
def test_a_dotenv_as_people_save_it(folder, encoding, token):
    text = f"DISCORD_TOKEN ={token}\r\n\r\nexport NEVERMORE_GUILD=12\r\n"
    text += r'NEVERMORE_DATABASE="d\new.db" # here'
    (folder / ".env").write_bytes(text.encode(encoding))
    assert config.load() == config.Config("a.b-c", folder / "d\\new.db", 12, ANY)


def test_the_environment_wins_and_paths_start_from_the_dotenv(folder, monkeypatch):
    (folder / ".env").write_text("DISCORD_TOKEN=filed")
    (folder / "docs").mkdir()
    monkeypatch.chdir(folder / "docs")
    monkeypatch.setenv("DISCORD_TOKEN", "set")
    assert config.load() == config.Config("set", folder / "data" / "nevermore.sqlite3", None, ANY)


def test_a_bad_line_is_named_but_not_shown(folder, capsys):
    (folder / ".env").write_text("# mine\n\nDISCORD_TOKEN: secret\n")
    assert main([]) == 1
    said = capsys.readouterr().err
    assert said.startswith("Line 3 of")
    assert "secret" not in said


def test_logs_never_hold_the_token():
    try:
        raise ValueError("s3cret")
    except ValueError:
        record = logging.makeLogRecord(
            {"msg": "got %s", "args": ("s3cret",), "exc_info": sys.exc_info()}
        )
    line = Redacting("s3cret").format(record)
    assert "s3cret" not in line
    assert "ValueError: [token]" in line


def database_from(folder, typed):
    (folder / ".env").write_text(f"GAMES=games\nNEVERMORE_DATABASE={typed}\n")
    return config.load().database


@pytest.mark.parametrize("home", ["~", "$HOME", "${HOME}", "%HOME%", "%UserProfile%"])
@pytest.mark.parametrize("quote", ["", "'", '"'])
def test_variables_in_a_path_are_expanded(folder, monkeypatch, home, quote):
    monkeypatch.setenv("HOME", str(folder / "ada"))
    monkeypatch.delenv("USERPROFILE", raising=False)
    assert database_from(folder, f"{quote}{home}/$GAMES/n.db{quote}") == folder / "ada/games/n.db"


@pytest.mark.parametrize(
    "typed", ["$CRYPT/n.db", "%CRYPT%/n.db", "${CRYPT:-data}/n.db", "a\0b", "games/"]
)
def test_a_path_that_cannot_be_read_is_refused(folder, typed):
    with pytest.raises(config.ConfigError, match=r"^NEVERMORE_DATABASE"):
        database_from(folder, typed)


@pytest.mark.parametrize(
    "meant", [r"\\nas\games\new.db", r"\\nas\c$\n.db", r"C:\O'Brien\tales\new.db", "D:\\50%\\"]
)
@pytest.mark.parametrize("form", ["{}", "'{}'", '"{}"', '"{}"  # it\'s "mine"'])
def test_windows_paths_are_read_as_typed(folder, meant, form):
    assert database_from(folder, form.format(meant)) == folder / meant


def test_a_path_with_every_backslash_escaped_is_unescaped(folder):
    assert database_from(folder, r'"\\\\nas\\new.db"') == folder / r"\\nas\new.db"


def test_the_backups_folder_starts_from_the_dotenv(folder):
    (folder / ".env").write_text("NEVERMORE_BACKUPS=copies")
    assert config.load().backups == folder / "copies"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("# é\nDISCORD_TOKEN=\nA='C:\\new'\n", "# é\nDISCORD_TOKEN=a.b\nA='C:\\new'\n"),
        (" export discord_token = 'old'\nA=1", "DISCORD_TOKEN=a.b\nA=1"),
        ("# DISCORD_TOKEN=old\nA=1", "# DISCORD_TOKEN=old\nA=1\nDISCORD_TOKEN=a.b\n"),
    ],
)
def test_saving_a_token_keeps_the_rest_of_the_file(folder, encoding, newline, before, after):
    (folder / ".env").write_bytes(before.replace("\n", newline).encode(encoding))
    assert config.save_token("a.b") == folder / ".env"
    assert (folder / ".env").read_bytes() == after.replace("\n", newline).encode(encoding)
    assert (config.load().token, len(list(folder.iterdir()))) == ("a.b", 1)


@pytest.mark.parametrize(
    "pasted", [" a.b\r", "\x16a.b", "“a.b”", "Bot\xa0a.b", "DISCORD_TOKEN = 'a.b'", "a.\u200bb"]
)
def test_a_token_as_people_paste_it(pasted):
    assert config.as_token(pasted) == "a.b"


def test_a_misspelt_setting_is_noticed_and_another_programs_is_not(folder):
    (folder / ".env").write_text("DISCORD_TOKN=a\nNEVERMORE_COPIES=b\nDISCORD_CLIENT_ID=c\nTOKEN=d")
    assert config.load().ignored == ("DISCORD_TOKN", "NEVERMORE_COPIES")
