"""What differs between two readings of one file."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from engine.facts.dependencies.model import Dependency, Use
from engine.facts.dependencies.versions import bare, release

_DECLARED = (Use.DIRECT, Use.INDIRECT, Use.ALIAS)
_MAX_PAIRS = 10


@dataclass(frozen=True)
class Edit:
    """`before` is None for an addition, and `after` for a removal."""

    subject: Dependency  # `after` if there is one.
    before: Dependency | None
    after: Dependency | None

    @property
    def is_update(self) -> bool:
        return bool(self.before and self.after)

    @property
    def versions(self) -> tuple[str, str]:
        return bare(self.before.version if self.before else "", self.after.version if self.after else "")

    @property
    def line(self) -> int:
        return (self.is_update and self.subject.version_line) or self.subject.line


def compare(old: Iterable[Dependency], new: Iterable[Dependency], is_lock: bool) -> list[Edit]:
    """A manifest gives an edit for each declaration, and a lock file one for all its copies."""
    before, after = _grouped(old), _grouped(new)
    edits: list[Edit] = []
    for key in before | after:
        if key in before and key in after:
            updates = list(_updates(before[key], after[key], is_lock))
            edits += updates or _updates(_as_commits(before[key]), _as_commits(after[key]), is_lock)
            continue
        group = after.get(key) or before[key]
        for each in [_foremost(group)] if is_lock else group:
            if each.use in _DECLARED:
                edits.append(Edit(each, None, each) if key in after else Edit(each, each, None))
    return sorted(_one_for_each_variable(_without_respelled(edits)), key=lambda edit: edit.line)


def _as_commits(group: Sequence[Dependency]) -> list[Dependency]:
    return [replace(each, version=each.commit) if each.commit else each for each in group]


def _grouped(dependencies: Iterable[Dependency]) -> dict[tuple[bool, bool, str], list[Dependency]]:
    groups = defaultdict(list)
    for each in dependencies:
        groups[each.use is Use.OWN, each.use is Use.VARIABLE, each.identity].append(each)
    return dict(groups)


def _foremost(group: Sequence[Dependency]) -> Dependency:
    return min(group, key=lambda each: (each.use is not Use.DIRECT, not each.version))


def _updates(old: Sequence[Dependency], new: Sequence[Dependency], is_lock: bool) -> Iterator[Edit]:
    """One name may be declared in several versions. Those that cannot be paired are passed over."""
    gone, came = _surplus(old, new, is_lock), _surplus(new, old, is_lock)
    if len(gone) == len(came) == 1:
        pairs = [(gone[0], came[0])]
    elif len(came) == 1 and not is_lock and len({each.version for each in new}) == 1:
        pairs = [(each, came[0]) for each in gone if each.version]
    else:
        earlier, later = _by_major(gone), _by_major(came)
        pairs = [(earlier[major], later[major]) for major in earlier if major in later]
    copies = _by_version(new)
    for before, after in pairs:
        only_comment = before.commit and before.commit == after.commit
        if not only_comment and (after.use in _DECLARED or (before.version and after.version)):
            alone = is_lock or len(pairs) > _MAX_PAIRS
            yield from (Edit(each, before, each) for each in ([after] if alone else copies[after.version]))


def _by_version(dependencies: Sequence[Dependency]) -> dict[str, list[Dependency]]:
    groups = defaultdict(list)
    for each in dependencies:
        groups[each.version].append(each)
    return dict(groups)


def _surplus(these: Sequence[Dependency], those: Sequence[Dependency], is_lock: bool) -> list[Dependency]:
    """One for each version that `these` has more often. A lock's copies come and go with its layout."""
    there = Counter(each.version for each in those)
    return [
        _foremost(group)
        for version, group in _by_version(these).items()
        if not there[version] or (not is_lock and len(group) > there[version])
    ]


def _by_major(dependencies: Sequence[Dependency]) -> dict[tuple[int, ...], Dependency]:
    majors = [release(each.version.lstrip("^~=>"))[:1] for each in dependencies]
    counts = Counter(majors)
    return {
        major: each for major, each in zip(majors, dependencies, strict=True) if major and counts[major] == 1
    }


def _without_respelled(edits: list[Edit]) -> list[Edit]:
    """When an alias comes and something goes, or the reverse, they may be one thing in two spellings."""
    added, removed = [edit for edit in edits if not edit.before], [edit for edit in edits if not edit.after]
    unsure = added and removed and any(edit.subject.use is Use.ALIAS for edit in added + removed)
    return [edit for edit in edits if edit.is_update or (edit.subject.name and not unsure)]


def _one_for_each_variable(edits: list[Edit]) -> list[Edit]:
    """A variable's change goes by its artefact's name if it has one, and by its own if it has several."""
    updates = [edit for edit in edits if edit.is_update]
    variables = {(edit.line, edit.versions) for edit in updates if edit.subject.use is Use.VARIABLE}
    artefacts = [edit for edit in updates if edit.subject.use is not Use.VARIABLE]
    named = {(edit.line, edit.versions, edit.subject.name) for edit in artefacts}
    users = Counter((line, versions) for line, versions, _ in named)
    return [
        edit
        for edit in edits
        if not edit.is_update
        or (place := (edit.line, edit.versions)) not in variables
        or (edit.subject.use is Use.VARIABLE) != (users[place] == 1)
    ]
