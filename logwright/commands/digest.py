from typing import TYPE_CHECKING

import click

from logwright.options import json_option, repo_option
from logwright.output import print_json, print_text

if TYPE_CHECKING:
    from engine.change.git import Repository

_FACT_KEYS = ("kind", "action", "path", "line", "symbol", "weight", "places")


@click.command()
@repo_option
@json_option
@click.option("--budget", default=400, show_default=True, help="The most tokens in a digest.")
@click.argument("revisions", metavar="[REV]...", nargs=-1)
def digest(repository: "Repository", as_json: bool, budget: int, revisions: tuple[str, ...]) -> None:
    """Show the facts, key statements and related history of each commit, or of the staged change."""
    from engine import digest as digests
    from engine.history.log import HistoryReader
    from engine.history.related import related_subjects
    from engine.understanding import Understanding
    from logwright.revisions import read_changes

    if budget < digests.MIN_BUDGET:
        raise click.BadParameter(f"must be at least {digests.MIN_BUDGET}", param_hint="--budget")
    history = HistoryReader(repository)
    for commit, change in read_changes(repository, revisions):
        understanding = Understanding(change)
        text = digests.digest(understanding, budget).text
        related = related_subjects(history.at(change.base), change)
        if as_json:
            facts = [{key: getattr(fact, key) for key in _FACT_KEYS} for fact in understanding.facts]
            print_json({"sha": commit and commit.sha, "digest": text, "facts": facts, "related": related})
        else:
            heading = f"{commit.sha[:7]} {commit.subject}" if commit else "Staged change"
            print_text("\n".join([heading, text, *(f"Related: {subject}" for subject in related), ""]))
