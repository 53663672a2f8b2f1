import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.change.roles import Role
from engine.classify.decide import decide
from engine.report import MAINTENANCE_TYPES

FIX, FEATURE, TIDY, UNSURE = (0.9, 0.1, 0.1), (0.1, 0.9, 0.1), (0.1, 0.1, 0.9), (0.4, 0.4, 0.3)


def decided(values, message="Simplify the reader", roles=(Role.SOURCE,), **options):
    result = decide(dict(zip(MAINTENANCE_TYPES, values, strict=True)), message, frozenset(roles), **options)
    return result.conventional_type, *result.labels


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        (FIX, ("fix", "corrective")),
        (FEATURE, ("feat", "adaptive")),
        (TIDY, ("refactor", "perfective")),
        (UNSURE, ("chore",)),
        ((0.55, 0.2, 0.2), ("fix",)),
        ((0.95, 0.6, 0.1), ("fix", "corrective")),
        ((0.93, 0.97, 0.92), ("feat", "adaptive", "corrective")),
    ],
)
def test_only_sure_types_become_labels(values, expected):
    assert decided(values) == expected


def test_the_threshold_can_be_raised():
    assert decided(FIX, threshold=0.95) == ("fix",)


@pytest.mark.parametrize(
    ("message", "values", "expected"),
    [
        ("feat(api)!: reject old tokens", FIX, ("feat", "adaptive")),
        ("Fix: add a null check", FEATURE, ("fix", "corrective")),
        ("perf: cache lookups", UNSURE, ("perf", "perfective")),
        ("ci: add a nightly job", FEATURE, ("ci",)),
        ("chore: drop dead code", TIDY, ("chore", "perfective")),
        ("revert: cache lookups", FIX, ("chore",)),
    ],
)
def test_the_authors_prefix_overrules_the_model_and_the_files(message, values, expected):
    assert decided(values, message, [Role.DOCS]) == expected


@pytest.mark.parametrize(
    ("roles", "expected"),
    [
        ([Role.TEST], ("test", "perfective")),
        ([Role.TEST, Role.DOCS, Role.CONFIG], ("test", "perfective")),
        ([Role.DOCS, Role.BINARY], ("docs", "perfective")),
        ([Role.CI], ("ci",)),
        ([Role.BUILD, Role.LOCK], ("build",)),
        ([Role.CONFIG, Role.DOCS], ("feat", "adaptive")),
        ([Role.SOURCE, Role.TEST], ("feat", "adaptive")),
    ],
)
def test_a_change_without_source_files_is_named_by_its_files(roles, expected):
    assert decided(FEATURE, roles=roles) == expected


@pytest.mark.parametrize(
    ("message", "roles", "expected"),
    [
        ("Speed up the reader", [Role.SOURCE], "perf"),
        ("Clarify the reader's Javadoc", [Role.SOURCE], "docs"),
        ("Reformat the reader", [Role.SOURCE], "style"),
        ("Split the reader tests", [], "test"),
        ("Inline the null test", [Role.SOURCE], "refactor"),
    ],
)
def test_the_subject_tells_the_kind_of_perfective_change(message, roles, expected):
    assert decided(TIDY, message, roles) == (expected, "perfective")


@pytest.mark.parametrize(
    ("message", "values", "expected"),
    [
        ("wip", TIDY, "chore"),
        ("Keep the order of headers", TIDY, "chore"),
        ("Fix a typo in the reader", FIX, "docs"),
        ("Add unit tests for the reader", FEATURE, "test"),
        ("Bump okio to 4.1", FEATURE, "build"),
    ],
)
def test_no_label_is_applied_when_the_subject_does_not_bear_the_model_out(message, values, expected):
    assert decided(values, message, []) == (expected,)


@given(
    st.fixed_dictionaries(dict.fromkeys(MAINTENANCE_TYPES, st.floats(0, 1))),
    st.sampled_from(["", "wip", "fix: a b", "feat: a b", "docs: a b", "build: a b", "Bump the tests"]),
    st.frozensets(st.sampled_from(Role)),
)
def test_labels_probabilities_and_type_never_disagree(types, message, roles):
    result = decide(types, message, roles)
    assert all(result.types[label] >= 0.5 for label in result.labels)
    label = {"fix": "corrective", "feat": "adaptive"}.get(result.conventional_type, "perfective")
    assert result.labels[:1] in ((), (label,))
