"""Python, JavaScript, TypeScript and JSX."""

import pytest

from tests.graph.support import clean, flow, graph_of, kinds, listing


def test_python_break_skips_the_else_of_a_loop():
    code = """
        for x in xs:
            if a:
                break
            elif b:
                continue
            y()
        else:
            missing()
        end()
    """
    assert flow("a.py", code) == clean("""
        for x in xs => true: if a | false: else
        if a => true: break | false: elif b
        break => break: end()
        elif b => true: continue | false: y()
        continue => continue: for x in xs
        y() => loop: for x in xs
        else => missing()
        missing() => end()
    """)


def test_python_handlers_do_not_cover_the_else_of_a_try():
    code = """
        try:
            with lock:
                x()
        except E:
            y()
        else:
            raise F
        finally:
            z()
        end()
    """
    assert flow("a.py", code) == clean("""
        try => with lock | exception: except E
        with lock => x()
        x() => else
        except E => y()
        y() => finally
        else => raise F
        raise F => throw: finally
        finally => z()
        z() => end()
    """)


@pytest.mark.parametrize("anything", ["_", "other"])
def test_python_break_in_a_match_leaves_the_loop(anything):
    code = f"""
        while True:
            match k:
                case 1:
                    x()
                case {anything}:
                    break
        end()
    """
    assert flow("a.py", code) == clean(f"""
        while True => true: match k
        match k => case: case 1 | case: case {anything}
        case 1 => x()
        x() => loop: while True
        case {anything} => break
        break => break: end()
    """)


def test_python_declarations():
    code = '''
        from a import b
        @frozen
        class A:
            """Holds."""
            size: int = 1
            async def f(self):  # Why.
                local = {1: 2}
    '''
    assert kinds("a.py", code) == [
        ("import", "from a import b"),
        ("annotation", "@frozen"),
        ("type", "A"),
        ("comment", '"""Holds."""'),
        ("field", "size"),
        ("function", "f"),
        ("comment", "# Why."),
        ("plain", "local = {1: 2}"),
    ]


def test_python_a_statement_that_leaves_its_block_has_changed():
    diff = """
         if a:
             x()
        -    y()
        +y()
    """
    assert listing(graph_of("a.py", diff)) == "- =if a: / =x() / y()\n+ =if a: / =x()\n+ y()"


@pytest.mark.parametrize("path", ["a.js", "a.ts", "a.tsx"])
def test_javascript_flow(path):
    code = """
        out: for (const x of xs) {
            switch (x) { case 1: case 2: continue out; default: break out; }
        }
        try { if (a) throw e; else if (b) y(); } catch { z(); } finally { end(); }
    """
    assert flow(path, code) == clean("""
        out => for (const x of xs)
        for (const x of xs) => true: switch (x) | false: try
        switch (x) => case: case 1 | case: case 2 | case: default
        case 1 => case 2
        case 2 => continue out
        continue out => continue: for (const x of xs)
        default => break out
        break out => break: try
        try => if (a) | exception: catch
        if (a) => true: throw e | false: else if (b)
        throw e => throw: catch
        else if (b) => true: y() | false: finally
        y() => finally
        catch => z()
        z() => finally
        finally => end()
    """)


def test_javascript_functions_are_named_however_they_are_written():
    code = """
        export default function a() {}
        export const b = async () => {};
        exports.c = function () {};
        class D { #e = () => {}; static f() {} }
        const g = { h() {}, i: () => {} };
        describe("suite", () => { it("works", () => {}); });
    """
    assert kinds("a.js", code) == [
        *[("function", name) for name in "abc"],
        ("type", "D"),
        ("function", "#e"),
        ("function", "f"),
        ("field", "g"),
        ("function", "h"),
        ("function", "i"),
        ("namespace", "suite"),
        ("function", "works"),
    ]


def test_javascript_return_in_a_callback_stays_in_it():
    assert flow("a.js", "xs.forEach(x => { if (x) return; y(); }); end();") == clean("""
        xs.forEach(x => => lambda: if (x) | end()
        if (x) => true: return | false: y()
    """)


def test_typescript_declarations():
    code = """
        import type { T } from "t";
        export interface A { size: number; f(): void }
        enum B { One = 1 }
        type C = string;
        namespace D { export abstract class E { @log private g(): void {} abstract h(): void; } }
    """
    assert kinds("a.ts", code) == [
        ("import", 'import type { T } from "t";'),
        ("type", "A"),
        ("field", "size"),
        ("function", "f"),
        ("type", "B"),
        ("field", "One"),
        ("type", "C"),
        ("namespace", "D"),
        ("type", "E"),
        ("annotation", "@log"),
        ("function", "g"),
        ("function", "h"),
    ]


@pytest.mark.parametrize("path", ["a.jsx", "a.tsx", "a.js"])
def test_jsx_handlers_are_lambdas(path):
    code = "function A() { if (busy) return <Wait />; return <b onClick={() => { x(); y(); }}>go</b>; }"
    assert flow(path, code) == clean("""
        function A() => if (busy)
        if (busy) => true: return <Wait /> | false: return <b onClick={() => {…}}>go</b>
        return <b onClick={() => {…}}>go</b> => lambda: x()
        x() => y()
    """)


def test_javascript_with_type_annotations_is_read_as_typescript():
    graph = graph_of("a.js", " function f(a: number): string {\n-  return x;\n+  return y;\n }")
    assert graph.language == "TypeScript"
    assert listing(graph) == "  function f(a: number): string\n- return x;\n+ return y;"
