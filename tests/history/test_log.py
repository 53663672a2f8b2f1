import pytest

from engine.change.git import Repository
from engine.change.model import Change, FileChange
from engine.errors import GitError
from engine.history.log import MAX_PATHS, History, HistoryReader, PastCommit
from engine.history.related import related_subjects


def test_only_the_base_and_its_ancestors_are_read(tree):
    odd = ':计算 "a"\n.py'
    tree.commit("Add a", {odd: "1"})
    base = tree.commit("Add nothing")
    later = tree.commit("Add b", {"b": "1"})
    reader = HistoryReader(tree.repository)
    assert len(reader.at(later).commits) == 3
    assert reader.at(base).commits == (PastCommit("Add nothing"), PastCommit("Add a", (odd,)))
    assert reader.at(None) == History()


def test_bots_and_gits_own_messages_are_left_out(tree):
    tree.commit("Add a")
    tree.git("commit", "--allow-empty", "-m", "Bump a", "--author", "updater[bot] <1@example.com>")
    tree.git("commit", "--allow-empty", "-m", "Add b", "--author", "Abbot <abbot@example.com>")
    head = tree.commit("fixup! Add a")
    assert [c.subject for c in HistoryReader(tree.repository).at(head).commits] == ["Add b", "Add a"]


def test_a_used_reader_answers_like_a_new_one(tree):
    shas = [tree.commit(f"Add {number}") for number in range(13)]
    reader = HistoryReader(tree.repository, limit=2)
    for number, sha in enumerate(shas[1:], 1):
        assert reader.at(sha).commits == (PastCommit(f"Add {number}"), PastCommit(f"Add {number - 1}"))


def test_a_sweep_keeps_no_paths(tree):
    head = tree.commit("Format all", {f"f{number}": "1" for number in range(MAX_PATHS + 1)})
    assert HistoryReader(tree.repository).at(head).commits == (PastCommit("Format all"),)


def test_no_blob_is_needed(tree, tmp_path):
    tree.commit("Add a", {"a": "1\n" * 9})
    head = tree.commit("Rename a", {"a": None, "b": "1\n" * 10})
    tree.git("config", "uploadpack.allowFilter", "true")
    tree.git("clone", "--bare", "--filter=blob:none", tree.path.as_uri(), str(tmp_path / "clone"))
    tree.path.rename(tmp_path / "gone")
    assert HistoryReader(Repository(tmp_path / "clone")).at(head).commits[0].paths == ("a", "b")


def test_an_unknown_base_is_an_error(tree):
    with pytest.raises(GitError):
        HistoryReader(tree.repository).at("1" * 40)


CHANGE = Change((FileChange("net/pool.py", "net/pool.py", "", "retryTimeout = 3\n"),))
HISTORY = History(
    (
        PastCommit("Redraw the logo", ("art/logo.svg",)),
        PastCommit("wip", ("net/pool.py",)),
        PastCommit("Close idle sockets", ("net/pool.py",)),
        PastCommit("Close idle sockets (#7)", ("net/pool.py",)),
        PastCommit("Document the retry timeout", ("README",)),
        PastCommit("fix(net): raise the retry timeout", ("net/pool.py",)),
    )
)


def test_related_subjects_share_paths_or_identifiers():
    best, *others = related_subjects(HISTORY, CHANGE, limit=9)
    assert best == "raise the retry timeout"
    assert sorted(others) == ["Close idle sockets", "Document the retry timeout"]
    assert related_subjects(HISTORY, CHANGE, limit=1) == [best]


def test_nothing_is_related_to_nothing():
    assert related_subjects(History(), CHANGE) == related_subjects(HISTORY, Change(())) == []
