"""Facts about dependencies and the project's own version, from manifests and lock files."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from engine.change.model import FileChange
from engine.facts.dependencies.compare import Edit, compare
from engine.facts.dependencies.formats import Format, format_of
from engine.facts.dependencies.model import Use
from engine.facts.dependencies.phrases import phrase
from engine.facts.documents import UNREADABLE
from engine.facts.model import Fact

# A conflict marker, or lines that end in a lone CR and so are one line to git.
_DAMAGE = re.compile(r"^<{7} |\r", re.MULTILINE)


@dataclass(frozen=True)
class _Reading:
    file: FileChange
    format: Format
    edits: list[Edit]


def dependency_facts(files: Sequence[FileChange]) -> list[Fact]:
    """A file that is added or deleted whole yields none: that it came or went says more than its list."""
    readings = [reading for file in files if (reading := _read(file))]
    facts: dict[tuple[str, str], Fact] = {}
    for ecosystem in dict.fromkeys(reading.format.ecosystem for reading in readings):
        for fact in _facts([reading for reading in readings if reading.format.ecosystem == ecosystem]):
            # Equal facts on other lines are kept, so that every line they explain is known.
            facts.setdefault((f"{fact.path}:{fact.line}", fact.action), fact)
    return list(facts.values())


def _read(file: FileChange) -> _Reading | None:
    found = format_of(file.path)
    if not found or file.old_text == file.new_text or _DAMAGE.search(f"{file.old_text}\n{file.new_text}"):
        return None
    if found.is_lock and not (file.old_text and file.new_text):
        return None
    try:
        old, new = (list(found.read(text)) if text.strip() else [] for text in (file.old_text, file.new_text))
    except UNREADABLE:
        return None
    edits = compare(old, new, found.is_lock)
    return _Reading(file, found, edits if found.is_lock else _on_changed_lines(edits, file))


def _on_changed_lines(edits: list[Edit], file: FileChange) -> list[Edit]:
    """Leaves out the declarations that had the new version all along."""
    changed = {index + 1 for hunk in file.hunks for index in hunk.new}
    located = {(edit.subject.identity, edit.versions) for edit in edits if edit.line in changed}
    return [
        edit
        for edit in edits
        if not edit.is_update or edit.line in changed or (edit.subject.identity, edit.versions) not in located
    ]


def _facts(readings: list[_Reading]) -> Iterator[Fact]:
    stated = [edit for reading in readings if not reading.format.is_lock for edit in reading.edits]
    told = {edit.subject.identity for edit in stated}
    moved = _moved(stated)
    releases = {edit.versions for edit in stated if edit.subject.use is Use.OWN}
    for reading in readings:
        file, is_lock = reading.file, reading.format.is_lock
        if not (file.old_path and file.new_path):
            continue
        for edit in _distinguished(reading.edits):
            if is_lock and (edit.subject.identity in told or edit.versions in releases):
                continue
            if not edit.is_update and edit.subject.identity in moved:
                continue
            # A sibling module is released along with the project.
            named = _with_subject(edit, use=Use.OWN) if edit.versions in releases else edit
            if fact := phrase(named, file, is_lock):
                yield fact


def _moved(edits: list[Edit]) -> set[str]:
    """What leaves one manifest and enters another is still a dependency."""
    added = {edit.subject.identity for edit in edits if not edit.before}
    return added & {edit.subject.identity for edit in edits if not edit.after}


def _distinguished(edits: list[Edit]) -> list[Edit]:
    """An artefact that changes its group is named in full, or it would be both added and removed."""
    counts = Counter(
        name
        for name, _ in {(edit.subject.name, edit.subject.identity) for edit in edits if not edit.is_update}
    )
    return [
        _with_subject(edit, name=edit.subject.identity) if counts[edit.subject.name] > 1 else edit
        for edit in edits
    ]


def _with_subject(edit: Edit, **changes: Any) -> Edit:
    return replace(edit, subject=replace(edit.subject, **changes))
