"""Trains the change classifier on commits whose authors typed them with a Conventional Commits prefix."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import torch
from pydantic import TypeAdapter

from engine.change.git import Repository
from engine.change.model import Commit
from engine.change.read import read_commit
from engine.classify.change import WEIGHTS_FILE, ChangeClassifier, Weights, change_features, message_features
from engine.classify.decide import LABEL_OF
from engine.errors import GitError, LogwrightError
from engine.history.log import is_bot
from engine.history.subject import parse_subject
from engine.models import Models
from engine.report import MAINTENANCE_TYPES
from engine.training.checkpoint import write_atomically
from engine.training.mine import corpus_name
from engine.understanding import Understanding

_MAX_FILES, _MAX_LINES = 20, 1000
_MIN_REPOSITORIES = 8  # A feature seen in fewer belongs to those projects, not to a type.
_PENALTY = 2.0


@dataclass(frozen=True)
class Typed:
    label: str
    change: dict[str, float]
    message: dict[str, float]  # Without the prefix that gave the label.


_JSON = TypeAdapter(list[Typed])


def typed_commits(repository: Repository) -> Iterator[tuple[Commit, str, Understanding]]:
    """Newest first, with the label that each one's prefix stands for."""
    for commit in repository.log(["HEAD"], "--no-merges", "--max-count=5000"):
        label = LABEL_OF.get(parse_subject(commit.subject).conventional_type or "")
        if label is None or is_bot(commit):
            continue
        try:
            change = read_commit(repository, commit)
        except GitError:
            continue  # Partial copies of a repository lack some blobs.
        if (
            0 < len(change.files) <= _MAX_FILES
            and sum(file.changed_lines for file in change.files) <= _MAX_LINES
        ):
            yield commit, label, Understanding(change)


def read_typed(clone: Path, limit: int, folder: Path, models: Models) -> list[Typed]:
    """Kept in `folder`, so that a stopped run resumes."""
    cached = folder / "examples" / f"{corpus_name(clone)}.{limit}.json"
    if not cached.exists():
        found = [
            (label, change_features(understanding), parse_subject(commit.subject).bare)
            for commit, label, understanding in islice(typed_commits(Repository(clone)), limit)
        ]
        types = models.message_types([subject for _, _, subject in found])
        examples = [
            Typed(label, change, message_features(subject, each))
            for (label, change, subject), each in zip(found, types, strict=True)
        ]
        write_atomically(cached, _JSON.dump_json(examples))
    return _JSON.validate_json(cached.read_bytes())


def train(repositories: Sequence[Sequence[Typed]]) -> ChangeClassifier:
    labels = [example.label for repository in repositories for example in repository]
    if not labels:
        raise LogwrightError("no commit of these clones has a Conventional Commits prefix")
    return ChangeClassifier(
        alone=_fit([[each.change for each in repository] for repository in repositories], labels),
        with_message=_fit(
            [[each.change | each.message for each in repository] for repository in repositories], labels
        ),
    )


def _fit(repositories: list[list[dict[str, float]]], labels: list[str]) -> Weights:
    """Multinomial logistic regression with an L2 penalty."""
    examples = [example for repository in repositories for example in repository]
    spread = Counter(name for repository in repositories for name in {n for each in repository for n in each})
    names = sorted(
        name for name, count in spread.items() if count >= min(_MIN_REPOSITORIES, len(repositories))
    )
    inputs = torch.tensor([[example.get(name, 0.0) for name in names] for example in examples])
    targets = torch.tensor([MAINTENANCE_TYPES.index(label) for label in labels])
    weights = torch.zeros(len(names), len(MAINTENANCE_TYPES), requires_grad=True)
    optimizer = torch.optim.LBFGS([weights], max_iter=300, line_search_fn="strong_wolfe")

    def loss() -> torch.Tensor:
        optimizer.zero_grad()
        value = torch.nn.functional.cross_entropy(inputs @ weights, targets, reduction="sum")
        value = (value + _PENALTY * weights.square().sum()) / len(examples)
        torch.autograd.backward(value)
        return value

    optimizer.step(loss)  # type: ignore[no-untyped-call]
    return {
        name: (round(a, 3), round(b, 3), round(c, 3))
        for name, (a, b, c) in zip(names, weights.tolist(), strict=True)
    }


def save(classifier: ChangeClassifier, folder: Path) -> None:
    write_atomically(folder / WEIGHTS_FILE, TypeAdapter(ChangeClassifier).dump_json(classifier) + b"\n")
