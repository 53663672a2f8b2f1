"""Folds innermost compound statements into blocks, and merges the blocks of the two versions."""

from dataclasses import dataclass, field

from rapidfuzz.distance import Indel

from engine.graph.compare import Row
from engine.graph.language import COMPOUNDS, DEFINITIONS
from engine.graph.model import Mark
from engine.graph.statement import Statement

_MAX_PARTNER_CANDIDATES = 30
_PARTNER_SIMILARITY = 0.4


@dataclass(eq=False)
class Draft:
    """A block while the graph is being built. One of `old` and `new` is empty unless it is context."""

    old: list[Statement] = field(default_factory=list)
    new: list[Statement] = field(default_factory=list)
    partner: "Draft | None" = None

    @property
    def mark(self) -> Mark:
        return Mark.CONTEXT if self.old and self.new else Mark.ADD if self.new else Mark.DELETE

    @property
    def statements(self) -> list[Statement]:
        return self.new or self.old


def merge_blocks(rows: list[Row]) -> dict[Statement, Draft]:
    """Every statement's block. The blocks first appear in the order of a unified diff."""
    same = {old: new for old, new in rows if old and new}
    old_groups = _fold([old for old, _ in rows if old])
    new_groups = _fold([new for _, new in rows if new])
    drafts: dict[Statement, Draft] = {}
    for old, new in rows:
        if old and old not in drafts:
            group = old_groups[old]
            shared = new and [same.get(each) for each in group] == new_groups[new]
            draft = Draft(group, new_groups[new] if new and shared else [])
            drafts |= dict.fromkeys(draft.old + draft.new, draft)
        if new and new not in drafts:
            drafts |= dict.fromkeys(new_groups[new], Draft(new=new_groups[new]))
    for old, new in same.items():
        _marry(drafts[old], drafts[new])
    _pair_replacements(list(dict.fromkeys(drafts.values())))
    return drafts


def _fold(statements: list[Statement]) -> dict[Statement, list[Statement]]:
    outer: set[Statement] = set()
    for statement in statements:
        if statement.kind in COMPOUNDS or statement.kind in DEFINITIONS:
            outer.update(statement.ancestors())
    groups: dict[Statement, list[Statement]] = {}
    folded: set[Statement] = set()
    for statement in statements:
        if statement.parent and statement.parent in folded:
            groups[statement] = groups[statement.parent]
            groups[statement].append(statement)
            folded.add(statement)
        else:
            groups[statement] = [statement]
            if statement.kind in COMPOUNDS and statement not in outer:
                folded.add(statement)
    return groups


def _marry(old: Draft, new: Draft) -> None:
    if old.mark is Mark.DELETE and new.mark is Mark.ADD and not old.partner and not new.partner:
        old.partner, new.partner = new, old


def _pair_replacements(drafts: list[Draft]) -> None:
    """Pairs each added block with the most similar free one that the same hunk deletes."""
    deleted: list[Draft] = []
    for draft in drafts:
        if draft.mark is Mark.CONTEXT:
            deleted = []
        elif draft.mark is Mark.DELETE and not draft.partner:
            deleted.append(draft)
        elif not draft.partner and deleted:
            score, best = max(
                ((_similarity(each, draft), each) for each in deleted[:_MAX_PARTNER_CANDIDATES]),
                key=lambda scored: scored[0],
            )
            if score >= _PARTNER_SIMILARITY:
                _marry(best, draft)
                deleted.remove(best)


def _similarity(old: Draft, new: Draft) -> float:
    before, after = old.statements[0], new.statements[0]
    return (
        Indel.normalized_similarity(before.text[:500], after.text[:500]) if before.kind is after.kind else 0
    )
