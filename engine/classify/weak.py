"""Decides whether a commit message needs replacing. In doubt, it does not."""

import re
from string import digits

from engine.classify.mash import is_mash
from engine.classify.vague import AREAS, CHORES, EMPTY
from engine.history.subject import is_git_message, parse_subject

_WORD = re.compile(r"[^\W_]+")
_ORDINAL = re.compile(r"\d+(st|nd|rd|th)")
_EDIT = r"(update[ds]?|updating|created?|edit(ed|s)?|modif(y|ied)|change[ds]?)( (to|in))?"
_FILE = r"([\w./-]*\.[a-z]\w{0,9}|license|makefile|dockerfile)"
_FILE_ONLY = re.compile(rf"({_EDIT} )?{_FILE}((,| and| &) {_FILE}){{0,2}}")
# Whole subjects that tools write, or that tell only who asked for the change.
_STOCK = re.compile(
    r"""auto-?\ ?(commit|save)\b.{0,30} | (as\ )?per\ [a-z]+
      | (apply|applied|address\w*|incorporate\w*|respond\w*\ to)\ (\S+\ ){0,2}
        (comments?|feedback|review|suggestions?|nits?)(\ (from|by)\ .{1,30})?
      | (\S+\ )?(as\ )?(requested|suggested|discussed)\ (by|with)\ \S+(\ \S+)?
      | (\S+\ ){0,2}(per|from|after)\ \S+\ (comments?|feedback|review|suggestions?)""",
    re.VERBOSE,
)
# Versions, file names, and phrases that say more than their words.
_TELLING = re.compile(
    r"""\d\.\d | \d\d\ to\ \S*\d | \bv\d+\. | ^(initial|first)\ (commit|import|version)$ | \bversion\ bump
      | \bbump\w*\ (\w+\ ){0,2}version | \berror\ (handling|message) | \boff.by.one | \bgo\ (mod|fix)\b
      | \bnews\b | \bcommented.out | ^release\b | \btest\ case\b | \badd\w*\ (a\ )?failing\ test
      | \ \S*\w\.[a-z]""",
    re.VERBOSE,
)
_ENDINGS = (
    ("s", ""),
    ("es", ""),
    ("ies", "y"),
    ("ied", "y"),
    ("d", ""),
    ("ed", ""),
    ("ing", ""),
    ("ing", "e"),
)
# A lone word this long is a compound, or a name from the code.
_TELLING_LENGTH = 14
_TELLING_WORDS = 7


def is_weak(message: str) -> bool:
    """Judges the subject, since that is all that a log shows."""
    if is_git_message(message):
        return False
    subject = parse_subject(message)
    text = subject.bare.lower().replace("\u2019", "'")
    place = _WORD.findall((subject.scope or subject.component or "").lower())
    placed = not all(_is_empty(word) or _listed(word, CHORES) for word in place)
    if _STOCK.fullmatch(text):
        return True
    if _FILE_ONLY.fullmatch(text):
        return not placed and subject.conventional_type in (None, "chore", "fix", "feat")
    if _TELLING.search(text):
        return False
    words = _WORD.findall(text)
    kinds = {word for word in words if _listed(word, AREAS) or _listed(word, CHORES)}
    if all(word in kinds or _is_empty(word) for word in words):
        return not (kinds and placed) and not _narrows_down(words, subject.conventional_type)
    return not placed and not subject.conventional_type and _is_lone_word(words)


def _narrows_down(words: list[str], conventional_type: str | None) -> bool:
    areas = {area for word in [*words, conventional_type or ""] for area in _stems(word) & AREAS}
    return len(areas) > 1 or (bool(areas) and len(words) >= _TELLING_WORDS)


def _is_empty(word: str) -> bool:
    if not word.isascii():
        return False
    letters = word.strip(digits)
    if len(letters) <= 1 or _ORDINAL.fullmatch(word):
        return True
    return _listed(letters, EMPTY) or (letters.isalpha() and is_mash(letters))


def _listed(word: str, vocabulary: frozenset[str]) -> bool:
    return not vocabulary.isdisjoint(_stems(word.strip(digits)))


def _stems(word: str) -> set[str]:
    stems = {word, *(word.removesuffix(end) + stem for end, stem in _ENDINGS if word.endswith(end))}
    # A letter doubles in "formatted", and runs on in "pleeease".
    return stems | {re.sub(r"(.)\1{2,}|(.)\2$", r"\1\2", stem) for stem in stems}


def _is_lone_word(words: list[str]) -> bool:
    """Other scripts can hold a sentence without a space."""
    return len(set(words)) == 1 and words[0].isascii() and len(words[0]) < _TELLING_LENGTH
