"""A proposed subject, before any check."""

from typing import NamedTuple


class Candidate(NamedTuple):
    subject: str  # Plain: imperative, capitalised, with no prefix.
    likelihood: float  # The geometric mean of its tokens' probabilities.
