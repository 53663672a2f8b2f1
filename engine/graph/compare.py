"""Both versions of a file as outlines, with their definitions paired and their statements aligned."""

from collections import Counter
from collections.abc import Collection, Hashable
from dataclasses import dataclass
from functools import cached_property

from engine.change.diff import align
from engine.change.model import FileChange
from engine.graph.damage import error_offsets, touches_debris, unparsed_share
from engine.graph.language import CONTAINERS, DEFINITIONS, Language
from engine.graph.languages import languages_for
from engine.graph.outline import Outline, UnreadableError, read_outline
from engine.graph.pairing import pair_definitions
from engine.graph.statement import Statement, walk

MAX_PARSED_CHARACTERS = 1 << 20
# The share of changed lines that may lie where the grammar lost its way.
_MAX_UNPARSED_SHARE = 0.25

# A statement of the old version, of the new one, or of both. In the order of a unified diff.
Row = tuple[Statement | None, Statement | None]


@dataclass(frozen=True, eq=False)
class Comparison:
    file: FileChange
    old: Outline
    new: Outline

    @property
    def language(self) -> Language:
        return self.new.source.language

    @cached_property
    def definitions(self) -> dict[Statement, Statement]:
        return pair_definitions(self.old.statements, self.new.statements)

    @cached_property
    def untouched(self) -> dict[Statement, bytes]:
        """The members, of both versions, that have a body and are the same to the byte."""
        old, new = (_members_with_bodies(outline) for outline in (self.old, self.new))
        old_counts, new_counts = Counter(old.values()), Counter(new.values())
        return {member: text for member, text in (old | new).items() if old_counts[text] == new_counts[text]}

    @cached_property
    def coarse_rows(self) -> list[Row]:
        """The alignment in which every untouched member is one row."""
        old, new = (
            list(walk(outline.statements, lambda statement: statement not in self.untouched))
            for outline in (self.old, self.new)
        )
        same = align(list(map(self._key, old)), list(map(self._key, new))).same
        rows: list[Row] = []
        old_at = new_at = 0
        for old_run, new_run in [*same, (range(len(old), len(old)), range(len(new), len(new)))]:
            rows += [(each, None) for each in old[old_at : old_run.start]]
            rows += [(None, each) for each in new[new_at : new_run.start]]
            rows += zip(old[old_run.start : old_run.stop], new[new_run.start : new_run.stop], strict=True)
            old_at, new_at = old_run.stop, new_run.stop
        return rows

    def rows(self, opened: Collection[Statement]) -> list[Row]:
        """The alignment with the insides of some untouched members. Both versions of each are in `opened`."""
        rows: list[Row] = []
        for old, new in self.coarse_rows:
            rows.append((old, new))
            if old in opened or new in opened:
                before, after = (list(walk(each.children)) if each else [] for each in (old, new))
                if len(before) == len(after):
                    rows += zip(before, after, strict=True)
                else:
                    rows += [*((each, None) for each in before), *((None, each) for each in after)]
        return rows

    def _key(self, statement: Statement) -> Hashable:
        # With the owner in the key, a common line such as `return null` never joins unrelated functions.
        annotated = statement.annotated
        home = annotated if annotated and annotated.kind in DEFINITIONS else statement.owner
        owner = home and self.definitions.get(home, home)
        if statement in self.untouched:
            return owner, statement.depth, self.untouched[statement]
        text = statement.pieces if statement.holes else statement.whole.strip()
        return owner, statement.depth, statement.kind, statement.indent, text


def compare(file: FileChange) -> Comparison:
    """Raises UnreadableError where only the file's lines can describe it."""
    if file.is_link:
        raise UnreadableError("symbolic link")
    languages = languages_for(file.path)
    if not languages:
        raise UnreadableError("no grammar")
    if max(len(file.old_text), len(file.new_text)) > MAX_PARSED_CHARACTERS:
        raise UnreadableError("too large to parse")
    attempts = []
    for language in sorted(languages, key=lambda each: not _is_hinted(each, file)):
        comparison = Comparison(
            file, read_outline(file.old_text, language), read_outline(file.new_text, language)
        )
        attempts.append((_damage(comparison), comparison))
        if _is_hinted(language, file) or not any(attempts[-1][0]):
            break
    (share, _), best = min(attempts, key=lambda attempt: attempt[0])
    if share > _MAX_UNPARSED_SHARE:
        raise UnreadableError("syntax errors")
    return best


def _is_hinted(language: Language, file: FileChange) -> bool:
    return bool(language.hint and language.hint.search(f"\n{file.new_text or file.old_text}"))


def _members_with_bodies(outline: Outline) -> dict[Statement, bytes]:
    found = walk(outline.statements, lambda statement: statement.kind in CONTAINERS)
    return {each: each.whole for each in found if each.holes and each.kind not in CONTAINERS}


def _damage(comparison: Comparison) -> tuple[float, int]:
    """The unparsed share of the change, and the number of syntax errors anywhere in the file."""
    for side, outline in enumerate((comparison.old, comparison.new)):
        if outline.root.is_error and touches_debris(outline, (hunk[side] for hunk in comparison.file.hunks)):
            return 1, 0
    changed = [each for row in comparison.coarse_rows if None in row for each in row if each]
    errors = {outline.source: error_offsets(outline) for outline in (comparison.old, comparison.new)}
    return unparsed_share(changed, errors), sum(map(len, errors.values()))
