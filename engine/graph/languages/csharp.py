import tree_sitter_c_sharp

from engine.graph.language import Kind, Language
from engine.graph.preprocessor import prepare_csharp

CSHARP = Language(
    name="C#",
    suffixes=".cs",
    grammar=tree_sitter_c_sharp.language,
    statements={
        Kind.COMMENT: "comment documentation_comment",
        Kind.ANNOTATION: "attribute_list",
        Kind.IMPORT: "using_directive",
        Kind.FIELD: "field_declaration event_field_declaration property_declaration enum_member_declaration",
        Kind.FUNCTION: """method_declaration constructor_declaration destructor_declaration
            local_function_statement""",
        Kind.TYPE: """class_declaration interface_declaration struct_declaration enum_declaration
            record_declaration delegate_declaration""",
        Kind.NAMESPACE: "namespace_declaration",
        Kind.GROUP: "file_scoped_namespace_declaration",
        Kind.BRANCH: "if_statement",
        Kind.LOOP: "for_statement foreach_statement while_statement",
        Kind.DO: "do_statement",
        Kind.SWITCH: "switch_statement",
        Kind.CASE: "switch_section",
        Kind.TRY: "try_statement",
        Kind.CATCH: "catch_clause",
        Kind.FINALLY: "finally_clause",
        Kind.SCOPE: "using_statement lock_statement checked_statement fixed_statement unsafe_statement",
        Kind.LABEL: "labeled_statement",
        Kind.BREAK: "break_statement",
        Kind.CONTINUE: "continue_statement",
        Kind.GOTO: "goto_statement",
        Kind.RETURN: "return_statement",
        Kind.THROW: "throw_statement",
    },
    blocks="block declaration_list enum_member_declaration_list switch_body global_statement",
    lambdas="lambda_expression anonymous_method_expression accessor_declaration",
    declarators="variable_declaration variable_declarator",
    labels="identifier",
    prepare=prepare_csharp,
    scripts=True,
    # Only an empty section can fall through, and only that one reaches its end.
    falls_through=True,
)
