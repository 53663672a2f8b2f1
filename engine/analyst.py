"""The engine's front door: commits and pull requests in, reports out."""

import hashlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path

from engine.change.git import Repository
from engine.change.model import Change, Commit
from engine.change.read import read_between, read_commit
from engine.change.secrets import mask_secrets
from engine.classify.decide import decide
from engine.classify.weak import is_weak
from engine.facts.model import SUBJECT_LENGTH
from engine.generate.choose import Choice, choose
from engine.generate.summary import body, summarise
from engine.history.conventions import Conventions, Form, learn_conventions
from engine.history.log import HistoryReader
from engine.history.restyle import restyle
from engine.history.subject import is_git_message, parse_subject, ticket_keys, trailers
from engine.history.verbs import imperative
from engine.models import Models
from engine.report import Classification, CommitReport, PullReport, Suggestion
from engine.understanding import Understanding

MAX_COMMITS = 250

_PREFIX_ROOM = 8


class Analyst:
    """`generator` is "auto", "facts", or "c4mg" for that model's best candidate, unchecked."""

    def __init__(
        self, classifier_base: str | None = None, generator: str = "auto", models: Models | None = None
    ) -> None:
        self._models = models or Models(classifier_base)
        self._generator = generator

    def fingerprint(self, branch: str = "") -> str:
        """Everything besides the commit that its report depends on."""
        parts = _engine_digest(), self._generator, self._models.classifier_base, ticket_keys(branch)
        return hashlib.sha256(repr(parts).encode()).hexdigest()[:32]

    def commits(
        self, repository: Repository, commits: Sequence[Commit], *, branch: str = ""
    ) -> list[CommitReport]:
        changes = ((commit, read_commit(repository, commit)) for commit in commits)
        return list(self.changes(repository, changes, branch=branch))

    def changes(
        self, repository: Repository, changes: Iterable[tuple[Commit | None, Change]], *, branch: str = ""
    ) -> Iterator[CommitReport]:
        """The staged change comes without a commit."""
        history = HistoryReader(repository)
        for commit, change in changes:
            understanding, message = Understanding(change), commit.message if commit else ""
            classification = self.classify(understanding, message)
            if commit and (is_git_message(message) or len(commit.parents) > 1 or not change.files):
                suggestion = Suggestion(commit.subject, message.partition("\n")[2].strip(), 1.0, "author")
            else:
                conventions = learn_conventions(history.at(change.base))
                choice = self.choose(understanding, _room(conventions))
                hints = [commit.subject if commit else "", *ticket_keys(branch)]
                suggestion = _dress(choice, understanding, conventions, classification, hints, [message])
            yield CommitReport(
                sha=commit and commit.sha,
                current_subject=commit.subject if commit else "",
                weak=suggestion.generator != "author" and is_weak(message),
                suggestion=suggestion,
                classification=classification,
                unread=understanding.unread,
            )

    def pull(
        self,
        repository: Repository,
        base: str,
        head: str,
        *,
        title: str = "",
        branch: str = "",
        known: Mapping[str, CommitReport] | None = None,
    ) -> PullReport:
        """Covers the commits that `head` has and `base` lacks. Reports in `known` are reused."""
        base, head = repository.commit(base).sha, repository.commit(head).sha
        own = repository.log([f"{base}..{head}"], "--no-merges", "--topo-order", "--reverse")
        reports = dict(known or {})
        missing = [commit for commit in own[-MAX_COMMITS:] if commit.sha not in reports]
        reports |= {
            commit.sha: report
            for commit, report in zip(missing, self.commits(repository, missing, branch=branch), strict=True)
        }
        understanding = Understanding(read_between(repository, repository.merge_base(base, head), head))
        title = mask_secrets(title)
        # People's own words beat ours: the title, or the message of an only commit.
        offered = [title, own[0].subject] if len(own) == 1 else [title]
        stated = next((text for text in offered if not is_weak(text)), "")
        classification = self.classify(understanding, stated)
        conventions = learn_conventions(HistoryReader(repository).at(understanding.change.base))
        if is_git_message(stated) or not understanding.change.files:
            squash = Suggestion(stated or title, "", 1.0, "author")
        else:
            choice = _authors(stated) if stated else self.choose(understanding, _room(conventions))
            hints, messages = [title, *ticket_keys(branch)], [commit.message for commit in own]
            squash = _dress(choice, understanding, conventions, classification, hints, messages)
        commits = tuple(reports[commit.sha] for commit in own[-MAX_COMMITS:])
        return PullReport(
            head, commits, len(own) - len(commits), squash, classification, understanding.unread
        )

    def classify(self, understanding: Understanding, message: str) -> Classification:
        if is_weak(message) and understanding.facts:
            message = summarise(understanding.facts, SUBJECT_LENGTH).subject
        return decide(self._models.message_types([message])[0], message, understanding.roles)

    def choose(self, understanding: Understanding, limit: int = SUBJECT_LENGTH) -> Choice:
        """The plain subject. It depends on the change alone, which must not be empty."""
        if self._generator == "c4mg" and (candidates := self._models.propose(understanding.graphs)):
            return Choice(*candidates[0], "c4mg")
        asked = self._generator == "auto"
        return choose(
            understanding, lambda: self._models.propose(understanding.graphs) if asked else [], limit
        )


def _room(conventions: Conventions) -> int:
    return max(conventions.max_length, SUBJECT_LENGTH) - (
        0 if conventions.form is Form.PLAIN else _PREFIX_ROOM
    )


def _authors(subject: str) -> Choice:
    return Choice(subject, 1.0, "author")


def _dress(
    choice: Choice,
    understanding: Understanding,
    conventions: Conventions,
    classification: Classification,
    hints: Sequence[str],
    messages: Sequence[str],
) -> Suggestion:
    """Restyles the subject, and adds a body of facts and the trailers of `messages`."""
    paths = list(dict.fromkeys([*(fact.path for fact in understanding.facts[:1]), *understanding.role_of]))
    subject = choice.subject
    # A title with a prefix or a reference of its own is kept to the letter.
    if choice.generator != "author" or parse_subject(subject).bare == subject.rstrip("."):
        plain = (imperative(subject) or subject) if choice.generator == "author" else subject
        subject = restyle(
            plain, conventions, conventional_type=classification.conventional_type, paths=paths, hints=hints
        )
    closing = "\n".join(dict.fromkeys(trailer for message in messages for trailer in trailers(message)))
    text = "\n\n".join(filter(None, (body(understanding.facts, choice.told), closing)))
    return Suggestion(subject, text, round(choice.confidence, 2), choice.generator)


@cache
def _engine_digest() -> bytes:
    """Changes with the engine's code or weights, so that an upgrade never serves an older result."""
    digest = hashlib.sha256()
    for path in sorted(Path(__file__).parent.rglob("*")):
        if path.suffix in (".py", ".json", ".safetensors"):
            digest.update(path.read_bytes())
    return digest.digest()
