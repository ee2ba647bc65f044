"""One attempt at one delivery. It sends stored bytes, and only those not yet acknowledged."""

import logging
import time
from collections.abc import Iterator
from functools import partial

from dicom_bridge.network.commitment import new_transaction_uid, request_commitment
from dicom_bridge.network.peers import NoReceipt, PeerError
from dicom_bridge.network.sender import DicomFile, Receipt, store_each
from dicom_bridge.objects.uids import COMPREHENSIVE_SR, KEY_OBJECT_SELECTION, SECONDARY_CAPTURE, WAVEFORM_ROOT
from dicom_bridge.waveform.instances import WAVEFORM_CLASSES
from manometry.model.errors import Refusal
from manometry.model.identity import Identity
from worker.filing.merges import now_in_archive
from worker.peers.destinations import record_commitment
from worker.peers.mllp import send_message
from worker.reports.ehr import write_message
from worker.settings import EHR, Destination, Ehr
from worker.store.database import Store
from worker.store.leases import DELIVERY, Lease, claim, fail_delivery, renewed
from worker.store.ledger import identity_key, move
from worker.store.schema import Delivery
from worker.store.states import UNFINISHED, Move, ReportKind

log = logging.getLogger(__name__)

COMMITMENT_WAIT_S = 600
OMISSIONS = {
    "waveform": WAVEFORM_CLASSES,
    "sr": (COMPREHENSIVE_SR,),
    "thumbnails": (SECONDARY_CAPTURE,),
    "rejection": (KEY_OBJECT_SELECTION,),
}


def deliver(store: Store, delivery_id: int, worker: str) -> None:
    if not (lease := claim(store, DELIVERY, delivery_id, worker)):
        return
    errors: list[Refusal] = []
    unanswered = False
    try:
        with renewed(store, lease):
            _attempt(store, lease, errors)
    except Refusal as refusal:
        errors.append(refusal)
        unanswered = isinstance(refusal, NoReceipt)
    except Exception as error:
        log.exception("a delivery failed", extra={"delivery": delivery_id})
        errors.append(PeerError(f"internal error ({type(error).__name__})"))
    with store.write() as db:
        if isinstance(delivery := lease.held(db), Delivery):
            permanent = all(isinstance(error, PeerError) and error.permanent for error in errors)
            cause = "; ".join(dict.fromkeys(map(str, errors)))
            delivery.unfinished_attempts -= not unanswered
            if errors:
                log.warning("not delivered", extra={"job": delivery.job.id, "reason": cause, "permanent": permanent})
                fail_delivery(db, store, delivery, cause, permanent=permanent)
            elif delivery.transaction_uid:
                move(db, delivery, Move.AWAIT_COMMITMENT)
                delivery.due_at = time.time() + COMMITMENT_WAIT_S
            else:
                move(db, delivery, Move.COMPLETE)


def _to_health_record(store: Store, lease: Lease, ehr: Ehr) -> None:
    with store.write() as db:
        if not isinstance(delivery := lease.held(db), Delivery):
            return
        # A health record shows whichever version came last.
        for each in delivery.report.case.deliveries:
            if each.id < delivery.id and each.destination == EHR and each.state in UNFINISHED:
                raise PeerError(f"job {each.job.id} must reach the health record first, or be dismissed")
        write_message(db, store, delivery)
    for count, path in enumerate(delivery.paths[len(delivery.stored) :], len(delivery.stored) + 1):
        send_message(store.folder.root / path, ehr)
        with store.write() as db:
            db.get_one(Delivery, delivery.id).stored = delivery.paths[:count]


def _require_same_study(store: Store, filed: Identity, *, by_accession: bool, must_answer: bool) -> None:
    """An archive that is down holds up only its own deliveries."""
    try:
        changed = now_in_archive(store.settings, filed, by_accession=by_accession)
    except PeerError:
        if must_answer:
            raise
        return
    if changed:
        cause = "the archive now has this study under another patient or UID; rerun the job, then dismiss this one"
        raise PeerError(cause, permanent=True)


def _attempt(store: Store, lease: Lease, errors: list[Refusal]) -> None:
    with store.read() as db:
        delivery = db.get_one(Delivery, lease.work_id)
        report, case, decided = delivery.report, delivery.report.case, delivery.job.assigned
        is_withdrawal = report.kind == ReportKind.WITHDRAWAL
        filed = case.identity if case.in_archive and not is_withdrawal and not delivery.stored else None
        is_later = report is not case.reports[0]
    if not is_withdrawal and identity_key(report.identity) != identity_key(case.identity):
        raise PeerError(
            "its patient has changed since it was made; dismiss it, and use a later version", permanent=True
        )
    target = next((target for target in store.settings.targets if target.name == delivery.destination), None)
    ehr = store.settings.ehr if delivery.destination == EHR else None
    if filed and is_later and (ehr or target is store.settings.archive):
        _require_same_study(store, filed, by_accession=not decided, must_answer=not ehr)
    if ehr:
        _to_health_record(store, lease, ehr)
        return
    if target is None:
        raise PeerError(f"the settings no longer have a destination named {delivery.destination}", permanent=True)
    files = {path: DicomFile.at(store.folder.root / path) for path in delivery.paths}
    # Applied here, so that a retry after setting `omit` fixes a delivery that failed on that class.
    omitted = {sop_class for omission in target.omit for sop_class in OMISSIONS[omission]}
    files = {path: file for path, file in files.items() if file.sop_class not in omitted or path in delivery.stored}
    todo = [file for path, file in files.items() if path not in delivery.stored]
    # Nobody should wait for the PDF while the large waveform travels. The SR points into that, and so follows it;
    # but not on every second attempt, in case the waveform is what breaks the link.
    later = (COMPREHENSIVE_SR,) if delivery.attempts % 2 else ()
    todo.sort(key=lambda file: (file.sop_class in later, file.sop_class.startswith(WAVEFORM_ROOT)))
    title = store.settings.listener.ae_title
    for file, error in _send(todo, target, title) if todo else ():
        if error:
            errors.append(error)
            continue
        with store.write() as db:
            if not isinstance(held := lease.held(db), Delivery):
                return
            held.stored = [*held.stored, store.folder.stored_path(file.path)]
    # Stored before it is asked for, because the answer can overtake the request's own reply.
    transaction_uid = new_transaction_uid(delivery.transaction_uid)
    with store.write() as db:
        if not isinstance(held := lease.held(db), Delivery):
            return
        held.paths = list(files)
        held.transaction_uid = transaction_uid if target.commitment and files and not errors else ""
    if held.transaction_uid and target.peer:
        request_commitment(list(files.values()), transaction_uid, target.peer, title, partial(record_commitment, store))


def _send(files: list[DicomFile], target: Destination, calling_ae_title: str) -> Iterator[Receipt]:
    if web := target.web:
        from dicom_bridge.network.web import stow_each

        return stow_each(files, web)
    assert target.peer
    return store_each(files, target.peer, calling_ae_title)
