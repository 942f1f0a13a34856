"""Every name that a release promised is still in its module, and takes the calls that it took."""

import importlib
import inspect
import re
from collections import defaultdict

import pytest
from discord import app_commands

from tests.helpers import FIXTURES
from tests.release import RELEASES, calls

LINE = re.compile(r"(\S+) (\w+)(?: ([\w.]+)(?:\((.*)\)| = (.+))?)?")
RELEASED = defaultdict(list)
for release in RELEASES:
    for line in (FIXTURES / f"release-{release}-names.txt").read_text("utf-8").splitlines():
        if not line.startswith("#"):
            module, *described = LINE.fullmatch(line).groups()
            RELEASED[release, module].append(described)


def on_instances(cls, name):
    """Whether the class declares this field, or sets it in a constructor."""
    for each in cls.__mro__:
        code = getattr(vars(each).get("__init__"), "__code__", None)
        if name in inspect.get_annotations(each) or (code and name in code.co_names):
            return True
    return False


def breaks(module, kind, path, parameters, value):
    *outer, name = path.split(".")
    owner = module
    for each in outer:
        if (owner := getattr(owner, each, None)) is None:
            return ["its class is gone"]
    if not hasattr(owner, name):
        return [] if kind == "attribute" and on_instances(owner, name) else ["it is gone"]
    found = getattr(owner, name)
    if kind == "attribute" and inspect.isfunction(found):
        return ["it is now a method"]
    if kind == "class" and not inspect.isclass(found):
        return ["it is no longer a class"]
    if value is not None and repr(found.value) != value:
        return [f"its value is now {found.value!r}"]
    if parameters is None:
        return []
    if isinstance(found, app_commands.Command):
        found = found.callback
    if not callable(found):
        return ["it cannot be called"]
    if inspect.iscoroutinefunction(found) and kind == "def":
        return ["it must now be awaited"]
    if kind == "async" and not inspect.iscoroutinefunction(found):
        return ["it is no longer async"]
    return calls.breaks(calls.read(parameters), inspect.signature(found))


@pytest.mark.parametrize(("release", "name"), RELEASED)
def test_a_released_module_keeps_its_names(release, name):
    module = importlib.import_module(name)
    broken = [
        f"{path}: {how}"
        for kind, path, *details in RELEASED[release, name]
        if kind != "module"
        for how in breaks(module, kind, path, *details)
    ]
    assert not broken, "\n".join(broken)


@pytest.mark.parametrize(
    ("then", "now", "kept"),
    [
        ("a, b=1", "a, b=1, c=2, *, d=3", True),
        ("a, b", "a, b=1", True),
        ("a=...", "a=5", True),
        ("a, *rest", "a, *others, b=1", True),
        ("*, a, b", "*, b, a", True),
        ("a, /, **rest", "b, /, **rest", True),
        ("a, /", "a, b, /", False),
        ("a, b, /", "a, /", False),
        ("a, b", "a, c", False),
        ("a, b", "b, a", False),
        ("a, b=1", "a, c=1, b=1", False),
        ("a, b", "a, *, b", False),
        ("a=1", "a", False),
        ("a=1", "a=2", False),
        ("a=None", "a=0", False),
        ("a", "a, *, b", False),
        ("a, *rest", "a", False),
        ("a, *rest", "a, b=1, *rest", False),
    ],
)
def test_which_changes_keep_a_signature(then, now, kept):
    assert (not list(calls.breaks(calls.read(then), calls.read(now)))) is kept
