"""One attempt at one job: a report, a notice that says why there is none, or a turn back into the queue."""

import errno
import logging
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from celery.exceptions import SoftTimeLimitExceeded
from sqlalchemy.orm import Session

from dicom_bridge.arrivals import WAVEFORM_CLASSES, Waveform, look_at, write_as
from dicom_bridge.sender import DicomFile
from dicom_bridge.waveform import read_header, write_waveform
from manometry.errors import Refusal
from manometry.identity import Identity
from worker.intake.notes import NOTE_ROLES, Options
from worker.intake.waveforms import describe
from worker.loading import load_recording
from worker.request import Request
from worker.settings import Folder, Sender, Settings
from worker.store.database import Store
from worker.store.folder import remove, sync
from worker.store.leases import ANALYSIS, Lease, claim, release, renewed
from worker.store.ledger import count, key_of, move, storable
from worker.store.schema import Case, Delivery, File, Job
from worker.store.states import Move, State

if TYPE_CHECKING:
    from worker.queues.outline import Outlined

log = logging.getLogger(__name__)

NOTICE_ATTEMPTS = 2
BEST_FRAME = "junction.json"
PARKED_NOTICE = (
    "The analysis failed {attempts} times for a technical reason. The recording is safe. "
    "Ask the people who run deglut to look at job {job}."
)


class Overtaken(Exception):
    """The job has moved on: its lease ran out, or new input arrived."""


@dataclass(frozen=True)
class _Result:
    how: Move
    dicom: tuple[Path, ...] = ()
    fingerprint: str = ""
    cause: str = ""
    outlined: "Outlined | None" = None


def analyse_job(store: Store, job_id: int, worker: str) -> bool:
    """False after an error that nobody foresaw, which may have left the process in a bad state."""
    if not (lease := claim(store, ANALYSIS, job_id, worker)):
        return True
    out = store.folder.scratch_path()
    try:
        with renewed(store, lease):
            out.mkdir(mode=0o700)
            with store.read() as db:
                job = db.get_one(Job, job_id)
                kind = _EndoscopyAttempt if job.case.kind == "endoscopy" else _Attempt
                attempt = kind(store, job, out, lambda stage: _note_stage(store, lease, stage))
            _finish(store, lease, out, attempt.run())
    except Overtaken:
        pass
    except Exception as error:
        log.exception("an analysis failed", extra={"job": job_id})
        _fail(store, lease, error)
        return False
    finally:
        remove(out)
    return True


def _note_stage(store: Store, lease: Lease, stage: str) -> None:
    with store.write() as db:
        if not isinstance(job := lease.held(db), Job):
            raise Overtaken
        job.stage = stage


def _fail(store: Store, lease: Lease, error: Exception) -> None:
    with store.write() as db:
        if not (job := lease.held(db)):
            return
        if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
            job.attempts -= 1  # No fault of the recording's.
            release(db, job, "the data folder's disk is full")
            job.due_at = time.time() + 60
        elif isinstance(error, SoftTimeLimitExceeded):
            release(db, job, f"the analysis took longer than time_limit_s, {store.settings.jobs.time_limit_s:g} s")
        else:
            release(db, job, f"{type(error).__name__}: {error}")


def origin_of(settings: Settings, case: Case) -> Sender | Folder | None:
    """As the settings are now, so that a retry after mending them gains by it."""
    if "sender_host" not in case.options:
        return next((folder for folder in settings.folders if folder.name == case.origin), None)
    senders = [sender for sender in settings.senders if sender.ae_title == case.origin]
    same_host = (sender for sender in senders if sender.host == case.options["sender_host"])
    return next(same_host, senders[0] if len(senders) == 1 else None)


class _Attempt:
    def __init__(self, store: Store, job: Job, out: Path, progress: Callable[[str], None]) -> None:
        case, root = job.case, store.folder.root
        self.store, self.case_id = store, case.id
        self.settings, self.out, self.progress = store.settings, out, progress
        self.job_id, self.attempts, self.last_cause = job.id, job.attempts, job.cause
        self.is_waveform, self.identity = case.kind == "waveform", case.identity
        self.sources = case.current("source")
        self.inputs = [file.digest for file in case.files if file.role != "output" and not file.replaced]
        self.origin = origin_of(store.settings, case)
        options = Options(**{key: value for key, value in case.options.items() if key in Options.model_fields})
        notes = {role: root / file.path for role in NOTE_ROLES for file in case.current(role)}
        self.request = Request(
            sources=tuple(root / file.path for file in self.sources),
            catheter=options.catheter,
            system=options.system,
            rate_hz=options.rate_hz,
            start=options.start,
            identity=Identity() if self.is_waveform else case.identity,
            identity_confirmed=case.assigned,
            diary=notes.get("diary"),
            history=notes.get("history"),
            corrections=notes.get("corrections"),
            replaces=next(
                (old.fingerprint for old in reversed(case.jobs) if old.id < job.id and old.fingerprint), None
            ),
        )
        self.needed = [*self.request.sources, *notes.values()]
        self.waveforms = self.request.sources if self.is_waveform and not case.assigned else ()

    def run(self) -> _Result:
        allowed = self.settings.jobs.max_attempts
        if self.attempts > allowed:
            cause = f"parked after {allowed} attempts; the last: {self.last_cause}"
            if self.attempts > allowed + NOTICE_ATTEMPTS:
                return _Result(Move.PARK, cause=f"{cause}. No notice could be made either")
            return self._notice(Move.PARK, PARKED_NOTICE.format(attempts=allowed, job=self.job_id), cause)
        if any(file.removed for file in self.sources):
            return _Result(Move.PARK, cause="retention has removed the recording; send it again, then retry")
        for path in self.needed:
            path.open("rb").close()  # A share that is not mounted is our trouble, and no reason for a notice.
        try:
            return self._report()
        except Refusal as refusal:
            reason = str(refusal).replace(f"{self.settings.data_dir}/", "")
            told = f"a new version could not be made, so the earlier report stands: {reason}"
            return self._notice(Move.REFUSE, told if self.request.replaces else reason, reason)

    def _report(self) -> _Result:
        from worker import pipeline
        from worker.queues.lookback import Lookback

        lookback = Lookback(self.store, self.case_id, self.identity)
        if self.is_waveform and not self.waveforms:
            self.waveforms = tuple(map(self._assigned_copy, self.request.sources, self.sources))
        request = self._with_defaults(replace(self.request, sources=self.waveforms or self.request.sources))
        if not self.is_waveform and isinstance(self.origin, Folder) and self.origin.cardiac_ep:
            converted = self.out / "converted.dcm"
            write_waveform(load_recording(request, self.settings.analysis), converted, cardiac_ep=True)
            self.waveforms = (converted,)
            request = replace(request, sources=self.waveforms, identity=Identity())
        request = replace(request, search=lookback.found)
        outputs = pipeline.run(request, self.settings.analysis, self.settings.report, self.out, self.progress)
        return _Result(Move.REPORT, (*self.waveforms, *outputs.dicom), outputs.fingerprint)

    def _assigned_copy(self, source: Path, file: File) -> Path:
        path = self.out / f"assigned-{file.id}.dcm"
        write_as(source, self.identity, file.digest, self.sources[0].digest, path)
        return path

    def _with_defaults(self, request: Request) -> Request:
        """What the settings say of a sender or folder fills in only what a waveform does not say itself."""
        if not self.origin:
            return request
        own = read_header(request.sources[0]).setup if self.is_waveform else None
        rate_hz = self.origin.rate_hz if isinstance(self.origin, Folder) and not own else None
        return replace(
            request,
            catheter=request.catheter or (None if own and own.catheter else self.origin.catheter),
            system=request.system or (None if own and own.system else self.origin.system),
            rate_hz=request.rate_hz or rate_hz,
        )

    def _notice(self, how: Move, reason: str, cause: str) -> _Result:
        from reporting.outputs import write_notice

        site = self.settings.report
        fingerprint = key_of("notice", reason, self.identity.model_dump_json(), site.model_dump_json(), *self.inputs)
        notice = write_notice(self.identity, reason, fingerprint, site, self.out)
        return _Result(how, (*self.waveforms, *notice), cause=cause)


class _EndoscopyAttempt(_Attempt):
    """Its frames are only copies, so one that retention has removed is done with, and no notice is owed."""

    def run(self) -> _Result:
        from worker.queues.outline import outline_frames

        if self.attempts > (allowed := self.settings.jobs.max_attempts):
            return _Result(Move.PARK, cause=f"parked after {allowed} attempts; the last: {self.last_cause}")
        frames = [(self.store.folder.root / file.path, file.digest) for file in self.sources if not file.removed]
        outlined = outline_frames(frames, self.out, self.progress)
        if outlined.unreadable == len(frames):
            return _Result(Move.PARK, cause=outlined.summary, outlined=outlined)
        if outlined.best:
            (self.out / BEST_FRAME).write_text(outlined.best.model_dump_json(), encoding="utf-8")
        return _Result(Move.REPORT, outlined.overlays, outlined=outlined)


def _finish(store: Store, lease: Lease, out: Path, result: _Result) -> None:
    """The outputs are made once: from here on only these bytes are sent."""
    for path in (*out.rglob("*"), out):
        sync(path)
    files = [DicomFile.at(path) for path in result.dicom]
    made = [file for file in files if file.path.is_relative_to(out)]
    waveforms = {file.path: look_at(file.path) for file in made if file.sop_class in WAVEFORM_CLASSES}
    with store.write() as db:
        if not isinstance(job := lease.held(db), Job):
            raise Overtaken
        if job.folder:  # Of an earlier try, whose notice this replaces.
            for file in job.case.files:
                file.removed = file.removed or file.path.startswith(f"{job.folder}/")
            remove(store.folder.root / job.folder)
        folder = out.rename(store.folder.outputs / f"{job.id}-{lease.token[:8]}")
        sync(store.folder.outputs)
        job.folder, job.fingerprint = store.folder.stored_path(folder), result.fingerprint
        stored = {file.path: store.folder.stored_path(file.path) for file in files}
        for new in made:
            stored[new.path] = f"{job.folder}/{new.path.relative_to(out).as_posix()}"
            _register(db, store, job.case, new, stored[new.path], waveforms.get(new.path))
        move(db, job, result.how, result.cause, actor=job.worker, detail=result.fingerprint)
        if result.outlined:
            _finish_endoscopy(db, store, job, result.outlined)
        else:
            count(db, "reports" if result.how == Move.REPORT else "notices")
        for target in store.settings.targets if files else ():
            db.add(Delivery(job=job, destination=target.name, state=State.PENDING, paths=list(stored.values())))


def _finish_endoscopy(db: Session, store: Store, job: Job, outlined: "Outlined") -> None:
    job.case.label = storable(f"endoscopy, {outlined.summary}")
    if outlined.best:
        best = store.folder.root / job.folder / BEST_FRAME
        size_bytes, path = best.stat().st_size, store.folder.keep_input(best, BEST_FRAME)
        db.add(File(case=job.case, role="junction", path=path, size_bytes=size_bytes, digest=outlined.best_digest))
    elif job.state == State.DELIVERING:  # With nothing to deliver.
        move(db, job, Move.COMPLETE, actor=job.worker)


def _register(db: Session, store: Store, case: Case, file: DicomFile, path: str, waveform: Waveform | None) -> None:
    """So that it is known as ours if an archive routes it back."""
    size_bytes = (store.folder.root / path).stat().st_size
    if waveform:
        db.add(describe(waveform, "output", path, size_bytes, case))
    else:
        uids = {"sop_class": str(file.sop_class), "sop_uid": str(file.sop_uid)}
        db.add(File(case=case, role="output", path=path, size_bytes=size_bytes, **uids))
