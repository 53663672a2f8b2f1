"""`logwright graph`: the DCFG of a commit or a range."""

import json
from dataclasses import asdict
from typing import TYPE_CHECKING

import click

from logwright.options import repo_option
from logwright.terminal import progress

if TYPE_CHECKING:
    from engine.change.git import Repository


@click.command()
@repo_option
@click.option(
    "--format",
    "form",
    default="json",
    show_default=True,
    type=click.Choice(["json", "dot", "svg"]),
    help="json and dot hold every block; svg is abridged for reading, and needs no Graphviz.",
)
@click.argument("revision", metavar="REV")
def graph(repository: "Repository", form: str, revision: str) -> None:
    """Print the control flow graph of a commit, or of a range's net change."""
    from engine.change.read import read_revision
    from engine.graph.build import parse_file
    from engine.graph.draw_dot import to_dot
    from engine.graph.draw_svg import to_svg

    change = read_revision(repository, revision)
    files = [parse_file(file) for file in progress(change.files, "file")]
    if form == "json":
        graphs = [{"role": each.file.role, **asdict(each.graph)} for each in files]
        text = json.dumps({"base": change.base, "files": graphs})
    else:
        text = to_svg(files) if form == "svg" else to_dot([each.graph for each in files])
    # As bytes, since both formats are UTF-8 whatever the locale.
    click.echo(text.encode())
