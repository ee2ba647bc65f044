import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from manometry import forks
from manometry.cores import threads
from manometry.forks import in_forks
from manometry.model.samples import FileSamples, stored_samples
from tests.needs import ROOT
from tests.peers import wait_for

pytestmark = pytest.mark.usefixtures("three_cores")


def slow_id(_):
    time.sleep(0.01)
    return os.getpid()


def is_running(process_id):
    with suppress(OSError):
        return ") Z " not in Path(f"/proc/{process_id}/stat").read_text()
    return False


@given(st.integers(0, 700), st.integers(1, 5))
def test_results_keep_their_order(count, least_each):
    assert in_forks(lambda item: [item] * (item % 3), range(count), least_each=least_each) == [
        [item] * (item % 3) for item in range(count)
    ]


def test_the_work_is_shared_and_no_process_or_file_is_left():
    files = set(Path("/proc/self/fd").iterdir())
    first, *others = in_forks(slow_id, range(60))
    copies = set(others) - {first}
    assert first == os.getpid() and len(copies) == 2
    wait_for(lambda: not any(Path(f"/proc/{each}").exists() for each in copies))
    assert set(Path("/proc/self/fd").iterdir()) <= files
    assert set(in_forks(slow_id, range(9), least_each=5)) == {first}


def test_a_copy_that_is_killed_loses_nothing():
    caller = os.getpid()

    def work(item):
        if slow_id(item) != caller and item > 10:
            os.kill(os.getpid(), signal.SIGKILL)
        return item

    assert in_forks(work, range(30)) == [*range(30)]


def test_an_error_in_a_copy_is_raised_in_the_caller():
    def work(item):
        time.sleep(0.2 * (item == 0))  # So the copies get all the others.
        return 1 / (item - 3)

    with pytest.raises(ZeroDivisionError):
        in_forks(work, range(6))


def test_an_error_in_the_caller_ends_the_copies_at_once():
    with pytest.raises(ZeroDivisionError):
        in_forks(lambda item: 1 / item and signal.pause(), range(6))


def test_the_caller_works_alone_when_the_system_has_no_process_to_give(monkeypatch):
    def refuse():
        raise BlockingIOError

    monkeypatch.setattr(os, "fork", refuse)
    assert in_forks(str, range(5)) == [*"01234"]


def test_only_threads_of_our_own_allow_a_fork():
    stop = threading.Event()
    with threads(1) as pool:
        pool.submit(stop.wait)
        with_ours = forks.can_fork()
        threading.Thread(target=stop.wait).start()
        with_another = forks.can_fork()
        stop.set()
    assert (with_ours, with_another) == (True, False)


def test_copies_read_one_file_of_samples_together():
    values = np.arange(9_000_000, dtype=np.float32).reshape(-1, 36)
    samples = stored_samples([values], values.shape)
    assert isinstance(samples, FileSamples) and samples.read(7, 7).shape == (0, 36)
    assert all(in_forks(lambda at: (samples.read(at, at + 99) == values[at : at + 99]).all(), range(0, 249_000, 50)))


def test_no_copy_outlives_a_caller_that_is_killed():
    code = "import os, time, manometry.forks as f; "
    code += "f.in_forks(lambda _: (os.write(1, b'%d\\n' % os.getpid()), time.sleep(1)), range(250))"
    with subprocess.Popen([sys.executable, "-c", code], cwd=ROOT, stdout=subprocess.PIPE) as caller:
        copies = {int(caller.stdout.readline()) for _ in range(3)} - {caller.pid}
        caller.kill()
        assert copies
        wait_for(lambda: not any(map(is_running, copies)))
