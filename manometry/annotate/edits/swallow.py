"""The boxes, the point and the type that a person has set on one swallow. Each changes nothing but itself."""

from typing import Any

from manometry.annotate.activity import REACH_S
from manometry.annotate.located import LocatedExcerpt, LocatedSignal
from manometry.annotate.swallow.finder import FoundSwallow
from manometry.annotate.swallow.sleeve import place_sleeve, why_no_irp
from manometry.annotate.usual import USUAL
from manometry.measure.sphincters import NO_PROFILE
from manometry.messages import Message
from manometry.model.annotations import Contraction, Deceleration, PlacedBox, Span
from manometry.model.cells import Cells
from manometry.model.corrections import SwallowEdit
from manometry.model.errors import Refusal
from manometry.model.limits import IRP_LOWEST_S, IRP_WINDOW_S
from manometry.model.results.measurements import Box

_EDITABLE = ("type", "panesophageal", "onset_s", "dci_box", "irp_box", "deceleration", "kept", "bolus_transit")


def with_edit(located: LocatedSignal, found: FoundSwallow, edit: SwallowEdit) -> FoundSwallow:
    """Put what the person has set in the place of what the software found."""
    mark, contraction, zones = found.mark, found.contraction, located.anatomy.zones_at(found.mark.placed_s)
    excerpt = located.coarse(mark.onset_s - USUAL.breath_s, mark.onset_s + REACH_S, zones)
    _check(edit, excerpt, mark.onset_s)
    changes: dict[str, Any] = {"type": edit.type, "panesophageal": edit.panesophageal}
    changes["edited"] = tuple(name for name in _EDITABLE if getattr(edit, name) not in (None, ()))
    ends_s = [box.end_s + 1 for box in (edit.dci_box, edit.irp_box) if box]

    if edit.dci_box and mark.inhibited and located.has_profile and zones.landmarks.les_cm and zones.has_body:
        # A person's box says that this swallow has a wave of its own, so it is measured like any other.
        contraction = contraction or _bare_contraction(mark.id, excerpt, mark.onset_s, edit.dci_box)
        changes |= {"inhibited": False, "nearly_inhibited": False} | _sleeve(excerpt, mark.onset_s, None)
        ends_s.append(mark.onset_s + IRP_WINDOW_S + 1)
    if edit.irp_box:
        changes |= _sleeve(excerpt, mark.onset_s, edit.irp_box)
        ends_s.append(mark.onset_s + IRP_WINDOW_S + 1)
    elif "lifted_les" in edit.kept and mark.sleeve:
        changes["sleeve"] = mark.sleeve.model_copy(update={"lifted_les": Cells()})
    changes["excerpt"] = Span(start_s=mark.excerpt.start_s, end_s=max([mark.excerpt.end_s, *ends_s]))
    return FoundSwallow(mark.model_copy(update=changes), contraction and _edited(contraction, edit))


def _edited(contraction: Contraction, edit: SwallowEdit) -> Contraction:
    changes: dict[str, Any] = {"excluded": tuple(area for area in contraction.excluded if area.name not in edit.kept)}
    if "cough" in edit.kept:
        changes["cough"] = None
    if edit.dci_box:
        changes["box"] = PlacedBox(**dict(edit.dci_box), set_by="person")
    if point := edit.deceleration:
        changes["deceleration"] = Deceleration(at_s=point.at_s, depth_cm=round(point.depth_cm, 1), set_by="person")
    return contraction.model_copy(update=changes)


def _bare_contraction(owner: str, excerpt: LocatedExcerpt, onset_s: float, box: Box) -> Contraction:
    zones, end_s = excerpt.zones, max(box.end_s, onset_s + 1)
    return Contraction(
        owner=owner,
        extent=Box(start_s=onset_s, end_s=end_s, top_cm=zones.top_cm, bottom_cm=zones.bottom_cm),
        transition_cm=zones.transition_cm,
        box=PlacedBox(**dict(box)),
        crest_s=(None,) * len(zones.body_cm),
        set_by="person",
    )


def _sleeve(excerpt: LocatedExcerpt, onset_s: float, box: Box | None) -> dict[str, Any]:
    end_s = onset_s + IRP_WINDOW_S
    if reason := why_no_irp(excerpt, onset_s, end_s, box) or (None if excerpt.located.has_profile else NO_PROFILE):
        return {"sleeve": None, "why_no_sleeve": reason}
    own = {"box": box, "set_by": "person", "hernia_cm": None, "hernia_pressurized": False} if box else {}
    return {"sleeve": place_sleeve(excerpt, onset_s, end_s).model_copy(update=own), "why_no_sleeve": None}


def _check(edit: SwallowEdit, excerpt: LocatedExcerpt, onset_s: float) -> None:
    """Refuse a box or a point that cannot be measured."""
    depths_cm, point = excerpt.depths_cm, edit.deceleration
    for box in filter(None, (edit.dci_box, edit.irp_box)):
        in_time = excerpt.start_s <= box.start_s < box.end_s <= excerpt.time_s(len(excerpt.mmhg))
        in_depth = depths_cm[0] <= box.top_cm < box.bottom_cm <= depths_cm[-1]
        if not (in_time and in_depth and excerpt.recorded[excerpt.rows(box.start_s, box.end_s)].all()):
            before_s, after_s = USUAL.breath_s - 1, REACH_S - 1
            raise Refusal(Message("correction-bad-box", number=edit.number, before=before_s, after=after_s))
    if window := edit.irp_box:
        has_sensor = len(depths_cm[excerpt.between(window.top_cm, window.bottom_cm)])
        if not has_sensor or window.end_s - window.start_s < IRP_LOWEST_S:
            raise Refusal(Message("correction-small-irp-box", number=edit.number, seconds=IRP_LOWEST_S))
    if point and not (onset_s < point.at_s < onset_s + REACH_S and depths_cm[0] <= point.depth_cm <= depths_cm[-1]):
        raise Refusal(Message("correction-bad-point", number=edit.number))
