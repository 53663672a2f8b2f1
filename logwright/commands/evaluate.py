from pathlib import Path
from typing import TYPE_CHECKING

import click

from logwright.options import repo_option
from logwright.output import print_text
from logwright.terminal import progress

if TYPE_CHECKING:
    from engine.change.git import Repository


@click.command()
@repo_option
@click.option(
    "--commits",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A TSV file with repo and sha columns.",
)
@click.option(
    "--clones",
    metavar="PATTERN",
    default="{owner}/{name}",
    show_default=True,
    help="Where the repositories of --commits are.",
)
@click.option(
    "--model", type=click.Path(exists=True, file_okay=False, path_type=Path), help="Another C4MG folder."
)
@click.option(
    "--details",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write every subject here as JSON Lines.",
)
@click.argument("revisions", metavar="[REV]...", nargs=-1)
def evaluate(
    repository: "Repository",
    commits: Path | None,
    clones: str,
    model: Path | None,
    details: Path | None,
    revisions: tuple[str, ...],
) -> None:
    """Score the generators and two baselines against the subjects that people wrote."""
    import json
    from dataclasses import asdict

    from engine.models import Models
    from engine.training.evaluate import Evaluator, listed_commits, mean_scores

    if bool(commits) == bool(revisions):
        raise click.UsageError("give either revisions, such as HEAD~100..HEAD, or --commits")
    chosen = [(repository, commit) for revision in revisions for commit in repository.commits(revision)]
    evaluator = Evaluator(Models(c4mg_folder=model) if model else Models())
    trials = (
        evaluator.trial(*each)
        for each in progress(listed_commits(commits, clones) if commits else chosen, "commit")
    )
    done = [trial for trial in trials if trial]
    if details:
        details.write_text("".join(f"{json.dumps(asdict(trial))}\n" for trial in done), encoding="utf-8")
    scores = mean_scores(done)
    print_text(f"{f'{len(done)} commits':<28}{'ROUGE-L':>8}{'B-Norm':>8}")
    for system, (rouge, bleu) in scores.items():
        print_text(f"{system:<28}{rouge:>8.1f}{bleu:>8.1f}")
