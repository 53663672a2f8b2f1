from dataclasses import replace

from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from bot import comment
from bot.advice import advise
from bot.comment import MARKER
from bot.config import Config
from bot.payloads import Merging
from engine.report import CommitReport, PullReport
from tests.app.doubles import classification, suggestion

MARKDOWN = MarkdownIt("commonmark").enable("table")
PIECES = ["@team", "fixes #1", "`", "```", "~~~", "|", "\\", "</details>", "$(id)", "<!--", "[a](b)", "**"]
awkward_text = st.lists(st.sampled_from([*PIECES, "\n", "\r", " ", "\t", "\x00", "\u2028", "计"])).map(
    "".join
)


def commit(number=1, now="wip", suggested="Reject empty names", body="", weak=True, unread=()):
    sha = f"{number:07}".ljust(40, "a")
    return CommitReport(sha, now, weak, suggestion(suggested, body), classification("corrective"), unread)


def report(*commits, squash="Reject empty names in the parser", **fields):
    whole = PullReport("f" * 40, commits, 0, suggestion(squash), classification("corrective"))
    return replace(whole, **fields)


def render_comment(report, *, regardless=False):
    return comment.render_comment(
        advise(report, "Reject empty names", Merging(), Config(), regardless=regardless)
    )


def outside_code(body):
    """The comment's structure and text, without what is inside code."""
    tokens = [each for token in MARKDOWN.parse(body) for each in token.children or [token]]
    return [(token.type, "" if token.type in ("code_inline", "fence") else token.content) for token in tokens]


def test_the_comment_leads_with_the_labels_and_the_weak_messages():
    good = commit(2, "Explain how names are parsed", weak=False)
    body = render_comment(report(commit(body="They crashed the parser."), good))
    assert body.startswith(
        f"{MARKER}\n\n"
        "**corrective** · 1 of 2 commit messages could say more\n\n"
        "| Commit | Now | Suggested | Type |\n"
        "| --- | --- | --- | --- |\n"
        "| 0000001 | `wip` | `Reject empty names` | corrective (fix) |\n\n"
        "**Squash message**\n\n"
        "```text\nReject empty names in the parser\n```\n\n"
        "<details><summary>Full messages</summary>"
    )
    assert "Reject empty names\n\nThey crashed the parser." in body
    assert "| 0000002 | `Explain how names are parsed` | corrective (fix) |" in body
    assert "Abridged" not in body


def test_a_message_is_not_offered_as_its_own_replacement():
    body = render_comment(report(commit(now="Update", suggested="Update"), classification=classification()))
    assert "commit message could say more" not in body
    assert "Suggested" not in body


@given(awkward_text)
def test_other_peoples_text_changes_nothing_outside_code(text):
    def rendered(text):
        one = commit(
            now=f"{text}a{text}", suggested=f"Reject names{text}", body=f"{text}c", unread=(f"{text}d",)
        )
        return render_comment(report(one, replace(one, weak=False), squash=f"Reject names{text}"))

    assert outside_code(rendered(text)) == outside_code(rendered(""))


def test_awkward_text_is_shown_as_written():
    subject = "`x` | @team fixes #1 </details> $(id)"
    tokens = MARKDOWN.parse(render_comment(report(commit(now=subject))))
    assert subject in [child.content for token in tokens for child in token.children or []]


def test_three_hundred_ordinary_commits_are_all_listed():
    body = render_comment(report(*map(commit, range(300))))
    assert all(f"| {number:07} |" in body for number in range(300))
    assert "More suggestions (290)" in body


def test_a_huge_report_fits_and_says_what_is_missing():
    commits = [commit(number, "计" * 500, "Reject names " + "`" * 500, "😀" * 3000) for number in range(300)]
    unread = tuple(f"{'d/' * 200}{number} (too many files)" for number in range(3500))
    body = render_comment(report(*commits, squash="😀" * 70_000, unread=unread, omitted_commits=50))
    assert len(body.encode()) < 65_536
    assert "50 commits before these" in body
    assert f"{300 - body.count('| corrective (fix) |')} commits did not fit" in body
    assert "Not read (3,500)" in body
    assert body.count("<details>") == body.count("</details>")


def test_a_squash_subject_that_people_wrote_is_folded_under_the_table():
    theirs = replace(suggestion("Reject empty names in the parser"), generator="author")
    whole = replace(report(commit(), commit(2)), squash=theirs)
    assert "<summary>Squash message</summary>" in render_comment(whole)
    assert "**Squash message**" in render_comment(whole, regardless=True)


def test_a_column_of_unknown_types_is_left_out():
    unsure = replace(commit(), classification=classification())
    assert "| Commit | Now | Suggested |\n" in render_comment(report(unsure))
