"""The connected areas in which the wall of the distal esophagus squeezes with more than 20 mmHg."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from manometry.annotate.usual import USUAL
from manometry.annotate.zones import SensorZones
from manometry.model.base import TINY, Mask, Pressure
from manometry.model.limits import CONTRACTION_MMHG
from manometry.signal.coarse import COARSE_HZ
from manometry.signal.runs import runs_by_sensor


class WAVE:
    briefest_s = 0.3  # s | ours: a shorter rise is a pulse or noise
    pause_s = 2  # s | ours: a peak that follows within this is the same, repetitive contraction
    shortest_cm = 5  # cm | ours: a shorter contraction has no speed


_Stretch = tuple[int, int, float, float]
"""Its first row, its end, its excess over the contour in mmHg·s, and the row of its centre of gravity."""


class Squeeze(NamedTuple):
    """The rows in which one body sensor stays above the contour."""

    sensor: int
    start: int
    stop: int


@dataclass(eq=False)
class Wave:
    """Rows are those of the stretch that it was found in."""

    start: int
    """When it begins at its upper end."""
    stop: int
    top_cm: float
    bottom_cm: float
    crest: float
    """The middle of its squeeze at its upper end."""
    dci: float = 0
    """An estimate from the signal at 10 Hz. Nothing is reported from it."""
    squeezes: list[Squeeze] = field(default_factory=list)

    @property
    def middle_cm(self) -> float:
        return (self.top_cm + self.bottom_cm) / 2

    def take_in(self, other: "Wave") -> None:
        self.stop, self.dci = max(self.stop, other.stop), self.dci + other.dci
        self.top_cm, self.bottom_cm = min(self.top_cm, other.top_cm), max(self.bottom_cm, other.bottom_cm)
        self.squeezes += other.squeezes


def find_waves(mmhg: Pressure, wall: Mask, zones: SensorZones) -> list[Wave]:
    """Follow each wave downwards, from sensor to sensor. Two that run into each other stay two."""
    slack, waves = round(USUAL.brief_s * COARSE_HZ), []
    above: list[tuple[int, int, Wave]] = []
    depths_cm, widths_cm = zones.body_cm.tolist(), np.gradient(zones.body_cm).tolist()
    for sensor, squeezes in _by_sensor(mmhg, wall, zones.distal):
        here, depth_cm, nearest = [], depths_cm[sensor], 0
        for start, stop, mmhg_s, crest in squeezes:
            while nearest < len(above) and above[nearest][1] + slack < start:
                nearest += 1
            parents = _parents(above, nearest, start, stop + slack, WAVE.pause_s * COARSE_HZ * widths_cm[sensor])
            parents = parents or [(start, Wave(start, stop, depth_cm, depth_cm, crest))]
            for following, (begins, wave) in enumerate(parents, 1):
                if (end := min(parents[following][0], stop) if following < len(parents) else stop) <= begins:
                    continue
                if not wave.squeezes:
                    waves.append(wave)
                elif depth_cm - wave.top_cm < USUAL.sphincter_cm:
                    wave.start = min(wave.start, begins)
                wave.squeezes.append(Squeeze(sensor, begins, end))
                wave.stop, wave.bottom_cm = max(wave.stop, end), depth_cm
                wave.dci += mmhg_s * widths_cm[sensor] * (end - begins) / (stop - start)
                here.append((begins, end, wave))
        above = here
    return sorted(waves, key=lambda wave: wave.start)


def _parents(
    above: list[tuple[int, int, Wave]], first: int, start: int, stop: int, longest_lag: float
) -> list[tuple[int, Wave]]:
    """Return the waves that reach a squeeze from the sensor above, each with the row from which the squeeze is its."""
    parents: list[tuple[int, Wave]] = []
    for index in range(first, len(above)):
        begins, _, wave = above[index]
        if begins > stop:
            break
        # Where a front stands still for so long, a later wave has taken over.
        if start - begins <= longest_lag and not (parents and parents[-1][1] is wave):
            parents.append((max(begins, start) if parents else start, wave))
    return parents


def _by_sensor(mmhg: Pressure, wall: Mask, sensors: slice) -> list[tuple[int, list[_Stretch]]]:
    """For each sensor, return its stretches above the contour."""
    places, rows = runs_by_sensor(wall[:, sensors])
    found: list[list[_Stretch]] = [[] for _ in range(sensors.start, sensors.stop)]
    if len(rows):
        starts, stops = rows.T
        lengths = stops - starts
        above, firsts = mmhg[:, sensors].T[wall[:, sensors].T] - CONTRACTION_MMHG + TINY, lengths.cumsum() - lengths
        sums, moments = (np.add.reduceat(each, firsts) for each in (above, above * np.arange(len(above))))
        columns = places, starts, stops, sums / COARSE_HZ, moments / sums - firsts + starts
        lasts = lengths >= round(WAVE.briefest_s * COARSE_HZ)
        for stretch in zip(*(each[lasts].tolist() for each in columns), strict=True):
            found[stretch[0]].append(stretch[1:])
    return list(enumerate(found, sensors.start))
