"""Turns a webhook into stored work. Events come late and out of order, so a job asks GitHub what is true."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from gidgethub.sansio import Event
from sqlalchemy.orm import Session

from bot.payloads import InstallationEvent, PullRequestEvent, PushedWork, PushEvent, RepositoryName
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


def read_event(event: Event) -> Intake | None:
    """None for an event that needs nothing. Raises ValidationError for one that lacks what we read."""
    reader = READERS.get(event.event)
    return reader(event.data) if reader else None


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


def _pull_request_changed(data: Any) -> Intake | None:
    event = PullRequestEvent.model_validate(data)
    if event.action not in _PULL_ACTIONS and not (
        event.action == "edited" and _PULL_EDITS & set(event.changes)
    ):
        return None
    work = Work(JobKind.PULL, event.repository.id, str(event.number), {"number": event.number})
    return Intake(work, event.installation.id, event.repository)


def _pushed(data: Any) -> Intake | None:
    event = PushEvent.model_validate(data)
    commits = tuple(commit.id for commit in event.commits if commit.distinct)
    if not commits or not event.ref.startswith(_BRANCHES) or event.ref.startswith(_MERGE_QUEUE):
        return None
    branch = event.ref.removeprefix(_BRANCHES)
    to_default = branch == event.repository.default_branch
    pushed = PushedWork(branch=branch, head=event.after, commits=commits, to_default_branch=to_default)
    work = Work(JobKind.PUSH, event.repository.id, event.after, pushed.model_dump(mode="json"))
    return Intake(work, event.installation.id, event.repository)


def _installation_changed(data: Any) -> Intake:
    event = InstallationEvent.model_validate(data)
    work = Work(JobKind.INSTALLATION, event.installation.id)
    return Intake(work, event.installation.id, suspends=event.action in ("suspend", "deleted"))


READERS: dict[str, Callable[[Any], Intake | None]] = {
    "pull_request": _pull_request_changed,
    "push": _pushed,
    "installation": _installation_changed,
    "installation_repositories": _installation_changed,
}
