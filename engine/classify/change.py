"""Maintenance types from what a change does: a linear model on its facts, and on a useful message."""

import math
import re
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from pydantic import TypeAdapter, ValidationError

from engine.change.roles import Role
from engine.errors import ModelError
from engine.history.log import words_of
from engine.history.verbs import imperative
from engine.report import MAINTENANCE_TYPES
from engine.understanding import Understanding

WEIGHTS_FILE = "weights.json"
BIAS = "bias"

Weights = dict[str, tuple[float, float, float]]  # For each feature, in the order of MAINTENANCE_TYPES.

_TINY = 1e-3
_MAX_FACTS = 30
_MAX_WORDED_FACTS = 5


def change_features(understanding: Understanding) -> dict[str, float]:
    facts, files = understanding.facts[:_MAX_FACTS], understanding.change.files
    features: dict[str, float] = defaultdict(float, {BIAS: 1.0})
    total = sum(fact.weight for fact in facts)
    for rank, fact in enumerate(facts):
        name = f"{fact.kind} in {understanding.role_of[fact.path]}"
        features[f"share of {name}"] += fact.weight / total
        features[f"any {name}"] = 0.5
        if rank == 0:
            features[f"first is {name}"] = 0.5
        if rank < _MAX_WORDED_FACTS:
            features.update(
                dict.fromkeys((f"word {word}" for word in words_of(fact.brief or fact.action)), 0.25)
            )
    for role in understanding.roles:
        hunks = [hunk for file in files if file.role is role for hunk in file.hunks]
        added, deleted = sum(len(hunk.new) for hunk in hunks), sum(len(hunk.old) for hunk in hunks)
        features[f"{role} files"] = math.log1p(sum(file.role is role for file in files))
        features[f"{role} lines added"] = math.log1p(added) / 2
        features[f"{role} lines deleted"] = math.log1p(deleted) / 2
        features[f"{role} growth"] = (added - deleted) / (added + deleted + 1)
        if role is Role.SOURCE:
            features[f"source size {min((added + deleted).bit_length(), 10)}"] = 0.5
    return dict(features)


def message_features(subject: str, types: dict[str, float]) -> dict[str, float]:
    """`subject` is bare, and `types` is what the message classifier made of it."""
    words = [word.lower() for word in re.findall(r"[A-Za-z]+", imperative(subject) or subject)]
    features = dict.fromkeys((f"says {word}" for word in words), 0.5) | {
        f"opens {word}": 1.0 for word in words[:1]
    }
    return features | {
        f"message is {name}": math.log((p + _TINY) / (1 - p + _TINY)) / 2 for name, p in types.items()
    }


@dataclass(frozen=True)
class ChangeClassifier:
    alone: Weights
    with_message: Weights

    @classmethod
    def load(cls, folder: Path) -> Self:
        try:
            return TypeAdapter(cls).validate_json((folder / WEIGHTS_FILE).read_bytes())
        except (OSError, ValidationError):
            raise ModelError(
                f"{folder} lacks a readable {WEIGHTS_FILE}: `logwright train change-types` writes it"
            ) from None

    def probabilities(self, change: dict[str, float], message: dict[str, float]) -> dict[str, float]:
        """They add up to one. `message` is empty when there is none worth reading."""
        weights = self.with_message if message else self.alone
        known = [(value, weights[name]) for name, value in (change | message).items() if name in weights]
        scores = [sum(value * row[index] for value, row in known) for index in range(len(MAINTENANCE_TYPES))]
        odds = [math.exp(score - max(scores)) for score in scores]
        return {name: each / sum(odds) for name, each in zip(MAINTENANCE_TYPES, odds, strict=True)}
