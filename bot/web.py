"""The web process: verify a webhook, store its job, answer."""

import asyncio
import logging
from collections.abc import AsyncIterator
from http import HTTPStatus
from itertools import product

from aiohttp import web
from aiohttp.typedefs import Handler
from gidgethub import BadRequest, ValidationFailure
from gidgethub.sansio import Event
from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, Counter, Gauge, generate_latest
from pydantic import ValidationError
from sqlalchemy.exc import SQLAlchemyError

from bot.broker import Broker
from bot.errors import first_problem
from bot.events import read_event, store_intake
from bot.setup import Setup
from bot.store import jobs
from bot.store.database import Database
from bot.store.models import JobKind, JobState

MAX_WEBHOOK_BYTES = 25 << 20  # GitHub sends nothing larger.

logger = logging.getLogger(__name__)


def create_app(database: Database, broker: Broker, setup: Setup) -> web.Application:
    service = _Service(database, broker, setup)
    app = web.Application(client_max_size=MAX_WEBHOOK_BYTES, middlewares=[_database_outage])
    app.add_routes(
        [
            web.post("/webhook", service.webhook),
            web.get("/healthz", service.health),
            web.get("/metrics", service.metrics),
            *setup.routes(),
        ]
    )
    app.cleanup_ctx.append(service.waking_workers)
    return app


@web.middleware
async def _database_outage(request: web.Request, handler: Handler) -> web.StreamResponse:
    try:
        return await handler(request)
    except SQLAlchemyError as error:
        logger.error("the database failed: %s", str(error).partition("\n")[0])
        raise web.HTTPServiceUnavailable(text="the database is unavailable") from None


class _Service:
    def __init__(self, database: Database, broker: Broker, setup: Setup) -> None:
        self._database, self._broker, self._setup = database, broker, setup
        self._has_work = asyncio.Event()
        self._registry = CollectorRegistry()
        self._webhooks = Counter("logwright_webhooks", "Webhooks", ["outcome"], registry=self._registry)
        self._jobs = Gauge("logwright_jobs", "Unfinished jobs", ["kind", "state"], registry=self._registry)

    async def webhook(self, request: web.Request) -> web.Response:
        try:
            event = await self._verified(request)
            outcome = await asyncio.to_thread(self._store, event)
        except web.HTTPException:
            self._webhooks.labels("refused").inc()
            raise
        self._webhooks.labels(outcome).inc()
        logger.debug("delivery %s (%s): %s", event.delivery_id, event.event, outcome)
        if outcome == "queued":
            self._has_work.set()
        return web.Response(status=HTTPStatus.ACCEPTED, text=outcome)

    async def health(self, _request: web.Request) -> web.Response:
        await asyncio.to_thread(self._job_counts)
        return web.json_response({"status": "ok", "registered": self._setup.credentials() is not None})

    async def metrics(self, _request: web.Request) -> web.Response:
        counts = await asyncio.to_thread(self._job_counts)
        for labels in product(JobKind, JobState):
            self._jobs.labels(*labels).set(counts.get(labels, 0))
        return web.Response(
            body=generate_latest(self._registry), headers={"Content-Type": CONTENT_TYPE_LATEST}
        )

    async def waking_workers(self, _app: web.Application) -> AsyncIterator[None]:
        """Talks to the broker apart from the handlers, so that a slow one delays no answer."""
        task = asyncio.create_task(self._wake_workers())
        yield
        task.cancel()

    async def _wake_workers(self) -> None:
        while await self._has_work.wait():
            self._has_work.clear()
            await asyncio.to_thread(self._broker.wake)

    async def _verified(self, request: web.Request) -> Event:
        credentials = self._setup.credentials()
        if credentials is None:
            raise web.HTTPServiceUnavailable(text="the app is not set up yet")
        # gidgethub would also take SHA-1, and fails on a signature that is not ASCII.
        signature = request.headers.get("X-Hub-Signature-256", "")
        if not (signature.startswith("sha256=") and signature.isascii()):
            raise web.HTTPUnauthorized(text="the X-Hub-Signature-256 header is missing or malformed")
        body, secret = await request.read(), credentials.webhook_secret
        try:
            return await asyncio.to_thread(Event.from_http, request.headers, body, secret=secret)
        except ValidationFailure:
            raise web.HTTPUnauthorized(text="the signature does not match the webhook secret") from None
        except BadRequest:
            raise web.HTTPBadRequest(text="the body is not JSON sent as application/json") from None
        except KeyError as header:
            raise web.HTTPBadRequest(text=f"the {header} header is missing") from None

    def _store(self, event: Event) -> str:
        try:
            intake = read_event(event)
        except ValidationError as error:
            raise web.HTTPBadRequest(text="unusable payload: " + ": ".join(first_problem(error))) from None
        if intake is None:
            return "ignored"
        with self._database.transaction() as session:
            return "queued" if store_intake(session, intake, event.delivery_id) else "repeated"

    def _job_counts(self) -> dict[tuple[str, str], int]:
        with self._database.transaction() as session:
            return jobs.counts(session)
