"""Judges how much of a change lies where the grammar lost its way."""

from bisect import bisect_left
from collections.abc import Iterable, Mapping

from engine.graph.language import COMPOUNDS, Kind
from engine.graph.outline import Outline
from engine.graph.statement import Source, Statement

# An error within so few lines, such as a type given to a macro, leaves the statement's place clear.
_MAX_FLAWED_LINES = 5
_NEED_A_FUNCTION = COMPOUNDS | {Kind.RETURN}


def unparsed_share(changed: Iterable[Statement], errors: Mapping[Source, list[int]]) -> float:
    """The share of the changed statements' lines that cannot be trusted."""
    lost = total = 0
    for statement in changed:
        size = statement.code.count("\n") + 1
        total += size
        lost += size if _is_lost(statement, size, errors[statement.source]) else 0
    return lost / max(total, 1)


def touches_debris(outline: Outline, changes: Iterable[range]) -> bool:
    """When the root itself is an error, only some whole statements lie among its loose tokens."""
    source = outline.source
    whole = {
        line - 1
        for each in outline.statements
        if each.kind not in (Kind.PLAIN, Kind.UNPARSED)
        for line in range(source.line_at(each.start), source.line_at(each.end - 1) + 1)
    }
    lines = source.data.split(b"\n")
    return any(index not in whole and lines[index].strip() for change in changes for index in change)


def error_offsets(outline: Outline) -> list[int]:
    offsets = []
    stack = [outline.root] if outline.root.has_error else []
    while stack:
        node = stack.pop()
        if node.is_error or node.is_missing:
            offsets.append(node.start_byte)
        stack += (child for child in node.children if child.has_error)
    return sorted(offsets)


def _is_lost(statement: Statement, size: int, errors: list[int]) -> bool:
    if statement.kind is Kind.UNPARSED:
        return True
    if not errors or statement.kind is Kind.COMMENT:
        return False
    flawed = any(bisect_left(errors, start) < bisect_left(errors, end) for start, end in statement.spans)
    return (flawed and size > _MAX_FLAWED_LINES) or _is_stray(statement)


def _is_stray(statement: Statement) -> bool:
    """Whether it is a piece of a function whose header was not recognised."""
    chain = [statement, *statement.ancestors()]
    outside = not statement.source.language.scripts and all(each.kind is not Kind.FUNCTION for each in chain)
    return outside and any(each.kind in _NEED_A_FUNCTION and not each.local for each in chain)
