"""Takes a subject line apart: what it says, and what its repository's conventions put around that."""

import re
from dataclasses import dataclass

CONVENTIONAL_TYPES = frozenset(
    {"build", "chore", "ci", "docs", "feat", "fix", "perf", "refactor", "revert", "style", "test"}
)
_TYPE_SPELLINGS = {name: name for name in CONVENTIONAL_TYPES} | {
    "bugfix": "fix",
    "doc": "docs",
    "feature": "feat",
    "tests": "test",
}
# Nothing past this is a subject any more, and the bound keeps every pattern below quick.
MAX_SUBJECT_CHARACTERS = 500

# Standards, algorithms and platforms that are written like ticket keys.
_NOT_PROJECTS = (
    "AES|ARM|BSD|CRC|CVE|CWE|ECMA|ES|FIPS|GCC|GH|GHSA|GPL|HTTP|IEEE|ISO|JEP|JSR|LATIN|LGPL|MD|PEP|PKCS|RC|RFC"
    "|RSA|RUSTSEC|SHA|SHA[123]|SSL|TLS|UCS|UTF|WIN|X86"
)
# JAVA-4321 is a ticket, and JAVA-17 is not.
_PLATFORM = r"(?:JAVA|JDK|JRE|OPENJDK)-\d\d?(?!\d)"
_KEY = (
    rf"(?<![A-Za-z0-9])(?!(?:{_NOT_PROJECTS})-|{_PLATFORM})"
    r"[A-Z][A-Z0-9]{1,19}-\d{1,7}(?![A-Za-z0-9]|\.\d)"
)
# Within a sentence, a short number is more likely a version: GPT-4, ICU-72.
_LONG_KEY = rf"(?=\w{{2,20}}-\d{{3}}){_KEY}(?!-)"
_NUMBER = r"(?:\b[\w.-]{1,40}/[\w.-]{1,60}|(?<![\w&]))\#\s?\d+\b|\b(?i:gh)-\d+\b"
_URL = r"https?://[^\s)\]>]++"
_REFERENCE = rf"(?>{_KEY}|{_NUMBER}|{_URL}|\b(?i:issue|bug|pr|ticket|bz)[ -]?\#?\d+\b)"
_REFERENCES = rf"{_REFERENCE}(?:(?:[,/&\ ]{{1,3}}|\ and\ ){_REFERENCE}){{0,20}}"
_CLOSING = r"(?i:(?:fix(?:e[sd])?|close[sd]?|resolve[sd]?|refs?|see|re|relate[sd](?:\ to)?|part\ of):?\ ?)"
_EMOJI = "[\u2190-\u2bff\U0001f000-\U0001faff][\ufe0f\u200d\u2190-\u2bff\U0001f000-\U0001faff]*"
_SEPARATOR = "[:|,.\u2013\u2014-]"
_NAME = r"[\w./*@$+{}`-]{1,60}(?: \d\.[\d.]{1,5})?"

_TICKET = re.compile(_KEY)
_PREFIXES = {
    "gitmoji": re.compile(rf"(?P<name>:[a-z0-9_+-]{{2,40}}:|{_EMOJI}) ?(?:\([\w/-]{{1,40}}\):? )?"),
    "reference": re.compile(
        rf"[\[(]{_CLOSING}?{_REFERENCES}[\])] ?(?:{_SEPARATOR} ?)?"
        rf"|{_CLOSING}{_REFERENCES}(?: ?{_SEPARATOR} | (?=[A-Z]))"
        rf"|{_REFERENCES}(?: ?{_SEPARATOR} ?| |$)"
    ),
    "tag": re.compile(r"\[(?P<name>[^\[\]]{1,60})\] ?[:-]? ?"),
    "type": re.compile(
        rf"(?P<name>{'|'.join(_TYPE_SPELLINGS)}) ?"
        r"(?:\((?P<scope>[^()]{0,80})\))?(?P<breaking>!)? ?:(?!:) ?",
        re.IGNORECASE,
    ),
    "component": re.compile(
        rf"(?P<name>BREAKING CHANGE|{_NAME}(?:, ?{_NAME}){{0,8}})(?:\([^()]{{1,60}}\))?!?: "
    ),
}
_ASIDES = re.compile(
    rf"""\ ?[\[(]{_CLOSING}?{_REFERENCES}[\])]
       | \ ?\[(?i:skip[ -]ci|ci[ -]skip|no\ ci)\]
       | (?:(?:[,.;:]|\ -+)\ {_CLOSING}?|\ {_CLOSING}){_REFERENCES}[.\ ]{{0,3}}$
       | \ (?:(?:for|in|from|per)\ )?(?=(?i:issue\ )?(?:{_NUMBER}|{_URL}|{_LONG_KEY})){_REFERENCES}""",
    re.VERBOSE,
)

_GIT_SUBJECT = re.compile(
    r"""(fixup|squash|amend)!\ | (Revert|Reapply)\ ["'] | Squashed\ (commit\ of\ the\ following|'[^']+'\ )
      | Merge\ ( (remote(-tracking)?\ )?branch(es)?\ ['"] | (tags?|commits?)\ ['"] | pull\ request\ \#\d
               | [0-9a-f]{7,64}\ into\ | (https?|git|ssh):// | \S+@\S+: | commit\ from\ fork$ )""",
    re.VERBOSE,
)
_TRAILER = re.compile(
    r"""[A-Za-z][A-Za-z0-9-]{0,60}:\ +\S | BREAKING\ CHANGE:\ | \(cherry\ picked\ from\ commit\ [0-9a-f]+\)$
      | (?i:fix(e[sd])?|close[sd]?|resolve[sd]?|refs?)\ ([\w.-]{1,40}/[\w.-]{1,60})?\#\d""",
    re.VERBOSE,
)
_SIGNATURE = re.compile(r"[A-Za-z-]{1,40}-by: |Change-Id: |\(cherry picked from ", re.IGNORECASE)


@dataclass(frozen=True)
class ParsedSubject:
    bare: str
    conventional_type: str | None = None  # One of CONVENTIONAL_TYPES, however it was spelt.
    scope: str | None = None
    breaking: bool = False
    component: str | None = None  # From `component:` or `[component]`.
    bracketed: bool = False  # Whether the component was written `[component]`.
    ticket: str | None = None
    gitmoji: str | None = None
    full_stop: bool = False


def parse_subject(subject: str) -> ParsedSubject:
    line = " ".join(subject.strip().partition("\n")[0][:MAX_SUBJECT_CHARACTERS].split())
    prefixes, rest = _split_prefixes(line)
    rest = _ASIDES.sub("", rest).strip()
    full_stop = rest.endswith((".", "。")) and not rest.endswith("..")
    bare = rest[:-1].rstrip() if full_stop else rest
    typed, emoji = prefixes.get("type"), prefixes.get("gitmoji")
    component = prefixes.get("component") or prefixes.get("tag")
    return ParsedSubject(
        bare=bare,
        conventional_type=_TYPE_SPELLINGS.get(typed["name"].casefold()) if typed else None,
        scope=(typed["scope"] or "").strip() or None if typed else None,
        breaking=bool(typed and typed["breaking"]),
        component=component["name"] if component else None,
        bracketed=component is not None and "component" not in prefixes,
        ticket=next((key for key in ticket_keys(line) if key not in bare), None),
        gitmoji=emoji["name"] if emoji else None,
        full_stop=full_stop,
    )


def _split_prefixes(line: str) -> tuple[dict[str, re.Match[str]], str]:
    """The first prefix of each kind, and what follows the last of them."""
    found: dict[str, re.Match[str]] = {}
    position = 0
    while True:
        for kind, pattern in _PREFIXES.items():
            if match := pattern.match(line, position):
                found.setdefault(kind, match)
                position = match.end()
                break
        else:
            return found, line[position:]


def ticket_keys(text: str) -> list[str]:
    """Keys such as ABC-123, each once, in order. Names such as UTF-8 and SHA-256 are not keys."""
    return list(dict.fromkeys(_TICKET.findall(text)))


def is_git_message(message: str) -> bool:
    """Whether git or GitHub wrote it: a merge, a revert, or a commit that waits to be squashed."""
    text = message.lstrip()
    return bool(_GIT_SUBJECT.match(text[:MAX_SUBJECT_CHARACTERS].partition("\n")[0].rstrip()))


def trailers(message: str) -> list[str]:
    """The closing `Token: value` and `Fixes #1` lines, in order, each with its continuation lines."""
    paragraphs = message.replace("\r\n", "\n").strip().split("\n\n")[1:]
    found: list[list[str]] = []
    for paragraph in reversed(paragraphs):
        entries = re.split(r"\n(?![ \t])", paragraph.strip("\n")) if paragraph.strip() else []
        matching = [entry.rstrip() for entry in entries if _TRAILER.match(entry)]
        whole = len(matching) == len(entries)
        # As in git, a signature makes a block of trailers out of a paragraph that also holds prose.
        if whole or any(map(_SIGNATURE.match, matching)):
            found.append(matching)
        if not whole:
            break
    return [entry for block in reversed(found) for entry in block]
