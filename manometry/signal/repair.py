"""A recording with its repairs applied: offsets taken out, faulty sensors replaced, and excluded stretches blanked."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from manometry.model.annotations import Repairs
from manometry.model.base import MINUTE_S, Mask, Pressure
from manometry.model.recording import Recording
from manometry.model.results.measurements import SensorFault
from manometry.model.samples import Samples
from manometry.signal.coarse import COARSE_HZ, Coarse, coarsen, depth_weights
from manometry.signal.glitches import blank_impossible, bridge


class Repairer:
    """Applies one set of repairs to any rows of a recording. Its masks are by (minute, sensor)."""

    def __init__(self, repairs: Repairs, coarse: Coarse) -> None:
        self.repairs, self._depths_cm, faults = repairs, coarse.depths_cm, repairs.faults
        # What is left of the last minute counts with the one before.
        shape = max(len(coarse.mmhg) // (MINUTE_S * COARSE_HZ), 1), len(coarse.depths_cm)
        self.offset_mmhg = repairs.offsets.mmhg() if repairs.offsets else np.zeros(shape, np.float32)
        self.faulty = _cells(faults, shape)
        self.holed = _cells((fault for fault in faults if fault.fault == "missing"), shape)
        self.ignored = _cells((fault for fault in faults if fault.fault == "ignored"), shape)
        self._replaced = _cells((fault for fault in faults if fault.fault not in ("missing", "offset")), shape)
        self.excluded_rows = np.zeros(len(coarse.mmhg), np.bool_)
        """At 10 Hz."""
        for stretch in repairs.excluded:
            self.excluded_rows[coarse.rows(stretch.start_s, stretch.end_s)] = True

    def minute_at(self, at_s: float) -> int:
        return min(max(int(at_s // MINUTE_S), 0), len(self.faulty) - 1)

    def apply(self, mmhg: Pressure, first: int, rate_hz: float) -> None:
        """Repair, in place, rows that start at sample `first`."""
        start_s, end_s = first / rate_hz, (first + len(mmhg)) / rate_hz
        if self.repairs.glitches_s and blank_impossible(mmhg) is not None:
            bridge(mmhg, rate_hz)
        minutes = range(int(start_s // MINUTE_S), int(end_s // MINUTE_S) + 1)
        for minute in minutes if self.repairs.faults or self.repairs.offsets else ():
            part = mmhg[slice(*(max(round(edge * MINUTE_S * rate_hz) - first, 0) for edge in (minute, minute + 1)))]
            known = self.minute_at(minute * MINUTE_S)
            if self.repairs.offsets:
                part -= self.offset_mmhg[known]
            holed = self.holed[known] & ~self._replaced[known]
            if (bad := self._replaced[known] | holed).any() and not bad.all():
                estimate = part[:, ~bad] @ depth_weights(self._depths_cm[~bad], self._depths_cm[bad])
                part[:, bad] = np.where(holed[bad] & ~np.isnan(part[:, bad]), part[:, bad], estimate)
        if mmhg.size and np.isnan(mmhg.max()):
            bridge(mmhg, rate_hz)
        if self.excluded_rows[int(start_s * COARSE_HZ) : int(end_s * COARSE_HZ) + 1].any():
            rows = ((first + np.arange(len(mmhg))) * COARSE_HZ / rate_hz).astype(int)
            mmhg[self.excluded_rows[rows.clip(max=len(self.excluded_rows) - 1)]] = np.nan


def _cells(faults: Iterable[SensorFault], shape: tuple[int, int]) -> Mask:
    cells = np.zeros(shape, np.bool_)
    for fault in faults:
        cells[round(fault.start_s / MINUTE_S) : -int(-fault.end_s // MINUTE_S), fault.sensor - 1] = True
    return cells


@dataclass(frozen=True, eq=False)
class _RepairedSamples:
    source: Samples
    rate_hz: float
    repairer: Repairer

    @property
    def shape(self) -> tuple[int, int]:
        return self.source.shape

    def read(self, start: int, stop: int) -> Pressure:
        mmhg = self.source.read(start, stop)
        self.repairer.apply(mmhg, start, self.rate_hz)
        return mmhg


class RepairedSignal:
    """The repaired recording, and the same at 10 Hz. Everything is found and measured on this."""

    def __init__(self, unrepaired: Recording, repairs: Repairs, coarse: Coarse, holes: Mask) -> None:
        """`unrepaired` has its proximal sensor first, and `coarse` is repaired already."""
        self.unrepaired, self.repairs, self.coarse, self.repairer = (
            unrepaired,
            repairs,
            coarse,
            Repairer(repairs, coarse),
        )
        self.recording = replace(
            unrepaired, samples=_RepairedSamples(unrepaired.samples, unrepaired.rate_hz, self.repairer)
        )
        self.holes = holes
        """By (row at 10 Hz, sensor): where a sensor misses values. It is empty when none does."""

    @classmethod
    def of(cls, unrepaired: Recording, repairs: Repairs, coarse: Coarse | None = None) -> "RepairedSignal":
        """A caller that has the unrepaired signal at 10 Hz may pass it along, to be repaired in place."""
        coarse = coarse or coarsen(unrepaired, with_digest=False)
        holed = any(fault.fault == "missing" for fault in repairs.faults)
        signal = cls(unrepaired, repairs, coarse, np.isnan(coarse.mmhg if holed else coarse.mmhg[:0]))
        signal.repairer.apply(coarse.mmhg, 0, COARSE_HZ)
        return signal

    def faulty_at(self, start_s: float, end_s: float) -> Mask:
        """The sensors whose values are not their own in this stretch, except those that a person has ignored."""
        marked = self.repairer
        minutes = slice(marked.minute_at(start_s), marked.minute_at(end_s) + 1)
        rows = slice(max(int(start_s * COARSE_HZ), 0), int(end_s * COARSE_HZ) + 1)
        absent = marked.holed[minutes] & self.holes[rows].any(axis=0)
        return np.asarray(
            (marked.faulty[minutes] & ~marked.holed[minutes] & ~marked.ignored[minutes] | absent).any(axis=0)
        )
