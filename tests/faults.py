"""Recordings go in while real processes are killed at random: `python -m tests.faults [--servers]`."""

import argparse
import os
import random
import signal
import tempfile
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from pathlib import Path

from pydicom import dcmread

from dicom_bridge.objects.uids import COMPREHENSIVE_SR, ENCAPSULATED_PDF
from tests.peers import Orthanc, Postgres, Redis, acknowledged, storescu, wait_for
from tests.service import Role, jobs_of, patient, states, store_of, waveform, write_settings
from worker.jobs.status import read_status


@dataclass
class Outcome:
    acknowledged: int = 0
    sends: int = 0
    kills: Counter = field(default_factory=Counter)
    counters: dict = field(default_factory=dict)
    faults: list = field(default_factory=list)
    """Empty when every recording has exactly one report, in its own study."""


class Site:
    def __init__(self, folder, stack, *, servers, lease_s):
        archive = stack.enter_context(Orthanc(folder))
        self.archive, self.victims = archive, {"archive": archive}
        tables = {"archive": archive.settings, "jobs": {"lease_s": lease_s}}
        if servers:
            broker, database = stack.enter_context(Redis(folder)), stack.enter_context(Postgres(folder))
            tables |= {"broker_url": broker.url, "database_url": database.new_database()}
            self.victims |= {"broker": broker, "database": database}
        config = write_settings(folder, **tables)
        self.store = store_of(config)
        stack.callback(self.store.engine.dispose)
        analysis, delivery = ("work", "--queue", "analysis"), ("work", "--queue", "delivery")
        roles = {"listener": ("listen",), "analysis 1": analysis, "analysis 2": analysis, "delivery": delivery}
        for name, arguments in roles.items():
            # With two cores a worker forks, so a kill can also meet that.
            role = Role(folder, *arguments, "--config", config, environment={"OMP_NUM_THREADS": "2"})
            self.victims[name] = stack.enter_context(role)

    def revive(self):
        """As systemd or Docker would."""
        for server in self.victims.values():
            if not server.process or server.process.poll() is not None:
                server.kill()
                server.start(wait=not isinstance(server, Role))

    def kill(self, name):
        server = self.victims[name]
        server.kill()
        for pid in server.family() if isinstance(server, Role) else ():
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)

    def aim(self, name, timeout_s):
        """Wait for a moment when this one has work in hand, since that is when a kill can lose something."""
        deadline, pid = time.monotonic() + timeout_s, f"-{self.victims[name].process.pid}"
        while time.monotonic() < deadline:
            jobs = jobs_of(self.store)
            analysing = [job.worker for job in jobs if job.state == "analysing"]
            sending = any(delivery.state == "sending" for job in jobs for delivery in job.deliveries)
            busy = {
                "listener": any(self.store.folder.incoming.iterdir()),
                "delivery": sending,
                "archive": sending,
                "broker": any(job.state == "queued" for job in jobs),
                "database": bool(analysing) or sending,
            }
            if busy.get(name, any(worker.endswith(pid) for worker in analysing)):
                return True
            time.sleep(0.02)
        return False


def run(folder, *, servers, recordings, seed, pause_s, lease_s):
    """Every process is killed at least once, and killing goes on until all recordings have been acknowledged."""
    chance, outcome, over = random.Random(seed), Outcome(), threading.Event()
    files = [waveform(folder, patient(number), seed=number % 7) for number in range(recordings)]
    waits_s = [chance.uniform(0, 2 * pause_s) for _ in files]

    def send_all(port):
        for number, path in enumerate(files):
            over.wait(waits_s[number])
            for _ in range(2 if number % 5 == 0 else 1):  # Senders also repeat themselves.
                while not over.is_set():
                    outcome.sends += 1
                    if acknowledged(storescu(port, path)):
                        break
                    over.wait(1)
            outcome.acknowledged += 1

    with ExitStack() as stack:
        site = Site(folder, stack, servers=servers, lease_s=lease_s)
        wait_for(lambda: read_status(site.store).alive("analysis") == 2, "the workers")
        sender = stack.enter_context(ThreadPoolExecutor(1)).submit(send_all, site.store.settings.listener.port)
        stack.callback(over.set)
        while not outcome.kills or not sender.done():
            for name in chance.sample(sorted(site.victims), len(site.victims)):
                hit = site.aim(name, 3 * pause_s)
                time.sleep(chance.uniform(0, 0.1) * (name != "listener"))
                site.kill(name)
                outcome.kills[name.rstrip(" 12") + (" (at work)" if hit else "")] += 1
                time.sleep(chance.uniform(0, pause_s))
                site.revive()
        sender.result()

        def finished():
            site.revive()
            return not {"settling", "queued", "analysing", "delivering"} & set(states(site.store))

        wait_for(finished, "the queues to empty", 300 + 20 * recordings)
        outcome.counters = read_status(site.store).counters
        outcome.faults = list(_faults(site, files))
    return outcome


def _faults(site, files):
    if (found := Counter(states(site.store))) != {"delivered": len(files)}:
        yield f"the jobs are {dict(found)}"
    seen = 0
    for number, path in enumerate(files):
        identity, sent = patient(number), dcmread(path)
        study = site.archive.datasets(StudyInstanceUID=identity.study_uid)
        classes, seen = Counter(each.SOPClassUID for each in study), seen + len(study)
        if [classes[kind] for kind in (ENCAPSULATED_PDF, COMPREHENSIVE_SR, sent.SOPClassUID)] != [1, 1, 1]:
            yield f"recording {number} has {dict(classes)}"
        if {(each.PatientID, each.AccessionNumber) for each in study} != {(identity.patient_id, identity.accession)}:
            yield f"the study of recording {number} holds another patient's objects"
        for report in (each for each in study if each.SOPClassUID == COMPREHENSIVE_SR):
            referenced = {
                element.value for element in report.iterall() if element.keyword == "ReferencedSOPInstanceUID"
            }
            if sent.SOPInstanceUID not in referenced or not referenced <= {each.SOPInstanceUID for each in study}:
                yield f"the SR of recording {number} refers outside its study"
    if seen != len(site.archive.ids()):
        yield "the archive holds objects outside the recordings' studies"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--servers", action="store_true", help="Redis and PostgreSQL in place of the embedded default")
    parser.add_argument("--recordings", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1)
    began, options = time.monotonic(), vars(parser.parse_args())
    with tempfile.TemporaryDirectory() as folder:
        outcome = run(Path(folder), **options, pause_s=4, lease_s=45)
    print(f"{outcome.acknowledged} recordings acknowledged in {outcome.sends} sends, {time.monotonic() - began:.0f} s")
    print(f"{outcome.kills.total()} kills: {dict(sorted(outcome.kills.items()))}\n{outcome.counters}")
    print("\n".join(outcome.faults) or "Each has exactly one report, in its own study.")
    raise SystemExit(bool(outcome.faults))


if __name__ == "__main__":
    main()
