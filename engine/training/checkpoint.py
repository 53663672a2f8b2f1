"""A training run's state in one safetensors file, so that a stopped run goes on as if it never stopped."""

import json
import os
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import Tensor, nn
from torch.optim import Optimizer

from engine.errors import ModelError


def write_atomically(path: Path, data: bytes) -> None:
    """After a crash, `path` holds either all of its old bytes or all of the new."""
    partial = path.with_name(f"{path.name}.partial")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with partial.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    except OSError as error:
        raise ModelError(f"cannot write {path}: {error.strerror}") from None


def save_checkpoint(
    path: Path, model: nn.Module, optimizer: Optimizer, step: int, settings: Mapping[str, object]
) -> None:
    """Stores the trainable parameters, the optimizer's moments and the random state after `step` steps.

    `settings` is whatever must not change in mid-run, as JSON values. Learning rates are not stored:
    set them from the step.
    """
    tensors: dict[str, Tensor] = {f"model/{name}": value for name, value in _trainable(model).items()}
    for index, state in optimizer.state_dict()["state"].items():
        tensors |= {f"optimizer/{index}/{name}": value for name, value in state.items()}
    tensors["random/cpu"] = torch.get_rng_state()
    if torch.cuda.is_available():
        tensors["random/cuda"] = torch.cuda.get_rng_state()
    stored = {name: value.detach().cpu().contiguous() for name, value in tensors.items()}
    write_atomically(path, save(stored, {"step": str(step), "settings": json.dumps(dict(settings))}))


def resume(path: Path, model: nn.Module, optimizer: Optimizer, settings: Mapping[str, object]) -> int:
    """Restores the checkpoint at `path`, if there is one, and returns the number of steps already done."""
    if not path.exists():
        return 0
    try:
        step, stored_settings, parts = _read(path)
        _require_same(path, stored_settings, json.loads(json.dumps(dict(settings))))
        with torch.no_grad():
            for name, parameter in _trainable(model).items():
                parameter.copy_(parts["model"][name])
        _restore_optimizer(optimizer, parts["optimizer"])
        _restore_random(parts["random"])
    except (OSError, SafetensorError, KeyError, ValueError, RuntimeError):
        raise ModelError(f"{path} is not a checkpoint of this model: remove it to start again") from None
    return step


def _trainable(model: nn.Module) -> dict[str, nn.Parameter]:
    return {name: value for name, value in model.named_parameters() if value.requires_grad}


def _read(path: Path) -> tuple[int, dict[str, object], dict[str, dict[str, Tensor]]]:
    parts: dict[str, dict[str, Tensor]] = defaultdict(dict)
    with safe_open(path, "pt") as file:
        metadata = file.metadata() or {}
        for key in file.offset_keys():
            part, _, name = key.partition("/")
            parts[part][name] = file.get_tensor(key).clone()
    return int(metadata["step"]), json.loads(metadata["settings"]), parts


def _require_same(path: Path, stored: Mapping[str, object], wanted: Mapping[str, object]) -> None:
    changed = sorted(name for name in {*stored, *wanted} if stored.get(name) != wanted.get(name))
    if changed:
        raise ModelError(
            f"{path} is from a run with different {', '.join(changed)}: remove it or train in another folder"
        )


def _restore_optimizer(optimizer: Optimizer, tensors: Mapping[str, Tensor]) -> None:
    state: dict[int, dict[str, Tensor]] = defaultdict(dict)
    for key, value in tensors.items():
        index, _, name = key.partition("/")
        state[int(index)][name] = value
    optimizer.load_state_dict({**optimizer.state_dict(), "state": state})


def _restore_random(states: Mapping[str, Tensor]) -> None:
    torch.set_rng_state(states["cpu"])
    if "cuda" in states and torch.cuda.is_available():
        torch.cuda.set_rng_state(states["cuda"])
