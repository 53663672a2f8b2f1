"""Python's requirements files, manifests and lock files."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

import tree_sitter
import tree_sitter_python
from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

from engine.facts.dependencies.model import Dependency, Use, direct_if
from engine.facts.documents import (
    MalformedError,
    Node,
    blank,
    matches,
    read_ini,
    read_json,
    read_toml,
)

_MAX_REQUIREMENT = 500
_TRAILER = re.compile(r"(?:^|\s)(?:#|--\w)|\\$")
# A requirement with the indented lines under it, where pip-compile lists hashes and who asked for it.
_ENTRY = re.compile(r"^[ \t]*+(\w.*)((?:\n[ \t]++[-#].*)*+)", re.MULTILINE)
_ASKED_BY_PROJECT = re.compile(r"-r |\((?:pyproject\.toml|setup\.\w+)\)")
_SETUP_LISTS = ("install_requires", "setup_requires", "tests_require", "extras_require")
# Download addresses are most of a lock file, and say nothing here.
_DOWNLOADS = re.compile(r"^(?: ++\{ ?(?:url|file|name = \"[^\"\n]*+\", url)|sdist) = .*\},?$", re.MULTILINE)


def _named(name: str, version: str, line: int, version_line: int = 0, use: Use = Use.DIRECT) -> Dependency:
    return Dependency(name, version, line, version_line, use, canonicalize_name(name))


def _requirements(nodes: Iterable[Node]) -> Iterator[Dependency]:
    for node in nodes:
        text = _TRAILER.split(node.text[:_MAX_REQUIREMENT])[0].strip()
        try:
            requirement = Requirement(text)
        except InvalidRequirement:
            yield Dependency("", "", node.line, use=Use.ALIAS, key=text)
            continue
        clauses = sorted(map(str, requirement.specifier), reverse=True)  # The lower bound comes first.
        yield _named(requirement.name, requirement.url or ",".join(clauses), node.line)


def read_requirements(text: str) -> Iterator[Dependency]:
    for line, entry in matches(_ENTRY, text):
        is_direct = "# via" not in entry[0] or bool(_ASKED_BY_PROJECT.search(entry[0]))
        for dependency in _requirements([Node(line, entry[1])]):
            yield dependency if is_direct or not dependency.name else replace(dependency, use=Use.INDIRECT)


def _own(project: Node) -> Dependency:
    version = project.at("version")
    return _named(project.at("name").text, version.text, version.line, use=Use.OWN)


def read_pyproject(text: str) -> Iterator[Dependency]:
    root = read_toml(text)
    project, tool, poetry = root.at("project"), root.at("tool"), root.at("tool", "poetry")
    yield _own(project if project.at("version").text else poetry)
    lists = [
        project.at("dependencies"),
        root.at("build-system", "requires"),
        tool.at("uv", "dev-dependencies"),
    ]
    for groups in (
        project.at("optional-dependencies"),
        root.at("dependency-groups"),
        tool.at("pdm", "dev-dependencies"),
    ):
        lists += groups.entries.values()
    lists += [environment.at("dependencies") for environment in tool.at("hatch", "envs").entries.values()]
    yield from _requirements(item for each in lists for item in each.items)
    for holder in (poetry, *poetry.at("group").entries.values()):
        yield from _table(holder.at("dependencies"))
    yield from _table(poetry.at("dev-dependencies"))


def _table(table: Node, use: Use = Use.DIRECT) -> Iterator[Dependency]:
    for name, node in table.entries.items():
        for choice in node.items or [node]:
            version = choice if choice.text else choice.at("version")
            yield _named(
                name, version.text, node.line, version.line, Use.VARIABLE if name == "python" else use
            )


def read_pipfile(text: str) -> Iterator[Dependency]:
    root = read_toml(text)
    yield from _table(root.at("packages"))
    yield from _table(root.at("dev-packages"))


def read_pipfile_lock(text: str) -> Iterator[Dependency]:
    root = read_json(text)
    yield from _table(root.at("default"), Use.INDIRECT)
    yield from _table(root.at("develop"), Use.INDIRECT)


def read_setup_cfg(text: str) -> Iterator[Dependency]:
    root = read_ini(text)
    yield _own(root.at("metadata"))
    lists = [
        *(root.at("options", key) for key in _SETUP_LISTS),
        *root.at("options.extras_require").entries.values(),
    ]
    yield from _requirements(item for each in lists for item in each.items or [each] if item.text)


def read_setup_py(text: str) -> Iterator[Dependency]:
    """Reads literals, and the variables that the arguments name. Nothing is run."""
    parser = tree_sitter.Parser(tree_sitter.Language(tree_sitter_python.language()))
    root = parser.parse(text.encode()).root_node
    if root.has_error:
        raise MalformedError("setup.py does not parse")
    bound = _bindings(root)
    for node in bound.get("version", []):
        if node.type == "string" and node.parent and node.parent.parent != root:
            yield from (Dependency("", each.text, each.line, use=Use.OWN) for each in _strings([node], {}))
    yield from _requirements(_strings([node for key in _SETUP_LISTS for node in bound.pop(key, [])], bound))


def _source(node: tree_sitter.Node) -> str:
    return (node.text or b"").decode()


def _bindings(root: tree_sitter.Node) -> dict[str, list[tree_sitter.Node]]:
    """The expressions that are assigned to each name, or passed under it."""
    bound: dict[str, list[tree_sitter.Node]] = {}
    pending = [root]
    while pending:
        node = pending.pop()
        pending += node.named_children
        if node.type in ("keyword_argument", "assignment", "augmented_assignment"):
            bound.setdefault(_source(node.named_children[0]), []).append(node.named_children[-1])
    return bound


def _strings(pending: list[tree_sitter.Node], bound: dict[str, list[tree_sitter.Node]]) -> Iterator[Node]:
    """An expression that cannot be followed is given as its source, which is no requirement."""
    while pending:
        node = pending.pop()
        line = node.start_point.row + 1
        if node.type == "string":
            yield Node(line, _source(node).strip("\"'"))
        elif node.type == "identifier":
            pending += bound.pop(_source(node), [])
        elif node.type == "pair":
            pending.append(node.named_children[-1])
        elif node.type in ("list", "tuple", "set", "dictionary", "binary_operator"):
            pending += node.named_children
        elif node.type != "comment":
            yield Node(line, f"({_source(node)})")


def read_lock(text: str) -> Iterator[Dependency]:
    """poetry.lock, uv.lock, pdm.lock and pylock.toml. Only uv's says what is direct."""
    root = read_toml(blank(_DOWNLOADS, text))
    packages = root.at("package").items or root.at("packages").items
    direct = {name for package in packages if _is_own(package) for name in _wanted(package)}
    for package in packages:
        name, version = package.at("name").text, package.at("version")
        use = Use.OWN if _is_own(package) else direct_if(name in direct)
        yield _named(name, version.text, package.line, version.line, use)


def _is_own(package: Node) -> bool:
    return bool(package.at("source").entries.keys() & {"editable", "virtual"})


def _wanted(package: Node) -> Iterator[str]:
    lists = [package.at("dependencies")]
    for groups in ("optional-dependencies", "dev-dependencies"):
        lists += package.at(groups).entries.values()
    return (item.at("name").text for each in lists for item in each.items)
