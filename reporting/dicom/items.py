"""SR content items."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache

from pydicom.charset import convert_encodings, default_encoding
from pydicom.dataelem import DataElement, RawDataElement
from pydicom.dataset import Dataset
from pydicom.filebase import DicomBytesIO
from pydicom.filewriter import write_sequence
from pydicom.tag import Tag
from pydicom.valuerep import format_number_as_ds

from dicom_bridge.objects import codes
from dicom_bridge.objects.codes import Code
from manometry.messages import say, translate
from manometry.model.identity import SourceInstance, SourcePart
from manometry.model.results.analysis import Source
from reporting.dicom.objects import reference

CONTAINS, MODIFIES, OBSERVED, PROPERTY = "CONTAINS", "HAS CONCEPT MOD", "HAS OBS CONTEXT", "HAS PROPERTIES"
_MAX_POSITIONS = 16_000
"""Explicit VR holds 65,534 bytes of them in one attribute."""


def as_written(dataset: Dataset) -> Dataset:
    """Tell pydicom that the encoded parts of a dataset need no recoding. Our objects are all Explicit VR and UTF-8."""
    own = dataset.get("SpecificCharacterSet")
    dataset.set_original_encoding(False, True, convert_encodings(own) if own else default_encoding)
    return dataset


@cache
def _coded(keyword: str, code: Code) -> RawDataElement:
    """Two thirds of an SR's attributes are the same few codes, so each is encoded once."""
    encoded = DicomBytesIO()
    encoded.is_little_endian, encoded.is_implicit_VR = True, False
    write_sequence(encoded, DataElement(keyword, "SQ", code.sequence()), ["UTF8"])
    return RawDataElement(Tag(keyword), "SQ", encoded.tell(), encoded.getvalue(), 0, False, True)


@cache
def _defined_term(keyword: str, term: str) -> RawDataElement:
    padded = term.encode() + b" " * (len(term) % 2)
    return RawDataElement(Tag(keyword), "CS", len(padded), padded, 0, False, True)


def _put_code(item: Dataset, keyword: str, code: Code) -> None:
    element = _coded(keyword, code)
    item[element.tag] = element


def _item(value_type: str, name: Code | None, relationship: str, children: Iterable[Dataset] = ()) -> Dataset:
    terms = _defined_term("RelationshipType", relationship), _defined_term("ValueType", value_type)
    item = as_written(Dataset({term.tag: term for term in terms}))
    if name:
        _put_code(item, "ConceptNameCodeSequence", name)
    if children := list(children):
        item.ContentSequence = children
    return item


def container(name: Code, children: Iterable[Dataset]) -> Dataset:
    item = _item("CONTAINER", name, CONTAINS, children)
    item.ContinuityOfContent = "SEPARATE"
    return item


def text(name: Code, value: str, relationship: str = CONTAINS, children: Iterable[Dataset] = ()) -> Dataset:
    item = _item("TEXT", name, relationship, children)
    item.TextValue = re.sub(r"[\x00-\x1f\x7f]", " ", translate(value)).strip() or say("report-not-given")
    return item


def texts(name: Code, values: Iterable[str | None]) -> list[Dataset]:
    return [text(name, value) for value in values if value]


def code(name: Code, value: Code, relationship: str = CONTAINS) -> Dataset:
    item = _item("CODE", name, relationship)
    _put_code(item, "ConceptCodeSequence", value)
    return item


def uid(name: Code, value: str) -> Dataset:
    item = _item("UIDREF", name, OBSERVED)
    item.UID = value
    return item


def person(name: Code, value: str) -> Dataset:
    item = _item("PNAME", name, OBSERVED)
    item.PersonName = value
    return item


def num(name: Code, value: float | None, unit: Code, *, why: str = "", children: Iterable[Dataset] = ()) -> Dataset:
    """What was not measured has no value, a qualifier that says so and, when it is known, the reason."""
    if value is None:
        item = _item("NUM", name, CONTAINS, [text(codes.COMMENT, why, PROPERTY)] if why else ())
        item.MeasuredValueSequence = []
        _put_code(item, "NumericValueQualifierCodeSequence", codes.MEASUREMENT_FAILURE)
        return item
    measured = as_written(Dataset())
    _put_code(measured, "MeasurementUnitsCodeSequence", unit)
    measured.NumericValue = written = format_number_as_ds(float(value)).removesuffix(".0")
    if float(written) != value:
        measured.FloatingPointValue = float(value)
    item = _item("NUM", name, CONTAINS, children)
    item.MeasuredValueSequence = [measured]
    return item


def normal_range(low: float | None, high: float | None, unit: Code, source: str | None) -> list[Dataset]:
    """The children of a number, after TID 312."""
    limits = [
        num(name, limit, unit)
        for name, limit in ((codes.NORMAL_LOW, low), (codes.NORMAL_HIGH, high))
        if limit is not None
    ]
    children = [*limits, *texts(codes.NORMAL_SOURCE, [source])]
    for child in children:
        child.RelationshipType = PROPERTY
    return children


def image(capture: Dataset) -> Dataset:
    item = _item("IMAGE", codes.ILLUSTRATION, CONTAINS)
    item.ReferencedSOPSequence = [reference(capture.SOPClassUID, capture.SOPInstanceUID)]
    return item


def instance(value_type: str, source: SourceInstance) -> Dataset:
    item = _item(value_type, None, CONTAINS)
    item.ReferencedSOPSequence = [reference(source.sop_class_uid, source.sop_instance_uid)]
    return item


def moments(source: Source, times_s: Sequence[float]) -> Iterator[Dataset]:
    """Times as sample positions, counted from 1, in each waveform instance that holds any of them."""
    samples = [round(at_s * source.rate_hz) for at_s in times_s]
    for part in source.parts:
        positions = [n - part.first_sample + 1 for n in samples if 0 <= n - part.first_sample < part.sample_count]
        for first in range(0, len(positions), _MAX_POSITIONS):
            item = _item("TCOORD", codes.SOURCE_OF_MEASUREMENT, "INFERRED FROM", [_waveform(part)])
            item.ReferencedSamplePositions = some = positions[first : first + _MAX_POSITIONS]
            item.TemporalRangeType = "MULTIPOINT" if len(some) > 1 else "POINT"
            yield item


def _waveform(part: SourcePart) -> Dataset:
    item = _item("WAVEFORM", None, "SELECTED FROM")
    item.ReferencedSOPSequence = [reference(part.sop_class_uid, part.sop_instance_uid)]
    item.ReferencedSOPSequence[0].ReferencedWaveformChannels = [part.group, 0]
    return item
