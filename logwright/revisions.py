"""Turns the revisions on a command line into changes."""

from collections.abc import Iterator, Sequence

from engine.change.git import Repository, decode
from engine.change.model import Change, Commit
from engine.change.read import read_commit, read_staged
from engine.errors import GitError
from logwright.terminal import progress


def read_changes(repository: Repository, revisions: Sequence[str]) -> Iterator[tuple[Commit | None, Change]]:
    """With no revision, the staged change, which has no commit."""
    if not revisions:
        staged = read_staged(repository)
        if not staged.files:
            raise GitError("nothing is staged: stage a change with git add, or name a commit such as HEAD")
        yield None, staged
    commits = [commit for revision in revisions for commit in repository.commits(revision)]
    for commit in progress(commits, "commit"):
        yield commit, read_commit(repository, commit)


def current_branch(repository: Repository) -> str:
    """Empty when HEAD is detached."""
    return decode(repository.run("branch", "--show-current")).strip()
