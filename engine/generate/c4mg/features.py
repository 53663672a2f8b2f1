"""A change's graphs as the integer tables that the model reads."""

from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.generate.c4mg.config import Config
from engine.generate.c4mg.selection import HEADER, Chosen, select
from engine.generate.c4mg.vocabulary import Special, Vocabulary
from engine.graph.model import FileGraph, Mark

Table = NDArray[np.int32]

OLD, NEW = 1, 2
_SIDES = {Mark.DELETE: OLD, Mark.ADD: NEW, Mark.CONTEXT: OLD | NEW}
_MARKER_SIDES: dict[int, int] = {
    Special.DELETE: OLD,
    Special.ADD: NEW,
    Special.CONTEXT: OLD | NEW,
    Special.FILE: 0,
}
STATES = 8


class Column(IntEnum):
    """Of `Features.tokens`."""

    ID = 0
    SHAPE = 1
    STATE = 2  # The statement's mark, and whether the token itself changed.
    POSITION = 3  # Within the statement, whose marker is at 0.
    STATEMENT = 4
    BLOCK = 5
    SIDES = 6  # The versions that the block is in.
    VISIBLE = 7  # 1 where the decoder sees the token. These come first.


class Features(NamedTuple):
    tokens: Table  # (tokens, Column)
    statement_edges: Table  # (edges, 2)
    block_edges: Table  # (edges, 3): source, target, versions
    partners: Table  # (pairs, 2): old block, new block
    subject: Table  # (tokens, 2): id, shape. Empty outside training.


def encode(
    graphs: Sequence[FileGraph], vocabulary: Vocabulary, config: Config, subject: str = ""
) -> Features:
    changed, context = select(graphs, vocabulary, config)
    chosen = changed + context
    statements = {(each.file, each.block, each.statement): number for number, each in enumerate(chosen)}
    blocks = {
        key: number for number, key in enumerate(dict.fromkeys((each.file, each.block) for each in chosen))
    }
    rows = []
    for number, each in enumerate(chosen):
        state = _MARKER_SIDES[each.tokens[0][0]] * 2
        place = (number, blocks[each.file, each.block], _sides(graphs, each), int(number < len(changed)))
        rows += [(id_, shape, state + edit, at, *place) for at, (id_, shape, edit) in enumerate(each.tokens)]
    target = [*vocabulary.encode(subject)[: config.subject_tokens - 1], (Special.END, 0)] if subject else []
    return Features(
        tokens=_table(rows, len(Column)),
        statement_edges=_table(_statement_edges(graphs, blocks, statements), 2),
        block_edges=_table(_block_edges(graphs, blocks), 3),
        partners=_table(_partners(graphs, blocks), 2),
        subject=_table(target, 2),
    )


def _table(rows: Sequence[Sequence[int]], columns: int) -> Table:
    return np.array(rows, dtype=np.int32).reshape(-1, columns)


def _sides(graphs: Sequence[FileGraph], chosen: Chosen) -> int:
    return OLD | NEW if chosen.block == HEADER else _SIDES[graphs[chosen.file].blocks[chosen.block].mark]


def _statement_edges(
    graphs: Sequence[FileGraph],
    blocks: dict[tuple[int, int], int],
    statements: dict[tuple[int, int, int], int],
) -> list[tuple[int, int]]:
    return [
        (statements[file, block, edge.source], statements[file, block, edge.target])
        for file, block in blocks
        if block != HEADER
        for edge in graphs[file].blocks[block].edges
        if (file, block, edge.source) in statements and (file, block, edge.target) in statements
    ]


def _block_edges(
    graphs: Sequence[FileGraph], blocks: dict[tuple[int, int], int]
) -> list[tuple[int, int, int]]:
    flow = [
        (blocks[file, edge.source], blocks[file, edge.target], _SIDES[edge.mark])
        for file, graph in enumerate(graphs)
        if (file, HEADER) in blocks
        for edge in graph.edges
        if (file, edge.source) in blocks and (file, edge.target) in blocks
    ]
    under_path = [
        (blocks[file, HEADER], number, _SIDES[mark])
        for (file, block), number in blocks.items()
        if block != HEADER and (mark := graphs[file].blocks[block].mark) is not Mark.CONTEXT
    ]
    return flow + under_path


def _partners(graphs: Sequence[FileGraph], blocks: dict[tuple[int, int], int]) -> list[tuple[int, int]]:
    return [
        (number, blocks[file, old.partner])
        for (file, block), number in blocks.items()
        if block != HEADER and (old := graphs[file].blocks[block]).mark is Mark.DELETE
        if old.partner is not None and (file, old.partner) in blocks
    ]
