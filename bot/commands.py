"""Finds `/logwright` commands in a comment. Quoted, fenced and hidden text holds none."""

import re
from dataclasses import dataclass

from markdown_it import MarkdownIt

MAX_COMMANDS = 5

_PREFIX = "/logwright"
_COMMAND = re.compile(rf"\s*{_PREFIX}(\s|$)", re.IGNORECASE)
_BLOCKS = MarkdownIt("commonmark").disable("inline")


@dataclass(frozen=True)
class Command:
    verb: str  # In lower case.
    argument: str = ""  # The rest of its line.
    below: str = ""  # The lines from there to the next command.


def find_commands(body: str) -> list[Command]:
    """A command starts a line of an ordinary paragraph."""
    if _PREFIX not in body.lower():
        return []
    lines = re.split(r"\r\n?|\n", body)
    starts = [
        number
        for token in _BLOCKS.parse(body)
        if token.type == "paragraph_open" and token.level == 0 and token.map
        for number in _outside_code(lines, *token.map)
        if _COMMAND.match(lines[number])
    ]
    return [_command(lines[start:end]) for start, end in zip(starts, [*starts[1:], None], strict=False)]


def _outside_code(lines: list[str], start: int, end: int) -> list[int]:
    """A code span or an HTML comment can run on over a paragraph's lines."""
    found, ticks, hidden = [], 0, 0
    for number in range(start, end):
        if ticks % 2 == 0 and hidden <= 0:
            found.append(number)
        ticks += lines[number].count("`")
        hidden += lines[number].count("<!--") - lines[number].count("-->")
    return found


def _command(lines: list[str]) -> Command:
    _, verb, argument, *_ = [*lines[0].split(maxsplit=2), "", ""]
    return Command(verb.lower() or "help", argument.strip(), "\n".join(lines[1:]).strip())
