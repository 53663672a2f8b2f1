from typing import TYPE_CHECKING

import click

from logwright.options import classifier_base_option, repo_option
from logwright.output import print_text

if TYPE_CHECKING:
    from engine.change.git import Repository


@click.command()
@repo_option
@classifier_base_option
@click.option("--title", default="", help="The pull request's title.")
@click.argument("span", metavar="BASE..HEAD")
def preview(repository: "Repository", classifier_base: str | None, title: str, span: str) -> None:
    """Print the Markdown that the app would post on a pull request from HEAD into BASE."""
    from bot.comment import render_comment
    from engine.analyst import Analyst
    from logwright.revisions import current_branch

    base, dots, head = span.replace("...", "..").partition("..")
    if not dots:
        raise click.UsageError(f"{span} is not a range: write BASE..HEAD, such as main..HEAD")
    base, head = base or "HEAD", head or "HEAD"
    if not repository.commits(f"{base}..{head}"):
        raise click.UsageError(f"{head} has no commits that {base} lacks")
    branch = current_branch(repository) if head == "HEAD" else head
    print_text(
        render_comment(Analyst(classifier_base).pull(repository, base, head, title=title, branch=branch))
    )
