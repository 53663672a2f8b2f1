"""Go, Rust, C, C++ and C#."""

import pytest

from tests.graph.support import clean, flow, graph_of, kinds


def test_go_cases_fall_through_only_when_told():
    code = """
        func f() {
            switch k {
            case 1:
                fallthrough
            case 2:
                x()
            case 3:
                y()
            }
            end()
        }
    """
    assert flow("a.go", code) == clean("""
        func f() => switch k
        switch k => case: case 1 | case: case 2 | case: case 3 | false: end()
        case 1 => fallthrough
        fallthrough => case 2
        case 2 => x()
        x() => end()
        case 3 => y()
        y() => end()
    """)


def test_go_select_waits_for_a_case_and_a_plain_break_leaves_only_it():
    code = """
        func f() {
        out:
            for {
                select {
                case <-a:
                    break
                case <-b:
                    break out
                }
                x()
            }
            end()
        }
    """
    assert flow("a.go", code) == clean("""
        func f() => out
        out => for
        for => true: select
        select => case: case <-a | case: case <-b
        case <-a => break
        break => break: x()
        case <-b => break out
        break out => break: end()
        x() => loop: for
    """)


def test_go_if_goto_and_defer():
    code = """
        func f() {
            defer func() { z() }()
            if err := x(); err != nil { goto done } else if b { return } else { y() }
        done:
            end()
        }
    """
    assert flow("a.go", code) == clean("""
        func f() => defer func() {…}()
        defer func() {…}() => lambda: z() | if err := x(); err != nil
        if err := x(); err != nil => true: goto done | false: else if b
        goto done => goto: done
        else if b => true: return | false: else
        else => y()
        y() => done
        done => end()
    """)


def test_go_declarations():
    code = """
        package p
        import (
            "fmt"
        )
        const One = 1
        type A struct { size int }
        type B interface { F() }
        func (a *A) G() {}
    """
    assert kinds("a.go", code) == [
        ("import", "package p"),
        ("group", "import"),
        ("import", '"fmt"'),
        ("field", "One"),
        ("type", "A"),
        ("field", "size"),
        ("type", "B"),
        ("function", "F"),
        ("function", "G"),
    ]


def test_rust_match_is_exhaustive_and_break_leaves_the_loop():
    code = (
        "fn f() { 'out: loop { while a { match k { A => break, B => break 'out, C => { x(); } } } } end(); }"
    )
    assert flow("a.rs", code) == clean("""
        fn f() => 'out: loop
        'out: loop => true: while a
        while a => false: 'out: loop | true: match k
        match k => case: A => | case: B => | case: C =>
        A => => break
        break => break: 'out: loop
        B => => break 'out
        break 'out => break: end()
        C => => x()
        x() => loop: while a
    """)


def test_rust_branches_as_values_and_let_else():
    code = (
        "fn f() { let Some(a) = b else { return; }; let n = if a { 1 } else { 2 }; run(|| { x(); }); end() }"
    )
    assert flow("a.rs", code) == clean("""
        fn f() => let Some(a) = b else
        let Some(a) = b else => return | let n =
        let n = => if a
        if a => true: 1 | false: else
        1 => run(||
        else => 2
        2 => run(||
        run(|| => lambda: x() | end()
    """)


def test_rust_break_leaves_a_labelled_block():
    assert flow("a.rs", "fn f() { 'found: { if a { break 'found; } x(); } end(); }") == clean("""
        fn f() => 'found
        'found => if a
        if a => true: break 'found | false: x()
        break 'found => break: end()
        x() => end()
    """)


def test_rust_reads_a_macro_named_like_a_type():
    assert kinds("a.rs", 'fn f() { x(str![["a"]]); }') == [("function", "f"), ("plain", 'x(str![["a"]]);')]


def test_rust_declarations():
    code = """
        use std::fmt;
        /// Holds.
        #[derive(Debug)]
        struct A { size: u8 }
        impl<T> fmt::Display for B<T> { fn fmt(&self) {} }
        mod tests { enum C { One } }
    """
    assert kinds("a.rs", code) == [
        ("import", "use std::fmt;"),
        ("comment", "/// Holds."),
        ("annotation", "#[derive(Debug)]"),
        ("type", "A"),
        ("field", "size"),
        ("type", "B"),
        ("function", "fmt"),
        ("namespace", "tests"),
        ("type", "C"),
        ("field", "One"),
    ]


@pytest.mark.parametrize("path", ["a.c", "a.cpp"])
def test_c_switch_and_goto(path):
    code = "int f() { switch (k) { case 1: x(); case 2: goto fail; } return 0; fail: y(); return 1; }"
    assert flow(path, code) == clean("""
        int f() => switch (k)
        switch (k) => case: case 1 | case: case 2 | false: return 0
        case 1 => x()
        x() => case 2
        case 2 => goto fail
        goto fail => goto: fail
        fail => y()
        y() => return 1
    """)


@pytest.mark.parametrize("path", ["a.c", "a.cpp"])
def test_only_one_arm_of_a_preprocessor_conditional_runs(path):
    code = "void f() {\n#if A\nx();\n#elif B\ny();\n#else\nz();\n#endif\nend();\n}"
    assert flow(path, code) == clean("""
        void f() => #if A … #endif
        #if A … #endif => true: x() | false: #elif B
        x() => end()
        #elif B => true: y() | false: #else
        y() => end()
        #else => z()
        z() => end()
    """)


def test_c_declarations():
    code = """
        #include <a.h>
        #define LIMIT 4
        #define TWICE(x) (2 * (x))
        typedef struct { int size; void (*hook)(void); } a_t;
        static char *b(int n);
    """
    assert kinds("a.c", code) == [
        ("import", "#include <a.h>"),
        ("field", "LIMIT"),
        ("function", "TWICE"),
        ("type", "a_t"),
        ("field", "size"),
        ("field", "hook"),
        ("function", "b"),
    ]


def test_cpp_try_range_for_and_lambda():
    code = "void f() { try { for (auto x : xs) throw x; } catch (...) { run([&] { return; }); } end(); }"
    assert flow("a.cpp", code) == clean("""
        void f() => try
        try => for (auto x : xs) | exception: catch (...)
        for (auto x : xs) => true: throw x | false: end()
        throw x => throw: catch (...)
        catch (...) => run([&]
        run([&] => lambda: return | end()
    """)


def test_cpp_declarations():
    code = """
        namespace n {
        template <typename T> class A { int size; ~A(); };
        int& B::get() const { return size; }
        }
        TEST(Suite, Works) {}
    """
    assert kinds("a.cpp", code) == [
        ("namespace", "n"),
        ("type", "A"),
        ("field", "size"),
        ("function", "~A"),
        ("function", "B::get"),
        ("return", "return size;"),
        ("function", "Works"),
    ]


def test_a_header_is_read_by_the_grammar_that_fits():
    diff = " namespace n {\n class A : public B {\n-  int a;\n+  long a;\n };\n }"
    assert graph_of("a.h", diff).language == "C++"
    assert graph_of("a.h", "-int class;\n+long class;").language == "C"


def test_csharp_flow():
    code = """
        void F() {
            foreach (var x in xs) { switch (x) { case 1: case 2: continue; default: yield break; } }
            using (r) { try { throw e; } catch (E) when (a) { Y(); } finally { Z(); } }
        }
    """
    assert flow("a.cs", code) == clean("""
        void F() => foreach (var x in xs)
        foreach (var x in xs) => true: switch (x) | false: using (r)
        switch (x) => case: case 1 | case: case 2 | case: default
        case 1 => case 2
        case 2 => continue
        continue => continue: foreach (var x in xs)
        default => yield break
        using (r) => try
        try => throw e | exception: catch (E) when (a)
        throw e => throw: catch (E) when (a)
        catch (E) when (a) => Y()
        Y() => finally
        finally => Z()
    """)


def test_csharp_declarations():
    code = """
        using System;
        namespace N {
            [Serializable]
            class A {
                /// Counts.
                /// Grows.
                int size;
                public int Size { get { return size; } }
                void F() => G();
            }
        }
    """
    assert kinds("a.cs", code) == [
        ("import", "using System;"),
        ("namespace", "N"),
        ("annotation", "[Serializable]"),
        ("type", "A"),
        ("comment", "/// Counts. /// Grows."),
        ("field", "size"),
        ("field", "Size"),
        ("return", "return size;"),
        ("function", "F"),
    ]
