"""Compares labels with the Conventional Commits prefixes that authors wrote.

python benchmarks/labels.py CLONE... [--limit 60]
"""

from itertools import islice
from pathlib import Path
from statistics import fmean

import click

from engine.analyst import Analyst
from engine.change.git import Repository
from engine.history.subject import parse_subject
from engine.report import MAINTENANCE_TYPES, Classification
from engine.training.change_types import typed_commits


def macro_f1(results: list[tuple[str, Classification]]) -> float:
    pairs = [(label, max(result.types, key=result.types.__getitem__)) for label, result in results]
    return fmean(
        2 * pairs.count((name, name)) / sum(pair.count(name) for pair in pairs) for name in MAINTENANCE_TYPES
    )


@click.command(help=__doc__)
@click.argument("clones", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--limit", default=60, help="The newest prefixed commits to take from each clone.")
def main(clones: tuple[Path, ...], limit: int) -> None:
    analyst = Analyst()
    results: dict[str, list[tuple[str, Classification]]] = {"change only": [], "with the subject": []}
    for clone in clones:
        for commit, label, understanding in islice(typed_commits(Repository(clone)), limit):
            for rows, message in zip(results.values(), ("", parse_subject(commit.subject).bare), strict=True):
                rows.append((label, analyst.classify(understanding, message)))
    for name, rows in results.items():
        agreed = [result.labels == (label,) for label, result in rows if result.labels]
        print(f"{name}: {len(rows)} commits, macro-F1 {100 * macro_f1(rows):.1f}", end=", ")
        print(f"{len(agreed) / len(rows):.0%} labelled, of which {fmean(agreed):.0%} as the author did")


if __name__ == "__main__":
    main()
