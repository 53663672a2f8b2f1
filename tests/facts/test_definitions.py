import pytest

from tests.changes import actions, changed, understand

PRICING = (
    "int total = 0;\nfor (Item each : items) { total += each.price() * each.count(); }\nledger.record(total);"
)


def java(old, new, path="Shop.java"):
    return changed(path, *(f"class Shop {{\n{members}\n}}\n" for members in (old, new)))


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("", "void sell() {}", "Add sell method to Shop"),
        ("void sell() { go(); }", "", "Remove sell method from Shop"),
        ("void sell() {}", "void sell() {}\nvoid sell(int n) {}", "Add sell overload to Shop"),
        ("Shop() { go(); }", "Shop() { go(); }\nint n;", "Add n field to Shop"),
        ("void setup() { go(); }", "void setUp() { go(); }", "Rename setup to setUp"),
        ("void sell() {}", "void sell(int count) {}", "Add count parameter to Shop.sell"),
        ("void sell(int a, int b) {}", "void sell(int a) {}", "Remove b parameter from Shop.sell"),
        (
            "void sell(String[] id) {}",
            "void sell(char[] id) {}",
            "Change id from String[] to char[] in Shop.sell",
        ),
        (
            "int size() { return 1; }",
            "long size() { return 1; }",
            "Change return type of Shop.size from int to long",
        ),
        ("public void sell() {}", "private void sell() {}", "Make Shop.sell private"),
        ("int stock;", "final int stock;", "Add final modifier to Shop.stock"),
        ("static int MAX = 3;", "static int MAX = 5;", "Change MAX from 3 to 5"),
        ("void sell() {}", "@Deprecated\nvoid sell() {}", "Deprecate Shop.sell"),
        ("void sell() {}", "@Nullable\nvoid sell() {}", "Add @Nullable to Shop.sell"),
        ("void sell() {}", "/** Sells. */\nvoid sell() {}", "Document Shop.sell"),
        (
            f"void sell() {{ open();\n{PRICING} }}",
            f"void sell() {{ open();\nprice(); }}\nvoid price() {{ {PRICING} }}",
            "Extract price from Shop.sell",
        ),
        (
            f"void sell() {{ open();\nprice(); }}\nvoid price() {{ {PRICING} }}",
            f"void sell() {{ open();\n{PRICING} }}",
            "Inline price into Shop.sell",
        ),
        (
            "void a() { x(); }\nvoid b() { y(); }",
            "void b() { y(); }\nvoid a() { x(); }",
            "Reorder definitions in Shop.java",
        ),
    ],
)
def test_java_members(old, new, expected):
    assert actions(java(old, new))[0] == expected


@pytest.mark.parametrize(
    ("path", "old", "new", "expected"),
    [
        ("a.py", "def f(a=1):\n    pass\n", "def f(a=2):\n    pass\n", "Change default of a to 2 in f"),
        ("a.js", "", "export const f = () => {};\n", "Add f function to a.js"),
        (
            "a.ts",
            "interface A {\n x: string\n}\n",
            "interface A {\n x: number\n}\n",
            "Change type of A.x from string to number",
        ),
        ("a.go", "package a\nfunc F(a int) {}\n", "package a\nfunc F(a, b int) {}\n", "Add b parameter to F"),
        ("a.go", "package a\n", "package a\nfunc (s *Shop) F() {}\n", "Add F method to Shop"),
        ("a.rs", "fn f() {}\n", "pub fn f() {}\n", "Make f public"),
        (
            "a.rs",
            "struct A;\n",
            "struct A;\nimpl Drop for A { fn drop(&mut self) {} }\n",
            "Implement Drop for A",
        ),
        ("a.c", "#define MAX 4\n", "#define MAX 8 // bytes\n", "Change MAX from 4 to 8"),
        ("a.c", "static int f() {}\n", "static LIB_INLINE int f() {}\n", "Add LIB_INLINE in f"),
        ("a.h", "int f(void);\n", "int f(void);\nint g(void);\n", "Add declaration of g to a.h"),
        ("a.cs", "class A {\n}\n", "class A {\n public int N { get; }\n}\n", "Add N property to A"),
    ],
)
def test_other_languages(path, old, new, expected):
    assert actions(changed(path, old, new))[0] == expected


@pytest.mark.parametrize(
    ("path", "enabled", "disabled", "name"),
    [
        (
            "ATest.java",
            "class T {\n@Test\nvoid sells() {}\n}",
            "class T {\n@Disabled\n@Test\nvoid sells() {}\n}",
            "sells",
        ),
        ("test_a.py", "def test_a():\n    f()\n", "@pytest.mark.skip\ndef test_a():\n    f()\n", "test_a"),
        ("a.test.js", "it('sells out', () => { f() })", "it.skip('sells out', () => { f() })", '"sells out"'),
        (
            "a_test.go",
            "package a\nfunc TestA(t *T) {\nf()\n}",
            "package a\nfunc TestA(t *T) {\nt.Skip()\nf()\n}",
            "TestA",
        ),
        ("a.rs", "#[test]\nfn sells() {}", "#[test]\n#[ignore]\nfn sells() {}", "sells"),
        ("a_test.cc", "TEST(A, Sells) { f(); }", "TEST(A, DISABLED_Sells) { f(); }", "Sells"),
    ],
)
def test_tests_by_name(path, enabled, disabled, name):
    assert actions(changed(path, enabled, disabled))[0] == f"Disable test {name}"
    assert actions(changed(path, disabled, enabled))[0] == f"Enable test {name}"
    assert any(action.startswith(f"Add test {name}") for action in actions(changed(path, None, enabled)))


def test_a_function_moved_between_files_is_neither_added_nor_removed():
    function = "def total(items):\n    return sum(item.price * item.count for item in items if item.sold)\n"
    files = changed("a.py", f"x = 1\n{function}", "x = 1\n"), changed("b.py", "y = 1\n", f"y = 1\n{function}")
    assert actions(*files) == ["Move total from a.py to b.py"]


def test_an_unrelated_replacement_is_no_rename():
    found = actions(java("void open() { door.unlock(); }", "int count() { return stock.size(); }"))
    assert sorted(found) == ["Add count method to Shop", "Remove open method from Shop"]


def test_a_rename_accounts_for_its_uses():
    old = "void setup() { go(); }\nvoid run() { setup(); }"
    assert actions(java(old, old.replace("setup", "prepare"))) == ["Rename setup to prepare"]


def test_a_comment_only_change_says_so():
    assert actions(java("// sell all\nint n;", "// Holds the stock that is left to sell today.\nint n;")) == [
        "Update comment on Shop.n"
    ]
    assert actions(java("int[] n = {1, /* one */ 2};", "int[] n = {1, /* two */ 2};")) == [
        "Update comment in Shop.n"
    ]


def test_python_indentation_is_not_layout():
    old = "for a in b:\n    f(a)\n    g()\n"
    assert "Reformat a.py" not in actions(changed("a.py", old, old.replace("    g", "g")))


@pytest.mark.parametrize(
    ("path", "old", "new", "untrue"),
    [
        ("A.java", "class A {\n final int size;\n}", "record A(int size) {\n}", "Remove size"),
        (
            "a.py",
            "class A:\n    size = property(f)\n",
            "class A:\n    def size(self):\n        pass\n",
            "Remove",
        ),
        (
            "A.java",
            f"class A {{ void init() {{ {PRICING * 3} }} }}",
            f"class A {{ A() {{ {PRICING * 3} }} }}",
            "Rename",
        ),
        ("a.rs", "struct A;\nimpl Clone for A {}", "#[derive(Clone)]\nstruct A;", "Remove"),
        ("A.java", "import org.a.Runner;\nclass A {}", "import org.a.Before;\nclass A {}", "Replace"),
        ("test_a.py", "def test_sells_old():\n    sell(1)\n", "def test_sells():\n    sell(2)\n", "Remove"),
    ],
)
def test_what_lives_on_in_another_form_is_not_misreported(path, old, new, untrue):
    found = actions(changed(path, old, new))
    assert found
    assert not [action for action in found if untrue in action]


def test_a_very_long_name_does_not_make_a_very_long_body_line():
    name = "sells" * 30
    facts = understand(
        java(f"void {name}() {{ wait(1); }}", f"void {name}() {{ wait(2); }}\nint {name}s;")
    ).facts
    assert len(facts) == 2
    assert max(len(line) for fact in facts for line in fact.body_line().split("\n")) <= 72
