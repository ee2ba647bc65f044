"""Where a recording's samples live. They are read in stretches, so a day never sits in memory."""

import math
import mmap
import tempfile
import weakref
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import IO, Protocol

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from manometry.model.base import Pressure

_MOST_VALUES_IN_MEMORY = 8_000_000


class Samples(Protocol):
    @property
    def shape(self) -> tuple[int, int]:
        """(samples, sensors)"""

    def read(self, start: int, stop: int) -> Pressure:
        """A new array of rows start to stop, for 0 <= start <= stop <= samples."""


@dataclass(frozen=True, eq=False)
class ArraySamples:
    values: Pressure

    @property
    def shape(self) -> tuple[int, int]:
        return self.values.shape[0], self.values.shape[1]

    def read(self, start: int, stop: int) -> Pressure:
        return self.values[start:stop].astype(np.float32)


class FileLayout:
    """Interleaved samples in a file. Values are (raw * scale + baseline) / divisor."""

    def __init__(
        self,
        shape: tuple[int, int],
        dtype: DTypeLike,
        *,
        offset_bytes: int = 0,
        scale: ArrayLike = 1,
        baseline: ArrayLike = 0,
        divisor: ArrayLike = 1,
        padding: int | None = None,
    ) -> None:
        self.shape, self._dtype, self._offset_bytes, self._padding = shape, np.dtype(dtype), offset_bytes, padding
        self._steps: list[tuple[np.ufunc, Pressure]] = []
        for step, given, neutral in ((np.multiply, scale, 1), (np.add, baseline, 0), (np.divide, divisor, 1)):
            if ((each := np.asarray(given, np.float32).ravel()) != neutral).any():
                # numpy is several times faster with one number than with one for each sensor.
                self._steps.append((step, each[:1] if (each == each[0]).all() else each))

    def place_of(self, start: int, stop: int) -> tuple[int, int]:
        """Return where these rows begin in the file, and their length, in bytes."""
        row_bytes = self.shape[1] * self._dtype.itemsize
        return self._offset_bytes + start * row_bytes, (stop - start) * row_bytes

    def decode(self, data: bytes | memoryview) -> Pressure:
        raw = np.frombuffer(data, self._dtype).reshape(-1, self.shape[1])
        values = raw.astype(np.float32)
        for step, each in self._steps:
            step(values, each, out=values)
        if self._padding is not None and (padded := raw == self._padding).any():
            np.copyto(values, np.nan, where=padded)
        return values


class FileSamples:
    """In an open temporary file, which this object closes."""

    def __init__(self, file: IO[bytes], layout: FileLayout) -> None:
        self.shape, self._file, self._layout = layout.shape, file, layout
        file.flush()
        weakref.finalize(self, file.close)

    def read(self, start: int, stop: int) -> Pressure:
        """Threads and forks share the file's position, so the rows are mapped. A whole day would count as memory."""
        offset, length = self._layout.place_of(start, stop)
        if not length:
            return self._layout.decode(b"")
        skipped = offset % mmap.ALLOCATIONGRANULARITY
        mapped = mmap.mmap(self._file.fileno(), skipped + length, offset=offset - skipped, access=mmap.ACCESS_READ)
        return self._layout.decode(memoryview(mapped)[skipped:])


def stored_samples(blocks: Iterable[Pressure], shape: tuple[int, int]) -> Samples:
    """Keep a short recording in memory, and a long one in a temporary file."""
    if math.prod(shape) <= _MOST_VALUES_IN_MEMORY:
        return ArraySamples(np.concatenate([np.empty((0, shape[1]), np.float32), *blocks]))
    file = tempfile.TemporaryFile()  # noqa: SIM115 - FileSamples closes it
    file.writelines(block.tobytes() for block in blocks)
    return FileSamples(file, FileLayout(shape, np.float32))


@dataclass(frozen=True, eq=False)
class SelectedSensors:
    """Some of another source's sensors, in a given order."""

    source: Samples
    sensors: Sequence[int]

    @property
    def shape(self) -> tuple[int, int]:
        return self.source.shape[0], len(self.sensors)

    def read(self, start: int, stop: int) -> Pressure:
        return self.source.read(start, stop).take(self.sensors, axis=1)


@dataclass(frozen=True, eq=False)
class Resampled:
    """Another source on a grid of `count` rows, each of which takes the nearest sample. Past its end it is missing."""

    source: Samples
    source_rows_per_row: float
    count: int

    @property
    def shape(self) -> tuple[int, int]:
        return self.count, self.source.shape[1]

    def read(self, start: int, stop: int) -> Pressure:
        rows = (np.arange(start, stop) * self.source_rows_per_row + 0.5).astype(np.intp)
        rows = rows[rows < self.source.shape[0]]
        values = np.full((stop - start, self.shape[1]), np.nan, np.float32)
        if len(rows):
            values[: len(rows)] = self.source.read(int(rows[0]), int(rows[-1]) + 1)[rows - rows[0]]
        return values


@dataclass(frozen=True, eq=False)
class SelectedRows:
    """A stretch of another source, from row `first` up to row `stop`."""

    source: Samples
    first: int
    stop: int

    @property
    def shape(self) -> tuple[int, int]:
        return self.stop - self.first, self.source.shape[1]

    def read(self, start: int, stop: int) -> Pressure:
        return self.source.read(self.first + start, self.first + stop)
