"""Sensor drift. It is taken out only on evidence: readings in air after removal, or a steady creep over hours."""

from collections.abc import Sequence

import numpy as np

from manometry.annotate.landmarks.profiles import REST
from manometry.annotate.quality.stretches import AirReading
from manometry.annotate.usual import USUAL
from manometry.model.annotations import Drift, Pressures
from manometry.model.base import MINUTE_S, Floats, Indices, Mask, Pressure
from manometry.model.limits import IRP_WINDOW_S
from manometry.signal.coarse import COARSE_HZ, Coarse, block_quantiles, median


class DRIFT:
    smallest_zero_mmhg = 2  # mmHg | ours: smaller readings in air are noise, and are not taken out
    shortest_s = 5400  # s | ours: in less time, creep cannot be told from a change of posture
    steady_share = 0.15  # share | ours: of the whole creep, at least this falls in each half
    evident_mmhg = 4  # mmHg | ours: on the median sensor; lying down changes the chest by 2 to 3
    curved_from_s = 28800  # s | ours: creep slows, which shows only over many hours


def find_drift(
    coarse: Coarse, onsets_s: Floats, moves_s: Sequence[float], faulty: Mask, air: AirReading | None
) -> tuple[Drift, Pressure]:
    """Also returns how much too high each sensor reads. That and `faulty` are by (minute, sensor).

    After a move in `moves_s`, each sensor lies somewhere else.
    """
    minutes_s = (np.arange(len(faulty)) + 0.5) * MINUTE_S
    creep, uncertainty = _creep(coarse, onsets_s, moves_s, minutes_s, air.at_s if air else 0) or (None, None)
    mmhg, uncertainty_mmhg = np.zeros((2, *faulty.shape), np.float32)
    if creep is not None:
        mmhg[:], uncertainty_mmhg[:] = creep, uncertainty
    zeroed = air is not None and bool(np.nanmax(np.abs(air.mmhg)) >= DRIFT.smallest_zero_mmhg)
    if air and zeroed:
        mmhg += np.where(np.isnan(air.mmhg), median(air.mmhg), air.mmhg)
    drift = Drift(
        largest_mmhg=round(float(np.abs(mmhg).max()), 1),
        uncertainty=None if creep is None else Pressures.of(uncertainty_mmhg),
        creeps=creep is not None,
        read_in_air=air is not None,
        zeroed=zeroed,
    )
    return drift, mmhg


def _creep(
    coarse: Coarse, onsets_s: Floats, moves_s: Sequence[float], times_s: Floats, zero_s: float
) -> tuple[Floats, Floats] | None:
    """Each sensor's creep since `zero_s`, at these times, and its uncertainty. None when none is evident."""
    if not len(onsets_s) or np.ptp(onsets_s) < DRIFT.shortest_s:
        return None
    at_s, places, floors = _floors(coarse, onsets_s, moves_s)
    if len(at_s) < 2 * USUAL.fewest + len(set(places)):
        return None
    creeping = _creeping(at_s, places, floors)
    if not creeping.any():
        return None

    degree = 2 if np.ptp(at_s) >= DRIFT.curved_from_s else 1
    design = _design(at_s / at_s[-1], places, degree)
    inverse = np.linalg.pinv(design)
    fit = inverse @ floors
    residual = floors - design @ fit
    since = _powers(times_s.clip(max=max(at_s[-1], zero_s)) / at_s[-1], degree) - _powers(
        np.array([zero_s]) / at_s[-1], degree
    )
    scatter = np.sqrt((residual**2).sum(axis=0) / (len(design) - design.shape[1]))
    error = np.linalg.norm(since @ inverse[:degree], axis=1)[:, None] * scatter
    # What the curve does not follow for an hour or two may be drift as well.
    near = np.abs(at_s - at_s[:, None]) <= DRIFT.shortest_s / 2
    unexplained = np.abs(near @ residual / near.sum(axis=1, keepdims=True))
    nearest = np.abs(times_s[:, None] - at_s).argmin(axis=1)
    # Two standard errors hold about 95%.
    return since @ fit[:degree] * creeping, np.hypot(2 * error, unexplained[nearest]) * creeping


def _floors(coarse: Coarse, onsets_s: Floats, moves_s: Sequence[float]) -> tuple[Floats, Indices, Floats]:
    """For each epoch: its time, the catheter's place, and each sensor's low level during swallows.

    A swallow relaxes both sphincters, so that a change in their tone is never taken for drift.
    """
    rows = np.rint(onsets_s * COARSE_HZ).astype(int)[:, None] + np.arange(0, IRP_WINDOW_S * COARSE_HZ, 2)
    (low,) = block_quantiles(len(rows), lambda part: coarse.mmhg.take(rows[part], 0, mode="clip"), (USUAL.tail_share,))
    whole = ~np.isnan(low).any(axis=1)
    onsets_s, low = onsets_s[whole], low[whole]
    places = np.searchsorted(moves_s, onsets_s)
    firsts = np.flatnonzero(np.diff(onsets_s // (2 * REST.epoch_s) + places, prepend=-1))
    at_s = np.array([part.mean() for part in np.split(onsets_s, firsts)[1:]])
    return at_s, places[firsts], np.array([np.median(part, axis=0) for part in np.split(low, firsts)[1:]], np.float64)


def _creeping(at_s: Floats, places: Indices, floors: Floats) -> Mask:
    """Drift goes the same way in both halves of the recording. A meal, a posture or a night's sleep does not."""
    first, second = (
        np.linalg.lstsq(_design((at_s[half] - at_s[half][0]) / np.ptp(at_s[half]), places[half], 1), floors[half])[0][0]
        for half in (slice(None, len(at_s) // 2 + 1), slice(len(at_s) // 2, None))
    )
    steady = (first * second > 0) & (np.minimum(abs(first), abs(second)) >= DRIFT.steady_share * abs(first + second))
    total_mmhg = np.abs(first + second) * steady
    # Posture and speech change the whole chest, but not the pharynx and the stomach with it.
    if (
        np.median(total_mmhg) > DRIFT.evident_mmhg
        and np.quantile(np.abs(first + second), USUAL.floor_share) > USUAL.noise_mmhg / 2
    ):
        return np.ones(len(total_mmhg), np.bool_)
    # Neighbours that climb together are a sphincter that relaxes less, not sensors that drift.
    climbs = np.pad(np.abs(first + second) > DRIFT.evident_mmhg, 1)
    return np.asarray((total_mmhg > 2 * DRIFT.evident_mmhg) & ~(climbs[:-2] | climbs[2:]))


def _powers(times: Floats, degree: int) -> Floats:
    return np.asarray(times[:, None] ** np.arange(1, degree + 1))


def _design(times: Floats, places: Indices, degree: int) -> Floats:
    """One curve through time, and a level of its own for each place of the catheter."""
    return np.hstack([_powers(times, degree), places[:, None] == np.unique(places)])
