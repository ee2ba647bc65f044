"""Where signing, withdrawal, late input, priors and restores cross: against Orthanc and an HL7 listener."""

import os
import re
import shutil
import subprocess
import sys
from contextlib import suppress
from io import BytesIO

import pytest
from sqlalchemy import true

from dicom_bridge.objects.uids import derived_uid
from manometry.model.corrections import Corrections
from manometry.model.errors import Refusal
from manometry.model.recording import Marker
from manometry.readers.exports import read_export
from tests.commands import run_deglut
from tests.export_folder import Site, export_bytes
from tests.health_record import HealthRecord
from tests.hospital import edit, history, last_report, modify_study, move_study, opened, series_of, sign
from tests.peers import Orthanc, http
from tests.scripted_archive import ScriptedArchive
from tests.service import (
    DURATION_S,
    START,
    arrive,
    jobs_of,
    open_store,
    patient,
    states,
    waveform,
    work_off,
    write_settings,
)
from worker.filing.notes import Options
from worker.jobs import actions, assignment
from worker.jobs.reruns import rerun
from worker.jobs.restore import hold_unfinished
from worker.jobs.withdrawal import withdraw
from worker.pipeline import load
from worker.queues.retention import apply_retention
from worker.review.reading_list import list_studies
from worker.review.review_store import Conflict, NoSuchStudy
from worker.review.service_store import ServiceReviewStore
from worker.store.schema import Job

YEAR_S = 365 * 86400
ANN = patient(1, patient_name="Adams^Ann", birth_date="19500101")
BO = patient(2, patient_name="Brandt^Bo", birth_date="19600202")
ANN_LATER = ANN.model_copy(update={"study_uid": derived_uid("next visit"), "accession": "NEXT"})


@pytest.fixture(scope="module")
def one_orthanc(tmp_path_factory):
    with Orthanc(tmp_path_factory.mktemp("orthanc")) as server:
        yield server


@pytest.fixture
def orthanc(one_orthanc):
    for each in one_orthanc.get("/patients").json():
        http("DELETE", f"{one_orthanc.url}/patients/{each}")
    return one_orthanc


@pytest.fixture
def ehr():
    with HealthRecord() as listener:
        yield listener


@pytest.fixture
def store(orthanc, ehr, tmp_path):
    store = open_store(tmp_path, archive=orthanc.settings, ehr=ehr.settings)
    arrive(store, waveform(tmp_path, ANN))
    work_off(store)
    return store


def results(ehr):
    """Each message's patient, result number and status."""
    return [
        (ehr.segments("PID", at)[0][3].split("^")[0], ehr.segments("OBR", at)[0][3], ehr.segments("OBX", at)[0][11])
        for at in range(len(ehr.received))
    ]


def remove_by_retention(store):
    with store.write() as db:
        for job in jobs_of(store):
            db.get(Job, job.id).changed_at = 0
    apply_retention(store)


def reading_list(store):
    with store.read() as db:
        return [each.status for signed in (False, True) for each in list_studies(db, true(), signed=signed)]


def test_what_was_typed_stays_with_its_patient_until_a_person_carries_it_over(store, orthanc, ehr, tmp_path):
    diary = {"diary": ("diary.csv", BytesIO(b"time,event\n08:30:20,heartburn\n"))}
    rerun(store, 1, "it", history("indication: Ann's cough") | diary, Options())
    work_off(store)
    sign(store, "For Ann", corrections=Corrections(added_s=(33.0,)))
    work_off(store)
    withdraw(store, 1, "it is Bo's", "it")
    said = assignment.assign(store, 5, BO, "it", overrule=True)
    assert "Left with the first patient: diary, history, edits in the viewer" in said
    refiled, _ = last_report(store)
    assert (refiled.history, refiled.diary.symptoms, refiled.provenance.corrections) == (None, (), ())
    assert not any(b"Adams" in each or b"cough" in each for each in orthanc.files(PatientID=BO.patient_id))
    config = write_settings(tmp_path, archive=orthanc.settings, ehr=ehr.settings)
    assert "Adams" not in run_deglut("jobs", "show", 5, "--config", config).partition("\n\n")[0]
    assert "Brandt" not in run_deglut("jobs", "show", 3, "--config", config)

    assert "diary, history, edits" in run_deglut("jobs", "carry-over", 5, "--config", config)
    assert last_report(store)[0].history.indication == "Ann's cough"
    with opened(store, 2) as study:
        result = study.analysed()
    assert result.work.corrections.added_s == (33.0,) and not result.work.reading.recommendation


def test_after_a_swap_is_repaired_the_right_report_opens_first(store, orthanc, tmp_path):
    arrive(store, waveform(tmp_path, BO, seed=2))
    work_off(store)
    for job in (1, 2):
        withdraw(store, job, "swapped", "it")
    work_off(store)
    assignment.assign(store, 4, BO, "it", overrule=True)
    assignment.assign(store, 6, ANN, "it", overrule=True)
    work_off(store)
    for each in (ANN, BO):
        right, withdrawal, wrong = series_of(orthanc, StudyInstanceUID=each.study_uid)
        assert right.startswith("v2 draft") and withdrawal.startswith("WITHDRAWN") and wrong.startswith("v1 draft")


def test_a_study_that_the_archive_moves_is_withdrawn_for_one_and_new_for_the_other(store, orthanc, ehr):
    sign(store, "For Ann", history={"indication": "Ann's cough"})
    work_off(store)
    move_study(orthanc, ANN.study_uid, PatientID=BO.patient_id, PatientName="Brandt^Bo", PatientBirthDate="19600202")
    rerun(store, 1, "it", {}, Options())
    work_off(store)
    draft, text = last_report(store)
    assert draft.identity.patient_id == BO.patient_id and "Ann" not in text and not draft.signature
    sign(store, "For Bo", case_id=2)
    work_off(store)
    assert [(who, status) for who, _, status in results(ehr)] == [
        (ANN.patient_id, "F"),
        (ANN.patient_id, "W"),
        (BO.patient_id, "F"),
    ]
    assert "Adams" not in ehr.received[-1] and "For Ann" not in ehr.received[-1]


def test_a_late_note_on_a_signed_study_waits_as_an_amendment(store, orthanc, ehr):
    sign(store, "First", history={"opioids": False})
    work_off(store)
    before = series_of(orthanc)
    rerun(store, 1, "it", history("opioids: yes"), Options())
    amendment, _ = last_report(store)
    assert series_of(orthanc) == before and len(ehr.received) == 1 and reading_list(store) == ["amendment"]
    assert any("opioids" in each.lower() for each in amendment.review)
    sign(store, "Second")
    work_off(store)
    assert [each[:8] for each in series_of(orthanc)] == ["Final v3", "Final v2", "v1 draft"]
    assert results(ehr)[-1][2] == "C" and reading_list(store) == ["signed"]


def test_a_dismissed_signed_job_is_still_the_prior_and_a_withdrawn_one_is_not(store, orthanc, ehr, tmp_path):
    ehr.answers.append("AE")
    sign(store, "Signed")
    signed, _ = last_report(store)
    assert "still stands" in actions.dismiss(store, 2, "it")
    arrive(store, waveform(tmp_path, ANN_LATER, seed=2, after_s=YEAR_S))
    [prior] = last_report(store)[0].comparison.priors
    assert prior.visit.fingerprint == signed.provenance.fingerprint

    with opened(store) as study:
        withdraw(store, 2, "misfiled", "it")
        with pytest.raises(NoSuchStudy):
            study.shown()
    withdrawal = next(job for job in jobs_of(store) if job.report and job.report.kind == "withdrawal")
    with pytest.raises(Refusal, match="still being sent"):
        actions.dismiss(store, withdrawal.id, "it")
    work_off(store)
    renewed = [job for job in jobs_of(store) if job.case.identity.accession == "NEXT"][-1]
    assert renewed.report.number == 2 and renewed.report.summary.priors == ()
    assert series_of(orthanc, StudyInstanceUID=ANN.study_uid)[0].startswith("WITHDRAWN")


def test_the_same_samples_get_no_second_report_and_a_second_recording_gets_its_own_result(store, ehr, tmp_path):
    sign(store, "First")
    arrive(store, waveform(tmp_path, ANN, markers=(Marker(at_s=5, text="cough"),)))
    work_off(store)
    work_off(store)
    assert reading_list(store) == ["amendment"] and len(ehr.received) == 1
    arrive(store, waveform(tmp_path, ANN, seed=2, after_s=3600))
    work_off(store)
    sign(store, "Second", case_id=jobs_of(store)[-1].case_id)
    work_off(store)
    assert [each[1:] for each in results(ehr)] == [(ANN.accession, "F"), (f"{ANN.accession}-2", "F")]


def test_an_older_database_learns_of_signatures_from_the_archive(store, orthanc, ehr, tmp_path):
    store.engine.dispose()
    shutil.copytree(store.folder.database, tmp_path / "backup")
    sign(store, "Remember me")
    work_off(store)
    store.engine.dispose()
    shutil.rmtree(store.folder.database)
    shutil.copytree(tmp_path / "backup", store.folder.database)
    assert reading_list(store) == ["unread"]
    hold_unfinished(store, "it")
    assert (
        reading_list(store) == ["signed"]
        and ServiceReviewStore(store, 1).saved().work.reading.recommendation == "Remember me"
    )
    rerun(store, 1, "it", history("opioids: no"), Options())
    work_off(store)
    assert len(series_of(orthanc)) == 2
    sign(store, "Amended")
    work_off(store)
    assert series_of(orthanc)[0].startswith("Final v3") and results(ehr)[-1][2] == "C"


def test_edits_keep_their_place_when_an_earlier_part_comes(store, tmp_path):
    with opened(store) as study:
        first = study.analysed().analysis.swallows[0].onset_s
    edit(store, corrections=Corrections(dropped_s=(first,), added_s=(33.0,)))
    arrive(store, waveform(tmp_path, ANN, seed=2, after_s=-DURATION_S))
    work_off(store)
    with opened(store) as study:
        onsets_s = [each.onset_s - DURATION_S for each in study.analysed().analysis.swallows]
    assert pytest.approx(33, abs=0.5) in onsets_s and pytest.approx(first, abs=0.5) not in onsets_s


READ_IN_A_NEW_PROCESS = """
import sys
from pathlib import Path
from tests.hospital import opened, sign
from tests.service import store_of
store = store_of(Path(sys.argv[1]))
with opened(store, 2) as study:
    assert study.analysed().analysis.swallows and not study.session.failure
sign(store, "Fetched back", case_id=2)
assert not {"torch", "worker.pipeline.annotate"} & set(sys.modules)
"""


def test_a_refiled_study_that_is_fetched_back_is_read_and_signed_without_the_detector(store, orthanc, ehr, tmp_path):
    withdraw(store, 1, "it is Bo's", "it")
    assignment.assign(store, 3, BO, "it", overrule=True)
    work_off(store)
    remove_by_retention(store)
    assert [path.name for path in store.folder.outputs.rglob("*.*")] == ["annotations.json"]
    config = write_settings(tmp_path, archive=orthanc.settings, ehr=ehr.settings)
    subprocess.run([sys.executable, "-c", READ_IN_A_NEW_PROCESS, config], check=True)
    assert last_report(store)[0].signature and results(ehr) == [(BO.patient_id, BO.accession, "F")]


@pytest.mark.parametrize(("cell", "is_exact"), [(b"-0.00", True), (b"0.012345", False)])
def test_an_export_is_read_from_its_exact_waveform_and_also_once_only_the_archive_has_it(
    orthanc, tmp_path, monkeypatch, cell, is_exact
):
    """Neither cell comes back from a waveform with the same bits."""
    site, parsed = Site(tmp_path, {"archive": orthanc.settings}), []
    text, count = re.subn(rb"(?<=\t) *0\.0\d\b", cell, export_bytes(tmp_path))
    site.write("study.txt", text)
    site.look()
    assignment.assign(store := site.store, 1, ANN, "test")
    draft, _ = last_report(store)
    monkeypatch.setattr(load, "read_export", lambda *own, **named: parsed.append(own) or read_export(*own, **named))
    with opened(store) as study:
        assert study.analysed().analysis.swallows == draft.swallows
    assert count and len(parsed) == (not is_exact)

    remove_by_retention(store)
    assert jobs_of(store)[0].case.purged_at
    sign(store, "Fetched back")
    signed, _ = last_report(store)
    assert signed.signature and signed.provenance.recording_digest == draft.provenance.recording_digest
    assert [each.dci for each in signed.swallows] == pytest.approx([each.dci for each in draft.swallows], abs=1)


def test_the_viewer_takes_neither_an_old_setting_nor_a_readers_start_from_an_exports_waveform(orthanc, tmp_path):
    site = Site(tmp_path, {"archive": orthanc.settings}, system="laborie")
    site.write("study.txt", export_bytes(tmp_path))
    site.look()
    assignment.assign(site.store, 1, ANN, "test")
    assert last_report(site.store)[0].source.system == "laborie"
    sign(site.store, "With a start", start=START)
    assert last_report(site.store)[0].source.start == START
    edit(site.store, start=None)
    with opened(site.store) as study:
        assert study.analysed().analysis.source.start is None
    with opened(Site(tmp_path, {"archive": orthanc.settings}, system="diversatek").store) as study:
        assert study.analysed().analysis.source.system == "diversatek"


def test_a_study_that_is_open_outlasts_retention(store):
    with opened(store) as study:
        before = study.analysed().pressure.tile(0, 0)
        remove_by_retention(store)
        assert jobs_of(store)[0].case.purged_at
        assert study.analysed().pressure.tile(0, 0) == before


def test_a_worker_forks_while_it_renews_its_lease(orthanc, tmp_path, monkeypatch, three_cores):
    forks, fork = [], os.fork
    monkeypatch.setattr(os, "fork", lambda: forks.append(None) or fork())
    store = open_store(tmp_path, archive=orthanc.settings)
    arrive(store, waveform(tmp_path, ANN))
    assert work_off(store) == ["delivered"] and len(forks) == 1


def test_a_new_detector_does_not_change_a_signed_study(store, monkeypatch):
    sign(store, "First")
    signed, _ = last_report(store)
    monkeypatch.delattr("worker.pipeline.annotate.annotate")
    rerun(store, 1, "it", history("opioids: no"), Options())
    assert [each.dci for each in last_report(store)[0].swallows] == [each.dci for each in signed.swallows]


def test_an_upload_that_does_not_fit_leaves_the_earlier_one_in_force(store):
    rerun(store, 1, "it", {"corrections": ("good.txt", BytesIO(b"add 33"))}, Options())
    good, _ = last_report(store)
    rerun(store, 1, "it", {"corrections": ("bad.txt", BytesIO(b"drop swallow 99"))}, Options())
    assert last_report(store)[0].provenance.corrections == good.provenance.corrections != ()
    assert "bad.txt was not used" in jobs_of(store)[-1].remark
    assert [file.name for file in jobs_of(store)[-1].case.current("corrections")] == ["good.txt"]


def test_another_data_folder_is_refused_beside_a_database_with_jobs(store, tmp_path):
    url = f"sqlite:///{store.folder.database / 'jobs.sqlite'}"
    (tmp_path / "typo").mkdir()
    with pytest.raises(Refusal, match="data_dir"):
        open_store(tmp_path / "typo", database_url=url)
    assert states(open_store(tmp_path, database_url=url)) == ["delivered"]


def test_the_health_record_gets_what_hl7_asks_for(orthanc, ehr, tmp_path):
    store = open_store(tmp_path, archive=orthanc.settings, ehr=ehr.settings | {"processing_id": "T"})
    arrive(store, waveform(tmp_path, patient(patient_name="=山田^太郎", issuer="DCM4CHEE.1A2B3C4D.null")))
    work_off(store)
    for recommendation in ("Repeat", ""):
        sign(store, recommendation)
        work_off(store)
    [header], [person] = ehr.segments("MSH"), ehr.segments("PID")
    assert (header[10], person[3], person[5]) == ("T", "PID00001^^^^MR", "山田^太郎^^^^^^I")
    assert [each[5] for each in ehr.segments("OBX") if each[3].startswith("121075^")] == ['""']
    assert '""' not in ehr.received[0]


def test_a_move_under_new_uids_gives_the_new_patient_no_signature_and_tells_each_destination(orthanc, ehr, tmp_path):
    with ScriptedArchive() as second:
        others = [second.settings | {"name": "second"}]
        store = open_store(tmp_path, archive=orthanc.settings, ehr=ehr.settings, destinations=others)
        arrive(store, waveform(tmp_path, ANN))
        work_off(store)
        sign(store, "For Ann")
        work_off(store)
        modify_study(orthanc, "patients", PatientID=BO.patient_id, PatientName="Brandt^Bo", PatientBirthDate="19600202")
        rerun(store, 1, "it", {}, Options())
        assert work_off(store)[-1] == "held"
        assignment.confirm(store, 3, "it")
        assert not last_report(store)[0].signature and reading_list(store) == ["unread"]
    assert [each[:9] for each in series_of(orthanc)[:2]] == ["v3 draft:", "WITHDRAWN"]
    told = [each for each in second.stored if each.SeriesDescription.startswith("WITHDRAWN") or each.Modality == "KO"]
    assert {(each.PatientID, each.Modality) for each in told} == {
        (ANN.patient_id, kind) for kind in ("OT", "DOC", "KO")
    }


def test_a_signed_report_joins_its_study_under_the_archives_new_uid(store, orthanc):
    modify_study(orthanc, "studies", StudyDescription="Manometry")
    with suppress(Conflict):  # The signer has to look again.
        sign(store, "First")
    sign(store, "Second")
    last_report(store)
    assert len(orthanc.get("/studies").json()) == 1 and series_of(orthanc)[0].startswith("Final")


def test_a_signed_report_that_only_the_archive_has_opens_before_its_neighbours_withdrawal(store, orthanc, tmp_path):
    sign(store, "First")
    work_off(store)
    remove_by_retention(store)
    arrive(store, waveform(tmp_path, ANN, seed=2, after_s=3600))
    work_off(store)
    withdraw(store, 3, "misfiled", "it")
    work_off(store)
    assert [each[:8] for each in series_of(orthanc)[:2]] == ["Final v2", "WITHDRAW"]
