"""What the engine concludes, as plain values. Importing this loads no model."""

from dataclasses import dataclass

MAINTENANCE_TYPES = ("corrective", "adaptive", "perfective")


@dataclass(frozen=True)
class Suggestion:
    subject: str
    body: str
    confidence: float
    generator: str  # "c4mg", "facts", or "author" for a message that is left as it is.

    @property
    def message(self) -> str:
        return f"{self.subject}\n\n{self.body}".strip()


@dataclass(frozen=True)
class Classification:
    types: dict[str, float]  # A probability for each of MAINTENANCE_TYPES.
    labels: tuple[str, ...]  # The types that are sure enough to apply, likeliest first; may be empty.
    conventional_type: str


@dataclass(frozen=True)
class CommitReport:
    sha: str | None  # None for the staged change.
    current_subject: str
    weak: bool  # Whether the commit's own message needs replacing.
    suggestion: Suggestion
    classification: Classification
    unread: tuple[str, ...] = ()  # Each is a path and a reason, such as "logo.png (binary)".


@dataclass(frozen=True)
class PullReport:
    head: str
    commits: tuple[CommitReport, ...]  # Oldest first, without merges.
    omitted_commits: int  # Older commits past the limit. The squash message still covers them.
    squash: Suggestion
    classification: Classification
    unread: tuple[str, ...] = ()
