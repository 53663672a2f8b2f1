import tree_sitter_rust

from engine.graph.language import Kind, Language

RUST = Language(
    name="Rust",
    suffixes=".rs",
    grammar=tree_sitter_rust.language,
    statements={
        Kind.COMMENT: "line_comment block_comment",
        Kind.ANNOTATION: "attribute_item inner_attribute_item",
        Kind.IMPORT: "use_declaration extern_crate_declaration",
        Kind.FIELD: "field_declaration enum_variant const_item static_item",
        Kind.FUNCTION: "function_item function_signature_item macro_definition",
        Kind.TYPE: "struct_item enum_item union_item trait_item type_item impl_item",
        Kind.NAMESPACE: "mod_item foreign_mod_item",
        Kind.BRANCH: "if_expression",
        Kind.ELSE: "else_clause",
        Kind.LOOP: "for_expression while_expression loop_expression",
        Kind.SWITCH: "match_expression",
        Kind.CASE: "match_arm",
        Kind.SCOPE: "unsafe_block",
        Kind.BREAK: "break_expression",
        Kind.CONTINUE: "continue_expression",
        Kind.RETURN: "return_expression",
    },
    blocks="block declaration_list field_declaration_list enum_variant_list match_block",
    wrappers="expression_statement",
    lambdas="closure_expression async_block",
    labels="label",
    variables="identifier field_identifier",
    # The grammar reads a macro called `str` as the type.
    prepare=lambda data: data.replace(b"str![", b"stx!["),
    break_leaves_switch=False,
    exhaustive_switch=True,
)
