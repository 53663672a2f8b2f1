"""Small edits of prose, strings and plain lines."""

import re
from typing import NamedTuple

from rapidfuzz.distance import OSA

from engine.change.diff import align

_WORD = re.compile(r"[^\s\"`(),;\[\]{}<>=]+|\S")
_MAX_WORDS = 5000
_MAX_TYPO_DISTANCE = 2


class WordEdit(NamedTuple):
    old: str
    new: str


def word_edits(old: str, new: str) -> list[WordEdit] | None:
    """The runs of words that differ, as written. None for texts too long to be worth comparing."""
    before, after = list(_WORD.finditer(old)), list(_WORD.finditer(new))
    if max(len(before), len(after)) > _MAX_WORDS:
        return None
    hunks = align([word[0] for word in before], [word[0] for word in after]).hunks
    return [WordEdit(_run(before, hunk.old), _run(after, hunk.new)) for hunk in hunks]


def only_edit(old: str, new: str) -> WordEdit | None:
    """The one edit that turns `old` into `new`, however often it is made."""
    edits = set(word_edits(old, new) or ())
    return edits.pop() if len(edits) == 1 else None


def fixes_typos(old: str, new: str) -> bool:
    """Whether every edit turns a word that the dictionary lacks into a close one that it has."""
    edits = word_edits(old, new)
    return bool(edits) and all(
        _is_correction(*(word.strip(".:!?'") for word in edit)) for edit in edits or ()
    )


def _is_correction(old: str, new: str) -> bool:
    plain = all(
        word.isalpha() and word.isascii() and word[1:].islower() and len(word) > 3 for word in (old, new)
    )
    if (
        not plain
        or old[0].lower() != new[0].lower()
        or OSA.distance(old.lower(), new.lower()) > _MAX_TYPO_DISTANCE
    ):
        return False
    import lemminflect  # Slow to load, and seldom needed.

    return bool(lemminflect.getAllLemmas(new.lower())) and not lemminflect.getAllLemmas(old.lower())


def _run(words: list[re.Match[str]], span: range) -> str:
    return (
        " ".join(words[span[0]].string[words[span[0]].start() : words[span[-1]].end()].split())
        if span
        else ""
    )
