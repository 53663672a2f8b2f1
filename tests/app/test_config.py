import json
import re
from contextlib import suppress
from pathlib import Path

import jsonschema
import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from bot.config import MAX_CONFIG_BYTES, Config, config_schema, parse_config
from bot.errors import ConfigError
from engine.preferences import Preferences

DOCS = Path(__file__).parents[2] / "docs"
CLEAN = """\
comment:
  when: always
labels:
  corrective: Bug
  perfective: false
  threshold: 0.9
messages:
  convention: conventional
  max_length: 50
ignore:
  paths: ["*.snap"]
checks:
  gate: true
"""


def test_a_clean_file_is_read():
    config = parse_config(CLEAN.encode())
    assert (config.comment.when, config.checks.gate) == ("always", True)
    assert config.labels.names == {"corrective": "Bug", "adaptive": "adaptive"}
    assert config.preferences == Preferences("conventional", 50, 0.9, ("*.snap",))


@pytest.mark.parametrize(
    "data",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.replace("true", "yes").replace("false", "No").encode(),
        CLEAN.replace("always", "Always").replace("conventional", "CONVENTIONAL").encode(),
        CLEAN.replace('["*.snap"]', '"*.snap"').replace("50", '"50"').encode(),
        f"---\n# Ours.\n{CLEAN}  pushes:\n".encode(),
    ],
)
def test_a_file_as_people_save_it_reads_like_the_clean_one(data):
    assert parse_config(data) == parse_config(CLEAN.encode())


@pytest.mark.parametrize("data", [b"", b"\xef\xbb\xbf", b"# Later.\n", b"---\n", b"labels:\n", b"{}"])
def test_an_empty_file_is_the_defaults(data):
    assert parse_config(data) == Config()
    assert Config().preferences == Preferences()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("lables:\n  enabled: no", "line 1: unknown key 'lables'; the nearest valid key is labels$"),
        ("\nmessages:\n  max-length: 60", "line 3: .* nearest valid key is messages.max_length$"),
        ("checks:\ngate: true", "line 2: .* nearest valid key is checks.gate$"),
        ("model: other", "line 1: unknown key 'model'"),
        ("comment:\n  when: often", "line 2: comment.when must be 'weak', 'always' or 'asked', not 'often'"),
        ("labels:\n  threshold: 80", "line 2: labels.threshold must be less than or equal to 1"),
        ("labels:\n  threshold: nan", "line 2: labels.threshold must"),
        ("labels:\n  adaptive: yes", "line 2: labels.adaptive must be a label's name"),
        ("labels:\n  adaptive: [a, b]", "line 2: labels.adaptive must"),
        ("comment: false", "line 1: comment must hold .*when, style"),
        ("checks:\n  gate: true\n  gate: false", "line 3: checks.gate is given twice"),
        ("checks:\n\tgate: true", "line 2: not valid YAML"),
        ('labels:\n  adaptive: "new\n\nchecks:\n', "line 2: not valid YAML"),
        ("ignore:\n  paths:\n    - *.snap", "line 3: .* put quotes"),
        ("ignore:\n  paths:\n    - a\n    - a*a*a*a*a*a*a*b", "line 4: .* at most 6 wildcards"),
        ("ignore: &a\n  paths: [*a]", "line 1: ignore.paths takes plain values"),
        ("a: b\n\x00", "line 2: not UTF-8"),
        pytest.param("- " * 5000, "nested too deeply", id="deep"),
        pytest.param("#" * (MAX_CONFIG_BYTES + 1), "over 32 KiB", id="large"),
    ],
)
def test_a_mistake_gets_one_line_that_says_where(text, message):
    with pytest.raises(ConfigError, match=message) as refusal:
        parse_config(text.encode())
    assert re.fullmatch(r"\.github/logwright\.yml.*", str(refusal.value))


@given(st.lists(st.sampled_from([*re.split(r"(\s+)", CLEAN), *"[]{}*&!?-'\\", "&a", "*a"])).map("".join))
def test_any_text_is_read_or_refused(text):
    with suppress(ConfigError):
        parse_config(text.encode())


def test_ignored_authors_and_branches():
    ignore = parse_config(
        b"ignore: {authors: ['@Ann', 'x[bot]'], branches: wip/*, base_branches: next}"
    ).ignore
    assert all([ignore.covers("ann", "a"), ignore.covers("x[bot]", "a"), ignore.covers("b", "wip/a/b")])
    assert ignore.covers("bob", "a", "next")
    assert not ignore.covers("bob", "next", "wip/a")


def test_the_manual_names_every_key_and_its_example_is_valid():
    manual = (DOCS / "configuration.md").read_text()
    assert parse_config(re.search(r"```yaml\n(.*?)```", manual, re.DOTALL)[1].encode()).checks.gate
    assert all(f"`{name}.{key}`" in manual for name, section in Config() for key, _ in section)


def test_the_published_schema_is_the_models():
    published = json.loads((DOCS / "logwright.schema.json").read_text())
    assert published == config_schema(), "write config_schema() to docs/logwright.schema.json"
    jsonschema.validate(yaml.safe_load(CLEAN), published)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate({"labels": {"colour": "red"}}, published)
