"""An app with its guards: who may ask for what, the headers of every answer, and how a refusal looks."""

import logging
import time
import warnings
from collections.abc import Awaitable, Callable
from urllib.parse import urlencode

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, PlainTextResponse, RedirectResponse
from fastapi.staticfiles import StaticFiles
from sqlalchemy.exc import OperationalError
from starlette.exceptions import HTTPException

from manometry.messages import Message
from manometry.model.errors import Refusal
from worker.filing.notes import MAX_NOTE_BYTES, NOTE_ROLES
from worker.review.review_store import Conflict, NoSuchStudy, OtherStudy, Unavailable
from worker.store.folder import is_lack_of_space
from worker.web.directory import DirectoryDown
from worker.web.logins import LockedOut
from worker.web.site import STATIC_FOLDER, Site

log = logging.getLogger(__name__)

LOGIN_PATHS = ("/login", "/api/login")
OPEN_PATHS, OPEN_FOLDERS = ("/", "/healthz", "/metrics", "/favicon.ico", *LOGIN_PATHS), ("/static/", "/enter/")
MAX_LOGIN_BYTES, MAX_FORM_BYTES = 4096, len(NOTE_ROLES) * MAX_NOTE_BYTES + 100_000
_STATUSES: dict[type[Refusal], int] = {
    NoSuchStudy: 404,
    Conflict: 409,
    OtherStudy: 412,
    Unavailable: 503,
    DirectoryDown: 503,
    LockedOut: 429,
}
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; style-src 'self'; script-src 'self'; connect-src 'self'; img-src 'self'; "
        "form-action 'self'; frame-ancestors 'none'; base-uri 'none'; require-trusted-types-for 'script'"
    ),
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def guarded_app(site: Site) -> FastAPI:
    # FastAPI silences this around its own code, which fails while another thread imports the analysis.
    warnings.filterwarnings("ignore", "The 'alias' attribute", module="pydantic")
    app = FastAPI(openapi_url=None, redirect_slashes=False)
    for path in (site.static, "/static"):
        app.mount(path, StaticFiles(directory=STATIC_FOLDER))

    @app.middleware("http")
    async def guard(request: Request, call_next: Callable[[Request], Awaitable[Response]]) -> Response:
        if _is_a_persons(request) and (login := site.login(request)):
            login.active_at = time.monotonic()
        try:
            response = _turned_away(site, request) or await call_next(request)
        except Exception as error:
            log.exception("a request failed")
            response = _refused(site, request, *_explained(error))
        response.headers.update(HEADERS)
        response.headers["Cache-Control"] = _caching(site, request.scope["path"], response)
        return response

    @app.exception_handler(HTTPException)
    def on_http(request: Request, error: HTTPException) -> Response:
        if is_lack_of_space(error):  # While a large upload was put aside.
            return _refused(site, request, *_explained(error))
        text = Message("page-missing") if error.detail == "Not Found" else error.detail
        return _refused(site, request, error.status_code, text)

    @app.exception_handler(Refusal)
    def on_refusal(request: Request, refusal: Refusal) -> Response:
        return _refused(site, request, _STATUSES.get(type(refusal), 422), refusal.message)

    @app.exception_handler(RequestValidationError)
    def on_invalid(request: Request, error: RequestValidationError) -> Response:
        first = error.errors()[0]
        if first["loc"][0] == "path":
            return _refused(site, request, 404, Message("page-missing"))
        field = next(part for part in reversed(first["loc"]) if isinstance(part, str))
        if most := first.get("ctx", {}).get("max_length"):
            code = "page-too-long" if first["type"] == "string_too_long" else "page-too-many"
            return _refused(site, request, 422, Message(code, count=most))
        return _refused(site, request, 422, Message("page-invalid", field=field.replace("_", " "), cause=first["msg"]))

    @app.get("/favicon.ico")
    def no_icon() -> Response:
        return Response(status_code=204)

    return app


def _caching(site: Site, path: str, response: Response) -> str:
    if path.startswith(f"{site.static}/") and response.status_code < 400:
        return "max-age=31536000, immutable"
    return "no-cache" if path.startswith("/static/") else "no-store"


def _is_a_persons(request: Request) -> bool:
    """Opening a page or sending a form is. Of what scripts ask for, only what static/login.js marks as such."""
    by_script = request.scope["path"].startswith(("/api/", "/static/")) or "x-refresh" in request.headers
    return not by_script or "x-active" in request.headers


def _explained(error: Exception) -> tuple[int, str]:
    if is_lack_of_space(error):
        return 507, Message("page-disk-full")
    if isinstance(error, OperationalError):
        return 503, Message("page-database-down")
    return 500, Message("page-failed")


def _refused(site: Site, request: Request, code: int, text: str) -> Response:
    text = site.worded(text)
    if request.scope["path"].startswith("/api/"):
        return JSONResponse({"error": text}, code)
    return site.page(request, "refused.html", code, error=text)


def _turned_away(site: Site, request: Request) -> Response | None:
    """Decided from the headers, before any of the body is read."""
    path, headers, reads = request.scope["path"], request.headers, request.method in ("GET", "HEAD")
    # Older browsers, and all of them over plain HTTP, send Origin but no Sec-Fetch-Site.
    origin, fetch_site = headers.get("origin"), headers.get("sec-fetch-site")
    same = (
        fetch_site == "same-origin" if fetch_site else not origin or origin.partition("://")[2] == headers.get("host")
    )
    if not reads and not same:
        return PlainTextResponse("This request came from another site.", 403)
    is_open = (path in OPEN_PATHS or path.startswith(OPEN_FOLDERS)) if reads else path in LOGIN_PATHS
    if not is_open and not site.login(request):
        return _asked_to_log_in(site, request)
    if reads:
        return None
    length = headers.get("content-length", "")
    if not length.isdecimal() or "transfer-encoding" in headers:
        return PlainTextResponse("The request must state its length.", 411)
    if int(length) > (MAX_LOGIN_BYTES if path in LOGIN_PATHS else MAX_FORM_BYTES):
        return _refused(site, request, 413, Message("page-too-large", megabytes=MAX_NOTE_BYTES // 10**6))
    return None


def _asked_to_log_in(site: Site, request: Request) -> Response:
    path, query = request.scope["path"], request.scope["query_string"].decode("latin-1")
    if path.startswith("/api/"):
        return _refused(site, request, 401, Message("page-log-in-first"))
    if site.local:
        return _refused(site, request, 403, Message("page-open-the-link"))
    if request.method in ("GET", "HEAD"):
        return RedirectResponse("/login?" + urlencode({"then": f"{path}?{query}" if query else path}), 303)
    return site.page(request, "login.html", 403, error=Message("page-nothing-changed"), then="")
