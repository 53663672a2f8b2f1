"""The trained models, each loaded on first use. Importing this does not import torch."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from engine.classify.change import ChangeClassifier
from engine.generate.candidate import Candidate
from engine.graph.model import FileGraph

if TYPE_CHECKING:
    from engine.classify.classifier import Classifier
    from engine.generate.c4mg.generator import Generator

WEIGHTS = Path(__file__).parent / "weights"


@dataclass(frozen=True)
class Models:
    classifier_base: str | None = None
    c4mg_folder: Path = WEIGHTS / "c4mg"

    @cached_property
    def _classifier(self) -> "Classifier":
        from engine.classify.classifier import Classifier

        return Classifier.load(base=self.classifier_base)

    @cached_property
    def _generator(self) -> "Generator":
        from engine.generate.c4mg.generator import Generator

        return Generator.load(self.c4mg_folder)

    @cached_property
    def change_classifier(self) -> ChangeClassifier:
        return ChangeClassifier.load(WEIGHTS / "change-types")

    def message_types(self, messages: Sequence[str]) -> list[dict[str, float]]:
        return self._classifier.probabilities(messages) if messages else []

    def propose(self, graphs: Sequence[FileGraph]) -> list[Candidate]:
        return self._generator.propose(graphs)
