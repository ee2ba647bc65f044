"""The published measurements, and nothing else (Yadlapati et al. 2021, Chicago Classification v4.0).

Pressure is in mmHg by (time, sensor). Between two sensors it is a straight line, as in a pressure plot.
"""

from functools import lru_cache

import numpy as np

from manometry.model.base import TINY, Floats, Pressure
from manometry.model.limits import CONTRACTION_MMHG, IRP_LOWEST_S
from manometry.signal.runs import runs


def distal_contractile_integral(
    mmhg: Pressure, depths_cm: Floats, top_cm: float, bottom_cm: float, rate_hz: float
) -> float:
    """Pressure above 20 mmHg, summed over time and from the transition zone to the LES: mmHg·s·cm."""
    return float(area_above(mmhg, CONTRACTION_MMHG, depths_cm, top_cm, bottom_cm).sum() / rate_hz)


def integrated_relaxation_pressure(sleeve_mmhg: Pressure, rate_hz: float) -> float:
    """The mean of the lowest four seconds, which need not be contiguous."""
    return float(np.sort(sleeve_mmhg)[: round(IRP_LOWEST_S * rate_hz)].mean())


def electronic_sleeve(egj_mmhg: Pressure, gastric_mmhg: float) -> Pressure:
    """At each moment, the highest pressure across the junction, above the stomach's."""
    return np.asarray(egj_mmhg.max(axis=1) - np.float32(gastric_mmhg))


def egj_contractile_integral(above_gastric_mmhg: Pressure, depths_cm: Floats, top_cm: float, bottom_cm: float) -> float:
    """Pressure above the stomach's, summed over the junction and averaged over three breaths: mmHg·cm."""
    return float(area_above(above_gastric_mmhg, 0, depths_cm, top_cm, bottom_cm).mean())


def distal_latency(onset_s: float, deceleration_s: float) -> float:
    """From the UES's relaxation to the deceleration point."""
    return deceleration_s - onset_s


def largest_break(
    depths_cm: Floats, peaks_mmhg: Pressure, top_cm: float, bottom_cm: float, contour_mmhg: float = CONTRACTION_MMHG
) -> tuple[float, float]:
    """(length, top) of the longest single gap in the 20 mmHg contour, in cm."""

    def edge_cm(inside: int, outside: int) -> float:
        share = (contour_mmhg - peaks_mmhg[inside]) / (peaks_mmhg[outside] - peaks_mmhg[inside])
        return float(depths_cm[inside] + share * (depths_cm[outside] - depths_cm[inside]))

    gaps_cm = [
        (
            edge_cm(start, start - 1) if start else top_cm,
            edge_cm(stop - 1, stop) if stop < len(depths_cm) else bottom_cm,
        )
        for start, stop in runs(peaks_mmhg < contour_mmhg)
    ]
    return max(((lower - upper, upper) for upper, lower in gaps_cm), default=(0.0, top_cm))


def area_above(mmhg: Pressure, level_mmhg: float, depths_cm: Floats, top_cm: float, bottom_cm: float) -> Pressure:
    """At each moment, the area between the pressure and a level, from one depth to another: mmHg·cm."""
    weights, lengths_cm = _knots(tuple(depths_cm.tolist()), top_cm, bottom_cm)
    excess = weights @ mmhg.T - np.float32(level_mmhg)
    above, apart = np.maximum(excess, 0), np.abs(excess)
    # A trapezium between two knots, or a triangle where the line crosses the level. One formula gives both.
    heights = (above[:-1] + above[1:]) ** 2 / (2 * (apart[:-1] + apart[1:]) + np.float32(TINY))
    return np.asarray(lengths_cm @ heights)


@lru_cache
def _knots(depths_cm: tuple[float, ...], top_cm: float, bottom_cm: float) -> tuple[Pressure, Pressure]:
    """The two ends and the sensors between them: each one's share of every sensor, and the lengths between them."""
    knots_cm = [top_cm, *(depth_cm for depth_cm in depths_cm if top_cm < depth_cm < bottom_cm), bottom_cm]
    places = np.interp(knots_cm, depths_cm, np.arange(len(depths_cm)))
    weights = np.maximum(1 - np.abs(places[:, None] - np.arange(len(depths_cm))), 0)
    return weights.astype(np.float32), np.diff(knots_cm).astype(np.float32)
