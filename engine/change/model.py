"""A change as plain values. All text in them is decoded, has LF line ends, and has its secrets masked."""

from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from pathlib import PurePosixPath

from engine.change.diff import Hunk, align
from engine.change.roles import Role

_LINK_MODE = "120000"


class Status(StrEnum):
    ADDED = "added"
    DELETED = "deleted"
    MODIFIED = "modified"
    RENAMED = "renamed"


@dataclass(frozen=True)
class Commit:
    sha: str
    parents: tuple[str, ...]
    author: str
    email: str
    message: str

    @property
    def subject(self) -> str:
        return self.message.strip().partition("\n")[0].strip()


@dataclass(frozen=True)
class FileChange:
    """One file in both versions. A path is None on the side where the file does not exist."""

    old_path: str | None
    new_path: str | None
    old_text: str = ""
    new_text: str = ""
    role: Role = Role.SOURCE
    unread: str | None = None  # Why the texts are empty, such as "binary".
    same_content: bool = False  # The bytes are identical: only the path or the mode changed.
    old_mode: str = "100644"
    new_mode: str = "100644"

    @property
    def path(self) -> str:
        return self.new_path or self.old_path or ""

    @property
    def name(self) -> str:
        return PurePosixPath(self.path).name

    @property
    def status(self) -> Status:
        if self.old_path is None:
            return Status.ADDED
        if self.new_path is None:
            return Status.DELETED
        return Status.MODIFIED if self.old_path == self.new_path else Status.RENAMED

    @property
    def is_link(self) -> bool:
        """The text of a symbolic link is its target."""
        return _LINK_MODE in (self.old_mode, self.new_mode)

    @cached_property
    def old_lines(self) -> list[str]:
        return _lines(self.old_text)

    @cached_property
    def new_lines(self) -> list[str]:
        return _lines(self.new_text)

    @cached_property
    def hunks(self) -> list[Hunk]:
        return align(self.old_lines, self.new_lines).hunks

    @property
    def changed_lines(self) -> int:
        return sum(len(hunk.old) + len(hunk.new) for hunk in self.hunks)


@dataclass(frozen=True)
class Change:
    """Files in order of importance. `base` is the commit that they changed from, if there is one."""

    files: tuple[FileChange, ...]
    base: str | None = None


def _lines(text: str) -> list[str]:
    # Not splitlines(): git and tree-sitter end a line at LF only.
    return text.removesuffix("\n").split("\n") if text else []
