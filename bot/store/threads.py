"""Long work that must not hold up the event loop."""

import asyncio
import sys
from collections.abc import Callable
from typing import ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")

_long_jobs: set[object] = set()


async def in_thread(work: Callable[P, T], *args: P.args, **more: P.kwargs) -> T:
    """Run long work in Python on another thread, so that other tables play on.

    A reply takes Python's lock many times, and by default would wait 5 ms for each meanwhile. At
    other times a shorter interval would only add switches to and from SQLite's thread.
    """
    _long_jobs.add(job := object())
    sys.setswitchinterval(0.0005)
    try:
        return await asyncio.to_thread(work, *args, **more)
    finally:
        _long_jobs.remove(job)
        if not _long_jobs:
            sys.setswitchinterval(0.005)
