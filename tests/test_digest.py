from engine.digest import digest, estimate_tokens
from tests.changes import changed, understand

GUARDED = "def sell(item):\n    if item.paid:\n        ship(item, %s)\n    log(item)\n"


def test_facts_come_first_then_statements_under_their_condition():
    assert digest(understand(changed("shop.py", GUARDED % 1, GUARDED % 2)), 200).text.split("\n") == [
        "* Change 1 to 2 in sell",
        "@ shop.py sell",
        "  if item.paid:",
        "- ship(item, 1)",
        "+ ship(item, 2)",
    ]


def test_a_licence_header_takes_none_of_the_budget():
    header = "/* Copyright 2020 Example. Licensed under the Example License. " + "Terms apply. " * 80 + "*/\n"
    text = digest(
        understand(changed("A.java", None, header + "class A { void sell() { ship(); } }")), 100
    ).text
    assert "+ void sell()" in text
    assert "Terms" not in text


def test_what_does_not_fit_is_counted_and_named():
    files = [
        changed(f"part{n}.py", "", "".join(f"def f{n}_{i}():\n    g({i})\n" for i in range(50)))
        for n in range(3)
    ]
    result = digest(understand(*files), 200)
    assert estimate_tokens(result.text) <= 200
    assert result.omitted_facts + result.text.count("* ") == 150
    assert sum(result.omitted_statements.values()) + result.text.count("\n+ ") == 300
    assert result.text.endswith("(part0.py, part1.py, part2.py)")
