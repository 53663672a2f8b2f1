"""What may go from a suggestion into a repository's history."""

from engine.change.secrets import PLACEHOLDER
from logwright.terminal import printable

SCISSORS = "------------------------ >8 ------------------------"  # Git ignores a message from here down.


def committable(text: str) -> str:
    """The text, or nothing if it holds a stand-in for a secret, an undecodable byte or a control code."""
    return "" if PLACEHOLDER.search(text) or "\ufffd" in printable(text) else text
