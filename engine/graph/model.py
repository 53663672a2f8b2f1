"""The DCFG as plain values."""

from dataclasses import dataclass
from enum import StrEnum

from engine.graph.language import Kind


class Mark(StrEnum):
    """Which versions something belongs to: the new one, the old one, or both."""

    ADD = "add"
    DELETE = "delete"
    CONTEXT = "context"


@dataclass(frozen=True)
class Edge:
    source: int
    target: int
    label: str = ""
    mark: Mark = Mark.CONTEXT


@dataclass(frozen=True)
class Node:
    """A statement. Its lines are inclusive ranges, and empty for a version that its block is not in."""

    text: str
    kind: Kind
    mark: Mark
    old_lines: tuple[tuple[int, int], ...] = ()
    new_lines: tuple[tuple[int, int], ...] = ()

    @property
    def line(self) -> int:
        return (self.new_lines or self.old_lines)[0][0]


@dataclass(frozen=True)
class Block:
    """A node of the abstract graph: one statement, or an innermost compound statement with its own flow.

    A block that differs between the versions is there twice, marked DELETE and ADD, and each names the
    other as `partner`. Such a block can hold context statements.
    """

    mark: Mark
    statements: tuple[Node, ...]
    edges: tuple[Edge, ...] = ()  # Between positions in `statements`.
    symbol: str = ""
    partner: int | None = None


@dataclass(frozen=True)
class FileGraph:
    path: str
    old_path: str | None
    status: str
    blocks: tuple[Block, ...]  # In the order of a unified diff.
    edges: tuple[Edge, ...]  # Between positions in `blocks`.
    language: str | None = None
    fallback: str | None = None  # Why the graph is made of lines, or is empty.
