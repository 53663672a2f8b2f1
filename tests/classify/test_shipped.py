"""The shipped weights. The first run downloads their base model."""

import pytest

from engine.classify.classifier import SHIPPED, Classifier
from engine.classify.config import WEIGHTS_FILE
from engine.classify.decide import decide


@pytest.fixture(scope="module")
def shipped():
    return Classifier.load()


@pytest.mark.parametrize(
    ("message", "labels"),
    [
        ("Fix crash when the list is empty", ("corrective",)),
        ("Add CSV export", ("adaptive",)),
        ("Simplify the parser", ("perfective",)),
        ("Remove unused imports\r\n\r\nNothing has needed them since the split.", ("perfective",)),
        ("wip", ()),
        ("", ()),
    ],
)
def test_plain_messages_get_their_labels(shipped, message, labels):
    assert decide(shipped.probabilities([message])[0], message).labels == labels


def test_a_message_that_does_two_things_has_both_types(shipped):
    (types,) = shipped.probabilities(["Fix login crash and add dark mode"])
    assert {name for name, value in types.items() if value > 0.5} == {"corrective", "adaptive"}


def test_only_the_small_part_is_shipped():
    assert (SHIPPED / WEIGHTS_FILE).stat().st_size < 6_000_000
