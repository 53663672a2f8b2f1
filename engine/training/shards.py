"""A corpus tokenised for C4MG. Training needs only these files, so they can be carried to another machine."""

import gzip
import json
from collections.abc import Callable, Iterator
from dataclasses import asdict
from itertools import islice
from pathlib import Path

import numpy as np
from safetensors.numpy import load, save

from engine.errors import LogwrightError
from engine.generate.c4mg.config import Config
from engine.generate.c4mg.features import Features, encode
from engine.generate.c4mg.generator import CONFIG_FILE, VOCABULARY_FILE
from engine.generate.c4mg.vocabulary import Vocabulary
from engine.graph.importance import changed_statements
from engine.training.checkpoint import write_atomically
from engine.training.corpus import SUFFIX, corpus_files, read_examples

_SHARD_SUFFIX = ".safetensors.gz"
_VOCABULARY_EXAMPLES = 400  # From each repository, so that no one project's names fill the vocabulary.
_VOCABULARY_STATEMENTS = 8
_SUBJECT_REPEATS = 4  # The words that the model has to write deserve whole tokens most.
_HELD_BACK_SHARE = 0.02


def prepare(corpus: Path | None, folder: Path, config: Config, report: Callable[[str], None]) -> Vocabulary:
    """Writes whatever `folder` lacks. Without a corpus, it must be complete."""
    settings, vocabulary_file = folder / CONFIG_FILE, folder / VOCABULARY_FILE
    files = corpus_files(corpus) if corpus else []
    if not files and not any(folder.glob(f"*{_SHARD_SUFFIX}")):
        raise LogwrightError(f"{folder} holds no shards: give --corpus")
    if not settings.exists():
        report("Learning the vocabulary")
        write_atomically(
            vocabulary_file, Vocabulary.train(_texts(files), config.vocabulary).serialised.encode()
        )
        write_atomically(settings, json.dumps(asdict(config)).encode())
    if json.loads(settings.read_bytes()) != asdict(config):
        raise LogwrightError(f"{folder} was tokenised for other sizes: train in another folder")
    vocabulary = Vocabulary(vocabulary_file.read_text(encoding="utf-8"))
    for file in files:
        shard = folder / f"{file.name.removesuffix(SUFFIX)}{_SHARD_SUFFIX}"
        if not shard.exists():
            report(f"Tokenising {file.name}")
            changes = [encode(each.graphs, vocabulary, config, each.subject) for each in read_examples(file)]
            if changes:
                write_atomically(shard, _pack(changes))
    return vocabulary


def load_split(folder: Path) -> tuple[list[Features], list[Features]]:
    """Training examples, and each repository's newest ones to validate on."""
    training: list[Features] = []
    validation: list[Features] = []
    for shard in sorted(folder.glob(f"*{_SHARD_SUFFIX}")):
        changes = _unpack(shard)
        held_back = max(int(len(changes) * _HELD_BACK_SHARE), 1)
        validation += changes[:held_back]
        training += changes[held_back:]
    if not training:
        raise LogwrightError("the corpus has too few examples to train on")
    return training, validation


def _texts(files: list[Path]) -> Iterator[str]:
    for file in files:
        for example in islice(read_examples(file), _VOCABULARY_EXAMPLES):
            yield from [example.subject] * _SUBJECT_REPEATS
            for graph in example.graphs:
                for block, position in changed_statements(graph)[:_VOCABULARY_STATEMENTS]:
                    yield graph.blocks[block].statements[position].text[:200]


def _pack(changes: list[Features]) -> bytes:
    tensors = {}
    for name, tables in zip(Features._fields, zip(*changes, strict=True), strict=True):
        joined = np.concatenate(tables)
        tensors[name] = joined.T.astype(
            np.min_scalar_type(joined.max(initial=0)), order="C"
        )  # Columns compress well.
        tensors[f"{name}.ends"] = np.cumsum([len(table) for table in tables])
    return gzip.compress(save(tensors), compresslevel=6)


def _unpack(shard: Path) -> list[Features]:
    tensors = load(gzip.decompress(shard.read_bytes()))
    columns = (
        np.split(tensors[name].T.astype(np.int32), tensors[f"{name}.ends"][:-1]) for name in Features._fields
    )
    return [Features(*tables) for tables in zip(*columns, strict=True)]
