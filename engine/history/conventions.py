"""How a repository's people write subjects, learnt from their recent commits."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import TypeVar

from engine.history.log import History, PastCommit
from engine.history.subject import ParsedSubject
from engine.history.verbs import Tense, tense_of

_RECENT = 200
_HALF_LIFE = 30  # In commits.
_MIN_COMMITS = 3
# People leave the key out when there is no ticket, so a minority is enough to show where one goes.
_TICKET_SHARE = 0.25
_LENGTH_LIMITS = (50, 72, 100)
_MIN_COMMITS_FOR_LENGTH = 20

# Conventional types that also serve as the names of components.
_ALSO_COMPONENTS = frozenset({"build", "ci", "docs", "perf", "test"})
_PULL_NUMBER = re.compile(r" \(#\d+\)$")

_Value = TypeVar("_Value", bound=Hashable)


class Form(StrEnum):
    PLAIN = "plain"
    CONVENTIONAL = "type(scope):"
    COMPONENT = "component:"
    BRACKETED = "[component]"


class Gitmoji(StrEnum):
    CHARACTER = "character"
    SHORTCODE = "shortcode"


@dataclass(frozen=True)
class Conventions:
    """The defaults are git's own advice, for a repository with too little history."""

    form: Form = Form.PLAIN
    capitalised: bool = True
    tense: Tense = Tense.IMPERATIVE
    full_stop: bool = False
    gitmoji: Gitmoji | None = None
    ticket_layout: str | None = None  # Such as "[{key}] {subject}".
    ticket_projects: frozenset[str] = frozenset()
    max_length: int = 72
    # The commits in this form, newest first, from which scopes and components are chosen.
    examples: tuple[PastCommit, ...] = field(default=(), repr=False)


def learn_conventions(history: History) -> Conventions:
    # A single word is a release number or "wip", and shows no style.
    recent = [commit for commit in history.commits[:_RECENT] if " " in commit.subject]
    if len(recent) < _MIN_COMMITS:
        return Conventions()
    form = _form([commit.parsed for commit in recent])
    typical = [commit.parsed for commit in recent if form in forms_of(commit.parsed)]
    tickets = [commit.parsed.ticket for commit in recent]
    return Conventions(
        form=form,
        capitalised=_usual((s.bare[0].isupper() for s in typical if _shows_case(s.bare)), default=True),
        tense=_usual(filter(None, (tense_of(s.bare) for s in typical)), default=Tense.IMPERATIVE),
        full_stop=_usual((s.full_stop for s in typical), default=False),
        gitmoji=_usual((_gitmoji(commit.parsed) for commit in recent), default=None),
        ticket_layout=_ticket_layout(recent),
        ticket_projects=frozenset(ticket.partition("-")[0] for ticket in tickets if ticket),
        max_length=_max_length(recent),
        examples=()
        if form is Form.PLAIN
        else tuple(commit for commit in history.commits if commit.paths and form in forms_of(commit.parsed)),
    )


def forms_of(subject: ParsedSubject) -> tuple[Form, ...]:
    """Usually one, but "docs: fix a link" is at home in two."""
    if subject.conventional_type in _ALSO_COMPONENTS and not subject.scope:
        return Form.CONVENTIONAL, Form.COMPONENT
    if subject.conventional_type:
        return (Form.CONVENTIONAL,)
    if subject.component:
        return (Form.BRACKETED if subject.bracketed else Form.COMPONENT,)
    return (Form.PLAIN,)


def _shares(values: Iterable[_Value]) -> dict[_Value, float]:
    """Each value's share, with the first values counting most."""
    weights: dict[_Value, float] = defaultdict(float)
    for age, value in enumerate(values):
        weights[value] += 0.5 ** (age / _HALF_LIFE)
    total = sum(weights.values())
    return {value: weight / total for value, weight in weights.items()}


def _usual(values: Iterable[_Value], *, default: _Value) -> _Value:
    return next((value for value, share in _shares(values).items() if share > 0.5), default)


def _form(subjects: Sequence[ParsedSubject]) -> Form:
    shares = _shares(map(forms_of, subjects))
    if shares.get((Form.PLAIN,), 0.0) >= 0.5:
        return Form.PLAIN
    return max(Form, key=lambda form: sum(share for forms, share in shares.items() if form in forms))


def _shows_case(bare: str) -> bool:
    """A name such as HashMap or README is spelt the same way in any style."""
    word = bare.partition(" ")[0]
    return word.isalpha() and word[1:].islower()


def _gitmoji(subject: ParsedSubject) -> Gitmoji | None:
    if subject.gitmoji is None:
        return None
    return Gitmoji.SHORTCODE if subject.gitmoji.startswith(":") else Gitmoji.CHARACTER


def _ticket_layout(commits: Sequence[PastCommit]) -> str | None:
    shares = _shares(map(ticket_layout_of, commits))
    if shares.pop(None, 0.0) > 1 - _TICKET_SHARE:
        return None
    return max(shares, key=shares.__getitem__)


def ticket_layout_of(commit: PastCommit) -> str | None:
    key, subject = commit.parsed.ticket, _PULL_NUMBER.sub("", commit.subject)
    if key is None:
        return None
    if key == commit.parsed.scope:
        return "({key})"
    before, _, after = subject.partition(key)
    if after.strip(").] "):
        closing = {"[": "]", "(": ")"}.get(before[-1:], "")
        separator = re.match(r" ?[:|.-] | ", after.removeprefix(closing))
        return (
            f"{before[-1:] if closing else ''}{{key}}{closing}{separator[0] if separator else ' '}{{subject}}"
        )
    return "{subject} [{key}]" if before.endswith("[") else "{subject} ({key})"


def _max_length(commits: Sequence[PastCommit]) -> int:
    if len(commits) < _MIN_COMMITS_FOR_LENGTH:
        return Conventions.max_length
    # GitHub adds the pull request's number after the author has kept to the limit.
    lengths = sorted(len(_PULL_NUMBER.sub("", commit.subject)) for commit in commits)
    usual = lengths[len(lengths) * 9 // 10]
    return next((limit for limit in _LENGTH_LIMITS if usual <= limit), _LENGTH_LIMITS[-1])
