"""Options that several commands share."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from engine.change.git import Repository


def _open(_context: click.Context, _parameter: click.Parameter, path: Path) -> "Repository":
    from engine.change.git import Repository

    return Repository(path)


repo_option = click.option(
    "--repo",
    "repository",
    default=".",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    callback=_open,
    help="A work tree or a bare repository; the current directory by default.",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object a line.")
generator_option = click.option(
    "--generator",
    default="auto",
    show_default=True,
    type=click.Choice(["auto", "c4mg", "facts"]),
    help="auto chooses between facts and checked C4MG candidates; c4mg is that model alone, unchecked.",
)
classifier_base_option = click.option(
    "--classifier-base",
    envvar="LOGWRIGHT_CLASSIFIER_BASE",
    show_envvar=True,
    help="A folder or hub name that holds roberta-base.",
)
