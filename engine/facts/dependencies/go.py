"""go.mod and go.sum."""

import re
from collections.abc import Iterator

from engine.facts.dependencies.model import Dependency, Use, direct_if
from engine.facts.documents import MalformedError

_MAJOR = re.compile(r"[/.]v\d+$")


def read_mod(text: str) -> Iterator[Dependency]:
    block: list[str] = []
    for number, line in enumerate(text.split("\n"), 1):
        code, _, comment = line.partition("//")
        words = code.replace('"', "").replace("(", " ( ").split()
        if words[-1:] == ["("]:
            block = words[:1]
        elif words == [")"]:
            block = []
        elif words:
            yield from _directive(block + words, number, comment.strip().startswith("indirect"))
    if block:
        raise MalformedError(f"the {block[0]} block is not closed")


def _directive(words: list[str], line: int, indirect: bool) -> Iterator[Dependency]:
    match words:
        case ["require", path, version]:
            # A new major version has a new path, and is still the same dependency.
            yield Dependency(path, version, line, use=direct_if(not indirect), key=_MAJOR.sub("", path))
        case ["replace", *_, "=>", path, version]:
            yield Dependency(path, version, line, use=Use.VARIABLE)
        case ["go", version]:
            yield Dependency("Go", version, line, use=Use.VARIABLE)
        case ["toolchain", version]:
            yield Dependency("Go toolchain", version.removeprefix("go"), line, use=Use.VARIABLE)


def read_sum(text: str) -> Iterator[Dependency]:
    for number, line in enumerate(text.split("\n"), 1):
        if not line.strip():
            continue
        path, version, _checksum = line.split(maxsplit=2)
        # A "/go.mod" line is for a version that was considered, but whose code is not used.
        if not version.endswith("/go.mod"):
            yield Dependency(path, version, number, use=Use.INDIRECT, key=_MAJOR.sub("", path))
