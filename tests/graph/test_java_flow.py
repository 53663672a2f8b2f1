from tests.graph.support import clean, flow, kinds


def method(body):
    """The flow of a method's body, less the line that leads from its class."""
    return flow("A.java", f"class A {{ void f() {{\n{clean(body)}\n}} }}").partition("\n")[2]


def test_an_else_if_chain_tests_in_turn_and_joins():
    assert method("if (a) { x(); } else if (b) y(); else { z(); } end();") == clean("""
        void f() => if (a)
        if (a) => true: x() | false: else if (b)
        x() => end()
        else if (b) => true: y() | false: else
        y() => end()
        else => z()
        z() => end()
    """)


def test_a_dangling_else_belongs_to_the_inner_if():
    assert method("if (a) if (b) x(); else y(); end();") == clean("""
        void f() => if (a)
        if (a) => true: if (b) | false: end()
        if (b) => true: x() | false: else
        x() => end()
        else => y()
        y() => end()
    """)


def test_return_and_throw_end_a_path():
    assert method("if (a) return; if (b) throw new E(); end();") == clean("""
        void f() => if (a)
        if (a) => true: return | false: if (b)
        if (b) => true: throw new E() | false: end()
    """)


def test_loops_come_back_to_their_test():
    code = "while (a) x(); for (T t : ts) { y(); } for (int i = 0; i < n; i++) z(); end();"
    assert method(code) == clean("""
        void f() => while (a)
        while (a) => true: x() | false: for (T t : ts)
        x() => loop: while (a)
        for (T t : ts) => true: y() | false: for (int i = 0; i < n; i++)
        y() => loop: for (T t : ts)
        for (int i = 0; i < n; i++) => true: z() | false: end()
        z() => loop: for (int i = 0; i < n; i++)
    """)


def test_do_runs_its_body_before_its_test():
    assert method("do { x(); } while (a); end();") == clean("""
        void f() => x()
        do {…} while (a) => true: x() | false: end()
        x() => loop: do {…} while (a)
    """)


def test_only_break_leaves_an_endless_loop():
    assert method("for (;;) { if (a) break; } do { if (b) break; } while (true); end();") == clean("""
        void f() => for (;;)
        for (;;) => true: if (a)
        if (a) => false: for (;;) | true: break
        break => break: if (b)
        do {…} while (true) => true: if (b)
        if (b) => false: do {…} while (true) | true: break
        break => break: end()
    """)


def test_labelled_jumps_reach_the_outer_loop():
    code = "out: while (a) { while (b) { if (c) continue out; if (d) break out; continue; } x(); } end();"
    assert method(code) == clean("""
        void f() => out
        out => while (a)
        while (a) => true: while (b) | false: end()
        while (b) => true: if (c) | false: x()
        if (c) => true: continue out | false: if (d)
        continue out => continue: while (a)
        if (d) => true: break out | false: continue
        break out => break: end()
        continue => continue: while (b)
        x() => loop: while (a)
    """)


def test_break_leaves_the_whole_of_a_labelled_block():
    assert method("found: { while (a) { break found; } missing(); } end();") == clean("""
        void f() => found
        found => while (a)
        while (a) => true: break found | false: missing()
        break found => break: end()
        missing() => end()
    """)


def test_a_colon_switch_falls_through_until_break():
    assert method("switch (k) { case 1: x(); case 2: y(); break; default: z(); } end();") == clean("""
        void f() => switch (k)
        switch (k) => case: case 1 | case: case 2 | case: default
        case 1 => x()
        x() => case 2
        case 2 => y()
        y() => break
        break => break: end()
        default => z()
        z() => end()
    """)


def test_an_arrow_switch_never_falls_through_and_may_match_nothing():
    assert method("switch (k) { case 1 -> x(); case 2, 3 -> { y(); } } end();") == clean("""
        void f() => switch (k)
        switch (k) => case: case 1 -> | case: case 2, 3 -> | false: end()
        case 1 -> => x()
        x() => end()
        case 2, 3 -> => y()
        y() => end()
    """)


def test_a_switch_expression_always_matches_and_yield_leaves_it():
    assert method("int n = switch (k) { case A: yield 1; case B: yield 2; }; end();") == clean("""
        void f() => int n =
        int n = => switch (k)
        switch (k) => case: case A | case: case B
        case A => yield 1
        yield 1 => yield: end()
        case B => yield 2
        yield 2 => yield: end()
    """)


def test_continue_in_a_switch_goes_to_the_loop():
    assert method("while (a) { switch (k) { default: continue; } }") == clean("""
        void f() => while (a)
        while (a) => true: switch (k)
        switch (k) => case: default
        default => continue
        continue => continue: while (a)
    """)


def test_try_with_resources_catch_and_finally():
    code = "try (R r = open()) { x(); } catch (A | B e) { y(); } finally { z(); } end();"
    assert method(code) == clean("""
        void f() => try (R r = open())
        try (R r = open()) => x() | exception: catch (A | B e)
        x() => finally
        catch (A | B e) => y()
        y() => finally
        finally => z()
        z() => end()
    """)


def test_a_throw_in_a_catch_goes_to_the_outer_handler():
    code = "try { try { throw a; } catch (A e) { throw b; } } catch (B e) { y(); } end();"
    assert method(code) == clean("""
        void f() => try
        try => try | exception: catch (B e)
        try => throw a | exception: catch (A e)
        throw a => throw: catch (A e)
        catch (A e) => throw b
        throw b => throw: catch (B e)
        catch (B e) => y()
        y() => end()
    """)


def test_a_jump_passes_through_finally():
    assert method("while (a) { try { break; } finally { z(); } } end();") == clean("""
        void f() => while (a)
        while (a) => true: try | false: end()
        try => break | exception: finally
        break => break: finally
        finally => z()
        z() => break: end()
    """)


def test_a_lambda_has_its_own_flow():
    assert method("run(() -> { if (a) return; x(); }); end();") == clean("""
        void f() => run(() ->
        run(() -> => lambda: if (a) | end()
        if (a) => true: return | false: x()
    """)


def test_the_methods_of_an_anonymous_class_do_not_run_in_place():
    assert method("R r = new R() { void run() { x(); } }; end();") == clean("""
        void f() => R r = new R()
        R r = new R() => member: void run() | end()
        void run() => x()
    """)


def test_synchronized_runs_its_body_once():
    assert method("synchronized (lock) { x(); } end();") == clean("""
        void f() => synchronized (lock)
        synchronized (lock) => x()
        x() => end()
    """)


DECLARATIONS = """
    package p;
    import java.util.List;
    /** Holds. */
    @Deprecated
    class A {
        int size = 1; // Grows.
        @Override public String toString() {
            // Why.
            return name;
        }
        enum E { ONE, TWO }
    }
"""


def test_declarations_have_kinds_and_names():
    assert kinds("A.java", DECLARATIONS) == [
        ("import", "package p;"),
        ("import", "import java.util.List;"),
        ("comment", "/** Holds. */"),
        ("annotation", "@Deprecated"),
        ("type", "A"),
        ("field", "size"),
        ("comment", "// Grows."),
        ("annotation", "@Override"),
        ("function", "toString"),
        ("comment", "// Why."),
        ("return", "return name;"),
        ("type", "E"),
        ("field", "ONE"),
        ("field", "TWO"),
    ]


def test_members_hang_from_their_type_and_notes_point_at_their_code():
    assert flow("A.java", DECLARATIONS) == clean("""
        package p => import java.util.List
        import java.util.List => class A
        /** Holds. */ => note: class A
        @Deprecated => note: class A
        class A => member: int size = 1 | member: public String toString() | member: enum E
        // Grows. => note: int size = 1
        @Override => note: public String toString()
        public String toString() => return name
        // Why. => note: return name
        enum E => member: ONE | member: TWO
    """)
