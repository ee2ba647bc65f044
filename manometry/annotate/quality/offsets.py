"""Single sensors that are plainly off: far from both neighbours, or pressed on the wall in the junction."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from manometry.annotate.quality.sensors import Minutes, faults_of, lasting
from manometry.annotate.usual import USUAL
from manometry.messages import Message
from manometry.model.annotations import SensorRepair
from manometry.model.base import MINUTE_S, Floats, Mask, Pressure
from manometry.model.results.measurements import Landmarks
from manometry.signal.coarse import COARSE_HZ, Coarse, median, quantiles
from manometry.signal.runs import runs


class OFFSET:
    smallest_mmhg = 25  # mmHg | ours: from both neighbours; real sensors differ by up to 12, person 2's by 52
    upper_share = 0.6  # share | ours: of the catheter; the junction lies below it
    pharynx_mmhg = 12  # mmHg | ours: the pharynx is open to the air; real studies read -5 to +10 there
    chest_mmhg = (-15, 10)  # mmHg | ours: where the chest rests, relative to the pharynx


class PRESSED:
    widest_spacing_cm = 1.5  # cm | ours: between sensors further apart, a sound LES also lies on just one
    smallest_mmhg = 7  # mmHg | ours: sound sensors in the real junctions stay below 5
    window_s = (1.5, 7)  # s | ours: after the onset, while the LES is relaxed or lifted


def find_offsets(
    minutes: Minutes, drift_mmhg: Pressure, faulty: Mask, coarse: Coarse
) -> tuple[list[SensorRepair], Pressure]:
    """The faults, and how much too high their sensors read, by (minute, sensor)."""
    middle, lowest = (np.where(faulty, np.nan, levels - drift_mmhg) for levels in (minutes.middle, minutes.lowest))
    flanks = np.pad(middle, ((0, 0), (1, 1)), constant_values=np.nan)
    lower, higher = (pick(flanks[:, :-2], flanks[:, 2:]) for pick in (np.fmin, np.fmax))
    too_low = (middle < -OFFSET.smallest_mmhg) & (middle < lower - OFFSET.smallest_mmhg)
    # Further down, a sensor that never lets go may be the LES.
    above_junction = coarse.depths_cm - coarse.depths_cm[0] <= OFFSET.upper_share * np.ptp(coarse.depths_cm)
    too_high = (lowest > higher + OFFSET.smallest_mmhg) & (middle - lowest < OFFSET.smallest_mmhg) & above_junction
    # A narrow UES stands as high between swallows. It shows itself in the minutes in which it lets go.
    relaxes = (middle > higher + OFFSET.smallest_mmhg) & (middle - lowest >= OFFSET.smallest_mmhg)
    too_high &= (relaxes & (lowest < higher + OFFSET.smallest_mmhg)).mean(axis=0) < USUAL.tail_share

    off, offset_mmhg = lasting(too_low | too_high) & ~faulty, np.zeros_like(middle)
    faults = []
    for sensor in np.flatnonzero(off.any(axis=0)).tolist():
        for start, stop in runs(off[:, sensor]):
            apart = (middle - (lower + higher) / 2)[start:stop, sensor]
            size_mmhg = round(float(np.nan_to_num(median(apart))))
            # The minutes on either side belong to the fault only if they show it.
            offset_mmhg[start:stop, sensor] = size_mmhg * (np.abs(apart - size_mmhg) < np.abs(apart))
            found = np.zeros_like(off)
            found[:, sensor][start:stop] = offset_mmhg[start:stop, sensor] != 0
            faults += faults_of(found, "offset", Message("signal-sensor-rezeroed", mmhg=size_mmhg), coarse)
    return faults, offset_mmhg


def find_pressed(coarse: Coarse, landmarks: Sequence[Landmarks], onsets_s: Floats, faulty: Mask) -> list[SensorRepair]:
    """A sphincter moves with the breath and the swallow. A pressed sensor keeps its height above both neighbours."""
    depths_cm, pressed = coarse.depths_cm, np.zeros_like(faulty)
    close = np.pad(np.maximum(np.diff(depths_cm)[1:], np.diff(depths_cm)[:-1]) <= PRESSED.widest_spacing_cm, 1)
    window = np.arange(*(round(edge_s * COARSE_HZ) for edge_s in PRESSED.window_s))
    spans_s = pairwise([*(marks.from_s for marks in landmarks), coarse.duration_s])
    for marks, (start_s, end_s) in zip(landmarks, spans_s, strict=True):
        inside_s = onsets_s[(onsets_s >= start_s) & (onsets_s < end_s)]
        if marks.les_upper_cm is None or marks.egj_lower_cm is None or len(inside_s) < USUAL.fewest:
            continue
        sensors = np.flatnonzero(close & (depths_cm >= marks.les_upper_cm) & (depths_cm <= marks.egj_lower_cm + 0.5))
        rows = (np.rint(inside_s * COARSE_HZ).astype(int)[:, None] + window).ravel().clip(max=len(coarse.mmhg) - 1)
        mmhg = coarse.mmhg[rows]
        low, high = quantiles(
            mmhg[:, sensors] - np.maximum(mmhg[:, sensors - 1], mmhg[:, sensors + 1]),
            (USUAL.tail_share, 1 - USUAL.floor_share),
        )
        steady = (low >= PRESSED.smallest_mmhg) & (high - low <= USUAL.band_mmhg + USUAL.gain_share * low)
        pressed[int(start_s // MINUTE_S) : int(end_s // MINUTE_S) + 1, sensors[steady]] = True
    return faults_of(pressed & ~faulty, "pressed", Message("signal-sensor-replaced"), coarse)
