"""Annotations say what is where in a recording. They hold all that is judged, and everything is measured from them.

Times are seconds from the first sample, depths are cm on the catheter's own scale, and pressures are mmHg.
"""

import base64
import zlib
from datetime import datetime
from os import PathLike
from pathlib import Path
from typing import Literal, Self
from zoneinfo import ZoneInfo

import numpy as np
from pydantic import Field, ValidationError

from manometry.messages import Message
from manometry.model.base import Model, Pressure, Worded, first_fault
from manometry.model.bolus import ImpedanceMarks
from manometry.model.catheters import Catheter
from manometry.model.cells import Cells
from manometry.model.context import Diary, History, ProtocolStep, Stretch, UnusedNote
from manometry.model.corrections import Corrections, Point
from manometry.model.errors import Refusal
from manometry.model.recording import System
from manometry.model.results.measurements import (
    Box,
    EventKind,
    ExclusionName,
    Migration,
    Pressurization,
    SensorFault,
    SwallowType,
)
from manometry.model.settings import IrpLimit

ANNOTATIONS_FILE = "annotations.json"


class Annotation(Model):
    set_by: Literal["software", "person"] = "software"


class Span(Model):
    start_s: float
    end_s: float


class Pressures(Model):
    """An array of pressures, stored without loss: little-endian float32, then zlib, then base64."""

    shape: tuple[int, ...]
    data: str

    @classmethod
    def of(cls, mmhg: Pressure) -> Self:
        return cls(shape=mmhg.shape, data=base64.b64encode(zlib.compress(mmhg.astype("<f4").tobytes(), 1)).decode())

    def mmhg(self) -> Pressure:
        return np.frombuffer(zlib.decompress(base64.b64decode(self.data)), "<f4").reshape(self.shape)


class SensorRepair(Annotation, SensorFault): ...


class ExcludedStretch(Annotation, Stretch): ...


class Drift(Model):
    """What is known of the sensors' drift. The amounts that are taken out are in `Repairs.offsets`."""

    largest_mmhg: float = 0
    uncertainty: Pressures | None = None
    """By (minute, sensor)."""
    creeps: bool = False
    read_in_air: bool = False
    """The recording goes on after the catheter was removed."""
    zeroed: bool = False
    """Those readings in air showed an offset."""
    switched_off: bool = False
    """A person has asked for the pressures as recorded."""


class Repairs(Annotation, Worded):
    """What is wrong with the signal, and what is done about it before anything is measured."""

    turned_over: bool = False
    """The file lists its sensors from the stomach upwards."""
    order_note: Message | None = None
    unfamiliar: Message | None = None
    """Why the detector cannot be trusted on this signal."""
    faults: tuple[SensorRepair, ...] = ()
    excluded: tuple[ExcludedStretch, ...] = ()
    glitches_s: tuple[float, ...] = ()
    offsets: Pressures | None = None
    """All that is subtracted, by (minute, sensor)."""
    catheter_offset_mmhg: float = 0
    """The part of that which all sensors share, because the pharynx read this much."""
    drift: Drift = Drift()
    migrations: tuple[Migration, ...] = ()


class Epoch(Annotation):
    """The landmarks that hold from `from_s` until the next epoch."""

    from_s: float
    depths_cm: dict[str, float]
    """By the names of the fields of `Landmarks`. A landmark that is not in view is left out."""
    coiled: bool = False
    resting: Pressures
    """Three rows, by sensor: the pressure at the end of expiration, its rise with inspiration, and its highest."""


class PlacedBox(Annotation, Box):
    def drawn(self) -> Box:
        """The box as the report gives it. The software's times are rounded to 0.01 s."""
        if self.set_by == "person":
            return Box(**self.model_dump(exclude={"set_by"}))
        return Box(
            start_s=round(self.start_s, 2), end_s=round(self.end_s, 2), top_cm=self.top_cm, bottom_cm=self.bottom_cm
        )


class Deceleration(Annotation, Point):
    has_bend: bool = True
    """Without a bend in the front, the point is where the front arrives just above the LES."""


class BolusPoint(Annotation, Point):
    """Where the intrabolus pressure is read."""

    sensor_offset_mmhg: float
    """How far that sensor rests above the rest of the esophageal body."""


class ExcludedArea(Annotation):
    """Pressure near a contraction that is not the contraction's own."""

    name: ExclusionName
    cells: Cells


class Contraction(Annotation):
    """A wave in the esophageal body. For a failed swallow, it is the place where none was found."""

    owner: str
    """The id of a swallow, an event or a run."""
    extent: Box
    """From its owner's onset until it is over, and from the UES to the LES."""
    transition_cm: float
    box: PlacedBox
    """The DCI is integrated over this."""
    excluded: tuple[ExcludedArea, ...] = ()
    cough: Pressures | None = None
    """What coughs and strains add to the whole chest, for each sample from the start of the extent."""
    crest_s: tuple[float | None, ...] = ()
    """When its pressure is highest, at each sensor of the extent."""
    deceleration: Deceleration | None = None
    bolus: BolusPoint | None = None
    les_box: Box | None = None
    """Where the LES joins in a hypercontractile contraction."""
    simultaneous: bool = False
    travels: bool = False
    timely_crest: bool = False
    """The front is early but the crest travels and arrives in time, so the front may be a bolus."""
    peak_off_scale: bool = False
    dci_off_scale: bool = False


class Sleeve(Annotation):
    """Where the pressure of the junction is read."""

    box: Box
    gastric: Box
    """The stomach at the end of an expiration."""
    lifted_les: Cells = Cells()
    """Where a closed LES has risen above the box. The sleeve reaches up to it there."""
    hernia_cm: float | None = None
    """A depth between the LES and the crural diaphragm, when a hernia parts them."""
    uncertainty_mmhg: float = 0
    stomach_pressurized: bool = False
    hernia_pressurized: bool = False


class UesOpening(Annotation):
    box: Box
    """The nadir lies in this."""
    opens_s: float
    shuts_s: float | None
    """These two are the times at which the pressure passes halfway between rest and the nadir."""


class SwallowMark(Annotation, Worded):
    id: str
    number: int
    confidence: float
    placed_s: float
    """Where the detector or a person put it. `onset_s` is the opening of the UES near that time."""
    onset_s: float
    end_s: float
    """When its contraction is over."""
    excerpt: Span
    """The signal that its other annotations lie in."""
    ues: UesOpening | None = None
    isolated: bool = False
    repeated: bool = False
    has_wave: bool = False
    inhibited: bool = False
    nearly_inhibited: bool = False
    owner_in_doubt: bool = False
    """Its wave could as well be another's, or another's wave its own."""
    ends_early: bool = False
    """It has no wave, but the signal ends while a late one could still come."""
    pressurization: Pressurization | None = None
    why_no_contraction: Message | None = None
    sleeve: Sleeve | None = None
    why_no_sleeve: Message | None = None
    type: SwallowType | None = None
    panesophageal: bool | None = None
    """Only a person sets these two. They overrule what is measured."""
    edited: tuple[str, ...] = ()
    """The names of what a person has set, as in `Swallow.edited`."""


class EventMark(Annotation):
    """Activity with no swallow of its own. A wave among these owns a Contraction."""

    id: str
    kind: EventKind
    box: Box
    rise_mmhg: float | None = None
    """The even rise in a cavity by which it was recognised. A wave has none."""
    excerpt: Span | None = None
    has_lengths: bool = False
    """The catheter's depths and the LES are known, so a wave has a DCI."""


class Rest(Annotation, Worded):
    """Three quiet breaths, and where the two sphincters lie in them."""

    excerpt: Span | None = None
    ues_cm: tuple[float, float] | None = None
    why_no_ues: Message | None = None
    sleeve: Sleeve | None = None
    why_no_sleeve: Message | None = None
    les_upper_cm: float = 0


class PerformedStep(Annotation):
    step: ProtocolStep
    swallows: tuple[str, ...]
    """Their ids. It is empty when no swallow was found at the marker."""
    numbers: tuple[int, ...] = ()
    """For single swallows: the technician's number, or else the place among those of its kind and position."""


class Run(Annotation, Worded):
    """Multiple rapid swallows, or the rapid drink challenge. It owns the contraction during the run."""

    id: str
    kind: Literal["mrs", "rdc"]
    swallows: tuple[str, ...]
    excerpt: Span
    sleeve: Sleeve | None = None
    why_no_sleeve: Message | None = None
    pressurized: bool | None = None


class Protocol(Annotation):
    steps: tuple[ProtocolStep, ...] = ()
    performed: tuple[PerformedStep, ...] = ()
    periods: tuple[Span, ...] = ()
    """The time that the protocol takes up."""


class SwallowGroup(Annotation):
    """A cluster of swallows."""

    members: tuple[str, ...]
    """Their ids, with the most typical first."""
    main: bool = False
    traits: dict[str, float] = Field(default_factory=dict)
    """Its place in the clustering's space, by which two clusters of one type are told apart."""
    in_runs: bool = False
    """The next swallow follows most of its members at once."""


class Candidate(Annotation):
    """A possible swallow that the detector saw and did not count."""

    onset_s: float
    confidence: float


class Origin(Model):
    """The recording that the annotations were made for, and what found them."""

    recording_digest: str
    depths_cm: tuple[float, ...]
    model_name: str = ""
    model_sha256: str = ""
    model_trained_on: str = ""
    model_scored_on: str = ""
    clustering: str = ""


class ReportInputs(Worded):
    """What else went into the report, so that the recording and this file are enough to make it again."""

    patient_id: str = ""
    """The history and the diary were typed for this patient."""
    catheter: Catheter | None = None
    system: System | None = None
    rate_hz: float | None = None
    start: datetime | None = None
    timezone: ZoneInfo | None = None
    irp_limit: IrpLimit | None = None
    age_years: float | None = None
    insertion_cm: float | None = None
    history: History | None = None
    diary: Diary | None = None
    unused_notes: tuple[UnusedNote, ...] = ()
    entered: tuple[Message, ...] = ()
    """Which notes a reader changed in the viewer."""
    cautions: tuple[Message, ...] = ()
    """Where the reader's answers contradict a file."""
    missing_parts: tuple[Message, ...] = ()
    """Signs that part of the recording is missing."""


class Annotations(Model):
    format_version: Literal[1]
    origin: Origin
    repairs: Repairs
    epochs: tuple[Epoch, ...] = Field(min_length=1)
    swallows: tuple[SwallowMark, ...]
    contractions: tuple[Contraction, ...]
    events: tuple[EventMark, ...]
    runs: tuple[Run, ...]
    rest: Rest
    protocol: Protocol
    clusters: tuple[SwallowGroup, ...] = ()
    strangeness: dict[str, float] = Field(default_factory=dict)
    """By swallow: how far it lies from this patient's usual swallows, in the clustering's space."""
    candidates: tuple[Candidate, ...] = ()
    impedance: ImpedanceMarks | None = None
    inputs: ReportInputs | None = None
    edits: Corrections = Corrections()
    """The edits that the annotations above include."""
    unedited: "Annotations | None" = None
    """What the software found, when there are edits. With it, any edit can be taken back."""

    @property
    def as_found(self) -> "Annotations":
        return self.unedited or self

    def contraction_by_owner(self) -> dict[str, Contraction]:
        return {contraction.owner: contraction for contraction in self.contractions}

    def as_file(self) -> bytes:
        return self.model_dump_json(exclude_defaults=True).encode()

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Self:
        try:
            return cls.model_validate_json(Path(path).read_bytes())
        except ValidationError as error:
            raise Refusal(Message("annotations-unreadable", path=str(Path(path)), cause=first_fault(error))) from error
