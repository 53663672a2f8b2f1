"""The one comment on a pull request, as a pure function of the advice."""

from collections.abc import Callable, Sequence

from bot.advice import Advice, is_sound
from bot.markdown import code_block, code_span, details, table
from engine.report import Classification, CommitReport, PullReport

MARKER = "<!-- logwright -->"
MAX_BYTES = 64_000  # GitHub's limit is 65,536 characters, and a character is at least a byte.
MESSAGE_LIMIT = 2_000
HOW_TO_REWORD = (
    "To change a commit's message, run `logwright reword BASE..HEAD`, or `git rebase -i` and mark the commit "
    "`reword`. Then `git push --force-with-lease`."
)

_VISIBLE_ROWS = 10
_MAX_UNREAD = 30
_SUBJECT_LIMIT, _PATH_LIMIT, _SQUASH_LIMIT, _PROBLEM_LIMIT = 120, 200, 8_000, 500

_HOW_TO_SQUASH = (
    "When squashing, paste the squash message into the merge box. "
    "`/logwright title` makes its subject the title."
)
_FEEDBACK = "`/logwright help` shows how to correct or silence it."


def render_comment(advice: Advice) -> str:
    """Lists as many commits as fit, and says how many did not."""
    return abridged(lambda room: _render(advice, room), max(len(advice.report.commits), _MAX_UNREAD))


def render_settled(advice: Advice) -> str:
    verdict = "the suggestions are in the review" if advice.in_review else "nothing to suggest"
    return one_line(f"{_headline(advice.report, verdict)}, as of {advice.report.head[:7]}.")


def one_line(text: str) -> str:
    return f"{MARKER}\n\n{text}\n"


def config_problem(problem: str) -> str:
    return f"Logwright is paused until its configuration is mended: {code_span(problem, _PROBLEM_LIMIT)}"


def abridged(render: Callable[[int], str], room: int) -> str:
    """The text with as much room as GitHub allows."""
    while len((text := render(room)).encode()) > MAX_BYTES:
        room = room * 3 // 4
    return text


def subject_span(text: str) -> str:
    return code_span(text, _SUBJECT_LIMIT)


def type_text(classification: Classification) -> str:
    if not classification.labels:
        return "unsure"
    return f"{', '.join(classification.labels)} ({classification.conventional_type})"


def _render(advice: Advice, room: int) -> str:
    report, offered = advice.report, {commit.sha for commit in advice.commits}
    every = report.commits if advice.merging.keeps_commits else ()
    suggested = advice.commits[:room]
    listed = [commit for commit in every if commit.sha not in offered][: room - len(suggested)]
    blocks = [
        MARKER,
        _headline(report, _verdict(advice)),
        _suggestions(suggested[:_VISIBLE_ROWS]),
        _abridgement(report, len(every) - len(suggested) - len(listed)),
        _squash(advice),
        _more_suggestions(suggested[_VISIBLE_ROWS:]),
        _full_messages(suggested),
        _other_commits(listed, advice),
        _how_to_apply(advice),
        _unread(report, min(room, _MAX_UNREAD)),
        f"<sub>Logwright, as of {report.head[:7]}. {_FEEDBACK}</sub>",
    ]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _headline(report: PullReport, verdict: str) -> str:
    labels = ", ".join(f"**{label}**" for label in report.classification.labels)
    return f"{labels} · {verdict}" if labels else verdict[0].upper() + verdict[1:]


def _verdict(advice: Advice) -> str:
    total, count = len(advice.report.commits), len(advice.commits) + advice.in_review
    if count and total == 1:
        return "the commit message could say more"
    if count:
        elsewhere = f" ({advice.in_review} in the review)" if advice.in_review else ""
        return f"{count} of {total} commit messages could say more{elsewhere}"
    if advice.weak_title is not None:
        return f"squashing would land {subject_span(advice.weak_title)}, which could say more"
    if advice.merging.keeps_commits and any(commit.weak for commit in advice.report.commits):
        return "nothing better found for the commit messages"
    return "already well described"


def _suggestions(commits: Sequence[CommitReport]) -> str:
    rows = [[_sha(c), subject_span(c.current_subject), _suggested(c)] for c in commits]
    return _with_types(["Commit", "Now", "Suggested"], rows, commits) if rows else ""


def _with_types(header: list[str], rows: list[list[str]], commits: Sequence[CommitReport]) -> str:
    if not any(commit.classification.labels for commit in commits):
        return table(header, rows)
    typed = [[*row, type_text(c.classification)] for row, c in zip(rows, commits, strict=True)]
    return table([*header, "Type"], typed)


def _suggested(commit: CommitReport) -> str:
    is_new = commit.suggestion.subject != commit.current_subject and is_sound(commit.suggestion, 0)
    return subject_span(commit.suggestion.subject) if is_new else ""


def _more_suggestions(commits: Sequence[CommitReport]) -> str:
    return details(f"More suggestions ({len(commits)})", _suggestions(commits)) if commits else ""


def _abridgement(report: PullReport, unlisted: int) -> str:
    notes = []
    if report.omitted_commits:
        notes.append(f"{_commits(report.omitted_commits)} before these went into the squash message only")
    if unlisted:
        notes.append(f"{_commits(unlisted)} did not fit in this comment")
    return f"*Abridged: {'; '.join(notes)}.*" if notes else ""


def _squash(advice: Advice) -> str:
    if not advice.offers_squash:
        return ""
    squash = advice.report.squash
    block = code_block(squash.message, _SQUASH_LIMIT)
    # Under a table, a subject that people have already read would only push the rest down.
    is_known = squash.generator == "author" or len(advice.report.commits) == 1
    if advice.commits and is_known and not advice.regardless:
        return details("Squash message", block)
    return f"**Squash message**\n\n{block}"


def _full_messages(commits: Sequence[CommitReport]) -> str:
    blocks = [
        f"{_sha(commit)}\n\n{code_block(commit.suggestion.message, MESSAGE_LIMIT)}"
        for commit in commits
        if commit.suggestion.body
    ]
    return details("Full messages", *blocks) if blocks else ""


def _other_commits(commits: Sequence[CommitReport], advice: Advice) -> str:
    if not commits:
        return ""
    title = f"{'Other commits' if advice.commits else 'Commits'} ({len(commits)})"
    if advice.regardless:
        return details(title, _suggestions(commits))
    rows = [[_sha(c), subject_span(c.current_subject)] for c in commits]
    return details(title, _with_types(["Commit", "Message"], rows, commits))


def _how_to_apply(advice: Advice) -> str:
    steps = [_HOW_TO_SQUASH] * advice.offers_squash + [HOW_TO_REWORD] * bool(advice.commits)
    return details("How to apply", *steps) if steps else ""


def _unread(report: PullReport, room: int) -> str:
    files = list(dict.fromkeys([*report.unread, *(file for c in report.commits for file in c.unread)]))
    lines = [f"- {code_span(file, _PATH_LIMIT)}" for file in files[:room]]
    if len(files) > room:
        lines.append(f"- and {len(files) - room:,} more")
    return details(f"Not read ({len(files):,})", "\n".join(lines)) if files else ""


def _sha(commit: CommitReport) -> str:
    return (commit.sha or "")[:7]


def _commits(count: int) -> str:
    return "1 commit" if count == 1 else f"{count:,} commits"
