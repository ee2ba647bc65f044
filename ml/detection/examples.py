"""Simulated training examples, as varied as the simulator can make them."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import get_args

import numpy as np

from manometry.coarse import Coarse, coarsen
from manometry.model import Floats
from manometry.simulation import PATTERNS, Conditions, simulate_activities, simulate_foreign
from manometry.simulation.chance import Chance
from manometry.simulation.conditions import ARTEFACTS, SHAPES, Activity, Fault, Probe, View
from manometry.simulation.foreign import Foreign
from ml.detection.features import Features

FIRST_TRAINING_SEED = 1 << 32
"""Simulations with a seed below this are never trained on."""

_ACTIVITIES: dict[Activity, float] = {
    "awake": 3,
    "meal": 3,
    "drinking": 1.5,
    "speech": 1.5,
    "coughing": 1.5,
    "sleep": 1.5,
}
_VIEWS: dict[View, float] = {
    "usual": 45,
    "much_pharynx": 12,
    "no_pharynx": 30,
    "no_ues": 3,
    "no_stomach": 5,
    "pharyngeal": 5,
}
_PROBES: dict[Probe, float] = {"solid-state": 6, "perfused": 2.5, "uneven": 1.5}
_FAULTS: dict[Fault, float] = {
    "drift": 0.25,
    "migration": 0.2,
    "dead": 0.3,
    "noisy": 0.08,
    "saturated": 0.04,
    "gaps": 0.2,
    "coil": 0.03,
}
_ACTIVITY_S = 70


@dataclass(frozen=True, eq=False)
class Example:
    features: Features
    onsets_s: Floats


def simulated_example(seed: int, without: Collection[str] = ()) -> Example:
    """About three minutes of one random patient, leaving out the named families of shapes and artefacts."""
    chance = Chance(seed)
    if chance.odds(0.02):
        foreign: Foreign = chance.pick(get_args(Foreign))
        return _example(coarsen(simulate_foreign(seed, foreign, 3 * _ACTIVITY_S, 20)), np.empty(0))
    conditions = Conditions(
        pattern=chance.pick(("normal", "normal", *PATTERNS)),
        rate_hz=chance.weighted({10: 1, 20: 8, 25: 2, 50: 6, 100: 1}),
        probe=chance.weighted(_PROBES),
        view=chance.weighted(_VIEWS),
        faults=tuple(fault for fault, odds in _FAULTS.items() if chance.odds(odds)),
        weak_ues=chance.odds(0.3),
        untidiness=chance.between(1, 1.4) if chance.odds(0.15) else None,
        shapes=tuple(shape for shape in SHAPES if shape not in without),
        artefacts=tuple(kind for kind in ARTEFACTS if kind not in without),
    )
    activities = [chance.weighted(_ACTIVITIES) for _ in range(3)]
    simulation = simulate_activities(seed, activities, _ACTIVITY_S, conditions, crowding=chance.spread(1.5, 12))
    recording = simulation.recording
    if recording.sensor_count != 36 and chance.odds(0.3):
        recording = replace(recording, catheter=None)
    coarse = coarsen(recording)
    # An upside-down recording holds no swallows, which is how the order of the sensors is told.
    if chance.odds(0.06):
        return _example(replace(coarse, mmhg=coarse.mmhg[:, ::-1]), np.empty(0))
    return _example(coarse, simulation.onsets_s)


def _example(coarse: Coarse, onsets_s: Floats) -> Example:
    features = Features.of(coarse)
    return Example(replace(features, mmhg=features.mmhg.astype(np.float16)), onsets_s)
