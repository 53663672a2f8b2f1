"""Answers a comment's commands: what to reply, and what to remember. Writes nothing."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from bot.commands import MAX_COMMANDS, Command
from bot.conversation import Request
from bot.errors import CommandError
from bot.markdown import code_span, table
from bot.wishes import WHOLE, Order, Record, Wishes
from engine.change.secrets import mask_secrets
from engine.classify.decide import LABEL_OF
from engine.classify.weak import is_weak
from engine.report import MAINTENANCE_TYPES, PullReport

MAX_MESSAGE_CHARACTERS = 2_000
NEEDS_ANALYSIS = frozenset({"suggest", "title", "type", "message", "explain"})

_SHA = re.compile(r"[0-9a-f]{4,40}")
_TITLE_LIMIT = 256  # GitHub's.
_ECHO_LIMIT = 120
_USAGE = {
    "suggest": "Show the suggestions, even if nothing is weak",
    "title": "Set the title to the squash subject",
    "type [SHA] TYPES": "Correct the types: `corrective`, `adaptive`, `perfective` or `none`",
    "message SHA TEXT": "Replace a commit's suggestion with your own",
    "explain SHA": "Show a commit's facts and control flow",
    "ignore": "Leave this pull request alone, until `/logwright suggest`",
    "help": "Show this list",
}
_HELP = table(["Command", "Does"], [[f"`/logwright {usage}`", text] for usage, text in _USAGE.items()])


@dataclass(frozen=True)
class Background:
    """`report` is None when no command needs it, or the pull request could not be analysed."""

    title: str
    report: PullReport | None
    keys: Mapping[str, str]  # By commit id.
    label_names: Mapping[str, str]
    explain: Callable[[str], str]
    wishes: Wishes = field(default_factory=Wishes)


@dataclass(frozen=True)
class Outcome:
    text: str
    order: Order | None = None
    title: str | None = None


@dataclass(frozen=True)
class Answer:
    request: Request
    text: str
    record: Record


def answer_all(requests: list[Request], background: Background) -> tuple[list[Answer], Background]:
    """Each command sees the effects of those before it. Also returns where they all lead."""
    answers = []
    for request in requests:
        outcomes = []
        for command in request.commands[:MAX_COMMANDS]:
            outcomes.append(outcome := _outcome(command, request, background))
            wishes = background.wishes.after(filter(None, [outcome.order]))
            background = replace(background, wishes=wishes, title=outcome.title or background.title)
        if len(request.commands) > MAX_COMMANDS:
            outcomes.append(Outcome(f"Only the first {MAX_COMMANDS} commands of a comment are read."))
        text = "\n\n".join(outcome.text for outcome in outcomes)
        answers.append(Answer(request, text, request.record(each.order for each in outcomes if each.order)))
    return answers, background


def _outcome(command: Command, request: Request, background: Background) -> Outcome:
    if command.verb not in _HANDLERS:
        return Outcome(f"{_echo(command.verb)} is not a command.\n\n{_HELP}")
    try:
        return _HANDLERS[command.verb](command, request.about, background)
    except CommandError as error:
        return Outcome(str(error))


def _help(*_unused: object) -> Outcome:
    return Outcome(f"{_HELP}\n\nThe author and people with write access are obeyed. Nothing is ever pushed.")


def _ignore(*_unused: object) -> Outcome:
    text = "Logwright will leave this pull request alone. `/logwright suggest` brings it back."
    return Outcome(text, Order(verb="ignore"))


def _suggest(_command: Command, _about: str, background: Background) -> Outcome:
    _report(background)
    return Outcome(
        "The suggestions are up to date in Logwright's comment on this pull request.", Order(verb="suggest")
    )


def _title(_command: Command, _about: str, background: Background) -> Outcome:
    squash = _report(background).squash
    if squash.subject == background.title:
        return Outcome("The title is already the squash subject.")
    if squash.confidence <= 0:
        raise CommandError("The title stays: Logwright has nothing better for this change.")
    title = squash.subject[:_TITLE_LIMIT]
    return Outcome(f"Changed the title from {_echo(background.title)} to {_echo(title)}.", title=title)


def _type(command: Command, about: str, background: Background) -> Outcome:
    meanings = _meanings(background.label_names)
    text, first = command.argument.lower(), _first_word(command.argument)
    sha = None
    if _SHA.fullmatch(first) and first not in meanings:
        sha, text = _commit(first, background), _after_first_word(text)
    elif about != WHOLE:
        sha = _commit_of_thread(about, background)
    words = _type_words(text, meanings)
    if unknown := [word for word in words if word not in meanings] or ([] if words else [""]):
        problem = f"{_echo(unknown[0])} is not a type" if words else "Name a type"
        raise CommandError(f"{problem}: use `corrective`, `adaptive`, `perfective` or `none`.")
    types: tuple[Any, ...] = tuple(dict.fromkeys(filter(None, (meanings[word] for word in words))))
    said = " and ".join(f"**{kind}**" for kind in types) or "of no type"
    order = Order(verb="type", commit=background.keys[sha] if sha else WHOLE, types=types)
    return Outcome(f"Noted: {sha[:7] if sha else 'this pull request'} is {said}.", order)


def _message(command: Command, _about: str, background: Background) -> Outcome:
    first, subject = _first_word(command.argument), " ".join(_after_first_word(command.argument).split())
    if len(subject) > 1 and subject[0] == subject[-1] in "`\"'" and subject.count(subject[0]) == 2:
        subject = subject[1:-1].strip()
    message = _unfenced(f"{subject}\n\n{command.below}".strip())
    if not _SHA.fullmatch(first) or not message:
        raise CommandError("Name a commit and its message: `/logwright message SHA TEXT`.")
    if len(message) > MAX_MESSAGE_CHARACTERS:
        raise CommandError(f"A message can have at most {MAX_MESSAGE_CHARACTERS:,} characters.")
    sha, message = _commit(first, background), mask_secrets(message)
    subject = message.partition("\n")[0]
    if is_weak(message):
        raise CommandError(f"{_echo(subject)} says too little to be suggested. Say what the commit changes.")
    text = f"Noted: the suggestion for {sha[:7]} is now {_echo(subject)}. The commit itself is unchanged."
    return Outcome(text, Order(verb="message", commit=background.keys[sha], message=message))


def _explain(command: Command, about: str, background: Background) -> Outcome:
    commits = _report(background).commits
    if first := _first_word(command.argument):
        return Outcome(background.explain(_commit(first, background)))
    if about != WHOLE:
        return Outcome(background.explain(_commit_of_thread(about, background)))
    if len(commits) > 1:
        raise CommandError("Name a commit: `/logwright explain SHA`.")
    return Outcome(background.explain(commits[0].sha or ""))


def _report(background: Background) -> PullReport:
    if background.report is None:
        raise CommandError("Logwright could not analyse this pull request.")
    if not background.report.commits:
        raise CommandError("This pull request has no commits of its own.")
    return background.wishes.correct(background.report, background.keys)


def _commit(prefix: str, background: Background) -> str:
    found = [c.sha for c in _report(background).commits if c.sha and c.sha.startswith(prefix)]
    if len(found) != 1:
        problem = "fits several commits" if found else "is not one of the analysed commits"
        raise CommandError(f"{_echo(prefix)} {problem} of this pull request.")
    return found[0]


def _commit_of_thread(key: str, background: Background) -> str:
    for sha, other in background.keys.items():
        if other == key:
            return sha
    raise CommandError("The commit of this thread is no longer in the pull request.")


def _meanings(label_names: Mapping[str, str]) -> dict[str, str | None]:
    ours = {name.lower(): kind for kind, name in label_names.items()}
    return {"none": None, **LABEL_OF, **ours, **{kind: kind for kind in MAINTENANCE_TYPES}}


def _type_words(text: str, meanings: Mapping[str, object]) -> list[str]:
    """A label's name can hold spaces."""
    parts = [" ".join(part.split()).strip("`.") for part in text.split(",")]
    words = [word for part in parts for word in ([part] if part in meanings else part.split())]
    return [word.strip("`") for word in words if word not in ("and", "+")]


def _unfenced(text: str) -> str:
    lines = text.split("\n")
    return "\n".join(lines[1:-1]).strip() if lines[0].startswith("```") and lines[-1] == "```" else text


def _first_word(text: str) -> str:
    return "".join(text.split(maxsplit=1)[:1]).strip("`:").lower()


def _after_first_word(text: str) -> str:
    return "".join(text.split(maxsplit=1)[1:])


def _echo(text: str) -> str:
    return code_span(mask_secrets(text), _ECHO_LIMIT)


_HANDLERS: dict[str, Callable[[Command, str, Background], Outcome]] = {
    "suggest": _suggest,
    "title": _title,
    "type": _type,
    "message": _message,
    "explain": _explain,
    "ignore": _ignore,
    "help": _help,
}
