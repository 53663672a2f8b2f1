import pytest

from bot.checks import GATE, PUSH_CHECK, push_check
from bot.store import jobs
from bot.store.models import Job
from engine.errors import ModelError
from tests.app.test_comment import commit
from tests.fake_github import webhooks

GOOD = "Keep the cart between visits"


@pytest.fixture
def gated(repo, pull):
    repo.configure("checks: {gate: true}")
    return pull


@pytest.fixture
def pushed(repo):
    repo.git("switch", "-qc", "topic")
    return [repo.commit(GOOD, {"a.txt": "a\n"}), repo.commit("wip", {"b.txt": "b\n"})]


def verdict(pull):
    return pull.repo.check(GATE, pull.head)["conclusion"]


def test_a_push_with_no_pull_request_gets_one_neutral_check(app, github, repo, pushed):
    for _ in range(2):
        app.handle(webhooks.push(repo, "refs/heads/topic", pushed))
    run = repo.check(PUSH_CHECK, pushed[-1])
    assert (run["conclusion"], github.writes()) == ("neutral", ["checks/create"])
    assert run["output"]["title"] == "corrective · 1 of 2 commit messages could say more"
    assert "| `wip` | `Rework b.txt` | corrective (fix) |" in run["output"]["summary"]
    assert "Rework a.txt" not in run["output"]["summary"]


@pytest.mark.parametrize(
    ("text", "sender"),
    [
        ("checks: {pushes: no}", "ann"),
        ("ignore: {branches: topic}", "ann"),
        ("ignore: {authors: ann}", "ann"),
        ("", "a[bot]"),
    ],
)
def test_a_push_can_be_left_alone(app, github, repo, pushed, text, sender):
    repo.configure(text)
    app.handle(webhooks.push(repo, "refs/heads/topic", pushed, sender=sender))
    assert (github.writes(), app.analyst.analysed) == ([], [])


def test_a_push_shows_a_mistake_in_the_configuration(app, repo, pushed):
    repo.configure("check: {}")
    app.handle(webhooks.push(repo, "refs/heads/topic", pushed))
    assert "nearest valid key is checks" in repo.check(PUSH_CHECK, pushed[-1])["output"]["summary"]


def test_a_huge_push_is_visibly_abridged():
    summary = push_check([commit(n, "计" * 200, "Reject " + "计" * 200) for n in range(250)], 0.3, 50).summary
    assert len(summary.encode()) < 65_535
    assert "more did not fit" in summary
    assert "50 older commits" in summary


def test_there_is_no_gate_by_default(app, repo, pull):
    app.handle(webhooks.pull_request(pull))
    app.handle(webhooks.push(repo, "refs/heads/gh-readonly-queue/main/pr-1", [pull.head]))
    assert repo.check_runs == []


def test_the_gate_fails_on_a_weak_message_even_with_nothing_better(app, repo, gated):
    app.analyst.confidence = 0
    app.handle(webhooks.pull_request(gated))
    assert verdict(gated) == "failure"
    assert repo.check(GATE, gated.head)["output"]["title"] == "1 weak message"
    repo.git("commit", "--amend", "-qm", GOOD)
    app.synchronize(gated)
    assert verdict(gated) == "success"


def test_a_suggestion_of_ones_own_does_not_pass_the_gate(app, gated):
    app.say(gated, f"/logwright message {gated.head[:7]} {GOOD}")
    assert verdict(gated) == "failure"


def test_with_squashing_only_a_better_title_passes_the_gate(app, repo, gated):
    repo.allow_only("squash")
    app.push(gated)
    assert verdict(gated) == "failure"
    app.say(gated, "/logwright title")
    assert verdict(gated) == "success"


@pytest.mark.parametrize("state", [{"author": "updater[bot]"}, {"draft": True}, {"author": "ann"}])
def test_bots_drafts_and_ignored_authors_pass(app, repo, pull, state):
    repo.configure("checks: {gate: true}\nignore: {authors: ann}")
    vars(pull).update(state)
    app.handle(webhooks.pull_request(pull))
    assert verdict(pull) == "success"


def test_an_ignored_pull_request_passes(app, gated):
    app.handle(webhooks.pull_request(gated))
    app.say(gated, "/logwright ignore")
    assert verdict(gated) == "success"


@pytest.mark.parametrize("failure", [ModelError("no weights"), IndexError()])
def test_our_own_failure_passes_until_the_analysis_works(app, gated, failure):
    gated.title, app.analyst.failures["cart.txt"] = GOOD, failure
    gated.repo.allow_only("rebase")
    app.handle(webhooks.pull_request(gated))
    assert verdict(gated) == "neutral"
    app.analyst.failures.clear()
    app.synchronize(gated)
    assert verdict(gated) == "failure"


def test_after_a_killed_worker_the_gate_concludes_before_the_next_try(app, gated):
    app.receive(webhooks.pull_request(gated))
    with app.database.transaction() as session:
        jobs.claim(session)
    app.let_time_pass()
    app.let_time_pass()
    seen = []
    app.analyst.meanwhile.append(lambda: seen.append(verdict(gated)))
    app.work()
    assert (seen, verdict(gated)) == (["neutral"], "failure")


@pytest.mark.parametrize("event", ["push", "merge_group"])
def test_a_merge_queue_passes(app, repo, gated, event):
    sha = repo.commit("Merge pull request #1")
    push = webhooks.push(repo, "refs/heads/gh-readonly-queue/main/pr-1", [sha], seen=[sha])
    app.handle(push if event == "push" else webhooks.about_head(repo, event, "checks_requested", sha))
    assert [(run["name"], run["head_sha"], run["conclusion"]) for run in repo.check_runs] == [
        (GATE, sha, "success")
    ]


@pytest.mark.parametrize("event", ["check_run", "check_suite"])
def test_a_rerun_judges_again_and_always_concludes_anew(app, repo, gated, event):
    repo.allow_only("squash", "PR_TITLE")
    app.handle(webhooks.pull_request(gated))
    app.handle(webhooks.about_head(repo, event, "rerequested", gated.head))
    gated.title = GOOD
    app.handle(webhooks.about_head(repo, event, "rerequested", gated.head))
    assert [run["conclusion"] for run in repo.check_runs] == ["failure", "failure", "success"]


def test_a_rerun_of_a_push_repeats_it(app, repo, pushed):
    app.handle(webhooks.push(repo, "refs/heads/topic", pushed))
    app.receive(webhooks.about_head(repo, "check_suite", "requested", pushed[-1]))
    assert app.rows(Job) == []
    app.handle(webhooks.about_head(repo, "check_run", "rerequested", pushed[-1]))
    first, second = repo.check_runs
    assert first["output"] == second["output"]
