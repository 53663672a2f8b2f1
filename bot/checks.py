"""What the check runs say: a neutral one on a push, and the gate on a pull request."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from bot.advice import Advice, is_improvable, is_sound
from bot.comment import HOW_TO_REWORD, abridged, config_problem, subject_span, type_text
from bot.markdown import table
from bot.payloads import CheckRun
from engine.report import CommitReport

PUSH_CHECK, GATE = "Logwright", "Logwright gate"


@dataclass(frozen=True)
class Check:
    name: str
    conclusion: str
    title: str
    summary: str

    @classmethod
    def of(cls, run: CheckRun) -> Self:
        return cls(run.name, run.conclusion or "neutral", run.output.title or "", run.output.summary or "")


FAILED_GATE = Check(
    GATE,
    "neutral",
    "Not checked",
    "Logwright could not analyse this pull request, so it does not hold it up.",
)


def exempt_gate(reason: str) -> Check:
    return Check(GATE, "success", "Not checked", reason)


def misconfigured(name: str, problem: str) -> Check:
    return Check(name, "neutral", "The configuration cannot be used", config_problem(problem))


def gate(advice: Advice, weak: Sequence[CommitReport]) -> Check:
    """`weak` are the commits whose own messages are weak, whether or not we have better."""
    weak = weak if advice.merging.keeps_commits else ()
    # A lone commit's subject is also its squash subject, and is listed once.
    title = None if advice.weak_title in [commit.current_subject for commit in weak] else advice.weak_title
    if not weak and title is None:
        return Check(GATE, "success", "No weak messages", "Every message that can land says what it changes.")
    rows = [[(c.sha or "")[:7], subject_span(c.current_subject), _better(c, 0)] for c in weak]
    mend = [HOW_TO_REWORD] if weak else []
    if title is not None:
        squash = advice.report.squash
        rows.insert(
            0, ["Squash", subject_span(title), subject_span(squash.subject) if is_sound(squash, 0) else ""]
        )
        lone = len(advice.report.commits) == 1 and advice.merging.squash_merge_commit_title != "PR_TITLE"
        mend.append(HOW_TO_REWORD if lone else "Edit the title, or comment `/logwright title`.")
    closing = [*dict.fromkeys(mend), "Commenting `/logwright ignore` waives this check."]
    count = "1 weak message" if len(rows) == 1 else f"{len(rows)} weak messages"
    return Check(GATE, "failure", count, _summary(["Commit", "Now", "Suggested"], rows, closing))


def push_check(commits: Sequence[CommitReport], floor: float, omitted: int) -> Check:
    rows = [
        [(c.sha or "")[:7], subject_span(c.current_subject), _better(c, floor), type_text(c.classification)]
        for c in commits
    ]
    types = ", ".join(dict.fromkeys(label for commit in commits for label in commit.classification.labels))
    count = sum(is_improvable(commit, floor) for commit in commits)
    verdict = f"{count} of {len(commits)} commit messages could say more" if count else "nothing to suggest"
    closing = [f"*Abridged: {omitted:,} older commits were not analysed.*"] if omitted else []
    summary = _summary(["Commit", "Now", "Suggested", "Type"], rows, closing)
    return Check(PUSH_CHECK, "neutral", f"{types} · {verdict}" if types else verdict.capitalize(), summary)


def _better(commit: CommitReport, floor: float) -> str:
    return subject_span(commit.suggestion.subject) if is_improvable(commit, floor) else ""


def _summary(header: list[str], rows: list[list[str]], closing: Sequence[str]) -> str:
    def render(room: int) -> str:
        rest = [f"*Abridged: {len(rows) - room:,} more did not fit.*"] if room < len(rows) else []
        return "\n\n".join([table(header, rows[:room]), *rest, *closing])

    return abridged(render, len(rows))
