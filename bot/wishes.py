"""What people's commands have asked of one pull request, and how that is remembered."""

import re
from base64 import b64decode, b64encode
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Literal

from bot.payloads import Payload
from engine.classify.decide import LABEL_OF
from engine.report import MAINTENANCE_TYPES, Classification, CommitReport, PullReport, Suggestion

WHOLE = ""  # Stands for the pull request, where a commit's key could stand.

_HIDDEN = re.compile(r"<!-- logwright-answer ([\w+/=]+) -->")


class Order(Payload, frozen=True):
    """A command that has a lasting effect. `commit` is a key, which outlives a rebase."""

    verb: Literal["suggest", "ignore", "type", "message"]
    commit: str = WHOLE
    types: tuple[Literal["corrective", "adaptive", "perfective"], ...] = ()
    message: str = ""


class Record(Payload, frozen=True):
    """A comment whose commands have been dealt with."""

    comment: str
    written_at: str
    author: str
    orders: tuple[Order, ...] = ()


@dataclass(frozen=True)
class Wishes:
    asked: bool = False
    ignored: bool = False
    types: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    messages: Mapping[str, str] = field(default_factory=dict)

    def after(self, orders: Iterable[Order]) -> "Wishes":
        wishes = self
        for order in orders:
            if order.verb == "type":
                wishes = replace(wishes, types={**wishes.types, order.commit: order.types})
            elif order.verb == "message":
                wishes = replace(wishes, messages={**wishes.messages, order.commit: order.message})
            else:
                wishes = replace(wishes, asked=order.verb == "suggest", ignored=order.verb == "ignore")
        return wishes

    def correct(self, report: PullReport, keys: Mapping[str, str]) -> PullReport:
        """What is said of an only commit is said of its pull request."""
        own = [keys.get(commit.sha or "", commit.sha or "") for commit in report.commits]
        commits = tuple(map(self._correct_commit, report.commits, own))
        only = own[0] if len(own) == 1 else WHOLE
        squash, classification = report.squash, report.classification
        if (types := self.types.get(WHOLE, self.types.get(only))) is not None:
            squash, classification = _retyped(squash, classification, types)
        if only in self.messages:
            squash = _written(self.messages[only])
        return replace(report, commits=commits, squash=squash, classification=classification)

    def _correct_commit(self, commit: CommitReport, key: str) -> CommitReport:
        if key in self.types:
            suggestion, classification = _retyped(commit.suggestion, commit.classification, self.types[key])
            commit = replace(commit, suggestion=suggestion, classification=classification)
        if key in self.messages:
            commit = replace(commit, suggestion=_written(self.messages[key]), weak=True)
        return commit


def wishes_of(records: Iterable[Record]) -> Wishes:
    in_order = sorted(records, key=lambda record: (record.written_at, record.comment))
    return Wishes().after(order for record in in_order for order in record.orders)


def hide(record: Record) -> str:
    """A line for our own answer, so that the answer and the note of it are one write."""
    encoded = b64encode(record.model_dump_json(exclude_defaults=True).encode()).decode()
    return f"<!-- logwright-answer {encoded} -->"


def hidden_records(body: str) -> list[Record]:
    """Only the closing lines count: above them, a code block can hold anyone's text."""
    records: list[Record] = []
    for line in reversed(body.strip().split("\n")):
        if not (match := _HIDDEN.fullmatch(line.strip())):
            break
        with suppress(ValueError):  # Someone with write access edited it.
            records.insert(0, Record.model_validate_json(b64decode(match[1])))
    return records


def _written(message: str) -> Suggestion:
    subject, _, body = message.partition("\n")
    return Suggestion(subject, body.strip(), 1.0, "author")


def _retyped(
    suggestion: Suggestion, old: Classification, types: tuple[str, ...]
) -> tuple[Suggestion, Classification]:
    """Our subject's prefix must not contradict the person."""
    name = old.conventional_type
    if types and LABEL_OF.get(name, "perfective") not in types:
        name = next(name for name, label in LABEL_OF.items() if label == types[0])
    subject = re.sub(rf"^{old.conventional_type}(?=[(!:])", name, suggestion.subject)
    probabilities = {kind: float(kind in types) for kind in MAINTENANCE_TYPES}
    return replace(suggestion, subject=subject), Classification(probabilities, types, name)
