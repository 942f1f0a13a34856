"""A quicker `dataclasses.replace`, for the few files that every action goes through.

The standard one builds the value anew through its frozen constructor, which was a fifth of an
action's own time. This copies it, and mypy still checks each call as the standard one's.
"""

from dataclasses import fields
from functools import cache
from typing import TYPE_CHECKING, Any


@cache
def _given(kind: type) -> frozenset[str]:
    return frozenset(field.name for field in fields(kind) if field.init)


def _replace(value: Any, /, **changes: Any) -> Any:
    """What was worked out from the old fields, such as a verdict, is left behind."""
    kind: Any = type(value)
    new, given = object.__new__(kind), _given(kind)
    kept = vars(new)
    kept.update(vars(value), **changes)
    for name in kept.keys() - given:
        del kept[name]
    if hasattr(new, "__post_init__"):
        new.__post_init__()
    return new


if TYPE_CHECKING:
    from dataclasses import replace as replace
else:
    replace = _replace
