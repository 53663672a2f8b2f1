"""Classifies a change together with its message."""

from engine.change.roles import Role
from engine.classify.change import change_features, message_features
from engine.classify.decide import decide
from engine.classify.weak import is_weak
from engine.facts.model import COMMENT_KINDS, SUBJECT_LENGTH
from engine.generate.summary import summarise
from engine.history.subject import is_git_message, parse_subject
from engine.models import Models
from engine.report import MAINTENANCE_TYPES, Classification
from engine.understanding import Understanding

_LAYOUT_KINDS = frozenset({"format_only", "reordered"})
_REFACTORING_KINDS = frozenset({"symbol_renamed", "variable_renamed", "symbol_moved"})


def classify_change(
    models: Models, understanding: Understanding, message: str, threshold: float
) -> Classification:
    """A weak message counts only for its prefix."""
    if not understanding.change.files:
        return decide(dict.fromkeys(MAINTENANCE_TYPES, 0.0), message, threshold=threshold)
    subject = parse_subject(message)
    useful = not is_weak(message) and not is_git_message(message) and subject.bare.isascii()
    said = message_features(subject.bare, models.message_types([subject.bare])[0]) if useful else {}
    types = models.change_classifier.probabilities(change_features(understanding), said)
    description = subject.bare if useful else summarise(understanding.facts, SUBJECT_LENGTH).subject
    known = subject.conventional_type or _type_of_facts(understanding)
    return decide(types, f"{known}: {description}" if known else description, understanding.roles, threshold)


def _type_of_facts(understanding: Understanding) -> str | None:
    kinds = {fact.kind for fact in understanding.facts}
    if kinds <= _LAYOUT_KINDS:
        return "style"
    rest = kinds - COMMENT_KINDS - _LAYOUT_KINDS
    if not rest:
        return "docs"
    return "refactor" if rest <= _REFACTORING_KINDS and Role.SOURCE in understanding.roles else None
