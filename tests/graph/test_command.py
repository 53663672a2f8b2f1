import json

import pytest
from click.testing import CliRunner

from logwright.commands.graph import graph


@pytest.fixture
def run(tree):
    tree.commit("a", {"计算.py": "x = 1\n"})
    tree.commit("b", {"计算.py": "x = 2\n"})
    tree.commit("c", {"计算.py": "x = 3\n", "logo.png": b"\0"})
    return lambda *arguments: CliRunner().invoke(graph, ["--repo", str(tree.path), *arguments])


def test_json_is_the_default(run, tree):
    def block(mark, text, old, new, partner):
        node = {"text": text, "kind": "field", "mark": mark, "old_lines": old, "new_lines": new}
        return {"mark": mark, "statements": [node], "edges": [], "symbol": "x", "partner": partner}

    assert json.loads(run("HEAD~").stdout) == {
        "base": tree.git("rev-parse", "HEAD~2"),
        "files": [
            {
                "role": "source",
                "path": "计算.py",
                "old_path": "计算.py",
                "status": "modified",
                "blocks": [block("delete", "x = 1", [[1, 1]], [], 1), block("add", "x = 2", [], [[1, 1]], 0)],
                "edges": [],
                "language": "Python",
                "fallback": None,
            }
        ],
    }


@pytest.mark.parametrize(("form", "start"), [("json", "{"), ("dot", "digraph"), ("svg", "<svg")])
def test_a_range_is_drawn_as_its_net_change(run, form, start):
    output = run("--format", form, "HEAD~2..HEAD").stdout
    assert output.startswith(start)
    assert [text in output for text in ("x = 1", "x = 2", "x = 3", "logo.png")] == [True, False, True, True]


def test_an_unknown_revision(run):
    assert str(run("nope..HEAD").exception) == "unknown revision 'nope'"
