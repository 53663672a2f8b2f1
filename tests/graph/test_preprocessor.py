import pytest

from engine.graph.preprocessor import prepare_c, prepare_csharp
from tests.graph.support import clean, flow, graph_of, kinds, listing


def test_a_conditional_inside_a_statement_leaves_the_function_readable():
    diff = """
         void f(void) {
         #ifdef WINDOWS
             if (a) {
         #else
             if (b) {
         #endif
        -        x();
        +        y();
             }
         }
    """
    graph = graph_of("a.c", diff)
    assert graph.fallback is None
    assert {block.symbol for block in graph.blocks} == {"f"}


def test_a_change_to_an_arm_that_cannot_be_read_falls_back_to_lines():
    diff = " void f(void) {\n #ifdef W\n if (a) {\n #else\n-if (b) {\n+if (c) {\n #endif\n }\n }"
    assert graph_of("a.c", diff).fallback == "syntax errors"


def test_macros_without_a_semicolon_are_statements():
    code = """
        LIB_BEGIN_NAMESPACE
        DECLARE(a,
                struct b)
        LIB_API int f(void) { return 1; }
        LIB_END_NAMESPACE
    """
    assert kinds("a.c", code) == [
        ("plain", "LIB_BEGIN_NAMESPACE"),
        ("plain", "DECLARE(a, struct b)"),
        ("plain", "LIB_API"),
        ("function", "f"),
        ("return", "return 1;"),
        ("plain", "LIB_END_NAMESPACE"),
    ]


def test_a_change_to_a_hidden_macro_is_seen():
    diff = "-LIB_BEGIN(old)\n+LIB_BEGIN(new)\n int a;"
    assert listing(graph_of("a.cpp", diff)) == "- LIB_BEGIN(old)\n+ LIB_BEGIN(new)"


def test_a_foreach_macro_is_a_loop():
    code = "void f(void) {\n  list_for_each(a, b) {\n    x();\n  }\n  end();\n}"
    assert flow("a.c", code) == clean("""
        void f(void) => list_for_each(a, b)
        list_for_each(a, b) => true: x() | false: end()
        x() => loop: list_for_each(a, b)
    """)


def test_a_comment_does_not_end_a_macro():
    code = "#define TWICE(x) do { \\\n x; /* Again. */ \\\n x; } while (0)\nint a;"
    assert kinds("a.c", code) == [("function", "TWICE"), ("field", "a")]


def test_a_header_that_serves_c_and_cpp():
    code = '#ifdef __cplusplus\nextern "C" {\n#endif\nint f(void);\n#ifdef __cplusplus\n}\n#endif'
    assert ("function", "f") in kinds("a.h", code)


def test_comments_and_strings_are_left_alone():
    data = b'/*\nLIB_BEGIN\n#if A\n*/\nchar *s = "LIB_API x"; // LIB_API y\n'
    assert prepare_c(data) == data
    data = b'var s = @"\n#if A\n";\n'
    assert prepare_csharp(data) == data


def test_csharp_reads_every_arm_and_region():
    diff = """
         class A {
        -#region Old
        +#region New
         #if OLD
             void F() { X(); }
         #else
        -    void F() { Y(); }
        +    void F() { Z(); }
         #endif
         #endregion
         }
    """
    assert listing(graph_of("a.cs", diff)).split("\n") == [
        "  class A",
        "- #region Old",
        "+ #region New",
        "  void F()",
        "- Y();",
        "+ Z();",
    ]


@pytest.mark.parametrize("piece", ["#if A\n", "#if A\n#endif\n", "MACRO(\n", "/*", '"', "A_API ", "#", "\n "])
@pytest.mark.parametrize("prepare", [prepare_c, prepare_csharp])
def test_offsets_are_kept(piece, prepare):
    data = piece.encode() * 5000
    assert len(prepare(data)) == len(data)
