import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.history.subject import ParsedSubject, is_git_message, parse_subject, ticket_keys, trailers


@pytest.mark.parametrize(
    ("subject", "parts"),
    [
        ("Add a cache", {}),
        ("Add a cache. (#12)", {"full_stop": True}),
        ("feat(io)!: Add a cache", {"conventional_type": "feat", "scope": "io", "breaking": True}),
        ("Feature: Add a cache", {"conventional_type": "feat"}),
        ("net/http, os: Add a cache", {"component": "net/http, os"}),
        ("[io] Add a cache [skip ci]", {"component": "io", "bracketed": True}),
        ("[ABC-12] io: Add a cache", {"component": "io", "ticket": "ABC-12"}),
        ("ABC-12 - Add a cache", {"ticket": "ABC-12"}),
        ("JAVA-4321 Add a cache", {"ticket": "JAVA-4321"}),
        ("Add a cache (ABC-12)", {"ticket": "ABC-12"}),
        ("Add a cache for ABC-123", {"ticket": "ABC-123"}),
        ("✨ Add a cache", {"gitmoji": "✨"}),
        (":sparkles: Add a cache", {"gitmoji": ":sparkles:"}),
        ("Fixes #12: Add a cache", {}),
        ("Add a cache, closes #12 and #13", {}),
        ("Add a cache (owner/name#12)", {}),
        ("Add a cache https://example.com/12", {}),
        ("Add a cache\r\n\r\nBody", {}),
    ],
)
def test_the_parts_around_a_subject(subject, parts):
    assert parse_subject(subject) == ParsedSubject("Add a cache", **parts)


@pytest.mark.parametrize(
    "subject",
    [
        "UTF-8 names are kept",
        "Switch to SHA-256",
        "Build on JDK-17",
        "Add support for GPT-4",
        "Patch CVE-2031-12345",
        "Link to Parser#read",
        "Move std::move into the loop",
        "Bump org.example:library to 2.0",
        "修复缓存",
    ],
)
def test_names_in_a_sentence_stay(subject):
    assert parse_subject(subject) == ParsedSubject(subject)


def test_a_long_list_of_links_is_read():
    assert parse_subject("Drop (" + "http://a, " * 45 + "b").bare.startswith("Drop")


def test_ticket_keys():
    assert ticket_keys("feature/ABC-123-UTF-8_XY-4/ABC-123") == ["ABC-123", "XY-4"]


@given(st.lists(st.sampled_from([*"[]():#. -\n✨", "fix", "AB-1", "12", "word"])).map("".join) | st.text())
def test_any_text_gives_one_line_no_longer_than_itself(text):
    bare = parse_subject(text).bare
    assert "\n" not in bare
    assert len(bare) <= len(text)


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("Merge branch 'a' into b", True),
        ("Merge remote-tracking branch 'origin/a'", True),
        ("Merge pull request #1 from a/b\n\nTitle", True),
        ("Merge 1234abc into 5678def", True),
        ('Revert "Add a cache" (#2)', True),
        ("fixup! Add a cache", True),
        ("squash! Add a cache", True),
        ("amend! Add a cache", True),
        ("Merge branches of the parser", False),
        ("Revert to the slow path on errors", False),
        ("fixup", False),
        ("", False),
    ],
)
def test_gits_own_messages(message, expected):
    assert is_git_message(message) is expected


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("fix: a subject is no trailer", []),
        ("A\n\nNote: this is prose\nthat goes on.", []),
        ("A\r\n\r\nWhy.\r\n\r\nFixes #1\r\n\r\nAcked-by: B", ["Fixes #1", "Acked-by: B"]),
        ("A\n\nBREAKING CHANGE: one\n two", ["BREAKING CHANGE: one\n two"]),
        ("A\n\nWhy.\nSigned-off-by: B", ["Signed-off-by: B"]),
        ("A\n\nRefs: 1\n\nWhy.", []),
    ],
)
def test_trailers(message, expected):
    assert trailers(message) == expected
