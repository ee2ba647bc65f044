"""Watching an export folder. It is polled, which also works on a network share, and never written to."""

import logging
import os
import re
import time
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from sqlalchemy import select

from worker.intake.exports import Bundle, Entry, StillChanging, take_bundle
from worker.intake.notes import NOTE_ROLES
from worker.settings import Folder
from worker.store.database import Store
from worker.store.leases import beat
from worker.store.ledger import key_of
from worker.store.schema import Sighting

log = logging.getLogger(__name__)

SIDECAR_SUFFIXES = (".json", ".toml")
_NOTE = re.compile(rf"(?P<stem>.+?)[ ._-]+(?P<role>{'|'.join(NOTE_ROLES)})\.\w+")
_CLUTTER = re.compile(r"[.~].*|.*(\.(tmp|part|partial|filepart|crdownload|bak|swp)|~)|thumbs\.db|desktop\.ini")


@dataclass(frozen=True)
class Listing:
    bundles: list[Bundle]
    ignored: int
    """Entries that are neither an export nor the companion of one."""

    def __str__(self) -> str:
        return f"exports: {len(self.bundles)}, other entries ignored: {self.ignored}"


def list_folder(folder: Folder) -> Listing:
    exports: list[Entry] = []
    companions: dict[str, dict[str, list[Entry]]] = defaultdict(lambda: defaultdict(list))
    total = 0
    with os.scandir(folder.path) as found:
        for item in found:
            name = item.name.casefold()
            if _CLUTTER.fullmatch(name):
                continue
            total += 1
            try:
                entry = Entry.at(Path(item.path)) if item.is_file(follow_symlinks=False) else None
            except FileNotFoundError:
                continue
            if not entry or not entry.size_bytes:
                continue
            if note := _NOTE.fullmatch(name):
                companions[note["stem"]][note["role"]].append(entry)
            elif Path(name).suffix in SIDECAR_SUFFIXES:
                companions[Path(name).stem]["sidecar"].append(entry)
            elif Path(name).suffix in folder.suffixes:
                exports.append(entry)
    bundles, used = [], set()
    for export in sorted(exports, key=lambda entry: (entry.modified_ns, entry.path)):
        beside: dict[str, list[Entry]] = defaultdict(list)
        for stem in (export.path.stem, export.path.name):
            for role, entries in companions.get(stem.casefold(), {}).items():
                beside[role] += entries
                used.update(entries)
        newest = {role: max(entries, key=lambda entry: entry.modified_ns) for role, entries in beside.items()}
        doubled = tuple(role for role, entries in beside.items() if len(entries) > 1)
        keys = key_of(folder.name, export.path.name), key_of(folder.name, "stem", export.path.stem.casefold())
        bundles.append(Bundle(*keys, {"source": export, **newest}, doubled))
    return Listing(bundles, total - len(exports) - len(used))


class Watcher:
    """Quiet is measured on our own clock, since a share's may be wrong."""

    def __init__(self, store: Store, folder: Folder) -> None:
        self._store, self._folder = store, folder
        self._quiet_since: dict[str, tuple[Bundle, float]] = {}

    def poll(self) -> None:
        try:
            listing = list_folder(self._folder)
        except OSError as error:
            self._report(f"cannot be read: {error.strerror}", ok=False)
            return
        with self._store.read() as db:
            taken = dict(db.execute(select(Sighting.key, Sighting.signatures)).all())
        fresh = [
            bundle for bundle in listing.bundles if not bundle.signatures.items() <= taken.get(bundle.key, {}).items()
        ]
        now, earlier = time.monotonic(), self._quiet_since
        self._quiet_since = {
            bundle.key: earlier[bundle.key] if earlier.get(bundle.key, (None,))[0] == bundle else (bundle, now)
            for bundle in fresh
        }
        faults = []
        for bundle, since in self._quiet_since.values():
            if now - since >= self._folder.quiet_s and (fault := self._take(bundle, now - since)):
                faults.append(fault)
        if faults:
            self._report(f"{len(faults)} not taken: {faults[0]}", ok=False)
        else:
            self._report(str(listing), ok=True)

    def _take(self, bundle: Bundle, quiet_s: float) -> str:
        """Why not, in words that name no file."""
        size_bytes = sum(entry.size_bytes for entry in bundle.entries.values())
        if size_bytes > self._folder.max_size_mb * 1e6:
            return f"larger than max_size_mb, {self._folder.max_size_mb:g}"
        if not self._store.folder.has_room(size_bytes):
            return "the data folder's disk is nearly full"
        try:
            take_bundle(self._store, self._folder, bundle, quiet_s)
        except (StillChanging, FileNotFoundError):
            pass
        except OSError as error:
            return error.strerror or "cannot be read"
        except Exception as error:  # One bad file must not hold up those behind it.
            log.exception("an export could not be taken", extra={"folder": self._folder.name})
            return f"internal error ({type(error).__name__})"
        return ""

    def _report(self, detail: str, *, ok: bool) -> None:
        beat(self._store, "folder", self._folder.name, detail, ok=ok)
