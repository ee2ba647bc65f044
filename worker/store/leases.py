"""The two queues: who may work on what, and for how long."""

import logging
import secrets
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from manometry.cores import FORK_SAFE
from worker.store.database import Store
from worker.store.ledger import count, move
from worker.store.schema import Delivery, Job
from worker.store.service_tables import Heartbeat, Pause
from worker.store.states import Move, Reason, State

log = logging.getLogger(__name__)

BEAT_S, SILENT_S = 5, 30
ANNOUNCE_AGAIN_S = 5
SENDS_PER_DESTINATION = 2
MAX_BACKOFF_S, ROOM_WAIT_S = 900, 60
NO_ROOM = "it waits for free space on the data folder's disk"


@dataclass(frozen=True)
class Queue:
    name: str
    table: type[Job] | type[Delivery]
    waiting: State
    running: State

    def rows(self, db: Session, *conditions: Any, limit: int | None = None) -> list[Job | Delivery]:
        query = select(self.table).where(*conditions).order_by(self.table.due_at, self.table.id).limit(limit)
        return list(db.scalars(query))

    def is_paused(self, db: Session) -> bool:
        return db.get(Pause, self.name) is not None

    def row(self, db: Session, work_id: int) -> Job | Delivery | None:
        return next(iter(self.rows(db, self.table.id == work_id)), None)


ANALYSIS = Queue("analysis", Job, State.QUEUED, State.ANALYSING)
DELIVERY = Queue("delivery", Delivery, State.PENDING, State.SENDING)
QUEUES = {queue.name: queue for queue in (ANALYSIS, DELIVERY)}


class Overtaken(Exception):
    """The job has moved on: its lease ran out, or new input arrived."""


@dataclass(frozen=True)
class Lease:
    queue: Queue
    work_id: int
    token: str

    def held(self, db: Session) -> Job | Delivery | None:
        work = self.queue.row(db, self.work_id)
        return work if work and work.lease == self.token else None


def backoff_s(attempts: int) -> float:
    return float(min(2 ** min(attempts, 10), MAX_BACKOFF_S))


def claim(store: Store, queue: Queue, work_id: int, worker: str) -> Lease | None:
    """The attempt is counted here, before any work, so that one which kills its worker counts too."""
    with store.write() as db:
        work = queue.row(db, work_id)
        if not work or work.state != queue.waiting or work.due_at > time.time() or queue.is_paused(db):
            return None
        move(db, work, Move.CLAIM, work.cause, actor=worker, detail=f"attempt {work.attempts + 1}")
        work.attempts += 1
        if isinstance(work, Delivery):
            work.unfinished_attempts += 1
        work.worker, work.lease = worker, secrets.token_hex(16)
        work.lease_until = time.time() + store.settings.jobs.lease_s
        return Lease(queue, work_id, work.lease)


@contextmanager
def renewed(store: Store, lease: Lease) -> Iterator[None]:
    done, lease_s = threading.Event(), store.settings.jobs.lease_s

    def renew() -> None:
        while not done.wait(lease_s / 4):
            try:
                with store.write() as db:
                    if work := lease.held(db):
                        work.lease_until = time.time() + lease_s
            except Exception:
                log.exception("a lease could not be renewed")

    threading.Thread(target=renew, name=FORK_SAFE + "lease", daemon=True).start()
    try:
        yield
    finally:
        done.set()


def release(db: Session, work: Job | Delivery, cause: str) -> None:
    """Back into the queue, after a wait that doubles with each attempt."""
    move(db, work, Move.RELEASE, cause)
    work.due_at = time.time() + backoff_s(work.attempts)
    count(db, "analysis_retries" if isinstance(work, Job) else "delivery_retries")


def wait_for_room(db: Session, job: Job) -> None:
    """No fault of the recording's, so the attempt does not count."""
    move(db, job, Move.RELEASE, NO_ROOM)
    job.attempts, job.reason, job.due_at = job.attempts - 1, Reason.NO_ROOM, time.time() + ROOM_WAIT_S


def hand_back(store: Store, queue: Queue, worker: str) -> None:
    """An orderly stop is no fault of the job's, so the attempt does not count."""
    with store.write() as db:
        for work in queue.rows(db, queue.table.state == queue.running, queue.table.worker == worker):
            work.attempts -= 1
            move(db, work, Move.RELEASE, work.cause, detail="its worker was stopped")


def _overdue(db: Session) -> list[Job | Delivery]:
    now = time.time()
    return [
        *ANALYSIS.rows(db, Job.state == State.SETTLING, Job.due_at <= now),
        *ANALYSIS.rows(db, Job.state == State.ANALYSING, Job.lease_until < now),
        *DELIVERY.rows(db, Delivery.state == State.SENDING, Delivery.lease_until < now),
        *DELIVERY.rows(db, Delivery.state == State.COMMITTING, Delivery.due_at <= now),
    ]


def sweep(store: Store) -> None:
    """Act on every stored deadline that has passed."""
    with store.read() as db:
        if not _overdue(db):
            return
    with store.write() as db:
        for work in _overdue(db):
            if work.state == State.SETTLING:
                move(db, work, Move.SETTLE)
            elif isinstance(work, Delivery) and work.state == State.COMMITTING:
                fail_delivery(db, store, work, "no answer came to the request for storage commitment")
            elif isinstance(work, Job) and not store.folder.has_room():  # Its worker may have been unable to say so.
                wait_for_room(db, work)
            else:
                release(db, work, "its worker died or lost the database")


def fail_delivery(db: Session, store: Store, delivery: Delivery, cause: str, *, permanent: bool = False) -> None:
    days = store.settings.jobs.retry_days
    if permanent:
        move(db, delivery, Move.GIVE_UP, cause)
    elif time.time() - delivery.waiting_since > days * 86400:
        move(db, delivery, Move.GIVE_UP, f"gave up after {days:g} days: {cause}")
    else:
        release(db, delivery, cause)


def free_slots(db: Session, queue: Queue, busy: int | None = None) -> int:
    """Count the slots of the live workers, less the `busy` ones, which by default are those that hold a lease."""
    alive = (Heartbeat.role == queue.name, Heartbeat.ok, Heartbeat.at > time.time() - SILENT_S)
    busy = len(queue.rows(db, queue.table.state == queue.running)) if busy is None else busy
    return max((db.scalar(select(func.sum(Heartbeat.slots)).where(*alive)) or 0) - busy, 0)


def jobs_come_first(db: Session) -> bool:
    """Say whether the analysis workers must leave other work alone, because a job is due or the queue is paused."""
    due = Job.state == ANALYSIS.waiting, Job.due_at <= time.time()
    return ANALYSIS.is_paused(db) or bool(ANALYSIS.rows(db, *due, limit=1))


def _next_in_line(db: Session, queue: Queue) -> list[Job | Delivery]:
    """No more than the live workers can start, so that the broker holds no backlog that could go stale."""
    now, table = time.time(), queue.table
    if queue.is_paused(db):
        return []
    running = queue.rows(db, table.state == queue.running)
    free = free_slots(db, queue, len(running))
    due = (table.state == queue.waiting, table.due_at <= now)
    if queue is ANALYSIS:
        chosen = queue.rows(db, *due, limit=free)
    else:
        chosen = []  # A stalled destination must not take every slot.
        for destination in list(db.scalars(select(Delivery.destination).where(*due).distinct())):
            busy = sum(isinstance(work, Delivery) and work.destination == destination for work in running)
            room = max(SENDS_PER_DESTINATION - busy, 0)
            chosen += queue.rows(db, *due, Delivery.destination == destination, limit=room)
    return [work for work in chosen[:free] if work.announced_at < now - ANNOUNCE_AGAIN_S]


def take_announcements(store: Store, queue: Queue) -> list[int]:
    """The ids to send to the broker now. One that gets lost on the way is due again in a few seconds."""
    with store.read() as db:
        if not _next_in_line(db, queue):
            return []
    with store.write() as db:
        chosen = _next_in_line(db, queue)
        for work in chosen:
            work.announced_at = time.time()
        return [work.id for work in chosen]


def beat(store: Store, role: str, name: str, detail: str = "", *, ok: bool = True, slots: int = 0) -> None:
    with store.write() as db:
        db.merge(Heartbeat(role=role, name=name, at=time.time(), ok=ok, detail=detail, slots=slots))


def sign_off(store: Store, role: str, name: str) -> None:
    with store.write() as db:
        if heartbeat := db.get(Heartbeat, (role, name)):
            db.delete(heartbeat)
