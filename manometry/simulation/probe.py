"""The catheter: where it lies, how it blurs the truth, and how it fails."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy.signal import lfilter

from manometry.model.base import Floats, Pressure
from manometry.model.catheters import CE4_0062, SOLID_STATE_36, Catheter, CatheterKind
from manometry.simulation.body import Body
from manometry.simulation.conditions import Conditions
from manometry.simulation.draws import RandomDraws
from manometry.simulation.patient import Patient

BLOCK_S = 60
"""The catheter moves only between blocks."""

REMOVAL_S = 20
_GLITCH_MMHG = 32767


class Probe:
    def __init__(
        self, draws: RandomDraws, patient: Patient, conditions: Conditions, duration_s: float, onsets_s: Sequence[float]
    ) -> None:
        self.catheter = _draw_catheter(draws, conditions)
        self.depths_cm = np.array(self.catheter.depths_cm)
        count, faults = len(self.depths_cm), conditions.faults
        aside = draws.aside
        self._rate_hz, self._seed = conditions.rate_hz, draws.count(0, 2**31)

        block_count = int(duration_s // BLOCK_S) + 1
        self.ues_depth_cm = np.full(block_count, _draw_ues_depth(draws, patient, conditions, self.depths_cm))
        if "migration" in faults and block_count > 1:
            for block in sorted(draws.count(1, block_count - 1) for _ in range(1 + int(duration_s // 28800))):
                towards_start = np.sign(self.ues_depth_cm[0] - self.ues_depth_cm[block]) or draws.pick((-1, 1))
                self.ues_depth_cm[block:] += towards_start * draws.between(1, 3)
        self._fold_cm = patient.les_upper_cm - draws.between(1, 4) if "coil" in faults else None

        perfused, untidy = self.catheter.kind == "perfused", patient.untidiness
        self._lag_s = draws.spread(0.02, 0.16) if perfused else 0
        self._step_mmhg = draws.pick((1, 0.1)) if perfused else 0.01
        self._noise_mmhg = draws.between(0.5, 2) * min(2 * untidy, 1) * (0.4 if perfused else 1)
        self._gain = 1 + untidy * (0.12 if perfused else 0.03) * draws.numpy.standard_normal(count).clip(-2, 2)
        self._offset_mmhg = untidy * draws.numpy.standard_normal(count)
        if perfused:
            common_mmhg = draws.between(-6, 10) * draws.between(0, 1)
            self._offset_mmhg += common_mmhg + aside.between(1, 3.5) * draws.numpy.standard_normal(count)
        self._warm_up_mmhg = self._drift_mmhg_h = np.zeros(count)
        if "drift" in faults:
            self._warm_up_mmhg = draws.numpy.normal(draws.between(3, 13), aside.between(0, 5), count)
            self._drift_mmhg_h = draws.numpy.uniform(0, draws.spread(0.3, 5), count)
        self._settling_h = aside.pick((1e6, aside.spread(10, 100)))
        if "offset" in faults:
            self._offset_mmhg[aside.count(count // 4, count // 2)] += aside.pick((-1, 1)) * aside.between(35, 90)
        if "pressed" in faults:
            pressed_cm = self.ues_depth_cm[0] + patient.les.z_cm + aside.between(-1.2, 1.2)
            self._offset_mmhg[np.abs(self.depths_cm - pressed_cm).argmin()] += aside.spread(8, 50)
        struck_s = aside.shuffled(onsets_s)[: aside.count(1, 6) * ("glitch" in faults)]
        self._glitches = [
            (at_s + aside.between(2, 8), aside.between(0.02, 0.4), aside.pick((slice(None), slice(one, one + 1))))
            for at_s, one in zip(struck_s, aside.numpy.integers(count, size=len(struck_s)).tolist(), strict=True)
        ]

        def some_sensors(most: int) -> list[tuple[int, float]]:
            starts_s = [draws.pick((0, draws.between(0, 0.7 * duration_s))) for _ in range(draws.count(1, most))]
            return [(draws.count(0, count - 1), start_s) for start_s in starts_s]

        self.dead = some_sensors(3) if "dead" in faults else []
        self.noisy = some_sensors(2) if "noisy" in faults else []
        self.saturated = some_sensors(1) if "saturated" in faults else []
        self._dead_gain, self._dead_mmhg = draws.pick((0, 0, 0.05)), draws.between(-5, 20)
        self._ceiling_mmhg, self._spiking = draws.between(250, 500), draws.odds(0.5)
        gap_starts_s = [draws.between(0.1, 0.9) * duration_s for _ in range(draws.count(1, 3) * ("gaps" in faults))]
        self.gaps_s = [(start_s, start_s + draws.spread(2, 3 + duration_s / 30)) for start_s in gap_starts_s]
        self.removed_s = duration_s - REMOVAL_S if "removal" in faults else duration_s if "air" in faults else np.inf
        self.duration_s = duration_s + round(aside.between(60, 1200)) * ("air" in faults)
        longer = int(self.duration_s // BLOCK_S) + 1 - block_count
        self.ues_depth_cm = np.pad(self.ues_depth_cm, (0, longer), mode="edge")

    def places_cm(self, at_s: float) -> Floats:
        """Of the sensors, below the middle of the UES."""
        return np.asarray(self.depths_cm - self.ues_depth_cm[int(at_s // BLOCK_S)])

    def blocks(self, count: int, rate_hz: float) -> Iterator[tuple[int, int, int]]:
        """Yield each block's number, its first sample and its end, for a recording of `count` samples."""
        for block in range(len(self.ues_depth_cm)):
            first, stop = (min(round(edge * BLOCK_S * rate_hz), count) for edge in (block, block + 1))
            if first < stop:
                yield block, first, stop

    def record(self, body: Body, block: int, first: int, stop: int) -> Pressure:
        """Samples first to stop, which lie in this block."""
        lead = round(self._rate_hz) if self._lag_s else 0
        t_s = np.arange(first - lead, stop) / self._rate_hz
        mmhg = np.zeros((len(t_s), len(self.depths_cm)), np.float32)
        if t_s[0] < self.removed_s:
            mmhg = self._true_mmhg(body, t_s, self.depths_cm - self.ues_depth_cm[block])
        if lead:
            keep = np.exp(-1 / (self._rate_hz * self._lag_s))
            mmhg, t_s = lfilter([1 - keep], [1, -keep], mmhg, axis=0)[lead:].astype(np.float32), t_s[lead:]
        mmhg[t_s >= self.removed_s] = 0

        draws = RandomDraws(self._seed, block)
        warm_up = self._warm_up_mmhg * (1 - np.exp(-(t_s.mean() + 120) / 60))
        mmhg *= self._gain.astype(np.float32)
        crept_h = -self._settling_h * np.expm1(-t_s.mean() / 3600 / self._settling_h)
        mmhg += (self._offset_mmhg + warm_up + self._drift_mmhg_h * crept_h).astype(np.float32)
        mmhg += self._noise_mmhg * draws.numpy.standard_normal(mmhg.shape, np.float32)
        for sensor, start_s in self.noisy:
            noise = draws.numpy.standard_normal(len(t_s))
            mmhg[:, sensor] += (t_s >= start_s) * (
                150 * np.sign(noise) * (abs(noise) > 2.3) if self._spiking else 25 * noise
            )
        for sensor, start_s in self.dead:
            mmhg[t_s >= start_s, sensor] = self._dead_mmhg + self._dead_gain * mmhg[t_s >= start_s, sensor]
        for sensor, start_s in self.saturated:
            mmhg[t_s >= start_s, sensor] = self._ceiling_mmhg
        for start_s, length_s, sensors in self._glitches:
            mmhg[(t_s >= start_s) & (t_s < start_s + length_s), sensors] = _GLITCH_MMHG
        for start_s, end_s in self.gaps_s:
            mmhg[(t_s >= start_s) & (t_s < end_s)] = np.nan
        steps_per_mmhg = np.float32(1 / self._step_mmhg)
        return np.asarray(np.rint(mmhg * steps_per_mmhg) / steps_per_mmhg + np.float32(0))

    def _true_mmhg(self, body: Body, t_s: Floats, z_cm: Floats) -> Pressure:
        if self._fold_cm is None:
            return body.layers(t_s, z_cm).total()
        folded_cm, order = np.unique(self._fold_cm - np.abs(self._fold_cm - z_cm), return_inverse=True)
        return body.layers(t_s, folded_cm).total()[:, order]


def _draw_catheter(draws: RandomDraws, conditions: Conditions) -> Catheter:
    if conditions.view == "pharyngeal":
        depths_cm = np.arange(draws.count(12, 24)) * draws.pick((0.75, 1))
        return Catheter(name="simulated-pharyngeal", kind="solid-state", depths_cm=tuple(depths_cm))
    if conditions.probe == "uneven":
        steps_cm = [draws.pick((2, 2.5, 3))] * 16
        steps_cm = [*steps_cm[: int(draws.between(27, 32) / steps_cm[0])], 1, 1, 1, 1, 1, draws.count(2, 5)]
        kind: CatheterKind = "perfused" if draws.odds(0.7) else "solid-state"
        return Catheter(name="simulated-uneven", kind=kind, depths_cm=(0, *np.cumsum(steps_cm)))
    return CE4_0062 if conditions.probe == "perfused" else SOLID_STATE_36


def _draw_ues_depth(draws: RandomDraws, patient: Patient, conditions: Conditions, depths_cm: Floats) -> float:
    deepest_cm = float(depths_cm[-1]) - patient.egj_lower_cm - 2.2
    match conditions.view:
        case "no_pharynx":
            return draws.between(0, 1.8)
        case "no_ues":
            return -draws.between(2.5, 4.5)
        case "no_stomach":
            return float(depths_cm[-1]) - patient.les_upper_cm + draws.between(0, 3)
        case "pharyngeal":
            return float(depths_cm[-1]) * draws.between(0.5, 0.8)
        case "much_pharynx":
            return max(deepest_cm, 6) + draws.between(0, 1.5)
        case _:
            return draws.between(min(2.5, deepest_cm), deepest_cm)
