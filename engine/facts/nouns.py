"""What to call a definition."""

import re

from engine.change.model import FileChange
from engine.change.roles import Role
from engine.graph.language import Kind
from engine.graph.statement import Statement

_TYPE_WORDS = ("interface", "enum", "record", "struct", "union", "trait", "class", "delegate")
_ANNOTATION_NAME = re.compile(r"(?:@|#!?\[|\[)\s*((?:\w+(?:\.|::))*\w+)")
_TEST_ANNOTATION = re.compile(
    r"(Parameterized|Repeated)?[Tt]est(Case|Method|Factory|CaseSource)?|Fact|Theory|rstest|\w+_test"
)
_TEST_NAME = re.compile(r"test(_|[A-Z0-9]|$)")
_GO_TEST_NAME = re.compile(r"Test(?!Main$)[A-Z_]")


def annotation_name(annotation: Statement) -> str:
    """Without its package."""
    match = _ANNOTATION_NAME.match(annotation.text)
    return re.split(r"\.|::", match[1])[-1] if match else ""


def is_test(definition: Statement, file: FileChange) -> bool:
    if definition.kind is not Kind.FUNCTION:
        return False
    if definition.titled_test or any(
        _TEST_ANNOTATION.fullmatch(annotation_name(each)) for each in definition.annotations
    ):
        return True
    by_name = definition.source.language.name in ("Python", "Go", "C", "Java") and not definition.local
    public = definition.source.language.name != "Java" or definition.text.startswith("public void")
    fixture = any(annotation_name(each) == "fixture" for each in definition.annotations)
    return (
        file.role is Role.TEST
        and by_name
        and public
        and not fixture
        and bool(
            (_GO_TEST_NAME if definition.source.language.name == "Go" else _TEST_NAME).match(definition.name)
        )
    )


def noun(definition: Statement, file: FileChange) -> str:
    syntax = definition.node.type
    if definition.kind is Kind.NAMESPACE:
        return "test suite" if definition.titled_test else "module" if "mod" in syntax else "namespace"
    if syntax.startswith(("preproc", "macro")):
        return "macro"
    if definition.kind is Kind.TYPE:
        return (
            "annotation"
            if "annotation" in syntax
            else next((word for word in _TYPE_WORDS if word in syntax), "type")
        )
    in_type = definition.owner is not None and definition.owner.kind is Kind.TYPE
    if definition.kind is Kind.FIELD:
        return _variable_noun(definition, in_type=in_type)
    if is_test(definition, file):
        return "test"
    if "annotation" in syntax:
        return "element"
    return "method" if in_type or "method" in syntax else "function"


def _variable_noun(definition: Statement, *, in_type: bool) -> str:
    syntax = definition.node.type
    if "variant" in syntax:
        return "variant"
    if (
        "enum" in syntax
        or syntax.startswith("const")
        or (definition.name.isupper() and len(definition.name) > 1)
    ):
        return "constant"
    if "property" in syntax:
        return "property"
    if not in_type:
        return "variable"
    return "attribute" if definition.source.language.name == "Python" else "field"
