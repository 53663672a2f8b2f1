"""Which statements of a graph say most about the change."""

import re

from engine.graph.language import Kind
from engine.graph.model import Block, FileGraph, Mark, Node

_LEGAL = re.compile(r"\b(copyright|licen[cs]ed?|spdx|warrant(y|ies))\b", re.IGNORECASE)

# Lower comes first.
_DEFINITION, _CODE, _NEW_BODY, _COMMENT, _SURROUNDING, _IMPORT, _NOISE = range(7)


def changed_statements(graph: FileGraph) -> list[tuple[int, int]]:
    """The block and position of each statement in a changed block, most informative first."""
    texts: dict[Mark, set[str]] = {mark: set() for mark in Mark}
    whole: set[tuple[Mark, str]] = set()  # Functions that were added or removed outright.
    for block in graph.blocks:
        for node in block.statements:
            texts[node.mark].add(node.text)
            if node.kind is Kind.FUNCTION and block.mark is not Mark.CONTEXT and block.partner is None:
                whole.add((block.mark, block.symbol))
    moved = texts[Mark.ADD] & texts[Mark.DELETE]
    ranked = [
        (_rank(node, block, moved, whole), _pair_position(number, block), number, position)
        for number, block in enumerate(graph.blocks)
        if block.mark is not Mark.CONTEXT
        for position, node in enumerate(block.statements)
    ]
    return [(number, position) for _, _, number, position in sorted(ranked)]


def is_legal_notice(text: str) -> bool:
    return bool(_LEGAL.search(text, 0, 400))


def _pair_position(number: int, block: Block) -> int:
    """Keeps the two versions of a block together, so that a budget does not part them."""
    return number if block.partner is None else min(number, block.partner)


def _rank(node: Node, block: Block, moved: set[str], whole: set[tuple[Mark, str]]) -> int:
    if node.mark is Mark.CONTEXT or node.text in moved:
        return _SURROUNDING
    if node.kind in (Kind.COMMENT, Kind.LINE) and is_legal_notice(node.text):
        return _NOISE
    if node.kind in (Kind.FUNCTION, Kind.TYPE):
        return _DEFINITION
    if node.kind is Kind.IMPORT:
        return _IMPORT
    if node.kind is Kind.COMMENT:
        return _COMMENT
    return _NEW_BODY if (block.mark, block.symbol) in whole else _CODE
