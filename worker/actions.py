"""What a person can do to jobs and queues, from the command line or the monitor. Each is audited under their name."""

from collections.abc import Collection, Mapping
from contextlib import ExitStack, suppress
from typing import BinaryIO

from dicom_bridge.identity import with_study
from manometry.catheters import find_catheter
from manometry.errors import Refusal
from manometry.identity import Identity
from worker.intake.matching import contradiction, in_words, let_through, sidecar_of
from worker.intake.notes import MAX_NOTE_BYTES, Options, Sidecar, attach
from worker.loading import check_identity
from worker.store.database import Store
from worker.store.leases import QUEUES
from worker.store.ledger import ASSIGN_ONLY, DISMISSED_BY, audit, find_job, move, next_version, study_conflict
from worker.store.schema import Job, Pause
from worker.store.states import UNDER_WAY, Move, State

Upload = tuple[str, BinaryIO]
"""A file's name and content."""


_TAKEN: dict[str, set[str]] = {"picture": {"corrections", "start"}, "endoscopy": set()}
"""The notes and options that apply to these kinds of job. A recording takes them all."""


def retry(store: Store, job_id: int, actor: str) -> str:
    """Repeat the step that failed, and no other."""
    with store.write() as db:
        job = find_job(db, job_id)
        failed = [delivery for delivery in job.deliveries if delivery.state == State.FAILED]
        waiting = [delivery for delivery in job.deliveries if delivery.state == State.PENDING]
        if failed or (waiting and job.state == State.DELIVERING):
            for delivery in failed:
                move(db, delivery, Move.RETRY, actor=actor)
            for delivery in waiting:
                delivery.due_at = min(delivery.due_at, delivery.changed_at)
            return f"Job {job.id} will be sent again now."
        if job.state == State.HELD and job.case.kind == "export" and ASSIGN_ONLY not in job.cause:
            move(db, job, Move.LOOK_UP, actor=actor)
            return f"Job {job.id} will be looked up again."
        if job.state not in (State.REFUSED, State.PARKED):
            hint = {State.HELD: "; assign it to a patient", State.DELIVERED: "; rerun makes a new version"}
            raise Refusal(f"job {job.id} is {job.state}, so there is nothing to retry{hint.get(State(job.state), '')}")
        _require_latest(job)
        _require_recording(job)
        for delivery in job.deliveries:
            if delivery.state in UNDER_WAY:
                move(db, delivery, Move.DISMISS, actor=actor)
        move(db, job, Move.RETRY, actor=actor)
        return f"Job {job.id} will be analysed again."


def objection(store: Store, job_id: int, identity: Identity) -> str:
    """What the job's own files say against this patient."""
    with store.read() as db:
        job = find_job(db, job_id)
        _require_unassigned(job)
        return contradiction(store, job.case, identity, _readable_sidecar(store, job))


def assign(store: Store, job_id: int, identity: Identity, actor: str, *, overrule: bool = False) -> str:
    if not identity.identified:
        raise Refusal("give an accession number or a patient ID: a name alone identifies nobody")
    check_identity(identity)
    if (doubt := objection(store, job_id, identity)) and not overrule:
        raise Refusal(f"{doubt}. If the recording is this patient's all the same, add --overrule")
    with store.write() as db:
        job = find_job(db, job_id)
        _require_unassigned(job)
        case = job.case
        if case.kind == "endoscopy" and (identity.patient_id, identity.issuer) != (case.patient_id, case.issuer):
            raise Refusal("overlays stay with their frames' patient; dismiss this job, and send the frames again")
        case.assigned, before = True, case.identity
        if doubt:
            audit(db, actor, "overruled", job.id, doubt)
        if case.kind == "export":
            let_through(db, job, identity, _readable_sidecar(store, job), Move.ASSIGN, actor)
        elif case.kind == "endoscopy":
            move(db, job, Move.ASSIGN, actor=actor, detail=f"patient {case.patient_id}")
        else:
            completed = _completed(identity, case.identity, agrees=not doubt)
            case.identify(with_study(completed, case.current("source")[0].digest))
            move(
                db, job, Move.ASSIGN, actor=actor, detail=f"patient {case.patient_id}, study {case.identity.study_uid}"
            )
        if conflict := study_conflict(db, case.identity, case):
            raise Refusal(f"{conflict}; dismiss that job first, or choose another study")
        if (case.patient_id, case.identity.study_uid) != (before.patient_id, before.study_uid):
            for earlier in case.jobs:
                earlier.fingerprint = ""  # A report in another record is not one that the new report replaces.
        outcome = f"is {job.cause}" if job.state == State.DISMISSED else "will be analysed"
        return f"Job {job.id} now belongs to {in_words(case.identity)}, and {outcome}."


def _completed(given: Identity, own: Identity, *, agrees: bool) -> Identity:
    """A waveform's own details fill the gaps, and its study stays only if patient and order are the same."""
    values = given.model_dump(exclude_defaults=True)
    if all(values.get(key, getattr(own, key)) == getattr(own, key) for key in ("patient_id", "issuer", "accession")):
        return own.model_copy(update=values)
    kept = {"utc_offset", "patient_name", "birth_date", "sex"} if agrees else {"utc_offset"}
    return Identity(**own.model_dump(include=kept) | values)


def rerun(
    store: Store,
    job_id: int,
    actor: str,
    uploads: Mapping[str, Upload],
    options: Options,
    without: Collection[str] = (),
) -> str:
    """Notes and options of earlier versions stay in force unless they are replaced or dropped here."""
    if options.catheter:
        find_catheter(options.catheter, store.settings.analysis.catheters)
    with ExitStack() as scratch:
        copies = {}
        for role, (_, content) in uploads.items():
            if not 0 < content.seek(0, 2) <= MAX_NOTE_BYTES:
                raise Refusal(f"the {role} file is empty, or larger than the limit of {MAX_NOTE_BYTES // 10**6} MB")
            content.seek(0)
            copies[role] = store.folder.copy_in(content)
            scratch.callback(copies[role].path.unlink, missing_ok=True)
        with store.write() as db:
            job = find_job(db, job_id)
            _require_recording(job)
            case = job.case
            if case.kind in _TAKEN and (unused := sorted({*copies, *options.over({})} - _TAKEN[case.kind])):
                raise Refusal(f"job {job.id} is made from pictures, so it takes no {unused[0]}")
            changes = [f"without {role}" for role in without if case.current(role)]
            for file in (file for role in without for file in case.current(role)):
                file.replaced = True
            changes += [
                f"new {role}" for role, copy in copies.items() if attach(db, store, case, role, copy, uploads[role][0])
            ]
            changes += [f"{key} {value}" for key, value in options.over({}).items()]
            case.options = options.over(case.options)
            new = next_version(db, case, actor, ", ".join(["rerun", *changes]))
            return f"Job {new.id} is version {new.version} of this report, and is {new.state}."


def dismiss(store: Store, job_id: int, actor: str) -> str:
    """Take a job off the list of those that need a person. Its files stay, but no later report uses them."""
    with store.write() as db:
        job = find_job(db, job_id)
        move(db, job, Move.DISMISS, DISMISSED_BY + actor + (f" ({job.cause})" if job.cause else ""), actor=actor)
        for delivery in job.deliveries:
            if delivery.state in (*UNDER_WAY, State.FAILED):
                move(db, delivery, Move.DISMISS, delivery.cause, actor=actor)
        return f"Job {job.id} is dismissed."


def set_paused(store: Store, queue: str, actor: str, *, paused: bool) -> str:
    if queue not in QUEUES:
        raise Refusal(f"there is no queue {queue!r}; use {' or '.join(QUEUES)}")
    with store.write() as db:
        pause = db.get(Pause, queue)
        if paused and not pause:
            db.add(Pause(queue=queue))
        elif pause and not paused:
            db.delete(pause)
        audit(db, actor, "pause" if paused else "resume", detail=queue)
    return f"The {queue} queue is {'paused; work in hand will finish' if paused else 'running'}."


def _readable_sidecar(store: Store, job: Job) -> Sidecar:
    with suppress(Refusal):  # It is why the job was held, and the person has read that.
        return sidecar_of(store, job.case)
    return Sidecar()


def _require_unassigned(job: Job) -> None:
    if job.state not in (State.HELD, State.MATCHING):
        raise Refusal(f"job {job.id} is {job.state}; only a job that waits for its patient can be assigned")


def _require_latest(job: Job) -> None:
    if (last := job.case.jobs[-1]) is not job:
        raise Refusal(f"job {job.id} has been replaced by job {last.id}")


def _require_recording(job: Job) -> None:
    sources = job.case.current("source")
    if not sources:
        raise Refusal(f"job {job.id} has no recording of its own: {job.cause}")
    if any(file.removed for file in sources):
        raise Refusal(f"retention has removed the recording of job {job.id}; send or export it again first")
