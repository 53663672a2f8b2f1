import pytest

from tests.changes import actions, changed, understand

FUNCTIONS = {
    "java": "class Shop {\n  void sell(Item item) {\n%s\n  }\n}\n",
    "cs": "class Shop {\n  void Sell(Item item) {\n%s\n  }\n}\n",
    "py": "def sell(item):\n%s\n",
    "js": "function sell(item) {\n%s\n}\n",
    "ts": "function sell(item: Item) {\n%s\n}\n",
    "go": "package shop\n\nfunc (s *Shop) Sell(item *Item) error {\n%s\n}\n",
    "rs": "fn sell(item: Item) {\n%s\n}\n",
    "c": "int sell(struct item *item) {\n%s\n}\n",
    "cpp": "void Shop::sell(Item* item) {\n%s\n}\n",
}


def edited(suffix, old, new):
    bodies = ("\n".join(f"    {line}" for line in body.split("\n")) for body in (old, new))
    return changed(f"shop.{suffix}", *(FUNCTIONS[suffix] % body for body in bodies))


@pytest.mark.parametrize(
    ("suffix", "old", "new", "expected"),
    [
        (
            "java",
            "ship(item);",
            "if (item == null) return;\nship(item);",
            "Add null check for item in Shop.sell",
        ),
        (
            "java",
            "if (ok) ship(item);",
            "if (item != null && ok) ship(item);",
            "Add null check for item in Shop.sell",
        ),
        (
            "cs",
            "if (item != null) {\n  Ship(item);\n}",
            "Ship(item);",
            "Remove null check for item from Shop.Sell",
        ),
        ("py", "ship(item)", "if item is not None:\n    ship(item)", "Add None check for item in sell"),
        (
            "c",
            "ship(item);",
            "if (NULL == item)\n  return 1;\nship(item);",
            "Add null check for item in sell",
        ),
        (
            "go",
            "err := ship()",
            "err := ship()\nif err != nil {\n return err\n}",
            "Add error check in Shop.Sell",
        ),
        (
            "rs",
            "ship(item);",
            "if item.sold { return; }\nship(item);",
            "Add early return when item.sold in sell",
        ),
        ("js", "ship();", "if (!item) throw new Error('x');\nship();", "Add exception when !item in sell"),
        ("js", "ship();", "ship();\nif (item.big) wrap();", "Add check for item.big in sell"),
        (
            "java",
            "ship();",
            "try { ship(); } catch (IOException e) { }",
            "Add handling of IOException in Shop.sell",
        ),
        (
            "py",
            "ship()",
            "try:\n    ship()\nexcept (OSError, KeyError):\n    pass",
            "Add handling of OSError and KeyError in sell",
        ),
        ("go", "f := open()", "f := open()\ndefer f.Close()", "Add f.Close call in Shop.Sell"),
        (
            "java",
            "In in = open();\nread(in);",
            "try (In in = open()) { read(in); }",
            "Add try-with-resources in Shop.sell",
        ),
        (
            "ts",
            "switch (k) { case 1: a(); }",
            "switch (k) { case 1: a(); case 2: b(); }",
            "Add case 2 in sell",
        ),
        ("java", "if (n < max) ship();", "if (n <= max) ship();", "Change < to <= in Shop.sell"),
        ("cpp", "wait(5);", "wait(30);", "Change 5 to 30 in Shop::sell"),
        ("py", "ship(item)", "ship(item, fast=True)", "Pass fast=True to ship in sell"),
        ("js", "ship(item, box);", "ship(item);", "Remove argument box from ship call in sell"),
        ("rs", "item.ship();", "item.post();", "Replace ship with post in sell"),
        (
            "java",
            "String[] code = read();",
            "char[] code = read();",
            "Replace String[] with char[] in Shop.sell",
        ),
        ("js", "if (ready) ship();", "if (ready && paid) ship();", "Add condition paid in sell"),
        ("java", "use(item.name());", "use(item.name().trim());", "Add trim() call in Shop.sell"),
        ("java", "int n = 1;\nuse(n);", "int count = 1;\nuse(count);", "Rename n to count in Shop.sell"),
        ("py", "log('cannot recieve it')", "log('cannot receive it')", "Fix typo in string in sell"),
        ("go", "pack()\nship()", "ship()\npack()", "Move statements within Shop.Sell"),
    ],
)
def test_the_first_fact(suffix, old, new, expected):
    assert actions(edited(suffix, old, new))[0] == expected


@pytest.mark.parametrize(
    ("old", "new", "untrue"),
    [
        ('log("a");', 'log("item == null");', "null check"),
        ("if (a == null) stop();", "if (b == null) stop();", "null check"),
        ("x = a == null ? 0 : 1;", "if (a == null) x = 0; else x = 1;", "null check"),
        ("a();\nif (ok) b();", "if (ok) b();\na();", "Add"),
        ("use(a, box);", "use(a, big ? wrap(box) : box);", "Remove"),
        ('log("send it");', 'log("sent it");', "typo"),
        ("if (a == 1) b();\nif (c) d();", "if (a != 1 && c) d();", "Remove check"),
        (
            "Format f = new Format(a);",
            "Format unused = wrap(new Format(a), other.longMethodName(argument, more));",
            "arguments of Format",
        ),
        ("int n;", '@SuppressWarnings("x") int n; go();', "SuppressWarnings call"),
        ("box.add(a).seal();", "box.add(a);\nbox.seal();", "Add box.add"),
        ("ship();", "if (ok) { if (big) return; }\nship();", "early return when ok"),
    ],
)
def test_what_did_not_happen_is_not_claimed(old, new, untrue):
    found = actions(edited("java", old, new))
    assert found
    assert not [action for action in found if untrue in action]


def test_a_fact_knows_its_place():
    (fact,) = understand(edited("java", "pack();\nwait(5);", "pack();\nwait(9);")).facts
    assert (fact.path, fact.line, fact.symbol) == ("shop.java", 4, "Shop.sell")
    assert fact.body_line() == "- Change 5 to 9 in Shop.sell"
    assert fact.subject(limit=22) == "Change 5 to 9 in sell"
    assert fact.subject(limit=15) == "Change 5 to 9"


def test_the_same_edit_in_many_places_is_one_fact():
    files = [
        changed(f"{name}.py", "def f():\n    warn(1)\n", "def f():\n    warning(1)\n    \n") for name in "ab"
    ]
    files.append(changed("c.py", "def g():\n    warn(2)\n", "def g():\n    warning(2)\n"))
    (fact,) = understand(*files).facts
    assert (fact.action, fact.places) == ("Replace warn with warning in a.py and other files", 3)
