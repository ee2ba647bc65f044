"""From a weights file to a detector that is ready to run."""

from pathlib import Path

from manometry.errors import Refusal
from ml.detection.dense import DenseDetector
from ml.detection.detector import Detector
from ml.detection.network import ARCHITECTURE, DenseNetwork
from ml.weights import fill, load_weights

SHIPPED_WEIGHTS = Path(__file__).with_name("shipped") / "dense.safetensors"


def load_detector(path: Path | None = None) -> Detector:
    tensors, card = load_weights(path or SHIPPED_WEIGHTS)
    if card.architecture != ARCHITECTURE:
        raise Refusal(f"these weights are for {card.architecture}, which is not a swallow detector")
    network = DenseNetwork()
    fill(network, tensors, card)
    return DenseDetector(network, card)
