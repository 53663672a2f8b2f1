"""Keeps a claimed job's lease alive while it runs, and records how it ended."""

import logging
from contextlib import suppress
from threading import Event, Thread
from typing import Self

from sqlalchemy.exc import SQLAlchemyError
from sqlalchemy.orm import Session

from bot.errors import LeaseLostError, RateLimitError
from bot.store import jobs
from bot.store.database import Database
from bot.store.models import Job
from engine.errors import LogwrightError

logger = logging.getLogger(__name__)


class Lease:
    """A LogwrightError ends in the log. Any other is a bug: it is recorded too, then raised on."""

    def __init__(
        self, database: Database, job: Job, renew_every: float = jobs.LEASE.total_seconds() / 4
    ) -> None:
        self.job = job
        self._database = database
        self._renew_every = renew_every
        self._ended = Event()
        self._renewer = Thread(target=self._keep_renewing, daemon=True)

    def __enter__(self) -> Self:
        self._renewer.start()
        return self

    def __exit__(self, _type: object, error: BaseException | None, _traceback: object) -> bool:
        self._ended.set()
        self._renewer.join()
        with suppress(LeaseLostError), self._database.transaction() as session:
            self._record(session, error)
        return isinstance(error, LogwrightError)

    def renew(self) -> None:
        """Raises LeaseLostError if the job is no longer ours."""
        with self._database.transaction() as session:
            jobs.renew(session, self.job)

    def _record(self, session: Session, error: BaseException | None) -> None:
        name = f"{self.job.key} (delivery {self.job.delivery})"
        if error is None:
            logger.info("%s: done", name)
            jobs.finish(session, self.job)
        elif isinstance(error, RateLimitError):
            logger.warning("%s: %s", name, error)
            jobs.wait_for_rate_limit(session, self.job, error.seconds)
        else:
            reason = str(error) if isinstance(error, LogwrightError) else type(error).__name__
            logger.error("%s: attempt %d of %d: %s", name, self.job.attempts, jobs.MAX_ATTEMPTS, reason)
            jobs.fail(session, self.job, reason)

    def _keep_renewing(self) -> None:
        while not self._ended.wait(self._renew_every):
            try:
                self.renew()
            except LeaseLostError:
                return
            except SQLAlchemyError as error:
                logger.warning("%s: could not renew the lease: %s", self.job.key, type(error).__name__)
