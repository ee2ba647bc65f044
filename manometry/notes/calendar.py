"""Which day each clock time of a diary belongs to."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from manometry.errors import Refusal
from manometry.notes.times import DAY_S, Clock, Day

# What each oddity costs a reading of the diary. The cheapest reading is taken, and a tie is refused.
_NEXT_DAY, _JUST_OUTSIDE, _OUT_OF_ORDER, _FAR_OUTSIDE = 1, 30, 100, 300
_EARLY_S, _LATE_S = 3 * 3600, 3600
"""A diary may begin this long before the recording, and go on this long after it."""


@dataclass(frozen=True)
class Stamp:
    line: int
    clock: Clock
    day: Day | None = None
    carried: bool = False
    """The day was written on an earlier row, so midnight may have passed since."""


def readings(clock: Clock, day: Day | None, start: datetime, duration_s: float) -> list[float]:
    """Every time near the recording that the clock time can mean, in seconds from the first sample."""
    midnight = start.replace(hour=0, minute=0, second=0, microsecond=0)
    days = range(-1, int(duration_s // DAY_S) + 3)
    return [
        (midnight - start).total_seconds() + index * DAY_S + clock.seconds
        for index in days
        if day is None or day.fits(start.date() + timedelta(days=index), start.date())
    ]


def place(stamps: Sequence[Stamp], start: datetime, duration_s: float) -> list[float]:
    """Seconds from the first sample, for rows that mostly run forwards or mostly run backwards."""
    options = [_options(stamp, start, duration_s) for stamp in stamps]
    cost, times_s = _cheapest(options, 1, 1)
    backwards_cost, backwards_s = _cheapest(options, -1, 1)
    direction = -1 if backwards_cost + _OUT_OF_ORDER < cost else 1
    times_s = backwards_s if direction < 0 else times_s
    for stamp, early_s, late_s in zip(stamps, times_s, _cheapest(options, direction, -1)[1], strict=True):
        if early_s != late_s and any(0 <= at_s <= duration_s for at_s in (early_s, late_s)):
            raise Refusal(f"line {stamp.line}: the time fits more than one day of the recording; add the date")

    if all(stamp.clock.either_half or stamp.clock.half for stamp in stamps):
        # Nothing shows a 24-hour clock, so 6:30 after lunch may well be the evening.
        both = [
            own | (_options(_other_half(stamp), start, duration_s) if stamp.clock.either_half else {})
            for stamp, own in zip(stamps, options, strict=True)
        ]
        for stamp, typed_s, soonest_s in zip(stamps, times_s, _cheapest(both, direction, 1)[1], strict=True):
            if typed_s != soonest_s and stamp.clock.either_half and 0 <= soonest_s <= duration_s:
                raise Refusal(f"line {stamp.line}: the time may be am or pm; say which, or write it as 06:30 or 18:30")
    return times_s


def _other_half(stamp: Stamp) -> Stamp:
    return Stamp(stamp.line, Clock((stamp.clock.seconds + DAY_S / 2) % DAY_S), stamp.day, stamp.carried)


def _options(stamp: Stamp, start: datetime, duration_s: float) -> dict[float, int]:
    times_s = readings(stamp.clock, stamp.day, start, duration_s)
    if not times_s:
        raise Refusal(
            f"line {stamp.line}: the date is not a day of this recording, which starts on {start:%Y-%m-%d}; "
            "check the diary and the start time"
        )
    costs = dict.fromkeys(times_s, 0)
    if stamp.carried:
        costs |= {at_s + days * DAY_S: days * _NEXT_DAY for at_s in times_s for days in (1, 2)}
    for at_s in costs:
        if not -60 < at_s <= duration_s:
            costs[at_s] += _JUST_OUTSIDE if -_EARLY_S <= at_s <= duration_s + _LATE_S else _FAR_OUTSIDE
    return costs


def _cheapest(options: Sequence[dict[float, int]], direction: int, tie: int) -> tuple[int, list[float]]:
    """The cheapest choice of one time for each row. Among equals, the earliest for `tie` 1 and the latest for -1."""
    totals: dict[float, tuple[int, float]] = {}
    links: list[dict[float, float]] = []
    for costs in options:
        link, new = {}, {}
        for at_s, cost in costs.items():
            ways = (
                (total + (_OUT_OF_ORDER if (at_s - before_s) * direction < 0 else 0), lateness, before_s)
                for before_s, (total, lateness) in totals.items()
            )
            total, lateness, link[at_s] = min(ways, default=(0, 0.0, 0.0))
            new[at_s] = (total + cost, lateness + tie * at_s)
        totals = new
        links.append(link)
    at_s = min(totals, key=totals.__getitem__)
    cost, times_s = totals[at_s][0], []
    for link in reversed(links):
        times_s.append(at_s)
        at_s = link[at_s]
    return cost, times_s[::-1]
