from typing import TYPE_CHECKING

import click

from logwright.options import classifier_base_option, generator_option, repo_option

if TYPE_CHECKING:
    from engine.change.git import Repository


@click.command()
@repo_option
@generator_option
@classifier_base_option
@click.option(
    "--force", is_flag=True, help="Go on even if signatures, notes or tags stay with the old commits."
)
@click.argument("span", metavar="BASE..HEAD")
def reword(
    repository: "Repository", generator: str, classifier_base: str | None, force: bool, span: str
) -> None:
    """Accept, edit or skip a suggestion for each weak message of a local branch.

    Only messages change, and only after the last answer. The old commits stay under refs/logwright/backup.
    """
    from engine.analyst import Analyst
    from logwright.ranges import split_range
    from logwright.reword.session import reword_range

    reword_range(repository, *split_range(span), Analyst(classifier_base, generator), force=force)
