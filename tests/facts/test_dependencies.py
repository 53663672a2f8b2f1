import json
import tomllib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.change.model import FileChange
from engine.change.roles import role_of
from engine.facts.dependencies import dependency_facts
from engine.facts.dependencies.versions import direction
from engine.facts.documents import read_ini, read_json, read_properties, read_toml

SHA_A, SHA_B = "a1" * 20, "b2" * 20
WORKFLOW = ".github/workflows/ci.yml"


def changed(path, old, new):
    return FileChange(path, path, old, new, role_of(path))


def filled(path, template, old="1.2.0", new="1.3.0"):
    return changed(path, template.replace("@V@", old), template.replace("@V@", new))


def actions(*files):
    return [fact.action for fact in dependency_facts(files)]


def pom(body, version="9.0"):
    return f"<project>\n<artifactId>app</artifactId>\n<version>{version}</version>\n{body}\n</project>\n"


def jar(name, version, group="org.acme"):
    return (
        f"<dependency>\n<groupId>{group}</groupId>\n<artifactId>{name}</artifactId>\n"
        f"<version>{version}</version>\n</dependency>"
    )


def steps(*uses):
    return "jobs:\n  test:\n    steps:\n" + "".join(f"      - uses: {each}\n" for each in uses)


PROPERTY = "<properties>\n<acme.version>@V@</acme.version>\n</properties>\n"
PARENT = "<parent><groupId>org.acme</groupId><artifactId>kiwi</artifactId>\n<version>@V@</version></parent>"
PACKAGE = '{\n"name": "app",\n"dependencies": {\n"kiwi": "^@V@"\n}\n}'
PACKAGE_LOCK = (
    '{"packages": {\n"": {"dependencies": {"kiwi": "*"}},\n"node_modules/kiwi": {\n"version": "@V@"}}}'
)
TOML_LOCK = '[[package]]\nname = "fig"\nversion = "4.0"\n\n[[package]]\nname = "kiwi"\nversion = "@V@"\n'
BUMPS = [
    ("pom.xml", pom(jar("kiwi", "@V@"))),
    ("pom.xml", pom(PROPERTY + jar("kiwi", "${acme.version}"))),
    ("pom.xml", pom("<plugin><artifactId>kiwi</artifactId>\n<version>@V@</version></plugin>")),
    ("pom.xml", pom(PARENT)),
    ("build.gradle", "dependencies {\n  // 'org.acme:kiwi:0.1'\n  api 'org.acme:kiwi:@V@'\n}"),
    ("build.gradle", "dependencies {\n  api group: 'org.acme', name: 'kiwi', version: '@V@'\n}"),
    ("build.gradle", "ext {\n  fruit = '@V@'\n}\ndependencies {\n  api \"org.acme:kiwi:$fruit\"\n}"),
    ("build.gradle.kts", 'val fruit = "@V@"\ndependencies {\n  api("org.acme:kiwi:${fruit}")\n}'),
    ("gradle/libs.versions.toml", '[libraries]\nk = "org.acme:kiwi:@V@"'),
    (
        "gradle/libs.versions.toml",
        '[versions]\nfruit = "@V@"\n[libraries]\nk = { module = "org.acme:kiwi", version.ref = "fruit" }',
    ),
    ("package.json", PACKAGE),
    ("package-lock.json", PACKAGE_LOCK),
    ("package-lock.json", '{"dependencies": {"fig": {"dependencies": {\n"kiwi": {"version": "@V@"}}}}}'),
    ("yarn.lock", '# yarn lockfile v1\n\nkiwi@^1.0.0, kiwi@^1.1.0:\n  version "@V@"\n'),
    ("yarn.lock", '__metadata:\n  version: 8\n\n"kiwi@npm:^1.0.0":\n  version: @V@\n'),
    ("pnpm-lock.yaml", "packages:\n  kiwi@@V@:\n    engines: {}\nsnapshots:\n  kiwi@@V@: {}\n"),
    ("pnpm-lock.yaml", "packages:\n  /kiwi/@V@_fig@2.0.0:\n    dev: true\n"),
    ("pnpm-workspace.yaml", "catalog:\n  kiwi: ^@V@\n"),
    ("requirements/dev.txt", "-r base.txt\nkiwi[ripe]==@V@ ; os_name == 'nt' \\\n  --hash=sha256:00\n"),
    ("pyproject.toml", '[project]\ndependencies = [\n  "fig",\n  "kiwi>=@V@",\n]'),
    ("pyproject.toml", '[dependency-groups]\ndev = [{include-group = "a"},\n"kiwi~=@V@"]'),
    ("pyproject.toml", '[tool.poetry.group.dev.dependencies]\nkiwi = { version = "^@V@" }'),
    ("setup.cfg", "[options]\ninstall_requires =\n    fig\n    kiwi>=@V@\n"),
    ("setup.py", 'NEEDS = [\n    "kiwi==@V@",\n]\nsetup(extras_require={"all": NEEDS + ["fig"]})\n'),
    ("Pipfile", '[packages]\nkiwi = "==@V@"\n'),
    ("Pipfile.lock", '{"default": {"kiwi": {\n"version": "==@V@"}}}'),
    ("poetry.lock", TOML_LOCK + 'files = [\n    {file = "kiwi.whl", hash = "sha256:00"},\n]\n'),
    ("uv.lock", TOML_LOCK + 'sdist = { url = "kiwi.tar.gz" }\n'),
    ("pdm.lock", TOML_LOCK),
    ("go.mod", "module app\n\nrequire (\n\tkiwi @V@\n)\n"),
    ("go.sum", "fig v1.0.0 h1:x\nkiwi @V@ h1:x\nkiwi @V@/go.mod h1:x\n"),
    ("Cargo.toml", "[target.'cfg(unix)'.dependencies.k]\npackage = 'kiwi'\nversion = '@V@'"),
    ("Cargo.lock", TOML_LOCK + 'source = "registry"\n'),
    ("App.csproj", '<Project>\n<PackageReference Include="kiwi" Version="@V@" /></Project>'),
    (
        "Directory.Packages.props",
        "<Project><PropertyGroup>\n<Fruit>@V@</Fruit></PropertyGroup>\n"
        '<PackageVersion Include="kiwi" Version="$(Fruit)" /></Project>',
    ),
    ("packages.config", '<packages>\n<package id="kiwi" version="@V@" /></packages>'),
    ("packages.lock.json", '{"dependencies": {"net8.0": {"kiwi": {\n"resolved": "@V@"}}}}'),
    (".config/dotnet-tools.json", '{"tools": {"kiwi": {\n"version": "@V@"}}}'),
    (".pre-commit-config.yaml", "repos:\n- repo: https://example.com/acme/kiwi.git\n  rev: @V@\n"),
]


@pytest.mark.parametrize(("path", "template"), BUMPS)
def test_a_bump_names_both_versions_at_its_line(path, template):
    [fact] = dependency_facts([filled(path, template)])
    assert (fact.kind, fact.action) == ("dependency_raised", "Bump kiwi from 1.2.0 to 1.3.0")
    assert fact.brief == "Bump kiwi to 1.3.0"
    assert fact.line == template.partition("@V@")[0].count("\n") + 1
    assert actions(filled(path, template, "1.10.0", "1.9.0")) == ["Downgrade kiwi from 1.10.0 to 1.9.0"]


@given(st.sampled_from(BUMPS), st.data())
def test_a_damaged_file_never_crashes(sample, data):
    path, template = sample
    start, end = sorted(data.draw(st.integers(0, len(template))) for _ in range(2))
    damage = data.draw(st.text("{}[]<>\"':=,#\n\r -*&$1a", max_size=6))
    for fact in dependency_facts([changed(path, template, template[:start] + damage + template[end:])]):
        assert fact.action.isprintable()


@pytest.mark.parametrize(
    ("path", "template", "expected"),
    [
        ("build.gradle.kts", 'plugins {\n  id("org.acme.kiwi") version "@V@"\n}', "org.acme.kiwi"),
        ("build.gradle", "classpath 'org.acme:gradle:@V@'", "org.acme:gradle"),
        ("build.gradle", "checkstyle {\n  toolVersion = '@V@'\n}", "checkstyle.toolVersion"),
        ("gradle.properties", "kiwiVersion=@V@", "kiwiVersion"),
        ("gradle-wrapper.properties", "distributionUrl=https\\://example.com/gradle-@V@-bin.zip", "Gradle"),
        (
            "pom.xml",
            pom(PROPERTY + jar("a", "${acme.version}") + jar("b", "${acme.version}")),
            "acme.version",
        ),
        ("go.mod", "go @V@", "Go"),
        (WORKFLOW, steps("acme/kiwi/init@@V@"), "acme/kiwi"),
    ],
)
def test_what_a_version_goes_by(path, template, expected):
    assert actions(filled(path, template)) == [f"Bump {expected} from 1.2.0 to 1.3.0"]


@pytest.mark.parametrize(
    ("path", "template"),
    [
        ("pom.xml", pom(jar("sibling", "${project.version}"), "@V@")),
        ("pom.xml", pom(jar("sibling", "@V@") + PARENT, "@V@")),
        ("pom.xml", f"<project><artifactId>app</artifactId>{PARENT}</project>"),
        ("pom.xml", pom(PROPERTY, "${acme.version}")),
        ("build.gradle", "allprojects {\n  version = '@V@'\n}"),
        ("gradle.properties", "VERSION_NAME=@V@"),
        ("package.json", '{"version": "@V@"}'),
        ("setup.py", 'setup(version="@V@")'),
        ("Cargo.toml", '[package]\nversion = "@V@"\n[dependencies]\nsibling = "=@V@"'),
        ("App.csproj", "<Project><PropertyGroup><Version>@V@</Version></PropertyGroup></Project>"),
    ],
)
def test_a_release_is_no_dependency_bump(path, template):
    facts = dependency_facts([filled(path, template)])
    assert {(fact.kind, fact.action) for fact in facts} == {
        ("project_version", "Bump version from 1.2.0 to 1.3.0")
    }


def test_additions_and_removals():
    facts = dependency_facts([changed("requirements.txt", "Fig_Tree\nplum\n", "kiwi==1.2\nfig-tree\n")])
    assert [(fact.kind, fact.action, fact.line) for fact in facts] == [
        ("dependency_added", "Add dependency on kiwi 1.2", 1),
        ("dependency_removed", "Remove dependency on plum", 2),
    ]


def test_a_manifest_and_its_lock_give_one_fact():
    files = filled("package.json", PACKAGE), filled("package-lock.json", PACKAGE_LOCK, "1.2.5", "1.3.1")
    assert [(fact.path, fact.weight) for fact in dependency_facts(files)] == [("package.json", 6)]


def test_transitive_dependencies_weigh_little():
    transitive = filled("package-lock.json", PACKAGE_LOCK.replace('"kiwi": "*"', ""))
    indirect = filled("go.mod", "require kiwi v@V@ // indirect")
    compiled = filled("requirements.txt", "kiwi==@V@\n    # via fig\n")
    assert [fact.weight for fact in dependency_facts([transitive, indirect, compiled])] == [1, 1, 1]
    assert dependency_facts([filled("package-lock.json", PACKAGE_LOCK)])[0].weight == 6


def test_a_new_go_major_version_is_a_bump():
    file = changed("go.mod", "require acme/kiwi v1.9.0", "require acme/kiwi/v2 v2.0.0")
    assert actions(file) == ["Bump acme/kiwi/v2 from v1.9.0 to v2.0.0"]


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (f"{SHA_A} # v1.2.0", f"{SHA_B} # v1.3.0", ["Bump acme/kiwi from v1.2.0 to v1.3.0"]),
        (f"{SHA_A} # v1", f"{SHA_B} # v1", ["Change acme/kiwi from a1a1a1a to b2b2b2b"]),
        ("v1", f"{SHA_B} # v1", ["Change acme/kiwi from v1 to b2b2b2b"]),
        (f"{SHA_A} # v1.2.0", f"{SHA_A} # v1.3.0", []),
    ],
)
def test_pinned_actions(old, new, expected):
    assert actions(changed(WORKFLOW, steps(f"acme/kiwi@{old}"), steps(f"acme/kiwi@{new}"))) == expected


def test_every_changed_declaration_has_a_fact_and_no_other():
    file = changed(
        WORKFLOW, steps("a/b@v2", "a/b@v1", "a/b@v1"), steps("a/b@v2", "a/c@v1", "a/b@v2", "a/b@v2")
    )
    assert sum(fact.kind == "dependency_raised" for fact in dependency_facts([file])) == 2


def test_a_changed_group_is_named():
    file = changed("pom.xml", pom(jar("kiwi", "1", "old")), pom(jar("kiwi", "1", "new")))
    assert set(actions(file)) == {"Remove dependency on old:kiwi", "Add dependency on new:kiwi 1"}


@pytest.mark.parametrize(
    "files",
    [
        [changed("package.json", PACKAGE, PACKAGE.replace("dependencies", "devDependencies"))],
        [changed("requirements.txt", "a\nb\n", "a\n"), FileChange(None, "requirements-dev.txt", "", "b\n")],
        [changed("build.gradle", "api 'org.acme:kiwi-core:1.0'", "api libs.kiwi")],
        [changed("setup.py", "setup(install_requires=['kiwi'])", "setup(install_requires=read('a'))")],
        [
            changed(
                "pom.xml", pom(jar("a", "1")), pom(PROPERTY.replace("@V@", "1") + jar("a", "${acme.version}"))
            )
        ],
        [changed("package.json", PACKAGE, PACKAGE[:-5])],
        [changed("requirements.txt", "a==1\n", "<<<<<<< ours\na==2\n=======\na==3\n>>>>>>> theirs\n")],
        [changed("package.json", PACKAGE, "[" * 100_000)],
        [filled("pom.xml", '<!DOCTYPE project [<!ENTITY a "b">]>' + pom(jar("kiwi", "@V@")))],
        [filled("build.gradle", "android {\n  version = '@V@'\n}")],
    ],
    ids=["scope", "moved", "alias", "computed", "extracted", "cut", "conflict", "deep", "entity", "block"],
)
def test_nothing_is_guessed(files):
    assert actions(*files) == []


def test_a_masked_secret_is_not_quoted():
    file = changed("package.json", PACKAGE, PACKAGE.replace("^@V@", "https://MASKED_SECRET_1@host/a"))
    assert actions(file) == ["Change version of kiwi"]


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("1.9", "1.10", 1),
        ("2.1", "2.1.1", 1),
        ("32.1-jre", "33.0-jre", 1),
        ("1.0-SNAPSHOT", "1.0", 1),
        ("1.0.0-rc.1.22", "1.0.0", 1),
        ("1.0b2", "1.0rc1", 1),
        ("1.0.0-beta.9", "1.0.0-beta.10", 1),
        ("v0.0.0-20240101000000-ffffffffffff", "v0.0.0-20250101000000-000000000000", 1),
        ("v4", "v4.1.0", 0),
        ("1.0-jre", "1.0-android", 0),
        ("1.0-rc1", "1.0-SNAPSHOT", 0),
        ("20030203", "3.2", 0),
        ("1a2b3c4", "2a2b3c4", 0),
        ("0.9.545a756", "0.9.a319893", 0),
        (">=1,<2", ">=1,<3", 0),
    ],
)
def test_version_order(old, new, expected):
    assert (direction(old, new), direction(new, old)) == (expected, -expected)


KEYS = st.text("ab.\"'#=[]{},: /*\\", max_size=4)
VALUES = st.recursive(
    KEYS, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3)
)


def plain(node):
    if isinstance(node.value, dict):
        return {key: plain(value) for key, value in node.value.items()}
    return node.value if isinstance(node.value, str) else [plain(item) for item in node.value]


def leaves(node):
    children = [*node.entries.values(), *node.items]
    return [node] if isinstance(node.value, str) else [leaf for child in children for leaf in leaves(child)]


def toml(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{json.dumps(key)} = {toml(each)}" for key, each in value.items()) + "}"
    if isinstance(value, list):
        return "[ # a ] comment\n" + "".join(f"{toml(each)},\n" for each in value) + "]"
    return json.dumps(value)


@given(VALUES)
def test_json_and_toml_values_are_found_on_their_lines(value):
    for read, text in (
        (read_json, json.dumps({"key": value}, indent=1)),
        (read_json, f'// a "comment\n{{"key": {json.dumps(value, indent=1)}, /* , */\n}}'),
        (read_toml, f"\nkey = {toml(value)}"),
    ):
        root = read(text)
        assert plain(root) == {"key": value}
        assert all(json.dumps(leaf.text) in text.split("\n")[leaf.line - 1] for leaf in leaves(root))


def test_toml_lines_follow_tables_and_long_strings():
    text = 'a = """\n[x]\n""""\n[[p]]\nv = 1.5\n[[p]]\n[p.q]\n"w".x = 1979-05-27 07:32:00\n[[p.r]]\ny = true'
    assert tomllib.loads(text)
    assert [leaf.line for leaf in leaves(read_toml(text))] == [1, 5, 8, 10]


@given(st.dictionaries(st.text("ab.", min_size=1, max_size=4), st.text("ab=:#[", max_size=4)))
def test_ini_and_properties_give_back_their_entries(entries):
    text = "".join(f"# note\n{key} = {value}\n" for key, value in entries.items())
    for root in (read_ini(text), read_properties(text)):
        assert plain(root) == entries
        assert [leaf.line for leaf in leaves(root)] == [2 * index + 2 for index in range(len(entries))]


def test_plugins_and_aliases():
    new = 'id("org.acme.kiwi") version "1.0"\napi(libs.fig)\napi(files(libs.javaClass.location))'
    assert actions(changed("build.gradle.kts", "\n", new)) == [
        "Add plugin org.acme.kiwi 1.0",
        "Add dependency on fig",
    ]


def test_a_lock_that_catches_up_is_no_release():
    [fact] = dependency_facts([filled("package-lock.json", '{"version": "@V@"}')])
    assert (fact.action, fact.weight) == ("Bump version from 1.2.0 to 1.3.0 in package-lock.json", 1)


def test_lone_carriage_returns_are_not_read_as_removals():
    assert actions(changed("requirements.txt", "a\nb\n", "# pins\ra\rb\r")) == []
