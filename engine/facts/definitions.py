"""Definitions that were added, removed, moved, extracted or inlined, across all files of a change."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from rapidfuzz.distance import Indel, LCSseq

from engine.facts.model import Fact
from engine.facts.nouns import is_test, noun
from engine.facts.quoting import file_label, quotable
from engine.facts.scope import Scope, display_name, identity_of, line_count, receiver_of
from engine.facts.syntax import calls, field_text, tokens
from engine.graph.language import NOTES, Kind
from engine.graph.pairing import compared_text, members, nameless
from engine.graph.statement import Statement, walk

_WEIGHTS = {Kind.TYPE: 8.0, Kind.FUNCTION: 7.0, Kind.NAMESPACE: 5.0, Kind.FIELD: 3.5}
_MOVED_SIMILARITY = 0.85
_KINSHIP = 0.6
_MAX_COMPARISONS = 2500
_MIN_MOVED_BYTES = 60
_EXTRACTED_SHARE = 0.75
_MIN_EXTRACTED_TOKENS = 12


@dataclass(frozen=True)
class Member:
    """A definition that only one version of its scope has."""

    scope: Scope
    definition: Statement

    @property
    def home(self) -> str:
        return receiver_of(self.definition) or display_name(
            self.definition.owner, self.scope.comparison.file.path
        )

    @property
    def title(self) -> str:
        """Its name, quoted if it is a test's sentence."""
        return display_name(self.definition, "") if self.definition.titled_test else self.definition.name

    def fact(self, kind: str, brief: str, weight: float, place: str = "") -> Fact:
        definition = self.definition
        path, action = self.scope.comparison.file.path, f"{brief} {place}".strip()
        return Fact(
            kind, action, path, definition.line, definition.symbol, weight, brief, size=line_count(definition)
        )


def definition_facts(scopes: list[Scope]) -> Iterator[Fact]:
    removed = [member for scope in scopes for member in _expand(scope, scope.removed_members())]
    added = [member for scope in scopes for member in _expand(scope, scope.added_members())]
    moves = _moves(removed, added)
    moved = {*moves, *moves.values()}
    replacements = _replacements(*([each for each in side if each not in moved] for side in (removed, added)))
    for old, new in (moves | replacements).items():
        if fact := _succession(old, new):
            yield fact
    moved |= {*replacements, *replacements.values()}
    for side, found in enumerate((removed, added)):
        callers = _callers(scopes, side) if found else {}
        for member in found:
            if member not in moved and _is_certain(member, added=bool(side)):
                yield _transfer(member, callers.get(member.definition.name, []), side) or _presence(
                    member, added=bool(side)
                )


def _expand(scope: Scope, definitions: list[Statement]) -> Iterator[Member]:
    """Looks through what only groups definitions, and into test classes."""
    file = scope.comparison.file
    for definition in definitions:
        inherent = definition.node.type == "impl_item" and not definition.node.child_by_field_name("trait")
        inside = members(definition.children) if definition.kind in (Kind.TYPE, Kind.NAMESPACE) else []
        if inherent or (definition.kind is Kind.NAMESPACE and (inside or definition.titled_test)):
            yield from _expand(scope, inside)
        elif definition.name not in ("", "_"):
            yield Member(scope, definition)
            yield from (Member(scope, each) for each in inside if is_test(each, file))


def _moves(removed: list[Member], added: list[Member]) -> dict[Member, Member]:
    free: dict[tuple[Kind, str], list[Member]] = defaultdict(list)
    for member in added:
        free[member.definition.kind, member.definition.name].append(member)
    moves = {}
    for old in removed:
        candidates = free[old.definition.kind, old.definition.name]
        text = compared_text(old.definition)
        needed = _MOVED_SIMILARITY if len(text) >= _MIN_MOVED_BYTES else 1
        for new in candidates[:10]:
            similarity = Indel.normalized_similarity(text, compared_text(new.definition))
            if _is_same_test(old, new) or similarity >= needed:
                moves[old] = new
                candidates.remove(new)
                break
    return moves


def _is_same_test(old: Member, new: Member) -> bool:
    """For two of one name: within a file, a title identifies a test whatever its suite or body."""
    return old.definition.titled_test and old.scope.comparison is new.scope.comparison


def _replacements(removed: list[Member], added: list[Member]) -> dict[Member, Member]:
    """Definitions that gave way to a similar one in the same scope, too changed to count as renamed."""
    pairs: dict[Member, Member] = {}
    for old in removed if len(removed) * len(added) <= _MAX_COMPARISONS else ():
        free = (new for new in added if new.scope is old.scope and new not in pairs.values())
        score, best = max(
            ((_kinship(old.definition, new.definition), new) for new in free),
            key=lambda row: row[0],
            default=(0, old),
        )
        if score >= _KINSHIP:
            pairs[old] = best
    return pairs


def _kinship(old: Statement, new: Statement) -> float:
    if receiver_of(old) != receiver_of(new) or old.titled_test != new.titled_test:
        return 0
    if old.name == new.name or old.kind is not new.kind:
        return float(old.name == new.name and "impl_item" not in (old.node.type, new.node.type))
    return min(
        Indel.normalized_similarity(old.name, new.name),
        Indel.normalized_similarity(compared_text(old), compared_text(new)),
    )


def _succession(old: Member, new: Member) -> Fact | None:
    before, after = old.title, new.title
    if before != after:
        test = "test " * is_test(new.definition, new.scope.comparison.file)
        return new.fact(
            "symbol_replaced",
            f"Replace {test}{before} with {after}",
            _WEIGHTS[new.definition.kind],
            f"in {new.home}",
        )
    if old.home != new.home and not _is_same_test(old, new):
        return _move(old, new)
    if nameless(old.definition) != nameless(new.definition):
        return new.fact("body_changed", f"Update {display_name(new.definition, '')}", 2.5)
    return None


def _move(old: Member, new: Member) -> Fact:
    name = new.title
    fact = new.fact("symbol_moved", f"Move {name} to {new.home}", _WEIGHTS[new.definition.kind] + 1)
    if old.scope.comparison is new.scope.comparison and (label := file_label(fact.path)) in (
        old.home,
        new.home,
    ):
        phrase = f"Move {name} into {new.home}" if old.home == label else f"Move {name} out of {old.home}"
        return replace(fact, action=phrase, brief=phrase)
    series = f"Move {{}} to {new.home}", f"Move {{}} definitions to {new.home}"
    return replace(
        fact,
        action=f"Move {name} from {old.home} to {new.home}",
        series=series,
        item=name,
        origin=old.scope.comparison.file.path,
    )


def _is_certain(member: Member, *, added: bool) -> bool:
    """False if the other version may have it in another form, or hidden behind a syntax error."""
    comparison, definition = member.scope.comparison, member.definition
    texts = comparison.file.old_text, comparison.file.new_text
    other, other_head = texts[not added], member.scope.old if added else member.scope.new
    if trait := field_text(definition, definition.node, "trait"):
        derived = [len(re.findall(rf"derive\([\w ,]*\b{re.escape(trait)}\b", text)) for text in texts]
        return derived[not added] <= derived[added]
    if definition.kind is Kind.FIELD and definition.name in (tokens(other_head) if other_head else ()):
        return False  # It is a component of a record, or a parameter.
    if not comparison.old.root.has_error and not comparison.new.root.has_error:
        return True
    return not re.search(rf"(?<!\w){re.escape(member.definition.name)}(?!\w)", other)


def _callers(scopes: list[Scope], side: int) -> dict[str, list[Scope]]:
    """By name, the functions with a call to it in a statement that only one version has."""
    callers: dict[str, list[Scope]] = defaultdict(list)
    for scope in scopes:
        if scope.new and scope.new.kind is Kind.FUNCTION:
            for name in {name for each in scope.differences[side] for name in calls(each)} - {scope.new.name}:
                callers[name].append(scope)
    return callers


def _transfer(member: Member, callers: list[Scope], side: int) -> Fact | None:
    """A function whose body left a function that now calls it (side 1), or the reverse (side 0)."""
    definition = member.definition
    if definition.kind is not Kind.FUNCTION:
        return None
    body = _code_tokens(list(walk(definition.children))) if callers else []
    for scope in callers if len(body) >= _MIN_EXTRACTED_TOKENS else ():
        if LCSseq.similarity(body, _code_tokens(scope.differences[1 - side])) >= _EXTRACTED_SHARE * len(body):
            if side:
                fact = member.fact(
                    "method_extracted", f"Extract {definition.name}", 9.5, f"from {scope.name}"
                )
                series = (
                    f"Extract {{}} from {scope.name}",
                    f"Extract {{}} {noun(definition, scope.comparison.file)}s from {scope.name}",
                )
                return replace(fact, series=series, item=definition.name)
            return member.fact("method_inlined", f"Inline {definition.name}", 9.5, f"into {scope.name}")
    return None


def _code_tokens(statements: list[Statement]) -> list[str]:
    return [token for each in statements if each.kind not in NOTES for token in tokens(each)]


def _presence(member: Member, *, added: bool) -> Fact:
    definition, file = member.definition, member.scope.comparison.file
    verb, ending, link = ("Add", "added", "to") if added else ("Remove", "removed", "from")
    place, weight = f"{link} {member.home}", _WEIGHTS[definition.kind] * (1 if added else 0.85)
    if is_test(definition, file):
        title = member.title
        home = file_label(file.path) if definition.titled_test else member.home
        fact = member.fact(f"test_{ending}", f"{verb} test {title}", weight, f"{link} {home}")
        return replace(fact, series=(f"{verb} tests {{}}", f"{verb} {{}} tests {link} {home}"), item=title)
    if trait := field_text(definition, definition.node, "trait"):
        what = f"{trait if quotable(trait) else 'a trait'} for {definition.name}"
        return member.fact(f"symbol_{ending}", f"Implement {what}" if added else f"Remove impl of {what}", 6)
    if definition.owner and definition.name in (definition.owner.name, "constructor", "__init__"):
        return member.fact(f"symbol_{ending}", f"{verb} {member.home} constructor", 5)
    what = f"{definition.name} {noun(definition, file)}"
    if identity_of(definition) in member.scope.identities[not added]:
        overloads = definition.kind is Kind.FUNCTION and definition.source.language.name in (
            "Java",
            "C#",
            "C++",
        )
        what = f"{definition.name} overload" if overloads else f"a definition of {definition.name}"
    if definition.kind is Kind.FIELD and "= require(" in definition.text:
        return member.fact(
            f"import_{ending}", f"{verb} import of {definition.name}", 0.5, f"in {member.home}"
        )
    if _is_prototype(definition):
        what, weight = f"declaration of {definition.name}", weight / 2
    if _is_helper(definition):
        weight *= 0.4 if definition.local else 0.7
    fact = member.fact(f"symbol_{ending}", f"{verb} {what}", weight, place)
    if what != f"{definition.name} {(singular := noun(definition, file))}":
        return fact
    plural = {"class": "classes", "property": "properties"}.get(singular, f"{singular}s")
    where = (
        "" if definition.owner is None and definition.name == PurePosixPath(file.path).stem else f" {place}"
    )
    return replace(
        fact, series=(f"{verb} {{}} {plural}{where}", f"{verb} {{}} {plural}{where}"), item=definition.name
    )


def _is_prototype(definition: Statement) -> bool:
    c_family = definition.source.language.name in ("C", "C++") and not definition.node.type.startswith(
        "preproc"
    )
    bodiless = not definition.holes and definition.node.type not in ("type_definition", "alias_declaration")
    return c_family and bodiless and definition.kind is not Kind.FIELD


def _is_helper(definition: Statement) -> bool:
    language, name = definition.source.language.name, definition.name
    hidden = {
        "Go": name[0].islower(),
        "C": definition.text.startswith("static"),
        "Rust": not definition.text.startswith("pub"),
    }
    return (
        definition.local
        or name.startswith(("_", "#"))
        or definition.text.startswith("private")
        or hidden.get(language, False)
    )
