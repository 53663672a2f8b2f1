"""A commit's facts, and the heart of its DCFG as a Mermaid chart."""

from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath

from bot.markdown import code_block, code_span
from engine.facts.model import Fact
from engine.graph.model import Block, Edge, FileGraph, Mark

MAX_STATEMENTS = 12

_MAX_FACTS, _MAX_WAY = 6, 3
_TEXT_LIMIT, _FACT_LIMIT, _CHART_LIMIT = 64, 120, 9_000
_SIGNS = {Mark.ADD: "+ ", Mark.DELETE: "- ", Mark.CONTEXT: ""}
_STYLES = (
    "classDef add fill:#dafbe1,stroke:#1a7f37,color:#1f2328",
    "classDef delete fill:#ffebe9,stroke:#cf222e,color:#1f2328",
    "classDef context fill:#f6f8fa,stroke:#8c959f,color:#1f2328",
)


def explain(sha: str, facts: Sequence[Fact], graphs: Sequence[FileGraph]) -> str:
    lines = [
        f"- {code_span(fact.action, _FACT_LIMIT)} at {_place(fact.path, f':{fact.line}')}"
        for fact in facts[:_MAX_FACTS]
    ]
    if len(facts) > _MAX_FACTS:
        lines.append(f"- and {len(facts) - _MAX_FACTS:,} more")
    blocks = [f"**What {sha[:7]} does**", "\n".join(lines) or "It changes no file that Logwright reads."]
    drawable = {graph.path: graph for graph in graphs if _changed_blocks(graph)}
    if main := next((fact for fact in facts if fact.path in drawable), None):
        blocks += _figure(drawable[main.path], main.line)
    return "\n\n".join(blocks)


def _place(path: str, line: str = "") -> str:
    return code_span(PurePosixPath(path).name + line, _FACT_LIMIT)


def _figure(graph: FileGraph, line: int) -> list[str]:
    shown = _choose(graph, line)
    left_out = sum(
        node.mark is not Mark.CONTEXT and position not in shown.get(number, ())
        for number, block in enumerate(graph.blocks)
        for position, node in enumerate(block.statements)
    )
    caption = f"{'Changed lines' if graph.fallback else 'Control flow'} in {_place(graph.path)}"
    caption += f", without {left_out:,} more of its changes:" if left_out else ":"
    chart = ["flowchart TD"]
    for number in sorted(shown):
        chart += _block(f"b{number}", graph.blocks[number], sorted(shown[number]))
    chart += _arrows(graph.edges, {number: f"b{number}" for number in shown})
    return [caption, code_block("\n".join([*chart, *_STYLES]), _CHART_LIMIT, "mermaid")]


def _changed_blocks(graph: FileGraph) -> list[int]:
    return [number for number, block in enumerate(graph.blocks) if block.mark is not Mark.CONTEXT]


def _choose(graph: FileGraph, line: int) -> dict[int, list[int]]:
    """One connected piece around the line. Scattered pieces are laid out side by side, and too small."""

    def distance(number: int) -> int:
        return min(abs(node.line - line) for node in graph.blocks[number].statements)

    changed = _changed_blocks(graph)
    queue, room = [min(changed, key=distance)], MAX_STATEMENTS
    shown: dict[int, list[int]] = {}
    for number in queue:
        if number in shown or not room:
            continue
        block = graph.blocks[number]
        shown[number] = _statements(block)[: min(room, MAX_STATEMENTS // 2)]
        room -= len(shown[number])
        if block.mark is not Mark.CONTEXT:
            queue += [] if block.partner is None else [block.partner]
            queue += [e.source + e.target - number for e in graph.edges if number in (e.source, e.target)]
    return shown


def _statements(block: Block) -> list[int]:
    """Its head, and each changed statement after those that lead to it."""
    before = {edge.target: edge.source for edge in block.edges if edge.source < edge.target}
    chosen = {0: None}
    for position, node in enumerate(block.statements):
        way = []
        while node.mark is not Mark.CONTEXT and position not in chosen:
            way.append(position)
            position = before.get(position, 0)
        chosen |= dict.fromkeys(reversed(way[:_MAX_WAY]))
    return list(chosen)


def _block(name: str, block: Block, positions: Sequence[int]) -> Iterator[str]:
    grouped = len(positions) > 1
    names = {position: f"{name}s{position}" if grouped else name for position in positions}
    if grouped:
        yield f'subgraph {name} [" "]'
    for position, node_name in names.items():
        node = block.statements[position]
        yield f'{node_name}["{_label(_SIGNS[node.mark] + node.text)}"]:::{node.mark}'
    if grouped:
        yield from (*_arrows(block.edges, names), "end", f"style {name} fill:none,stroke:#8c959f")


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
