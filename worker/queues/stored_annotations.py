"""The annotations that the service keeps with a report. They outlast retention, as a signature does."""

from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from multiprocessing import get_context
from pathlib import Path

from manometry.messages import Message
from manometry.model.annotations import ANNOTATIONS_FILE, Annotations
from manometry.model.settings import AnalysisSettings
from worker.filing.requests import recording_key
from worker.pipeline.request import Progress, Request
from worker.store.database import Store
from worker.store.folder import sync
from worker.store.schema import Case, Report
from worker.store.standing import standing_report, waiting_amendment


def annotated_reports(case: Case) -> list[Report]:
    """The report that stands, and the amendment that waits behind it. The one that a reader opens comes first."""
    standing = standing_report(case)
    return [report for report in (standing and waiting_amendment(standing), standing) if report and report.folder]


@dataclass(frozen=True)
class StoredAnnotations:
    """Where a case's annotations lie, for its recording as it is now."""

    own: Path | None
    found_later: Path | None
    """For a report that has none of its own, because release 0.3 or an earlier one made it."""

    @classmethod
    def of(cls, store: Store, case: Case) -> "StoredAnnotations":
        key, reports = recording_key(store.settings, case), annotated_reports(case)
        alike = [report for report in reports if report.inputs and report.inputs.recording == key]
        own = [path for report in alike if (path := store.folder.root / report.folder / ANNOTATIONS_FILE).exists()]
        later = [store.folder.root / report.folder / f"{key[:12]}-{ANNOTATIONS_FILE}" for report in reports]
        return cls(own[0] if own else None, later[0] if later else None)

    def load(self) -> Annotations | None:
        path = self.own or self.found_later
        return _as_found(path) if path and path.exists() else None

    def for_reading(self, request: Request, settings: AnalysisSettings, scratch: Path, progress: Progress) -> Request:
        """Where there are none, a short-lived process finds them, so that the monitor never loads the detector."""
        if not (annotations := self.load()):
            progress("analysing")
            with ProcessPoolExecutor(1, get_context("spawn")) as pool:
                pool.submit(_find, request, settings, found := scratch / ANNOTATIONS_FILE).result()
            annotations = _as_found(found)
            if self.found_later:
                self.found_later.parent.mkdir(mode=0o700, exist_ok=True)
                found.replace(self.found_later)
        remarks = () if self.own else (Message("annotations-found-later"),)
        return replace(request, annotations=annotations, vouched_for=True, remarks=remarks)


def _as_found(path: Path) -> Annotations:
    """Without the notes and edits of their report, since those come from the case as it is now."""
    return Annotations.load(path).as_found.model_copy(update={"inputs": None})


def _find(request: Request, settings: AnalysisSettings, path: Path) -> None:
    from worker.pipeline.analyse import Analyser
    from worker.pipeline.load import load_recording
    from worker.pipeline.notes import read_notes

    recording = load_recording(request, settings)
    found = Analyser(recording, settings, read_notes(request, recording, settings)).study.annotations
    path.write_bytes(found.as_file())
    sync(path)
