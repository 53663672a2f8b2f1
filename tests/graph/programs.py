"""Generates programs in every language. Each line that has a `$` gets a name of its own."""

from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Dialect:
    path: str
    function: str
    # Each lists the lines that stand around its bodies.
    compounds: tuple[tuple[str, ...], ...]
    simple: tuple[str, ...] = ("$(size);", "size = $;", "return $;", "// $", "/* $ */")
    around: tuple[str, str] = ("", "")
    closer: str = "}"
    empty: str = ""


_C_LIKE = (
    ("if ($) {", "}"),
    ("if ($) {", "} else if ($) {", "} else {", "}"),
    ("while ($) {", "if ($) continue; else break; }"),
    ("for (; $; ) {", "}"),
    ("do {", "} while ($);"),
    ("switch ($) { case $: {", "break; } case $: {", "} default: {", "} }"),
)
_JAVA = (*_C_LIKE, ("try {", "} catch (Error $) {", "} finally {", "}"))
_SCRIPT = Dialect(
    "a.js", "function $() {", (*_C_LIKE, ("try {", "} catch ($) {", "} finally {", "}"), ("$(() => {", "});"))
)
_C = Dialect("a.c", "int $(void) {", (*_C_LIKE, ("#ifdef $", "#else", "#endif")))

DIALECTS = (
    Dialect("A.java", "int $() {", (*_JAVA, ("$(() -> {", "});"), ("$: {", "}")), around=("class A {", "}")),
    Dialect(
        "a.cs",
        "int $() {",
        (*_JAVA, ("$(() => {", "});"), ("#if $", "#else", "#endif")),
        around=("class A {", "}"),
    ),
    _SCRIPT,
    replace(_SCRIPT, path="a.ts", function="export const $ = (): void => {"),
    replace(_SCRIPT, path="a.tsx", compounds=(*_SCRIPT.compounds, ("show(<a b={() => {", "}}>$</a>);"))),
    _C,
    replace(
        _C, path="a.cpp", compounds=(*_C.compounds, ("try {", "} catch (Error $) {", "}"), ("$([&] {", "});"))
    ),
    Dialect(
        "a.go",
        "func $() {",
        (
            ("if $ {", "} else if $ {", "} else {", "}"),
            ("for $ {", "}"),
            ("switch $ { case $:", "default:", "}"),
            ("go func($ int) {", "}(1)"),
        ),
        ("$(size)", "size = $", "return $", "// $"),
        around=("package p", ""),
    ),
    Dialect(
        "a.rs",
        "fn $() {",
        (
            ("if $ {", "} else if $ {", "} else {", "}"),
            ("while $ {", "}"),
            ("match $ { Some($) => {", "} _ => {", "} }"),
            ("let $ = if $ {", "} else {", "};"),
            ("$(|| {", "});"),
        ),
    ),
    Dialect(
        "a.py",
        "def $():",
        (
            ("if $:", "elif $:", "else:", ""),
            ("for $ in size:", "else:", ""),
            ("try:", "except $:", "finally:", ""),
            ("with $:", ""),
            ("def $():", ""),
        ),
        ("$(size)", "size = $", "return $", "# $", "raise $"),
        closer="",
        empty="pass",
    ),
)


def versions(dialect, random):
    """Two versions of a program, in which statements were added, removed and renamed."""
    rows = [("both", dialect.around[0])]
    for _ in range(random.randint(1, 3)):
        rows += _construct(dialect, random, (dialect.function, dialect.closer), 0, "both")
    rows.append(("both", dialect.around[1]))
    old, new = [], []
    for number, (side, line) in enumerate(rows):
        renamed = side == "both" and random.random() < 0.08
        old += [line.replace("$", f"name{number}")] * (side != "new")
        new += [line.replace("$", f"{'other' if renamed else 'name'}{number}")] * (side != "old")
    return tuple("\n".join(lines) + "\n" for lines in (old, new))


def _construct(dialect, random, lines, depth, side):
    if side == "both":
        side = random.choices(("both", "old", "new"), (8, 1, 1))[0]
    rows = []
    for line in lines[:-1]:
        rows += [(side, "  " * depth + line), (side, "  " * (depth + 1) + dialect.empty)]
        for _ in range(random.randint(0, 3)):
            nested = depth < 3 and random.random() < 0.35
            inner = random.choice(dialect.compounds) if nested else (random.choice(dialect.simple),)
            rows += _construct(dialect, random, inner, depth + 1, side)
    return [*rows, (side, "  " * depth + lines[-1])]
