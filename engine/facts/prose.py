"""Facts about the sections and links of Markdown, reStructuredText and AsciiDoc documents."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from pathlib import PurePosixPath
from typing import NamedTuple

from markdown_it import MarkdownIt

from engine.change.diff import align
from engine.change.model import FileChange
from engine.facts.documents import blank
from engine.facts.model import Fact
from engine.facts.quoting import quotable

MAX_CHARACTERS = 600_000

_MAX_TITLE = 60
_MAX_HEADING = 300
_MAX_COMPARISONS = 2500
_SAME_BODY = 0.7  # The share of words that a renamed section keeps.
_FRONT_MATTER = re.compile(r"\A(---|\+\+\+)\n(?s:.*?)\n\1\n")
_UNDERLINE = re.compile(r"""([-=~^"'`#*+_.:])\1{2,}+""")
_ASCIIDOC_HEADING = re.compile(r"(={1,6}) ++(\S.*)")
_ASCIIDOC_FENCE = re.compile(r"-{4,}|\.{4,}|/{4,}|\+{4,}|```")
_MARKUP = re.compile(
    r"!\[[^\]]*\]\([^)]*\)|\]\([^)]*\)|\]\[[^\]]*\]|\{ ?[#:][^}]*\}|<!--.*"
    r"|</?(?:a|img|sup|code|span|br)\b[^>]*>|:\w+:(?=`)|[\[\]`*\\]"
)
_LINK = re.compile(r"""https?://[^\s<>()\[\]"'`]++|(?<=\]\()[^\s()]++|(?:(?<=xref:)|(?<=link:))[^\s\[]++""")
# Definitions gather at the end, and anchors and rules lead the next heading: none is its section's text.
_LINK_DEFINITION = re.compile(r" {0,3}\[[^^\]][^\]]*+\]: ++\S.*|\.\. _[^:]++: ++\S.*")
_ANCHOR = re.compile(
    r"\.\. _[^:]++:|\[\[[^\]]*+\]\]|\[(#|id=)[^\]]*+\]|<a (name|id)=[^>]*+>(</a>)?|\([\w.-]++\)=|---|\*\*\*"
)


class _Heading(NamedTuple):
    start: int
    height: int  # The lines that it takes.
    level: int
    text: str


@dataclass(eq=False)
class _Section:
    """`body` ends at the next heading of any level. The text above the first heading has no title."""

    title: str
    line: int
    body: list[str]
    body_line: int
    level: int = 0
    parent: "_Section | None" = None

    @property
    def trail(self) -> tuple[str, ...]:
        return (*(self.parent.trail if self.parent else ()), self.title)

    @property
    def words(self) -> list[str]:
        return " ".join(self.body).split()


def _markdown_headings(lines: list[str]) -> Iterator[_Heading]:
    text = blank(_FRONT_MATTER, "\n".join(lines).replace("\r", " "))
    for token, inline in pairwise(MarkdownIt().disable("inline").parse(text)):
        if token.type == "heading_open" and token.level == 0 and token.map:
            start, end = token.map
            yield _Heading(start, end - start, int(token.tag[1]), inline.content)


def _rest_headings(lines: list[str]) -> Iterator[_Heading]:
    styles: dict[tuple[str, bool], int] = {}
    padded = ["", *map(str.rstrip, lines)]
    for index, (above, text, below) in enumerate(zip(padded, padded[1:], padded[2:], strict=False)):
        if not text or _UNDERLINE.fullmatch(text) or not _UNDERLINE.fullmatch(below):
            continue
        overlined = above == below
        if overlined or not (above or text[0].isspace()):
            level = styles.setdefault((below[0], overlined), len(styles) + 1)
            yield _Heading(index - overlined, 2 + overlined, level, text)


def _asciidoc_headings(lines: list[str]) -> Iterator[_Heading]:
    fence = ""
    for index, line in enumerate(map(str.rstrip, lines)):
        if fence:
            fence = "" if line == fence else fence
        elif _ASCIIDOC_FENCE.fullmatch(line) or line.startswith("```"):
            fence = "```" if line[0] == "`" else line
        elif heading := _ASCIIDOC_HEADING.fullmatch(line):
            yield _Heading(index, 1, len(heading[1]), heading[2])


_HEADINGS = {
    **dict.fromkeys((".md", ".mdx", ".markdown"), _markdown_headings),
    **dict.fromkeys((".adoc", ".asciidoc"), _asciidoc_headings),
    ".rst": _rest_headings,
}


def prose_facts(file: FileChange) -> list[Fact]:
    """A section that comes or goes with its parent is not told again. Rewrapping is no edit."""
    find = _HEADINGS.get(PurePosixPath(file.path).suffix.lower())
    if not find or not all(0 < len(text) <= MAX_CHARACTERS for text in (file.old_text, file.new_text)):
        return []
    old, new = (_sections(lines, list(find(lines))) for lines in (file.old_lines, file.new_lines))
    earlier = _match(old, new)
    kept = set(earlier.values())
    facts = [
        *_whole_sections(file, [section for section in new if section not in earlier], added=True),
        *_whole_sections(file, [section for section in old if section not in kept], added=False),
    ]
    titles = Counter(section.title for section in new)
    for section, before in earlier.items():
        if section.title != before.title and _is_named(section) and _is_named(before):
            facts.append(_renaming(file, before, section))
        if section.body != before.body and section.words != before.words:
            facts.append(_edited(file, before, section, _label(section, new, titles)))
    facts += _link_definitions(file)
    # An edit outside any named section is told only so that the others are not taken for the whole.
    is_specific = any(fact.action != _text_action(file) for fact in facts)
    return sorted(facts, key=lambda fact: fact.line) if is_specific else []


def _text_action(file: FileChange) -> str:
    return f"Update text in {file.name}"


def _renaming(file: FileChange, old: _Section, new: _Section) -> Fact:
    action = f"Rename {old.title} section to {new.title} in {file.name}"
    brief = f"Rename {old.title} section in {file.name}"
    return Fact("section_renamed", action, file.path, new.line, weight=4, brief=brief)


def _link_definitions(file: FileChange) -> Iterator[Fact]:
    old, new = (
        {line: number for number, line in enumerate(lines, 1) if _LINK_DEFINITION.fullmatch(line)}
        for lines in (file.old_lines, file.new_lines)
    )
    came, gone = (
        [new[line] for line in new if line not in old],
        [old[line] for line in old if line not in new],
    )
    if came or gone:
        yield Fact("link_changed", f"Update links in {file.name}", file.path, (came or gone)[0], weight=2)


def _sections(lines: list[str], headings: list[_Heading]) -> list[_Section]:
    lines = ["" if _ANCHOR.fullmatch(line) or _LINK_DEFINITION.fullmatch(line) else line for line in lines]
    ends = [*(heading.start for heading in headings), len(lines)]
    sections = [_Section("", 1, lines[: ends[0]], 1)]
    for heading, end in zip(headings, ends[1:], strict=True):
        parent = sections[-1]
        while parent.parent and parent.level >= heading.level:
            parent = parent.parent
        title = " ".join(_MARKUP.sub("", heading.text[:_MAX_HEADING]).split()).rstrip(":.")
        start = heading.start + heading.height
        sections.append(
            _Section(title, heading.start + 1, lines[start:end], start + 1, heading.level, parent)
        )
    return sections


def _is_named(section: _Section) -> bool:
    return quotable(section.title, limit=_MAX_TITLE)


def _match(old: list[_Section], new: list[_Section]) -> dict[_Section, _Section]:
    """The earlier form of each new section that has one, by ever looser likeness."""
    earlier = {new[0]: old[0]}
    keys: list[Callable[[_Section], Hashable]] = [
        lambda section: (section.trail, tuple(section.body)),
        lambda section: (section.title, tuple(section.words) or id(section)),
        lambda section: section.trail,
        lambda section: section.title,
    ]
    for key in keys:
        gone, came = _unmatched(old, new, earlier)
        waiting = defaultdict(list)
        for section in reversed(gone):
            waiting[key(section)].append(section)
        for section in came:
            if candidates := waiting.get(key(section)):
                earlier[section] = candidates.pop()
    return earlier | _renamed(*_unmatched(old, new, earlier), earlier)


def _unmatched(
    old: list[_Section], new: list[_Section], earlier: dict[_Section, _Section]
) -> tuple[list[_Section], list[_Section]]:
    kept = set(earlier.values())
    return [section for section in old if section not in kept], [
        section for section in new if section not in earlier
    ]


def _renamed(
    gone: list[_Section], came: list[_Section], earlier: dict[_Section, _Section]
) -> dict[_Section, _Section]:
    """A section under a new title keeps most of its words or, if it has none, a subsection."""
    if len(gone) * len(came) > _MAX_COMPARISONS:
        return {}
    words = {section: Counter(section.words) for section in gone + came}
    adopted = {(section.parent, before.parent) for section, before in earlier.items()}
    renamed: dict[_Section, _Section] = {}
    for section in came:
        for before in gone:
            size = max(words[section].total(), words[before].total())
            shared = (words[section] & words[before]).total()
            is_same = shared >= _SAME_BODY * size if size else (section, before) in adopted
            if is_same and before not in renamed.values():
                renamed[section] = before
                break
    return renamed


def _whole_sections(file: FileChange, sections: list[_Section], added: bool) -> Iterator[Fact]:
    kind, verb, preposition = (
        ("section_added", "Add", "to") if added else ("section_removed", "Remove", "from")
    )
    # A line that only became a heading, or stopped being one, is no new section.
    other_lines = {line.strip("#*_=: ") for line in (file.old_lines if added else file.new_lines)}
    same_side = Counter(line.strip("#*_=: ") for line in (file.new_lines if added else file.old_lines))
    together = set(sections)
    for section in sections:
        restyled = section.title in other_lines and same_side[section.title] == 1
        if section.parent in together or restyled:
            continue
        what = f"{section.title} section" if _is_named(section) else "a section"
        if section.title in other_lines and section.parent and _is_named(section.parent):
            what += f" under {section.parent.title}"
        weight = 5 if _is_named(section) else 3
        yield Fact(kind, f"{verb} {what} {preposition} {file.name}", file.path, section.line, weight=weight)


def _label(section: _Section, sections: list[_Section], titles: Counter[str]) -> str:
    """Empty where naming the section would say no more than naming the file."""
    is_first = section is sections[0] or (section is sections[1] and _is_document_title(sections))
    if is_first or not _is_named(section):
        return ""
    if titles[section.title] > 1 and section.parent and _is_named(section.parent):
        return f"{section.title} section of {section.parent.title}"
    return f"{section.title} section"


def _is_document_title(sections: list[_Section]) -> bool:
    return all(section.level > sections[1].level for section in sections[2:])


def _edited(file: FileChange, old: _Section, new: _Section, label: str) -> Fact:
    hunks = align(old.body, new.body).hunks
    filled = (new.body_line + index for hunk in hunks for index in hunk.new if new.body[index].strip())
    line = next(filled, old.body_line + hunks[0].old.start)
    before, after = " ".join(old.words), " ".join(new.words)
    if _LINK.sub("", before) == _LINK.sub("", after):
        changed = Counter(_LINK.findall(after)) - Counter(_LINK.findall(before))
        if changed and len(_LINK.findall(before)) == len(_LINK.findall(after)):
            noun = "link" if changed.total() == 1 else "links"
            brief = f"Update {noun} in {file.name}"
            action = f"Update {noun} in {label} of {file.name}" if label else brief
            return Fact("link_changed", action, file.path, line, weight=3.5, brief=brief if label else "")
    weight = 2 + min(sum(len(hunk.old) + len(hunk.new) for hunk in hunks), 20) / 10
    action = f"Update {label} in {file.name}" if label else _text_action(file)
    return Fact("section_edited", action, file.path, line, weight=weight)
