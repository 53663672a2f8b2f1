"""What a subject's own words say about the kind of change, as a Conventional Commits type."""

import re

from engine.change.roles import Role

_DOCS = r"(java|js|rust|go)?docs?|docstrings?|documentation|readme|typos?|spelling"
# Each is a type, the role that a changed file must have for it, and its words. The first match wins.
_Kinds = tuple[tuple[str, Role | None, str], ...]
_PERFECTIVE: _Kinds = (
    ("docs", None, rf"{_DOCS}|document(ed)?|comments?|clarif\w+"),
    ("perf", None, r"perf|performance|faster|speed(s|ed)? ?up|optimi[sz]\w+|allocations?"),
    ("style", None, r"formatting|reformat\w*|whitespace|indentation|(code|coding) style|lint|checkstyle"),
    ("test", Role.TEST, r"tests?|coverage"),
    ("ci", Role.CI, r"ci"),
    ("build", Role.BUILD, r"bump|upgrade|dependenc(y|ies)"),
    ("refactor", None, r"refactor\w*|simplif\w+|clean\w*|tidy|unused|dead|redundant|unnecessary|obsolete"),
    ("refactor", None, r"^(renam|mov|remov|delet|extract|inlin|split|merg|reorgani[sz]|restructur)\w*"),
    ("refactor", None, r"^(dedup|consolidat|unif|moderni[sz]|rework|rewr[io]t|reus|polish)\w*"),
)
_FIX_OR_ADD = r"^(fix|add|correct|updat)\w* ((an?|some|more|missing|minor|unit|integration|regression) ){0,2}"
_SIDE_WORK: _Kinds = (
    ("docs", None, rf"{_FIX_OR_ADD}({_DOCS})"),
    ("test", Role.TEST, rf"{_FIX_OR_ADD}tests?"),
    ("build", Role.BUILD, r"^bump\w*"),
)


def perfective_kind(subject: str, roles: frozenset[Role]) -> str | None:
    """None when no word bears it out: the classifier also calls perfective whatever it cannot place."""
    return _first_match(_PERFECTIVE, subject, roles)


def side_work(subject: str, roles: frozenset[Role]) -> str | None:
    """The classifier's data counts "fix typo" as a fix and "add tests" as a feature. Users do not."""
    return _first_match(_SIDE_WORK, subject, roles)


def _first_match(kinds: _Kinds, subject: str, roles: frozenset[Role]) -> str | None:
    for name, role, words in kinds:
        if (role is None or not roles or role in roles) and re.search(rf"\b({words})\b", subject.lower()):
            return name
    return None
