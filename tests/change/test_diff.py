from hypothesis import given
from hypothesis import strategies as st

from engine.change.diff import Hunk, align


def test_a_replacement_is_one_hunk():
    assert align("abcd", "axyd").hunks == [Hunk(range(1, 3), range(1, 3))]


@given(st.text("abc"), st.text("abc"))
def test_the_hunks_turn_the_old_into_the_new(old, new):
    same, hunks = align(old, new)
    patched = list(old)
    for hunk in reversed(hunks):
        patched[hunk.old.start : hunk.old.stop] = new[hunk.new.start : hunk.new.stop]
    assert "".join(patched) == new
    assert all(old[a] == new[b] for run in same for a, b in zip(*run, strict=True))


def test_long_sequences_are_aligned_too():
    old = list(range(30_000))
    assert align(old, [*old[:5], -1, *old[5:]]).hunks == [Hunk(range(5, 5), range(5, 6))]
