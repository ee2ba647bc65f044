"""One swallow's measurements with its type, its flags, and a reason for each value that is missing."""

from bisect import bisect_left
from collections.abc import Iterator
from typing import Any

import numpy as np

from manometry.annotate.located import LocatedSignal
from manometry.annotate.usual import USUAL
from manometry.interpret.close_calls import MARGIN, close_calls, shifted_dci
from manometry.interpret.flags import (
    EARLY_IN_RUN,
    GASTRIC_PRESSURIZATION,
    MAY_BE_BOLUS,
    POSSIBLE_SPASM,
    SIMULTANEOUS,
    STANDING,
)
from manometry.measure.contraction import MeasuredContraction
from manometry.measure.definitions import distal_latency
from manometry.measure.landmarks import NO_UES
from manometry.measure.sphincters import (
    gastric_pressure,
    irp,
    irp_box,
    irp_in_place,
    irps_in_hernia,
    ues_residual_pressure,
)
from manometry.messages import Message
from manometry.messages.phrases import joined, term
from manometry.model import limits
from manometry.model.annotations import Contraction, Sleeve, SwallowMark
from manometry.model.base import Mask
from manometry.model.results.measurements import Exclusion, Swallow
from manometry.signal.excerpt import cut
from manometry.signal.runs import runs_by_sensor

_NO_CONTRACTION = Message("unmeasured-no-contraction")
_PROLONGED_S = 2 * limits.IRP_WINDOW_S
_SMALLEST_DRAWN_GAP_S = 0.3
"""Excluded areas that lie closer together are drawn as one."""


def measure_swallow(located: LocatedSignal, mark: SwallowMark, contraction: Contraction | None) -> Swallow:
    values = _SwallowValues(located, mark)
    values.add_ues()
    if mark.inhibited:
        values.known["type"] = "inhibited"
        values.withhold(Message("unmeasured-inhibited"), "dl_s", "break_cm", "ibp", "irp")
        if contraction:
            values.add_dci(MeasuredContraction.of(values.excerpt, contraction))
        else:
            values.withhold(Message("unmeasured-inhibited"), "dci")
    if mark.why_no_contraction:
        values.withhold(mark.why_no_contraction, "type", "dci", "dl_s", "break_cm", "ibp", "pressurization")
    if contraction and not mark.inhibited:
        values.add_contraction(measured := MeasuredContraction.of(values.excerpt, contraction))
        values.flag_contraction(measured)
    if mark.why_no_sleeve:
        values.withhold(mark.why_no_sleeve, "irp")
    if mark.sleeve:
        values.add_relaxation(mark.sleeve)
    doubts = {
        "next": mark.nearly_inhibited,
        "owner": mark.owner_in_doubt,
        "end": mark.ends_early and not mark.inhibited,
    }
    for doubt in filter(doubts.get, doubts) if values.known.get("type") else ():
        values.close_call(Message(f"flag-close-{doubt}"))
    values.add_edits()
    return Swallow(unmeasured=values.unmeasured, flags=tuple(values.flags), **values.known)


class _SwallowValues:
    """Collects the fields of a Swallow."""

    def __init__(self, located: LocatedSignal, mark: SwallowMark) -> None:
        self.located, self.mark, self.zones = located, mark, located.anatomy.zones_at(mark.placed_s)
        self.excerpt = cut(located.signal.recording, mark.excerpt)
        taken_over = ("id", "number", "confidence", "onset_s", "isolated", "repeated", "pressurization", "edited")
        self.known: dict[str, Any] = {name: getattr(mark, name) for name in taken_over}
        self.unmeasured: dict[str, Message] = {}
        self.flags: list[Message] = []

    def withhold(self, reason: Message, *names: str) -> None:
        for name in names:
            self.known.pop(name, None)
            self.unmeasured.setdefault(name, reason)

    def close_call(self, flag: Message) -> None:
        self.known["close_call"] = True
        self.flags.append(flag)

    def add_ues(self) -> None:
        if not (opening := self.mark.ues):
            reason = NO_UES if self.zones.landmarks.ues_cm is None else Message("unmeasured-ues-no-fall")
            self.withhold(reason, "ues_residual_mmhg", "ues_relaxation_s")
            self.flags += [] if "onset_s" in self.mark.edited else [Message("flag-timed-from-pharynx")]
            return
        self.known["ues_residual_mmhg"] = round(ues_residual_pressure(self.excerpt, opening), 1)
        if opening.shuts_s is None:
            self.withhold(Message("unmeasured-ues-stays-open"), "ues_relaxation_s")
        else:
            self.known["ues_relaxation_s"] = round(opening.shuts_s - opening.opens_s, 2)

    def add_dci(self, measured: MeasuredContraction) -> None:
        self.known |= {"dci": round(measured.dcis[-1]), "dci_plain": round(measured.dcis[0])}
        self.known |= {"dci_box": measured.annotation.box.drawn(), "exclusions": tuple(_exclusions(measured))}

    def add_contraction(self, measured: MeasuredContraction) -> None:
        box, point, dci = measured.annotation.box, measured.annotation.deceleration, round(measured.dcis[-1])
        break_cm, break_top_cm = (round(length_cm, 1) for length_cm in measured.largest_break())
        self.add_dci(measured)
        self.known["doubted_dcis"] = () if box.set_by == "person" else tuple(map(round, self._doubted_dcis(measured)))
        if self.zones.landmarks.ues_cm is None:
            self.withhold(NO_UES, "dl_s")
        elif point and (dci >= limits.FAILED_DCI or point.set_by == "person"):
            self.known |= {"dl_s": round(distal_latency(self.mark.onset_s, point.at_s), 1), "cdp_cm": point.depth_cm}
            self.flags += [] if point.has_bend else [Message("flag-no-knee")]
        else:
            self.withhold(_NO_CONTRACTION if dci < limits.FAILED_DCI else Message("unmeasured-front-stops"), "dl_s")
        # After another swallow, a sound wave may come early. It still travels, which a spasm does not.
        classed_dl_s = None if self.mark.repeated and not measured.annotation.simultaneous else self.known.get("dl_s")
        self.known["type"] = limits.swallow_type(dci, classed_dl_s, break_cm)
        for flag in close_calls(measured, dci, self.known["exclusions"], classed_dl_s, break_cm):
            self.close_call(flag)
        if (self.mark.type or self.known["type"]) == "premature":
            self.known["spastic_cm"] = measured.distal_segment_cm()

        # A swallow that is nearly weak keeps its break, for the reader who calls it so.
        if shifted_dci(dci, 1) < limits.FAILED_DCI:
            self.withhold(_NO_CONTRACTION, "break_cm", "peak_mmhg", "duration_s")
        else:
            peak_mmhg, duration_s = measured.distal_peak()
            self.known |= {"break_cm": break_cm, "break_top_cm": break_top_cm}
            self.known |= {"peak_mmhg": round(peak_mmhg), "duration_s": np.round(duration_s, 1)}
        if dci >= limits.FAILED_DCI and (bolus_mmhg := measured.intrabolus_mmhg) is not None:
            self.known["ibp"] = round(bolus_mmhg, 1)
        else:
            self.withhold(Message("unmeasured-no-plateau"), "ibp")

    def _doubted_dcis(self, measured: MeasuredContraction) -> Iterator[float]:
        """The DCI if a trapped column is a contraction after all, and if the pharynx's reading is an offset."""
        if trapped := sum(each.dci for each in self.known["exclusions"] if each.name == "trapped_column"):
            yield measured.dcis[-1] + trapped
        offset_mmhg, mmhg = self.zones.pharynx_mmhg, measured.stages[-1]
        if abs(offset_mmhg) >= USUAL.noise_mmhg and self.located.valid_range.low_mmhg <= 0:
            yield measured.dci_of(np.where(mmhg == limits.CONTRACTION_MMHG, mmhg, mmhg - offset_mmhg))

    def flag_contraction(self, measured: MeasuredContraction) -> None:
        kind, dci, dl_s = self.known["type"], self.known["dci"], self.known.get("dl_s")
        contraction, onset_s, end_s = measured.annotation, self.mark.onset_s, self.known["dci_box"].end_s
        if dl_s is not None and dl_s < limits.PREMATURE_DL_S and kind != "premature":
            self.flags.append(EARLY_IN_RUN if self.mark.repeated and not contraction.simultaneous else POSSIBLE_SPASM)
        if kind == "premature" and contraction.timely_crest:
            self.close_call(MAY_BE_BOLUS)
        if kind == "premature" and dci > limits.HYPERCONTRACTILE_DCI:
            self.flags.append(Message("flag-also-hypercontractile"))
        if kind != "premature" and contraction.simultaneous and dci >= limits.WEAK_DCI:
            self.flags.append(SIMULTANEOUS)
        if kind == "weak" and not contraction.travels:
            self.flags.append(STANDING)
        if dci >= limits.FAILED_DCI and end_s - onset_s > _PROLONGED_S:
            self.flags.append(Message("flag-prolonged"))
        glitches_s = self.located.signal.repairs.glitches_s
        if bisect_left(glitches_s, onset_s) < bisect_left(glitches_s, max(end_s, onset_s + limits.IRP_WINDOW_S)):
            self.flags.append(Message("flag-glitch"))
        if contraction.peak_off_scale:
            self.withhold(Message("unmeasured-off-scale"), "peak_mmhg")
        if contraction.dci_off_scale:
            self.known["dci_is_lower_bound"] = True
            self.flags.append(Message("flag-dci-lower-bound"))
        if with_les := measured.dci_with_les:
            self.known["dci_with_les"] = round(with_les)

    def add_relaxation(self, sleeve: Sleeve) -> None:
        mmhg, gastric_mmhg = irp(self.excerpt, sleeve), gastric_pressure(self.excerpt, sleeve.gastric)
        if reason := self.located.valid_range.why_no_irp(mmhg, gastric_mmhg):
            self.withhold(reason, "irp")
            return
        irp_les, irp_crural = irps_in_hernia(self.excerpt, sleeve)
        self.known |= {"irp": mmhg, "irp_box": irp_box(sleeve), "gastric_mmhg": round(gastric_mmhg, 1)}
        self.known |= {"irp_les": irp_les, "irp_crural": irp_crural, "irp_uncertainty": sleeve.uncertainty_mmhg}
        if sleeve.lifted_les and (plain_mmhg := irp_in_place(self.excerpt, sleeve)) != mmhg:
            self.known["irp_plain"] = plain_mmhg
            if mmhg - plain_mmhg >= MARGIN.irp_mmhg:
                self.flags.append(Message("flag-irp-follows-les", mmhg=plain_mmhg))
        if mmhg < 0:
            self.flags.append(Message("flag-negative-irp"))
        if sleeve.stomach_pressurized:
            self.flags.append(GASTRIC_PRESSURIZATION)
        elif sleeve.hernia_pressurized and irp_les is not None and self.known.get("pressurization") == "none":
            self.known["pressurization"] = "egj"

    def add_edits(self) -> None:
        mark, measured = self.mark, self.known.get("type")
        if mark.panesophageal not in (None, self.known.get("pressurization") == "panesophageal"):
            self.known["pressurization"] = "panesophageal" if mark.panesophageal else "none"
            self.unmeasured.pop("pressurization", None)
        if mark.type:
            # A person has settled the doubts about its type.
            doubts = (EARLY_IN_RUN, POSSIBLE_SPASM)
            self.flags = [flag for flag in self.flags if not flag.code.startswith("flag-close") and flag not in doubts]
            differs = measured and measured != mark.type
            self.flags.insert(
                0, Message("flag-retyped", kind=term(str(measured))) if differs else Message("flag-typed")
            )
            self.known |= {"type": mark.type, "close_call": False}
            self.unmeasured.pop("type", None)
        if others := [Message(f"edited-{name.replace('_', '-')}") for name in mark.edited if name != "type"]:
            self.flags.insert(0, joined("and", others))


def _exclusions(measured: MeasuredContraction) -> Iterator[Exclusion]:
    """Those that take anything from the DCI. Their sizes add up to the difference from the plain DCI."""
    before = round(measured.dcis[0])
    for (name, mask), stage, dci in zip(measured.masks.items(), measured.stages, measured.dcis[1:], strict=False):
        if round(dci) < before:
            taken = mask & (stage[:, : mask.shape[1]] > limits.CONTRACTION_MMHG)
            yield Exclusion(name=name, dci=before - round(dci), areas=tuple(_rectangles(measured, taken)))
            before = round(dci)


def _rectangles(measured: MeasuredContraction, mask: Mask) -> list[Any]:
    """The part of a mask that lies in the DCI's box, as rectangles to draw."""
    excerpt, box, body_cm = measured.excerpt, measured.annotation.box, measured.body_cm
    first, stop = (max(excerpt.row(at_s) - measured.rows.start, 0) for at_s in (box.start_s, box.end_s))
    extent = measured.annotation.extent
    edges_cm = np.concatenate([[extent.top_cm], (body_cm[1:] + body_cm[:-1]) / 2, [extent.bottom_cm]])
    edges_cm = np.minimum(np.maximum(edges_cm, box.top_cm), box.bottom_cm).round(1).tolist()
    sensors, rows = runs_by_sensor(mask[first:stop])
    starts_s, ends_s = excerpt.stamps_s(measured.rows.start + first + rows.T).round(2)
    parted = np.ones(len(sensors) + 1, np.bool_)
    parted[1:-1] = (sensors[1:] != sensors[:-1]) | (starts_s[1:] - ends_s[:-1] > _SMALLEST_DRAWN_GAP_S)
    drawn = starts_s[parted[:-1]].tolist(), ends_s[parted[1:]].tolist(), sensors[parted[1:]].tolist()
    return [
        (start_s, end_s, edges_cm[sensor], edges_cm[sensor + 1])
        for start_s, end_s, sensor in zip(*drawn, strict=True)
        if edges_cm[sensor] < edges_cm[sensor + 1]
    ]
