"""Dresses a plain subject in a repository's conventions."""

from collections.abc import Sequence

from engine.history.conventions import Conventions, Form, Gitmoji
from engine.history.scope import choose_component, choose_scope
from engine.history.subject import CONVENTIONAL_TYPES, parse_subject, ticket_keys
from engine.history.verbs import inflect

# commitlint's conventional configuration allows no longer header.
MAX_CONVENTIONAL_LENGTH = 100

# The meanings are those of gitmoji.dev.
_GITMOJI = {
    "build": ("📦", ":package:"),
    "chore": ("🔧", ":wrench:"),
    "ci": ("👷", ":construction_worker:"),
    "docs": ("📝", ":memo:"),
    "feat": ("✨", ":sparkles:"),
    "fix": ("🐛", ":bug:"),
    "perf": ("⚡", ":zap:"),
    "refactor": ("♻️", ":recycle:"),
    "revert": ("⏪", ":rewind:"),
    "style": ("🎨", ":art:"),
    "test": ("✅", ":white_check_mark:"),
}


def restyle(
    plain_subject: str,
    conventions: Conventions,
    *,
    conventional_type: str,
    paths: Sequence[str],
    hints: Sequence[str] = (),
) -> str:
    """`plain_subject` is imperative and capitalised, and `paths` are in order of importance.

    A ticket key comes only from `hints`: the branch name, the pull request's title, the author's message.
    """
    text = inflect(" ".join(plain_subject.split()).rstrip(". "), conventions.tense)
    if not text:
        return ""
    kind = conventional_type if conventional_type in CONVENTIONAL_TYPES else "chore"
    key = _ticket(conventions, hints)
    key = None if key in ticket_keys(text) else key
    emoji = _GITMOJI[kind][conventions.gitmoji is Gitmoji.SHORTCODE] + " " if conventions.gitmoji else ""
    if conventions.form is Form.CONVENTIONAL:
        return _conventional(emoji + _never_capitalised(text), conventions, kind, paths, key)
    text = text if conventions.capitalised else _lower_first(text)
    if conventions.form is not Form.PLAIN and (component := choose_component(conventions.examples, paths)):
        text = f"[{component}] {text}" if conventions.form is Form.BRACKETED else f"{component}: {text}"
    text = emoji + text
    if key and conventions.ticket_layout:
        layout = conventions.ticket_layout if "{subject}" in conventions.ticket_layout else "{key}: {subject}"
        text = layout.format(key=key, subject=text)
    return text + "." * conventions.full_stop


def _conventional(
    text: str, conventions: Conventions, kind: str, paths: Sequence[str], key: str | None
) -> str:
    """commitlint wants the type first and no capital after it, so a key is the scope or goes last."""
    layout = conventions.ticket_layout or ""
    if key and "{subject}" not in layout:
        return _fit(f"{kind}({key}): ", text, "")
    ending = (f" [{key}]" if "[" in layout else f" ({key})") if key else ""
    scope = choose_scope(conventions.examples, paths, kind)
    fits = scope and _length(f"{kind}({scope}): {text}{ending}") <= MAX_CONVENTIONAL_LENGTH
    return _fit(f"{kind}({scope}): " if fits else f"{kind}: ", text, ending)


def _fit(prefix: str, text: str, ending: str) -> str:
    if _length(prefix + text + ending) <= MAX_CONVENTIONAL_LENGTH:
        return prefix + text + ending
    kept = text[:MAX_CONVENTIONAL_LENGTH]
    while _length(f"{prefix}{kept}…{ending}") > MAX_CONVENTIONAL_LENGTH:
        kept = kept.rpartition(" ")[0] or kept[:-1]
    return f"{prefix}{kept.rstrip('.,;:')}…{ending}"


def _length(text: str) -> int:
    """As commitlint counts it, in UTF-16 units."""
    return len(text.encode("utf-16-le")) // 2


def _lower_first(text: str) -> str:
    word = text.partition(" ")[0]
    return text[0].lower() + text[1:] if word[1:] == word[1:].lower() else text


def _never_capitalised(text: str) -> str:
    """A name such as HashMap keeps its spelling, in the backticks that commitlint accepts."""
    word, space, rest = _lower_first(text).partition(" ")
    return (f"`{word}`" if word[0].isupper() else word) + space + rest


def _ticket(conventions: Conventions, hints: Sequence[str]) -> str | None:
    if conventions.ticket_layout is None:
        return None
    keys = (key for hint in hints for key in ticket_keys(hint))
    known = next((key for key in keys if key.partition("-")[0] in conventions.ticket_projects), None)
    # An unfamiliar project's key has to stand where keys do: in a branch name, or at a subject's edge.
    placed = (parse_subject(h).ticket if " " in h else next(iter(ticket_keys(h)), None) for h in hints)
    return known or next(filter(None, placed), None)
