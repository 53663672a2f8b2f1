"""GitHub's own pages in the manifest flow."""

import json
import secrets
from html import escape

from aiohttp import web
from yarl import URL

from tests.fake_github.state import App

_EVENT_PERMISSIONS = {
    "issue_comment": "issues",
    "pull_request": "pull_requests",
    "pull_request_review_comment": "pull_requests",
    "push": "contents",
}


def routes(github):
    async def new_app(request):
        manifest = json.loads((await request.post())["manifest"])
        if problem := _problem(manifest):
            raise web.HTTPUnprocessableEntity(text=problem)
        github.registrations.append((request.match_info.get("org"), manifest))
        code = secrets.token_hex(10)
        github.codes[code] = App(manifest["default_permissions"], webhook_secret=github.new_webhook_secret)
        back = URL(manifest["redirect_url"]).update_query(code=code, state=request.query["state"])
        return _page(f'<a href="{escape(str(back))}">Create GitHub App</a>')

    async def install(_request):
        return _page("<h1>Install the app</h1>")

    return [
        web.post("/settings/apps/new", new_app),
        web.post("/organizations/{org}/settings/apps/new", new_app),
        web.get("/github-apps/{slug}/installations/new", install),
    ]


def _problem(manifest):
    if not manifest.get("url") or len(manifest["name"]) > 34:
        return "The url or the name is invalid"
    if URL(manifest["hook_attributes"]["url"]).host in ("localhost", "127.0.0.1"):
        return "The hook url is not reachable over the public Internet"
    for event in manifest["default_events"]:
        if _EVENT_PERMISSIONS.get(event) not in manifest["default_permissions"]:
            return f"The default event {event} is not supported by the permissions"
    return None


def _page(body):
    return web.Response(text=f"<!doctype html>{body}", content_type="text/html")
