"""The monitor as a process, and its pages as a person uses them."""

import os
import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from pathlib import Path

from playwright.sync_api import expect

from manometry.simulation import Conditions, simulate_study
from tests.peers import HOST, free_port, http, is_open, wait_for
from tests.service import START, Role, arrive, jobs_of, store_of, work_off, write_settings
from worker.review.service_store import ServiceReviewStore
from worker.web.logins import hash_password

PASSWORD = "correct horse battery"
SIZE = {"width": 1366, "height": 768}
READERS = {"anna": {"name": "Berg^Anna^^Dr", "may_sign": True}, "ben": {"name": "Roth^Ben"}}
MARKUP = "<img src=x onerror=alert(1)>"
expect.set_options(timeout=60_000)


class Monitor(Role):
    def __init__(self, folder, **tables):
        self.config = write_settings(folder, **tables)
        self.store, self.folder = store_of(self.config), folder
        port = self.store.settings.monitor.port
        self.url = f"http://{HOST}:{port}"
        super().__init__(folder, "monitor", "--config", self.config, ready=lambda: is_open(port))

    def get(self, path):
        return http("GET", self.url + path)


class ReadingRoom(Monitor):
    """With a login for each reader, and one for olga, who may only look."""

    def __init__(self, folder, **tables):
        port, logins = free_port(), dict.fromkeys([*READERS, "olga"], hash_password(PASSWORD))
        own = {"logins": logins, "readers": READERS, "port": port, "url": f"http://{HOST}:{port}"}
        super().__init__(folder, monitor=own, **tables)

    @contextmanager
    def readers(self, browser):
        """Gives a function that opens a study. In the end no page has had an error, or made markup of a text."""
        opened = []

        def open_as(name="anna", number=1):
            log_in(page := browser.new_page(viewport=SIZE), self, name, path=f"/review/{number}")
            opened.append(Viewer(page))
            return opened[-1]

        yield open_as
        for viewer in opened:
            assert not viewer.errors and viewer.page.locator("img:not(.pages img)").count() == 0
            viewer.page.close()

    def work_off(self):
        """In a thread, since Playwright occupies this one's event loop."""
        with ThreadPoolExecutor() as pool:
            return pool.submit(work_off, self.store).result()

    def report(self, path):
        """Make and send the draft of this waveform, and return where its review is stored."""
        arrive(self.store, path)
        self.work_off()
        return ServiceReviewStore(self.store, jobs_of(self.store)[-1].case_id)


@cache
def protocol_study(seed=0):
    return replace(simulate_study(seed, Conditions("normal", 20, hernia=False)).recording, start=START)


def screenshot(page, name):
    if folder := os.environ.get("SCREENSHOTS"):
        page.screenshot(path=Path(folder) / f"{name}.png", full_page=True)


def log_in(page, monitor, name="Anna", password=PASSWORD, path="/login"):
    page.goto(monitor.url + path)
    page.get_by_label("Name").fill(name)
    page.get_by_label("Password").fill(password)
    page.get_by_role("button", name="Log in").click()


def link_of(command):
    """The one-time link that a running command has printed."""

    def printed():
        assert command.process.poll() is None, command.log.read_text()
        return re.search(r"http://\S+/enter/\S+\n", command.log.read_text())

    return wait_for(printed, "its link")[0].strip()


def imported(module):
    """The page's own copy of one of the viewer's modules, as a promise in JavaScript."""
    return f"import(new URL('{module}.js', document.querySelector('script[type=module]').src))"


class Viewer:
    def __init__(self, page, url=None):
        self.page, self.errors = page, []
        page.set_default_timeout(60_000)
        page.on("pageerror", lambda error: self.errors.append(error.stack))
        page.on("console", lambda said: "Failed to load" in said.text or self.errors.append(said.text))
        page.on("dialog", lambda asked: asked.accept())
        if url:
            page.goto(url)
        self.drawn()

    def drawn(self):
        self.page.evaluate("new Promise(requestAnimationFrame)")
        expect(self.page.locator("#plot")).to_have_attribute("aria-busy", "false")
        expect(self.page.locator(".outdated")).to_have_count(0)

    def saved(self, status="Saved"):
        expect(self.page.locator("#saving")).to_have_text(status)

    def ask(self, module, expression):
        return self.page.evaluate(f"{imported(module)}.then((m) => {expression})")

    @property
    def swallow(self):
        return self.ask("data/state", "m.selected()")

    @property
    def study(self):
        return self.ask("data/state", "m.study()")

    def on_screen(self, x, y):
        corner = self.page.locator("#plot").bounding_box()
        return corner["x"] + x, corner["y"] + y

    def place(self, at_s, depth_cm):
        return self.on_screen(*self.ask("plot/frame", f"[m.xOf({at_s}), m.yOf({depth_cm})]"))

    def sweep(self, start, end):
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(*end, steps=2)
        self.page.mouse.up()

    def drag(self, handle, at_s, depth_cm, status="Saved"):
        self.drawn()
        left, top, right, bottom = self.ask("plot/handles", f"m.handles().find((h) => h.name === '{handle}').area")
        start = self.on_screen((left + right) / 2, top + 12 if handle == "onset" else (top + bottom) / 2)
        self.sweep(start, self.place(at_s, depth_cm))
        self.saved(status)

    def select(self, start_s, end_s):
        self.page.keyboard.down("Shift")
        self.sweep(self.place(start_s, 2), self.place(end_s, 2))
        self.page.keyboard.up("Shift")

    def from_menu(self, at_s, depth_cm, entry):
        self.page.mouse.click(*self.place(at_s, depth_cm), button="right")
        self.click(entry)

    def click(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()

    def tab(self, name):
        self.page.get_by_role("tab", name=name).click()

    def choose(self, name, value):
        (choice := self.page.get_by_role("combobox", name=name, exact=True)).focus()
        choice.select_option(value)

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def preview(self):
        self.tab("Result")
        self.page.get_by_role("button", name="Preview").click()
        expect(self.page.get_by_role("button", name="Sign", exact=True)).to_be_enabled()

    def edit(self, change):
        """With the functions of data/edits.js, as `m`."""
        self.ask("data/edits", f"{imported('data/saving')}.then((saving) => saving.edit({change}))")

    def go_to(self, swallow):
        self.ask("data/state", f"m.goTo({swallow['onset_s']})")

    def try_to_sign(self, password=PASSWORD):
        if self.ask("data/state", "m.setup.me.has_password"):
            self.page.get_by_label("Your password").fill(password)
        self.click("Sign")

    def sign(self):
        self.try_to_sign()
        expect(self.page.locator("#standing")).to_contain_text("signed by")
