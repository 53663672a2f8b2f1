import shlex
import subprocess

import pytest

from engine.analyst import Analyst
from engine.history.subject import parse_subject
from engine.report import Classification, CommitReport, Suggestion

PEOPLE = b"author J\xf6rg <j@example.com> 1000000000 +0530\ncommitter Mei <m@example.com> 1100000000 -0000\n"
SIGNATURE = b"gpgsig -----BEGIN PGP SIGNATURE-----\n \n abcd\n -----END PGP SIGNATURE-----\n"


class StandIn:
    """Names the first changed file."""

    def __init__(self, *_):
        pass

    def preferring(self, _preferences):
        return self

    def changes(self, _repository, changes, *, branch):
        for commit, change in changes:
            suggestion = Suggestion(f"Stock the shelf {change.files[0].path}", "", 1.0, "facts")
            yield CommitReport(commit.sha, commit.subject, True, suggestion, Classification({}, (), "chore"))


@pytest.fixture(autouse=True)
def _on_a_branch(tree, monkeypatch):
    monkeypatch.setattr("engine.analyst.Analyst", StandIn)
    monkeypatch.chdir(tree.path)
    tree.commit("Open the shop", {"shop": "open"})
    tree.git("switch", "-qc", "topic")


@pytest.fixture
def reword(run):
    return lambda answers="", *arguments: run(
        "reword", *(arguments or ["main..HEAD"]), typed="".join(f"{answer}\n" for answer in answers)
    )


def raw(tree, revision):
    return tree.repository.run("cat-file", "commit", revision)


def store(tree, name, message, headers=b""):
    """Commits exact bytes."""
    tree.stage({name: name})
    links = f"tree {tree.git('write-tree')}\nparent {tree.git('rev-parse', 'HEAD')}\n".encode()
    content = links + PEOPLE + headers + b"\n" + message
    sha = tree.repository.run("hash-object", "-wt", "commit", "--stdin", stdin=content).decode().strip()
    tree.git("update-ref", "HEAD", sha)
    return sha


def subjects(tree):
    return tree.git("log", "--reverse", "--topo-order", "--format=%s", "main..topic").split("\n")


def without_parents(content):
    return [line for line in content.split(b"\n") if not line.startswith(b"parent ")]


def test_only_the_chosen_subjects_change(tree, reword):
    first = store(tree, "a", b"Price the apples by weight\n")
    store(
        tree, "b", b"wip\n\npassword = hunter2hunter2\r\n# mine  \n\nSigned-off-by: J\xf6rg <j@example.com>\n"
    )
    store(tree, "c", b"\xef\xbb\xbfSell caf\xe9 cr\xe8me at the counter\r\n\n\n", b"change-id xyz\n")
    store(tree, "d", b"stuff")
    before = [raw(tree, f"HEAD~{back}") for back in (2, 1, 0)]
    outcome = reword("as")
    before[0] = before[0].replace(b"\nwip\n", b"\nStock the shelf b\n")
    after = [raw(tree, f"HEAD~{back}") for back in (2, 1, 0)]
    assert list(map(without_parents, after)) == list(map(without_parents, before))
    assert tree.git("rev-parse", "HEAD~3") == first
    assert "Reworded 1 of 2 on topic" in outcome.output


def test_the_index_and_work_tree_are_untouched_and_the_printed_command_undoes(tree, reword):
    old = tree.commit("wip", {"a": "1"})
    tree.stage({"a": "staged"})
    (tree.path / "a").write_text("unstaged")
    index = (tree.path / ".git/index").read_bytes()
    output = reword("a").output
    assert subjects(tree) == ["Stock the shelf a"]
    assert (tree.path / ".git/index").read_bytes() == index
    assert (tree.path / "a").read_text() == "unstaged"
    assert tree.git("for-each-ref", "--format=%(objectname)", "refs/logwright/backup/topic") == old
    tree.git(*shlex.split(output.splitlines()[-1])[1:])
    assert tree.git("rev-parse", "HEAD") == old


def test_the_real_analyst_follows_the_bases_configuration_and_stores_no_placeholder(
    tree, reword, monkeypatch
):
    monkeypatch.setattr("engine.analyst.Analyst", Analyst)
    tree.git("switch", "-q", "main")
    config = "messages: {convention: conventional}\nignore: {paths: notes}\n"
    tree.commit("Configure the shop", {".github/logwright.yml": config})
    tree.git("switch", "-qC", "topic")
    trailer = "Link: https://mei:hunter2hunter2@example.com/1"
    tree.commit(f"wip\n\n{trailer}", {"shop.py": "def sell(item):\n    wait(5)\n"})
    tree.commit("stuff", {"notes": "later"})
    reword("a", "--generator=facts", "main..")
    first, second = subjects(tree)
    assert (parse_subject(first).conventional_type is not None, second) == (True, "stuff")
    message = tree.git("log", "-1", "--format=%B", "HEAD~")
    assert message.endswith(trailer)
    assert message.count("Link:") == 1


def test_a_merge_keeps_both_parents(tree, reword):
    tree.commit("wip", {"a": "1"})
    tree.git("switch", "-q", "main")
    upstream = tree.commit("stuff", {"b": "1"})
    tree.git("switch", "-q", "topic")
    tree.git("merge", "--no-edit", "main")
    merge = raw(tree, "HEAD")
    reword("a")
    assert subjects(tree) == ["Stock the shelf a", "Merge branch 'main' into topic"]
    assert tree.git("rev-parse", "HEAD^2") == upstream
    assert without_parents(raw(tree, "HEAD")) == without_parents(merge)


def test_another_branch_of_a_bare_repository(tree, reword, tmp_path):
    tree.commit("wip", {"a": "1"})
    tree.git("switch", "-q", "main")
    tree.git("clone", "-q", "--bare", ".", tmp_path / "bare")
    assert not reword("a", "--repo", tmp_path / "bare", "main..topic").status
    assert tree.git("-C", tmp_path / "bare", "log", "-1", "--format=%s", "topic") == "Stock the shelf a"


def test_from_a_subfolder_with_an_empty_message(tree, reword, monkeypatch):
    tree.commit("Add a folder for the stock", {"stock/a": "1"})
    tree.commit("", {"b": "1"})
    monkeypatch.chdir(tree.path / "stock")
    assert "(empty)" in reword("a").output
    assert subjects(tree)[-1] == "Stock the shelf b"


def test_good_messages_and_empty_commits_raise_no_question(tree, reword):
    tree.commit("Price the apples by weight", {"a": "1"})
    tree.commit("wip")
    assert reword().output == "No message in main..HEAD is weak.\n"


@pytest.mark.parametrize(
    ("answers", "status"), [("ss", 0), ("aq", 130), ("a", 130), (["", "x", "A", "q"], 130)]
)
def test_skipping_quitting_and_the_end_of_input_change_nothing(tree, reword, answers, status):
    tree.commit("wip", {"a": "1"})
    tree.commit("stuff", {"b": "1"})
    refs = tree.git("for-each-ref")
    outcome = reword(answers)
    assert (outcome.status, tree.git("for-each-ref")) == (status, refs)
    assert "Nothing was changed" in outcome.output


def test_ctrl_c_changes_nothing(tree, reword, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    old = tree.commit("wip", {"a": "1"})
    monkeypatch.setattr("click.termui.visible_prompt_func", interrupt)
    assert (reword().status, tree.git("rev-parse", "HEAD")) == (130, old)


def test_editing_keeps_hash_lines_and_the_encoding(tree, reword):
    store(tree, "a", b"wip\n\n# Gr\xfc\xdfe\n", b"encoding ISO-8859-1\n")
    tree.git("config", "core.editor", "sed -i -e '1s/.*/\ufeffServe café/' -e 's/$/\r/'")
    reword("e")
    assert raw(tree, "HEAD").endswith(b"encoding ISO-8859-1\n\nServe caf\xe9\n\n# Gr\xfc\xdfe\n")


@pytest.mark.parametrize(
    ("editor", "reason"), [("false", "status 1"), (": >", "is empty"), ("echo 计算 >", "lacks 计")]
)
def test_a_failed_edit_returns_to_the_question(tree, reword, editor, reason):
    store(tree, "a", b"wip\n", b"encoding ISO-8859-1\n")
    tree.git("config", "core.editor", editor)
    assert reason in reword("ea").output
    assert subjects(tree) == ["Stock the shelf a"]


def test_a_commit_made_meanwhile_is_kept_and_the_answers_can_be_rescued(tree, reword):
    tree.commit("wip", {"a": "1"})
    tree.git("config", "core.editor", "git commit -q --allow-empty -m Meanwhile; :")
    outcome = reword("e")
    assert "topic has moved meanwhile" in outcome.error
    assert subjects(tree) == ["wip", "Meanwhile"]
    assert not tree.git("for-each-ref", "refs/logwright")
    tree.git(*shlex.split(outcome.error.partition("run: git")[2]))
    assert subjects(tree) == ["Stock the shelf a", "Meanwhile"]


def test_a_merge_begun_meanwhile_stops_the_update(tree, reword):
    tree.commit("wip", {"a": "1"})
    tree.git("config", "core.editor", "git rev-parse main > .git/MERGE_HEAD; :")
    assert "a merge is in progress" in reword("e").error
    assert subjects(tree) == ["wip"]


@pytest.mark.parametrize(
    ("script", "span", "cause"),
    [
        ("git notes add -m checked", "main..", "a note in refs/notes/commits"),
        ("git notes --ref=ci add -m passed HEAD~", "main..", "a note in refs/notes/ci"),
        ("git tag v1", "main..", "the tag v1"),
        ("git tag -am One v1", "main..", "the tag v1"),
        ("git replace --graft HEAD main", "main..", "a replacement"),
        ("git commit --allow-empty --fixup HEAD~", "main..", "--autosquash"),
        ("git switch --detach", "main..", "HEAD is detached"),
        ("", "main..HEAD~", "does not name one local branch"),
        ("git update-ref refs/remotes/origin/topic HEAD", "main..origin/topic", "one local branch"),
        ("", "main", "not a range"),
        ("", "nowhere..", "unknown revision 'nowhere'"),
        ("", "topic..main", "main has no commits"),
        ("git rebase -x false main", "main..", "a rebase is in progress"),
        ("git rebase -x false main", "main..topic", "a rebase is in progress on topic"),
        ("git switch -c top; git rebase --update-refs -x false main", "main..topic", "a rebase"),
        (
            "git switch main; git worktree add ../w topic; git -C ../w rebase -x false main",
            "..topic",
            "a rebase",
        ),
        ("git merge --no-commit $(git commit-tree -p main -m Side main^{tree})", "main..", "a merge is"),
        ("git revert --no-commit HEAD", "main..", "a revert is"),
        ("git bisect start HEAD main", "main..topic", "a bisection is"),
    ],
)
def test_refusals(tree, reword, script, span, cause):
    tree.commit("wip", {"a": "1"})
    tree.commit("Price the apples by weight", {"b": "1"})
    subprocess.run(script, shell=True, capture_output=True)
    refs = tree.git("for-each-ref")
    outcome = reword("a", span)
    assert outcome.status
    assert cause in outcome.error
    assert (outcome.error.count("\n"), outcome.output, tree.git("for-each-ref")) == (1, "", refs)


def test_a_signature_is_dropped_only_by_force_and_only_where_the_id_changes(tree, reword):
    early = store(tree, "a", b"Price the apples by weight\n", SIGNATURE)
    store(tree, "b", b"wip\n")
    late = store(tree, "c", b"Price the pears by weight\n", SIGNATURE)
    assert f"lose the signature of {late[:7]}" in reword("a").error
    expected = raw(tree, "HEAD").replace(SIGNATURE, b"")
    assert "will lose the signature" in reword("a", "--force", "main..").output
    assert without_parents(raw(tree, "HEAD")) == without_parents(expected)
    assert tree.git("rev-parse", "HEAD~2") == early


def test_a_merged_tag_is_lost_only_with_its_commit(tree, reword):
    weak = store(tree, "a", b"wip\n")
    outside, inside = (f"mergetag object {sha}\n type commit\n".encode() for sha in ("1" * 40, weak))
    store(tree, "b", b"Take in the first release\n", outside + inside)
    assert "signed tag" in reword("a").error
    reword("a", "--force", "main..")
    assert outside + b"\nTake in" in raw(tree, "HEAD")


def test_pushed_commits_and_mentioned_ids_get_a_caution(tree, reword):
    weak = tree.commit("wip", {"a": "1"})
    tree.git("update-ref", "refs/remotes/origin/topic", "HEAD")
    tree.git("revert", "--no-edit", "HEAD")
    output = reword("a").output
    assert "stay in origin/topic. Pushing will need --force-with-lease" in output
    assert f"still name {weak[:7]}" in output


def test_a_message_cannot_drive_the_terminal(tree, reword):
    store(tree, "a", b"wip\n\n\x1b]0;title\x07\n")
    assert "\x1b" not in reword("s").output


def test_too_many_weak_messages_are_refused(tree, reword, monkeypatch):
    monkeypatch.setattr("logwright.reword.session.MAX_COMMITS", 1)
    tree.commit("wip", {"a": "1"})
    tree.commit("wip", {"a": "2"})
    assert "at most 1" in reword().error
