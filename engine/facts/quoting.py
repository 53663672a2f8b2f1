"""What of a file's text may be quoted in a fact, and how a file is named there."""

from pathlib import PurePosixPath

from engine.change.secrets import PLACEHOLDER

# These say nothing without their folder.
_COMMON_STEMS = frozenset({"index", "mod", "lib", "__init__", "package-info"})


def quotable(*texts: str, limit: int = 40) -> bool:
    """Each is short, on one line, and not a masked secret."""
    return all(
        0 < len(text) <= limit and text.isprintable() and not text.isspace() and not PLACEHOLDER.search(text)
        for text in texts
    )


def is_balanced(text: str) -> bool:
    """Whether a fragment closes the brackets and quotes that it opens."""
    depth = 0
    for character in text:
        depth += (character in "([{") - (character in ")]}")
        if depth < 0:
            return False
    return depth == 0 and text.count('"') % 2 == 0


def file_label(path: str) -> str:
    pure = PurePosixPath(path)
    bare = pure.stem in _COMMON_STEMS or (pure.name.islower() and "." not in pure.name)
    return "/".join(pure.parts[-2:]) if bare else pure.name
