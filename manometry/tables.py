"""Small text files and tables as people save them: any usual encoding or separator, title rows, or a workbook."""

import csv
import io
import re
import unicodedata
import warnings
import zipfile
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, time, timedelta
from pathlib import Path

from charset_normalizer import from_bytes

from manometry.errors import Refusal

MAX_BYTES = 20_000_000
MAX_UNPACKED_BYTES = 200_000_000
MAX_ROWS, MAX_COLUMNS = 200_000, 256
SEPARATORS = "\t;|,"
ZIP_MAGIC, OLE_MAGIC = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"

_ENCODINGS = ["utf_16", "utf_8", "cp1252"]
"""In order of preference. UTF-16 needs its byte order mark."""
_NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d{1,2})?", re.ASCII)


@dataclass(frozen=True)
class Row:
    line: int
    cells: tuple[str, ...]
    """Trimmed. At least one is not empty."""
    sheet: int = 0

    def cell(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""


@dataclass(frozen=True)
class Record:
    line: int
    values: dict[str, str]
    """By the caller's column names. A column that the file lacks is empty."""


def encoding_of(data: bytes) -> str:
    matches = from_bytes(data, threshold=100, cp_isolation=_ENCODINGS, preemptive_behaviour=False)
    if not matches:
        raise Refusal("the file is not text in UTF-8, UTF-16 or Windows-1252; save it as UTF-8")
    return min((match.encoding for match in matches), key=_ENCODINGS.index)


def decode(data: bytes) -> str:
    return data.decode(encoding_of(data)).replace("\ufeff", "")


def fold(text: str) -> str:
    """For comparing words: lower case, no accents, and single spaces for everything but letters and digits."""
    bare = "".join(char for char in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(char))
    return " ".join(re.findall(r"[^\W_]+", bare))


def quoted(text: str) -> str:
    """Someone's text, short enough for a message."""
    return repr(text if len(text) <= 60 else text[:57] + "...")


def parse_number(text: str) -> float | None:
    """A finite number with a decimal point or a decimal comma."""
    text = text.strip().replace("\N{MINUS SIGN}", "-")
    return float(text.replace(",", ".")) if len(text) < 40 and _NUMBER.fullmatch(text) else None


def read_text(path: Path) -> str:
    """The text of a small file, with its lines ending in \\n."""
    with path.open("rb") as file:
        data = file.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise Refusal(f"{path.name} is larger than the limit of {MAX_BYTES // 10**6} MB")
    if data.startswith((ZIP_MAGIC, OLE_MAGIC, b"%PDF", b"{\\rtf")):
        raise Refusal(f"{path.name} is a document or an old .xls workbook; save it as text, CSV or .xlsx")
    try:
        text = decode(data)
    except Refusal as refusal:
        raise Refusal(f"{path.name}: {refusal}") from None
    if "\0" in text:
        raise Refusal(f"{path.name} is not a text file")
    return re.sub(r"\r+\n?", "\n", unicodedata.normalize("NFC", text)).rstrip("\x1a")


def is_workbook(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(4) == ZIP_MAGIC


def workbook_rows(path: Path) -> Iterator[Row]:
    """The rows of every visible sheet. Dates and times come out as ISO text."""
    from openpyxl import load_workbook

    try:
        with zipfile.ZipFile(path) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise Refusal(f"{path.name} unpacks to more than {MAX_UNPACKED_BYTES // 10**6} MB; save it as CSV")
        # Opened here, since openpyxl goes by the suffix of a path.
        with path.open("rb") as file:
            with warnings.catch_warnings(action="ignore"):
                book = load_workbook(file, read_only=True, data_only=True)
            for index, sheet in enumerate(sheet for sheet in book.worksheets if sheet.sheet_state == "visible"):
                sheet.reset_dimensions()
                for line, values in enumerate(sheet.iter_rows(values_only=True), 1):
                    cells = tuple(_cell_text(value) for value in values[:MAX_COLUMNS])
                    if any(cells):
                        yield Row(line, cells, index)
    except (zipfile.BadZipFile, KeyError, ValueError, SyntaxError, OSError, TypeError):
        raise Refusal(f"{path.name} is not a readable .xlsx workbook; save it as .xlsx or CSV") from None


def _cell_text(value: object) -> str:
    if isinstance(value, timedelta):
        minutes, seconds = divmod(round(value.total_seconds()), 60)
        return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    if isinstance(value, datetime):
        return value.isoformat(" ", "seconds")
    if isinstance(value, time):
        return value.isoformat("seconds")
    if isinstance(value, float):
        return f"{value:.15g}"
    return "" if value is None else unicodedata.normalize("NFC", str(value)).strip()


def split_rows(text: str) -> list[Row]:
    """Split on the separator that divides the most lines."""
    lines = [line for line in text.split("\n", 200)[:200] if line.strip()]
    bare = [re.sub(r'"[^"]*"', "x", line).strip(" ").lstrip("\t") for line in lines]
    separator = max(SEPARATORS, key=lambda mark: sum(mark in line for line in bare))
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    rows, line = [], 1
    try:
        for values in reader:
            cells = tuple(value.strip() for value in values)
            if any(cells) and not cells[0].lower().startswith("sep="):
                rows.append(Row(line, cells))
            line = reader.line_num + 1
        # A quotation mark that is never closed would swallow the rows below it.
        if rows and text.count('"') % 2 and reader.line_num > rows[-1].line:
            raise Refusal(f"line {rows[-1].line} has a quotation mark that is never closed")
    except csv.Error as error:
        raise Refusal(f"line {line} cannot be read as a table row: {error}") from None
    return rows


def read_rows(path: Path) -> list[Row]:
    """The rows that are not empty, from delimited text or an .xlsx workbook."""
    rows = []
    for row in workbook_rows(path) if is_workbook(path) else split_rows(read_text(path)):
        rows.append(row)
        if len(rows) > MAX_ROWS:
            raise Refusal(f"{path.name} has more than the limit of {MAX_ROWS:,} rows")
    return rows


def read_table(path: Path, columns: Mapping[str, Sequence[str]], required: Collection[str] = ()) -> list[Record]:
    """The records below the first row that names the required columns.

    `columns` maps each name to its other spellings. Case, accents and punctuation do not matter.
    """
    names = {fold(spelling): name for name, others in columns.items() for spelling in (name, *others)}
    rows = read_rows(path)
    for index, header in enumerate(rows):
        named = [names.get(fold(cell)) for cell in header.cells]
        if any(named) and all(name in named for name in required):
            if twice := [name for name in columns if named.count(name) > 1]:
                raise Refusal(f"{path.name}, line {header.line}: more than one column gives {twice[0]}")
            places = {name: named.index(name) if name in named else None for name in columns}
            body = [row for row in rows[index + 1 :] if row.sheet == header.sheet and row.cells != header.cells]
            if long := next((row for row in body if any(row.cells[len(named) :])), None):
                raise Refusal(f"{path.name}, line {long.line}: the row has more cells than the header")
            return [Record(row.line, {name: row.cell(place) for name, place in places.items()}) for row in body]
    raise Refusal(f"{path.name} has no header row with the columns {', '.join(required or columns)}")
