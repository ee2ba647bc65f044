"""The viewer's page, and what it asks for."""

from typing import Annotated, Any

from fastapi import APIRouter, BackgroundTasks, Body, Depends, Header, HTTPException, Path, Request, Response
from fastapi.responses import JSONResponse, PlainTextResponse
from pydantic_core import to_json

from manometry.annotate.impedance.segments import SEGMENT
from manometry.messages import Message
from manometry.messages.catalogue import templates
from manometry.model.colour_scales import BOLUS_KOHM, BOLUS_OPACITY, BOLUS_RGB, REPORT
from manometry.model.review import Review, Signer
from manometry.readers.corrections.writer import corrections_text
from reporting.plots import palette
from worker.review.open_studies import OpenStudies
from worker.review.pressure import MAX_LEVEL, THUMBNAIL_ROWS, THUMBNAIL_S
from worker.review.review_store import Span
from worker.settings import PERSON_NAME
from worker.web.guard import MAX_LOGIN_BYTES
from worker.web.logins import Login
from worker.web.site import STATIC_FOLDER, Site, address_of

MOST_THUMBNAILS, MOST_SPANS = 200, 1000
Text = Annotated[str, Body()]
Count = Annotated[int, Body()]
LOOK = {
    "stops": REPORT.stops,
    "range": (REPORT.low_mmhg, REPORT.high_mmhg),
    "types": {kind or "none": colour for kind, colour in palette.TYPE_COLOURS.items()},
    "periods": palette.PERIOD_COLOURS,
    "symptom": palette.SYMPTOM,
    "irp_box": palette.IRP_BOX,
    "bolus": {"rgb": BOLUS_RGB, "opacity": BOLUS_OPACITY, "lowest_kohm": SEGMENT.lowest_kohm}
    | dict(zip(("full_kohm", "none_kohm"), BOLUS_KOHM, strict=True)),
    "thumbnail_s": THUMBNAIL_S,
    "thumbnail_rows": THUMBNAIL_ROWS,
}
_MODULES = sorted(
    f"{folder}/{file.name}"
    for folder in ("data", "plot", "panels")
    for file in (STATIC_FOLDER / "viewer" / folder).iterdir()
    if file.name.endswith(".js")
)


def _json(value: Any) -> Response:
    return Response(to_json(value, inf_nan_mode="null"), media_type="application/json")


def _pressure(packed: bytes) -> Response:
    return Response(packed, media_type="application/octet-stream")


def _described(login: Login) -> dict[str, Any]:
    reader = login.reader
    roles = {"may_edit": reader is not None, "may_sign": bool(reader and reader.may_sign)}
    return {"login": login.name, "token": login.form_token, "has_password": login.has_password} | roles


def routes(site: Site, studies: OpenStudies) -> APIRouter:
    router = APIRouter()

    def anybody(request: Request) -> Login:
        if not (login := site.login(request)):
            raise HTTPException(401, Message("page-log-in-first"))
        return login

    def own_page(request: Request, x_token: Annotated[str, Header()] = "") -> Login:
        if not (login := site.login_with(request, x_token)):
            raise HTTPException(401, Message("page-other-login"))
        return login

    def reader(login: Annotated[Login, Depends(own_page)]) -> Login:
        if not login.reader:
            raise HTTPException(403, Message("viewer-may-not-edit"))
        return login

    def signer(login: Annotated[Login, Depends(reader)]) -> Login:
        if not (login.reader and login.reader.may_sign):
            raise HTTPException(403, Message("viewer-may-not-sign"))
        return login

    Anybody = Annotated[Login, Depends(anybody)]
    OwnPage = Annotated[Login, Depends(own_page)]
    Reader = Annotated[Login, Depends(reader)]
    Signing = Annotated[Login, Depends(signer)]

    @router.get("/review/{number}")
    def viewer(request: Request, login: Anybody, number: int, later: BackgroundTasks) -> Response:
        studies.review_store_of(number).audit(login.name, "opened in the viewer")
        later.add_task(studies.open_ahead, number)
        setup = {"number": number, "me": _described(login), "local": site.local, "look": LOOK}
        setup["words"] = templates("viewer-", site.language)
        return site.page(request, "viewer.html", setup=to_json(setup).decode(), number=number, modules=_MODULES)

    def opened(login: Login, number: int, pdf: bytes | None) -> Response:
        if not pdf:
            raise HTTPException(404, Message("reading-report-removed"))
        studies.review_store_of(number).audit(login.name, "opened the report")
        return Response(pdf, media_type="application/pdf")

    @router.get("/review/{number}/report.pdf")
    def report(login: Anybody, number: int) -> Response:
        return opened(login, number, studies.review_store_of(number).report_pdf())

    @router.get("/review/{number}/current.pdf")
    def current_report(login: Anybody, number: int) -> Response:
        return opened(login, number, studies[number].current_pdf())

    @router.get("/review/{number}/annotations.json")
    def annotations(login: Anybody, number: int) -> Response:
        content = studies[number].annotations().as_file()
        studies.review_store_of(number).audit(login.name, "downloaded the edits")
        return Response(content, headers={"Content-Disposition": "attachment"}, media_type="application/json")

    @router.get("/review/{number}/corrections.txt")
    def corrections(number: int) -> Response:
        text = corrections_text(studies[number].reviews.saved().work.corrections)
        return PlainTextResponse(text, headers={"Content-Disposition": "attachment"})

    @router.get("/api/me")
    def me(login: Anybody) -> Response:
        return JSONResponse(_described(login))

    @router.get("/api/review/{number}")
    def state(login: OwnPage, number: int, since: str = "", study: str = "") -> Response:
        return _json(studies[number].state(login.name, since, study))

    @router.get("/api/review/{number}/tiles/{level}/{index}")
    def tile(
        number: int, level: Annotated[int, Path(ge=0, le=MAX_LEVEL)], index: Annotated[int, Path(ge=0, lt=2**24)]
    ) -> Response:
        return _pressure(studies[number].shown().pressure.tile(level, index))

    @router.post("/api/review/{number}/thumbnails")
    def thumbnails(
        _: OwnPage, number: int, onsets_s: Annotated[list[float], Body(embed=True, max_length=MOST_THUMBNAILS)]
    ) -> Response:
        return _pressure(studies[number].analysed().pressure.thumbnails(onsets_s))

    @router.put("/api/review/{number}/work")
    def save(login: Reader, number: int, study: Text, work: Review, base: Count, since: str = "") -> Response:
        return _json(studies[number].save(login.name, since, study, work, base))

    @router.post("/api/review/{number}/discard")
    def discard(login: Reader, number: int, study: Text, base: Count) -> None:
        studies[number].discard_amendment(login.name, study, base)

    @router.post("/api/review/{number}/seen")
    def seen(_: Reader, number: int, study: Text, spans_s: Annotated[list[Span], Body(max_length=MOST_SPANS)]) -> None:
        studies[number].note_seen(study, spans_s)

    @router.post("/api/review/{number}/preview")
    def preview(
        login: Signing,
        number: int,
        study: Text,
        revision: Count,
        result: Text,
        name: Annotated[str | None, Body(pattern=PERSON_NAME)] = None,
    ) -> Response:
        assert login.reader
        # Without the service there are no logins, so the person says who they are.
        if not (printed := name if site.local else login.reader.name):
            raise HTTPException(422, Message("reading-give-name"))
        made = studies[number].make_preview(Signer(login=login.name, name=printed), study, revision, result)
        return JSONResponse({"token": made.token, "pages": made.pages})

    @router.get("/api/review/{number}/preview/{token}/{page}")
    def preview_page(login: Anybody, number: int, token: str, page: int) -> Response:
        made = studies[number].preview(login.name, token)
        if not 0 <= page < made.pages:
            raise HTTPException(404)
        return Response(made.page(page), media_type="image/jpeg")

    @router.post("/api/review/{number}/signature")
    def sign(
        request: Request,
        login: Signing,
        number: int,
        token: Text,
        password: Annotated[str, Body(max_length=MAX_LOGIN_BYTES)] = "",
    ) -> Response:
        # Somebody else may sit at the screen by now, and the directory may have changed since the login.
        if login.has_password:
            if not (person := site.logins.check_password(login.name, password, address_of(request))):
                studies.review_store_of(number).audit(login.name, "failed to sign")
                raise HTTPException(403, Message("reading-wrong-password"))
            login.reader = person.reader
            signer(login)
        return JSONResponse({"outcome": site.worded(studies[number].sign(login.name, token))})

    return router
