"""Copies of this process, for many small steps in Python, of which threads could run only one at a time.

A copy shares the day's signal without reading or sending it. `multiprocessing` is of no use here: it refuses to start
inside a Celery worker, and its workers outlive a parent that is killed.
"""

import gc
import os
import pickle
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, suppress
from itertools import chain
from typing import Any, NoReturn, TypeVar

from manometry.cores import FORK_SAFE, core_count

Item = TypeVar("Item")
Result = TypeVar("Result")

EPOCHS_PER_FORK, SWALLOWS_PER_FORK = 8, 80
"""Ours: finding in so many epochs, or measuring so many swallows, takes the 30 ms that a copy costs."""
_MOST_PROCESSES = 4
"""Ours: each adds memory, and with six a crowded day takes over 1 GiB."""
_MOST_BATCHES = 256
"""So that one byte names a batch, and a read from a pipe hands it to exactly one process."""
_LENGTH_BYTES = 8


def can_fork() -> bool:
    """A copy has only the calling thread, and would wait for ever for a lock that another one held."""
    others = (thread for thread in threading.enumerate() if thread is not threading.current_thread())
    return sys.platform == "linux" and all(thread.name.startswith(FORK_SAFE) for thread in others)


def in_forks(work: Callable[[Item], Result], items: Sequence[Item], *, least_each: int = 1) -> list[Result]:
    """Return the results in order. They must pickle, and whatever else `work` changes may be lost.

    `least_each` items are worth a process. The first item is always the caller's. Whatever a copy has not finished is
    done here, so an error is raised as usual, and a copy that is killed loses nothing.
    """
    if (count := min(len(items) // least_each, core_count(), _MOST_PROCESSES)) < 2 or not can_fork():
        return [*map(work, items)]
    size = -(-len(items) // _MOST_BATCHES)
    batches = [items[first : first + size] for first in range(0, len(items), size)]

    def results_of(number: int) -> list[Result]:
        return [*map(work, batches[number])]

    with ExitStack() as stack:
        waiting, filling = os.pipe()
        stack.callback(os.close, waiting)
        os.write(filling, bytes(range(1, len(batches))))
        os.close(filling)
        copies = []
        with suppress(OSError):  # With fewer copies the work only takes longer.
            for _ in range(count - 1):
                copies.append(_Copy(results_of, waiting, stack))
        done: dict[int, list[Result]] = {}
        for number in chain([0], _taken(waiting)):
            done[number] = results_of(number)
            done.update(chain.from_iterable(copy.new_results() for copy in copies))
        for copy in copies:
            copy.wait()
            done.update(copy.new_results())
    return [each for number in range(len(batches)) for each in done.get(number) or results_of(number)]


def _taken(waiting: int) -> Iterator[int]:
    while number := os.read(waiting, 1):
        yield number[0]


class _Copy:
    """It leaves its results in a file in memory, so it never waits for the caller, and nothing reaches a disk."""

    def __init__(self, work: Callable[[int], object], waiting: int, stack: ExitStack) -> None:
        """`stack` ends it."""
        self._file = stack.enter_context(os.fdopen(os.memfd_create("results"), "wb"))
        self._read_bytes, self._is_over, parent_id = 0, False, os.getpid()
        self._running, own_end = os.pipe()
        stack.callback(os.close, self._running)
        try:
            self._id = os.fork()
            if not self._id:
                self._serve(work, waiting, parent_id, own_end)
            stack.callback(self._end)
        finally:
            os.close(own_end)

    def _serve(self, work: Callable[[int], object], waiting: int, parent_id: int, own_end: int) -> NoReturn:
        try:
            gc.freeze()  # The caller's files and connections are not this process's to close.
            for number in _taken(waiting):
                if os.getppid() != parent_id:
                    break
                data = pickle.dumps((number, work(number)), pickle.HIGHEST_PROTOCOL)
                self._file.writelines([len(data).to_bytes(_LENGTH_BYTES), data])
                self._file.flush()
            os.close(own_end)
        finally:
            os._exit(0)

    def new_results(self) -> Iterator[tuple[int, Any]]:
        """Yield those that have been written whole since the last call."""
        file = self._file.fileno()
        while (first := self._read_bytes + _LENGTH_BYTES) <= (size := os.fstat(file).st_size):
            if first + (length := int.from_bytes(os.pread(file, _LENGTH_BYTES, self._read_bytes))) > size:
                return
            self._read_bytes = first + length
            yield pickle.loads(os.pread(file, length, first))

    def wait(self) -> None:
        """Until it has done its work or died, either of which closes its end of the pipe."""
        os.read(self._running, 1)
        self._is_over = True

    def _end(self) -> None:
        if not self._is_over:
            with suppress(ProcessLookupError):
                os.kill(self._id, signal.SIGKILL)
        # The system takes a while to clear a process away.
        threading.Thread(target=self._collect, name=FORK_SAFE + "copy", daemon=True).start()

    def _collect(self) -> None:
        with suppress(ChildProcessError):  # A program that ignores SIGCHLD is told of no child's end.
            os.waitpid(self._id, 0)
