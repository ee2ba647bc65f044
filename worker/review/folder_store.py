"""A study that is read without the service. Its work and its reports lie in one folder."""

import json
import tempfile
import threading
import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from pydantic import Field, ValidationError

from manometry.messages import Message
from manometry.model.annotations import ANNOTATIONS_FILE, Annotations
from manometry.model.base import Model
from manometry.model.errors import Refusal
from manometry.model.results.analysis import Analysis
from manometry.model.review import Review
from manometry.readers.corrections.writer import corrections_text
from worker.pipeline.load import load_recording
from worker.pipeline.request import Progress, Request
from worker.pipeline.run import run
from worker.review.review_store import (
    Conflict,
    FinalReport,
    ReportRequest,
    ReviewStatus,
    SavedReview,
    SignedReport,
    Span,
    merged,
    require_unchanged,
)
from worker.settings import Settings
from worker.store.folder import remove, sync
from worker.store.ledger import key_of

WORK_FILE, EDITS_FILE = "review.json", "review-corrections.txt"


class _ReviewFile(Model):
    recording_digest: str
    patient_id: str = ""
    work: Review = Field(default_factory=Review)
    revision: int = 0
    changed_by: str = ""
    changed_at: float = 0
    seen_s: list[Span] = Field(default_factory=list)
    signed: list[str] = Field(default_factory=list)
    """The fingerprint of each signed report. The first is in signed-1."""
    signed_revision: int | None = None
    signed_by: str = ""
    """Release 0.3 put the time after a comma."""
    signed_work: Review | None = None
    signed_draft: str = ""
    """The fingerprint of the draft at the last signature. Other files or options give another."""
    port: int = 0
    """A page keeps its unsaved edits by its address, so the next start asks for the same port."""


def _read(out: Path) -> _ReviewFile | None:
    try:
        return _ReviewFile.model_validate_json((out / WORK_FILE).read_bytes()) if (out / WORK_FILE).exists() else None
    except ValidationError:
        raise Refusal(f"{out / WORK_FILE} is damaged, or from a newer deglut") from None


def last_port(out: Path) -> int:
    return file.port if (file := _read(out)) else 0


class FolderReviewStore:
    """The draft lies in the folder itself. Each signed report has a subfolder, which nothing overwrites."""

    def __init__(self, request: Request, settings: Settings, out: Path, progress: Progress, port: int = 0) -> None:
        self.settings, self._request, self._out, self._lock = settings, request, out, threading.Lock()
        recording, file = load_recording(request, settings.analysis), _read(out)
        patient_id = recording.identity.patient_id
        self._file = file if file and (file.revision or file.signed) else _ReviewFile(recording_digest=recording.digest)
        if self._file.recording_digest != recording.digest:
            raise Refusal(f"{out} holds the review of another recording; choose another folder")
        if self._file.patient_id not in ("", patient_id):
            raise Refusal(f"{out} holds a review for patient {self._file.patient_id}; choose another folder")
        self._draft = run(request, settings.analysis, settings.report, out, progress)[0]
        found = Annotations.load(out / ANNOTATIONS_FILE).as_found.model_copy(update={"inputs": None})
        self._request = replace(request, annotations=found)
        unedited = self._file.signed_revision == self._file.revision
        signed_work = self._file.work if unedited else self._file.signed_work
        self._keep(port=port, patient_id=patient_id, signed_work=signed_work)
        for leftover in out.glob(".preview-*"):
            remove(leftover)

    def _keep(self, **changes: object) -> None:
        file, partial = self._file.model_copy(update=changes), self._out / f".{WORK_FILE}.partial"
        partial.write_text(file.model_dump_json(indent=1), encoding="utf-8")
        sync(partial)
        partial.replace(self._out / WORK_FILE)
        self._file = file

    def status(self) -> ReviewStatus:
        file, identity, signed = self._file, self._draft.identity, None
        if file.signed and (pdf := self._signed_pdf()):
            lacks_files = file.signed_draft not in ("", self._draft.provenance.fingerprint)
            login = file.signed_by.partition(",")[0]
            signed = SignedReport(login, pdf.stat().st_mtime, file.signed_work, lacks_files=lacks_files)
        return ReviewStatus(
            key_of(file.recording_digest, identity.patient_id, identity.issuer), 0, len(file.signed), signed
        )

    def require_readable(self) -> None:
        """Nothing withdraws a study in a folder."""

    def draft(self) -> tuple[Analysis, Sequence[Path]] | None:
        return self._draft, ()

    def prepare(self, folder: Path, progress: Progress, *, for_report: bool) -> ReportRequest:
        amends = self._file.signed[-1] if self._file.signed else None
        replaces, number = amends or self._draft.provenance.fingerprint, len(self._file.signed) + 2
        return ReportRequest(replace(self._request, replaces=replaces, amends=amends, number=number))

    def scratch(self) -> Path:
        return Path(tempfile.mkdtemp(prefix=".preview-", dir=self._out))

    def saved(self) -> SavedReview:
        file = self._file
        return SavedReview(file.work, file.revision, file.changed_by, file.changed_at, file.seen_s)

    def save(self, work: Review, base: int, login: str) -> SavedReview:
        with self._lock:
            if base != self._file.revision:
                raise Conflict(Message("reading-edited-by", name=self._file.changed_by))
            self._keep(work=work, revision=base + 1, changed_by=login, changed_at=time.time())
            (self._out / EDITS_FILE).write_text(corrections_text(work.corrections), encoding="utf-8")
            return self.saved()

    def discard_amendment(self, base: int, login: str, duration_s: float) -> None:
        if not self._file.signed_work:
            raise Conflict(Message("reading-no-amendment"))
        self.save(self._file.signed_work, base, login)
        self.audit(login, "discarded the amendment")

    def note_seen(self, spans_s: Sequence[Span]) -> None:
        with self._lock:
            self._keep(seen_s=merged([*self._file.seen_s, *spans_s]))

    def audit(self, login: str, action: str, detail: str = "") -> None:
        with (self._out / "review-audit.jsonl").open("a", encoding="utf-8") as file:
            print(json.dumps({"at": time.time(), "login": login, "action": action, "detail": detail}), file=file)

    def sign(self, final: FinalReport, login: str) -> Message:
        with self._lock:
            require_unchanged(final, self.saved(), self.status())
            number = len(self._file.signed) + 1
            while (folder := self._out / f"signed-{number}").exists():
                number += 1
            final.folder.rename(folder)
            signed = [*self._file.signed, final.outputs.fingerprint]
            self._keep(
                signed=signed,
                signed_revision=final.saved.revision,
                signed_by=login,
                signed_work=final.saved.work,
                signed_draft=self._draft.provenance.fingerprint,
            )
        self.audit(login, "signed", final.outputs.fingerprint)
        return Message("reading-kept-in", folder=str(folder.absolute()))

    def _signed_pdf(self) -> Path | None:
        return max(self._out.glob("signed-*/report.pdf"), key=lambda path: path.stat().st_mtime, default=None)

    def report_pdf(self) -> bytes | None:
        return (self._signed_pdf() or self._out / "report.pdf").read_bytes()
