"""The earlier subjects that are most likely to show how this change would be described."""

import math
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import PurePosixPath

from engine.change.model import Change, FileChange
from engine.change.secrets import PLACEHOLDER
from engine.history.log import MAX_PATHS, History, words_of
from engine.history.similarity import bm25_scores, path_similarities

_MAX_LINES_A_FILE = 200
_MAX_LINE_CHARACTERS = 200
_MAX_FILES = 20
_PATH_WEIGHT = 1.0
_MIN_WORDS = 3


def related_subjects(history: History, change: Change, limit: int = 3) -> list[str]:
    """Distinct bare subjects, best first. One that shares neither a path nor a word is never given."""
    commits = [commit for commit in history.commits if commit.parsed.bare.count(" ") + 1 >= _MIN_WORDS]
    paths = [path for file in change.files[:MAX_PATHS] for path in (file.old_path, file.new_path) if path]
    by_words = bm25_scores(commits, _query(change))
    best = max(by_words, default=0.0) or 1.0
    scores = [
        words / best + _PATH_WEIGHT * place
        for words, place in zip(by_words, path_similarities(commits, paths), strict=True)
    ]
    subjects: dict[str, str] = {}
    # The sort is stable, so the newer of two equals comes first.
    for index in sorted(range(len(commits)), key=lambda index: -scores[index]):
        if len(subjects) >= limit or not scores[index]:
            break
        bare = commits[index].parsed.bare
        subjects.setdefault(bare.casefold(), bare)
    return list(subjects.values())


def _query(change: Change) -> dict[str, float]:
    """The words of file names and changed lines. Those that one side has more of say the most."""
    old: Counter[str] = Counter()
    new: Counter[str] = Counter()
    names: Counter[str] = Counter()
    for file in change.files[:_MAX_FILES]:
        names.update(words_of(PurePosixPath(file.path).stem))
        old.update(_changed_words(file, old=True))
        new.update(_changed_words(file, old=False))
    return {
        word: math.log1p(abs(new[word] - old[word]) + 0.25 * min(new[word], old[word]) + 2 * names[word])
        for word in old | new | names
    }


def _changed_words(file: FileChange, *, old: bool) -> Iterator[str]:
    lines = file.old_lines if old else file.new_lines
    changed = (lines[index] for hunk in file.hunks for index in (hunk.old if old else hunk.new))
    for line in islice(changed, _MAX_LINES_A_FILE):
        yield from words_of(PLACEHOLDER.sub("", line[:_MAX_LINE_CHARACTERS]))
