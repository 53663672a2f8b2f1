"""The one comment on a pull request, as a pure function of its report."""

from collections.abc import Sequence

from bot.markdown import code_block, code_span, details, table
from engine.report import Classification, CommitReport, PullReport

MARKER = "<!-- logwright -->"
MAX_BYTES = 65_000  # GitHub's limit is 65,536 characters, and a character is at least a byte.

_VISIBLE_ROWS = 10
_MAX_UNREAD = 30
_SUBJECT_LIMIT, _PATH_LIMIT, _MESSAGE_LIMIT, _SQUASH_LIMIT = 120, 200, 2_000, 8_000

_HOW_TO_APPLY = (
    "When squashing, paste the squash message into the merge box. To change a commit's own message, run "
    "`git rebase -i` on your branch, mark the commit `reword`, and then `git push --force-with-lease`."
)
_FEEDBACK = "Wrong label? Change it, and your choice stays."


def render_comment(report: PullReport) -> str:
    """Lists as many commits as fit, and says how many did not."""
    room = max(len(report.commits), _MAX_UNREAD)
    while len((body := _render(report, room)).encode()) > MAX_BYTES:
        room = room * 3 // 4
    return body


def _render(report: PullReport, room: int) -> str:
    improvable = [commit for commit in report.commits if _has_suggestion(commit)]
    others = [commit for commit in report.commits if not _has_suggestion(commit)]
    suggested = improvable[:room]
    listed = others[: room - len(suggested)]
    blocks = [
        MARKER,
        _headline(report, len(improvable)),
        _suggestions(suggested[:_VISIBLE_ROWS]),
        _abridgement(report, len(report.commits) - len(suggested) - len(listed)),
        _squash(report),
        _more_suggestions(suggested[_VISIBLE_ROWS:]),
        _full_messages(suggested),
        _other_commits(listed, "Other commits" if improvable else "Commits"),
        details("How to apply", _HOW_TO_APPLY) if improvable else "",
        _unread(report, min(room, _MAX_UNREAD)),
        f"<sub>Logwright, as of {report.head[:7]}. {_FEEDBACK}</sub>",
    ]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _has_suggestion(commit: CommitReport) -> bool:
    return commit.weak and commit.suggestion.subject not in ("", commit.current_subject)


def _headline(report: PullReport, improvable: int) -> str:
    total = len(report.commits)
    if not improvable:
        verdict = "no commit messages to suggest"
    elif total == 1:
        verdict = "the commit message could say more"
    else:
        verdict = f"{improvable} of {total} commit messages could say more"
    labels = ", ".join(f"**{label}**" for label in report.classification.labels)
    return f"{labels} · {verdict}" if labels else verdict.capitalize()


def _suggestions(commits: Sequence[CommitReport]) -> str:
    rows = [
        [_sha(c), _subject(c.current_subject), _subject(c.suggestion.subject), _type(c.classification)]
        for c in commits
    ]
    return table(["Commit", "Now", "Suggested", "Type"], rows) if rows else ""


def _more_suggestions(commits: Sequence[CommitReport]) -> str:
    return details(f"More suggestions ({len(commits)})", _suggestions(commits)) if commits else ""


def _abridgement(report: PullReport, unlisted: int) -> str:
    notes = []
    if report.omitted_commits:
        notes.append(f"{_commits(report.omitted_commits)} before these went into the squash message only")
    if unlisted:
        notes.append(f"{_commits(unlisted)} did not fit in this comment")
    return f"*Abridged: {'; '.join(notes)}.*" if notes else ""


def _squash(report: PullReport) -> str:
    if not report.commits or not report.squash.message:
        return ""
    return f"**Squash message**\n\n{code_block(report.squash.message, _SQUASH_LIMIT)}"


def _full_messages(commits: Sequence[CommitReport]) -> str:
    blocks = [
        f"{_sha(commit)}\n\n{code_block(commit.suggestion.message, _MESSAGE_LIMIT)}"
        for commit in commits
        if commit.suggestion.body
    ]
    return details("Full messages", *blocks) if blocks else ""


def _other_commits(commits: Sequence[CommitReport], title: str) -> str:
    rows = [[_sha(c), _subject(c.current_subject), _type(c.classification)] for c in commits]
    return details(f"{title} ({len(rows)})", table(["Commit", "Message", "Type"], rows)) if rows else ""


def _unread(report: PullReport, room: int) -> str:
    files = list(dict.fromkeys([*report.unread, *(file for c in report.commits for file in c.unread)]))
    lines = [f"- {code_span(file, _PATH_LIMIT)}" for file in files[:room]]
    if len(files) > room:
        lines.append(f"- and {len(files) - room:,} more")
    return details(f"Files not read ({len(files):,})", "\n".join(lines)) if files else ""


def _sha(commit: CommitReport) -> str:
    return (commit.sha or "")[:7]


def _subject(text: str) -> str:
    return code_span(text, _SUBJECT_LIMIT)


def _type(classification: Classification) -> str:
    if not classification.labels:
        return "unsure"
    return f"{', '.join(classification.labels)} ({classification.conventional_type})"


def _commits(count: int) -> str:
    return "1 commit" if count == 1 else f"{count:,} commits"
