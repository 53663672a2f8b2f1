"""MSBuild projects, packages.config, packages.lock.json and .NET's tool manifests."""

from collections import Counter
from collections.abc import Iterator

from engine.facts.dependencies.model import Dependency, Use, direct_if
from engine.facts.dependencies.variables import resolved
from engine.facts.documents import Element, Node, read_json, read_xml

_REFERENCES = ("PackageReference", "PackageVersion", "GlobalPackageReference", "PackageDownload")
_OWN_PROPERTIES = ("Version", "VersionPrefix", "PackageVersion")


def _package(name: str, version: str, line: int, version_line: int = 0, use: Use = Use.DIRECT) -> Dependency:
    return Dependency(name, version, line, version_line, use, name.lower())


def read_project(text: str) -> Iterator[Dependency]:
    elements = list(read_xml(text).walk())
    settings = [child for group in elements if group.tag == "PropertyGroup" for child in group.children]
    counts = Counter(setting.tag for setting in settings)
    # A property that is set twice depends on conditions.
    properties = {each.tag: Node(each.line, each.text) for each in settings if counts[each.tag] == 1}
    own = [Dependency("", f"${name}", 1, use=Use.OWN) for name in _OWN_PROPERTIES if name in properties]
    references = [_reference(element) for element in elements if element.tag in _REFERENCES]
    return resolved([*own, *(reference for reference in references if reference.name)], properties)


def _reference(element: Element) -> Dependency:
    attributes = {name.lower(): value for name, value in element.attributes.items()}
    child = element.child("Version")
    version = attributes.get("version") or attributes.get("versionoverride") or child.text
    if "include" not in attributes:
        return _package(attributes.get("update", ""), version, element.line, child.line, Use.VARIABLE)
    return _package(attributes["include"], version, element.line, child.line)


def read_packages_config(text: str) -> Iterator[Dependency]:
    for element in read_xml(text).children:
        if "id" in element.attributes:
            yield _package(element.attributes["id"], element.attributes.get("version", ""), element.line)


def read_lock(text: str) -> Iterator[Dependency]:
    for framework in read_json(text).at("dependencies").entries.values():
        for name, node in framework.entries.items():
            if (version := node.at("resolved")).text:
                use = direct_if(node.at("type").text == "Direct")
                yield _package(name, version.text, node.line, version.line, use)


def read_tools(text: str) -> Iterator[Dependency]:
    """dotnet-tools.json and global.json."""
    root = read_json(text)
    for name, node in root.at("tools").entries.items():
        if (version := node.at("version")).text:
            yield _package(name, version.text, node.line, version.line)
    sdk = root.at("sdk", "version")
    yield Dependency(".NET SDK", sdk.text, sdk.line, use=Use.VARIABLE)
