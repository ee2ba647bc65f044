"""A script, a patient and a catheter become a Recording with its truth."""

import math
from collections.abc import Sequence
from datetime import datetime, timedelta
from functools import cached_property

import numpy as np

from manometry.messages import Message
from manometry.model.base import Floats
from manometry.model.bolus_limits import COLUMN_WAITS_S
from manometry.model.context import Diary
from manometry.model.recording import Recording
from manometry.model.results.measurements import EventKind
from manometry.model.samples import stored_samples
from manometry.simulation import artefacts
from manometry.simulation.body import Body
from manometry.simulation.bolus import Bolus, Happening
from manometry.simulation.conditions import Activity, Artefact, Conditions
from manometry.simulation.draws import RandomDraws
from manometry.simulation.impedance import with_impedance
from manometry.simulation.parts import Part
from manometry.simulation.patient import draw_patient
from manometry.simulation.probe import Probe
from manometry.simulation.script import Script
from manometry.simulation.swallows import draw_swallow
from manometry.simulation.truth import TrueSwallow, true_swallow

_USUAL = Conditions()


class Simulation:
    """`recording` is what the catheter saw; the other attributes are what really happened."""

    def __init__(self, script: Script, start: datetime | None = None) -> None:
        draws, conditions = script.draws, script.conditions
        self.conditions, self._script, self._start = conditions, script, start
        self.patient = draw_patient(draws, conditions)
        self.probe = Probe(draws, self.patient, conditions, script.duration_s, [cue.onset_s for cue in script.cues])
        self.diary = Diary(periods=tuple(script.periods), symptoms=tuple(sorted(script.symptoms, key=lambda s: s.at_s)))

        self._next_s = [*(cue.onset_s for cue in script.cues[1:]), math.inf][: len(script.cues)]
        self._drawn = [
            draw_swallow(draws, self.patient, cue.onset_s, cue.intent, next_s=next_s, vigour=cue.vigour)
            for cue, next_s in zip(script.cues, self._next_s, strict=True)
        ]
        parts: list[Part] = [*script.pulses, *(part for drawn in self._drawn for part in drawn.parts)]
        self.events: list[tuple[float, EventKind]] = []
        kinds: dict[Artefact, EventKind] = {
            "secondary": "secondary_peristalsis",
            "relaxation": "transient_les_relaxation",
            "rumination": "rumination",
            "supragastric_belch": "supragastric_belch",
            "spasm": "pressurization" if conditions.pattern == "achalasia_2" else "spasm",
        }
        self._happenings: list[Happening] = []
        for at_s, kind in sorted(script.artefacts):
            draw = artefacts.pressurization if kinds.get(kind) == "pressurization" else artefacts.DRAW[kind]
            parts += (own := draw(draws, self.patient, at_s))
            self._happenings.append((at_s, kind, own))
            if kind in kinds and self._recorded(at_s):
                self.events.append((at_s, kinds[kind]))
        self.body = Body(draws, self.patient, parts, script.periods, script.duration_s)

    def _recorded(self, at_s: float) -> bool:
        lost = any(start_s - 0.7 < at_s < end_s - 0.3 for start_s, end_s in self.probe.gaps_s)
        return not lost and at_s < self.probe.removed_s - 0.7

    @cached_property
    def onsets_s(self) -> Floats:
        """Of the swallows that were recorded."""
        return np.array([cue.onset_s for cue in self._script.cues if self._recorded(cue.onset_s)])

    @cached_property
    def swallows(self) -> list[TrueSwallow]:
        cued = zip(self._script.cues, self._drawn, self._next_s, strict=True)
        return [
            true_swallow(self.body, cue, drawn, next_s, self.probe.places_cm(cue.onset_s))
            for cue, drawn, next_s in cued
            if self._recorded(cue.onset_s)
        ]

    @cached_property
    def bolus(self) -> Bolus:
        """What lay in the lumen. It draws from a stream of its own, so it changes no pressure."""
        script = self._script
        return Bolus(script.draws.aside.aside, self.patient, script, self._drawn, self._happenings)

    @cached_property
    def recording(self) -> Recording:
        rate_hz = self.conditions.rate_hz
        count = round(self.probe.duration_s * rate_hz)
        blocks = (self.probe.record(self.body, *block) for block in self.probe.blocks(count, rate_hz))
        recording = Recording(
            stored_samples(blocks, (count, len(self.probe.depths_cm))),
            rate_hz,
            catheter=self.probe.catheter,
            system=self.conditions.system,
            markers=tuple(sorted(self._script.markers, key=lambda marker: marker.at_s)),
            start=self._start,
            format_name=Message("source-simulation"),
            notes=(Message("recording-simulated"),),
        )
        if not self.conditions.impedance:
            return recording
        return with_impedance(recording, self.bolus, self.probe, self.conditions)


def simulate_study(seed: int, conditions: Conditions = _USUAL) -> Simulation:
    """A Chicago protocol study of about 13 minutes, with the technician's markers."""
    script = Script(RandomDraws(seed, 1), conditions)
    script.add_protocol()
    if conditions.impedance:
        script.duration_s += COLUMN_WAITS_S[-1]
    return Simulation(script)


def simulate_day(
    seed: int,
    hours: float = 24,
    conditions: Conditions = _USUAL,
    *,
    rare: int = 0,
    protocol: bool = False,
    ruminations: int = 0,
    belches: int = 0,
    crowding: float = 1,
) -> Simulation:
    """Ordinary life from the morning on, with the diary as markers.

    `rare` swallows are made premature or hypercontractile, and `belches` are supragastric.
    `crowding` multiplies how often things happen.
    """
    script = Script(RandomDraws(seed, 2), conditions)
    start_hour = script.draws.count(8 * 60, 11 * 60) / 60
    if protocol:
        script.add_protocol()
    script.add_day(hours * 3600, start_hour, crowding)
    script.add_rare(rare)
    script.add_habit("rumination", ruminations)
    script.add_habit("supragastric_belch", belches)
    script.add_symptoms()
    script.mark_diary()
    return Simulation(script, datetime(2026, 3, 2) + timedelta(minutes=round(start_hour * 60)))


def simulate_activities(
    seed: int, activities: Sequence[Activity], each_s: float, conditions: Conditions = _USUAL, *, crowding: float = 1
) -> Simulation:
    """Chosen activities one after the other, without markers."""
    script = Script(RandomDraws(seed, 3), conditions)
    for activity in activities:
        script.add_activity(activity, each_s, crowding)
    return Simulation(script)
