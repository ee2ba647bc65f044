"""The small files that go with a recording, and the options that a sidecar or a person may set."""

import json
import re
import tomllib
from datetime import datetime
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, ConfigDict, Field, ValidationError
from sqlalchemy.orm import Session

from manometry.errors import Refusal
from manometry.model import Model
from manometry.notes.times import parse_start
from manometry.tables import MAX_BYTES, fold, read_text
from worker.settings import SystemName
from worker.store.database import Store
from worker.store.folder import Copy
from worker.store.schema import Case, File

NOTE_ROLES = ("diary", "history", "corrections")
MAX_NOTE_BYTES = MAX_BYTES


class Options(Model):
    """These overrule what the settings say of the recording's sender or folder."""

    model_config = ConfigDict(coerce_numbers_to_str=True, str_strip_whitespace=True)

    catheter: str | None = None
    system: SystemName | None = None
    rate_hz: float | None = Field(default=None, gt=0)
    start: Annotated[datetime, AfterValidator(lambda start: start.replace(tzinfo=None))] | None = None

    def over(self, stored: dict[str, Any]) -> dict[str, Any]:
        return stored | self.model_dump(mode="json", include=set(Options.model_fields), exclude_none=True)


class Sidecar(Options):
    """Besides the accession number, the patient's details are only checked against the match."""

    accession: str = ""
    patient_id: str = ""
    issuer: str = ""
    patient_name: str = ""


_SPELLINGS = {name.replace("_", ""): name for name in Sidecar.model_fields} | {
    "accessionnumber": "accession",
    "accessionno": "accession",
    "issuerofpatientid": "issuer",
    "rate": "rate_hz",
}


def read_sidecar(path: Path) -> Sidecar:
    text = read_text(path)
    try:
        values = json.loads(text) if path.suffix == ".json" else tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise Refusal(f"the sidecar is not valid {path.suffix[1:].upper()}: {error}") from None
    if not isinstance(values, dict):
        raise Refusal("the sidecar must hold keys and values, such as accession")
    fields: dict[str, Any] = {}
    for key, value in values.items():
        name = _SPELLINGS.get(fold(key).replace(" ", ""))
        if name is None:
            raise Refusal(
                f"the sidecar has the unknown key {key[:40]!r}; it may have {', '.join(Sidecar.model_fields)}"
            )
        if name in fields:
            raise Refusal(f"the sidecar gives {name} twice")
        if value not in (None, ""):
            fields[name] = value
    if "start" in fields:
        fields["start"] = parse_start(str(fields["start"]))
    try:
        return Sidecar(**fields)
    except ValidationError as error:
        fault = error.errors()[0]
        raise Refusal(f"the sidecar's {fault['loc'][0]}: {fault['msg'].lower()}") from None


def attach(db: Session, store: Store, case: Case, role: str, copy: Copy, original_name: str) -> bool:
    """Make a copy the case's file in that role. False if it already has this very content."""
    earlier = case.current(role)
    if any(file.digest == copy.digest and not file.removed for file in earlier):
        return False
    for file in earlier:
        file.replaced = True
    suffix = Path(original_name).suffix.lower()
    name = ("export" if role == "source" else role) + (suffix if re.fullmatch(r"\.[a-z0-9]{1,5}", suffix) else "")
    path = store.folder.keep_input(copy.path, name)
    db.add(File(case=case, role=role, path=path, size_bytes=copy.size_bytes, digest=copy.digest))
    return True
