"""Guards, null checks, branches, error handling, resource closing and calls that a scope gained or lost.

Each statement is reduced to the things that it does. Something counts as added only if the new version
of the scope does it more often than the old, so code that merely moved within the scope yields no fact.
"""

import re
from collections import Counter
from collections.abc import Container, Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from engine.change.model import FileChange
from engine.facts.model import Fact
from engine.facts.quoting import quotable
from engine.facts.scope import Scope, line_count
from engine.facts.syntax import calls, field_text, is_string, leaves, tokens
from engine.graph.flow import control_flow
from engine.graph.language import CLAUSES, COMPOUNDS, NOTES, Kind
from engine.graph.statement import Statement, walk

_MAX_FEATURES = 300
_WRAPPERS = ("Ok", "Err", "Some")  # Written like calls, but they only wrap a value.
_NULLS = frozenset({"null", "None", "nil", "NULL", "nullptr", "undefined"})
_COMPARISONS = frozenset({"==", "!=", "===", "!==", "is", "is not", "not"})
_EXITS = {
    Kind.RETURN: "early return",
    Kind.BREAK: "break",
    Kind.CONTINUE: "continue",
    Kind.THROW: "exception",
}
_CLOSING = re.compile(r"(defer |await )?(?P<name>[\w.]{1,40})\??\.(?P<method>[cC]lose|[dD]ispose)\(\);?")
_RESOURCES = re.compile(r"(try|(await )?using) ?\(|(async )?with |(await )?using var ")
_ASSIGNED = re.compile(r"((?:this|self)\.\w+|[a-z]\w*(?:\.|->)\w+) = ")
_ONLY_A_CALL = re.compile(r"[\w.:!>-]{1,40}\(.*\)")
_THROWN = re.compile(r"(?:throw|raise) (?:new )?(?:\w+(?:\.|::))*([A-Z]\w+)(?:\(|;|$)")
_CAUGHT = re.compile(r"\b[A-Z]\w*\b(?![.:]+\w)")
_IMPORTED = re.compile(r"^(import( static| type)?|use|using( static)?|#\s?include) ")


class Feature(NamedTuple):
    kind: str
    noun: str
    weight: float
    evidence: str = ""  # Code that the whole file must also hold more often, in whatever statement.


def control_facts(scope: Scope, relocated: Container[str]) -> Iterator[Fact]:
    """`relocated` holds the texts of statements that left one scope and came into another."""
    if not any(scope.differences):
        return
    features = {each: _features(each) for side in scope.code for each in side}
    partners = scope.edited | {after: before for before, after in scope.edited.items()}
    for added in (True, False):
        surplus = _surplus(scope, features, added=added)
        whole = {each for each in scope.differences[added] if each not in partners}
        for statement in scope.differences[added]:
            found = (
                feature
                for feature in features[statement]
                if feature in surplus
                and (statement in whole or _outlives_edit(feature, statement, partners[statement]))
            )
            if (
                (feature := next(found, None))
                and statement.text not in relocated
                and _stands_alone(statement, whole)
            ):
                # What a wholly new branch contains is a detail of that branch.
                detail = statement.parent in whole and statement.kind not in CLAUSES
                yield _fact(scope, feature, statement, added=added, detail=detail)


def _surplus(scope: Scope, features: dict[Statement, list[Feature]], *, added: bool) -> set[Feature]:
    """What the new version does more often than the old, or the old than the new."""
    sides = scope.code[added], scope.code[not added]
    ours, theirs = (Counter(feature for each in code for feature in features[each]) for code in sides)
    checks = [sum(len(null_checked(each)) for each in code) for code in sides]
    branches = [sum(each.kind in (Kind.BRANCH, Kind.ELSE_IF) for each in code) for code in sides]
    texts = _essences(scope.comparison.file)

    def is_new(feature: Feature) -> bool:
        if feature.kind == "null_check":
            return checks[0] > checks[1]
        if feature.noun.startswith("conditional") and branches[0] <= branches[1]:
            return False
        evidence = _essence(feature.evidence)
        return not evidence or texts[added].count(evidence) > texts[not added].count(evidence)

    return set(filter(is_new, islice(ours - theirs, _MAX_FEATURES)))


def _essence(code: str) -> str:
    """Without spacing or negation, so that a condition is found again when it is inverted."""
    return "".join(code.replace("not ", "").split()).replace("!", "").replace("=", "")


@lru_cache(maxsize=1)
def _essences(file: FileChange) -> tuple[str, str]:
    return _essence(file.old_text), _essence(file.new_text)


def _stands_alone(statement: Statement, whole: set[Statement]) -> bool:
    """False for what is only a part of a larger piece that came or went with it."""
    if statement.kind is Kind.ELSE and not whole.issuperset(
        each for each in statement.children if each.kind not in NOTES
    ):
        return False
    is_part = statement.kind in _EXITS or statement.kind in (Kind.CASE, Kind.ELSE, Kind.GROUP)
    return not (is_part and statement.parent in whole)


def _outlives_edit(feature: Feature, statement: Statement, other: Statement) -> bool:
    """An edited statement is described by its edit, unless the edit is one of these."""
    if feature.kind == "null_check":
        return len(null_checked(statement)) > len(null_checked(other))
    return feature.kind == "resource" and not any(each.kind == "resource" for each in _features(other))


def _fact(scope: Scope, feature: Feature, statement: Statement, *, added: bool, detail: bool) -> Fact:
    verb, ending, link = ("Add", "added", "in") if added else ("Remove", "removed", "from")
    weight = feature.weight * (1 if added else 0.8) * (0.3 if detail else 1)
    size = len(statement.children) + 1 if statement.kind in COMPOUNDS | CLAUSES else line_count(statement)
    fact = scope.fact(
        f"{feature.kind}_{ending}", f"{verb} {feature.noun}", statement, weight, link=link, size=size
    )
    if feature.kind != "import":
        return fact
    return replace(
        fact,
        series=(f"{verb} imports of {{}}", f"{verb} {{}} imports"),
        item=feature.noun.removeprefix("import of "),
    )


def null_checked(statement: Statement) -> list[str]:
    """What the statement compares with null."""
    if not any(null in statement.code for null in _NULLS):
        return []
    checked = []
    for leaf in leaves(statement, statement.outer):
        if is_string(leaf) or statement.source.text(leaf) not in _NULLS:
            continue
        node = leaf
        while node.parent and node.parent.byte_range == node.byte_range:
            node = node.parent
        comparison = node.parent
        if comparison and comparison.named_child_count == 2 and comparison.children[1].type in _COMPARISONS:
            other = next(child for child in comparison.named_children if child != node)
            checked.append(statement.source.text(other))
    return checked


def _features(statement: Statement) -> list[Feature]:
    """The most telling first."""
    if statement.kind is Kind.UNPARSED or statement.outer.has_error:
        return []
    text = statement.text
    found = _null_checks(statement) + _control_features(statement)
    if closing := _CLOSING.fullmatch(text):
        found.append(Feature("resource", f"{closing['name']}.{closing['method']} call", 6))
    if _RESOURCES.match(text):
        keyword = (
            "try-with-resources" if text.startswith("try") else "using" if "using" in text[:12] else "with"
        )
        found.append(Feature("resource", keyword if "-" in keyword else f"{keyword} statement", 5))
    if statement.kind is Kind.PLAIN and (assigned := _ASSIGNED.match(text)):
        found.append(Feature("assignment", f"assignment to {assigned[1]}", 3))
    if statement.kind is Kind.PLAIN and text.startswith("assert"):
        found.append(Feature("assertion", "assertion", 3))
    called = [
        name
        for name in calls(statement, qualified=True)
        if quotable(name) and name not in _WRAPPERS and not statement.text.startswith(f"{name} {{")
    ]
    whole = text.removesuffix(";")
    if (
        called
        and statement.kind is Kind.PLAIN
        and _ONLY_A_CALL.fullmatch(whole)
        and quotable(whole)
        and not statement.holes
    ):
        return [
            *found,
            Feature("call", f"{whole} call", 3.2, whole[whole.partition("(")[0].rfind(".") + 1 :]),
        ]
    return found + [Feature("call", f"{name} call", 3, name.rpartition(".")[2]) for name in called]


def _null_checks(statement: Statement) -> list[Feature]:
    null = {"Go": "nil", "Python": "None"}.get(statement.source.language.name, "null")
    if statement.text.startswith("assert"):
        return []
    if "undefined" in statement.code and "null" not in statement.code:
        null = "undefined"
    return [
        Feature("error_handling", "error check", 5)
        if null == "nil" and name.lower().endswith("err")
        else Feature(
            "null_check",
            f"{null} check for {name}" if quotable(name) and "\n" not in name else f"{null} check",
            6,
        )
        for name in null_checked(statement)
    ]


def _control_features(statement: Statement) -> list[Feature]:
    text = statement.text
    match statement.kind:
        case Kind.BRANCH | Kind.ELSE_IF:
            return [_branch(statement)]
        case Kind.CASE:
            label = re.sub(r"^case |\s*(:|->|=>)[\s,]*$", "", text)
            return [
                Feature("branch", "default case" if label in ("default", "_") else f"case {label}", 5)
            ] * quotable(label)
        case Kind.CATCH:
            caught = " and ".join(_CAUGHT.findall(text))
            return [
                Feature(
                    "error_handling",
                    f"handling of {caught}" if quotable(caught, limit=60) else "error handling",
                    6,
                )
            ]
        case Kind.THROW if thrown := _THROWN.match(text):
            return [Feature("error_handling", f"{text[:5]} of {thrown[1]}", 4)]
        case Kind.IMPORT:
            return _import(statement)
        case Kind.GROUP if text.startswith("#") and quotable(
            directive := statement.pieces[0].decode(errors="replace")
        ):
            return [Feature("directive", f"{directive} block", 4)]
        case Kind.GOTO if statement.name:
            return [Feature("jump", f"goto {statement.name}", 3)]
        case Kind.SCOPE if text.startswith(("synchronized", "lock", "unsafe")):
            return [Feature("block", f"{re.split('[ (]', text)[0]} block", 5)]
        case Kind.RETURN if statement.source.language.name == "Rust":
            return []  # A function can return without the keyword.
        case Kind.SWITCH:
            return [
                Feature("branch", keyword, 3)
                for keyword in ("switch", "match", "select")
                if text.startswith(keyword)
            ]
    noun = _PLAIN_NOUNS.get(statement.kind)
    return [noun] if noun else []


_PLAIN_NOUNS = {
    Kind.ELSE: Feature("branch", "else branch", 2.5),
    Kind.FINALLY: Feature("error_handling", "finally block", 5),
    Kind.LOOP: Feature("loop", "loop", 3),
    Kind.DO: Feature("loop", "loop", 3),
    Kind.BREAK: Feature("jump", "break", 2),
    Kind.CONTINUE: Feature("jump", "continue", 2),
    Kind.RETURN: Feature("jump", "return statement", 1.5),
}


def _import(statement: Statement) -> list[Feature]:
    text = statement.text.removesuffix(";")
    if text.startswith("package") or not quotable(text, limit=120):
        return []
    if text.startswith("from ") and statement.source.language.name == "Python":
        return [Feature("import", f"import of {text.partition(' import ')[2].strip('( ,)')}", 0.5)]
    return [Feature("import", f"import of {_IMPORTED.sub('', text)}", 0.5)]


def _branch(branch: Statement) -> Feature:
    condition = field_text(branch, branch.node, "condition")
    if condition.startswith("(") and branch.source.language.name not in ("Go", "Python", "Rust", "C#"):
        condition = condition[1:-1].strip()
    known = (
        quotable(condition, limit=45) and tokens(branch) and "//" not in condition and "#" not in condition
    )
    if way_out := _guarded_exit(branch):
        return Feature(
            "guard",
            f"{way_out} when {condition}" if known else f"conditional {way_out.removeprefix('early ')}",
            5.5 if known else 4,
            condition,
        )
    return Feature(
        "branch", f"check for {condition}" if known else "conditional", 5 if known else 3, condition
    )


def _guarded_exit(branch: Statement) -> str | None:
    """How a short branch leaves, if control never flows from it to the statement after."""
    body = [each for each in branch.children if each.kind not in NOTES]
    if branch.kind is not Kind.BRANCH or not 0 < len(body) <= 3 or any(each.kind in CLAUSES for each in body):
        return None
    reached = {edge.target for edge in control_flow(body)} | {body[0]}
    exits = [each for each in walk(body) if each.kind in _EXITS and each in reached]
    return _EXITS[body[-1].kind] if exits == [body[-1]] else None
