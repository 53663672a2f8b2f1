"""Facts about a file that is known only by its lines."""

from collections.abc import Iterator
from pathlib import PurePosixPath

from engine.change.model import FileChange
from engine.change.roles import Role
from engine.facts.model import Fact
from engine.facts.quoting import file_label, is_balanced, quotable
from engine.facts.syntax import one_line
from engine.facts.words import WordEdit, fixes_typos, only_edit

_MAX_HUNKS = 50
# Where indentation is meaning, a change of it is more than layout.
_INDENTED = (".py", ".pyi", ".yml", ".yaml", ".mk", ".hs", ".sass", ".pug", ".coffee", ".nim", ".fs", "")


def whitespace_fact(file: FileChange) -> Fact | None:
    indented = PurePosixPath(file.path).suffix in _INDENTED
    old, new = (
        [line.rstrip() for line in lines if line.strip()] if indented else " ".join(lines).split()
        for lines in (file.old_lines, file.new_lines)
    )
    if old != new:
        return None
    what = "whitespace" if file.old_text != file.new_text else "line endings or encoding"
    line = file.hunks[0].new.start + 1 if file.hunks else 1
    return Fact(
        "format_only",
        f"Change {what} in {file_label(file.path)}",
        file.path,
        line,
        weight=1,
        brief=f"Change {what}",
    )


def line_facts(file: FileChange) -> Iterator[Fact]:
    for hunk in file.hunks[:_MAX_HUNKS]:
        old, new = (
            file.old_lines[hunk.old.start : hunk.old.stop],
            file.new_lines[hunk.new.start : hunk.new.stop],
        )
        if phrase := _phrase(file, "\n".join(old).strip(), "\n".join(new).strip()):
            kind, brief, link, weight = phrase
            line = (hunk.new or hunk.old).start + 1
            size = len(old) + len(new)
            yield Fact(
                kind,
                f"{brief} {link} {file_label(file.path)}",
                file.path,
                line,
                weight=weight,
                brief=brief,
                size=size,
            )


def _phrase(file: FileChange, old: str, new: str) -> tuple[str, str, str, float] | None:
    if not old or not new:
        line = old or new
        moved = line in (file.new_text if old else file.old_text)
        if moved or not _says_something(line) or "\n" in line:
            return None
        return (
            ("line_added", f"Add {_quoted(line)}", "to", 3)
            if new
            else ("line_removed", f"Remove {_quoted(line)}", "from", 3)
        )
    if file.role is Role.DOCS and fixes_typos(old, new):
        return "typo_fixed", "Fix typo", "in", 5
    # With lines added or removed, a run of words can span the break between two of them.
    edit = only_edit(old, new) if old.count("\n") == new.count("\n") else None
    edit = edit and WordEdit(*(text.strip(" ,") for text in edit))
    if edit is None or edit.old == edit.new or not all(_says_something(text) for text in edit if text):
        return None
    if all(edit):
        return "text_changed", f"Change {_quoted(edit.old)} to {_quoted(edit.new)}", "in", 3
    return "text_changed", f"Add {_quoted(edit.new)}" if edit.new else f"Remove {_quoted(edit.old)}", "in", 3


def _says_something(text: str) -> bool:
    return quotable(one_line(text)) and is_balanced(text) and any(character.isalnum() for character in text)


def _quoted(text: str) -> str:
    return f'"{one_line(text)}"' if (" " in text or text.isalpha()) and '"' not in text else one_line(text)
