"""Runs the engine over a range, so that a commit that it cannot analyse costs only that commit."""

import logging
import traceback
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeVar

from bot.explain import explain
from bot.payloads import PullFile
from bot.plan import Findings
from bot.review import Anchor, find_anchor
from engine.analyst import Analyst
from engine.change.git import Repository, decode
from engine.change.model import Commit
from engine.change.read import read_between, read_commit
from engine.errors import GitError
from engine.report import MAINTENANCE_TYPES, Classification, CommitReport, PullReport, Suggestion
from engine.understanding import Understanding

if TYPE_CHECKING:
    from bot.store.memory import Memory

BATCH = 25

# What odd content can provoke. A model that does not load, or the job's time limit, still fails the job.
_FAULTS = (
    GitError,
    ArithmeticError,
    AssertionError,
    AttributeError,
    LookupError,
    MemoryError,
    RuntimeError,
    StopIteration,
    TypeError,
    ValueError,
)
_UNSURE = Classification(dict.fromkeys(MAINTENANCE_TYPES, 0.0), (), "chore")
_Result = TypeVar("_Result")

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Analysis:
    analyst: Analyst
    repository: Repository
    branch: str
    max_commits: int
    memory: "Memory | None" = None

    def own_commits(self, base: str, head: str) -> list[Commit]:
        return self.repository.log([f"{base}..{head}"], "--no-merges", "--topo-order", "--reverse")

    def commits(self, commits: Sequence[Commit]) -> list[CommitReport]:
        """Stores each batch as it ends, so that a job that is stopped carries on from there."""
        fingerprint = self.analyst.fingerprint(self.branch)
        known = self.memory.reports(fingerprint, (commit.sha for commit in commits)) if self.memory else {}
        fresh = [commit for commit in commits if commit.sha not in known]
        for start in range(0, len(fresh), BATCH):
            done = self._batch(fresh[start : start + BATCH])
            known |= {report.sha or "": report for report in done}
            if self.memory:
                self.memory.save_reports(fingerprint, done)
        return [known.get(commit.sha) or _unanalysed(commit) for commit in commits]

    def pull(self, base: str, head: str, title: str) -> Findings:
        own = self.own_commits(base, head)
        reports = self.commits(own[-self.max_commits :])
        known = {report.sha or "": report for report in reports}
        whole = _attempt(
            f"the change up to {head}",
            lambda: self.analyst.pull(
                self.repository, base, head, title=title, branch=self.branch, known=known
            ),
        )
        if whole:
            return Findings(whole)
        nothing, unread = Suggestion("", "", 0, "facts"), ("the change as a whole (could not be analysed)",)
        report = PullReport(head, tuple(reports), len(own) - len(reports), nothing, _UNSURE, unread)
        return Findings(report, is_whole=False)

    def keys(self, commits: Sequence[CommitReport]) -> dict[str, str]:
        """By commit id. A key stands for the commit's changed lines, so a rebase or a rewording keeps it."""
        shas = [commit.sha or "" for commit in commits]
        keys = {sha: sha for sha in shas}
        for sha in shas:
            patch = self.repository.run("diff-tree", "--root", "--patch", "--unified=0", "--full-index", sha)
            keys[sha] = decode(self.repository.run("patch-id", "--stable", stdin=patch))[: len(sha)] or sha
        return keys

    def explain(self, sha: str) -> str:
        def explained() -> str:
            understanding = self._understand(sha)
            return explain(sha, understanding.facts, understanding.graphs)

        return _attempt(f"commit {sha}", explained) or f"Logwright could not analyse {sha[:7]}."

    def anchors(
        self, shas: Sequence[str], base: str, head: str, files: Mapping[str, PullFile]
    ) -> dict[str, Anchor]:
        def found() -> dict[str, Anchor]:
            whole = read_between(self.repository, self.repository.merge_base(base, head), head)
            return {
                sha: anchor
                for sha in shas
                if (facts := (understanding := self._understand(sha)).facts)
                and (anchor := find_anchor(facts[0], understanding.change, whole, files))
            }

        return _attempt(f"the lines up to {head}", found) or {}

    def _understand(self, sha: str) -> Understanding:
        return self.analyst.understand(read_commit(self.repository, self.repository.commit(sha)))

    def _batch(self, commits: Sequence[Commit]) -> list[CommitReport]:
        """Without the commits that fail."""
        name = f"commit {commits[0].sha}" if len(commits) == 1 else f"a batch of {len(commits)} commits"
        done = _attempt(name, lambda: self.analyst.commits(self.repository, commits, branch=self.branch))
        if done is None and len(commits) > 1:
            return [report for commit in commits for report in self._batch([commit])]
        return done or []


def _attempt(name: str, work: Callable[[], _Result]) -> _Result | None:
    try:
        return work()
    except _FAULTS as error:
        # The error's own text could quote the repository's.
        place = traceback.extract_tb(error.__traceback__)[-1]
        reason = (
            error
            if isinstance(error, GitError)
            else f"{type(error).__name__} in {place.filename}:{place.lineno}"
        )
        logger.warning("could not analyse %s: %s", name, reason)
        return None


def _unanalysed(commit: Commit) -> CommitReport:
    unread = (f"commit {commit.sha[:7]} (could not be analysed)",)
    return CommitReport(
        commit.sha, commit.subject, False, Suggestion(commit.subject, "", 0, "author"), _UNSURE, unread
    )
