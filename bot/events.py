"""Turns a webhook into stored work. Events come late and out of order, so a job asks GitHub what is true."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from gidgethub.sansio import Event
from sqlalchemy.orm import Session

from bot.commands import find_commands
from bot.payloads import (
    CommentEvent,
    Head,
    HeadEvent,
    InstallationEvent,
    PullRequestEvent,
    PullWork,
    PushedWork,
    PushEvent,
    RepositoryEvent,
    RepositoryName,
)
from bot.store import installations, jobs
from bot.store.jobs import Work
from bot.store.models import JobKind

_PULL_ACTIONS = ("opened", "reopened", "synchronize", "ready_for_review")
_PULL_EDITS = frozenset({"title", "base"})
_BRANCHES, _MERGE_QUEUE = "refs/heads/", "refs/heads/gh-readonly-queue/"


@dataclass(frozen=True)
class Intake:
    work: Work
    installation_id: int
    repository: RepositoryName | None = None
    suspends: bool = False


@dataclass(frozen=True)
class Task:
    """What a repository's event asks for, wherever it is then done."""

    kind: JobKind
    subject: str
    arguments: dict[str, Any]

    def in_repository(self, repository_id: int) -> Work:
        return Work(self.kind, repository_id, self.subject, self.arguments)


def read_event(event: Event) -> Intake | None:
    """None for an event that needs nothing. Raises ValidationError for one that lacks what we read."""
    if event.event in ("installation", "installation_repositories"):
        return _installation_changed(event.data)
    if (task := read_task(event.event, event.data)) is None:
        return None
    about = RepositoryEvent.model_validate(event.data)
    return Intake(task.in_repository(about.repository.id), about.installation.id, about.repository)


def read_task(name: str, data: Any) -> Task | None:
    return _READERS[name](data) if name in _READERS else None


def pull_task(number: int, *, rerun: bool = False) -> Task:
    return Task(
        JobKind.PULL, str(number), PullWork(number=number, rerun=rerun).model_dump(exclude_defaults=True)
    )


def store_intake(session: Session, intake: Intake, delivery: str) -> bool:
    """False if this delivery was stored before."""
    if not jobs.is_new_delivery(session, delivery):
        return False
    installation = installations.note_installation(session, intake.installation_id)
    installation.suspended |= intake.suspends
    if repository := intake.repository:
        installations.note_repository(session, installation.id, repository.id, repository.full_name)
        if installation.suspended:
            # GitHub sends nothing during a suspension, so we may have missed its end.
            jobs.request(session, Work(JobKind.INSTALLATION, installation.id), delivery)
    jobs.request(session, intake.work, delivery)
    return True


def _pull_request_changed(data: Any) -> Task | None:
    event = PullRequestEvent.model_validate(data)
    matters = event.action in _PULL_ACTIONS or (event.action == "edited" and _PULL_EDITS & set(event.changes))
    return pull_task(event.number) if matters else None


def _commented(data: Any) -> Task | None:
    """The job reads the commands for itself, and checks who gave them."""
    event = CommentEvent.model_validate(data)
    pull = event.issue if event.issue and event.issue.pull_request is not None else event.pull_request
    by_a_person = event.comment.user and not event.comment.user.is_bot
    if pull and by_a_person and event.action in ("created", "edited") and find_commands(event.comment.body):
        return replace(pull_task(pull.number), kind=JobKind.COMMAND)
    return None


def _pushed(data: Any) -> Task | None:
    event = PushEvent.model_validate(data)
    if event.deleted or not event.ref.startswith(_BRANCHES):
        return None
    # The merge_group event would need one more permission to say the same.
    if event.ref.startswith(_MERGE_QUEUE):
        return _head_task(JobKind.MERGE_QUEUE, event.after)
    branch = event.ref.removeprefix(_BRANCHES)
    pushed = PushedWork(
        branch=branch,
        head=event.after,
        commits=tuple(commit.id for commit in event.commits if commit.distinct),
        to_default_branch=branch == event.repository.default_branch,
        sender=event.sender,
    )
    return Task(JobKind.PUSH, event.after, pushed.model_dump(mode="json")) if pushed.commits else None


def _check_requested(data: Any) -> Task | None:
    event = HeadEvent.model_validate(data)
    kind = {"rerequested": JobKind.RERUN, "checks_requested": JobKind.MERGE_QUEUE}.get(event.action)
    return _head_task(kind, event.subject.head_sha) if kind else None


def _head_task(kind: JobKind, sha: str) -> Task:
    return Task(kind, sha, Head(head_sha=sha).model_dump())


def _installation_changed(data: Any) -> Intake:
    event = InstallationEvent.model_validate(data)
    work = Work(JobKind.INSTALLATION, event.installation.id)
    return Intake(work, event.installation.id, suspends=event.action in ("suspend", "deleted"))


_READERS: dict[str, Callable[[Any], Task | None]] = {
    "pull_request": _pull_request_changed,
    "pull_request_target": _pull_request_changed,
    "issue_comment": _commented,
    "pull_request_review_comment": _commented,
    "push": _pushed,
    "check_run": _check_requested,
    "check_suite": _check_requested,
    "merge_group": _check_requested,
}
