"""What the dense network sees: 36 depths at 10 Hz, as change from the resting level and as that level itself."""

from dataclasses import dataclass

import numpy as np
from scipy.ndimage import median_filter

from manometry.model.base import Pressure
from manometry.signal.coarse import COARSE_HZ, Coarse, block_quantiles, depth_weights, median

ARCHITECTURE = "dense-1"
DEPTHS = 36
ROWS_PER_FRAME = 2
FRAME_HZ = COARSE_HZ / ROWS_PER_FRAME
REACH_ROWS = 80
"""No output depends on input further away than this."""
PREPROCESSING = (
    "10 Hz means on 36 depths at least 1 cm apart; two planes, the change from each sensor's running 50 s median and "
    "that median less the catheter's, both compressed by x / (4 sqrt(|x| + 8)); zero where nothing was recorded"
)
_BLOCK_ROWS = 10 * COARSE_HZ


@dataclass(frozen=True, eq=False)
class Features:
    """Resting levels are fixed to the recording's own clock, so any stretch comes out the same however it is cut."""

    mmhg: Pressure
    resting_mmhg: Pressure
    """By 10 s block."""
    grid: Pressure
    """From sensors to the network's depths."""

    @classmethod
    def of(cls, coarse: Coarse) -> "Features":
        mmhg, depths_cm = coarse.mmhg, coarse.depths_cm
        whole = len(mmhg) // _BLOCK_ROWS
        blocks = mmhg[: whole * _BLOCK_ROWS].reshape(whole, _BLOCK_ROWS, mmhg.shape[1])[:, ::4]
        levels = block_quantiles(whole, blocks.__getitem__, (0.5,))[0] if whole else median(mmhg)[None]
        for level in levels.T:
            if (known := np.isfinite(level)).any():
                level[~known] = np.interp(np.flatnonzero(~known), np.flatnonzero(known), level[known])

        grid_cm = depths_cm[0] + np.arange(DEPTHS) * max(np.ptp(depths_cm) / (DEPTHS - 1), 1)
        grid = depth_weights(depths_cm, grid_cm) * (grid_cm < depths_cm[-1] + 0.5)
        return cls(mmhg, median_filter(levels, size=(5, 1), mode="mirror"), grid)

    def __len__(self) -> int:
        return len(self.mmhg)

    def planes(self, start: int, stop: int) -> Pressure:
        """(2, rows, depths) in mmHg, for rows that may reach past either end."""
        planes = np.zeros((2, stop - start, self.mmhg.shape[1]), np.float32)
        first, last = max(start, 0), min(stop, len(self))
        if first < last:
            block = (np.arange(first, last) // _BLOCK_ROWS).clip(max=len(self.resting_mmhg) - 1)
            resting = self.resting_mmhg[block[0] : block[-1] + 1]
            inside = planes[:, first - start : last - start]
            np.subtract(self.mmhg[first:last], resting.take(block - block[0], axis=0), out=inside[0])
            inside[1] = (resting - median(resting, axis=1)[:, None]).take(block - block[0], axis=0)
            if (missing := np.isnan(inside[0])).any():
                np.copyto(inside, 0, where=missing)
        return planes if np.array_equal(self.grid, np.eye(DEPTHS)) else planes @ self.grid
