"""Changes to the head of a definition: its name, parameters, type, modifiers and value."""

from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from engine.facts.edits import statement_edits
from engine.facts.model import Fact
from engine.facts.nouns import is_test
from engine.facts.quoting import quotable
from engine.facts.scope import Scope, display_name
from engine.facts.syntax import field_text, one_line, tokens, tokens_of
from engine.graph.language import Kind
from engine.graph.naming import function_declarator
from engine.graph.statement import Statement

_VISIBILITIES = ("public", "protected", "private", "internal")
_MODIFIERS = frozenset(
    """static final abstract async readonly override virtual synchronized volatile transient sealed inline
    constexpr unsafe explicit export""".split()  # noqa: SIM905
)
_RESULT_FIELDS = ("type", "returns", "return_type", "result")


class _Parameter(NamedTuple):
    name: str
    type: str
    default: str
    tokens: tuple[str, ...]


def signature_facts(scope: Scope) -> Iterator[Fact]:
    old, new = scope.old, scope.new
    if not old or not new or tokens(old) == tokens(new):
        return
    found = [*_rename(scope, old, new)]
    if not new.titled_test and not (old.outer.has_error or new.outer.has_error):
        found += [*_modifiers(scope, old, new), *_type(scope, old, new), *_value(scope, old, new)]
        found += _parameters(scope, old, new)
    if all(fact.kind == "signature_changed" for fact in found):
        edits = list(statement_edits(scope, old, new))
        found = edits if not found or (len(edits) == 1 and edits[0].kind != "statement_changed") else found
    yield from found


def _whole(scope: Scope, kind: str, phrase: str, at: Statement, weight: float) -> Fact:
    return scope.fact(kind, phrase, at, weight, link="")


def _rename(scope: Scope, old: Statement, new: Statement) -> Iterator[Fact]:
    if old.name == new.name or not old.name or not new.name:
        return
    if new.owner and old.owner and (old.name, new.name) == (old.owner.name, new.owner.name):
        yield _whole(scope, "symbol_renamed", f"Rename {old.name} to {new.name}", new, 1)  # A constructor.
    elif (
        new.kind is Kind.FUNCTION
        and new.owner
        and new.owner.kind is Kind.TYPE
        and new.owner.name in (old.name, new.name)
    ):
        before, after = (display_name(each, scope.comparison.file.path) for each in (old, new))
        yield _whole(scope, "symbol_replaced", f"Replace {before} with {after}", new, 7)
    elif "DISABLED_" in (old.name.removesuffix(new.name), new.name.removesuffix(old.name)):
        verb = "Disable" if len(new.name) > len(old.name) else "Enable"
        yield _whole(
            scope, f"test_{verb.lower()}d", f"{verb} test {min(old.name, new.name, key=len)}", new, 8
        )
    elif new.titled_test:
        path = scope.comparison.file.path
        action = f"Rename test {display_name(old, path)} to {display_name(new, path)}"
        yield Fact(
            "symbol_renamed",
            action,
            path,
            new.line,
            new.symbol,
            4,
            f"Rename a test in {scope.comparison.file.name}",
        )
    elif old.node.type != "impl_item":
        weight = 5 if is_test(new, scope.comparison.file) else 8
        yield _whole(scope, "symbol_renamed", f"Rename {old.name} to {new.name}", new, weight)


def _before_name(definition: Statement) -> tuple[str, ...]:
    words = tokens(definition)
    return words[: words.index(definition.name)] if definition.name in words else ()


def _visibility(words: tuple[str, ...]) -> str:
    if "pub" in words:
        rest = words[words.index("pub") + 1 :]
        return f"pub({rest[1]})" if rest[:1] == ("(",) and len(rest) > 1 else "public"
    return " ".join(word for word in words if word in _VISIBILITIES)


def _modifiers(scope: Scope, old: Statement, new: Statement) -> Iterator[Fact]:
    before, after = _before_name(old), _before_name(new)
    if not (old.name in tokens(old) and new.name in tokens(new)):
        return
    was, now = _visibility(before), _visibility(after)
    if was != now and was and not now:
        keyword = "pub" if "pub" in before else was
        yield scope.fact("visibility_changed", f"Remove {keyword} modifier", new, 5, link="from")
    elif was != now:
        yield _whole(scope, "visibility_changed", f"Make {scope.name} {now}", new, 6)
    for word in sorted(_MODIFIERS & {*after} - {*before}):
        yield scope.fact("modifier_changed", f"Add {word} modifier", new, 4.5, link="to")
    for word in sorted(_MODIFIERS & {*before} - {*after}):
        yield scope.fact("modifier_changed", f"Remove {word} modifier", new, 4, link="from")


def _declared_type(definition: Statement) -> str:
    node = definition.node
    # In C a type is spread over the declarator, so no one node holds it.
    if definition.kind not in (Kind.FUNCTION, Kind.FIELD) or definition.source.language.name in ("C", "C++"):
        return ""
    node = next((child for child in node.named_children if child.type == "variable_declaration"), node)
    return field_text(definition, node, *_RESULT_FIELDS).removeprefix(": ")


def _type(scope: Scope, old: Statement, new: Statement) -> Iterator[Fact]:
    was, now = _declared_type(old), _declared_type(new)
    if was.replace(" ", "") == now.replace(" ", ""):
        return
    what = f"{'return type' if new.kind is Kind.FUNCTION else 'type'} of {scope.name}"
    if was and now:
        yield _from_to(scope, "type_changed", what, (was, now), new, 5.5)
    else:
        verb, link = ("Add", "to") if now else ("Remove", "from")
        yield scope.fact("type_changed", f"{verb} {what.partition(' of ')[0]}", new, 3, link=link)


def _from_to(
    scope: Scope, kind: str, what: str, texts: tuple[str, str], at: Statement, weight: float
) -> Fact:
    was, now = texts
    brief = f"Change {what} to {now}" if quotable(now, limit=24) else f"Change {what}"
    action = f"Change {what} from {was} to {now}" if quotable(was, now) else brief
    return Fact(kind, action, scope.comparison.file.path, at.line, at.symbol, weight, brief)


def _initialiser(definition: Statement) -> tuple[str, ...]:
    words = tokens(definition)
    if definition.node.type == "preproc_def":
        return words[2:]
    return words[words.index("=") + 1 :] if "=" in words else ()


def _value(scope: Scope, old: Statement, new: Statement) -> Iterator[Fact]:
    was, now = _initialiser(old), _initialiser(new)
    if new.kind is Kind.FIELD and len(was) == len(now) == 1 and was != now and quotable(*was, *now):
        yield _from_to(scope, "literal_changed", new.name, (was[0], now[0]), new, 6)


def _parameter_list(definition: Statement) -> list[_Parameter] | None:
    holder = function_declarator(definition.node) or definition.node
    parameters = holder.child_by_field_name("parameters")
    if parameters is None or parameters.type.startswith(("template", "type_")):
        return None
    return [
        _Parameter(
            name,
            field_text(definition, node, "type").removeprefix(": ")
            if not node.child_by_field_name("declarator")
            else "",
            field_text(definition, node, "value", "default_value"),
            tokens_of(definition, node),
        )
        for node in parameters.named_children
        if not node.is_extra and not node.type.endswith("separator")
        for name in _parameter_names(definition, node)
    ]


def _parameter_names(definition: Statement, node: Node) -> list[str]:
    """Several in Go's `a, b int`. A parameter with no plain name is known by its whole text."""
    named = node.children_by_field_name("name") or node.children_by_field_name("pattern")
    while not named and node.named_child_count and node.type != "self_parameter":
        inner = node.child_by_field_name("declarator") or node.child_by_field_name("left")
        candidates = (
            child
            for child in node.named_children
            if child.type.endswith(("declarator", "splat_pattern")) or child.type == "identifier"
        )
        if (inner := inner or next(candidates, None)) is None:
            break
        node, named = inner, inner.children_by_field_name("name")
    return [one_line(definition.source.text(each)) for each in named or [node]]


def _parameters(scope: Scope, old: Statement, new: Statement) -> Iterator[Fact]:
    before, after = _parameter_list(old), _parameter_list(new)
    if before is None or after is None or before == after:
        return
    old_names, new_names = [each.name for each in before], [each.name for each in after]
    gone, come = [n for n in old_names if n not in new_names], [n for n in new_names if n not in old_names]
    plain = all(name.isidentifier() and name != "void" for name in gone + come)
    if plain and bool(gone) != bool(come) and len(before) + len(come) - len(gone) == len(after):
        names = gone or come
        what = (
            f"{' and '.join(names)} parameter{'s' * (len(names) > 1)}"
            if len(names) < 3
            else f"{len(names)} parameters"
        )
        verb, kind, link = (
            ("Add", "parameter_added", "to") if come else ("Remove", "parameter_removed", "from")
        )
        yield scope.fact(kind, f"{verb} {what}", new, 6.5, link=link)
    elif (
        len(before) == len(after)
        and len(changed := [pair for pair in zip(before, after, strict=True) if pair[0] != pair[1]]) == 1
    ):
        yield _one_parameter(scope, *changed[0], new)
    else:
        yield _whole(scope, "signature_changed", f"Change parameters of {scope.name}", new, 5)


def _one_parameter(scope: Scope, old: _Parameter, new: _Parameter, at: Statement) -> Fact:
    renamed = tuple(new.name if token == old.name else token for token in old.tokens) == new.tokens
    if renamed and len(new.tokens) > (at.source.language.name in ("C", "C++", "Go")):
        return scope.fact("variable_renamed", f"Rename {old.name} to {new.name}", at, 5)
    same_arity = ("..." in old.tokens) == ("..." in new.tokens)
    if old.name == new.name and old.type != new.type and same_arity and quotable(old.type, new.type):
        return scope.fact("type_changed", f"Change {new.name} from {old.type} to {new.type}", at, 5.5)
    if old.name == new.name and old.default != new.default and quotable(old.default, new.default):
        return scope.fact("literal_changed", f"Change default of {new.name} to {new.default}", at, 6)
    return _whole(scope, "signature_changed", f"Change parameters of {scope.name}", at, 5)
