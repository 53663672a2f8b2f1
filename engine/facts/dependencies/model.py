"""What a manifest or a lock file declares."""

from dataclasses import dataclass
from enum import Enum, auto

_VAGUE_ARTEFACTS = frozenset(
    {"annotations", "api", "bom", "client", "common", "compiler", "core", "gradle", "library", "parent"}
    | {"plugin", "runner", "runtime"}
)


class Use(Enum):
    DIRECT = auto()
    INDIRECT = auto()
    OWN = auto()  # The project itself.
    VARIABLE = auto()  # Holds a version. Only a change of its value is a fact.
    ALIAS = auto()  # A name for something that is declared elsewhere; empty if it is an expression.


@dataclass(frozen=True, slots=True)
class Dependency:
    name: str
    version: str  # As written: a version, a range, or empty.
    line: int  # Where the declaration starts.
    version_line: int = 0  # Where the version is written, if on another line.
    use: Use = Use.DIRECT
    key: str = ""  # What identifies it, if the name does not.
    commit: str = ""  # What it is pinned to, when `version` is only a comment.
    is_plugin: bool = False

    @property
    def identity(self) -> str:
        return self.key or self.name


def artefact(group: str, name: str, version: str, line: int, version_line: int = 0) -> Dependency:
    """Goes by its name alone, unless that would mislead, as Android's "gradle" would."""
    key = f"{group}:{name}"
    return Dependency(key if name in _VAGUE_ARTEFACTS else name, version, line, version_line, key=key)


def direct_if(condition: bool) -> Use:
    return Use.DIRECT if condition else Use.INDIRECT
