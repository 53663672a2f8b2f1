"""Gradle scripts in Groovy and Kotlin, version catalogues, gradle.properties and the wrapper."""

import re
from collections import Counter
from collections.abc import Iterator

from engine.facts.dependencies.model import Dependency, Use, artefact
from engine.facts.dependencies.variables import resolved
from engine.facts.documents import Node, blank, read_properties, read_toml

_COMMENT = re.compile(r"""(?P<keep>"(?:[^"\\\n]|\\.)*+"?|'(?:[^'\\\n]|\\.)*+'?)|//.*|/\*(?s:.*?)(?:\*/|\Z)""")
_MAX_LINE = 400
_COORDINATES = re.compile(
    r"""["']([a-zA-Z][\w.-]*+):([a-zA-Z][\w.${}-]*+)(?::([\d$\[][^"':@]*+)?[^"']*+)?["']"""
)
_NAMED = re.compile(
    r"""\bgroup ?[:=] ?["']([\w.-]+)["'], *name ?[:=] ?["']([\w.-]+)["']"""
    r"""(?:, *version ?[:=] ?(?:["']([^"']+)["']|([\w.]+)))?"""
)
_PLUGIN = re.compile(
    r"""\b(id|kotlin)[ (]+["']([\w.-]+)["']\)?(?:[ .]version[ (]+(?:["']([^"']+)["']|([\w.]+)))?"""
)
_APPLIED = re.compile(r"""\bapply[ (]+plugin ?[:=] ?["']([\w.-]+)["']""")
_CONFIGURATION = re.compile(
    r"\s*+(?:\w*?(?:[iI]mplementation|[aA]pi|[cC]ompile(?:Only)?|[rR]untime(?:Only)?|[pP]rocessor)"
    r"|classpath|kapt|ksp|alias)[ (]+[\w\"']"
)
_ALIAS = re.compile(r"(?<!files\()\b(?:libs|libraries)\.(plugins\.)?+(?!versions\b|bundles\b)([\w.]++)(?!\()")
_ASSIGNMENT = re.compile(
    r"""\s*+(?:(?:def|va[lr]|const\ val|String|final)\ +|(?:project\.)?ext\.)?
    (?:(?:extra|ext)\[|set\()?["']?([\w.-]+)["']?\]?
    (?:\ *[=:,]\ *|\ by\ extra\(|\ +)["']([\w.+-]+)["'][\s),;]*""",
    re.VERBOSE,
)
_BLOCK = re.compile(r"\b(\w++) *+(?:=\ *+)?[{\[]|[{}\[\]]")
_PROJECT_BLOCKS = ("", "allprojects", "subprojects")
_VARIABLE_BLOCKS = ("ext", "buildscript", "dependencies", *_PROJECT_BLOCKS)
_OWN_PROPERTIES = ("version", "VERSION", "VERSION_NAME", "projectVersion")
_DISTRIBUTION = re.compile(r"/gradle-(\d[\w.+-]{0,40}?)-(?:bin|all)\.zip")


def read_script(text: str) -> Iterator[Dependency]:
    declared: list[Dependency] = []
    variables: list[tuple[str, Node]] = []
    for number, line, block in _lines(text):
        declared += _declared(line, number, block)
        if assignment := _ASSIGNMENT.fullmatch(line):
            name, value = assignment.groups()
            if name == "version" and block in _PROJECT_BLOCKS:
                declared.append(Dependency("", value, number, use=Use.OWN))
            elif name != "version":
                variables.append(
                    (name if block in _VARIABLE_BLOCKS else f"{block}.{name}", Node(number, value))
                )
    counts = Counter(name for name, _ in variables)
    return resolved(declared, {name: value for name, value in variables if counts[name] == 1})


def _lines(text: str) -> Iterator[tuple[int, str, str]]:
    """Each line without its comments, and the name of the block that it starts in."""
    blocks = [""]
    for number, line in enumerate(blank(_COMMENT, text).split("\n"), 1):
        if len(line) <= _MAX_LINE:
            yield number, line, blocks[-1]
        for match in _BLOCK.finditer(line):
            if match[0] not in ("}", "]"):
                blocks.append(match[1] or "block")
            elif len(blocks) > 1:
                blocks.pop()


def _declared(line: str, number: int, block: str) -> list[Dependency]:
    is_declaration = bool(_CONFIGURATION.match(line)) or (
        block == "dependencies" and any(map(str.isalpha, line))
    )
    found = [
        artefact(group, name, version, number)
        for group, name, version in _COORDINATES.findall(line)
        if (version or is_declaration) and "$" not in name
    ]
    found += [
        artefact(group, name, version or (variable and f"${variable}"), number)
        for group, name, version, variable in _NAMED.findall(line)
    ]
    found += _plugins(line, number, block)
    if found or not is_declaration:
        return found
    if alias := _ALIAS.search(line):
        return [Dependency(alias[2], "", number, use=Use.ALIAS, is_plugin=bool(alias[1]))]
    return [Dependency("", "", number, use=Use.ALIAS, key=line.strip())]


def _plugins(line: str, number: int, block: str) -> Iterator[Dependency]:
    for call, name, version, variable in _PLUGIN.findall(line):
        if version or block == "plugins":
            plugin = name if call == "id" else f"org.jetbrains.kotlin.{name}"
            yield from _plugin(plugin, version or (variable and f"${variable}"), number)
    for name in _APPLIED.findall(line):
        yield from _plugin(name, "", number)


def _plugin(name: str, version: str, line: int) -> list[Dependency]:
    # Gradle's own plugins have no dot, and are nothing to depend on.
    return [Dependency(name, version, line, is_plugin=True)] if "." in name else []


def read_catalogue(text: str) -> Iterator[Dependency]:
    root = read_toml(text)
    entries = [*root.at("libraries").entries.values(), *root.at("plugins").entries.values()]
    versions = {name: _rich_version(node) for name, node in root.at("versions").entries.items()}
    declared = [entry for entry in map(_catalogue_entry, entries) if entry.name]
    yield from resolved(declared, versions)
    # Scripts read versions too, so those that no entry refers to still count.
    yield from (Dependency(name, node.text, node.line, use=Use.VARIABLE) for name, node in versions.items())


def _rich_version(node: Node) -> Node:
    stated = (node, node.at("strictly"), node.at("require"), node.at("prefer"))
    return next((each for each in stated if each.text), node)


def _catalogue_entry(node: Node) -> Dependency:
    reference = node.at("version", "ref").text
    version = f"${reference}" if reference else _rich_version(node.at("version")).text
    if node.text:
        *parts, last = node.text.split(":")
        module, version = (":".join(parts), last) if last[:1].isdigit() or len(parts) > 1 else (node.text, "")
    else:
        module = (
            node.at("module").text or node.at("id").text or f"{node.at('group').text}:{node.at('name').text}"
        )
    group, _, name = module.rpartition(":")
    return (
        artefact(group, name, version, node.line)
        if group
        else Dependency(name, version, node.line, is_plugin=True)
    )


def read_gradle_properties(text: str) -> Iterator[Dependency]:
    properties = read_properties(text).entries
    own = [Dependency("", f"${name}", 1, use=Use.OWN) for name in _OWN_PROPERTIES if name in properties]
    return resolved(own, properties)


def read_wrapper(text: str) -> Iterator[Dependency]:
    url = read_properties(text).at("distributionUrl")
    if match := _DISTRIBUTION.search(url.text):
        yield Dependency("Gradle", match[1], url.line, use=Use.VARIABLE)
