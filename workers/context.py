"""What a repository's job works with."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.github.repository import RepositoryClient
from bot.store.database import Database
from bot.store.reports import ReportCache
from engine.analyst import Analyst
from engine.change.model import Commit
from engine.report import CommitReport
from workers.clones import Clone
from workers.lease import Lease

BATCH = 25


@dataclass(frozen=True)
class JobContext:
    repository_id: int
    lease: Lease
    database: Database
    github: RepositoryClient
    clone: Clone
    analyst: Analyst
    max_commits: int

    def cache(self, branch: str) -> ReportCache:
        return ReportCache(self.database, self.repository_id, self.analyst.fingerprint(branch))

    def analyse(self, commits: Sequence[Commit], branch: str) -> dict[str, CommitReport]:
        """Stores each batch as it ends, so that a job that is stopped carries on from there."""
        reports: dict[str, CommitReport] = {}
        for start in range(0, len(commits), BATCH):
            batch = commits[start : start + BATCH]
            done = self.analyst.commits(self.clone.repository, batch, branch=branch)
            self.cache(branch).save(done)
            reports |= {commit.sha: report for commit, report in zip(batch, done, strict=True)}
        return reports
