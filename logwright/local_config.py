"""A repository's .github/logwright.yml, read from a local commit."""

from bot.config import CONFIG_PATHS, Config, parse_config
from engine.change.git import Repository
from engine.preferences import Preferences


def config_at(repository: Repository, revision: str) -> Config:
    sha = repository.commit(revision).sha
    for path in CONFIG_PATHS:
        for blob, _size in repository.locate([f"{sha}:{path}"]).values():
            return parse_config(repository.read_blobs([blob])[blob], path)
    return Config()


def current_preferences(repository: Repository) -> Preferences:
    head = repository.head()
    return config_at(repository, head).preferences if head else Preferences()
