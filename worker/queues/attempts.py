"""What each kind of job makes: a report, a notice that says why there is none, or overlays."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from dicom_bridge.arrivals import write_as
from dicom_bridge.frames import write_uncompressed
from dicom_bridge.images import read_image
from dicom_bridge.waveform import read_header, write_waveform
from manometry.errors import Refusal
from manometry.identity import Identity
from worker.intake.notes import NOTE_ROLES, Options
from worker.loading import load_recording
from worker.request import Request
from worker.settings import Folder, Sender, Settings
from worker.store.database import Store
from worker.store.ledger import key_of
from worker.store.schema import Case, File, Job
from worker.store.states import Move

if TYPE_CHECKING:
    from worker.queues.outline import Outlined

NOTICE_ATTEMPTS = 2
BEST_FRAME, ARCHIVED_PICTURE = "junction.json", "picture.dcm"
PARKED_NOTICE = (
    "The analysis failed {attempts} times for a technical reason. The recording is safe. "
    "Ask the people who run deglut to look at job {job}."
)


@dataclass(frozen=True)
class Result:
    how: Move
    dicom: tuple[Path, ...] = ()
    fingerprint: str = ""
    cause: str = ""
    outlined: "Outlined | None" = None


def origin_of(settings: Settings, case: Case) -> Sender | Folder | None:
    """As the settings are now, so that a retry after mending them gains by it."""
    if "sender_host" not in case.options:
        return next((folder for folder in settings.folders if folder.name == case.origin), None)
    senders = [sender for sender in settings.senders if sender.ae_title == case.origin]
    same_host = (sender for sender in senders if sender.host == case.options["sender_host"])
    return next(same_host, senders[0] if len(senders) == 1 else None)


class Attempt:
    def __init__(self, store: Store, job: Job, out: Path, progress: Callable[[str], None]) -> None:
        case, root = job.case, store.folder.root
        self.store, self.case_id = store, case.id
        self.settings, self.out, self.progress = store.settings, out, progress
        self.job_id, self.attempts, self.last_cause = job.id, job.attempts, job.cause
        self.is_waveform, self.identity = case.kind == "waveform", case.identity
        self.sources = case.current("source")
        self.inputs = [file.digest for file in case.files if file.role != "output" and not file.replaced]
        self.origin = origin_of(store.settings, case)
        options = Options(**{key: value for key, value in case.options.items() if key in Options.model_fields})
        notes = {role: root / file.path for role in NOTE_ROLES for file in case.current(role)}
        self.request = Request(
            sources=tuple(root / file.path for file in self.sources),
            catheter=options.catheter,
            system=options.system,
            rate_hz=options.rate_hz,
            start=options.start,
            identity=Identity() if self.is_waveform else case.identity,
            identity_confirmed=case.assigned,
            diary=notes.get("diary"),
            history=notes.get("history"),
            corrections=notes.get("corrections"),
            replaces=next(
                (old.fingerprint for old in reversed(case.jobs) if old.id < job.id and old.fingerprint), None
            ),
        )
        self.needed = [*self.request.sources, *notes.values()]
        self.archived = self.request.sources if self.is_waveform and not case.assigned else ()

    def run(self) -> Result:
        allowed = self.settings.jobs.max_attempts
        if self.attempts > allowed:
            cause = f"parked after {allowed} attempts; the last: {self.last_cause}"
            if self.attempts > allowed + NOTICE_ATTEMPTS:
                return Result(Move.PARK, cause=f"{cause}. No notice could be made either")
            return self._notice(Move.PARK, PARKED_NOTICE.format(attempts=allowed, job=self.job_id), cause)
        if any(file.removed for file in self.sources):
            return Result(Move.PARK, cause="retention has removed the recording; send it again, then retry")
        for path in self.needed:
            path.open("rb").close()  # A share that is not mounted is our trouble, and no reason for a notice.
        try:
            return self._report()
        except Refusal as refusal:
            reason = str(refusal).replace(f"{self.settings.data_dir}/", "")
            told = f"a new version could not be made, so the earlier report stands: {reason}"
            return self._notice(Move.REFUSE, told if self.request.replaces else reason, reason)

    def _report(self) -> Result:
        from worker import pipeline
        from worker.queues.lookback import Lookback

        lookback = Lookback(self.store, self.case_id, self.identity)
        if self.is_waveform and not self.archived:
            self.archived = tuple(map(self._assigned_copy, self.request.sources, self.sources))
        request = self._with_defaults(replace(self.request, sources=self.archived or self.request.sources))
        if not self.is_waveform and isinstance(self.origin, Folder) and self.origin.cardiac_ep:
            converted = self.out / "converted.dcm"
            write_waveform(load_recording(request, self.settings.analysis), converted, cardiac_ep=True)
            self.archived = (converted,)
            request = replace(request, sources=self.archived, identity=Identity())
        request = replace(request, search=lookback.found)
        outputs = pipeline.run(request, self.settings.analysis, self.settings.report, self.out, self.progress)
        return Result(Move.REPORT, (*self.archived, *outputs.dicom), outputs.fingerprint)

    def _assigned_copy(self, source: Path, file: File) -> Path:
        path = self.out / f"assigned-{file.id}.dcm"
        write_as(source, self.identity, file.digest, self.sources[0].digest, path)
        return path

    def _with_defaults(self, request: Request) -> Request:
        """What the settings say of a sender or folder fills in only what a waveform does not say itself."""
        if not self.origin:
            return request
        own = read_header(request.sources[0]).setup if self.is_waveform else None
        rate_hz = self.origin.rate_hz if isinstance(self.origin, Folder) and not own else None
        return replace(
            request,
            catheter=request.catheter or (None if own and own.catheter else self.origin.catheter),
            system=request.system or (None if own and own.system else self.origin.system),
            rate_hz=request.rate_hz or rate_hz,
        )

    def _notice(self, how: Move, reason: str, cause: str) -> Result:
        from reporting.outputs import write_notice

        site = self.settings.report
        fingerprint = key_of("notice", reason, self.identity.model_dump_json(), site.model_dump_json(), *self.inputs)
        notice = write_notice(self.identity, reason, fingerprint, site, self.out)
        return Result(how, (*self.archived, *notice), cause=cause)


class EndoscopyAttempt(Attempt):
    """Its frames are only copies, so one that retention has removed is done with, and no notice is owed."""

    def run(self) -> Result:
        from worker.queues.outline import outline_frames

        if self.attempts > (allowed := self.settings.jobs.max_attempts):
            return Result(Move.PARK, cause=f"parked after {allowed} attempts; the last: {self.last_cause}")
        frames = [(self.store.folder.root / file.path, file.digest) for file in self.sources if not file.removed]
        outlined = outline_frames(frames, self.out, self.progress)
        if outlined.unreadable == len(frames):
            return Result(Move.PARK, cause=outlined.summary, outlined=outlined)
        if outlined.best:
            (self.out / BEST_FRAME).write_text(outlined.best.model_dump_json(), encoding="utf-8")
        return Result(Move.REPORT, outlined.overlays, outlined=outlined)


class PictureAttempt(Attempt):
    """The screenshot is archived too, as a waveform is: the SR refers to it, and it may be the only copy."""

    def _report(self) -> Result:
        from worker import picture

        if not (isinstance(self.origin, Sender) and self.origin.picture):
            raise Refusal("the settings no longer have a picture profile for the system that sent it")
        source = self.request.sources[0]
        read_image(source)  # One that is damaged is refused before anything is made of it.
        write_uncompressed(source, copy := self.out / ARCHIVED_PICTURE)
        if self.request.identity_confirmed:
            self._assigned_copy(copy, self.sources[0]).replace(copy)
        self.archived = (copy,)
        request = replace(self.request, sources=self.archived, identity=Identity(), picture=self.origin.picture)
        _, outputs = picture.run(request, self.settings.analysis, self.settings.report, self.out, self.progress)
        return Result(Move.REPORT, (*self.archived, *outputs.dicom), outputs.fingerprint)


ATTEMPTS = {"waveform": Attempt, "export": Attempt, "picture": PictureAttempt, "endoscopy": EndoscopyAttempt}
