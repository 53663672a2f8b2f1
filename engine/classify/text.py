"""Puts a commit message into the one form that the classifier sees, in training and in use."""

import re

# Sarwar's messages are lower-cased, lack commas, end here, and have an indent for each line break.
_MAX_CHARACTERS = 384
_LINE_BREAK = re.compile(r"[\r\n]| {5,}")
_TRAILER = re.compile(r"([a-z-]{1,30}-(by|id|on|url)|cc|link|differential revision|reviewers?):")
_NOISE = re.compile(r"https?://\S+|<[^\s<>@]+@[^\s<>]+>|\(#\d+\)|\b[0-9a-f]{12,}\b|[,\ufeff\ud800-\udfff]")


def normalise(message: str, *, subject_only: bool = False) -> str:
    lines = _LINE_BREAK.split(message.strip()[:_MAX_CHARACTERS].lower())
    cleaned = (" ".join(_NOISE.sub(" ", line).split()) for line in lines)
    subject, *rest = [line for line in cleaned if line] or [""]
    body = [] if subject_only else [line for line in rest if not _TRAILER.match(line)]
    return " ".join([f"{subject.rstrip('.')}.", *body])
