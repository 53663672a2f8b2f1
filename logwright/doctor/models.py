"""Loads each model, downloading nothing, and tries the device."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from huggingface_hub import constants, try_to_load_from_cache
from huggingface_hub.errors import HFValidationError

from engine.classify.config import ClassifierConfig
from engine.errors import ModelError
from engine.models import Models
from logwright.doctor.finding import Finding, fault, ok, warning

_NVIDIA_DRIVER = Path("/dev/nvidiactl")


def check_models(classifier_base: str | None) -> Iterator[Finding]:
    models = Models(classifier_base)
    yield _try("the change classifier loads", lambda: models.change_classifier)
    yield _try("C4MG loads", lambda: models.propose([]))
    base = classifier_base or ClassifierConfig.base
    if _is_to_be_downloaded(base):
        yield _missing_base(base)
        return
    with _offline():
        yield _try(f"the message classifier runs on {base}", lambda: models.message_types(["Fix a crash"]))


def _try(success: str, use: Callable[[], object]) -> Finding:
    try:
        use()
    except ModelError as error:
        return fault(error)
    except RuntimeError as error:  # How PyTorch reports a device's troubles.
        return fault(
            str(error).partition("\n")[0], "Free the device's memory, or hide it with CUDA_VISIBLE_DEVICES=."
        )
    return ok(success)


def _is_to_be_downloaded(base: str) -> bool:
    if Path(base).exists() or base.startswith((".", "/")):
        return False
    try:
        return not isinstance(try_to_load_from_cache(base, "config.json"), str)
    except HFValidationError:
        return False


def _missing_base(base: str) -> Finding:
    remedy = (
        f"Without access to the hub, run `hf download {base} --local-dir FOLDER` elsewhere,"
        " and set LOGWRIGHT_CLASSIFIER_BASE to a copy of that folder."
    )
    if constants.HF_HUB_OFFLINE:
        return fault(f"{base} is not in the cache, and HF_HUB_OFFLINE is set", remedy)
    return warning(f"{base} is not in the cache; its first use will download it", remedy)


@contextmanager
def _offline() -> Iterator[None]:
    """An incomplete cache would otherwise be completed from the hub."""
    before, constants.HF_HUB_OFFLINE = constants.HF_HUB_OFFLINE, True
    try:
        yield
    finally:
        constants.HF_HUB_OFFLINE = before


def check_device() -> Iterator[Finding]:
    import torch

    from engine.device import pick_device

    device = pick_device()
    if device.type == "cpu" and _NVIDIA_DRIVER.exists():
        yield warning(
            f"PyTorch {torch.__version__} cannot use this machine's NVIDIA GPU, so the models run on the CPU",
            "Install a CUDA build that suits the driver, and check CUDA_VISIBLE_DEVICES.",
        )
    else:
        yield _try(
            f"PyTorch {torch.__version__} computes on {device}",
            lambda: torch.ones(2, device=device).sum().item(),
        )
