"""Graphs as text that a person can check, and the properties that every graph has."""

import re
from collections import Counter
from textwrap import dedent

from engine.change.model import FileChange
from engine.graph.build import parse_file
from engine.graph.flow import control_flow
from engine.graph.languages import languages_for
from engine.graph.model import Mark
from engine.graph.outline import read_outline
from engine.graph.statement import walk

SIGNS = {Mark.ADD: "+", Mark.DELETE: "-", Mark.CONTEXT: " "}


def clean(text):
    return dedent(text).strip("\n")


def outline(path, code):
    parsed = read_outline(clean(code), languages_for(path)[0])
    assert not parsed.root.has_error
    return parsed.statements


def kinds(path, code):
    return [(each.kind.value, each.name or each.text) for each in walk(outline(path, code))]


def flow(path, code):
    """A line for each statement with successors: `statement => label: successor | successor`."""
    statements = outline(path, code)
    order = {statement: index for index, statement in enumerate(walk(statements))}
    targets = {}
    for source, target, label in sorted(
        control_flow(statements), key=lambda edge: (order[edge.source], order[edge.target], edge.label)
    ):
        targets.setdefault(source, []).append(f"{label}: {_short(target)}".removeprefix(": "))
    return "\n".join(f"{_short(source)} => {' | '.join(found)}" for source, found in targets.items())


def _short(statement):
    return statement.text.rstrip(";:,")


def changed_file(path, diff):
    """From a diff of the whole file, with `+`, `-` or a space in its first column."""
    lines = clean(diff).split("\n")
    old, new = ("".join(f"{line[1:]}\n" for line in lines if line[:1] != sign) for sign in "+-")
    return FileChange(path, path, old, new)


def graph_of(path, diff):
    parsed = parse_file(changed_file(path, diff))
    check_properties(parsed.file, parsed.graph)
    return parsed.graph


def listing(graph):
    """A line for each block: its mark and its statements, with marks where they differ from the block's."""
    return "\n".join(
        f"{SIGNS[block.mark]} "
        + " / ".join(("" if node.mark is block.mark else "=") + node.text for node in block.statements)
        for block in graph.blocks
    )


def edges(graph):
    names = [block.statements[0].text.rstrip(";") for block in graph.blocks]
    return {(SIGNS[edge.mark], names[edge.source], edge.label, names[edge.target]) for edge in graph.edges}


def check_properties(file, graph):
    check_edges(graph)
    check_unchanged_side(file, graph)
    check_changed_lines(file, graph)


def check_edges(graph):
    for edge in graph.edges:
        assert 0 <= min(edge.source, edge.target) <= max(edge.source, edge.target) < len(graph.blocks)
        ends = {graph.blocks[edge.source].mark, graph.blocks[edge.target].mark}
        assert ends <= {Mark.CONTEXT, edge.mark}, "an edge is only in versions that have both its ends"
    for number, block in enumerate(graph.blocks):
        inside = range(len(block.statements))
        assert inside
        assert all(edge.source in inside and edge.target in inside for edge in block.edges)
        assert all(node.mark in (block.mark, Mark.CONTEXT) for node in block.statements)
        if block.partner is not None:
            partner = graph.blocks[block.partner]
            assert partner.partner == number
            assert {block.mark, partner.mark} == {Mark.ADD, Mark.DELETE}


def check_unchanged_side(file, graph):
    nodes = [node for block in graph.blocks for node in block.statements]
    old, new = (
        [node.text for node in nodes if node.mark is Mark.CONTEXT and getattr(node, side)]
        for side in ("old_lines", "new_lines")
    )
    assert sorted(old) == sorted(new), "the unchanged statements differ"
    for node in nodes:
        for ranges, lines in ((node.old_lines, file.old_lines), (node.new_lines, file.new_lines)):
            assert all(1 <= first <= last <= len(lines) for first, last in ranges)
            written = "".join("".join(lines[first - 1 : last]) for first, last in ranges)
            assert not ranges or all(word in written for word in re.findall(r"\w+", node.text[:200])[:3])


def check_changed_lines(file, graph):
    assert not unseen_words(file, graph), "changed lines lie outside the changed blocks"


def unseen_words(file, graph):
    """What one version has more often than the other, and no changed block accounts for.

    A diff of lines cannot be the judge: it may pick another copy of a repeated line, and it blames a
    whole line for the comment at its end.
    """
    old, new = _words(file.old_lines), _words(file.new_lines)
    deleted = _words(file.old_lines[number - 1] for number in covered_lines(graph, Mark.DELETE))
    added = _words(file.new_lines[number - 1] for number in covered_lines(graph, Mark.ADD))
    return list((old - new - deleted) + (new - old - added))


def covered_lines(graph, mark):
    return {
        number
        for block in graph.blocks
        if block.mark is mark
        for node in block.statements
        for first, last in node.old_lines + node.new_lines
        for number in range(first, last + 1)
    }


def _words(lines):
    return Counter(re.findall(r"\w+|[^\w\s{}()\[\];,\\]", "\n".join(lines)))
