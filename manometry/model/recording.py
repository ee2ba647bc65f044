"""A Recording: pressure in mmHg by time and sensor, proximal first."""

import hashlib
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Literal, NamedTuple, TypeVar
from weakref import WeakKeyDictionary
from zoneinfo import ZoneInfo

import numpy as np
from numpy.typing import NDArray

from manometry.cores import ahead
from manometry.messages import Message
from manometry.messages.phrases import NOTHING
from manometry.model.base import Floats, Model, Pressure
from manometry.model.catheters import SOLID_STATE_36, USUAL_SEGMENTS_CM, Catheter
from manometry.model.errors import Refusal
from manometry.model.identity import Identity, SourcePart
from manometry.model.samples import Samples, SelectedSensors

Result = TypeVar("Result")
System = Literal["medtronic", "laborie", "diversatek"]

MIN_RATE_HZ, MAX_RATE_HZ = 10, 1000
MIN_DURATION_S, MAX_DURATION_S = 10, 50 * 3600
MIN_SENSORS, MAX_SENSORS = 4, 96
MAX_VALUES = 1_000_000_000
"""Samples times sensors: 50 h of 36 sensors at 150 Hz."""

MAX_SWALLOWS = 20_000
"""About ten times as many as 48 h hold."""

CHUNK_SAMPLES = 1 << 14
"""With fewer, threads wait for each other. More leave the processor's cache."""
_SAMPLE_DIGESTS: WeakKeyDictionary[Samples, str] = WeakKeyDictionary()
"""Kept by source, so that a copy with other metadata does not read the day again."""


class SignalRange(NamedTuple):
    """Any pressure beyond its ends reads as they do."""

    low_mmhg: float
    high_mmhg: float
    band_mmhg: float
    """The step between values. Zero when there are no steps."""


class Marker(Model):
    at_s: float
    text: str


@dataclass(frozen=True, eq=False)
class Recording:
    """Samples lie on an even grid from 0 s; gaps and empty cells are NaN."""

    samples: Samples
    rate_hz: float
    catheter: Catheter | None = None
    """The profile that the file or the user named."""
    order_known: bool = True
    """False when the format does not say which end comes first, so the swallows must decide."""
    system: System | None = None
    markers: tuple[Marker, ...] = ()
    identity: Identity = field(default_factory=Identity)
    start: datetime | None = None
    """Local clock time of the first sample."""
    timezone: ZoneInfo | None = None
    """Of that clock. Without one, the clock is taken never to change."""
    format_name: Message = NOTHING
    notes: tuple[Message, ...] = ()
    """What the reader assumed or left out, as sentences for the report."""
    cautions: tuple[Message, ...] = ()
    """Signs that part of the recording is missing, as sentences for page 1."""
    impedance_kohm: Samples | None = None
    """By time and segment, on the same grid as the pressures, and from the same end of the catheter."""
    stated_segments_cm: tuple[float, ...] = ()
    """How far each impedance segment lies below the first sensor, if the file says so."""
    parts: tuple[SourcePart, ...] = ()
    """The waveform instances that it was read from."""
    valid_range: SignalRange | None = None
    """Only a recording that was read from a picture has one: the ends of its colour scale."""

    def __post_init__(self) -> None:
        if self.catheter and (own := len(self.catheter.depths_cm)) != (count := self.sensor_count):
            raise Refusal(Message("recording-catheter-differs", catheter=self.catheter.name, own=own, count=count))

    @property
    def sample_count(self) -> int:
        return self.samples.shape[0]

    @property
    def sensor_count(self) -> int:
        return self.samples.shape[1]

    @property
    def duration_s(self) -> float:
        return self.sample_count / self.rate_hz

    @property
    def profile(self) -> Catheter | None:
        """The named catheter, or the usual one for 36 sensors. Without one, lengths are unknown."""
        return self.catheter or (SOLID_STATE_36 if self.sensor_count == 36 else None)

    @property
    def depths_cm(self) -> Floats:
        """Without a profile these are nominal: good for finding and drawing swallows, not for measuring."""
        if self.profile:
            return np.array(self.profile.depths_cm, np.float64)
        return np.arange(self.sensor_count, dtype=np.float64) * min(35 / (self.sensor_count - 1), 3.0)

    @property
    def segment_depths_cm(self) -> Floats | None:
        """The middle of each impedance segment, on the scale of `depths_cm`, or None if that is not known."""
        if not self.impedance_kohm or not (profile := self.profile):
            return None
        first_cm = profile.depths_cm[0]
        usual = self.sensor_count == 36 and np.allclose(np.diff(profile.depths_cm), 1)
        below_cm = self.stated_segments_cm or (USUAL_SEGMENTS_CM if usual else ())
        depths_cm = profile.impedance_depths_cm or [first_cm + each_cm for each_cm in below_cm]
        return np.array(depths_cm, np.float64) if len(depths_cm) == self.impedance_kohm.shape[1] else None

    def read(self, start: int, stop: int) -> Pressure:
        """Samples start to stop, NaN where that reaches past either end."""
        first, last = max(start, 0), min(stop, self.sample_count)
        if (first, last) == (start, stop):
            return self.samples.read(start, stop)
        padded = np.full((stop - start, self.sensor_count), np.nan, np.float32)
        if first < last:
            padded[first - start : last - start] = self.samples.read(first, last)
        return padded

    def chunks(self, size: int = CHUNK_SAMPLES) -> Iterator[Pressure]:
        for start in range(0, self.sample_count, size):
            yield self.samples.read(start, min(start + size, self.sample_count))

    def turned_over(self) -> "Recording":
        """The same catheter with the channels read from the other end."""
        impedance, span_cm = self.impedance_kohm, float(np.ptp(self.depths_cm))
        return replace(
            self,
            samples=SelectedSensors(self.samples, range(self.sensor_count)[::-1]),
            impedance_kohm=impedance and SelectedSensors(impedance, range(impedance.shape[1])[::-1]),
            stated_segments_cm=tuple(span_cm - below_cm for below_cm in reversed(self.stated_segments_cm)),
        )

    @property
    def digest(self) -> str:
        """SHA-256 of the rate and the pressures, whatever file they came in."""
        return hashlib.sha256(f"{self.rate_hz:.6f} {self.samples.shape} {digest_of(self.samples)}".encode()).hexdigest()


def digest_of(samples: Samples) -> str:
    if samples not in _SAMPLE_DIGESTS:
        read_through(lambda place, chunk: None, samples)
    return _SAMPLE_DIGESTS[samples]


def read_through(
    work: Callable[[int, Pressure], Result], samples: Samples, starts: Sequence[int] = (), *, with_digest: bool = True
) -> list[Result]:
    """Work on each stretch of the samples, and take their digest on the way, so that a day is not read again for it.

    `starts` rise from 0, and the last stretch reaches the end. `work` gets a stretch's place, and must not change it.
    """
    edges = [*(starts or range(0, samples.shape[0], CHUNK_SAMPLES)), samples.shape[0]]
    digest, results = hashlib.sha256() if with_digest and samples not in _SAMPLE_DIGESTS else None, []

    def one(place: int) -> tuple[Pressure, Result]:
        chunk = np.ascontiguousarray(samples.read(edges[place], edges[place + 1]))
        return chunk, work(place, chunk)

    for chunk, result in ahead(one, range(len(edges) - 1)):
        results.append(result)
        if digest:
            digest.update(chunk.data)
    if digest:
        _SAMPLE_DIGESTS[samples] = digest.hexdigest()
    return results


def on_chunks(work: Callable[[Pressure], Result], samples: Samples) -> Iterator[Result]:
    """In order. The next few are read, and worked on, while the caller deals with one."""
    count = samples.shape[0]
    return ahead(lambda at: work(samples.read(at, min(at + CHUNK_SAMPLES, count))), range(0, count, CHUNK_SAMPLES))


def samples_key(recording: Recording) -> str:
    """Equal for the same pressures to 0.01 mmHg, which is what a conversion between formats is sure to keep."""

    def hundredths(chunk: Pressure) -> NDArray[np.int16]:
        chunk *= 100
        with np.errstate(invalid="ignore"):  # A gap becomes the same number each time.
            return np.rint(chunk, out=chunk).astype(np.int32).astype(np.int16, order="C")

    key = hashlib.sha256(repr(recording.samples.shape).encode())
    for chunk in on_chunks(hundredths, recording.samples):
        key.update(chunk.data)
    return key.hexdigest()


def check_limits(rate_hz: float, sample_count: int, sensor_count: int) -> None:
    """Refuse what is too large to hold. Readers call this as early as they can."""
    if not math.isfinite(rate_hz) or not 0 < rate_hz <= MAX_RATE_HZ:
        raise Refusal(Message("recording-rate-outside", hz=f"{rate_hz:g}", low=MIN_RATE_HZ, high=MAX_RATE_HZ))
    if sensor_count > MAX_SENSORS:
        raise Refusal(Message("recording-too-many-channels", count=sensor_count, limit=MAX_SENSORS))
    if sample_count / rate_hz > MAX_DURATION_S:
        raise Refusal(Message("recording-too-long", hours=MAX_DURATION_S // 3600))
    if sample_count * sensor_count > MAX_VALUES:
        raise Refusal(Message("recording-too-many-values", limit=MAX_VALUES))


def check_swallow_count(count: int) -> None:
    if count > MAX_SWALLOWS:
        raise Refusal(Message("refusal-too-many-swallows", count=count, limit=MAX_SWALLOWS))


def check_analysable(recording: Recording) -> None:
    check_limits(recording.rate_hz, recording.sample_count, recording.sensor_count)
    if recording.rate_hz < MIN_RATE_HZ * 0.999:
        raise Refusal(Message("recording-rate-too-low", hz=recording.rate_hz, needed=MIN_RATE_HZ))
    if recording.sensor_count < MIN_SENSORS:
        raise Refusal(Message("recording-too-few-channels", count=recording.sensor_count, needed=MIN_SENSORS))
    if recording.duration_s < MIN_DURATION_S * 0.99:
        raise Refusal(Message("recording-too-short", seconds=recording.duration_s, needed=MIN_DURATION_S))
