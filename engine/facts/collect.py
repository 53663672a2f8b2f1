"""All the facts of a change, merged and ranked."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from engine.change.model import FileChange, Status
from engine.change.roles import Role
from engine.facts.annotations import annotation_facts
from engine.facts.comments import comment_facts
from engine.facts.control import control_facts
from engine.facts.definitions import definition_facts
from engine.facts.dependencies import dependency_facts
from engine.facts.edits import statement_edits
from engine.facts.files import changed_file, file_facts
from engine.facts.layout import layout_fact
from engine.facts.lines import line_facts, whitespace_fact
from engine.facts.model import Fact
from engine.facts.prose import prose_facts
from engine.facts.quoting import file_label
from engine.facts.scope import Scope, changed_scopes
from engine.facts.settings import setting_facts
from engine.facts.signatures import signature_facts
from engine.graph.build import ParsedFile
from engine.graph.language import Kind
from engine.graph.statement import Statement, walk

_ROLE_FACTORS = {
    Role.SOURCE: 1.0,
    Role.BUILD: 0.7,
    Role.CONFIG: 0.55,
    Role.CI: 0.55,
    Role.LOCK: 0.5,
    Role.TEST: 0.2,
    Role.DOCS: 0.2,
    Role.BINARY: 0.2,
    Role.VENDORED: 0.05,
    Role.GENERATED: 0.03,
}
_RENAMES = ("symbol_renamed", "variable_renamed")


def find_facts(files: Sequence[ParsedFile]) -> list[Fact]:
    """Most important first. A fact's weight is now its importance in the whole change."""
    changes = [parsed.file for parsed in files]
    facts = [*file_facts(changes), *dependency_facts(changes)]
    described_lines: dict[str, set[int]] = defaultdict(set)
    for fact in facts:
        if fact.kind != "file_renamed":
            described_lines[fact.path].add(fact.line)
    scopes: list[Scope] = []
    for parsed in files:
        if parsed.file.unread or parsed.file.same_content:
            continue
        if not parsed.comparison:
            facts += _text_facts(parsed.file, described_lines[parsed.file.path])
        elif _is_edited(parsed.file) and (
            layout := layout_fact(parsed.comparison) or _invisible(parsed.file)
        ):
            facts.append(layout)
        else:
            scopes += changed_scopes(parsed.comparison)
    facts += definition_facts(scopes)
    relocated = _texts(scopes, 0) & _texts(scopes, 1)
    facts += (
        fact
        for scope in scopes
        if _is_edited(scope.comparison.file)
        for fact in _scope_facts(scope, relocated)
    )
    described = {path for fact in facts for path in (fact.path, fact.origin)}
    facts += (changed_file(file) for file in changes if file.path not in described)
    by_path = {file.path: file for file in changes}
    weighed = [_weighed(fact, by_path) for fact in _without_echoes(facts, by_path)]
    return sorted(map(_on_one_line, _merge(weighed)), key=lambda fact: -fact.weight)


def _on_one_line(fact: Fact) -> Fact:
    """A path can hold a line break or a control character."""
    if fact.path.isprintable() and fact.action.isprintable():
        return fact
    action, brief = (
        "".join(each if each.isprintable() else " " for each in text) for text in (fact.action, fact.brief)
    )
    return replace(fact, action=action, brief=brief, series=None)


def _is_edited(file: FileChange) -> bool:
    return file.status in (Status.MODIFIED, Status.RENAMED)


def _invisible(file: FileChange) -> Fact | None:
    return None if file.hunks else whitespace_fact(file)


def _text_facts(file: FileChange, described_lines: set[int]) -> list[Fact]:
    if not _is_edited(file) or file.role is Role.LOCK:
        return []
    if whitespace := whitespace_fact(file):
        return [whitespace]
    found = [fact for fact in (*setting_facts(file), *prose_facts(file)) if fact.line not in described_lines]
    lines = [] if described_lines else list(line_facts(file))
    return [fact for fact in lines if fact.kind == "typo_fixed"] + found if found else lines


def _texts(scopes: list[Scope], side: int) -> set[str]:
    """Of the statements that only the old versions (side 0) or only the new ones have."""
    whole = [
        member for scope in scopes for member in (scope.added_members() if side else scope.removed_members())
    ]
    return {
        each.text for each in (*walk(whole), *(each for scope in scopes for each in scope.differences[side]))
    }


def _scope_facts(scope: Scope, relocated: set[str]) -> Iterator[Fact]:
    control = list(control_facts(scope, relocated))
    found = [*signature_facts(scope), *annotation_facts(scope), *control]
    explained = {fact.line for fact in control if fact.kind.startswith(("null_check", "resource"))}
    for old, new in scope.edited.items():
        if new.line not in explained:
            found += statement_edits(scope, old, new)
    yield from found
    yield from comment_facts(scope)
    if not found and scope.new and (fact := _unexplained(scope, scope.new)):
        yield fact


def _unexplained(scope: Scope, definition: Statement) -> Fact | None:
    """For a definition whose code changed in a way that no other fact describes."""
    if definition.kind is Kind.FUNCTION and any(scope.differences):
        size = sum(map(len, scope.differences))
        return scope.fact("body_changed", f"Update {scope.name}", definition, 2.5, link="", size=size)
    old, new = ([(each.depth, each.text) for each in side] for side in scope.code)
    if old != new and sorted(text for _, text in old) == sorted(text for _, text in new):
        return scope.fact("statements_moved", "Move statements", definition, 4, link="within")
    return None


def _without_echoes(facts: list[Fact], files: Mapping[str, FileChange]) -> Iterator[Fact]:
    """Leaves out what another fact already implies."""
    renames = {
        fact.brief.removeprefix("Rename ").replace(" to ", " with ")
        for fact in facts
        if fact.kind in _RENAMES
    }
    named = {
        fact.path
        for fact in facts
        if fact.kind in ("symbol_added", "symbol_removed", "symbol_renamed", "symbol_moved")
        and fact.symbol == PurePosixPath(fact.path).stem
    }
    for fact in facts:
        if fact.kind in ("name_changed", "call_changed") and fact.brief.removeprefix("Replace ") in renames:
            continue
        if fact.path in named and fact.kind in ("file_added", "file_removed", "file_renamed"):
            continue
        whole_file = not _is_edited(files[fact.path]) and fact.kind in (
            "symbol_added",
            "symbol_removed",
            "test_added",
            "test_removed",
        )
        if whole_file and fact.symbol == PurePosixPath(fact.path).stem:
            yield replace(fact, action=fact.brief)
        elif whole_file:
            yield replace(fact, weight=fact.weight * 0.6)
        else:
            yield fact


def _weighed(fact: Fact, files: Mapping[str, FileChange]) -> Fact:
    factor = _ROLE_FACTORS[files[fact.path].role]
    if fact.kind.startswith("test_"):
        factor = _ROLE_FACTORS[Role.TEST]  # Rust keeps its tests in source files.
    return replace(fact, weight=fact.weight * factor * (1 + math.log(fact.size) / 8))


def _places(group: list[Fact]) -> str:
    # No count: further files can hold the same edit inside a larger one.
    labels = list(dict.fromkeys(file_label(fact.path) for fact in group))
    return " and ".join(labels) if len(labels) < 3 else f"{labels[0]} and other files"


def _merge(facts: list[Fact]) -> Iterator[Fact]:
    """The same edit in many places is one fact."""
    groups: dict[str, list[Fact]] = defaultdict(list)
    for fact in facts:
        # A brief that names its file cannot take a list of places.
        names_file = PurePosixPath(fact.path).name in fact.brief
        groups[fact.action if names_file else fact.brief or fact.action].append(fact)
    for phrase, group in groups.items():
        group.sort(key=lambda fact: -fact.weight)
        first = group[0]
        action = (
            first.action if len({fact.action for fact in group}) == 1 else f"{phrase} in {_places(group)}"
        )
        weight = first.weight * (1 + math.log(sum(fact.weight for fact in group) / first.weight) / 3)
        yield replace(
            first,
            action=action,
            weight=weight,
            places=sum(f.places for f in group),
            size=sum(f.size for f in group),
        )
