"""What every REST request passes through: credentials, rate limits, faults, paging and the schema checks."""

import time
from dataclasses import dataclass, field

import jwt
from aiohttp import web

from tests.fake_github import reviews  # noqa: F401  It registers its handlers.
from tests.fake_github.openapi import API
from tests.fake_github.rest import HANDLERS, Call, Refusal, found
from tests.fake_github.state import app_key

HOURLY_REQUESTS = 5000
WRITES = {60: 80, 3600: 500}  # At most this many in each number of seconds.


@dataclass
class Fault:
    """Answers one request wrongly. With no status, the request is applied and its reply is lost."""

    status: int | None = None
    message: str = "Server Error"
    headers: dict = field(default_factory=dict)


def routes(github):
    return [
        web.route(
            entry["method"],
            "/api/v3" + entry["path"].replace("{path}", "{path:.+}"),
            Endpoint(github, name, entry).handle,
        )
        for name, entry in API.entries.items()
    ]


def authorise(github, text, needs, repo=None):
    """The token that `text` stands for, if it may do this."""
    token = github.tokens.get(text)
    if token is None or token.expires_at < time.time() or token.installation.id not in github.installations:
        raise Refusal(401, "Bad credentials")
    if token.installation.suspended:
        raise Refusal(403, "This installation has been suspended")
    permission, level = needs.split(":")
    if repo and not github.reaches(token, repo) and not (repo.public and level == "read"):
        raise Refusal(404, "Not Found")
    if (token.permissions or github.app.permissions).get(permission) not in (level, "write"):
        raise Refusal(403, "Resource not accessible by integration")
    return token


class Endpoint:
    def __init__(self, github, name, entry):
        self.github, self.name, self.entry = github, name, entry
        self.handler, self.needs = HANDLERS[name]

    async def handle(self, request):
        self.github.calls.append(self.name)
        pending = self.github.faults[self.name]
        fault = pending.pop(0) if pending else None
        try:
            if fault and fault.status:
                raise Refusal(fault.status, fault.message, fault.headers)
            response = await self._answer(request)
        except Refusal as refusal:
            return web.json_response(refusal.body, status=refusal.status, headers=refusal.headers)
        if fault:
            request.transport.close()
        return response

    async def _answer(self, request):
        call = Call(
            self.github, dict(request.match_info), await request.json() if request.body_exists else None
        )
        call.query = request.query
        self._check_request(request, call.body)
        if "repo" in call.path:
            call.repo = self._repository(request)
        headers = self._authenticate(request, call)
        result = self.handler(call)
        if result is None:
            return web.Response(status=self.entry["status"], headers=headers)
        if "per_page" in self.entry["query"]:
            result = _page(request, result, headers)
        result = API.complete(self.entry["response"], result)
        self._report(API.problem(self.entry["response"], result))
        return web.json_response(result, status=self.entry["status"], headers=headers)

    def _check_request(self, request, body):
        if request.headers.get("X-GitHub-Api-Version") != "2022-11-28":
            self._report("the API version is not pinned")
        if unknown := set(request.query) - set(self.entry["query"]):
            self._report(f"unknown parameters {unknown}")
        if body is not None:
            self._report(
                API.problem(self.entry["request"], body) if self.entry["request"] else "takes no body"
            )

    def _report(self, problem):
        if problem:
            self.github.violations.append(f"{self.name}: {problem}")

    def _repository(self, request):
        name = "{owner}/{repo}".format(**request.match_info)
        repo = found(self.github.repo_named(name))
        if repo.full_name != name:
            moved = {"Location": str(request.url).replace(name, repo.full_name, 1)}
            raise Refusal(301, "Moved Permanently", moved)
        return repo

    def _authenticate(self, request, call):
        credential = request.headers.get("Authorization", "").partition(" ")[2]
        if self.needs == "jwt":
            self._check_jwt(credential)
        elif self.needs:
            call.token = authorise(self.github, credential, self.needs, call.repo)
            return self._spend(call.token.installation, writing=request.method != "GET")
        return {}

    def _check_jwt(self, text):
        issuer, required = str(self.github.app.id), {"require": ["iat", "exp"]}
        try:
            claims = jwt.decode(text, app_key().public_key(), ["RS256"], issuer=issuer, options=required)
        except jwt.InvalidTokenError:
            raise Refusal(401, "A JSON web token could not be decoded") from None
        if claims["exp"] > time.time() + 600:
            raise Refusal(401, "'Expiration time' claim ('exp') is too far in the future")

    def _spend(self, installation, *, writing):
        now = time.time()
        spent = [entry for entry in self.github.spent[installation.id] if entry[0] > now - 3600]
        headers = {
            "x-ratelimit-limit": str(HOURLY_REQUESTS),
            "x-ratelimit-remaining": str(max(0, HOURLY_REQUESTS - len(spent) - 1)),
            "x-ratelimit-reset": str(int(spent[0][0] if spent else now) + 3600),
        }
        if len(spent) >= HOURLY_REQUESTS:
            raise Refusal(403, "API rate limit exceeded", headers)
        for seconds, limit in WRITES.items():
            if writing and sum(wrote and at > now - seconds for at, wrote in spent) >= limit:
                raise Refusal(403, "You have exceeded a secondary rate limit", {"retry-after": "60"})
        self.github.spent[installation.id] = [*spent, (now, writing)]
        return headers


def _page(request, result, headers):
    if isinstance(result, dict):
        return {
            key: _page(request, item, headers) if key != "total_count" else item
            for key, item in result.items()
        }
    size, number = min(int(request.query.get("per_page", 30)), 100), int(request.query.get("page", 1))
    if len(result) > size * number:
        headers["Link"] = f'<{request.url.update_query(page=number + 1)}>; rel="next"'
    return result[size * (number - 1) : size * number]
