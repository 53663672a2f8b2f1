"""Decides what kind of statement a syntax node is, and what it is called."""

import re
from typing import NamedTuple

from tree_sitter import Node

from engine.graph.language import COMPOUNDS, DEFINITIONS, Kind, Language
from engine.graph.statement import Source

_LABELLED = frozenset({Kind.LABEL, Kind.BREAK, Kind.CONTINUE, Kind.GOTO, Kind.LOOP})
_NAME = re.compile(r"[#~]?[\w$]+((\.|::)~?[\w$]+)*|(\w+::)*operator\W{1,4}")
_HIDDEN_ARMS = re.compile(rb"#\s*el.*\n")
_BOUND_PREFIX = re.compile(r"^(module\.)?exports\.|^this\.|\.prototype(?=\.)")


class Identity(NamedTuple):
    kind: Kind
    node: Node  # Without wrappers; for a function bound to a name, the function itself.
    name: str = ""
    titled_test: bool = False


def identify(node: Node, source: Source, *, local: bool) -> Identity:
    language = source.language
    for kind, pattern in ((Kind.FUNCTION, language.test_call), (Kind.NAMESPACE, language.suite_call)):
        if pattern and (match := pattern.match(source.data, node.start_byte, node.end_byte)):
            return Identity(kind, node, match["name"].decode(errors="replace"), titled_test=True)
    node = _unwrap(node, language)
    if language.lambdas and language.bindings and (function := bound_function(node, source)):
        return function
    kind = kind_of(node, source)
    if kind is Kind.FIELD and local:
        return Identity(Kind.PLAIN, node)
    if kind in DEFINITIONS:
        return _definition(kind, node, source)
    if kind in _LABELLED and (label := node.named_child(0) if node.named_child_count else None):
        is_label = label.type == language.labels and (
            kind is not Kind.LOOP or label.start_byte == node.start_byte
        )
        return Identity(kind, node, source.text(label) if is_label else "")
    return Identity(kind, node)


def kind_of(node: Node, source: Source) -> Kind:
    language = source.language
    kind = language.kinds.get(node.type, Kind.PLAIN)
    if kind is Kind.COMMENT and language.prepare and not source.data.startswith(b"/", node.start_byte):
        # Hidden from the grammar: a macro, a directive, or whole arms of a conditional.
        arms = _HIDDEN_ARMS.match(source.data, node.start_byte, node.end_byte)
        return Kind.UNPARSED if arms else Kind.PLAIN
    if node.type == "yield_statement" and node.child_count > 1 and node.children[1].type == "break":
        return Kind.RETURN  # C#'s way to end an iterator.
    return Kind.LABEL if is_labelled_block(node) else kind


def is_labelled_block(node: Node) -> bool:
    """Rust puts the label inside the block."""
    first = node.child(0) if node.type == "block" and node.child_count else None
    return first is not None and first.type == "label"


def bound_function(node: Node, source: Source) -> Identity | None:
    """Recognises `const f = () => ...` and its relatives."""
    language = source.language
    if node.type not in language.bindings:
        if node.named_child_count != 1 or node.named_children[0].type not in language.declarators.split():
            return None
        node = node.named_children[0]
    value = node.child_by_field_name("value") or node.child_by_field_name("right")
    name = node.child_by_field_name(language.bindings[node.type])
    if value and name and value.type in language.lambda_types and _NAME.fullmatch(source.text(name)):
        return Identity(Kind.FUNCTION, value, _BOUND_PREFIX.sub("", source.text(name)))
    return None


def function_declarator(node: Node) -> Node | None:
    """The part of a C or C++ declaration that holds the parameters, unless it declares a pointer."""
    current: Node | None = node
    while current and current.type != "function_declarator":
        current = _declarator(current)
    inner = current and current.child_by_field_name("declarator")
    return current if inner and inner.type != "parenthesized_declarator" else None


def _unwrap(node: Node, language: Language) -> Node:
    while node.type in language.wrapper_types and node.named_child_count:
        inner = node.named_children[-1]
        bracketed = language.kinds.get(node.type) is Kind.GROUP and node.children[-1].type == ")"
        kind = Kind.LABEL if is_labelled_block(inner) else language.kinds.get(inner.type)
        commented = kind is Kind.COMMENT and inner.start_byte > node.start_byte
        if bracketed or commented or not (kind or inner.type in language.wrapper_types):
            break
        node = inner
    return node


def _definition(kind: Kind, node: Node, source: Source) -> Identity:
    if kind is Kind.FIELD and function_declarator(node):
        kind = Kind.FUNCTION
    name_node = _name_node(node, source.language)
    name = source.text(name_node) if name_node else ""
    if kind is Kind.TYPE and (implemented := node.child_by_field_name("type")) and not name:
        name = source.text(implemented).partition("<")[0].strip("&")  # Rust's `impl Type`.
    if not _NAME.fullmatch(name):
        return Identity(Kind.PLAIN if kind is Kind.FIELD else kind, node)
    return Identity(kind, node, name)


def _name_node(node: Node, language: Language) -> Node | None:
    current: Node | None = node
    while current:
        if name := current.child_by_field_name(language.bindings.get(current.type, "name")):
            return current if current.type == "qualified_identifier" else name
        if current is not node and current.type.endswith(("identifier", "_name")):
            return current
        declarators = language.declarators.split()
        children = (child for child in current.named_children if child.type in declarators)
        current = _declarator(current) or next(children, None)
    return None


def _declarator(node: Node) -> Node | None:
    # These two do not put what they wrap in a field.
    if node.type in ("reference_declarator", "parenthesized_declarator") and node.named_child_count:
        return node.named_children[-1]
    return node.child_by_field_name("declarator")


def is_embedded_statement(node: Node, source: Source) -> bool:
    """Whether a node inside an expression is a statement of its own, such as a switch used as a value."""
    language = source.language
    kind = language.kinds.get(node.type)
    if kind in COMPOUNDS or kind is Kind.FUNCTION:
        return True
    return node.type == "pair" and bound_function(node, source) is not None
