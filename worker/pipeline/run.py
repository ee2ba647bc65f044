"""The main job: files in, a report out."""

import gc
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cache, partial
from importlib import import_module
from pathlib import Path

from threadpoolctl import ThreadpoolController

from manometry.cores import threads
from manometry.model.errors import Refusal
from manometry.model.recording import check_analysable
from manometry.model.results.analysis import Analysis
from manometry.model.settings import AnalysisSettings
from reporting.settings import ReportSettings
from worker.pipeline.analyse import Analyser
from worker.pipeline.fingerprints import appearance
from worker.pipeline.load import as_before, load_recording
from worker.pipeline.notes import analyse_with_what_fits, corrections_used, read_notes
from worker.pipeline.priors import read_priors, with_priors
from worker.pipeline.request import Found, Outputs, Progress, Request
from worker.pipeline.review import reviewed, with_status
from worker.pipeline.write import with_waveform, write

_thread_pools = cache(ThreadpoolController)


def warm_up(settings: AnalysisSettings) -> str:
    """Load the model and the libraries, and name the device that the model runs on."""
    from ml.gpu import device_in_words
    from worker.pipeline.annotate import detector_for

    import_module("reporting.dicom.reports")
    detector_for(settings)
    return device_in_words()


@contextmanager
def _set_for_speed() -> Iterator[None]:
    """Looking for cycles would take a sixth of a crowded day's analysis, and free little.

    After each matrix product, the threads of BLAS would spin on the cores that our own work needs.
    """
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        with _thread_pools().limit(limits=1, user_api="blas"):
            yield
    finally:
        if was_collecting:
            gc.enable()


@_set_for_speed()
def run(
    request: Request,
    settings: AnalysisSettings,
    report: ReportSettings,
    out: Path,
    progress: Progress = lambda stage: None,
    earlier: Analysis | None = None,
) -> tuple[Analysis, Outputs]:
    """`earlier` is the report that this one replaces."""
    progress("reading")
    if request.review and request.review.start:
        request = replace(request, start=request.review.start)
    if request.picture:
        from worker.pipeline.screenshot import measure

        return measure(request, settings, report, out, progress)
    request, settings = as_before(request, settings)
    recording = load_recording(request, settings)
    check_analysable(recording)
    notes = read_notes(request, recording, settings)
    priors = read_priors(request.priors, recording)
    out.mkdir(parents=True, exist_ok=True)

    # The new waveform stays aside until the analysis has succeeded, so a refusal leaves an earlier report whole.
    with tempfile.TemporaryDirectory(dir=out, prefix=".partial-") as aside, threads(1) as pool:
        waveform, (recording, planned) = Path(aside) / "waveform.dcm", with_waveform(recording)
        written = pool.submit(planned.write, waveform) if planned else None
        same = earlier and (earlier.provenance.recording_digest, earlier.identity) == (
            recording.digest,
            recording.identity,
        )
        if earlier and not same:
            raise Refusal("the report to be replaced is of another recording, patient or study")
        if earlier:
            request = replace(
                request, replaces=earlier.provenance.fingerprint, number=earlier.provenance.edition.number + 1
            )
        analyser = Analyser(recording, settings, notes, request.annotations, progress, vouched_for=request.vouched_for)
        analyse_with = partial(analyser.analysed, replaces=request.replaces, other_inputs=appearance(report))
        result, notes = analyse_with_what_fits(request, recording, settings, notes, analyse_with)
        onsets_s = {edit.number: edit.at_s or 0 for edit in result.annotations.edits.swallows}
        if request.review:
            result = reviewed(request, recording, settings, notes, analyse_with)

        progress("writing the report")
        found = request.search() if request.search else Found()
        analysis = with_priors(result.analysis, priors, found)
        analysis = with_status(analysis, request, report.site_name, settings.timezone)
        if written:
            written.result()
        annotations = result.annotations
        if request.signing:  # So that a rerun from them states the signer's result too.
            edits = annotations.edits.model_copy(update={"reading": request.signing.reading})
            annotations = annotations.model_copy(update={"edits": edits})
        return analysis, replace(
            write(analysis, annotations, report, out, waveform),
            corrections=corrections_used(request, notes),
            onsets_s=onsets_s,
            has_exact_waveform=bool(planned and planned.is_exact),
        )
