"""The pixels under lines, boxes and text, filled in from those around them."""

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import maximum_filter, maximum_filter1d, minimum_filter1d, uniform_filter, uniform_filter1d

from manometry.model import Mask
from manometry.pictures.palette import Bytes, Palette, chroma

Plane = NDArray[np.float32]
_FAR = 42
"""From the scale. No JPEG moves an even colour this far."""
_GREY_CHROMA = 35
_DIP_LEVELS, _LINE_LEVELS = 15, 40
_WIDEST_LINE_PX, _LINE_CM, _LINE_S = 7, 0.5, 0.5
_SHORTEST_LINE_CM, _SHORTEST_LINE_S = 12, 3
"""No pressure is this thin and this straight for so long."""


def mend(rgb: Bytes, palette: Palette, px_per_cm: float, px_per_s: float) -> tuple[Plane, Bytes, float]:
    """Levels; how far each pixel lay from the scale; and the share of the pixels that were replaced."""
    level, miss = palette.decode(rgb)
    # A thin wave between two contour lines is nothing but mixed pixels, and would be lost with them.
    cost, doubtful = miss.copy(), miss > _FAR // 3
    if doubtful.any():
        unmixed, own = palette.unmix(rgb[doubtful])
        level[doubtful], cost[doubtful] = (
            np.where(own < miss[doubtful], unmixed, level[doubtful]),
            np.minimum(own, miss[doubtful]),
        )
    holes = (cost > _FAR) | ((chroma(rgb) < _GREY_CHROMA) & doubtful)
    for axis in (0, 1):
        # A dark line over dark blue is on the scale, a little further down it.
        holes |= _closed(level, 3, axis) - level > _DIP_LEVELS
    holes |= _straight_lines(level, holes, 0, _LINE_CM * px_per_cm, _SHORTEST_LINE_S * px_per_s)
    upright = _straight_lines(level, holes, 1, _LINE_S * px_per_s, _SHORTEST_LINE_CM * px_per_cm)
    # One that runs down the whole catheter may be a cough, and half a cough looks like a swallow.
    holes |= upright & (maximum_filter1d(upright.mean(axis=0), 5) < 0.7)
    holes[[0, -1]] = holes[:, [0, -1]] = True
    return _fill(level, holes), miss, float(holes.mean())


def _closed(plane: Bytes, size: int, axis: int) -> Bytes:
    return np.asarray(minimum_filter1d(maximum_filter1d(plane, size, axis), size, axis))


def _straight_lines(level: Bytes, holes: Mask, axis: int, width_px: float, length_px: float) -> Mask:
    """Lines in a colour of the scale itself, such as a red measuring box. `axis` crosses them."""
    along, size, length = 1 - axis, min(max(int(width_px), 3), _WIDEST_LINE_PX) | 1, int(length_px) | 1
    ridge = _closed(~level, size, axis) - ~level > _LINE_LEVELS
    ridge |= _closed(level, size, axis) - level > _LINE_LEVELS
    seen, unseen = (uniform_filter1d(part.astype(np.uint8) * 255, length, along) for part in (ridge, holes & ~ridge))
    middles = (seen > 100) & (seen > 0.7 * (255 - unseen))
    return np.asarray(maximum_filter1d(maximum_filter1d(middles, length, along), 3, axis))


def _fill(level: Bytes, holes: Mask) -> Plane:
    values = level.astype(np.float32)
    rows, columns = np.nonzero(holes)
    down, height_px = _across(values.T, np.ascontiguousarray(holes.T), columns, rows)
    along, width_px = _across(values, holes, rows, columns)
    # The shorter way across a hole is the surer one. Pressure changes less along time than along depth.
    weight = 3 * height_px**2 / (3 * height_px**2 + width_px**2)
    along, down = np.where(np.isnan(along), down, along), np.where(np.isnan(down), along, down)
    values[holes] = weight * along + (1 - weight) * down
    if (left := np.isnan(values)).any() and not left.all():
        values[left] = _fill(np.nan_to_num(values).astype(np.uint8), left)[left]
    return values


def beyond_mending(miss: Bytes, size_px: tuple[int, int]) -> Mask:
    """What lies under a label or a window of at least this size. Crowded contour lines are not so even."""
    solid = (miss > _FAR) & (np.abs(np.diff(miss.astype(np.int16), append=0)) < 5)
    return np.asarray(maximum_filter(uniform_filter(solid.astype(np.float32), size_px) > 0.7, size_px))


def _across(values: Plane, holes: Mask, rows: np.ndarray, columns: np.ndarray) -> tuple[Plane, Plane]:
    """For these pixels: a straight line between the nearest sound ones in their row, and the length of that line."""
    count = holes.shape[1]
    places = np.arange(count, dtype=np.int16)
    before = np.maximum.accumulate(np.where(holes, np.int16(-1), places), axis=1)[rows, columns]
    after = np.minimum.accumulate(np.where(holes, np.int16(count), places)[:, ::-1], axis=1)[:, ::-1][rows, columns]
    first = np.where(before >= 0, values[rows, before.clip(0)], np.float32(np.nan))
    last = np.where(after < count, values[rows, after.clip(max=count - 1)], np.float32(np.nan))
    first, last = np.where(np.isnan(first), last, first), np.where(np.isnan(last), first, last)
    length = (after - before).astype(np.float32)
    return first + (last - first) * (columns - before) / length, length - 1
