"""`deglut listen`: the DICOM listener, the watched folders and the worklist match. It never needs the broker."""

import logging
import time
from functools import partial

from sqlalchemy import select

from dicom_bridge.arrivals import WAVEFORM_CLASSES, look_at
from dicom_bridge.listener import CANNOT_UNDERSTAND, DOES_NOT_MATCH, Arrival, Listener, ListenerRules, NotStored
from dicom_bridge.peers import Caller
from dicom_bridge.spool import SpoolRules
from dicom_bridge.uids import COMPREHENSIVE_SR, ENCAPSULATED_PDF, SECONDARY_CAPTURE
from manometry.errors import Refusal
from worker.chores import process_name, repeat, stop_on_signals
from worker.intake.matching import match_waiting_jobs
from worker.intake.watcher import Watcher
from worker.intake.waveforms import file_waveform, keep_settling
from worker.queues.deliver import record_commitment
from worker.store.database import Store
from worker.store.folder import remove
from worker.store.leases import BEAT_S, beat, sign_off
from worker.store.ledger import audit, count
from worker.store.schema import File

log = logging.getLogger(__name__)

OUTPUT_CLASSES = (SECONDARY_CAPTURE, ENCAPSULATED_PDF, COMPREHENSIVE_SR)
STORAGE_CLASSES = (*WAVEFORM_CLASSES, *OUTPUT_CLASSES)
AUDIT_REFUSALS_EVERY_S = 60


def receive(store: Store, arrival: Arrival) -> None:
    if arrival.sop_class in OUTPUT_CLASSES:
        # An archive that routes our results back would retry for ever if they were refused.
        with store.write() as db:
            if not db.scalars(select(File).where(File.sop_uid == arrival.sop_uid, File.role == "output")).first():
                raise NotStored(DOES_NOT_MATCH, "only waveforms are accepted")
            count(db, "returned")
        return
    try:
        waveform = look_at(arrival.path)
    except Refusal:
        raise NotStored(CANNOT_UNDERSTAND, "the waveform is damaged or truncated") from None
    if (waveform.sop_class, waveform.sop_uid) != (arrival.sop_class, arrival.sop_uid):
        raise NotStored(DOES_NOT_MATCH, "the data set's class or UID differs from the request's")
    arrival.wait_for_disk()
    file_waveform(store, arrival.path, waveform, arrival.sender.ae_title, {"sender_host": arrival.sender.host})


class _Refusals:
    """All are counted. The audit trail cannot be pruned, so a peer that keeps knocking gets one entry a minute."""

    def __init__(self, store: Store) -> None:
        self._store, self._minute = store, 0
        self._audited: set[tuple[str, str]] = set()

    def __call__(self, ae_title: str, address: str, reason: str) -> None:
        if (minute := int(time.monotonic() // AUDIT_REFUSALS_EVERY_S)) != self._minute:
            self._minute, self._audited = minute, set()
        try:
            with self._store.write() as db:
                count(db, "refused")
                if (address, reason) not in self._audited:
                    self._audited.add((address, reason))
                    audit(db, f"{ae_title} at {address}", "refused", detail=reason)
        except Exception:
            log.exception("a refusal could not be recorded")


def make_listener(store: Store) -> Listener:
    settings, own = store.settings, store.settings.listener
    committing = [target.peer for target in settings.targets if target.commitment]
    rules = ListenerRules(
        address=(own.host, own.port),
        ae_title=own.ae_title,
        senders=settings.senders,
        storage_classes=STORAGE_CLASSES,
        spool=SpoolRules(store.folder.incoming, int(own.max_size_mb * 1e6), store.folder.has_room),
        committers=tuple(Caller(ae_title=peer.ae_title, host=peer.host) for peer in committing if peer),
        tls=own.tls,
        max_associations=own.max_associations,
        timeout_s=own.timeout_s,
    )
    listener = Listener(rules, partial(receive, store), partial(record_commitment, store), _Refusals(store))
    # After the port is ours, so that starting a second listener by mistake harms no transfer of the first.
    for leftover in store.folder.incoming.iterdir():
        remove(leftover)
    return listener


def listen(store: Store) -> None:
    stop, name, own = stop_on_signals(), process_name(), store.settings.listener
    with make_listener(store) as listener:
        address = f"{own.ae_title} at {own.host}:{own.port}" + (", TLS" if own.tls else "")
        log.info("listening", extra={"address": address})

        def wait_for_parts() -> None:
            if senders := listener.senders_in_mid_transfer():
                keep_settling(store, {sender.ae_title for sender in senders})

        heart = repeat(lambda: beat(store, "listener", name, address), BEAT_S, stop, "heartbeat")
        repeat(wait_for_parts, min(max(own.settle_s / 4, 0.2), 5), stop, "settling")
        repeat(partial(match_waiting_jobs, store), 1, stop, "matching")
        for folder in store.settings.folders:
            repeat(Watcher(store, folder).poll, min(max(folder.quiet_s / 3, 0.3), BEAT_S), stop, "folder")
        stop.wait()
    heart.join(5)
    sign_off(store, "listener", name)
