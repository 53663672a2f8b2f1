"""What of a file's text may be quoted in a fact."""

from engine.change.secrets import PLACEHOLDER


def quotable(text: str, limit: int = 40) -> bool:
    """Short, on one line, and not a masked secret."""
    return (
        0 < len(text) <= limit and text.isprintable() and not text.isspace() and not PLACEHOLDER.search(text)
    )
