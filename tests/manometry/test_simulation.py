from collections import Counter
from statistics import median

import numpy as np
import pytest

from manometry.simulation import PATTERNS, Conditions, simulate_day, simulate_study


def samples(simulation):
    return simulation.recording.read(0, simulation.recording.sample_count)


def test_a_seed_gives_the_same_recording_and_another_seed_another_patient():
    first, again, other = (simulate_day(seed, 0.05) for seed in (1, 1, 2))
    assert np.array_equal(samples(first), samples(again))
    assert first.patient != other.patient


@pytest.mark.parametrize("pattern", PATTERNS)
def test_a_study_truly_has_its_pattern(pattern):
    supine = [s for s in simulate_study(7, Conditions(pattern)).swallows if (s.step, s.position) == ("wet", "supine")]
    types, irp = Counter(swallow.type for swallow in supine), median(swallow.irp for swallow in supine)
    assert len(supine) == 10
    assert (irp >= 15) == pattern.startswith(("achalasia", "egj"))
    assert (types["premature"] >= 2) == (pattern in ("achalasia_3", "distal_spasm"))
    assert (types["hypercontractile"] >= 2) == (pattern == "hypercontractile")
    assert (types["failed"] == 10) == (pattern in ("achalasia_1", "achalasia_2", "absent_contractility"))
    assert (sum(swallow.panesophageal for swallow in supine) >= 2) == (pattern == "achalasia_2")


def test_a_day_has_meals_sleep_and_the_rare_swallows_asked_for():
    day = simulate_day(4, 24, rare=5)

    def per_hour(kind):
        periods = [period for period in day.diary.periods if period.kind == kind]
        count = sum(((day.onsets_s >= p.start_s) & (day.onsets_s < p.end_s)).sum() for p in periods)
        return 3600 * count / sum(period.end_s - period.start_s for period in periods)

    assert 700 < len(day.onsets_s) < 1700
    assert per_hour("sleep") < 15 and per_hour("meal") > 150
    assert sum(swallow.type in ("premature", "hypercontractile") for swallow in day.swallows) == 5
    assert {kind for _, kind in day.events} == {"secondary_peristalsis", "transient_les_relaxation"}


def test_swallows_inside_a_gap_are_not_in_the_truth():
    simulation = simulate_day(3, 0.5, Conditions(rate_hz=20, faults=("gaps",)), crowding=8)
    missing = np.isnan(samples(simulation)[:, 0])
    assert missing.any() and not missing[((simulation.onsets_s + 0.4) * 20).astype(int)].any()
