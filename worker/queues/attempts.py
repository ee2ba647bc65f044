"""What each kind of job makes: a report, a notice that says why there is none, or overlays."""

import re
import shutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from sqlalchemy.orm import Session

from dicom_bridge.objects.images import read_image
from dicom_bridge.objects.stills import write_uncompressed
from dicom_bridge.waveform.instances import peek_identity, write_as
from dicom_bridge.waveform.writer import write_waveform
from manometry.interpret.conclusion import is_abnormal
from manometry.messages import Message, in_language, translate
from manometry.model.context import UnusedNote
from manometry.model.errors import Refusal
from manometry.model.identity import Identity
from manometry.model.results.analysis import Analysis
from manometry.model.results.screenshot import Estimate
from manometry.model.review import Review
from worker.filing.admission import NeedsAPerson, check_files, check_samples
from worker.filing.claims import copies_of
from worker.filing.requests import inputs_of, offered_notes, origin_of, request_for, with_defaults
from worker.pipeline.load import is_dicom, load_recording
from worker.pipeline.request import Outputs, Request
from worker.queues.stored_annotations import StoredAnnotations
from worker.reports.keeping import ARCHIVED_PICTURE
from worker.reports.numbering import numbering_of
from worker.settings import Folder, Sender
from worker.store.database import Store
from worker.store.details import Summary
from worker.store.folder import is_lack_of_space
from worker.store.ledger import identity_key
from worker.store.schema import Case, File, Job, Report
from worker.store.states import VERSIONS, Move, ReportKind

if TYPE_CHECKING:
    from worker.queues.outline import Outlined
    from worker.queues.prior_search import PriorFinder

NOTICE_ATTEMPTS = 2
_QUOTATION = re.compile(r"""(?<!\w)('(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")(?!\w)""")
BEST_FRAME = "junction.json"
CONVERTED, WAVEFORM = "converted.dcm", "dicom/waveform.dcm"
"""An export as a waveform, in a report's folder. A report was made from the first, or else wrote the second."""


@dataclass(frozen=True)
class Outcome:
    how: Move
    cause: str = ""
    report: Report | None = None
    """It is not in the database yet."""
    dicom: tuple[Path, ...] = ()
    has_values: bool = False
    """A health record could take it."""
    outlined: "Outlined | None" = None
    unused_notes: tuple[UnusedNote, ...] = ()
    corrections: Path | None = None
    onsets_s: dict[int, float] = field(default_factory=dict)
    """The corrections file that was used, and where the swallows that it names were found."""
    recording_digest: str = ""


def _summary(analysis: Analysis | Estimate) -> Summary:
    if not isinstance(analysis, Analysis) or analysis.picture:
        return Summary(priors=())
    first = analysis.conclusion[0]
    summary = Summary(
        headline=Message.verbatim(first.replace("\0", "")) if "\0" in first else first,
        abnormal=is_abnormal(analysis),
        cautions=analysis.source.cautions,
        priors=tuple(prior.visit.fingerprint for prior in analysis.comparison.priors) if analysis.comparison else (),
        priors_complete=not analysis.prior_search or analysis.prior_search.complete,
    )
    return summary.as_signed(analysis.signature.reading) if analysis.signature else summary


def reported(outputs: Outputs, archived: Sequence[Path], found: Analysis | Estimate, kind: ReportKind) -> Outcome:
    edition = found.provenance.edition if isinstance(found, Analysis) else found.edition
    number = edition.number if kind in VERSIONS else 0
    summary = _summary(found).model_copy(update={"has_exact_waveform": outputs.has_exact_waveform})
    return Outcome(
        Move.REPORT,
        report=Report(kind=kind, number=number, fingerprint=outputs.fingerprint, summary=summary),
        dicom=(*archived, *outputs.dicom),
        has_values=isinstance(found, Analysis) and found.identity.identified,
        unused_notes=outputs.unused_notes,
        corrections=outputs.corrections,
        onsets_s=outputs.onsets_s,
        recording_digest=found.provenance.recording_digest if isinstance(found, Analysis) else "",
    )


def _stand_in(store: Store, case: Case) -> Path | None:
    """A waveform that says all that an export says, and is much quicker to read.

    It holds the settings of its day, and a later version's may also hold a reader's start time.
    """
    key = inputs_of(store.settings, case).key
    for draft in case.reports:
        if draft.kind == ReportKind.DRAFT and draft.folder and draft.inputs and draft.inputs.key == key:
            for name in (CONVERTED, WAVEFORM)[: 1 + draft.summary.has_exact_waveform]:
                if (path := store.folder.root / draft.folder / name).exists():
                    return path
    return None


class Attempt:
    def __init__(self, db: Session, store: Store, job: Job, out: Path, progress: Callable[[str], None]) -> None:
        case = job.case
        self.store, self.case_id = store, case.id
        self.settings, self.out, self.progress = store.settings, out, progress
        self.job_id, self.attempts, self.last_cause = job.id, job.attempts, job.cause
        self.is_waveform, self.identity, self.assigned = case.kind == "waveform", case.identity, case.assigned
        self.sources = case.current("source")
        self.inputs = [file.digest for file in case.inputs]
        self.withdrawals = sum(each.withdrawal_count for each in (case, *copies_of(db, case)))
        self.numbering = numbering_of(db, case)
        self.origin = origin_of(store.settings, case)
        self.priors: PriorFinder | None = None
        self.annotations = StoredAnnotations.of(store, case)
        self.stand_in = _stand_in(store, case) if case.kind == "export" else None
        told = [report.summary.cautions for each in (*case.former, case) for report in each.reports]
        self.cautions = next(filter(None, reversed(told)), ())
        # After a signature, every later version keeps the reader's edits, and is an amendment.
        signed, address = self.numbering.amends, store.settings.monitor.url
        self.kind = ReportKind.AMENDMENT if signed else ReportKind.DRAFT
        self.request = replace(
            request_for(store, case),
            offered_notes=offered_notes(store, case),
            review=Review.model_validate(case.review.work if case.review else {}) if signed else None,
            amends=signed,
            review_url=f"{address}/review/{case.id}" if address and case.kind != "picture" else None,
            admit=partial(check_samples, store, case.id),
            replaces=self.numbering.replaces,
            number=self.numbering.number,
            recording_number=self.numbering.recording_number,
        )
        self.needed = [*self.request.sources, *(note.path for note in self.request.offered_notes)]
        self.archived = self.request.sources if self.is_waveform and not case.assigned else ()

    def run(self) -> Outcome:
        try:
            return self._report_or_notice()
        except NeedsAPerson as doubt:
            return Outcome(Move.HOLD, cause=str(doubt))

    def _report_or_notice(self) -> Outcome:
        allowed = self.settings.jobs.max_attempts
        cause = f"parked after {allowed} attempts; the last: {self.last_cause}"
        if self.attempts > allowed + NOTICE_ATTEMPTS:
            return Outcome(Move.PARK, cause=f"{cause}. No notice could be made either")
        check_files(self.store, self.case_id)
        if self.attempts > allowed:
            return self._notice(Move.PARK, Message("notice-parked", attempts=allowed, job=self.job_id), cause)
        if any(file.removed for file in self.sources):
            return Outcome(Move.PARK, cause="retention has removed the recording; send it again, then retry")
        for path in self.needed:
            path.open("rb").close()  # A share that is not mounted is our trouble, and no reason for a notice.
        try:
            return self._report()
        except Refusal as refusal:
            if is_lack_of_space(refusal):
                raise
            told = Message("notice-earlier-stands", cause=refusal.message) if self.request.replaces else refusal.message
            return self._notice(Move.REFUSE, told, self._without_data_folder(str(refusal)))

    def _report(self) -> Outcome:
        from worker.pipeline import run

        # A new detector must not change a signed study.
        request = replace(self.prepared(), annotations=self.annotations.load() if self.request.amends else None)
        found, outputs = run.run(request, self.settings.analysis, self.settings.report, self.out, self.progress)
        return reported(outputs, self.archived, found, self.kind)

    def prepared(self) -> Request:
        """It also writes the copies of the recording that the archive is to get, and lists them in `archived`."""
        from worker.queues.prior_search import PriorFinder

        self.priors = PriorFinder(self.store, self.case_id, self.identity)
        if self.is_waveform and not self.archived:
            self.archived = tuple(map(self._assigned_copy, self.request.sources, self.sources))
        request = replace(self.request, sources=self.archived or self.request.sources)
        request = with_defaults(request, self.origin, is_waveform=self.is_waveform)
        return replace(request if self.is_waveform else self._as_waveform(request), search=self.priors.found)

    def for_reading(self) -> Request:
        """From the stored files as they are, since nothing is going to be sent."""
        sources = (self.stand_in,) if self.stand_in else self.request.sources
        is_waveform = is_dicom(sources[0])
        request = with_defaults(replace(self.request, sources=sources), self.origin, is_waveform=is_waveform)
        cautions = self.cautions if is_waveform and not self.is_waveform else ()
        request = replace(request, identity=Identity(), filed_as=self.identity, cautions=cautions, admit=None)
        return self.annotations.for_reading(request, self.settings.analysis, self.out, self.progress)

    def _as_waveform(self, request: Request) -> Request:
        """An export is converted here only when the pipeline's own conversion will not do."""
        path, cardiac_ep = self.out / CONVERTED, isinstance(self.origin, Folder) and self.origin.cardiac_ep
        if is_dicom(request.sources[0]):  # The export is gone, and its waveform was fetched back.
            shutil.copyfile(request.sources[0], path)
            cautions, stale = (
                self.cautions,
                identity_key(peek_identity(path) or Identity()) != identity_key(self.identity),
            )
        elif cardiac_ep or self.withdrawals:
            recording = load_recording(request, self.settings.analysis)
            write_waveform(recording, path, cardiac_ep=cardiac_ep)
            cautions, stale = recording.cautions, False
        else:
            return request
        if stale or self.withdrawals:
            self._assigned_copy(path, self.sources[0]).replace(path)
        self.archived = (path,)
        # Annotations that were found in the text have another digest, if it held "-0.00" or was rounded.
        return replace(
            request, sources=self.archived, identity=Identity(), admit=None, cautions=cautions, vouched_for=True
        )

    def _assigned_copy(self, source: Path, file: File) -> Path:
        path = self.out / f"assigned-{file.id}.dcm"
        # An archive keeps the UIDs that a withdrawal has rejected out for good.
        write_as(source, self.identity, file.digest, self.sources[0].digest + "+" * self.withdrawals, path)
        return path

    def _without_data_folder(self, text: str) -> str:
        return text.replace(f"{self.settings.data_dir}/", "")

    def _notice(self, how: Move, reason: str, cause: str) -> Outcome:
        from reporting.outputs import write_notice
        from worker.pipeline.fingerprints import appearance, fingerprint

        site = self.settings.report
        with in_language(site.language):
            # A quotation from a file may be another patient's name or ID, so only the job's cause keeps it.
            reason = _QUOTATION.sub("(…)", self._without_data_folder(translate(reason)))
        own = fingerprint("notice", reason, self.identity, appearance(site), self.inputs)
        notice = write_notice(self.identity, reason, own, site, self.out, count=self.numbering.notice_count(own))
        return Outcome(how, cause, Report(kind=ReportKind.NOTICE, fingerprint=own), (*self.archived, *notice))


class EndoscopyAttempt(Attempt):
    """Its frames are only copies, so one that retention has removed is done with, and no notice is owed."""

    def run(self) -> Outcome:
        from worker.queues.outline import outline_frames

        if self.attempts > (allowed := self.settings.jobs.max_attempts):
            return Outcome(Move.PARK, cause=f"parked after {allowed} attempts; the last: {self.last_cause}")
        frames = [(self.store.folder.root / file.path, file.digest) for file in self.sources if not file.removed]
        with in_language(self.settings.report.language):
            outlined = outline_frames(frames, self.out, self.progress)
        if outlined.unreadable == len(frames):
            return Outcome(Move.PARK, cause=outlined.summary, outlined=outlined)
        if outlined.best:
            (self.out / BEST_FRAME).write_text(outlined.best.model_dump_json(), encoding="utf-8")
        return Outcome(Move.REPORT, report=Report(kind=ReportKind.OVERLAYS), dicom=outlined.overlays, outlined=outlined)


class PictureAttempt(Attempt):
    """The screenshot is archived too, as a waveform is: the SR refers to it, and it may be the only copy."""

    def _report(self) -> Outcome:
        from worker.pipeline import screenshot

        if not (isinstance(self.origin, Sender) and self.origin.picture):
            raise Refusal(Message("refusal-no-picture-profile"))
        source = self.request.sources[0]
        read_image(source)  # One that is damaged is refused before anything is made of it.
        write_uncompressed(source, copy := self.out / ARCHIVED_PICTURE)
        if self.assigned:
            self._assigned_copy(copy, self.sources[0]).replace(copy)
        self.archived = (copy,)
        request = replace(self.request, sources=self.archived, identity=Identity(), picture=self.origin.picture)
        found, outputs = screenshot.run(request, self.settings.analysis, self.settings.report, self.out, self.progress)
        return reported(outputs, self.archived, found, self.kind)


ATTEMPTS = {"waveform": Attempt, "export": Attempt, "picture": PictureAttempt, "endoscopy": EndoscopyAttempt}
