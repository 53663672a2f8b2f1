"""Phrases a change's facts as a subject and as a body."""

from collections.abc import Sequence
from dataclasses import dataclass

from engine.facts.model import COMMENT_KINDS, UNSPECIFIC, Fact
from engine.facts.quoting import file_label

_MAX_BODY_LINES = 8
_WORTHY_SHARE = 0.25  # Of the first fact's weight; less is not worth a line.
_PEER_SHARE = 0.5
_MIN_SHARE = 0.1
_COMMENTS_SHARE = 0.6
_OVERRUN = 20  # A long name is better a little over the limit than left out.


@dataclass(frozen=True)
class Summary:
    subject: str
    share: float  # How much of the change's importance the subject accounts for, from 0 to 1.
    told: tuple[Fact, ...]


def summarise(facts: Sequence[Fact], limit: int) -> Summary:
    """`facts` is ranked, and not empty."""
    first = facts[0]
    peers = [
        fact for fact in facts if fact.series == first.series and fact.weight >= _PEER_SHARE * first.weight
    ]
    subject = _series(peers, first.series, limit) if first.series else None
    told = tuple(peers) if subject else (first,)
    # Squared, so that the many small facts that follow from a large one do not outweigh it.
    share = sum(fact.weight**2 for fact in told) / sum(fact.weight**2 for fact in facts)
    subject = subject or first.subject(limit)
    if share < _COMMENTS_SHARE and all(fact.kind in COMMENT_KINDS for fact in _worthy(facts)):
        return _comments(_worthy(facts), limit)
    if share < _MIN_SHARE or len(subject) > limit + _OVERRUN:
        return Summary(f"Update {_files(facts, limit - len('Update '))}", 0, ())
    return Summary(subject, share, told)


def body(facts: Sequence[Fact], told: Sequence[Fact]) -> str:
    """Empty unless the subject leaves at least two things unsaid."""
    worthy = [fact for fact in _worthy(facts) if fact.kind not in UNSPECIFIC]
    if len([fact for fact in worthy if fact not in told]) < 2:
        return ""
    lines = [fact.body_line() for fact in worthy[:_MAX_BODY_LINES]]
    if (rest := len(worthy) - _MAX_BODY_LINES) > 0:
        lines.append(f"- Make {rest} more change{'s' * (rest > 1)}")
    return "\n".join(lines)


def _worthy(facts: Sequence[Fact]) -> list[Fact]:
    return [fact for fact in facts if fact.weight >= _WORTHY_SHARE * facts[0].weight]


def _comments(facts: Sequence[Fact], limit: int) -> Summary:
    opening = "Fix typos in " if all(fact.kind == "typo_fixed" for fact in facts) else "Update comments in "
    return Summary(opening + _files(facts, limit - len(opening)), _COMMENTS_SHARE, tuple(facts))


def _series(facts: Sequence[Fact], series: tuple[str, str], limit: int) -> str | None:
    listing, counting = series
    items = list(dict.fromkeys(fact.item for fact in facts))
    phrases = listing.replace("{}", _listed(items), 1), counting.replace("{}", str(len(items)), 1)
    # Of two things, naming one says more than counting both.
    return next((phrase for phrase in phrases[: len(items) - 1] if len(phrase) <= limit), None)


def _files(facts: Sequence[Fact], limit: int) -> str:
    """Only where the change is, for when no fact stands out."""
    names = [" ".join(file_label(path).split()) for path in dict.fromkeys(fact.path for fact in facts)]
    if len(names) == 1 or (len(names) < 4 and len(set(names)) == len(names) and len(_listed(names)) <= limit):
        return _listed(names)
    return f"{names[0]} and {len(names) - 1} other file{'s' * (len(names) > 2)}"


def _listed(items: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(items[:-1]), items[-1])))
