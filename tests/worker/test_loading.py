from dataclasses import replace
from datetime import datetime
from pathlib import Path

import pytest
from numpy.testing import assert_array_equal
from pydicom.data import get_testdata_file

from dicom_bridge.waveform import write_waveform
from manometry.catheters import Catheter
from manometry.errors import Refusal
from manometry.identity import Identity
from manometry.settings import AnalysisSettings
from tests.export_files import everything, laborie_csv, pressures
from worker.loading import OTHER_NAME, check_identity, load_recording
from worker.request import Request

VALUES = pressures(250, 22).round()
PATIENT = Identity(patient_id="P1", issuer="HOSP", patient_name="Müller^Jörg", accession="A1", study_uid="1.2.3")
START = datetime(2026, 3, 4, 9, 0)


def load(path, settings=None, **fields):
    return load_recording(Request((path,), **fields), settings or AnalysisSettings())


@pytest.fixture(scope="module")
def export(tmp_path_factory):
    path = tmp_path_factory.mktemp("loading") / "text.dcm"
    path.write_bytes(laborie_csv(VALUES).encode())
    return path


@pytest.fixture(scope="module")
def waveform(export):
    path = export.with_name("waveform.csv")
    write_waveform(load(export, identity=PATIENT, catheter="ce4-0062", start=START), path)
    return path


def test_content_decides_the_reader_and_flags_survive_conversion(export, waveform):
    recording = load(waveform)
    assert_array_equal(everything(recording), everything(load(export)))
    assert (recording.catheter.name, recording.system, recording.start) == ("CE4-0062", "laborie", START)
    assert recording.identity == PATIENT
    assert len(recording.parts) == 1


def test_flags_that_agree_change_nothing(waveform):
    same = PATIENT.model_copy(update={"patient_name": "MUELLER^J"})
    recording = load(waveform, identity=same, rate_hz=20, catheter="CE4-0062", system="laborie", start=START)
    assert (recording.identity, recording.notes) == (PATIENT, load(waveform).notes)


def test_a_given_setup_replaces_the_files_own_and_says_so(waveform):
    settings = AnalysisSettings(catheters=(Catheter(name="ours", kind="solid-state", depths_cm=tuple(range(22))),))
    recording = load(waveform, settings, catheter="ours", system="medtronic", start=START.replace(hour=10))
    assert (recording.catheter.name, recording.system, recording.start.hour) == ("ours", "medtronic", 10)
    assert sum("was given" in note for note in recording.notes) == 3


def test_a_given_name_replaces_the_exports_and_a_different_one_is_noted(export):
    other = Identity(patient_id="P2", patient_name="Other^Person")
    assert load(export, identity=Identity(patient_id="P2")).identity.patient_name == "Müller^Jörg"
    assert load(export, identity=other).identity == other
    assert OTHER_NAME in load(export, identity=other).notes
    assert OTHER_NAME not in load(export, identity=other, identity_confirmed=True).notes


def test_a_person_can_assign_an_unidentified_waveform_but_not_an_identified_one(export, waveform, tmp_path):
    write_waveform(load(export), tmp_path / "nobody.dcm")
    assigned = load(tmp_path / "nobody.dcm", identity=PATIENT, identity_confirmed=True)
    assert (assigned.identity, assigned.parts) == (PATIENT, ())
    with pytest.raises(Refusal, match="contradicts"):
        load(waveform, identity=Identity(patient_id="P2"), identity_confirmed=True)


@pytest.mark.parametrize(
    ("field", "value", "cause"),
    [
        ("patient_id", "p1", "patient ID is 'P1', which contradicts"),
        ("issuer", "OTHER", "issuer is 'HOSP'"),
        ("study_uid", "1.2.4", "study UID is '1.2.3'"),
        ("accession", "A2", "accession number is 'A1'"),
        ("patient_name", "Other^Person", "another patient"),
    ],
)
def test_identity_that_contradicts_the_file(waveform, field, value, cause):
    with pytest.raises(Refusal, match=cause):
        load(waveform, identity=Identity(**{field: value}))


@pytest.mark.parametrize(
    ("field", "value", "cause"),
    [
        ("patient_id", "a\\b", "backslash"),
        ("issuer", "a\nb", "control character"),
        ("patient_id", "1" * 65, "limit of 64"),
        ("accession", "1" * 17, "limit of 16"),
        ("patient_name", "a^b^c^d^e^f", "too many parts"),
        ("study_uid", "1.02.3", "not valid"),
        ("study_uid", "1." + "2" * 63, "not valid"),
    ],
)
def test_a_typed_identity_that_dicom_cannot_hold(field, value, cause):
    with pytest.raises(Refusal, match=cause):
        check_identity(Identity(**{field: value}))


def test_other_refusals(export, waveform):
    request = Request((waveform,))
    for changed, cause in [
        ({"rate_hz": 50}, "own rate is 20 Hz"),
        ({"rate_hz": float("nan")}, "own rate is 20 Hz"),
        ({"catheter": "solid-state-36"}, "has 36 sensors"),
        ({"catheter": "nope"}, "unknown catheter"),
        ({"sources": (export, waveform)}, "one text export"),
        ({"sources": (export.parent,)}, "a folder"),
        ({"sources": (export.parent / "absent",)}, "does not exist"),
        ({"sources": (Path(get_testdata_file("waveform_ecg.dcm")),)}, "ECG"),
    ]:
        with pytest.raises(Refusal, match=cause):
            load_recording(replace(request, **changed), AnalysisSettings())
