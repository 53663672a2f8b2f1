"""GitHub workflows and composite actions, and the hooks of pre-commit."""

import re
from collections.abc import Iterator
from dataclasses import replace

from engine.facts.dependencies.model import Dependency
from engine.facts.documents import read_yaml

_USES = re.compile(r"(\w[\w.-]*+/[\w.-]++)[^@]*+@(\S+)")
_COMMIT = re.compile(r"[0-9a-f]{40}")
_VERSION_COMMENT = re.compile(r"#[ \t]*+(?:tag=|pin@|frozen: |ratchet:[^@\s#]++@)?(v?\d[\w.+-]*+)")


def _pinned(dependency: Dependency, lines: list[str]) -> Dependency:
    """A pinned commit goes by the version in its comment."""
    number = dependency.version_line or dependency.line
    # A slice, because YAML also ends a line at U+2028 and so can count past our last.
    comment = _VERSION_COMMENT.search("".join(lines[number - 1 : number]))
    if not _COMMIT.fullmatch(dependency.version):
        return dependency
    return replace(
        dependency, version=comment[1] if comment else dependency.version, commit=dependency.version
    )


def read_workflow(text: str) -> Iterator[Dependency]:
    root, lines = read_yaml(text), text.split("\n")
    jobs = [root.at("runs"), *root.at("jobs").entries.values()]
    for step in (step for job in jobs for step in (job, *job.at("steps").items)):
        uses = step.at("uses")
        if match := _USES.fullmatch(uses.text):
            yield _pinned(Dependency(match[1], match[2], uses.line, key=match[1].lower()), lines)


def read_pre_commit(text: str) -> Iterator[Dependency]:
    lines = text.split("\n")
    for hook in read_yaml(text).at("repos").items:
        name = hook.at("repo").text.rstrip("/").removesuffix(".git").rpartition("/")[2]
        if (revision := hook.at("rev")).text:
            yield _pinned(Dependency(name, revision.text, hook.line, revision.line), lines)
