"""An export's bytes, as blocks of whole lines."""

import codecs
import csv
import io
import tempfile
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO

from manometry.messages import Message
from manometry.model.errors import Refusal
from manometry.readers.tables import OTHER_FORMATS, ZIP_MAGIC, decode, encoding_of, workbook_rows

BLOCK_BYTES = 1 << 24
HEAD_BYTES, TAIL_BYTES = 1 << 18, 1 << 16
_ANY_BYTES = "latin_1"
"""Every byte is a character in this encoding, so all bytes pass through it unchanged."""


class ExportText:
    """Text in which digits, separators and line ends are ASCII."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file

    def head(self) -> list[bytes]:
        """The first lines, each with its line end."""
        self._file.seek(0)
        data = self._file.read(HEAD_BYTES)
        lines = data.splitlines(keepends=True)
        return lines[:-1] if len(data) == HEAD_BYTES else lines

    def tail(self) -> list[str]:
        """The last lines. The very last is empty if the file ends in a line end."""
        start = self._file.seek(max(self._file.seek(0, io.SEEK_END) - TAIL_BYTES, 0))
        lines = self._file.read().decode("ascii", "replace").replace("\r", "").split("\n")
        return lines[1:] or lines if start else lines

    def blocks(self, offset_bytes: int) -> Iterator[bytes]:
        """Lines end in \\n or \\r\\n. Only the last block may end without."""
        while True:
            # The line's end is found first, so that a block is read in one piece and never copied.
            self._file.seek(offset_bytes + BLOCK_BYTES)
            rest = self._file.readline(HEAD_BYTES)
            if len(rest) == HEAD_BYTES:
                raise Refusal(Message("export-line-too-long", limit=HEAD_BYTES))
            self._file.seek(offset_bytes)
            if not (block := self._file.read(BLOCK_BYTES + len(rest))):
                return
            offset_bytes += len(block)
            yield block


def decode_export(data: bytes) -> str:
    try:
        return decode(data)
    except Refusal:
        raise Refusal(Message("export-other-encoding")) from None


@contextmanager
def open_source(path: Path, code_page: str | None = None) -> Iterator[ExportText]:
    """`code_page` is the site's encoding, for a file that is neither UTF-8 nor UTF-16."""
    if path.suffix.lower() in (".mva", ".mvs"):
        raise Refusal(Message("export-manoview-study", suffix=path.suffix.lower()))
    if path.is_dir():
        raise Refusal("this is a folder; name the exported file")
    with path.open("rb") as file, tempfile.TemporaryFile() as copy:
        if not file.seekable():
            raise Refusal("an export cannot be read from a pipe; save it as a file")
        start = file.read(4096)
        if not start:
            raise Refusal(Message("export-empty"))
        if start.startswith(ZIP_MAGIC):
            _copy_workbook(path, copy)
            yield ExportText(copy)
            return
        encoding = _encoding(start)
        if code_page and not encoding.startswith("utf_16") and not _is_utf_8(file):
            _copy_lines(file, code_page, copy)
        elif encoding.startswith("utf_16"):
            _copy_lines(file, encoding, copy)
        elif b"\r" in start.replace(b"\r\n", b"")[:-1]:
            _copy_lines(file, _ANY_BYTES, copy)
        yield ExportText(copy if copy.tell() else file)


def _encoding(start: bytes) -> str:
    """Refuse what is not text."""
    for signature, code in OTHER_FORMATS.items():
        if start.startswith(signature):
            raise Refusal(
                Message("export-picture" if code == "format-image" else "export-other-format", format=Message(code))
            )
    if start[128:132] == b"DICM":
        raise Refusal(Message("export-dicom"))
    # An even number of bytes up to an ASCII one, so that no character is cut in two.
    whole = start[: max((end for end in range(2, len(start) + 1, 2) if start[end - 1] < 128), default=0)]
    try:
        encoding = encoding_of(whole)
    except Refusal:
        encoding = _ANY_BYTES  # It may be text in another code page.
    text = whole.decode(encoding).rstrip("\0")
    if not text or sum(char < " " and char not in "\t\r\n\f\x1a" for char in text) > len(text) // 100:
        raise Refusal(Message("export-binary"))
    return encoding


def _is_utf_8(file: IO[bytes]) -> bool:
    """Read the whole file, because its first letter beyond ASCII may stand in its last marker."""
    file.seek(0)
    try:
        deque(codecs.iterdecode(iter(partial(file.read, BLOCK_BYTES), b""), "utf_8"), maxlen=0)
    except UnicodeError:
        return False
    return True


def _copy_lines(file: IO[bytes], encoding: str, copy: IO[bytes]) -> None:
    """Rewrite the text as UTF-8, with a line feed for each line end. With `_ANY_BYTES`, only the line ends change."""
    file.seek(0)
    decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder(encoding)(), translate=True)
    target = _ANY_BYTES if encoding == _ANY_BYTES else "utf_8"
    try:
        while block := file.read(BLOCK_BYTES):
            copy.write(decoder.decode(block).encode(target))
        copy.write(decoder.decode(b"", final=True).encode(target))
    except UnicodeError:
        cut = encoding.startswith("utf_16")
        raise Refusal(Message("export-cut-character" if cut else "export-other-encoding")) from None


def _copy_workbook(path: Path, copy: IO[bytes]) -> None:
    """The sheet with the most rows, as tab-separated text."""
    sheets: dict[int, list[tuple[int, str]]] = {}
    widths: dict[int, int] = {}
    for row in workbook_rows(path):
        line = io.StringIO()
        csv.writer(line, delimiter="\t", lineterminator="").writerow(" ".join(cell.split()) for cell in row.cells)
        sheets.setdefault(row.sheet, []).append((len(row.cells), line.getvalue()))
        widths[row.sheet] = max(widths.get(row.sheet, 0), len(row.cells))
    if sheets:
        sheet = max(sheets, key=lambda index: len(sheets[index]))
        copy.writelines((text + "\t" * (widths[sheet] - count) + "\n").encode() for count, text in sheets[sheet])
