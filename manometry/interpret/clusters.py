"""What a report says and shows of each cluster: its counts, its median picture and its clearest members."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from manometry.cores import on_all_cores
from manometry.interpret.summary import describe_clusters
from manometry.interpret.tally import tally
from manometry.interpret.windows import AFTER_S, BEFORE_S
from manometry.model.annotations import SwallowGroup
from manometry.model.base import Pressure
from manometry.model.results.analysis import Analysis, Cluster
from manometry.model.results.measurements import Swallow
from manometry.model.results.window import Window
from manometry.signal.coarse import COARSE_HZ, Coarse

MOST_IN_MEDIAN = 51
"""Ours: spread evenly over the day. More members do not change the picture."""
STRAIN_MMHG = 8
"""Ours: a rise of the chest and the stomach together. A breath moves them in opposite ways."""
_MOST_TRIED = 40


def clusters(groups: Sequence[SwallowGroup], swallows: Sequence[Swallow]) -> Iterator[Cluster]:
    """Count and describe each cluster. `with_pictures` adds what is drawn of it."""
    by_id = {swallow.id: swallow for swallow in swallows}
    tallies = [tally([by_id[name] for name in group.members]) for group in groups]
    descriptions = describe_clusters(list(zip(tallies, groups, strict=True)))
    for number, (group, counts, words) in enumerate(zip(groups, tallies, descriptions, strict=True), 1):
        yield Cluster(id=number, main=group.main, description=words, typical_s=(), outlying_s=(), **dict(counts))


def with_pictures(analysis: Analysis, groups: Sequence[SwallowGroup], coarse: Coarse) -> list[Cluster]:
    by_id = {swallow.id: swallow for swallow in analysis.swallows}

    def pictured(place: int) -> Cluster:
        cluster, members = analysis.clusters[place], [by_id[name] for name in groups[place].members]
        typical, outlying = _examples(members, 2 if cluster.main else 1, analysis, coarse)
        pictures = {
            "median": _median_picture(members, analysis, coarse),
            "typical_s": tuple(swallow.onset_s for swallow in typical),
            "outlying_s": tuple(swallow.onset_s for swallow in outlying),
        }
        return cluster.model_copy(update=pictures)

    return on_all_cores(pictured, range(len(groups)))


def _around(swallow: Swallow, coarse: Coarse) -> Pressure:
    """Return the pressure around an onset. Beyond the recording's ends, it is missing."""
    rows = round(swallow.onset_s * COARSE_HZ) + np.arange(-BEFORE_S * COARSE_HZ, AFTER_S * COARSE_HZ)
    mmhg = coarse.mmhg.take(rows, axis=0, mode="clip")
    mmhg[(rows < 0) | (rows >= len(coarse.mmhg))] = np.nan
    return mmhg


def _median_picture(members: Sequence[Swallow], analysis: Analysis, coarse: Coarse) -> Window:
    """Each member is first moved to where the catheter usually lay."""
    by_time = sorted(members, key=lambda swallow: swallow.onset_s)
    usual_cm, depths_cm, pictures = analysis.typical_landmarks.les_cm, coarse.depths_cm, []
    for place in np.linspace(0, len(by_time) - 1, min(len(by_time), MOST_IN_MEDIAN)).round().astype(int):
        own_cm = analysis.landmarks_at(by_time[place].onset_s).les_cm
        shift_cm = 0 if usual_cm is None or own_cm is None else own_cm - usual_cm
        sensors = np.interp(depths_cm + shift_cm, depths_cm, np.arange(len(depths_cm))).round().astype(int)
        pictures.append(_around(by_time[place], coarse)[:, sensors])
    # Sorting puts missing values last, so the middle of those that are present can be picked. It beats nanmedian.
    ranked = np.sort(np.stack(pictures, axis=-1))
    present = np.isfinite(ranked).sum(axis=-1, keepdims=True)
    lower, upper = (
        np.take_along_axis(ranked, middle.clip(0), -1)[..., 0] for middle in ((present - 1) // 2, present // 2)
    )
    return Window.of((lower + upper) / 2, anchor_s=0, start_s=0.5 / COARSE_HZ - BEFORE_S, rate_hz=COARSE_HZ)


def _examples(
    members: Sequence[Swallow], count: int, analysis: Analysis, coarse: Coarse
) -> tuple[list[Swallow], list[Swallow]]:
    """Return clean swallows of the usual type: those nearest to the cluster's centre, and the one farthest from it."""

    def kind(swallow: Swallow) -> tuple[str | None, bool]:
        return swallow.type, swallow.pressurization == "panesophageal"

    usual = Counter(map(kind, members)).most_common(1)[0][0]
    alike = [swallow for swallow in members if kind(swallow) == usual]
    # Where there is a choice, no other swallow is in the picture, and the type is beyond doubt.
    for candidates in ([each for each in alike if each.isolated and not each.close_call], alike):
        clean = (each for each in candidates[:_MOST_TRIED] if _strain_mmhg(each, analysis, coarse) < STRAIN_MMHG)
        if typical := list(islice(clean, count)):
            farthest = [each for each in candidates[::-1][:_MOST_TRIED] if each not in typical]
            return typical, list(islice((s for s in farthest if _strain_mmhg(s, analysis, coarse) < STRAIN_MMHG), 1))
    return [min(alike[:_MOST_TRIED], key=lambda swallow: _strain_mmhg(swallow, analysis, coarse))], []


def _strain_mmhg(swallow: Swallow, analysis: Analysis, coarse: Coarse) -> float:
    """Return the highest rise that the stomach and most sensors share, as in a cough. A gap counts as endless."""
    mmhg = _around(swallow, coarse)
    if np.isnan(mmhg).all(axis=1).any():
        return np.inf
    rise = np.nan_to_num(mmhg - np.sort(mmhg, axis=0)[len(mmhg) // 4])
    gastric_cm = analysis.landmarks_at(swallow.onset_s).gastric_cm or coarse.depths_cm[-1]
    ranked, count = np.sort(rise, axis=1), rise.shape[1]
    shared = (ranked[:, (count - 1) // 2] + ranked[:, count // 2]) / 2
    return float(np.minimum(shared, rise[:, np.abs(coarse.depths_cm - gastric_cm).argmin()]).max())
