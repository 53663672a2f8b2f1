"""Hides from a grammar what only a preprocessor could make sense of. Every byte keeps its offset.

What is hidden becomes a comment for the parser, which accepts one anywhere. The outline reads its text
from the real file, so it is still a statement, and a change to it is still seen.
"""

import re
from collections.abc import Iterator
from itertools import pairwise

_Span = tuple[int, int]

_MAX_NESTING = 60
_COMMENT = rb"/\*(?s:.*?)(?:\*/|\Z) | //[^\n]*+"
_QUOTED = rb""" "(?:[^"\\\n]++|\\(?s:.))*+"? | '(?:[^'\\\n]|\\[^\n]\w{0,8})' """
_C_TEXT = re.compile(
    rb"""%s | R"(?P<fence>\w{0,16})\((?s:.*?)(?:\)(?P=fence)"|\Z) | %s
       | \#[ \t]*+(?P<word>\w*+)(?:[^\n\\/"]++|\\(?s:.)|%s|%s|/)*+"""
    % (_COMMENT, _QUOTED, _COMMENT, _QUOTED),
    re.VERBOSE,
)
_CSHARP_TEXT = re.compile(
    rb"""%s | "{3}(?s:.*?)(?:"{3,}|\Z) | @\$?"(?:[^"]++|"")*+"? | %s
       | \n[ \t]*+(?P<directive>\#[ \t]*+(?P<word>\w*+)[^\n]*+)"""
    % (_COMMENT, _QUOTED),
    re.VERBOSE,
)
_DEFINE_HEAD = re.compile(rb"#[ \t]*define[ \t]+\w+(\([^)]*\)|\s|\\)[ \t]*")
# A macro that stands for whole statements: it has its lines to itself, and no semicolon.
_MACRO_LINES = re.compile(
    rb"""\n[ \t]*+(?P<macro>[A-Z_][A-Z0-9_]{3,80}+
           (?P<arguments>\ ?\((?:[^(){};]++|\((?:[^(){};]++|\((?:[^(){};]++|\([^(){};]*+\))*+\))*+\))*+\))?)
         (?=[ \t]*+\n\s{0,400}+(?:[\w}~\s]|\Z))""",
    re.VERBOSE,
)
_BRACKETING = re.compile(rb"_(BEGIN|END|PUSH|POP)|(BEGIN|END)_|_ATTRIBUTE_")
_DECLARATOR_LINE = re.compile(rb"[ \t]*\n[a-z]\w*\(")
_SPECIFIER = re.compile(
    rb"""_(?:API|EXPORT|INLINE|CONSTEXPR\d*|NOEXCEPT|NODISCARD|NORETURN|UNUSED|NOINLINE|NOTHROW)_?\b
         (?=[ \t]{0,80}[A-Za-z_{;\n])""",
    re.VERBOSE,
)
_CAPITALS_BEFORE = re.compile(rb"\b[A-Z][A-Z0-9_]*\Z")
_LOOP_MACRO = re.compile(rb"(?:for_?each|FOR_?EACH)\w{0,20}(?= ?\([\w\s,&*.>\[\]-]{1,200}\)\s{0,80}\{)")
_INDENTED_NAME = re.compile(rb"\n[ \t]+(\w*)\Z")
_STARTS_STATEMENT = re.compile(rb"\s{0,1000}+(?!else\b|catch\b)([\w}~*(\[:+\s-]|\Z)")
_LOOK_BACK = 1000


def prepare_c(data: bytes) -> bytes:
    text = _Text(data)
    directives = []
    for match in _C_TEXT.finditer(data):
        text.ignore(*match.span())
        if match["word"]:
            directives.append((match["word"], match.span()))
    for word, span in directives:
        if word == b"define":
            text.fill_definition(*span)
    text.hide_macros()
    text.show_loops()
    for conditional in _conditionals(directives):
        if not text.wraps_statements(conditional):
            text.hide_conditional(conditional)
    return bytes(text.shown)


def prepare_csharp(data: bytes) -> bytes:
    """Hides every directive. The grammar would skip all arms of an `#if` but the first."""
    if b"#" not in data:
        return data
    text = _Text(b"\n" + data)
    directives = []
    for match in _CSHARP_TEXT.finditer(text.data):
        text.ignore(*match.span())
        if match["word"]:
            directives.append((match["word"], match.span("directive")))
            text.hide(*match.span("directive"))
    for conditional in _conditionals(directives):
        text.hide_conditional(conditional)
    return bytes(text.shown[1:])


def _conditionals(directives: list[tuple[bytes, _Span]]) -> Iterator[list[_Span]]:
    """The directives of each conditional, from `#if` to `#endif`. Inner ones come first."""
    stack: list[list[_Span]] = []
    for word, span in directives:
        if word.startswith(b"if"):
            stack.append([span])
        elif stack and word.startswith(b"el"):
            stack[-1].append(span)
        elif stack and word == b"endif":
            conditional = stack.pop()
            if len(stack) < _MAX_NESTING:
                yield [*conditional, span]


class _Text:
    def __init__(self, data: bytes) -> None:
        self.data = data
        self.shown = bytearray(data)  # For the parser.
        self.code = bytearray(data)  # Without comments, strings, directives and what is hidden.

    def ignore(self, start: int, end: int) -> None:
        filler = b"0" if self.data[start] in b"\"'R@" else b" "
        self.code[start:end] = filler * (end - start)

    def hide(self, start: int, end: int) -> None:
        if end - start >= len(b"/**/"):
            self.shown[start:end] = b"/*".ljust(end - start - 2) + b"*/"
            self.code[start:end] = b" " * (end - start)

    def fill_definition(self, start: int, end: int) -> None:
        """The grammar ends a macro's body at its first comment."""
        if self.data.find(b"\n", start, end) >= 0 and (head := _DEFINE_HEAD.match(self.data, start, end)):
            self.shown[head.end(1) : end] = b" ".ljust(end - head.end(1), b"x")[: end - head.end(1)]
            if head[1] == b"\\":
                self.shown[head.start(1)] = ord(" ")

    def hide_macros(self) -> None:
        code = bytes(self.code)
        for match in _MACRO_LINES.finditer(b"\n" + code):
            start, end = (offset - 1 for offset in match.span("macro"))
            call = match["arguments"] and not _DECLARATOR_LINE.match(code, end)  # Else it is a return type.
            apart = code.startswith(b"\n\n", end) and b"_" in match["macro"]
            if (call or apart or _BRACKETING.search(match["macro"])) and self.follows_statement(start):
                self.hide(start, end)
        for match in _SPECIFIER.finditer(bytes(self.code)):
            name = _CAPITALS_BEFORE.search(code, max(match.start() - 40, 0), match.start())
            if name and self.last_before(name.start()) not in (b"=", b"|", b"?"):
                self.hide(name.start(), match.end())

    def show_loops(self) -> None:
        """Presents a macro such as `list_for_each(item, list) {` as the loop that it is."""
        for match in _LOOP_MACRO.finditer(self.code):
            name = _INDENTED_NAME.search(self.code, max(match.start() - 120, 0), match.start())
            if name and self.follows_statement(start := name.start(1)):
                self.shown[start : match.end()] = b"while".ljust(match.end() - start)

    def last_before(self, offset: int) -> bytes:
        return bytes(self.code[max(offset - _LOOK_BACK, 0) : offset].rstrip()[-1:])

    def follows_statement(self, offset: int) -> bool:
        return self.last_before(offset) in b";{}:"

    def wraps_statements(self, conditional: list[_Span]) -> bool:
        """Whether the grammar can read it, which it can only between whole statements."""
        return all(
            self.follows_statement(start) and _STARTS_STATEMENT.match(self.code, end)
            for start, end in conditional
        ) and all(map(_is_balanced, self.arms(conditional)))

    def arms(self, conditional: list[_Span]) -> list[bytearray]:
        return [self.code[start:end].strip() for (_, start), (end, _) in pairwise(conditional)]

    def hide_conditional(self, conditional: list[_Span]) -> None:
        """Leaves all its arms if they can follow one another, and otherwise only the first."""
        arms = self.arms(conditional)
        if len(arms) > 1 and not all(_is_balanced(arm) and arm[-1:] in b";},]" for arm in arms):
            conditional = [conditional[0], (conditional[1][0], conditional[-1][1])]
        for span in conditional:
            self.hide(*span)


def _is_balanced(code: bytearray) -> bool:
    closes_first = code.find(b"}") < code.find(b"{")
    return code.count(b"{") == code.count(b"}") and code.count(b"(") == code.count(b")") and not closes_first
