"""Pressure in the lumen, as opposed to the squeeze of its wall: a trapped column is even along its length."""

from dataclasses import dataclass

import numpy as np

from manometry.coarse import median
from manometry.measure.layout import Layout
from manometry.measure.limits import PRESSURIZATION_MMHG
from manometry.model import Mask, Pressure
from manometry.runs import runs

_LIFT_MARGIN_CM = 4
"""The LES can ride this far up, so evenness is judged above it."""
_HIGHEST_BOLUS_MMHG = 80


@dataclass(frozen=True, eq=False)
class Column:
    """Pressure that is even from the UES down."""

    level_mmhg: Pressure
    """By row; zero where the body is not evenly pressurized."""

    def longest_s(self, rate_hz: float, least_mmhg: float = PRESSURIZATION_MMHG) -> float:
        return max((stop - start for start, stop in runs(self.level_mmhg >= least_mmhg)), default=0) / rate_hz


def even_column(body_mmhg: Pressure, layout: Layout) -> Column:
    zone = (layout.body_cm >= layout.top_cm + 1) & (layout.body_cm <= layout.bottom_cm - _LIFT_MARGIN_CM)
    if zone.sum() < 3:
        return Column(np.zeros(len(body_mmhg), np.float32))
    ordered = np.sort(body_mmhg[:, zone], axis=1)
    count = ordered.shape[1]
    low, level, high = ordered[:, count // 12], ordered[:, count // 2], ordered[:, count * 3 // 4]
    return Column(np.where((level >= 14) & (high - low <= 4 + 0.3 * level), level, np.float32(0)))


@dataclass(frozen=True)
class Bolus:
    """The plateau between the advancing front and the EGJ."""

    median_mmhg: float
    peak_mmhg: float


def intrabolus(body_mmhg: Pressure, layout: Layout, rate_hz: float) -> Bolus | None:
    """From rows that start a second after the onset. None when no plateau is followed by a contraction."""
    depths_cm = layout.body_cm
    zone = np.flatnonzero((depths_cm >= layout.bottom_cm - 7.5) & (depths_cm <= layout.bottom_cm - 2.5))
    lag = max(round(0.3 * rate_hz), 1)
    if len(zone) < 2 or len(body_mmhg) < 4 * lag:
        return None
    ordered = np.sort(body_mmhg[:, zone], axis=1)
    level, spread = ordered[:, (len(zone) - 1) // 2], ordered[:, len(zone) * 3 // 4] - ordered[:, len(zone) // 5]
    flat = (spread <= 5 + 0.12 * level) & (level <= _HIGHEST_BOLUS_MMHG)
    flat[lag:-lag] &= np.abs(level[2 * lag :] - level[: -2 * lag]) <= 6 + 0.12 * level[lag:-lag]
    # Only what is clearly topped later is bolus; the crest of the contraction is flat too.
    still_to_come = np.maximum.accumulate(ordered[::-1, -1])[::-1]
    flat &= still_to_come >= 1.15 * level + 10
    flat[int(ordered[:, -1].argmax()) :] = False
    plateau = np.sort(level[flat])
    if len(plateau) < 0.6 * rate_hz:
        return None
    held = round(0.5 * rate_hz)
    return Bolus(float(plateau[len(plateau) // 2]), float(plateau[-held]))


def trapped_below_ring(squeeze_mmhg: Pressure, layout: Layout, rate_hz: float) -> Mask:
    """Sensors below a standing ring of contraction that all copy one waveform: the ring is pressing on a column."""
    depths_cm, trapped = layout.body_cm, np.zeros(squeeze_mmhg.shape[1], np.bool_)
    peaks = np.where(
        (depths_cm >= layout.transition_cm) & (depths_cm <= layout.bottom_cm - 1), squeeze_mmhg.max(axis=0), 0
    )
    ring = int(peaks.argmax())
    below = np.flatnonzero((depths_cm > depths_cm[ring] + 1) & (depths_cm <= layout.bottom_cm - 1))
    if len(below) < 3 or np.ptp(depths_cm[below]) < 4:
        return trapped
    level = float(median(peaks[below]))
    if level >= 0.7 * peaks[ring] >= 0.7 * 1.06 * level > 0 and np.ptp(peaks[below]) <= 0.14 * level:
        arrival_s = (squeeze_mmhg[:, below] >= level / 2).argmax(axis=0) / rate_hz
        trapped[ring + 1 :] = np.ptp(arrival_s) <= 0.2
    return trapped
