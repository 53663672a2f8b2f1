"""What the one graph algorithm needs to know about a grammar."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property

import tree_sitter


class Kind(StrEnum):
    PLAIN = "plain"
    COMMENT = "comment"
    ANNOTATION = "annotation"
    IMPORT = "import"
    FIELD = "field"
    FUNCTION = "function"
    TYPE = "type"
    NAMESPACE = "namespace"
    GROUP = "group"  # Holds statements without steering them: `#if`, or Go's `const (...)`.
    BRANCH = "if"
    ELSE_IF = "else-if"
    ELSE = "else"
    LOOP = "loop"
    DO = "do"
    SWITCH = "switch"
    CASE = "case"
    TRY = "try"
    CATCH = "catch"
    FINALLY = "finally"
    SCOPE = "scope"  # Runs its body once: `with`, `synchronized`, `using`.
    LABEL = "label"
    BREAK = "break"
    CONTINUE = "continue"
    YIELD = "yield"  # Leaves a switch expression.
    FALLTHROUGH = "fallthrough"
    GOTO = "goto"
    RETURN = "return"
    THROW = "throw"
    UNPARSED = "unparsed"
    LINE = "line"


NOTES = frozenset({Kind.COMMENT, Kind.ANNOTATION})
DEFINITIONS = frozenset({Kind.FUNCTION, Kind.TYPE, Kind.NAMESPACE, Kind.FIELD})
CONTAINERS = frozenset({Kind.TYPE, Kind.NAMESPACE, Kind.GROUP})
COMPOUNDS = frozenset({Kind.BRANCH, Kind.LOOP, Kind.DO, Kind.SWITCH, Kind.TRY, Kind.SCOPE})
CLAUSES = frozenset({Kind.ELSE_IF, Kind.ELSE, Kind.CASE, Kind.CATCH, Kind.FINALLY})


@dataclass(frozen=True, eq=False)
class Language:
    """Node types are written as one string, separated by spaces."""

    name: str
    suffixes: str
    grammar: Callable[[], object]
    statements: Mapping[Kind, str]
    blocks: str  # Their named children are statements.
    wrappers: str = ""  # They take the kind of their last named child, as `export` does.
    lambdas: str = ""
    declarators: str = ""  # The children through which a declaration's name is reached.
    labels: str = ""
    variables: str = "identifier"
    bindings: Mapping[str, str] = field(default_factory=dict)  # Node type -> the field of its name.
    test_call: re.Pattern[bytes] | None = None  # A test declared by a call; its group `name` names it.
    suite_call: re.Pattern[bytes] | None = None
    prepare: Callable[[bytes], bytes] | None = None  # Hides what the grammar cannot read, keeping offsets.
    hint: re.Pattern[str] | None = None  # Text that makes this the first try for a shared suffix.
    catch_all: re.Pattern[str] = re.compile(r"(.*: ?|case null, ?)?default ?(:|->)")  # A case's text.
    scripts: bool = False  # Whether statements may stand outside functions.
    falls_through: bool = False
    break_leaves_switch: bool = True
    exhaustive_switch: bool = False
    braces: bool = True

    @cached_property
    def loaded(self) -> tree_sitter.Language:
        return tree_sitter.Language(self.grammar())

    @cached_property
    def kinds(self) -> dict[str, Kind]:
        table = {name: kind for kind, names in self.statements.items() for name in names.split()}
        return table | {"ERROR": Kind.UNPARSED}

    @cached_property
    def block_types(self) -> frozenset[str]:
        return frozenset(self.blocks.split())

    @cached_property
    def wrapper_types(self) -> frozenset[str]:
        return frozenset(self.wrappers.split())

    @cached_property
    def lambda_types(self) -> frozenset[str]:
        return frozenset(self.lambdas.split())
