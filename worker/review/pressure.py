"""Pressure for the viewer, in tiles. Each level has half as many rows a second as the one below."""

import math
import secrets
from collections.abc import Sequence

import numpy as np

from manometry.model.base import Pressure
from manometry.model.recording import Recording
from manometry.model.results.analysis import Analysis
from manometry.signal.coarse import COARSE_HZ, Coarse, average_rows

TILE_ROWS, MAX_LEVEL = 512, 20
FINEST_HZ = 100
STEPS_PER_MMHG, STEPS_PER_KOHM, MISSING = 10, 1000, -32768
THUMBNAIL_S, THUMBNAIL_ROWS = (-2, 14), 64
_MOST_SAMPLES = 1 << 15
"""That one tile is read from. Wider tiles come from the signal at 10 Hz."""


class PressureSource:
    def __init__(self, recording: Recording | None, coarse: Coarse | None, draft: Analysis | None = None) -> None:
        """Until the repaired signal is ready, wide tiles come from the `draft`'s overview."""
        self.recording, self.coarse = recording, coarse
        self._overview = draft and (draft.overview.mmhg(), draft.overview.rate_hz)
        self.name = secrets.token_hex(4)
        """Tiles of two sources must not be mixed."""
        rate_hz = recording.rate_hz if recording else COARSE_HZ
        self._width = math.ceil(rate_hz / FINEST_HZ)
        self.step_s = self._width / rate_hz
        """Between two rows of the lowest level."""

    def tile(self, level: int, index: int) -> bytes:
        """A row has the sensors. In a tile that is read from the samples, any impedance segments follow."""
        width = self._width << level
        if self.recording and width * TILE_ROWS <= _MOST_SAMPLES:
            first = index * TILE_ROWS * width
            rows = self.recording.read(first, stop := first + TILE_ROWS * width)
            if impedance := self.recording.impedance_kohm:
                kohm = Recording(impedance, self.recording.rate_hz).read(first, stop)
                rows = np.hstack([rows, kohm * np.float32(STEPS_PER_KOHM / STEPS_PER_MMHG)])
            return _packed(average_rows(rows, width))
        edges_s = (index * TILE_ROWS + np.arange(TILE_ROWS + 1)) * self.step_s * (1 << level)
        if self.coarse:
            return _packed(_means(self.coarse.mmhg, edges_s * COARSE_HZ))
        assert self._overview
        mmhg, rate_hz = self._overview
        return _packed(_means(mmhg, edges_s * rate_hz))

    def thumbnails(self, onsets_s: Sequence[float]) -> bytes:
        assert self.coarse
        offsets_s = np.linspace(*THUMBNAIL_S, THUMBNAIL_ROWS + 1)
        return b"".join(_packed(_means(self.coarse.mmhg, (at_s + offsets_s) * COARSE_HZ)) for at_s in onsets_s)


def _means(mmhg: Pressure, edges: np.ndarray) -> Pressure:
    """Of the rows between each two edges. Where there are many, of an even sample."""
    each = min(max(round(edges[1] - edges[0]), 1), 64)
    rows = np.floor(edges[:-1, None] + (np.arange(each) + 0.5) / each * np.diff(edges)[:, None]).astype(int).ravel()
    picked = mmhg[rows.clip(0, len(mmhg) - 1)]
    picked[(rows < 0) | (rows >= len(mmhg))] = np.nan
    return np.asarray(average_rows(picked, each))


def _packed(mmhg: Pressure) -> bytes:
    """Little-endian int16, row by row."""
    steps = np.rint(mmhg * STEPS_PER_MMHG).clip(MISSING + 1, -MISSING - 1)
    return np.where(np.isnan(steps), MISSING, steps).astype("<i2").tobytes()
