"""What other patients, catheters and amplifiers might do to a signal, beyond what the simulator models."""

import numpy as np
from scipy.ndimage import gaussian_filter1d

from manometry.coarse import Coarse
from manometry.model import Floats
from manometry.simulation.chance import Chance


def distorted(coarse: Coarse, onsets_s: Floats, chance: Chance) -> tuple[Coarse, Floats]:
    mmhg, depths_cm = coarse.mmhg, coarse.depths_cm
    if chance.odds(0.4):
        slower = chance.spread(0.8, 1.4)
        rows = ((np.arange(int(len(mmhg) * slower)) + 0.5) / slower - 0.5).clip(0, len(mmhg) - 1.001)
        before, share = rows.astype(int), (rows % 1).astype(np.float32)[:, None]
        mmhg, onsets_s = mmhg[before] * (1 - share) + mmhg[before + 1] * share, onsets_s * slower
    if chance.odds(0.15):
        mmhg = gaussian_filter1d(mmhg, chance.between(0.7, 2), axis=0)
    if chance.odds(0.25):
        mmhg = mmhg * np.exp(chance.numpy.normal(0, chance.between(0.05, 0.35), len(depths_cm)))
    if chance.odds(0.3):
        rumble = chance.numpy.standard_normal(mmhg.shape, np.float32)
        rumble = gaussian_filter1d(rumble, (chance.spread(1.5, 12)), axis=0, truncate=2.5)
        mmhg = mmhg + rumble / rumble.std() * chance.spread(0.4, 2.5) * np.exp(
            chance.numpy.normal(0, 0.5, len(depths_cm))
        )
    if len(depths_cm) > 30 and chance.odds(0.08):
        kept = np.linspace(0, len(depths_cm) - 1, chance.count(12, 30)).round().astype(int)
        mmhg, depths_cm = mmhg[:, kept], depths_cm[kept]
    if chance.odds(0.08):
        depths_cm = depths_cm * chance.between(0.6, 1)
    elif depths_cm[-1] < 25 and chance.odds(0.4):
        depths_cm = depths_cm * chance.between(1, 3)
    return Coarse(mmhg.astype(np.float32), depths_cm), onsets_s
