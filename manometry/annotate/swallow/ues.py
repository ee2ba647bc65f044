"""The relaxation of the UES, whose start is a swallow's onset."""

import numpy as np

from manometry.annotate.landmarks.upper import UES
from manometry.annotate.located import LocatedExcerpt, LocatedSignal
from manometry.annotate.usual import USUAL
from manometry.model.annotations import UesOpening
from manometry.model.results.measurements import Box
from manometry.signal.coarse import median


class ONSET:
    reach_s = 0.5  # s | ours: from the detector's onset, which is seldom further off
    resting_s = 1.5  # s | ours: before the onset
    nadir_by_s = 0.7  # s | ours: after the onset


def find_ues_opening(located: LocatedSignal, near_s: float) -> UesOpening | None:
    """Look for a fall in the highest pressure over the UES, and as far up as the larynx lifts it: its own length.

    If the pharyngeal wave reaches that stretch before the UES is open, its upper half is left out.
    """
    zones = located.anatomy.zones_at(near_s)
    if (ues_cm := zones.landmarks.ues_cm) is None:
        return None
    excerpt = located.fine(near_s - ONSET.resting_s, near_s + UES.shut_by_s, zones)
    stretches = (zones.between(ues_cm - USUAL.sphincter_cm * share, ues_cm + 1) for share in (1, 0.5))
    return next(filter(None, (_on_sensors(excerpt, near_s, sensors) for sensors in stretches)), None)


def _on_sensors(excerpt: LocatedExcerpt, near_s: float, sensors: slice) -> UesOpening | None:
    earliest, latest = excerpt.row(near_s - ONSET.reach_s), excerpt.row(near_s + ONSET.nadir_by_s)
    if sensors.stop == sensors.start:
        return None
    trace = excerpt.mmhg[:, sensors].max(axis=1)
    resting, nadir = float(median(trace[:earliest])), earliest + int(trace[earliest:latest].argmin())
    # Where nothing was recorded, the nadir is not a number and this comparison fails.
    if not resting - trace[nadir] >= max(USUAL.breath_mmhg, UES.fall_share * resting):
        return None
    halfway = (resting + trace[nadir]) / 2

    def crossing_s(row: int) -> float:
        return excerpt.time_s(row + (trace[row] - halfway) / (trace[row] - trace[row + 1]))

    (high,) = (trace > halfway).nonzero()
    shut = int(high.searchsorted(nadir))
    if not abs((onset_s := crossing_s(high[shut - 1])) - near_s) <= ONSET.reach_s:
        return None
    start_s, end_s = excerpt.stamps_s([earliest, latest]).tolist()
    top_cm, bottom_cm = excerpt.depths_cm[sensors.start], excerpt.depths_cm[sensors.stop - 1]
    shuts_s = crossing_s(high[shut] - 1) if shut < len(high) else np.nan
    return UesOpening(
        box=Box(start_s=start_s, end_s=end_s, top_cm=top_cm, bottom_cm=bottom_cm),
        opens_s=onset_s,
        shuts_s=None if np.isnan(shuts_s) else shuts_s,
    )
