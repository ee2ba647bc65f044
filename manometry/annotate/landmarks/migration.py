"""Catheter migration: the whole resting profile shifts at once, whereas shortening moves only the LES."""

from itertools import pairwise

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from manometry.annotate.landmarks.junction import JUNCTION
from manometry.annotate.landmarks.profiles import REST, Breathing
from manometry.annotate.usual import USUAL
from manometry.model.base import TINY, Floats, Indices, Mask, Pressure
from manometry.model.results.measurements import Migration
from manometry.signal.coarse import COARSE_HZ, Coarse, block_quantiles, depth_weights, median


class MOVE:
    grid_cm = 0.25  # cm | ours: finer than any sensor spacing
    smallest_cm = 0.75  # cm | ours: a breath moves the junction almost as far
    cost = 0.5  # blocks | ours: a move must explain this many blocks of perfect agreement


_BLOCK_ROWS = REST.enough_s * COARSE_HZ


def find_moves(coarse: Coarse, breathing: Breathing) -> tuple[Migration, ...]:
    blocks, profiles = _band_profiles(coarse, breathing.quiet_for_s > USUAL.breath_s / 2)
    if len(blocks) <= USUAL.fewest:
        return ()
    reach = round(JUNCTION.largest_hernia_cm / MOVE.grid_cm)
    template = np.median(profiles[: min(2 * USUAL.fewest, len(profiles) // 2)], axis=0)
    padded = np.pad(profiles, ((0, 0), (reach, reach)))
    shifted = sliding_window_view(padded, profiles.shape[1], axis=1)
    for _ in range(2):
        unit = np.pad(template / max(float(np.linalg.norm(template)), TINY), reach)
        path = _best_path(profiles @ sliding_window_view(unit, len(template))[::-1].T.copy())
        template = shifted[np.arange(len(path)), path].mean(axis=0)
    shifts_cm = np.diff(path) * MOVE.grid_cm
    return tuple(
        Migration(at_s=(blocks[index] + 1 + blocks[index + 1]) * REST.enough_s / 2, shift_cm=round(shifts_cm[index], 1))
        for index in np.flatnonzero(np.abs(shifts_cm) >= MOVE.smallest_cm)
    )


def _band_profiles(coarse: Coarse, quiet: Mask) -> tuple[list[int], Floats]:
    """For each half minute, its bands as a unit vector.

    A band is where the pressure moves more than around it. Its height would do as well, but sensors that drift
    apart look like bands that never move. Compressed, so that a sleeping UES is still the UES.
    """
    count, step = len(quiet) // _BLOCK_ROWS, COARSE_HZ // 2
    mmhg = coarse.mmhg[: count * _BLOCK_ROWS].reshape(count, _BLOCK_ROWS, coarse.mmhg.shape[1])[:, ::step]
    calm = quiet[: count * _BLOCK_ROWS].reshape(count, _BLOCK_ROWS)[:, ::step]
    blocks = np.flatnonzero(calm.mean(axis=1) >= USUAL.breath_s / REST.enough_s)

    def calm_mmhg(part: slice) -> Pressure:
        (own := mmhg[blocks[part]])[~calm[blocks[part]]] = np.nan
        return own

    low, high = block_quantiles(len(blocks), calm_mmhg, (USUAL.tail_share, 1 - USUAL.tail_share))
    grid_cm = np.arange(coarse.depths_cm[0], coarse.depths_cm[-1], MOVE.grid_cm)
    swing = ((high - low - median(high - low, axis=1)[:, None]) @ depth_weights(coarse.depths_cm, grid_cm)).astype(
        np.float64
    )
    bands = np.log1p((swing - 1).clip(0) / USUAL.noise_mmhg)
    return blocks.tolist(), bands / np.maximum(np.linalg.norm(bands, axis=1, keepdims=True), TINY)


def _best_path(agreement: Floats) -> Indices:
    """The shift of each block that agrees best with the template, when every move costs (Viterbi)."""
    totals = agreement.copy()
    for before, own in pairwise(totals):
        own += np.maximum(before, before[before.argmax()] - MOVE.cost)
    best = totals.argmax(axis=1).tolist()
    moves, path = totals.max(axis=1, keepdims=True) - MOVE.cost > totals, [best[-1]]
    for block in range(len(totals) - 2, -1, -1):
        path.append(best[block] if moves[block, path[-1]] else path[-1])
    return np.array(path[::-1])
