"""What a repository's job works with, in a worker or in GitHub Actions."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from bot.config import Config
from bot.events import Task
from bot.github.config import fetch_config
from bot.github.repository import RepositoryClient
from bot.store.memory import Memory
from engine.analyst import Analyst
from workers.analysis import Analysis
from workers.clones import Clone


@dataclass(frozen=True)
class JobContext:
    github: RepositoryClient
    shared: Callable[[], Awaitable[RepositoryClient]]  # Opens the owner's .github repository.
    clone: Clone
    memory: Memory
    analyst: Analyst
    max_commits: int
    request: Callable[[Task], None]  # Has a task done after this one.
    is_retry: bool = False

    async def config(self) -> Config:
        return await fetch_config(self.github, self.shared)

    def analysis(self, config: Config, branch: str) -> Analysis:
        analyst = self.analyst.preferring(config.preferences)
        return Analysis(analyst, self.clone.repository, branch, self.max_commits, self.memory)
