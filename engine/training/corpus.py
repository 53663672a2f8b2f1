"""A mined corpus: a folder with one file of gzipped JSON Lines for each repository."""

import gzip
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from engine.errors import LogwrightError
from engine.graph.model import FileGraph

SUFFIX = ".jsonl.gz"


@dataclass(frozen=True)
class Example:
    sha: str
    subject: str
    graphs: tuple[FileGraph, ...]


_JSON = TypeAdapter(Example)


def write_examples(path: Path, examples: Iterable[Example]) -> int:
    """The file appears only once it is whole. Returns how many examples it holds."""
    partial = path.with_name(f"{path.name}.partial")
    count = 0
    with gzip.open(partial, "wb", compresslevel=1) as file:
        for example in examples:
            file.write(_JSON.dump_json(example, exclude_defaults=True) + b"\n")
            count += 1
    partial.replace(path)
    return count


def corpus_files(folder: Path) -> list[Path]:
    files = sorted(folder.glob(f"*{SUFFIX}"))
    if not files:
        raise LogwrightError(f"{folder} holds no corpus: make one with `logwright mine`")
    return files


def read_examples(path: Path) -> Iterator[Example]:
    try:
        with gzip.open(path, "rb") as file:
            yield from map(_JSON.validate_json, file)
    except (OSError, EOFError, ValidationError):
        raise LogwrightError(f"{path} is damaged: remove it and mine that repository again") from None
