"""A statement: one node of a file's outline, in any language."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from tree_sitter import Node

from engine.graph.language import CONTAINERS, DEFINITIONS, Kind, Language

_MAX_INDENT = 250
_MEANINGFUL = re.compile(rb"[^\s{});,]")
_EMPTY_BRACES = re.compile(r"\{ … \}")


@dataclass(frozen=True, eq=False)
class Source:
    data: bytes
    language: Language

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *accumulate(len(line) + 1 for line in self.data.split(b"\n"))]

    def line_at(self, offset: int) -> int:
        return bisect_right(self._line_starts, offset)

    def indent_at(self, offset: int) -> bytes | None:
        """What precedes `offset` on its line, if that is only white space and closing braces."""
        _, newline, before = self.data[max(offset - _MAX_INDENT, 0) : offset].rpartition(b"\n")
        return before if (newline or offset <= _MAX_INDENT) and not before.strip(b" \t}") else None

    def text(self, node: Node) -> str:
        return self.data[node.start_byte : node.end_byte].decode(errors="replace")


class Body(NamedTuple):
    statements: list["Statement"]
    deferred: bool = False  # A lambda or an anonymous class: it does not run where it is written.
    expression: bool = False  # A switch or an `if` used as a value.


class Statement:
    """Its own text is its extent less its holes, where the statements of its bodies lie.

    Bodies are read on first use, so the functions that a change does not touch cost little.
    """

    name = ""  # Of a definition or a label, or the label that a jump names.
    titled_test = False  # A test or a suite that a call or a macro declares.
    holes: Sequence[tuple[int, int]] = ()
    annotations: Sequence["Statement"] = ()
    annotated: "Statement | None" = None  # For an annotation, the statement that it stands on.
    read_bodies: Callable[[], list[Body]] = list
    depth = 0
    local = False  # Whether it runs as part of a function, rather than declaring a member.
    owner: "Statement | None" = None  # The nearest enclosing definition.

    def __init__(self, kind: Kind, node: Node, source: Source, parent: "Statement | None") -> None:
        self.kind, self.node, self.source, self.parent = kind, node, source, parent
        self.outer = node  # With any wrappers, which `node` later sheds.
        self.start, self.end = node.byte_range
        if parent:
            self.depth = parent.depth + 1
            self.owner = parent if parent.kind in DEFINITIONS else parent.owner
            grouped = parent.local and parent.kind is Kind.GROUP
            self.local = grouped or parent.kind not in CONTAINERS or parent.titled_test

    @cached_property
    def bodies(self) -> list[Body]:
        return self.read_bodies()

    @cached_property
    def children(self) -> list["Statement"]:
        return [statement for body in self.bodies for statement in body.statements]

    @cached_property
    def symbol(self) -> str:
        """The dotted name of the definition that it is, or that it lies in."""
        outer = self.owner.symbol if self.owner else ""
        named = self.kind in DEFINITIONS and self.kind is not Kind.NAMESPACE and self.name
        return f"{outer}.{self.name}".removeprefix(".") if named else outer

    @cached_property
    def spans(self) -> list[tuple[int, int]]:
        """The pieces of its own text, trimmed. Closing brackets alone are no piece."""
        edges = [self.start, *(edge for hole in self.holes for edge in hole), self.end]
        spans: list[tuple[int, int]] = []
        for start, end in zip(edges[::2], edges[1::2], strict=True):
            piece = self.source.data[start:end]
            if _MEANINGFUL.search(piece) or (not spans and piece.strip()):
                spans.append((end - len(piece.lstrip()), start + len(piece.rstrip())))
        return spans or [(self.start, self.start)]

    @cached_property
    def pieces(self) -> tuple[bytes, ...]:
        return tuple(self.source.data[start:end] for start, end in self.spans)

    @cached_property
    def code(self) -> str:
        """Its own text as written."""
        return b"\n".join(self.pieces).decode(errors="replace")

    @cached_property
    def text(self) -> str:
        """Its own text on one line."""
        joined = " … ".join(" ".join(piece.decode(errors="replace").split()) for piece in self.pieces)
        return _EMPTY_BRACES.sub("{…}", joined).removesuffix("{").rstrip()

    @property
    def whole(self) -> bytes:
        return self.source.data[self.start : self.end]

    @property
    def indent(self) -> bytes | None:
        """None if other code precedes it on its line."""
        return self.source.indent_at(self.spans[0][0] if self.annotations else self.start)

    @property
    def line(self) -> int:
        return self.source.line_at(self.spans[0][0])

    @property
    def lines(self) -> list[tuple[int, int]]:
        return [
            (self.source.line_at(start), self.source.line_at(max(start, end - 1)))
            for start, end in self.spans
        ]

    def ancestors(self) -> Iterator["Statement"]:
        statement = self.parent
        while statement:
            yield statement
            statement = statement.parent


def walk(statements: list[Statement], enter: Callable[[Statement], bool] = bool) -> Iterator[Statement]:
    """In source order, going into the statements that `enter` accepts."""
    stack = statements[::-1]
    while stack:
        statement = stack.pop()
        yield statement
        if statement.holes and enter(statement):
            stack.extend(reversed(statement.children))
