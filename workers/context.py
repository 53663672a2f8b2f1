"""What a repository's job works with."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

from bot.github.repository import RepositoryClient
from bot.store.database import Database
from bot.store.reports import ReportCache
from engine.change.git import Repository
from engine.change.model import Commit
from engine.report import CommitReport, PullReport
from workers.clones import Clone
from workers.lease import Lease


class Analysis(Protocol):
    """The part of engine.analyst.Analyst that jobs use."""

    def fingerprint(self, branch: str = "") -> str: ...

    def commits(
        self, repository: Repository, commits: Sequence[Commit], *, branch: str = ""
    ) -> list[CommitReport]: ...

    def pull(
        self,
        repository: Repository,
        base: str,
        head: str,
        *,
        title: str = "",
        branch: str = "",
        known: Mapping[str, CommitReport] = ...,
    ) -> PullReport: ...


@dataclass(frozen=True)
class JobContext:
    repository_id: int
    lease: Lease
    database: Database
    github: RepositoryClient
    clone: Clone
    analyst: Analysis
    max_commits: int

    def cache(self, branch: str) -> ReportCache:
        return ReportCache(self.database, self.repository_id, self.analyst.fingerprint(branch))
