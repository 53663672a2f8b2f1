"""A fact: one thing that a change did."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Fact:
    """`action` is an imperative phrase with a capital and no full stop: "Add null check for name".

    `brief` is a shorter, equally true phrase for when the action does not fit a subject line.
    `line` counts from 1 in the new version, or in the old one for something removed.
    """

    kind: str
    action: str
    path: str
    line: int = 1
    symbol: str = ""  # The enclosing definition, dotted: "Parser.read".
    weight: float = 1.0  # Importance within its file, from 0 to 10.
    brief: str = ""
    places: int = 1
