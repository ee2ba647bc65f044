import gc
import os
import socket
import subprocess
import sys
import threading

import pytest
from hypothesis import settings

gc.set_threshold(50_000)  # As the command line does.
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=30, database=None)
settings.load_profile("seeded")

# Parts of test ids that count as marked `slow`.
SLOW = (
    "tests/worker/service/",
    "_training.py::",
    "::test_a_day_has_meals_sleep",
    "::test_a_healthy_day_shows",
    "::test_ten_thousand_swallows",
)


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="Leave out slow tests, and those that need a server.")


def pytest_collection_modifyitems(config, items):
    for item in items:
        if any(part in item.nodeid for part in SLOW):
            item.add_marker("slow")
    # The long ones start first, so that no core is left with one of them at the end.
    items.sort(key=lambda item: not item.nodeid.startswith(("tests/worker/", "tests/formats/")))
    if config.getoption("quick"):
        config.hook.pytest_deselected(items=[item for item in items if item.get_closest_marker("slow")])
        items[:] = [item for item in items if not item.get_closest_marker("slow")]


@pytest.fixture(scope="session", autouse=True)
def quick_run(pytestconfig):
    """With --quick, a test is skipped when it opens a port or starts Python, so these need no mark."""
    bind, start = socket.socket.bind, subprocess.Popen.__init__

    def bind_or_skip(self, address):
        return pytest.skip("it needs a server") if address[:1] == ("127.0.0.1",) else bind(self, address)

    def start_or_skip(self, args, *others, **options):
        if isinstance(args, list | tuple) and args[0] == sys.executable:
            pytest.skip("it starts Python")
        start(self, args, *others, **options)

    with pytest.MonkeyPatch.context() as patch:
        if pytestconfig.getoption("quick"):
            patch.setattr(socket.socket, "bind", bind_or_skip)
            patch.setattr(subprocess.Popen, "__init__", start_or_skip)
        yield


@pytest.fixture
def three_cores(monkeypatch):
    """The idle threads that earlier tests have left would keep the process from forking."""
    listed, left = threading.enumerate, set(threading.enumerate()) - {threading.current_thread()}
    monkeypatch.setattr(threading, "enumerate", lambda: [thread for thread in listed() if thread not in left])
    monkeypatch.setenv("OMP_NUM_THREADS", "3")


@pytest.fixture(scope="session")
def real_recording():
    from tests.needs import shared_file

    return shared_file("esophageal/laborie-22ch.csv")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and os.environ.get("CI") == "true" and not item.config.getoption("quick"):
        report.outcome = "failed"
        report.longrepr = f"nothing may be skipped in CI: {report.longrepr}"
    return report


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    from tests.needs import program

    with sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
        yield playwright.chromium.launch(executable_path=program("chromium"), args=quiet)
