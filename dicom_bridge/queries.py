"""Finding the patient and study of an accession number, by C-FIND."""

from pydicom import Dataset
from pynetdicom.association import Association
from pynetdicom.presentation import build_context

from dicom_bridge.identity import read_identity
from dicom_bridge.links import associate
from dicom_bridge.peers import Peer, PeerError
from dicom_bridge.sender import TRANSFER_SYNTAXES
from manometry.identity import Identity

WORKLIST_FIND = "1.2.840.10008.5.1.4.31"
STUDY_ROOT_FIND = "1.2.840.10008.5.1.4.1.2.2.1"
PENDING = (0xFF00, 0xFF01)
MAX_ANSWERS = 1000

COMMON_KEYS = (
    "PatientID",
    "IssuerOfPatientID",
    "PatientName",
    "PatientBirthDate",
    "PatientSex",
    "StudyInstanceUID",
    "ReferringPhysicianName",
)
WORKLIST_KEYS = ("RequestedProcedureID", "RequestedProcedureDescription")
STUDY_KEYS = ("StudyID", "StudyDate", "StudyTime", "StudyDescription")


def is_accession(text: str) -> bool:
    """A value that C-FIND can only match to the letter: no wildcard, no list."""
    return 0 < len(text) <= 16 and text.isprintable() and text == text.strip() and not set(text) & set("*?\\")


def find_in_worklist(accession: str, peer: Peer, calling_ae_title: str) -> list[Identity]:
    query, step = _query(accession, WORKLIST_KEYS), Dataset()
    step.ScheduledProcedureStepStartDate = step.ScheduledProcedureStepStartTime = ""
    query.ScheduledProcedureStepSequence = [step]
    answers = find(query, WORKLIST_FIND, peer, calling_ae_title)
    for answer in answers:
        # As IHE's scheduled workflow maps an order to a study.
        step = (answer.get("ScheduledProcedureStepSequence") or [Dataset()])[0]
        answer.StudyID = answer.get("RequestedProcedureID")
        answer.StudyDescription = answer.get("RequestedProcedureDescription")
        answer.StudyDate = step.get("ScheduledProcedureStepStartDate")
        answer.StudyTime = step.get("ScheduledProcedureStepStartTime")
    return distinct_matches(answers, accession)


def find_in_archive(accession: str, peer: Peer, calling_ae_title: str) -> list[Identity]:
    query = _query(accession, STUDY_KEYS)
    query.QueryRetrieveLevel = "STUDY"
    return distinct_matches(find(query, STUDY_ROOT_FIND, peer, calling_ae_title), accession)


def find(query: Dataset, model: str, peer: Peer, calling_ae_title: str) -> list[Dataset]:
    with associate(peer, calling_ae_title, [build_context(model, list(TRANSFER_SYNTAXES))]) as association:
        return answers_to(association, query, model, peer)


def answers_to(association: Association, query: Dataset, model: str, peer: Peer) -> list[Dataset]:
    """Every answer, or a PeerError: a list that was cut short could hide a second match."""
    answers: list[Dataset] = []
    for status, answer in association.send_c_find(query, model):
        code = status.get("Status")
        if code == 0:
            return answers
        if code not in PENDING or answer is None or len(answers) == MAX_ANSWERS:
            break
        answers.append(answer)
    association.abort()
    raise PeerError(f"{peer} did not complete the query" + (f" (status {code:04X})" if code else ""))


def distinct_matches(answers: list[Dataset], accession: str) -> list[Identity]:
    """Servers may ignore a key or its case, and list one study once for each step."""
    identities = [read_identity(answer) for answer in answers]
    matches = [identity for identity in identities if identity.accession.strip() == accession and identity.identified]
    return list({(match.patient_id, match.issuer, match.study_uid): match for match in reversed(matches)}.values())


def _query(accession: str, keys: tuple[str, ...]) -> Dataset:
    query = Dataset()
    query.SpecificCharacterSet = "ISO_IR 192"
    query.AccessionNumber = accession
    for keyword in (*COMMON_KEYS, *keys):
        setattr(query, keyword, "")
    return query
