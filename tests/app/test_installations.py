import pytest

from bot.store.models import Installation, Job, Repo, StoredReport
from tests.fake_github import webhooks


def clones(app):
    return list((app.settings.home / "clones").glob("*.git"))


def test_installing_records_the_repositories(app, repo):
    app.handle(webhooks.installation(repo.installation, "created"))
    assert [(row.id, row.full_name) for row in app.rows(Repo)] == [(repo.id, "acme/shop")]


def test_a_repository_renamed_after_its_event_keeps_its_state(app, repo, pull):
    app.handle(webhooks.push(repo, "refs/heads/topic", [pull.head]))
    app.receive(webhooks.pull_request(pull))
    repo.rename("acme/store")
    app.work()
    assert len(pull.comments) == len(clones(app)) == 1
    assert app.analyst.analysed == ["wip"]


def test_a_transferred_repository_keeps_its_state_and_its_waiting_job(app, github, repo, pull):
    app.handle(webhooks.push(repo, "refs/heads/topic", [pull.head]))
    app.receive(webhooks.pull_request(pull))
    repo.rename("buyer/shop")
    repo.installation = github.install()
    app.work()
    app.let_time_pass()
    app.work()
    assert len(pull.comments) == 1
    assert app.analyst.analysed == ["wip"]
    assert [(row.installation_id, row.full_name) for row in app.rows(Repo)] == [
        (repo.installation.id, "buyer/shop")
    ]


@pytest.mark.parametrize("told", [True, False])
def test_work_waits_while_the_installation_is_suspended(app, github, repo, pull, told):
    app.receive(webhooks.pull_request(pull))
    repo.installation.suspended = True
    if told:
        app.receive(webhooks.installation(repo.installation, "suspend"))
    app.work()
    github.calls.clear()
    app.let_time_pass()
    app.work()
    assert (github.calls, app.analyst.analysed) == ([], [])

    repo.installation.suspended = False
    app.handle(webhooks.installation(repo.installation, "unsuspend"))
    assert len(pull.comments) == 1


def test_a_late_suspension_event_stops_nothing(app, repo, pull):
    repo.installation.suspended = True
    late = webhooks.installation(repo.installation, "suspend")
    repo.installation.suspended = False
    app.handle(late)
    assert [row.suspended for row in app.rows(Installation)] == [False]


def test_a_missed_end_of_suspension_is_noticed_at_the_next_event(app, repo, pull):
    repo.installation.suspended = True
    app.handle(webhooks.installation(repo.installation, "suspend"))
    repo.installation.suspended = False
    app.handle(webhooks.pull_request(pull))
    assert len(pull.comments) == 1


def test_uninstalling_deletes_rows_and_clones(app, github, repo, pull):
    app.handle(webhooks.pull_request(pull))
    app.receive(webhooks.pull_request(pull))
    event = webhooks.installation(repo.installation, "deleted")
    github.uninstall(repo.installation)
    app.handle(event)
    assert [app.rows(table) for table in (Installation, Repo, Job, StoredReport)] == [[]] * 4
    assert clones(app) == []


def test_removing_a_repository_deletes_only_its_own(app, github, repo, pull):
    kept = github.create_repo("acme/kept", repo.installation)
    app.handle(webhooks.pull_request(pull))
    event = webhooks.installation_repositories(repo.installation, "removed", repo)
    repo.installation = None
    app.handle(event)
    assert [row.id for row in app.rows(Repo)] == [kept.id]
    assert app.rows(StoredReport) == clones(app) == []
