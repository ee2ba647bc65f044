"""Which sensors lie in which part of the esophagus, for one set of landmarks."""

import math
import statistics
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from manometry.annotate.landmarks.upper import BODY
from manometry.annotate.quality.offsets import OFFSET
from manometry.annotate.usual import USUAL
from manometry.measure.landmarks import measure_landmarks
from manometry.measure.sphincters import gastric_trace
from manometry.model.annotations import Epoch
from manometry.model.base import Floats, Pressure
from manometry.model.results.measurements import Landmarks
from manometry.signal.coarse import median
from manometry.signal.excerpt import sensors_between
from manometry.signal.repair import RepairedSignal


class UNCERTAINTY:
    largest_mmhg = 5  # mmHg | ours: a third of Chicago's lowest supine limit; beyond it the IRP is withheld
    as_recorded_s = 1800  # s | ours: as long as a short study, whose IRPs are always given as recorded
    least_mmhg = 3  # mmHg | ours: with sound sensors, from their spacing and the gastric reference
    scatters = 2.8  # ratio | ours: the 95th centile of the highest of five offsets, less the median of three
    dci_per_mmhg = 60  # s·cm | ours: an offset counts over the wave's area, about 4 s by 15 cm
    doubt_mmhg = 4  # mmHg | ours: clearly above the least; a label must then hold at both ends


@dataclass(frozen=True, eq=False)
class SensorZones:
    """Without a UES or an LES the catheter's ends stand in, so that shapes can still be compared."""

    depths_cm: Floats
    landmarks: Landmarks
    top_cm: float
    transition_cm: float
    bottom_cm: float
    body: slice
    stomach: slice
    resting_mmhg: Pressure
    highest_mmhg: Pressure
    """What the pulse and the breath reach at rest."""
    esophageal_mmhg: float
    """The body's resting pressure."""
    breathing_shows: bool

    @classmethod
    def of(cls, epoch: Epoch, depths_cm: Floats, *, has_profile: bool) -> "SensorZones":
        marks, (resting, swing, highest) = measure_landmarks(epoch, has_profile=has_profile), epoch.resting.mmhg()
        top_cm = float(depths_cm[0]) - 0.5 if marks.ues_lower_cm is None else marks.ues_lower_cm
        bottom_cm = marks.les_upper_cm or round(min(float(depths_cm[-1]), top_cm + BODY.usual_cm), 1)
        nominal_cm = round(top_cm + BODY.transition_share * max(bottom_cm - top_cm, BODY.shortest_cm), 1)
        body = sensors_between(depths_cm, top_cm, bottom_cm)
        stomach = slice(0, 0)
        if marks.gastric_cm is not None:
            nearest_cm = depths_cm[np.abs(depths_cm - marks.gastric_cm).argmin()]
            clear_cm = min(nearest_cm, max(nearest_cm - 1, (marks.egj_lower_cm or 0) + 1))
            stomach = sensors_between(depths_cm, clear_cm, max(nearest_cm + 1, clear_cm + 2))
        return cls(
            depths_cm,
            marks,
            top_cm,
            marks.transition_cm or nominal_cm,
            bottom_cm,
            body,
            stomach,
            resting,
            highest,
            float(median(resting[body])) if body.stop > body.start else 0,
            bool(swing.any()),
        )

    @cached_property
    def body_cm(self) -> Floats:
        return self.depths_cm[self.body]

    def in_body(self, top_cm: float, bottom_cm: float) -> slice:
        """Return the sensors between two depths, counted among the body's."""
        return sensors_between(self.body_cm, top_cm, bottom_cm)

    @cached_property
    def distal(self) -> slice:
        """Those of the body's sensors that lie below the transition zone."""
        return self.in_body(self.transition_cm, self.bottom_cm)

    @cached_property
    def body_offsets_mmhg(self) -> Pressure:
        """How far each of the body's sensors rests above the body as a whole."""
        return self.resting_mmhg[self.body] - np.float32(self.esophageal_mmhg)

    @cached_property
    def les_sensor(self) -> int:
        return int(np.abs(self.depths_cm - (self.landmarks.les_cm or self.bottom_cm)).argmin())

    @cached_property
    def sleeve_cm(self) -> tuple[float, float]:
        """From just above the LES to just below the junction: about 6 cm, and more with a hernia."""
        nearest_cm = float(self.depths_cm[self.les_sensor])
        return min(self.bottom_cm - 1, nearest_cm), max((self.landmarks.egj_lower_cm or 0) + 0.5, nearest_cm)

    @cached_property
    def sleeve(self) -> slice:
        return slice(0, 0) if self.landmarks.les_cm is None else self.between(*self.sleeve_cm)

    @cached_property
    def stomach_cm(self) -> tuple[float, float]:
        return float(self.depths_cm[self.stomach.start]), float(self.depths_cm[self.stomach.stop - 1])

    @cached_property
    def stomach_mmhg(self) -> float:
        """The stomach's resting pressure. Out of view, it is taken to lie a breath above the body's."""
        in_view = self.resting_mmhg[self.stomach]
        return float(median(in_view)) if len(in_view) else self.esophageal_mmhg + USUAL.breath_mmhg

    @cached_property
    def scatter_mmhg(self) -> float:
        """How far neighbouring body sensors disagree at rest, as the standard deviation of one."""
        # For offsets that are normally distributed, the median step is about that. The edges of bands do not move it.
        steps = np.abs(np.diff(self.resting_mmhg[self.body]))
        return statistics.median(steps.tolist()) if len(steps) > USUAL.fewest else 0

    @cached_property
    def offsets_uncertainty_mmhg(self) -> float:
        """The junction's sensors cannot be checked, so they are taken to be as far off as the body's are."""
        # Sound neighbours differ by about 1 mmHg, from the heart and the airways.
        offsets_mmhg = UNCERTAINTY.scatters * math.sqrt(max(self.scatter_mmhg**2 - 1, 0))
        # The stomach is one cavity, so sensors that disagree there leave its pressure in doubt.
        return max(offsets_mmhg, float(np.ptp(self.resting_mmhg[self.stomach])) / 2 if self.has_stomach else 0)

    @cached_property
    def pharynx_mmhg(self) -> float:
        """What the sensors above the UES read at rest. Zero if there are none, or if the chest does not go along."""
        clear_cm = (self.landmarks.ues_upper_cm or -np.inf) - USUAL.sphincter_cm / 2
        pharynx = self.resting_mmhg[self.depths_cm < clear_cm]
        air_mmhg = statistics.median(pharynx.tolist()) if len(pharynx) and self.has_body else 0
        return air_mmhg if OFFSET.chest_mmhg[0] <= self.esophageal_mmhg - air_mmhg <= OFFSET.chest_mmhg[1] else 0

    @cached_property
    def has_body(self) -> bool:
        return bool((self.body_cm > self.transition_cm).sum() >= 2)

    @property
    def has_stomach(self) -> bool:
        return self.landmarks.gastric_cm is not None

    def between(self, top_cm: float, bottom_cm: float) -> slice:
        return sensors_between(self.depths_cm, top_cm, bottom_cm)

    def gastric_mmhg(self, mmhg: Pressure) -> Pressure:
        return gastric_trace(mmhg[:, self.stomach])


class Anatomy:
    """The zones of each epoch of a recording."""

    def __init__(self, epochs: Sequence[Epoch], signal: RepairedSignal) -> None:
        self.epochs, has_profile = tuple(epochs), signal.recording.profile is not None
        self.zones = [SensorZones.of(epoch, signal.coarse.depths_cm, has_profile=has_profile) for epoch in epochs]
        self.landmarks = tuple(zones.landmarks for zones in self.zones)
        self._starts_s = [epoch.from_s for epoch in epochs]
        self.spans_s = list(pairwise([*self._starts_s, signal.coarse.duration_s]))

    def index_at(self, at_s: float) -> int:
        return max(bisect_right(self._starts_s, at_s) - 1, 0)

    def zones_at(self, at_s: float) -> SensorZones:
        return self.zones[self.index_at(at_s)]

    @cached_property
    def typical(self) -> SensorZones:
        """The zones of the epoch whose LES lies at the middle of where it was seen, weighted by time."""
        order = sorted(range(len(self.epochs)), key=lambda index: self.landmarks[index].les_cm or 0)
        elapsed_s = np.cumsum(np.diff(self.spans_s)[order, 0])
        return self.zones[order[int(np.searchsorted(elapsed_s, elapsed_s[-1] / 2))]]
