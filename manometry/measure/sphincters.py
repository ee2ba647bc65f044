"""The pressures of the two sphincters, in a swallow and at rest."""

import numpy as np

from manometry.measure.definitions import egj_contractile_integral, electronic_sleeve, integrated_relaxation_pressure
from manometry.messages import Message
from manometry.model.annotations import Rest, Sleeve, UesOpening
from manometry.model.base import Pressure
from manometry.model.cells import Cells
from manometry.model.results.measurements import Box, Resting
from manometry.signal.coarse import average_rows, median, median_of_three
from manometry.signal.excerpt import Excerpt

NO_PROFILE = Message("unmeasured-no-profile")


def gastric_trace(stomach_mmhg: Pressure) -> Pressure:
    """The stomach's pressure at each moment: the median of three sensors, or the mean of fewer."""
    first, *others = stomach_mmhg.T
    return median_of_three(first, *others[:2]) if len(others) > 1 else np.asarray(stomach_mmhg.mean(axis=1))


def gastric_pressure(excerpt: Excerpt, box: Box) -> float:
    mmhg = excerpt.mmhg[excerpt.rows(box.start_s, box.end_s), excerpt.between(box.top_cm, box.bottom_cm)]
    return float(gastric_trace(average_rows(mmhg, len(mmhg)))[0])


def _sleeve_trace(excerpt: Excerpt, sleeve: Sleeve, top_cm: float, bottom_cm: float) -> Pressure:
    rows, sensors = excerpt.rows(sleeve.box.start_s, sleeve.box.end_s), excerpt.between(top_cm, bottom_cm)
    mmhg = excerpt.mmhg[rows, sensors]
    if sleeve.lifted_les and top_cm == sleeve.box.top_cm:
        inside = np.logical_or.accumulate(excerpt.mask_of(sleeve.lifted_les)[rows, : sensors.stop], axis=1)
        inside[:, sensors] = True
        mmhg = np.where(inside, excerpt.mmhg[rows, : sensors.stop], -np.inf)
    return electronic_sleeve(mmhg, gastric_pressure(excerpt, sleeve.gastric))


def irp(excerpt: Excerpt, sleeve: Sleeve, span_cm: tuple[float, float] | None = None) -> float:
    """The IRP across the whole sleeve, or across a part of it, to 0.1 mmHg."""
    trace = _sleeve_trace(excerpt, sleeve, *span_cm or (sleeve.box.top_cm, sleeve.box.bottom_cm))
    return round(integrated_relaxation_pressure(trace, excerpt.rate_hz), 1) + 0


def irp_in_place(excerpt: Excerpt, sleeve: Sleeve) -> float:
    """The IRP as published, with a sleeve that does not follow a lifted LES."""
    return irp(excerpt, sleeve.model_copy(update={"lifted_les": Cells()}))


def irps_in_hernia(excerpt: Excerpt, sleeve: Sleeve) -> list[float | None]:
    """The IRP of the LES and that of the crural diaphragm, when a hernia lies between them."""
    if sleeve.hernia_cm is None:
        return [None, None]
    parts_cm = (sleeve.box.top_cm, sleeve.hernia_cm), (sleeve.hernia_cm, sleeve.box.bottom_cm)
    return [irp(excerpt, sleeve, cm) if len(excerpt.depths_cm[excerpt.between(*cm)]) else None for cm in parts_cm]


def irp_box(sleeve: Sleeve) -> Box:
    """The sleeve as the report draws it, up to the highest place of a lifted LES."""
    box = sleeve.box
    if sleeve.set_by == "person":
        return box
    return Box.rounded(box.start_s, box.end_s, min([box.top_cm, *sleeve.lifted_les.rows[:, 0].tolist()]), box.bottom_cm)


def ues_residual_pressure(excerpt: Excerpt, opening: UesOpening) -> float:
    """The nadir of the highest pressure across the UES."""
    box = opening.box
    mmhg = excerpt.mmhg[excerpt.rows(box.start_s, box.end_s), excerpt.between(box.top_cm, box.bottom_cm)]
    return float(mmhg.max(axis=1).min())


def resting_pressures(excerpt: Excerpt | None, rest: Rest, *, has_profile: bool) -> Resting:
    """The UES's mean pressure, and the junction's end-expiratory pressure and contractile integral."""
    reasons = {"ues_mmhg": rest.why_no_ues, "egj_mmhg": rest.why_no_sleeve}
    reasons["egj_ci"] = rest.why_no_sleeve or (None if has_profile else NO_PROFILE)
    unmeasured = {name: reason for name, reason in reasons.items() if reason}
    if excerpt is None:
        return Resting(unmeasured=unmeasured)
    values, (top_cm, bottom_cm) = {}, excerpt.depths_cm[[0, -1]].tolist()
    if rest.ues_cm:
        values["ues_mmhg"] = float(excerpt.mmhg[:, excerpt.between(*rest.ues_cm)].max(axis=1).mean())
    if sleeve := rest.sleeve:
        top_cm, bottom_cm = rest.les_upper_cm, sleeve.box.bottom_cm
        pressure = _sleeve_trace(excerpt, sleeve, sleeve.box.top_cm, bottom_cm)
        # The junction's pressure is in its lower half while the patient breathes out.
        values["egj_mmhg"] = float(median(np.sort(pressure)[: len(pressure) // 2]))
        if has_profile:
            stomach = excerpt.mmhg[:, excerpt.between(sleeve.gastric.top_cm, sleeve.gastric.bottom_cm)]
            above = excerpt.mmhg - gastric_trace(stomach)[:, None]
            values["egj_ci"] = egj_contractile_integral(above, excerpt.depths_cm, top_cm, bottom_cm)
    box = Box.rounded(excerpt.start_s, excerpt.time_s(len(excerpt.mmhg)), top_cm, bottom_cm)
    return Resting(box=box, unmeasured=unmeasured, **{name: round(value, 1) for name, value in values.items()})
