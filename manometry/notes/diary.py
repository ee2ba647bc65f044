"""A diary file, laid against the recording's clock."""

import re
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

from manometry.context import Diary
from manometry.errors import Refusal
from manometry.notes.calendar import Stamp, place, readings
from manometry.notes.diary_rows import Line, When, read_lines
from manometry.notes.entries import LONGEST_MEAL_S, USUAL_S, Entry, build_diary, diary_from_markers, sense_of
from manometry.notes.times import DAY_S, Clock
from manometry.notes.vocabulary import MAX_CHARACTERS, NUMBER, UNKNOWN, Vocabulary, Words, vocabulary
from manometry.notes.words import CONTEXT_WORDS, SYMPTOM_WORDS
from manometry.recording import Recording
from manometry.tables import fold, quoted, read_rows

MAX_ROWS = 5000
LONGEST_RANGE_S = 18 * 3600

_BY_HAND = re.compile(r"\b(hand ?written|by hand|paper|approximate|handschriftlich\w*|papier\w*)\b")
_EXACT = re.compile(r"\b(times? (are )?exact|exact times?|zeiten (sind )?(genau|exakt))\b")
_PATIENT_ID = re.compile(r"\b(?:patient(?:en)?[ _-]?id|mrn)\b[\s:=#]+([^\s,;]*\d[^\s,;]*)", re.IGNORECASE)


def read_diary(path: Path, recording: Recording, words: Words | None = None) -> Diary:
    """The file's entries, together with the symptom markers of the recording itself."""
    known = vocabulary(words or {})
    rows = read_rows(path)
    try:
        if len(rows) > MAX_ROWS:
            raise Refusal(f"the diary has more than the limit of {MAX_ROWS:,} rows")
        if long := next((row for row in rows if sum(map(len, row.cells)) > MAX_CHARACTERS), None):
            raise Refusal(f"line {long.line} is longer than the limit of {MAX_CHARACTERS:,} characters")
        titles, lines = read_lines(rows, known)
        _check_patient(titles, recording)
        entries, notes = _entries(lines, recording, known)
    except Refusal as refusal:
        raise Refusal(f"{path.name}: {refusal}") from None
    entries = _mark_inexact(entries, titles, recording, known, notes)
    diary = build_diary(entries, recording.duration_s, known, note_unknown=True)
    return _with_markers(diary.model_copy(update={"notes": (*notes, *diary.notes)}), recording, words)


def _check_patient(titles: list[str], recording: Recording) -> None:
    own = recording.identity.patient_id
    for title in titles:
        if own and (match := _PATIENT_ID.search(title)) and fold(match[1]).lstrip("0") != fold(own).lstrip("0"):
            raise Refusal(f"the diary is headed with patient ID {quoted(match[1])}, which is not the recording's")


def _entries(lines: list[Line], recording: Recording, known: Vocabulary) -> tuple[list[Entry], list[str]]:
    timed: list[tuple[Line, When]] = []
    stamps, untimed, day = [], [], None
    for line in lines:
        day = line.day or day
        when = line.end if line.start is None else _with_half(line.start, line.end)
        if when is None:
            meanings = {meaning for text in line.texts for meaning in known.meanings(text)}
            untimed += [str(line.number)] if meanings & {*CONTEXT_WORDS, *SYMPTOM_WORDS} else []
        elif line.texts:
            timed.append((line, when))
            if isinstance(when, Clock):
                stamps.append(Stamp(line.number, when, day, carried=day is not None and line.day is None))
    if not timed:
        raise Refusal("no entries were found; each row needs a time and an event, such as `12:30, lunch`")
    if recording.start is None and any(isinstance(when, Clock) for line, own in timed for when in (own, line.end)):
        raise Refusal(
            "the diary has clock times, but the recording's start time is unknown; "
            "give it with --start, or write elapsed times such as +1:30:00"
        )
    placed = iter(place(stamps, recording.start, recording.duration_s) if stamps and recording.start else ())
    entries = []
    for line, when in timed:
        at_s = next(placed) if isinstance(when, Clock) else when
        entry = Entry(
            at_s=at_s,
            texts=tuple(line.texts),
            end_s=_end_s(line, at_s, recording),
            ending=line.start is None,
            exact=not line.approximate and not any(_says_approximate(text, known) for text in line.texts),
            clock=isinstance(when, Clock),
            # A spreadsheet writes 14:05 as 14:05:00, so only other seconds show that seconds were noted.
            resolution_s=0 if (when.seconds if isinstance(when, Clock) else when) % 60 else 60,
            symptom=line.symptom,
        )
        if entry.end_s is not None:
            meal = USUAL_S.keys() & set(sense_of(entry, known).begins)
            if not 0 <= entry.end_s - at_s <= (LONGEST_MEAL_S if meal else LONGEST_RANGE_S):
                raise Refusal(f"line {line.number}: the entry ends before it starts, or lasts too long to be right")
        entries.append(entry)
    if not any(entry.at_s <= recording.duration_s and (entry.end_s or entry.at_s) > -60 for entry in entries):
        raise Refusal("none of its times falls within the recording; check the diary and the start time")
    return entries, [f"Diary entries without a time were left out: line {', '.join(untimed[:10])}."] if untimed else []


def _says_approximate(text: str, known: Vocabulary) -> bool:
    """Of the time, that is, unlike `about 5 min` or `around the ribs`."""
    meanings = [meaning for meaning in known.meanings(text) if meaning != "filler"]
    return any(word == "approximate" and after not in (NUMBER, UNKNOWN) for word, after in pairwise([*meanings, ""]))


def _with_half(start: When, end: When | None) -> When:
    """The start of `6:00-6:30 pm` is in the evening too, and that of `11:30-1:00 pm` is not."""
    if not (isinstance(start, Clock) and isinstance(end, Clock) and start.either_half and end.half):
        return start
    seconds = (end.seconds - (end.seconds - start.seconds) % (DAY_S / 2)) % DAY_S
    return Clock(seconds, "p" if seconds >= DAY_S / 2 else "a")


def _end_s(line: Line, at_s: float, recording: Recording) -> float | None:
    if line.start is None:
        return None
    if not isinstance(line.end, Clock):
        return at_s + line.duration_s if line.end is None and line.duration_s is not None else line.end
    assert recording.start
    ends_s = readings(line.end, line.end_day, recording.start, recording.duration_s + DAY_S)
    return next((end_s for end_s in ends_s if end_s >= at_s), float("-inf"))


def _mark_inexact(
    entries: list[Entry], titles: list[str], recording: Recording, known: Vocabulary, notes: list[str]
) -> list[Entry]:
    """Times count as exact unless the diary says otherwise, or they are so round that they must be recalled."""
    heading = fold(" ".join(titles))
    if _EXACT.search(heading):
        return entries
    if _BY_HAND.search(heading):
        return [replace(entry, exact=False) for entry in entries]
    start = recording.start
    offset_s = (start.minute * 60 + start.second + start.microsecond / 1e6) if start else 0

    def is_round(entry: Entry) -> bool:
        return bool(entry.resolution_s) and round(entry.at_s + (offset_s if entry.clock else 0)) % 300 == 0

    symptoms = [entry for entry in entries if sense_of(entry, known).symptoms]
    count = sum(map(is_round, symptoms))
    if count < 3 or count < 0.75 * len(symptoms):
        return entries
    notes.append(
        f"{count} of the diary's {len(symptoms)} symptom times are multiples of 5 min, so they were taken as "
        "rounded: they are shown for review and not scored."
    )
    return [replace(entry, exact=False) if is_round(entry) else entry for entry in entries]


def _with_markers(diary: Diary, recording: Recording, words: Words | None) -> Diary:
    """The recorder's buttons add their symptoms, and any kind of period that the diary does not mention."""
    pressed = diary_from_markers(recording.markers, recording.duration_s, words)
    kinds = {period.kind for period in diary.periods}
    kinds |= {"supine", "upright"} if kinds & {"supine", "upright"} else set()
    periods = [*diary.periods, *(period for period in pressed.periods if period.kind not in kinds)]
    presses = [(symptom.name, symptom.at_s) for symptom in pressed.symptoms]
    # A symptom that was both pressed and written down is one symptom, at the time of the press.
    written = [
        symptom
        for symptom in diary.symptoms
        if not any(name == symptom.name and abs(at_s - symptom.at_s) <= 300 for name, at_s in presses)
    ]
    return Diary(
        periods=tuple(sorted(periods, key=lambda period: (period.start_s, period.kind))),
        symptoms=tuple(sorted([*written, *pressed.symptoms], key=lambda symptom: symptom.at_s)),
        notes=diary.notes + (pressed.notes if len(periods) > len(diary.periods) else ()),
    )
