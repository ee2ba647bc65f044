"""Which end of the catheter comes first. The detector only knows swallows that run downwards."""

from dataclasses import dataclass

import numpy as np

from manometry.messages import Message
from manometry.model.base import Pressure
from manometry.model.recording import Recording
from manometry.model.samples import ArraySamples
from manometry.signal.coarse import COARSE_HZ, Coarse
from ml.detection.detector import Detector

_PIECES, _PIECE_ROWS = 16, 120 * COARSE_HZ
_CONFIDENT = 0.8
_FEWEST_TO_OVERRULE = 2


@dataclass(frozen=True, eq=False)
class Oriented:
    recording: Recording
    coarse: Coarse
    note: Message | None = None
    contradicts_format: bool = False


def orient(recording: Recording, coarse: Coarse, detector: Detector) -> Oriented:
    """The swallows decide when the format does not say, and overrule it only when they leave no doubt."""
    sample = _sample(coarse)
    upwards = _confident_swallows(recording, sample[:, ::-1], detector)
    if recording.order_known and upwards < _FEWEST_TO_OVERRULE:
        return Oriented(recording, coarse)
    downwards = _confident_swallows(recording, sample, detector)
    needed = 3 * downwards + _FEWEST_TO_OVERRULE if recording.order_known else downwards + 0.5
    if upwards < needed:
        undecided = not recording.order_known and downwards <= upwards
        return Oriented(recording, coarse, Message("signal-order-assumed") if undecided else None)
    note = Message("signal-order-reversed")
    return Oriented(recording.turned_over(), coarse.turned_over(), note, recording.order_known)


def _sample(coarse: Coarse) -> Pressure:
    if len(coarse.mmhg) <= _PIECES * _PIECE_ROWS:
        return coarse.mmhg
    starts = np.linspace(0, len(coarse.mmhg) - _PIECE_ROWS, _PIECES).astype(int)
    return np.concatenate([coarse.mmhg[start : start + _PIECE_ROWS] for start in starts])


def _confident_swallows(recording: Recording, mmhg: Pressure, detector: Detector) -> int:
    sample = Recording(ArraySamples(mmhg), COARSE_HZ, recording.catheter)
    return int((detector.detect(sample, Coarse(mmhg, recording.depths_cm)).confidence >= _CONFIDENT).sum())
