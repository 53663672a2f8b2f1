from dataclasses import replace

import tree_sitter_typescript

from engine.graph.language import Kind
from engine.graph.languages.javascript import JAVASCRIPT

TYPESCRIPT = replace(
    JAVASCRIPT,
    name="TypeScript",
    suffixes=".ts .mts .cts",
    grammar=tree_sitter_typescript.language_typescript,
    statements={
        **JAVASCRIPT.statements,
        Kind.FIELD: """public_field_definition lexical_declaration variable_declaration property_signature
            enum_assignment""",
        Kind.FUNCTION: f"""{JAVASCRIPT.statements[Kind.FUNCTION]} function_signature method_signature
            abstract_method_signature""",
        Kind.TYPE: """class_declaration abstract_class_declaration interface_declaration enum_declaration
            type_alias_declaration""",
        Kind.NAMESPACE: "internal_module module",
    },
    blocks=f"{JAVASCRIPT.blocks} interface_body enum_body",
    wrappers=f"{JAVASCRIPT.wrappers} ambient_declaration",
    bindings={**JAVASCRIPT.bindings, "public_field_definition": "name"},
)

# Also the second try for JavaScript, since it reads most Flow type annotations.
TSX = replace(TYPESCRIPT, suffixes=".tsx .js .jsx", grammar=tree_sitter_typescript.language_tsx)
