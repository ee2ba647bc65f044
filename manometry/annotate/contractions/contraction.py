"""The waves of one owner as a contraction: its box, what is excluded from it, its front, and the bolus ahead of it."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from statistics import median
from typing import Any

import numpy as np

from manometry.annotate.contractions.body import BodyPressure
from manometry.annotate.contractions.front import FRONT, Front
from manometry.annotate.contractions.lumen import above_bolus_mmhg
from manometry.annotate.contractions.waves import WAVE, Wave
from manometry.annotate.landmarks.bands import BAND
from manometry.annotate.usual import USUAL
from manometry.model.annotations import BolusPoint, Contraction, Deceleration, ExcludedArea, PlacedBox, Pressures
from manometry.model.base import TINY, Indices, Mask, Pressure
from manometry.model.limits import (
    CONTRACTION_MMHG,
    FAILED_DCI,
    FRONT_MMHG,
    PREMATURE_DL_S,
    PRESSURIZATION_MMHG,
    WEAK_DCI,
)
from manometry.model.results.measurements import Box, ExclusionName, Pressurization
from manometry.signal.coarse import COARSE_HZ

_HELD_ROWS = round(USUAL.brief_s * COARSE_HZ)


class FoundContraction:
    """Its arrays are by (row from its owner's onset until it is over, body sensor)."""

    def __init__(
        self, body: BodyPressure, waves: Sequence[Wave], others: Sequence[Wave], start: int, least_stop: int
    ) -> None:
        """`others` are the waves of any owner. Without a contraction, the box lasts at least until `least_stop`."""
        self.body, self.waves, self.zones = body, waves, body.zones
        self.dci = sum(wave.dci for wave in waves)
        """An estimate. Nothing is reported from it."""
        # The true signal may pass the contour up to a row before and after its mean does.
        first = min((squeeze.start - 1 for wave in waves for squeeze in wave.squeezes), default=start)
        stop = max((wave.stop + 1 for wave in waves), default=0)
        if self.dci < FAILED_DCI:
            earlier = [each.stop + 1 for each in others if each.start < start + COARSE_HZ and each not in waves]
            first, stop = min([first] * bool(waves) + [max([0, *earlier])]), max(stop, least_stop)
        first = min(max(first, start), stop - 1)
        self.rows = rows = slice(start, min(stop, len(body.mmhg)))
        self._box_start, self.mmhg = first, body.mmhg[rows]

        self.masks: dict[ExclusionName, Mask] = {name: mask[rows] for name, mask in body.masks.items()}
        self.wall = body.wall[rows]
        if beside := [each for each in others if each.stop > start and each.start < stop and each not in waves]:
            self.masks["other_wave"] = other = np.zeros_like(self.wall)
            for sensor, begins, ends in (squeeze for wave in beside for squeeze in wave.squeezes):
                other[max(begins - start, 0) : max(ends - start, 0), sensor] = True
            self.wall = self.wall & ~other

    def _time_s(self, row: float) -> float:
        return round(self.body.excerpt.time_s(row), 2)

    @cached_property
    def box(self) -> PlacedBox:
        start_s, end_s, zones = self._time_s(self._box_start), self._time_s(self.rows.stop), self.zones
        return PlacedBox(start_s=start_s, end_s=end_s, top_cm=zones.transition_cm, bottom_cm=zones.bottom_cm)

    @cached_property
    def _crest(self) -> tuple[Indices, Pressure]:
        visible = self.wall | (self.mmhg < CONTRACTION_MMHG)
        if "bolus" in self.masks:
            visible &= ~self.masks["bolus"]
        # A band closes the contour on the plot, so a break cannot be seen there.
        visible |= self.masks.get("vascular_band", False) | self.masks.get("lifted_les", False)
        seen_mmhg = self.mmhg * visible
        return seen_mmhg.argmax(axis=0), seen_mmhg.max(axis=0)

    @property
    def peaks_mmhg(self) -> Pressure:
        """By body sensor. A peak may lie below 20 mmHg."""
        return self._crest[1]

    @cached_property
    def _own_mmhg(self) -> Pressure:
        """The distal pressure in its box, and zero where that is no squeeze of its own."""
        own = self.mmhg[:, self.zones.distal] * self.wall[:, self.zones.distal]
        own[: self._box_start - self.rows.start] = 0
        return own

    def front(self, contour_mmhg: float) -> Front:
        own, sensors = self._own_mmhg, np.arange(self._own_mmhg.shape[1])
        above = own >= contour_mmhg
        # A bolus may touch the contour and fall again. The front is the rise that goes on to the wave's own height.
        own = own * above
        risen = (own >= FRONT.own_share * own.max(axis=0)).argmax(axis=0)
        rising = own[: risen.max() + 1]
        rows = np.arange(len(rising))[:, None]
        before = (rows * ((~above[: len(rising)] | _has_fallen(rising)) & (rows < risen))).max(axis=0)
        mmhg = self.mmhg[:, self.zones.distal]
        low, high = mmhg[before, sensors], mmhg[np.minimum(before + 1, len(own) - 1), sensors]
        # Each row is the mean of a tenth of a second, so it stands for the middle of that.
        crossing = before + 0.5 + np.minimum(np.maximum(contour_mmhg - low, 0) / np.maximum(high - low, TINY), 1)
        reached = above.sum(axis=0) >= round(WAVE.briefest_s * COARSE_HZ)
        reached &= ~self._just_uncovered(before, low >= contour_mmhg)
        times_s = self.body.excerpt.start_s + (self.rows.start + crossing[reached]) / COARSE_HZ
        return Front(self.zones.body_cm[self.zones.distal][reached], times_s)

    def _just_uncovered(self, rows: Indices, raised: Mask) -> Mask:
        """A sensor that the LES has only just uncovered shows when the LES left, and not when the front came."""
        if "lifted_les" not in self.masks:
            return np.zeros_like(raised)
        return np.asarray(self.masks["lifted_les"][:, self.zones.distal][rows, np.arange(len(rows))] & raised)

    @cached_property
    def timely_crest(self) -> Front | None:
        """The contour well above the front, if that one travels and arrives well after the limit of a spasm."""
        peak_mmhg = median(self.peaks_mmhg[self.zones.distal].tolist())
        crest = self.front(max((1 - FRONT.own_share) * peak_mmhg, FRONT_MMHG + USUAL.breath_mmhg))
        timely_s = self._time_s(self.rows.start) + PREMATURE_DL_S + 1
        return crest if crest.travels and median(crest.times_s[-USUAL.fewest :]) >= timely_s else None

    @property
    def _is_disturbed(self) -> bool:
        """Speech, a cough or the tail of an earlier wave can lift a bolus over the contour, everywhere at once."""
        return "other_wave" in self.masks or bool(self.body.excerpt.push_mmhg[self.rows].any())

    @cached_property
    def main_front(self) -> Front:
        """At Chicago's 30 mmHg, or clear of a higher bolus. A wave that has no speed there is taken at 20 mmHg."""
        front = self.front(max(FRONT_MMHG, above_bolus_mmhg(self.bolus_mmhg) + USUAL.noise_mmhg))
        if front.is_simultaneous and self._is_disturbed and self.timely_crest:
            return self.timely_crest
        return self.front(CONTRACTION_MMHG) if front.pace_s_cm is None and self.dci >= WEAK_DCI else front

    def _border_cm(self) -> float:
        """A closed LES that shortening has lifted ends the front early."""
        if "lifted_les" not in self.masks:
            return self.zones.bottom_cm
        covered = (self.masks["lifted_les"] & (self.mmhg >= FRONT_MMHG)).any(axis=0)
        return min(self.zones.bottom_cm, float(self.zones.body_cm[~covered].max(initial=0)) + BAND.reach_cm)

    @cached_property
    def deceleration(self) -> Deceleration | None:
        if self.dci < FAILED_DCI:
            return None
        point = self.main_front.deceleration(border_cm := self._border_cm())
        if point or self.dci < WEAK_DCI:
            return point
        return self.front(CONTRACTION_MMHG).deceleration(border_cm)

    @cached_property
    def is_simultaneous(self) -> bool:
        """The ampulla is slow even after a spasm, so a slow end does not count against it."""
        front = self.main_front
        upper = front.between(0, self.zones.bottom_cm - FRONT.zone_cm)
        if not (front.is_simultaneous or upper.is_simultaneous) or not len(upper.times_s):
            return False
        # Pieces of other waves can line up by chance. A spasm begins all at once, and its crest follows fast.
        first_s, last_s = np.quantile(upper.times_s, (USUAL.tail_share, 1 - USUAL.tail_share))
        crest = Front(upper.depths_cm, self._crest[0][self.zones.body_cm.searchsorted(upper.depths_cm)] / COARSE_HZ)
        return bool(last_s - first_s <= WAVE.pause_s / 2 and (crest.pace_s_cm or 0) < 2 / FRONT.fastest_cm_s)

    @cached_property
    def plateau_rows(self) -> Indices:
        """The rows, of the whole stretch, in which a bolus lies ahead of the front. The lowest pressure comes first."""
        plateaus, first = self.body.plateaus, self.rows.start + COARSE_HZ
        if self.dci < FAILED_DCI or not plateaus.flat[self.rows].any():
            return np.empty(0, np.intp)
        crest_rows, peaks_mmhg = (each[plateaus.sensors] for each in self._crest)
        rows = first + np.flatnonzero(plateaus.flat[first : self.rows.start + int(crest_rows[peaks_mmhg.argmax()])])
        # The crest of the wave is flat too.
        crest_mmhg: float = median(peaks_mmhg.tolist())
        rows = rows[above_bolus_mmhg(plateaus.level_mmhg[rows]) + USUAL.noise_mmhg <= crest_mmhg]
        return rows[plateaus.level_mmhg[rows].argsort()] if len(rows) > _HELD_ROWS else rows[:0]

    @cached_property
    def bolus_mmhg(self) -> float:
        """The highest pressure that the bolus holds for a moment, or zero."""
        return (
            float(self.body.plateaus.level_mmhg[self.plateau_rows[-_HELD_ROWS:]].min()) if len(self.plateau_rows) else 0
        )

    def _bolus(self) -> BolusPoint | None:
        if not len(rows := self.plateau_rows):
            return None
        row, zone = int(rows[len(rows) // 2]), self.body.plateaus.sensors
        sensor = zone.start + int((self.body.levelled_mmhg[row, zone] == self.body.plateaus.level_mmhg[row]).argmax())
        offset_mmhg = round(float(self.zones.body_offsets_mmhg[sensor]), 2)
        return BolusPoint(at_s=self._time_s(row), depth_cm=self.zones.body_cm[sensor], sensor_offset_mmhg=offset_mmhg)

    def pressurization(self, rows: slice) -> Pressurization:
        """`rows` are those of the whole stretch in which a column is this owner's."""
        if self.body.column.raised(rows, alone=self.dci < FAILED_DCI):
            return "panesophageal"
        trapped = "trapped_column" in self.masks and self.masks["trapped_column"].any()
        return "compartmentalized" if trapped or self.bolus_mmhg >= PRESSURIZATION_MMHG else "none"

    def _excluded(self) -> Iterator[ExcludedArea]:
        """Leave out an exclusion that is no more than noise at the contour, and the sensors that stay below it."""
        near_mmhg = np.maximum(self.mmhg - np.float32(CONTRACTION_MMHG - USUAL.noise_mmhg), 0)
        for name, mask in self.masks.items():
            excess_mmhg = np.einsum("ts,ts->s", near_mmhg, mask)
            if excess_mmhg.sum() >= USUAL.gain_share * FAILED_DCI * COARSE_HZ:
                cells = self.body.excerpt.cells_of(mask & (excess_mmhg > 0), self.rows.start, self.zones.body.start)
                yield ExcludedArea(name=name, cells=cells)

    def _cough(self, extent: Box) -> Pressures | None:
        """A cough is too steep for the signal at 10 Hz."""
        excerpt = self.body.excerpt
        rows = self.rows.start + np.flatnonzero(excerpt.push_mmhg[self.rows])
        if not len(rows) or excerpt.mmhg[rows, self.zones.body].max() < CONTRACTION_MMHG:
            return None
        return Pressures.of(excerpt.located.fine(extent.start_s, extent.end_s, self.zones).push_mmhg)

    def annotation(self, owner: str, **judged: Any) -> Contraction:
        """`judged` gives the fields that only a swallow's contraction has."""
        zones, (crest_rows, peaks_mmhg) = self.zones, self._crest
        start_s = self._time_s(self.rows.start)
        extent = Box(start_s=start_s, end_s=self.box.end_s, top_cm=zones.top_cm, bottom_cm=zones.bottom_cm)
        crest_s = (start_s + (crest_rows + 0.5) / COARSE_HZ).round(2).tolist()
        return Contraction(
            owner=owner,
            extent=extent,
            transition_cm=zones.transition_cm,
            box=self.box,
            excluded=tuple(self._excluded()),
            cough=self._cough(extent),
            crest_s=tuple(at_s if mmhg > 0 else None for at_s, mmhg in zip(crest_s, peaks_mmhg.tolist(), strict=True)),
            bolus=self._bolus(),
            **judged,
        )


def _has_fallen(mmhg: Pressure) -> Mask:
    return np.asarray(np.maximum.accumulate(mmhg, axis=0) - mmhg > USUAL.breath_mmhg)
