"""The pressure windows that travel inside an Analysis."""

import math
from collections.abc import Iterable, Sequence

from manometry.cores import on_all_cores
from manometry.model.recording import Recording
from manometry.model.results.analysis import SymptomEpisode
from manometry.model.results.measurements import Event, LegRaise, Provocation, Resting, Swallow
from manometry.model.results.window import Window
from manometry.signal.coarse import COARSE_HZ, Coarse, average_rows

BEFORE_S, AFTER_S = 4, 16
"""The stretch around an onset that a plot shows."""
_MOST_ROWS, _OVERVIEW_ROWS = 500, 1500


def cut_window(recording: Recording, anchor_s: float, start_s: float, end_s: float) -> Window:
    """Averaged down to at most 500 rows."""
    first, stop = round(start_s * recording.rate_hz), round(end_s * recording.rate_hz)
    width = math.ceil((stop - first) / _MOST_ROWS)
    mmhg = average_rows(recording.read(first, stop), width)
    middle_s = (first + (width - 1) / 2) / recording.rate_hz
    return Window.of(mmhg, anchor_s=anchor_s, start_s=round(middle_s, 3), rate_hz=recording.rate_hz / width)


def overview(coarse: Coarse) -> Window:
    width = math.ceil(len(coarse.mmhg) / _OVERVIEW_ROWS)
    return Window.of(
        average_rows(coarse.mmhg, width), anchor_s=0, start_s=width / 2 / COARSE_HZ, rate_hz=COARSE_HZ / width
    )


def event_windows(
    recording: Recording,
    anchors_s: Iterable[float],
    swallows: Sequence[Swallow],
    events: Sequence[Event],
    resting: Resting,
) -> tuple[Window, ...]:
    boxes = {event.onset_s: event.box for event in events} | {s.onset_s: s.dci_box for s in swallows if s.dci_box}
    if resting.box:
        boxes.setdefault(resting.box.start_s, resting.box)

    def window(at_s: float) -> Window:
        end_s = max(at_s + AFTER_S, boxes[at_s].end_s + 1 if at_s in boxes else 0)
        return cut_window(recording, at_s, at_s - BEFORE_S, end_s)

    return tuple(on_all_cores(window, sorted({*anchors_s, *([resting.box.start_s] if resting.box else [])})))


def long_windows(
    recording: Recording,
    provocations: Sequence[Provocation],
    raises: Sequence[LegRaise],
    episodes: Sequence[SymptomEpisode],
) -> tuple[Window, ...]:
    spans_s = {run.onset_s: (run.onset_s - BEFORE_S, run.last_onset_s + AFTER_S) for run in provocations}
    for each in raises:
        first_s = min(each.onset_s - AFTER_S, each.rest_box.start_s if each.rest_box else math.inf)
        last_s = max(each.onset_s + AFTER_S, each.raised_box.end_s if each.raised_box else 0)
        spans_s[each.onset_s] = first_s - 1, last_s + BEFORE_S
    for episode in episodes:
        start_s, end_s = spans_s.get(episode.at_s, (math.inf, 0))
        spans_s[episode.at_s] = min(start_s, episode.window_start_s - 10), max(end_s, episode.window_end_s + 20)
    return tuple(cut_window(recording, at_s, *span_s) for at_s, span_s in sorted(spans_s.items()))
