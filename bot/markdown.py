"""Wraps other people's text as GitHub Markdown in which it mentions, links and closes nothing."""

import re
import unicodedata

# Control characters end lines, and the bidirectional overrides would reorder what a reader sees.
_OVERRIDES = frozenset("\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069")


def code_span(text: str, limit: int) -> str:
    text = _clip(" ".join(_visible(text).split()), limit)
    if not text:
        return "*(empty)*"
    ticks = _backticks(text, at_least=1)
    padding = " " if "`" in (text[0], text[-1]) else ""
    return f"{ticks}{padding}{text}{padding}{ticks}"


def code_block(text: str, limit: int, language: str = "text") -> str:
    text = _clip(_visible(text), limit)
    fence = _backticks(text, at_least=3)
    return f"{fence}{language}\n{text}\n{fence}"


def table(header: list[str], rows: list[list[str]]) -> str:
    return "\n".join(_row(cells) for cells in [header, ["---"] * len(header), *rows])


def details(summary: str, *blocks: str) -> str:
    return "\n\n".join([f"<details><summary>{summary}</summary>", *blocks, "</details>"])


def _row(cells: list[str]) -> str:
    # Renderers disagree on a backslash before an escaped pipe, so a zero-width space parts them.
    escaped = (cell.replace("\\|", "\\\u200b|").replace("|", "\\|") for cell in cells)
    return f"| {' | '.join(escaped)} |"


def _visible(text: str) -> str:
    return "".join(" " if _is_control(character) else character for character in text)


def _is_control(character: str) -> bool:
    return character not in "\n\t" and (character in _OVERRIDES or unicodedata.category(character) == "Cc")


def _clip(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1] + "…"


def _backticks(text: str, *, at_least: int) -> str:
    longest = max(map(len, re.findall("`+", text)), default=0)
    return "`" * max(at_least, longest + 1)
