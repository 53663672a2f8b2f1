"""package.json, and the lock files of npm, Yarn and pnpm."""

import re
from collections.abc import Iterator

from engine.facts.dependencies.model import Dependency, Use, direct_if
from engine.facts.documents import MalformedError, Node, matches, read_json, read_yaml

_SECTIONS = ("dependencies", "devDependencies", "optionalDependencies", "peerDependencies")
# Yarn's first format is not YAML. In both, an entry is an unindented line and its version comes next.
_YARN_ENTRY = re.compile(r'^"?(@?[^@\s"#]++)@(.*):\n  version:? "?([^\s"]++)', re.MULTILINE)
_YARN_LINE = re.compile(r"^[^\s#].*+(?<!:)$", re.MULTILINE)
# "/name/1.0_peer" in pnpm 7, "/name@1.0(peer)" in 8, and "name@1.0" since.
_PNPM_KEY = re.compile(r"/?((?:@[^/@]++/)?[^/@]++)[@/](\d[^(_]*+)")


def read_package(text: str) -> Iterator[Dependency]:
    root = read_json(text)
    yield _own(root)
    for section in _SECTIONS:
        for name, node in root.at(section).entries.items():
            yield Dependency(name, node.text, node.line)
    for table in (root.at("overrides"), root.at("resolutions"), root.at("pnpm", "overrides")):
        for name, node in table.entries.items():
            yield Dependency(name, node.text, node.line, use=Use.VARIABLE)
    manager, _, version = root.at("packageManager").text.partition("@")
    yield Dependency(manager, version.partition("+")[0], root.at("packageManager").line, use=Use.VARIABLE)


def _own(package: Node) -> Dependency:
    version = package.at("version")
    return Dependency(package.at("name").text, version.text, version.line, use=Use.OWN)


def _wanted(projects: list[Node]) -> set[str]:
    return {name for project in projects for section in _SECTIONS for name in project.at(section).entries}


def read_package_lock(text: str) -> Iterator[Dependency]:
    root = read_json(text)
    yield _own(root)
    packages = root.at("packages").entries
    if not packages:
        yield from _nested(root)
    direct = _wanted([node for path, node in packages.items() if "node_modules/" not in path])
    for path, node in packages.items():
        outer, installed, name = path.rpartition("node_modules/")
        if installed and (version := node.at("version")).text:
            is_direct = name in direct and "node_modules/" not in outer
            yield Dependency(name, version.text, node.line, version.line, direct_if(is_direct))


def _nested(package: Node) -> Iterator[Dependency]:
    for name, node in package.at("dependencies").entries.items():
        yield Dependency(name, node.at("version").text, node.line, node.at("version").line, Use.INDIRECT)
        yield from _nested(node)


def read_yarn_lock(text: str) -> Iterator[Dependency]:
    if _YARN_LINE.search(text):
        raise MalformedError("an unindented line that opens no entry")
    for line, entry in matches(_YARN_ENTRY, text):
        if "workspace:" not in entry[2]:
            yield Dependency(entry[1], entry[3], line, line + 1, Use.INDIRECT)


def read_pnpm_lock(text: str) -> Iterator[Dependency]:
    # The snapshots are half of the file, and repeat the packages.
    root = read_yaml(text.rpartition("\nsnapshots:\n")[0] or text)
    for document in root.items or [root]:
        direct = _wanted([document, *document.at("importers").entries.values()])
        for key, node in document.at("packages").entries.items():
            if match := _PNPM_KEY.match(key):
                yield Dependency(match[1], match[2], node.line, use=direct_if(match[1] in direct))


def read_pnpm_workspace(text: str) -> Iterator[Dependency]:
    root = read_yaml(text)
    for catalogue in (root.at("catalog"), *root.at("catalogs").entries.values()):
        for name, node in catalogue.entries.items():
            yield Dependency(name, node.text, node.line)
