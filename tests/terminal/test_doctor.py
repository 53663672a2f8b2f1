import json
import os
import socket
import sqlite3
from contextlib import closing

import pytest

from bot.credentials import Credentials, credentials_file, save_credentials
from bot.settings import Settings
from bot.startup import prepare
from bot.store import installations, jobs
from bot.store.database import Database
from bot.store.models import Job, JobKind, JobState
from tests.fake_github import FakeGitHub
from tests.fake_github.gateway import Fault


@pytest.fixture
def github(tmp_path):
    with FakeGitHub(tmp_path / "github") as fake:
        yield fake


@pytest.fixture
def installation(github):
    return github.create_repo("acme/shop", github.install()).installation


@pytest.fixture
def settings(github, installation, tmp_path, monkeypatch):
    """A registered and installed app that has never been started."""
    monkeypatch.setenv("LOGWRIGHT_HOME", str(tmp_path / "home"))
    settings = Settings()
    settings.home.mkdir()
    identity = {"app_id": github.app.id, "private_key": github.app.pem, "webhook_secret": "s3cret-hook"}
    save_credentials(settings, Credentials(github_url=github.url, **identity))
    return settings


@pytest.fixture
def doctor(run, settings, github):
    """What is not ok, a line each. Every run is checked for its status and for secrets."""

    def examine():
        outcome = run("doctor", "--json", "--no-models")
        rows = [json.loads(line) for line in outcome.output.splitlines()]
        assert outcome.status == any(row["level"] == "fault" for row in rows)
        for secret in ("s3cret", github.app.pem.splitlines()[1], *github.tokens):
            assert secret not in outcome.output + outcome.error
        assert not github.writes()
        return "\n".join(
            "{level} {area}: {text} -> {remedy}".format(**row) for row in rows if row["level"] != "ok"
        )

    return examine


@pytest.fixture
def closed_port():
    """Ours, but not listening."""
    with socket.socket() as holder:
        holder.bind(("127.0.0.1", 0))
        yield holder.getsockname()[1]


def change_credentials(settings, **fields):
    path = credentials_file(settings)
    path.write_text(json.dumps(json.loads(path.read_text()) | fields))


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.parametrize("started", [False, True])
def test_a_healthy_app_is_left_exactly_as_it_was(doctor, settings, started):
    if started:
        prepare(settings)
    before = snapshot(settings.home)
    assert doctor() == ""
    assert snapshot(settings.home) == before


def test_before_set_up_nothing_is_created(run, tmp_path, monkeypatch):
    monkeypatch.setenv("LOGWRIGHT_HOME", str(tmp_path / "new/home"))
    outcome = run("doctor", "--no-models")
    assert outcome.status == 1
    assert "fault    credentials  no app is registered" in outcome.output
    assert outcome.output.endswith("Faults: 1. Warnings: 0.\n")
    assert not (tmp_path / "new").exists()


@pytest.mark.parametrize(("version", "expected"), [("2.30.9", "too old"), (None, "not installed")])
def test_git(doctor, tmp_path, monkeypatch, version, expected):
    if version:
        (tmp_path / "git").write_text(f"#!/bin/sh\necho git version {version}\n")
        (tmp_path / "git").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    assert expected in doctor()


@pytest.mark.parametrize(
    ("name", "value", "expected"),
    [
        ("WEBHOOK_SECERT", "s3cret", "Rename it to LOGWRIGHT_WEBHOOK_SECRET"),
        ("WEBHOOK_SECRET", "s3cret", "fault credentials: the app's credentials are incomplete"),
        ("APP_ID", "s3cret", "fault settings: LOGWRIGHT_APP_ID"),
        ("HOME", os.devnull + "/home", "fault settings: /dev/null is not a folder"),
        ("PUBLIC_URL", "https://other.example.com", "warning github: webhooks go to another host"),
        ("DATABASE_URL", "mysql://u:s3cret@127.0.0.1:{port}/x", "fault database: LOGWRIGHT_DATABASE_URL"),
        ("DATABASE_URL", "sqlite:///{folder}/absent/x.sqlite", "absent is not a folder"),
        ("DATABASE_URL", "postgresql://u:s3cret@127.0.0.1:{port}/x", "fault database: cannot use PostgreSQL"),
        ("BROKER_URL", "amqp://u:s3cret@127.0.0.1:{port}", "fault broker: LOGWRIGHT_BROKER_URL"),
        ("BROKER_URL", "redis://:s3cret@127.0.0.1:{port}/0", "fault broker: cannot use Redis"),
        ("BROKER_URL", "redis://:s3cret/x@127.0.0.1:{port}/0", "percent-encoded"),
        ("BROKER_URL", "redis://:s3cret@127.0.0.1:{port}/0?colour=red", "colour"),
    ],
)
def test_variables(doctor, monkeypatch, closed_port, tmp_path, name, value, expected):
    monkeypatch.setenv(f"LOGWRIGHT_{name}", value.format(port=closed_port, folder=tmp_path))
    assert expected in doctor()


@pytest.mark.parametrize(("mode", "level"), [(0o644, "fault"), (0o640, "warning")])
def test_credentials_that_others_can_read(doctor, settings, mode, level):
    credentials_file(settings).chmod(mode)
    assert doctor().startswith(f"{level} credentials")
    assert "chmod 600" in doctor()


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({"app_id": 1}, "the key is this app's"),
        ({"private_key": "s3cret"}, "the private key is damaged"),
        ({"webhook_secret": ["s3cret"]}, "credentials.json is damaged"),
    ],
)
def test_wrong_credentials(doctor, settings, fields, expected):
    change_credentials(settings, **fields)
    assert expected in doctor()


def test_github_out_of_reach_does_not_stop_the_other_checks(doctor, settings, closed_port):
    change_credentials(settings, github_url=f"http://127.0.0.1:{closed_port}")
    (settings.home / "logwright.sqlite").write_text("This is no database, and never has been one.")
    (settings.home / "broker.sqlite").write_text("This is no database, and never has been one.")
    report = doctor()
    assert [line.partition(":")[0] for line in report.split("\n")] == [
        "fault github",
        "fault database",
        "fault broker",
    ]
    assert "no reply from 127.0.0.1" in report


def test_a_server_that_is_not_github(doctor, github):
    github.faults["apps/get-authenticated"].append(Fault(200, "s3cret"))
    assert "does not answer as GitHub does" in doctor()


def test_the_app_lacks_a_permission_and_an_event(doctor, github):
    github.app.permissions |= {"pull_requests": "read", "contents": "write"}
    github.overview.events.remove("push")
    app, installed = doctor().split("\n")
    assert "lacks the permission pull_requests: write, the event push ->" in app
    assert app.endswith("/organizations/acme/settings/apps/logwright-test/permissions")
    assert "Once the app has them" in installed


def test_each_installation_is_judged_alone(doctor, github, installation):
    github.overview.differences[installation.id] = {"permissions": {"metadata": "read"}}
    github.create_repo("dormant/shop", github.install()).installation.suspended = True
    github.create_repo("healthy/shop", github.install())
    behind, suspended = doctor().split("\n")
    assert behind.startswith("fault github: the installation on acme lacks the permission")
    assert behind.endswith(f"accept the request at {github.url}/settings/installations/{installation.id}")
    assert suspended.startswith("warning github: the installation on dormant is suspended")


def test_an_app_that_is_installed_nowhere(doctor, github, installation):
    github.uninstall(installation)
    assert "installed nowhere" in doctor()


@pytest.mark.parametrize(
    ("deliveries", "expected"),
    [
        ([(401, "Invalid HTTP Response: 401"), (202, "OK")], ""),
        ([(202, "OK"), (401, "Invalid HTTP Response: 401")], "Make the webhook secret"),
        ([(0, "timed out")], "failed: timed out"),
    ],
)
def test_the_last_webhook(doctor, github, deliveries, expected):
    github.overview.deliveries = deliveries
    report = doctor()
    assert expected in report
    assert bool(report) == bool(expected)


def test_no_webhook(doctor, github):
    github.overview.webhook_url = None
    assert "no active webhook" in doctor()


@pytest.mark.parametrize(
    ("included", "public", "text", "expected"),
    [
        (True, False, "comment:\n  when: always\n", ""),
        (False, True, "comment:\n  when: always\n", ""),
        (True, False, "coment:\n", "fault github: acme/.github: .github/logwright.yml, line 1: unknown key"),
        (False, True, "coment:\n", "fault github: acme/.github: .github/logwright.yml, line 1: unknown key"),
        (False, False, "comment:\n", "warning github: the installation does not include acme/.github"),
    ],
)
def test_the_organisations_configuration(doctor, github, installation, included, public, text, expected):
    github.overview.differences[installation.id] = {"repository_selection": "selected"}
    shared = github.create_repo("acme/.github", installation if included else None)
    shared.public = public
    shared.commit("Configure", {".github/logwright.yml": text})
    report = doctor()
    assert report.startswith(expected)
    assert bool(report) == bool(expected)


def test_a_configuration_that_github_refuses(doctor, github):
    github.faults["repos/get-content"].append(Fault(403, "The organization has an IP allow list"))
    assert "fault github: cannot read acme/.github" in doctor()


@pytest.mark.parametrize(
    ("statement", "expected"),
    [
        ("UPDATE alembic_version SET version_num = 'later'", "is from a newer Logwright"),
        ("DELETE FROM alembic_version", "each applies them"),
    ],
)
def test_migrations(doctor, settings, statement, expected):
    prepare(settings)
    with closing(sqlite3.connect(settings.home / "logwright.sqlite")) as connection, connection:
        connection.execute(statement)
    assert expected in doctor()


def test_failed_jobs_are_seen_while_the_app_runs(doctor, settings):
    prepare(settings)
    with closing(Database(settings)) as database:
        with database.transaction() as session:
            installations.note_installation(session, 7)
            jobs.request(session, jobs.Work(JobKind.INSTALLATION, 7))
            session.query(Job).update(
                {"state": JobState.FAILED, "error": "no https://u:s3cret99@example.com"}
            )
        assert "warning database: failed jobs: 1; the latest is installation:7" in doctor()
