"""How much earlier commits have in common with a change: in paths, and in words.

The commits differ for every change and are searched once, so an index would cost more to build than
these scans cost to run.
"""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import chain

from engine.history.log import PastCommit, places_of

# The usual BM25 constants.
_SATURATION = 1.2
_LENGTH_EFFECT = 0.75


def path_similarities(commits: Sequence[PastCommit], paths: Sequence[str]) -> list[float]:
    """From 0 to 1 for each commit. A file or folder counts for more the fewer commits touch it."""
    wanted = places_of(paths)
    shared = [wanted & commit.places for commit in commits]
    rarity = _rarities(wanted, shared)
    total = math.fsum(rarity.values())
    return [
        math.fsum(map(rarity.__getitem__, places)) / total * math.sqrt(len(places) / len(commit.places))
        if places
        else 0.0
        for commit, places in zip(commits, shared, strict=True)
    ]


def bm25_scores(commits: Sequence[PastCommit], query: Mapping[str, float]) -> list[float]:
    """`query` gives each word's weight. A word counts once in a subject."""
    wanted = frozenset(query)
    shared = [wanted & commit.words for commit in commits]
    weights = {word: rarity * query[word] for word, rarity in _rarities(wanted, shared).items()}
    mean_length = sum(len(commit.words) for commit in commits) / max(1, len(commits))
    return [
        math.fsum(map(weights.__getitem__, words))
        * (_SATURATION + 1)
        / (1 + _SATURATION * (1 - _LENGTH_EFFECT + _LENGTH_EFFECT * len(commit.words) / mean_length))
        if words
        else 0.0
        for commit, words in zip(commits, shared, strict=True)
    ]


def _rarities(terms: frozenset[str], documents: list[frozenset[str]]) -> dict[str, float]:
    counts = Counter(chain.from_iterable(documents))
    return {term: math.log((len(documents) + 1) / (counts[term] + 0.5)) for term in terms}
