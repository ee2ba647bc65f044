"""The default detector: an onset probability along the whole recording, and then its peaks."""

from copy import deepcopy

import numpy as np
import torch
from scipy.ndimage import maximum_filter1d
from scipy.special import expit

from manometry.coarse import COARSE_HZ, Coarse, coarsen
from manometry.model import Floats
from manometry.recording import Recording
from ml.detection.detector import Candidates
from ml.detection.features import Features
from ml.detection.network import FRAME_HZ, REACH_ROWS, ROWS_PER_FRAME, DenseNetwork
from ml.device import best_device
from ml.weights import Card

FIRST_FRAME_S = 0.5 / COARSE_HZ
_NEIGHBOUR_FRAMES = 3
"""Of two peaks within 0.6 s, only the higher counts: nobody swallows that fast."""
_LOWEST_LOGIT = -3.0
_LOWEST_CONFIDENCE = 0.1


class DenseDetector:
    def __init__(self, network: DenseNetwork, card: Card, device: torch.device | None = None) -> None:
        self.card, self.device = card, device or best_device()
        self._network = deepcopy(network)
        self._network.freeze()
        self._network.to(self.device)

    def detect(self, recording: Recording, coarse: Coarse | None = None) -> Candidates:
        onsets_s, logits = peaks(self.trace(Features.of(coarse or coarsen(recording))))
        confidence = expit(self.card.parameters["slope"] * logits + self.card.parameters["intercept"])
        keep = confidence >= _LOWEST_CONFIDENCE
        return Candidates(onsets_s[keep], confidence[keep])

    @torch.inference_mode()
    def trace(self, features: Features, chunk_frames: int = 2000) -> Floats:
        """The onset logit of every frame. Chunks overlap by the network's reach, so their edges leave no mark."""
        rows, edge = chunk_frames * ROWS_PER_FRAME, REACH_ROWS // ROWS_PER_FRAME
        logits = []
        for start in range(0, len(features), rows):
            stop = min(start + rows, len(features))
            planes = torch.from_numpy(features.planes(start - REACH_ROWS, stop + REACH_ROWS))
            logits.append(self._network(planes[None].to(self.device))[0, edge:-edge])
        return torch.cat(logits).cpu().numpy().astype(np.float64)


def peaks(logits: Floats) -> tuple[Floats, Floats]:
    """Times and heights of the trace's peaks. A time is the centre of the probability around its peak."""
    highest = maximum_filter1d(logits, 2 * _NEIGHBOUR_FRAMES + 1, mode="nearest")
    frames = np.flatnonzero((logits == highest) & (logits > _LOWEST_LOGIT))
    frames = frames[np.diff(frames, prepend=-len(logits)) > _NEIGHBOUR_FRAMES]
    around = (frames[:, None] + np.arange(-2, 3)).clip(0, len(logits) - 1)
    weights = expit(logits[around])
    return (around * weights).sum(axis=1) / weights.sum(axis=1) / FRAME_HZ + FIRST_FRAME_S, logits[frames]
