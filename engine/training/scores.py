"""Overlap between a generated subject and the author's, from 0 to 100."""

import re

from rapidfuzz.distance import Indel
from sacrebleu.metrics.bleu import BLEU

from engine.history.subject import parse_subject

_CAMEL_CASE = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")
_WORD = re.compile(r"[^\W_]+")
_B_NORM = BLEU(tokenize="none", smooth_method="add-k", smooth_value=1, effective_order=True)


def scored_words(subject: str) -> list[str]:
    """Of the bare subject, so that copying a prefix or a ticket earns nothing."""
    return _WORD.findall(_CAMEL_CASE.sub(" ", parse_subject(subject).bare).lower())


def rouge_l(generated: str, reference: str) -> float:
    ours, theirs = scored_words(generated), scored_words(reference)
    # The F1 of the longest common subsequence is the normalised insert-and-delete similarity.
    return 100 * Indel.normalized_similarity(ours, theirs) if ours and theirs else 0.0


def b_norm(generated: str, reference: str) -> float:
    """Sentence BLEU-4 with add-one smoothing for n > 1."""
    return _B_NORM.sentence_score(
        " ".join(scored_words(generated)), [" ".join(scored_words(reference))]
    ).score
