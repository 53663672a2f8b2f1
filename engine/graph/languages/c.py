import re

import tree_sitter_c

from engine.graph.language import Kind, Language

# Macros that stand for a specifier or a whole line. The grammar cannot know them, and loses its place.
_MACROS = re.compile(
    rb"""^[A-Z][A-Z0-9]*_[A-Z0-9_]*(BEGIN|END|PUSH|POP)[A-Z0-9_]*(\([^\n;{]*\))?[ \t]*$
       | \b[A-Z][A-Z0-9_]{0,40}_(API|EXPORT|INLINE|CONSTEXPR\d*|NOEXCEPT|NODISCARD|NORETURN|UNUSED|NOINLINE)_?\b
         (?=[ \t]*[A-Za-z_{;\n])
       | ^extern\ "C"\ \{(?=\n\#[ ]*endif) | ^\}(?=[^\n;]*\n\#[ ]*endif)(?<=cplusplus\n\})""",
    re.VERBOSE | re.MULTILINE,
)


def blank_macros(source: bytes) -> bytes:
    def blank(match: re.Match[bytes]) -> bytes:
        line = source[max(match.start() - 40, 0) : match.start()].rpartition(b"\n")[2]
        return match[0] if line.lstrip().startswith(b"#") else b" " * len(match[0])

    return _MACROS.sub(blank, source)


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
        Kind.GROUP: "preproc_if preproc_ifdef preproc_elif preproc_elifdef preproc_else linkage_specification",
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
    prepare=blank_macros,
    falls_through=True,
)
