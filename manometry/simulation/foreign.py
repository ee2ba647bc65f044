"""Signals that are not esophageal manometry. They hold no swallows."""

from typing import Literal

import numpy as np

from manometry.recording import Recording
from manometry.samples import ArraySamples
from manometry.simulation.chance import Chance

Foreign = Literal["noise", "wandering", "anorectal"]


def simulate_foreign(seed: int, kind: Foreign, duration_s: float = 300, rate_hz: float = 50) -> Recording:
    chance = Chance(seed, 4)
    count, sensors = round(duration_s * rate_hz), chance.count(10, 12) if kind == "anorectal" else 36
    mmhg = chance.numpy.standard_normal((count, sensors)) * (chance.spread(3, 60) if kind == "noise" else 1)
    if kind == "wandering":
        over = chance.spread(0.1, 3) * rate_hz
        mmhg += chance.spread(8, 50) * np.stack([chance.wander(count, over) for _ in range(sensors)], axis=1)
    elif kind == "anorectal":
        canal = np.exp(-(((np.arange(sensors) - chance.between(0.4, 0.7) * sensors) / chance.between(1.5, 3)) ** 2))
        tone, push = 1 + 0.12 * chance.wander(count, 2 * rate_hz), np.zeros(count)
        t_s = np.arange(count) / rate_hz
        for at_s in chance.times(0, duration_s, 150):
            bump = np.exp(-(((t_s - at_s) / chance.spread(0.3, 8)) ** 4))
            tone += bump * chance.between(-0.7, 2)
            push += bump * chance.pick((0, chance.between(20, 90)))
        mmhg += 8 + push[:, None] + chance.between(40, 100) * tone.clip(0)[:, None] * canal
    return Recording(ArraySamples(mmhg.astype(np.float32)), rate_hz, format_name="simulation")
