"""When the app speaks, and when it does not."""

import pytest

from bot.advice import is_sound
from bot.store.models import Job
from tests.app.doubles import suggestion
from tests.app.harness import summary
from tests.fake_github import webhooks

GOOD = "Keep the cart between visits"


def reword(app, pull, message=GOOD):
    pull.repo.git("commit", "--amend", "-qm", message)
    app.synchronize(pull)


def test_a_well_described_pull_request_gets_labels_only(app, pull):
    pull.title = GOOD
    reword(app, pull)
    assert (pull.labels, pull.comments) == (["corrective"], [])


@pytest.mark.parametrize("confidence", [0, 0.2])
def test_a_weak_message_with_nothing_better_gets_no_comment(app, pull, confidence):
    app.analyst.confidence = confidence
    app.handle(webhooks.pull_request(pull))
    assert (pull.labels, pull.comments) == (["corrective"], [])


@pytest.mark.parametrize(
    "subject", ["Update Foo.java", "fix(parser): update Parser.read", "Update read in Parser", "Fix it", ""]
)
def test_naming_a_place_is_not_better_however_sure(subject):
    assert not is_sound(suggestion(subject, confidence=1), 0)
    assert is_sound(suggestion("Update lodash to 4.17"), 0)


def test_a_good_title_is_the_suggestion_for_a_lone_weak_commit(app, pull):
    pull.title, app.analyst.confidence = GOOD, 0
    app.handle(webhooks.pull_request(pull))
    assert f"| `wip` | `{GOOD}` |" in summary(pull)


def test_the_comment_shrinks_to_a_line_and_grows_again(app, pull):
    app.handle(webhooks.pull_request(pull))
    reword(app, pull)
    assert summary(pull).splitlines()[2:] == [f"**corrective** · nothing to suggest, as of {pull.head[:7]}."]
    app.push(pull)
    assert "1 of 2 commit messages" in summary(pull)


def test_with_squashing_only_weak_commits_do_not_matter(app, repo, pull):
    repo.allow_only("squash")
    pull.title = GOOD
    app.push(pull)
    assert pull.comments == []


def test_with_squashing_only_a_weak_title_gets_the_squash_message_and_no_table(app, repo, pull):
    repo.allow_only("squash")
    app.push(pull)
    assert "squashing would land `Some work`" in summary(pull)
    assert "Rework cart.txt, more.txt" in summary(pull)
    assert "| Commit |" not in summary(pull)


@pytest.mark.parametrize(("setting", "comments"), [("COMMIT_OR_PR_TITLE", 1), ("PR_TITLE", 0)])
def test_a_lone_commit_is_squashed_under_the_subject_that_the_setting_names(
    app, repo, pull, setting, comments
):
    repo.allow_only("squash", setting)
    pull.title = GOOD
    app.handle(webhooks.pull_request(pull))
    assert len(pull.comments) == comments


def test_without_squashing_the_title_does_not_matter(app, repo, pull):
    repo.allow_only("rebase")
    reword(app, pull)
    app.push(pull, "Explain how carts are kept", {"a.txt": "a\n"})
    assert pull.comments == []
    app.push(pull)
    assert "Squash message" not in summary(pull)


def test_the_configuration_can_say_that_the_team_always_squashes(app, repo, pull):
    repo.configure("messages: {merge_method: squash}")
    pull.title = GOOD
    app.push(pull)
    assert pull.comments == []


def test_unreadable_merge_settings_count_as_a_new_repositorys(app, github, pull):
    github.faults["graphql"].append({"type": "FORBIDDEN", "message": "Resource not accessible"})
    app.handle(webhooks.pull_request(pull))
    assert "| `wip` |" in summary(pull)


def test_a_spent_query_limit_is_waited_for(app, github, pull):
    github.faults["graphql"].append({"type": "RATE_LIMITED", "message": "Spent"})
    app.handle(webhooks.pull_request(pull))
    assert (pull.comments, app.rows(Job)[0].attempts) == ([], 0)


def test_a_bots_pull_request_gets_labels_only(app, repo, pull):
    repo.configure("comment: {when: always, style: review}")
    pull.author = "updater[bot]"
    app.handle(webhooks.pull_request(pull))
    assert (pull.labels, pull.comments, pull.reviews) == (["corrective"], [], [])


def test_a_draft_waits_until_it_is_ready(app, github, pull):
    pull.draft = True
    app.handle(webhooks.pull_request(pull))
    assert (github.writes(), app.analyst.analysed) == ([], [])
    pull.draft = False
    app.handle(webhooks.pull_request(pull, "ready_for_review"))
    assert summary(pull)


def test_a_deleted_comment_comes_back_only_when_asked(app, pull):
    app.handle(webhooks.pull_request(pull))
    for _ in range(2):
        pull.delete_comment("author", pull.comments[-1])
        app.push(pull, f"more{len(pull.deletions)}")
        assert summary(pull) is None
        app.say(pull, "/logwright suggest")
        assert summary(pull)


def test_always_shows_suggestions_for_good_messages(app, repo, pull):
    repo.configure("comment: {when: always}")
    reword(app, pull)
    assert f"| `{GOOD}` | `Rework cart.txt` |" in summary(pull)


def test_asked_shows_none_until_then(app, repo, pull):
    repo.configure("comment: {when: asked}")
    app.handle(webhooks.pull_request(pull))
    assert (pull.labels, pull.comments) == (["corrective"], [])
    assert "| `wip` |" in app.say(pull, "/logwright suggest")
