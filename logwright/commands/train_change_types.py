from pathlib import Path

import click

from logwright.options import classifier_base_option
from logwright.terminal import progress


@click.command(name="change-types")
@click.argument(
    "clones", nargs=-1, required=True, type=click.Path(exists=True, file_okay=False, path_type=Path)
)
@click.option(
    "--out", required=True, type=click.Path(file_okay=False, path_type=Path), help="For examples and weights."
)
@click.option(
    "--limit", default=100, show_default=True, type=click.IntRange(1), help="Most commits from one clone."
)
@classifier_base_option
def change_types(clones: tuple[Path, ...], out: Path, limit: int, classifier_base: str | None) -> None:
    """Train the classifier of changes on the Conventional Commits of local clones."""
    from engine.models import Models
    from engine.training.change_types import read_typed, save, train

    models = Models(classifier_base)
    repositories = [read_typed(clone, limit, out, models) for clone in progress(clones, "repository")]
    save(train(repositories), out)
    click.echo(f"{out}: trained on {sum(map(len, repositories))} commits")
