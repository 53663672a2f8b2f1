import re

import tree_sitter_javascript

from engine.graph.language import Kind, Language

_TITLE = (
    rb"(\.(skip|only|todo|concurrent|serial))?"
    rb"""\(\s*(?P<quote>['"`])(?P<name>[^\n]{1,200}?)(?P=quote)\s*[,)]"""
)

JAVASCRIPT = Language(
    name="JavaScript",
    suffixes=".js .mjs .cjs .jsx",
    grammar=tree_sitter_javascript.language,
    statements={
        Kind.COMMENT: "comment html_comment",
        Kind.ANNOTATION: "decorator",
        Kind.IMPORT: "import_statement",
        Kind.FIELD: "field_definition lexical_declaration variable_declaration",
        Kind.FUNCTION: "function_declaration generator_function_declaration method_definition",
        Kind.TYPE: "class_declaration",
        Kind.BRANCH: "if_statement",
        Kind.ELSE: "else_clause",
        Kind.LOOP: "for_statement for_in_statement while_statement",
        Kind.DO: "do_statement",
        Kind.SWITCH: "switch_statement",
        Kind.CASE: "switch_case switch_default",
        Kind.TRY: "try_statement",
        Kind.CATCH: "catch_clause",
        Kind.FINALLY: "finally_clause",
        Kind.SCOPE: "with_statement class_static_block",
        Kind.LABEL: "labeled_statement",
        Kind.BREAK: "break_statement",
        Kind.CONTINUE: "continue_statement",
        Kind.RETURN: "return_statement",
        Kind.THROW: "throw_statement",
    },
    blocks="statement_block class_body switch_body",
    wrappers="export_statement expression_statement",
    lambdas="arrow_function function_expression generator_function",
    declarators="variable_declarator assignment_expression",
    labels="statement_identifier",
    variables="identifier property_identifier private_property_identifier shorthand_property_identifier",
    bindings={
        "variable_declarator": "name",
        "assignment_expression": "left",
        "field_definition": "property",
        "pair": "key",
    },
    test_call=re.compile(rb"(await )?(x?it|x?test|specify|QUnit\.test|t\.test)" + _TITLE),
    suite_call=re.compile(rb"(x?describe|suite|context|QUnit\.module)" + _TITLE),
    scripts=True,
    falls_through=True,
)
