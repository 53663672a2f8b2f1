"""Chooses the plain subject: a phrased fact, or a model's candidate that passed the checks."""

from collections.abc import Callable
from dataclasses import dataclass

from engine.facts.model import Fact
from engine.generate.candidate import Candidate
from engine.generate.summary import summarise
from engine.understanding import Understanding


@dataclass(frozen=True)
class Choice:
    subject: str
    confidence: float
    generator: str
    told: tuple[Fact, ...] = ()


def choose(understanding: Understanding, propose: Callable[[], list[Candidate]], limit: int) -> Choice:
    summary = summarise(understanding.facts, limit)
    return Choice(summary.subject, summary.share, "facts", summary.told)
