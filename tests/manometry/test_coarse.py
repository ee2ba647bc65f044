"""The one pass over a recording gives its means at 10 Hz and its digest."""

import hashlib
from unittest.mock import patch

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from manometry.model.recording import Recording, digest_of
from manometry.model.samples import ArraySamples
from manometry.signal.coarse import coarsen


class Counted:
    def __init__(self, values):
        self.shape, self.rows_read, self._source = values.shape, [], ArraySamples(values)

    def read(self, start, stop):
        self.rows_read.append(stop - start)
        return self._source.read(start, stop)


@given(st.sampled_from([10, 15, 25, 25.6, 33.3, 50, 128]), st.integers(130, 30_000), st.booleans())
def test_at_any_rate_and_length_and_with_a_glitch(rate_hz, count, glitch):
    values = np.random.default_rng(count).normal(20, 10, (count, 4)).astype(np.float32)
    values[count // 2, 0] = 32767 if glitch else 20
    coarse = coarsen(recording := Recording(ArraySamples(values), rate_hz))
    assert digest_of(recording.samples) == hashlib.sha256(values.tobytes()).hexdigest()
    width = round(rate_hz / 10)
    starts = np.rint(np.arange(len(coarse.mmhg)) * (rate_hz / 10)).astype(int).clip(max=count - width)
    np.testing.assert_allclose(coarse.mmhg[:, 1], values[starts[:, None] + np.arange(width), 1].mean(axis=1), atol=1e-3)
    assert coarse.mmhg.max() < 100


def test_each_sample_is_read_once():
    recording = Recording(samples := Counted(np.zeros((20_003, 4), np.float32)), 50)
    assert len(coarsen(recording).mmhg) == 4000 and recording.digest
    assert sum(samples.rows_read) == 20_003


@given(st.sampled_from([10, 33.3, 50]), st.lists(st.tuples(st.integers(0, 590), st.integers(1, 40)), max_size=4))
def test_a_glitch_is_counted_and_bridged_alike_wherever_the_chunks_end(rate_hz, glitches):
    values = np.random.default_rng(0).normal(20, 10, (700, 4)).astype(np.float32)
    values[301:303, 1] = np.nan
    for start, length in glitches:
        values[start : start + length, 0] = 32767
    whole = coarsen(Recording(ArraySamples(values), rate_hz))
    with patch("manometry.signal.coarse.CHUNK_SAMPLES", 30):
        chunked = coarsen(Recording(ArraySamples(values), rate_hz))
    assert chunked.glitches_s == whole.glitches_s and bool(whole.glitches_s) == bool(glitches)
    np.testing.assert_allclose(chunked.mmhg, whole.mmhg, atol=1e-4)
