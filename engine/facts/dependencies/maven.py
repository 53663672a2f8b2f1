"""pom.xml."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from engine.facts.dependencies.model import Dependency, Use, artefact
from engine.facts.dependencies.variables import resolved
from engine.facts.documents import Element, Node, read_xml

_ARTEFACTS = ("dependency", "plugin", "extension", "path", "annotationProcessorPath")
_PLUGIN_GROUP = "org.apache.maven.plugins"


def read_pom(text: str) -> Iterator[Dependency]:
    project = read_xml(text)
    artefacts = [_artefact(element) for element in project.walk() if element.tag in _ARTEFACTS]
    declared = [*_project(project), *(each for each in artefacts if each.name)]
    yield from resolved(declared, _properties(project))
    yield from _profile_versions(project)


def _artefact(element: Element) -> Dependency:
    name, version = element.child("artifactId").text, element.child("version")
    group = element.child("groupId").text or _PLUGIN_GROUP
    found = artefact(group, name, version.text, element.line, version.line)
    return replace(found, is_plugin=element.tag == "plugin")


def _project(project: Element) -> Iterator[Dependency]:
    parent = project.child("parent")
    version = project.child("version") if project.child("version").text else parent.child("version")
    yield Dependency(project.child("artifactId").text, version.text, version.line, use=Use.OWN)
    # A parent whose version the project inherits is already told as the project's version.
    if parent.children:
        yield _artefact(parent) if project.child("version").text else replace(_artefact(parent), version="")


def _properties(holder: Element) -> dict[str, Node]:
    return {child.tag: Node(child.line, child.text) for child in holder.child("properties").children}


def _profile_versions(project: Element) -> Iterator[Dependency]:
    """Properties that only one profile sets."""
    profiles = [_properties(profile) for profile in project.child("profiles").children]
    counts = Counter(name for properties in (_properties(project), *profiles) for name in properties)
    return resolved(
        [], {name: value for each in profiles for name, value in each.items() if counts[name] == 1}
    )
