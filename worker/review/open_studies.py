"""The studies that are open in somebody's browser, and what a viewer can ask of one."""

import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Sequence
from contextlib import suppress

from manometry.messages import Message, in_language
from manometry.model.annotations import Annotations
from manometry.model.errors import Refusal
from manometry.model.results.analysis import Analysis
from manometry.model.review import Review, Signer
from reporting.wording import sentence
from worker.review.checks import check_work
from worker.review.result import objection_to, with_own_result
from worker.review.review_store import Conflict, OtherStudy, ReviewStatus, ReviewStore, SavedReview, Span, Unavailable
from worker.review.session import Result, Session
from worker.review.signing import Preview, make_preview, sign, unsigned_pdf
from worker.review.state import Json, signature_state, study_state

MOST_OPEN, MOST_IDLE = 8, 2
"""Ours: an open day holds about 0.5 GB."""
PRESENT_S, FORGOTTEN_S = 30, 1800
"""A viewer in sight asks every few seconds."""
_KNOWN_RESULTS = 4


class OpenStudy:
    def __init__(self, reviews: ReviewStore, status: ReviewStatus) -> None:
        self.reviews, self.session, self.used_at = reviews, Session(reviews, status), time.monotonic()
        self._present: dict[str, float] = {}
        self._known: OrderedDict[str, Analysis] = OrderedDict()
        self._previews: dict[str, Preview] = {}
        self._outcomes: dict[tuple[str, str], Message] = {}
        """By login and preview, for a page that has missed the answer to its signature."""
        self._lock, self._signing = threading.Lock(), threading.Lock()

    def state(self, login: str, since: str, study: str) -> Json:
        """The study itself is left out when the viewer's copy, named `since`, is current."""
        session, status = self._fresh_session(study or None)
        session.warm_up()
        saved, ready = self.reviews.saved(), session.ready
        result = session.current(saved.work) if ready else session.shown
        return self._answer(login, since, session, status, saved, result) | {"ready": ready}

    def save(self, login: str, since: str, study: str, work: Review, base: int) -> Json:
        """Edits that do not fit are refused, unless the saved ones do not fit either and are being taken out."""
        session, status = self._fresh_session(study)
        engine = session.engine()
        with session.lock:
            check_work(work, engine.draft)
            saved = self.reviews.saved()
            if work == saved.work:  # Saved already, by a request whose answer was lost.
                result = session.current(work)
            elif saved.revision != base:
                raise Conflict(Message("reading-edited-by", name=saved.changed_by))
            else:
                result = session.current(work) if session.current(saved.work).unfit else session.apply(work)
                saved = self.reviews.save(work, base, login)
        return self._answer(login, since, session, status, saved, result) | {"ready": True}

    def discard_amendment(self, login: str, study: str, base: int) -> None:
        session, _ = self._fresh_session(study)
        self.reviews.discard_amendment(base, login, session.engine().draft.source.duration_s)

    def note_seen(self, study: str, spans_s: Sequence[Span]) -> None:
        self._fresh_session(study)
        end_s = self.shown().analysis.source.duration_s
        self.reviews.note_seen(
            [(max(start_s, 0), min(stop_s, end_s)) for start_s, stop_s in spans_s if start_s < stop_s]
        )

    def _fresh_session(self, study: str | None = None) -> tuple[Session, ReviewStatus]:
        status = self.reviews.status()
        if study not in (None, status.study):
            raise OtherStudy
        with self._lock:
            again = self.session.failure and time.monotonic() > self.session.settled_at + PRESENT_S
            if again or status.inputs != self.session.inputs or self.session.has_lost_its_files:
                self.session = Session(self.reviews, status)
            return self.session, status

    def _answer(
        self, login: str, since: str, session: Session, status: ReviewStatus, saved: SavedReview, result: Result | None
    ) -> Json:
        now, settings, study = time.monotonic(), self.reviews.settings, None
        with self._lock:
            self._present[login] = now
            others = sorted(name for name, at in self._present.items() if name != login and at > now - PRESENT_S)
            known = self._known.get(since)
            if result:
                self._known[result.name] = result.analysis
                self._known.move_to_end(result.name)
            while len(self._known) > _KNOWN_RESULTS:
                self._known.popitem(last=False)
        with in_language(settings.report.language):
            if result and result.name != since:
                draft_label = session.engine().draft.diagnosis.label if result.annotations else None
                study = study_state(result, known, settings.analysis.protocol) | {
                    "key": status.study,
                    "objection": sentence(objection_to(result.analysis, result.work, draft_label) or ""),
                }
            return signature_state(status, saved.work, settings.analysis.timezone) | {
                "fetching": "fetching" in session.progress,
                "failure": sentence(session.failure),
                "result": result.name if result else "",
                "study": study,
                "work": saved.work.model_dump(mode="json") if study else None,
                "revision": saved.revision,
                "changed_by": saved.changed_by,
                "others": others,
            }

    def shown(self) -> Result:
        self.reviews.require_readable()
        return self.session.shown or self.analysed()

    def analysed(self) -> Result:
        return self._fresh_session()[0].current(self.reviews.saved().work)

    def current_pdf(self) -> bytes | None:
        """Of what the viewer shows: the report that stands, if nothing has changed since it was made."""
        (session, status), work = self._fresh_session(), self.reviews.saved().work
        is_stored = status.is_final(work) if status.signed else work == Review() and not status.obstacle
        return (self.reviews.report_pdf() if is_stored else None) or unsigned_pdf(session)

    def annotations(self) -> Annotations:
        session, _ = self._fresh_session()
        with session.lock:
            work = session.apply(self.reviews.saved().work).work
            return session.engine().annotations_with(with_own_result(work))

    def make_preview(self, signer: Signer, study: str, revision: int, result_name: str) -> Preview:
        self._discard(signer.login)
        session, _ = self._fresh_session(study)
        preview = self._previews[signer.login] = make_preview(session, signer, revision, result_name)
        self.reviews.audit(signer.login, "previewed", f"revision {revision}")
        return preview

    def preview(self, login: str, token: str) -> Preview:
        self.reviews.require_readable()
        if not (preview := self._previews.get(login)) or preview.token != token:
            raise Conflict(Message("reading-preview-gone"))
        return preview

    def sign(self, login: str, token: str) -> Message:
        """Asking again gives the same answer, and signs nothing."""
        with self._signing:
            if (login, token) not in self._outcomes:
                preview = self.preview(login, token)
                del self._previews[login]
                try:
                    self._outcomes[login, token] = sign(self.session, preview)
                finally:
                    preview.discard()  # A signed one has been moved away.
            return self._outcomes[login, token]

    def _discard(self, login: str) -> None:
        if preview := self._previews.pop(login, None):
            preview.discard()

    def close(self) -> None:
        for login in list(self._previews):
            self._discard(login)


class OpenStudies:
    def __init__(self, review_store_of: Callable[[int], ReviewStore]) -> None:
        self.review_store_of = review_store_of
        self._open: dict[int, OpenStudy] = {}
        self._lock = threading.Lock()

    def __getitem__(self, number: int) -> OpenStudy:
        with self._lock:
            if not (study := self._open.get(number)):
                reviews = self.review_store_of(number)
                status = reviews.status()
                if len(self._open) >= MOST_OPEN:
                    self._close_idle(0)
                if len(self._open) >= MOST_OPEN:
                    raise Unavailable(Message("reading-too-many-open", count=MOST_OPEN))
                study = self._open[number] = OpenStudy(reviews, status)
            study.used_at = time.monotonic()
            self._close_idle(MOST_IDLE)
            return study

    def open_ahead(self, number: int) -> None:
        """Start on a study that a reader is about to open, unless its recording would have to be fetched."""
        with suppress(Refusal):
            session = self[number].session
            if session.shown and session.shown.pressure.recording:
                session.warm_up()

    def keep_tidy(self) -> None:
        """Gives the memory back when nobody reads."""
        with self._lock:
            self._close_idle(MOST_IDLE)
        timer = threading.Timer(PRESENT_S, self.keep_tidy)
        timer.daemon = True
        timer.start()

    def _close_idle(self, kept: int) -> None:
        now = time.monotonic()
        idle = sorted((now - study.used_at, number) for number, study in self._open.items())
        for place, (idle_s, number) in enumerate(each for each in idle if each[0] > PRESENT_S):
            if place >= kept or idle_s > FORGOTTEN_S:
                self._open.pop(number).close()
