import pytest

from tests.app.harness import summary
from tests.fake_github import webhooks
from tests.fake_github.gateway import Fault

SHOP = "import os\n\n\ndef sell(item):\n    wait(5)\n    ship(item)\n\n\ndef refund(item):\n    pay(item)\n"
GUARDED = SHOP.replace("os\n", "os\nimport sys\n").replace(
    "    ship", "    if item is None:\n        return\n    ship"
)


@pytest.fixture
def pull(repo):
    repo.commit("Sell items", {"shop.py": SHOP, ".github/logwright.yml": "comment: {style: review}"})
    repo.git("switch", "-qc", "topic")
    repo.commit("wip", {"shop.py": GUARDED})
    repo.commit("more", {"shop.py": f"# The shop.\n# It sells.\n{GUARDED}"})
    return repo.open_pull("topic", "Refuse to sell a missing item")


def places(pull):
    return [(each["path"], each["side"], each["line"]) for each in pull.review_comments]


def test_each_suggestion_is_on_its_main_line_as_that_is_numbered_now(app, pull):
    app.handle(webhooks.pull_request(pull))
    assert [review["state"] for review in pull.reviews] == ["COMMENTED"]
    assert places(pull) == [("shop.py", "RIGHT", 9), ("shop.py", "RIGHT", 1)]
    assert "says `wip`" in pull.review_comments[0]["body"]
    assert pull.comments == []


def test_a_suggestion_is_posted_once_despite_a_rebase_or_a_deletion(app, repo, pull):
    app.handle(webhooks.pull_request(pull))
    pull.review_comments.clear()
    repo.configure("comment: {style: Review}")
    repo.git("rebase", "main")
    app.push(pull, "notes")
    assert (len(pull.reviews), places(pull)) == (2, [("notes.txt", "RIGHT", 1)])


def test_a_removal_is_on_the_old_side(app, repo, pull):
    repo.git("reset", "--hard", "main")
    app.push(pull, "less", {"shop.py": SHOP.partition("\n\ndef refund")[0]})
    assert places(pull) == [("shop.py", "LEFT", 9)]


def test_a_line_that_is_no_longer_in_the_diff_moves_to_the_summary(app, pull):
    app.push(pull, "Sell missing items after all", {"shop.py": f"# The shop.\n# It sells.\n{SHOP}"})
    assert places(pull) == [("shop.py", "RIGHT", 1)]
    assert "2 of 3 commit messages could say more (1 in the review)" in summary(pull)
    assert "| `wip` | `Rework shop.py` |" in summary(pull)


def test_a_refused_review_moves_to_the_summary(app, github, pull):
    github.faults["pulls/create-review"].append(Fault(422, "Line could not be resolved"))
    app.handle(webhooks.pull_request(pull))
    assert "2 of 2 commit messages could say more\n" in summary(pull)


def test_a_review_whose_reply_was_lost_is_not_repeated(app, github, pull):
    github.faults["pulls/create-review"].append(Fault())
    app.handle(webhooks.pull_request(pull))
    app.let_time_pass()
    app.work()
    assert len(pull.reviews) == 1


def test_a_command_in_a_suggestions_thread_is_about_its_commit(app, repo, pull):
    app.handle(webhooks.pull_request(pull))
    command = pull.review_comment(
        "author", "/logwright type adaptive", in_reply_to_id=pull.review_comments[0]["id"]
    )
    app.handle(webhooks.review_comment(pull, command))
    assert f"{repo.git('rev-parse', 'HEAD~')[:7]} is **adaptive**" in pull.review_comments[-1]["body"]
    assert pull.labels == ["corrective"]
