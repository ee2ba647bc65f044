"""Stretches of consecutive true values."""

import numpy as np

from manometry.model.base import Indices, Mask


def runs(mask: Mask, shortest: int = 1) -> list[tuple[int, int]]:
    """(start, stop) of each stretch of at least `shortest` true values."""
    padded = np.zeros(len(mask) + 2, np.bool_)
    padded[1:-1] = mask
    edges = (padded[1:] != padded[:-1]).nonzero()[0].tolist()
    return [(start, stop) for start, stop in zip(edges[::2], edges[1::2], strict=True) if stop - start >= shortest]


def runs_by_sensor(mask: Mask) -> tuple[Indices, Indices]:
    """For a mask by (row, sensor), return each stretch's sensor, and its (start, stop). They come sensor by sensor."""
    padded = np.zeros((mask.shape[1], len(mask) + 2), np.bool_)
    padded[:, 1:-1] = mask.T
    edges = (padded[:, 1:] != padded[:, :-1]).ravel().nonzero()[0].reshape(-1, 2)
    sensors = edges[:, 0] // (len(mask) + 1)
    return sensors, edges - sensors[:, None] * (len(mask) + 1)


def bridged(spans: list[tuple[int, int]], longest_gap: float) -> list[tuple[int, int]]:
    joined = spans[:1]
    for start, stop in spans[1:]:
        if start - joined[-1][1] > longest_gap:
            joined.append((start, stop))
        else:
            joined[-1] = joined[-1][0], stop
    return joined
