"""What a file is for, judged by its attributes, its path and its first lines."""

import re
from collections.abc import Mapping
from enum import StrEnum
from pathlib import PurePosixPath


class Role(StrEnum):
    """In order of how much a file says about a change."""

    SOURCE = "source"
    TEST = "test"
    BUILD = "build"
    CONFIG = "config"
    CI = "ci"
    DOCS = "docs"
    LOCK = "lock"
    BINARY = "binary"
    GENERATED = "generated"
    VENDORED = "vendored"

    @property
    def rank(self) -> int:
        return _RANKS[self]


_RANKS = {role: rank for rank, role in enumerate(Role)}

LINGUIST_ATTRIBUTES = {
    "linguist-vendored": Role.VENDORED,
    "linguist-generated": Role.GENERATED,
    "linguist-documentation": Role.DOCS,
}

# The first match wins.
_PATH_PATTERNS = {
    Role.VENDORED: r"""
        (^|/)(node_modules|bower_components|third[-_]?party|3rdparty|_vendor|vendored|\.yarn|Godeps)/
      | ^(?!.*(^|/)src/(main|test)/)(.*/)?vendor/""",
    Role.LOCK: r"""
        (^|/)( package-lock\.json | npm-shrinkwrap\.json | pnpm-lock\.yaml | packages\.lock\.json
             | go\.(work\.)?sum | pylock\.([\w-]+\.)?toml | Package\.resolved | bun\.lockb )$
      | \.(lock|lockfile)$""",
    Role.BINARY: r"""
        \.(?i: png | jpe?g | gif | webp | avif | bmp | ico | icns | tiff? | psd | pdf | docx? | xlsx? | pptx?
             | zip | gz | tgz | bz2 | xz | zst | 7z | rar | tar | [jwea]ar | apk | whl | nupkg | deb | rpm
             | class | dex | pyc | exe | dll | so | dylib | [ao] | wasm | jks | p12 | pfx | sqlite3?
             | woff2? | [to]tf | eot | mp[34] | mov | webm | ogg | wav | flac
             | safetensors | onnx | npy | npz | parquet )$""",
    Role.GENERATED: r"""
        \.min\.(js|css)$ | \.(js|css)\.map$ | \.pb(\.gw)?\.(go|cc|h)$ | _pb2(_grpc)?\.pyi?$
      | \.(g|Designer|generated)\.\w+$ | (^|/)zz_generated[^/]*$ | (^|/)__generated__/
      | ^dist/.*\.([cm]?js|css)$ | (^|/)(gradlew|mvnw)(\.bat|\.cmd)?$""",
    Role.CI: r"""
        ^\.github/(workflows|actions)/ | (^|/)\.(circleci|buildkite|ci|kokoro|semaphore|evergreen)/
      | ^(ci|kokoro)/
      | (^|/)\.?(travis|gitlab-ci|appveyor|azure-pipelines[\w.-]*|cirrus|drone|codecov)\.ya?ml$
      | (^|/)Jenkinsfile[^/]*$""",
    Role.TEST: r"""
        (^|/)((?i:tests?)|__tests__|__mocks__|__snapshots__|testdata|test[-_]data|e2e|fixtures)/
      | ^testing/ | (^|/)(integration|unit|functional)[-_]tests?/ | \.snap$
      | (^|/)src/\w+Test/ | (^|/)src/(it|testFixtures)/ | (^|/)[\w.]+\.\w*(Tests?|Specs)/
      | (^|/)(test_[^/]*\.(py|c|cc|cpp|sh)|conftest\.py|tests?\.(py|rs|js))$
      | [-_.](tests?|spec|unittest|test-d)\.(go|py|rb|rs|c|cc|cpp|[cm]?[jt]sx?)$
      | ^(?!.*\bsrc/main/).*[a-z0-9](Tests?|TestCase|IT)\.(java|kt|scala|groovy|cs|php|swift)$""",
    Role.BUILD: r"""
        (^|/)( pom\.xml | build\.xml | gradle(-wrapper)?\.properties | [\w.-]*\.versions\.toml
             | package\.json | pyproject\.toml | setup\.cfg | MANIFEST\.in | Pipfile
             | (nox|tox)(file\.py|\.ini)
             | [\w.-]*(requirements|constraints)[\w.-]*\.(txt|in) | requirements/[\w.-]+\.(txt|in)
             | go\.(mod|work) | Cargo\.toml | VERSION | packages\.config | global\.json
             | (GNU)?[Mm]akefile(\.\w+)? | CMakeLists\.txt | configure\.(ac|in) | meson\.build | [Jj]ustfile
             | (BUILD|WORKSPACE|MODULE)(\.bazel)? | Dockerfile[\w.-]* | Gemfile | Rakefile | composer\.json
             | (webpack|rollup|vite|babel)\.config\.\w+ | [Gg](runt|ulp)file\.\w+ )$
      | ^(?!.*\bsrc/)(.*/)?(setup\.py|build\.rs)$ | ^(buildSrc|build-logic)/
      | \.(gradle|gradle\.kts|pom|cmake|mk|m4|bzl|nix|sbt|gemspec)$
      | \.((cs|fs|vb|vcx)proj|props|targets|slnx?|nuspec)$""",
    Role.DOCS: r"""
        \.(?i:md|mdx|markdown|rst|adoc|asciidoc|rdoc|pod|texi|cff)$ | (^|/)man/.*\.[1-8]$
      | ^(?i:docs?|documentation|man|changes|changelog(\.d)?|news(fragments)?)/
      | (^|/)(?i:readme|changelog|changes|history|news|licen[cs]e|copying|notice|authors|contributors
                |contributing|release[-_]?notes|thanks)([-_][A-Z][A-Z\d.-]*)?(\.(txt|html|xml))?$
      | (^|/)src/(site|changes)/ | (^|/)docs?/.*\.(txt|html|xml|svg)$""",
    Role.CONFIG: r"""
        \.(ya?ml|json[c5]?|toml|ini|cfg|conf|config|properties|xml|env|plist|editorconfig)$
      | \.(pot?|resx|csv|svg|meta|DotSettings)$ | (^|/)META-INF/ | (^|/)proguard[\w-]*\.pro$
      | (^|/)src/\w+/(resources|res)/(?!.*LICENSE).*\.txt$ | ^\.(husky|devcontainer|vscode|idea)/
      | (^|/)(\.[^/]+|CODEOWNERS)$ | \.config\.[cm]?[jt]s$""",
}
_PATH_ROLES = {role: re.compile(pattern, re.VERBOSE) for role, pattern in _PATH_PATTERNS.items()}

_GENERATED_HEADER = re.compile(
    r"""^[ \t]*(//|\#|/?\*|<!--|--|;)[ \t*/!]*(
          code\ generated\ .*do\ not\ edit | @generated\b | <auto-?generated
        | (this\ (file|code)\ (is|was|has\ been)\ )(auto-?|automatically\ )generated
        | .*\bgenerated\ (by|from|with)\ .*do\ not\ (edit|modify) )""",
    re.VERBOSE | re.IGNORECASE | re.MULTILINE,
)
_HEADER_CHARACTERS = 1500
_PATH_CHARACTERS = 500  # Git allows any length, and the patterns backtrack.
# Below these, folders are packages: `org/example/test` holds no tests, and `org/example/vendor` no copies.
_PACKAGE_FOLDERS = re.compile(r"(\bsrc/(?:main|\w+Main)/(?:java|kotlin|scala|groovy)/).*/")
_REQUIREMENTS = re.compile(r"(requirements|constraints)[\w./-]*\.txt$")


def role_of(path: str, text: str = "", attributes: Mapping[str, bool] | None = None) -> Role:
    """`attributes` holds the path's linguist attributes, set or unset. They overrule guesses."""
    stated = {LINGUIST_ATTRIBUTES[name]: value for name, value in (attributes or {}).items()}
    path = _PACKAGE_FOLDERS.sub(r"\1", path[-_PATH_CHARACTERS:])
    guesses = [role for role, pattern in _PATH_ROLES.items() if pattern.search(path)]
    generated = stated.get(Role.GENERATED, bool(_GENERATED_HEADER.search(text, 0, _HEADER_CHARACTERS)))
    compiled = generated and _REQUIREMENTS.search(path)
    if (Role.LOCK in guesses or compiled) and not stated.get(Role.VENDORED, Role.VENDORED in guesses):
        # Often marked as generated to fold its diff, but it still names the versions.
        return Role.LOCK
    if generated:
        guesses.insert(0, Role.GENERATED)
    if not guesses and PurePosixPath(path).suffix == ".txt":
        guesses.append(Role.DOCS)
    candidates = [role for role, value in stated.items() if value] + guesses
    return next((role for role in candidates if stated.get(role, True)), Role.SOURCE)
