import re

import tree_sitter_python

from engine.graph.language import Kind, Language

PYTHON = Language(
    name="Python",
    suffixes=".py .pyi",
    grammar=tree_sitter_python.language,
    statements={
        # A string that stands alone is a docstring.
        Kind.COMMENT: "comment string",
        Kind.ANNOTATION: "decorator",
        Kind.IMPORT: "import_statement import_from_statement future_import_statement",
        Kind.FIELD: "assignment",
        Kind.FUNCTION: "function_definition",
        Kind.TYPE: "class_definition",
        Kind.BRANCH: "if_statement",
        Kind.ELSE_IF: "elif_clause",
        Kind.ELSE: "else_clause",
        Kind.LOOP: "for_statement while_statement",
        Kind.SWITCH: "match_statement",
        Kind.CASE: "case_clause",
        Kind.TRY: "try_statement",
        Kind.CATCH: "except_clause",
        Kind.FINALLY: "finally_clause",
        Kind.SCOPE: "with_statement",
        Kind.BREAK: "break_statement",
        Kind.CONTINUE: "continue_statement",
        Kind.RETURN: "return_statement",
        Kind.THROW: "raise_statement",
    },
    blocks="block decorated_definition",
    wrappers="expression_statement",
    bindings={"assignment": "left"},
    catch_all=re.compile(r"case (?!None|True|False)[^\W\d]\w* ?:"),
    scripts=True,
    break_leaves_switch=False,
    braces=False,
)
