"""Every fingerprint is made here. The outputs' UIDs derive from it, so it must cover all that changes an output."""

import hashlib
import json
from dataclasses import fields
from importlib.metadata import version

from pydantic_core import to_jsonable_python

from manometry.interpret.corrections import corrections_in_words
from manometry.messages import Message
from manometry.messages.catalogue import ENGLISH, digest_of
from manometry.model.annotations import Annotations, ReportInputs
from manometry.model.recording import Recording
from manometry.model.results.analysis import Provenance
from manometry.model.settings import AnalysisSettings
from reporting.settings import ReportSettings


def fingerprint(*inputs: object) -> str:
    """Of this release, and of anything that pydantic can write as JSON."""
    values = to_jsonable_python([version("deglut"), digest_of(ENGLISH), *inputs], bytes_mode="base64")
    return hashlib.sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()


def appearance(report: ReportSettings) -> object:
    """What decides how the outputs look."""
    return report, digest_of(report.language)


def corrections_told(annotations: Annotations, inputs: ReportInputs) -> tuple[Message, ...]:
    return (*corrections_in_words(annotations.edits), *inputs.entered)


def provenance_of(
    recording: Recording,
    annotations: Annotations,
    settings: AnalysisSettings,
    replaces: str | None,
    other_inputs: object,
) -> Provenance:
    # By field, so that one that is added to Recording cannot be forgotten.
    described = {field.name: getattr(recording, field.name) for field in fields(recording)}
    impedance = recording.impedance_kohm and Recording(recording.impedance_kohm, recording.rate_hz).digest
    described |= {"samples": recording.digest, "impedance_kohm": impedance, "timezone": str(recording.timezone)}
    chosen = settings.model_dump(mode="json", exclude={"model", "picture_model"})
    judged = hashlib.sha256(
        annotations.model_dump_json(exclude={"unedited"}, exclude_defaults=True).encode()
    ).hexdigest()
    return Provenance(
        version=version("deglut"),
        fingerprint=fingerprint(described, judged, chosen, other_inputs, replaces),
        corrections=corrections_told(annotations, annotations.inputs or ReportInputs()),
        replaces=replaces,
        **annotations.origin.model_dump(exclude={"depths_cm"}),
    )
