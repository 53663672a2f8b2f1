"""Git's answers as exact names. `engine.change.git.decode` is for text, and may alter a path or a ref."""

import os
from pathlib import Path

from engine.change.git import Repository


def ask(repository: Repository, *arguments: str) -> str:
    return os.fsdecode(repository.run(*arguments)).removesuffix("\n")


def ask_lines(repository: Repository, *arguments: str) -> list[str]:
    return [line for line in ask(repository, *arguments).split("\n") if line]


def setting(repository: Repository, name: str, default: str) -> str:
    return ask(repository, "config", f"--default={default}", "--get", name)


def common_folder(repository: Repository) -> Path:
    """The git directory that all of a repository's work trees share."""
    return Path(ask(repository, "rev-parse", "--path-format=absolute", "--git-common-dir"))
