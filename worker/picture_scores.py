"""How well simulated swallows are measured after their pressures went through a picture."""

from dataclasses import dataclass

import numpy as np

from manometry.catheters import Catheter
from manometry.errors import Refusal
from manometry.findings import Swallow
from manometry.pictures.plot import read_plot, to_recording
from manometry.recording import Recording
from manometry.samples import ArraySamples
from manometry.simulation.scenes import Scene
from manometry.simulation.screenshot import Screenshot
from ml.detection.scoring import match
from ml.pictures.examples import Example, labelled, simulated_picture
from worker.analyse import analyse


@dataclass(frozen=True)
class Recovered:
    true_dci: float
    is_sparse: bool
    """The catheter has its sensors more than a centimetre apart."""
    from_picture: Swallow | None
    from_samples: Swallow | None
    """The same stretch analysed as a recording, which shows what the picture costs."""


def score_patient(seed: int) -> tuple[Example, list[Recovered]]:
    """In a drawing style that is left out of training."""
    scene, shot = simulated_picture(seed, held_out=True)
    return labelled(seed, scene, shot), recover(scene, shot)


def recover(scene: Scene, shot: Screenshot) -> list[Recovered]:
    catheter = Catheter(name="simulated", kind="unknown", depths_cm=tuple(scene.depths_cm))
    try:
        from_picture = _swallows(scene, to_recording(read_plot(shot.rgb, shot.profile)))
    except Refusal:
        from_picture = {}
    from_samples = _swallows(scene, Recording(ArraySamples(scene.mmhg), scene.rate_hz, catheter))
    return [
        Recovered(
            box.swallow.dci, len(scene.depths_cm) < scene.length_cm, from_picture.get(index), from_samples.get(index)
        )
        for index, box in enumerate(scene.boxes)
        if box.whole
    ]


def _swallows(scene: Scene, recording: Recording) -> dict[int, Swallow]:
    """By the index of the scene's box."""
    swallows = analyse(recording).swallows
    pairs = match(np.array([each.onset_s for each in swallows]), np.array([box.onset_s for box in scene.boxes]))
    return {int(box): swallows[found] for found, box in zip(*pairs, strict=True)}
