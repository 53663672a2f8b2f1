"""From a changed file to its graph, by syntax where possible and by lines otherwise."""

from dataclasses import dataclass

from engine.change.model import FileChange
from engine.graph.compare import Comparison, compare
from engine.graph.dcfg import build_graph
from engine.graph.lines import line_graph
from engine.graph.model import FileGraph
from engine.graph.outline import UnreadableError


@dataclass(frozen=True)
class ParsedFile:
    file: FileChange
    graph: FileGraph
    comparison: Comparison | None = None


def parse_file(file: FileChange) -> ParsedFile:
    if file.unread or file.same_content:
        return ParsedFile(file, line_graph(file, file.unread or "same content"))
    try:
        comparison = compare(file)
        return ParsedFile(file, build_graph(comparison), comparison)
    except UnreadableError as error:
        return ParsedFile(file, line_graph(file, str(error)))
