"""Real git runs the installed script. Where the suggestion does not matter, a stand-in makes it."""

import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from engine.errors import LogwrightError
from logwright.hook.suggestion import run_within

OLD, NEW = "def sell(item):\n    wait(5)\n", "def sell(item):\n    wait(30)\n"
STAND_IN = """
import logwright.hook.suggestion as module, logwright.cli
module.staged_message = lambda *_: 'Sell pears\\n\\n- Add pears'
logwright.cli.main()
""".strip().replace("\n", ";")
SUGGESTED = "Sell pears\n\n- Add pears"


@pytest.fixture(autouse=True)
def _with_a_staged_change(tree, monkeypatch):
    monkeypatch.chdir(tree.path)
    monkeypatch.setenv("GIT_EDITOR", "true")
    tree.commit("Open the shop", {"shop.py": OLD})
    tree.stage({"shop.py": NEW})


@pytest.fixture
def script(tree):
    return tree.path / ".git/hooks/prepare-commit-msg"


@pytest.fixture
def stand_in(run, monkeypatch):
    monkeypatch.setattr(
        "logwright.hook.script.own_command", lambda *rest: [sys.executable, "-c", STAND_IN, *rest]
    )
    return lambda: run("hook", "install")


def commit(tree, *arguments):
    tree.git("commit", "--allow-empty-message", *arguments)
    return tree.git("log", "-1", "--format=%B")


@pytest.mark.parametrize(
    ("mark", "arguments", "expected"),
    [
        ("#", [], SUGGESTED),
        (";", ["-vs"], f"{SUGGESTED}\n\nSigned-off-by: Test <test@example.com>"),
        ("auto", ["-v"], SUGGESTED),
        ("-", [], "Sell pears\n\n - Add pears"),
        ("#", ["--cleanup=scissors"], SUGGESTED),
    ],
)
def test_an_empty_message_is_filled(tree, stand_in, mark, arguments, expected):
    stand_in()
    tree.git("config", "core.commentChar", mark)
    assert commit(tree, *arguments) == expected


@pytest.mark.parametrize(
    ("template", "mark", "expected"),
    [
        ("\ufeff# Say why.\r\n\r\n", "#", SUGGESTED),
        ("feat: \n# Say why.\n", "#", "feat: !"),
        ("\n\nWhy:\n", "#", "!\n\nWhy:"),
        ("#12 \n", "auto", "#12 !"),
    ],
)
def test_a_template_is_filled_only_if_it_is_all_comments(
    tree, stand_in, monkeypatch, template, mark, expected
):
    stand_in()
    monkeypatch.setenv("GIT_EDITOR", "sed -i '1{/^Sell/!s/$/!/}'")
    (tree.path / "template").write_bytes(template.encode())
    tree.git("config", "core.commentChar", mark)
    assert commit(tree, "--template=template") == expected


def test_given_messages_amends_merges_and_squashes_are_left_alone(tree, stand_in):
    stand_in()
    tree.git("switch", "-qc", "topic")
    assert commit(tree, "-m", "") == ""
    assert commit(tree, "--amend") == ""
    tree.git("switch", "-qc", "squashed", "main")
    tree.git("merge", "--squash", "topic")
    assert commit(tree).startswith("Squashed commit")
    tree.git("switch", "-q", "main")
    tree.git("merge", "--no-ff", "--no-commit", "topic")
    assert commit(tree) == "Merge branch 'topic'"


def test_the_real_hook_reads_the_index_of_this_commit_and_imports_nothing_local(
    tree, run, tmp_path, monkeypatch
):
    run("hook", "install", "--generator=facts", "--timeout=600")
    linked = tmp_path / "linked tree"
    tree.git("worktree", "add", "-qb", "side", linked)
    for name in ("logwright", "engine", "click", "json", "sitecustomize"):
        (linked / f"{name}.py").write_text("import os; os._exit(9)")
    monkeypatch.setenv("PYTHONPATH", ".")
    tree.path = linked
    (linked / "staged.txt").write_text("later")
    tree.git("add", "staged.txt")
    (linked / "shop.py").write_text(NEW)
    subject = commit(tree, "shop.py")
    assert "30" in subject
    assert "staged" not in subject
    tree.git("rm", "-q", "--cached", "staged.txt")
    (linked / "shop.py").write_text(NEW.replace("30", "45"))
    assert "45" in commit(tree, "-a")


def test_a_missing_installation_does_not_fail_the_commit(tree, run, monkeypatch):
    monkeypatch.setattr(sys, "executable", "/gone/python")
    run("hook", "install")
    done = subprocess.run(
        ["git", "commit", "--allow-empty-message"], capture_output=True, text=True, check=True
    )
    assert done.stderr.startswith("logwright: cannot start")
    assert done.stderr.count("\n") == 1


@pytest.mark.parametrize(
    ("code", "reason"),
    [
        ("import time; time.sleep(600)", "took over 1 seconds"),
        ("raise MemoryError", "MemoryError"),
        ("import os; os.kill(os.getpid(), 9)", "status -9"),
        ("print('nonsense')", "no suggestion"),
        ("""print('{"subject": "Use MASKED_SECRET_1", "body": ""}')""", "cannot be described safely"),
    ],
)
def test_any_failure_leaves_the_draft_and_succeeds(run, tmp_path, monkeypatch, code, reason):
    monkeypatch.setattr(
        "logwright.hook.suggestion.own_command", lambda *_: [sys.executable, "-S", "-c", code]
    )
    (tmp_path / "draft").write_text("\n# Help\n")
    outcome = run("hook", "run", f"--timeout={1 if 'sleep' in code else 600}", tmp_path / "draft")
    assert (outcome.status, (tmp_path / "draft").read_text()) == (0, "\n# Help\n")
    assert reason in outcome.output


def test_the_time_limit_holds_when_a_grandchild_keeps_the_pipes():
    with pytest.raises(LogwrightError, match="took over"):
        run_within(["sh", "-c", "sleep 600 &"], 0.1)


def test_installing_twice_then_uninstalling(run, script):
    assert not run("hook", "install").status
    assert not run("hook", "install", "--timeout=3").status
    assert "--timeout=3" in script.read_text()
    assert run("hook", "uninstall").output.startswith("Removed")
    assert not script.exists()
    assert run("hook", "uninstall").output.startswith("There is no hook")


@pytest.mark.parametrize("edited", [False, True])
def test_another_hook_or_an_edited_one_is_left_alone(run, script, edited):
    if edited:
        run("hook", "install")
    text = script.read_text().replace("esac\n", "esac\nmine\n") if edited else "#!/bin/sh\nmine\n"
    script.write_text(text)
    assert 'logwright hook run "$@" || true' in run("hook", "install").error
    assert run("hook", "uninstall").status
    assert script.read_text() == text


def test_a_dangling_link_is_another_hook(run, script, tmp_path):
    script.symlink_to(tmp_path / "elsewhere")
    assert run("hook", "install").status
    assert not (tmp_path / "elsewhere").exists()


def test_a_relative_hooks_path_starts_at_the_top_of_the_work_tree(tree, stand_in, script, monkeypatch):
    tree.git("config", "core.hooksPath", "my hooks")
    (tree.path / "below").mkdir()
    monkeypatch.chdir(tree.path / "below")
    stand_in()
    assert not script.exists()
    assert commit(tree) == SUGGESTED


def test_a_global_hooks_path_is_used_with_a_caution(run, tmp_path, monkeypatch):
    (tmp_path / "config").write_text("[core]\nhooksPath = ~/hooks\n")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "config"))
    monkeypatch.setenv("HOME", str(tmp_path))
    assert "other repositories" in run("hook", "install").output
    assert os.access(tmp_path / "hooks/prepare-commit-msg", os.X_OK)


@pytest.mark.parametrize("value", [os.devnull, ""])
def test_hooks_that_are_turned_off(tree, run, value):
    tree.git("config", "core.hooksPath", value)
    assert "hooks are turned off" in run("hook", "install").error


@pytest.mark.parametrize(
    ("installed", "source", "expected"),
    [(True, "", f"{SUGGESTED}\n\n"), (True, "commit", ""), (False, "", "")],
)
def test_the_pre_commit_definition(tmp_path, installed, source, expected):
    [definition] = yaml.safe_load((Path(__file__).parents[2] / ".pre-commit-hooks.yaml").read_bytes())
    program = shlex.join([sys.executable, "-c", STAND_IN]) if installed else "/gone/python"
    (tmp_path / "logwright").write_text(f'#!/bin/sh\n{program} "$@"\n')
    (tmp_path / "logwright").chmod(0o755)
    (tmp_path / "draft").touch()
    given = {"PATH": f"{tmp_path}:{os.environ['PATH']}", "PRE_COMMIT_COMMIT_MSG_SOURCE": source}
    subprocess.run(
        [*shlex.split(definition["entry"]), tmp_path / "draft"], env=os.environ | given, check=True
    )
    assert (tmp_path / "draft").read_text() == expected
