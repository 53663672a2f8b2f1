from typing import TYPE_CHECKING

import click

from logwright.options import classifier_base_option, repo_option
from logwright.output import print_text
from logwright.ranges import split_range

if TYPE_CHECKING:
    from engine.change.git import Repository


@click.command()
@repo_option
@classifier_base_option
@click.option("--title", default="", help="The pull request's title.")
@click.argument("span", metavar="BASE..HEAD")
def preview(repository: "Repository", classifier_base: str | None, title: str, span: str) -> None:
    """Print the Markdown that the app would post on a pull request from HEAD into BASE.

    This is the whole comment, as `/logwright suggest` shows it, under BASE's .github/logwright.yml.
    """
    from bot.advice import advise, merging_for
    from bot.comment import render_comment
    from bot.payloads import Merging
    from engine.analyst import MAX_COMMITS, Analyst
    from logwright.local_config import config_at
    from logwright.revisions import current_branch
    from workers.analysis import Analysis

    base, head = split_range(span)
    if not repository.commits(f"{base}..{head}"):
        raise click.UsageError(f"{head} has no commits that {base} lacks")
    branch = current_branch(repository) if head == "HEAD" else head
    base, head = repository.commit(base).sha, repository.commit(head).sha
    repository.merge_base(base, head)  # Refuses unrelated histories.
    config = config_at(repository, base)
    analysis = Analysis(
        Analyst(classifier_base).preferring(config.preferences), repository, branch, MAX_COMMITS
    )
    report = analysis.pull(base, head, title).report
    merging = merging_for(config, Merging())
    # Without a title, there is none to call weak.
    title = title or report.squash.subject
    print_text(render_comment(advise(report, title, merging, config, regardless=True)))
    unasked = advise(report, title, merging, config, regardless=config.comment.when == "always")
    if config.comment.when == "asked" or config.ignore.covers("", branch) or not unasked.is_worth_posting:
        click.echo("The app would post this only when asked, with /logwright suggest.", err=True)
