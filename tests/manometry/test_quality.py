import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from manometry.annotate.quality.repairs import check_signal, without_drift
from manometry.model.annotations import Repairs
from manometry.model.context import Stretch
from manometry.model.recording import Recording
from manometry.model.samples import ArraySamples
from manometry.signal.coarse import coarsen, median, quantiles
from manometry.simulation import Conditions, simulate_day, simulate_study


@pytest.fixture(scope="module")
def study():
    return simulate_study(3, Conditions(rate_hz=20, untidiness=0.5))


@pytest.fixture(scope="module")
def clean(study):
    return study.recording.read(0, study.recording.sample_count)


def checked(mmhg, rate_hz, excluded=()):
    recording = Recording(ArraySamples(mmhg.astype(np.float32)), rate_hz)
    return check_signal(recording, coarsen(recording), Repairs(), excluded)


def planned(mmhg, excluded=()):
    signal = checked(mmhg, 20, excluded).signal
    return signal.repairs, signal.recording


def zeroed(mmhg, onsets_s, rate_hz=20):
    """After drift and offsets are taken out."""
    signal = without_drift(checked(mmhg, rate_hz), onsets_s, ())
    return signal.repairs, signal.recording


def test_a_clean_recording_is_left_alone(study, clean):
    repair, repaired = zeroed(clean, study.onsets_s)
    assert (repair.faults, repair.excluded) == ((), ())
    assert np.array_equal(repaired.read(0, len(clean)), clean)


@pytest.mark.parametrize(
    ("fault", "spoil"),
    [
        ("dead", lambda trace: 7),
        ("dead", lambda trace: 12 + 0.05 * trace),
        ("saturated", lambda trace: 400),
        ("noisy", lambda trace: trace + np.random.default_rng(0).normal(0, 25, len(trace))),
        ("missing", lambda trace: np.nan),
    ],
)
def test_a_faulty_sensor_is_named_and_replaced_from_its_neighbours(clean, fault, spoil):
    mmhg = clean.copy()
    mmhg[6000:, 17] = spoil(mmhg[6000:, 17])
    repair, repaired = planned(mmhg)
    [found] = repair.faults
    assert (found.sensor, found.fault, found.end_s) == (18, fault, len(clean) / 20)
    assert 240 <= found.start_s <= 300
    np.testing.assert_allclose(repaired.read(6000, 7000)[:, 17], clean[6000:7000, [16, 18]].mean(axis=1), atol=1e-3)


def test_a_gap_is_excluded_and_a_short_hole_is_bridged(clean):
    mmhg = clean.copy()
    mmhg[2000:2400] = mmhg[5000:5004] = mmhg[7000, 30] = np.nan
    repair, repaired = planned(mmhg)
    assert [(stretch.start_s, stretch.end_s) for stretch in repair.excluded] == [(100, 120)]
    assert np.isnan(repaired.read(2000, 2400)).all() and np.isfinite(repaired.read(2400, 9000)).all()


def test_a_frozen_signal_and_a_stretch_excluded_by_hand_are_blanked(clean):
    mmhg = clean.copy()
    mmhg[4000:5200] = mmhg[4000]
    repair, repaired = planned(mmhg, [Stretch(start_s=500, end_s=510, reason="retching")])
    assert [stretch.reason for stretch in repair.excluded] == ["the signal stands still", "retching"]
    assert np.isnan(repaired.read(4000, 5200)).all() and np.isnan(repaired.read(10000, 10200)).all()


def test_readings_in_air_after_removal_zero_each_sensor(study, clean):
    random = np.random.default_rng(1)
    offsets = random.normal(13, 5, 36).astype(np.float32)
    air = random.normal(0, 0.5, (400, 36)).astype(np.float32)
    repair, repaired = zeroed(np.concatenate([clean, air]) + offsets, study.onsets_s)
    assert repair.excluded[-1].reason == "the catheter is outside the patient"
    np.testing.assert_allclose(repaired.read(0, 9000), clean[:9000], atol=0.2)


def test_creep_is_taken_out_within_its_uncertainty_and_les_tone_is_not():
    day = simulate_day(5, 3, Conditions("achalasia_1", rate_hz=10, untidiness=0.5))
    true = day.recording.read(0, day.recording.sample_count)
    creep = np.linspace(0, 3, len(true))[:, None] * np.random.default_rng(2).uniform(1, 5, 36)
    repair, repaired = zeroed(true + creep, day.onsets_s, 10)
    left_mmhg = np.abs(repaired.read(len(true) - 600, len(true)) - true[-600:]).mean(axis=0)[10:]
    assert np.median(left_mmhg) < 1.5 and (left_mmhg < 2 + repair.drift.uncertainty.mmhg()[-1, 10:]).all()
    assert not zeroed(true, day.onsets_s, 10)[0].offsets


@pytest.mark.parametrize(("off_mmhg", "named"), [(-60, True), (60, True), (-12, False), (12, False)])
def test_only_a_sensor_that_is_plainly_off_is_set_to_its_neighbours(study, clean, off_mmhg, named):
    repair, repaired = zeroed(clean + off_mmhg * (np.arange(36) == 14), study.onsets_s)
    assert [(fault.sensor, fault.fault) for fault in repair.faults] == [(15, "offset")] * named
    left_mmhg = (repaired.read(0, len(clean)) - clean)[:, 14].mean()
    assert left_mmhg == pytest.approx(0 if named else off_mmhg, abs=2)


def test_a_ues_on_one_sensor_is_no_offset_however_long_the_patient_does_not_swallow(study, clean):
    mmhg = clean.copy()
    mmhg[:, 3:6] = clean[:, [12]] + np.random.default_rng(0).normal(0, 1, (len(clean), 3)) + [0, 55, 0]
    assert [(fault.sensor, fault.fault) for fault in zeroed(mmhg, study.onsets_s)[0].faults] == [(5, "offset")]
    for onset_s in (30, 90, 150):
        mmhg[onset_s * 20 :][:16, 4] -= 55
    assert not zeroed(mmhg, study.onsets_s)[0].faults


@pytest.mark.parametrize("noise_mmhg", [0, 0.7])
def test_time_in_air_or_as_zeros_is_excluded_however_long(clean, noise_mmhg):
    air = np.random.default_rng(0).normal(0, noise_mmhg, (16 * 60 * 20, 36)).astype(np.float32)
    [stretch] = planned(np.concatenate([clean, air]))[0].excluded
    assert (stretch.start_s, stretch.end_s) == pytest.approx((len(clean) / 20, (len(clean) + len(air)) / 20), abs=11)


@given(st.sampled_from([10, 20, 25, 29.97, 50, 64, 100]), st.integers(0, 99))
def test_the_coarse_signal_keeps_time_at_any_rate(rate_hz, seed):
    count = round(rate_hz * 310) + seed
    ramp = np.repeat(np.arange(count, dtype=np.float32)[:, None] / rate_hz, 4, axis=1)
    rows = coarsen(Recording(ArraySamples(ramp), rate_hz)).mmhg[:, 0]
    assert len(rows) == int(count / rate_hz * 10 + 1e-6)
    np.testing.assert_allclose(rows, np.arange(len(rows)) / 10 + 0.025, atol=0.051)


@given(st.lists(st.floats(-99, 99, width=32) | st.just(float("nan")), min_size=1, max_size=30))
def test_order_statistics_pass_over_missing_values(values):
    array, known = np.array(values, np.float32), sorted(value for value in values if value == value)
    if known:
        assert quantiles(array, (0, 1)).tolist() == [known[0], known[-1]]
        assert median(array) in (known[len(known) // 2], known[(len(known) - 1) // 2])
    else:
        assert np.isnan(median(array))


def test_a_longer_hole_in_one_sensor_is_filled_and_listed_and_its_other_values_are_kept(clean):
    mmhg = clean.copy()
    mmhg[2500:2560, 17] = np.nan
    repair, repaired = planned(mmhg)
    assert [(fault.sensor, fault.fault, fault.start_s, fault.end_s) for fault in repair.faults] == [
        (18, "missing", 120, 180)
    ]
    assert np.isfinite(repaired.read(2400, 3600)).all() and np.array_equal(repaired.read(2560, 3600), clean[2560:3600])
