"""The message filters of the C4MG paper's appendix."""

import re

from engine.history.subject import is_git_message, parse_subject
from engine.history.verbs import imperative

MIN_WORDS, MAX_WORDS = 3, 16

_UNCONVENTIONAL = re.compile(
    r"""(merge|revert|roll\ ?back|backport|cherry.?pick)\b | .*\b(initial|first)\ (commit|import|version)
      | prepare\ (for\ )?(the\ )?(next|release) | (release|tag)\ v?\d
      | .*\b(review(ers?)?|pr|cr)\ (comments?|feedback|suggestions?) | apply\ suggestions?""",
    re.VERBOSE | re.IGNORECASE,
)
_NOISE = re.compile(
    r"""[\s,;(-]*\b(reviewed|reported|suggested|contributed|submitted|patch(\ provided)?|signed-off)
        [\ -]by\b.*
      | [\s,;(-]*\b(thanks|thank\ you|thx|kudos)\b.* | \b(oops|whoops|my\ bad)\b[,!.]?
      | \b(?=[a-f]*\d)[0-9a-f]{7,40}\b | \br\d{5,}\b | https?://\S+ | \#\d+""",
    re.VERBOSE | re.IGNORECASE,
)
_SENTENCE_END = re.compile(r"(?<!\be\.g)(?<!\bi\.e)(?<!\bvs)[.!?]\s")
# A verb followed by one of these has no direct object.
_NOT_OBJECTS = frozenset(["about", "as", "at", "by", "for", "from", "in", "into", "of", "on", "with"])


def clean_subject(message: str) -> str | None:
    """The first meaningful sentence as a plain imperative subject, or None if the commit is filtered out."""
    if is_git_message(message):
        return None
    lines = message.strip().split("\n")[:3]
    # A first line that is only a ticket or a link is followed by the real one.
    bare = next((text for line in lines if len((text := parse_subject(line).bare).split()) > 1), "")
    if not bare.isascii() or _UNCONVENTIONAL.match(bare):
        return None
    sentence = _SENTENCE_END.split(_NOISE.sub("", bare))[0].replace("`", "")
    subject = imperative(" ".join(sentence.split()).strip(" .,;:-"))
    words = subject.split() if subject else []
    if not MIN_WORDS <= len(words) <= MAX_WORDS or words[1].lower() in _NOT_OBJECTS:
        return None
    return subject
