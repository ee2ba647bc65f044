"""A plot read from a picture, and the recording that it stands for once its scales are known."""

from dataclasses import dataclass

import numpy as np
from scipy.ndimage import minimum_filter1d, uniform_filter1d

from manometry.catheters import Catheter
from manometry.colour_scales import JET
from manometry.errors import Refusal
from manometry.pictures.locate import NO_PLOT, locate
from manometry.pictures.mend import Plane, beyond_mending, mend
from manometry.pictures.palette import TOP_LEVEL, Bytes, Palette
from manometry.pictures.profile import Frame, PictureProfile, Scales
from manometry.recording import Recording
from manometry.samples import ArraySamples

RATE_HZ = 20
LEAST_PX_PER_S, LEAST_PX_PER_CM = 6, 4
_LARGEST_PX = 2000
_FAINTEST_BAND = 0.025
"""Of the colour scale: about 5 mmHg."""
_BAND_OVER_UNREST = 3.6
"""Random heat maps stay below this, and simulated patients above it."""
_USUAL_SECONDS, _USUAL_CM = 60, 36
_LONGEST_MENDED_S, _TALLEST_MENDED_CM = 1.5, 3
_BAND_CM = 0.12
"""A depth's pressure is the median of the rows this near to it."""


@dataclass(frozen=True, eq=False)
class Plot:
    frame: Frame
    palette: Palette
    scales: Scales | None
    share: Plane
    """By (depth, time), from 0 at the colour scale's low end to 1 at its high end. It fills the frame."""
    miss: Bytes
    """How far each pixel's colour lies from the scale."""
    mended_share: float

    @property
    def range_mmhg(self) -> tuple[float, float]:
        """Without scales this is only what is usual for these colours: enough for an estimate, and for no number."""
        ends = self.scales or self.palette.known or JET
        return ends.low_mmhg, ends.high_mmhg


def read_plot(rgb: Bytes, profile: PictureProfile) -> Plot:
    frame, palette = locate(rgb, profile)
    pixels = rgb[frame.cells]
    for axis, size in enumerate((frame.height, frame.width)):
        if size > _LARGEST_PX:
            pixels = pixels.take(((np.arange(_LARGEST_PX) + 0.5) * size / _LARGEST_PX).astype(int), axis)
    height, width = pixels.shape[:2]
    px_per_cm, px_per_s = height / (profile.length_cm or _USUAL_CM), width / (profile.seconds or _USUAL_SECONDS)
    level, miss, mended_share = mend(pixels, palette, px_per_cm, px_per_s)
    if mended_share > 0.4:
        raise Refusal(f"{NO_PLOT} that can be read: {mended_share:.0%} of it is noise, or not in its scale's colours")
    share = level / np.float32(TOP_LEVEL)
    if reason := _why_not_manometry(share):
        raise Refusal(f"{NO_PLOT}: {reason}")
    if profile.scales and (px_per_s < LEAST_PX_PER_S or px_per_cm < LEAST_PX_PER_CM):
        raise Refusal(
            f"the plot has {px_per_s:.1f} pixels a second and {px_per_cm:.1f} a centimetre, and measuring needs "
            f"{LEAST_PX_PER_S} and {LEAST_PX_PER_CM}; save a larger picture, or one of a shorter stretch"
        )
    return Plot(frame, palette, profile.scales, share, miss, mended_share)


def _why_not_manometry(share: Plane) -> str | None:
    """Pressure rests on a floor, and the sphincters stand above it as bands along time."""
    sample = share[:: len(share) // 150 + 1, :: share.shape[1] // 300 + 1]
    if np.quantile(np.ptp(sample, axis=1), 0.9) < 0.025:
        return "nothing in it changes from left to right"
    if np.quantile(sample, 0.15) > 0.35:
        return "it does not rest near the low end of its colour scale"
    # A band stands above what lies a little higher and lower, or above the one side that is in view.
    reach = len(sample) // 10 + 1
    smooth = uniform_filter1d(sample, 3, axis=0)
    padded = np.pad(smooth, ((reach, reach), (0, 0)))
    sides = (minimum_filter1d(padded, reach, axis=0, origin=origin) for origin in ((reach - 1) // 2, -(reach // 2)))
    ridge = smooth - np.maximum(*sides)[reach:-reach]
    for edge in (slice(reach), slice(-reach, None)):
        ridge[edge] = np.minimum(ridge, smooth - np.median(smooth, axis=0))[edge]
    unrest = np.median(np.abs(smooth - np.median(smooth, axis=1, keepdims=True)))
    if np.quantile(ridge, 0.4, axis=1).max() < max(_FAINTEST_BAND, _BAND_OVER_UNREST * unrest):
        return "it shows no sphincter as a band along time"
    return None


def to_recording(plot: Plot) -> Recording:
    """About a sensor to the centimetre. What a large label or window hid is missing, not guessed."""
    scales = plot.scales
    assert scales
    height, width = plot.share.shape
    depths_cm = np.linspace(0, scales.length_cm, round(scales.length_cm) + 1).round(2)
    px_per_cm, px_per_s = height / scales.length_cm, width / scales.seconds
    reach = max(round(_BAND_CM * px_per_cm), 1)
    rows = ((depths_cm * px_per_cm).astype(int)[:, None] + np.arange(-reach, reach + 1)).clip(0, height - 1)
    traces = np.median(plot.share[rows], axis=1)
    largest_px = round(_TALLEST_MENDED_CM * px_per_cm) | 1, round(_LONGEST_MENDED_S * px_per_s) | 1
    hidden = beyond_mending(plot.miss, largest_px)[rows[:, reach]]

    traces = uniform_filter1d(traces, int(px_per_s / RATE_HZ) | 1, mode="nearest")
    traces[hidden] = np.nan
    places = np.arange(round(scales.seconds * RATE_HZ)) / RATE_HZ * px_per_s - 0.5
    share = np.array([np.interp(places, np.arange(width), trace) for trace in traces]).T
    mmhg = (scales.low_mmhg + share * (scales.high_mmhg - scales.low_mmhg)).round(1).astype(np.float32)
    return Recording(
        ArraySamples(mmhg),
        RATE_HZ,
        Catheter(name="picture", kind="unknown", depths_cm=tuple(depths_cm.tolist())),
        order_known=False,
        format_name="Picture of a pressure plot",
        range_mmhg=(scales.low_mmhg, scales.high_mmhg),
    )
