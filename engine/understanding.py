"""Everything that is known about a change before any model runs."""

from dataclasses import dataclass
from functools import cached_property

from engine.change.model import Change
from engine.change.roles import Role
from engine.facts.collect import find_facts
from engine.facts.model import Fact
from engine.graph.build import ParsedFile, parse_file
from engine.graph.model import FileGraph


@dataclass(frozen=True)
class Understanding:
    """Graphs and facts are worked out on first use."""

    change: Change

    @cached_property
    def files(self) -> list[ParsedFile]:
        return [parse_file(file) for file in self.change.files]

    @cached_property
    def facts(self) -> list[Fact]:
        return find_facts(self.files)

    @property
    def graphs(self) -> list[FileGraph]:
        return [parsed.graph for parsed in self.files]

    @cached_property
    def role_of(self) -> dict[str, Role]:
        return {file.path: file.role for file in self.change.files}

    @property
    def roles(self) -> frozenset[Role]:
        return frozenset(self.role_of.values())

    @property
    def unread(self) -> tuple[str, ...]:
        return tuple(f"{file.path} ({file.unread})" for file in self.change.files if file.unread)
