"""Measures how often a restyled subject has its repository's form. docs/history.md defines the measure.

python benchmarks/conventions.py CLONES COMMITS.tsv [--show]
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from csv import DictReader
from pathlib import Path
from typing import TextIO

import click

from engine.change.git import Repository
from engine.change.model import Commit
from engine.change.read import read_commit
from engine.history.conventions import Form, forms_of, learn_conventions, ticket_layout_of
from engine.history.log import HistoryReader, PastCommit, is_bot
from engine.history.restyle import restyle
from engine.history.subject import is_git_message, parse_subject, ticket_keys
from engine.history.verbs import imperative, tense_of

NEIGHBOURS = 25  # On each side, so half of what decides the right answer is hidden from the learner.
AGREEMENT = 0.7

Traits = dict[str, tuple[Hashable, ...]]


def traits(subject: str) -> Traits:
    """A trait that the subject does not show is left out."""
    commit = PastCommit(subject)
    parsed, tense = commit.parsed, tense_of(commit.parsed.bare)
    shown: Traits = {
        "prefix": forms_of(parsed),
        "gitmoji": (bool(parsed.gitmoji),),
        "full stop": (parsed.full_stop,),
        "ticket": (ticket_layout_of(commit),),
    }
    return shown | ({"tense": (tense,), "capital": (parsed.bare[0].isupper(),)} if tense else {})


def consensus(neighbours: list[Commit]) -> Traits:
    shown = [traits(commit.subject) for commit in neighbours]
    agreed: Traits = {}
    for name in {name for each in shown for name in each}:
        value, times = Counter(value for each in shown for value in each.get(name, ())).most_common(1)[0]
        if times >= AGREEMENT * sum(name in each for each in shown):
            agreed[name] = (value,)
    return agreed


def misses(ours: Traits, expected: Traits) -> list[str]:
    return [name for name in ours if name in expected and not set(ours[name]) & set(expected[name])]


def restyled(reader: HistoryReader, commit: Commit) -> str:
    """The author's words, stripped of all form, and then dressed from the ancestors alone."""
    parsed = parse_subject(commit.subject)
    change = read_commit(reader.repository, commit)
    return restyle(
        imperative(parsed.bare) or parsed.bare[:1].upper() + parsed.bare[1:],
        learn_conventions(reader.at(change.base)),
        conventional_type=parsed.conventional_type or "fix",
        paths=[file.path for file in change.files],
        hints=ticket_keys(commit.subject),
    )


def outcomes(subject: str, ours: str, agreed: Traits) -> Iterator[tuple[str, bool]]:
    marked = agreed.get("prefix", (Form.PLAIN,)) != (Form.PLAIN,) or any(
        agreed.get(name, (None,))[0] for name in ("ticket", "gitmoji")
    )
    group = "convention" if marked else "plain" if "prefix" in agreed else "mixed"
    # With no key to be had, leaving it out is right.
    expected = agreed if ticket_keys(subject) else agreed | {"ticket": (None,)}
    if agreed.get("ticket") == (None,):
        expected = {name: value for name, value in agreed.items() if name != "ticket"}
    yield f"{group}: the repository's form", not misses(traits(ours), expected)
    yield f"{group}: the author's form", not misses(traits(ours), traits(subject))
    author, chosen = (parsed.scope or parsed.component for parsed in map(parse_subject, (subject, ours)))
    if marked and chosen and author:
        yield "convention: the author's scope or component, where both give one", author == chosen


def measure(repository: Repository, shas: list[str]) -> Iterator[tuple[str, str, dict[str, bool]]]:
    people = [
        commit
        for commit in repository.log(["HEAD"], "--no-merges")
        if commit.sha in shas or not (is_bot(commit) or is_git_message(commit.message))
    ]
    reader = HistoryReader(repository)
    positions = {commit.sha: position for position, commit in enumerate(people)}
    if absent := set(shas) - positions.keys():
        raise click.ClickException(f"{min(absent)} is not an ordinary commit of HEAD in {repository.path}")
    for at in sorted(positions[sha] for sha in shas):
        neighbours = people[max(0, at - NEIGHBOURS) : at] + people[at + 1 : at + 1 + NEIGHBOURS]
        subject, ours = people[at].subject, restyled(reader, people[at])
        yield subject, ours, dict(outcomes(subject, ours, consensus(neighbours)))


@click.command()
@click.argument("clones", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("commits", type=click.File(encoding="utf-8-sig"))
@click.option("--show", is_flag=True, help="Print each subject beside its restyled form.")
def main(clones: Path, commits: TextIO, show: bool) -> None:
    """CLONES holds OWNER+NAME or OWNER+NAME/repo. COMMITS has the columns repo and sha."""
    wanted = defaultdict(list)
    for row in DictReader(commits, delimiter="\t"):
        wanted[row["repo"]].append(row["sha"])
    results = defaultdict(list)
    for name, shas in wanted.items():
        folder = clones / name.replace("/", "+")
        repository = Repository(folder / "repo" if (folder / "repo/HEAD").exists() else folder)
        for subject, ours, outcome in measure(repository, shas):
            for label, right in outcome.items():
                results[label].append(right)
            if show:
                wrong = [label for label, right in outcome.items() if not right]
                click.echo("\t".join([name, subject, ours, *wrong]))
    for label, rights in sorted(results.items()):
        click.echo(f"{label}\t{sum(rights)}/{len(rights)}\t{sum(rights) / len(rights):.1%}")


if __name__ == "__main__":
    main()
