"""Turning a person's edits into annotations.

Whatever an edit does not touch is taken over as it was stored. The finders look again only where something that
they start from has changed: a landmark, the signal, or a swallow's place among its neighbours.
"""

from collections.abc import Sequence
from itertools import filterfalse
from typing import Literal

import numpy as np

from manometry.annotate.activity import SwallowTimes, activity_in_epoch
from manometry.annotate.contractions.owners import OWNER
from manometry.annotate.edits.landmarks import move_landmarks
from manometry.annotate.edits.stored import Stored, Surroundings
from manometry.annotate.edits.swallow import with_edit
from manometry.annotate.edits.swallow_list import correct_swallows, is_added
from manometry.annotate.events import FoundEvent
from manometry.annotate.landmarks.profiles import Breathing
from manometry.annotate.located import LocatedSignal
from manometry.annotate.protocol import match_protocol
from manometry.annotate.quality.repairs import check_signal, require_usable, with_stretches
from manometry.annotate.rest import busy_spans_s, find_rest, rest_as_marked
from manometry.annotate.runs import FoundRun, find_run, runs_in
from manometry.annotate.study import AnnotatedSignal, active_spans_s, find_anatomy, gathered
from manometry.annotate.swallow.finder import FoundSwallow
from manometry.annotate.swallow.listed import ListedSwallow
from manometry.annotate.zones import Anatomy
from manometry.messages import Message
from manometry.model.annotations import (
    Annotations,
    Epoch,
    EventMark,
    Protocol,
    Repairs,
    Rest,
    SwallowGroup,
    SwallowMark,
)
from manometry.model.base import Floats
from manometry.model.context import Period
from manometry.model.corrections import Corrections, SwallowEdit, steps_after
from manometry.model.errors import Refusal
from manometry.model.recording import check_swallow_count
from manometry.signal.coarse import coarsen
from manometry.signal.repair import RepairedSignal

_SIGNAL_EDITS = ("ignored_sensors", "drift_correction", "excluded", "landmarks")


def apply_edits(study: AnnotatedSignal, edits: Corrections, periods: Sequence[Period] = ()) -> AnnotatedSignal:
    """Return the annotations with these edits in place of any earlier ones. `periods` are the diary's."""
    earlier, found, recording = study.annotations, study.annotations.as_found, study.signal.unrepaired
    placed_s = [*edits.added_s, *(edit.onset_s or 0 for edit in edits.swallows)]
    if outside_s := [at_s for at_s in placed_s if not 0 <= at_s <= recording.duration_s]:
        raise Refusal(Message("correction-past-end", at_s=outside_s[0], end_s=recording.duration_s))
    detected = [ListedSwallow(mark.id, mark.number, mark.placed_s, mark.confidence) for mark in found.swallows]
    excluded = (*found.repairs.excluded, *edits.excluded)
    listed, by_id = correct_swallows(detected, edits.added_s, edits.dropped_s, excluded, edits.swallows)
    check_swallow_count(len(listed))
    edits = edits.model_copy(update={"swallows": tuple(by_id.values())})
    if edits == Corrections() and _is_quiet(found.rest, busy_spans_s(periods, ())):
        if found is earlier:
            return study
        return AnnotatedSignal(_signal_and_landmarks(study, edits, np.empty(0), periods)[0], found)
    if edits == earlier.edits and _is_quiet(earlier.rest, busy_spans_s(periods, ())):
        return study

    # The landmarks rest on the detected swallows, so that adding or dropping one does not move them.
    onsets_s = np.array([swallow.at_s for swallow in detected or listed])
    signal, epochs = _signal_and_landmarks(study, edits, onsets_s, periods)
    epochs = move_landmarks(epochs, edits.landmarks, signal.coarse.depths_cm, signal.coarse.duration_s)
    located = LocatedSignal(signal, Anatomy(epochs, signal))
    finder = _Finder(located, listed, [earlier, *filter(None, [earlier.unedited])])

    swallows, events = [finder.swallow(each, by_id.get(each.id)) for each in listed], finder.events(found)
    marks = [swallow.mark for swallow in swallows]
    protocol = match_protocol(steps_after(() if edits.no_protocol else found.protocol.steps, edits.protocol), marks)
    protocol = protocol.model_copy(update={"set_by": "person"}) if edits.protocol or edits.no_protocol else protocol
    runs = [finder.run(*run) for run in runs_in(protocol, swallows)]

    by_hand = [each for each in swallows if each.mark.set_by == "person" or "onset_s" in each.mark.edited]
    if step := next((s for s in edits.protocol if s.kind == "rest" and s not in found.protocol.steps), None):
        rest = rest_as_marked(located, Breathing.of(signal.coarse, onsets_s), step)
    elif finder.rest_holds(found, protocol) and _is_quiet(
        found.rest, busy_spans_s(periods, active_spans_s(by_hand, ()))
    ):
        rest = found.rest
    else:
        busy_s = busy_spans_s(periods, active_spans_s(swallows, events))
        rest = find_rest(located, Breathing.of(signal.coarse, onsets_s), protocol.steps, busy_s)
    replaced = is_added(np.array([candidate.onset_s for candidate in found.candidates]), edits.added_s)
    changes = gathered(swallows, events, runs) | {
        "repairs": signal.repairs,
        "epochs": epochs,
        "protocol": protocol,
        "rest": rest,
        "clusters": _clusters(found.clusters, marks),
        "candidates": tuple(
            candidate
            for candidate, is_gone in zip(found.candidates, replaced, strict=True)
            if not is_gone and not any(each.start_s <= candidate.onset_s < each.end_s for each in edits.excluded)
        ),
    }
    return AnnotatedSignal(signal, found.model_copy(update=changes | {"edits": edits, "unedited": found}))


def _signal_and_landmarks(
    study: AnnotatedSignal, edits: Corrections, onsets_s: Floats, periods: Sequence[Period]
) -> tuple[RepairedSignal, Sequence[Epoch]]:
    """The landmarks are found again only when the sensors' values change, or with the first swallows of a recording."""
    found, recording = study.annotations.as_found, study.signal.unrepaired
    if not all(1 <= sensor <= recording.sensor_count for sensor in edits.ignored_sensors):
        raise Refusal(Message("correction-no-such-sensor", count=recording.sensor_count))
    if edits.ignored_sensors or not edits.drift_correction or (len(onsets_s) and not found.swallows):
        earlier = study.annotations.edits
        if found.swallows and all(getattr(earlier, name) == getattr(edits, name) for name in _SIGNAL_EDITS):
            return study.signal, study.annotations.epochs
        known = {name: getattr(found.repairs, name) for name in ("turned_over", "order_note", "unfamiliar")}
        coarse = coarsen(recording, with_digest=False)
        checked = check_signal(recording, coarse, Repairs(**known), edits.excluded, edits.ignored_sensors)
        located, _ = find_anatomy(checked, onsets_s, periods, correct_drift=edits.drift_correction)
        return located.signal, located.anatomy.epochs
    repairs = with_stretches(found.repairs, edits.excluded)
    signal = study.signal if repairs == study.signal.repairs else require_usable(RepairedSignal.of(recording, repairs))
    return signal, found.epochs


class _Finder:
    """Gives what is stored wherever its surroundings are the same, and finds the rest again, an epoch at a time."""

    def __init__(self, located: LocatedSignal, listed: Sequence[ListedSwallow], known: Sequence[Annotations]) -> None:
        self._located, self._times = located, SwallowTimes(located, listed)
        self._now = Surroundings(located.anatomy.epochs, located.signal.repairs, listed)
        self._stored = [Stored(each) for each in known if self._now.has_sensors_of(each)]
        self._found: dict[int, tuple[dict[str, FoundSwallow], list[FoundEvent]]] = {}

    def _in_epoch(self, index: int) -> tuple[dict[str, FoundSwallow], list[FoundEvent]]:
        if index not in self._found:
            activity = activity_in_epoch(self._located, self._times, index)
            self._found[index] = {swallow.mark.id: swallow for swallow in activity.swallows()}, activity.events()
        return self._found[index]

    def swallow(self, listed: ListedSwallow, edit: SwallowEdit | None) -> FoundSwallow:
        around = self._now.at(listed.at_s)

        def stored(with_this: SwallowEdit | None) -> FoundSwallow | None:
            return next(filter(None, (each.swallow(listed, around, with_this) for each in self._stored)), None)

        if edit and (found := stored(edit)):
            return found
        found = stored(None) or self._in_epoch(self._located.anatomy.index_at(listed.at_s))[0][listed.id]
        return with_edit(self._located, found, edit) if edit else found

    def events(self, found: Annotations) -> list[FoundEvent]:
        """The wave of a swallow that a person has dropped does not become a wave without a swallow."""
        events: list[FoundEvent] = []
        for index, span_s in enumerate(self._located.anatomy.spans_s):
            same = (each for each in self._stored if each.surroundings.during(*span_s) == self._now.during(*span_s))
            events += each.events(*span_s) if (each := next(same, None)) else self._events_again(index)
        dropped_s = [mark.placed_s for mark in found.swallows if mark.id not in self._now.ids]
        known = {mark.id for mark in found.events}

        def is_left_over(mark: EventMark) -> bool:
            return mark.id not in known and any(0 <= mark.box.start_s - at_s <= OWNER.latest_s for at_s in dropped_s)

        return [event for event in events if not is_left_over(event[0])]

    def _events_again(self, index: int) -> list[FoundEvent]:
        events = self._in_epoch(index)[1]
        if not self._stored:
            return events
        stored = self._stored[-1]

        def is_untouched(event: FoundEvent) -> bool:
            return stored.surroundings.at(event[0].box.start_s) == self._now.at(event[0].box.start_s)

        untouched = filter(is_untouched, stored.events(*self._located.anatomy.spans_s[index]))
        return sorted([*untouched, *filterfalse(is_untouched, events)], key=lambda event: event[0].box.start_s)

    def run(self, kind: Literal["mrs", "rdc"], swallows: Sequence[FoundSwallow]) -> FoundRun:
        span_s = swallows[0].mark.placed_s, swallows[-1].mark.placed_s
        same = (each for each in self._stored if each.surroundings.during(*span_s) == self._now.during(*span_s))
        stored = next(filter(None, (each.run(kind, swallows) for each in same)), None)
        return stored or find_run(self._located, self._times, kind, swallows)

    def rest_holds(self, found: Annotations, protocol: Protocol) -> bool:
        """The marked baseline, the landmarks and the signal are as they were when the quiet breaths were chosen."""
        span, then = found.rest.excerpt, Surroundings(found.epochs, found.repairs, ())
        own, earlier = ([step for step in each.steps if step.kind == "rest"] for each in (protocol, found.protocol))
        if not span or own != earlier or not self._now.has_sensors_of(found):
            return False
        return self._now.signal_during(span.start_s, span.end_s) == then.signal_during(span.start_s, span.end_s)


def _is_quiet(rest: Rest, busy_s: Sequence[tuple[float, float]]) -> bool:
    span = rest.excerpt
    return (
        not span
        or rest.set_by == "person"
        or not any(start_s < span.end_s - 0.1 and end_s > span.start_s + 0.1 for start_s, end_s in busy_s)
    )


def _clusters(found: Sequence[SwallowGroup], marks: Sequence[SwallowMark]) -> tuple[SwallowGroup, ...]:
    """Each swallow stays in its cluster, so that a gallery does not reshuffle. Added ones form a new cluster."""
    names, placed = {mark.id for mark in marks}, {name for group in found for name in group.members}
    groups = [group.model_copy(update={"members": tuple(filter(names.__contains__, group.members))}) for group in found]
    groups.append(SwallowGroup(members=tuple(mark.id for mark in marks if mark.id not in placed), set_by="person"))
    return tuple(group for group in groups if group.members)
