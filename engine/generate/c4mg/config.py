"""The sizes of a C4MG model and of its input."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Config:
    vocabulary: int
    width: int
    heads: int
    feed_forward: int
    block_layers: int
    fusion_layers: int
    difference_layers: int
    decoder_layers: int
    changed_tokens: int
    context_tokens: int
    statement_tokens: int
    subject_tokens: int = 32
    dropout: float = 0.1
    invariance_weight: float = 0.1


PRESETS = {
    "small": Config(
        vocabulary=6000,
        width=256,
        heads=4,
        feed_forward=768,
        block_layers=1,
        fusion_layers=1,
        difference_layers=2,
        decoder_layers=2,
        changed_tokens=160,
        context_tokens=64,
        statement_tokens=32,
    ),
    # The paper gives no input limits. Its vocabulary is CodeBERT's, of this size.
    "paper": Config(
        vocabulary=50265,
        width=512,
        heads=8,
        feed_forward=2048,
        block_layers=2,
        fusion_layers=2,
        difference_layers=2,
        decoder_layers=6,
        changed_tokens=384,
        context_tokens=384,
        statement_tokens=64,
    ),
}
