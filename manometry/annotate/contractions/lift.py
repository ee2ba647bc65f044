"""Where a closed LES lies while the esophagus shortens."""

from collections import deque
from collections.abc import Sequence

import numpy as np

from manometry.annotate.landmarks.bands import BAND
from manometry.annotate.located import LocatedExcerpt
from manometry.annotate.usual import USUAL
from manometry.model.base import Indices
from manometry.signal.coarse import COARSE_HZ


class LIFT:
    furthest_cm = 6.5  # cm | ours: shortening lifts it by up to 5 cm in achalasia
    edge_share = 0.75  # share | ours: of its pressure; the sensor on or just below its peak
    left_share = 0.6  # share | ours: of its pressure; where more remains, it has relaxed and not left
    longest_s = 25  # s | ours: after a swallow; even a prolonged contraction has let it down by then


_STEP_ROWS = 2
_STEPS_IN_S = COARSE_HZ // _STEP_ROWS


def follow_les(excerpt: LocatedExcerpt, onsets: Sequence[int]) -> Indices:
    """Return the sensor that the LES lies on in each row. `onsets` are the rows of the swallows.

    Whatever lies above it, a closed LES is the lower edge of the pressure over the stomach's. That edge is followed
    from each swallow until the junction opens.
    """
    zones, depths_cm, home = excerpt.zones, excerpt.depths_cm, excerpt.zones.les_sensor
    if zones.landmarks.les_cm is None or not onsets:
        return np.full(len(excerpt.mmhg), home)
    highest = zones.between(depths_cm[home] - LIFT.furthest_cm, depths_cm[home]).start
    reach = (depths_cm.searchsorted(depths_cm[highest : home + 1] - BAND.reach_cm) - highest).clip(0).tolist()
    stomach = excerpt.gastric_mmhg[::_STEP_ROWS, None] if zones.has_stomach else zones.stomach_mmhg
    steps = excerpt.mmhg[::_STEP_ROWS, highest : home + 2] - stomach
    steps[np.isnan(steps)] = 0
    closed_mmhg, last = USUAL.breath_mmhg, home - highest
    resting_mmhg = max(float(zones.resting_mmhg[home]) - zones.stomach_mmhg, closed_mmhg)

    path, firsts = np.full(len(steps), last), [max(row, 0) // _STEP_ROWS for row in onsets]
    here, recent = last, deque([resting_mmhg], 2 * _STEPS_IN_S)
    for first, following in zip(firsts, [*firsts[1:], len(steps)], strict=True):
        # An earlier swallow may have left it lifted.
        if not first or first > len(path) or (here := int(path[first - 1])) == last:
            here, recent = last, deque([resting_mmhg], 2 * _STEPS_IN_S)
        open_steps = 0
        for index in range(first, min(following, first + LIFT.longest_s * _STEPS_IN_S, len(steps))):
            mmhg = steps[index].tolist()
            if (peak_mmhg := max(mmhg[reach[here] : here + 2])) >= closed_mmhg:
                # Its own recent pressure is the yardstick, or the arriving wave would pass for it.
                own_mmhg = min(peak_mmhg, resting_mmhg, max(max(recent), closed_mmhg))
                stays = here == last and max(mmhg[last:]) >= LIFT.left_share * own_mmhg
                here, open_steps = min(here + 1, len(mmhg) - 1), 0
                while mmhg[here] < (LIFT.left_share if stays else LIFT.edge_share) * own_mmhg:
                    here -= 1
                recent.append(mmhg[here])
                here = min(here, last)
            elif (open_steps := open_steps + 1) > _STEPS_IN_S:
                path[index - open_steps + 1 : index] = last
                break
            path[index] = here
    # It moved at some time during the step before it was seen to.
    path[:-1] = np.minimum(path[:-1], path[1:])
    return np.repeat(highest + path, _STEP_ROWS)[: len(excerpt.mmhg)]
