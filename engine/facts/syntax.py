"""Reads a statement's own tokens from its syntax tree, so that strings and comments never pass for code."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from operator import itemgetter
from weakref import WeakKeyDictionary

from tree_sitter import Node

from engine.graph.language import Kind
from engine.graph.naming import kind_of
from engine.graph.statement import Statement

_TOKENS: WeakKeyDictionary[Statement, tuple[str, ...]] = WeakKeyDictionary()
_STRINGS = (
    "string",
    "string_literal",
    "char_literal",
    "character_literal",
    "regex",
    "rune_literal",
    "jsx_text",
)
_ARGUMENT_LISTS = ("argument_list", "arguments")


def is_string(node: Node) -> bool:
    return node.is_named and node.type.endswith(_STRINGS)


def is_arguments(node: Node | None) -> bool:
    return node is not None and node.type in _ARGUMENT_LISTS


def own_children(statement: Statement, node: Node) -> list[Node]:
    """The children of `node` that carry meaning and lie in the statement's own text."""
    language = statement.source.language
    children = [
        child
        for child in node.children
        if child.end_byte > statement.start
        and child.start_byte < statement.end
        and child.type not in (";", "line_continuation")
        and not (child.is_extra and kind_of(child, statement.source) is Kind.COMMENT)
        and not _in_hole(statement, child)
        and child.type not in language.block_types
    ]
    # A trailing comma is layout, except where it makes a tuple of one.
    if len(children) > 2 and children[-2].type == "," and (len(children) > 4 or "tuple" not in node.type):
        return [*children[:-2], children[-1]] if not children[-1].is_named else children
    return children


def _in_hole(statement: Statement, node: Node) -> bool:
    index = bisect_right(statement.holes, node.start_byte, key=itemgetter(0))
    return index > 0 and node.end_byte <= statement.holes[index - 1][1]


def leaves(statement: Statement, node: Node) -> Iterator[Node]:
    stack = [node]
    while stack:
        current = stack.pop()
        if is_string(current) or not current.child_count:
            yield current
        else:
            stack += reversed(own_children(statement, current))


def tokens(statement: Statement) -> tuple[str, ...]:
    if statement not in _TOKENS:
        _TOKENS[statement] = tokens_of(statement, statement.outer)
    return _TOKENS[statement]


def tokens_of(statement: Statement, node: Node) -> tuple[str, ...]:
    found = tuple(_token(leaf, statement.source.text(leaf)) for leaf in leaves(statement, node))
    return found[1:] if found[:1] == ("else",) else found


def _token(leaf: Node, text: str) -> str:
    if leaf.type == "preproc_arg" and '"' not in text:
        # A macro's body is one token to the grammar, its comment included.
        return one_line(text.replace("\\\n", " ").partition("//")[0])
    return text if is_string(leaf) and leaf.type != "jsx_text" else one_line(text)


def one_line(text: str) -> str:
    return " ".join(text.split())


def field_text(statement: Statement, node: Node, *fields: str) -> str:
    """The text of the first of `fields` that `node` has."""
    child = next(filter(None, map(node.child_by_field_name, fields)), None)
    return one_line(statement.source.text(child)) if child else ""


def callee(statement: Statement, arguments: Node) -> str:
    """The last name of whatever an argument list is passed to."""
    node = arguments.prev_named_sibling
    while node and node.named_child_count and not is_string(node):
        inner = [
            child for child in node.named_children if not child.type.endswith(("arguments", "argument_list"))
        ]
        if not inner or is_arguments(node.named_children[-1]) or node.children[-1].type in (")", "]", "}"):
            return ""
        node = inner[-1]
    name = statement.source.text(node) if node else ""
    return name if name.isidentifier() else ""


def qualified_callee(statement: Statement, arguments: Node) -> str:
    """With its receiver, where that is a short plain name."""
    name = callee(statement, arguments)
    start = max(arguments.parent.start_byte if arguments.parent else 0, arguments.start_byte - 60)
    written = statement.source.data[start : arguments.start_byte].decode(errors="replace")
    qualified = name and re.fullmatch(rf"(?!this\.|self\.)\w{{1,20}}(\.|::){re.escape(name)}", written)
    return written if qualified else name


def inline_comments(statement: Statement) -> list[str]:
    """The comments in the midst of a statement's own text."""
    if not any(mark in statement.code for mark in ("//", "/*", "#")):
        return []
    found: list[str] = []
    queue = [statement.outer]
    for node in queue:
        queue += own_children(statement, node)
        extras = (
            child
            for child in node.children
            if child.is_extra and kind_of(child, statement.source) is Kind.COMMENT
        )
        own = (
            each for each in extras if any(start <= each.start_byte < end for start, end in statement.spans)
        )
        found += (one_line(statement.source.text(each)) for each in own)
    return found


def calls(statement: Statement, *, qualified: bool = False) -> list[str]:
    """What the statement's own text calls, outermost first."""
    found, queue = [], [statement.outer]
    for node in queue:
        if is_arguments(node) and (name := (qualified_callee if qualified else callee)(statement, node)):
            found.append(name)
        elif node.type == "macro_invocation":
            found.append(f"{field_text(statement, node, 'macro')}!")
        queue += (child for child in own_children(statement, node) if child.child_count)
    return found
