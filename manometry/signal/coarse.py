"""A recording averaged down to 10 Hz. Things are found on this, and then measured on the true signal."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np

from manometry.cores import on_all_cores
from manometry.model.base import Floats, Indices, Pressure
from manometry.model.recording import CHUNK_SAMPLES, Recording, read_through
from manometry.signal.glitches import GLITCH, blank_impossible, bridge, has_impossible
from manometry.signal.runs import runs

COARSE_HZ = 10
BATCH_ROWS = 18_000
"""So many rows at 10 Hz are judged at once. They fit the processor's cache, and the number changes no result."""
_BATCH_BLOCKS = 128
"""The same for blocks whose quantiles are taken."""


@dataclass(frozen=True, eq=False)
class Coarse:
    mmhg: Pressure
    """Row i is the mean from i / 10 s to (i + 1) / 10 s."""
    depths_cm: Floats
    glitches_s: tuple[float, ...] = ()
    """When each stretch of impossible values began. They were read as missing."""

    @property
    def duration_s(self) -> float:
        return len(self.mmhg) / COARSE_HZ

    def rows(self, start_s: float, end_s: float) -> slice:
        return slice(max(round(start_s * COARSE_HZ), 0), max(round(end_s * COARSE_HZ), 0))

    def between(self, start_s: float, end_s: float) -> Pressure:
        return self.mmhg[self.rows(start_s, end_s)]

    def turned_over(self) -> "Coarse":
        return replace(self, mmhg=np.ascontiguousarray(self.mmhg[:, ::-1]))


def coarsen(recording: Recording, *, with_digest: bool = True) -> Coarse:
    """Taking the recording's digest on the way saves reading it again, but takes three times as long."""
    per_row = recording.rate_hz / COARSE_HZ
    width = max(round(per_row), 1)
    chunk_rows = CHUNK_SAMPLES // width
    mmhg = np.empty((math.floor(recording.sample_count / per_row + 1e-6), recording.sensor_count), np.float32)

    def starts_of(rows: Indices) -> Indices:
        return np.asarray(np.rint(rows * per_row), np.intp).clip(max=recording.sample_count - width)

    def fill(place: int, chunk: Pressure) -> list[float]:
        """Return the times of the glitches."""
        rows, glitches_s = mmhg[place * chunk_rows :][:chunk_rows], []
        starts = starts_of(place * chunk_rows + np.arange(len(rows)))
        # At an odd rate, the last row may take in the next chunk's first sample.
        if starts[-1] + width - starts[0] > len(chunk) or has_impossible(chunk):
            chunk, glitches = _without_glitches(recording, starts[0], starts[-1] + width)
            stop = firsts[place + 1] if place + 1 < len(firsts) else recording.sample_count
            glitches_s = [at / recording.rate_hz for at in glitches if firsts[place] <= at < stop]
        if per_row != width:
            chunk = chunk[(starts[:, None] - starts[0] + np.arange(width)).ravel()]
        rows[:] = average_rows(chunk, width)[: len(rows)]
        return glitches_s

    firsts = starts_of(np.arange(0, len(mmhg), chunk_rows)).tolist()
    glitches_s = read_through(fill, recording.samples, firsts, with_digest=with_digest) if firsts else []
    return Coarse(mmhg, recording.depths_cm, tuple(chain(*glitches_s)))


def _without_glitches(recording: Recording, start: int, stop: int) -> tuple[Pressure, list[int]]:
    """Also return where each glitch began. It reads on past both ends, so that they leave no mark."""
    margin = round(GLITCH.longest_s * recording.rate_hz) + 1
    first = max(start - margin, 0)
    mmhg, glitches = recording.read(first, min(stop + margin, recording.sample_count)), []
    if (impossible := blank_impossible(mmhg)) is not None:
        glitches = [first + at for at, _ in runs(np.asarray(impossible.any(axis=1)))]
        gaps = np.isnan(mmhg) & ~impossible
        bridge(mmhg, recording.rate_hz)
        mmhg[gaps] = np.nan
    return mmhg[start - first : stop - first], glitches


def average_rows(mmhg: Pressure, width: int) -> Pressure:
    """The mean of each `width` rows, passing over missing values. A last, shorter group is dropped."""
    count = len(mmhg) // width
    groups = mmhg[: count * width].reshape(count, width, mmhg.shape[1])
    means = _sums(groups) / width
    if (missing := np.isnan(means)).any():
        holed = missing.any(axis=1)
        known = ~np.isnan(groups[holed])
        with np.errstate(invalid="ignore"):
            means[holed] = _sums(np.where(known, groups[holed], 0)) / _sums(known.astype(means.dtype))
    return np.asarray(means)


def _sums(groups: Pressure) -> Pressure:
    """Adding one row after the other is faster than numpy's sum over a short middle axis."""
    total = groups[:, 0].copy()
    for row in range(1, groups.shape[1]):
        total += groups[:, row]
    return total


def quantiles(values: Pressure, shares: tuple[float, ...], axis: int = 0) -> Pressure:
    """Order statistics that pass over NaN, stacked on a new first axis. Far quicker than numpy's nanquantile."""
    # A series that lies in one piece sorts much faster. NaN is sorted last.
    axes = list(range(values.ndim))
    axes.append(axes.pop(axis))
    ordered = values.transpose(axes).copy()
    if not (count := ordered.shape[-1]):
        return np.full((len(shares), *ordered.shape[:-1]), np.nan, np.float32)
    ordered.sort()
    if not np.isnan(ordered[..., -1]).any():
        return np.array([ordered[..., round(share * (count - 1))] for share in shares])
    last = np.maximum(np.isfinite(ordered).sum(axis=-1, keepdims=True) - 1, 0)
    return np.stack([np.take_along_axis(ordered, np.rint(last * share).astype(int), -1)[..., 0] for share in shares])


def block_quantiles(count: int, blocks: Callable[[slice], Pressure], shares: tuple[float, ...]) -> Pressure:
    """The same down the rows of `count` blocks, on all cores. `blocks` gives a few of them as (block, row, sensor)."""
    parts = [slice(first, first + _BATCH_BLOCKS) for first in range(0, max(count, 1), _BATCH_BLOCKS)]
    return np.hstack(on_all_cores(lambda part: quantiles(blocks(part), shares, axis=1), parts))


def quantile(values: Pressure, share: float) -> np.float32:
    """The same for one series. It is called thousands of times, where the general route costs five times as much."""
    (ordered := values.copy()).sort()
    count = int(ordered.searchsorted(np.nan)) if len(ordered) and math.isnan(ordered[-1]) else len(ordered)
    found: np.float32 = ordered[round(share * (count - 1))] if count else np.float32(np.nan)
    return found


def median(values: Pressure, axis: int = 0) -> Pressure:
    """Passes over NaN. Of an even count it is one of the middle two."""
    return np.asarray(quantile(values, 0.5) if values.ndim == 1 else quantiles(values, (0.5,), axis)[0])


def median_of_three(first: Pressure, second: Pressure, third: Pressure) -> Pressure:
    return np.asarray(np.maximum(np.minimum(first, second), np.minimum(np.maximum(first, second), third)))


def depth_weights(from_cm: Floats, to_cm: Floats) -> Pressure:
    """`mmhg @ weights` interpolates from one set of depths to another, holding the end values."""
    return np.array([np.interp(to_cm, from_cm, unit) for unit in np.eye(len(from_cm))], np.float32)
