"""Turns a local clone into training examples."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, pairwise
from pathlib import Path

from engine.change.git import Repository, decode
from engine.change.model import Commit
from engine.change.read import read_commit
from engine.errors import GitError
from engine.graph.build import parse_file
from engine.graph.languages import languages_for
from engine.history.log import is_bot
from engine.training.clean import clean_subject
from engine.training.corpus import SUFFIX, Example, write_examples

_GENERIC_FOLDERS = ("repo", ".git")


@dataclass(frozen=True)
class Selection:
    language: str | None = None  # A commit must change a file of this language.
    limit: int | None = None  # Examples for each repository, newest first.
    max_files: int = 8
    max_lines: int = 300


def corpus_name(clone: Path) -> str:
    path = clone.resolve()
    return (path.parent if path.name in _GENERIC_FOLDERS else path).name.removesuffix(".git")


def mine_into(folder: Path, selection: Selection, clone: Path) -> int | None:
    """The number of examples written, or None if the folder already holds this repository."""
    target = folder / f"{corpus_name(clone)}{SUFFIX}"
    if target.exists():
        return None
    return write_examples(target, islice(mine(Repository(clone), selection), selection.limit))


def mine(repository: Repository, selection: Selection) -> Iterator[Example]:
    paths = _changed_paths(repository)
    seen: set[str] = set()
    for commit, earlier in pairwise(repository.log(["HEAD"], "--no-merges")):
        if not commit.parents or commit.subject == earlier.subject or is_bot(commit):
            continue
        if not _is_wanted(paths.get(commit.sha, []), selection):
            continue
        subject = clean_subject(commit.message)
        # A subject that a repository repeats says nothing about any one change.
        if subject and subject not in seen and (example := _example(repository, commit, subject, selection)):
            seen.add(subject)
            yield example


def _changed_paths(repository: Repository) -> dict[str, list[str]]:
    """One quick pass over trees alone spares reading most of the commits that would be dropped."""
    output = repository.run(
        "log", "--no-merges", "--no-renames", "--name-only", "--format=%x00%H", "HEAD", "--"
    )
    entries = (re.split("\n+", entry.strip()) for entry in decode(output).split("\0")[1:])
    return {sha: paths for sha, *paths in entries}


def _is_wanted(paths: list[str], selection: Selection) -> bool:
    if not 0 < len(paths) <= selection.max_files:
        return False
    names = (language.name.lower() for path in paths for language in languages_for(path))
    return selection.language is None or selection.language.lower() in names


def _example(repository: Repository, commit: Commit, subject: str, selection: Selection) -> Example | None:
    try:
        files = read_commit(repository, commit).files
    except GitError:
        return None  # Partial copies of a repository lack some blobs.
    if any(file.unread for file in files) or sum(file.changed_lines for file in files) > selection.max_lines:
        return None
    return Example(commit.sha, subject, tuple(parse_file(file).graph for file in files))
