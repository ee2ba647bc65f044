"""Threads, for work on large arrays. numpy and torch let the other threads run meanwhile."""

import os
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

FORK_SAFE = "deglut-"
"""A thread whose name begins so holds no lock that an analysis needs, so the process may fork while it runs."""


def threads(count: int) -> ThreadPoolExecutor:
    return ThreadPoolExecutor(count, FORK_SAFE + "arrays")


def core_count() -> int:
    """As many as this process is given, by its affinity, by a container's limit and by OMP_NUM_THREADS."""
    asked = os.environ.get("OMP_NUM_THREADS", "")
    return int(asked) if asked.isdecimal() and int(asked) else _given_cores()


@cache
def _given_cores() -> int:
    from joblib import cpu_count

    return int(cpu_count())


def on_all_cores(work: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    if len(items) <= 1:
        return [*map(work, items)]
    with threads(core_count()) as pool:
        return [*pool.map(work, items)]


def ahead(work: Callable[[Item], Result], items: Sequence[Item]) -> Iterator[Result]:
    """The same for results that are too large to hold together: it stays only one item for each core ahead."""
    if len(items) <= 1:
        yield from map(work, items)
        return
    with threads(cores := core_count()) as pool:
        begun = deque(pool.submit(work, item) for item in items[:cores])
        for item in items[cores:]:
            begun.append(pool.submit(work, item))
            yield begun.popleft().result()
        yield from (each.result() for each in begun)


def one_ahead(items: Iterator[Item]) -> Iterator[Item]:
    """Make the next item in a thread while the caller deals with this one. No item may be None."""
    with threads(1) as pool:
        coming = pool.submit(next, items, None)
        while (item := coming.result()) is not None:
            coming = pool.submit(next, items, None)
            yield item
