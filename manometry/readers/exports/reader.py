"""Read a text export into a Recording whose samples lie in an unlinked temporary file."""

import math
import re
import tempfile
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import IO, TYPE_CHECKING

import numpy as np

from manometry.messages import Message
from manometry.model.base import Pressure
from manometry.model.errors import Refusal
from manometry.model.identity import Identity
from manometry.model.recording import MAX_RATE_HZ, Marker, Recording, check_limits
from manometry.model.samples import FileLayout, FileSamples
from manometry.readers.exports.columns import Columns, find_columns
from manometry.readers.exports.layout import TableLayout, find_layout, split
from manometry.readers.exports.source import ExportText, open_source
from manometry.readers.exports.timeline import CHUNK_ROWS, Grid, Stamps, count_grid, time_grid
from manometry.readers.exports.vendors import Vendor, find_vendor
from manometry.readers.tables import in_file, parse_number, quoted

if TYPE_CHECKING:
    from manometry.readers.exports.rows import SampleBlock

MAX_MARKERS = 50_000
PEAKS_MISSING = Message("export-peaks-missing")

_ANNOTATION = re.compile(r'[\s";,|]*(-?\d+(?:[.,]\d+)?)"?(?:[\s;,|]+(.*))?', re.DOTALL)
_GARBLED = re.compile(r"[\xa1-\xff]{3}|[\xa1-\xbf][\xa1-\xff]|[\xc0-\xff][\xa1-\xaf]")
"""Another code page that was read as Windows-1252 gives runs of accented letters and signs that no word has."""


def read_export(path: Path, *, rate_hz: float | None = None, code_page: str | None = None) -> Recording:
    """`rate_hz` is for a table that has neither times nor a rate of its own. One that contradicts them is refused.

    `code_page` is the site's encoding, for a file that is neither UTF-8 nor UTF-16.
    """
    with in_file(path), open_source(path, code_page) as source, ExitStack() as files:
        if rate_hz is not None:
            check_limits(rate_hz, 0, 0)
        return _read(source, rate_hz, files)


def check_same_rate(own_hz: float, given_hz: float | None) -> None:
    if given_hz is not None and not math.isclose(own_hz, given_hz, rel_tol=0.002):
        raise Refusal(Message("export-rate-contradicted", own_hz=own_hz, given_hz=given_hz))


class _Spool:
    """Rows of float32 on their way to a FileSamples."""

    def __init__(self, width: int, files: ExitStack) -> None:
        self._width, self._files, self.count = width, files, 0
        self._file = self._new_file()

    def _new_file(self) -> IO[bytes]:
        return self._files.enter_context(tempfile.TemporaryFile())

    def append(self, values: Pressure) -> None:
        self._file.write(values.data)
        self.count += len(values)

    def spread(self, grid: Grid, stamps: Stamps) -> None:
        """Move the rows to their places, with NaN between."""
        packed, self._file, self.count = self._file, self._new_file(), 0
        packed.seek(0)
        for slots in grid.slots(stamps):
            rows = np.frombuffer(packed.read(len(slots) * self._width * 4), np.float32).reshape(len(slots), -1)
            while self.count <= slots[-1]:
                block = np.full((min(CHUNK_ROWS, slots[-1] + 1 - self.count), self._width), np.nan, np.float32)
                first, last = np.searchsorted(slots, [self.count, self.count + len(block)])
                block[slots[first:last] - self.count] = rows[first:last]
                self.append(block)
        packed.close()

    def samples(self, scale: float | list[float]) -> FileSamples:
        return FileSamples(self._file, FileLayout((self.count, self._width), np.float32, scale=scale))


class _Table:
    """What the blocks of an export add up to. Stamps are seconds, or sample numbers of `stamp_s` each."""

    def __init__(self, columns: Columns, vendor: Vendor, stamp_s: float, stamps: Stamps, files: ExitStack) -> None:
        self._columns, self._stamp_s, self.stamps = columns, stamp_s, stamps
        self.pressure = _Spool(len(columns.pressure), files)
        self.impedance = _Spool(len(columns.impedance), files) if columns.impedance else None
        self.marks: list[tuple[float, str]] = []
        self.unmet_peaks = dict(enumerate(vendor.peaks))
        self._last_mark = (-2, "")

    def add(self, block: "SampleBlock") -> None:
        start, values = self.stamps.count, block.pressure
        stamps = np.arange(start, start + len(values), 1.0) if block.stamps is None else block.stamps
        stamps = stamps * (self._columns.seconds_per_unit or 1)
        self.stamps.append(stamps)
        _check_span((self.stamps.last - self.stamps.first) * self._stamp_s)
        check_limits(MAX_RATE_HZ, self.stamps.count, values.shape[1])
        values[np.isinf(values)] = np.nan
        self.pressure.append(values)
        if self.impedance:
            self.impedance.append(block.impedance)
        for sensor, peak in list(self.unmet_peaks.items()):
            if (values[:, sensor] > peak - 1).any():
                del self.unmet_peaks[sensor]
        for row, text in block.marks:
            # A button that is held down marks every sample.
            if self._last_mark != (start + row - 1, text):
                self.marks.append((stamps[row], _marker_text(text)))
            self._last_mark = (start + row, text)
        _check_marker_count(len(self.marks))

    def put_on_grid(self, stated_hz: float | None, notes: list[Message]) -> float:
        """Returns the rate."""
        if not self.stamps.count:
            raise Refusal(Message("export-no-rows"))
        grid = time_grid(self.stamps, stated_hz) if self._columns.seconds_per_unit else count_grid(self.stamps)
        rate_hz = round(1 / (grid.period * self._stamp_s), 9)
        check_limits(rate_hz, grid.size, len(self._columns.pressure))
        if missing := grid.size - self.stamps.count:
            for spool in filter(None, (self.pressure, self.impedance)):
                spool.spread(grid, self.stamps)
            notes.append(Message("export-gaps", count=grid.gaps, seconds=round(missing / rate_hz, 2)))
        return rate_hz


def _read(source: ExportText, given_hz: float | None, files: ExitStack) -> Recording:
    from manometry.readers.exports.rows import Rows

    layout = find_layout(source.head())
    columns = find_columns(layout)
    vendor = find_vendor(layout, columns)
    columns = replace(
        columns,
        pressure=tuple(columns.pressure[sensor] for sensor in vendor.sensors),
        to_mmhg=tuple(columns.to_mmhg[sensor] for sensor in vendor.sensors),
        impedance=tuple(columns.impedance[each] for each in vendor.segments) if vendor.segments else columns.impedance,
    )
    stated_hz = vendor.rate_hz or given_hz
    if stated_hz:
        check_same_rate(stated_hz, given_hz)
    elif not columns.seconds_per_unit:
        raise Refusal(Message("export-rate-missing"))
    stamp_s = 1 / stated_hz if stated_hz and not columns.seconds_per_unit else 1
    check_limits(stated_hz or 1, 0, len(columns.pressure))
    _check_span(_last_stamp(source, layout, columns) * (columns.seconds_per_unit or stamp_s))

    rows, notes = Rows(source, layout, columns), list(columns.notes)
    with tempfile.TemporaryFile() as stamp_file:
        table = _Table(columns, vendor, stamp_s, Stamps(stamp_file), files)
        for block in rows:
            table.add(block)
        rate_hz = table.put_on_grid(stated_hz, notes)
    check_same_rate(rate_hz, given_hz)
    cautions = [PEAKS_MISSING] if table.unmet_peaks else []
    if vendor.ends_in_annotations and not rows.annotated:
        cautions.append(Message("export-annotations-missing"))

    _check_marker_count(len(table.marks) + len(rows.annotations))
    marks = table.marks + _annotations(rows.annotations, layout, columns.seconds_per_unit or 1 / stamp_s, notes)
    marks_s = [((stamp - table.stamps.first) * stamp_s, text) for stamp, text in marks]
    markers = _markers(marks_s, table.pressure.count / rate_hz, notes)
    recording = Recording(
        samples=table.pressure.samples(list(columns.to_mmhg)),
        rate_hz=rate_hz,
        catheter=vendor.catheter,
        order_known=vendor.order_known,
        system=vendor.system,
        markers=markers,
        identity=Identity(patient_name=vendor.patient_name),
        format_name=vendor.format_name,
        notes=(*notes, *cautions),
        cautions=tuple(cautions),
        impedance_kohm=table.impedance.samples(columns.to_kohm) if table.impedance else None,
        stated_segments_cm=vendor.segments_cm,
    )
    files.pop_all()
    return recording


def _last_stamp(source: ExportText, layout: TableLayout, columns: Columns) -> float:
    """The span of the clock column by the file's last rows, so that a file past the limit is not read to its end."""
    if columns.clock is None or not (firsts := layout.numbers(columns.clock)):
        return 0
    rows = [cells for line in source.tail()[:-1] if len(cells := split(line, layout.separator)) == layout.width]
    lasts = [stamp for cells in rows[-20:] if (stamp := parse_number(cells[columns.clock])) is not None]
    return min(lasts, default=firsts[0]) - firsts[0]


def _check_span(span_s: float) -> None:
    check_limits(1, int(min(max(span_s, 0), 1e9)), 0)


def _check_marker_count(count: int) -> None:
    if count > MAX_MARKERS:
        raise Refusal(Message("export-too-many-markers", limit=MAX_MARKERS))


def _marker_text(cell: str) -> str:
    """Laborie writes a code and then, in some exports, the text. A code alone is kept as it is."""
    code = parse_number(cell)
    return f"{code:g}" if code is not None else re.sub(r"^\d{2,3} +(?!(?i:ml|cc|cm)\b)", "", " ".join(cell.split()))


def _annotations(
    lines: list[str], layout: TableLayout, to_stamp: float, notes: list[Message]
) -> list[tuple[float, str]]:
    marks, unread = [], []
    for line in lines:
        if layout.separator == "," and not layout.decimal_comma:
            line = line.lstrip(", ").replace(",", "\t", 1)
        if match := _ANNOTATION.fullmatch(line):
            text = (match[2] or "").strip().rstrip(layout.separator + " \t")
            text = text[1:-1].replace('""', '"') if len(text) > 1 and text[0] == text[-1] == '"' else text
            marks.append((float(match[1][:30].replace(",", ".")) * to_stamp, " ".join(text.split())))
        else:
            unread.append(line.strip())
    if unread:
        notes.append(Message("export-annotations-untimed", count=len(unread), text=quoted(unread[0])))
    return marks


def _markers(marks: list[tuple[float, str]], duration_s: float, notes: list[Message]) -> tuple[Marker, ...]:
    inside = [(round(at_s, 4), text) for at_s, text in marks if 0 <= round(at_s, 4) <= duration_s]
    if len(inside) < len(marks):
        notes.append(Message("export-markers-outside", count=len(marks) - len(inside)))
    if garbled := next((text for _, text in inside if _GARBLED.search(text)), None):
        notes.append(Message("export-markers-garbled", text=quoted(garbled)))
    return tuple(Marker(at_s=at_s, text=text) for at_s, text in sorted(inside, key=lambda mark: mark[0]))
