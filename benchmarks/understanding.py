"""Reads many real commits, and reports failures, graph coverage and how often facts are specific.

    python benchmarks/understanding.py run CLONES --commits commits.tsv --out results.jsonl
    python benchmarks/understanding.py run CLONES --repos repos.tsv --sample 20000 --out results.jsonl
    python benchmarks/understanding.py report results.jsonl
    python benchmarks/understanding.py draw results.jsonl 200

CLONES is a path in which {owner} and {name} stand for a repository. A stopped run resumes.
"""

import csv
import json
import random
import signal
import statistics
import time
import traceback
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TextIO

import click

from engine.change.git import Repository, decode
from engine.change.read import read_commit
from engine.change.roles import Role
from engine.digest import digest
from engine.errors import GitError
from engine.facts.model import UNSPECIFIC
from engine.graph.languages import languages_for
from engine.understanding import Understanding

HANG_SECONDS = 120

Row = dict[str, Any]


@click.group(help=__doc__)
def main() -> None:
    pass


@main.command()
@click.argument("clones")
@click.option("--commits", type=click.File(), help="A TSV file with repo and sha columns.")
@click.option("--repos", type=click.File(), help="A TSV file with repo and split columns.")
@click.option("--sample", default=20_000, help="Commits to draw, evenly over the train repositories.")
@click.option("--seed", default=0)
@click.option("--part", default="1/1", help="Such as 1/2, to share the work between processes.")
@click.option("--out", required=True, type=click.Path(path_type=Path))
def run(
    clones: str, commits: TextIO | None, repos: TextIO, sample: int, seed: int, part: str, out: Path
) -> None:
    def clone(repo: str) -> Repository:
        owner, name = repo.split("/")
        return Repository(Path(clones.format(owner=owner, name=name)))

    rows = list(csv.DictReader(commits or repos, delimiter="\t"))
    if not commits:
        names = [row["repo"] for row in rows if row["split"] == "train"]
        rows = [
            {"repo": name, "sha": sha}
            for name in names
            for sha in _draw(clone(name), -(-sample // len(names)), seed)
        ]
    done = {row["sha"] for row in _read(out)} if out.exists() else set()
    index, parts = map(int, part.split("/"))
    signal.signal(signal.SIGVTALRM, _give_up)
    for row in rows[index - 1 :: parts]:
        if row["sha"] not in done:
            result = row | _measure(clone(row["repo"]), row["sha"])
            with out.open("a") as file:
                file.write(json.dumps(result) + "\n")


def _draw(repository: Repository, count: int, seed: int) -> list[str]:
    """From the whole history, merges and bots included."""
    shas = decode(repository.run("rev-list", "HEAD")).split()
    return random.Random(seed).sample(shas, min(count, len(shas)))


def _give_up(*_: object) -> None:
    raise TimeoutError(f"over {HANG_SECONDS} seconds")


def _measure(repository: Repository, sha: str) -> Row:
    started = time.process_time()
    signal.setitimer(signal.ITIMER_VIRTUAL, HANG_SECONDS)
    try:
        understanding = Understanding(read_commit(repository, repository.commit(sha)))
        digest(understanding, 400)
    except GitError as error:
        return {"refused": str(error)}
    except Exception:  # noqa: BLE001  Counting crashes is the point.
        return {"crash": traceback.format_exc()}
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    facts = understanding.facts
    drawn = random.Random(sha).choice(facts) if facts else None
    return {
        "seconds": time.process_time() - started,
        "graphs": Counter(_graph_outcomes(understanding)),
        "specific": any(fact.kind not in UNSPECIFIC for fact in facts),
        "fact": drawn and {"action": drawn.action, "path": drawn.path, "line": drawn.line},
    }


def _graph_outcomes(understanding: Understanding) -> Iterator[str]:
    """A file that a limit left unread counts as having no graph."""
    for parsed in understanding.files:
        languages = languages_for(parsed.file.path)
        if languages and parsed.file.role in (Role.SOURCE, Role.TEST) and not parsed.file.same_content:
            yield f"{parsed.graph.language or languages[0].name}\t{parsed.graph.fallback or 'graph'}"


def _read(path: Path) -> list[Row]:
    return [json.loads(line) for line in path.read_text().splitlines()]


@main.command()
@click.argument("results", type=click.Path(exists=True, path_type=Path))
def report(results: Path) -> None:
    rows = _read(results)
    read = [row for row in rows if "seconds" in row]
    crashed, refused = (sum(key in row for row in rows) for key in ("crash", "refused"))
    seconds = [row["seconds"] for row in read]
    print(f"{len(rows)} commits: {crashed} crashed or hung, {refused} refused by git")
    print(f"CPU seconds: median {statistics.median(seconds):.3f}, slowest {max(seconds):.1f}")
    print(f"With a specific fact: {statistics.fmean(row['specific'] for row in read):.1%}")
    outcomes: dict[str, Counter[str]] = {}
    for row in read:
        for key, count in row["graphs"].items():
            language, outcome = key.split("\t")
            outcomes.setdefault(language, Counter())[outcome] += count
    for language, counts in sorted(outcomes.items()):
        total, graphs = counts.total(), counts.pop("graph", 0)
        print(f"{language:<11}{total:>7} files, {graphs / total:.1%} with a graph  {dict(counts)}")


@main.command()
@click.argument("results", type=click.Path(exists=True, path_type=Path))
@click.argument("count", type=int)
def draw(results: Path, count: int) -> None:
    """One random fact from each of COUNT random commits, for an audit."""
    for row in random.Random(0).sample([row for row in _read(results) if row.get("fact")], count):
        print(json.dumps({"repo": row["repo"], "sha": row["sha"], **row["fact"]}, ensure_ascii=False))


if __name__ == "__main__":
    main()
