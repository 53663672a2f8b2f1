"""Finds which definition of the new version each old one became."""

from collections import defaultdict
from collections.abc import Callable, Hashable

from rapidfuzz.distance import Indel

from engine.graph.language import DEFINITIONS, Kind
from engine.graph.statement import Statement, walk

_MAX_COMPARISONS = 2500
_MAX_COMPARED_BYTES = 6000
# Short definitions look alike by chance, so they must also keep their place to count as renamed.
_DISTINCTIVE_BYTES = 200
_RENAME_SIMILARITY = 0.88


def members(statements: list[Statement]) -> list[Statement]:
    """The definitions among `statements` and inside their control flow, but not inside one another."""
    found = walk(statements, lambda statement: statement.kind not in DEFINITIONS)
    return [statement for statement in found if statement.kind in DEFINITIONS]


def pair_definitions(old: list[Statement], new: list[Statement]) -> dict[Statement, Statement]:
    """Old to new, scope by scope. The inside of an unchanged function is not paired."""
    pairs = _pair_scope(members(old), members(new))
    for before, after in list(pairs.items()):
        if before.kind in (Kind.TYPE, Kind.NAMESPACE) or before.whole != after.whole:
            pairs |= pair_definitions(before.children, after.children)
    return pairs


def _pair_scope(old: list[Statement], new: list[Statement]) -> dict[Statement, Statement]:
    pairs: dict[Statement, Statement] = {}
    _pair_equal(old, new, pairs, lambda definition: definition.whole.strip())
    _pair_equal(old, new, pairs, lambda definition: (definition.kind, definition.text))
    taken = set(pairs.values())
    gone, come = [each for each in old if each not in pairs], [each for each in new if each not in taken]
    if len(gone) * len(come) > _MAX_COMPARISONS:
        _pair_equal(old, new, pairs, lambda definition: (definition.kind, definition.name))
        return pairs
    old_places, new_places = _places(old, pairs), _places(new, {after: after for after in taken})
    scored = [
        (_likeness(before, after, old_places[before] is new_places[after]), before, after)
        for before in gone
        for after in come
        if before.kind is after.kind
    ]
    for score, before, after in sorted(scored, key=lambda row: -row[0]):
        if score and before not in pairs and after not in taken:
            pairs[before] = after
            taken.add(after)
    return pairs


def _pair_equal(
    old: list[Statement],
    new: list[Statement],
    pairs: dict[Statement, Statement],
    key: Callable[[Statement], Hashable],
) -> None:
    taken = set(pairs.values())
    free: dict[Hashable, list[Statement]] = defaultdict(list)
    for after in reversed(new):
        if after not in taken:
            free[key(after)].append(after)
    for before in old:
        if before not in pairs and (matches := free.get(key(before))):
            pairs[before] = matches.pop()


def _places(
    definitions: list[Statement], anchors: dict[Statement, Statement]
) -> dict[Statement, Statement | None]:
    """For each definition, the new version of the last paired one before it."""
    places: dict[Statement, Statement | None] = {}
    last = None
    for definition in definitions:
        places[definition] = last
        last = anchors.get(definition, last)
    return places


def _likeness(before: Statement, after: Statement, same_place: bool) -> float:
    """Zero when they are different things. A shared name outranks any rename."""
    old, new = (compared_text(each) for each in (before, after))
    similarity = Indel.normalized_similarity(old, new)
    if before.name == after.name:
        return 1 + similarity if before.name or similarity > 0.5 else 0
    if before.kind is Kind.NAMESPACE and not before.titled_test:
        return similarity if similarity > 0.5 else 0
    if min(len(old), len(new)) < _DISTINCTIVE_BYTES:
        return 1 if same_place and old == new else 0
    return similarity if similarity >= _RENAME_SIMILARITY else 0


def compared_text(definition: Statement) -> bytes:
    """As much of it as a measure of similarity needs."""
    return nameless(definition)[:_MAX_COMPARED_BYTES]


def nameless(definition: Statement) -> bytes:
    """Its whole text without white space or its own name."""
    return b"".join(definition.whole.replace(definition.name.encode() or b" ", b"").split())
