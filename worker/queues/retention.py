"""Freeing disk space. Only what a destination has acknowledged is ever removed."""

import time
from contextlib import suppress

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from dicom_bridge.uids import ENCAPSULATED_PDF, WAVEFORM_ROOT
from worker.store.database import Store
from worker.store.folder import remove
from worker.store.ledger import SERVICE, audit
from worker.store.schema import Case, File, Heartbeat, Job
from worker.store.states import State

DAY_S = 86400
FINISHED = (State.DELIVERED, State.REFUSED, State.DISMISSED)


def is_archived(case: Case) -> bool:
    """Whether every job is over, and the samples and each PDF have a copy elsewhere."""
    deliveries = [delivery for job in case.jobs for delivery in job.live_deliveries]
    if any(job.state not in FINISHED for job in case.jobs) or any(each.state != State.STORED for each in deliveries):
        return False
    if case.kind == "endoscopy":  # The frames are copies, and the archive has their overlays.
        return case.jobs[-1].state == State.DELIVERED
    delivered = {path for delivery in deliveries for path in delivery.paths}
    files = [file for file in case.files if file.path in delivered]
    if not all(file.path in delivered or file.removed for file in case.files if file.sop_class == ENCAPSULATED_PDF):
        return False
    if case.kind == "picture":  # Of its outputs, only the picture's own copy has a digest.
        return any(file.digest for file in files)
    if case.kind == "export":
        # Only the last version's waveform is sure to hold the whole export, which may have grown.
        last = case.jobs[-1]
        waveforms = (file for file in files if file.sop_class.startswith(WAVEFORM_ROOT))
        return last.state == State.DELIVERED and any(file.path.startswith(f"{last.folder}/") for file in waveforms)
    # An assigned waveform is archived as a copy, with the same digest under the right identity.
    elsewhere = {file.digest for file in files}
    return bool(deliveries) and all(source.removed or source.digest in elsewhere for source in case.current("source"))


def _is_spare_copy(db: Session, case: Case) -> bool:
    """An export that was dismissed as a duplicate of one that has since been archived and removed."""
    if case.kind != "export" or any(job.state != State.DISMISSED or job.folder for job in case.jobs):
        return False
    same = select(Case.id).join(File).where(File.digest == case.current("source")[0].digest, Case.purged_at > 0)
    return db.scalars(same.where(Case.patient_id == case.patient_id, Case.issuer == case.issuer)).first() is not None


def apply_retention(store: Store) -> None:
    """Diaries, histories, corrections and each endoscopy's best frame stay: they are small, and are needed again."""
    cutoff = time.time() - store.settings.jobs.keep_days * DAY_S
    recent = select(Job.case_id).where(Job.changed_at > cutoff)
    with store.read() as db:
        old = list(
            db.scalars(select(Case.id).where(Case.purged_at.is_(None), Case.id.not_in(recent)).order_by(Case.id))
        )
    for case_id in old:
        with store.write() as db:
            case = db.get_one(Case, case_id)
            if case.purged_at or any(job.changed_at > cutoff for job in case.jobs):
                continue
            if not is_archived(case) and not _is_spare_copy(db, case):
                continue
            for job in case.jobs:
                for folder in store.folder.outputs.glob(f"{job.id}-*"):
                    remove(folder)
            for file in case.files:
                if file.role == "source":
                    remove((store.folder.root / file.path).parent)
                file.removed = file.removed or file.role in ("source", "output")
            case.purged_at = time.time()
            audit(db, SERVICE, "retention", case.jobs[-1].id, "the recording and its outputs were removed")


def clear_leftovers(store: Store) -> None:
    """What killed processes left half done."""
    cutoff = time.time() - max(DAY_S / 4, 2 * store.settings.jobs.time_limit_s)
    for path in store.folder.scratch.iterdir():
        with suppress(FileNotFoundError):
            if path.stat().st_mtime < cutoff:
                remove(path)
    with store.write() as db:
        db.execute(delete(Heartbeat).where(Heartbeat.at < time.time() - 3600))
