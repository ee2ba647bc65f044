"""Small exports in each layout, written without the code under test."""

import numpy as np


def pressures(rows=600, sensors=36, seed=0):
    return np.random.default_rng(seed).normal(20, 25, (rows, sensors)).round(2).astype(np.float32)


def cell(value, form="8.2f"):
    return "" if np.isnan(value) else format(value, form)


def manoview(values, times=None, *, impedance=None, annotations=("  101.50\tWet Swallow #1",), header="TIME:"):
    times = 100 + np.arange(len(values)) / 50 if times is None else times
    labels = [header, *map(str, range(1, values.shape[1] + 1))]
    table = np.column_stack([times, values])
    if impedance is not None:
        labels += ["", *map(str, range(1, impedance.shape[1] + 1))]
        table = np.column_stack([table, np.full(len(values), np.nan), impedance])
    lines = ["\t".join(labels), *("\t".join(map(cell, row)) for row in table)]
    return "\n".join([*lines, *(["", "Annotations:", *annotations] if annotations else [])]) + "\n"


def mms_table(values, marks, first):
    labels = [f"P{number + 1}" for number in range(values.shape[1])]
    labels += ["Resp1", "Resp2", "Resp3", "Swallow1", "Swallow2", "Swallow3", "Marker"]
    rows = [
        [str(first + row), *(cell(value, ".0f") for value in values[row, ::-1]), *"000000", str(marks.get(row, 0))]
        for row in range(len(values))
    ]
    return labels, rows


def laborie_csv(values, marks=None, *, rate=20, name="Müller, Jörg"):
    labels, rows = mms_table(values, marks or {}, 2442)
    head = [f"Name=, {name}", f"Channels=, {len(labels)}", "Sf=" + f", {rate}" * len(labels)]
    head += ["Min=" + ", 0" * len(labels), "Max=" + ", 99" * len(labels), ""]
    return "\r\n".join([*head, *(", ".join(row) for row in [["Sample number", *labels], *rows])]) + "\r\n"


def laborie_asc(values, marks=None, *, rate=50):
    marks = marks or {}
    labels, rows = mms_table(values, {row: code for row, (code, _) in marks.items()}, 77)
    lines = ["".join(text.rjust(10) for text in row) for row in [["Sample#", *labels], *rows]]
    for row, (_, text) in marks.items():
        lines[row + 1] += f" {text}"
    return "\r\n".join([f"Samplerate: {rate}", "First sample: 77", "", *lines]) + "\r\n"


def plain(values, labels=None, *, rate=None, separator=","):
    """With a rate, the first column is time."""
    table = values if rate is None else np.column_stack([np.arange(len(values)) / rate, values])
    rows = [[cell(value, ".2f") for value in row] for row in table]
    return "".join(separator.join(map(str, row)) + "\n" for row in ([labels] if labels else []) + rows)


def everything(recording):
    return recording.read(0, recording.sample_count)
