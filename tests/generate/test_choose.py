import pytest

from engine.generate.candidate import Candidate
from engine.generate.check import supporting_fact
from engine.generate.choose import choose
from engine.generate.summary import body, summarise
from tests.changes import changed, understand


def java(old, new, name="Shop"):
    return understand(
        changed(f"{name}.java", *(f"class {name} {{\n{members}\n}}\n" for members in (old, new)))
    )


ADDED = java("", "void sell() { ship(); }")
TESTS = java("", "".join(f"@Test void sellsTheLastItemInStock{n}() {{}}\n" for n in range(3)), "ShopTest")


@pytest.mark.parametrize(
    ("change", "subject"),
    [(ADDED, "Add Shop#sell()"), (ADDED, "Add a sell method to Shop"), (TESTS, "Add unit tests for Shop")],
)
def test_a_subject_that_the_facts_bear_out_is_chosen(change, subject):
    choice = choose(change, lambda: [Candidate("Fix typo", 0.9), Candidate(subject, 0.1)], 72)
    assert (choice.subject, choice.generator) == (subject, "c4mg")


@pytest.mark.parametrize(
    ("change", "subject"),
    [
        (ADDED, "Remove Shop.sell"),
        (ADDED, "Add Shop.buy"),
        (ADDED, "Add Shop"),
        (ADDED, "Add Shop to sell"),
        (ADDED, "Add test for sell"),
        (ADDED, "Add sell for #12"),
        (ADDED, "Add sell to"),
        (ADDED, "Fix NPE in Shop.sell"),
        (ADDED, ""),
        (java("", "int stock;"), "Add stock()"),
        (TESTS, "Add Shop to test"),
        (TESTS, "Add tests for Till"),
        (java("int n = 1;", "int n = 2;"), "Fix typo in Shop"),
    ],
)
def test_any_other_is_rejected(change, subject):
    assert supporting_fact(subject, change.facts) is None


def test_a_true_subject_that_says_less_is_passed_over():
    change = java("", "void sell() {}\nvoid buy() {}")
    assert (
        choose(change, lambda: [Candidate("Add Shop.sell", 1)], 72).subject
        == "Add sell and buy methods to Shop"
    )


def test_the_model_is_not_run_when_nothing_it_says_could_be_checked():
    assert choose(java("int n = 1;", "int n = 2;"), pytest.fail, 72).subject == "Change n from 1 to 2"


def test_a_subject_that_only_names_a_place_has_no_confidence():
    assert choose(understand(changed("a.sh", "a\nb\n", "c d\ne\nf\n")), list, 72).confidence == 0


def test_a_body_lists_what_the_subject_leaves_out_within_72_columns():
    name = "recalculateEveryOutstandingInvoiceOfTheCurrentFinancialYear"
    facts = java(
        "void a() {}\nint n = 1;", f"void a(int b) {{}}\nint n = 2;\nvoid {name}() {{}}\nclass Till {{}}"
    ).facts
    text = body(facts, summarise(facts, 72).told)
    assert text.count("- ") == 3
    assert name in text
    assert max(map(len, text.split("\n"))) <= 72
    assert body(ADDED.facts, ADDED.facts[:1]) == ""
