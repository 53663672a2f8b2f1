"""Trains the classifier's prompts, label words and adapter."""

import hashlib
import json
import random
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

import torch
from peft.helpers import disable_input_dtype_casting
from safetensors.torch import save
from torch import nn

from engine.classify.base import load_base
from engine.classify.config import CONFIG_FILE, WEIGHTS_FILE, ClassifierConfig
from engine.classify.model import PromptModel
from engine.classify.text import normalise
from engine.device import autocast, has_bfloat16, pick_device
from engine.report import MAINTENANCE_TYPES
from engine.training.checkpoint import resume, save_checkpoint, write_atomically
from engine.training.labelled import Labelled

CHECKPOINT_FILE = "checkpoint.safetensors"
_CHECKPOINT_STEPS = 25
_BATCHES_SORTED_TOGETHER = 6

Batch = list[tuple[list[int], list[bool]]]  # Token ids, and whether each type applies.
Progress = Callable[[int, int, float], None]  # Steps done, all steps, the last loss.


@dataclass(frozen=True)
class Recipe:
    epochs: int
    batch_size: int = 16
    learning_rate: float = 4e-4
    warmup_share: float = 0.08
    label_smoothing: float = 0.04
    subject_only_share: float = 0.25  # Most real messages have no body; most of Sarwar's have one.
    seed: int = 0


def train_classifier(
    examples: Sequence[Labelled], folder: Path, config: ClassifierConfig, recipe: Recipe, progress: Progress
) -> None:
    """Leaves a classifier in `folder`, going on from the checkpoint there if there is one."""
    torch.manual_seed(recipe.seed)
    model = _trainable_model(config)
    optimizer = torch.optim.AdamW(model.trained_parameters().values(), fused=True)
    batches = _batches(model, examples, recipe)
    checkpoint = folder / CHECKPOINT_FILE
    settings = {**asdict(config), **asdict(recipe), "data": _digest(examples)}
    for step in range(resume(checkpoint, model, optimizer, settings) + 1, len(batches) + 1):
        optimizer.param_groups[0]["lr"] = _learning_rate(recipe, (step - 0.5) / len(batches))
        loss = _learn(model, optimizer, batches[step - 1], recipe)
        # The first step is saved too, so that a folder that cannot be written is reported at once.
        if step % _CHECKPOINT_STEPS == 0 or step in (1, len(batches)):
            save_checkpoint(checkpoint, model, optimizer, step, settings)
        progress(step, len(batches), loss)
    _export(model, folder)


def _trainable_model(config: ClassifierConfig) -> PromptModel:
    device = pick_device()
    model = PromptModel(*load_base(config.base), config).to(device).train()
    for name, module in model.named_modules():
        if isinstance(module, nn.Dropout) and name.endswith(("attention.self.dropout", "attention.dropout")):
            module.p = 0.0  # It would rule out the fused attention kernel on a CPU.
        if isinstance(module, nn.Linear) and not module.weight.requires_grad and has_bfloat16(device):
            module.bfloat16()  # Or autocast converts the frozen weights again at every step.
    return model


def _batches(model: PromptModel, examples: Sequence[Labelled], recipe: Recipe) -> list[Batch]:
    """Every batch of the run. Rows of like length go together, to spare padding."""
    chance, batches = random.Random(recipe.seed), []
    for _ in range(recipe.epochs):
        rows = [
            (
                model.encode(
                    normalise(row.message, subject_only=chance.random() < recipe.subject_only_share)
                ),
                [name in row.types for name in MAINTENANCE_TYPES],
            )
            for row in chance.sample(examples, len(examples))
        ]
        pools = _chunks(rows, recipe.batch_size * _BATCHES_SORTED_TOGETHER)
        epoch = _chunks([row for pool in pools for row in sorted(pool, key=_length)], recipe.batch_size)
        batches += chance.sample(epoch, len(epoch))
    return batches


def _length(row: tuple[list[int], list[bool]]) -> int:
    return len(row[0])


def _chunks(rows: Batch, size: int) -> list[Batch]:
    return [rows[start : start + size] for start in range(0, len(rows), size)]


def _learning_rate(recipe: Recipe, done: float) -> float:
    return recipe.learning_rate * min(done / recipe.warmup_share, (1 - done) / (1 - recipe.warmup_share))


def _learn(model: PromptModel, optimizer: torch.optim.Optimizer, batch: Batch, recipe: Recipe) -> float:
    device = model.prompts.device
    with autocast(device), disable_input_dtype_casting(model):
        logits = model([ids for ids, _ in batch])
    targets = torch.tensor([types for _, types in batch], dtype=torch.float32, device=device)
    smoothed = targets * (1 - recipe.label_smoothing) + recipe.label_smoothing / 2
    loss = nn.functional.binary_cross_entropy_with_logits(logits, smoothed)
    optimizer.zero_grad()
    torch.autograd.backward(loss)
    nn.utils.clip_grad_norm_(model.trained_parameters().values(), 1.0)
    optimizer.step()
    return loss.item()


def _digest(examples: Sequence[Labelled]) -> str:
    rows = [(example.message, sorted(example.types)) for example in examples]
    return hashlib.sha256(json.dumps(rows).encode()).hexdigest()


def _export(model: PromptModel, folder: Path) -> None:
    weights = {name: value.detach().cpu().half() for name, value in model.trained_parameters().items()}
    write_atomically(folder / WEIGHTS_FILE, save(weights))
    write_atomically(folder / CONFIG_FILE, f"{json.dumps(asdict(model.config), indent=2)}\n".encode())
