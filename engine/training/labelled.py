"""Messages with known maintenance types, and scores against them."""

import csv
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

from engine.errors import LogwrightError
from engine.report import MAINTENANCE_TYPES


@dataclass(frozen=True)
class Labelled:
    message: str
    types: frozenset[str]


@dataclass(frozen=True)
class Scores:
    f1: dict[str, float]
    all_right: float

    @property
    def macro_f1(self) -> float:
        return fmean(self.f1.values())


def read_labelled(path: Path) -> list[Labelled]:
    """Reads a CSV file with a `text` column and a column of 0 or 1 for each type, in any letter case."""
    try:
        with path.open(encoding="utf-8-sig", errors="replace", newline="") as file:
            rows = csv.DictReader(file, restval="")
            rows.fieldnames = [name.strip().lower() for name in rows.fieldnames or ()]
            if missing := [name for name in ("text", *MAINTENANCE_TYPES) if name not in rows.fieldnames]:
                raise LogwrightError(f"{path} has no column named {', '.join(missing)}")
            examples = [_example(row, f"{path}, line {rows.line_num}") for row in rows]
    except (OSError, csv.Error) as error:
        raise LogwrightError(f"cannot read {path}: {error}") from None
    if not examples:
        raise LogwrightError(f"{path} has no rows")
    return examples


def score(examples: Sequence[Labelled], probabilities: Sequence[Mapping[str, float]]) -> Scores:
    """Each type is its own decision, at one half."""
    guesses = [{name for name, value in row.items() if value >= 0.5} for row in probabilities]
    pairs = list(zip((example.types for example in examples), guesses, strict=True))
    f1 = {}
    for name in MAINTENANCE_TYPES:
        hits = sum(name in truth and name in guess for truth, guess in pairs)
        f1[name] = 2 * hits / max(1, sum((name in truth) + (name in guess) for truth, guess in pairs))
    return Scores(f1, fmean(truth == guess for truth, guess in pairs))


def _example(row: Mapping[str, str], place: str) -> Labelled:
    flags = {name: row[name].strip() for name in MAINTENANCE_TYPES}
    for name, flag in flags.items():
        if flag not in ("0", "1"):
            raise LogwrightError(f"{place}: {name} must be 0 or 1, not {flag[:20]!r}")
    return Labelled(row["text"], frozenset(name for name, flag in flags.items() if flag == "1"))
