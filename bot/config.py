"""A repository's `.github/logwright.yml`. It can say nothing about models, endpoints or the operator."""

from collections.abc import Sequence
from fnmatch import fnmatchcase
from typing import Annotated, Any, Literal

import yaml
from pathspec import GitIgnoreSpec
from pydantic import AfterValidator, BaseModel, BeforeValidator, Field, ValidationError, WithJsonSchema
from rapidfuzz import fuzz

from bot.errors import ConfigError
from engine.preferences import Preferences
from engine.report import MAINTENANCE_TYPES

CONFIG_PATHS = (".github/logwright.yml", ".github/logwright.yaml")
MAX_CONFIG_BYTES = 32 << 10

_NULLS = ("", "~", "null")
_QUOTE_LIMIT = 50
_MAX_WILDCARDS = 6  # A pattern becomes a regular expression, whose work multiplies with each.


def _lower(value: object) -> object:
    return value.strip().lower() if isinstance(value, str) else value


def _name_or_off(value: object) -> object:
    if _lower(value) in ("true", "yes", "on"):
        raise ValueError("must be a label's name, or false")
    return None if _lower(value) in ("false", "no", "off", "none") else value


def _listed(value: object) -> object:
    return [value] if isinstance(value, str) else value


def _path_pattern(pattern: str) -> str:
    if pattern.replace("**", "*").count("*") > _MAX_WILDCARDS:
        raise ValueError(f"may have at most {_MAX_WILDCARDS} wildcards")
    try:
        GitIgnoreSpec.from_lines([pattern])
    except ValueError:
        raise ValueError("must be a pattern as in .gitignore") from None
    return pattern


_AnyCase = BeforeValidator(_lower)
_OneOrMany = BeforeValidator(_listed)
_Text = Annotated[str, Field(min_length=1, max_length=255)]
_Texts = Annotated[tuple[_Text, ...], _OneOrMany]
_LabelName = Annotated[
    Annotated[str, Field(min_length=1, max_length=50)] | None,
    BeforeValidator(_name_or_off),
    WithJsonSchema({"anyOf": [{"type": "string", "minLength": 1, "maxLength": 50}, {"const": False}]}),
]


class _Section(
    BaseModel, frozen=True, extra="forbid", str_strip_whitespace=True, use_attribute_docstrings=True
):
    pass


class CommentConfig(_Section, frozen=True):
    """When and how suggestions are posted on a pull request."""

    when: Annotated[Literal["weak", "always", "asked"], _AnyCase] = "weak"
    """weak: when the text that will land is weak and there is better. asked: only on /logwright suggest."""
    style: Annotated[Literal["summary", "review"], _AnyCase] = "summary"
    """summary: one comment. review: each suggestion on a changed line of its commit."""
    min_confidence: float = Field(default=0.5, ge=0, le=1)
    """The confidence below which a suggestion is not offered unasked."""


class LabelConfig(_Section, frozen=True):
    """The labels of a pull request."""

    enabled: bool = True
    """Whether labels are added and removed."""
    threshold: float = Field(default=Preferences.label_threshold, ge=0.5, le=1)
    """The probability that a type needs to become a label."""
    corrective: _LabelName = "corrective"
    """The label for a fix, or false for none."""
    adaptive: _LabelName = "adaptive"
    """The label for a feature, or false for none."""
    perfective: _LabelName = "perfective"
    """The label for an improvement, or false for none."""

    @property
    def names(self) -> dict[str, str]:
        """By maintenance type."""
        return {kind: name for kind in MAINTENANCE_TYPES if (name := getattr(self, kind))}


class MessageConfig(_Section, frozen=True):
    """How messages are written, and which of them land."""

    convention: Annotated[Literal["auto", "conventional", "plain"], _AnyCase] = "auto"
    """auto follows the repository's history."""
    max_length: int | None = Field(default=None, ge=30, le=200)
    """The length that a subject aims to stay within. By default it follows the history."""
    merge_method: Annotated[Literal["auto", "squash", "commits"], _AnyCase] = "auto"
    """What lands: the squash message, or the commits. auto follows the repository's merge settings."""


class IgnoreConfig(_Section, frozen=True):
    """What Logwright leaves alone."""

    paths: Annotated[tuple[Annotated[_Text, AfterValidator(_path_pattern)], ...], _OneOrMany] = ()
    """Files that are left out of every analysis, as in .gitignore."""
    branches: _Texts = ()
    """Pushes to, and pull requests from, these branches. * matches anything."""
    base_branches: _Texts = ()
    """Pull requests into these branches. * matches anything."""
    authors: _Texts = ()
    """Pushes and pull requests by these logins."""

    def covers(self, author: str, branch: str, base: str | None = None) -> bool:
        return (
            author.casefold() in (login.removeprefix("@").casefold() for login in self.authors)
            or any(fnmatchcase(branch, pattern) for pattern in self.branches)
            or (base is not None and any(fnmatchcase(base, pattern) for pattern in self.base_branches))
        )


class CheckConfig(_Section, frozen=True):
    """Check runs."""

    pushes: bool = True
    """Whether a push with no pull request gets a neutral check run."""
    gate: bool = False
    """Whether a pull request gets a check that fails on weak messages."""


class Config(_Section, frozen=True, title="Logwright"):
    """The settings in .github/logwright.yml. Every key is optional."""

    comment: CommentConfig = CommentConfig()
    labels: LabelConfig = LabelConfig()
    messages: MessageConfig = MessageConfig()
    ignore: IgnoreConfig = IgnoreConfig()
    checks: CheckConfig = CheckConfig()

    @property
    def preferences(self) -> Preferences:
        messages = self.messages
        return Preferences(messages.convention, messages.max_length, self.labels.threshold, self.ignore.paths)


def config_schema() -> dict[str, Any]:
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **Config.model_json_schema()}


def parse_config(data: bytes, name: str = CONFIG_PATHS[0]) -> Config:
    """Raises ConfigError with one line, which starts with `name`."""
    if len(data) > MAX_CONFIG_BYTES:
        raise ConfigError(f"{name} is over {MAX_CONFIG_BYTES >> 10} KiB")
    reader = _Reader(name)
    root = reader.compose(data)
    try:
        return Config.model_validate({} if root is None or _is_null(root) else reader.section(root, Config))
    except ValidationError as error:
        problem = error.errors()[0]
        place, reason = problem["loc"], problem["msg"].removeprefix("Value error, ")
        reason = (
            reason.replace("Input should", "must").replace("String should", "must").partition(", unable")[0]
        )
        key = ".".join(map(str, place[:2]))
        raise reader.error(reader.nodes[place], f"{key} {reason}, not {_quoted(problem['input'])}") from None


class _Reader:
    """Walks the YAML's nodes, which know their lines. Scalars stay text, for the models to convert."""

    def __init__(self, name: str) -> None:
        self._name = name
        self.nodes: dict[tuple[str | int, ...], yaml.Node] = {}

    def error(self, node: yaml.Node, reason: str) -> ConfigError:
        return self._error_at(node.start_mark.line, reason)

    def compose(self, data: bytes) -> yaml.Node | None:
        try:
            root: yaml.Node | None = yaml.compose(data, yaml.BaseLoader)
        except yaml.MarkedYAMLError as error:
            raise self._syntax_error(error) from None
        except yaml.reader.ReaderError as error:
            raise self._error_at(data.count(b"\n", 0, error.position), "not UTF-8 text") from None
        except RecursionError:
            raise ConfigError(f"{self._name} is nested too deeply") from None
        return root

    def section(self, node: yaml.Node, model: type[BaseModel], *place: str) -> dict[str, object]:
        if not isinstance(node, yaml.MappingNode):
            keys = ", ".join(model.model_fields)
            raise self.error(node, f"{'.'.join(place) or 'the file'} must hold `key: value` lines ({keys})")
        values: dict[str, object] = {}
        for key_node, value in node.value:
            key = key_node.value if isinstance(key_node, yaml.ScalarNode) else "?"
            if key not in model.model_fields:
                nearest = _nearest_key([*place, key])
                raise self.error(key_node, f"unknown key {_quoted(key)}; the nearest valid key is {nearest}")
            if (*place, key) in self.nodes:
                raise self.error(key_node, f"{'.'.join([*place, key])} is given twice")
            self.nodes[*place, key] = value
            if not _is_null(value):
                values[key] = (
                    self._value(value, *place, key) if place else self.section(value, _model(key), key)
                )
        return values

    def _value(self, node: yaml.Node, *place: str) -> object:
        is_list = isinstance(node, yaml.SequenceNode)
        items = [item for item in node.value if not _is_null(item)] if is_list else [node]
        for index, item in enumerate(items):
            self.nodes[*place, index] = item
            if not isinstance(item, yaml.ScalarNode):
                raise self.error(item, f"{'.'.join(place)} takes plain values; put quotes around this one")
        return [item.value for item in items] if is_list else node.value

    def _syntax_error(self, error: yaml.MarkedYAMLError) -> ConfigError:
        # An unclosed quote or bracket is noticed far from where it was opened.
        unclosed = error.context and "block" not in error.context
        mark = (error.context_mark if unclosed else None) or error.problem_mark
        problem = " ".join(f"{error.problem}".split())[:100]
        hint = "; put quotes around a value that starts with *" if "alias" in f"{error}" else ""
        return self._error_at(mark.line if mark else 0, f"not valid YAML: {problem}{hint}")

    def _error_at(self, index: int, reason: str) -> ConfigError:
        return ConfigError(f"{self._name}, line {index + 1}: {reason}")


def _is_null(node: yaml.Node) -> bool:
    return isinstance(node, yaml.ScalarNode) and not node.style and node.value.lower() in _NULLS


def _model(section: str) -> type[BaseModel]:
    return type(Config.model_fields[section].default)


def _nearest_key(place: Sequence[str]) -> str:
    """From any section, since a key is often right but wrongly indented."""
    keys = [[name] for name in Config.model_fields]
    keys += [[name, key] for name in Config.model_fields for key in _model(name).model_fields]

    def closeness(key: list[str]) -> float:
        return fuzz.ratio(key[-1], place[-1].lower()) + 20 * (key[:-1] == list(place[:-1]))

    return ".".join(max(keys, key=closeness))


def _quoted(value: object) -> str:
    return repr(value[:_QUOTE_LIMIT]) if isinstance(value, str) else "a list"
