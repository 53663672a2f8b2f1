"""The context slice: the unchanged code that a change depends on."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from engine.graph.blocks import Draft
from engine.graph.compare import Comparison
from engine.graph.flow import FlowEdge
from engine.graph.language import NOTES, Kind
from engine.graph.model import Mark
from engine.graph.statement import Statement, walk

MAX_CONTEXT_BYTES = 4000
MAX_CONTEXT_BLOCKS = 48

_WORD = re.compile(r"[\w$]+")
# A call on another object is not to a function of this file. Go's receivers have a letter or two.
_CALL = re.compile(r"(?<![\w$.>])(?:(?:this|self|cls|[a-z]{1,2})(?:\.|->))?([\w$]+)\s?\(")
_CALL_OPENING = re.compile(rb"[ \t]*[(!]")


@dataclass(frozen=True)
class Interest:
    """What the change makes relevant."""

    variables: frozenset[str]
    edited: frozenset[Statement]  # The functions with a changed statement, in both versions.
    called: frozenset[str]  # The names that those functions call.


def find_interest(comparison: Comparison) -> Interest:
    rows = comparison.coarse_rows
    changed = [each for row in rows if None in row for each in row if each]
    edited = {function for statement in changed if (function := _function_of(statement))}
    edited.update(
        each for pair in comparison.definitions.items() if edited.intersection(pair) for each in pair
    )
    return Interest(
        variables=frozenset(name for statement in changed for name in _variables(statement)),
        edited=frozenset(edited),
        called=frozenset(
            name for function in edited for each in walk(function.children) for name in _calls(each)
        ),
    )


def members_to_open(comparison: Comparison, interest: Interest) -> set[Statement]:
    """The untouched members that moved, that are called, or that use a changed variable, nearest first."""
    rows, untouched = comparison.coarse_rows, comparison.untouched
    opened = {each for row in rows if None in row for each in row if each in untouched}
    changes = [position for position, row in enumerate(rows) if None in row]
    candidates = [
        (_short_name(new) not in interest.called, _distance(position, changes), position, old, new)
        for position, (old, new) in enumerate(rows)
        if old and new and new in untouched
    ]
    budget = MAX_CONTEXT_BYTES
    for uncalled, _, _, old, new in sorted(candidates):
        text = untouched[new]
        if len(text) > budget:
            continue
        if not uncalled or not interest.variables.isdisjoint(_WORD.findall(text.decode(errors="replace"))):
            opened |= {old, new}
            budget -= len(text)
    return opened


def slice_blocks(drafts: dict[Statement, Draft], flow: Iterable[FlowEdge], interest: Interest) -> list[Draft]:
    """The changed blocks, the most relevant context, and the statements that enclose either."""
    ordered = list(dict.fromkeys(drafts.values()))
    changes = [position for position, draft in enumerate(ordered) if draft.mark is not Mark.CONTEXT]
    kept = {ordered[position] for position in changes}
    neighbours = {
        drafts[end]
        for edge in flow
        if (edge.label == "note" or (edge.target.local and edge.label != "call"))
        and (drafts[edge.source] in kept or (drafts[edge.target] in kept and edge.label != "note"))
        for end in (edge.source, edge.target)
    }
    ranked = [
        (rank, _distance(position, changes), position)
        for position, draft in enumerate(ordered)
        if draft not in kept and (rank := 1 if draft in neighbours else _relevance(draft, interest))
    ]
    kept.update(ordered[position] for *_, position in sorted(ranked)[:MAX_CONTEXT_BLOCKS])
    heads = [head for draft in kept for head in draft.old[:1] + draft.new[:1]]
    kept.update(drafts[ancestor] for head in heads for ancestor in head.ancestors())
    return [draft for draft in ordered if draft in kept]


def call_edges(statements: list[Statement], interest: Interest) -> Iterator[FlowEdge]:
    """From each call in an edited function to the first function of that name in the file."""
    functions = {_short_name(each): each for each in reversed(statements) if each.kind is Kind.FUNCTION}
    for statement in statements:
        if statement.local and _function_of(statement) in interest.edited:
            yield from (
                FlowEdge(statement, functions[name], "call")
                for name in _calls(statement)
                if name in functions
            )


def _relevance(draft: Draft, interest: Interest) -> int:
    """Lower is more relevant; zero is not relevant at all."""
    head = draft.statements[0]
    function = _function_of(head)
    code = (statement.text for statement in draft.statements if statement.kind not in NOTES)
    uses = head.kind is not Kind.IMPORT and any(
        not interest.variables.isdisjoint(_WORD.findall(text)) for text in code
    )
    if uses and (function in interest.edited or head.kind is Kind.FIELD):
        return 2
    if function and function not in interest.edited and _short_name(function) in interest.called:
        return 0 if head.kind in NOTES else 3 if head is function else 4
    return 5 if uses else 0


def _function_of(statement: Statement) -> Statement | None:
    function = statement if statement.kind is Kind.FUNCTION else statement.owner
    return function if function and function.kind is Kind.FUNCTION else None


def _short_name(function: Statement) -> str:
    return function.name.rpartition(".")[2].rpartition(":")[2]


def _calls(statement: Statement) -> list[str]:
    return [] if statement.kind in NOTES or statement.kind is Kind.FUNCTION else _CALL.findall(statement.code)


def _variables(statement: Statement) -> Iterator[str]:
    if statement.kind in NOTES or statement.kind is Kind.IMPORT:
        return
    source, types = statement.source, statement.source.language.variables.split()
    first, last = statement.spans[0]
    stack = [statement.node]
    while stack:
        node = stack.pop()
        if node.start_byte >= last or node.end_byte <= first:
            continue
        if node.type not in types:
            stack += node.named_children
        elif not _CALL_OPENING.match(source.data, node.end_byte) and (name := source.text(node)) not in (
            "self",
            "_",
        ):
            yield name


def _distance(position: int, positions: list[int]) -> int:
    index = bisect_left(positions, position)
    return min((abs(position - other) for other in positions[max(index - 1, 0) : index + 1]), default=0)
