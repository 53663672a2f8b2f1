"""Cargo.toml and Cargo.lock."""

from collections.abc import Iterator

from engine.facts.dependencies.model import Dependency, Use, direct_if
from engine.facts.documents import read_toml

_SECTIONS = ("dependencies", "dev-dependencies", "build-dependencies")


def read_manifest(text: str) -> Iterator[Dependency]:
    root = read_toml(text)
    for package in (root.at("package"), root.at("workspace", "package")):
        version = package.at("version")
        yield Dependency(package.at("name").text, version.text, version.line, use=Use.OWN)
    holders = (root, root.at("workspace"), *root.at("target").entries.values())
    for table in (holder.at(section) for holder in holders for section in _SECTIONS):
        for name, node in table.entries.items():
            stated = (node, node.at("version"), node.at("tag"), node.at("rev"))
            version = next((each for each in stated if each.text), node)
            yield Dependency(node.at("package").text or name, version.text, node.line, version.line)


def read_lock(text: str) -> Iterator[Dependency]:
    packages = read_toml(text).at("package").items
    members = [package for package in packages if not package.at("source").text]
    direct = {item.text.partition(" ")[0] for member in members for item in member.at("dependencies").items}
    for package in packages:
        name, version = package.at("name").text, package.at("version")
        use = direct_if(name in direct) if package.at("source").text else Use.OWN
        yield Dependency(name, version.text, package.line, version.line, use)
