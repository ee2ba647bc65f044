"""swallows.csv: one row for each swallow."""

import csv
from datetime import timedelta
from io import StringIO

from reporting.study import Study

_FIELDS = (
    *("confidence", "cluster", "type", "dci", "irp", "dl_s", "break_cm", "ibp", "pressurization"),
    *("dci_with_les", "irp_les", "irp_crural", "gastric_mmhg", "context", "step", "position"),
)


def _as_text(text: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def swallows_csv(study: Study) -> bytes:
    start = study.source.start
    reasons = {event.onset_s: event.reason for event in study.analysis.notable}
    writer = csv.writer(text := StringIO())
    writer.writerow(("swallow", "onset_s", "clock_time", *_FIELDS, "isolated", "notable", "flags", "unmeasured"))
    for number, swallow in enumerate(study.analysis.swallows, 1):
        clock = start and (start + timedelta(seconds=swallow.onset_s)).isoformat(" ", "seconds")
        unmeasured = "; ".join(f"{field}: {reason}" for field, reason in swallow.unmeasured.items())
        words = map(_as_text, (reasons.get(swallow.onset_s, ""), "; ".join(swallow.flags), unmeasured))
        values = (getattr(swallow, field) for field in _FIELDS)
        writer.writerow((number, swallow.onset_s, clock, *values, str(swallow.isolated).lower(), *words))
    return text.getvalue().encode()
