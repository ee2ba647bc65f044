"""What goes into the pipeline and what comes out. Importing this loads nothing heavy."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

from manometry.identity import Identity
from manometry.pictures.profile import PictureProfile
from manometry.recording import System

if TYPE_CHECKING:
    from worker.priors import Found


@dataclass(frozen=True)
class Request:
    sources: tuple[Path, ...]
    """One export, or the waveform instances of one recording."""
    catheter: str | None = None
    system: System | None = None
    rate_hz: float | None = None
    start: datetime | None = None
    identity: Identity = field(default_factory=Identity)
    """Completes the file's own identity. A contradiction is refused."""
    identity_confirmed: bool = False
    """A person vouched for `identity`, so it overrides the name typed into a text export."""
    diary: Path | None = None
    history: Path | None = None
    corrections: Path | None = None
    replaces: str | None = None
    """The fingerprint of the earlier report of this recording."""
    picture: PictureProfile | None = None
    """Says that the source is a picture of a plot."""
    priors: tuple[Path, ...] = ()
    """Analysis files of the patient's earlier studies."""
    search: "Callable[[], Found] | None" = None
    """Gives what a search for the patient has found. It is called last, so that the search can run meanwhile."""


@dataclass(frozen=True)
class Outputs:
    fingerprint: str
    pdf: Path
    dicom: tuple[Path, ...]
    """In sending order. Empty when the patient is not identified."""
