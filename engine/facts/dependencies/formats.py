"""Which reader a path needs."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from engine.facts.dependencies import actions, cargo, go, gradle, maven, npm, nuget, python
from engine.facts.dependencies.model import Dependency


class Format(NamedTuple):
    ecosystem: str
    pattern: str  # The end of the path, from the start of a folder's or the file's name.
    read: Callable[[str], Iterator[Dependency]]
    is_lock: bool = False


_FORMATS = (
    Format("jvm", r"pom\.xml", maven.read_pom),
    Format("jvm", r"[^/]*\.gradle(\.kts)?", gradle.read_script),
    Format("jvm", r"[^/]*\.versions\.toml", gradle.read_catalogue),
    Format("jvm", r"gradle\.properties", gradle.read_gradle_properties),
    Format("jvm", r"gradle-wrapper\.properties", gradle.read_wrapper),
    Format("npm", r"package\.json", npm.read_package),
    Format("npm", r"pnpm-workspace\.yaml", npm.read_pnpm_workspace),
    Format("npm", r"(package-lock|npm-shrinkwrap)\.json", npm.read_package_lock, is_lock=True),
    Format("npm", r"yarn\.lock", npm.read_yarn_lock, is_lock=True),
    Format("npm", r"pnpm-lock\.yaml", npm.read_pnpm_lock, is_lock=True),
    Format("python", r"(?=[^/]*(requirements|constraints))[^/]*\.(txt|in)", python.read_requirements),
    Format("python", r"requirements/[^/]*\.(txt|in)", python.read_requirements),
    Format("python", r"pyproject\.toml", python.read_pyproject),
    Format("python", r"setup\.cfg", python.read_setup_cfg),
    Format("python", r"setup\.py", python.read_setup_py),
    Format("python", r"Pipfile", python.read_pipfile),
    Format("python", r"Pipfile\.lock", python.read_pipfile_lock, is_lock=True),
    Format("python", r"(poetry|uv|pdm)\.lock|pylock\.([\w-]+\.)?toml", python.read_lock, is_lock=True),
    Format("go", r"go\.mod", go.read_mod),
    Format("go", r"go\.sum", go.read_sum, is_lock=True),
    Format("cargo", r"Cargo\.toml", cargo.read_manifest),
    Format("cargo", r"Cargo\.lock", cargo.read_lock, is_lock=True),
    Format("nuget", r"[^/]*\.((cs|fs|vb)proj|props|targets)", nuget.read_project),
    Format("nuget", r"packages\.config", nuget.read_packages_config),
    Format("nuget", r"(dotnet-tools|global)\.json", nuget.read_tools),
    Format("nuget", r"packages\.lock\.json", nuget.read_lock, is_lock=True),
    Format("actions", r"\.github/workflows/[^/]*\.ya?ml|action\.ya?ml", actions.read_workflow),
    Format("pre-commit", r"\.pre-commit-config\.ya?ml", actions.read_pre_commit),
)
_PATTERNS = [(re.compile(rf"(^|/)({each.pattern})\Z"), each) for each in _FORMATS]


def format_of(path: str) -> Format | None:
    return next((each for pattern, each in _PATTERNS if pattern.search(path)), None)
