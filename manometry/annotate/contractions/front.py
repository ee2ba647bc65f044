"""The leading edge of a contraction: where it slows, and whether it travels at all."""

import statistics
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from manometry.annotate.contractions.waves import WAVE
from manometry.annotate.usual import USUAL
from manometry.model.annotations import Deceleration
from manometry.model.base import TINY, Floats


class FRONT:
    zone_cm = 3  # cm | Chicago v4.0: the deceleration point lies within 3 cm of the LES
    own_share = 0.4  # share | ours: of a sensor's peak; in the real ManoView windows, a bolus reaches 0.25
    slowing_times = 1.4  # ratio | ours: a real bend at least halves the speed
    fastest_cm_s = 9  # cm/s | ours: healthy waves run at 2 to 8, and person 3's at 7 after a double swallow


class Front(NamedTuple):
    """The depths that reach a contour, and when they do."""

    depths_cm: Floats
    times_s: Floats

    def between(self, top_cm: float, bottom_cm: float) -> "Front":
        inside = slice(*self.depths_cm.searchsorted([top_cm, bottom_cm + TINY]))
        return Front(self.depths_cm[inside], self.times_s[inside])

    @property
    def pace_s_cm(self) -> float | None:
        """None when it is too short to have a speed."""
        depths_cm, times_s = self.depths_cm.tolist(), self.times_s.tolist()
        if len(depths_cm) < USUAL.fewest or depths_cm[-1] - depths_cm[0] < WAVE.shortest_cm:
            return None
        apart = len(depths_cm) - len(depths_cm) // 2
        pairs = zip(depths_cm, times_s, depths_cm[apart:], times_s[apart:], strict=False)
        return float(statistics.median((later_s - at_s) / (lower_cm - cm) for cm, at_s, lower_cm, later_s in pairs))

    @property
    def is_simultaneous(self) -> bool:
        return (pace_s_cm := self.pace_s_cm) is not None and pace_s_cm < 1 / FRONT.fastest_cm_s

    @property
    def travels(self) -> bool:
        return (self.pace_s_cm or 0) >= 1 / FRONT.fastest_cm_s

    def deceleration(self, border_cm: float) -> Deceleration | None:
        """Find where it slows above the LES's upper border, or return None if it does not get there."""
        # A front is straight only in its lower half.
        depths_cm, times_s = self.between(border_cm - 2 * WAVE.shortest_cm, np.inf)
        if (
            not len(depths_cm)
            or depths_cm[-1] < border_cm - FRONT.zone_cm
            or depths_cm[-1] - depths_cm[0] < WAVE.shortest_cm / 2
        ):
            return None
        bend, last_cm = _bend(depths_cm, times_s, border_cm), min(border_cm - 1, float(depths_cm[-1]))
        depth_cm, at_s = bend or (last_cm, float(np.interp(last_cm, depths_cm, times_s)))
        return Deceleration(at_s=round(at_s, 2), depth_cm=round(depth_cm, 1), has_bend=bend is not None)


def _bend(depths_cm: Floats, times_s: Floats, border_cm: float) -> tuple[float, float] | None:
    """Return the depth and the time at which two fitted lines meet, if the lower one is clearly slower."""
    if len(depths_cm) < 2 * USUAL.fewest - 1:
        return None
    bends_cm, lines, fitting = _bent_lines(tuple(depths_cm.tolist()), border_cm)
    since_s = times_s - times_s[0]
    fits = (fitting @ since_s)[..., None]
    best = int((((lines * fits).sum(axis=1) - since_s) ** 2).sum(axis=1).argmin())
    at_bend_s, fast_s_cm, slow_s_cm = fits[best, :, 0].tolist()
    slows = slow_s_cm > FRONT.slowing_times * max(fast_s_cm, 0) + 1 / FRONT.fastest_cm_s
    return (float(bends_cm[best]), float(times_s[0] + at_bend_s)) if slows else None


@lru_cache
def _bent_lines(depths_cm: tuple[float, ...], border_cm: float) -> tuple[Floats, Floats, Floats]:
    """Return each depth at which a front may bend, the terms of its two lines, and what fits them by least squares."""
    highest_cm, step_cm = border_cm - FRONT.zone_cm, 0.5
    bends_cm = np.arange(highest_cm, max(depths_cm[-1] - step_cm, highest_cm + TINY), step_cm)
    beyond = np.array(depths_cm) - bends_cm[:, None]
    lines = np.stack([np.ones_like(beyond), np.minimum(beyond, 0), np.maximum(beyond, 0)], axis=1)
    normal = lines @ lines.transpose(0, 2, 1) + TINY * np.eye(lines.shape[1])
    return bends_cm, lines, np.linalg.solve(normal, lines)
