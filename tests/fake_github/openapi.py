"""Checks values against GitHub's OpenAPI descriptions, and fills in the fields that no test cares about."""

import json
from pathlib import Path

from jsonschema import Draft202012Validator
from jsonschema.exceptions import best_match
from openapi_schema_validator import OAS30Validator

_BLANKS = {"integer": 1, "number": 1, "boolean": False, "array": [], "string": "x", "null": None}
_FORMATS = {"date-time": "2026-01-01T00:00:00Z", "uri": "https://example.com/"}


class Description:
    def __init__(self, name, validator):
        document = json.loads((Path(__file__).parent / "schemas" / name).read_text())
        self.entries = document["entries"]
        self._components = document["components"]
        self._validator = validator

    def problem(self, schema, value):
        error = best_match(self._validator({**schema, "components": self._components}).iter_errors(value))
        return error and f"{error.json_path}: {error.message[:200]}"

    def complete(self, schema, value):
        """`value` with every required field that it lacks. What it has is never changed."""
        if isinstance(value, dict) and "oneOf" in schema:
            schema = next(
                (each for each in schema["oneOf"] if self._flatten(each).get("type") != "array"), schema
            )
        schema = self._flatten(schema)
        if isinstance(value, list):
            return [self.complete(schema.get("items", {}), item) for item in value]
        if not isinstance(value, dict):
            return value
        properties = schema.get("properties", {})
        blanks = {key: self._blank(properties.get(key, {})) for key in schema.get("required", [])}
        return {key: self.complete(properties.get(key, {}), item) for key, item in (blanks | value).items()}

    def _flatten(self, schema):
        if "$ref" in schema:
            return self._flatten(self._components["schemas"][schema["$ref"].rpartition("/")[2]])
        choices = [
            each for each in schema.get("oneOf", schema.get("anyOf", [])) if each.get("type") != "null"
        ]
        merged = dict(schema)
        for part in map(self._flatten, schema.get("allOf", choices[:1])):
            properties = part.get("properties", {}) | merged.get("properties", {})
            required = [*merged.get("required", []), *part.get("required", [])]
            merged = part | merged | {"properties": properties, "required": required}
        return merged

    def _blank(self, schema):
        schema = self._flatten(schema)
        kinds = schema.get("type", "object")
        kind = kinds if isinstance(kinds, str) else max(kinds, key=lambda each: each != "null")
        if "enum" in schema:
            return schema["enum"][0]
        if schema.get("nullable"):
            return None
        if kind == "string" and schema.get("format") in _FORMATS:
            return _FORMATS[schema["format"]]
        return _BLANKS.get(kind, {})


API = Description("api.json", OAS30Validator)
WEBHOOKS = Description("webhooks.json", Draft202012Validator)
