import re

import tree_sitter_go

from engine.graph.language import Kind, Language

GO = Language(
    name="Go",
    suffixes=".go",
    grammar=tree_sitter_go.language,
    statements={
        Kind.COMMENT: "comment",
        Kind.IMPORT: "import_spec package_clause",
        Kind.FIELD: "field_declaration const_spec var_spec",
        Kind.FUNCTION: "function_declaration method_declaration method_elem",
        Kind.TYPE: "type_spec type_alias",
        # Also wrappers, which they are when they declare one thing without brackets.
        Kind.GROUP: "import_declaration const_declaration var_declaration type_declaration",
        Kind.BRANCH: "if_statement",
        Kind.LOOP: "for_statement",
        Kind.SWITCH: "expression_switch_statement type_switch_statement select_statement",
        Kind.CASE: "expression_case type_case communication_case default_case",
        Kind.LABEL: "labeled_statement",
        Kind.BREAK: "break_statement",
        Kind.CONTINUE: "continue_statement",
        Kind.FALLTHROUGH: "fallthrough_statement",
        Kind.GOTO: "goto_statement",
        Kind.RETURN: "return_statement",
    },
    blocks="block statement_list field_declaration_list interface_type import_spec_list var_spec_list",
    wrappers="import_declaration const_declaration var_declaration type_declaration",
    lambdas="func_literal",
    labels="label_name",
    variables="identifier field_identifier",
    test_call=re.compile(rb't\.Run\("(?P<name>[^"\n]{1,200})",'),
)
