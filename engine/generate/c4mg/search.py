"""Beam search over C4MG's decoder, for one change."""

from typing import NamedTuple

import torch
from torch import Tensor

from engine.generate.c4mg.model import C4MG, Memory
from engine.generate.c4mg.vocabulary import Special, Token

_MIN_TOKENS = 3


class Hypothesis(NamedTuple):
    tokens: list[Token]
    score: float  # The mean log-probability of its tokens, the end included.


def beam_search(model: C4MG, memory: Memory, width: int) -> list[Hypothesis]:
    """Up to `width` finished subjects, best first."""
    written = memory.ids.new_tensor([[[Special.START, 0]]])  # (beams, length, 2)
    totals = memory.states.new_zeros(1, dtype=torch.float)
    finished: list[Hypothesis] = []
    for length in range(1, model.config.subject_tokens + 1):
        step = model.decode(memory, written, last_only=True)
        scores = totals[:, None] + _allowed(step.probabilities[:, 0].log(), written[..., 0])
        best, flat = scores.flatten().topk(width)
        beams, ids = flat // scores.shape[1], flat % scores.shape[1]
        shapes = model.shape_logits(memory, step.states[beams], step.pointer[beams], ids[:, None]).argmax(-1)
        written = torch.cat([written[beams], torch.stack([ids[:, None], shapes], -1)], 1)
        ended = ids == Special.END
        for tokens, total in zip(written[ended].tolist(), best[ended].tolist(), strict=True):
            finished.append(Hypothesis([(id_, shape) for id_, shape in tokens[1:-1]], total / length))
        written, totals = written[~ended], best[~ended]
        if len(finished) >= width or not len(written):
            break
    return sorted(finished, key=lambda hypothesis: -hypothesis.score)[:width]


def _allowed(scores: Tensor, written: Tensor) -> Tensor:
    """Rules out markers, an early end, and the loops that small models fall into."""
    ending = scores[:, Special.END].clone()
    scores[:, : len(Special)] = -torch.inf
    if written.shape[1] > _MIN_TOKENS:
        scores[:, Special.END] = ending
    for beam, ids in enumerate(written.tolist()):
        repeats = [ids[at + 2] for at in range(len(ids) - 2) if ids[at : at + 2] == ids[-2:]]
        scores[beam, [ids[-1], *repeats]] = -torch.inf
    return scores
