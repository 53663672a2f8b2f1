import io
import subprocess
import sys

import pytest
from sqlalchemy import text

from bot.broker import Broker
from bot.settings import Settings
from bot.setup import Setup
from bot.store.models import Delivery, Job
from bot.web import MAX_WEBHOOK_BYTES, create_app
from tests.fake_github import webhooks
from tests.fake_github.webhooks import Webhook, sign


@pytest.fixture
async def client(app, aiohttp_client):
    return await aiohttp_client(create_app(app.database, Broker(app.settings), Setup(app.settings)))


@pytest.fixture
def send(client, github):
    async def send(webhook, body=None, **changes):
        body = webhook.body if body is None else body
        secret = github.app.webhook_secret
        headers = webhook.headers(secret) | {"X-Hub-Signature-256": sign(body, secret)}
        headers |= {name.replace("_", "-"): value for name, value in changes.items()}
        kept = {name: value for name, value in headers.items() if value is not None}
        response = await client.post("/webhook", data=io.BytesIO(body), headers=kept)
        return response.status, await response.text()

    return send


async def test_a_signed_event_is_stored_before_the_answer_and_github_is_not_called(app, github, send, pull):
    event = webhooks.pull_request(pull)
    assert await send(event) == (202, "queued")
    assert [(job.arguments, job.delivery) for job in app.rows(Job)] == [({"number": 1}, event.delivery)]
    assert await send(event) == (202, "repeated")
    assert github.calls == []


@pytest.mark.parametrize("signature", [None, "", "sha256=", "sha256=é", sign(b"{}", "another secret")])
async def test_a_bad_signature_is_refused(app, send, pull, signature):
    status, _ = await send(webhooks.pull_request(pull), X_Hub_Signature_256=signature)
    assert (status, app.rows(Job)) == (401, [])


async def test_sha1_is_not_enough(github, send):
    weak = sign(b"{}", github.app.webhook_secret, "sha1")
    assert (await send(Webhook("ping", {}), X_Hub_Signature_256=None, X_Hub_Signature=weak))[0] == 401
    assert (await send(Webhook("ping", {}), X_Hub_Signature_256=weak))[0] == 401


async def test_with_no_secret_no_webhook_is_accepted(app, aiohttp_client, pull):
    unregistered = Setup(Settings(home=app.settings.home))
    client = await aiohttp_client(create_app(app.database, Broker(app.settings), unregistered))
    event = webhooks.pull_request(pull)
    response = await client.post("/webhook", data=event.body, headers=event.headers(""))
    assert (response.status, app.rows(Job)) == (503, [])


@pytest.mark.parametrize("body", [b"", b"{", b"\xff", b"[]", b'{"action": "opened"}'])
async def test_a_signed_but_unusable_body_is_refused(send, body):
    assert (await send(Webhook("pull_request", {}), body))[0] == 400


async def test_a_missing_header_is_named(send):
    status, reason = await send(Webhook("ping", {}), X_GitHub_Delivery=None)
    assert status == 400
    assert "x-github-delivery" in reason


async def test_bodies_are_taken_up_to_githubs_own_limit(send):
    assert await send(Webhook("ping", {"zen": "z" * (2 << 20)})) == (202, "ignored")
    assert (await send(Webhook("ping", {}), b" " * (MAX_WEBHOOK_BYTES + 1)))[0] == 413


async def test_an_event_that_could_not_be_stored_is_not_acknowledged(app, client, send, pull):
    with app.database.transaction() as session:
        session.execute(text("DROP TABLE jobs"))
    assert (await send(webhooks.pull_request(pull)))[0] == 503
    assert app.rows(Delivery) == []
    assert (await client.get("/healthz")).status == 503


async def test_health_and_metrics(client, send, pull):
    await send(webhooks.pull_request(pull))
    assert await (await client.get("/healthz")).json() == {"status": "ok", "registered": True}
    metrics = await (await client.get("/metrics")).text()
    assert 'logwright_webhooks_total{outcome="queued"} 1.0' in metrics
    assert 'logwright_jobs{kind="pull",state="queued"} 1.0' in metrics


def test_an_unreachable_broker_is_only_a_warning(tmp_path, caplog):
    Broker(Settings(home=tmp_path, broker_url=f"redis+socket://{tmp_path}/absent.sock")).wake()
    assert "jobs wait in the database" in caplog.text


def test_the_web_process_imports_neither_torch_nor_the_workers():
    script = (
        "import sys, bot.server, bot.startup, bot.publish; print({'torch', 'workers'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"
