"""An Analysis: the whole result. The PDF, the SR, the JSON and the CSV are four views of it."""

import json
from bisect import bisect_right
from datetime import datetime
from os import PathLike
from pathlib import Path
from typing import Literal, Self
from zoneinfo import ZoneInfo

from pydantic import Field, ValidationError
from pydantic_core import to_json

from manometry.messages import Message
from manometry.messages.phrases import NOTHING
from manometry.model.base import Model, Worded, first_fault
from manometry.model.catheters import CatheterKind
from manometry.model.clock import WallClock
from manometry.model.context import Diary, History, Position, ProtocolStep, UnusedNote
from manometry.model.corrections import Reading
from manometry.model.errors import Refusal
from manometry.model.identity import Edition, Identity, SourcePart
from manometry.model.labels import Label
from manometry.model.recording import Marker, System
from manometry.model.results.comparison import Comparison, PriorSearch
from manometry.model.results.endoscopy import EndoscopyFrame
from manometry.model.results.impedance import Impedance
from manometry.model.results.measurements import (
    Context,
    Event,
    EventKind,
    HabitKind,
    Landmarks,
    LegRaise,
    Provocation,
    Quality,
    Resting,
    SolidTest,
    SpasticSegment,
    Swallow,
    SwallowType,
)
from manometry.model.results.screenshot import PictureFindings
from manometry.model.results.window import Window
from manometry.model.review import Signature
from manometry.model.settings import IrpLimit


class Source(Worded):
    """The recording that was analysed, less its samples."""

    format_name: Message
    duration_s: float
    rate_hz: float
    start: datetime | None
    timezone: ZoneInfo | None = None
    """Of the start. Without one, the clock is taken never to change."""
    system: System | None
    catheter_name: str | None
    """None without a profile. Then every depth is nominal: show sensor numbers, never centimetres."""
    catheter_kind: CatheterKind | None
    depths_cm: tuple[float, ...]
    markers: tuple[Marker, ...] = ()
    parts: tuple[SourcePart, ...] = ()
    assumptions: tuple[Message, ...] = ()
    cautions: tuple[Message, ...] = ()
    """Signs that part of the recording is missing."""

    @property
    def clock(self) -> WallClock | None:
        return WallClock(self.start, self.timezone) if self.start else None


class Tally(Model):
    """A group of swallows in numbers. Medians leave out inhibited swallows and what was not measured."""

    size: int
    evaluable: int
    """Those with a type other than inhibited."""
    types: dict[SwallowType, int]
    panesophageal: int
    median_dci: float | None
    median_dci_is_lower_bound: bool = False
    median_irp: float | None
    median_dl_s: float | None
    median_ibp: float | None
    largest_break_cm: float | None


class Cluster(Tally, Worded):
    id: int
    """From 1, largest first."""
    main: bool
    description: Message
    typical_s: tuple[float, ...]
    """Onsets of clean members of its usual type, nearest to its centre first."""
    outlying_s: tuple[float, ...]
    """That of the farthest such member."""
    median: Window | None = None
    """The median pressure of its members, with their onsets at 0 s. Releases before 0.4 have none."""


class ContextRow(Tally):
    context: Context | Literal["all", "isolated"]
    duration_s: float | None
    events: dict[EventKind, int]


class HourRow(Tally):
    """One hour of the clock, or of the elapsed time. The first and the last may be shorter."""

    start_s: float
    end_s: float
    analysable_s: float
    abnormal: int
    """Premature, hypercontractile and pressurized swallows, and spasms and pressurizations without a swallow."""


class PositionRow(Tally):
    """The protocol's wet swallows in one position. `size` is of all, and the rest of those that count."""

    position: Position
    primary: bool
    irp_limit_mmhg: float | None


class Diagnosis(Worded):
    label: Label | None
    conclusive: bool
    reasons: tuple[Message, ...]
    """The rule that fired, in words, and then its caveats; or why no label may be given."""
    borderline: bool = False
    limit: IrpLimit | None = None
    positions: tuple[PositionRow, ...] = ()


class Notable(Worded):
    onset_s: float
    reason: Message


class SymptomEpisode(Worded):
    name: Message
    at_s: float
    exact: bool
    window_start_s: float
    window_end_s: float
    """The stretch that was searched for events; for a time noted by hand, the stretch to review."""
    events_s: tuple[float, ...]
    """Onsets of the abnormal events in it."""
    evaluable: bool


class SymptomRow(Worded):
    name: Message
    episodes: int
    evaluable: int
    associated: int
    index_percent: float | None
    probability_percent: float | None
    positive: bool | None
    note: Message = NOTHING
    """Why a figure is missing, or how to read it."""


class HabitRow(Model):
    """Events whose pattern suggests rumination or supragastric belching. Only impedance can prove either."""

    kind: HabitKind
    count: int
    confirmed: int = 0
    after_meals: int | None
    """During a meal or in the hour after it. None when no meal is known."""
    with_symptom: int | None
    """In the window of a symptom. None when no symptom was noted."""
    suggestive: bool
    """There are enough of them to be a finding."""


class StudyValue(Worded):
    name: str
    value: float | None
    low: float | None = None
    high: float | None = None
    """The normal range, where a published one fits the catheter."""
    source: Message | None = None
    """Of that range."""
    reason: Message | None = None
    """Why there is no value."""

    @property
    def low_is_abnormal(self) -> bool:
        """Chicago asks for more than these limits, and for no less than the others."""
        return self.name.endswith(("_ratio", "_effective_percent"))

    @property
    def outside(self) -> bool:
        if self.value is None:
            return False
        if self.low is None:
            return self.high is not None and self.value >= self.high
        too_low = self.value <= self.low if self.low_is_abnormal else self.value < self.low
        return too_low or (self.high is not None and self.value > self.high)


class Rejected(Model):
    """A candidate that the detector saw and did not count."""

    onset_s: float
    confidence: float


class Provenance(Worded):
    version: str
    fingerprint: str
    """SHA-256 of every input. The outputs' UIDs derive from it."""
    recording_digest: str
    model_name: str
    model_sha256: str
    model_trained_on: str
    model_scored_on: str
    clustering: str
    corrections: tuple[Message, ...] = ()
    """Each correction that was applied, in words."""
    replaces: str | None = None
    """The fingerprint of the report that this one replaces."""
    edition: Edition = Edition()
    amends: str | None = None
    """That of the last signed report, if there is one."""
    review_url: str | None = None
    """Where it can be read and signed."""


class Analysis(Worded):
    format_version: Literal[1] = 1
    identity: Identity
    source: Source
    provenance: Provenance
    age_years: float | None = None
    """At the study. If that has no date, when the report was made."""
    history: History | None = None
    unused_notes: tuple[UnusedNote, ...] = ()
    conclusion: tuple[Message, ...] = ()
    """Three to five lines, or up to seven after surgery, most important first."""
    diagnosis: Diagnosis
    """The software's own, whatever a person has concluded."""
    reading: Reading | None = None
    """From a corrections file, so unsigned."""
    signature: Signature | None = None
    """Only a final report has one."""
    summary: tuple[Message, ...]
    """Up to three sentences of observations. They describe, and never diagnose."""
    review: tuple[Message, ...] = ()
    """What the reader should check before signing."""
    quality: Quality
    typical_landmarks: Landmarks
    landmarks: tuple[Landmarks, ...] = Field(min_length=1)
    resting: Resting
    protocol: tuple[ProtocolStep, ...] = ()
    provocations: tuple[Provocation, ...] = ()
    solids: tuple[SolidTest, ...] = ()
    leg_raises: tuple[LegRaise, ...] = ()
    spastic_segment: SpasticSegment | None = None
    values: tuple[StudyValue, ...] = ()
    habits: tuple[HabitRow, ...] = ()
    swallows: tuple[Swallow, ...]
    events: tuple[Event, ...] = ()
    clusters: tuple[Cluster, ...]
    contexts: tuple[ContextRow, ...] = ()
    """`all`, `isolated`, and then each context that occurs."""
    hours: tuple[HourRow, ...] = ()
    """Only in a long recording."""
    notable: tuple[Notable, ...] = ()
    """Most important first. Each onset is a swallow's or an event's."""
    notable_omitted: int = 0
    rejected: tuple[Rejected, ...] = ()
    """The most confident few."""
    rejected_count: int = 0
    diary: Diary = Field(default_factory=Diary)
    symptoms: tuple[SymptomRow, ...] = ()
    episodes: tuple[SymptomEpisode, ...] = ()
    impedance: Impedance | None = None
    comparison: Comparison | None = None
    prior_search: PriorSearch | None = None
    """None unless the service looked for earlier studies."""
    endoscopy: EndoscopyFrame | None = None
    picture: PictureFindings | None = None
    """When the pressures were recovered from a picture."""
    overview: Window
    """The whole recording, thinned to at most 1,500 rows."""
    windows: tuple[Window, ...] = ()
    """One for each shown cluster member, wet swallow, notable event, rejected candidate and resting box."""
    long_windows: tuple[Window, ...] = ()
    """One for each provocation's and leg raise's onset, and each symptom episode."""

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Self:
        try:
            return cls.model_validate_json(Path(path).read_bytes())
        except ValidationError as error:
            raise Refusal(
                Message("analysis-file-unreadable", path=str(Path(path)), cause=first_fault(error))
            ) from error

    def as_file(self) -> bytes:
        """The swallows are written one by one, a line each. Written together, they would first all be copied."""
        rest = to_json(self, indent=1, exclude={"swallows"}).removesuffix(b"\n}")
        return b'%s,\n "swallows": [\n  %s\n ]\n}' % (rest, b",\n  ".join(map(to_json, self.swallows)))

    def window_at(self, anchor_s: float, *, long: bool = False) -> Window:
        return next(window for window in (self.long_windows if long else self.windows) if window.anchor_s == anchor_s)

    def landmarks_at(self, at_s: float) -> Landmarks:
        return self.landmarks[max(bisect_right(self.landmarks, at_s, key=lambda marks: marks.from_s) - 1, 0)]


def is_of_picture(path: Path) -> bool:
    """Also true of an estimate's file, which is no Analysis."""
    try:
        return bool(json.loads(path.read_bytes())["picture"])
    except (ValueError, LookupError, TypeError, FileNotFoundError, NotADirectoryError, RecursionError):
        return False
