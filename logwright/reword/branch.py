"""The branch being reworded: finding it, seeing that git is not busy with it, and moving it."""

import os
import shlex
from dataclasses import dataclass
from pathlib import Path

from engine.change.git import Repository
from engine.errors import GitError
from logwright.plumbing import ask, common_folder

_HEADS = "refs/heads/"
# These operations detach HEAD, and name in a file the branches that they will come back to.
_DETACHING = {
    "rebase-merge/head-name": "a rebase",
    "rebase-merge/update-refs": "a rebase",
    "rebase-apply/head-name": "a rebase",
    "BISECT_START": "a bisection",
}
_ON_THE_BRANCH = {
    "MERGE_HEAD": "a merge",
    "CHERRY_PICK_HEAD": "a cherry-pick",
    "REVERT_HEAD": "a revert",
    "sequencer": "a cherry-pick or revert",
    "rebase-apply/applying": "git am",
}


@dataclass(frozen=True)
class Branch:
    ref: str
    tip: str

    @property
    def name(self) -> str:
        return self.ref.removeprefix(_HEADS)

    @property
    def backup(self) -> str:
        return f"refs/logwright/backup/{self.name}/{self.tip[:12]}"


def find_branch(repository: Repository, revision: str) -> Branch:
    tip = repository.commit(revision).sha
    ref = ask(repository, "rev-parse", "--verify", "--symbolic-full-name", "--end-of-options", revision)
    if ref == "HEAD":
        folder = Path(ask(repository, "rev-parse", "--absolute-git-dir"))
        operation = next((name for file, name in _DETACHING.items() if (folder / file).exists()), None)
        raise (
            _busy(operation, "HEAD") if operation else GitError("HEAD is detached: switch to a branch first")
        )
    if not ref.startswith(_HEADS):
        raise GitError(f"{revision} does not name one local branch: end the range at HEAD or a branch's name")
    branch = Branch(ref, tip)
    require_idle(repository, branch)
    return branch


def require_idle(repository: Repository, branch: Branch) -> None:
    """Looks in every work tree, since aborting an operation in any would put the old commits back."""
    common = common_folder(repository)
    for folder in [common, *common.glob("worktrees/*/")]:
        if operation := _operation(folder, branch):
            raise _busy(operation, branch.name)


def _operation(folder: Path, branch: Branch) -> str | None:
    for file, name in _DETACHING.items():
        path = folder / file
        if path.exists() and {branch.ref, branch.name} & set(os.fsdecode(path.read_bytes()).split("\n")):
            return name
    name = next((name for file, name in _ON_THE_BRANCH.items() if (folder / file).exists()), "")
    tree = Repository(folder, {"GIT_DIR": str(folder)})
    return name if name and ask(tree, "branch", "--show-current") == branch.name else None


def _busy(operation: str, place: str) -> GitError:
    return GitError(f"{operation} is in progress on {place}: finish or abort it first")


def move(repository: Repository, branch: Branch, new_tip: str) -> None:
    """Writes the backup and the branch in one transaction, which fails if the branch has moved."""
    updates = f"update {branch.backup} {branch.tip}\nupdate {branch.ref} {new_tip} {branch.tip}\n"
    try:
        require_idle(repository, branch)
        repository.run("update-ref", "-m", "logwright reword", "--stdin", stdin=os.fsencode(updates))
    except GitError as error:
        moved = f"but expected {branch.tip}" in str(error)
        rescue = shlex.join(["git", "rebase", "-r", "--onto", new_tip[:12], branch.tip[:12], branch.name])
        raise GitError(
            f"{f'{branch.name} has moved meanwhile' if moved else error}. Nothing was changed;"
            f" to use your answers, run: {rescue}"
        ) from None
