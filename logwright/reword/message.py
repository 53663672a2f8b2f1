"""Puts a suggestion and the author's own words together."""

import re

from engine.history.subject import parse_subject, ticket_keys, trailers
from engine.report import Suggestion
from logwright.reword.objects import RawCommit
from logwright.wording import committable

# What a weak subject may still carry: an issue, an address, or a tag such as [skip ci].
_REFERENCE = re.compile(r"(?:#|\bgh-|\b(?:issue|bug|pr|ticket) ?)\d+|https?://\S+|\[[^\[\]]{1,60}\]", re.I)
_BLANK_LINES = re.compile(rb"(?:[ \t\r]*+\n)*+")


def propose(commit: RawCommit, suggestion: Suggestion) -> bytes | None:
    """A new subject above the author's own bytes, or None if the suggestion cannot be stored.

    The suggested body is used only where the author wrote none.
    """
    first, _, rest = commit.message.lstrip().partition(b"\n")
    blank = _BLANK_LINES.match(rest)
    rest = rest[blank.end() if blank else 0 :] if rest.strip() else b""
    old = commit.text(first).strip()
    subject = _keep_breaking_mark(old, committable(suggestion.subject))
    if not (encoded := _encoded(subject, commit)):
        return None
    body = b"" if _has_prose(commit.text(rest)) else _encoded(committable(suggestion.body), commit)
    kept = first.strip() if _says_more(old, subject) else b""
    message = b"\n\n".join(filter(None, (encoded, body, kept, rest)))
    return message if rest else message + b"\n"


def _encoded(text: str, commit: RawCommit) -> bytes:
    try:
        return text.encode(commit.encoding)
    except UnicodeEncodeError:
        return b""


def _has_prose(body: str) -> bool:
    return body.split() != "\n".join(trailers(f"Subject\n\n{body}")).split()


def _keep_breaking_mark(old: str, new: str) -> str:
    parsed = parse_subject(new)
    lost = parse_subject(old).breaking and parsed.conventional_type and not parsed.breaking
    return new.replace(": ", "!: ", 1) if lost else new


def _says_more(old: str, new: str) -> bool:
    """Whether the old subject must stay in the body, as "fixes #12" must to close its issue."""
    breaking = parse_subject(old).breaking and not parse_subject(new).breaking
    return breaking or bool(_references(old) - _references(new))


def _references(subject: str) -> set[str]:
    return {*_REFERENCE.findall(subject), *ticket_keys(subject)}
