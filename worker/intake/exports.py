"""Taking an export and its companions into the store.

A file name can be used again for another patient, so a name that was seen before never passes on its identity or
its notes to different content.
"""

import hashlib
import os
import time
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path

from sqlalchemy.orm import Session

from dicom_bridge.arrivals import look_at
from manometry.errors import Refusal
from worker.intake.matching import accession_in
from worker.intake.notes import NOTE_ROLES, attach
from worker.intake.recordings import file_recording
from worker.loading import is_dicom
from worker.settings import Folder
from worker.store.database import Store
from worker.store.folder import Copy
from worker.store.ledger import ASSIGN_ONLY, audit, count, move, next_version, open_job, storable
from worker.store.schema import Case, Sighting
from worker.store.states import BEFORE_OUTPUTS, Move, State

PATIENCE_WITH_ZEROS_S = 3600


class StillChanging(Exception):
    """The file is not complete after all."""


@dataclass(frozen=True)
class Entry:
    path: Path
    size_bytes: int
    modified_ns: int

    @classmethod
    def at(cls, path: Path) -> "Entry":
        status = path.lstat()
        return cls(path, status.st_size, status.st_mtime_ns)


@dataclass(frozen=True)
class Bundle:
    key: str
    stem_key: str
    """Shared by exports whose names differ only in suffix or case, since they share their companions too."""
    entries: dict[str, Entry]
    """By role. The export is the `source`."""
    doubled: tuple[str, ...] = ()
    """Roles that more than one file claims."""

    @property
    def signatures(self) -> dict[str, str]:
        return {role: f"{entry.size_bytes} {entry.modified_ns}" for role, entry in self.entries.items()}


def take_bundle(store: Store, folder: Folder, bundle: Bundle, quiet_s: float) -> None:
    export = bundle.entries["source"]
    dicom = is_dicom(export.path)
    if not dicom and quiet_s < PATIENCE_WITH_ZEROS_S and _ends_in_zeros(export):
        raise StillChanging
    with ExitStack() as scratch:
        copies = {}
        for role, entry in bundle.entries.items():
            with os.fdopen(os.open(entry.path, os.O_RDONLY | os.O_NOFOLLOW), "rb") as file:
                copies[role] = store.folder.copy_in(file)
            scratch.callback(copies[role].path.unlink, missing_ok=True)
            if Entry.at(entry.path) != entry or copies[role].size_bytes != entry.size_bytes:
                raise StillChanging
        waveform = None
        if dicom:
            with suppress(Refusal):  # A damaged one goes on as an export, so that somebody hears of it.
                waveform = look_at(copies["source"].path)
        if waveform:
            case_id = file_recording(store, copies["source"].path, waveform, folder.name, {})
        else:
            with store.read() as db:
                known = _known_case(db, bundle)
                grown = known is not None and _has_grown(known, copies["source"])
        with store.write() as db:
            taking = _Taking(db, store, folder, bundle, copies)
            case = taking.notes_for(db.get_one(Case, case_id)) if waveform else taking.export(grown=grown)
            for key in (bundle.key, bundle.stem_key):
                db.merge(Sighting(key=key, signatures=taking.before | bundle.signatures, case_id=case.id))


def _ends_in_zeros(entry: Entry) -> bool:
    """Windows gives a copy its full size first, and fills it afterwards."""
    with entry.path.open("rb") as file:
        file.seek(max(entry.size_bytes - 16, 0))
        return not file.read(16).strip(b"\0")


def _known_case(db: Session, bundle: Bundle) -> Case | None:
    sighting = db.get(Sighting, bundle.key)
    return db.get(Case, sighting.case_id) if sighting else None


def _has_grown(case: Case, copy: Copy) -> bool:
    """Whether the earlier export is the start of this one. A bare header is the start of anybody's."""
    earlier = next(iter(case.current("source")), None)
    if case.kind != "export" or not earlier or not 1 << 14 <= earlier.size_bytes < copy.size_bytes:
        return False
    digest = hashlib.sha256()
    with copy.path.open("rb") as file:
        for done in range(0, earlier.size_bytes, 1 << 20):
            digest.update(file.read(min(1 << 20, earlier.size_bytes - done)))
    return digest.hexdigest() == earlier.digest


class _Taking:
    def __init__(self, db: Session, store: Store, folder: Folder, bundle: Bundle, copies: dict[str, Copy]) -> None:
        self.db, self.store, self.folder, self.bundle, self.copies = db, store, folder, bundle, copies
        sighting = db.get(Sighting, bundle.key) or db.get(Sighting, bundle.stem_key)
        self.before: dict[str, str] = dict(sighting.signatures) if sighting else {}
        if sighting and sighting.key != bundle.key:
            del self.before["source"]
        self.changed = [role for role, signature in bundle.signatures.items() if self.before.get(role) != signature]

    def export(self, *, grown: bool) -> Case:
        known = _known_case(self.db, self.bundle)
        earlier = known or self._namesake()
        if earlier and not grown and self.copies["source"].digest not in [f.digest for f in earlier.current("source")]:
            stale = [role for role in self.copies if role not in self.changed]
            doubt = f"its file name was used before, for job {earlier.jobs[-1].id}"
            doubt += f"; the {' and '.join(stale)} from then was left out" if stale else ""
            return self._open(self.changed, doubt if stale or "sidecar" not in self.changed else "")
        if known is None:
            doubt = f"more than one {self.bundle.doubled[0]} file lies beside it" if self.bundle.doubled else ""
            return self._open(list(self.copies), doubt)
        job = known.jobs[-1]
        sidecars = [file.digest for file in known.current("sidecar")]
        if "sidecar" in self.changed and self.copies["sidecar"].digest not in sidecars:
            if sidecars or job.state not in (State.MATCHING, State.HELD) or job.version > 1:
                return self._open(list(self.copies), f"its sidecar changed after it was taken as job {job.id}")
            self._attach(known, ["sidecar"])
            if job.state == State.HELD:
                move(self.db, job, Move.LOOK_UP, actor=self.folder.name, detail="a sidecar arrived")
        if grown:
            self._attach(known, ["source"])
            next_version(self.db, known, self.folder.name, "the export grew")
        elif known.purged_at:
            self._attach(known, ["source"])
        return self.notes_for(known)

    def _namesake(self) -> Case | None:
        sighting = self.db.get(Sighting, self.bundle.stem_key)
        return self.db.get(Case, sighting.case_id) if sighting else None

    def notes_for(self, case: Case) -> Case:
        roles = [role for role in NOTE_ROLES if role in self.changed]
        job, named = case.jobs[-1], accession_in(self.bundle.entries["source"].path.name, self.folder)
        # A hold can last for days, during which a name that is used again and again passes to the next patient.
        if (job.state in BEFORE_OUTPUTS and ASSIGN_ONLY not in job.cause) or (
            named and named == case.identity.accession
        ):
            if added := self._attach(case, roles):
                next_version(self.db, case, self.folder.name, f"new {' and '.join(added)} in the folder")
        elif late := [role for role in roles if self.copies[role].digest not in [f.digest for f in case.current(role)]]:
            # Under a name that does not say whose it is, this may be the next patient's.
            remark = f"a later {' and '.join(late)} in the folder was not used; if it is this patient's, rerun with it"
            job.cause = "; ".join(filter(None, (job.cause.replace(remark, "").strip("; "), remark)))
            audit(self.db, self.folder.name, "input not used", job.id, remark)
        return case

    def _open(self, roles: list[str], doubt: str) -> Case:
        label = storable(self.bundle.entries["source"].path.name)
        case = Case(kind="export", key=self.bundle.key, origin=self.folder.name, label=label)
        self._attach(case, roles)
        count(self.db, "received")
        state, cause = (State.HELD, doubt + ASSIGN_ONLY) if doubt else (State.MATCHING, "")
        open_job(self.db, case, state, self.folder.name, "taken from the folder", cause)
        return case

    def _attach(self, case: Case, roles: list[str]) -> list[str]:
        if "source" in roles and case.purged_at:
            case.purged_at, case.jobs[-1].changed_at = None, time.time()  # Retention's days start again.
        names = {role: self.bundle.entries[role].path.name for role in roles}
        return [role for role in roles if attach(self.db, self.store, case, role, self.copies[role], names[role])]
