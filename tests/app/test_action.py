import asyncio
import json
import time
from pathlib import Path

import pytest
import yaml

from bot.errors import GitHubError, SettingsError
from tests.app.doubles import MAX_COMMITS, ScriptedAnalyst
from tests.app.harness import summary
from tests.app.processes import logwright
from tests.fake_github import webhooks
from tests.fake_github.state import Token
from workers.action import load_workflow, run_action

PERMISSIONS = {"contents": "read", "metadata": "read", "pull_requests": "write", "checks": "write"}


@pytest.fixture
def trigger(github, repo, tmp_path, monkeypatch):
    """Sets what GitHub Actions gives a step."""
    github.app.slug = "github-actions"
    github.tokens["workflow"] = Token(repo.installation, [repo.id], time.time() + 3600, dict(PERMISSIONS))

    def trigger(webhook):
        event = tmp_path / "event.json"
        event.write_text(
            json.dumps({key: item for key, item in webhook.payload.items() if key != "installation"})
        )
        name = "pull_request_target" if webhook.event == "pull_request" else webhook.event
        variables = {"EVENT_NAME": name, "EVENT_PATH": event, "TOKEN": "workflow", "SERVER_URL": github.url}
        for key, value in (variables | {"REPOSITORY": repo.full_name}).items():
            monkeypatch.setenv(f"GITHUB_{key}", str(value))

    return trigger


@pytest.fixture
def run(github, trigger):
    def run(webhook, analyst=None):
        trigger(webhook)
        options = {"login": github.app.login, "write_interval": 0}
        return asyncio.run(run_action(load_workflow(), analyst or ScriptedAnalyst(), MAX_COMMITS, **options))

    return run


def test_the_command_comments_on_a_fork_with_the_real_models(trigger, repo, tmp_path):
    repo.git("switch", "-qc", "topic")
    repo.commit("wip", {"shop.py": "def refund(item):\n    pay(item)\n"})
    pull = repo.open_pull("topic", "Refund items that were returned")
    pull.delete_fork()
    trigger(webhooks.pull_request(pull))
    with logwright(tmp_path, {"write_interval": 0}, "action") as action:
        assert action.process.wait() == 0, action.output
    assert "| `wip` |" in summary(pull)


def test_commands_are_remembered_from_run_to_run(run, pull):
    for text in ("/logwright suggest", "/logwright type adaptive"):
        run(webhooks.issue_comment(pull, pull.comment("author", text)))
    pull.repo.commit("more", {"a.txt": "a\n"})
    pull.synchronize()
    run(webhooks.pull_request(pull, "synchronize"))
    assert (pull.labels, len(pull.comments)) == (["adaptive"], 4)
    assert "2 of 2" in summary(pull)


@pytest.mark.parametrize(("deleter", "comments"), [("author", 0), ("github-actions[bot]", 1)])
def test_a_comment_that_a_person_deleted_stays_away(run, pull, deleter, comments):
    run(webhooks.pull_request(pull))
    pull.delete_comment(deleter, pull.comments[0])
    run(webhooks.pull_request(pull, "synchronize"))
    assert len(pull.comments) == comments


def test_a_push_during_the_run_ends_on_the_newest_head(run, repo, pull):
    analyst = ScriptedAnalyst()
    analyst.meanwhile.append(lambda: (repo.commit("more", {"a.txt": "a\n"}), pull.synchronize()))
    run(webhooks.pull_request(pull), analyst)
    assert f"as of {pull.head[:7]}" in summary(pull)


def test_a_push_and_a_merge_group_get_their_checks(run, repo):
    sha = repo.commit("wip", {".github/logwright.yml": "checks: {gate: true}"})
    run(webhooks.push(repo, "refs/heads/main", [sha]))
    run(webhooks.about_head(repo, "merge_group", "checks_requested", sha))
    assert [check["conclusion"] for check in repo.check_runs] == ["neutral", "success"]


def test_another_event_needs_nothing(run, github, pull):
    assert not run(webhooks.pull_request(pull, "labeled"))
    assert github.calls == []


def test_a_token_that_cannot_write_is_explained(run, github, pull):
    github.tokens["workflow"].permissions["pull_requests"] = "read"
    with pytest.raises(GitHubError, match="`pull_request_target` for forks"):
        run(webhooks.pull_request(pull))


def test_outside_a_workflow_the_missing_variable_is_named(monkeypatch):
    monkeypatch.delenv("GITHUB_EVENT_NAME", raising=False)
    with pytest.raises(SettingsError, match="GITHUB_EVENT_NAME"):
        load_workflow()


def test_the_action_checks_nothing_out_and_puts_no_expression_in_a_script():
    steps = yaml.safe_load((Path(__file__).parents[2] / "action.yml").read_text())["runs"]["steps"]
    assert not any("checkout" in step.get("uses", "") or "${{" in step.get("run", "") for step in steps)
