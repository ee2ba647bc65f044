"""A few seconds of the true signal."""

from bisect import bisect_left
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from manometry.model.annotations import Span
from manometry.model.base import TINY, Floats, Mask, Pressure
from manometry.model.cells import Cells
from manometry.model.recording import Recording
from manometry.signal.coarse import average_rows
from manometry.signal.runs import runs_by_sensor


class EXCERPT:
    highest_rate_hz = 100  # Hz | ours: a faster signal is averaged down, which changes no result


@dataclass(frozen=True, eq=False)
class Excerpt:
    mmhg: Pressure
    """Each sensor's trace lies in one piece (Fortran order), because numpy is slow across a few columns."""
    span: Span
    """The stretch that was asked for. `start_s` is the time of the sample nearest to its start."""
    start_s: float
    rate_hz: float
    depths_cm: Floats

    def row(self, at_s: float) -> int:
        return min(max(round((at_s - self.start_s) * self.rate_hz), 0), len(self.mmhg))

    def rows(self, start_s: float, end_s: float) -> slice:
        return slice(self.row(start_s), self.row(end_s))

    def time_s(self, row: float) -> float:
        return float(self.start_s + row / self.rate_hz)

    def between(self, top_cm: float, bottom_cm: float) -> slice:
        return sensors_between(self.depths_cm, top_cm, bottom_cm)

    def cells_of(self, mask: Mask, first_row: int, first_sensor: int) -> Cells:
        """Turn a mask by (row, sensor), which starts at this row and this sensor, into an area that can be stored."""
        sensors, rows = runs_by_sensor(mask)
        depths_cm = self.depths_cm[first_sensor:][sensors, None]
        return Cells.of(np.concatenate([depths_cm, self.stamps_s(first_row + rows)], axis=1))

    def mask_of(self, cells: Cells) -> Mask:
        mask = np.zeros(self.mmhg.shape, np.bool_, order="F")
        area = cells.rows.T
        starts, stops = np.rint(np.maximum(area[1:] - self.start_s, 0) * self.rate_hz).astype(int).tolist()
        sensors = self.depths_cm.searchsorted(area[0] - TINY).tolist()
        for sensor, start, stop in zip(sensors, starts, stops, strict=True):
            mask[start:stop, sensor] = True
        return mask

    def stamps_s(self, rows: ArrayLike) -> Floats:
        """The times of these rows to a millisecond, which is enough to find each row again."""
        return np.rint((self.start_s + np.divide(rows, self.rate_hz)) * 1000) / 1000

    @cached_property
    def recorded(self) -> Mask:
        return np.asarray(~np.isnan(self.mmhg.sum(axis=1)))

    @cached_property
    def _gaps(self) -> list[int]:
        return [*np.flatnonzero(~self.recorded).tolist(), len(self.mmhg)]

    def recorded_until_s(self, from_s: float) -> float:
        return self.time_s(self._gaps[bisect_left(self._gaps, self.row(from_s))])


def cut(recording: Recording, span: Span) -> Excerpt:
    rate_hz = recording.rate_hz
    first, width = round(span.start_s * rate_hz), max(int(rate_hz // EXCERPT.highest_rate_hz), 1)
    mmhg = recording.read(first, round(span.end_s * rate_hz))
    mmhg = np.asfortranarray(average_rows(mmhg, width) if width > 1 else mmhg)
    return Excerpt(mmhg, span, first / rate_hz, rate_hz / width, recording.depths_cm)


def sensors_between(depths_cm: Floats, top_cm: float, bottom_cm: float) -> slice:
    first, stop = depths_cm.searchsorted((top_cm - TINY, bottom_cm + TINY)).tolist()
    return slice(first, max(stop, first))
