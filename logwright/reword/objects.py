"""Commit objects as git stores them. The engine's commits are masked and re-encoded, so cannot be written."""

import codecs
import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from engine.change.git import Repository

_SIGNATURES = (b"gpgsig ", b"gpgsig-sha256 ")


@dataclass(frozen=True)
class RawCommit:
    sha: str
    headers: tuple[bytes, ...]  # Each with its continuation lines.
    message: bytes

    @classmethod
    def parse(cls, sha: str, content: bytes) -> "RawCommit":
        head, _, message = content.partition(b"\n\n")
        return cls(sha, tuple(re.split(rb"\n(?! )", head.removesuffix(b"\n"))), message)

    def values(self, name: str) -> list[str]:
        prefix = f"{name} ".encode()
        found = (header.removeprefix(prefix) for header in self.headers if header.startswith(prefix))
        return [value.decode(errors="replace") for value in found]

    @property
    def parents(self) -> list[str]:
        return self.values("parent")

    @property
    def signed(self) -> bool:
        return any(header.startswith(_SIGNATURES) for header in self.headers)

    @property
    def merged_tags(self) -> list[str]:
        """The commits whose signed tags this merge embeds."""
        return [tag.partition("\n")[0].removeprefix("object ") for tag in self.values("mergetag")]

    @property
    def encoding(self) -> str:
        """Under a name that only git knows, ASCII is all that can be added safely."""
        try:
            return codecs.lookup(next(iter(self.values("encoding")), "utf-8")).name
        except LookupError:
            return "ascii"

    def text(self, message: bytes) -> str:
        return message.decode(self.encoding, "surrogateescape")

    def rebuilt(self, message: bytes, new_ids: Mapping[str, str]) -> bytes:
        """The object with another message and parents, and without a signature, which would be invalid."""
        parents = {
            f"parent {old}".encode(): f"parent {new_ids.get(old, old)}".encode() for old in self.parents
        }
        stale = tuple(f"mergetag object {old}".encode() for old in self.merged_tags if old in new_ids)
        kept = (header for header in self.headers if not header.startswith(_SIGNATURES + stale))
        return b"\n".join(parents.get(header, header) for header in kept) + b"\n\n" + message


def read_raw(repository: Repository, shas: Sequence[str]) -> list[RawCommit]:
    return [RawCommit.parse(sha, content) for sha, content in repository.read_blobs(shas).items()]


def affected(commits: Sequence[RawCommit], reworded: Collection[str]) -> list[RawCommit]:
    """The commits that get a new id: the reworded and their descendants. Parents must come first."""
    found: dict[str, RawCommit] = {}
    for commit in commits:
        if commit.sha in reworded or any(parent in found for parent in commit.parents):
            found[commit.sha] = commit
    return list(found.values())


def write_commits(
    repository: Repository, commits: Sequence[RawCommit], messages: Mapping[str, bytes]
) -> dict[str, str]:
    """Stores the new commits, moving no ref, and maps each old id to its new one."""
    new_ids: dict[str, str] = {}
    for commit in affected(commits, messages):
        content = commit.rebuilt(messages.get(commit.sha, commit.message), new_ids)
        # --literally keeps an old commit's malformed author line, which git would not write today.
        written = repository.run("hash-object", "-w", "-t", "commit", "--literally", "--stdin", stdin=content)
        new_ids[commit.sha] = written.decode().strip()
    return new_ids
