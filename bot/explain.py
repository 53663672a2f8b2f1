"""A commit's facts, and the heart of its DCFG as a Mermaid chart."""

from collections.abc import Iterator, Sequence

from bot.markdown import code_block, code_span
from engine.facts.model import Fact
from engine.graph.importance import changed_statements
from engine.graph.model import Block, Edge, FileGraph, Mark

MAX_STATEMENTS = 12

_MAX_FACTS = 8
_TEXT_LIMIT, _FACT_LIMIT, _CHART_LIMIT = 48, 120, 9_000
_SIGNS = {Mark.ADD: "+ ", Mark.DELETE: "- ", Mark.CONTEXT: ""}
_STYLES = (
    "classDef add fill:#dafbe1,stroke:#1a7f37,color:#1f2328",
    "classDef delete fill:#ffebe9,stroke:#cf222e,color:#1f2328",
    "classDef context fill:#f6f8fa,stroke:#8c959f,color:#1f2328",
    "classDef group fill:none,stroke:#8c959f,stroke-dasharray:3",
)


def explain(sha: str, facts: Sequence[Fact], graphs: Sequence[FileGraph]) -> str:
    lines = [
        f"- {code_span(fact.action, _FACT_LIMIT)} at {code_span(f'{fact.path}:{fact.line}', _FACT_LIMIT)}"
        for fact in facts[:_MAX_FACTS]
    ]
    if len(facts) > _MAX_FACTS:
        lines.append(f"- and {len(facts) - _MAX_FACTS:,} more")
    blocks = [f"**What {sha[:7]} does**", "\n".join(lines) or "It changes no file that Logwright reads."]
    drawable = [graph for graph in graphs if graph.blocks]
    if drawable:
        graph = (
            next((each for each in drawable if each.path == facts[0].path), drawable[0])
            if facts
            else drawable[0]
        )
        blocks += _figure(graph)
    return "\n\n".join(blocks)


def _figure(graph: FileGraph) -> list[str]:
    shown = _choose(graph)
    left_out = sum(
        node.mark is not Mark.CONTEXT and position not in shown.get(number, ())
        for number, block in enumerate(graph.blocks)
        for position, node in enumerate(block.statements)
    )
    caption = (
        f"{'Changed lines' if graph.fallback else 'Control flow'} in {code_span(graph.path, _FACT_LIMIT)}"
    )
    caption += ": green is added, red is removed"
    caption += f"; {left_out:,} more not drawn." if left_out else "."
    chart = ["flowchart TD"]
    for number in sorted(shown):
        chart += _block(f"b{number}", graph.blocks[number], sorted(shown[number]))
    chart += _arrows(graph.edges, {number: f"b{number}" for number in shown})
    return [caption, code_block("\n".join([*chart, *_STYLES]), _CHART_LIMIT, "mermaid")]


def _choose(graph: FileGraph) -> dict[int, set[int]]:
    """The most informative statements with the heads of their blocks, and then their neighbours."""
    places = [
        each for number, position in changed_statements(graph) for each in ((number, 0), (number, position))
    ]
    changed = {number for number, _ in places[: 2 * MAX_STATEMENTS]}
    for edge in graph.edges:
        if changed & {edge.source, edge.target}:
            places += [(edge.source, 0), (edge.target, 0)]
    shown: dict[int, set[int]] = {}
    for number, position in list(dict.fromkeys(places))[:MAX_STATEMENTS]:
        shown.setdefault(number, set()).add(position)
    return shown


def _block(name: str, block: Block, positions: Sequence[int]) -> Iterator[str]:
    grouped = len(positions) > 1
    names = {position: f"{name}s{position}" if grouped else name for position in positions}
    if grouped:
        yield f'subgraph {name} [" "]'
    for position, node_name in names.items():
        node = block.statements[position]
        yield f'{node_name}["{_label(_SIGNS[node.mark] + node.text)}"]:::{node.mark}'
    if grouped:
        yield from (*_arrows(block.edges, names), "end", f"class {name} group")


def _arrows(edges: Sequence[Edge], names: dict[int, str]) -> Iterator[str]:
    for edge in edges:
        if edge.source in names and edge.target in names:
            arrow = "-.->" if edge.mark is Mark.DELETE else "-->"
            label = f'|"{_label(edge.label)}"|' if edge.label else ""
            yield f"{names[edge.source]} {arrow}{label} {names[edge.target]}"


def _label(text: str) -> str:
    """Every sign becomes a character code, since Mermaid reads Markdown, HTML and directives in a label."""
    text = " ".join(text.split())
    text = text if len(text) <= _TEXT_LIMIT else text[: _TEXT_LIMIT - 1] + "…"
    return "".join(each if each.isalnum() or each == " " else f"#{ord(each)};" for each in text) or " "
