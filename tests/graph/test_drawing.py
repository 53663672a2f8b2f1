import re
import shutil
import subprocess
from pathlib import Path
from random import Random
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.change.model import FileChange
from engine.graph.build import parse_file
from engine.graph.draw import sketch
from engine.graph.draw_dot import to_dot
from engine.graph.draw_lanes import wire
from engine.graph.draw_svg import MAX_FILE_ROWS, MAX_FILES, to_svg
from engine.graph.model import Edge, Mark
from tests.graph import example
from tests.graph.programs import DIALECTS, versions
from tests.graph.support import changed_file

AWKWARD = 'x("</text><script>&amp; ]]> \\" \\N \x1b[0m \ufffe 计算")'


def texts(svg):
    return [each.text for each in ElementTree.fromstring(svg).iter("{http://www.w3.org/2000/svg}text")]


def added(path, text):
    return parse_file(FileChange(None, path, "", text))


def test_the_drawing_in_the_manual_is_current():
    stored = Path(__file__).parents[2] / "docs" / "graph.svg"
    assert stored.read_text(encoding="utf-8").strip() == example.drawing()


def test_a_drawing_has_a_title_signs_labels_and_folded_context():
    shown = texts(example.drawing())
    assert {"src/main/java/shop/Cart.java", "modified · Java", "+true", "+call", "false"} <= set(shown)
    assert shown[shown.index("break;") - 1] == "\N{MINUS SIGN}"
    assert shown[shown.index("continue;") - 1] == "+"
    assert "⋯ 4 unchanged statements in discounted" in shown
    assert "price -= price / 10;" not in shown


def test_text_stays_text_in_svg():
    shown = texts(to_svg([added("<a>&\n.py", AWKWARD)]))
    assert "<a>&\ufffd.py" in shown
    assert re.sub("[\x1b\ufffe]", "\ufffd", AWKWARD) in shown


def test_the_changed_end_of_a_long_statement_is_shown():
    start = "call(" + "argument, " * 100
    shown = " ".join(texts(to_svg([parse_file(changed_file("a.py", f"-{start}old)\n+{start}new)"))])))
    assert "old)" in shown
    assert "new)" in shown


def test_a_large_change_says_what_was_left_out():
    code = "".join(f"step{number}()\n" for number in range(500))
    assert f"⋯ {500 - MAX_FILE_ROWS} statements not drawn (+{500 - MAX_FILE_ROWS})" in texts(
        to_svg([added("a.py", code)])
    )
    shown = texts(to_svg([added(f"f{number}.py", "x()") for number in range(MAX_FILES + 2)]))
    assert shown[-2:] == ["2 more files not drawn", f"f{MAX_FILES}.py, f{MAX_FILES + 1}.py"]


def test_files_without_a_graph_say_why():
    files = [FileChange("a.png", "b.png", same_content=True), FileChange("a.py", "a.py", "x\n", "x\n\n")]
    assert texts(to_svg([parse_file(file) for file in files]))[-4:] == [
        "a.png → b.png",
        "renamed · same content",
        "a.py",
        "modified · Python · no statement changed",
    ]
    assert texts(to_svg([]))[-1] == "No files changed"


@settings(max_examples=40)
@given(st.sampled_from(DIALECTS), st.integers(0, 2**32), st.sampled_from([1, 5, 50]), st.booleans())
def test_every_changed_statement_is_drawn_or_counted(dialect, seed, limit, by_lines):
    path = "a.txt" if by_lines else dialect.path
    parsed = parse_file(FileChange(path, path, *versions(dialect, Random(seed))))
    rows = [row for box in sketch(parsed.file, parsed.graph, limit).boxes for row in box.rows]
    drawn = sum(row.mark is Mark.ADD for row in rows if row.text)
    counted = sum(int(found) for row in rows for found in re.findall(r"\(\+(\d+)", row.note))
    nodes = [node for block in parsed.graph.blocks for node in block.statements]
    assert drawn + counted == sum(node.mark is Mark.ADD for node in nodes)
    assert texts(to_svg([parsed]))


@given(st.sets(st.tuples(st.integers(0, 9), st.integers(0, 9))))
def test_routes_in_one_lane_never_touch(pairs):
    wiring = wire(Edge(*pair) for pair in pairs)
    used = [
        (route.lane, item)
        for route in wiring.routes
        for item in range(min(route.source, *route.targets), max(route.source, *route.targets) + 1)
    ]
    assert len(used) == len(set(used))
    routed = {(route.source, target) for route in wiring.routes for target in route.targets}
    assert routed | {(edge.source, edge.target) for edge in wiring.steps.values()} == pairs


@pytest.mark.skipif(not shutil.which("dot"), reason="needs Graphviz")
def test_graphviz_reads_the_dot_and_text_stays_text():
    graphs = [parse_file(changed_file("Cart.java", example.DIFF)).graph, added('a"\\.py', AWKWARD).graph]
    done = subprocess.run(["dot", "-Tsvg"], input=to_dot(graphs).encode(), capture_output=True, check=True)
    assert done.stderr == b""
    shown = texts(done.stdout)
    assert {'a"\\.py', "+ 13: continue;", "continue", "call"} <= set(shown)
    assert "+ 1: " + re.sub("[\x1b\ufffe]", "\ufffd", AWKWARD) in shown
