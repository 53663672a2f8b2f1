"""Chooses which statements of a change fit the model's input, and which part of a long one."""

import re
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

from engine.change.diff import align
from engine.generate.c4mg.config import Config
from engine.generate.c4mg.vocabulary import Piece, Special, Vocabulary, pieces
from engine.graph.importance import changed_statements
from engine.graph.language import Kind
from engine.graph.model import Block, FileGraph, Mark, Node

MAX_FILES = 4
HEADER = -1  # The block number of a file's path.

_MARKERS = {Mark.ADD: Special.ADD, Mark.DELETE: Special.DELETE, Mark.CONTEXT: Special.CONTEXT}
_CLUTTER = re.compile(r"[;{}…]")
_COMMENT_MARKUP = re.compile(r"^/[/*]+|\*/$|(?<= )\*(?= )|</?(p|code|li|ul|b)>|@(link|code)\b")
_MAX_CHARACTERS = 3000
_LEAD = 6  # Tokens kept before the first edit of a long statement.
_MAX_SYMBOLS = 2
_MAX_COMPARED_STATEMENTS = 100

_Place = tuple[int, int, int]  # A block, a statement in it, and a piece of that.

# An id, its shape, and whether the other version lacks it.
InputToken = tuple[int, int, int]


@dataclass(frozen=True)
class Chosen:
    file: int
    block: int
    statement: int
    tokens: list[InputToken]


def select(
    graphs: Sequence[FileGraph], vocabulary: Vocabulary, config: Config
) -> tuple[list[Chosen], list[Chosen]]:
    """The statements of headers and changed blocks, and those of context blocks."""
    changed: list[Chosen] = []
    context: list[Chosen] = []
    graphs = graphs[:MAX_FILES]
    for index, graph in enumerate(graphs):
        # Each file leaves some room for those after it.
        share = 1 if index == len(graphs) - 1 else 0.65
        reader = _Reader(index, graph, vocabulary, config.statement_tokens)
        chosen = _take(reader.changed(), share * (config.changed_tokens - _size(changed)))
        changed += sorted(chosen, key=reader.order)
        near = reader.context({each.block for each in chosen})
        context += sorted(_take(near, share * (config.context_tokens - _size(context))), key=reader.order)
    return changed, context


def _size(statements: list[Chosen]) -> int:
    return sum(len(each.tokens) for each in statements)


def _take(candidates: Iterator[Chosen], budget: float) -> list[Chosen]:
    taken: list[Chosen] = []
    room = int(budget)
    for candidate in candidates:
        if room < _LEAD:
            break
        del candidate.tokens[room:]
        taken.append(candidate)
        room -= len(candidate.tokens)
    return taken


class _Reader:
    def __init__(self, index: int, graph: FileGraph, vocabulary: Vocabulary, limit: int) -> None:
        self.index, self.graph, self.vocabulary, self.limit = index, graph, vocabulary, limit
        self.edits: set[_Place] = set()
        self.first_edits: dict[tuple[int, int], int] = {}
        self.compared: set[int] = set()

    def order(self, chosen: Chosen) -> tuple[int, int, int]:
        """The path, then the old blocks, then the new, as in equation 12."""
        side = (
            0 if chosen.block == HEADER else 1 if self.graph.blocks[chosen.block].mark is Mark.DELETE else 2
        )
        return side, chosen.block, chosen.statement

    def changed(self) -> Iterator[Chosen]:
        ranked = changed_statements(self.graph)
        symbols = (self.graph.blocks[block].symbol.rpartition(".")[2] for block, _ in ranked)
        stem = PurePosixPath(self.graph.path).stem
        names = [symbol for symbol in dict.fromkeys(symbols) if symbol and symbol != stem][:_MAX_SYMBOLS]
        header = self.vocabulary.encode(" ".join([self.graph.status, *_paths(self.graph), *names]))
        tokens: list[InputToken] = [(Special.FILE, 0, 0), *((id_, shape, 0) for id_, shape in header)]
        yield Chosen(self.index, HEADER, 0, tokens[: self.limit])
        yield from (self.read(block, statement) for block, statement in ranked)

    def context(self, changed: set[int]) -> Iterator[Chosen]:
        """Breadth first from the changed blocks, since attention follows edges."""
        neighbours: dict[int, list[int]] = {}
        for edge in self.graph.edges:
            neighbours.setdefault(edge.target, []).insert(0, edge.source)
            if edge.label != "member":
                neighbours.setdefault(edge.source, []).append(edge.target)
        seen, queue = set(changed), deque(sorted(changed))
        while queue:
            for block in neighbours.get(queue.popleft(), ()):
                if block not in seen and self.graph.blocks[block].mark is Mark.CONTEXT:
                    seen.add(block)
                    queue.append(block)
                    for statement in range(min(len(self.graph.blocks[block].statements), 2)):
                        yield self.read(block, statement, self.limit // 2)

    def read(self, block: int, statement: int, limit: int | None = None) -> Chosen:
        node = self.graph.blocks[block].statements[statement]
        limit = limit or self.limit
        words = _pieces(node)
        partner = self.graph.blocks[block].partner
        if partner is not None and block not in self.compared:
            self.compare(block, partner)
        first = max(self.first_edits.get((block, statement), 0) - _LEAD, 0) if len(words) >= limit else 0
        outright = partner is None and node.mark is not Mark.CONTEXT
        tokens: list[InputToken] = [(_MARKERS[node.mark], 0, 0)]
        for position, word in enumerate(words[first : first + limit], first):
            edited = int(outright or (block, statement, position) in self.edits)
            tokens += [(*token, edited) for token in self.vocabulary.tokens(word)]
        return Chosen(self.index, block, statement, tokens[:limit])

    def compare(self, *partners: int) -> None:
        self.compared.update(partners)
        old, new = (_located(number, self.graph.blocks[number]) for number in sorted(partners))
        sides = list(old), list(new)
        for hunk in align(list(old.values()), list(new.values())).hunks:
            for places, span in zip(sides, hunk, strict=True):
                self.edits.update(places[span.start : span.stop])
                # An insertion also shows the other version the place where it happened.
                for block, statement, position in (
                    places[span.start : span.stop] or places[span.start - 1 : span.start]
                ):
                    self.first_edits.setdefault((block, statement), position)


def _located(number: int, block: Block) -> dict[_Place, str]:
    return {
        (number, statement, position): word
        for statement, node in enumerate(block.statements[:_MAX_COMPARED_STATEMENTS])
        if node.mark is not Mark.CONTEXT
        for position, (word, _) in enumerate(_pieces(node))
    }


def _pieces(node: Node) -> list[Piece]:
    text = node.text[:_MAX_CHARACTERS]
    if node.kind is Kind.IMPORT:
        text = re.sub(r"(\b[a-z]\w*\.)+(?=[a-z]\w*\.[A-Z*])", "", text)  # Long package paths say little.
    elif node.kind is Kind.COMMENT:
        text = _COMMENT_MARKUP.sub(" ", text)
    return pieces(_CLUTTER.sub(" ", text))


def _paths(graph: FileGraph) -> list[str]:
    paths = dict.fromkeys(path for path in (graph.old_path, graph.path) if path)
    return ["/".join(PurePosixPath(path).parts[-2:]) for path in paths]
