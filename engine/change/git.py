"""Runs git. Nothing is checked out, and nothing that a repository configures is run."""

import os
import re
import subprocess
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from engine.change.model import Commit
from engine.change.secrets import mask_secrets
from engine.errors import GitError

_SETTINGS = (
    "core.hooksPath=/dev/null",
    "core.fsmonitor=false",
    "log.showSignature=false",
    "i18n.logOutputEncoding=UTF-8",
)
_COMMIT_FIELDS = ("%H", "%P", "%an", "%ae", "%B")
_TIMEOUT_SECONDS = 900
_UNKNOWN_REVISION = re.compile(
    r": (bad revision|bad object|Invalid (revision range|symmetric difference)|option '.*' must come before)"
)


def decode(data: bytes) -> str:
    return data.decode("utf-8-sig", errors="replace").replace("\r\n", "\n")


def split_paths(output: bytes) -> list[str]:
    """The fields of git's -z output. Unlike text, a path keeps its line ends."""
    return output.decode(errors="replace").split("\0")[:-1]


@dataclass(frozen=True)
class Repository:
    """A work tree or a bare repository. `environment` is added to git's, for credentials."""

    path: Path
    environment: Mapping[str, str] = field(default_factory=dict, repr=False, compare=False)

    def run(self, *arguments: str, stdin: bytes = b"") -> bytes:
        settings = [part for setting in _SETTINGS for part in ("-c", setting)]
        try:
            done = subprocess.run(
                ["git", "-C", str(self.path), *settings, *arguments],
                input=stdin,
                capture_output=True,
                env={**os.environ, "GIT_TERMINAL_PROMPT": "0", "LC_ALL": "C", **self.environment},
                timeout=_TIMEOUT_SECONDS,
                check=False,
            )
        except FileNotFoundError:
            raise GitError("git is not installed, or not on PATH") from None
        except subprocess.TimeoutExpired:
            raise GitError(f"git {arguments[0]} took over {_TIMEOUT_SECONDS} seconds") from None
        if done.returncode and b"fatal: not a git repository" in done.stderr:
            raise GitError(f"{self.path.absolute()} is not a git repository")
        if done.returncode:
            raise GitError(f"{self.path}: {_reason(done.stderr) or f'git {arguments[0]} failed'}")
        return done.stdout

    def head(self) -> str | None:
        """The current commit, or None before the first."""
        return decode(self.run("rev-list", "--ignore-missing", "-1", "HEAD", "--")).strip() or None

    def commits(self, revision: str) -> list[Commit]:
        """The commit that `revision` names, or those of a range, oldest first."""
        # git walks despite --no-walk when it is given a range.
        try:
            found = self.log([revision], "--no-walk", "--topo-order", "--reverse")
        except GitError as error:
            if not _UNKNOWN_REVISION.search(str(error)):
                raise
            reason = f"unknown revision {revision!r}" if self.head() or revision != "HEAD" else None
            raise GitError(reason or "the repository has no commits yet") from None
        if not found and ".." not in revision:
            raise GitError(f"{revision} is not a commit")
        return found

    def commit(self, revision: str) -> Commit:
        found = self.commits(revision)
        if len(found) != 1:
            raise GitError(f"{revision} does not name one commit")
        return found[0]

    def log(self, revisions: Sequence[str], *options: str) -> list[Commit]:
        layout = "--format=" + "%x00".join(_COMMIT_FIELDS)
        output = self.run("log", "-z", layout, *options, "--end-of-options", *revisions, "--")
        fields = iter(decode(output).split("\0")[:-1])
        return [
            Commit(sha, tuple(parents.split()), author, email, mask_secrets(message.strip()))
            for sha, parents, author, email, message in zip(*[fields] * len(_COMMIT_FIELDS), strict=True)
        ]

    def merge_base(self, base: str, head: str) -> str:
        tips = self.commit(base).sha, self.commit(head).sha
        try:
            return decode(self.run("merge-base", *tips)).strip()
        except GitError:
            raise GitError(f"{base} and {head} have no commit in common") from None

    def empty_tree(self) -> str:
        return decode(self.run("hash-object", "-t", "tree", "--stdin")).strip()

    def locate(self, names: Iterable[str]) -> dict[str, tuple[str, int]]:
        """The id and size of each named blob that exists. A name is an id or `revision:path`."""
        wanted = list(dict.fromkeys(names))
        if not wanted:
            return {}
        rows = self.run("cat-file", "--batch-check", stdin=_one_a_line(wanted)).split(b"\n")[:-1]
        return {
            name: (row[0], int(row[2]))
            for name, row in zip(wanted, (decode(row).split(" ") for row in rows), strict=True)
            if len(row) == 3 and row[1] == "blob" and row[2].isdigit()
        }

    def read_blobs(self, ids: Iterable[str]) -> dict[str, bytes]:
        wanted = list(dict.fromkeys(ids))
        output = self.run("cat-file", "--batch=%(objectsize)", stdin=_one_a_line(wanted)) if wanted else b""
        blobs, position = {}, 0
        for blob in wanted:
            start = output.index(b"\n", position) + 1
            end = start + int(output[position:start])
            blobs[blob], position = output[start:end], end + 1
        return blobs


def _one_a_line(names: Iterable[str]) -> bytes:
    return "".join(f"{name}\n" for name in names).encode()


def _reason(stderr: bytes) -> str:
    lines = decode(stderr).strip().split("\n")
    return next((line.removeprefix("fatal: ") for line in lines if line.startswith("fatal: ")), lines[-1])
