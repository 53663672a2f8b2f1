"""Decides which labels to add and remove. A person's choice always wins."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from bot.payloads import IssueEvent


class LabelStyle(NamedTuple):
    colour: str
    description: str


STYLES = {
    "corrective": LabelStyle("d73a4a", "Fixes a fault"),
    "adaptive": LabelStyle("1d76db", "Adds a feature, or meets a new requirement or environment"),
    "perfective": LabelStyle("0e8a16", "Improves structure, speed, tests or documentation"),
}


class LabelPlan(NamedTuple):
    add: list[str]
    remove: list[str]


def plan_labels(
    wanted: Sequence[str],
    present: Sequence[str],
    events: Iterable[IssueEvent],
    login: str,
    names: Iterable[str] = (),
    *,
    told: bool = False,
) -> LabelPlan:
    """`names` are the repository's own for the types. `told` says that a person has just asked for `wanted`.

    Anyone but `login` counts as a person, and so does the unknown author of a label with no event.
    """
    ours, refused = _history(events, login)
    type_names = {name.casefold() for name in (*names, *STYLES)}
    types = {name.casefold() for name in present} & type_names
    chosen_by_a_person = types - ours
    missing = [name for name in wanted if name.casefold() not in types]
    allowed = [] if chosen_by_a_person else [name for name in missing if name.casefold() not in refused]
    wrong = (types & ours) - {name.casefold() for name in wanted}
    return LabelPlan(
        missing if told else allowed, sorted(name for name in present if name.casefold() in wrong)
    )


def _history(events: Iterable[IssueEvent], login: str) -> tuple[set[str], set[str]]:
    """The labels that we added last, and those that a person ever removed."""
    ours: set[str] = set()
    refused: set[str] = set()
    for event in sorted(events, key=lambda event: event.id):
        if event.label is None or event.event not in ("labeled", "unlabeled"):
            continue
        name = event.label.name.casefold()
        by_us = event.actor is not None and event.actor.login == login
        ours.discard(name)
        if by_us and event.event == "labeled":
            ours.add(name)
        elif not by_us and event.event == "unlabeled":
            refused.add(name)
    return ours, refused
