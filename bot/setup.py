"""The set-up pages, which register the app from its manifest. They close once it has credentials."""

import json
import logging
import secrets
from http import HTTPStatus
from typing import Any

from aiohttp import web
from jinja2 import Environment, PackageLoader, StrictUndefined
from pydantic import ValidationError

from bot.credentials import Credentials, credentials_file, load_credentials, save_credentials
from bot.errors import first_problem
from bot.github.api import open_session
from bot.github.app import AppClient, register_app
from bot.manifest import MAX_NAME_LENGTH, Answers, build_manifest
from bot.settings import Settings
from engine.errors import LogwrightError

_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'",
    "Referrer-Policy": "same-origin",  # The link's token must not reach GitHub.
    "Cache-Control": "no-store",
}

logger = logging.getLogger(__name__)


class Setup:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._credentials: Credentials | None = None
        self._token = secrets.token_urlsafe(24)
        self._hosts: dict[str, str] = {}  # The GitHub that each `state` was sent to.
        self._templates = Environment(loader=PackageLoader("bot"), autoescape=True, undefined=StrictUndefined)

    @property
    def path(self) -> str:
        return f"/setup?token={self._token}"

    def credentials(self) -> Credentials | None:
        self._credentials = self._credentials or load_credentials(self._settings)
        return self._credentials

    def routes(self) -> list[web.RouteDef]:
        return [
            web.get("/setup", self._ask),
            web.post("/setup", self._confirm),
            web.get("/setup/done", self._finish, allow_head=False),
        ]

    async def _ask(self, request: web.Request) -> web.Response:
        self._require_link(request)
        defaults = {
            "public_url": self._settings.public_url or "",
            "github_url": self._settings.github_url,
            "name": f"Logwright {secrets.token_hex(2)}",  # Names are unique across a GitHub host.
        }
        return self._form(defaults, {})

    async def _confirm(self, request: web.Request) -> web.Response:
        self._require_link(request)
        form = dict(await request.post())
        try:
            answers = Answers.model_validate(form)
        except ValidationError as error:
            return self._form(form, dict([first_problem(error)]))
        state = secrets.token_urlsafe(24)
        self._hosts[state] = answers.github_url
        # The browser comes back to where it is now, which need not be the public address.
        here = request.headers.get("Origin") or str(request.url.origin())
        if answers.public_url.startswith(f"{here}/"):
            here = answers.public_url
        manifest = build_manifest(answers, f"{here}/setup/done")
        action = answers.registration_url(state)
        return self._page("confirm.html", action=action, manifest=manifest, encoded=json.dumps(manifest))

    async def _finish(self, request: web.Request) -> web.Response:
        self._require_open()
        github_url = self._hosts.get(request.query.get("state", ""))
        if github_url is None:
            raise self._refusal(web.HTTPForbidden, "This registration was not started here.")
        try:
            app_url = await self._register(github_url, request.query.get("code", ""))
        except LogwrightError as error:
            raise self._refusal(web.HTTPBadGateway, f"{error}. Reload to try again.") from None
        logger.info("registered %s; its credentials are in %s", app_url, credentials_file(self._settings))
        return self._page("done.html", app_url=app_url, file=credentials_file(self._settings))

    async def _register(self, github_url: str, code: str) -> str:
        async with open_session() as session:
            app = await register_app(session, github_url, code)
            credentials = Credentials(
                github_url=github_url,
                app_id=app.id,
                private_key=app.pem,
                webhook_secret=app.webhook_secret or secrets.token_hex(32),
                client_id=app.client_id,
                client_secret=app.client_secret,
            )
            save_credentials(self._settings, credentials)
            if not app.webhook_secret:
                await AppClient(session, credentials).set_webhook_secret(credentials.webhook_secret)
        return app.html_url

    def _require_open(self) -> None:
        if self.credentials():
            raise self._refusal(web.HTTPNotFound, "The app is already set up.")

    def _require_link(self, request: web.Request) -> None:
        self._require_open()
        token = request.query.get("token", "")
        if not (token.isascii() and secrets.compare_digest(token, self._token)):
            raise self._refusal(
                web.HTTPForbidden, "Open the link that Logwright printed when it last started."
            )

    def _form(self, values: dict[str, Any], problems: dict[str, str]) -> web.Response:
        status = HTTPStatus.BAD_REQUEST if problems else HTTPStatus.OK
        return self._page("setup.html", status, values=values, problems=problems, name_length=MAX_NAME_LENGTH)

    def _page(self, template: str, status: int = HTTPStatus.OK, **values: Any) -> web.Response:
        text = self._templates.get_template(template).render(values)
        return web.Response(status=status, text=text, content_type="text/html", headers=_HEADERS)

    def _refusal(self, kind: type[web.HTTPError], message: str) -> web.HTTPError:
        text = self._templates.get_template("message.html").render(message=message)
        return kind(text=text, content_type="text/html", headers=_HEADERS)
