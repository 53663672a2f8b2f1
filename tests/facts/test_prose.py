import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.change.model import FileChange
from engine.change.roles import Role
from engine.facts.prose import prose_facts

GUIDE = "# Kiwi\n\nA fruit.\n\n## Installation\n\nPlant the seed.\n\n## Usage\n\nSee [this](http://a.test).\n"
STYLES = {
    "a.md": "## {}\n\n{}\n\n",
    "b.md": "{}\n-----\n\n{}\n\n",
    "a.rst": ".. _label:\n\n{}\n============\n\n{}\n\n",
    "b.rst": "************\n {}\n************\n\n{}\n\n",
    "a.adoc": "[[label]]\n== {}\n\n{}\n\n",
}


def facts(old, new, path="README.md"):
    return prose_facts(FileChange(path, path, old, new, Role.DOCS))


def actions(old, new, path="README.md"):
    return [fact.action for fact in facts(old, new, path)]


@pytest.mark.parametrize("path", STYLES)
def test_sections_in_each_style(path):
    section = STYLES[path].format
    one, two = section("Setup", "Plant the seed."), section("Usage", "Eat it.")
    assert actions(one, one + two, path) == [f"Add Usage section to {path}"]
    assert actions(one + two, two, path) == [f"Remove Setup section from {path}"]
    assert actions(one + two, one + section("Eating", "Eat it."), path) == [
        f"Rename Usage section to Eating in {path}"
    ]
    assert actions(one + two, one + section("Usage", "Peel it."), path) == [f"Update Usage section in {path}"]
    assert actions(one + two, two + one, path) == []


@pytest.mark.parametrize(
    ("new", "kind", "action", "line"),
    [
        (GUIDE.replace("seed", "vine"), "section_edited", "Update Installation section in README.md", 7),
        (GUIDE.replace("a.test", "b.test"), "link_changed", "Update link in Usage section of README.md", 11),
        (GUIDE + "## `Care`\n### Water\nOften.\n", "section_added", "Add Care section to README.md", 12),
        (GUIDE + "```\n# A comment\n```\n", "section_edited", "Update Usage section in README.md", 12),
        (GUIDE + "\n[seed]: http://b.test\n", "link_changed", "Update links in README.md", 13),
        (GUIDE + "## MASKED_SECRET_1\n", "section_added", "Add a section to README.md", 12),
    ],
)
def test_markdown_edits(new, kind, action, line):
    assert [(fact.kind, fact.action, fact.line) for fact in facts(GUIDE, new)] == [(kind, action, line)]


def test_a_changelog_repeats_its_titles():
    old = "# Log\n## 1.0\n### Fixed\n- a\n## 0.9\n### Fixed\n- b\n"
    released = old.replace("## 1.0", "## 1.1\n### Fixed\n- c\n## 1.0")
    assert actions(old, released) == ["Add 1.1 section to README.md"]
    assert actions(old, old.replace("- b", "- d")) == ["Update Fixed section of 0.9 in README.md"]


def test_a_replaced_section_is_not_renamed():
    new = GUIDE.replace("Installation\n\nPlant the seed.", "History\n\nIt came by ship.")
    assert set(actions(GUIDE, new)) == {
        "Add History section to README.md",
        "Remove Installation section from README.md",
    }


def test_text_outside_sections_is_told_only_beside_other_facts():
    new = GUIDE.replace("A fruit", "A bird")
    assert actions(GUIDE, new) == []
    assert actions(GUIDE, new.replace("seed", "egg"))[0] == "Update text in README.md"


def test_rewrapping_front_matter_and_listings_make_no_sections():
    assert actions(GUIDE, GUIDE.replace("Plant the", "Plant\nthe")) == []
    assert actions(GUIDE, f"---\ntitle: Kiwi\n---\n{GUIDE}") == []
    old = "== A\n\n== B\n"
    assert actions(old, f"{old}----\n== C\n----\n", "a.adoc") == ["Update B section in a.adoc"]


LINES = ["", "# A", "## B", "== C", "=====", "---", "```", "text", "[a](b)", "[a]: b", " x\ry", "#"]
TEXTS = st.lists(st.sampled_from(LINES), max_size=12).map("\n".join)


@given(TEXTS, TEXTS, st.sampled_from(sorted(STYLES)))
def test_any_two_documents_give_clean_lines(old, new, path):
    assert facts(old, old, path) == []
    for fact in facts(old, new, path):
        assert fact.action.isprintable()
        assert 1 <= fact.line <= max(old.count("\n"), new.count("\n")) + 1
