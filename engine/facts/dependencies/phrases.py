"""Puts an edit into words."""

from engine.change.model import FileChange
from engine.change.roles import Role
from engine.facts.dependencies.compare import Edit
from engine.facts.dependencies.model import Use
from engine.facts.dependencies.versions import bare, direction, shortened
from engine.facts.model import Fact
from engine.facts.quoting import quotable

_MAX_NAME = 100
_MAX_VERSION = 48
_WEIGHTS = {Use.DIRECT: 6.0, Use.OWN: 6.5, Use.VARIABLE: 6.0, Use.ALIAS: 5.0, Use.INDIRECT: 1.0}
_STEP_WEIGHT = 3.0  # An action comes or goes with a step or a job, which says more.
_VERBS = {1: ("dependency_raised", "Bump"), -1: ("dependency_lowered", "Downgrade")}
_SERIES = {
    "dependency_raised": ("Bump {}", "Bump {} dependencies"),
    "dependency_lowered": ("Downgrade {}", "Downgrade {} dependencies"),
    "dependency_added": ("Add dependencies on {}", "Add {} dependencies"),
    "dependency_removed": ("Remove dependencies on {}", "Remove {} dependencies"),
}

_Words = tuple[str, str, str]  # The kind, the action and its brief form.


def phrase(edit: Edit, file: FileChange, is_lock: bool) -> Fact | None:
    subject, weight = edit.subject, _WEIGHTS[edit.subject.use]
    if subject.use is Use.OWN:
        # A lock file alone only catches up with an earlier release.
        words = _project_version(edit, f" in {file.name}" if is_lock else "")
        weight = _WEIGHTS[Use.INDIRECT] if is_lock else weight
    elif not quotable(subject.name, limit=_MAX_NAME):
        return None
    elif edit.is_update:
        words = _update(edit)
    else:
        words = _locked(edit, file.name) if is_lock else _declared(edit)
        weight = _STEP_WEIGHT if file.role is Role.CI else weight
    if not words:
        return None
    kind, action, brief = words
    series = (
        _SERIES.get(kind)
        if subject.use is Use.DIRECT and not subject.is_plugin and (edit.is_update or not is_lock)
        else None
    )
    return Fact(
        kind, action, file.path, edit.line, weight=weight, brief=brief, series=series, item=subject.name
    )


def _shown(version: str) -> str:
    short = shortened(version)
    return short if quotable(short, limit=_MAX_VERSION) else ""


def _project_version(edit: Edit, place: str) -> _Words | None:
    old, new = map(_shown, edit.versions)
    if not (old[:1].isdigit() and new[:1].isdigit()):
        return None
    verb = "Bump" if direction(old, new) > 0 else "Change"
    return "project_version", f"{verb} version from {old} to {new}{place}", f"{verb} version to {new}{place}"


def _update(edit: Edit) -> _Words | None:
    name, (before, after) = edit.subject.name, edit.versions
    old, new = _shown(before), _shown(after)
    if before == after:
        return None
    if old and new and (order := direction(before, after)):
        kind, verb = _VERBS[order]
        return kind, f"{verb} {name} from {old} to {new}", f"{verb} {name} to {new}"
    if not after:
        return "dependency_changed", f"Drop explicit version of {name}", ""
    if not before and new:
        return "dependency_changed", f"Set version of {name} to {new}", ""
    if old and new and old != new:
        return "dependency_changed", f"Change {name} from {old} to {new}", f"Change {name} to {new}"
    return "dependency_changed", f"Change version of {name}", ""


def _with_version(edit: Edit) -> str:
    version = edit.subject.version
    if version.startswith(("=", "^", "~")):
        version = bare(version, version)[0]
    is_literal = version.lstrip("v<>=!")[:1].isdigit()
    return f"{edit.subject.name} {_shown(version) if is_literal else ''}".strip()


def _declared(edit: Edit) -> _Words:
    subject = edit.subject
    noun = "indirect dependency on" if subject.use is Use.INDIRECT else "dependency on"
    noun = "plugin" if subject.is_plugin else noun
    if edit.after:
        return "dependency_added", f"Add {noun} {_with_version(edit)}", f"Add {noun} {subject.name}"
    return "dependency_removed", f"Remove {noun} {subject.name}", ""


def _locked(edit: Edit, lock: str) -> _Words:
    if edit.after:
        return (
            "dependency_added",
            f"Add {_with_version(edit)} to {lock}",
            f"Add {edit.subject.name} to {lock}",
        )
    return "dependency_removed", f"Remove {edit.subject.name} from {lock}", ""
