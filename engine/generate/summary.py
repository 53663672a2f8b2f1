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
    subject, told = _series(facts, limit) or (first.subject(limit), (first,))
    # Squared, so that the many small facts that follow from a large one do not outweigh it.
    share = sum(fact.weight**2 for fact in told) / sum(fact.weight**2 for fact in facts)
    if share < _COMMENTS_SHARE and all(fact.kind in COMMENT_KINDS for fact in _worthy(facts)):
        return _comments(_worthy(facts), limit)
    if share < _MIN_SHARE or len(subject) > limit + _OVERRUN:
        return Summary(f"Update {_files(facts, limit - len('Update '))}", 0, ())
    return Summary(subject, share, told)


def body(facts: Sequence[Fact], told: Sequence[Fact]) -> str:
    """Empty unless the subject leaves at least two things unsaid."""
    worthy = [fact for fact in _worthy(facts) if fact.kind not in UNSPECIFIC]
    said = set(told)
    untold = [fact for fact in worthy if fact not in said]
    if len(untold) < 2:
        return ""
    # A subject that tells several facts may only have counted them.
    listed = worthy if len(told) > 1 else untold
    lines = [fact.body_line() for fact in listed[:_MAX_BODY_LINES]]
    if (rest := len(listed) - _MAX_BODY_LINES) > 0:
        lines.append(f"- ... and {rest} more")
    return "\n".join(lines)


def _worthy(facts: Sequence[Fact]) -> list[Fact]:
    return [fact for fact in facts if fact.weight >= _WORTHY_SHARE * facts[0].weight]


def _comments(facts: Sequence[Fact], limit: int) -> Summary:
    opening = "Fix typos in " if all(fact.kind == "typo_fixed" for fact in facts) else "Update comments in "
    return Summary(opening + _files(facts, limit - len(opening)), _COMMENTS_SHARE, tuple(facts))


def _series(facts: Sequence[Fact], limit: int) -> tuple[str, tuple[Fact, ...]] | None:
    """The first fact together with its like: the main ones by name, or else all of them by number."""
    first = facts[0]
    alike = tuple(fact for fact in facts if fact.series == first.series)
    peers = tuple(fact for fact in alike if fact.weight >= _PEER_SHARE * first.weight)
    items = list(dict.fromkeys(fact.item for fact in peers))
    if first.series is None or len(items) < 2:
        return None
    listing, counting = first.series
    if len(listed := listing.replace("{}", _listed(items), 1)) <= limit:
        return listed, peers
    counted = counting.replace("{}", str(len({fact.item for fact in alike})), 1)
    # Of two things, naming one says more than counting both.
    return (counted, alike) if len(items) > 2 and len(counted) <= limit else None


def _files(facts: Sequence[Fact], limit: int) -> str:
    """Only where the change is, for when no fact stands out."""
    names = [" ".join(file_label(path).split()) for path in dict.fromkeys(fact.path for fact in facts)]
    if len(names) == 1 or (len(names) < 4 and len(set(names)) == len(names) and len(_listed(names)) <= limit):
        return _listed(names)
    return f"{names[0]} and {len(names) - 1} other file{'s' * (len(names) > 2)}"


def _listed(items: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(items[:-1]), items[-1])))
