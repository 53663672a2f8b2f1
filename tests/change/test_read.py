import pytest

from engine.change import read
from engine.change.git import Repository
from engine.change.model import Status
from engine.change.read import read_revision, read_staged
from engine.change.roles import Role
from engine.errors import GitError
from engine.graph.build import parse_file

TEN_LINES = "".join(f"value{number} = {number}\n" for number in range(10))


def last(tree):
    return read_revision(tree.repository, "HEAD").files


def summary(change):
    return [(file.path, file.old_text, file.new_text) for file in change.files]


def test_a_root_commit_adds_its_files(tree):
    tree.commit("a", {"a.py": "x\n"})
    change = read_revision(tree.repository, "HEAD")
    assert (summary(change), change.base, change.files[0].status) == (
        [("a.py", "", "x\n")],
        None,
        Status.ADDED,
    )


def test_an_empty_commit_has_no_files(tree):
    tree.commit("root")
    assert last(tree) == ()
    tree.commit("again")
    assert last(tree) == ()


def test_files_come_by_role_and_then_by_size(tree):
    tree.commit("a", {"README.md": TEN_LINES, "tests/a.py": TEN_LINES, "a.py": "x\n", "b.py": TEN_LINES})
    assert [file.path for file in last(tree)] == ["b.py", "a.py", "tests/a.py", "README.md"]


def test_renames_deletions_and_modes(tree):
    tree.commit("a", {"a.py": TEN_LINES, "b.py": TEN_LINES.upper(), "c.py": "gone\n", "run.sh": "go\n"})
    (tree.path / "run.sh").chmod(0o755)
    moved = {"lib/a.py": TEN_LINES, "d.py": TEN_LINES.upper() + "more\n"}
    tree.commit("b", {"a.py": None, "b.py": None, "c.py": None, **moved})
    files = {file.path: file for file in last(tree)}
    assert {path: (file.status, file.old_path, file.same_content) for path, file in files.items()} == {
        "lib/a.py": (Status.RENAMED, "a.py", True),
        "d.py": (Status.RENAMED, "b.py", False),
        "c.py": (Status.DELETED, "c.py", False),
        "run.sh": (Status.MODIFIED, "run.sh", True),
    }
    assert (files["d.py"].changed_lines, files["run.sh"].new_mode) == (1, "100755")


@pytest.fixture
def forked(tree):
    tree.commit("root", {"a.py": "1\n"})
    tree.git("checkout", "-q", "-b", "topic")
    tree.commit("try", {"a.py": "2\n", "scratch.py": "x\n"})
    tree.commit("settle", {"a.py": "3\n", "scratch.py": None})
    tree.git("checkout", "-q", "main")
    tree.commit("elsewhere", {"b.py": "b\n"})
    return tree


@pytest.mark.parametrize("revision", ["main..topic", "main...topic", "..topic"])
def test_a_range_is_its_own_net_change(forked, revision):
    assert summary(read_revision(forked.repository, revision)) == [("a.py", "1\n", "3\n")]


def test_a_merge_is_compared_with_its_first_parent(forked):
    forked.git("merge", "-q", "--no-edit", "topic")
    assert summary(read_revision(forked.repository, "HEAD")) == [("a.py", "1\n", "3\n")]


def test_the_staged_change_leaves_out_what_is_not_staged(tree):
    base = tree.commit("a", {"a.py": "1\n"})
    assert read_staged(tree.repository).files == ()
    tree.stage({"a.py": "2\n"})
    (tree.path / "a.py").write_text("3\n")
    (tree.path / "later.py").write_text("x\n")
    tree.git("add", "--intent-to-add", "later.py")
    change = read_staged(tree.repository)
    assert (summary(change), change.base) == ([("a.py", "1\n", "2\n")], base)


def test_the_staged_change_before_the_first_commit(tree):
    tree.stage({"a.py": "1\n"})
    assert summary(read_staged(tree.repository)) == [("a.py", "", "1\n")]


def test_a_conflict_is_refused(forked):
    forked.commit("clash", {"a.py": "4\n"})
    forked.git("read-tree", "-m", "main~2", "main", "topic")
    with pytest.raises(GitError, match=r"a\.py has an unresolved conflict"):
        read_staged(forked.repository)


@pytest.fixture
def marked(tree):
    tree.commit("a", {".gitattributes": "made.py linguist-generated\n", "a.py": "1\n", "sub/b.py": "1\n"})
    tree.commit("b", {"a.py": "2\n", "made.py": "x\n"})
    return tree


@pytest.mark.parametrize(
    "command", ["clone --bare .", "clone --shared .", "worktree add --detach", "clone --depth=2 file://{}"]
)
def test_every_kind_of_repository_reads_alike(marked, tmp_path, command):
    marked.git(*(word.format(marked.path) for word in command.split()), str(tmp_path / "other"))
    assert read_revision(Repository(tmp_path / "other"), "HEAD").files == last(marked)


def test_a_subfolder_sees_the_whole_change(marked):
    inside = Repository(marked.path / "sub")
    assert read_revision(inside, "HEAD").files == last(marked)
    marked.stage({"a.py": "3\n", "made.py": "y\n", "sub/b.py": "2\n"})
    assert read_staged(inside) == read_staged(marked.repository)


def test_the_edge_of_a_shallow_clone_is_not_a_root_commit(marked, tmp_path):
    marked.git("clone", "--depth=1", f"file://{marked.path}", str(tmp_path / "shallow"))
    with pytest.raises(GitError, match="git fetch --unshallow"):
        read_revision(Repository(tmp_path / "shallow"), "HEAD")


def test_a_bare_repository_has_no_staged_change(marked, tmp_path):
    marked.git("clone", "--bare", ".", str(tmp_path / "bare"))
    with pytest.raises(GitError, match="nothing is staged in a bare repository"):
        read_staged(Repository(tmp_path / "bare"))


def test_a_submodule_is_named_but_not_read(tree):
    tree.git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},library")
    assert [(file.path, file.unread) for file in read_staged(tree.repository).files] == [
        ("library", "submodule")
    ]


def test_a_link_is_not_followed_or_read_as_code(tree, tmp_path):
    (tmp_path / "outside").write_text("private\n")
    (tree.path / "link.py").symlink_to("../outside")
    tree.commit("a")
    (file,) = last(tree)
    assert (file.new_text, file.new_mode) == ("../outside", "120000")
    assert parse_file(file).graph.fallback == "symbolic link"


@pytest.mark.parametrize(
    "path",
    ["计算.py", "a b.py", "a\"b'.py", "a\nb/c\n.py", "a\r\nb.py", "-a.py", ":a.py", "*[a].py", "a\\b.py"],
)
def test_an_odd_path_reads_like_any_other(tree, path):
    tree.commit("a", {".gitattributes": "*.txt linguist-generated\n", path: "x = 1\n"})
    tree.commit("b", {path: "x = 2\n"})
    assert summary(read_revision(tree.repository, "HEAD")) == [(path, "x = 1\n", "x = 2\n")]


def graph_when_saved(tree, save):
    code = "class A {\n  // café\n\n  int b;\n  void f() {\n    x(%d);\n  }\n}\n"
    tree.commit("a", {"A.java": save(code % 1)})
    tree.commit("b", {"A.java": save(code % 2)})
    return parse_file(last(tree)[0]).graph


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: "\ufeff" + text,
        lambda text: text.encode("latin-1"),
    ],
    ids=["CRLF", "BOM", "Latin-1"],
)
def test_a_file_as_people_save_it_gives_the_clean_graph(tree, save):
    clean = graph_when_saved(tree, str)
    assert clean.language == "Java"
    assert graph_when_saved(tree, save) == clean


def test_binaries_are_known_by_content_or_suffix(tree):
    tree.commit("a", {"old.png": b"\x89PNG"})
    big = b"x" * (read.MAX_FILE_BYTES + 1)
    tree.commit("b", {"old.png": None, "new.png": b"\x89PNG", "data": b"a\0b", "all.tar.gz": big})
    assert {(file.path, file.role, file.unread, file.new_text) for file in last(tree)} == {
        ("new.png", Role.BINARY, None, ""),
        ("data", Role.BINARY, "binary", ""),
        ("all.tar.gz", Role.BINARY, "binary", ""),
    }


def test_a_file_past_the_limit_is_named(tree):
    tree.commit("a", {"big.py": "x" * (read.MAX_FILE_BYTES + 1), "a.py": "x\n"})
    assert [(file.path, file.unread) for file in last(tree)] == [("a.py", None), ("big.py", "too large")]


@pytest.mark.parametrize(
    ("limit", "value", "reason"),
    [("MAX_FILES_READ", 1, "too many files"), ("MAX_CHANGE_BYTES", 3, "too large")],
)
def test_limits_are_spent_on_source_first(tree, monkeypatch, limit, value, reason):
    monkeypatch.setattr(read, limit, value)
    tree.commit("a", {"README.md": "a\n", "z.py": "z\n"})
    assert [(file.path, file.unread) for file in last(tree)] == [("z.py", None), ("README.md", reason)]


def test_images_do_not_use_up_the_limit_on_files(tree, monkeypatch):
    monkeypatch.setattr(read, "MAX_FILES_READ", 1)
    tree.commit("a", {"a.png": "a", "z.py": "z\n"})
    assert [(file.path, file.unread) for file in last(tree)] == [("z.py", None), ("a.png", "binary")]


def test_linguist_attributes_overrule_guesses(tree):
    rules = """
        api/** linguist-generated
        api/own.py -linguist-generated
        vendor/** linguist-vendored=false
        guide/** linguist-documentation
        *.lock linguist-generated=true
    """
    expected = {
        "api/a.py": Role.GENERATED,
        "api/own.py": Role.SOURCE,
        "vendor/a.py": Role.SOURCE,
        "guide/a.py": Role.DOCS,
        "uv.lock": Role.LOCK,
        "lib/copy.js": Role.VENDORED,
    }
    tree.commit("rules", {".gitattributes": rules, "lib/.gitattributes": "*.js linguist-vendored\r\n"})
    tree.stage({path: path for path in expected})
    assert {file.path: file.role for file in read_staged(tree.repository).files} == expected
    sha = tree.commit("files")
    tree.commit("no rules", {".gitattributes": None})
    assert {file.path: file.role for file in read_revision(tree.repository, sha).files} == expected


def test_compiled_requirements_are_read(tree):
    tree.commit("a", {"requirements.txt": "# This file is autogenerated by pip-compile\nflask==3.0\n"})
    assert [(file.role, file.unread) for file in last(tree)] == [(Role.LOCK, None)]
