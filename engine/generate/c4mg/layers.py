"""Pre-norm Transformer layers with boolean masks.

torch's own layers also drop out attention weights and the wide hidden layer, which is slow on a CPU,
and project the memory anew for every beam.
"""

import torch
from torch import Tensor, nn

from engine.generate.c4mg.config import Config


class Attention(nn.Module):
    def __init__(self, config: Config) -> None:
        super().__init__()
        self.heads = config.heads
        self.query = nn.Linear(config.width, config.width)
        self.key_value = nn.Linear(config.width, 2 * config.width)
        self.output = nn.Linear(config.width, config.width)

    def forward(self, states: Tensor, memory: Tensor, bias: Tensor) -> Tensor:
        """`bias` is (B or 1, queries or 1, keys). A memory of batch size 1 is shared."""
        query = self.query(states).unflatten(-1, (self.heads, -1)).transpose(1, 2)
        both = self.key_value(memory).expand(len(states), -1, -1)
        key, value = both.unflatten(-1, (2, self.heads, -1)).permute(2, 0, 3, 1, 4)
        # Written out: on a CPU, the fused kernel's bfloat16 backward pass is several times slower.
        scores = (query * query.shape[-1] ** -0.5) @ key.mT + bias[:, None].to(query.dtype)
        mixed = scores.softmax(-1, dtype=scores.dtype) @ value
        output: Tensor = self.output(mixed.transpose(1, 2).flatten(2))
        return output


class Layer(nn.Module):
    def __init__(self, config: Config, *, crossing: bool) -> None:
        super().__init__()
        self.norms = nn.ModuleList(nn.LayerNorm(config.width) for _ in range(2 + crossing))
        self.attention = Attention(config)
        self.cross_attention = Attention(config) if crossing else None
        self.feed_forward = nn.Sequential(
            nn.Linear(config.width, config.feed_forward),
            nn.ReLU(),
            nn.Linear(config.feed_forward, config.width),
        )
        self.dropout = nn.Dropout(config.dropout)

    def forward(
        self, states: Tensor, bias: Tensor, memory: Tensor | None, memory_bias: Tensor | None
    ) -> Tensor:
        normed = self.norms[0](states)
        states = states + self.attention(normed, normed, bias)
        if self.cross_attention:
            states = states + self.dropout(self.cross_attention(self.norms[2](states), memory, memory_bias))
        output: Tensor = states + self.dropout(self.feed_forward(self.norms[1](states)))
        return output


class Stack(nn.Module):
    def __init__(self, config: Config, layers: int, *, crossing: bool = False) -> None:
        super().__init__()
        self.layers = nn.ModuleList(Layer(config, crossing=crossing) for _ in range(layers))

    def forward(
        self, states: Tensor, mask: Tensor, memory: Tensor | None = None, visible: Tensor | None = None
    ) -> Tensor:
        bias, memory_bias = _bias(mask), None if visible is None else _bias(visible)
        for layer in self.layers:
            states = layer(states, bias, memory, memory_bias)
        return states


def _bias(mask: Tensor) -> Tensor:
    return torch.where(mask, 0.0, -torch.inf)
