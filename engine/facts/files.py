"""Facts about whole files."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath

from engine.change.model import FileChange, Status
from engine.change.roles import Role
from engine.facts.model import Fact
from engine.facts.quoting import file_label

_ADDING, _REMOVING = ("Add {}", "Add {} files"), ("Remove {}", "Remove {} files")
_EXECUTABLE, _REGULAR = "100755", "100644"


def file_facts(files: Sequence[FileChange]) -> Iterator[Fact]:
    names = Counter(file.name for file in files)
    for file in files:
        name = file_label(file.path) if names[file.name] == 1 else file.path
        size = max(file.changed_lines, 1)
        if file.status is Status.ADDED:
            yield Fact(
                "file_added", f"Add {name}", file.path, weight=6.5, size=size, series=_ADDING, item=name
            )
        elif file.status is Status.DELETED:
            yield Fact(
                "file_removed", f"Remove {name}", file.path, weight=6, size=size, series=_REMOVING, item=name
            )
        elif file.status is Status.RENAMED:
            yield _rename(file)
        if file.old_path and file.new_path and {file.old_mode, file.new_mode} == {_EXECUTABLE, _REGULAR}:
            state = "executable" if file.new_mode == _EXECUTABLE else "non-executable"
            yield Fact("mode_changed", f"Make {name} {state}", file.path, weight=4)


def changed_file(file: FileChange) -> Fact:
    """For when nothing more can be said."""
    what = f"{file_label(file.path)} submodule" if file.unread == "submodule" else file_label(file.path)
    if file.role in (Role.GENERATED, Role.VENDORED):
        what = f"{file.role} file {what}"
    return Fact("file_changed", f"Update {what}", file.path, weight=1.5, size=max(file.changed_lines, 1))


def _rename(file: FileChange) -> Fact:
    old, new = PurePosixPath(file.old_path or ""), PurePosixPath(file.path)
    if old.parent == new.parent:
        return Fact("file_renamed", f"Rename {old.name} to {new.name}", file.path, weight=8.5, size=10)
    if old.name != new.name:
        brief = f"Rename {old.name} to {new.name}"
        return Fact("file_renamed", f"Move {old} to {new}", file.path, weight=8.5, brief=brief, size=10)
    source, target = _differing_folders(old.parent, new.parent)
    action = f"Move {new.name} from {source} to {target}"
    series = f"Move {{}} to {target}", f"Move {{}} files to {target}"
    brief = f"Move {new.name} to {target}"
    return Fact(
        "file_moved", action, file.path, weight=8.5, brief=brief, size=10, series=series, item=file.name
    )


def _differing_folders(old: PurePosixPath, new: PurePosixPath) -> tuple[str, str]:
    """Both folders without the start and the end that they share."""
    shared = next((at for at, (a, b) in enumerate(zip(old.parts, new.parts, strict=False)) if a != b), None)
    start = max(min(len(old.parts), len(new.parts)) - 1, 0) if shared is None else shared
    left, right = old.parts[start:], new.parts[start:]
    while len(left) > 1 and len(right) > 1 and left[-1] == right[-1]:
        left, right = left[:-1], right[:-1]
    return "/".join(left) or "the top level", "/".join(right) or "the top level"
