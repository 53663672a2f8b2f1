"""Reads YAML, JSON, TOML, INI, properties and XML as trees whose nodes know their lines."""

import json
import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any
from xml.parsers import expat

import yaml

MAX_DEPTH = 60


class MalformedError(ValueError):
    """The text is not of its format, or is past a limit."""


# The JSON and TOML parsers raise ValueErrors, and recurse on nesting.
UNREADABLE = (ValueError, RecursionError, SyntaxError, yaml.YAMLError, expat.ExpatError)


@dataclass(slots=True)
class Node:
    """A scalar as it is written, a mapping or a list. A mapping's value has the line of its key."""

    line: int
    value: "str | dict[str, Node] | list[Node]" = ""

    @property
    def text(self) -> str:
        return self.value if isinstance(self.value, str) else ""

    @property
    def entries(self) -> "dict[str, Node]":
        return self.value if isinstance(self.value, dict) else {}

    @property
    def items(self) -> "list[Node]":
        return self.value if isinstance(self.value, list) else []

    def at(self, *keys: str) -> "Node":
        """The node under `keys`, or an empty one."""
        node = self
        for key in keys:
            node = node.entries.get(key) or Node(node.line)
        return node


@dataclass(slots=True)
class Element:
    tag: str
    line: int
    attributes: dict[str, str] = field(default_factory=dict)
    children: "list[Element]" = field(default_factory=list)
    text: str = ""

    def child(self, tag: str) -> "Element":
        """The first child of that name, or an empty element."""
        return next((child for child in self.children if child.tag == tag), None) or Element("", self.line)

    def walk(self) -> "Iterator[Element]":
        yield self
        for child in self.children:
            yield from child.walk()


def _check_depth(depth: int) -> None:
    if depth > MAX_DEPTH:
        raise MalformedError("nested too deeply")


def blank(pattern: re.Pattern[str], text: str) -> str:
    """Removes the matches, except their group `keep`, and leaves every line at its number."""
    return pattern.sub(lambda match: match.groupdict().get("keep") or "\n" * match[0].count("\n"), text)


def read_yaml(text: str) -> Node:
    """An alias stays the scalar `*name`, so nothing expands. Several documents make a list."""
    stack: list[tuple[int, list[Node]]] = [(1, [])]
    for event in yaml.parse(text, Loader=yaml.CSafeLoader):
        line = event.start_mark.line + 1 if event.start_mark else 1
        if isinstance(event, yaml.ScalarEvent):
            stack[-1][1].append(Node(line, event.value))
        elif isinstance(event, yaml.AliasEvent):
            stack[-1][1].append(Node(line, f"*{event.anchor}"))
        elif isinstance(event, yaml.CollectionStartEvent):
            stack.append((line, []))
            _check_depth(len(stack))
        elif isinstance(event, yaml.CollectionEndEvent):
            start, nodes = stack.pop()
            is_mapping = isinstance(event, yaml.MappingEndEvent)
            stack[-1][1].append(Node(start, _paired(nodes) if is_mapping else nodes))
    documents = stack[0][1]
    return documents[0] if len(documents) == 1 else Node(1, documents or {})


def _paired(nodes: list[Node]) -> dict[str, Node]:
    keys, values = nodes[::2], nodes[1::2]
    if not all(isinstance(key.value, str) for key in keys):
        raise MalformedError("a template, or a key that is not a scalar")
    return {key.text: Node(key.line, value.value) for key, value in zip(keys, values, strict=True)}


# An unclosed string or comment runs on to the end, so that no position is scanned twice.
_STRING = r'"(?:[^"\\\n]++|\\.)*+"?'
_JSON_COMMENT = re.compile(rf"(?P<keep>{_STRING})|//.*|/\*(?s:.*?)(?:\*/|\Z)")
_JSON_LAST_COMMA = re.compile(rf"(?P<keep>{_STRING})|,(?=\s*+[\]}}])")
_JSON_START = re.compile(rf'{_STRING}|[\[{{]|[^\s\[\]{{}}:,"]+')


def read_json(text: str) -> Node:
    """Comments and trailing commas are allowed, as in tsconfig.json."""
    decoder = json.JSONDecoder(object_pairs_hook=tuple, parse_int=str, parse_float=str)
    try:
        data = decoder.decode(text)
    except json.JSONDecodeError:
        text = blank(_JSON_LAST_COMMA, blank(_JSON_COMMENT, text))
        data = decoder.decode(text)
    lines = (number for number, line in enumerate(text.split("\n"), 1) for _ in _JSON_START.findall(line))
    return _json_node(data, next(lines), lines, 0)


def _json_node(data: Any, line: int, lines: Iterator[int], depth: int) -> Node:
    """`lines` holds the line of every key and value still to come, in order."""
    if isinstance(data, str):
        return Node(line, data)
    _check_depth(depth)
    if isinstance(data, list):
        return Node(line, [_json_node(item, next(lines), lines, depth + 1) for item in data])
    if isinstance(data, tuple):
        entries = {}
        for key, value in data:
            key_line, _ = next(lines), next(lines)
            entries[key] = _json_node(value, key_line, lines, depth + 1)
        return Node(line, entries)
    return Node(line, json.dumps(data))


_TOML_TOKEN = re.compile(
    r'"""(?:[^"\\]++|\\[\s\S]|"(?!""))*+"{3,5}'
    rf"|'''[\s\S]*?'{{3,5}}|{_STRING}|'[^']*'"
    r"""|#.*|[\n\[\]{},=.]|[^\s\[\]{},=.#"']+"""
)
_Path = tuple[str | int, ...]


def read_toml(text: str) -> Node:
    data = tomllib.loads(text)
    return _toml_node(data, (), _TomlLines(text).lines)


def _toml_node(data: Any, path: _Path, lines: dict[_Path, int]) -> Node:
    _check_depth(len(path))
    line = lines.get(path, 1)
    if isinstance(data, dict):
        return Node(line, {key: _toml_node(value, (*path, key), lines) for key, value in data.items()})
    if isinstance(data, list):
        return Node(line, [_toml_node(item, (*path, index), lines) for index, item in enumerate(data)])
    return Node(line, json.dumps(data) if isinstance(data, bool) else str(data))


class _TomlLines:
    """Finds the first line of every path in a valid document, which tomllib does not tell."""

    def __init__(self, text: str) -> None:
        self.lines: dict[_Path, int] = {}
        self._tokens: list[str] = [
            token for token in reversed(_TOML_TOKEN.findall(text + "\n")) if token[0] != "#"
        ]
        self._line = 1
        self._last_index: dict[_Path, int] = {}
        table: _Path = ()
        while token := self._skip("\n"):
            if token == "[":
                table = self._header()
            else:
                self._value(self._key(table))

    def _take(self) -> str:
        token = self._tokens.pop()
        self._line += token.count("\n")
        return token

    def _skip(self, *skipped: str) -> str:
        """Returns the token that follows, without taking it."""
        while self._tokens and self._tokens[-1] in skipped:
            self._take()
        return self._tokens[-1] if self._tokens else ""

    def _header(self) -> _Path:
        is_array = self._tokens[-2] == "["
        self._skip("[")
        path = self._key(())
        self._skip("]")
        if is_array:
            self._last_index[path] = self._last_index.get(path, -1) + 1
            path = (*path, self._last_index[path])
            self.lines[path] = self._line
        return path

    def _key(self, path: _Path) -> _Path:
        while (token := self._take()) not in ("=", "]"):
            if token == ".":
                continue
            if path in self._last_index:
                path = (*path, self._last_index[path])
            path = (*path, tomllib.loads(f"key = {token}")["key"] if token[0] in "\"'" else token)
            _check_depth(len(path))
            self.lines.setdefault(path, self._line)
        return path

    def _value(self, path: _Path) -> None:
        self.lines.setdefault(path, self._line)
        opening = self._take()
        if opening not in ("[", "{"):
            while self._tokens[-1] not in ("\n", ",", "]", "}"):
                self._take()
            return
        index = 0
        while self._skip("\n", ",") not in ("]", "}"):
            self._value((*path, index) if opening == "[" else self._key(path))
            index += 1
        self._take()


_INI_ENTRY = re.compile(r"([^=:]*+)[=:](.*)")


def read_ini(text: str) -> Node:
    """A value that goes on over indented lines is a list. configparser does not tell lines."""
    root: dict[str, Node] = {}
    section, last, key_indent = root, None, 0
    for number, line in enumerate(text.split("\n"), 1):
        content, indent = line.strip(), len(line) - len(line.lstrip())
        if not content or content[0] in "#;":
            continue
        if last and indent > key_indent:
            if not last.items:
                last.value = [Node(last.line, last.text)] if last.text else []
            last.items.append(Node(number, content))
        elif content[0] == "[" and content[-1] == "]":
            section, last = root.setdefault(content[1:-1], Node(number, {})).entries, None
        elif entry := _INI_ENTRY.fullmatch(content):
            last, key_indent = Node(number, entry[2].strip()), indent
            section[entry[1].strip()] = last
        else:
            raise MalformedError(f"line {number} is not a setting")
    return Node(1, root)


_PROPERTY = re.compile(
    r"^[ \t]*+(?:[#!].*|((?:[^\s=:\\]|\\.)++)[ \t]*+[=:]?[ \t]*+((?:[^\\\n]|\\[\s\S])*+))", re.MULTILINE
)
_CONTINUATION = re.compile(r"\\\n[ \t]*")


def read_properties(text: str) -> Node:
    entries = {
        match[1]: Node(line, _CONTINUATION.sub("", match[2]).strip())
        for line, match in matches(_PROPERTY, text)
        if match[1]
    }
    return Node(1, entries)


def matches(pattern: re.Pattern[str], text: str) -> Iterator[tuple[int, re.Match[str]]]:
    """Each match, with the line that it starts on."""
    line, position = 1, 0
    for match in pattern.finditer(text):
        line += text.count("\n", position, match.start())
        position = match.start()
        yield line, match


def read_xml(text: str) -> Element:
    """Refuses entity declarations, so nothing expands and nothing is fetched."""
    parser = expat.ParserCreate()
    document = Element("", 1)
    stack: list[tuple[Element, list[str]]] = [(document, [])]

    def start(tag: str, attributes: dict[str, str]) -> None:
        element = Element(tag, parser.CurrentLineNumber, attributes)
        stack[-1][0].children.append(element)
        stack.append((element, []))
        _check_depth(len(stack))

    def end(_tag: str) -> None:
        element, pieces = stack.pop()
        element.text = "".join(pieces).strip()

    def refuse(*_declaration: object) -> None:
        raise MalformedError("declares an entity")

    parser.StartElementHandler, parser.EndElementHandler, parser.EntityDeclHandler = start, end, refuse
    parser.CharacterDataHandler = lambda piece: stack[-1][1].append(piece)
    parser.Parse(text, True)
    return document.children[0]
