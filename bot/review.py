"""Suggestions as review comments: which line each belongs on, and what it says."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from bot.comment import MESSAGE_LIMIT, subject_span, type_text
from bot.markdown import code_block
from bot.payloads import PullFile
from engine.change.diff import align
from engine.change.model import Change, FileChange
from engine.facts.model import Fact
from engine.report import CommitReport

MAX_NOTES = 20

_KEYS = re.compile(r"<!-- logwright-review ([0-9a-f ]+) -->")
_HUNK = re.compile(r"@@ -(\d+)(?:,\d+)? \+(\d+)")

Side = Literal["LEFT", "RIGHT"]


@dataclass(frozen=True)
class Anchor:
    path: str
    line: int
    side: Side


@dataclass(frozen=True)
class Note:
    key: str
    commit: CommitReport
    anchor: Anchor

    @property
    def body(self) -> str:
        commit = self.commit
        now = f"{(commit.sha or '')[:7]} says {subject_span(commit.current_subject)}"
        message = code_block(commit.suggestion.message, MESSAGE_LIMIT)
        types = f"<sub>{type_text(commit.classification)}</sub>" if commit.classification.labels else ""
        blocks = [_marker([self.key]), f"{now}. Suggested message:", message, types]
        return "\n\n".join(filter(None, blocks))


def review_body(notes: Sequence[Note]) -> str:
    """A submitted review cannot be deleted, so its marker also remembers comments that were."""
    count = "1 commit message" if len(notes) == 1 else f"{len(notes)} commit messages"
    how = "To apply one, run `logwright reword`, or `git rebase -i` and mark the commit `reword`."
    return f"{_marker(note.key for note in notes)}\n\n{count} could say more. {how}"


def reviewed_keys(body: str) -> list[str]:
    match = _KEYS.match(body)
    return match[1].split() if match else []


def find_anchor(fact: Fact, change: Change, whole: Change, files: Mapping[str, PullFile]) -> Anchor | None:
    """The line of the commit's main fact, if the pull request's diff still shows it as changed.

    `change` is the commit's, `whole` the pull request's, and `files` is how GitHub sees the latter.
    """
    own = next((file for file in change.files if file.path == fact.path), None)
    net = next((file for file in whole.files if fact.path in (file.new_path, file.old_path)), None)
    if own is None or net is None or not own.hunks or net.path not in files:
        return None
    side, index = min(_changed_lines(own), key=lambda place: abs(place[1] + 1 - fact.line))
    then, now = (own.new_lines, net.new_lines) if side == "RIGHT" else (own.old_lines, net.old_lines)
    for before, after in align(then, now).same:
        if index in before and (side, line := after[index - before.start] + 1) in _patched(
            files[net.path].patch
        ):
            return Anchor(net.path, line, side)
    return None


def _changed_lines(file: FileChange) -> list[tuple[Side, int]]:
    """What a hunk added, or else what it removed. Blank lines only if there is nothing else."""
    places: list[tuple[Side, int]] = []
    for hunk in file.hunks:
        side: Side = "RIGHT" if hunk.new else "LEFT"
        places += [(side, index) for index in hunk.new or hunk.old]
    lines = {"RIGHT": file.new_lines, "LEFT": file.old_lines}
    return [(side, index) for side, index in places if lines[side][index].strip()] or places


def _patched(patch: str) -> Iterator[tuple[Side, int]]:
    """The lines that can take a comment."""
    old = new = 0
    for line in patch.split("\n"):
        if header := _HUNK.match(line):
            old, new = int(header[1]), int(header[2])
        elif line.startswith("-"):
            yield "LEFT", old
            old += 1
        elif line.startswith(("+", " ")):
            yield "RIGHT", new
            old, new = old + line.startswith(" "), new + 1


def _marker(keys: Iterable[str]) -> str:
    return f"<!-- logwright-review {' '.join(keys)} -->"
