"""Checks of the database and the broker."""

import os
import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from importlib.resources import files
from pathlib import Path

from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from kombu.exceptions import OperationalError
from redis import RedisError
from sqlalchemy import Connection, Engine, NullPool, create_engine, func, select
from sqlalchemy.exc import DBAPIError

from bot.broker import Broker
from bot.settings import Settings
from bot.store.database import Database
from bot.store.models import Job, JobState
from engine.change.secrets import mask_secrets
from logwright.doctor.finding import Finding, fault, ok, warning
from logwright.doctor.host import is_writable_folder


def check_database(settings: Settings) -> Iterator[Finding]:
    with closing(Database(settings)) as database:
        engine, name = database.engine, "PostgreSQL"
        if engine.dialect.name == "sqlite":
            path = Path(engine.url.database or "").absolute()
            if finding := _unopenable(path, settings):
                yield finding
                return
            engine, name = _reader(path), str(path)
        try:
            with engine.connect() as connection:
                yield from _check_tables(connection, name)
        except DBAPIError as error:
            yield fault(
                f"cannot use {name}: {_reason(error.orig, settings.database_url)}",
                "Check LOGWRIGHT_DATABASE_URL, and that the server is up and has this user and database."
                if engine.dialect.name != "sqlite"
                else "Restore it from a backup, or move it away to start afresh.",
            )


def _check_tables(connection: Connection, name: str) -> Iterator[Finding]:
    revisions = [script.revision for script in ScriptDirectory(str(files("migrations"))).walk_revisions()]
    current = MigrationContext.configure(connection).get_current_revision()
    if current == revisions[0]:
        yield ok(f"{name} is up to date (migration {current})")
        yield from _check_jobs(connection)
    elif current and current not in revisions:
        yield fault(f"{name} is from a newer Logwright (migration {current})", "Upgrade this one.")
    elif not _may_migrate(connection):
        remedy = "As the database's owner, run: GRANT CREATE ON SCHEMA public TO <the user>"
        yield fault(f"{name} needs migrations, but this user may not create tables", remedy)
    else:
        pending = revisions.index(current) if current else len(revisions)
        remedy = "Start logwright serve, web or worker: each applies them."
        yield warning(f"{name} lacks {pending} of {len(revisions)} migrations", remedy)


def _may_migrate(connection: Connection) -> bool:
    allowed = select(func.has_schema_privilege(func.current_schema(), "CREATE"))
    return connection.dialect.name == "sqlite" or bool(connection.scalar(allowed))


def _check_jobs(connection: Connection) -> Iterator[Finding]:
    failed = Job.state == JobState.FAILED
    if count := connection.scalar(select(func.count()).where(failed)):
        key, error = connection.execute(
            select(Job.key, Job.error).where(failed).order_by(Job.due_at.desc()).limit(1)
        ).one()
        yield warning(
            f"failed jobs: {count}; the latest is {key}: {mask_secrets(error or '')[:300]}",
            "Mend the cause; a job runs again at its next event.",
        )


def check_broker(settings: Settings) -> Iterator[Finding]:
    if not settings.broker_url:
        yield _check_embedded_broker(settings)
        return
    try:
        with Broker(settings).celery.connection_for_write() as connection:
            connection.ensure_connection(max_retries=0)
    except (OperationalError, RedisError, ValueError, TypeError) as error:  # The last is an unknown option.
        remedy = "Check LOGWRIGHT_BROKER_URL, and that Redis is up."
        yield fault(f"cannot use Redis: {_reason(error, settings.broker_url)}", remedy)
    else:
        yield ok("Redis answers")


def _check_embedded_broker(settings: Settings) -> Finding:
    path = settings.home / "broker.sqlite"
    if finding := _unopenable(path, settings):
        return finding
    try:
        with _reader(path).connect() as connection:
            connection.exec_driver_sql("SELECT count(*) FROM sqlite_master")
    except DBAPIError as error:
        return fault(f"cannot use {path}: {error.orig}", "Stop Logwright and delete it: it holds no work.")
    return ok(f"{path} is readable")


def _unopenable(path: Path, settings: Settings) -> Finding | None:
    """Why there is no SQLite file to look into. A missing home folder is made at the start; no other is."""
    unmade = path.parent == settings.home and not settings.home.exists()
    if not unmade and not is_writable_folder(path.parent):
        return fault(
            f"{path.parent} is not a folder that this user can write to", "Make it, or change its owner."
        )
    if not path.exists():
        return ok(f"{path} is made at the first start")
    if not os.access(path, os.R_OK | os.W_OK):
        return fault(f"this user cannot read and write {path}", "Change its owner or its mode.")
    return None


def _reader(path: Path) -> Engine:
    # Even a read-only connection leaves -wal and -shm files behind, unless it is told that none is needed.
    mode = "mode=ro" if path.with_name(f"{path.name}-wal").exists() else "immutable=1"
    address = f"{path.as_uri()}?{mode}"
    return create_engine("sqlite://", creator=lambda: sqlite3.connect(address, uri=True), poolclass=NullPool)


def _reason(error: BaseException | None, url: str | None) -> str:
    """A driver that splits the address in the wrong place quotes part of the password as a host or port."""
    user = (url or "").partition("://")[2].rpartition("@")[0]
    if re.search(r"[@/?#\[\]]", user):
        return "its user or password holds one of @ / ? # [ ], which must be percent-encoded"
    return str(error).partition("\n")[0]
