"""What keeps the code safe to extend, where neither mypy nor the import contract can see it."""

import ast
import importlib
import inspect
import re
from pathlib import Path
from typing import get_args, get_type_hints

import pytest

from bot.render import events, spend_panel, spends
from bot.rules import events as e
from bot.rules.record import Entry
from bot.rules.table import Table
from bot.rules.views import NO_TABLE, Seen, View
from bot.store.store import CommittedAction
from bot.store.tables import StoredTable
from tests.release.offered import slash_commands

ROOT = Path(__file__).parents[1]
SOURCE = {
    path.relative_to(ROOT).as_posix(): list(ast.walk(ast.parse(path.read_text("utf-8"))))
    for package in ("bot", "cogs")
    for path in (ROOT / package).rglob("*.py")
}
# Whatever words a reply or labels a button. The small pieces in markup take either.
PRESENTING = [
    file.removesuffix(".py").replace("/", ".")
    for file in SOURCE
    if re.match(r"bot/render/(?!markup)|cogs/.*/(text|panel|my_turns|catching_up|transcript)", file)
    and not file.endswith("__init__.py")
]


def files_with(matches):
    return {file for file, nodes in SOURCE.items() if any(map(matches, nodes))}


def name_of(node):
    return getattr(node, "id", None) or getattr(node, "attr", None)


def reachable(kind, found):
    """Add to `found` every type that a value of this one holds, stopping at a View or a Seen."""
    if kind in found or kind in (View, Seen):
        return found
    found.append(kind)
    ours = inspect.isclass(kind) and kind.__module__.startswith(("bot.", "cogs."))
    for inner in (*get_args(kind), *(get_type_hints(kind).values() if ours else ())):
        reachable(inner, found)
    return found


def is_unfiltered(kind):
    return any(each in (Table, Entry) for each in reachable(kind, []))


def test_a_table_is_found_however_deep_it_is_held():
    assert all(map(is_unfiltered, (CommittedAction, list[StoredTable], dict[int, Entry] | None)))


@pytest.mark.parametrize("name", PRESENTING)
def test_presenting_and_offers_are_handed_views_alone(name):
    functions = inspect.getmembers(importlib.import_module(name), inspect.isfunction)
    unfiltered = [
        f"{function.__name__}({parameter})"
        for _, function in functions
        if function.__module__ == name
        for parameter, kind in get_type_hints(function).items()
        if is_unfiltered(kind)
    ]
    assert not unfiltered, "take a View or a Seen instead"


def test_only_the_filter_makes_a_view_or_a_seen():
    def makes_one(node):
        return isinstance(node, ast.Call) and name_of(node.func) in ("View", "Seen")

    # The other is discord.py's View, which holds buttons.
    assert files_with(makes_one) == {"bot/rules/views.py", "bot/chat/sending.py"}


def reads_a_whole_table(node):
    """Each of these is or holds one. A cog may pass a turn on, and use only its `view`."""
    if isinstance(node, ast.alias):
        return node.name in ("Table", "StoredTable")
    if not isinstance(node, ast.Attribute):
        return False
    of_a_turn = name_of(node.value) == "turn" and node.attr != "view"
    of_an_action = name_of(node.value) == "committed" and node.attr in (
        "before",
        "entry",
        "earlier",
    )
    return of_a_turn or of_an_action or node.attr in ("table", "stored")


@pytest.mark.parametrize(
    "code", ["turn.table", "turn.filed(1)", "x.stored", "committed.before", "from a import Table"]
)
def test_each_way_to_a_whole_table_is_noticed(code):
    assert any(map(reads_a_whole_table, ast.walk(ast.parse(code))))


def test_no_cog_reads_a_whole_table():
    files = files_with(reads_a_whole_table)
    assert "bot/store/store.py" in files
    assert not [file for file in files if file.startswith("cogs/")], "use ctx.view() or turn.view"


@pytest.mark.parametrize(
    "spend",
    [
        lambda purpose: e.FortuneSpent(1, purpose, 0, 1, 0, 0),
        lambda purpose: e.DoomSpent("", purpose, 1),
        lambda purpose: e.GritSpent(1, purpose, 1, 0),
    ],
    ids=["Fortune", "Doom", "Grit"],
)
def test_each_purpose_has_its_own_words(spend):
    told = {events.word(NO_TABLE, (spend(purpose),))[0] for purpose in e.Purpose}
    assert len(told) == len(e.Purpose)


def test_each_purpose_has_words_for_the_board_and_a_label_for_the_panel():
    assert spends.ON_BOARD.keys() == set(e.Purpose)
    assert spend_panel.WARES.keys() == set(e.Purpose)


async def test_the_manual_lists_every_command(bare):
    pages = (ROOT / "docs" / name for name in ("playing.md", "narrating.md"))
    rows = [row for page in pages for row in page.read_text("utf-8").splitlines()]
    unlisted = []
    for command in slash_commands(bare.env.bot.tree):
        group, _, name = command.partition(" ")
        # Whole, or after another of its group, as in "`/grit card`, `damage`".
        listed = re.compile(rf"\| [^|]*`({command}|{group} [^|]*`{name})[ `]")
        if not any(map(listed.match, rows)):
            unlisted.append(command)
    assert not unlisted, "give each a row in docs/playing.md or docs/narrating.md"


@pytest.mark.parametrize("question", ["audience", "anonymous"])
def test_each_event_says_who_may_see_it_and_what_erasure_leaves(question):
    unanswered = getattr(e.BaseEvent, question)
    assert unanswered.__isabstractmethod__
    assert not [kind for kind in get_args(e.Event) if getattr(kind, question) is unanswered]
