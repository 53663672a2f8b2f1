import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.classify.text import normalise


@pytest.mark.parametrize(
    "message",
    [
        "Trim names, too (#12)\n\nThey had\nspaces.\n\nSigned-off-by: A <a@example.com>\n",
        "\ufeffTrim names, too.\r\n\r\nThey had\r\nspaces. https://example.com/1\r\n",
        "    trim names  too          they had     spaces.          signed-off-by: a <a@example.com> ",
    ],
)
def test_real_and_flattened_messages_read_alike(message):
    assert normalise(message) == "trim names too. they had spaces."
    assert normalise(message, subject_only=True) == "trim names too."


@given(st.text(), st.sampled_from([1, 500]))
def test_any_text_becomes_one_short_line(text, repeats):
    (line,) = normalise(text * repeats).splitlines()
    assert len(line) < 800
