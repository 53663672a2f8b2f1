"""Draws graphs as one SVG: a column of statements, with edges in lanes on both sides."""

from collections.abc import Sequence
from html import escape
from itertools import accumulate
from unicodedata import east_asian_width

from engine.graph.build import ParsedFile
from engine.graph.draw import SIGNS, Box, Row, Sketch, counted, plain, sketch, subtitle, title
from engine.graph.draw_lanes import Wiring, wire
from engine.graph.model import Edge, Mark

MAX_FILES = 12
# Changed statements for one file, and for the page. Those that enclose them come on top.
MAX_FILE_ROWS, MAX_ROWS = 50, 120

# In pixels, but for the columns and lines of text.
_MARGIN, _LANE, _LABELS, _PORT, _GAP, _LINE, _PADDING = 16, 9, 70, 12, 17, 16, 4
_CHARACTER, _GUTTER, _COLUMNS, _MAX_LINES = 7.25, 92, 84, 3
_BOX_WIDTH = round(_GUTTER + _COLUMNS * _CHARACTER + 12)
_INKS = {Mark.ADD: "#116329", Mark.DELETE: "#b4232c", Mark.CONTEXT: "#59636e"}
_LEGEND = (
    "A box is a block; old and new line numbers are at its left. Arrows on the left join blocks; "
    "those on the right stay within one."
)
_STYLE = f"""
text {{ font: 12px "DejaVu Sans Mono", Menlo, Consolas, monospace; fill: #1f2328; white-space: pre }}
.title {{ font-weight: bold; font-size: 14px }}
.quiet {{ font-size: 10px; fill: #59636e }}
.note {{ font-style: italic; fill: #59636e }}
.sign {{ font-weight: bold }}
.box, .edge {{ fill: none; stroke: #8c959f; stroke-width: 1.2 }}
.row.add {{ fill: #d5f7de }} .row.delete {{ fill: #ffe3e0 }} .row.context {{ fill: #f6f8fa }}
.box.add, .edge.add {{ stroke: {_INKS[Mark.ADD]}; stroke-width: 1.6 }}
.box.delete, .edge.delete {{ stroke: {_INKS[Mark.DELETE]}; stroke-dasharray: 5 3 }}
text.add {{ fill: {_INKS[Mark.ADD]} }} text.delete {{ fill: {_INKS[Mark.DELETE]} }}
"""

_Extent = tuple[float, float]  # A top and a height.


def to_svg(files: Sequence[ParsedFile]) -> str:
    limit = min(MAX_FILE_ROWS, MAX_ROWS // max(sum(bool(each.graph.blocks) for each in files[:MAX_FILES]), 1))
    sketches = [sketch(each.file, each.graph, limit) for each in files[:MAX_FILES]]
    left = max((wire(each.edges).lanes for each in sketches), default=0)
    right = max((wire(box.edges).lanes for each in sketches for box in each.boxes), default=0)
    page = _Page(_MARGIN + left * _LANE + _LABELS)
    width = page.left + _BOX_WIDTH + _LABELS + right * _LANE + _MARGIN
    page.legend()
    for parsed, drawn in zip(files, sketches, strict=False):
        page.heading(title(parsed.graph), subtitle(parsed.graph))
        page.file(drawn)
    if rest := [each.graph.path for each in files[MAX_FILES:]]:
        page.heading(f"{counted(len(rest), 'more file')} not drawn", ", ".join(rest))
    if not files:
        page.heading("No files changed", "")
    return _document(width, round(page.y + _MARGIN), page.parts)


def _document(width: int, height: int, parts: list[str]) -> str:
    markers = "".join(
        f'<marker id="{mark}" markerUnits="userSpaceOnUse" markerWidth="7" markerHeight="7" refX="7" '
        f'refY="3.5" orient="auto"><path d="M0 0L7 3.5L0 7z" fill="{ink}"/></marker>'
        for mark, ink in _INKS.items()
    )
    size = f'width="{width}" height="{height}"'
    head = [
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} viewBox="0 0 {width} {height}">',
        "<title>Dynamic control flow graph</title>",
        f'<style>{_STYLE}</style><defs>{markers}</defs><rect {size} fill="#fff"/>',
    ]
    return "\n".join([*head, *parts, "</svg>"])


class _Page:
    """Fills from the top; `y` is where the next thing goes."""

    def __init__(self, left: int) -> None:
        self.left = left
        self.y: float = _MARGIN
        self.parts: list[str] = []

    def text(self, x: float, y: float, text: str, style: str = "", anchor: str = "start") -> None:
        if text:
            place = f'x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}"'
            self.parts.append(f'<text {place} class="{style}">{escape(plain(text))}</text>')

    def rectangle(self, top: float, height: float, style: str) -> None:
        place = f'x="{self.left}" y="{top:.1f}" width="{_BOX_WIDTH}" height="{height:.1f}"'
        self.parts.append(f'<rect {place} rx="3" class="{style}"/>')

    def line(self, path: str, mark: Mark, *, arrow: bool = True) -> None:
        head = f' marker-end="url(#{mark})"' if arrow else ""
        self.parts.append(f'<path d="{path}" class="edge {mark}"{head}/>')

    def legend(self) -> None:
        meanings = {Mark.ADD: "added", Mark.DELETE: "deleted", Mark.CONTEXT: "in both versions"}
        for index, (mark, meaning) in enumerate(meanings.items()):
            x = _MARGIN + index * 120
            self.line(f"M{x} {self.y + 4}h30", mark)
            self.text(x + 36, self.y + 8, f"{SIGNS[mark]} {meaning}".strip(), f"quiet {mark}")
        self.text(_MARGIN, self.y + 26, _LEGEND, "quiet")
        self.y += 26

    def heading(self, name: str, details: str) -> None:
        self.y += 18
        for text, style, columns in ((name, "title", 96), (details, "quiet", 136)):
            for line in _wrap(text, columns):
                self.y += _LINE
                self.text(_MARGIN, self.y, line, style)
        self.y += 10

    def file(self, drawn: Sketch) -> None:
        wiring = wire(drawn.edges)
        extents = []
        for number, box in enumerate(drawn.boxes):
            extents.append(self.box(box, _PORT * len(wiring.ports.get(number, ()))))
            self.step(wiring.steps.get(number), 7)
        self.routes(wiring, extents, self.left, -1)

    def box(self, box: Box, least: float) -> _Extent:
        wiring, top = wire(box.edges), self.y
        extents = []
        for at, row in enumerate(box.rows):
            ports = _PORT * len(wiring.ports.get(at, ()))
            extents.append(self.row(row, max(ports, least / len(box.rows))))
            self.step(wiring.steps.get(at), 0)
        self.rectangle(top, self.y - top, f"box {box.mark}")
        self.routes(wiring, extents, self.left + _BOX_WIDTH, 1)
        return top, self.y - top

    def row(self, row: Row, least: float) -> _Extent:
        columns = _COLUMNS - 2 * row.level
        lines = _wrap(row.text, columns - len(row.note) - 1) if row.text else [""]
        top, height = self.y, max(least, len(lines) * _LINE + 2 * _PADDING)
        self.rectangle(top, height, f"row {row.mark}")
        x, y = self.left + _GUTTER + 2 * row.level * _CHARACTER, top + (height - len(lines) * _LINE) / 2 + 12
        self.text(self.left + 34, y, str(row.old_line or ""), "quiet", "end")
        self.text(self.left + 68, y, str(row.new_line or ""), "quiet", "end")
        self.text(self.left + 76, y, SIGNS[row.mark], f"sign {row.mark}")
        for index, line in enumerate(lines):
            self.text(x, y + index * _LINE, line)
        used = sum(map(_cells, lines[-1])) + bool(row.text)
        note = _wrap(row.note, columns - used, 1)
        self.text(x + used * _CHARACTER, y + (len(lines) - 1) * _LINE, "".join(note), "note")
        self.y += height
        return top, height

    def step(self, edge: Edge | None, otherwise: int) -> None:
        """The gap below an item, with the arrow to the next if there is one."""
        if edge:
            x = self.left + _GUTTER + 4
            self.line(f"M{x} {self.y:.1f}v{_GAP}", edge.mark)
            self.text(x + 9, self.y + 12, _label(edge.label, edge.mark), f"quiet {edge.mark}")
        self.y += _GAP if edge else otherwise

    def routes(self, wiring: Wiring, extents: list[_Extent], side: int, outwards: int) -> None:
        heights = {
            (port, item): extents[item][0] + extents[item][1] * (index + 0.5) / len(ports)
            for item, ports in wiring.ports.items()
            for index, port in enumerate(ports)
        }
        for route in wiring.routes:
            lane = side + outwards * (_LABELS + route.lane * _LANE)
            start = heights[(route, True), route.source]
            ends = [heights[(route, False), target] for target in route.targets]
            trunk = f"M{side} {start:.1f}H{lane}M{lane} {min(start, *ends):.1f}V{max(start, *ends):.1f}"
            self.line(trunk, route.mark, arrow=False)
            for end in ends:
                self.line(f"M{lane} {end:.1f}H{side}", route.mark)
            label, anchor = _label(route.label, route.mark), "start" if outwards > 0 else "end"
            self.text(side + outwards * 4, start - 2.5, label, f"quiet {route.mark}", anchor)


def _label(label: str, mark: Mark) -> str:
    return f"{SIGNS[mark]}{label}" if label else ""


def _cells(character: str) -> int:
    return 2 if east_asian_width(character) in "WF" else 1


def _wrap(text: str, columns: int, limit: int = _MAX_LINES) -> list[str]:
    """Breaks at a space where there is one. What does not fit in `limit` lines ends in an ellipsis."""
    lines: list[str] = []
    while text and len(lines) < limit:
        fitting = sum(used <= columns for used in accumulate(map(_cells, text[:columns])))
        space = text.rfind(" ", fitting // 2, fitting + 1) if fitting < len(text) else -1
        end = space if space > 0 else fitting
        lines.append(text[:end])
        text = text[end:].lstrip()
    if text:
        lines[-1] = f"{lines[-1][:-1]}…" if len(lines[-1]) >= columns else f"{lines[-1]}…"
    return lines
