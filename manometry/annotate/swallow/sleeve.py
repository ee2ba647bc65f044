"""Placing the sleeve and its gastric reference, and judging when there can be no IRP. The excerpts are at 10 Hz."""

import numpy as np

from manometry.annotate.located import LocatedExcerpt
from manometry.annotate.usual import USUAL
from manometry.annotate.zones import UNCERTAINTY
from manometry.messages import Message
from manometry.model.annotations import Sleeve
from manometry.model.base import Indices
from manometry.model.cells import Cells
from manometry.model.limits import HERNIA_CM, IRP_LOWEST_S, IRP_WINDOW_S, PRESSURIZATION_MMHG
from manometry.model.results.measurements import Box
from manometry.signal.coarse import COARSE_HZ, quantile

EGJ_FAULTY, STOMACH_FAULTY = Message("unmeasured-egj-faulty"), Message("unmeasured-stomach-faulty")
TOO_UNCERTAIN = Message("unmeasured-too-uncertain", mmhg=UNCERTAINTY.largest_mmhg)
_STRAINED = (1 - IRP_LOWEST_S / IRP_WINDOW_S) / 2
"""Half of the share of its window that an IRP can do without."""


def why_no_irp(excerpt: LocatedExcerpt, start_s: float, end_s: float, own: Box | None = None) -> Message | None:
    """`own` is a person's box, which stands in for the window and the sleeve."""
    zones, located = excerpt.zones, excerpt.located
    start_s, end_s = (own.start_s, own.end_s) if own else (start_s, end_s)
    if zones.landmarks.les_cm is None or not zones.has_stomach:
        return zones.landmarks.unmeasured.get("gastric_cm") or zones.landmarks.unmeasured["les_cm"]
    if excerpt.recorded_until_s(start_s) < end_s - 1 / COARSE_HZ:
        return Message("unmeasured-window-unfinished")
    # With so much strain, the lowest four seconds may not be the relaxation.
    if np.count_nonzero(excerpt.push_mmhg[excerpt.rows(start_s, end_s)]) / COARSE_HZ > (end_s - start_s) * _STRAINED:
        return Message("unmeasured-straining")
    if located.signal.repairs.faults:
        faulty = located.signal.faulty_at(start_s, end_s)
        if faulty[zones.between(own.top_cm, own.bottom_cm) if own else zones.sleeve].any():
            return EGJ_FAULTY
        if faulty[zones.stomach].all():
            return STOMACH_FAULTY
    late = start_s > UNCERTAINTY.as_recorded_s
    return TOO_UNCERTAIN if late and located.irp_uncertainty_mmhg(start_s, zones) > UNCERTAINTY.largest_mmhg else None


def place_sleeve(
    excerpt: LocatedExcerpt, start_s: float, end_s: float, les: Indices | None = None, lead_s: float = USUAL.breath_s
) -> Sleeve:
    """`les` is the sensor that the LES lies on in each row. The gastric reference may lie `lead_s` before the start."""
    zones, rows, marks = excerpt.zones, excerpt.rows(start_s, end_s), excerpt.zones.landmarks
    # Speech, a strain or a filling sleeve only raise the stomach's pressure, so a low one is an end of expiration.
    around = excerpt.rows(start_s - lead_s, min(end_s, start_s + IRP_WINDOW_S))
    gastric_mmhg = quantile(excerpt.gastric_mmhg[around], USUAL.floor_share)
    row, stomach_cm = around.start + int((excerpt.gastric_mmhg[around] == gastric_mmhg).argmax()), zones.stomach_cm
    first_s, last_s = excerpt.stamps_s([row, row + 1]).tolist()

    lifted = Cells()
    hernia_cm = None
    if les is not None and les[rows].min() < zones.sleeve.start:
        lifted = excerpt.cells_of(les[rows, None] == np.arange(zones.sleeve.start), rows.start, 0)
    if marks.les_cm is not None and marks.crural_cm is not None and (marks.separation_cm or 0) > HERNIA_CM:
        hernia_cm = (marks.les_cm + marks.crural_cm) / 2
    raised = (excerpt.gastric_mmhg[rows] > gastric_mmhg + PRESSURIZATION_MMHG) & (excerpt.push_mmhg[rows] == 0)
    return Sleeve(
        box=Box(start_s=start_s, end_s=end_s, top_cm=zones.sleeve_cm[0], bottom_cm=zones.sleeve_cm[1]),
        gastric=Box(start_s=first_s, end_s=last_s, top_cm=stomach_cm[0], bottom_cm=stomach_cm[1]),
        lifted_les=lifted,
        hernia_cm=hernia_cm,
        uncertainty_mmhg=excerpt.located.irp_uncertainty_mmhg(start_s, zones),
        stomach_pressurized=bool(np.count_nonzero(raised) >= COARSE_HZ),
        hernia_pressurized=hernia_cm is not None and _sac_raised(excerpt, rows, float(gastric_mmhg)),
    )


def _sac_raised(excerpt: LocatedExcerpt, rows: slice, gastric_mmhg: float) -> bool:
    """Pressure is trapped in a hernia, between the LES and the diaphragm, for longer than an inspiration."""
    marks = excerpt.zones.landmarks
    assert marks.les_cm is not None and marks.crural_cm is not None
    sac = excerpt.mmhg[rows, excerpt.zones.between(marks.les_cm + 0.5, marks.crural_cm - 0.5)]
    if not sac.size:
        return False
    floor = sac.min(axis=1) - excerpt.push_mmhg[rows]
    raised = floor >= max(PRESSURIZATION_MMHG, gastric_mmhg + 2 * USUAL.breath_mmhg)
    return bool((raised & (np.ptp(sac, axis=1) <= 2 * USUAL.gain_share * floor)).sum() >= 2 * COARSE_HZ)
