"""Where a study lies while it is read: in the service's store, or in a folder."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from manometry.messages import Message
from manometry.model.errors import Refusal
from manometry.model.results.analysis import Analysis
from manometry.model.review import Review
from worker.pipeline.request import Outputs, Progress, Request
from worker.review.evidence import StudyEvidence
from worker.settings import Settings

Span = tuple[float, float]


class Conflict(Refusal):
    """Somebody else has changed the study, or new input has."""


class Unavailable(Refusal):
    """It says nothing against an edit, which the viewer keeps and sends again."""


class NoSuchStudy(Refusal):
    def __init__(self) -> None:
        super().__init__(Message("reading-no-such-study"))


class OtherStudy(Refusal):
    """The page shows another recording or patient than its address stands for now."""

    def __init__(self) -> None:
        super().__init__(Message("reading-other-study"))


@dataclass(frozen=True)
class SavedReview:
    work: Review = field(default_factory=Review)
    revision: int = 0
    """Counts the saves. A save must name the revision that it builds on."""
    changed_by: str = ""
    changed_at: float = 0
    seen_s: Sequence[Span] = ()
    """The stretches that readers have looked at closely."""


@dataclass(frozen=True)
class SignedReport:
    """The signed report that stands."""

    login: str
    at: float
    work: Review | None
    """Release 0.3 did not keep it outside the service."""
    amendment_waits: bool = False
    lacks_files: bool = False
    """Notes or parts have come or gone since."""
    undelivered: tuple[Message, ...] = ()
    """Where it has failed to arrive, and why."""


@dataclass(frozen=True)
class ReviewStatus:
    """How far the study has got."""

    study: str
    """Names the samples and their patient. Each write from a page must give it."""
    inputs: Hashable
    """Changes with anything that the analysis reads, but the reader's work."""
    version: Hashable
    """Changes with every new report."""
    signed: SignedReport | None = None
    obstacle: str = ""
    """Why it cannot be signed now."""

    def is_final(self, work: Review) -> bool:
        return bool(self.signed and self.signed.work == work and not self.signed.amendment_waits)


@dataclass(frozen=True)
class ReportRequest:
    request: Request
    sent_with: tuple[Path, ...] = ()
    """The waveforms that go to the archive ahead of the report."""


class ReviewStore(Protocol):
    settings: Settings

    def status(self) -> ReviewStatus: ...

    def require_readable(self) -> None:
        """Refuses, as `status` does, once the study is withdrawn. It is much quicker."""

    def draft(self) -> tuple[Analysis, Sequence[Path]] | None:
        """The last report's analysis, with its waveforms if it has any, when they can be opened at once."""

    def prepare(self, folder: Path, progress: Progress, *, for_report: bool) -> ReportRequest:
        """Whatever it has to write goes into `folder`."""

    def scratch(self) -> Path:
        """A new, private folder, from which files can be moved to where reports are kept."""

    def saved(self) -> SavedReview: ...

    def save(self, work: Review, base: int, login: str) -> SavedReview:
        """Raises a Conflict unless `base` is the last revision."""

    def discard_amendment(self, base: int, login: str, duration_s: float) -> None:
        """Goes back to the signed report's work, unless that was for a recording of another duration."""

    def note_seen(self, spans_s: Sequence[Span]) -> None: ...

    def audit(self, login: str, action: str, detail: str = "") -> None: ...

    def sign(self, final: "FinalReport", login: str) -> Message:
        """Keeps the files as they are, and says what happens next. Raises a Conflict if anything has changed."""

    def report_pdf(self) -> bytes | None:
        """Of the latest report."""


@dataclass(frozen=True)
class FinalReport:
    """A final report that waits for its signature."""

    folder: Path
    outputs: Outputs
    sent_with: tuple[Path, ...]
    analysis: Analysis
    saved: SavedReview
    status: ReviewStatus
    evidence: StudyEvidence


def merged(spans_s: Sequence[Span]) -> list[Span]:
    joined: list[Span] = []
    for start_s, end_s in sorted(spans_s):
        if joined and start_s <= joined[-1][1]:
            joined[-1] = joined[-1][0], max(joined[-1][1], end_s)
        elif start_s < end_s:
            joined.append((start_s, end_s))
    return joined


def require_unchanged(final: FinalReport, saved: SavedReview, status: ReviewStatus) -> None:
    if status.obstacle:
        raise Conflict(status.obstacle)
    if saved.revision != final.saved.revision:
        raise Conflict(Message("reading-edited-since-preview", name=saved.changed_by))
    if (status.inputs, status.version) != (final.status.inputs, final.status.version):
        raise Conflict(Message("reading-new-version-since-preview"))
