"""The impedance segments of the catheter: the wall and the liquid conduct side by side, and air insulates."""

from dataclasses import replace

import numpy as np

from manometry.model.base import Floats
from manometry.model.catheters import USUAL_SEGMENTS_CM
from manometry.model.recording import Recording
from manometry.model.samples import stored_samples
from manometry.simulation.bolus import STEP_CM, Bolus
from manometry.simulation.conditions import Conditions
from manometry.simulation.draws import RandomDraws
from manometry.simulation.probe import Probe

_SEGMENT_CM, _OPEN_KOHM = 2, 20


def with_impedance(recording: Recording, bolus: Bolus, probe: Probe, conditions: Conditions) -> Recording:
    depths_cm = np.arange(USUAL_SEGMENTS_CM[0], probe.depths_cm[-1], _SEGMENT_CM)
    segments, count = _Segments(bolus, probe, depths_cm, conditions), recording.sample_count
    blocks = (
        segments.record(block, np.arange(first, stop) / recording.rate_hz).astype(np.float32)
        for block, first, stop in probe.blocks(count, recording.rate_hz)
    )
    recording = replace(recording, impedance_kohm=stored_samples(blocks, (count, len(depths_cm))))
    known = recording.segment_depths_cm is not None
    return recording if known else replace(recording, stated_segments_cm=tuple(depths_cm.tolist()))


class _Segments:
    def __init__(self, bolus: Bolus, probe: Probe, depths_cm: Floats, conditions: Conditions) -> None:
        self._bolus, self._probe, self._depths_cm = bolus, probe, depths_cm
        draws, count = bolus.draws, len(depths_cm)
        self._seed = draws.count(0, 2**31)
        self._gain = np.exp(0.2 * draws.numpy.standard_normal(count).clip(-2, 2))
        self._liquid_per_kohm, self._noise = draws.between(2.5, 5), draws.between(0.005, 0.04)
        mucosa_kohm, stomach_kohm = draws.spread(1.3, 3.5), draws.between(0.2, 0.5)
        # Mucosa that stands in liquid for years is inflamed, and conducts well.
        lowest_kohm = draws.spread(0.5, 1.2) if bolus.standing_cm else mucosa_kohm * draws.between(0.6, 1.1)
        les_cm = bolus.patient.les.z_cm
        knots_cm = [-3, 0, 2, les_cm - max(bolus.standing_cm, 4) - 5, les_cm - 3, les_cm, les_cm + 2]
        walls = [draws.spread(2, 8), 1.2, mucosa_kohm, mucosa_kohm, lowest_kohm, lowest_kohm, stomach_kohm]
        self._wall = np.maximum.accumulate(knots_cm), np.array(walls)
        self._dead = draws.count(0, count - 1) if "dead_segment" in conditions.faults else None
        self._dead_from_s = draws.pick((0, draws.between(0, 0.7 * probe.duration_s)))
        self._dead_kohm = draws.pick((0, _OPEN_KOHM, None))
        spans_s = [(np.nanmin(air.start_s), np.nanmax(air.end_s)) for air in bolus.air]
        self._air_spans_s = np.array(spans_s).reshape(-1, 2)

    def record(self, block: int, t_s: Floats) -> Floats:
        bolus, probe, draws = self._bolus, self._probe, RandomDraws(self._seed, block)
        z_cm = self._depths_cm - probe.ues_depth_cm[block]
        places = np.rint((z_cm - bolus.z_cm[0]) / STEP_CM).astype(int).clip(1, len(bolus.z_cm) - 2)
        fill = np.column_stack([bolus.fill(t_s, place - 1) + bolus.fill(t_s, place + 1) for place in places]) / 2
        breath = np.sin(2 * np.pi * bolus.patient.breaths_per_s * t_s[:, None] + z_cm / 5)
        wall_kohm = np.interp(z_cm, *self._wall) * self._gain * (1 + 0.1 * bolus.patient.untidiness * breath)
        kohm = 1 / (1 / wall_kohm + self._liquid_per_kohm * fill * (z_cm < bolus.patient.les.z_cm + 1))
        for index in np.flatnonzero((self._air_spans_s[:, 0] < t_s[-1]) & (self._air_spans_s[:, 1] > t_s[0])):
            air = bolus.air[index]
            inside_s = np.minimum(t_s[:, None] - air.start_s[places], air.end_s[places] - t_s[:, None])
            kohm += air.kohm * np.nan_to_num(inside_s / 0.08).clip(0, 1)
        kohm *= 1 + self._noise * draws.numpy.standard_normal(kohm.shape, np.float32)
        kohm[t_s >= probe.removed_s] = _OPEN_KOHM
        if self._dead is not None:
            dead = t_s >= self._dead_from_s
            loose = draws.numpy.uniform(0, _OPEN_KOHM, int(dead.sum()))
            kohm[dead, self._dead] = loose if self._dead_kohm is None else self._dead_kohm
        for start_s, end_s in probe.gaps_s:
            kohm[(t_s >= start_s) & (t_s < end_s)] = np.nan
        return np.asarray(kohm.round(2))
