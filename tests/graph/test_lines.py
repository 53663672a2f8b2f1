import pytest

from engine.change.model import FileChange
from engine.graph.build import parse_file
from engine.graph.compare import MAX_PARSED_CHARACTERS
from tests.graph.support import edges, graph_of, listing


def test_a_hunk_is_a_pair_of_blocks_between_two_lines_of_context():
    graph = graph_of("a.kt", " a\n b\n c\n-d\n+e\n+f\n g\n h\n i")
    assert (graph.language, graph.fallback) == (None, "no grammar")
    assert listing(graph) == "  b / c\n- d\n+ e / f\n  g / h"
    assert [block.partner for block in graph.blocks] == [None, 2, 1, None]
    assert edges(graph) == {
        ("-", "b", "", "d"),
        ("-", "d", "", "g"),
        ("+", "b", "", "e"),
        ("+", "e", "", "g"),
    }
    assert (graph.blocks[3].statements[0].old_lines, graph.blocks[3].statements[0].new_lines) == (
        ((5, 5),),
        ((6, 6),),
    )


def test_context_between_close_hunks_is_there_once():
    assert listing(graph_of("a.txt", "+a\n b\n+c")) == "+ a\n  b\n+ c"


def test_a_change_in_code_that_does_not_parse():
    assert graph_of("A.java", "-class ) ( if ]\n+class ) ( while ]").fallback == "syntax errors"


def test_an_error_far_from_the_change_does_not_matter():
    graph = graph_of("A.java", " class A {\n void f() { int = ; }\n void g() {\n+  x();\n }\n }")
    assert (graph.fallback, listing(graph)) == (None, "  class A\n  void g()\n+ x();")


@pytest.mark.parametrize(
    ("file", "reason"),
    [
        (FileChange("a.png", "a.png", unread="binary"), "binary"),
        (FileChange("a.py", "b.py", same_content=True), "same content"),
    ],
)
def test_a_file_without_text_has_an_empty_graph_that_says_why(file, reason):
    graph = parse_file(file).graph
    assert (graph.blocks, graph.fallback) == ((), reason)


def test_a_huge_file_is_not_parsed():
    text = "#" * MAX_PARSED_CHARACTERS + "\n"
    graph = parse_file(FileChange("a.py", "a.py", text, text + "x()\n")).graph
    assert graph.fallback == "too large to parse"
    assert graph.blocks[-1].statements[0].text == "x()"
