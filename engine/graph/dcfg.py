"""Builds the dynamic control flow graph of one file."""

from collections import defaultdict
from collections.abc import Iterator

from engine.graph.blocks import Draft, merge_blocks
from engine.graph.compare import Comparison
from engine.graph.context import call_edges, find_interest, members_to_open, slice_blocks
from engine.graph.flow import FlowEdge, control_flow
from engine.graph.model import Block, Edge, FileGraph, Mark, Node
from engine.graph.statement import Statement

_Successors = dict[Statement, list[FlowEdge]]


def build_graph(comparison: Comparison) -> FileGraph:
    interest = find_interest(comparison)
    opened = members_to_open(comparison, interest)
    rows = comparison.rows(opened)
    flow: list[FlowEdge] = []
    for side, outline in enumerate((comparison.old, comparison.new)):
        flow += control_flow(
            outline.statements, lambda each: each in opened or each not in comparison.untouched
        )
        flow += call_edges([statement for row in rows if (statement := row[side])], interest)
    successors: _Successors = defaultdict(list)
    for edge in flow:
        successors[edge.source].append(edge)
    drafts = merge_blocks(rows)
    positions = {draft: position for position, draft in enumerate(slice_blocks(drafts, flow, interest))}
    unchanged = {statement for row in rows if None not in row for statement in row if statement}
    file = comparison.file
    return FileGraph(
        path=file.path,
        old_path=file.old_path,
        status=file.status,
        blocks=tuple(_block(draft, unchanged, successors, positions) for draft in positions),
        edges=_abstract_edges(positions, drafts, successors),
        language=comparison.language.name,
    )


def _block(
    draft: Draft, unchanged: set[Statement], successors: _Successors, positions: dict[Draft, int]
) -> Block:
    inside = {statement: index for index, statement in enumerate(draft.statements)}
    nodes = tuple(
        Node(
            text=statement.text,
            kind=statement.kind,
            mark=Mark.CONTEXT if statement in unchanged else draft.mark,
            old_lines=tuple(draft.old[index].lines) if draft.old else (),
            new_lines=tuple(statement.lines) if draft.new else (),
        )
        for statement, index in inside.items()
    )
    edges = tuple(
        Edge(index, inside[edge.target], edge.label, draft.mark)
        for statement, index in inside.items()
        for edge in successors.get(statement, ())
        if edge.target in inside
    )
    partner = positions[draft.partner] if draft.partner else None
    return Block(draft.mark, nodes, edges, draft.statements[0].symbol, partner)


def _abstract_edges(
    positions: dict[Draft, int], drafts: dict[Statement, Draft], successors: _Successors
) -> tuple[Edge, ...]:
    """An edge found in both versions is context."""
    edges: dict[tuple[int, int], Edge] = {}
    for draft, source in positions.items():
        for mark, statements in ((Mark.DELETE, draft.old), (Mark.ADD, draft.new)):
            for target, label in _reached(statements, positions, drafts, successors):
                known = edges.get((source, target))
                both = known is not None and known.mark is not mark
                if target != source:
                    edges[source, target] = Edge(
                        source, target, known.label if known else label, Mark.CONTEXT if both else mark
                    )
    return tuple(edges[ends] for ends in sorted(edges))


def _reached(
    statements: list[Statement],
    positions: dict[Draft, int],
    drafts: dict[Statement, Draft],
    successors: _Successors,
) -> Iterator[tuple[int, str]]:
    """The kept blocks that control reaches next, passing through those that the slice left out."""
    seen = set(statements)
    queue = [(edge, edge.label) for statement in statements for edge in successors.get(statement, ())]
    for edge, label in queue:
        if edge.target in seen:
            continue
        seen.add(edge.target)
        if drafts[edge.target] in positions:
            yield positions[drafts[edge.target]], label
        elif edge.label not in ("note", "call", "member"):
            queue += [(onward, label) for onward in successors.get(edge.target, ()) if onward.label != "call"]
