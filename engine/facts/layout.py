"""Recognises changes that leave the code as it was: its layout, or only its order."""

from collections import Counter
from collections.abc import Hashable, Iterable

from engine.facts.comments import comment_text
from engine.facts.model import Fact
from engine.facts.quoting import file_label
from engine.facts.syntax import inline_comments, tokens
from engine.graph.compare import Comparison
from engine.graph.language import DEFINITIONS, NOTES, Kind
from engine.graph.statement import Statement


def layout_fact(comparison: Comparison) -> Fact | None:
    """A fact that accounts for the whole of a file's change, if it is only of this sort."""
    file, rows = comparison.file, comparison.coarse_rows
    gone, come = [old for old, new in rows if old and not new], [new for old, new in rows if new and not old]
    if not file.hunks or _is_different(comparison, gone, come):
        return None
    line = file.hunks[0].new.start + 1
    old, new = ([statement for row in rows if (statement := row[side])] for side in (0, 1))
    if _code(comparison, old) == _code(comparison, new):
        if _prose(old) == _prose(new):
            return Fact(
                "format_only",
                f"Reformat {file_label(file.path)}",
                file.path,
                line,
                weight=1,
                brief="Reformat code",
            )
    elif all(each.kind in NOTES or each.kind is Kind.IMPORT for each in come):
        if any(each.kind is Kind.IMPORT for each in come) and _prose(gone) == _prose(come):
            return Fact(
                "reordered",
                f"Reorder imports in {file_label(file.path)}",
                file.path,
                line,
                weight=1,
                brief="Reorder imports",
            )
    elif all(each.kind in NOTES or each.kind in DEFINITIONS for each in come) and _prose(gone) == _prose(
        come
    ):
        return Fact(
            "reordered",
            f"Reorder definitions in {file_label(file.path)}",
            file.path,
            line,
            weight=2,
            brief="Reorder definitions",
        )
    return None


def _is_different(comparison: Comparison, gone: list[Statement], come: list[Statement]) -> bool:
    """The quick test first, since it settles nearly every file."""
    kinds = (Counter(each.kind for each in side if each.kind is not Kind.COMMENT) for side in (gone, come))
    return next(kinds) != next(kinds) or Counter(_code(comparison, gone)) != Counter(_code(comparison, come))


def _code(comparison: Comparison, statements: Iterable[Statement]) -> list[Hashable]:
    return [
        (each.symbol, each.depth, each.kind, comparison.untouched.get(each) or tokens(each))
        for each in statements
        if each.kind is not Kind.COMMENT
    ]


def _prose(statements: Iterable[Statement]) -> list[str]:
    """The words of all comments, those inside expressions too."""
    words: list[str] = []
    for statement in statements:
        if statement.kind is Kind.COMMENT:
            words += comment_text(statement).split()
        else:
            words += inline_comments(statement)
    return words
