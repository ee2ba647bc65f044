"""Studies in the service's store: one that is being read, and those that have been signed."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from sqlalchemy import Text, cast
from sqlalchemy.orm import Session

from dicom_bridge.network.peers import PeerError
from manometry.messages import Message
from manometry.model.errors import Refusal
from manometry.model.results.analysis import Analysis
from manometry.model.review import Review
from worker.filing.admission import NeedsAPerson, check_files
from worker.filing.merges import follow_archive
from worker.filing.requests import inputs_of
from worker.peers.orders import in_words
from worker.pipeline.request import Progress
from worker.queues.attempts import CONVERTED, WAVEFORM, Attempt, reported
from worker.queues.outcomes import is_outdated, keep_outcome
from worker.reports.fetch_back import fetch_back
from worker.reports.keeping import OutputFiles
from worker.reports.numbering import numbering_of
from worker.reports.recovery import catch_up
from worker.review.evidence import NEWER, StudyEvidence
from worker.review.review_store import (
    Conflict,
    FinalReport,
    NoSuchStudy,
    ReportRequest,
    ReviewStatus,
    SavedReview,
    SignedReport,
    Span,
    merged,
    require_unchanged,
)
from worker.settings import EHR
from worker.store.database import Store
from worker.store.ledger import audit, identity_key, key_of, move, open_job
from worker.store.schema import READABLE_KINDS, Case, Report, ReviewRow, SignatureRow
from worker.store.standing import signed_report, standing_report, standing_reports, waiting_amendment
from worker.store.states import IN_HAND, Move, ReportKind, State


def report_to_read(case: Case) -> Report | None:
    """The one that stands, or the amendment that waits behind it."""
    standing = standing_report(case) if case.kind in READABLE_KINDS else None
    return standing and (waiting_amendment(standing) or standing)


def undelivered(report: Report) -> tuple[Message, ...]:
    """Each destination that has refused the report, or has not taken it at the last attempt."""
    return tuple(
        Message(
            "reading-delivery-failed" if each.state in (State.FAILED, State.CANCELLED) else "reading-delivery-late",
            destination=Message("reading-health-record") if each.destination == EHR else each.destination,
            cause=each.cause or Message(f"state-{each.state}"),
        )
        for each in report.deliveries
        if each.state in (State.FAILED, State.CANCELLED) or (each.cause and each.state != State.STORED)
    )


class ServiceReviewStore:
    def __init__(self, store: Store, case_id: int) -> None:
        self.store, self.settings, self.case_id = store, store.settings, case_id

    def _report(self, db: Session) -> Report:
        case = db.get(Case, self.case_id) if 0 < self.case_id < 2**31 else None
        if not (report := case and report_to_read(case)):
            raise NoSuchStudy
        return report

    def _case(self, db: Session) -> Case:
        return self._report(db).case

    def status(self) -> ReviewStatus:
        with self.store.read() as db:
            return self._status(db)

    def require_readable(self) -> None:
        with self.store.read() as db:
            self._report(db)

    def _status(self, db: Session) -> ReviewStatus:
        report = self._report(db)
        case, signed = report.case, signed_report(report.case)
        files, last = [(file.id, file.digest, file.unclear) for file in case.inputs], case.jobs[-1]
        state = Message(f"state-{last.state}")
        return ReviewStatus(
            key_of(str(case.id), case.patient_id, case.issuer, *sorted(file.digest for file in case.current("source"))),
            key_of(repr(files), repr(sorted(case.options.items())), identity_key(case.identity)),
            (last.id, numbering_of(db, case)),
            self._signed(signed, amendment_waits=signed is not report) if signed else None,
            Message("reading-job-in-hand", job=last.id, state=state) if last.state in IN_HAND else "",
        )

    def _signed(self, report: Report, *, amendment_waits: bool) -> SignedReport:
        signature, then, now = report.signature, report.inputs, inputs_of(self.settings, report.case)
        assert signature
        lacks_files = bool(then and (then.files, then.options) != (now.files, now.options))
        work = Review.model_validate(signature.work)
        return SignedReport(signature.login, signature.at, work, amendment_waits, lacks_files, undelivered(report))

    def draft(self) -> tuple[Analysis, Sequence[Path]] | None:
        with self.store.read() as db:
            report = self._report(db)
            case, folder = report.case, self.store.folder.root / report.folder
            sources = [self.store.folder.root / file.path for file in case.current("source")]
            if report is not case.jobs[-1].report or not (folder / "analysis.json").exists():
                return None
        converted = [path for name in (WAVEFORM, CONVERTED) if (path := folder / name).exists()]
        waveforms = sources if case.kind == "waveform" else converted
        return Analysis.load(folder / "analysis.json"), waveforms if all(map(Path.exists, waveforms)) else []

    def prepare(self, folder: Path, progress: Progress, *, for_report: bool) -> ReportRequest:
        fetch_back(self.store, self.case_id, progress)
        if for_report:
            self._check_with_archive()
        with self.store.read() as db:
            attempt = Attempt(db, self.store, self._case(db).jobs[-1], folder, progress)
        if not for_report:
            return ReportRequest(attempt.for_reading())
        # The samples were admitted when the draft was made.
        return ReportRequest(replace(attempt.prepared(), admit=None), attempt.archived)

    def _check_with_archive(self) -> None:
        with self.store.read() as db:
            behind = self._case(db).behind_archive
        try:
            catch_up(self.store, self.case_id)
        except PeerError as error:
            if behind:
                raise Refusal(Message("reading-may-be-signed", cause=str(error))) from None
        if moved := follow_archive(self.store, self.case_id):
            raise Refusal(Message("reading-may-be-moved", patient=in_words(moved)))
        try:
            check_files(self.store, self.case_id)
        except NeedsAPerson as doubt:
            raise Refusal(Message("reading-in-doubt", cause=doubt.args[0])) from None

    def scratch(self) -> Path:
        return self.store.folder.scratch_folder()

    def saved(self) -> SavedReview:
        with self.store.read() as db:
            return _saved(db.get(ReviewRow, self.case_id))

    def save(self, work: Review, base: int, login: str) -> SavedReview:
        with self.store.write() as db:
            case = self._case(db)
            if (row := case.ensure_review()).revision != base:
                raise Conflict(Message("reading-edited-by", name=row.changed_by))
            audit(db, login, "edited", case.jobs[-1].id, f"revision {base + 1}: {_changes(_saved(row).work, work)}")
            signature = (signed := signed_report(case)) and signed.signature
            # The reading list compares the two as text.
            as_signed = signature.work if signature and Review.model_validate(signature.work) == work else None
            row.change(as_signed or work.model_dump(mode="json", exclude_defaults=True), login)
            return SavedReview(work, row.revision, login, row.changed_at, _spans(row))

    def discard_amendment(self, base: int, login: str, duration_s: float) -> None:
        with self.store.write() as db:
            case = self._case(db)
            if not ((signed := signed_report(case)) and signed.signature):
                raise Conflict(Message("reading-no-amendment"))
            if (row := case.ensure_review()).revision != base:
                raise Conflict(Message("reading-edited-by", name=row.changed_by))
            if abs(signed.signature.evidence.get("duration_s", duration_s) - duration_s) > 1:
                raise Refusal(Message("reading-recording-has-grown"))
            while amendment := waiting_amendment(signed):
                amendment.stopped = True
            row.change(signed.signature.work, login)
            audit(db, login, "discarded the amendment", case.jobs[-1].id, f"revision {row.revision}")

    def note_seen(self, spans_s: Sequence[Span]) -> None:
        with self.store.write() as db:
            row = self._case(db).ensure_review()
            row.seen_s = [list(span) for span in merged([*_spans(row), *spans_s])]

    def audit(self, login: str, action: str, detail: str = "") -> None:
        with self.store.write() as db:
            audit(db, login, action, self._case(db).jobs[-1].id, detail)

    def sign(self, final: FinalReport, login: str) -> Message:
        outcome = reported(final.outputs, final.sent_with, final.analysis, ReportKind.SIGNED)
        files, report = OutputFiles.synced(final.folder, outcome.dicom), outcome.report
        assert report
        with self.store.write() as db:
            case = self._case(db)
            require_unchanged(final, _saved(case.review), self._status(db))
            if is_outdated(db, case, numbering_of(db, case), report):
                raise Conflict(Message("reading-quoted-report-changed"))
            job = open_job(db, case, State.QUEUED, login, "signed")
            move(db, job, Move.CLAIM, actor=login)
            job.worker = login
            keep_outcome(db, self.store, job, outcome, files)
            job.remark = ""  # The signer has seen it on page 1.
            assert final.analysis.signature
            audit(
                db,
                login,
                "signed",
                job.id,
                f"{final.evidence.labels[1]}; {' '.join(final.analysis.signature.overruled)}",
            )
            work, evidence = (each.model_dump(mode="json") for each in (final.saved.work, final.evidence))
            db.add(
                SignatureRow(report=report, login=login, revision=final.saved.revision, work=work, evidence=evidence)
            )
            return Message("reading-on-its-way", job=job.id)

    def report_pdf(self) -> bytes | None:
        with self.store.read() as db:
            standing = standing_report(self._case(db))
        assert standing
        path = self.store.folder.root / standing.folder / "report.pdf"
        return path.read_bytes() if path.exists() else None


def _spans(row: ReviewRow) -> list[Span]:
    return [(start_s, end_s) for start_s, end_s in row.seen_s]


def _saved(row: ReviewRow | None) -> SavedReview:
    if not row:
        return SavedReview()
    return SavedReview(Review.model_validate(row.work), row.revision, row.changed_by, row.changed_at, _spans(row))


def _changes(before: Review, after: Review) -> str:
    """For the audit trail: which parts differ."""
    old, new = (dict(each.corrections) | dict(each) | {"corrections": None} for each in (before, after))
    return ", ".join(name for name in new if old[name] != new[name]) or "nothing"


@dataclass(frozen=True)
class SignedStudy:
    case_id: int
    job_id: int
    patient: tuple[str, str]
    evidence: StudyEvidence


def signed_studies(store: Store) -> list[SignedStudy]:
    """Those whose signed report stands."""
    columns = Case.id, Report.job_id, Case.patient_id, Case.issuer, SignatureRow.evidence
    query = standing_reports().join(Report.signature).order_by(Report.id)
    with store.read() as db:
        rows = db.execute(query.with_only_columns(*columns)).all()
    try:
        return [
            SignedStudy(case_id, job_id, (patient_id, issuer), StudyEvidence.model_validate(evidence))
            for case_id, job_id, patient_id, issuer, evidence in rows
            if job_id  # One that was found in the archive has no evidence.
        ]
    except ValueError:
        raise Refusal(NEWER) from None


def signed_evidence(store: Store) -> Sequence[str]:
    """Return the evidence of the same studies, as the JSON that is stored."""
    query = standing_reports().join(Report.signature).where(Report.job_id.is_not(None))
    with store.read() as db:
        return db.scalars(query.with_only_columns(cast(SignatureRow.evidence, Text))).all()
