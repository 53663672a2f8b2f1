"""C4MG: the dynamic encoder and the pointer decoder. Equation numbers are those of Du et al. (2025)."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from engine.generate.c4mg.batch import Batch
from engine.generate.c4mg.config import Config
from engine.generate.c4mg.features import OLD, STATES
from engine.generate.c4mg.layers import Stack
from engine.generate.c4mg.vocabulary import SHAPES, Special

_TINY = 1e-9
_SHAPE_WEIGHT = 0.5


class Memory(NamedTuple):
    """What the decoder sees of a change."""

    states: Tensor  # (B, M, width)
    ids: Tensor  # (B, M)
    visible: Tensor  # (B, 1, M)


class Step(NamedTuple):
    """The decoder's view at S positions."""

    states: Tensor  # (B, S, width)
    pointer: Tensor  # (B, S, M), sums to 1
    probabilities: Tensor  # (B, S, vocabulary), generating and copying together


class Losses(NamedTuple):
    total: Tensor
    words: Tensor  # Equation 13, for each token.
    invariance: Tensor  # Equation 15.


def _small_embedding(count: int, width: int) -> nn.Embedding:
    # Small beside the words, so that what a token is outweighs where it stands until training says otherwise.
    return nn.Embedding(count, width, _weight=torch.randn(count, width) * 0.3)


class DynamicEncoder(nn.Module):
    def __init__(self, config: Config) -> None:
        super().__init__()
        self.states = _small_embedding(STATES, config.width)
        self.positions = _small_embedding(config.statement_tokens, config.width)
        self.order = _small_embedding(config.changed_tokens + config.context_tokens, config.width)
        self.block = Stack(config, config.block_layers)
        self.old_fusion = Stack(config, config.fusion_layers)
        self.new_fusion = Stack(config, config.fusion_layers)
        self.difference = Stack(config, config.difference_layers)
        self.norm = nn.LayerNorm(config.width)

    def forward(self, embedded: Tensor, batch: Batch) -> tuple[Memory, Tensor]:
        """Also returns the context invariance loss."""
        ids, _, state, position, statement, block, sides, _ = batch.tokens.unbind(-1)
        tokens = self.block(embedded + self.states(state) + self.positions(position), batch.token_mask)

        # Equation 5: a block is the mean of its tokens. (B, N, T) @ (B, T, width)
        membership = functional.one_hot(block, batch.old_mask.shape[1]).mT * (ids != Special.PAD)[:, None]
        blocks = (membership / membership.sum(-1, keepdim=True).clamp(min=1)) @ tokens
        old, new = self.old_fusion(blocks, batch.old_mask), self.new_fusion(blocks, batch.new_mask)

        # Equations 10 to 12: each changed token is joined by its block, as fused in that block's version.
        length = batch.visible.shape[1]
        index = block[:, :length, None].expand(-1, -1, blocks.shape[-1])
        fused = torch.where(sides[:, :length, None] == OLD, old.gather(1, index), new.gather(1, index))
        visible = batch.visible[:, None]
        changed = self.difference(tokens[:, :length] + fused + self.order(statement[:, :length]), visible)

        change, before, after = batch.partners.unbind(-1)
        drift = (old - blocks)[change, before] - (new - blocks)[change, after]
        invariance = drift.float().square().mean(-1).sum() / max(len(change), 1)
        return Memory(self.norm(changed), ids[:, :length], visible), invariance


class C4MG(nn.Module):
    def __init__(self, config: Config) -> None:
        super().__init__()
        self.config = config
        width = config.width
        self.words = nn.Embedding(
            config.vocabulary, width, _weight=torch.randn(config.vocabulary, width) * width**-0.5
        )
        self.shapes = _small_embedding(SHAPES, width)
        self.encoder = DynamicEncoder(config)
        self.positions = _small_embedding(config.subject_tokens, width)
        self.decoder = Stack(config, config.decoder_layers, crossing=True)
        self.norm = nn.LayerNorm(width)
        self.word_bias = nn.Parameter(torch.zeros(config.vocabulary))
        self.pointer_query = nn.Linear(width, width)
        self.gate = nn.Linear(2 * width, 1)
        self.shape_head = nn.Sequential(nn.Linear(3 * width, width), nn.ReLU(), nn.Linear(width, SHAPES))
        self.dropout = nn.Dropout(config.dropout)

    def embed(self, tokens: Tensor) -> Tensor:
        """`tokens` is (..., 2 or more): id, then shape."""
        embedded: Tensor = self.words(tokens[..., 0]) * self.config.width**0.5 + self.shapes(tokens[..., 1])
        return embedded

    def encode(self, batch: Batch) -> tuple[Memory, Tensor]:
        encoded: tuple[Memory, Tensor] = self.encoder(self.dropout(self.embed(batch.tokens)), batch)
        return encoded

    def decode(self, memory: Memory, written: Tensor, *, last_only: bool = False) -> Step:
        """`written` is (B, S, 2) and opens with START. Position s predicts token s + 1."""
        inputs = self.dropout(self.embed(written) + self.positions.weight[: written.shape[1]])
        causal = written.new_ones(1, written.shape[1], written.shape[1], dtype=torch.bool).tril()
        states = self.norm(self.decoder(inputs, causal, memory.states, memory.visible))
        states = states[:, -1:] if last_only else states
        scores = self.pointer_query(states) @ memory.states.mT * self.config.width**-0.5
        pointer = scores.float().masked_fill(~memory.visible, -torch.inf).softmax(-1)
        generating = self.gate(torch.cat([states, pointer @ memory.states], -1)).float().sigmoid()
        generated = functional.linear(states, self.words.weight, self.word_bias).float().softmax(-1)
        sources = memory.ids[:, None].expand_as(pointer)
        return Step(
            states, pointer, (generating * generated).scatter_add(-1, sources, (1 - generating) * pointer)
        )

    def shape_logits(self, memory: Memory, states: Tensor, pointer: Tensor, ids: Tensor) -> Tensor:
        """Capitals and spacing of the chosen `ids` (B, S), seeing the places that they may be copied from."""
        matching = pointer * (memory.ids[:, None] == ids[..., None])
        copied = (matching / (matching.sum(-1, keepdim=True) + 1e-4)) @ memory.states
        words = self.words(ids) * self.config.width**0.5
        logits: Tensor = self.shape_head(torch.cat([states, copied, words], -1))
        return logits.float()

    def forward(self, batch: Batch) -> Losses:
        memory, invariance = self.encode(batch)
        start = batch.subject.new_tensor([Special.START, 0]).expand(len(batch.subject), 1, 2)
        step = self.decode(memory, torch.cat([start, batch.subject[:, :-1]], 1))
        ids, shapes = batch.subject.unbind(-1)
        real = ids != Special.PAD
        words = -(step.probabilities.gather(-1, ids[..., None])[real] + _TINY).log().mean()
        logits = self.shape_logits(memory, step.states, step.pointer, ids)
        shape = functional.cross_entropy(logits[real], shapes[real])
        total = words + _SHAPE_WEIGHT * shape + self.config.invariance_weight * invariance
        return Losses(total, words, invariance)
