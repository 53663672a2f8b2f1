from bot.store.models import Job, StoredReport
from tests.fake_github import webhooks


def test_a_pushed_commit_is_not_analysed_again_for_its_pull_request(app, github, repo, pull):
    app.handle(webhooks.push(repo, "refs/heads/topic", [pull.head]))
    assert github.writes() == []
    assert [row.sha for row in app.rows(StoredReport)] == [pull.head]
    app.handle(webhooks.pull_request(pull))
    assert app.analyst.analysed == ["wip"]
    assert "`Rework cart.txt`" in pull.comments[0]["body"]


def test_a_new_branch_has_only_its_own_commits_analysed(app, repo, pull):
    repo.git("switch", "-qc", "stacked")
    own = repo.commit("own", {"a.txt": "a\n"})
    app.handle(webhooks.push(repo, "refs/heads/stacked", [pull.head, own], seen=[pull.head]))
    assert app.analyst.analysed == ["own"]


def test_on_the_default_branch_only_direct_pushes_are_analysed(app, repo, pull):
    pull.squash()
    direct = repo.commit("direct", {"a.txt": "a\n"})
    app.handle(webhooks.push(repo, "refs/heads/main", [pull.merge_commit, direct]))
    assert app.analyst.analysed == ["direct"]


def test_the_first_commit_of_a_repository_is_analysed(app, repo):
    app.handle(webhooks.push(repo, "refs/heads/main", [repo.git("rev-parse", "HEAD")]))
    [row] = app.rows(StoredReport)
    assert row.report["suggestion"]["subject"] == "Rework README.md, cart.txt"


def test_a_tag_is_ignored(app, repo, pull):
    app.receive(webhooks.push(repo, "refs/tags/v1", [pull.head]))
    assert app.rows(Job) == []


def test_a_deleted_branch_is_ignored(app, repo, pull):
    app.receive(webhooks.push(repo, "refs/heads/topic", [], before=pull.head))
    assert app.rows(Job) == []


def test_a_pull_request_goes_before_a_waiting_push(app, repo, pull):
    app.receive(webhooks.push(repo, "refs/heads/topic", [pull.head]))
    app.receive(webhooks.pull_request(pull))
    app.runner.run_next()
    assert [job.kind for job in app.rows(Job)] == ["push"]


def test_reports_are_not_shared_between_repositories(app, github, repo, pull):
    copy = github.create_repo("other/shop", github.install())
    copy.git("fetch", "-q", str(repo.path), "topic:topic")
    for each in (repo, copy):
        app.handle(webhooks.push(each, "refs/heads/topic", [pull.head]))
    assert app.analyst.analysed == ["wip", "wip"]
