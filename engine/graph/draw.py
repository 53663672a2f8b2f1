"""Chooses what a drawing of one file shows: rows in boxes, with the rest folded."""

from collections import Counter
from dataclasses import dataclass, replace
from itertools import groupby

from rapidfuzz.distance import Prefix

from engine.change.model import FileChange
from engine.graph.importance import changed_statements
from engine.graph.language import NOTES, Kind
from engine.graph.model import Block, Edge, FileGraph, Mark, Node

SIGNS = {Mark.ADD: "+", Mark.DELETE: "\N{MINUS SIGN}", Mark.CONTEXT: ""}

_MAX_LEVEL = 8
_VISIBLE_CHARACTERS = 160
_Place = tuple[int, int]  # A block, and a statement's position in it.


@dataclass(frozen=True)
class Row:
    text: str
    mark: Mark = Mark.CONTEXT
    level: int = 0
    old_line: int | None = None
    new_line: int | None = None
    note: str = ""  # What is folded into the row.


@dataclass(frozen=True)
class Box:
    mark: Mark
    rows: tuple[Row, ...]
    edges: tuple[Edge, ...] = ()  # Between positions in `rows`.


@dataclass(frozen=True)
class Sketch:
    boxes: tuple[Box, ...]
    edges: tuple[Edge, ...]  # Between positions in `boxes`.


def plain(text: str) -> str:
    """Without control characters, which XML forbids and terminals obey."""
    return text if text.isprintable() else "".join(each if each.isprintable() else "\ufffd" for each in text)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def title(graph: FileGraph) -> str:
    return graph.path if graph.old_path in (None, graph.path) else f"{graph.old_path} → {graph.path}"


def subtitle(graph: FileGraph) -> str:
    method = f"by lines ({graph.fallback})" if graph.blocks else graph.fallback
    empty = "" if graph.blocks or graph.fallback else "no statement changed"
    return " · ".join(filter(None, (graph.status, graph.language or method, empty)))


def sketch(file: FileChange, graph: FileGraph, limit: int) -> Sketch:
    """`limit` is the number of changed statements to choose."""
    sketcher = _Sketcher(file, graph, limit)
    drawn = {number for number, _ in sketcher.shown}
    boxes: list[Box] = []
    homes: dict[int, int] = {}
    for first, run in groupby(range(len(graph.blocks)), lambda number: number if number in drawn else None):
        numbers = list(run)
        homes |= dict.fromkeys(numbers, len(boxes))
        boxes.append(sketcher.folded(numbers) if first is None else sketcher.box(first))
    return Sketch(tuple(boxes), _telling(_between(graph.edges, homes), boxes))


def _telling(edges: tuple[Edge, ...], boxes: list[Box]) -> tuple[Edge, ...]:
    """Leaves out the long edges that say little: about folds, and from each line of one comment."""
    folds = {number for number, box in enumerate(boxes) if not box.rows[0].text}
    notes = {(edge.source, edge.target) for edge in edges if edge.label == "note"}

    def is_clutter(edge: Edge) -> bool:
        folded = (edge.source in folds) + (edge.target in folds)
        if folded == 2 or (folded and edge.label in ("call", "member", "note")):
            return True
        same_side = boxes[edge.source].mark is boxes[min(edge.source + 1, len(boxes) - 1)].mark
        return edge.label == "note" and same_side and (edge.source + 1, edge.target) in notes

    return tuple(edge for edge in edges if edge.target == edge.source + 1 or not is_clutter(edge))


class _Sketcher:
    def __init__(self, file: FileChange, graph: FileGraph, limit: int) -> None:
        self.file, self.graph, self.blocks, self.limit = file, graph, graph.blocks, limit
        self.indents = [self.indent(block.statements[0]) for block in graph.blocks]
        self.shown = self.choose()
        self.levels = sorted({self.indent(self.blocks[number].statements[at]) for number, at in self.shown})

    def indent(self, node: Node) -> int:
        line = (self.file.new_lines if node.new_lines else self.file.old_lines)[node.line - 1]
        return len(line[: len(line) - len(line.lstrip())].expandtabs(4))

    def choose(self) -> set[_Place]:
        """The most telling changed statements, what stands next to them, and what encloses them."""
        ranked = changed_statements(self.graph)
        changed = [
            (block, at) for block, at in ranked if self.blocks[block].statements[at].mark is not Mark.CONTEXT
        ]
        shown = set(changed[: self.limit])
        numbers = {number for number, _ in shown}
        numbers |= {partner for number in numbers if (partner := self.blocks[number].partner) is not None}
        for number in numbers:
            shown.update((number, at) for at in self.unchanged_to_show(number, shown))
        context = self.enclosing(numbers) | self.neighbours(numbers)
        return shown | {(number, 0) for number in numbers | context}

    def unchanged_to_show(self, number: int, shown: set[_Place]) -> list[int]:
        statements = self.blocks[number].statements
        return [
            at
            for at, node in enumerate(statements)
            if node.mark is Mark.CONTEXT
            and (len(statements) <= 6 or (number, at - 1) in shown or (number, at + 1) in shown)
        ]

    def neighbours(self, numbers: set[int]) -> set[int]:
        touching = [edge for edge in self.graph.edges if edge.source in numbers or edge.target in numbers]
        ends = {end for edge in touching for end in (edge.source, edge.target)}
        return set(sorted(end for end in ends if self.blocks[end].mark is Mark.CONTEXT)[: self.limit])

    def enclosing(self, numbers: set[int]) -> set[int]:
        found: set[int] = set()
        stack: list[int] = []
        for number, indent in enumerate(self.indents):
            head = self.blocks[number].statements[0]
            if head.kind in NOTES or head.kind is Kind.LABEL or head.text.startswith("#"):
                # These are often set at the margin, whatever encloses them.
                found.update(
                    each for each in stack if number in numbers and self.indents[each] < max(indent, 1)
                )
                continue
            while stack and self.indents[stack[-1]] >= indent:
                stack.pop()
            found.update(stack if number in numbers else ())
            stack.append(number)
        return found

    def box(self, number: int) -> Box:
        block = self.blocks[number]
        if block.mark is Mark.CONTEXT and block.statements[0].kind is not Kind.LINE:
            inside = len(block.statements) - 1
            row = replace(self.row(block, 0), note=f"⋯ {counted(inside, 'statement')}" if inside else "")
            return Box(block.mark, (row,))
        rows: list[Row] = []
        homes: dict[int, int] = {}
        for _, run in groupby(
            range(len(block.statements)), lambda at: at if (number, at) in self.shown else None
        ):
            positions = list(run)
            homes |= dict.fromkeys(positions, len(rows))
            nodes = [block.statements[at] for at in positions]
            rows.append(
                self.row(block, positions[0])
                if len(nodes) == 1
                else _fold(nodes, rows[-1].level if rows else 0)
            )
        lines = block.statements[0].kind is Kind.LINE
        return Box(block.mark, tuple(rows), () if lines else _between(block.edges, homes))

    def folded(self, numbers: list[int]) -> Box:
        blocks = [self.blocks[number] for number in numbers]
        if len(blocks) == 1 and (blocks[0].mark is Mark.CONTEXT or len(blocks[0].statements) == 1):
            return self.box(numbers[0])
        row = _fold(
            [node for block in blocks for node in block.statements], self.level(self.indents[numbers[0]])
        )
        symbols = (
            each.symbol for each in blocks if each.symbol and each.statements[0].kind is not Kind.FIELD
        )
        names = list(dict.fromkeys(symbol.rpartition(".")[2][:30] for symbol in symbols))
        where = f" in {', '.join(names[:2])}{', …' * (len(names) > 2)}" if names else ""
        return Box(row.mark, (replace(row, note=row.note + where),))

    def level(self, indent: int) -> int:
        return min(sum(level < indent for level in self.levels), _MAX_LEVEL)

    def row(self, block: Block, at: int) -> Row:
        node = block.statements[at]
        old, new = (lines[0][0] if lines else None for lines in (node.old_lines, node.new_lines))
        others = self.blocks[block.partner].statements if block.partner is not None else ()
        text = _from_difference(node.text, others[at].text) if at < len(others) else node.text
        return Row(text, node.mark, self.level(self.indent(node)), old, new)


def _from_difference(text: str, other: str) -> str:
    """A long statement is cut, and the part that changed must survive."""
    same = Prefix.similarity(text, other)
    return f"{text[:50]} … {text[same - 40 :]}" if same > _VISIBLE_CHARACTERS and text != other else text


def _fold(nodes: list[Node], level: int) -> Row:
    marks = Counter(node.mark for node in nodes)
    noun = "line" if nodes[0].kind is Kind.LINE else "statement"
    if marks[Mark.CONTEXT] == len(nodes):
        return Row("", level=level, note=f"⋯ {counted(len(nodes), f'unchanged {noun}')}")
    changes = " ".join(f"{SIGNS[mark]}{marks[mark]:,}" for mark in (Mark.ADD, Mark.DELETE) if marks[mark])
    mark = nodes[0].mark if len(marks) == 1 else Mark.CONTEXT
    return Row("", mark, level, note=f"⋯ {counted(len(nodes), noun)} not drawn ({changes})")


def _between(edges: tuple[Edge, ...], homes: dict[int, int]) -> tuple[Edge, ...]:
    """One edge for each pair of places, and none within a fold."""
    merged: dict[tuple[int, int], Edge] = {}
    for edge in edges:
        ends = homes[edge.source], homes[edge.target]
        known = merged.get(ends, edge)
        if ends[0] != ends[1] or edge.source == edge.target:
            merged[ends] = Edge(*ends, known.label, edge.mark if known.mark is edge.mark else Mark.CONTEXT)
    return tuple(merged.values())
