"""What a pull request should show, as a pure function of what is known about it."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace

from bot.advice import Advice, advise
from bot.checks import FAILED_GATE, GATE, Check, exempt_gate, gate, misconfigured
from bot.comment import config_problem, one_line, render_comment, render_settled
from bot.config import Config
from bot.payloads import Merging, PullRequest
from bot.review import Note
from bot.wishes import WHOLE, Wishes
from engine.report import PullReport

_IGNORED = "This pull request is ignored."


@dataclass(frozen=True)
class Findings:
    report: PullReport
    keys: Mapping[str, str] = field(default_factory=dict)  # By commit id; each outlives a rebase.
    is_whole: bool = True  # False when the commits could be analysed only one by one.


@dataclass(frozen=True)
class Situation:
    pull: PullRequest
    config: Config
    wishes: Wishes
    merging: Merging = field(default_factory=Merging)
    findings: Findings | None = None

    @property
    def exemption(self) -> str | None:
        """Why nothing is suggested unasked, and the gate passes."""
        if self.wishes.ignored or self._is_ignored_by_config:
            return _IGNORED
        if self.pull.draft:
            return "A draft is checked once it is ready for review."
        return "Bots' messages are not checked." if self.pull.user.is_bot else None

    @property
    def is_active(self) -> bool:
        waits = self.pull.draft or self._is_ignored_by_config
        return not self.wishes.ignored and (self.wishes.asked or not waits)

    @property
    def speaks_unasked(self) -> bool:
        return self.exemption is None and self.config.comment.when != "asked"

    @property
    def advice(self) -> Advice | None:
        if self.findings is None or not self.is_active:
            return None
        report = self.wishes.correct(self.findings.report, self.findings.keys)
        regardless = self.wishes.asked or self.config.comment.when == "always"
        return advise(report, self.pull.title, self.merging, self.config, regardless=regardless)

    @property
    def _is_ignored_by_config(self) -> bool:
        return self.config.ignore.covers(self.pull.user.login, self.pull.head.ref, self.pull.base.ref)


@dataclass(frozen=True)
class Summary:
    """The comment's text. One that is not `worth_posting` only replaces a comment that is already there."""

    body: str
    worth_posting: bool = False


def plan_types(situation: Situation) -> tuple[str, ...] | None:
    """None leaves the labels as they are."""
    findings, wishes = situation.findings, situation.wishes
    if not situation.config.labels.enabled or wishes.ignored:
        return None
    if WHOLE in wishes.types:
        return wishes.types[WHOLE]
    if findings is None or not findings.is_whole or not situation.is_active:
        return None
    return (
        wishes.correct(findings.report, findings.keys).classification.labels
        if findings.report.commits
        else ()
    )


def plan_gate(situation: Situation) -> Check | None:
    if not situation.config.checks.gate:
        return None
    if situation.exemption:
        return exempt_gate(situation.exemption)
    advice, findings = situation.advice, situation.findings
    if advice is None or findings is None:
        return FAILED_GATE
    # Offering another message does not make a commit's own weak.
    pairs = zip(advice.report.commits, findings.report.commits, strict=True)
    check = gate(advice, [corrected for corrected, found in pairs if found.weak])
    return check if findings.is_whole or check.conclusion == "failure" else FAILED_GATE


def plan_summary(situation: Situation, notes: Sequence[Note] = ()) -> Summary | None:
    """`notes` are the suggestions that are on their lines. None leaves the comment as it is."""
    if situation.wishes.ignored:
        return Summary(one_line(f"{_IGNORED} `/logwright suggest` brings Logwright back."))
    advice = situation.advice
    if advice is None:
        return None
    if not situation.wishes.asked:
        advice = _without(advice, {note.commit.sha for note in notes})
    if advice.is_worth_posting and (situation.wishes.asked or situation.speaks_unasked):
        return Summary(render_comment(advice), worth_posting=True)
    return Summary(render_settled(advice))


def plan_misconfigured(situation: Situation, problem: str) -> tuple[Check, Summary | None]:
    """The broken file may have asked for the gate, which must then still conclude."""
    quiet = situation.exemption and not situation.wishes.asked
    summary = None if quiet else Summary(one_line(config_problem(problem)), worth_posting=True)
    return misconfigured(GATE, problem), summary


def _without(advice: Advice, shas: Collection[str | None]) -> Advice:
    kept = tuple(commit for commit in advice.commits if commit.sha not in shas)
    return replace(advice, commits=kept, in_review=len(advice.commits) - len(kept))
