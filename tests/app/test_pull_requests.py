from concurrent.futures import ThreadPoolExecutor

import pytest
from markdown_it import MarkdownIt

from bot.comment import MARKER
from bot.store.models import Job
from tests.app.doubles import MAX_COMMITS
from tests.fake_github import webhooks


def only_comment(pull):
    [comment] = pull.comments
    return comment["body"]


def add_commit(pull, message="more", files=None):
    pull.repo.commit(message, files or {f"{message}.txt": "text\n"})
    pull.synchronize()
    return webhooks.pull_request(pull, "synchronize")


def test_an_opened_pull_request_gets_a_comment_and_a_described_label(app, pull):
    app.handle(webhooks.pull_request(pull))
    assert f"| {pull.head[:7]} | `wip` | `Rework cart.txt` | corrective (fix) |" in only_comment(pull)
    assert pull.labels == ["corrective"]
    assert pull.repo.labels["corrective"]["description"] == "Fixes a fault"
    assert app.rows(Job) == []


def test_the_analysis_is_given_the_present_title_and_the_branch(app, repo, pull):
    pull.branch = "feature/ABC-123-x"
    app.analyst.meanwhile.append(lambda: setattr(pull, "title", "Fill the cart"))
    app.handle(webhooks.pull_request(pull))
    assert app.analyst.hints == ("Fill the cart", "feature/ABC-123-x")


def test_a_later_push_edits_the_comment_and_analyses_only_what_is_new(app, pull):
    app.handle(webhooks.pull_request(pull))
    first = pull.comments[0]["id"]
    app.handle(add_commit(pull))
    assert "2 of 2 commit messages" in only_comment(pull)
    assert pull.comments[0]["id"] == first
    assert app.analyst.analysed == ["wip", "more"]


def test_a_new_model_version_analyses_again(app, pull):
    app.handle(webhooks.pull_request(pull))
    app.analyst.version = "2"
    app.handle(webhooks.pull_request(pull))
    assert app.analyst.analysed == ["wip", "wip"]


def test_repeated_events_write_nothing_more(app, github, pull):
    opened = webhooks.pull_request(pull)
    app.handle(opened)
    writes = github.writes()
    app.receive(opened)
    assert app.rows(Job) == []
    app.handle(webhooks.pull_request(pull))
    assert github.writes() == writes


def test_a_second_worker_cannot_take_a_pull_request_that_is_being_analysed(app, pull):
    second_worker_ran = []

    def another_event_and_worker():
        app.receive(webhooks.pull_request(pull))
        with ThreadPoolExecutor() as pool:
            second_worker_ran.append(pool.submit(app.runner.run_next).result())

    app.analyst.meanwhile.append(another_event_and_worker)
    app.handle(webhooks.pull_request(pull))
    assert second_worker_ran == [False]
    assert only_comment(pull)


def test_a_worker_that_lost_its_lease_writes_nothing(app, github, pull):
    app.analyst.meanwhile.append(app.let_time_pass)
    app.handle(webhooks.pull_request(pull))
    assert github.writes() == []
    app.let_time_pass()
    app.work()
    assert only_comment(pull)


@pytest.mark.parametrize("webhook_arrives", [True, False])
def test_a_force_push_during_analysis_ends_on_the_newest_head(app, github, pull, webhook_arrives):
    old_head = pull.head

    def force_push():
        pull.repo.git("switch", "-qC", "topic", "main")
        event = add_commit(pull, "redone")
        if webhook_arrives:
            app.receive(event)

    app.analyst.meanwhile.append(force_push)
    app.handle(webhooks.pull_request(pull))
    assert pull.head[:7] in only_comment(pull)
    assert old_head[:7] not in only_comment(pull)
    assert "issues/update-comment" not in github.writes()


def test_a_late_event_does_not_bring_back_an_old_head(app, pull):
    opened = webhooks.pull_request(pull)
    app.handle(add_commit(pull))
    app.handle(opened)
    assert f"as of {pull.head[:7]}" in only_comment(pull)


def test_a_pull_request_merged_during_analysis_gets_nothing(app, github, pull):
    app.analyst.meanwhile.append(pull.squash)
    app.handle(webhooks.pull_request(pull))
    assert github.writes() == []
    assert app.rows(Job) == []


def test_a_pull_request_closed_before_its_job_is_not_fetched(app, github, pull):
    app.receive(webhooks.pull_request(pull))
    pull.state = "closed"
    app.work()
    assert "git/fetch" not in github.calls
    assert github.writes() == []


def test_a_pasted_marker_is_never_edited_and_ours_is_found_past_the_first_page(app, pull):
    theirs = [dict(pull.comment(login, f"{MARKER}\nmine")) for login in ["stranger", "other[bot]"] * 51]
    app.handle(webhooks.pull_request(pull))
    app.handle(add_commit(pull))
    assert pull.comments[:-1] == theirs
    assert pull.head[:7] in pull.comments[-1]["body"]


def test_a_doubled_comment_of_ours_is_reduced_to_one(app, github, pull):
    for _ in range(2):
        pull.comment(github.app.login, f"{MARKER}\nold")
    app.handle(webhooks.pull_request(pull))
    assert "`wip`" in only_comment(pull)


def test_a_deleted_fork_is_read_from_the_base_repository(app, pull):
    pull.delete_fork()
    app.handle(webhooks.pull_request(pull))
    assert "`Rework cart.txt`" in only_comment(pull)


@pytest.mark.parametrize("catch_up", [("merge", "--no-edit", "main"), ("rebase", "main")])
def test_a_branch_that_caught_up_with_main_has_only_its_own_commits(app, repo, pull, catch_up):
    repo.git("switch", "-q", "main")
    repo.commit("theirs", {"other.txt": "text\n"})
    repo.git("switch", "-q", "topic")
    repo.git(*catch_up)
    pull.synchronize()
    app.handle(webhooks.pull_request(pull, "synchronize"))
    assert app.analyst.analysed == ["wip"]
    assert "other.txt" not in only_comment(pull)


def test_commits_past_the_limit_are_visibly_left_out(app, repo, pull):
    for number in range(MAX_COMMITS + 1):
        repo.commit(f"step{number}", {"cart.txt": f"{number}\n"})
    pull.synchronize()
    app.handle(webhooks.pull_request(pull))
    assert "Abridged: 2 commits before these" in only_comment(pull)


def test_a_pull_request_with_no_commits_of_its_own_gets_nothing(app, github, repo):
    repo.git("branch", "same")
    app.handle(webhooks.pull_request(repo.open_pull("same")))
    assert github.writes() == []
    assert app.rows(Job) == []


@pytest.mark.parametrize(
    ("action", "fields", "queued"),
    [
        ("edited", {"changes": {"title": {"from": "Old"}}}, 1),
        ("edited", {"changes": {"base": {"ref": {"from": "next"}, "sha": {"from": "0" * 40}}}}, 1),
        ("edited", {"changes": {"body": {"from": "Old"}}}, 0),
        ("labeled", {}, 0),
        ("closed", {}, 0),
    ],
)
def test_only_events_that_can_change_the_report_make_a_job(app, pull, action, fields, queued):
    app.receive(webhooks.pull_request(pull, action, **fields))
    assert len(app.rows(Job)) == queued


def test_our_label_is_replaced_when_new_commits_make_it_wrong(app, pull):
    pull.label("maintainer", "needs review")
    app.handle(webhooks.pull_request(pull))
    app.analyst.labels = ("adaptive",)
    app.handle(add_commit(pull))
    assert pull.labels == ["needs review", "adaptive"]


def test_a_type_that_a_person_chose_first_stays_alone(app, pull):
    pull.label("maintainer", "Perfective")
    app.handle(webhooks.pull_request(pull))
    assert pull.labels == ["Perfective"]


def test_a_type_that_a_person_chose_during_analysis_stays_alone(app, pull):
    app.analyst.meanwhile.append(lambda: pull.label("maintainer", "perfective"))
    app.handle(webhooks.pull_request(pull))
    assert pull.labels == ["perfective"]


def test_a_label_that_a_person_removed_never_returns(app, pull):
    app.handle(webhooks.pull_request(pull))
    pull.unlabel("maintainer", "corrective")
    app.handle(add_commit(pull))
    assert pull.labels == []


def test_our_label_that_a_person_put_back_is_theirs(app, pull):
    app.handle(webhooks.pull_request(pull))
    pull.unlabel("maintainer", "corrective")
    pull.label("maintainer", "corrective")
    app.analyst.labels = ("adaptive",)
    app.handle(add_commit(pull))
    assert pull.labels == ["corrective"]


def test_a_repositorys_own_label_keeps_its_colour_and_case(app, github, pull):
    pull.repo.labels["corrective"] = {"name": "Corrective", "color": "123456"}
    app.handle(webhooks.pull_request(pull))
    assert "issues/create-label" not in github.writes()
    assert pull.labels == ["Corrective"]
    app.analyst.labels = ()
    app.handle(add_commit(pull))
    assert pull.labels == []


def test_a_stored_report_is_used_only_under_the_same_configuration(app, repo, pull):
    app.handle(webhooks.pull_request(pull))
    repo.configure("messages: {convention: conventional}")
    app.handle(webhooks.pull_request(pull))
    assert app.analyst.analysed == ["wip", "wip"]
    assert app.analyst.preferences.convention == "conventional"


def test_a_commit_that_cannot_be_analysed_costs_only_itself(app, repo, pull, caplog):
    app.analyst.failures["odd.txt"] = RecursionError("a quotation from the file")
    odd = repo.commit("odd", {"odd.txt": "text\n"})
    app.push(pull)
    body = only_comment(pull)
    assert "2 of 3 commit messages" in body
    assert f"commit {odd[:7]} (could not be analysed)" in body
    assert "Squash message" not in body
    assert app.rows(Job) == []
    assert "RecursionError" in caplog.text
    assert "quotation" not in caplog.text

    app.analyst.failures.clear()
    app.synchronize(pull)
    assert "3 of 3 commit messages" in only_comment(pull)


def test_a_change_that_cannot_be_analysed_keeps_its_label(app, pull):
    app.handle(webhooks.pull_request(pull))
    app.analyst.failures["more.txt"] = IndexError()
    app.push(pull)
    assert pull.labels == ["corrective"]


def test_a_subject_with_markup_is_shown_as_text(app, repo, pull):
    subject = "Tell @team it fixes #1 `x` | </details> $(id)"
    app.push(pull, subject, {"a.txt": "a\n"})
    tokens = [
        child
        for token in MarkdownIt().enable("table").parse(only_comment(pull))
        for child in token.children or []
    ]
    assert [(token.type, token.content) for token in tokens if "@team" in token.content] == [
        ("code_inline", subject)
    ]


def test_thousands_of_files_fit_in_the_comment(app, pull):
    app.push(pull, "files", {f"a folder with a long name/{number}.txt": "text\n" for number in range(3500)})
    assert "…" in only_comment(pull)
    assert len(only_comment(pull)) < 65_536


def test_a_locked_conversation_still_gets_its_label(app, pull):
    pull.locked = True
    app.handle(webhooks.pull_request(pull))
    assert (pull.labels, pull.comments) == (["corrective"], [])
    assert app.rows(Job) == []
