"""The doors of the service, as a hospital meets them: through DCMTK, a folder, Orthanc and Chromium."""

import os
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from playwright.sync_api import Page, Playwright, sync_playwright

from benchmarks.speed.commands import Figures, environment
from benchmarks.speed.inputs import PATIENTS, SIZES, Inputs
from tests.browsing import PASSWORD, Viewer, imported, log_in
from tests.peers import HOST, Orthanc, Worklist, acknowledged, free_port, is_open, storescu, wait_for
from tests.service import Role, patient, write_settings
from worker.web.logins import hash_password

_OPEN_AND_RETYPE = """async () => {
    const until = async (done) => {
        while (!done()) {
            if (performance.now() > 120e3) throw new Error(`timed out waiting for ${done}`);
            await new Promise(requestAnimationFrame);
        }
        return performance.now() / 1000;
    };
    const viewer = await STATE;
    const plot_s = await until(() => document.getElementById('plot').ariaBusy === 'false' && viewer.state.study);
    viewer.goTo(viewer.study().swallows.find((each) => each.type === 'normal').onset_s);
    document.body.dispatchEvent(new KeyboardEvent('keydown', { key: '3', bubbles: true }));
    return [plot_s, await until(() => viewer.selected().edited.length)];
}""".replace("STATE", imported("data/state"))
"""It gives the seconds since the page was asked for."""
_CAN_SIGN = "() => [...document.querySelectorAll('button:enabled')].some((each) => each.textContent === 'Sign')"


@dataclass(frozen=True)
class Service:
    orthanc: Orthanc
    worklist: Worklist
    exports: Path
    port: int
    url: str

    def wait_until_archived(self, size: str, modality: str, count: int = 1) -> None:
        """To answer a question for the class, Orthanc would read the day's whole waveform."""
        query = {"PatientID": patient(PATIENTS[size]).patient_id, "Modality": modality}
        wait_for(lambda: len(self.orthanc.ids(**query)) >= count, "the report")


@contextmanager
def _serving(tree: Path, inputs: Inputs) -> Iterator[Service]:
    with (
        tempfile.TemporaryDirectory(dir=inputs.folder) as name,
        Orthanc(folder := Path(name)) as orthanc,
        Worklist(folder) as worklist,
    ):
        (exports := folder / "exports").mkdir()
        port, web_port = free_port(), free_port()
        people = {
            "logins": {"anna": hash_password(PASSWORD)},
            "readers": {"anna": {"name": "Reader", "may_sign": True}},
        }
        config = write_settings(
            folder,
            listener={"port": port},
            monitor={"port": web_port, **people},
            folders=[{"path": exports, "quiet_s": 0}],
            archive=orthanc.settings,
            worklist=worklist.settings,
        )
        with Role(folder, "serve", "--config", config, environment=environment(tree), cwd=tree) as role:
            wait_for(lambda: is_open(port) and is_open(web_port) and "model is loaded" in role.log.read_text())
            yield Service(orthanc, worklist, exports, port, f"http://{HOST}:{web_port}")


def _until_archived(service: Service, door: str, size: str, began: float) -> Figures:
    service.wait_until_archived(size, "DOC")
    if size in SIZES:
        yield f"{door} to PDF in Orthanc, {size} (s)", time.perf_counter() - began
    service.wait_until_archived(size, "SR")
    os.sync()  # Or writing this study back to disk would run into the next one's time.


def folder(tree: Path, inputs: Inputs) -> Figures:
    """From the moment that the file is quiet. The day is then opened in the viewer, edited and signed."""
    with _serving(tree, inputs) as service, sync_playwright() as playwright:
        for size in ("first", *SIZES):
            who = patient(PATIENTS[size])
            service.worklist.add(who.accession, who.patient_id, who.patient_name, day=date.today())
            copy = Path(shutil.copy(inputs.export(size), service.exports.parent))
            os.sync()
            began = time.perf_counter()
            copy.rename(service.exports / f"{who.accession}_{who.patient_id}.txt")
            yield from _until_archived(service, "Export folder", size, began)
        for name, value in _review(_logged_in(playwright, service), service, "large"):
            yield name.replace("large", "large export"), value


def _logged_in(playwright: Playwright, service: Service) -> Page:
    page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
    log_in(page, service)
    return page


def c_store(tree: Path, inputs: Inputs) -> Figures:
    """Each study is then opened in the viewer, edited and signed."""
    with _serving(tree, inputs) as service, sync_playwright() as playwright:
        for size in ("first", *SIZES):
            path, began = inputs.waveform(size), time.perf_counter()
            assert acknowledged(storescu(service.port, path))
            yield from _until_archived(service, "C-STORE", size, began)
        page = _logged_in(playwright, service)
        for size in SIZES:
            yield from _review(page, service, size)


def _review(page: Page, service: Service, size: str) -> Figures:
    page.goto(f"{service.url}/review/{PATIENTS[size]}")
    plot_s, edit_s = page.evaluate(_OPEN_AND_RETYPE)
    yield f"Viewer, first plot, {size} (s)", plot_s
    yield f"Viewer, from opening to an answered edit, {size} (s)", edit_s

    viewer = Viewer(page)
    viewer.saved()
    began = time.perf_counter()
    viewer.tab("Result")
    page.get_by_role("button", name="Preview").click()
    page.wait_for_function(_CAN_SIGN)  # It looks at every frame, where the tests' own wait pauses for up to a second.
    if (password := page.get_by_label("Your password")).count():
        password.fill(PASSWORD)
    viewer.click("Sign")
    service.wait_until_archived(size, "DOC", 2)
    yield f"Preview and signing to PDF in Orthanc, {size} (s)", time.perf_counter() - began
    service.wait_until_archived(size, "SR", 2)
