"""Starts C4MG's word embeddings from those of a pretrained encoder."""

from collections.abc import Sequence

import torch
from torch import Tensor

from engine.classify.base import load_base
from engine.errors import ModelError


def pretrained_embeddings(words: Sequence[str], name: str, width: int) -> Tensor:
    """Each word as the mean of the encoder's tokens for it, reduced to `width` principal components."""
    model, tokenizer = load_base(name)
    table = model.get_input_embeddings().get_parameter("weight").detach()
    if min(table.shape[1], len(words)) < width:
        raise ModelError(f"the embeddings of {name} cannot fill a width of {width}")
    spelled = tokenizer([f" {word}" for word in words], add_special_tokens=False)["input_ids"]
    vectors = torch.stack([table[ids or [0]].mean(0) for ids in spelled])
    vectors -= vectors.mean(0)
    components = torch.linalg.svd(vectors, full_matrices=False).Vh[:width]
    return torch.nn.functional.normalize(vectors @ components.T)
