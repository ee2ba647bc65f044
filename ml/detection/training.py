"""Fitting the dense network to labelled examples."""

from collections.abc import Callable, Sequence

import numpy as np
import torch
from sklearn.linear_model import LogisticRegression
from torch.nn.functional import binary_cross_entropy_with_logits

from manometry.model import Floats, Pressure
from ml.detection.dense import FIRST_FRAME_S, DenseDetector, peaks
from ml.detection.examples import Example
from ml.detection.network import FRAME_HZ, ROWS_PER_FRAME, DenseNetwork
from ml.detection.scoring import match
from ml.device import best_device

BATCH = 24
_CROP_FRAMES = 200
_EDGE_FRAMES = 12
_TARGET_WIDTH_S = 0.32


def fit(
    network: DenseNetwork,
    examples: Sequence[Example],
    steps: int,
    seed: int,
    learning_rate: float = 6e-3,
    progress: Callable[[int, float], None] = lambda step, loss: None,
) -> None:
    device = best_device()
    network.to(device).train()
    optimizer = torch.optim.AdamW(network.parameters(), learning_rate, weight_decay=0.02)
    shares = np.array([len(example.features) for example in examples], np.float64)
    shares /= shares.sum()
    for step in range(steps):
        for group in optimizer.param_groups:
            group["lr"] = learning_rate * min((step + 1) / (0.03 * steps), 1) * (1 - step / steps)
        random = np.random.default_rng([seed, step])
        crops = [_crop(examples[index], random) for index in random.choice(len(examples), BATCH, p=shares)]
        planes, targets = (torch.from_numpy(np.stack(column)).to(device) for column in zip(*crops, strict=True))
        middle = slice(_EDGE_FRAMES, -_EDGE_FRAMES)
        loss = binary_cross_entropy_with_logits(network(planes)[:, middle], targets[:, middle])
        optimizer.zero_grad()
        loss.backward()  # type: ignore[no-untyped-call]
        optimizer.step()
        progress(step + 1, loss.item())


def _crop(example: Example, random: np.random.Generator) -> tuple[Pressure, Pressure]:
    rows = _CROP_FRAMES * ROWS_PER_FRAME
    start = int(random.integers(-rows // 4, max(len(example.features) - 3 * rows // 4, 0)))
    planes = example.features.planes(start, start + rows) * np.float32(np.exp(random.normal(0, 0.2)))
    frames_s = (start / ROWS_PER_FRAME + np.arange(_CROP_FRAMES)) / FRAME_HZ + FIRST_FRAME_S
    near_s = example.onsets_s[slice(*np.searchsorted(example.onsets_s, frames_s[[0, -1]]))]
    bells = np.exp(-(np.abs((frames_s - near_s[:, None]) / _TARGET_WIDTH_S) ** 3))
    return planes, bells.max(axis=0, initial=0).astype(np.float32)


def calibrate(detector: DenseDetector, examples: Sequence[Example]) -> dict[str, float]:
    """Platt's scaling from a peak's height to the chance that a swallow starts within 1 s of it."""
    heights: list[Floats] = []
    real: list[Floats] = []
    for example in examples:
        onsets_s, logits = peaks(detector.trace(example.features))
        heights.append(logits)
        real.append(np.zeros(len(logits)))
        # The surest peaks claim their labels first, as they do once the doubtful ones are dropped.
        labels_s = example.onsets_s
        for group in (np.flatnonzero(logits >= 0), np.flatnonzero(logits < 0)):
            found, labelled = match(onsets_s[group], labels_s)
            real[-1][group[found]] = 1
            labels_s = np.delete(labels_s, labelled)
    model = LogisticRegression().fit(np.concatenate(heights)[:, None], np.concatenate(real))
    return {"slope": float(model.coef_[0, 0]), "intercept": float(model.intercept_[0])}
