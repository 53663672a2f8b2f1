"""Reads a file as a tree of statements, by its language's table."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from tree_sitter import Node, Parser

from engine.graph.language import CLAUSES, COMPOUNDS, DEFINITIONS, NOTES, Kind, Language
from engine.graph.naming import Identity, identify, is_embedded_statement, kind_of
from engine.graph.statement import Body, Source, Statement

MAX_DEPTH = 60

_BODY_FIELDS = frozenset({"body", "consequence"})
_HEADER_FIELDS = frozenset({"name", "condition", "value"})
_SEPARATORS = frozenset({":", "->", "=>"})
_SIMPLE = frozenset({Kind.PLAIN, Kind.FIELD, Kind.RETURN, Kind.THROW})
_LEAVES = NOTES | {Kind.IMPORT, Kind.UNPARSED}


class UnreadableError(Exception):
    """The file has to be described from its lines. The message says why."""


@dataclass(frozen=True, eq=False)
class Outline:
    source: Source
    root: Node
    statements: list[Statement]


class _Part(NamedTuple):
    """A node that holds statements. Asking it for its parent would take time in proportion to its depth."""

    node: Node
    in_lambda: bool = False


def read_outline(text: str, language: Language) -> Outline:
    # Some grammars need the last line to be ended.
    data = text.encode() if text.endswith("\n") else f"{text}\n".encode()
    root = Parser(language.loaded).parse(language.prepare(data) if language.prepare else data).root_node
    source = Source(data, language)
    return Outline(source, root, _statements(root.named_children, source, None))


def _statements(nodes: Iterable[Node], source: Source, parent: Statement | None) -> list[Statement]:
    if parent and parent.depth >= MAX_DEPTH:
        raise UnreadableError(f"nested over {MAX_DEPTH} deep")
    statements: list[Statement] = []
    annotations: list[Statement] = []
    for node in _flatten(nodes, source.language):
        for statement in _read(node, source, parent):
            statements.append(statement)
            if statement.kind is Kind.ANNOTATION:
                annotations.append(statement)
            elif statement.kind is not Kind.COMMENT and not statement.node.is_extra:
                for annotation in annotations:
                    annotation.annotated = statement
                statement.annotations, annotations = annotations, []
    return statements


def _flatten(nodes: Iterable[Node], language: Language) -> Iterator[Node]:
    stack = list(nodes)[::-1]
    while stack:
        node = stack.pop()
        if node.type in language.block_types:
            stack.extend(reversed(node.named_children))
        elif node.type != "empty_statement" and node.end_byte > node.start_byte:
            yield node


def _read(node: Node, source: Source, parent: Statement | None) -> list[Statement]:
    """The node's statement, after any annotations that the grammar puts inside it."""
    statement = Statement(Kind.PLAIN, node, source, parent)
    identity = identify(node, source, local=statement.local)
    statement.kind, statement.node, statement.name, statement.titled_test = identity
    notes = []
    if statement.kind in DEFINITIONS:
        for note in _leading_notes(node, source.language):
            notes.append(Statement(kind_of(note, source), note, source, parent))
            statement.start = note.end_byte
    # The commonest statement of all has no brace, and so no body.
    simple = statement.kind in _SIMPLE and source.data.find(b"{", statement.start, statement.end) < 0
    if not simple and statement.kind not in _LEAVES:
        _attach_bodies(statement)
    return [*notes, statement]


def _leading_notes(node: Node, language: Language) -> Iterator[Node]:
    children = node.children
    if children and children[0].type == "modifiers":
        children = [*children[0].children, *children[1:]]
    for child in children:
        if language.kinds.get(child.type) not in NOTES:
            return
        yield child


def _attach_bodies(statement: Statement) -> None:
    parts = list(_parts(statement))
    clauses = _else_clauses(statement) if statement.kind is Kind.BRANCH else []
    holes = [_interior(part.node, statement.source.language) for part in parts]
    statement.holes = holes + [(clause.start, clause.end) for clause in clauses]
    if statement.holes:
        statement.read_bodies = partial(_bodies, statement, parts, clauses)


def _interior(node: Node, language: Language) -> tuple[int, int]:
    if node.type in language.block_types and node.child_count:
        last = node.child(node.child_count - 1)
        if last and last.type == "}":
            for index in range(min(node.child_count, 3)):
                if (child := node.child(index)) and child.type == "{":
                    return child.end_byte, last.start_byte
    return node.start_byte, node.end_byte


def _bodies(statement: Statement, parts: list[_Part], clauses: list[Statement]) -> list[Body]:
    source, language = statement.source, statement.source.language
    if statement.kind in DEFINITIONS - {Kind.FIELD} and not statement.titled_test:
        return [Body(_statements((part.node for part in parts), source, statement))]
    bodies = []
    for node, in_lambda in parts:
        deferred = in_lambda and node.type in language.block_types
        expression = language.kinds.get(node.type) in COMPOUNDS
        bodies.append(Body(_statements([node], source, statement), deferred, expression))
    return [*bodies, Body(clauses)] if clauses else bodies


def _parts(statement: Statement) -> Iterator[_Part]:
    """The blocks, clauses and bare statements directly inside a statement, in source order."""
    source, node, kind = statement.source, statement.node, statement.kind
    language = source.language
    if kind not in COMPOUNDS and kind not in CLAUSES and kind not in (Kind.LABEL, Kind.GROUP):
        if language.braces or kind in (Kind.FUNCTION, Kind.TYPE):
            yield from (found for found in _nested(node, source) if found.node.start_byte >= statement.start)
        return
    children = node.children
    header_end = _header_end(kind, children)
    for index, child in enumerate(children):
        field = node.field_name_for_child(index)
        if child.start_byte >= statement.end or (
            field == "alternative" and kind in (Kind.BRANCH, Kind.ELSE_IF)
        ):
            return
        if not child.is_named:
            continue
        opened = kind is Kind.GROUP and field not in _HEADER_FIELDS
        child_kind = language.kinds.get(child.type)
        is_comment = child_kind is Kind.COMMENT and child.is_extra
        is_body = field in _BODY_FIELDS or child.type in language.block_types or child_kind in CLAUSES
        if opened or index > header_end or is_body or is_comment:
            yield _Part(child)


def _header_end(kind: Kind, children: list[Node]) -> int:
    """The index after which every child is a statement."""
    if kind is Kind.ELSE:
        return 0
    if kind in (Kind.CASE, Kind.LABEL):
        return max(
            (index for index, child in enumerate(children) if child.type in _SEPARATORS),
            default=len(children),
        )
    return len(children)


def _nested(node: Node, source: Source) -> Iterator[_Part]:
    """Searches a declaration or an expression for blocks, looking only where there is a brace."""
    language = source.language
    if not language.braces:
        yield from (_Part(child) for child in node.named_children if child.type == "block" or child.is_extra)
        return
    body = node.child_by_field_name("body")
    if body and body.type in language.block_types:
        yield _Part(body, node.type in language.lambda_types)
        return
    stack = [(node, False)]
    while stack:
        current, in_lambda = stack.pop()
        if source.data.find(b"{", current.start_byte, current.end_byte) < 0:
            continue
        if current is not node and (
            current.type in language.block_types or is_embedded_statement(current, source)
        ):
            yield _Part(current, in_lambda)
        else:
            is_lambda = current.type in language.lambda_types
            stack.extend((child, is_lambda) for child in reversed(current.named_children))


def _else_clauses(branch: Statement) -> list[Statement]:
    """An `else if` chain as a flat list, however the grammar nests it."""
    source, kinds = branch.source, branch.source.language.kinds
    clauses: list[Statement] = []
    pending = branch.node.children_by_field_name("alternative")[::-1]
    holder = branch.node
    while pending:
        identity, start = _else_clause(pending.pop(), holder, source)
        if kinds.get(identity.node.type) is Kind.BRANCH:
            holder = identity.node
            pending += holder.children_by_field_name("alternative")
        if clauses:
            clauses[-1].end = start
        clauses.append(Statement(identity.kind, identity.node, source, branch))
        clauses[-1].start, clauses[-1].end = start, branch.node.end_byte
    for clause in clauses:
        if kinds.get(clause.node.type) in (Kind.BRANCH, Kind.ELSE_IF, Kind.ELSE):
            _attach_bodies(clause)
        else:
            clause.holes = [_interior(clause.node, source.language)]
            clause.read_bodies = partial(_bodies, clause, [_Part(clause.node)], [])
    return clauses


def _else_clause(node: Node, holder: Node, source: Source) -> tuple[Identity, int]:
    kinds = source.language.kinds
    start = node.start_byte
    if kinds.get(node.type) is Kind.ELSE:
        inner = node.named_children[-1] if node.named_child_count else node
        node = inner if kinds.get(inner.type) is Kind.BRANCH else node
    elif kinds.get(node.type) is not Kind.ELSE_IF:
        start = next((child.start_byte for child in holder.children if child.type == "else"), start)
    chained = kinds.get(node.type) in (Kind.BRANCH, Kind.ELSE_IF)
    return Identity(Kind.ELSE_IF if chained else Kind.ELSE, node), start
