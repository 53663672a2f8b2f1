import time
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC
from threading import Event

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import text

from bot.errors import SettingsError
from bot.startup import prepare
from bot.store import jobs
from bot.store.models import Base, Installation, Job
from engine.errors import ModelError
from tests.fake_github import webhooks
from tests.fake_github.gateway import Fault
from workers.lease import Lease


def claim(app):
    with app.database.transaction() as session:
        return jobs.claim(session)


def test_the_migrations_build_the_models(app):
    with app.database.engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), Base.metadata) == []


def test_a_restart_keeps_waiting_jobs(app, pull):
    app.receive(webhooks.pull_request(pull))
    prepare(app.settings)
    assert len(app.rows(Job)) == 1


def test_a_database_of_a_newer_release_is_refused(app):
    with app.database.transaction() as session:
        session.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(SettingsError, match="newer Logwright"):
        prepare(app.settings)


def test_simultaneous_events_make_one_job_and_one_worker_gets_it(app, pull):
    payload = webhooks.pull_request(pull).payload
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(app.receive, [webhooks.Webhook("pull_request", payload) for _ in range(12)]))
        claims = list(pool.map(claim, [app] * 12))
    assert len(app.rows(Job)) == len(list(filter(None, claims))) == 1


def test_the_job_of_a_killed_worker_is_taken_up_once_its_lease_expires(app, pull):
    app.receive(webhooks.pull_request(pull))
    claim(app)
    app.work()
    assert pull.comments == []
    app.let_time_pass()  # The lease expires,
    app.let_time_pass()  # and then the wait before a retry.
    app.work()
    assert len(pull.comments) == 1


def test_a_running_job_renews_its_lease(app, pull, monkeypatch):
    app.receive(webhooks.pull_request(pull))
    job, renewed, renew = claim(app), Event(), jobs.renew
    monkeypatch.setattr(jobs, "renew", lambda *arguments: (renew(*arguments), renewed.set()))
    with Lease(app.database, job, renew_every=0.01):
        assert renewed.wait(30)
        assert app.rows(Job)[0].lease_expires_at.replace(tzinfo=UTC) != job.lease_expires_at


@pytest.mark.parametrize("operation", ["issues/create-comment", "issues/add-labels", "issues/create-label"])
def test_a_write_whose_reply_was_lost_is_not_repeated(app, github, pull, operation):
    github.faults[operation].append(Fault())
    app.handle(webhooks.pull_request(pull))
    assert "no reply" in app.rows(Job)[0].error
    app.let_time_pass()
    app.work()
    assert github.calls.count(operation) == 1
    assert (len(pull.comments), pull.labels, app.rows(Job)) == (1, ["corrective"], [])


def test_a_job_that_keeps_failing_ends_visibly_and_the_next_event_revives_it(app, github, pull):
    github.faults["pulls/get"] += [Fault(502)] * jobs.MAX_ATTEMPTS
    app.receive(webhooks.pull_request(pull))
    for _ in range(jobs.MAX_ATTEMPTS + 1):
        app.work()
        app.let_time_pass()
    [job] = app.rows(Job)
    assert job.state == "failed"
    assert "502 to GET /api/v3/repos/acme/shop/pulls/1" in job.error
    app.handle(webhooks.pull_request(pull))
    assert len(pull.comments) == 1


def test_a_retry_keeps_the_commits_that_were_already_analysed(app, pull):
    def stop():
        raise ModelError("stopped")

    app.analyst.meanwhile.append(stop)
    app.handle(webhooks.pull_request(pull))
    app.let_time_pass()
    app.work()
    assert (len(pull.comments), app.analyst.analysed) == (1, ["wip"])


def test_a_bug_is_raised_and_its_job_is_kept(app, pull):
    app.analyst.failures["cart.txt"] = ImportError()
    with pytest.raises(ImportError):
        app.handle(webhooks.pull_request(pull))
    assert [(job.state, job.error) for job in app.rows(Job)] == [("queued", "ImportError")]


@pytest.mark.parametrize(
    "fault",
    [
        Fault(403, "Slow down", {"retry-after": "600"}),
        Fault(403, "You have exceeded a secondary rate limit"),
        Fault(429, "Too many requests"),
        Fault(
            429, "Spent", {"x-ratelimit-remaining": "0", "x-ratelimit-reset": str(int(time.time()) + 3600)}
        ),
    ],
)
def test_a_rate_limit_holds_back_its_installation_and_no_other(app, github, repo, pull, fault):
    github.faults["pulls/get"].append(fault)
    app.handle(webhooks.pull_request(pull))
    assert app.rows(Job)[0].attempts == 0
    assert app.rows(Installation)[0].rate_limited_until
    github.calls.clear()
    app.handle(webhooks.push(repo, "refs/heads/topic", [pull.head]))
    assert github.calls == []
    app.handle(webhooks.installation(github.install(), "created"))
    assert github.calls
    app.let_time_pass()
    app.work()
    assert len(pull.comments) == 1


def test_a_missing_permission_is_an_error_and_no_rate_limit(app, github, pull):
    github.app.permissions["pull_requests"] = "read"
    app.handle(webhooks.pull_request(pull))
    assert "Resource not accessible" in app.rows(Job)[0].error
    assert app.rows(Installation)[0].rate_limited_until is None
