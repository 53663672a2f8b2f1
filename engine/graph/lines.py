"""The graph of a file that has no grammar or does not parse: each hunk is a block of lines."""

from dataclasses import replace
from itertools import pairwise

from engine.change.model import FileChange
from engine.graph.language import Kind
from engine.graph.model import Block, Edge, FileGraph, Mark, Node

_CONTEXT_LINES = 2


def line_graph(file: FileChange, reason: str) -> FileGraph:
    blocks: list[Block] = []
    shown = 0  # The new version's lines before this index are already in a block.
    for hunk, following in pairwise([*file.hunks, None]):
        if hunk is None:
            break
        before = range(max(hunk.new.start - _CONTEXT_LINES, shown), hunk.new.start)
        blocks += _blocks(file, Mark.CONTEXT, before, hunk.old.start - hunk.new.start)
        changed = _blocks(file, Mark.DELETE, hunk.old) + _blocks(file, Mark.ADD, hunk.new)
        if len(changed) == 2:
            changed = [replace(changed[0], partner=len(blocks) + 1), replace(changed[1], partner=len(blocks))]
        blocks += changed
        shown = min(hunk.new.stop + _CONTEXT_LINES, following.new.start if following else len(file.new_lines))
        blocks += _blocks(file, Mark.CONTEXT, range(hunk.new.stop, shown), hunk.old.stop - hunk.new.stop)
    return FileGraph(file.path, file.old_path, file.status, tuple(blocks), _chain(blocks), fallback=reason)


def _blocks(file: FileChange, mark: Mark, indices: range, old_offset: int = 0) -> list[Block]:
    """One block, or none if the lines are blank."""
    lines = file.old_lines if mark is Mark.DELETE else file.new_lines
    nodes = tuple(
        Node(
            text=" ".join(lines[index].split()),
            kind=Kind.LINE,
            mark=mark,
            old_lines=() if mark is Mark.ADD else ((index + old_offset + 1,) * 2,),
            new_lines=() if mark is Mark.DELETE else ((index + 1,) * 2,),
        )
        for index in indices
        if lines[index].strip()
    )
    edges = tuple(Edge(index, index + 1, mark=mark) for index in range(len(nodes) - 1))
    return [Block(mark, nodes, edges)] if nodes else []


def _chain(blocks: list[Block]) -> tuple[Edge, ...]:
    old, new = (
        set(pairwise(index for index, block in enumerate(blocks) if block.mark is not absent))
        for absent in (Mark.ADD, Mark.DELETE)
    )
    return tuple(
        Edge(
            *ends,
            mark=Mark.CONTEXT if ends in old and ends in new else Mark.ADD if ends in new else Mark.DELETE,
        )
        for ends in sorted(old | new)
    )
