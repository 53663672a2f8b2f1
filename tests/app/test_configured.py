"""Where the configuration comes from, and what it changes."""

import pytest

from bot.store.models import Job
from tests.app.harness import summary
from tests.fake_github import webhooks

BUG = "labels: {corrective: Bug, adaptive: enhancement}"


@pytest.fixture
def shared(github, repo):
    shared = github.create_repo("acme/.github", repo.installation)
    shared.commit("Share the settings", {".github/logwright.yml": "labels: {corrective: type/shared fix}"})
    return shared


@pytest.mark.parametrize("name", ["logwright.yml", "logwright.yaml"])
def test_labels_take_the_repositorys_names(app, repo, pull, name):
    repo.configure(f"\ufeff{BUG}\r\n", name)
    app.handle(webhooks.pull_request(pull))
    assert (pull.labels, repo.labels["bug"]["description"]) == (["Bug"], "Fixes a fault")
    app.analyst.labels = ("adaptive",)
    app.push(pull)
    assert pull.labels == ["enhancement"]


@pytest.mark.parametrize("theirs", ["enhancement", "perfective", "adaptive"])
def test_a_persons_type_under_either_name_stops_ours(app, repo, pull, theirs):
    repo.configure(BUG)
    pull.label("maintainer", theirs)
    app.handle(webhooks.pull_request(pull))
    assert pull.labels == [theirs]


def test_a_new_name_replaces_our_old_label(app, repo, pull):
    app.handle(webhooks.pull_request(pull))
    repo.configure(BUG)
    app.push(pull)
    assert pull.labels == ["Bug"]


@pytest.mark.parametrize("text", ["labels: {enabled: no}", "labels: {corrective: false}"])
def test_labels_can_be_turned_off(app, repo, pull, text):
    repo.configure(text)
    app.handle(webhooks.pull_request(pull))
    assert pull.labels == []


def test_a_pull_request_that_edits_the_configuration_is_not_obeyed(app, pull):
    app.push(pull, "quiet", {".github/logwright.yml": "ignore: {authors: author}"})
    assert summary(pull)


def test_the_organisations_file_is_the_fallback(app, github, pull, shared):
    app.handle(webhooks.pull_request(pull))
    assert pull.labels == ["type/shared fix"]
    [token] = [token for token in github.tokens.values() if token.repository_ids == [shared.id]]
    assert token.permissions == {"contents": "read"}
    app.analyst.labels = ()
    app.push(pull)
    assert pull.labels == []


@pytest.mark.parametrize(("public", "label"), [(True, "type/shared fix"), (False, "corrective")])
def test_without_the_app_the_organisations_file_is_read_only_if_public(app, pull, shared, public, label):
    shared.installation, shared.public = None, public
    app.handle(webhooks.pull_request(pull))
    assert pull.labels == [label]


def test_an_empty_file_of_its_own_sets_the_organisations_aside(app, repo, pull, shared):
    repo.configure("")
    app.handle(webhooks.pull_request(pull))
    assert pull.labels == ["corrective"]


def test_a_mistake_gets_one_message_and_nothing_else_until_it_is_mended(app, repo, pull):
    repo.configure("labels:\n  corective: bug\n")
    app.handle(webhooks.pull_request(pull))
    app.push(pull)
    assert "line 2: unknown key 'corective'; the nearest valid key is labels.corrective`" in summary(pull)
    assert (pull.labels, app.rows(Job)) == ([], [])
    assert repo.check("Logwright gate", pull.head)["conclusion"] == "neutral"
    repo.configure(BUG)
    app.synchronize(pull)
    assert "| `wip` |" in summary(pull)


def test_a_mistake_in_the_organisations_file_names_it(app, pull, shared):
    shared.configure("comment: [")
    app.handle(webhooks.pull_request(pull))
    assert "acme/.github: .github/logwright.yml, line 1" in summary(pull)


@pytest.mark.parametrize("rule", ["authors: [Author]", "branches: ['top*']", "base_branches: [main]"])
def test_an_ignored_pull_request_gets_nothing(app, github, repo, pull, rule):
    repo.configure(f"ignore:\n  {rule}")
    app.handle(webhooks.pull_request(pull))
    assert (github.writes(), app.analyst.analysed) == ([], [])
