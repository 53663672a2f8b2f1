"""Token-level edits inside a statement, found by comparing its two syntax trees."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from tree_sitter import Node

from engine.change.diff import align
from engine.facts.model import Fact
from engine.facts.quoting import is_balanced, quotable
from engine.facts.scope import Scope
from engine.facts.syntax import (
    callee,
    calls,
    is_arguments,
    is_string,
    own_children,
    qualified_callee,
    tokens,
    tokens_of,
)
from engine.facts.words import fixes_typos, only_edit
from engine.graph.language import Kind
from engine.graph.statement import Statement

_MAX_EDITS = 3
_MAX_DEPTH = 40
_MAX_NODE_VISITS = 100_000
_GENERAL_NOUNS = {
    Kind.BRANCH: "a condition",
    Kind.ELSE_IF: "a condition",
    Kind.LOOP: "a loop",
    Kind.DO: "a loop",
    Kind.RETURN: "a return statement",
}
_READ_WHOLE = ("type_arguments", "wildcard", "subscript", "array_type")  # Their parts mean little alone.
_COLLECTIONS = ("list", "array", "set", "dictionary", "object", "array_initializer", "initializer_list")
_MAX_WHOLE_BYTES = 40
_PARTS = ("Change value", "Change declaration")
_LOGICAL = ("&&", "||", "and", "or")
_DECLARING_FIELDS = {
    "variable_declarator": "name",
    "let_declaration": "pattern",
    "init_declarator": "declarator",
}

Phrase = tuple[str, str, float]  # A kind, a brief and a weight.


@dataclass(frozen=True)
class _Side:
    """A run of sibling nodes, which may be empty."""

    statement: Statement
    parent: Node | None
    nodes: list[Node]

    @property
    def text(self) -> str:
        if not self.nodes:
            return ""
        data = self.statement.source.data[
            max(self.nodes[0].start_byte, self.statement.start) : self.nodes[-1].end_byte
        ]
        text = data.decode(errors="replace").strip().removesuffix(";")
        # Joining the lines of a string, or of code with a line comment, would misquote it.
        return text if any(mark in text for mark in ("//", "#", '"""', "`")) else _joined(text)

    @property
    def single(self) -> Node | None:
        return self.nodes[0] if len(self.nodes) == 1 else None


def statement_edits(scope: Scope, old: Statement, new: Statement) -> Iterator[Fact]:
    edits = list(islice(_differences(_Side(old, None, [old.outer]), _Side(new, None, [new.outer]), 0), 50))
    phrases = list(dict.fromkeys(_phrase(scope, before, after) for before, after in edits))
    if [each.text for each in old.children[:1]] != [each.text for each in new.children[:1]]:
        # A condition that flips together with its body is the same logic, rearranged.
        phrases = [None if phrase and phrase[0] == "operator_changed" else phrase for phrase in phrases]
    told = sorted(filter(None, phrases), key=lambda phrase: -phrase[2])[:_MAX_EDITS]
    if len(told) < len(phrases):
        general = _general_phrase(new, [after for _, after in edits], is_head=new is scope.new)
        told = [*told, general] if len(phrases) <= 2 * _MAX_EDITS else [general]
    for kind, brief, weight in told:
        if new.kind is Kind.IMPORT:
            yield scope.fact("import_changed", _about_imports(kind, brief), new, 0.8)
        else:
            yield scope.fact(kind, brief, new, weight / len(told) ** 0.5, link=_link(kind, brief))


def _link(kind: str, brief: str) -> str:
    return "of" if brief in _PARTS else "from" if kind == "expression_removed" else "in"


def _about_imports(kind: str, brief: str) -> str:
    verb, _, what = brief.partition(" ")
    if kind in ("expression_added", "expression_removed"):
        return f"{verb} import of {what}"
    return "Update imports" if kind == "statement_changed" else f"{brief} in imports"


def _joined(text: str) -> str:
    lines = [line.strip() for line in text.split("\n")]
    return (
        "".join(line if line.startswith((".", ")")) else f" {line}" for line in lines)
        .strip()
        .replace("( ", "(")
    )


def _differences(old: _Side, new: _Side, depth: int) -> Iterator[tuple[_Side, _Side]]:
    before, after = old.single, new.single
    if (
        not before
        or not after
        or before.type != after.type
        or is_string(before)
        or _is_too_much(after, depth)
    ):
        yield old, new
        return
    left, right = _parts(old.statement, before), _parts(new.statement, after)
    if not left or not right:
        yield old, new
        return
    keys = (
        [tokens_of(old.statement, node) for node in left],
        [tokens_of(new.statement, node) for node in right],
    )
    if depth and (_wraps(keys[0], keys[1]) or _wraps(keys[1], keys[0]) or _is_rewritten(*keys, before)):
        yield old, new
        return
    for hunk in align(*keys).hunks:
        runs = left[hunk.old.start : hunk.old.stop], right[hunk.new.start : hunk.new.stop]
        yield from _differences(
            _Side(old.statement, before, runs[0]), _Side(new.statement, after, runs[1]), depth + 1
        )


def _is_too_much(node: Node, depth: int) -> bool:
    # Each level reads all that is below it again.
    return depth > _MAX_DEPTH or node.descendant_count * (depth + 1) > _MAX_NODE_VISITS


def _parts(statement: Statement, node: Node) -> list[Node]:
    # Commas would align with one another in place of the items between them.
    return [child for child in own_children(statement, node) if child.type != ","]


def _wraps(inner: list[tuple[str, ...]], outer: list[tuple[str, ...]]) -> bool:
    """Whether the whole of one node became the start of the other, as when a call is chained on."""
    whole = tuple(token for key in inner for token in key)
    return outer[0][: len(whole)] == whole or whole in outer


def _is_rewritten(old: list[tuple[str, ...]], new: list[tuple[str, ...]], node: Node) -> bool:
    """Several parts of one short expression changed, so it reads best quoted whole."""
    is_list = is_arguments(node) or node.type in _COLLECTIONS
    if (
        is_list
        or node.end_byte - node.start_byte > _MAX_WHOLE_BYTES
        or max(sum(map(len, old)), sum(map(len, new))) > 14
    ):
        return False
    hunks = align(old, new).hunks
    if node.type in _READ_WHOLE:
        return True
    return len(hunks) > 1 or any(len(hunk.old) != len(hunk.new) or len(hunk.old) > 1 for hunk in hunks)


def _phrase(scope: Scope, old: _Side, new: _Side) -> Phrase | None:
    if not old.text or not new.text:
        having, lacking = (new, old) if new.text else (old, new)
        moved = _spelled(lacking.statement).count(_spelled_run(having)) >= _spelled(having.statement).count(
            _spelled_run(having)
        )
        return None if moved else _insertion(having, added=bool(new.text))
    if old.single and new.single:
        if is_string(old.single) and is_string(new.single):
            return _string_edit(old.text, new.text)
        if extension := _extension(old, new, added=True) or _extension(new, old, added=False):
            return extension
    if not quotable(old.text, new.text) or not (is_balanced(old.text) and is_balanced(new.text)):
        return None
    if old.text.isidentifier() and new.text.isidentifier():
        return _name_edit(scope, old, new)
    if old.single and new.single and not old.single.child_count and not new.single.child_count:
        return (
            "literal_changed" if new.single.is_named else "operator_changed",
            f"Change {old.text} to {new.text}",
            4.5,
        )
    return "expression_changed", f"Replace {old.text} with {new.text}", 4


def _spelled(statement: Statement) -> str:
    return f" {' '.join(tokens(statement))} "


def _spelled_run(side: _Side) -> str:
    return f" {' , '.join(' '.join(tokens_of(side.statement, node)) for node in side.nodes)} "


def _insertion(side: _Side, *, added: bool) -> Phrase | None:
    if not quotable(side.text) or not any(character.isalnum() for character in side.text) or not side.parent:
        return None
    if is_arguments(side.parent) and (name := callee(side.statement, side.parent)):
        if added:
            return "argument_added", f"Pass {side.text} to {name}", 4
        return "argument_removed", f"Remove argument {side.text} from {name} call", 4
    return (
        ("expression_added", f"Add {side.text}", 3)
        if added
        else ("expression_removed", f"Remove {side.text}", 3)
    )


def _extension(short: _Side, long: _Side, *, added: bool) -> Phrase | None:
    """A condition or a chained call that only `long` has."""
    verb, ending = ("Add", "added") if added else ("Remove", "removed")
    if long.text.startswith(short.text):
        rest = long.text.removeprefix(short.text).strip()
        operator, _, condition = rest.partition(" ")
    elif long.text.endswith(short.text):
        rest = ""
        condition, _, operator = long.text.removesuffix(short.text).strip().rpartition(" ")
    else:
        return None
    decides = long.statement.kind in (Kind.BRANCH, Kind.ELSE_IF, Kind.LOOP, Kind.DO)
    if decides and operator in _LOGICAL and quotable(condition, limit=50) and is_balanced(condition):
        return f"condition_{ending}", f"{verb} condition {condition}", 5
    if rest.startswith(".") and rest.endswith(")") and quotable(rest):
        return f"call_{ending}", f"{verb} {rest[1:]} call", 4
    return None


def _string_edit(old: str, new: str) -> Phrase:
    if fixes_typos(old, new):
        return "typo_fixed", "Fix typo in string", 3
    if quotable(old, new, limit=26):
        return "literal_changed", f"Change {old} to {new}", 4
    edit = only_edit(old, new)
    inside = old[0] == new[0] and edit and all(is_balanced(text) and '"' not in text for text in edit)
    edit = edit if inside else None
    if edit and quotable(*edit, limit=26):
        return "literal_changed", f'Change "{edit.old}" to "{edit.new}"', 4
    if edit and not all(edit) and quotable(edit.old or edit.new, limit=26):
        return (
            "literal_changed",
            f'Add "{edit.new}" to string' if edit.new else f'Remove "{edit.old}" from string',
            4,
        )
    return "literal_changed", "Change a string", 2


def _name_edit(scope: Scope, old: _Side, new: _Side) -> Phrase:
    parent, node = new.parent, new.single
    if parent and node and parent.type in _DECLARING_FIELDS and new.statement.local:
        declares = parent.child_by_field_name(_DECLARING_FIELDS[parent.type]) == node
        if declares and not any(old.text in tokens(each) for each in scope.code[1]):
            return "variable_renamed", f"Rename {old.text} to {new.text}", 4.5
    called = old.text in calls(old.statement) and new.text in calls(new.statement)
    return (
        "call_changed" if called else "name_changed",
        f"Replace {old.text} with {new.text}",
        4.5 if called else 4,
    )


def _general_phrase(statement: Statement, edits: list[_Side], *, is_head: bool) -> Phrase:
    """For edits that are too long or too many to quote."""
    (first, *others) = {_enclosing_call(edit) for edit in edits}
    if first and not others:
        return "arguments_changed", f"Change arguments of {first}", 2.5
    if is_head:
        return (
            "statement_changed",
            "Change value" if _in_value(statement, edits) else "Change declaration",
            2.5,
        )
    what = _GENERAL_NOUNS.get(statement.kind)
    return "statement_changed", f"Change {what or 'code'}", 2.5 if what else 1.5


def _enclosing_call(edit: _Side) -> str:
    node = edit.parent
    while node and node != edit.statement.outer and not is_arguments(node):
        node = node.parent
    return qualified_callee(edit.statement, node) if node and is_arguments(node) else ""


def _in_value(field: Statement, edits: list[_Side]) -> bool:
    sign = field.source.data.find(b"=", field.start, field.end)
    starts = [(edit.nodes[0] if edit.nodes else edit.parent or field.outer).start_byte for edit in edits]
    return field.kind is Kind.FIELD and 0 <= sign < min(starts)
