"""One study, open for reading. Its annotations stay in memory, so that an edit repeats only what it changes."""

import logging
import math
import secrets
import threading
import time
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from datetime import datetime

from dicom_bridge.waveform.reader import read_waveform
from manometry.messages import Message
from manometry.model.annotations import Annotations
from manometry.model.errors import Refusal
from manometry.model.recording import Recording
from manometry.model.results.analysis import Analysis
from manometry.model.review import Review
from worker.pipeline.analyse import Analyser
from worker.pipeline.load import is_dicom, load_recording
from worker.pipeline.notes import Notes, analyse_with_what_fits, read_notes
from worker.pipeline.request import Request
from worker.pipeline.review import with_review
from worker.review.pressure import PressureSource
from worker.review.review_store import ReviewStatus, ReviewStore, Unavailable
from worker.store.folder import remove

log = logging.getLogger(__name__)

HEAVY = threading.Semaphore()
"""One whole analysis at a time, so that readers leave the other cores to the queues."""


@dataclass(frozen=True)
class Result:
    work: Review
    analysis: Analysis
    pressure: PressureSource
    annotations: Annotations | None = None
    filed: Notes = field(default_factory=Notes)
    """What the study's own files say, without the reader's work. The stored draft has neither of these two."""
    unfit: str = ""
    """Why the saved edits cannot be applied. The analysis is then without them."""
    name: str = field(init=False, default_factory=lambda: secrets.token_hex(6))


class _Engine:
    def __init__(self, reviews: ReviewStore, request: Request, start: datetime | None, stored: Analysis | None) -> None:
        """The earlier visits are those of the `stored` report, so that opening a study does not ask the archive."""
        self.start, self._settings, self._stored = start, reviews.settings.analysis, stored
        request = replace(request, start=start or request.start)
        self._recording = load_recording(request, self._settings)
        self.waveforms = [*filter(is_dicom, request.sources)]
        """They are opened for each read, whereas a text export has been copied."""
        notes = read_notes(request, self._recording, self._settings)
        self._analyser = Analyser(
            self._recording, self._settings, notes, request.annotations, vouched_for=request.vouched_for
        )
        if stored and request.annotations and not request.remarks:  # A remark says that they were found later.
            self._analyser.reuse(stored)
        self.draft, self._notes = analyse_with_what_fits(request, self._recording, self._settings, notes, self._draft)
        self._pressure: PressureSource | None = None

    def _draft(self, notes: Notes) -> Analysis:
        return (
            self._analyser.for_viewer(notes, self._stored) if self._stored else self._analyser.analysed(notes).analysis
        )

    def _with(self, work: Review) -> Notes:
        return with_review(self._notes, work, self._recording, self._settings)

    def result(self, work: Review) -> Result:
        notes = self._with(work)
        unedited = notes == self._notes and not self._pressure
        analysis = self.draft if unedited else self._analyser.for_viewer(notes, self.draft)
        analysis = analysis.model_copy(update={"prior_search": self._stored and self._stored.prior_search})
        signal = self._analyser.study.signal
        if not self._pressure or self._pressure.coarse is not signal.coarse:
            self._pressure = PressureSource(signal.recording, signal.coarse)
        return Result(work, analysis, self._pressure, self._analyser.study.annotations, self._notes)

    def take_priors(self, report: Analysis) -> None:
        self._stored, self.draft = report, self.draft.model_copy(update={"comparison": report.comparison})

    def annotations_with(self, work: Review) -> Annotations:
        """With all that the command line needs to make the report again."""
        return self._analyser.analysed(self._with(work)).annotations


def _priors(analysis: Analysis) -> list[str]:
    return [prior.visit.fingerprint for prior in analysis.comparison.priors] if analysis.comparison else []


class Session:
    """It shows the stored draft at once, and takes edits when its own analysis is ready."""

    def __init__(self, reviews: ReviewStore, status: ReviewStatus) -> None:
        self.reviews, self.inputs = reviews, status.inputs
        self.lock = threading.RLock()
        self.progress, self.failure = "opening", ""
        self._engine: _Engine | None = None
        self._ready = threading.Event()
        self._last = self._stored()
        self._report = self._last.analysis if self._last else None
        self._started, self.settled_at = threading.Lock(), math.inf

    def _stored(self) -> Result | None:
        if not (draft := self.reviews.draft()):
            return None
        analysis, waveforms = draft
        recording: Recording | None = read_waveform(waveforms) if waveforms else None
        if recording and analysis.quality.turned_over:
            recording = recording.turned_over()
        return Result(Review(), analysis, PressureSource(recording, None, analysis))

    def warm_up(self) -> None:
        """In the background, and only once."""
        if self._started.acquire(blocking=False):
            threading.Thread(target=self._warm_up, daemon=True).start()

    def _warm_up(self) -> None:
        try:
            self._engine = self._opened(self.reviews.saved().work.start)
        except Refusal as refusal:
            self.failure = refusal.message
        except Exception:
            log.exception("a study could not be opened")
            self.failure = Message("reading-not-opened")
        self.settled_at = time.monotonic()
        self._ready.set()

    def _opened(self, start: datetime | None) -> _Engine:
        folder = self.reviews.scratch()
        try:
            request = self.reviews.prepare(folder, self._note, for_report=False).request
            with nullcontext() if request.annotations else HEAVY:
                self._note("analysing")
                return _Engine(self.reviews, request, start, self._report)
        finally:
            remove(folder)  # What was opened there stays readable.

    def _note(self, progress: str) -> None:
        self.progress = progress

    @property
    def ready(self) -> bool:
        return self._engine is not None

    @property
    def has_lost_its_files(self) -> bool:
        """As by retention. A new session fetches them back."""
        return bool(self._engine and not all(path.exists() for path in self._engine.waveforms))

    @property
    def shown(self) -> Result | None:
        """Without waiting for anything."""
        return self._last

    def engine(self) -> _Engine:
        self.warm_up()
        self._ready.wait()
        if not self._engine:
            raise Unavailable(self.failure)
        return self._engine

    def apply(self, work: Review) -> Result:
        """Raises a Refusal if the edits do not fit."""
        with self.lock:
            engine = self.engine()
            if work.start != engine.start:
                engine = self._engine = self._opened(work.start)
            if not (self._last and self._last.work == work and self._last.pressure.coarse and not self._last.unfit):
                self._last = engine.result(work)
            return self._last

    def take_priors(self, report: Analysis, work: Review) -> bool:
        """Go on with the earlier visits of this newer report. Return whether that changes the conclusion."""
        with self.lock:
            before, engine = self.apply(work).analysis, self.engine()
            if _priors(before) == _priors(report):
                return False
            self._report = report
            engine.take_priors(report)
            self._last = engine.result(work)
            return self._last.analysis.conclusion != before.conclusion

    def current(self, work: Review) -> Result:
        """For work that is saved already, and may have fitted an earlier detector or part."""
        with self.lock:
            if self._last and self._last.work == work and self._last.unfit:
                return self._last
            try:
                return self.apply(work)
            except Refusal as refusal:
                self._last = replace(self.engine().result(Review()), work=work, unfit=refusal.message)
                return self._last
