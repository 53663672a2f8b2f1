"""A definition that both versions of a file have, or the file's top level, and what differs inside it."""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass
from functools import cached_property

from rapidfuzz.distance import Indel

from engine.change.diff import align
from engine.facts.model import Fact
from engine.facts.quoting import file_label
from engine.facts.syntax import field_text, tokens
from engine.graph.compare import Comparison
from engine.graph.language import DEFINITIONS, NOTES, Kind
from engine.graph.pairing import members
from engine.graph.statement import Statement, walk

_SIMILAR = 0.6
_MAX_COMPARISONS = 10_000
_TESTS = (Kind.BRANCH, Kind.ELSE_IF)

Identity = tuple[Kind, str, str]  # What overloads have in common.


@dataclass(frozen=True, eq=False)
class Scope:
    comparison: Comparison
    old: Statement | None = None
    new: Statement | None = None

    @cached_property
    def name(self) -> str:
        return display_name(self.new, self.comparison.file.path)

    @cached_property
    def bodies(self) -> tuple[list[Statement], list[Statement]]:
        if self.old and self.new:
            return self.old.children, self.new.children
        return self.comparison.old.statements, self.comparison.new.statements

    @cached_property
    def statements(self) -> tuple[list[Statement], list[Statement]]:
        """Old and new, at any depth, without the definitions inside."""
        old, new = (
            [
                each
                for each in walk(body, lambda each: each.kind not in DEFINITIONS)
                if each.kind not in DEFINITIONS
            ]
            for body in self.bodies
        )
        return old, new

    @cached_property
    def code(self) -> tuple[list[Statement], list[Statement]]:
        old, new = ([each for each in side if each.kind not in NOTES] for side in self.statements)
        return old, new

    @cached_property
    def differences(self) -> tuple[list[Statement], list[Statement]]:
        """The code that only the old version has, and only the new, whatever its place and layout."""
        return unmatched(*unmatched(*self.code, lambda each: each.pieces), tokens)

    @cached_property
    def edited(self) -> dict[Statement, Statement]:
        """Those of the differences that are two versions of one statement."""
        gone, come = ([(each, tokens(each)) for each in side] for side in self.differences)
        if len(gone) * len(come) > _MAX_COMPARISONS:
            return {}
        scored = [
            (
                1.0
                if len(gone) == len(come) == 1 and _in_same_place(old, new)
                else Indel.normalized_similarity(a, b),
                old,
                new,
            )
            for old, a in gone
            for new, b in come
            if _may_correspond(old, new)
        ]
        pairs: dict[Statement, Statement] = {}
        taken: set[Statement] = set()
        for score, old, new in sorted(
            scored, key=lambda row: (-row[0], -_text_similarity(*row[1:]), abs(row[1].line - row[2].line))
        ):
            if score >= _SIMILAR and old not in pairs and new not in taken and self._near(old, new):
                pairs[old] = new
                taken.add(new)
        return pairs

    @cached_property
    def _anchors(self) -> dict[Statement, int]:
        """For each differing statement, how many unchanged ones precede it."""
        different = {each for side in self.differences for each in side}
        anchors = {}
        for side in self.code:
            count = 0
            for statement in side:
                anchors[statement] = count
                count += statement not in different
        return anchors

    def _near(self, old: Statement, new: Statement) -> bool:
        # Far apart, two similar statements are a removal and an addition.
        return abs(self._anchors[old] - self._anchors[new]) <= 1

    @cached_property
    def identities(self) -> tuple[set[Identity], set[Identity]]:
        old, new = ({identity_of(each) for each in members(body)} for body in self.bodies)
        return old, new

    def removed_members(self) -> list[Statement]:
        return [each for each in members(self.bodies[0]) if each not in self.comparison.definitions]

    def added_members(self) -> list[Statement]:
        kept = {self.comparison.definitions.get(each) for each in members(self.bodies[0])}
        return [each for each in members(self.bodies[1]) if each not in kept]

    def fact(
        self, kind: str, brief: str, at: Statement, weight: float, *, link: str = "in", size: int = 1
    ) -> Fact:
        """`link` joins the phrase to the scope's name; empty if the phrase is whole."""
        action = f"{brief} {link} {self.name}" if link else brief
        return Fact(kind, action, self.comparison.file.path, at.line, at.symbol, weight, brief, size=size)


def changed_scopes(comparison: Comparison) -> Iterator[Scope]:
    yield Scope(comparison)
    for old, new in comparison.definitions.items():
        if old.whole != new.whole or [a.whole for a in old.annotations] != [a.whole for a in new.annotations]:
            yield Scope(comparison, old, new)


def unmatched(
    old: list[Statement], new: list[Statement], key: Callable[[Statement], Hashable]
) -> tuple[list[Statement], list[Statement]]:
    """Each side without what the other has too. Of equal statements, those that kept their place match."""
    keys = [[key(each) for each in side] for side in (old, new)]
    hunks = align(keys[0], keys[1]).hunks
    left = [
        [(keys[side][index], (old, new)[side][index]) for hunk in hunks for index in hunk[side]]
        for side in (0, 1)
    ]
    shared = Counter(each for each, _ in left[0]) & Counter(each for each, _ in left[1])
    return _without(left[0], shared.copy()), _without(left[1], shared)


def _without(keyed: list[tuple[Hashable, Statement]], shared: Counter[Hashable]) -> list[Statement]:
    rest = []
    for key, statement in keyed:
        shared[key] -= 1
        if shared[key] < 0:
            rest.append(statement)
    return rest


def _may_correspond(old: Statement, new: Statement) -> bool:
    if old.kind is new.kind is Kind.IMPORT:
        # Imports look alike. Two are one import only if they bring the same name, or names from one place.
        before, after = (re.findall(r"\w+", each.text) for each in (old, new))
        listed = all("{" in each.code or each.text.startswith("from ") for each in (old, new))
        return before[-1:] == after[-1:] or (listed and before[:2] == after[:2])
    return old.kind is new.kind or (old.kind in _TESTS and new.kind in _TESTS)


def _text_similarity(old: Statement, new: Statement) -> float:
    return Indel.normalized_similarity(old.text[:200], new.text[:200])


def _in_same_place(old: Statement, new: Statement) -> bool:
    return old.depth == new.depth and old.kind is not Kind.IMPORT


def display_name(definition: Statement | None, path: str) -> str:
    """As a subject would name it: "Parser.read", a test's quoted title, or else the file."""
    while definition and (
        definition.name in ("", "_") or (definition.kind is Kind.NAMESPACE and not definition.titled_test)
    ):
        definition = definition.owner
    if definition is None:
        return file_label(path)
    name, owner = definition.name, definition.owner
    if definition.titled_test:
        return name if name.isidentifier() else f'"{name}"'
    if receiver := receiver_of(definition):
        return f"{receiver}.{name}"
    if owner is None or owner.kind is not Kind.TYPE or not owner.name:
        return name
    if name in (owner.name, "constructor", "__init__") and definition.kind is Kind.FUNCTION:
        return f"{owner.name} constructor"
    separator = "::" if definition.source.language.name in ("C++", "Rust") else "."
    return name if definition.kind is Kind.TYPE else f"{owner.name}{separator}{name}"


def receiver_of(definition: Statement) -> str:
    """The type that a Go method belongs to."""
    words = re.findall(r"\w+", field_text(definition, definition.node, "receiver").partition("[")[0])
    return words[-1] if words else ""


def identity_of(definition: Statement) -> Identity:
    return definition.kind, definition.name, receiver_of(definition)


def line_count(statement: Statement) -> int:
    return statement.whole.strip().count(b"\n") + 1
