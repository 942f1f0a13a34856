"""A quicker `dataclasses.replace`, for the few files that every action goes through.

The standard one builds the value anew through its frozen constructor, which was a fifth of an
action's own time. This copies it, and mypy still checks each call as the standard one's.
"""

from dataclasses import fields
from functools import cache
from typing import TYPE_CHECKING, Any


@cache
def _shape(kind: type) -> tuple[frozenset[str], Any]:
    """The fields that its constructor takes, and what checks them."""
    given = frozenset(field.name for field in fields(kind) if field.init)
    return given, getattr(kind, "__post_init__", None)


def _replace(value: Any, /, **changes: Any) -> Any:
    """What was worked out from the old fields, such as a verdict, is left behind."""
    kind: Any = type(value)
    new, (given, check) = object.__new__(kind), _shape(kind)
    kept = value.__dict__ | changes
    if len(kept) > len(given):
        for name in kept.keys() - given:
            del kept[name]
    object.__setattr__(new, "__dict__", kept)
    if check:
        check(new)
    return new


if TYPE_CHECKING:
    from dataclasses import replace as replace
else:
    replace = _replace
