"""Aligns two sequences: lines, statements or tokens."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

from rapidfuzz.distance import LCSseq, Levenshtein

# The exact alignment keeps a bit for each pair of items; past this it would need over 50 MB.
_MAX_EXACT_CELLS = 400_000_000


class Hunk(NamedTuple):
    """The indices that differ. One side is empty for a pure insertion or deletion."""

    old: range
    new: range


class Alignment(NamedTuple):
    same: list[tuple[range, range]]
    hunks: list[Hunk]


def align(old: Sequence[Hashable], new: Sequence[Hashable]) -> Alignment:
    # Numbering the items keeps hash collisions out of the comparison.
    numbers: dict[Hashable, int] = {}
    left = [numbers.setdefault(item, len(numbers)) for item in old]
    right = [numbers.setdefault(item, len(numbers)) for item in new]
    exact = len(left) * len(right) <= _MAX_EXACT_CELLS
    edits = LCSseq.editops(left, right) if exact else Levenshtein.editops(left, right)
    same, hunks = [], []
    old_at = new_at = 0
    for block in edits.as_matching_blocks():
        if block.a > old_at or block.b > new_at:
            hunks.append(Hunk(range(old_at, block.a), range(new_at, block.b)))
        old_at, new_at = block.a + block.size, block.b + block.size
        if block.size:
            same.append((range(block.a, old_at), range(block.b, new_at)))
    return Alignment(same, hunks)
