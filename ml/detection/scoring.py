"""Detections against labels, one to one."""

from dataclasses import dataclass

import numpy as np

from manometry.model import Floats, Indices


@dataclass(frozen=True)
class Score:
    hits: int = 0
    found: int = 0
    labelled: int = 0

    def __add__(self, other: "Score") -> "Score":
        return Score(self.hits + other.hits, self.found + other.found, self.labelled + other.labelled)

    @property
    def precision(self) -> float:
        return self.hits / self.found if self.found else float("nan")

    @property
    def recall(self) -> float:
        return self.hits / self.labelled if self.labelled else float("nan")

    @property
    def f1(self) -> float:
        return 2 * self.hits / (self.found + self.labelled) if self.found + self.labelled else float("nan")


def match(found_s: Floats, labels_s: Floats, tolerance_s: float = 1) -> tuple[Indices, Indices]:
    """Indices of paired detections and labels, both sorted by time. On a line, pairing in order pairs the most."""
    pairs, label = [], 0
    for index, at_s in enumerate(found_s):
        while label < len(labels_s) and labels_s[label] < at_s - tolerance_s:
            label += 1
        if label < len(labels_s) and labels_s[label] <= at_s + tolerance_s:
            pairs.append((index, label))
            label += 1
    paired = np.array(pairs, np.intp).reshape(-1, 2)
    return paired[:, 0], paired[:, 1]


def score(found_s: Floats, labels_s: Floats, tolerance_s: float = 1) -> Score:
    return Score(len(match(found_s, labels_s, tolerance_s)[0]), len(found_s), len(labels_s))
