"""The watched folder, matched against DCMTK's worklist server and Orthanc."""

import json
import os
from dataclasses import replace

import pytest

from dicom_bridge.sender import store_files
from manometry.errors import Refusal
from manometry.exports import write_laborie, write_manoview
from manometry.identity import Identity
from tests.peers import HOST, Orthanc, Worklist, free_port, wait_for
from tests.service import jobs_of, make_due, open_store, patient, short_recording, states, waveform
from worker import actions
from worker.intake.matching import chosen_match, match_waiting_jobs
from worker.intake.watcher import Watcher
from worker.status import read_status
from worker.store.ledger import move
from worker.store.schema import Job
from worker.store.states import Move


@pytest.fixture(scope="module")
def peers(tmp_path_factory):
    folder = tmp_path_factory.mktemp("peers")
    with Worklist(folder) as worklist, Orthanc(folder) as orthanc:
        worklist.add("A1", "P1", "Müller^Jörg", "1.2.3.1")
        worklist.add("A2", "P2", "Other^Olga", "1.2.3.2")
        worklist.add("TWICE", "P3", "First^Fay", "1.2.3.3")
        worklist.add("TWICE", "P4", "Second^Sam", "1.2.3.4")
        store_files([waveform(folder, patient(7))], orthanc.peer, "DEGLUT")
        yield {"worklist": worklist.settings, "archive": orthanc.settings}


class Site:
    def __init__(self, folder, tables, **keys):
        self.exports = folder / "exports"
        self.exports.mkdir()
        self.store = open_store(folder, **tables, folders=[{"path": self.exports, "quiet_s": 0} | keys])
        self.watcher = Watcher(self.store, self.store.settings.folders[0])

    def export(self, name, seed=1, patient_name=None):
        if patient_name is None:
            write_manoview(short_recording(seed), self.exports / name)
        else:
            write_laborie(
                replace(short_recording(seed), identity=Identity(patient_name=patient_name)), self.exports / name
            )
        return self.exports / name

    def write(self, name, text):
        (self.exports / name).write_text(text)

    def look(self):
        self.watcher.poll()
        match_waiting_jobs(self.store)
        return [(job.state, job.case.patient_id) for job in jobs_of(self.store)]

    def roles(self, index=-1):
        return sorted(file.role for file in jobs_of(self.store)[index].case.files if not file.replaced)

    @property
    def cause(self):
        return jobs_of(self.store)[-1].cause


@pytest.fixture
def site(tmp_path, peers):
    return Site(tmp_path, peers)


def test_an_export_and_its_notes_are_matched_once_and_left_in_place(site):
    site.export("A1.TXT")
    for name in ("A1.diary.csv", "a1_History.txt", "A1 corrections.toml", "A2.diary.csv", "A1.pdf", "~$A1.txt"):
        site.write(name, "text")
    before = sorted(site.exports.iterdir())
    assert site.look() == site.look() == [("queued", "P1")]
    assert jobs_of(site.store)[0].case.identity.study_uid == "1.2.3.1"
    assert site.roles() == ["corrections", "diary", "history", "source"]
    assert sorted(site.exports.iterdir()) == before
    assert read_status(site.store).folders[0].detail == "exports: 1, other entries ignored: 2"
    assert "A1" not in " ".join(path.name for path in site.store.folder.root.rglob("*"))


def test_the_archive_is_asked_when_the_worklist_has_no_such_order(site):
    site.export("ACC00007.txt")
    assert site.look() == [("queued", "PID00007")]


def test_the_site_says_where_in_a_name_the_number_is(tmp_path, peers):
    site = Site(tmp_path, peers, accession_pattern=r"[^_]+_([^_]+)_.*")
    site.export("Mueller_A1_2026-03-14.txt")
    site.export("A2.txt", seed=2)
    assert site.look() == [("queued", "P1"), ("held", "")]
    assert "accession_pattern" in site.cause


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("day.json", '{"AccessionNumber": "A1", "PatientID": "P1", "start": "2026-03-14 08:30", "system": "Laborie"}'),
        ("day.txt.toml", 'accession = "A1"\r\nstart = 2026-03-14T08:30:00\r\nsystem = "laborie"\r\nissuer = ""'),
    ],
)
def test_a_sidecar_gives_the_number_and_options(site, name, text):
    site.export("day.txt")
    site.write(name, text)
    assert site.look() == [("queued", "P1")]
    assert jobs_of(site.store)[0].case.options == {"start": "2026-03-14T08:30:00", "system": "laborie"}


@pytest.mark.parametrize(
    ("name", "patient_name", "sidecar", "cause"),
    [
        ("A9.txt", None, None, "no order or study"),
        ("Müller Jörg.csv", "Müller^Jörg", None, "no order or study"),
        ("A*.txt", None, None, "no accession number"),
        ("TWICE.txt", None, None, "2 studies"),
        ("A1.csv", "Other^Olga", None, "the file names 'Other^Olga'"),
        ("A1.txt", None, '{"patient_id": "P2"}', "the sidecar has the patient ID 'P2'"),
        ("A1.txt", None, '{"accession": "A2"}', "but its sidecar has 'A2'"),
        ("A1.txt", None, '{"cathetre": "x"}', "unknown key"),
        ("A1.txt", None, "{", "not valid JSON"),
    ],
)
def test_any_doubt_waits_for_a_person(site, name, patient_name, sidecar, cause):
    site.export(name, patient_name=patient_name)
    if sidecar:
        site.write("A1.json", sidecar)
    assert site.look() == [("held", "")]
    assert cause in site.cause


def test_a_name_spelt_another_way_is_no_contradiction(site):
    site.export("A1.csv", patient_name="MUELLER^Joerg")
    assert site.look() == [("queued", "P1")]


def test_assigning_against_the_files_own_name_takes_an_overrule(site):
    site.export("A1.csv", patient_name="Other^Olga")
    site.look()
    match = chosen_match(site.store.settings, Identity(accession="A1"))
    with pytest.raises(Refusal, match="--overrule"):
        actions.assign(site.store, 1, match, "anna")
    assert "Müller, Jörg" in actions.assign(site.store, 1, match, "anna", overrule=True)
    assert site.look() == [("queued", "P1")]
    with pytest.raises(Refusal, match="only a job that waits"):
        actions.assign(site.store, 1, patient(2), "anna", overrule=True)


def test_what_a_person_types_must_fit_the_order(site):
    settings = site.store.settings
    assert chosen_match(settings, Identity(accession="TWICE", patient_id="P4")).study_uid == "1.2.3.4"
    assert chosen_match(settings, Identity(accession="NONE", patient_id="P9")).patient_id == "P9"
    for typed in (
        {"accession": "TWICE"},
        {"accession": "A1", "patient_id": "P2"},
        {"accession": "A1", "patient_name": "X^Yy"},
    ):
        with pytest.raises(Refusal, match="accession number"):
            chosen_match(settings, Identity(**typed))


def test_a_worklist_that_is_down_is_not_taken_for_no_match(tmp_path, peers):
    site = Site(tmp_path, peers | {"worklist": {"ae_title": "WORKLIST", "host": HOST, "port": free_port()}})
    site.export("A1.txt")
    assert site.look() == [("matching", "")]
    assert "cannot be reached" in site.cause
    mended = open_store(tmp_path, **peers, folders=[{"path": site.exports}])
    make_due(mended, Job)
    match_waiting_jobs(mended)
    assert states(mended) == ["queued"]


def test_a_file_is_taken_only_once_it_has_been_quiet(tmp_path, peers):
    site = Site(tmp_path, peers, quiet_s=0.5)
    path = site.export("A1.txt")
    whole = path.read_bytes()
    for size in (1000, 50_000, len(whole)):
        path.write_bytes(whole[:size])
        os.utime(path, (0, 0))  # A share's clock, or a copy that keeps the old time.
        assert site.look() == []
    wait_for(site.look)
    assert jobs_of(site.store)[0].case.files[0].size_bytes == len(whole)


def test_a_copy_that_is_not_yet_filled_a_link_and_an_empty_file_are_left(site, tmp_path):
    path = site.export("A1.txt")
    (site.exports / "A2.txt").symlink_to(waveform(tmp_path))
    site.write("A3.txt", "")
    path.write_bytes(path.read_bytes()[:5000] + bytes(5000))
    assert site.look() == []


def test_an_export_that_grows_after_a_long_pause_stays_one_recording(site):
    path = site.export("A1.txt")
    whole = path.read_bytes()
    path.write_bytes(whole[:50_000])
    site.look()
    path.write_bytes(whole)
    assert site.look() == [("queued", "P1")]
    assert [file.size_bytes for file in jobs_of(site.store)[0].case.current("source")] == [len(whole)]


def test_a_name_used_again_inherits_neither_patient_nor_diary(site):
    site.export("export.txt")
    site.write("export.json", json.dumps({"accession": "A1"}))
    site.write("export.diary.csv", "the first patient's")
    site.look()
    site.export("export.txt", seed=2)
    assert site.look() == [("queued", "P1"), ("held", "")]
    assert site.roles() == ["source"]
    site.write("export.json", json.dumps({"accession": "A2"}) + "\n")
    assert site.look() == [("queued", "P1"), ("queued", "P2")]
    assert site.roles() == ["sidecar", "source"]


def test_a_new_sidecar_never_moves_an_old_export_to_its_patient(site):
    site.export("export.txt")
    site.write("export.json", '{"accession": "A1"}')
    site.look()
    site.write("export.json", '{"accession": "A2"}\n')
    site.write("export.diary.csv", "the second patient's")
    assert site.look() == [("queued", "P1"), ("held", "")]
    assert site.roles(0) == ["sidecar", "source"]


@pytest.mark.parametrize(("stem", "used"), [("A1", True), ("export", False)])
def test_a_diary_after_the_report_is_used_only_if_its_name_says_whose_it_is(site, stem, used):
    site.export(f"{stem}.txt")
    site.write(f"{stem}.json", '{"accession": "A1"}')
    site.look()
    with site.store.write() as db:
        for how in (Move.CLAIM, Move.REPORT):
            move(db, db.get(Job, 1), how)
    site.write(f"{stem}.diary.csv", "text")
    assert len(site.look()) == 1 + used
    assert ("diary" in site.roles()) == used == ("was not used" not in site.cause)


def test_a_second_copy_gives_no_second_report_but_brings_its_diary(site):
    site.export("A1.txt")
    site.look()
    site.export("A1.csv")
    site.write("A1.csv.diary.csv", "text")
    assert site.look() == [("queued", "P1"), ("dismissed", "P1")]
    assert site.roles(0) == ["diary", "source"]


def test_the_same_export_under_another_patients_number_waits(site):
    site.export("A1.txt")
    site.look()
    site.export("A2.txt")
    assert site.look() == [("queued", "P1"), ("held", "")]
    assert "another patient" in site.cause


def test_a_dicom_file_in_the_folder_brings_its_own_patient(site):
    waveform(site.exports, patient(5))
    assert site.look() == [("settling", "PID00005")]


def test_a_share_that_is_gone_or_a_file_too_large_shows_as_a_problem(tmp_path, peers):
    site = Site(tmp_path, peers, max_size_mb=0.01)
    path = site.export("Zyxwright.txt")
    assert site.look() == []
    assert "Folder exports: 1 not taken: larger than max_size_mb, 0.01." in read_status(site.store).problems
    path.unlink()
    site.exports.rmdir()
    site.look()
    assert "Folder exports: cannot be read: No such file or directory." in read_status(site.store).problems


@pytest.mark.parametrize("name", ["export.csv", "Export.txt"])
def test_a_namesake_does_not_inherit_the_last_patients_sidecar_or_history(site, name):
    site.export("export.txt")
    site.write("export.json", json.dumps({"accession": "A1"}))
    site.write("export.history.txt", "foregut surgery: yes")
    assert site.look() == [("queued", "P1")]
    site.export(name, seed=2)
    assert site.look() == [("queued", "P1"), ("held", "")]
    assert site.roles() == ["source"]


def test_a_hold_for_a_reused_name_takes_no_later_note_and_no_retry(site):
    site.export("A1.txt")
    site.look()
    site.export("A1.txt", seed=2)
    assert site.look()[-1] == ("held", "")
    site.write("A1.history.txt", "foregut surgery: yes")
    site.look()
    assert site.roles() == ["source"] and "not used" in site.cause
    with pytest.raises(Refusal, match="assign it"):
        actions.retry(site.store, 2, "it")


def test_a_later_note_does_not_revive_a_dismissed_job(site):
    site.export("A1.txt")
    site.look()
    with site.store.write() as db:
        db.get_one(Job, 1).folder = "outputs/1"
    actions.dismiss(site.store, 1, "it")
    site.write("A1.history.txt", "opioids: no")
    assert [state for state, _ in site.look()] == ["dismissed", "held"]
