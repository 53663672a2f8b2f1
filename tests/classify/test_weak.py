import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.classify.weak import is_weak

WEAK = (
    *("", " \n", "...", "🚀", "42", "x", "banana", "wip", "WIP 2", "[WIP]", "fix", "tests", "Fixed tests"),
    *("fix: stuff", "fix(parser): wip", "test: add tests", "ABC-123", "fixes #7", "2nd try", "pleeease work"),
    *("address comments", "Addressed Noor\u2019s feedback", "changes requested by sam", "as per Kim"),
    *("Update Foo.java", "Updated a.py and b.py", "Add files via upload", "some more small changes"),
    *("asdfgh", "jkjkjk", "sdkfjsldkf qwerty", "ok this should finally do it", "\ufeffwip\r\n"),
    "wip\n\nThe reader still drops the last row.",
)
FINE = (
    *("Fix typo", "Avoid NPE", "Drop Python 3.8", "v2.1.0", "Bump version", "Initial commit", "Update grpc"),
    *(
        "Fix SSL",
        "Add flags",
        "Use flask",
        "parser: add tests",
        "refactor(cache): clean up",
        "feat: pagination",
    ),
    *("Fix the docs build", "Fix formatting in Foo.java", "WIP: stream large uploads", "Fix off-by-one"),
    *("Remove Foo.java", "Better error messages", "docs: update install.md"),
    *(
        "修复解析器的空指针异常",
        "Absturz beim Speichern behoben",
        "Исправить утечку памяти",
        "Corrige el menú",
    ),
    *("Merge branch 'main' into wip", 'Revert "wip"', "fixup! wip", "squash! fix"),
)


@pytest.mark.parametrize("message", WEAK)
def test_a_message_that_says_nothing_is_weak(message):
    assert is_weak(message)


@pytest.mark.parametrize("message", FINE)
def test_a_message_that_informs_is_left_alone(message):
    assert not is_weak(message)


@given(st.lists(st.sampled_from(["fix", "More", "stuff", "again", "oops", "WIP", "3", "!!"]), max_size=12))
def test_empty_words_do_not_add_up_but_a_real_one_counts(words):
    assert is_weak(" ".join(words))
    assert not is_weak(" ".join(["Fix", "deadlock", *words]))


@given(st.text())
def test_any_subject_is_judged_without_its_body(text):
    assert is_weak(f"a{text}") == is_weak(f"a{text}\n\nReject empty attribute names")


def test_the_rules_load_without_torch():
    code = "import sys, engine.classify.weak, engine.classify.decide; sys.exit('torch' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
