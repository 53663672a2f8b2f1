"""Trains C4MG from shards. A run that is stopped goes on from its last checkpoint."""

import json
import random
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass
from itertools import islice
from pathlib import Path

import torch
from safetensors.torch import save

from engine.device import autocast, pick_device
from engine.generate.c4mg.batch import collate
from engine.generate.c4mg.config import Config
from engine.generate.c4mg.features import Features
from engine.generate.c4mg.generator import CONFIG_FILE, VOCABULARY_FILE, WEIGHTS_FILE
from engine.generate.c4mg.model import C4MG
from engine.generate.c4mg.vocabulary import Vocabulary
from engine.training.checkpoint import resume, save_checkpoint, write_atomically
from engine.training.embeddings import pretrained_embeddings
from engine.training.shards import load_split, prepare

_WARM_UP_SHARE = 0.04
_BUCKET_BATCHES = 40  # Examples are sorted by length within this many batches, to spare padding.


@dataclass(frozen=True)
class Recipe:
    epochs: int
    batch_size: int
    learning_rate: float
    embeddings: str | None  # A pretrained encoder's name or folder.
    seed: int = 0


@dataclass(frozen=True)
class Run:
    """`folder` gets the shards, the checkpoint, and the model as it stood at that checkpoint."""

    folder: Path
    config: Config
    recipe: Recipe
    checkpoint_steps: int = 250


def train(run: Run, corpus: Path | None, report: Callable[[str], None]) -> None:
    vocabulary = prepare(corpus, run.folder / "shards", run.config, report)
    training, validation = load_split(run.folder / "shards")
    checkpoint = run.folder / "checkpoint.safetensors"
    model = _new_model(run, vocabulary, pretrained=not checkpoint.exists()).to(pick_device())
    optimizer = _optimizer(model)
    settings = asdict(run.config) | asdict(run.recipe) | {"examples": len(training)}
    done = resume(checkpoint, model, optimizer, settings)
    steps = run.recipe.epochs * -(-len(training) // run.recipe.batch_size)
    report(f"Training on {len(training)} examples from step {done} of {steps}")
    started, losses = time.monotonic(), []
    for step, changes in islice(enumerate(_batches(training, run.recipe), 1), done, None):
        rate = run.recipe.learning_rate * min(
            step / (_WARM_UP_SHARE * steps), (steps - step + 1) / steps / 0.7, 1
        )
        losses.append(_learn(model, optimizer, changes, rate))
        if step % run.checkpoint_steps == 0 or step == steps:
            held_back = validation_loss(model, validation, run.recipe.batch_size)
            _export(run.folder / "model", model, vocabulary)
            save_checkpoint(checkpoint, model, optimizer, step, settings)
            minutes, loss = (time.monotonic() - started) / 60, sum(losses) / len(losses)
            report(
                f"step {step} of {steps}: loss {loss:.3f}, held back {held_back:.3f}, {minutes:.1f} minutes"
            )
            losses.clear()


@torch.no_grad()
def validation_loss(model: C4MG, changes: Sequence[Features], batch_size: int) -> float:
    """Cross-entropy for each subject token."""
    device = model.word_bias.device
    ordered = sorted(changes, key=lambda change: len(change.tokens))
    total = 0.0
    model.eval()
    for start in range(0, len(ordered), batch_size):
        batch = ordered[start : start + batch_size]
        with autocast(device):
            total += model(collate(batch, device)).words.item() * sum(len(each.subject) for each in batch)
    return total / sum(len(change.subject) for change in changes)


def _new_model(run: Run, vocabulary: Vocabulary, *, pretrained: bool) -> C4MG:
    torch.manual_seed(run.recipe.seed)
    # A small corpus can yield fewer words than the preset has room for.
    model = C4MG(Config(**asdict(run.config) | {"vocabulary": len(vocabulary.words)}))
    if pretrained and run.recipe.embeddings:
        model.words.weight.data = pretrained_embeddings(
            vocabulary.words, run.recipe.embeddings, run.config.width
        )
    return model


def _optimizer(model: C4MG) -> torch.optim.Optimizer:
    groups = [
        {"params": [each for each in model.parameters() if each.dim() > 1], "weight_decay": 0.1},
        {"params": [each for each in model.parameters() if each.dim() <= 1], "weight_decay": 0.0},
    ]
    return torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=True)


def _batches(changes: Sequence[Features], recipe: Recipe) -> Iterator[list[Features]]:
    """The same order for the same seed, which is what lets a run resume."""
    generator = random.Random(recipe.seed)
    size, bucket_size = recipe.batch_size, recipe.batch_size * _BUCKET_BATCHES
    for _ in range(recipe.epochs):
        shuffled = generator.sample(changes, len(changes))
        batches = []
        for start in range(0, len(shuffled), bucket_size):
            bucket = sorted(shuffled[start : start + bucket_size], key=lambda change: len(change.tokens))
            batches += [bucket[at : at + size] for at in range(0, len(bucket), size)]
        yield from generator.sample(batches, len(batches))


def _learn(model: C4MG, optimizer: torch.optim.Optimizer, changes: list[Features], rate: float) -> float:
    device = model.word_bias.device
    for group in optimizer.param_groups:
        group["lr"] = rate
    model.train()
    with autocast(device):
        losses = model(collate(changes, device))
    optimizer.zero_grad()
    losses.total.backward()
    torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
    optimizer.step()
    return float(losses.words.item())


def _export(folder: Path, model: C4MG, vocabulary: Vocabulary) -> None:
    weights = {name: value.half().cpu() for name, value in model.state_dict().items()}
    write_atomically(folder / CONFIG_FILE, json.dumps(asdict(model.config), indent=2).encode() + b"\n")
    write_atomically(folder / VOCABULARY_FILE, vocabulary.serialised.encode())
    write_atomically(folder / WEIGHTS_FILE, save(weights))
