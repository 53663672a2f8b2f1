"""Runs every generator and baseline on commits whose subjects people wrote."""

import csv
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

from engine.analyst import Analyst
from engine.change.git import Repository, decode
from engine.change.model import Change, Commit
from engine.change.read import read_commit
from engine.errors import LogwrightError
from engine.history.subject import is_git_message
from engine.models import Models
from engine.training.scores import b_norm, rouge_l
from engine.understanding import Understanding

GENERATORS = ("auto", "facts", "c4mg")


@dataclass(frozen=True)
class Trial:
    repository: str
    sha: str
    reference: str
    subjects: dict[str, str]  # By generator or baseline.
    chosen_from: str
    confidence: float


class Evaluator:
    def __init__(self, models: Models) -> None:
        self._analysts = {name: Analyst(generator=name, models=models) for name in GENERATORS}

    def trial(self, repository: Repository, commit: Commit) -> Trial | None:
        """None for a commit that would get no suggestion. Generators see the change, never its message."""
        change = read_commit(repository, commit)
        if not change.files or len(commit.parents) > 1 or is_git_message(commit.message):
            return None
        understanding = Understanding(change)
        choices = {name: analyst.choose(understanding) for name, analyst in self._analysts.items()}
        subjects = {name: choice.subject for name, choice in choices.items()} | {
            "baseline: file name": f"Update {min(change.files, key=lambda file: file.path).name}",
            "baseline: last subject": _last_subject(repository, change),
        }
        auto = choices["auto"]
        return Trial(
            str(repository.path), commit.sha, commit.subject, subjects, auto.generator, auto.confidence
        )


def mean_scores(trials: Sequence[Trial]) -> dict[str, tuple[float, float]]:
    """ROUGE-L and B-Norm of each generator and baseline."""
    if not trials:
        raise LogwrightError("there is no commit to score")
    return {
        system: (
            fmean(rouge_l(trial.subjects[system], trial.reference) for trial in trials),
            fmean(b_norm(trial.subjects[system], trial.reference) for trial in trials),
        )
        for system in trials[0].subjects
    }


def listed_commits(file: Path, clones: str) -> list[tuple[Repository, Commit]]:
    """`clones` is a path in which {owner} and {name} stand for the parts of each row's repo."""
    rows = csv.DictReader(decode(file.read_bytes()).splitlines(), delimiter="\t")
    listed = []
    for row in rows:
        if not row.get("repo") or not row.get("sha"):
            raise LogwrightError(f"{file}, line {rows.line_num} needs a repo and a sha, separated by a tab")
        owner, _, name = row["repo"].strip().rpartition("/")
        repository = Repository(Path(clones.replace("{owner}", owner).replace("{name}", name)))
        listed.append((repository, repository.commit(row["sha"].strip())))
    return listed


def _last_subject(repository: Repository, change: Change) -> str:
    if change.base is None:
        return ""
    paths = [f":(top,literal){file.old_path or file.path}" for file in change.files[:100]]
    return decode(
        repository.run("log", "-1", "--no-merges", "--format=%s", change.base, "--", *paths)
    ).strip()
