import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.history.conventions import Conventions, Form, learn_conventions
from engine.history.log import History, PastCommit
from engine.history.restyle import restyle


def learn(*commits):
    """Each is a subject, or a subject and its paths. Newest first."""
    pairs = [(commit, "io/a.py") if isinstance(commit, str) else commit for commit in commits]
    return learn_conventions(History(tuple(PastCommit(subject, tuple(paths)) for subject, *paths in pairs)))


def dress(conventions, subject="Add a check", paths=("io/a.py",), hints=(), kind="fix"):
    return restyle(subject, conventions, conventional_type=kind, paths=paths, hints=hints)


@pytest.mark.parametrize(
    ("earlier", "expected"),
    [
        ("Remove the cache", "Add a check"),
        ("removed the cache.", "added a check."),
        ("Removes the cache", "Adds a check"),
        ("feat: remove the cache", "fix: add a check"),
        ("feat(io): Remove the cache.", "fix(io): add a check"),
        ("feat: ✨ remove the cache", "fix: 🐛 add a check"),
        ("io: remove the cache", "io: add a check"),
        ("[IO] Remove the cache", "[IO] Add a check"),
        ("🔥 Remove the cache", "🐛 Add a check"),
        (":fire: Remove the cache", ":bug: Add a check"),
        ("ABC-1: Remove the cache", "ABC-123: Add a check"),
        ("[ABC-1] Remove the cache (#4)", "[ABC-123] Add a check"),
        ("ABC-1 - Remove the cache", "ABC-123 - Add a check"),
        ("Remove the cache (ABC-1)", "Add a check (ABC-123)"),
        ("feat(ABC-1): remove the cache", "fix(ABC-123): add a check"),
        ("feat: ABC-1 remove the cache", "fix: add a check (ABC-123)"),
    ],
)
def test_a_style_is_followed(earlier, expected):
    assert dress(learn(*[earlier] * 5), hints=["feature/ABC-123-x"]) == expected


@pytest.mark.parametrize("earlier", ["ABC-1: Drop it", "feat(ABC-1): drop it", "feat(#12): drop it"])
@pytest.mark.parametrize("hints", [[], ["fix/UTF-8"], ["Support GPT-4 names"], ["issue-12"]])
def test_no_key_or_number_is_invented(earlier, hints):
    assert not re.search(r"\d", dress(learn(*[earlier] * 5), hints=hints))


def test_the_repositorys_own_project_is_preferred():
    conventions = learn(*["ABC-1: Drop it"] * 5)
    assert dress(conventions, hints=["XY-9-try", "Part of ABC-7, at last"]) == "ABC-7: Add a check"


def test_too_little_history_gives_the_defaults():
    assert learn() == learn("feat: drop it") == Conventions()


def test_recent_commits_count_most():
    assert learn(*["feat: drop it"] * 40, *["Drop it"] * 150).form is Form.CONVENTIONAL


def test_docs_is_a_component_among_components():
    assert learn(*["docs: drop it"] * 6, *["io: drop it"] * 3).form is Form.COMPONENT


@pytest.mark.parametrize(("words", "limit"), [(3, 50), (12, 72), (40, 100)])
def test_length(words, limit):
    assert learn(*["Drop" + " word" * words] * 20).max_length == limit


@pytest.mark.parametrize(
    ("path", "prefix"), [("src/ui/b.py", "fix(web)"), ("src/db/new.py", "fix(db)"), ("other.py", "fix")]
)
def test_the_scope_follows_the_paths(path, prefix):
    conventions = learn(*[("feat(web): drop it", "src/ui/a.py"), ("feat(db): drop it", "src/db/a.py")] * 3)
    assert dress(conventions, paths=[path]) == f"{prefix}: add a check"


def test_a_new_folder_names_a_new_component():
    conventions = learn(*[(f"net/{name}: drop it", f"net/{name}/a.go") for name in ("tcp", "udp", "dns")])
    assert dress(conventions, paths=["net/quic/a.go"]) == "net/quic: add a check"
    assert dress(conventions, paths=["@team `x`/a.go"]) == "add a check"


def test_a_name_keeps_its_capitals():
    assert dress(learn(*["drop it"] * 3), "HashMap is gone") == "HashMap is gone"
    assert dress(Conventions(Form.CONVENTIONAL), "HashMap is gone") == "fix: `HashMap` is gone"


@given(
    st.lists(st.sampled_from(["Add", "API", "x.", "{key}", "🙂", "Élan", "w" * 60]), min_size=1, max_size=40),
    st.sampled_from(["fix", "feat", "unknown"]),
)
def test_a_conventional_subject_keeps_commitlints_rules(words, kind):
    subject = dress(learn(*["feat(io): Drop it. (AB-1)"] * 3), " ".join(words), hints=["AB-2"], kind=kind)
    description = re.fullmatch(r"(?:fix|feat|chore)(?:\(io\))?: (\S.*) \(AB-2\)", subject)[1]
    assert not description[0].isupper()
    assert len(subject.encode("utf-16-le")) <= 200
