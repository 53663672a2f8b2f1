import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.change.model import FileChange
from engine.change.roles import role_of
from engine.facts.settings import MAX_CHARACTERS, setting_facts

JOB = "jobs:\n  test:\n    steps:\n      - name: Build\n        run: make\n"


def facts(path, old, new):
    return setting_facts(FileChange(path, path, old, new, role_of(path)))


def actions(path, old, new):
    return [fact.action for fact in facts(path, old, new)]


@pytest.mark.parametrize(
    ("path", "template"),
    [
        ("app.yml", "server:\n  timeout: @\n"),
        ("app.json", '{"server": { // seconds\n"timeout": @,}}'),
        ("app.toml", "[server]\ntimeout = @"),
        ("app.ini", "[server]\ntimeout: @"),
        ("app.properties", "! seconds\ntimeout @"),
        ("app.xml", "<server>\n<timeout>@</timeout></server>"),
        ("app.xml", '<app>\n<server timeout="@"/></app>'),
    ],
)
def test_a_changed_value(path, template):
    [fact] = facts(path, template.replace("@", "5"), template.replace("@", "30"))
    assert (fact.kind, fact.action, fact.line) == (
        "setting_changed",
        f"Change timeout from 5 to 30 in {path}",
        2,
    )


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("python: [3.9]", "python: [3.9, 3.10]", "Add 3.10 to python in ci.yml"),
        ("python: 3.9", "python: [3.9, 3.10]", "Add 3.10 to python in ci.yml"),
        ("os: [mac, linux]", "os: [linux]", "Remove mac from os in ci.yml"),
        ("os: [mac, linux]", "os: [linux, bsd]", "Replace mac with bsd in os in ci.yml"),
        ("a: 1", "a: 1\nretries: 3", "Set retries to 3 in ci.yml"),
        ("db: {a: 1, pool: 2}", "db: {a: 1}", "Remove pool from db in ci.yml"),
        ("cache: {enabled: on}", "cache: {enabled: off}", "Change enabled of cache from on to off in ci.yml"),
        ("a: {x: 1, y: 2}", "b: {x: 1, y: 2}", "Rename a to b in ci.yml"),
        (JOB, JOB + "  lint:\n    steps: [{run: ruff}]\n", "Add lint job to ci.yml"),
        (JOB, JOB + "      - {name: Pack, run: tar}\n", "Add Pack step to test job in ci.yml"),
        (JOB, JOB + "      - run: tar\n", "Add a step to test job in ci.yml"),
        (JOB, JOB + "        with: {depth: 0}\n", "Set depth to 0 in ci.yml"),
        (JOB, JOB.replace("make", "|\n          a\n          b"), "Change run of Build step in ci.yml"),
        (JOB, JOB.replace("Build", "Make"), "Change name of test job from Build to Make in ci.yml"),
        ("token: MASKED_SECRET_1", "token: MASKED_SECRET_2", "Change token in ci.yml"),
        ("motd: " + "a" * 99, "motd: " + "b" * 99, "Change motd in ci.yml"),
    ],
)
def test_yaml_edits(old, new, expected):
    assert actions("ci.yml", old, new) == [expected]


def test_a_removal_has_its_old_line():
    [fact] = facts("tox.ini", "[tox]\nenvlist =\n  py38\n  py39\n", "[tox]\nenvlist =\n  py39\n")
    assert (fact.kind, fact.action, fact.line) == (
        "setting_removed",
        "Remove py38 from envlist in tox.ini",
        3,
    )


def test_xml_items_go_by_their_tag_and_name():
    old = "<project><modules><module>a</module></modules></project>"
    new = old.replace("</modules>", "<module>b</module></modules>")
    assert actions("pom.xml", old, new) == ["Add module b to pom.xml"]


def test_aliases_are_not_expanded():
    levels = "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60))
    assert actions("a.yml", f"a0: &a0 1\n{levels}", f"a0: &a0 2\n{levels}") == [
        "Change a0 from 1 to 2 in a.yml"
    ]


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        ("a.yml", "a: 1\nb: [x, y]", "# note\nb:\n- y\n- 'x'\na: 1"),
        ("a.yml", "x: &x {a: 1}\ny: {a: 1}", "x: &x {a: 1}\ny: {<<: *x}"),
        ("a.yml", "a: 1", "a: [1"),
        ("a.yml", "a: 1", "a: {{ .Values.a }}"),
        ("a.yml", "a: 1", "a: " + "[" * 5000 + "]" * 5000),
        ("a.xml", "<a/>", "<a>" * 5000 + "</a>" * 5000),
        ("a.toml", "a = 1", "a = " + "[" * 5000 + "]" * 5000),
        ("a.yml", "a: 1", "a: 2\n#" + "x" * MAX_CHARACTERS),
        ("tests/data.json", '{"a": 1}', '{"a": 2}'),
    ],
    ids=[
        "layout",
        "merge",
        "malformed",
        "template",
        "deep yaml",
        "deep xml",
        "deep toml",
        "large",
        "fixture",
    ],
)
def test_nothing_is_said(path, old, new):
    assert actions(path, old, new) == []


WORDS = st.sampled_from(["name", "steps", "jobs", "with", "a", "", "x\ny", "MASKED_SECRET_1"])
VALUES = st.recursive(
    WORDS, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS, inner, max_size=3)
)


@given(VALUES, VALUES)
def test_any_two_documents_give_clean_lines(old, new):
    texts = json.dumps(old, indent=1), json.dumps(new, indent=1)
    assert facts("a.json", texts[0], json.dumps(old)) == []
    for fact in facts("a.json", *texts):
        assert fact.action.isprintable()
        assert "MASKED" not in fact.action + fact.brief
        assert 1 <= fact.line <= texts[fact.kind != "setting_removed"].count("\n") + 1
