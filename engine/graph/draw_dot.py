"""Writes graphs, whole, in Graphviz's DOT language."""

from collections.abc import Iterator, Sequence

from engine.graph.draw import SIGNS, plain, subtitle, title
from engine.graph.model import Block, Edge, FileGraph, Mark

_MAX_CHARACTERS = 90
_FILLS = {Mark.ADD: "#d5f7de", Mark.DELETE: "#ffe3e0", Mark.CONTEXT: "#f6f8fa"}
_STROKES = {
    Mark.ADD: 'color="#116329", style=bold',
    Mark.DELETE: 'color="#b4232c", style=dashed',
    Mark.CONTEXT: 'color="#59636e", style=solid',
}


def to_dot(graphs: Sequence[FileGraph]) -> str:
    head = [
        "digraph dcfg {",
        'graph [compound=true, fontname="monospace", labeljust=l]',
        'node [shape=box, style=filled, fontname="monospace", fontsize=10]',
        'edge [fontname="monospace", fontsize=9]',
    ]
    body = [line for number, graph in enumerate(graphs) for line in _file(f"f{number}", graph)]
    return "\n".join([*head, *body, "}"])


def _file(name: str, graph: FileGraph) -> Iterator[str]:
    yield f"subgraph cluster_{name} {{ label={_quoted(title(graph))}"
    yield f"  {name} [shape=plaintext, style=solid, label={_quoted(subtitle(graph))}]"
    for number, block in enumerate(graph.blocks):
        yield from _block(f"{name}b{number}", block)
    for edge in graph.edges:
        # An edge of the abstract graph ends at the box around a folded block.
        ends = (("ltail", edge.source), ("lhead", edge.target))
        clips = "".join(
            f", {end}=cluster_{name}b{number}" for end, number in ends if graph.blocks[number].statements[1:]
        )
        yield f"  {name}b{edge.source}s0 -> {name}b{edge.target}s0 [{_look(edge)}{clips}]"
    yield "}"


def _block(name: str, block: Block) -> Iterator[str]:
    boxed = len(block.statements) > 1
    if boxed:
        yield f'  subgraph cluster_{name} {{ graph [label="", {_STROKES[block.mark]}]'
    for at, node in enumerate(block.statements):
        text = node.text if len(node.text) <= _MAX_CHARACTERS else f"{node.text[:_MAX_CHARACTERS]}…"
        label = _quoted(f"{SIGNS[node.mark]} {node.line}: {text}".lstrip())
        yield f'  {name}s{at} [label={label}, fillcolor="{_FILLS[node.mark]}"]'
    for edge in block.edges:
        yield f"  {name}s{edge.source} -> {name}s{edge.target} [{_look(edge)}]"
    if boxed:
        yield "  }"


def _look(edge: Edge) -> str:
    return f"label={_quoted(edge.label)}, {_STROKES[edge.mark]}"


def _quoted(text: str) -> str:
    # Graphviz expands entities as well as backslashes.
    escaped = plain(text).replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;")
    return f'"{escaped}"'
