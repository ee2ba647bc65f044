"""The measurements of one contraction: DCI, largest break, peak, duration and intrabolus pressure."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from manometry.measure.definitions import distal_contractile_integral, largest_break
from manometry.model.annotations import Contraction
from manometry.model.base import Floats, Mask, Pressure
from manometry.model.limits import CONTRACTION_MMHG, FRONT_MMHG
from manometry.model.results.measurements import Box, ExclusionName
from manometry.signal.coarse import COARSE_HZ
from manometry.signal.excerpt import Excerpt
from manometry.signal.runs import runs


@dataclass(frozen=True, eq=False)
class MeasuredContraction:
    """The pressure in the esophageal body during a contraction. Its arrays are by (one of `rows`, body sensor)."""

    excerpt: Excerpt
    rows: slice
    body: slice
    masks: dict[ExclusionName, Mask]
    cough_mmhg: Pressure
    """By row."""
    annotation: Contraction

    @classmethod
    def of(cls, excerpt: Excerpt, contraction: Contraction) -> "MeasuredContraction":
        extent = contraction.extent
        rows, body = excerpt.rows(extent.start_s, extent.end_s), excerpt.between(extent.top_cm, extent.bottom_cm)
        masks: dict[ExclusionName, Mask] = {}
        cough_mmhg = np.zeros(rows.stop - rows.start, np.float32)
        if contraction.cough:
            stored_mmhg = contraction.cough.mmhg()[: len(cough_mmhg)]
            cough_mmhg[: len(stored_mmhg)] = stored_mmhg
            masks["cough"] = np.repeat(cough_mmhg[:, None] > 0, body.stop - body.start, axis=1)
        masks |= {area.name: excerpt.mask_of(area.cells)[rows, body] for area in contraction.excluded}
        return cls(excerpt, rows, body, masks, cough_mmhg, contraction)

    @property
    def body_cm(self) -> Floats:
        return self.excerpt.depths_cm[self.body]

    @property
    def _sensors(self) -> slice:
        """The body and the next sensor, which gives the pressure at the lower edge of a box."""
        return slice(self.body.start, self.body.stop + 1)

    @cached_property
    def stages(self) -> list[Pressure]:
        """The pressure as recorded, and then after each exclusion in turn.

        A cough is subtracted, so a contraction beneath it still counts. Any other area is cut off at 20 mmHg.
        """
        recorded = self.excerpt.mmhg[self.rows, self._sensors]
        stages = [np.where(gaps, np.float32(0), recorded) if (gaps := np.isnan(recorded)).any() else recorded]
        beyond = stages[0].shape[1] - len(self.body_cm)
        for name, mask in self.masks.items():
            stages.append(stage := stages[-1].copy(order="F"))
            if name == "cough":
                stage -= self.cough_mmhg[:, None]
            else:
                np.minimum(stage, CONTRACTION_MMHG, out=stage, where=np.concatenate([mask.T, mask.T[-1:][:beyond]]).T)
        return stages

    @cached_property
    def squeeze_mmhg(self) -> Pressure:
        """The contraction's own pressure. It is zero below 20 mmHg and in the excluded areas."""
        mmhg = self.stages[-1][:, : len(self.body_cm)]
        own = mmhg >= CONTRACTION_MMHG
        for name, mask in self.masks.items():
            if name != "cough":
                own &= ~mask
        return mmhg * own

    def integral(self, stage: Pressure, rows: slice, top_cm: float, bottom_cm: float) -> float:
        """The DCI of one stage in these rows of the excerpt. Outside the stage, the pressure counts as recorded."""
        excerpt, first, depths_cm = self.excerpt, self.rows.start, self.excerpt.depths_cm[self._sensors]
        if first <= rows.start <= rows.stop <= self.rows.stop and depths_cm[0] <= top_cm and bottom_cm <= depths_cm[-1]:
            mmhg = stage[rows.start - first : rows.stop - first]
        else:
            (whole := excerpt.mmhg.copy(order="F"))[self.rows, self._sensors] = stage
            mmhg, depths_cm = whole[rows], excerpt.depths_cm
        return distal_contractile_integral(mmhg, depths_cm, top_cm, bottom_cm, excerpt.rate_hz)

    def dci_of(self, stage: Pressure) -> float:
        box = self.annotation.box
        return self.integral(stage, self.excerpt.rows(box.start_s, box.end_s), box.top_cm, box.bottom_cm)

    @cached_property
    def dcis(self) -> list[float]:
        """The DCI as recorded, and then after each exclusion. The last one is the swallow's DCI."""
        return [*map(self.dci_of, self.stages)]

    @property
    def dci_with_les(self) -> float | None:
        box = self.annotation.les_box
        return None if box is None else self.dcis[-1] + dci_of_sensors(self.excerpt, box)

    @cached_property
    def _uncoughed_mmhg(self) -> Pressure:
        return self.stages[1 if "cough" in self.masks else 0]

    def _row(self, at_s: float) -> int:
        return min(max(self.excerpt.row(at_s) - self.rows.start, 0), len(self.cough_mmhg) - 1)

    @cached_property
    def _peaks_mmhg(self) -> Pressure:
        crest_s = np.array(self.annotation.crest_s, np.float64)
        rows = np.rint((crest_s - self.excerpt.start_s) * self.excerpt.rate_hz) - self.rows.start
        rows = np.minimum(np.fmax(rows, 0), len(self.cough_mmhg) - 1).astype(int)
        crest_mmhg = self._uncoughed_mmhg[rows, np.arange(len(rows))]
        return np.asarray(np.maximum(crest_mmhg * ~np.isnan(crest_s), self.squeeze_mmhg.max(axis=0)))

    def largest_break(self, contour_mmhg: float = CONTRACTION_MMHG) -> tuple[float, float]:
        """The length of the longest gap in the contour between the two sphincters, and its top, in cm."""
        extent = self.annotation.extent
        return largest_break(self.body_cm, self._peaks_mmhg, extent.top_cm, extent.bottom_cm, contour_mmhg)

    def distal_peak(self) -> tuple[float, float]:
        """The highest pressure below the transition zone, and the seconds that its sensor stays above 20 mmHg."""
        distal = self.squeeze_mmhg[:, self.body_cm >= self.annotation.transition_cm]
        trace = distal[:, distal.max(axis=0).argmax()]
        return float(trace.max()), int(np.count_nonzero(trace)) / self.excerpt.rate_hz

    def distal_segment_cm(self) -> tuple[float, float] | None:
        """The ends of the longest unbroken stretch of the 30 mmHg contour, between the transition zone and the LES."""
        box = self.annotation.box
        peaks_mmhg = self.squeeze_mmhg.max(axis=0, initial=0)
        depths_cm = np.linspace(box.top_cm, box.bottom_cm, 2 * 100)
        inside = np.interp(depths_cm, self.body_cm, peaks_mmhg) >= FRONT_MMHG
        start, stop = max(runs(inside), key=lambda run: run[1] - run[0], default=(0, 0))
        return (round(float(depths_cm[start]), 1), round(float(depths_cm[stop - 1]), 1)) if stop else None

    @property
    def intrabolus_mmhg(self) -> float | None:
        if not (point := self.annotation.bolus):
            return None
        rows = slice(self._row(point.at_s), self._row(point.at_s + 1 / COARSE_HZ))
        sensor = self.excerpt.between(point.depth_cm, point.depth_cm).start - self.body.start
        return float(self._uncoughed_mmhg[rows, sensor].mean()) - point.sensor_offset_mmhg


def dci_of_sensors(excerpt: Excerpt, box: Box) -> float:
    """The integral over the sensors that lie in a box, with nothing excluded."""
    sensors = excerpt.between(box.top_cm, box.bottom_cm)
    mmhg = excerpt.mmhg[excerpt.rows(box.start_s, box.end_s), sensors]
    return distal_contractile_integral(mmhg, excerpt.depths_cm[sensors], box.top_cm, box.bottom_cm, excerpt.rate_hz)
