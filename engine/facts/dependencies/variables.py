"""Versions that are held in named variables, as Maven, Gradle and MSBuild allow."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from engine.facts.dependencies.model import Dependency, Use
from engine.facts.documents import Node

_REFERENCE = re.compile(r"\$[{(]?([\w.-]+)[})]?")
_VERSION_NAME = re.compile(r"(?i:(?<![a-z])versions?(?![a-z]))|[a-z0-9]Version$|[._-]ver$")
_NOT_A_DEPENDENCY = re.compile(
    r"(?i)code$|schema|previous|baseline|(?:min|target|compile)sdk|(?:lang|file|assembly|informational)version"
)
_MAX_HOPS = 5


def resolved(declared: Sequence[Dependency], variables: Mapping[str, Node]) -> Iterator[Dependency]:
    """The dependencies with their variables' values, then the variables that hold versions."""
    used: set[str] = set()
    own: set[str] = set()
    for dependency in declared:
        for _ in range(_MAX_HOPS):
            reference = _REFERENCE.fullmatch(dependency.version)
            if not reference or reference[1] not in variables:
                break
            (own if dependency.use is Use.OWN else used).add(reference[1])
            value = variables[reference[1]]
            dependency = replace(dependency, version=value.text, version_line=value.line)
        yield dependency
    for name, value in variables.items():
        if name not in own and (name in used or _holds_version(name, value.text)):
            yield Dependency(name, value.text, value.line, use=Use.VARIABLE)


def _holds_version(name: str, value: str) -> bool:
    is_version = value.removeprefix("v")[:1].isdigit()
    return is_version and bool(_VERSION_NAME.search(name)) and not _NOT_A_DEPENDENCY.search(name)
