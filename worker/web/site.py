"""What every page needs: the logins and the templates."""

import hashlib
import hmac
import time
from pathlib import Path
from typing import Any

from fastapi import Request, Response
from fastapi.responses import HTMLResponse
from jinja2 import Environment, PackageLoader, StrictUndefined

from manometry.messages import Message, in_language, say, translate
from reporting.settings import ReportSettings
from reporting.wording import sentence
from worker.jobs.status import in_short
from worker.jobs.views import clock
from worker.review.names import clinical_name
from worker.web.logins import Login, Logins

STATIC_FOLDER = Path(__file__).with_name("static")


def address_of(request: Request) -> str:
    return request.client.host if request.client else ""


class Site:
    def __init__(self, report: ReportSettings, logins: Logins, port: int, *, local: bool = False) -> None:
        """A `local` site shows one study, to the person who started it."""
        self.name, self.language, self.logins, self.local = report.site_name, report.language, logins, local
        self.cookie = f"deglut_{port}"
        """A browser sends a host's cookies to all its ports."""
        content = b"".join(path.read_bytes() for path in sorted(STATIC_FOLDER.rglob("*.*")))
        self.static = f"/static/{hashlib.sha256(content).hexdigest()[:12]}"
        """The address changes with the files, so a browser can keep the viewer's three dozen without asking."""
        self.templates = Environment(
            loader=PackageLoader("worker.web"),
            autoescape=True,
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            finalize=lambda value: translate(value) if isinstance(value, Message) else value,
        )
        self.templates.filters.update(in_short=in_short, worded=translate)
        self.templates.globals.update(say=say, clinical_name=clinical_name, static=self.static)

    def worded(self, text: str) -> str:
        """As a sentence in the site's language."""
        with in_language(self.language):
            return sentence(text)

    def login(self, request: Request) -> Login | None:
        return self.logins.login(request.cookies.get(self.cookie))

    def login_with(self, request: Request, token: str) -> Login | None:
        """Only if the request also carries the token of that login's own pages."""
        login = self.login(request)
        return login if login and hmac.compare_digest(token.encode(), login.form_token.encode()) else None

    def admit(self, request: Request, response: Response, cookie: str) -> Response:
        # Lax, so that a link in a report finds its reader logged in. No GET request changes anything.
        response.set_cookie(self.cookie, cookie, httponly=True, samesite="lax", secure=request.url.scheme == "https")
        return response

    def page(self, request: Request, template: str, code: int = 200, **values: Any) -> Response:
        login = self.login(request)
        common = {"login": login, "has_logins": bool(self.logins), "now": clock(time.time()), "error": ""}
        own = {"site_name": self.name, "language": self.language, "local": self.local, "path": request.scope["path"]}
        with in_language(self.language):
            html = self.templates.get_template(template).render(common | values | own)
        if login and "x-refresh" not in request.headers:
            login.message = ""
        return HTMLResponse(html, code)
