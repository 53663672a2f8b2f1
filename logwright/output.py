"""Reports as the command line prints them."""

import json
from collections.abc import Mapping

import click

from engine.report import Classification
from logwright.terminal import printable


def print_json(row: Mapping[str, object]) -> None:
    click.echo(json.dumps(row))


def print_text(text: str) -> None:
    click.echo(printable(text))


def classification_row(classification: Classification) -> dict[str, object]:
    return {
        "conventional_type": classification.conventional_type,
        "types": {name: round(value, 3) for name, value in classification.types.items()},
        "labels": list(classification.labels),
    }


def classification_text(classification: Classification) -> str:
    return f"{', '.join(classification.labels) or 'unsure'} ({classification.conventional_type})"
