"""The trained classifier: commit messages in, a probability for each maintenance type out."""

from collections.abc import Sequence
from pathlib import Path
from typing import Self

import torch
from pydantic import TypeAdapter, ValidationError
from safetensors import SafetensorError
from safetensors.torch import load_file

from engine.classify.base import load_base
from engine.classify.config import CONFIG_FILE, WEIGHTS_FILE, ClassifierConfig
from engine.classify.model import PromptModel
from engine.classify.text import normalise
from engine.device import pick_device
from engine.errors import ModelError
from engine.report import MAINTENANCE_TYPES

SHIPPED = Path(__file__).parent.parent / "weights" / "classifier"
_BATCH_SIZE = 16


class Classifier:
    def __init__(self, model: PromptModel) -> None:
        self._model = model

    @classmethod
    def load(cls, folder: Path | None = None, base: str | None = None) -> Self:
        """`folder` defaults to the shipped weights. `base` says where else to find their base model."""
        folder = folder or SHIPPED
        config, weights = _read(folder)
        base = base or config.base
        model = PromptModel(*load_base(base), config)
        if _shapes(weights) != _shapes(dict(model.trained_parameters())):
            raise ModelError(f"the classifier in {folder} does not fit {base}: give it {config.base}")
        model.load_state_dict(weights, strict=False)
        model.merge_adapter()
        return cls(model.to(pick_device()).eval())

    def probabilities(self, messages: Sequence[str]) -> list[dict[str, float]]:
        """The types are independent: a message's probabilities need not add up to one."""
        rows = [self._model.encode(normalise(message)) for message in messages]
        order = sorted(range(len(rows)), key=lambda index: len(rows[index]))
        found: dict[int, list[float]] = {}
        for start in range(0, len(order), _BATCH_SIZE):
            batch = order[start : start + _BATCH_SIZE]
            with torch.inference_mode():
                logits = self._model([rows[index] for index in batch])
            found.update(zip(batch, logits.sigmoid().tolist(), strict=True))
        return [dict(zip(MAINTENANCE_TYPES, found[index], strict=True)) for index in range(len(rows))]


def _read(folder: Path) -> tuple[ClassifierConfig, dict[str, torch.Tensor]]:
    try:
        config = TypeAdapter(ClassifierConfig).validate_json((folder / CONFIG_FILE).read_text("utf-8-sig"))
        return config, load_file(folder / WEIGHTS_FILE)
    except (OSError, UnicodeDecodeError, ValidationError, SafetensorError) as error:
        raise ModelError(
            f"{folder} lacks a readable {CONFIG_FILE} and {WEIGHTS_FILE}:"
            " `logwright train classifier` writes them"
        ) from error


def _shapes(tensors: dict[str, torch.Tensor]) -> dict[str, torch.Size]:
    return {name: tensor.shape for name, tensor in tensors.items()}
