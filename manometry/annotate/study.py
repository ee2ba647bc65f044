"""Finding all the annotations of a recording, once the detector has placed its swallows."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from manometry.annotate.activity import SwallowTimes, activity_in_epoch
from manometry.annotate.events import FoundEvent
from manometry.annotate.landmarks.follow import follow_landmarks
from manometry.annotate.landmarks.migration import find_moves
from manometry.annotate.landmarks.profiles import Breathing
from manometry.annotate.located import LocatedSignal
from manometry.annotate.protocol import match_protocol
from manometry.annotate.quality.offsets import OFFSET, find_pressed
from manometry.annotate.quality.repairs import CheckedSignal, repaired_further, without_drift
from manometry.annotate.rest import busy_spans_s, find_rest
from manometry.annotate.runs import FoundRun, find_run, runs_in
from manometry.annotate.shape import Shape
from manometry.annotate.swallow.finder import FoundSwallow
from manometry.annotate.swallow.listed import ListedSwallow
from manometry.annotate.usual import USUAL
from manometry.annotate.zones import Anatomy
from manometry.forks import EPOCHS_PER_FORK, in_forks
from manometry.model.annotations import Annotations, Epoch, Origin, Pressures
from manometry.model.base import Floats
from manometry.model.context import Period, ProtocolStep
from manometry.signal.repair import RepairedSignal


@dataclass(frozen=True, eq=False)
class AnnotatedSignal:
    """A recording's annotations, together with its signal as they say that it is to be repaired."""

    signal: RepairedSignal
    annotations: Annotations

    @cached_property
    def located(self) -> LocatedSignal:
        return LocatedSignal(self.signal, Anatomy(self.annotations.epochs, self.signal))


def annotate_study(
    checked: CheckedSignal,
    listed: Sequence[ListedSwallow],
    steps: Sequence[ProtocolStep],
    periods: Sequence[Period],
    origin: Origin,
) -> tuple[AnnotatedSignal, list[Shape]]:
    """Also returns the shape of each swallow, for the clustering."""
    onsets_s = np.array([swallow.at_s for swallow in listed])
    located, breathing = find_anatomy(checked, onsets_s, periods)
    times = SwallowTimes(located, listed)

    def found_in(index: int) -> tuple[list[FoundSwallow], list[FoundEvent]]:
        activity = activity_in_epoch(located, times, index)
        return activity.swallows(), activity.events()

    found = in_forks(found_in, range(len(located.anatomy.epochs)), least_each=EPOCHS_PER_FORK)
    swallows, events = [each for own, _ in found for each in own], [each for _, own in found for each in own]
    protocol = match_protocol(steps, [swallow.mark for swallow in swallows])
    runs = [find_run(located, times, *run) for run in runs_in(protocol, swallows)]
    annotations = Annotations(
        format_version=1,
        origin=origin,
        repairs=located.signal.repairs,
        epochs=located.anatomy.epochs,
        rest=find_rest(located, breathing, steps, busy_spans_s(periods, active_spans_s(swallows, events))),
        protocol=protocol,
        **gathered(swallows, events, runs),
    )
    return AnnotatedSignal(located.signal, annotations), [swallow.shape for swallow in swallows if swallow.shape]


def active_spans_s(swallows: Sequence[FoundSwallow], events: Sequence[FoundEvent]) -> list[tuple[float, float]]:
    return [
        *((each.mark.onset_s, each.mark.end_s) for each in swallows),
        *((mark.box.start_s, mark.box.end_s) for mark, _ in events),
    ]


def gathered(
    swallows: Sequence[FoundSwallow], events: Sequence[FoundEvent], runs: Sequence[FoundRun]
) -> dict[str, Any]:
    """The four fields of Annotations that hold the contractions and their owners."""
    contractions = [*(swallow.contraction for swallow in swallows), *(each for _, each in (*events, *runs))]
    return {
        "swallows": tuple(swallow.mark for swallow in swallows),
        "events": tuple(event for event, _ in events),
        "runs": tuple(run for run, _ in runs),
        "contractions": tuple(filter(None, contractions)),
    }


def find_anatomy(
    checked: CheckedSignal, onsets_s: Floats, periods: Sequence[Period], *, correct_drift: bool = True
) -> tuple[LocatedSignal, Breathing]:
    """Find the landmarks, and the repairs that show only with the swallows or the landmarks."""
    breathing = Breathing.of(checked.signal.coarse, onsets_s)
    migrations = find_moves(checked.signal.coarse, breathing)
    signal = without_drift(checked, onsets_s, migrations, correct_drift=correct_drift)
    if signal.repairs.offsets:
        breathing = Breathing.of(signal.coarse, onsets_s)
    postures_s = [period.start_s for period in periods if period.kind in ("supine", "upright")]
    anatomy = Anatomy(follow_landmarks(signal.coarse, breathing, onsets_s, migrations, postures_s), signal)
    # A picture's colours hide the lowest pressures, and a foreign signal has no pharynx.
    if not signal.recording.valid_range and not signal.repairs.unfamiliar:
        pressed = find_pressed(signal.coarse, anatomy.landmarks, onsets_s, signal.repairer.faulty)
        # The pharynx is open to the air, so what it reads at rest is an offset of the whole catheter.
        drift, pharynx_mmhg = signal.repairs.drift, anatomy.typical.pharynx_mmhg
        least_mmhg = USUAL.noise_mmhg if drift.creeps else OFFSET.pharynx_mmhg
        is_off = correct_drift and abs(pharynx_mmhg) >= least_mmhg and not drift.read_in_air
        offset_mmhg = round(pharynx_mmhg) if is_off else 0
        signal = repaired_further(signal, pressed, offset_mmhg, catheter_offset_mmhg=float(offset_mmhg))
        if offset_mmhg:
            anatomy = Anatomy([_lowered(epoch, offset_mmhg) for epoch in anatomy.epochs], signal)
    return LocatedSignal(signal, anatomy), breathing


def _lowered(epoch: Epoch, by_mmhg: float) -> Epoch:
    expiratory, swing, highest = epoch.resting.mmhg()
    return epoch.model_copy(
        update={"resting": Pressures.of(np.stack([expiratory - by_mmhg, swing, highest - by_mmhg]))}
    )
