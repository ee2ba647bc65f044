"""The monitor as a process: driven in Chromium, and asked directly for what a browser would not send."""

import re
import threading
import time
from datetime import date
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
import requests
from playwright.sync_api import expect
from prometheus_client.parser import text_string_to_metric_families
from sqlalchemy import select, update

from manometry.readers.exports import write_manoview
from tests import browsing
from tests.browsing import MARKUP, PASSWORD, log_in, screenshot
from tests.peers import HOST, Worklist, certificates, http
from tests.service import (
    add_report,
    arrive,
    jobs_of,
    patient,
    short_recording,
    states,
    waveform,
)
from worker.filing.matching import match_waiting_jobs
from worker.intake.folder.watcher import Watcher
from worker.store.leases import ANALYSIS, beat, claim
from worker.store.ledger import move
from worker.store.schema import AuditEntry, Delivery, Job
from worker.store.service_tables import Heartbeat
from worker.store.states import Move, State
from worker.web.logins import hash_password


@pytest.fixture(scope="module")
def logins():
    return {"anna": hash_password(PASSWORD)}


class Monitor(browsing.Monitor):
    def look_alive(self):
        beat(self.store, "listener", "front-1", "DEGLUT at 127.0.0.1:11112")
        beat(self.store, "analysis", "gpu-2", "NVIDIA L4", slots=1)
        beat(self.store, "delivery", "front-3", "2 at a time", slots=2)
        beat(self.store, "destination", "archive", "PACS at 127.0.0.1:4242 answers C-ECHO")
        beat(self.store, "folder", "exports", "exports: 1, other entries ignored: 0")
        with self.store.write() as db:  # However slow the test is.
            db.execute(update(Heartbeat).values(at=time.time() + 600))

    def get_busy(self):
        """Jobs 1 to 5: parked, undelivered, delivered, analysing and queued."""
        for number, name in enumerate(["Zyxwright^Quill", MARKUP, "Müller^Jörg", "山田^太郎", "O'Neill^Ada"], 1):
            arrive(self.store, waveform(self.folder, patient(number, patient_name=name)))
        for number in range(1, 5):
            claim(self.store, ANALYSIS, number, "gpu-2")
        with self.store.write() as db:
            move(db, db.get(Job, 1), Move.PARK, "parked after 5 attempts; the last: ValueError: Zyxwright")
            for number, how, cause in [
                (2, Move.GIVE_UP, "PACS does not accept Comprehensive SR"),
                (3, Move.COMPLETE, ""),
            ]:
                move(db, job := db.get(Job, number), Move.REPORT)
                sending = {"destination": "archive", "state": State.SENDING, "paths": [], "stored": []}
                db.add(delivery := Delivery(report=add_report(db, job), **sending))
                db.flush()
                move(db, delivery, how, cause)
            db.get(Job, 4).stage = "finding swallows"


def test_an_operators_round_in_a_browser(browser, logins, orthanc, tmp_path):
    (exports := tmp_path / "exports").mkdir()
    folders = [{"path": exports, "quiet_s": 0}]
    with Worklist(tmp_path) as worklist:
        worklist.add("A1", "P1", "Lindqvist^Signe", day=date.today())
        worklist.add("A2", "P2", "Okafor^Ada", day=date.today())
        tables = {"worklist": worklist.settings, "archive": orthanc.settings, "folders": folders}
        with Monitor(tmp_path, monitor={"logins": logins}, **tables) as monitor:
            page, requested, complaints, store = browser.new_page(), [], [], monitor.store
            page.on("request", lambda request: requested.append(request.url))
            log_in(page, monitor, password="wrong")
            expect(page.get_by_role("alert")).to_contain_text("wrong")
            page.on("console", lambda message: complaints.append(message.text))
            monitor.look_alive()
            log_in(page, monitor)
            expect(page.locator("#health")).to_contain_text("Healthy")
            expect(page.locator("#recent")).to_contain_text("No recording has arrived yet")
            screenshot(page, "empty")

            monitor.get_busy()
            (exports / "from last year.txt").write_text("text")
            (watcher := Watcher(store, store.settings.folders[0])).poll()
            write_manoview(short_recording(2), exports / "A11.txt")
            (exports / "A11.json").write_text('{"patient_name": "Lindquist^Signe"}')
            write_manoview(short_recording(3), exports / "A2.txt")
            (exports / "A2 diary.pdf").write_text("%PDF")
            (exports / "lost history.txt").write_text("opioids: no")
            watcher.poll()
            match_waiting_jobs(store)
            monitor.look_alive()
            page.reload()
            expect(page.locator("#health")).to_contain_text("failed permanently: 1")
            expect(page.locator("#workers")).to_contain_text("NVIDIA L4")
            expect(page.locator("#recent")).to_contain_text("finding swallows")
            expect(page.locator("#waiting")).to_contain_text(MARKUP)
            assert page.locator("img").count() == 0
            screenshot(page, "busy")

            page.get_by_role("row", name="undelivered").get_by_role("button", name="Retry").click()
            expect(page.get_by_role("status")).to_contain_text("Job 2 will be sent again")
            page.get_by_role("row", name="analysis").get_by_role("button", name="Pause").click()
            expect(page.locator("#queues")).to_contain_text("paused")
            assert not claim(store, ANALYSIS, 5, "gpu-2")
            page.get_by_role("button", name="Resume").click()
            expect(page.get_by_role("status")).to_contain_text("running")

            page.get_by_role("link", name="Assign").click()
            page.get_by_label("Accession number").fill("A1")
            page.get_by_role("button", name="Look up").click()
            expect(page.locator(".candidate")).to_contain_text("Lindqvist, Signe (ID P1, HOSPITAL)")
            expect(page.locator(".candidate")).to_contain_text("the sidecar has the name 'Lindquist^Signe'")
            expect(page.get_by_label("Accession number")).to_have_value("A1")
            screenshot(page, "assign")
            page.get_by_label("I have checked").check()
            page.get_by_role("button", name="Assign to this patient").click()
            expect(page.get_by_role("status")).to_contain_text("now belongs to Lindqvist")

            page.goto(monitor.url)
            page.get_by_role("button", name="Ignore all old files").click()
            page.get_by_role("row", name="lost history.txt").get_by_label("Job").fill("7")
            page.get_by_role("button", name="Add to this job").click()
            watcher.poll()
            match_waiting_jobs(store)
            page.get_by_role("row", name="Probably Okafor, Ada").get_by_role("link", name="Check").click()
            expect(page.locator("#notes")).to_contain_text("lost history.txt")
            screenshot(page, "confirm")
            page.get_by_role("row", name="A2 diary.pdf").get_by_role("button", name="Remove").click()
            match_waiting_jobs(store)
            page.goto(f"{monitor.url}/jobs/7")
            page.get_by_role("button", name="Assign to this patient").click()
            expect(page.get_by_role("status")).to_contain_text("now belongs to Okafor")
            assert [file.role for file in jobs_of(store)[6].case.files if not file.replaced] == ["source", "history"]

            page.goto(f"{monitor.url}/jobs/3")
            page.get_by_label("Diary").set_input_files({"name": "a.pdf", "mimeType": "text/csv", "buffer": b"%PDF"})
            page.get_by_role("button", name="Rerun").click()
            expect(page.get_by_role("status")).to_contain_text("Not done: the diary cannot be used")
            page.get_by_label("Start of the recording").fill("2026-03-14T09:00")
            diary = {"name": "../diary.csv", "mimeType": "text/csv", "buffer": b"09:00:10,pain\n"}
            page.get_by_label("Diary").set_input_files(diary)
            page.get_by_role("button", name="Rerun").click()
            expect(page.get_by_role("status")).to_contain_text("Job 8 is version 2")
            page.goto(f"{monitor.url}/jobs/1")
            for undone in (False, True):
                if undone:
                    page.get_by_role("button", name="Undo the dismissal").click()
                    expect(page.get_by_role("status")).to_contain_text("parked again")
                page.get_by_text("Dismiss this job").click()
                page.get_by_role("button", name="Dismiss").click()
                expect(page.get_by_role("status")).to_contain_text("dismissed")

            page.get_by_role("button", name="Log out").click()
            expect(page.locator("#closed")).to_be_visible()
            assert "Zyxwright" not in page.content()
            page.close()
    assert states(store) == ["dismissed", "delivering", "delivered", "analysing", *["queued"] * 4]
    assert (store.folder.root / jobs_of(store)[7].case.current("diary")[0].path).read_bytes() == diary["buffer"]
    with store.read() as db:
        done = set(db.scalars(select(AuditEntry.action).where(AuditEntry.actor == "anna")))
    assert done >= {
        "login",
        "viewed",
        "dismissal undone",
        "pause",
        "resume",
        "overruled",
        "assign: queued",
        "dismiss: dismissed",
    }
    assert all(url.startswith(monitor.url) for url in requested)
    assert not complaints
    assert "Lindq" not in monitor.log.read_text()


def test_the_overview_stays_current_around_a_selection_and_fits_every_width(browser, logins, tmp_path):
    with Monitor(tmp_path, monitor={"logins": logins}) as monitor, browser.new_page() as page:
        monitor.get_busy()
        monitor.look_alive()
        page.clock.install()
        log_in(page, monitor)
        page.locator("#recent").get_by_text("Accession ACC00003").select_text()
        arrive(monitor.store, waveform(tmp_path, patient(6)))
        page.clock.fast_forward(5000)
        expect(page.locator("#recent")).to_contain_text("ACC00006")
        assert page.evaluate("String(getSelection())") == "Accession ACC00003"

        for path in ("/", "/jobs", "/jobs/1", "/review"):
            page.goto(monitor.url + path)
            for width in (360, 641, 768, 844, 951, 1051, 1201, 1366):
                page.set_viewport_size({"width": width, "height": 700})
                right = (
                    "Math.max(...[...document.querySelectorAll('body *')].map((e) => e.getBoundingClientRect().right))"
                )
                assert page.evaluate(right) <= width, (path, width)

        page.goto(monitor.url)
        pause = page.get_by_role("row", name="analysis").get_by_role("button").bounding_box()
        page.mouse.move(pause["x"] + pause["width"] - 8, pause["y"] + 8)
        for count in (1, 2):  # The second click of a slow double click finds Resume in the same place.
            page.mouse.down(click_count=count)
            page.mouse.up(click_count=count)
            expect(page.get_by_role("status")).to_contain_text("paused")
        page.reload()
        expect(page.locator("#queues")).to_contain_text("paused")


def test_the_pages_speak_the_sites_language(browser, logins, tmp_path):
    english = r"\b(the|and|for|was|has|is|not|with|Search|Received|Retry|queued|delivered|ready|Log)\b"
    with (
        Monitor(tmp_path, monitor={"logins": logins}, report={"language": "de"}) as monitor,
        browser.new_page() as page,
    ):
        monitor.get_busy()
        monitor.look_alive()
        page.goto(f"{monitor.url}/login")
        page.get_by_label("Name").fill("anna")
        page.get_by_label("Passwort").fill(PASSWORD)
        page.get_by_role("button", name="Anmelden").click()
        page.get_by_role("button", name="Erneut versuchen").first.click()
        expect(page.get_by_role("status")).to_have_text("Auftrag 2 wird jetzt erneut gesendet.")
        page.set_viewport_size({"width": 1051, "height": 700})
        for path in ("/", "/jobs", "/jobs/3", "/review", "/evidence", "/jobs/99"):
            page.goto(monitor.url + path)
            screenshot(page, f"german {path.replace('/', ' ')}")
            assert page.evaluate("document.documentElement.scrollWidth") <= 1051
            page.locator("td.text").evaluate_all("(causes) => causes.forEach((each) => each.remove())")
            assert not re.findall(english, f"{page.title()} {page.locator('body').inner_text()}"), path


def test_another_site_cannot_act_for_a_logged_in_operator(browser, logins, tmp_path):
    with Monitor(tmp_path, monitor={"logins": logins}) as monitor:
        monitor.get_busy()
        page = browser.new_page()
        log_in(page, monitor)
        token = page.locator("input[name=token]").first.input_value()

        class OtherSite(BaseHTTPRequestHandler):
            def do_GET(self):
                self.send_response(200)
                self.send_header("Content-Type", "text/html")
                self.end_headers()
                form = f'<form method=post action="{monitor.url}/jobs/1/retry"><button name=token value="{token}">Go'
                self.wfile.write(form.encode())

        # Another port of the same host gets the cookie, whatever SameSite says.
        with ThreadingHTTPServer((HOST, 0), OtherSite) as other:
            threading.Thread(target=other.serve_forever, daemon=True).start()
            page.goto(f"http://{HOST}:{other.server_port}/")
            page.get_by_role("button").click()
            expect(page.locator("body")).to_contain_text("came from another site")
            other.shutdown()
        cookies = {cookie["name"]: cookie["value"] for cookie in page.context.cookies()}
        page.close()

        def retry(**options):
            return http("POST", f"{monitor.url}/jobs/1/retry", allow_redirects=False, **options).status_code

        assert retry(data={"token": token}) == 403
        assert retry(data={"token": "guess"}, cookies=cookies) == 403
        assert retry(data={"token": token}, cookies=cookies, headers={"Origin": "http://elsewhere.invalid"}) == 403
        assert states(monitor.store)[0] == "parked"
        assert retry(data={"token": token}, cookies=cookies) == 303
        assert states(monitor.store)[0] == "queued"

        def try_password(password):
            return http("POST", f"{monitor.url}/login", data={"name": "anna", "password": password}).status_code

        assert try_password("x" * 5000) == 413
        assert [try_password(password) for password in (*"abcde", PASSWORD)] == [401] * 5 + [429]


@pytest.fixture(scope="module")
def without_login(tmp_path_factory):
    with Monitor(tmp_path_factory.mktemp("monitor")) as monitor:
        monitor.get_busy()
        yield monitor


def test_without_a_login_no_page_shows_a_patient_and_no_password_opens_one(without_login):
    monitor = without_login
    for path in ("/", "/jobs/1", "/login", "/healthz", "/metrics", "/docs", "/openapi.json"):
        assert not re.search("Zyxwright|PID0|ACC0|Müller", monitor.get(path).text)
    assert "--new-login" in monitor.get("/jobs/1").text
    assert "Queues" in monitor.get("/").text
    for name in ("", "admin"):
        assert http("POST", f"{monitor.url}/login", data={"name": name, "password": name}).status_code == 401
    assert http("POST", f"{monitor.url}/queues/analysis/pause").status_code == 403


def test_a_browser_may_keep_only_the_files_whose_address_changes_with_them(without_login):
    page = without_login.get("/")
    [address] = re.findall(r'"(/static/[0-9a-f]{12}/style.css)"', page.text)
    answers = [page, *map(without_login.get, (address, "/static/style.css", address + "x"))]
    assert [(each.status_code, each.headers["Cache-Control"]) for each in answers] == [
        (200, "no-store"),
        (200, "max-age=31536000, immutable"),
        (200, "no-cache"),
        (404, "no-cache"),
    ]


def test_metrics(without_login):
    families = list(text_string_to_metric_families(without_login.get("/metrics").text))
    assert all(family.name.startswith("deglut_") for family in families)
    values = {(each.name, *each.labels.values()): each.value for family in families for each in family.samples}
    assert values["deglut_queue_depth", "analysis"] == values["deglut_queue_running", "analysis"] == 1
    assert values["deglut_jobs", "parked"] == values["deglut_deliveries_failed",] == 1
    assert values["deglut_received_total",] == 5
    assert values["deglut_queue_oldest_age_seconds", "analysis"] > 0


def test_health_fails_when_work_is_stuck_though_every_process_is_alive(tmp_path):
    with Monitor(tmp_path) as monitor:

        def health(**job):
            monitor.look_alive()
            with monitor.store.write() as db:
                for column, age_s in job.items():
                    setattr(db.get(Job, 1), column, time.time() - age_s)
            answer = monitor.get("/healthz")
            return answer.status_code, " ".join(answer.json()["problems"])

        assert "No listener is ready." in monitor.get("/healthz").json()["problems"]
        arrive(monitor.store, waveform(tmp_path))
        assert health() == (200, "")
        code, problems = health(due_at=200, changed_at=200, announced_at=1)
        assert (code, "alive but take no work" in problems) == (503, True)
        assert health(waiting_since=3600) == (503, "The oldest entry of the analysis queue has waited 60 min.")
        (monitor.store.folder.database / "jobs.sqlite").write_bytes(b"damaged" * 1000)
        assert [monitor.get(path).status_code for path in ("/healthz", "/", "/metrics")] == [503, 503, 200]
        assert "deglut_store_up 0.0" in monitor.get("/metrics").text


def test_over_https_the_cookie_is_secure(logins, tmp_path):
    [tls] = certificates(tmp_path / "tls", "monitor")
    with Monitor(tmp_path, monitor={"logins": logins, "certificate": tls.certificate, "key": tls.key}) as monitor:
        url, form = monitor.url.replace("http", "https") + "/login", {"name": "anna", "password": PASSWORD}
        cookie = http("POST", url, data=form, verify=tls.ca, allow_redirects=False).headers["set-cookie"]
        with pytest.raises(requests.ConnectionError):
            monitor.get("/")
    assert {"HttpOnly", "Secure", "SameSite=lax"} <= set(cookie.split("; "))
