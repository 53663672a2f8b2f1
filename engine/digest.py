"""A change as short text within a token budget: its facts, then its most informative statements."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import PurePosixPath

from rapidfuzz.distance import Prefix

from engine.graph.importance import changed_statements, is_legal_notice
from engine.graph.language import DEFINITIONS, NOTES
from engine.graph.model import FileGraph, Mark
from engine.understanding import Understanding

MIN_BUDGET = 60

_FACT_SHARE = 0.45
_CLOSING_SHARE = 0.15
_STATEMENT_CHARACTERS = 140
_LEAD_CHARACTERS = 30
_SIGNS = {Mark.ADD: "+", Mark.DELETE: "-", Mark.CONTEXT: " "}
_TOKEN = re.compile(r"[A-Z]?[a-z]{1,8}|[A-Z]{1,4}|\d{1,2}|\S|\n")

_Place = tuple[int, int, int]  # A file, a block, and a statement of that block.


@dataclass(frozen=True)
class Digest:
    text: str
    omitted_facts: int
    omitted_statements: dict[str, int]  # By path.


def estimate_tokens(text: str) -> int:
    """For when no model's own tokenizer is at hand."""
    return len(_TOKEN.findall(text))


def digest(
    understanding: Understanding, budget: int, count: Callable[[str], int] = estimate_tokens
) -> Digest:
    """`budget` is at least MIN_BUDGET, and is kept as `count` measures lines."""
    graphs, facts = understanding.graphs, understanding.facts
    room = budget - max(int(budget * _CLOSING_SHARE), MIN_BUDGET // 2)
    has_statements = any(graph.blocks for graph in graphs)
    told = _fitting(
        [f"* {fact.action}" for fact in facts], room * (_FACT_SHARE if has_statements else 1), count
    )
    room -= sum(count(f"{line}\n") for line in told)
    shown = _choose(graphs, room, count)
    lines = told + [line for index, graph in enumerate(graphs) for line in _file_lines(index, graph, shown)]
    omitted = Counter(
        graph.path
        for index, graph in enumerate(graphs)
        for number, block in enumerate(graph.blocks)
        for position, node in enumerate(block.statements)
        if node.mark is not Mark.CONTEXT and (index, number, position) not in shown
    )
    left = budget - sum(count(f"{line}\n") for line in lines)
    unread = [file.path for file in understanding.change.files if file.unread]
    lines += _closing(len(facts) - len(told), omitted, unread, lambda line: count(f"{line}\n") <= left)
    return Digest("\n".join(lines), len(facts) - len(told), dict(omitted))


def _fitting(lines: list[str], room: float, count: Callable[[str], int]) -> list[str]:
    for index, line in enumerate(lines):
        room -= count(f"{line}\n")
        if room < 0:
            return lines[:index]
    return lines


def _choose(graphs: Sequence[FileGraph], room: int, count: Callable[[str], int]) -> dict[_Place, str]:
    shown: dict[_Place, str] = {}
    headings: set[tuple[int, str]] = set()
    for file, number, position in _by_importance(graphs):
        graph = graphs[file]
        places = [(file, *place) for place in (*_context(graph, number, position), (number, position))]
        lines = {place: _line(graph, *place[1:]) for place in places if place not in shown}
        titles = {(file, _heading(graph, place[1])) for place in places} - headings
        cost = sum(count(f"{line}\n") for line in (*lines.values(), *(title for _, title in titles)))
        if cost > room:
            break
        shown |= lines
        headings |= titles
        room -= cost
    return shown


def _by_importance(graphs: Sequence[FileGraph]) -> Iterator[_Place]:
    """The files take turns, the first with the most, so that no one file uses up the budget."""
    turns = []
    for file, graph in enumerate(graphs):
        nodes = ((place, graph.blocks[place[0]].statements[place[1]]) for place in changed_statements(graph))
        places = [
            (file, *place)
            for place, node in nodes
            if node.mark is not Mark.CONTEXT and not is_legal_notice(node.text)
        ]
        step = 6 if file == 0 else 2
        turns.append([places[start : start + step] for start in range(0, len(places), step)])
    for turn in zip_longest(*turns, fillvalue=()):
        yield from (place for places in turn for place in places)


def _context(graph: FileGraph, number: int, position: int) -> list[tuple[int, int]]:
    """The unchanged condition that decides whether a statement runs."""
    block = graph.blocks[number]
    if position and block.statements[0].mark is Mark.CONTEXT:
        return [(number if block.partner is None else min(number, block.partner), 0)]
    deciding = (
        edge.source for edge in graph.edges if edge.target == number and edge.label in ("true", "case")
    )
    heads = ((source, graph.blocks[source].statements[0]) for source in deciding)
    return [
        (source, 0)
        for source, head in heads
        if head.mark is Mark.CONTEXT and head.kind not in DEFINITIONS | NOTES
    ][:1]


def _line(graph: FileGraph, number: int, position: int) -> str:
    block = graph.blocks[number]
    node = block.statements[position]
    text = node.text
    if len(text) > _STATEMENT_CHARACTERS and block.partner is not None:
        # The start of a long statement is often the same in both versions.
        others = (other.text for other in graph.blocks[block.partner].statements if other.text != text)
        shared = max((Prefix.similarity(text, other) for other in others), default=0)
        text = f"…{text[shared - _LEAD_CHARACTERS :]}" if shared > 2 * _LEAD_CHARACTERS else text
    ending = "…" if len(text) > _STATEMENT_CHARACTERS else ""
    return f"{_SIGNS[node.mark]} {text[:_STATEMENT_CHARACTERS]}{ending}"


def _heading(graph: FileGraph, number: int) -> str:
    name = " ".join(PurePosixPath(graph.path).name.split())
    return f"@ {name} {graph.blocks[number].symbol.removeprefix(f'{PurePosixPath(name).stem}.')}".rstrip()


def _file_lines(file: int, graph: FileGraph, shown: dict[_Place, str]) -> Iterator[str]:
    sections: dict[str, list[str]] = {}
    for place in sorted(place for place in shown if place[0] == file):
        sections.setdefault(_heading(graph, place[1]), []).append(shown[place])
    for heading, lines in sections.items():
        yield from (heading, *lines)


def _closing(
    facts: int, statements: Counter[str], unread: list[str], fits: Callable[[str], bool]
) -> list[str]:
    paths = [*statements, *unread]
    if not facts and not paths:
        return []
    amounts = {"facts": facts, "statements": statements.total(), "unread files": len(unread)}
    counts = ", ".join(
        f"{amount} {what[:-1] if amount == 1 else what}" for what, amount in amounts.items() if amount
    )
    for named in range(min(len(paths), 10), 0, -1):
        names = ", ".join(" ".join(PurePosixPath(path).name.split()) for path in paths[:named])
        more = f" and {len(paths) - named} more" if named < len(paths) else ""
        if fits(line := f"Not shown: {counts} ({names}{more})"):
            return [line]
    return [f"Not shown: {counts}"]
