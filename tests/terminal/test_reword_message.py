import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.report import Suggestion
from logwright.reword.message import propose
from logwright.reword.objects import RawCommit

SIGNED = b"Signed-off-by: Mei <m@example.com>\n"


def proposed(message, subject="Add pears", body="", headers=()):
    return propose(RawCommit("1" * 40, headers, message), Suggestion(subject, body, 1.0, "facts"))


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        (b"wip\n", b"Add pears\n\n- Add pear.py\n"),
        (b"", b"Add pears\n\n- Add pear.py\n"),
        (b"wip\r\n\r\n", b"Add pears\n\n- Add pear.py\n"),
        (b"wip\n\n" + SIGNED, b"Add pears\n\n- Add pear.py\n\n" + SIGNED),
        (b"wip\n\n  They sell.\n\n" + SIGNED, b"Add pears\n\n  They sell.\n\n" + SIGNED),
        (b"wip\nThey sell.", b"Add pears\n\nThey sell."),
    ],
)
def test_our_body_is_used_only_where_the_author_wrote_none(message, expected):
    assert proposed(message, body="- Add pear.py") == expected


@pytest.mark.parametrize(
    "old", [b"fixes #12", b"wip [skip ci]", b"ABC-123 wip", b"feat!: update", b"issue 7"]
)
def test_a_subject_with_a_reference_moves_to_the_body(old):
    assert proposed(old + b"\n\n" + SIGNED) == b"Add pears\n\n" + old + b"\n\n" + SIGNED


def test_what_the_new_subject_carries_is_not_repeated():
    assert proposed(b"ABC-123 wip\n", "ABC-123 Add pears") == b"ABC-123 Add pears\n"
    assert proposed(b"feat!: update\n", "feat(shop): add pears") == b"feat(shop)!: add pears\n"


@pytest.mark.parametrize(
    "text", ["Set key to MASKED_SECRET_1", "Add caf\ufffd.py", "Add \x1b[2J", "Add 计算"]
)
def test_text_that_cannot_be_stored_is_never_proposed(text):
    latin = (b"encoding ISO-8859-1",)
    assert proposed(b"wip\n", subject=text, headers=latin) is None
    assert proposed(b"wip\n", body=text, headers=latin) == b"Add pears\n"


@given(st.binary())
def test_any_body_survives(body):
    assert proposed(b"wip\n\nx" + body).endswith(b"\n\nx" + body)


LINES = st.lists(st.binary(max_size=20).filter(lambda line: b"\n" not in line), min_size=1, max_size=4)


@given(st.lists(LINES, max_size=4), st.binary())
def test_an_object_is_rebuilt_exactly(extra, message):
    headers = [b"tree " + b"0" * 40, b"parent " + b"2" * 40, *(b"x " + b"\n ".join(lines) for lines in extra)]
    content = b"\n".join(headers) + b"\n\n" + message
    commit = RawCommit.parse("1" * 40, content)
    assert list(commit.headers) == headers
    assert commit.rebuilt(commit.message, {}) == content
