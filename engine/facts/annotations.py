"""Annotations, deprecations, and tests that were switched off or on."""

import re
from collections.abc import Iterator

from engine.facts.model import Fact
from engine.facts.nouns import annotation_name, is_test
from engine.facts.quoting import quotable
from engine.facts.scope import Scope, unmatched
from engine.facts.syntax import tokens
from engine.graph.language import NOTES, Kind
from engine.graph.statement import Statement

_DEPRECATING = frozenset({"Deprecated", "deprecated", "Obsolete"})
_DISABLING = frozenset({"Ignore", "Disabled", "ignore", "skip"})
_SKIPPING_CALL = re.compile(r"(x(it|test|describe)|[\w.]+\.skip)\(")
_SKIP_STATEMENT = re.compile(r"(t\.Skip(f|Now)?|pytest\.skip|self\.skipTest|this\.skip|GTEST_SKIP)\(")


def annotation_facts(scope: Scope) -> Iterator[Fact]:
    old, new = scope.old, scope.new
    if not old or not new:
        return
    gone, come = unmatched(list(old.annotations), list(new.annotations), tokens)
    if _is_disabled(old) != _is_disabled(new) and (
        new.kind is not Kind.FUNCTION or is_test(new, scope.comparison.file)
    ):
        verb = "Disable" if _is_disabled(new) else "Enable"
        what = "test" if new.kind is Kind.FUNCTION else "tests in"
        yield scope.fact(
            f"test_{verb.lower()}d",
            f"{verb} {what} {new.name if new.name.isidentifier() else scope.name}",
            new,
            9,
            link="",
        )
        return
    old_names, new_names = ({annotation_name(each) for each in side.annotations} for side in (old, new))
    for annotation in come:
        name = annotation_name(annotation)
        if name in _DEPRECATING and name not in old_names:
            yield scope.fact("deprecated", f"Deprecate {scope.name}", new, 8, link="")
        elif name not in old_names or name not in map(annotation_name, gone):
            yield scope.fact("annotation_added", f"Add {_label(annotation)}", annotation, 4, link="to")
        else:
            yield scope.fact(
                "annotation_changed", f"Change {_label(annotation, whole=False)}", annotation, 3, link="on"
            )
    for annotation in gone:
        name = annotation_name(annotation)
        if name not in new_names or name not in map(annotation_name, come):
            kind = "undeprecated" if name in _DEPRECATING else "annotation_removed"
            yield scope.fact(kind, f"Remove {_label(annotation)}", annotation, 3.5, link="from")


def _label(annotation: Statement, *, whole: bool = True) -> str:
    if whole and quotable(annotation.text, limit=32):
        return annotation.text
    name = annotation_name(annotation)
    return f"@{name}" if annotation.text.startswith("@") else f"{name} attribute"


def _is_disabled(definition: Statement) -> bool:
    if definition.kind is Kind.FIELD:
        return False
    if any(annotation_name(each) in _DISABLING for each in definition.annotations):
        return True
    if any(
        annotation_name(each) in ("Fact", "Theory") and "Skip" in tokens(each)
        for each in definition.annotations
    ):
        return True
    if definition.titled_test and _SKIPPING_CALL.match(definition.text):
        return True
    first = next((each for each in definition.children if each.kind not in NOTES), None)
    return first is not None and bool(_SKIP_STATEMENT.match(first.text))
