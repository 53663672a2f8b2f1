"""Chooses a scope or a component from the changed paths, by what earlier commits there were given."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import PurePosixPath

from engine.history.log import MAX_PATHS, PastCommit, words_of
from engine.history.similarity import path_similarities
from engine.history.subject import ticket_keys

_HALF_LIFE = 300  # In commits.
_NAMED_BONUS = 3
_SAME_TYPE_BONUS = 3
_MIN_SIMILARITY = 0.05
_HABIT_EXAMPLES = 100
_HABIT_SHARE = 0.4
# What may be copied from history or a path into a subject.
_LABEL = re.compile(r"[\w./@-]{1,60}(?:(?:, ?| )[\w./@-]{1,30}){0,2}")
_ANY_FIX = frozenset({"fix", "bug", "wip", "breaking change"})

_WAYS_TO_NAME: tuple[Callable[[PurePosixPath], str], ...] = (
    lambda path: str(path.parent),
    lambda path: path.parent.name,
    lambda path: path.parts[0] if path.parent.name else "",
    lambda path: path.stem,
)


def choose_scope(examples: Sequence[PastCommit], paths: Sequence[str], conventional_type: str) -> str | None:
    """A scope is optional, so it has to outweigh all other choices together, leaving it out included."""
    labels = [_usable(commit.parsed.scope) for commit in examples]
    bonuses = [_SAME_TYPE_BONUS if c.parsed.conventional_type == conventional_type else 1 for c in examples]
    votes = _votes(examples, labels, bonuses, paths)
    return next((label for label, weight in votes.items() if weight > sum(votes.values()) / 2), None)


def choose_component(examples: Sequence[PastCommit], paths: Sequence[str]) -> str | None:
    labels = [_usable(_component(commit)) for commit in examples]
    votes = _votes(examples, labels, [1] * len(examples), paths)
    votes.pop(None, None)
    voted = max(votes, key=votes.__getitem__, default=None)
    if voted and _is_named(voted, paths):
        return voted
    return _by_habit(examples[:_HABIT_EXAMPLES], paths) or voted


def _component(commit: PastCommit) -> str | None:
    # For "docs:" and the like, the word as it was written.
    return commit.parsed.component or commit.subject.partition(":")[0]


def _usable(label: str | None) -> str | None:
    """An earlier ticket's key or number would be an invented one here."""
    if not label or not _LABEL.fullmatch(label) or label.casefold() in _ANY_FIX:
        return None
    return None if ticket_keys(label.upper()) or not any(map(str.isalpha, label)) else label


def _votes(
    examples: Sequence[PastCommit], labels: list[str | None], bonuses: list[int], paths: Sequence[str]
) -> dict[str | None, float]:
    votes: dict[str | None, float] = defaultdict(float)
    named = {label for label in set(labels) if label and _is_named(label, paths)}
    for age, similarity in enumerate(path_similarities(examples, paths[:MAX_PATHS])):
        label = labels[age]
        if similarity < _MIN_SIMILARITY:
            continue
        # A label that named one of that commit's paths, and names none of these, is about other code.
        if label and label not in named and _is_named(label, examples[age].paths):
            continue
        bonus = bonuses[age] * (_NAMED_BONUS if label in named else 1)
        # The power lets one commit on the same files outvote many in the same top folder.
        votes[label] += similarity**3 * bonus * 0.5 ** (age / _HALF_LIFE)
    return votes


def _is_named(label: str, paths: Sequence[str]) -> bool:
    words = words_of(label) or [label.lower()]
    return any(all(word in path.lower() for word in words) for path in paths[:MAX_PATHS])


def _by_habit(examples: Sequence[PastCommit], paths: Sequence[str]) -> str | None:
    """Where components are the names of folders or files, a new folder or file names a new one."""

    def hits(way: Callable[[PurePosixPath], str]) -> int:
        return sum(c.parsed.component in {way(PurePosixPath(path)) for path in c.paths} for c in examples)

    way = max(_WAYS_TO_NAME, key=hits)
    if not paths or not examples or hits(way) < _HABIT_SHARE * len(examples):
        return None
    return _usable(way(PurePosixPath(paths[0])))
