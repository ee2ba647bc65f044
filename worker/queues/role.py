"""`deglut work`: a Celery worker for one queue, with the sweeper that feeds it from the job table."""

import logging
import os
import signal
import sys
import threading
import warnings
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, NoReturn

import billiard
from celery import Celery, signals
from celery.exceptions import SecurityWarning

from manometry.model.errors import Refusal
from worker.peers.destinations import reach, watch
from worker.peers.mllp import reach_ehr
from worker.process.background import process_name, repeat
from worker.queues.app import TASK_NAMES, check_broker, make_app
from worker.queues.mail import MAIL_S, mail_news
from worker.queues.retention import apply_retention, clear_leftovers
from worker.queues.tasks import prepare_tasks
from worker.reports.recovery import catch_up_after_restore
from worker.settings import EHR
from worker.store.database import Store
from worker.store.leases import (
    ANALYSIS,
    BEAT_S,
    QUEUES,
    SENDS_PER_DESTINATION,
    Queue,
    beat,
    hand_back,
    release,
    sign_off,
    sweep,
    take_announcements,
)
from worker.store.schema import Job

log = logging.getLogger(__name__)

ANNOUNCE_S, SWEEP_S, CATCH_UP_S, RETENTION_S = 0.1, 0.5, 60, 600
GRACE_S = 3
"""Work that takes longer after a stop signal is handed back to the queue."""


class _Worker:
    def __init__(self, store: Store, queue: Queue) -> None:
        self.store, self.queue, self.name = store, queue, process_name()
        self.app: Celery = make_app(store.settings)
        self.slots = 1 if queue is ANALYSIS else SENDS_PER_DESTINATION * len(store.settings.destination_names)
        self.stop, self.leaving = threading.Event(), threading.Lock()

    def run(self) -> NoReturn:
        signals.worker_shutting_down.connect(self._on_stop_signal, weak=False)
        signals.task_failure.connect(self._on_lost_process, weak=False)
        _quieten_celery()
        self._start_loops()
        worker = self.app.Worker(
            hostname=f"{self.queue.name}@{self.name}",
            queues=[self.queue.name],
            # Only a process can be stopped at a time limit. Deliveries wait on sockets, which have timeouts.
            pool_cls="prefork" if self.queue is ANALYSIS else "threads",
            concurrency=self.slots,
            prefetch_multiplier=None if self.queue is ANALYSIS else 8,
            without_mingle=True,
            without_gossip=True,
            quiet=True,
        )
        try:
            worker.start()
        finally:
            self._leave()

    def _start_loops(self) -> None:
        store = self.store
        repeat(partial(sweep, store), SWEEP_S, self.stop, "sweeper")
        repeat(self._announce, ANNOUNCE_S, self.stop, "broker")
        if self.queue is ANALYSIS:
            return  # Its heartbeat comes from the process that holds the model.
        detail = f"{self.slots} at a time"
        repeat(partial(beat, store, "delivery", self.name, detail, slots=self.slots), BEAT_S, self.stop, "heartbeat")
        repeat(partial(apply_retention, store), RETENTION_S, self.stop, "retention")
        repeat(partial(clear_leftovers, store), RETENTION_S, self.stop, "leftovers")
        repeat(partial(catch_up_after_restore, store), CATCH_UP_S, self.stop, "restore")
        if store.settings.broker_url:
            repeat(self._watch_broker, BEAT_S, self.stop, "broker check")
        probes = {each.name: partial(reach, each, store.settings.listener.ae_title) for each in store.settings.targets}
        probes |= {EHR: partial(reach_ehr, store.settings.ehr)} if store.settings.ehr else {}
        for name, probe in probes.items():
            repeat(partial(watch, store, "destination", name, probe), BEAT_S, self.stop, "destination")
        if store.settings.mail:
            repeat(partial(mail_news, store), MAIL_S, self.stop, "mail")

    def _watch_broker(self) -> None:
        try:
            beat(self.store, "broker", "Redis", check_broker(self.store.settings))
        except Refusal as refusal:
            beat(self.store, "broker", "Redis", str(refusal), ok=False)

    def _announce(self) -> None:
        for work_id in take_announcements(self.store, self.queue):
            self.app.send_task(TASK_NAMES[self.queue.name], (work_id,))

    def _on_lost_process(self, sender: Any, args: tuple[int], exception: BaseException, **_: Any) -> None:
        """Our tasks raise nothing, so the pool's process has died. There is no need to wait out its lease."""
        if sender.name == TASK_NAMES[ANALYSIS.name] and not self.stop.is_set():
            with self.store.write() as db:
                for job in ANALYSIS.rows(db, Job.id == args[0], Job.worker == self.name, Job.lease != ""):
                    release(db, job, f"the analysis process ended abruptly ({exception})")

    def _on_stop_signal(self, **_: Any) -> None:
        self.stop.set()
        timer = threading.Timer(GRACE_S, self._leave)
        timer.daemon = True
        timer.start()

    def _leave(self) -> NoReturn:
        with self.leaving:
            asked = self.stop.is_set()
            self.stop.set()
            for child in billiard.active_children():
                with suppress(ProcessLookupError):
                    os.kill(child.pid, signal.SIGKILL)
            try:
                hand_back(self.store, self.queue, self.name)
                sign_off(self.store, self.queue.name, self.name)
            except Exception:
                log.exception("the work in hand stays leased until its lease runs out")
            log.info("stopped")
            os._exit(0 if asked else 1)  # A delivery thread may be waiting on a stalled peer.


def _quieten_celery() -> None:
    """What it prints would break the log's one JSON object a line."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    billiard.get_logger().propagate = True
    warnings.simplefilter("ignore", SecurityWarning)  # About running as root, which `deglut doctor` says in words.
    os.environ["PYTHONWARNINGS"] = "ignore:semaphore_tracker"


def work(store: Store, config: Path | None, queue: str) -> NoReturn:
    worker = _Worker(store, QUEUES[queue])
    prepare_tasks(store, config, worker.name)
    worker.run()
