"""The channels of a multiplex group: what each one measures, and its samples in mmHg or kOhm."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np
from pydicom.dataset import Dataset

from dicom_bridge.objects.identity import text_of
from dicom_bridge.waveform.file import StoredGroup
from manometry.messages import Message
from manometry.model.base import Pressure
from manometry.model.errors import Refusal
from manometry.model.samples import FileLayout

Quantity = Literal["pressure", "impedance", "other"]

_MMHG_PER_PA = 1 / 133.322387415
_MMHG_PER_UNIT = {
    "mmhg": 1.0,
    "torr": 1.0,
    "cmhg": 10.0,
    "pa": _MMHG_PER_PA,
    "hpa": 100 * _MMHG_PER_PA,
    "kpa": 1000 * _MMHG_PER_PA,
    "mbar": 100 * _MMHG_PER_PA,
    "bar": 100_000 * _MMHG_PER_PA,
    "mmh2o": 9.80665 * _MMHG_PER_PA,
    "cmh2o": 98.0665 * _MMHG_PER_PA,
    "psi": 6894.757 * _MMHG_PER_PA,
}
_KOHM_PER_UNIT = {"ohm": 0.001, "kohm": 1.0}
_DTYPES = {"SB": "i1", "UB": "u1", "SS": "<i2", "US": "<u2", "SL": "<i4", "UL": "<u4", "SV": "<i8", "UV": "<u8"}


@dataclass(frozen=True)
class Channel:
    """A value is raw * gain + baseline."""

    column: int
    label: str
    source: str
    quantity: Quantity
    unit: str
    gain: float
    baseline: float
    status: frozenset[str]


@dataclass(frozen=True)
class MultiplexGroup:
    """Some channels of one multiplex group."""

    path: Path
    number: int
    stored: StoredGroup
    rate_hz: float
    sample_count: int
    offset_s: float
    """From the instance's acquisition time."""
    derived: bool
    channels: tuple[Channel, ...]


def read_group(path: Path, number: int, stored: StoredGroup) -> MultiplexGroup:
    item = stored.attributes
    channels = tuple(_read_channel(column, entry) for column, entry in enumerate(item.ChannelDefinitionSequence))
    if len(channels) != item.NumberOfWaveformChannels:
        raise Refusal(Message("waveform-channels-undefined", count=len(channels), of=item.NumberOfWaveformChannels))
    offset_s = _number(item, "MultiplexGroupTimeOffset", 0) / 1000
    derived = text_of(item, "WaveformOriginality") == "DERIVED"
    rate_hz, count = _number(item, "SamplingFrequency", 0), int(item.NumberOfWaveformSamples)
    return MultiplexGroup(path, number, stored, rate_hz, count, offset_s, derived, channels)


def _number(item: Dataset, keyword: str, default: float) -> float:
    value = float(text_of(item, keyword) or default)
    if not math.isfinite(value):
        raise Refusal(Message("waveform-not-a-number", attribute=keyword))
    return value


def code_text(item: Dataset, sequence: str, keyword: str = "CodeMeaning") -> str:
    return text_of(item[sequence].value[0], keyword) if item.get(sequence) else ""


def _read_channel(column: int, item: Dataset) -> Channel:
    names = [code_text(item, "ChannelSensitivityUnitsSequence", keyword) for keyword in ("CodeValue", "CodeMeaning")]
    units = [re.sub(r"[\[\] ]", "", name).lower() for name in names]
    source, label = code_text(item, "ChannelSourceSequence"), text_of(item, "ChannelLabel")
    gain = _number(item, "ChannelSensitivity", 0) * _number(item, "ChannelSensitivityCorrectionFactor", 1)
    quantity: Quantity = "other"
    factor = 0.0
    if gain and (factor := next(filter(None, map(_KOHM_PER_UNIT.get, units)), 0.0)):
        quantity = "impedance"
    elif gain and "impedan" not in f"{source} {label}".lower():
        factor = next(filter(None, map(_MMHG_PER_UNIT.get, units)), 0.0)
        quantity = "pressure" if factor else "other"
    status = frozenset(text_of(item, "ChannelStatus").split("\\"))
    baseline = _number(item, "ChannelBaseline", 0) * factor
    return Channel(column, label, source, quantity, names[0] if gain else "", gain * factor, baseline, status)


class GroupSamples:
    """A group's chosen channels. The file is opened for each read, since a day may come in a thousand files."""

    def __init__(self, group: MultiplexGroup) -> None:
        item, channels = group.stored.attributes, group.channels
        interpretation = text_of(item, "WaveformSampleInterpretation")
        if interpretation not in _DTYPES:
            raise Refusal(Message("waveform-not-integers", coding=repr(interpretation)))
        dtype = np.dtype(_DTYPES[interpretation])
        if dtype.itemsize * 8 != item.WaveformBitsAllocated:
            raise Refusal(Message("waveform-bits", coding=interpretation))
        stored_shape = group.sample_count, int(item.NumberOfWaveformChannels)
        needed, held = math.prod(stored_shape) * dtype.itemsize, group.stored.length_bytes
        if not needed <= held <= needed + 1:
            raise Refusal(Message("waveform-length", count=group.sample_count, needed=needed, held=held))
        padding = item.get("WaveformPaddingValue")
        self._path, self.shape = group.path, (group.sample_count, len(channels))
        self._columns = [channel.column for channel in channels]
        # Dividing by 100 gives the float that "123.45" parses to; multiplying by 0.01 may give its neighbour.
        divisor, (scale, baseline) = np.ones(stored_shape[1]), np.zeros((2, stored_shape[1]))
        divisor[self._columns] = [_whole_inverse(channel.gain) for channel in channels]
        scale[self._columns] = [np.nan if is_void(channel) else channel.gain for channel in channels]
        baseline[self._columns] = [channel.baseline for channel in channels]
        self._layout = FileLayout(
            stored_shape,
            dtype,
            offset_bytes=group.stored.offset_bytes,
            scale=scale * divisor,
            baseline=baseline * divisor,
            divisor=divisor,
            padding=int(np.frombuffer(padding, dtype, 1)[0]) if padding else None,
        )

    def read(self, start: int, stop: int) -> Pressure:
        offset, length = self._layout.place_of(start, stop)
        with self._path.open("rb") as file:
            file.seek(offset)
            if len(data := file.read(length)) != length:
                raise Refusal(Message("recording-truncated"))
        values = self._layout.decode(data)
        return values if self.shape == self._layout.shape else values.take(self._columns, axis=1)


def is_void(channel: Channel) -> bool:
    return bool(channel.status & {"DISCONNECTED", "INVALID"})


def _whole_inverse(gain: float) -> int:
    inverse = round(1 / gain) if 1e-6 <= gain <= 1 else 1
    return inverse if math.isclose(inverse * gain, 1) else 1


class SideBySide:
    """Groups that start together, as one table. One that ends early is missing from there on."""

    def __init__(self, groups: Sequence[MultiplexGroup]) -> None:
        self._parts = [GroupSamples(group) for group in groups]
        self.shape = max(part.shape[0] for part in self._parts), sum(part.shape[1] for part in self._parts)

    def read(self, start: int, stop: int) -> Pressure:
        if len(self._parts) == 1:
            return self._parts[0].read(start, stop)
        values = np.full((stop - start, self.shape[1]), np.nan, np.float32)
        column = 0
        for part in self._parts:
            count, width = part.shape
            if start < count:
                values[: min(stop, count) - start, column : column + width] = part.read(start, min(stop, count))
            column += width
        return values
