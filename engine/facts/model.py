"""A fact: one thing that a change did."""

import textwrap
from dataclasses import dataclass

SUBJECT_LENGTH = BODY_WIDTH = 72
_LINTED_WIDTH = 100

# These say where something changed, but not what.
UNSPECIFIC = frozenset({"file_changed", "body_changed", "statement_changed"})
COMMENT_KINDS = frozenset({"comment_added", "comment_changed", "comment_removed", "typo_fixed"})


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
    # Facts of one series are told together, by a phrase for a list of their items or one for their number.
    series: tuple[str, str] | None = None
    item: str = ""
    origin: str = ""  # The file that something moved from.
    size: int = 1  # Lines of the change that it accounts for.

    def subject(self, limit: int = SUBJECT_LENGTH) -> str:
        """The fullest phrase that fits, or the shortest if none does."""
        place = self.action.removeprefix(self.brief).split() if self.brief else []
        member = self.symbol.rpartition(".")[2]
        qualified = len(place) == 2 and member and place[1].endswith((f".{member}", f"::{member}"))
        phrases = [self.action, *([f"{self.brief} {place[0]} {member}"] if qualified else [])]
        return next((phrase for phrase in phrases if len(phrase) <= limit), self.brief or self.action)

    def body_line(self) -> str:
        """Wrapped. A name is split only if no shorter phrase avoids a line that linters refuse."""
        text = (
            self.action
            if max(map(len, self.action.split())) <= BODY_WIDTH - 2
            else self.subject(BODY_WIDTH - 2)
        )
        split = max(map(len, text.split())) > _LINTED_WIDTH - 2
        return textwrap.fill(
            text,
            BODY_WIDTH,
            initial_indent="- ",
            subsequent_indent="  ",
            break_long_words=split,
            break_on_hyphens=False,
        )
