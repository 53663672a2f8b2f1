import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.commands import Command, find_commands
from bot.store.models import Job
from bot.wishes import Order, Record, hidden_records, hide
from tests.app.harness import summary
from tests.fake_github import webhooks
from tests.fake_github.gateway import Fault

MINE = "Keep the cart between visits"


@pytest.mark.parametrize(
    "body", ["/logwright type fix", "  /LogWright \t TYPE   fix  ", "Hello.\r\n/logwright type fix\r\n"]
)
def test_case_and_spaces_do_not_matter(body):
    assert find_commands(body) == [Command("type", "fix")]


@pytest.mark.parametrize(
    "body",
    [
        "> /logwright ignore",
        "> They wrote\n/logwright ignore",
        "```\n/logwright ignore\n```",
        "~~~\n\n/logwright ignore",
        "    /logwright ignore",
        "`/logwright ignore`",
        "Try `this\n/logwright ignore\n`",
        "<!--\n\n/logwright ignore\n-->",
        "Try /logwright ignore",
        "/logwrights ignore",
    ],
)
def test_quoted_fenced_or_mentioned_it_is_no_command(body):
    assert find_commands(body) == []


@given(
    st.lists(st.sampled_from(["/logwright", " help", "\n", "\r", "\r\n", "\x0c", "\u2028", "`", "> ", " "]))
)
def test_nothing_in_a_quotation_is_a_command(pieces):
    text = "".join(pieces)
    assert all(command.verb for command in find_commands(text))
    assert find_commands("> " + text.replace("\r", "\n").replace("\n", "\n> ")) == []


@given(st.text(st.characters(codec="utf-8")))
def test_a_record_is_read_back_only_from_the_end_of_an_answer(text):
    record = Record(
        comment="issue-1", written_at="", author="ann", orders=[Order(verb="message", message=text)]
    )
    assert hidden_records(f"Noted.\r\n\r\n{hide(record)}") == [record]
    assert hidden_records(f"```\n{hide(record)}\n```") == []


def test_only_a_persons_command_on_a_pull_request_makes_a_job(app, pull):
    command = pull.comment("author", "/logwright help")
    app.receive(webhooks.issue_comment(pull, pull.comment("author", "Thanks")))
    app.receive(webhooks.issue_comment(pull, pull.comment("other[bot]", "/logwright help")))
    app.receive(webhooks.issue_comment(pull, command, on_an_issue=True))
    app.receive(webhooks.issue_comment(pull, command, "deleted"))
    assert app.rows(Job) == []


@pytest.mark.parametrize("role", ["read", "none"])
def test_a_strangers_command_has_no_effect_even_once_they_have_access(app, github, repo, pull, role):
    repo.roles["stranger"] = role
    app.say(pull, "/logwright title\n/logwright ignore", "stranger")
    assert (github.writes(), app.analyst.analysed) == ([], [])
    repo.roles["stranger"] = "write"
    app.synchronize(pull)
    assert (pull.title, len(pull.comments), "| `wip` |" in summary(pull)) == ("Some work", 2, True)


@pytest.mark.parametrize("login", ["author", "maintainer"])
def test_title_sets_the_squash_subject_once(app, pull, login):
    assert "from `Some work` to `Rework cart.txt`" in app.say(pull, "/logwright title", login)
    assert pull.title == "Rework cart.txt"
    pull.title = "Other work"
    app.synchronize(pull)
    assert pull.title == "Other work"


def test_title_does_not_set_a_mere_fallback(app, pull):
    app.analyst.confidence = 0
    assert "nothing better" in app.say(pull, "/logwright title")
    assert pull.title == "Some work"


def test_suggest_is_answered_by_the_comment_itself_or_else_by_a_reply(app, pull):
    pull.draft = True
    app.say(pull, "/logwright suggest")
    app.push(pull)
    assert len(pull.comments) == 2
    assert "2 of 2" in summary(pull)
    assert "up to date" in app.say(pull, "/logwright suggest")


def test_ignore_holds_until_suggest(app, github, pull):
    app.handle(webhooks.pull_request(pull))
    assert "leave this pull request alone" in app.say(pull, "/logwright ignore")
    assert len(summary(pull).splitlines()) == 3
    writes, app.analyst.labels = github.writes(), ("adaptive",)
    app.push(pull)
    assert (github.writes(), app.analyst.analysed) == (writes, ["wip"])
    app.say(pull, "/logwright suggest")
    assert (pull.labels, "2 of 2" in summary(pull)) == (["adaptive"], True)


def test_type_sets_the_labels_and_outlives_pushes_and_its_own_comments(app, repo, pull):
    repo.configure("labels: {adaptive: new feature}")
    app.handle(webhooks.pull_request(pull))
    assert "is **adaptive** and **perfective**" in app.say(pull, "/logwright type New Feature, docs")
    del pull.comments[1:]
    app.push(pull)
    assert pull.labels == ["new feature", "perfective"]
    app.say(pull, "/logwright type none")
    assert pull.labels == []


def test_type_brings_back_a_removed_label_but_only_once(app, pull):
    app.handle(webhooks.pull_request(pull))
    for expected, step in [(["corrective"], "/logwright type corrective"), ([], "/logwright help")]:
        pull.unlabel("maintainer", "corrective")
        app.say(pull, step)
        assert pull.labels == expected


def test_a_commits_corrections_outlive_a_rebase(app, repo, pull):
    sha = pull.head[:7]
    app.push(pull)
    app.say(pull, f"/logwright type {sha.upper()} feat\n/logwright message {sha} `{MINE}`\n\nIt was lost.")
    repo.configure("")
    repo.git("rebase", "main")
    app.synchronize(pull)
    assert sha not in summary(pull)
    assert f"| `wip` | `{MINE}` | adaptive (feat) |" in summary(pull)
    assert f"{MINE}\n\nIt was lost." in summary(pull)
    assert "| `more` | `Rework more.txt` | corrective (fix) |" in summary(pull)


def test_a_message_can_be_fenced(app, pull):
    app.say(pull, f"/logwright message {pull.head}\n```text\n{MINE}\n```")
    assert f"| `wip` | `{MINE}` |" in summary(pull)


def test_a_secret_in_a_message_is_neither_repeated_nor_stored(app, pull):
    secret = "ghp_" + "a1B2c3D4e5F6" * 3
    answer = app.say(pull, f"/logwright message {pull.head[:7]} Replace the leaked token {secret}")
    assert secret not in answer + summary(pull) + str(hidden_records(answer))


def test_explain_shows_the_facts_and_a_small_chart(app, repo, pull):
    repo.commit("Sell items", {"shop.py": "def sell(item):\n    ship(item)\n"})
    guarded = 'def sell(item):\n    if item is None:\n        return "</b>`@team`"\n    ship(item)\n'
    app.push(pull, "guard", {"shop.py": guarded})
    facts, _, chart = app.say(pull, f"/logwright explain {pull.head[:7]}").partition(
        "```mermaid\nflowchart TD"
    )
    assert "`shop.py:2`" in facts
    assert 'if item is None"]:::add' in chart.replace("#58;", "")
    assert "@team" not in chart
    assert "</b>" not in chart


@pytest.mark.parametrize(
    ("command", "answer"),
    [
        ("", "`/logwright explain SHA`"),
        ("sugest", "`sugest` is not a command"),
        ("type", "Name a type"),
        ("type @team", "`@team` is not a type"),
        ("type 0000000 fix", "`0000000` is not one of the analysed commits"),
        ("message Keep the cart", "Name a commit and its message"),
        ("message HEAD wip", "says too little"),
        pytest.param("message HEAD " + "long " * 500, "at most 2,000", id="long"),
        ("explain nothing", "is not one of"),
        pytest.param("help" + "\n/logwright help" * 9, "Only the first 5", id="many"),
    ],
)
def test_a_mistaken_command_is_answered(app, pull, command, answer):
    assert answer in app.say(pull, f"/logwright {command.replace('HEAD', pull.head[:7])}")


def test_an_answer_whose_reply_was_lost_is_not_repeated(app, github, pull):
    app.handle(webhooks.pull_request(pull))
    github.faults["issues/create-comment"].append(Fault())
    app.say(pull, "/logwright type adaptive")
    app.let_time_pass()
    app.work()
    assert (len(pull.comments), pull.labels, app.rows(Job)) == (3, ["adaptive"], [])


def test_a_command_in_a_review_thread_is_answered_there(app, pull):
    first = pull.review_comment("maintainer", "Why?")
    command = pull.review_comment("author", "/logwright help", in_reply_to_id=first["id"])
    for _ in range(2):
        app.handle(webhooks.review_comment(pull, command))
    assert len(pull.review_comments) == 3
    assert pull.review_comments[-1]["in_reply_to_id"] == first["id"]
