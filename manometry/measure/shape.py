"""What happens in the esophageal body, in a few numbers that do not depend on offsets or on where the catheter lies."""

from dataclasses import dataclass

import numpy as np

from manometry.measure.contraction import Contraction, largest_break

BANDS = 6


@dataclass(frozen=True)
class Shape:
    peaks_mmhg: tuple[float, ...]
    """Peak squeeze at six even steps from the UES to the LES."""
    vigour: float
    """mmHg·s·cm above 20 mmHg in the distal segment, on nominal depths when the catheter has no profile."""
    gap_cm: float
    arrival_s: float | None
    """When the front reaches the LES, if it does."""
    column_mmhg: float
    """The highest even pressure along the whole body."""
    free_s: float
    """Time until the next swallow."""


def shape_of(contraction: Contraction | None, arrival_s: float | None, free_s: float) -> Shape:
    if contraction is None:
        return Shape((0.0,) * BANDS, 0, 0, None, 0, free_s)
    layout = contraction.excerpt.layout
    steps_cm = layout.top_cm + (layout.bottom_cm - layout.top_cm) * (np.arange(BANDS) + 0.5) / BANDS
    return Shape(
        tuple(np.interp(steps_cm, layout.body_cm, contraction.peaks_mmhg).tolist()),
        contraction.dci,
        largest_break(layout.body_cm, contraction.peaks_mmhg, layout.top_cm, layout.bottom_cm)[0],
        arrival_s,
        float(contraction.column.level_mmhg.max(initial=0, where=contraction.column.whole)),
        free_s,
    )
