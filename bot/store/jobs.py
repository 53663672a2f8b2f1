"""The life of a job: requested, claimed under a lease, then finished, retried or failed."""

from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any
from uuid import uuid4

from sqlalchemy import and_, delete, func, or_, select
from sqlalchemy.orm import Session

from bot.errors import LeaseLostError
from bot.store.database import insert
from bot.store.models import Delivery, Installation, Job, JobKind, JobState, Repo, now

LEASE = timedelta(seconds=60)
MAX_ATTEMPTS = 8

_FIRST_RETRY, _LONGEST_RETRY = timedelta(seconds=5), timedelta(hours=1)
_DELIVERY_MEMORY = timedelta(days=8)  # GitHub can redeliver for at most seven.
_PRIORITIES = {
    JobKind.INSTALLATION: 10,
    **dict.fromkeys((JobKind.COMMAND, JobKind.MERGE_QUEUE, JobKind.RERUN), 15),  # They run no model.
    JobKind.PULL: 20,
    JobKind.PUSH: 30,
}


@dataclass(frozen=True)
class Work:
    """`owner` is the installation's id for its own job, and otherwise the repository's."""

    kind: JobKind
    owner: int
    subject: str = ""
    arguments: dict[str, Any] = field(default_factory=dict)


def request(session: Session, work: Work, delivery: str | None = None) -> None:
    """Queues the work. If it is running, it will run again afterwards, never twice at once."""
    owner = "installation_id" if work.kind is JobKind.INSTALLATION else "repository_id"
    news = {"arguments": work.arguments, "delivery": delivery}
    row = insert(session, Job).values(
        key=f"{work.kind}:{work.owner}:{work.subject}".removesuffix(":"),
        kind=work.kind,
        priority=_PRIORITIES[work.kind],
        **{owner: work.owner},
        **news,
    )
    job = session.scalars(row.on_conflict_do_update(index_elements=[Job.key], set_=news).returning(Job)).one()
    if job.state == JobState.RUNNING:
        job.run_again = True
    else:
        _start_afresh(job)


def claim(session: Session) -> Job | None:
    """Leases the most urgent job that may run now."""
    not_limited = or_(Installation.rate_limited_until.is_(None), Installation.rate_limited_until <= now())
    # An installation's own job is how we learn that a suspension is over.
    allowed = or_(~Installation.suspended, Job.kind == JobKind.INSTALLATION)
    job = session.scalar(
        select(Job)
        .outerjoin(Repo, Job.repository_id == Repo.id)
        .join(Installation, Installation.id == func.coalesce(Repo.installation_id, Job.installation_id))
        .where(Job.state == JobState.QUEUED, Job.due_at <= now(), not_limited, allowed)
        .order_by(Job.priority, Job.due_at, Job.id)
        .limit(1)
        .with_for_update(of=Job, skip_locked=True)
    )
    if job:
        job.state, job.lease, job.lease_expires_at = JobState.RUNNING, uuid4().hex, now() + LEASE
        job.attempts += 1
    return job


def renew(session: Session, claimed: Job) -> None:
    _held(session, claimed).lease_expires_at = now() + LEASE


def finish(session: Session, claimed: Job) -> None:
    job = _held(session, claimed)
    if job.run_again:
        _start_afresh(job)
    else:
        session.delete(job)


def fail(session: Session, claimed: Job, reason: str) -> None:
    _retry_or_give_up(_held(session, claimed), reason)


def wait_for_rate_limit(session: Session, claimed: Job, seconds: float) -> None:
    """Holds back the whole installation, whose limit it is. Waiting spends no attempt."""
    job = _held(session, claimed)
    job.attempts -= 1
    _release(job, JobState.QUEUED)
    owner = job.installation_id or session.get_one(Repo, job.repository_id).installation_id
    session.get_one(Installation, owner).rate_limited_until = now() + timedelta(seconds=seconds)


def sweep(session: Session) -> None:
    """Takes back the jobs of workers that died."""
    expired = and_(Job.state == JobState.RUNNING, Job.lease_expires_at < now())
    for job in session.scalars(select(Job).where(expired).with_for_update(skip_locked=True)):
        _retry_or_give_up(job, "the worker stopped without finishing")
    session.execute(delete(Delivery).where(Delivery.received_at < now() - _DELIVERY_MEMORY))


def is_new_delivery(session: Session, guid: str) -> bool:
    row = insert(session, Delivery).values(guid=guid).on_conflict_do_nothing()
    return session.scalar(row.returning(Delivery.guid)) is not None


def counts(session: Session) -> dict[tuple[str, str], int]:
    rows = session.execute(select(Job.kind, Job.state, func.count()).group_by(Job.kind, Job.state))
    return {(kind, state): count for kind, state, count in rows}


def _held(session: Session, claimed: Job) -> Job:
    job = session.scalar(
        select(Job).where(Job.id == claimed.id, Job.lease == claimed.lease).with_for_update()
    )
    if job is None:
        raise LeaseLostError("the job was removed, or passed to another worker")
    return job


def _retry_or_give_up(job: Job, reason: str) -> None:
    if job.run_again:
        _start_afresh(job)
        return
    _release(job, JobState.QUEUED if job.attempts < MAX_ATTEMPTS else JobState.FAILED)
    job.due_at, job.error = now() + min(_FIRST_RETRY * 3 ** (job.attempts - 1), _LONGEST_RETRY), reason


def _start_afresh(job: Job) -> None:
    _release(job, JobState.QUEUED)
    job.attempts, job.due_at, job.error = 0, now(), None


def _release(job: Job, state: JobState) -> None:
    job.state, job.lease, job.lease_expires_at, job.run_again = state, None, None, False
