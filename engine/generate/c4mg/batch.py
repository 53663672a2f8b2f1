"""Pads several changes into tensors, and turns their edges into attention masks."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from engine.generate.c4mg.features import NEW, OLD, Column, Features, Table

# The CPU's matrix library builds and keeps a kernel for every shape, so lengths are rounded up.
_LENGTH_STEP = 16


class Batch(NamedTuple):
    """B changes, T tokens, N blocks, S subject tokens. A mask is true where attention is allowed."""

    tokens: Tensor  # (B, T, Column)
    token_mask: Tensor  # (B, T, T), equation 4
    old_mask: Tensor  # (B, N, N), equation 7
    new_mask: Tensor  # (B, N, N), equation 9
    partners: Tensor  # (pairs, 3): change, old block, new block
    visible: Tensor  # (B, M): which of the first M tokens the decoder sees
    subject: Tensor  # (B, S, 2)


def collate(changes: Sequence[Features], device: torch.device) -> Batch:
    tokens = _padded([change.tokens for change in changes], _LENGTH_STEP)
    blocks = _rounded(int(tokens[..., Column.BLOCK].max()) + 1, _LENGTH_STEP // 2)
    visible = tokens[..., Column.VISIBLE].astype(bool)
    arrays = (
        tokens,
        np.stack([_token_mask(change, tokens.shape[1]) for change in changes]),
        np.stack([_block_mask(change.block_edges, OLD, blocks) for change in changes]),
        np.stack([_block_mask(change.block_edges, NEW, blocks) for change in changes]),
        np.concatenate(
            [np.insert(change.partners, 0, row, axis=1) for row, change in enumerate(changes)], dtype=int
        ),
        visible[:, : _rounded(int(visible.sum(1).max()), _LENGTH_STEP)],
        _padded([change.subject for change in changes], _LENGTH_STEP // 2),
    )
    return Batch(*(torch.from_numpy(array).to(device) for array in arrays))


def _rounded(length: int, step: int) -> int:
    return -(-length // step) * step


def _padded(tables: list[Table], step: int) -> NDArray[np.int64]:
    padded = np.zeros(
        (len(tables), _rounded(max(map(len, tables)), step), tables[0].shape[1]), dtype=np.int64
    )
    for row, table in zip(padded, tables, strict=True):
        row[: len(table)] = table
    return padded


def _adjacency(edges: Table, size: int) -> NDArray[np.bool_]:
    """Everything attends to itself, and along edges in both directions."""
    matrix = np.eye(size, dtype=bool)
    matrix[edges[:, 0], edges[:, 1]] = matrix[edges[:, 1], edges[:, 0]] = True
    return matrix


def _token_mask(change: Features, length: int) -> NDArray[np.bool_]:
    statement, block = change.tokens[:, Column.STATEMENT], change.tokens[:, Column.BLOCK]
    marker = change.tokens[:, Column.POSITION] == 0
    linked = _adjacency(change.statement_edges, int(statement.max()) + 1)[statement][:, statement]
    mask = np.eye(length, dtype=bool)
    mask[: len(block), : len(block)] = linked | (marker[:, None] & marker & (block[:, None] == block))
    return mask


def _block_mask(edges: Table, side: int, size: int) -> NDArray[np.bool_]:
    return _adjacency(edges[edges[:, 2] & side != 0], size)
