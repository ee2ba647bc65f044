"""`deglut listen`: the DICOM listener, the watched folders and the worklist match. It never needs the broker."""

import logging
import time
from functools import partial

from sqlalchemy import select

from dicom_bridge.network.inbox import Inbox
from dicom_bridge.network.listener import CANNOT_UNDERSTAND, DOES_NOT_MATCH, Arrival, Listener, ListenerRules, NotStored
from dicom_bridge.network.peers import Caller
from dicom_bridge.network.spool import SpoolRules
from dicom_bridge.objects.stills import FRAME_CLASSES, SCREENSHOT_CLASSES, read_still_image
from dicom_bridge.objects.uids import COMPREHENSIVE_SR, ENCAPSULATED_PDF, KEY_OBJECT_SELECTION, SECONDARY_CAPTURE
from dicom_bridge.waveform.instances import WAVEFORM_CLASSES, read_instance
from manometry.model.errors import Refusal
from worker.filing.matching import match_waiting_jobs
from worker.intake.folder.watcher import Watcher
from worker.intake.frames import file_frame
from worker.intake.recordings import file_recording, keep_settling
from worker.peers.destinations import record_commitment, watch
from worker.peers.orders import reach_worklist
from worker.process.background import process_name, repeat, stop_on_signals
from worker.settings import Sender
from worker.store.database import Store
from worker.store.folder import remove
from worker.store.leases import BEAT_S, beat, sign_off
from worker.store.ledger import audit, count
from worker.store.schema import File

log = logging.getLogger(__name__)

OUTPUT_CLASSES = (SECONDARY_CAPTURE, ENCAPSULATED_PDF, COMPREHENSIVE_SR, KEY_OBJECT_SELECTION)
STORAGE_CLASSES = (*WAVEFORM_CLASSES, *OUTPUT_CLASSES)
AUDIT_REFUSALS_EVERY_S = 60


def receive(store: Store, arrival: Arrival) -> None:
    if Inbox(store.folder.scratch).offer(arrival.sop_uid, arrival.path):
        pass
    elif arrival.sop_class in WAVEFORM_CLASSES:
        _receive_waveform(store, arrival)
    elif isinstance(arrival.sender, Sender) and arrival.sop_class in _picture_classes(arrival.sender):
        _receive_picture(store, arrival, arrival.sender)
    elif not _is_returned(store, arrival):
        raise NotStored(DOES_NOT_MATCH, "only waveforms are accepted")


def _picture_classes(sender: Sender) -> tuple[str, ...]:
    return FRAME_CLASSES if sender.endoscopy else SCREENSHOT_CLASSES if sender.picture else ()


def _is_returned(store: Store, arrival: Arrival) -> bool:
    """An archive that routes our results back would retry for ever if they were refused."""
    with store.write() as db:
        if known := db.scalars(select(File).where(File.sop_uid == arrival.sop_uid, File.role == "output")).first():
            count(db, "returned")
        return known is not None


def _receive_picture(store: Store, arrival: Arrival, sender: Sender) -> None:
    try:
        frame = read_still_image(arrival.path)
    except Refusal as refusal:
        raise NotStored(CANNOT_UNDERSTAND, str(refusal)) from None
    _check_request(arrival, frame.sop_class, frame.sop_uid)
    if frame.ours:
        with store.write() as db:
            count(db, "returned")
        return
    if sender.endoscopy and not (frame.identity.patient_id.strip() and frame.identity.study_uid):
        raise NotStored(DOES_NOT_MATCH, "a picture needs a patient ID and a study UID")
    arrival.wait_for_disk()
    if sender.endoscopy:
        file_frame(store, arrival.path, frame, sender.ae_title)
    else:
        file_recording(store, arrival.path, frame, sender.ae_title, {"sender_host": sender.host})


def _check_request(arrival: Arrival, sop_class: str, sop_uid: str) -> None:
    if (sop_class, sop_uid) != (arrival.sop_class, arrival.sop_uid):
        raise NotStored(DOES_NOT_MATCH, "the data set's class or UID differs from the request's")


def _receive_waveform(store: Store, arrival: Arrival) -> None:
    try:
        waveform = read_instance(arrival.path)
    except Refusal:
        raise NotStored(CANNOT_UNDERSTAND, "the waveform is damaged or truncated") from None
    _check_request(arrival, waveform.sop_class, waveform.sop_uid)
    arrival.wait_for_disk()
    file_recording(store, arrival.path, waveform, arrival.sender.ae_title, {"sender_host": arrival.sender.host})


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
    moving = [settings.archive.peer] if settings.archive and "move" in settings.priors.methods else []
    rules = ListenerRules(
        address=(own.host, own.port),
        ae_title=own.ae_title,
        senders=settings.senders,
        storage_classes=STORAGE_CLASSES,
        spool=SpoolRules(store.folder.incoming, int(own.max_size_mb * 1e6), store.folder.has_room),
        committers=tuple(Caller(ae_title=peer.ae_title, host=peer.host) for peer in committing if peer),
        movers=tuple(Caller(ae_title=peer.ae_title, host=peer.host) for peer in moving if peer),
        picture_classes={sender: _picture_classes(sender) for sender in settings.senders},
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
    # Before anything shows as ready, so that no file that is saved after that counts as old.
    watchers = [(Watcher(store, folder), folder) for folder in store.settings.folders]
    with make_listener(store) as listener:
        address = f"{own.ae_title} at {own.host}:{own.port}" + (", TLS" if own.tls else "")
        log.info("listening", extra={"address": address})

        def wait_for_parts() -> None:
            if senders := listener.senders_in_mid_transfer():
                keep_settling(store, {sender.ae_title for sender in senders})

        heart = repeat(lambda: beat(store, "listener", name, address), BEAT_S, stop, "heartbeat")
        repeat(wait_for_parts, min(max(own.settle_s / 4, 0.2), 5), stop, "settling")
        repeat(partial(match_waiting_jobs, store), 0.1, stop, "matching")
        if worklist := store.settings.worklist:
            ask = partial(reach_worklist, worklist, own.ae_title)
            repeat(partial(watch, store, "worklist", "worklist", ask), BEAT_S, stop, "worklist")
        for watcher, folder in watchers:
            repeat(watcher.poll, min(max(folder.quiet_s / 3, 0.3), BEAT_S), stop, "folder")
        stop.wait()
    heart.join(5)
    sign_off(store, "listener", name)
