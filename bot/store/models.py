"""The tables. Installations and repositories keep GitHub's ids; deleting one deletes all that is under it."""

from datetime import UTC, datetime
from enum import StrEnum
from typing import Any, ClassVar

from sqlalchemy import JSON, BigInteger, DateTime, ForeignKey, Index, Integer, MetaData, Text
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column


def now() -> datetime:
    return datetime.now(UTC)


class JobKind(StrEnum):
    INSTALLATION = "installation"
    PULL = "pull"
    PUSH = "push"
    COMMAND = "command"
    RERUN = "rerun"
    MERGE_QUEUE = "merge_queue"


class JobState(StrEnum):
    """A finished job has no state: its row is deleted."""

    QUEUED = "queued"
    RUNNING = "running"
    FAILED = "failed"


class Base(DeclarativeBase):
    # SQLite can only alter constraints that have names.
    metadata = MetaData(
        naming_convention={
            "pk": "pk_%(table_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "uq": "uq_%(table_name)s_%(column_0_name)s",
            "ix": "ix_%(table_name)s_%(column_0_name)s",
        }
    )
    type_annotation_map: ClassVar = {
        int: BigInteger,
        str: Text,
        datetime: DateTime(timezone=True),
        dict[str, Any]: JSON,
    }


class Installation(Base):
    __tablename__ = "installations"

    id: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    suspended: Mapped[bool] = mapped_column(default=False)
    rate_limited_until: Mapped[datetime | None]


class Repo(Base):
    __tablename__ = "repositories"

    id: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    installation_id: Mapped[int] = mapped_column(ForeignKey(Installation.id, ondelete="CASCADE"), index=True)
    full_name: Mapped[str]  # As last heard. Nothing is keyed by it.


class Delivery(Base):
    """A webhook that has been turned into a job, kept so that a repeat is recognised."""

    __tablename__ = "deliveries"

    guid: Mapped[str] = mapped_column(primary_key=True)
    received_at: Mapped[datetime] = mapped_column(default=now, index=True)


class Job(Base):
    """One row for each thing to bring up to date, so its lease is also the lock on that thing."""

    __tablename__ = "jobs"
    __table_args__ = (Index("ix_jobs_state", "state", "due_at"),)

    # SQLite numbers rows only for a column declared INTEGER.
    id: Mapped[int] = mapped_column(BigInteger().with_variant(Integer, "sqlite"), primary_key=True)
    key: Mapped[str] = mapped_column(unique=True)
    kind: Mapped[str]
    # Exactly one is set. A repository's job follows it from one installation to another.
    installation_id: Mapped[int | None] = mapped_column(
        ForeignKey(Installation.id, ondelete="CASCADE"), index=True
    )
    repository_id: Mapped[int | None] = mapped_column(ForeignKey(Repo.id, ondelete="CASCADE"), index=True)
    arguments: Mapped[dict[str, Any]]
    priority: Mapped[int]  # Lowest first.
    delivery: Mapped[str | None]  # The latest webhook that asked for it.
    state: Mapped[str] = mapped_column(default=JobState.QUEUED)
    run_again: Mapped[bool] = mapped_column(default=False)
    attempts: Mapped[int] = mapped_column(default=0)
    due_at: Mapped[datetime] = mapped_column(default=now)
    lease: Mapped[str | None]
    lease_expires_at: Mapped[datetime | None]
    error: Mapped[str | None]
    created_at: Mapped[datetime] = mapped_column(default=now)


class StoredReport(Base):
    """A CommitReport. The fingerprint stands for all that it depends on besides the commit."""

    __tablename__ = "commit_reports"

    repository_id: Mapped[int] = mapped_column(ForeignKey(Repo.id, ondelete="CASCADE"), primary_key=True)
    sha: Mapped[str] = mapped_column(primary_key=True)
    fingerprint: Mapped[str] = mapped_column(primary_key=True)
    report: Mapped[dict[str, Any]]
    created_at: Mapped[datetime] = mapped_column(default=now)


class CommentedPull(Base):
    """A pull request that has had our comment. If it has none now, someone deleted it."""

    __tablename__ = "commented_pulls"

    repository_id: Mapped[int] = mapped_column(ForeignKey(Repo.id, ondelete="CASCADE"), primary_key=True)
    number: Mapped[int] = mapped_column(primary_key=True)


class StoredCommand(Base):
    """A Record: a comment whose commands were dealt with, and the corrections that it made."""

    __tablename__ = "commands"

    repository_id: Mapped[int] = mapped_column(ForeignKey(Repo.id, ondelete="CASCADE"), primary_key=True)
    number: Mapped[int] = mapped_column(primary_key=True)
    comment: Mapped[str] = mapped_column(primary_key=True)
    record: Mapped[dict[str, Any]]
    created_at: Mapped[datetime] = mapped_column(default=now)
