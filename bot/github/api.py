"""gidgethub on aiohttp, with every failure turned into GitHubError or RateLimitError."""

import asyncio
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from http import HTTPStatus
from typing import Any
from urllib.request import getproxies, proxy_bypass

import aiohttp
from gidgethub import HTTPException
from gidgethub.abc import GitHubAPI
from yarl import URL

from bot.errors import GitHubError, RateLimitError
from bot.settings import api_url, graphql_url

_API_VERSION = "2022-11-28"
_TIMEOUT_SECONDS = 30  # Shorter than a lease, so that a write ends before another worker could start.
_SECONDARY_LIMIT_SECONDS = 60


def open_session() -> aiohttp.ClientSession:
    return aiohttp.ClientSession(
        headers={"X-GitHub-Api-Version": _API_VERSION},
        timeout=aiohttp.ClientTimeout(total=_TIMEOUT_SECONDS),
    )


@dataclass
class WriteGate:
    """Spaces writes as GitHub asks. `check` runs just before each, and raises to forbid it."""

    interval: float
    check: Callable[[], None]
    _open_at: float = 0.0

    async def enter(self) -> None:
        await asyncio.sleep(self._open_at - time.monotonic())
        self.check()
        self._open_at = time.monotonic() + self.interval


class Api(GitHubAPI):
    """Never repeats a request: a write may have been applied, so the job starts over and reads first."""

    def __init__(
        self,
        session: aiohttp.ClientSession,
        github_url: str,
        *,
        gate: WriteGate | None = None,
        **identity: Any,
    ) -> None:
        super().__init__("logwright", base_url=api_url(github_url), **identity)
        self._session = session
        self._gate = gate
        self._graphql_url = graphql_url(github_url)

    async def query(self, query: str, **variables: object) -> Any:
        """Reads through GraphQL. gidgethub's own method would skip our handling of refusals."""
        reply = await self.post(self._graphql_url, data={"query": query, "variables": variables})
        for error in reply.get("errors", ()):
            if error.get("type") == "RATE_LIMITED":
                raise RateLimitError(_SECONDARY_LIMIT_SECONDS)
            raise GitHubError(f"GitHub refused a query: {error.get('message')}", HTTPStatus.FORBIDDEN)
        return reply["data"]

    async def _request(
        self, method: str, url: str, headers: Mapping[str, str], body: bytes = b""
    ) -> tuple[int, Mapping[str, str], bytes]:
        reading = method == "GET"
        if self._gate and not reading and url != self._graphql_url:
            await self._gate.enter()
        try:
            # Following a redirect would turn a POST into a GET that looks like success.
            async with self._session.request(
                method, url, headers=headers, data=body, allow_redirects=reading, proxy=_proxy(URL(url))
            ) as response:
                return response.status, response.headers, await response.read()
        except (aiohttp.ClientError, TimeoutError) as error:
            raise GitHubError(f"no reply from {URL(url).host}: {str(error) or 'timed out'}") from None

    async def sleep(self, seconds: float) -> None:
        await asyncio.sleep(seconds)

    async def handle_rate_limit_error(
        self, *, method: str, url: str, exception: HTTPException, attempt: int
    ) -> bool:
        """gidgethub calls this for every refusal."""
        if (seconds := _rate_limit_wait(exception)) is not None:
            raise RateLimitError(seconds) from None
        status = int(exception.status_code)
        raise GitHubError(
            f"GitHub answered {status} to {method} {URL(url).path}: {exception}", status
        ) from None


def _proxy(url: URL) -> str | None:
    # aiohttp's trust_env would also read ~/.netrc, and fail on an entry for GitHub beside our token.
    return None if proxy_bypass(url.host or "") else getproxies().get(url.scheme)


def _rate_limit_wait(refusal: HTTPException) -> float | None:
    if refusal.status_code not in (HTTPStatus.FORBIDDEN, HTTPStatus.TOO_MANY_REQUESTS):
        return None
    if refusal.headers.get("retry-after", "").isdecimal():
        return max(1.0, float(refusal.headers["retry-after"]))
    if refusal.headers.get("x-ratelimit-remaining") == "0" and "x-ratelimit-reset" in refusal.headers:
        return max(1.0, float(refusal.headers["x-ratelimit-reset"]) - time.time())
    limited = refusal.status_code == HTTPStatus.TOO_MANY_REQUESTS or "rate limit" in str(refusal).lower()
    return _SECONDARY_LIMIT_SECONDS if limited else None


class Tolerating:
    """Ends a `with` block quietly when GitHub answers with one of these statuses."""

    def __init__(self, *statuses: HTTPStatus) -> None:
        self._statuses = statuses

    def __enter__(self) -> None:
        return None

    def __exit__(self, _type: object, error: BaseException | None, _traceback: object) -> bool:
        return isinstance(error, GitHubError) and error.status in self._statuses
