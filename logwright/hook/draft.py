"""The file in which git drafts a commit message."""

import re
from collections.abc import Callable
from pathlib import Path

from engine.change.git import Repository, decode
from logwright.plumbing import setting
from logwright.wording import SCISSORS

# Git's other sources are -m and -F, a merge, a squash, and another commit, as in an amend.
_OPEN_SOURCES = ("", "template")
_AUTOMATIC_MARKS = tuple("#;@!$%^&|:")
_SIGN_OFF = re.compile(r"[A-Za-z]++(?:-[A-Za-z]++)++: \S")


def fill(repository: Repository, path: Path, source: str, suggest: Callable[[], str]) -> None:
    """Writes a suggestion above all that the file holds, unless that includes a message."""
    if source not in _OPEN_SOURCES:
        return
    draft = path.read_bytes()
    lines = decode(draft).partition(f" {SCISSORS}\n")[0].split("\n")
    mark = _comment_mark(repository, lines)
    if not _is_empty([line for line in lines if not line.startswith(mark)]):
        return
    # A space keeps git from dropping a line as a comment.
    message = "".join(f"{' ' * line.startswith(mark)}{line}\n" for line in suggest().split("\n"))
    encoded = message.encode(setting(repository, "i18n.commitEncoding", "utf-8"))
    _replace(path, encoded + b"\n" + draft.removeprefix(b"\xef\xbb\xbf").lstrip(b"\r\n"))


def _comment_mark(repository: Repository, lines: list[str]) -> str:
    if setting(repository, "core.commentChar", "").lower() == "auto":
        # Git has chosen a mark, and ended the draft with a comment.
        last = next((line[0] for line in reversed(lines) if line), "")
        return last if last in _AUTOMATIC_MARKS else "#"
    return decode(repository.run("stripspace", "--comment-lines", stdin=b"\n")).removesuffix("\n")


def _is_empty(lines: list[str]) -> bool:
    """`commit -s` leaves the first line blank, and signs below it."""
    return not "".join(lines[:1]).strip() and all(_SIGN_OFF.match(line) for line in lines if line.strip())


def _replace(path: Path, content: bytes) -> None:
    """A full disk must not leave half a draft."""
    temporary = path.with_name(f"{path.name}.logwright")
    try:
        temporary.write_bytes(content)
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)
