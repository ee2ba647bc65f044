"""Storage commitment (PS3.4 annex J): asking an archive to answer for what it was sent."""

import threading
import time
from collections.abc import Callable, Sequence

from pydicom import Dataset
from pydicom.uid import UID
from pynetdicom import evt
from pynetdicom.presentation import build_context

from dicom_bridge.links import associate
from dicom_bridge.peers import Peer, PeerError
from dicom_bridge.sender import TRANSFER_SYNTAXES, DicomFile

PUSH_MODEL = UID("1.2.840.10008.1.20.1")
PUSH_MODEL_INSTANCE = UID("1.2.840.10008.1.20.1.1")
REQUEST_COMMITMENT = 1
LINGER_S = 1

OnCommitment = Callable[[str, frozenset[str]], None]
"""Given the transaction's UID and the instances that the archive now answers for."""


def request_commitment(
    files: Sequence[DicomFile], transaction_uid: str, peer: Peer, calling_ae_title: str, on_answer: OnCommitment
) -> None:
    """Most archives answer later, at the listener. One that answers here at once reaches `on_answer`."""
    request = Dataset()
    request.TransactionUID = transaction_uid
    request.ReferencedSOPSequence = [_reference(file) for file in files]
    answered = threading.Event()

    def on_report(event: evt.Event) -> tuple[int, None]:
        status = take_report(event, on_answer)
        answered.set()
        return status

    contexts = [build_context(PUSH_MODEL, list(TRANSFER_SYNTAXES))]
    with associate(peer, calling_ae_title, contexts, [(evt.EVT_N_EVENT_REPORT, on_report)]) as association:
        status, _ = association.send_n_action(request, REQUEST_COMMITMENT, PUSH_MODEL, PUSH_MODEL_INSTANCE)
        if status.get("Status") != 0:
            raise PeerError(f"{peer} did not accept the request for storage commitment")
        if answered.wait(LINGER_S):
            time.sleep(0.1)  # Our reply leaves from another thread, and should precede the release.


def take_report(event: evt.Event, on_answer: OnCommitment) -> tuple[int, None]:
    report = event.event_information
    committed = frozenset(str(item.ReferencedSOPInstanceUID) for item in report.get("ReferencedSOPSequence") or ())
    on_answer(str(report.TransactionUID), committed)
    return 0, None


def _reference(file: DicomFile) -> Dataset:
    item = Dataset()
    item.ReferencedSOPClassUID = file.sop_class
    item.ReferencedSOPInstanceUID = file.sop_uid
    return item
