import re
from dataclasses import replace

import tree_sitter_cpp

from engine.graph.language import Kind
from engine.graph.languages.c import C

CPP = replace(
    C,
    name="C++",
    suffixes=".cc .cpp .cxx .c++ .h .hh .hpp .hxx .ipp .inl",
    grammar=tree_sitter_cpp.language,
    statements={
        **C.statements,
        Kind.IMPORT: "preproc_include using_declaration",
        Kind.TYPE: f"{C.statements[Kind.TYPE]} class_specifier alias_declaration",
        Kind.NAMESPACE: "namespace_definition",
        Kind.LOOP: "for_statement for_range_loop while_statement",
        Kind.TRY: "try_statement",
        Kind.CATCH: "catch_clause",
        Kind.RETURN: "return_statement co_return_statement",
        Kind.THROW: "throw_statement",
    },
    hint=re.compile(r"\n(namespace [\w{]|class \w|template ?<)"),
    wrappers="template_declaration",
    lambdas="lambda_expression",
    test_call=re.compile(rb'(TYPED_)?TEST(_F|_P|_CASE)?\((\w+,\s*|")(?P<name>[^")\n]{1,200})[")]'),
)
