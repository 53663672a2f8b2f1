"""Fetches a repository's configuration from its default branch, or else from its owner's `.github`."""

from collections.abc import Awaitable, Callable

from bot.config import CONFIG_PATHS, Config, parse_config
from bot.github.repository import RepositoryClient

SHARED_REPOSITORY = ".github"


async def fetch_config(github: RepositoryClient, shared: Callable[[], Awaitable[RepositoryClient]]) -> Config:
    """Raises ConfigError. `shared` opens the owner's `.github` repository, which may not exist."""
    if own := await _read(github, ""):
        return own
    fallback = await shared()
    return await _read(fallback, f"{fallback.full_name}: ") or Config()


async def _read(github: RepositoryClient, prefix: str) -> Config | None:
    for path in CONFIG_PATHS:
        if (data := await github.small_file(path)) is not None:
            return parse_config(data, prefix + path)
    return None
