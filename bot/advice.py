"""Decides what is worth saying: the text that will land must be weak, and we must have better."""

import re
from dataclasses import dataclass, replace

from bot.config import Config
from bot.payloads import Merging
from engine.classify.weak import is_weak
from engine.history.subject import parse_subject
from engine.report import CommitReport, PullReport, Suggestion

# True of the change, but the list of files says as much.
_ONLY_A_PLACE = re.compile(r"update \S+((,| and| in) \S+)*|change a statement.*")


@dataclass(frozen=True)
class Advice:
    report: PullReport
    merging: Merging
    commits: tuple[CommitReport, ...]  # Those whose suggestion is offered.
    weak_title: str | None  # The subject that squashing would land, if that is weak.
    offers_squash: bool
    regardless: bool  # Someone wants the suggestions even where nothing is weak.
    in_review: int = 0  # Suggestions that are on their lines instead.

    @property
    def improves_title(self) -> bool:
        return self.weak_title is not None and self.offers_squash

    @property
    def is_worth_posting(self) -> bool:
        return bool(self.report.commits) and (self.regardless or self.improves_title or bool(self.commits))


def merging_for(config: Config, allowed: Merging) -> Merging:
    method = config.messages.merge_method
    if method == "auto":
        return allowed
    squash = method == "squash"
    methods = {"allow_squash_merge": squash, "allow_merge_commit": not squash, "allow_rebase_merge": False}
    return allowed.model_copy(update=methods)


def advise(report: PullReport, title: str, merging: Merging, config: Config, *, regardless: bool) -> Advice:
    floor = 0 if regardless else config.comment.min_confidence
    report = _with_the_title_for_a_lone_commit(report)
    commits = tuple(
        commit for commit in report.commits if merging.keeps_commits and is_improvable(commit, floor)
    )
    landing = _squash_subject(report, title, merging)
    weak_title = landing if merging.allow_squash_merge and is_weak(landing) else None
    offers_squash = merging.allow_squash_merge and (
        is_sound(report.squash, floor) or (regardless and bool(report.squash.subject))
    )
    if report.squash.subject == weak_title and not regardless:
        offers_squash = False
    return Advice(report, merging, commits, weak_title, offers_squash, regardless)


def is_improvable(commit: CommitReport, floor: float) -> bool:
    return (
        commit.weak
        and commit.suggestion.subject != commit.current_subject
        and is_sound(commit.suggestion, floor)
    )


def is_sound(suggestion: Suggestion, floor: float) -> bool:
    """Whether it would be an improvement on a weak message."""
    if suggestion.confidence <= 0 or suggestion.confidence < floor or is_weak(suggestion.subject):
        return False
    return suggestion.generator == "author" or not _ONLY_A_PLACE.fullmatch(
        parse_subject(suggestion.subject).bare.lower()
    )


def _squash_subject(report: PullReport, title: str, merging: Merging) -> str:
    """What GitHub puts in the merge box."""
    if len(report.commits) == 1 and merging.squash_merge_commit_title != "PR_TITLE":
        return report.commits[0].current_subject
    return title


def _with_the_title_for_a_lone_commit(report: PullReport) -> PullReport:
    """A good title describes an only commit better than we can."""
    if len(report.commits) != 1 or report.squash.generator != "author":
        return report
    [commit] = report.commits
    if not commit.weak or commit.suggestion.generator == "author":
        return report
    return replace(report, commits=(replace(commit, suggestion=report.squash),))
