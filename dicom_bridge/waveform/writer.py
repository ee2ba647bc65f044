"""A Recording as a DICOM waveform. It is streamed, and the same recording always gives the same bytes."""

import json
import math
import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

import numpy as np
from pydicom.dataset import Dataset
from pydicom.filebase import DicomBytesIO
from pydicom.filewriter import write_dataset
from pydicom.valuerep import format_number_as_ds

from dicom_bridge.objects import codes
from dicom_bridge.objects.identity import new_instance, with_study
from dicom_bridge.objects.uids import CARDIAC_EP, MULTICHANNEL_RESPIRATORY, derived_uid
from dicom_bridge.waveform.file import (
    ITEM,
    ITEM_END,
    SEQUENCE_END,
    UNDEFINED_LENGTH,
    WAVEFORM_DATA,
    WAVEFORM_SEQUENCE,
    element_header,
)
from dicom_bridge.waveform.header import CODES_ELEMENT, NO_START, PRIVATE_CREATOR, PRIVATE_GROUP, SETUP_ELEMENT, Setup
from manometry.messages import Message
from manometry.model.base import Floats, Pressure
from manometry.model.errors import Refusal
from manometry.model.identity import SourcePart
from manometry.model.recording import Marker, Recording, digest_of, on_chunks, read_through
from manometry.model.samples import Samples

MAX_DECIMALS = 4
_MAX_ANNOTATION_BYTES = 1024
_SIDE_BY_SIDE = 64


@dataclass(frozen=True)
class _Coding:
    """Samples as integers: raw = (value - baseline) * steps, where steps is the count in one unit."""

    samples: Samples
    steps: int
    baselines: Floats
    dtype: np.dtype[np.signedinteger]
    coarsened: bool
    is_exact: bool

    @property
    def padding(self) -> int:
        return int(np.iinfo(self.dtype).min)


@dataclass(frozen=True)
class PlannedWaveform:
    """Its UIDs are known before it is written, so a report can be made meanwhile."""

    part: SourcePart
    _dataset: Dataset
    _groups: Sequence[tuple[Dataset, _Coding]]

    @property
    def is_exact(self) -> bool:
        return all(coding.is_exact for _, coding in self._groups)

    def write(self, path: Path) -> None:
        # Under another name until it is whole, so that nothing picks up half a file.
        partial = path.with_name(f".{path.name}.partial")
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with partial.open("wb") as file:
                self._dataset.save_as(file, enforce_file_format=True)
                file.write(element_header(WAVEFORM_SEQUENCE, UNDEFINED_LENGTH, b"SQ"))
                for item, coding in self._groups:
                    _write_group(file, item, coding)
                file.write(element_header(SEQUENCE_END, 0))
                file.flush()
                os.fsync(file.fileno())
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)


def write_waveform(recording: Recording, path: Path, *, cardiac_ep: bool = False) -> SourcePart:
    (planned := plan_waveform(recording, cardiac_ep=cardiac_ep)).write(path)
    return planned.part


def plan_waveform(recording: Recording, *, cardiac_ep: bool = False) -> PlannedWaveform:
    """Multi-channel Respiratory or, for archives that refuse it, Cardiac EP, which has 16-bit samples only.

    Values with up to four decimals read back exactly; any others are rounded to 0.01 mmHg or 0.001 kOhm.
    """
    pressure = _choose_coding(recording.samples, rounded_decimals=2, wide=not cardiac_ep)
    groups = [(_group(pressure, "PRESSURE", recording.rate_hz, _pressure_labels(recording)), pressure)]
    if recording.impedance_kohm:
        impedance = _choose_coding(recording.impedance_kohm, rounded_decimals=3, wide=not cardiac_ep)
        labels = [f"Z{number}" for number in range(1, recording.impedance_kohm.shape[1] + 1)]
        if recording.catheter and recording.order_known and (depths_cm := recording.segment_depths_cm) is not None:
            labels = [f"{label} {depth_cm:.4g}cm" for label, depth_cm in zip(labels, depths_cm, strict=True)]
        groups.append((_group(impedance, "IMPEDANCE", recording.rate_hz, labels), impedance))

    dataset = _attributes(recording, pressure, cardiac_ep=cardiac_ep)
    content = [dataset.to_json(), *(item.to_json() + digest_of(coding.samples) for item, coding in groups)]
    dataset.SOPInstanceUID = derived_uid("waveform", *content)
    dataset.SeriesInstanceUID = derived_uid("waveform series", *content)
    part = SourcePart(
        sop_class_uid=str(dataset.SOPClassUID),
        sop_instance_uid=str(dataset.SOPInstanceUID),
        series_uid=str(dataset.SeriesInstanceUID),
        sample_count=recording.sample_count,
    )
    return PlannedWaveform(part, dataset, groups)


def _has_decimals(chunk: Pressure, decimals: int) -> bool:
    rounded = chunk * 10**decimals
    np.rint(rounded, out=rounded)
    rounded /= 10**decimals
    return not ((rounded < chunk).any() or (rounded > chunk).any())


def _extent(chunk: Pressure) -> tuple[int, Pressure, Pressure]:
    """The decimals that it needs, and each sensor's lowest and highest value."""
    fitting = (n for n in range(MAX_DECIMALS + 1) if _has_decimals(chunk[:1], n) and _has_decimals(chunk, n))
    # numpy is slow along short rows, so many samples are first laid side by side.
    wide = chunk.reshape(-1, math.gcd(len(chunk), _SIDE_BY_SIDE) * chunk.shape[1])
    low, high = (pick.reduce(pick.reduce(wide).reshape(-1, chunk.shape[1])) for pick in (np.fmin, np.fmax))
    return next(fitting, MAX_DECIMALS + 1), low, high


def _choose_coding(samples: Samples, *, rounded_decimals: int, wide: bool) -> _Coding:
    """The smallest integers that lose nothing: 16 bits, around a baseline if need be, or else 32."""
    decimals, (low, high) = 0, np.zeros((2, samples.shape[1]))
    for needed, lowest, highest in read_through(lambda place, chunk: _extent(chunk), samples):
        decimals, low, high = max(decimals, needed), np.fmin(low, lowest), np.fmax(high, highest)
    is_exact = decimals <= MAX_DECIMALS
    steps = 10 ** (decimals if is_exact else rounded_decimals)
    peak = np.maximum(high, -low)
    if peak.max() * steps >= 2**31 - 256:
        raise Refusal(Message("waveform-value-impossible", value=f"{peak.max():g}"))
    baselines = np.where(peak * steps > 32767, np.rint((low + high) / 2), 0)
    reach = np.maximum(high - baselines, baselines - low).max()
    if reach * steps <= 32767:
        return _Coding(samples, steps, baselines, np.dtype("<i2"), False, is_exact)
    if wide:
        return _Coding(samples, steps, np.zeros_like(low), np.dtype("<i4"), False, is_exact)
    fitting = [count for count in (1000, 500, 200, 100, 50, 20, 10, 5, 2, 1) if reach * count <= 32767]
    if not fitting:
        raise Refusal(Message("waveform-value-too-large", value=f"{peak.max():g}"))
    return _Coding(samples, fitting[0], baselines, np.dtype("<i2"), True, False)


def _pressure_labels(recording: Recording) -> list[str]:
    if recording.catheter and recording.order_known:
        return [f"P{number} {depth:.4g}cm" for number, depth in enumerate(recording.catheter.depths_cm, 1)]
    return [f"P{number}" for number in range(1, recording.sensor_count + 1)]


def _attributes(recording: Recording, pressure: _Coding, *, cardiac_ep: bool) -> Dataset:
    identity = with_study(recording.identity, recording.digest, recording.start)
    dataset = new_instance(identity, CARDIAC_EP if cardiac_ep else MULTICHANNEL_RESPIRATORY, "", "")
    dataset.Modality = "EPS" if cardiac_ep else "RESP"
    dataset.SeriesNumber, dataset.SeriesDescription = 1, "Esophageal manometry"
    dataset.BodyPartExamined = "ESOPHAGUS"
    dataset.DeviceSerialNumber = "0"
    start = recording.start or NO_START
    dataset.AcquisitionDateTime = f"{start:%Y%m%d%H%M%S.%f%z}"
    dataset.ContentDate, dataset.ContentTime = f"{start:%Y%m%d}", f"{start:%H%M%S}"
    dataset.AcquisitionContextSequence = []
    if cardiac_ep:  # Its IOD asks for the Synchronization module.
        dataset.SynchronizationFrameOfReferenceUID = derived_uid("clock", recording.digest)
        dataset.SynchronizationTrigger, dataset.AcquisitionTimeSynchronized = "NO TRIGGER", "N"
    if recording.markers:
        dataset.WaveformAnnotationSequence = [_annotation(marker) for marker in recording.markers]
    if recording.impedance_kohm:
        codes.declare_private_scheme(dataset)
    rounding = [Message("waveform-rounded", step_mmhg=1 / pressure.steps)]
    setup = Setup(
        catheter=recording.catheter,
        system=recording.system,
        order_known=recording.order_known,
        format_name=recording.format_name,
        stated_segments_cm=recording.stated_segments_cm,
        notes=(*recording.notes, *(rounding if pressure.coarsened else ())),
    ).model_dump(mode="json")
    coded = {name: setup.pop(name) for name in list(setup) if name not in Setup.model_fields}
    block = dataset.private_block(PRIVATE_GROUP, PRIVATE_CREATOR, create=True)
    block.add_new(SETUP_ELEMENT, "UT", json.dumps(setup))  # ASCII, in any character set.
    block.add_new(CODES_ELEMENT, "UT", json.dumps(coded))
    return dataset


def _annotation(marker: Marker) -> Dataset:
    item = Dataset()
    text = re.sub(r"[\x00-\x09\x0b\x0e-\x1f]", " ", marker.text)
    item.UnformattedTextValue = text.encode()[:_MAX_ANNOTATION_BYTES].decode(errors="ignore").rstrip() or "Marker"
    item.ReferencedWaveformChannels = [1, 0]
    item.TemporalRangeType = "POINT"
    item.ReferencedTimeOffsets = format_number_as_ds(float(marker.at_s))
    return item


def _group(coding: _Coding, name: str, rate_hz: float, labels: Sequence[str]) -> Dataset:
    source, unit = (codes.ESOPHAGEAL_PRESSURE, codes.MMHG) if name == "PRESSURE" else (codes.IMPEDANCE, codes.KILOHM)
    bits = coding.dtype.itemsize * 8
    item = Dataset()
    item.MultiplexGroupLabel, item.WaveformOriginality = name, "ORIGINAL"
    item.NumberOfWaveformSamples, item.NumberOfWaveformChannels = coding.samples.shape
    item.SamplingFrequency = format_number_as_ds(float(rate_hz))
    item.WaveformBitsAllocated, item.WaveformSampleInterpretation = bits, "SS" if bits == 16 else "SL"
    item.add_new("WaveformPaddingValue", "OW", np.array(coding.padding, coding.dtype).tobytes())
    item.ChannelDefinitionSequence = []
    for label, baseline in zip(labels, coding.baselines, strict=True):
        channel = Dataset()
        channel.ChannelLabel, channel.ChannelSourceSequence = label, source.sequence()
        channel.ChannelSensitivity, channel.ChannelSensitivityUnitsSequence = f"{1 / coding.steps:g}", unit.sequence()
        channel.ChannelSensitivityCorrectionFactor, channel.ChannelBaseline = "1", str(int(baseline))
        channel.ChannelSampleSkew, channel.WaveformBitsStored = "0", bits
        item.ChannelDefinitionSequence.append(channel)
    return item


def _write_group(file: BinaryIO, item: Dataset, coding: _Coding) -> None:
    attributes = DicomBytesIO()
    attributes.is_little_endian, attributes.is_implicit_VR = True, False
    write_dataset(attributes, item)
    length_bytes = coding.samples.shape[0] * coding.samples.shape[1] * coding.dtype.itemsize
    file.write(element_header(ITEM, UNDEFINED_LENGTH) + attributes.getvalue())
    file.write(element_header(WAVEFORM_DATA, length_bytes, b"OW"))
    offsets = (coding.baselines * coding.steps).astype(np.float32)

    def coded(chunk: Pressure) -> memoryview:
        chunk *= coding.steps
        np.rint(chunk, out=chunk)
        chunk -= offsets
        np.copyto(chunk, coding.padding, where=np.isnan(chunk))
        return chunk.astype(coding.dtype, order="C").data

    file.writelines(on_chunks(coded, coding.samples))
    file.write(element_header(ITEM_END, 0))
