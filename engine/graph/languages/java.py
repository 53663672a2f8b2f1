import tree_sitter_java

from engine.graph.language import Kind, Language

JAVA = Language(
    name="Java",
    suffixes=".java",
    grammar=tree_sitter_java.language,
    statements={
        Kind.COMMENT: "line_comment block_comment",
        Kind.ANNOTATION: "annotation marker_annotation",
        Kind.IMPORT: "import_declaration package_declaration",
        Kind.FIELD: "field_declaration constant_declaration enum_constant",
        Kind.FUNCTION: """method_declaration constructor_declaration compact_constructor_declaration
            annotation_type_element_declaration""",
        Kind.TYPE: """class_declaration interface_declaration enum_declaration record_declaration
            annotation_type_declaration""",
        Kind.NAMESPACE: "module_declaration",
        Kind.BRANCH: "if_statement",
        Kind.LOOP: "for_statement enhanced_for_statement while_statement",
        Kind.DO: "do_statement",
        # The grammar calls a switch statement an expression too.
        Kind.SWITCH: "switch_expression",
        Kind.CASE: "switch_block_statement_group switch_rule",
        Kind.TRY: "try_statement try_with_resources_statement",
        Kind.CATCH: "catch_clause",
        Kind.FINALLY: "finally_clause",
        Kind.SCOPE: "synchronized_statement static_initializer",
        Kind.LABEL: "labeled_statement",
        Kind.BREAK: "break_statement",
        Kind.CONTINUE: "continue_statement",
        Kind.YIELD: "yield_statement",
        Kind.RETURN: "return_statement",
        Kind.THROW: "throw_statement",
    },
    blocks="""block class_body interface_body enum_body enum_body_declarations annotation_type_body
        constructor_body switch_block module_body""",
    lambdas="lambda_expression object_creation_expression",
    labels="identifier",
    scripts=True,  # As in an initialiser block.
    falls_through=True,
)
