"""What goes into the pipeline and what comes out. Importing this loads nothing heavy."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime, tzinfo
from pathlib import Path
from typing import get_args

from pydantic import Field

from manometry.messages import Message
from manometry.model.annotations import Annotations
from manometry.model.base import Model
from manometry.model.context import NoteRole, UnusedNote
from manometry.model.identity import Edition, Identity
from manometry.model.recording import Recording, System
from manometry.model.results.comparison import PriorSearch, Visit
from manometry.model.results.endoscopy import EndoscopyFrame
from manometry.model.review import Review, Signing
from manometry.model.screenshot_profile import PictureProfile

Progress = Callable[[str], None]
"""Told the name of each stage as it begins."""


class MeaningOnArrival(Model):
    """What a stored corrections file meant when it came, so that it never comes to mean something else."""

    version: int | None = None
    onsets_s: dict[int, float] = Field(default_factory=dict)
    """By the numbers of the swallows that it names."""
    shift_s: float = 0
    """How much signal has since been added in front of the recording. Its times and `onsets_s` are without that."""


@dataclass(frozen=True)
class NoteFile:
    role: NoteRole
    path: Path
    name: str
    """As its author saved it."""
    objection: Message | None = None
    """Why it must not be used, whatever it holds."""
    pins: MeaningOnArrival | None = None


@dataclass(frozen=True)
class Found:
    """What a search for the patient turned up. It may hold reports that are no earlier visit."""

    reports: Sequence[Visit] = ()
    search: PriorSearch | None = None
    endoscopy: EndoscopyFrame | None = None


@dataclass(frozen=True)
class Request:
    sources: tuple[Path, ...]
    """One export, or the waveform instances of one recording."""
    catheter: str | None = None
    system: System | None = None
    rate_hz: float | None = None
    start: datetime | None = None
    insertion_cm: float | None = None
    """From the nostril to the deepest sensor. It overrules the history's."""
    identity: Identity = field(default_factory=Identity)
    """Completes the file's own identity. A contradiction is refused."""
    filed_as: Identity | None = None
    """Takes the place of the file's own identity, for a study that is only looked at."""
    overruled: bool = False
    """What the files say of their patient has been dealt with. It never moves a waveform that has a patient ID."""
    diary: Path | None = None
    history: Path | None = None
    corrections: Path | None = None
    """One of these three that cannot be used is refused."""
    annotations: Annotations | None = None
    """What was found in this recording before. If they have `inputs`, those complete this request."""
    vouched_for: bool = False
    """The annotations are known to be this recording's, so their digest is not compared with the samples'."""
    offered_notes: tuple[NoteFile, ...] = ()
    """Oldest first. The newest of each kind that can be used is taken, and the report names the rest."""
    cautions: tuple[Message, ...] = ()
    """Those of the export that the source was converted from."""
    remarks: tuple[Message, ...] = ()
    """For the reader. They change no result."""
    admit: Callable[[Recording], None] | None = None
    """Sees the recording before anything is made of it, and may stop the run by raising."""
    replaces: str | None = None
    """The fingerprint of the earlier report of this recording."""
    number: int = 1
    """Of this version, among those that the study has got."""
    recording_number: int = 1
    """Among the study's recordings."""
    picture: PictureProfile | None = None
    """Says that the source is a picture of a plot."""
    priors: tuple[Path, ...] = ()
    """Analysis files of the patient's earlier studies."""
    search: Callable[[], Found] | None = None
    """Gives what a search for the patient has found. It is called last, so that the search can run meanwhile."""
    review: Review | None = None
    """A reader's edits, on top of the notes."""
    signing: Signing | None = None
    """Makes the report final. Only the viewer sets it, for the person who is logged in."""
    amends: str | None = None
    """The fingerprint of the last signed report of this recording."""
    review_url: str | None = None

    def edition(self, timezone: tzinfo | None) -> Edition:
        now = datetime.now(UTC).astimezone(timezone).replace(microsecond=0)
        return Edition(
            number=self.number, recording=self.recording_number, issued=self.signing.at if self.signing else now
        )

    @property
    def notes(self) -> dict[NoteRole, Path]:
        return {role: path for role in get_args(NoteRole) if (path := getattr(self, role))}


@dataclass(frozen=True)
class Outputs:
    fingerprint: str
    pdf: Path
    dicom: tuple[Path, ...]
    """In sending order. Empty when the patient is not identified."""
    unused_notes: tuple[UnusedNote, ...] = ()
    corrections: Path | None = None
    onsets_s: dict[int, float] = field(default_factory=dict)
    """The offered corrections file that was used, and where the swallows that it names were found."""
    has_exact_waveform: bool = False
    """An export became a waveform, and no value was rounded."""
