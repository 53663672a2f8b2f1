import pytest

from engine.change.git import Repository
from engine.errors import GitError


def subjects(tree, revision):
    return [commit.subject for commit in tree.repository.commits(revision)]


def test_a_revision_names_one_commit_and_a_range_is_oldest_first(tree):
    for subject in "abcd":
        tree.commit(subject)
    tree.git("tag", "-a", "v1", "-m", "A tag", "HEAD~")
    assert subjects(tree, "HEAD") == ["d"]
    assert subjects(tree, "v1") == ["c"]
    assert subjects(tree, "HEAD~3..HEAD") == ["b", "c", "d"]
    assert subjects(tree, "HEAD..HEAD") == []


def test_a_commit_keeps_its_whole_message_and_parents(tree):
    first = tree.commit("")
    tree.commit("修复解析\n\nA body.")
    commit = tree.repository.commit("HEAD")
    assert (commit.subject, commit.message, commit.parents) == ("修复解析", "修复解析\n\nA body.", (first,))
    assert tree.repository.commit(first).subject == ""


def test_a_branch_and_a_file_may_share_a_name(tree):
    tree.commit("a", {"main": "text"})
    assert subjects(tree, "main") == ["a"]


@pytest.mark.parametrize(
    "revision",
    ["nope", "a.py", "", "1" * 40, "HEAD~9", "nope..HEAD", "1" * 40 + "..HEAD", "-1", "--all", "--output=x"],
)
def test_an_unknown_revision_is_named_in_a_short_message(tree, revision):
    tree.commit("a", {"a.py": "x"})
    with pytest.raises(GitError) as caught:
        tree.repository.commits(revision)
    assert str(caught.value) == f"unknown revision {revision!r}"
    assert not (tree.path / "x").exists()


def test_a_branch_may_start_with_a_dash(tree):
    tree.git("update-ref", "refs/heads/-odd", tree.commit("a"))
    assert subjects(tree, "-odd") == ["a"]


def test_a_file_is_not_a_commit(tree):
    tree.commit("a", {"a.py": "x"})
    with pytest.raises(GitError, match="is not a commit"):
        tree.repository.commits("HEAD:a.py")


def test_a_new_repository_has_no_commits(tree):
    assert tree.repository.head() is None
    with pytest.raises(GitError, match="no commits yet"):
        tree.repository.commits("HEAD")


def test_a_folder_is_not_a_repository(tmp_path):
    outside = Repository(tmp_path, {"GIT_CEILING_DIRECTORIES": str(tmp_path.parent)})
    with pytest.raises(GitError, match=r"is not a git repository$"):
        outside.commits("HEAD")


def test_unrelated_histories_have_no_merge_base(tree):
    tree.commit("a")
    tree.git("checkout", "-q", "--orphan", "other")
    tree.commit("b")
    with pytest.raises(GitError, match="main and other have no commit in common"):
        tree.repository.merge_base("main", "other")
