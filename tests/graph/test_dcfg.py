"""Slicing, folding and merging, which are the same in every language."""

from engine.graph.context import MAX_CONTEXT_BLOCKS
from engine.graph.importance import changed_statements
from engine.graph.model import Edge, Mark
from tests.graph.support import clean, edges, graph_of, listing


def java(diff):
    return graph_of("A.java", f" class A {{\n{clean(diff)}\n }}")


def partners(graph):
    return [
        (block.statements[0].text, graph.blocks[block.partner].statements[0].text)
        for block in graph.blocks
        if block.mark is Mark.DELETE and block.partner is not None
    ]


def test_the_two_flows_merge_around_a_replaced_statement():
    graph = java("""
         void f() {
           first();
        -  save(1);
        +  save(2);
           last();
         }
    """)
    assert edges(graph) == {
        (" ", "class A", "member", "void f()"),
        (" ", "void f()", "", "first()"),
        ("-", "first()", "", "save(1)"),
        ("-", "save(1)", "", "last()"),
        ("+", "first()", "", "save(2)"),
        ("+", "save(2)", "", "last()"),
    }
    assert partners(graph) == [("save(1);", "save(2);")]


def test_an_inserted_guard_deletes_the_edge_that_it_interrupts():
    graph = java("""
         void f() {
        +  if (a == null) return;
           last();
         }
    """)
    assert edges(graph) == {
        (" ", "class A", "member", "void f()"),
        ("-", "void f()", "", "last()"),
        ("+", "void f()", "", "if (a == null)"),
        ("+", "if (a == null)", "false", "last()"),
    }
    assert graph.blocks[2].edges == (Edge(0, 1, "true", Mark.ADD),)
    assert partners(graph) == []


def test_only_the_innermost_compound_statement_is_folded():
    graph = java("""
         void f() {
           while (a) {
             if (b) {
               x();
        +      y();
             } else {
               z();
             }
           }
         }
    """)
    assert listing(graph).split("\n") == [
        "  class A",
        "  void f()",
        "  while (a)",
        "- =if (b) / =x(); / =else / =z();",
        "+ =if (b) / =x(); / y(); / =else / =z();",
    ]
    assert partners(graph) == [("if (b)", "if (b)")]
    assert {(each.source, each.label, each.target) for each in graph.blocks[4].edges} == {
        (0, "true", 1),
        (1, "", 2),
        (0, "false", 3),
        (3, "", 4),
    }
    assert {("+", "while (a)", "true", "if (b)"), ("+", "if (b)", "loop", "while (a)")} <= edges(graph)


def test_the_slice_keeps_what_uses_a_changed_variable():
    graph = java("""
         int size;
         int other;
         void grow() {
        +  size++;
         }
         int read() {
           log();
           return size;
         }
         int unrelated() { return other; }
    """)
    assert listing(graph).split("\n") == [
        "  class A",
        "  int size;",
        "  void grow()",
        "+ size++;",
        "  int read()",
        "  return size;",
    ]
    assert (" ", "int read()", "", "return size") in edges(graph), "an edge passes over what was left out"


def test_the_slice_keeps_what_a_changed_method_calls_but_not_its_callers():
    graph = java("""
         void caller() { f(); }
         void f() {
           helper();
        +  stream.flush();
         }
         void helper() { work(); }
         void flush() { work(); }
    """)
    assert listing(graph).split("\n") == [
        "  class A",
        "  void f()",
        "  helper();",
        "+ stream.flush();",
        "  void helper()",
        "  work();",
    ]
    assert (" ", "helper()", "call", "void helper()") in edges(graph)


def test_context_is_limited():
    uses = "".join(f"   use{number}(size);\n" for number in range(200))
    graph = java(f" void f() {{\n{uses}+  size++;\n }}")
    assert len(graph.blocks) <= MAX_CONTEXT_BLOCKS + 3
    assert graph.blocks[-2].statements[0].text == "use199(size);"


def test_imports_annotations_fields_and_comments_change_by_themselves():
    graph = graph_of(
        "A.java",
        """
        +import java.util.List;
         class A {
        -  int size = 1;
        +  int size = 2;
        -  // Old words.
        +  // New words.
        +  @Override
           void f() { x(); }
         }
        """,
    )
    assert listing(graph).split("\n") == [
        "+ import java.util.List;",
        "  class A",
        "- int size = 1;",
        "- // Old words.",
        "+ int size = 2;",
        "+ // New words.",
        "+ @Override",
        "  void f()",
    ]
    assert partners(graph) == [("int size = 1;", "int size = 2;"), ("// Old words.", "// New words.")]
    assert ("+", "@Override", "note", "void f()") in edges(graph)


def test_a_renamed_method_keeps_its_body():
    graph = java("-void before() {\n+void after() {\n   x();\n }")
    assert listing(graph) == "  class A\n- void before()\n+ void after()\n  x();"


def test_a_common_line_does_not_join_unrelated_methods():
    graph = java("-T find() {\n-  look();\n+T make(int n) {\n+  build(n, n);\n   return null;\n }")
    assert [block.mark for block in graph.blocks].count(Mark.CONTEXT) == 1


def test_unlike_statements_are_not_partners():
    assert partners(java(" void f() {\n-  x();\n+  return;\n }")) == []


def test_statements_know_their_lines_and_symbol():
    graph = java(" void f() {\n+  x(1,\n+    2);\n   y();\n }")
    added, after = graph.blocks[2:]
    assert (added.symbol, added.statements[0].old_lines, added.statements[0].new_lines) == (
        "A.f",
        (),
        ((3, 4),),
    )
    assert (after.statements[0].old_lines, after.statements[0].new_lines) == (((3, 3),), ((5, 5),))


def test_definitions_rank_first_and_legal_notices_last():
    graph = graph_of("a.py", "+# Copyright Someone\n+import os\n+x()\n+def f():\n+    y()")
    ranked = [graph.blocks[block].statements[at].text for block, at in changed_statements(graph)]
    assert ranked == ["def f():", "x()", "y()", "import os", "# Copyright Someone"]
