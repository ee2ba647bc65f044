"""Every measurement of a study, taken from its annotations."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise, zip_longest
from typing import get_args

import numpy as np

from manometry.annotate.study import AnnotatedSignal
from manometry.forks import SWALLOWS_PER_FORK, in_forks
from manometry.interpret.runs import with_finding
from manometry.interpret.swallow import measure_swallow
from manometry.measure.contraction import MeasuredContraction
from manometry.measure.runs import measure_run
from manometry.measure.sphincters import resting_pressures
from manometry.model.annotations import Contraction, EventMark, Span, SwallowMark
from manometry.model.base import Mask
from manometry.model.context import Period, PeriodKind
from manometry.model.recording import Recording
from manometry.model.results.impedance import Impedance
from manometry.model.results.measurements import Context, Event, Provocation, Resting, Swallow
from manometry.model.settings import IrpLimit
from manometry.signal.coarse import COARSE_HZ
from manometry.signal.excerpt import cut

_PRECEDENCE: tuple[PeriodKind, ...] = ("meal", "sleep", "supine", "upright")


@dataclass(frozen=True, eq=False)
class Measurements:
    study: AnnotatedSignal
    swallows: list[Swallow]
    events: list[Event]
    resting: Resting
    provocations: list[Provocation]
    durations_s: dict[Context, float]
    """Analysable time in each context."""
    limit: IrpLimit | None
    impedance: Impedance | None = None

    @property
    def unanswered(self) -> int:
        """The number of protocol markers at which no swallow was found."""
        return sum(not done.swallows for done in self.study.annotations.protocol.performed)


def measure_study(
    study: AnnotatedSignal, periods: Sequence[Period], limit: IrpLimit | None, earlier: Measurements | None = None
) -> Measurements:
    """Annotations that were measured in `earlier`, and that no edit has touched since, are not measured again."""
    annotations, located, recording = study.annotations, study.located, study.signal.recording
    contractions, protocol = annotations.contraction_by_owner(), annotations.protocol
    old_swallows, old_events = {}, {}
    if earlier:
        old_swallows = dict(zip(map(id, earlier.study.annotations.swallows), earlier.swallows, strict=True))
        old_events = dict(zip(map(id, earlier.study.annotations.events), earlier.events, strict=True))
    steps = {
        name: (done.step.kind, done.step.position, number)
        for done in protocol.performed
        for name, number in zip_longest(done.swallows, done.numbers)
    }
    clusters = {name: number for number, group in enumerate(annotations.clusters, 1) for name in group.members}

    def swallow_of(mark: SwallowMark) -> Swallow:
        swallow = old_swallows.get(id(mark)) or measure_swallow(located, mark, contractions.get(mark.id))
        step, position, number = steps.get(mark.id, (None, None, None))
        place = {"context": context_at(protocol.periods, periods, mark.onset_s), "cluster": clusters.get(mark.id)}
        return swallow.model_copy(update=place | {"step": step, "position": position, "step_number": number})

    # After an edit, most are taken over, which is quicker than fetching them from a copy of the process.
    marks = annotations.swallows
    measured = map(swallow_of, marks) if earlier else in_forks(swallow_of, marks, least_each=SWALLOWS_PER_FORK)
    swallows = {swallow.id: swallow for swallow in measured}
    events = [
        (
            old_events.get(id(mark))
            or located.valid_range.checked_event(measure_event(recording, mark, contractions.get(mark.id)))
        ).model_copy(update={"context": context_at(protocol.periods, periods, mark.box.start_s)})
        for mark in annotations.events
    ]
    singles, provocations = [swallow for swallow in swallows.values() if swallow.step == "wet"], []
    for run in annotations.runs:
        own = [swallows[name] for name in run.swallows]
        test = measure_run(cut(recording, run.excerpt), run, contractions.get(run.id), own, singles)
        provocations.append(with_finding(test, singles, limit))
    rest = annotations.rest
    resting = resting_pressures(
        cut(recording, rest.excerpt) if rest.excerpt else None, rest, has_profile=recording.profile is not None
    )
    durations_s = _durations_s(protocol.periods, periods, ~study.signal.repairer.excluded_rows)
    return Measurements(
        study,
        [*swallows.values()],
        events,
        located.valid_range.checked_resting(resting),
        provocations,
        durations_s,
        limit,
    )


def measure_event(recording: Recording, mark: EventMark, contraction: Contraction | None) -> Event:
    dci, peak_mmhg = None, mark.rise_mmhg
    if contraction and mark.excerpt:
        measured = MeasuredContraction.of(cut(recording, mark.excerpt), contraction)
        dci = round(measured.dcis[-1]) if mark.has_lengths else None
        peak_mmhg = round(float(measured.squeeze_mmhg.max(initial=0)))
    return Event(kind=mark.kind, onset_s=mark.box.start_s, box=mark.box, dci=dci, peak_mmhg=peak_mmhg)


def context_at(protocol: Sequence[Span], periods: Sequence[Period], at_s: float) -> Context:
    if any(span.start_s <= at_s < span.end_s for span in protocol):
        return "protocol"
    kinds = {period.kind for period in periods if period.start_s <= at_s < period.end_s}
    return next((kind for kind in _PRECEDENCE if kind in kinds), "unknown")


def _durations_s(protocol: Sequence[Span], periods: Sequence[Period], analysable: Mask) -> dict[Context, float]:
    edges_s = [*(at_s for each in protocol for at_s in (each.start_s, each.end_s))]
    edges_s += [at_s for each in periods for at_s in (each.start_s, each.end_s)]
    rows = np.rint(np.array([0, len(analysable) / COARSE_HZ, *edges_s]) * COARSE_HZ)
    counts = dict.fromkeys(get_args(Context), 0)
    for start, stop in pairwise(np.unique(rows.clip(0, len(analysable))).astype(int)):
        counts[context_at(protocol, periods, (start + stop) / 2 / COARSE_HZ)] += int(
            np.count_nonzero(analysable[start:stop])
        )
    return {context: count / COARSE_HZ for context, count in counts.items()}
