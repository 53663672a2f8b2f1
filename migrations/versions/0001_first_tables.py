"""Installations, repositories, deliveries, jobs, commit reports, commented pull requests and commands."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

_TIME = sa.DateTime(timezone=True)


def upgrade() -> None:
    op.create_table(
        "installations",
        sa.Column("id", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("suspended", sa.Boolean, nullable=False),
        sa.Column("rate_limited_until", _TIME),
    )
    op.create_table(
        "repositories",
        sa.Column("id", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("installation_id", sa.BigInteger, _owner("installations"), nullable=False, index=True),
        sa.Column("full_name", sa.Text, nullable=False),
    )
    op.create_table(
        "deliveries",
        sa.Column("guid", sa.Text, primary_key=True),
        sa.Column("received_at", _TIME, nullable=False, index=True),
    )
    op.create_table(
        "jobs",
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer, "sqlite"), primary_key=True),
        sa.Column("key", sa.Text, nullable=False, unique=True),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("installation_id", sa.BigInteger, _owner("installations"), index=True),
        sa.Column("repository_id", sa.BigInteger, _owner("repositories"), index=True),
        sa.Column("arguments", sa.JSON, nullable=False),
        sa.Column("priority", sa.BigInteger, nullable=False),
        sa.Column("delivery", sa.Text),
        sa.Column("state", sa.Text, nullable=False),
        sa.Column("run_again", sa.Boolean, nullable=False),
        sa.Column("attempts", sa.BigInteger, nullable=False),
        sa.Column("due_at", _TIME, nullable=False),
        sa.Column("lease", sa.Text),
        sa.Column("lease_expires_at", _TIME),
        sa.Column("error", sa.Text),
        sa.Column("created_at", _TIME, nullable=False),
        sa.Index("ix_jobs_state", "state", "due_at"),
    )
    op.create_table(
        "commit_reports",
        sa.Column("repository_id", sa.BigInteger, _owner("repositories"), primary_key=True),
        sa.Column("sha", sa.Text, primary_key=True),
        sa.Column("fingerprint", sa.Text, primary_key=True),
        sa.Column("report", sa.JSON, nullable=False),
        sa.Column("created_at", _TIME, nullable=False),
    )
    op.create_table(
        "commented_pulls",
        sa.Column("repository_id", sa.BigInteger, _owner("repositories"), primary_key=True),
        sa.Column("number", sa.BigInteger, primary_key=True),
    )
    op.create_table(
        "commands",
        sa.Column("repository_id", sa.BigInteger, _owner("repositories"), primary_key=True),
        sa.Column("number", sa.BigInteger, primary_key=True),
        sa.Column("comment", sa.Text, primary_key=True),
        sa.Column("record", sa.JSON, nullable=False),
        sa.Column("created_at", _TIME, nullable=False),
    )


def _owner(table: str) -> sa.ForeignKey:
    return sa.ForeignKey(f"{table}.id", ondelete="CASCADE")
