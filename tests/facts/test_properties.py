from hypothesis import given
from hypothesis import strategies as st

from engine.digest import MIN_BUDGET, digest, estimate_tokens
from engine.generate.summary import summarise
from tests.changes import changed, understand

LINES = [
    "class A {",
    "int f(int a) {",
    "def f(a):",
    "fn f(a: u8) {",
    "func f(a int) {",
    "function f(a) {",
    "}",
    "",
    "    if (a == null) return;",
    "    if a is None:",
    "        return 1",
    "    g(a, 1);",
    "    g(a, 2);",
    "    x = 'b';",
    "// note",
    "# note",
    "@Test",
    "import a;",
    "#if A",
    "#endif",
    "try {",
    "} catch (E e) {",
    "case 1:",
    "((",
    "é",
]
SUFFIXES = ["java", "py", "js", "ts", "tsx", "go", "rs", "c", "cpp", "cs", "h", "sh", "md", "yml"]

texts = st.lists(st.sampled_from(LINES), max_size=14).map("\n".join)
files = st.builds(
    lambda suffix, old, new: changed(f"a.{suffix}", old, new), st.sampled_from(SUFFIXES), texts, texts
)


@given(files)
def test_any_change_has_ranked_facts_that_point_into_the_file(file):
    facts = understand(file).facts
    assert [fact.weight for fact in facts] == sorted((fact.weight for fact in facts), reverse=True)
    for fact in facts:
        assert fact.action[0].isupper()
        assert fact.action.isprintable()
        assert 1 <= fact.line <= max(len(file.old_lines), len(file.new_lines)) + 1
    assert summarise(facts, 72).subject


@given(files, st.integers(MIN_BUDGET, 300))
def test_a_digest_keeps_its_budget(file, budget):
    assert estimate_tokens(digest(understand(file), budget).text) <= budget
