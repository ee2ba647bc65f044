"""`deglut simulate`, `deglut report` and the Python API, as their users run them."""

import csv
import json
import os
import subprocess
import sys

import pydicom
import pytest
from typer.testing import CliRunner

import deglut
from deglut.cli import build_app, main

pytestmark = pytest.mark.slow


def run(*arguments):
    return CliRunner().invoke(build_app(), list(map(str, arguments)), catch_exceptions=False).output


def process(*arguments):
    return subprocess.run([sys.executable, "-m", "deglut", *map(str, arguments)], capture_output=True, text=True)


@pytest.fixture(scope="module")
def export(tmp_path_factory):
    path = tmp_path_factory.mktemp("export") / "study.txt"
    run("simulate", "--out", path, "--pattern", "achalasia_2", "--rate", 20, "--seed", 2)
    return path


def test_the_command_starts_no_thread_that_keeps_it_from_forking(export, tmp_path, monkeypatch, three_cores):
    forks, fork = [], os.fork
    monkeypatch.setattr(os, "fork", lambda: forks.append(None) or fork())
    run("report", export, "--patient-id", "P1", "--out", tmp_path)
    assert len(forks) == 1


def test_the_real_recording_from_the_command_line(real_recording, tmp_path):
    result = process("report", real_recording, "--catheter", "CE4-0062", "--out", tmp_path)
    assert (result.returncode, result.stderr.strip()) == (0, "")
    assert sorted(path.name for path in tmp_path.iterdir()) == [
        "analysis.json",
        "annotations.json",
        "measurements.csv",
        "report.pdf",
        "swallows.csv",
    ]
    analysis = json.loads((tmp_path / "analysis.json").read_text())
    assert [swallow["onset_s"] for swallow in analysis["swallows"]] == pytest.approx([1.0, 10.6, 26.4, 30.8], abs=1)
    assert {"onset_s", "confidence", "cluster", "type", "dci", "irp", "dl_s", "break_cm"} <= analysis["swallows"][
        0
    ].keys()
    assert (analysis["format_version"], analysis["diagnosis"]["label"], analysis["comparison"]) == (1, None, None)


def test_a_simulated_export_is_diagnosed_from_its_own_markers(export, tmp_path):
    assert "Chicago v4.0: Achalasia type II." in run("report", export, "--out", tmp_path)
    with (
        export.with_suffix(".labels.csv").open() as labels,
        (tmp_path / "swallows.csv").open(encoding="utf-8-sig") as found,
    ):
        true_s, found_s = (
            [float(row["onset_s"]) for row in csv.DictReader(file) if row["step"] == "wet"] for file in (labels, found)
        )
    assert found_s == pytest.approx(true_s, abs=1)


def test_a_history_of_surgery_takes_the_label_away(export, tmp_path):
    (tmp_path / "history.txt").write_text("Foregut surgery: POEM 2024\n")
    assert deglut.report(export, tmp_path, history=tmp_path / "history.txt").diagnosis.label is None


def test_a_corrected_report_names_the_one_it_replaces(export, tmp_path):
    def report_of(name):
        return next(d for d in map(pydicom.dcmread, (tmp_path / name / "dicom").iterdir()) if d.Modality == "SR")

    def predecessor(report):
        return (
            report.PredecessorDocumentsSequence[0]
            .ReferencedSeriesSequence[0]
            .ReferencedSOPSequence[0]
            .ReferencedSOPInstanceUID
        )

    corrections = tmp_path / "corrections.txt"
    corrections.write_text("add swallow 50\n")
    common = ("report", export, "--patient-id", "P1", "--out")
    run(*common, tmp_path / "first")
    run(*common, tmp_path / "second", "--corrections", corrections)
    run(*common, tmp_path / "third", "--corrections", corrections, "--replaces", tmp_path / "second" / "analysis.json")
    first, second, third = map(report_of, ("first", "second", "third"))
    assert "PredecessorDocumentsSequence" not in second and predecessor(third) == second.SOPInstanceUID
    assert third.SeriesDescription.startswith("v2 draft")
    assert first.StudyInstanceUID == second.StudyInstanceUID == third.StudyInstanceUID

    before = {path: path.read_bytes() for path in (tmp_path / "first").rglob("*.*")}
    with pytest.raises(deglut.Refusal, match="another recording, patient or study"):
        run(
            "report",
            export,
            "--patient-id",
            "P2",
            "--out",
            tmp_path / "first",
            "--replaces",
            tmp_path / "second" / "analysis.json",
        )
    assert {path: path.read_bytes() for path in (tmp_path / "first").rglob("*.*")} == before


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("--catheter", "CE4-0062"), "has 22 sensors"),
        (("--clustering", "best"), "unknown clustering"),
        (("--replaces", __file__), "not an analysis file"),
    ],
)
def test_a_refusal_is_one_line_and_no_traceback(export, tmp_path, monkeypatch, capsys, arguments, cause):
    monkeypatch.setattr(sys, "argv", ["deglut", "report", str(export), "--out", str(tmp_path), *arguments])
    with pytest.raises(SystemExit, match=f"^deglut: .*{cause}.*$"):
        main()
    assert not capsys.readouterr().err.strip()


@pytest.mark.parametrize("arguments", [("--pattern", "odd"), ("--fault", "melted"), ("--hours", 100), ("--rare", 2)])
def test_simulate_refuses_what_it_cannot_make(tmp_path, arguments):
    with pytest.raises(deglut.Refusal, match=arguments[0]):
        run("simulate", "--out", tmp_path / "x.dcm", *arguments)
