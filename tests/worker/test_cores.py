"""No result depends on the number of cores."""

import os
from dataclasses import replace

import pytest
from pydicom import dcmread

from dicom_bridge.waveform.writer import write_waveform
from manometry.cores import ahead, core_count
from manometry.model.settings import AnalysisSettings
from manometry.simulation import Conditions, simulate_day
from reporting.settings import ReportSettings
from tests.service import START, patient
from worker.pipeline.request import Request
from worker.pipeline.run import run


@pytest.mark.slow
def test_one_core_and_three_give_the_same_report(tmp_path, monkeypatch, three_cores):
    recording = simulate_day(4, 1.5, Conditions(rate_hz=20, probe="perfused"), rare=2, crowding=4).recording
    write_waveform(replace(recording, identity=patient(), start=START), path := tmp_path / "day.dcm")

    def report(cores):
        monkeypatch.setenv("OMP_NUM_THREADS", str(cores))
        analysis, outputs = run(
            Request((path,)), AnalysisSettings(), ReportSettings(language="de"), out := tmp_path / str(cores)
        )
        coded = dcmread(out / "dicom/report-sr.dcm")
        pictures = {dcmread(each).SOPInstanceUID for each in out.glob("dicom/*") if not each.stem.startswith("report")}
        series = coded.CurrentRequestedProcedureEvidenceSequence[0].ReferencedSeriesSequence[-1]
        assert {each.ReferencedSOPInstanceUID for each in series.ReferencedSOPSequence} == pictures
        return (
            analysis.model_dump(exclude={"provenance": {"edition"}}),
            (out / "swallows.csv").read_text(),
            (out / "annotations.json").read_text(),
            coded.ContentSequence,
            [path.name for path in outputs.dicom],
        )

    forks, fork = [], os.fork
    monkeypatch.setattr(os, "fork", lambda: forks.append(None) or fork())
    alone = report(1)
    assert not forks and len(alone[0]["swallows"]) > 160
    assert report(3) == alone
    assert len(forks) >= 3, "for finding, for measuring and for writing"


@pytest.mark.parametrize("cores", [1, 3])
def test_results_that_are_made_ahead_keep_their_order(monkeypatch, cores):
    monkeypatch.setenv("OMP_NUM_THREADS", str(cores))
    assert core_count() == cores
    assert [list(ahead(str, range(count))) for count in range(9)] == [list(map(str, range(n))) for n in range(9)]
