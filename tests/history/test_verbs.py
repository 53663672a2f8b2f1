import pytest

from engine.history.verbs import Tense, imperative, inflect, tense_of


@pytest.mark.parametrize(
    ("subject", "expected"),
    [
        ("fixed x", "Fix x"),
        ("Adds x", "Add x"),
        ("making x lazy", "Make x lazy"),
        ("rewrote x", "Rewrite x"),
        ("deduped x", "Dedupe x"),
        ("inlining x", "Inline x"),
        ("constified x", "Constify x"),
        ("re-enabled x", "Re-enable x"),
        ("added x and removed y", "Add x and remove y"),
        ("correctly handles x", "Correctly handle x"),
        ("don't close x", "Don't close x"),
        ("Check for null", "Check for null"),
        ("Fix for the crash", None),
        ("Tests for x", None),
        ("Missing import", None),
        ("Minor tidying", None),
        ("Unused import", None),
        ("toString is slow", None),
        ("修复缓存", None),
        ("", None),
    ],
)
def test_imperative(subject, expected):
    assert imperative(subject) == expected


@pytest.mark.parametrize(
    ("subject", "tense", "expected"),
    [
        ("Fix x", Tense.THIRD_PERSON, "Fixes x"),
        ("make x lazy", Tense.PAST, "made x lazy"),
        ("Inline x", Tense.GERUND, "Inlining x"),
        ("Unify x", Tense.PAST, "Unified x"),
        ("Add x and remove y", Tense.PAST, "Added x and removed y"),
        ("Add a lock and cache", Tense.PAST, "Added a lock and cache"),
    ],
)
def test_inflection_goes_both_ways(subject, tense, expected):
    assert inflect(subject, tense) == expected
    assert tense_of(expected) is tense
    assert imperative(expected).lower() == subject.lower()


@pytest.mark.parametrize("subject", ["Don't close x", "Do not close x", "The end"])
def test_what_has_no_other_tense_stays(subject):
    assert inflect(subject, Tense.PAST) == subject
