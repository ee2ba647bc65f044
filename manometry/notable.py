"""The few events that the reader must see, whatever cluster they fell into."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from manometry.analysis import Notable, SymptomEpisode
from manometry.findings import Event, Swallow
from manometry.measure import limits
from manometry.measure.swallow import EARLY_IN_RUN, POSSIBLE_SPASM, SIMULTANEOUS

MOST_NOTABLE = 24
UNUSUAL = 2.5
"""A distance from the patient's usual swallows, in the clustering's units."""
_FURTHER_OF_A_KIND = 1.2
"""What each doubling of a kind's count costs, so that hundreds of one finding cannot hide two of another."""


@dataclass(frozen=True)
class _Candidate:
    onset_s: float
    kind: str
    severity: float
    reason: str


def predefined_events_s(swallows: Sequence[Swallow], events: Sequence[Event]) -> list[float]:
    """What symptoms are tested against. Fixed in advance, and never "any swallow"."""
    severe = [
        s.onset_s
        for s in swallows
        if s.type in ("premature", "hypercontractile") or s.pressurization == "panesophageal"
    ]
    return sorted(severe + [event.onset_s for event in events if event.kind in ("spasm", "pressurization")])


def choose_notable(
    swallows: Sequence[Swallow],
    strangeness: Sequence[float],
    events: Sequence[Event],
    episodes: Sequence[SymptomEpisode],
) -> tuple[tuple[Notable, ...], int]:
    """The chosen events, most important first, and how many more there were."""
    candidates = []
    for found in (*_swallow_candidates(swallows, strangeness), *_event_candidates(events)):
        symptom = next((e.name for e in episodes if e.window_start_s <= found.onset_s <= e.window_end_s), None)
        near = _Candidate(found.onset_s, found.kind, found.severity + 2, f"{found.reason}; near {symptom}")
        candidates.append(near if symptom else found)

    ranked, seen = [], dict.fromkeys((candidate.kind for candidate in candidates), 0)
    for candidate in sorted(candidates, key=lambda candidate: -candidate.severity):
        seen[candidate.kind] += 1
        ranked.append((candidate.severity - _FURTHER_OF_A_KIND * math.log2(seen[candidate.kind]), candidate))
    ranked.sort(key=lambda entry: -entry[0])
    chosen = tuple(Notable(onset_s=found.onset_s, reason=found.reason) for _, found in ranked[:MOST_NOTABLE])
    return chosen, len(ranked) - len(chosen)


def _swallow_candidates(swallows: Sequence[Swallow], strangeness: Sequence[float]) -> Iterator[_Candidate]:
    for swallow, distance in zip(swallows, strangeness, strict=True):
        size = min((swallow.dci or 0) / limits.HYPERCONTRACTILE_DCI, 2) / 2 + min(distance, 5) / 5
        latency = (
            f"latency {swallow.dl_s:g} s, DCI {swallow.dci:,.0f}" if swallow.dl_s is not None and swallow.dci else ""
        )
        if swallow.type == "premature":
            yield _Candidate(swallow.onset_s, "premature", 10 + size, f"Premature contraction: {latency}")
        elif swallow.type == "hypercontractile":
            yield _Candidate(swallow.onset_s, "hyper", 10 + size, f"Hypercontractile swallow: DCI {swallow.dci:,.0f}")
        elif swallow.pressurization == "panesophageal":
            yield _Candidate(swallow.onset_s, "column", 8 + size, "Panesophageal pressurization")
        elif swallow.dci_with_les:
            yield _Candidate(
                swallow.onset_s, "les", 7 + size, f"Hypercontractile with the LES: DCI {swallow.dci_with_les:,.0f}"
            )
        elif EARLY_IN_RUN in swallow.flags:
            yield _Candidate(swallow.onset_s, "run", 5 + size, f"Early contraction after a run of swallows: {latency}")
        elif POSSIBLE_SPASM in swallow.flags:
            yield _Candidate(swallow.onset_s, "weak", 4 + size, f"Early but weak contraction: {latency}")
        elif SIMULTANEOUS in swallow.flags:
            yield _Candidate(
                swallow.onset_s, "simultaneous", 4 + size, f"Simultaneous contraction: DCI {swallow.dci:,.0f}"
            )
        elif distance >= UNUSUAL:
            yield _Candidate(swallow.onset_s, "unusual", 2 + size, "Unlike this patient's other swallows")


def _event_candidates(events: Sequence[Event]) -> Iterator[_Candidate]:
    for event in events:
        size, peak = min((event.peak_mmhg or 0) / 200, 2), f"peak {event.peak_mmhg or 0:.0f} mmHg"
        if event.kind == "spasm":
            yield _Candidate(event.onset_s, "spasm", 8 + size, f"Simultaneous contraction without a swallow: {peak}")
        elif event.kind == "pressurization":
            yield _Candidate(event.onset_s, "pressurization", 6 + size, f"Pressurization without a swallow: {peak}")
        elif (event.dci or 0) > limits.HYPERCONTRACTILE_DCI:
            yield _Candidate(
                event.onset_s, "secondary", 7 + size, f"Hypercontractile wave without a swallow: DCI {event.dci:,.0f}"
            )
