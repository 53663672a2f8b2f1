"""The engine's front door: commits and pull requests in, reports out."""

import hashlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from copy import copy
from functools import cache
from pathlib import Path
from typing import Self

from engine.change.git import Repository
from engine.change.model import Change, Commit
from engine.change.read import read_between, read_commit
from engine.change.secrets import mask_secrets
from engine.classify.weak import is_weak
from engine.classify.whole import classify_change
from engine.compose import Composer
from engine.facts.model import SUBJECT_LENGTH
from engine.generate.choose import Choice, choose
from engine.history.conventions import learn_conventions
from engine.history.log import HistoryReader
from engine.history.subject import is_git_message, ticket_keys
from engine.models import Models
from engine.preferences import Preferences
from engine.report import Classification, CommitReport, PullReport, Suggestion
from engine.understanding import Understanding

MAX_COMMITS = 250

_MIN_ROOM = 20


class Analyst:
    """`generator` is "auto", "facts", or "c4mg" for that model's best candidate, unchecked."""

    def __init__(
        self, classifier_base: str | None = None, generator: str = "auto", models: Models | None = None
    ) -> None:
        self._models = models or Models(classifier_base)
        self._generator = generator
        self._preferences = Preferences()

    def preferring(self, preferences: Preferences) -> Self:
        """An analyst for one repository. It shares the loaded models."""
        other = copy(self)
        other._preferences = preferences
        return other

    def fingerprint(self, branch: str = "") -> str:
        """Everything besides the commit that its report depends on."""
        parts = (
            _engine_digest(),
            self._generator,
            self._models.classifier_base,
            self._preferences,
            ticket_keys(branch),
        )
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
            understanding = self.understand(change)
            subject, message = (commit.subject, commit.message) if commit else ("", "")
            classification = self.classify(understanding, message)
            if (
                is_git_message(message)
                or (commit and len(commit.parents) > 1)
                or not understanding.change.files
            ):
                suggestion = Suggestion(subject, message.partition("\n")[2].strip(), 1.0, "author")
            else:
                composer = self._composer(
                    understanding, history, classification, [subject, *ticket_keys(branch)], [message]
                )
                suggestion = self._suggest(composer)
            weak = suggestion.generator != "author" and is_weak(message)
            yield CommitReport(
                commit.sha if commit else None,
                subject,
                weak,
                suggestion,
                classification,
                understanding.unread,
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
        reports |= {report.sha or "": report for report in self.commits(repository, missing, branch=branch)}
        understanding = self.understand(read_between(repository, repository.merge_base(base, head), head))
        title = mask_secrets(title)
        stated = _own_words(title, own)
        classification = self.classify(understanding, stated or title)
        if is_git_message(stated) or not understanding.change.files:
            squash = Suggestion(stated or title, "", 1.0, "author")
        else:
            hints, messages = [title, *ticket_keys(branch)], [commit.message for commit in own]
            composer = self._composer(
                understanding, HistoryReader(repository), classification, hints, messages
            )
            squash = composer.compose(Choice(stated, 1.0, "author")) if stated else self._suggest(composer)
        commits = tuple(reports[commit.sha] for commit in own[-MAX_COMMITS:])
        return PullReport(
            head, commits, len(own) - len(commits), squash, classification, understanding.unread
        )

    def understand(self, change: Change) -> Understanding:
        return Understanding(self._preferences.without_ignored(change))

    def classify(self, understanding: Understanding, message: str) -> Classification:
        return classify_change(self._models, understanding, message, self._preferences.label_threshold)

    def choose(self, understanding: Understanding, limit: int = SUBJECT_LENGTH) -> Choice:
        """The plain subject. It depends on the change alone, which must not be empty."""
        if self._generator == "c4mg" and (candidates := self._models.propose(understanding.graphs)):
            return Choice(*candidates[0], "c4mg")
        asked = self._generator == "auto"
        return choose(
            understanding, lambda: self._models.propose(understanding.graphs) if asked else [], limit
        )

    def _composer(
        self,
        understanding: Understanding,
        history: HistoryReader,
        classification: Classification,
        hints: Sequence[str],
        messages: Sequence[str],
    ) -> Composer:
        conventions = self._preferences.overrule(learn_conventions(history.at(understanding.change.base)))
        return Composer(understanding, conventions, classification.conventional_type, hints, messages)

    def _suggest(self, composer: Composer) -> Suggestion:
        # A trial dressing shows how much room the prefix and the ticket take.
        trial = Choice("Add it", 0, "facts")
        room = composer.conventions.max_length - len(composer.subject(trial)) + len(trial.subject)
        return composer.compose(self.choose(composer.understanding, max(room, _MIN_ROOM)))


def _own_words(title: str, commits: Sequence[Commit]) -> str:
    """People's words beat ours: the title, or else the subject of the one commit that is not a touch-up."""
    if not is_weak(title):
        return title
    first, *rest = [commit.subject for commit in commits] or [""]
    return (
        first
        if not is_weak(first) and all(subject.startswith(("fixup!", "squash!")) for subject in rest)
        else ""
    )


@cache
def _engine_digest() -> bytes:
    """Changes with the engine's code or weights, so that an upgrade never serves an older result."""
    digest = hashlib.sha256()
    for path in sorted(Path(__file__).parent.rglob("*")):
        if path.suffix in (".py", ".json", ".safetensors"):
            digest.update(path.read_bytes())
    return digest.digest()
