"""Loads the pre-trained masked language model that the classifier is built on."""

from collections.abc import Iterator
from contextlib import contextmanager
from logging import ERROR
from pathlib import Path

import torch
from huggingface_hub import try_to_load_from_cache
from safetensors import SafetensorError
from transformers import AutoModelForMaskedLM, AutoTokenizer, PreTrainedModel, PreTrainedTokenizerBase
from transformers.utils import logging

from engine.errors import ModelError

_LOAD_ERRORS = (OSError, ValueError, SafetensorError)


def load_base(base: str) -> tuple[PreTrainedModel, PreTrainedTokenizerBase]:
    """`base` is a folder or a name on the Hugging Face hub, which is asked only if the cache lacks it."""
    try:
        with _quiet(progress=False):
            return _load(_local_folder(base), local=True)
    except _LOAD_ERRORS as error:
        if Path(base).exists() or base.startswith((".", "/")):
            raise ModelError(
                f"{base} is not a folder with a masked language model in safetensors, its config.json"
                " and its tokenizer"
            ) from error
    try:
        with _quiet(progress=True):
            return _load(base, local=False)
    except _LOAD_ERRORS as error:
        raise ModelError(
            f"cannot get the base model {base}: check the name and the connection to the Hugging Face hub,"
            f" or run `hf download {base} --local-dir FOLDER` elsewhere and give that folder as the base"
        ) from error


def _local_folder(base: str) -> str:
    # Given a name, transformers asks the hub for an adapter even with local_files_only.
    if Path(base).is_dir():
        return base
    config = try_to_load_from_cache(base, "config.json")
    if not isinstance(config, str):
        raise FileNotFoundError(base)
    return str(Path(config).parent)


def _load(base: str, *, local: bool) -> tuple[PreTrainedModel, PreTrainedTokenizerBase]:
    model = AutoModelForMaskedLM.from_pretrained(
        base, local_files_only=local, use_safetensors=True, trust_remote_code=False, dtype=torch.float32
    )
    tokenizer = AutoTokenizer.from_pretrained(base, local_files_only=local, trust_remote_code=False)
    # Without its files, transformers builds a tokenizer that knows only the special tokens.
    if len(tokenizer) <= len(tokenizer.all_special_ids):
        raise ValueError("the tokenizer has no vocabulary")
    return model, tokenizer


@contextmanager
def _quiet(*, progress: bool) -> Iterator[None]:
    verbosity, hide_bars = logging.get_verbosity(), logging.is_progress_bar_enabled() and not progress
    logging.set_verbosity(ERROR)
    if hide_bars:
        logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        if hide_bars:
            logging.enable_progress_bar()  # type: ignore[no-untyped-call]
