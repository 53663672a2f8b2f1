"""Facts about keys, values and list items in configuration, CI and build files."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from engine.change.model import FileChange
from engine.change.roles import Role
from engine.facts import documents
from engine.facts.documents import Element, Node
from engine.facts.model import Fact
from engine.facts.quoting import quotable

MAX_CHARACTERS = 300_000  # A larger file holds data, not settings.

_ROLES = (Role.CONFIG, Role.CI, Role.BUILD)
_MAX_NAME = 60
_MAX_INPUTS = 3
_MAX_COMPARISONS = 2500
_NAMING_KEYS = (
    *("name", "id", "key", "Include", "Update", "Name", "artifactId", "uses", "repo", "package-ecosystem"),
    *("dependency-name", "Id", "pattern", "path"),
)
# These say little without the name of what they belong to.
_VAGUE_KEYS = frozenset(
    {
        "name",
        "id",
        "version",
        "value",
        "enabled",
        "type",
        "url",
        "path",
        "run",
        "uses",
        "if",
        "default",
        "ref",
    }
    | {"description", "level", "include", "exclude", "image", "rev", "args", "branches", "needs", "scope"}
    | {"tag", "script", "features", "options"}
)
# These only group, so what belongs to them is told by the name above.
_GROUPING_KEYS = frozenset(
    {"with", "steps", "jobs", "configuration", "PropertyGroup", "ItemGroup", "strategy"}
)
_NOUNS = {"jobs": "job", "steps": "step", "scripts": "script", "services": "service", "hooks": "hook"}
_LEADING_NAME = re.compile(r"[A-Za-z][\w./-]*+(?= ?[<>=~!@\[])")
_TEXT = "value"
_XML_NAMES = {"name", "id", "key", "Include", "Update", "Name"}


def _xml(text: str) -> Node:
    return _element_node(documents.read_xml(text))


def _element_node(element: Element) -> Node:
    if not element.children and not element.attributes:
        return Node(element.line, element.text)
    entries = {name: Node(element.line, value) for name, value in element.attributes.items()}
    groups = defaultdict(list)
    for child in element.children:
        groups[child.tag].append(_element_node(child))
    for tag, nodes in groups.items():
        # One <dependency> in <dependencies> is as much a list as two.
        is_list = len(nodes) > 1 or _is_plural(element.tag, tag) or nodes[0].entries.keys() & _XML_NAMES
        entries[tag] = Node(nodes[0].line, nodes) if is_list else nodes[0]
    if element.text:
        entries[_TEXT] = Node(element.line, element.text)
    return Node(element.line, entries)


def _is_plural(word: str, singular: str) -> bool:
    return word in (f"{singular}s", f"{singular[:-1]}ies")


_READERS: dict[str, Callable[[str], Node]] = {
    **dict.fromkeys((".yml", ".yaml", ".clang-format", ".clang-tidy"), documents.read_yaml),
    **dict.fromkeys((".json", ".jsonc", ".babelrc", ".eslintrc", ".jshintrc"), documents.read_json),
    **dict.fromkeys(
        (".ini", ".cfg", ".editorconfig", ".flake8", ".coveragerc", ".pylintrc"), documents.read_ini
    ),
    **dict.fromkeys(
        (".xml", ".config", ".csproj", ".fsproj", ".vbproj", ".props", ".targets", ".nuspec"), _xml
    ),
    ".toml": documents.read_toml,
    ".properties": documents.read_properties,
}


@dataclass(frozen=True)
class _Place:
    """Where a value is: the names that lead to it, such as ("jobs", "lint job", "timeout")."""

    file: FileChange
    names: tuple[str, ...] = ()

    def under(self, name: str) -> "_Place":
        return replace(self, names=(*self.names, name))

    @property
    def key(self) -> str:
        return self.names[-1] if self.names else ""

    @property
    def owner(self) -> "_Place":
        names = self.names[:-1]
        while names and (not quotable(names[-1], limit=_MAX_NAME) or names[-1] in _GROUPING_KEYS):
            names = names[:-1]
        return replace(self, names=names)

    @property
    def label(self) -> str:
        """Empty for the root, and for what cannot be quoted."""
        if not quotable(self.key, limit=_MAX_NAME):
            return ""
        owner = self.owner.key
        return (
            f"{self.key} of {owner}"
            if self.key in _VAGUE_KEYS and quotable(owner, limit=_MAX_NAME)
            else self.key
        )

    @property
    def phrase(self) -> str:
        return f"{self.label} in {self.file.name}" if self.label else self.file.name

    def fact(self, kind: str, action: str, node: Node, weight: float, brief: str = "") -> Fact:
        return Fact(f"setting_{kind}", action, self.file.path, node.line, weight=weight, brief=brief)


def setting_facts(file: FileChange) -> list[Fact]:
    """An added or removed subtree is one fact. A change of order or of layout is none."""
    read = _reader(file)
    texts = (file.old_text, file.new_text)
    if not read or file.role not in _ROLES or not all(0 < len(text) <= MAX_CHARACTERS for text in texts):
        return []
    try:
        old, new = map(read, texts)
    except documents.UNREADABLE:
        return []
    return list(_compare(old, new, _Place(file)))


def _reader(file: FileChange) -> Callable[[str], Node] | None:
    return _READERS.get(PurePosixPath(file.path).suffix or file.name)


def _is_xml(place: _Place) -> bool:
    return _reader(place.file) is _xml


def _content(node: Node) -> Hashable:
    if isinstance(node.value, dict):
        return frozenset((key, _content(value)) for key, value in node.value.items())
    return node.value if isinstance(node.value, str) else tuple(map(_content, node.value))


def _name_of(node: Node) -> str:
    """What a list item goes by."""
    if not node.entries:
        return node.text
    names = (node.at(key).text for key in _NAMING_KEYS)
    only_key = next(iter(node.entries)) if len(node.entries) == 1 else ""
    return next(filter(None, names), node.at("metadata", "name").text or only_key)


def _compare(old: Node, new: Node, place: _Place) -> Iterator[Fact]:
    if isinstance(old.value, list) or isinstance(new.value, list):
        if all(node.items or not node.entries for node in (old, new)) or _is_xml(place):
            yield from _compare_lists(_as_items(old), _as_items(new), place)
        else:
            yield from _changed(old, new, place)
    elif (old.entries or new.entries) and not (old.text or new.text):
        yield from _compare_entries(old.entries, new.entries, place)
    elif old.value != new.value:
        yield from _changed(old, new, place)


def _as_items(node: Node) -> list[Node]:
    return node.items or ([node] if node.value else [])


def _changed(old: Node, new: Node, place: _Place) -> Iterator[Fact]:
    if not place.label or (old.text and old.text.split() == new.text.split()):
        return
    label, name = place.label, place.file.name
    if quotable(old.text) and quotable(new.text):
        action = f"Change {label} from {old.text} to {new.text} in {name}"
        yield place.fact("changed", action, new, 4.5, f"Set {label} to {new.text}")
    elif quotable(new.text):
        yield place.fact("changed", f"Set {label} to {new.text} in {name}", new, 4, f"Change {place.phrase}")
    else:
        yield place.fact("changed", f"Change {place.phrase}", new, 3)


def _compare_entries(old: dict[str, Node], new: dict[str, Node], place: _Place) -> Iterator[Fact]:
    for key in new:
        if key in old:
            yield from _compare(old[key], new[key], place.under(_titled(key, place)))
    # What a YAML merge key brings in or no longer does is still set.
    if old.get("<<", Node(0)).text != new.get("<<", Node(0)).text:
        return
    gone = {key: node for key, node in old.items() if key not in new}
    renamable = {_content(node): key for key, node in gone.items() if len(node.entries) > 1}
    for key, node in new.items():
        if key in old:
            continue
        earlier = renamable.pop(_content(node), "")
        if quotable(earlier, limit=_MAX_NAME) and quotable(key, limit=_MAX_NAME):
            del gone[earlier]
            yield place.fact(
                "changed", f"Rename {_titled(earlier, place)} to {key} in {place.file.name}", node, 4
            )
        else:
            yield from _entry_added(node, place.under(_titled(key, place)))
    for key, node in gone.items():
        yield from _entry_removed(node, place.under(_titled(key, place)))


def _titled(name: str, place: _Place) -> str:
    return f"{name} {_NOUNS[place.key]}" if name and place.key in _NOUNS else name


def _holder(place: _Place) -> _Place:
    """What to name as holding the value: "jobs" adds nothing to "lint job"."""
    owner = place.owner
    return owner.owner if owner.key in _NOUNS else owner


def _only_groups(node: Node, place: _Place) -> bool:
    """A wrapper around one thing, or a few inputs, says less than what it holds."""
    if place.key in ("with", "env"):
        return 0 < len(node.entries) <= _MAX_INPUTS
    return len(node.entries) == 1 and (place.key in _GROUPING_KEYS or _is_plural(place.key, *node.entries))


def _entry_added(node: Node, place: _Place) -> Iterator[Fact]:
    if node.items and _is_xml(place):
        yield from _compare_lists([], node.items, place)
    elif _only_groups(node, place):
        yield from _compare_entries({}, node.entries, place)
    elif quotable(node.text) and place.label and place.names[-2:-1] != ("scripts",):
        action = f"Set {place.label} to {node.text} in {place.file.name}"
        yield place.fact("added", action, node, 4, f"Set {place.phrase}")
    elif place.label:
        yield _added(place.key, node, _holder(place))


def _entry_removed(node: Node, place: _Place) -> Iterator[Fact]:
    if node.items and _is_xml(place):
        yield from _compare_lists(node.items, [], place)
    elif _only_groups(node, place):
        yield from _compare_entries(node.entries, {}, place)
    elif place.label:
        yield _removed(place.key, node, _holder(place))


def _added(what: str, node: Node, holder: _Place) -> Fact:
    brief = f"Add {what} to {holder.file.name}" if holder.label else ""
    return holder.fact("added", f"Add {what} to {holder.phrase}", node, _weight(what, node), brief)


def _removed(what: str, node: Node, holder: _Place) -> Fact:
    # No brief form without the holder's file: the same name may remain elsewhere in it.
    brief = f"Remove {what} from {holder.label}" if holder.label else ""
    return holder.fact("removed", f"Remove {what} from {holder.phrase}", node, _weight(what, node), brief)


def _weight(what: str, node: Node) -> float:
    return 3 if what.startswith(("an ", "a ")) else 5 if node.entries else 4


def _compare_lists(old: list[Node], new: list[Node], place: _Place) -> Iterator[Fact]:
    _, gone, came = _pair(old, new, _content)
    named, gone, came = _pair(gone, came, _identity)
    similar, gone, came = _pair_similar(gone, came)
    for before, after in named + similar:
        yield from _compare_items(before, after, place)
    if len(gone) == len(came) == 1 and not any(node.entries and _is_named(node) for node in gone + came):
        yield _replaced(gone[0], came[0], place)
        return
    for nodes, phrase in ((came, _added), (gone, _removed)):
        for node in nodes:
            yield _item_fact(node, place, phrase)


def _compare_items(old: Node, new: Node, place: _Place) -> Iterator[Fact]:
    if old.text or new.text:
        yield _replaced(old, new, place)
        return
    name = _name_of(new)
    is_stable = name == _name_of(old) and _is_named(new)
    yield from _compare(old, new, place.under(_titled(name, place) if is_stable else ""))


def _replaced(old: Node, new: Node, place: _Place) -> Fact:
    if quotable(old.text) and quotable(new.text):
        action = f"Replace {old.text} with {new.text} in"
        brief = f"{action} {place.file.name}"
        return place.fact("changed", f"{action} {place.phrase}", new, 4.5, brief if place.label else "")
    where = f"a {_NOUNS[place.key]} of {place.owner.phrase}" if place.key in _NOUNS else place.phrase
    return place.fact("changed", f"Change {where}", new, 3)


def _is_named(node: Node) -> bool:
    name = _name_of(node)
    return quotable(name, limit=_MAX_NAME) and name not in node.entries


def _item_fact(node: Node, place: _Place, phrase: Callable[[str, Node, _Place], Fact]) -> Fact:
    name, is_named = _name_of(node), _is_named(node)
    if _is_xml(place):
        holder = place.owner.owner if _is_plural(place.owner.key, place.key) else place.owner
        tag = place.label and place.key
        return phrase(
            f"{tag} {name}".strip() if is_named else f"an entry{tag and f' for {tag}'}", node, holder
        )
    if place.key in _NOUNS:
        return phrase(_titled(name, place) if is_named else f"a {_NOUNS[place.key]}", node, place.owner)
    return phrase(name if is_named else "an entry", node, place)


def _identity(node: Node) -> Hashable:
    """`flask>=2` and `flask>=3` are one item; so are two steps of one name."""
    name = _name_of(node)
    leading = _LEADING_NAME.match(name)
    return bool(node.entries), (leading[0] if leading else name) or id(node)


_Paired = tuple[list[tuple[Node, Node]], list[Node], list[Node]]


def _pair(old: list[Node], new: list[Node], key: Callable[[Node], Hashable]) -> _Paired:
    """The pairs with equal keys, and what is left of each side."""
    waiting = defaultdict(list)
    for node in reversed(old):
        waiting[key(node)].append(node)
    pairs, came = [], []
    for node in new:
        if candidates := waiting.get(key(node)):
            pairs.append((candidates.pop(), node))
        else:
            came.append(node)
    taken = {id(before) for before, _ in pairs}
    return pairs, [node for node in old if id(node) not in taken], came


def _pair_similar(old: list[Node], new: list[Node]) -> _Paired:
    """Pairs mappings that share at least half of their entries."""
    if len(old) * len(new) > _MAX_COMPARISONS:
        return [], old, new
    parts = {
        id(node): Counter((key, _content(value)) for key, value in node.entries.items()) for node in old + new
    }
    pairs, gone, came = [], list(old), []
    for node in new:
        shared = [(parts[id(node)] & parts[id(other)]).total() for other in gone]
        if node.entries and 2 * max(shared, default=0) >= len(node.entries):
            pairs.append((gone.pop(shared.index(max(shared))), node))
        else:
            came.append(node)
    return pairs, gone, came
