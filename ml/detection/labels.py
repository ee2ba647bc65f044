"""A label file: when each swallow starts, in seconds or as the paper's row indices."""

import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from manometry.errors import Refusal
from manometry.model import Floats
from manometry.notes.vocabulary import Words, vocabulary
from manometry.recording import Recording
from manometry.tables import fold, parse_number, quoted, read_rows

_SECONDS = {
    *("onset s", "onset", "onsets", "onset sec", "onset seconds", "start s", "start sec", "start seconds"),
    *("seconds", "time s", "time sec", "time seconds"),
}
_SAMPLES = {"start", "start sample", "start index", "start row", "onset sample"}
_LABORIE_SWALLOW_CODE = "100"
_SAME_SWALLOW_S = 0.25


@dataclass(frozen=True, eq=False)
class Labels:
    path: Path
    values: Floats
    in_samples: bool

    def onsets_s(self, recording: Recording) -> Floats:
        onsets_s = self.values / (recording.rate_hz if self.in_samples else 1)
        if len(onsets_s) and onsets_s.max() > recording.duration_s:
            raise Refusal(
                f"{self.path.name} has a label at {onsets_s.max():.1f} s, but its recording ends at "
                f"{recording.duration_s:.1f} s; check the unit, and that the two files belong together"
            )
        if self.in_samples and len(onsets_s) > 1 and np.median(np.diff(np.unique(onsets_s))) < 0.9:
            raise Refusal(
                f"{self.path.name}: `start` counts rows of the recording, which puts these swallows under a second "
                "apart; if they are seconds, name the column onset_s"
            )
        return _distinct(onsets_s)


def read_labels(path: Path) -> Labels:
    """Other columns are ignored, so a corrected swallows.csv will do. A header alone says that there is no swallow."""
    rows = read_rows(path)
    for index, header in enumerate(rows):
        names = [fold(cell) for cell in header.cells]
        # Seconds come first, since a table that has them may use `start` for something else.
        for known in ({"onset s"}, _SECONDS, _SAMPLES):
            if not (columns := [column for column, name in enumerate(names) if name in known]):
                continue
            if len(columns) > 1:
                raise Refusal(f"{path.name}, line {header.line}: more than one column gives the onset")
            values = []
            for row in rows[index + 1 :]:
                if row.sheet != header.sheet or row.cells == header.cells:
                    continue
                # A single column has no separator, so its decimal comma was taken for one.
                text = ",".join(row.cells).strip(",") if len(names) == 1 else row.cell(columns[0])
                try:
                    if len(names) > 1 and any(row.cells[len(names) :]):
                        raise Refusal("the row has more cells than the header")
                    values.append(_value(text, in_samples=known is _SAMPLES))
                except Refusal as refusal:
                    raise Refusal(f"{path.name}, line {row.line}: {refusal}") from None
            return Labels(path, np.array(values, np.float64), known is _SAMPLES)
    raise Refusal(f"{path.name} has no header with `onset_s` (seconds) or `start` (rows of the recording, from 0)")


def _value(text: str, *, in_samples: bool) -> float:
    value = parse_number(text)
    if value is None or value < 0:
        raise Refusal(f"expected {'a row index' if in_samples else 'seconds from the start'}, but found {quoted(text)}")
    if re.fullmatch(r"[1-9]\d{0,2}[,.]\d{3}" if in_samples else r"[1-9]\d{0,2},\d{3}", text):
        raise Refusal(f"{quoted(text)} can be read in two ways; use a decimal point and no thousands separator")
    if in_samples and not value.is_integer():
        raise Refusal(f"`start` counts rows, so {quoted(text)} cannot be one; for seconds, name the column onset_s")
    return value


def marked_swallows(recording: Recording, words: Words) -> Floats:
    """The export's own markers that name a swallow, and Laborie's bare event code."""
    known = vocabulary(words)

    def names_a_swallow(text: str) -> bool:
        meanings = set(known.meanings(text))
        if meanings & {"relative", "no", "end", "mrs", "rdc"}:
            return False
        return bool(meanings & {"wet", "swallow"} or re.match(r"(?i)(5|10) ?ml\b|ds ?#?\d*$", text))

    texts = {marker.text for marker in recording.markers}
    swallows = {text for text in texts if text == _LABORIE_SWALLOW_CODE or names_a_swallow(text)}
    return _distinct(np.array([marker.at_s for marker in recording.markers if marker.text in swallows], np.float64))


def _distinct(onsets_s: Floats) -> Floats:
    ordered_s = np.sort(onsets_s)
    return ordered_s[np.diff(ordered_s, prepend=-np.inf) > _SAME_SWALLOW_S]
