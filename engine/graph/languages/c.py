import tree_sitter_c

from engine.graph.language import Kind, Language
from engine.graph.preprocessor import prepare_c

C = Language(
    name="C",
    suffixes=".c .h",
    grammar=tree_sitter_c.language,
    statements={
        Kind.COMMENT: "comment",
        Kind.IMPORT: "preproc_include",
        Kind.FIELD: "declaration field_declaration enumerator preproc_def",
        Kind.FUNCTION: "function_definition preproc_function_def",
        Kind.TYPE: "struct_specifier union_specifier enum_specifier type_definition",
        Kind.GROUP: """preproc_if preproc_ifdef preproc_elif preproc_elifdef preproc_else
            linkage_specification""",
        Kind.BRANCH: "if_statement",
        Kind.ELSE: "else_clause",
        Kind.LOOP: "for_statement while_statement",
        Kind.DO: "do_statement",
        Kind.SWITCH: "switch_statement",
        Kind.CASE: "case_statement",
        Kind.LABEL: "labeled_statement",
        Kind.BREAK: "break_statement",
        Kind.CONTINUE: "continue_statement",
        Kind.GOTO: "goto_statement",
        Kind.RETURN: "return_statement",
    },
    blocks="compound_statement field_declaration_list enumerator_list declaration_list",
    labels="statement_identifier",
    variables="identifier field_identifier",
    prepare=prepare_c,
    falls_through=True,
)
