import json
import subprocess
import sys

import pytest

from logwright.cli import cli, main

CONFIG = "messages: {convention: conventional}\nignore: {paths: notes/}\n"
OLD, NEW = "def sell(item):\n    wait(5)\n", "def sell(item):\n    wait(30)\n"


@pytest.fixture
def run(monkeypatch, capsys):
    def invoke(*arguments):
        monkeypatch.setattr(sys, "argv", ["logwright", *map(str, arguments)])
        try:
            main()
        except SystemExit as stop:
            return stop.code, *capsys.readouterr()
        return 0, *capsys.readouterr()

    return invoke


@pytest.fixture
def shop(tree, monkeypatch):
    monkeypatch.chdir(tree.path)
    return [
        tree.commit("Open the shop", {"shop.py": ""}),
        tree.commit("Sell items", {"shop.py": OLD}),
        tree.commit("wip", {"shop.py": NEW}),
    ]


@pytest.mark.parametrize("command", list(cli.commands))
def test_every_command_has_help(run, command):
    assert run(command, "--help")[1].startswith(f"Usage: logwright {command}")


def test_help_loads_no_heavy_library():
    script = "import sys, logwright.cli; print({'torch', 'celery', 'tree_sitter'} & set(sys.modules))"
    assert (
        subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
        == "set()\n"
    )


@pytest.mark.parametrize("generator", ["auto", "c4mg"])
def test_suggest_prints_one_object_a_commit_in_input_order(run, shop, generator):
    rows = [
        json.loads(line)
        for line in run("suggest", "--json", "--generator", generator, "HEAD~2..", shop[0])[1].splitlines()
    ]
    assert [row["sha"] for row in rows] == [shop[1], shop[2], shop[0]]
    assert [row["weak"] for row in rows] == [False, True, False]
    assert {"subject", "body", "confidence", "generator", "conventional_type", "types", "labels"} < rows[
        0
    ].keys()
    assert all(row["subject"] and generator in ("auto", row["generator"]) for row in rows)


def test_suggest_reads_the_index_not_the_work_tree(run, tree, shop):
    tree.stage({"shop.py": OLD})
    (tree.path / "shop.py").write_text("unstaged")
    assert "    Change 30 to 5 in sell" in run("suggest")[1]


def test_classify_reads_messages_as_people_save_them(run, tmp_path):
    lines = '{"message": "Fix crash when the cart is empty"}\r\n\r\n{"message": "feat: gift cards"}'
    (tmp_path / "in.jsonl").write_text(lines, encoding="utf-8-sig")
    rows = map(json.loads, run("classify", "--jsonl", tmp_path / "in.jsonl")[1].splitlines())
    assert [row["labels"] for row in rows] == [["corrective"], ["adaptive"]]


def test_preview_digest_and_evaluate(run, shop):
    assert "Change 5 to 30 in sell" in run("preview", "HEAD~2..HEAD")[1]
    assert json.loads(run("digest", "--json", "HEAD")[1])["facts"][0]["line"] == 2
    table = run("evaluate", "HEAD~2..HEAD")[1].splitlines()
    assert table[0].startswith("2 commits")
    assert [line.split()[0] for line in table[1:4]] == ["auto", "facts", "c4mg"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["suggest"], "nothing is staged"),
        (["suggest", "nowhere"], "nowhere"),
        (["suggest", "--repo", "..", "HEAD"], "not a git repository"),
        (["preview", "HEAD"], "not a range"),
        (["preview", "HEAD..HEAD~1"], "no commits"),
        (["classify", "--jsonl", "shop.py"], "line 1 is not JSON"),
        (["mine", ".", "--out", "x", "--language", "cobol"], "cobol is not one of"),
    ],
)
def test_a_mistake_gets_one_line_and_a_status(run, shop, arguments, cause):
    status, output, error = run(*arguments)
    assert status
    assert not output
    assert cause in error
    assert error.count("\n") == 1


def test_suggest_follows_the_repositorys_configuration(run, tree, shop):
    tree.commit("Configure", {".github/logwright.yml": CONFIG})
    tree.stage({"shop.py": OLD, "notes/plan.py": "def plan():\n    pass\n"})
    assert json.loads(run("suggest", "--json")[1])["subject"].endswith(": change 30 to 5 in sell")
