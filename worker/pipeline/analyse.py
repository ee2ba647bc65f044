"""From a Recording and its Notes to an Analysis, by way of its annotations."""

from dataclasses import dataclass
from datetime import date
from importlib.metadata import version

from manometry.annotate.edits.apply import apply_edits
from manometry.annotate.impedance.marks import mark_impedance
from manometry.annotate.study import AnnotatedSignal
from manometry.interpret.age import age_in_years
from manometry.interpret.analysis import interpret, with_plots
from manometry.interpret.impedance import with_impedance
from manometry.interpret.measurements import Measurements, measure_study
from manometry.messages import Message
from manometry.model.annotations import Annotations, ReportInputs
from manometry.model.errors import Refusal
from manometry.model.recording import Recording, check_analysable
from manometry.model.results.analysis import Analysis
from manometry.model.settings import AnalysisSettings
from manometry.signal.coarse import coarsen
from manometry.signal.repair import RepairedSignal
from worker.pipeline.fingerprints import corrections_told, provenance_of
from worker.pipeline.notes import Notes, diary_of
from worker.pipeline.priors import compared
from worker.pipeline.request import Progress

_DEFAULTS, _NO_NOTES = AnalysisSettings(), Notes()


@dataclass(frozen=True, eq=False)
class Analysed:
    analysis: Analysis
    annotations: Annotations
    """With the edits and the other inputs that the analysis includes."""


def analyse(recording: Recording, settings: AnalysisSettings = _DEFAULTS, notes: Notes = _NO_NOTES) -> Analysis:
    return Analyser(recording, settings, notes).analysed(notes).analysis


class Analyser:
    """Holds the annotations of one recording, and analyses it with any notes. It finds nothing twice."""

    def __init__(
        self,
        recording: Recording,
        settings: AnalysisSettings = _DEFAULTS,
        notes: Notes = _NO_NOTES,
        stored: Annotations | None = None,
        progress: Progress = lambda stage: None,
        *,
        vouched_for: bool = False,
    ) -> None:
        """With `stored` annotations, no detector is loaded. `vouched_for` is as in a Request."""
        check_analysable(recording)
        self.recording, self._settings, self._progress = recording, settings, progress
        self._measured: Measurements | None = None
        self._impedance = stored.impedance if stored else None
        if stored is None:
            from worker.pipeline.annotate import annotate

            self.study = annotate(recording, settings, diary_of(notes, recording, settings).periods, progress)
        else:
            stored = stored.model_copy(update={"inputs": None, "impedance": None})
            self.study = _with_signal(stored, recording, vouched_for=vouched_for)

    def reuse(self, report: Analysis) -> None:
        """Take over the values of the report that the stored annotations belong to, so as not to measure them again.

        It must come from this release, with no edits. Impedance changes a report's swallows after they are measured.
        """
        made, marks = report.provenance, self.study.annotations
        is_plain = made.version == version("deglut") and not made.corrections and not report.impedance
        found, reported = ([(each.id, each.onset_s) for each in own.swallows] for own in (marks, report))
        if is_plain and found == reported and len(marks.events) == len(report.events):
            self._measured = Measurements(
                self.study, [*report.swallows], [*report.events], report.resting, [], {}, None
            )

    def analysed(self, notes: Notes, *, replaces: str | None = None, other_inputs: object = None) -> Analysed:
        """`replaces` is an earlier report's fingerprint. `other_inputs` is anything else that changes the outputs."""
        measured, inputs = self._measure(notes)
        annotations = measured.study.annotations.model_copy(update={"inputs": inputs, "impedance": self._impedance})
        provenance = provenance_of(self.recording, annotations, self._settings, replaces, other_inputs)
        self._progress("cutting windows")
        return Analysed(with_plots(interpret(self.recording, measured, inputs, provenance), self.study), annotations)

    def for_viewer(self, notes: Notes, draft: Analysis) -> Analysis:
        """The viewer draws its own plots and sends nothing, so it needs neither windows nor a new fingerprint."""
        measured, inputs = self._measure(notes)
        words = corrections_told(measured.study.annotations, inputs)
        provenance = draft.provenance.model_copy(update={"corrections": words})
        earlier = [prior.visit for prior in draft.comparison.priors] if draft.comparison else []
        return compared(interpret(self.recording, measured, inputs, provenance, draft.overview), earlier)

    def _measure(self, notes: Notes) -> tuple[Measurements, ReportInputs]:
        self._progress("measuring")
        recording, settings = self.recording, self._settings
        diary = diary_of(notes, recording, settings)
        limit = settings.irp_limit(recording.system, recording.profile.kind if recording.profile else None)
        self.study = apply_edits(self.study, notes.corrections, diary.periods)
        self._measured = measure_study(self.study, diary.periods, limit, self._measured)
        self._impedance = mark_impedance(recording, self.study, self._impedance)
        return with_impedance(self._measured, self._impedance), ReportInputs(
            patient_id=recording.identity.patient_id,
            catheter=recording.catheter,
            system=recording.system,
            rate_hz=recording.rate_hz,
            start=recording.start,
            timezone=recording.timezone,
            irp_limit=limit,
            age_years=age_in_years(recording, notes.history, date.today())
            if notes.age_years is None
            else notes.age_years,
            insertion_cm=notes.insertion_cm,
            history=notes.history,
            diary=diary,
            unused_notes=notes.unused,
            entered=notes.entered,
            cautions=notes.cautions,
            missing_parts=recording.cautions,
        )


def _with_signal(stored: Annotations, recording: Recording, *, vouched_for: bool) -> AnnotatedSignal:
    coarse = coarsen(recording, with_digest=not vouched_for)
    if not vouched_for and stored.origin.recording_digest != recording.digest:
        raise Refusal(Message("annotations-of-other-recording"))
    if stored.origin.depths_cm != tuple(recording.depths_cm.tolist()):
        raise Refusal(Message("annotations-of-other-catheter"))
    if stored.repairs.turned_over:
        recording, coarse = recording.turned_over(), coarse.turned_over()
    return AnnotatedSignal(RepairedSignal.of(recording, stored.repairs, coarse), stored)
