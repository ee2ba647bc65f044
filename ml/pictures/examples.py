"""Labelled pictures, simulated or a site's own, as the models learn from them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from manometry.errors import Refusal
from manometry.findings import Vigor
from manometry.pictures.findings import vigor_of
from manometry.pictures.plot import read_plot
from manometry.pictures.profile import Frame, PictureProfile
from manometry.simulation.chance import Chance
from manometry.simulation.scenes import Scene, simulate_scene
from manometry.simulation.screenshot import Screenshot, draw_screenshot
from manometry.simulation.styles import draw_style
from ml.pictures.view import View

FIRST_SCORED_SEED, FIRST_TRAINING_SEED = 100_000, 1 << 32
"""Patients with a seed below the second are never trained on."""


@dataclass(frozen=True)
class Label:
    box: Frame | None
    """None when a site names only the class of a picture's one swallow."""
    vigor: Vigor | None
    """None for a swallow that is cut short."""


@dataclass(frozen=True, eq=False)
class Example:
    name: str
    patient: str
    labels: tuple[Label, ...]
    view: View | None
    refusal: str = ""
    """Why there is no view."""

    @property
    def is_boxed(self) -> bool:
        return all(label.box for label in self.labels)


def simulated_picture(seed: int, *, held_out: bool) -> tuple[Scene, Screenshot]:
    scene = simulate_scene(seed)
    return scene, draw_screenshot(scene, draw_style(Chance(seed, 12), scene.seconds, held_out=held_out))


def simulated_example(seed: int) -> Example:
    return labelled(seed, *simulated_picture(seed, held_out=False))


def labelled(seed: int, scene: Scene, shot: Screenshot) -> Example:
    """Read without its scales, as a picture is that only the SVM can grade."""
    labels = tuple(
        Label(frame, vigor_of(box.swallow.dci) if box.whole else None)
        for box, frame in zip(scene.boxes, shot.boxes, strict=True)
    )
    return example_of(f"simulated {seed}", str(seed), labels, shot.rgb, PictureProfile())


def example_of(name: str, patient: str, labels: tuple[Label, ...], rgb: np.ndarray, profile: PictureProfile) -> Example:
    try:
        return Example(name, patient, labels, View.of(rgb, read_plot(rgb, profile)))
    except Refusal as refusal:
        return Example(name, patient, labels, None, str(refusal))


def split(examples: Sequence[Example], seed: int) -> tuple[list[Example], list[Example], list[Example]]:
    """The paper's 7:2:1, by patient: for training, validation and the test."""
    patients = sorted({example.patient for example in examples})
    if len(patients) < 5:
        raise Refusal(f"a split by patient needs at least five patients, and there are {len(patients)}")
    order = np.random.default_rng(seed).permutation(len(patients))
    ends = np.array([len(patients) - max(round(share * len(patients)), least) for share, least in ((0.3, 2), (0.1, 1))])
    part = dict(zip(patients, np.searchsorted(ends, order, "right").tolist(), strict=True))
    taught, validation, test = ([each for each in examples if part[each.patient] == index] for index in range(3))
    return taught, validation, test
