import re
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.change.model import FileChange
from engine.graph.build import parse_file
from engine.graph.languages import LANGUAGES
from engine.graph.model import Mark
from tests.graph.programs import DIALECTS, versions
from tests.graph.support import check_properties, covered_lines

every_language = pytest.mark.parametrize("dialect", DIALECTS, ids=lambda dialect: dialect.path)
seeds = st.integers(0, 2**32).map(Random)
few = settings(max_examples=25)

NOISE = [
    "{",
    "}",
    "(",
    ")",
    '"',
    "'",
    "/*",
    "\n#if x\n",
    "\n#else\n",
    " else ",
    " case ",
    "é",
    "\\",
    "\r",
    "\n",
    ":",
]


def checked(path, old, new):
    file = FileChange(path, path, old, new)
    graph = parse_file(file).graph
    check_properties(file, graph)
    return graph


@every_language
@few
@given(seeds)
def test_every_changed_line_is_in_a_changed_block(dialect, random):
    old, new = versions(dialect, random)
    graph = checked(dialect.path, old, new)
    assert graph.fallback is None
    for text, other, mark in ((old, new, Mark.DELETE), (new, old, Mark.ADD)):
        lines = enumerate(text.split("\n"), 1)
        changed = {at for at, line in lines if re.search(r"\w", line) and line not in other.split("\n")}
        assert changed <= covered_lines(graph, mark)


@every_language
@few
@given(seeds)
def test_blank_lines_change_nothing(dialect, random):
    old, _ = versions(dialect, random)
    assert checked(dialect.path, old, old.replace("\n", "\n\n")).blocks == ()


@every_language
@few
@given(seeds)
def test_mangled_text_still_has_a_sound_graph(dialect, random):
    old, new = versions(dialect, random)
    for _ in range(random.randint(1, 4)):
        at = random.randrange(len(new) + 1)
        new = new[:at] + random.choice(NOISE) + new[at + random.choice((0, 1, 9, 80)) :]
    checked(dialect.path, old, new)
    checked(dialect.path, new, new.replace("name", "word", 2))


@every_language
@given(seeds)
@settings(max_examples=5)
def test_a_new_file_is_all_added_and_a_deleted_one_all_deleted(dialect, random):
    text = versions(dialect, random)[0]
    assert {block.mark for block in checked(dialect.path, "", text).blocks} <= {Mark.ADD}
    assert {block.mark for block in checked(dialect.path, text, "").blocks} <= {Mark.DELETE}


def in_a_function(dialect, body):
    lines = (dialect.around[0], dialect.function, body, dialect.closer, dialect.around[1])
    return "\n".join(lines).replace("$", "name")


def with_a_changed_mark(dialect, body):
    text = in_a_function(dialect, body)
    return checked(dialect.path, text.replace("MARK", "before"), text.replace("MARK", "after"))


@every_language
def test_deep_nesting_falls_back_to_lines(dialect):
    opening = "".join(f"{' ' * depth}{dialect.compounds[0][0]}\n" for depth in range(1, 300))
    graph = with_a_changed_mark(dialect, f"{opening}{' ' * 300}MARK();\n{dialect.closer * 299}")
    assert graph.fallback


@every_language
def test_a_long_else_if_chain_is_not_nesting(dialect):
    first, again, last, end = next(each for each in dialect.compounds if len(each) == 4)
    chain = f" {first}\n  x();\n" + f" {again}\n  x();\n" * 500 + f" {last}\n  MARK();\n{end}"
    assert with_a_changed_mark(dialect, chain).fallback is None


@every_language
@pytest.mark.parametrize(
    "line",
    [
        'x("' + "a" * 1_000_000 + '", MARK);',
        "x(" * 3000 + "MARK" + ")" * 3000 + ";",
        "MARK" + ".x()" * 3000 + ";",
    ],
    ids=["megabyte", "brackets", "chain"],
)
def test_an_enormous_line(dialect, line):
    assert with_a_changed_mark(dialect, f" {line}").blocks


@pytest.mark.parametrize("language", LANGUAGES, ids=lambda language: language.suffixes)
def test_a_table_fits_its_grammar(language):
    grammar = language.loaded
    known = {grammar.node_kind_for_id(number) for number in range(grammar.node_kind_count)}
    assert {*language.kinds, *language.block_types, *language.lambda_types} - known <= {"ERROR"}
    comments = {name for name in known if name and name.endswith("comment")}
    assert comments - {"doc_comment"} <= set(language.kinds), "Rust's doc_comment lies inside another"


@pytest.mark.parametrize("block", ["interface{}", "struct{ n int }"])
def test_many_blocks_in_one_statement_do_not_multiply_its_edges(block):
    text = "package a\nfunc f() {\n\trows := g(" + f"map[string]{block}{{}}, " * 200 + "%d)\n\tuse(rows)\n}\n"
    graph = parse_file(FileChange("a.go", "a.go", text % 1, text % 2)).graph
    assert graph.language == "Go"
    assert len(graph.edges) < 1000
