"""Wakes workers through Celery. A message names no job, so losing or repeating one harms nothing."""

import logging
import sqlite3
from contextlib import closing

from celery import Celery
from kombu.exceptions import OperationalError

from bot.errors import SettingsError
from bot.settings import Settings

WORK_TASK = "logwright.work"

_QUEUE = "logwright"
_SCHEMES = ("redis://", "rediss://", "redis+socket://")
_REDIS_OPTIONS = {"socket_connect_timeout": 2, "socket_timeout": 5}

logger = logging.getLogger(__name__)


class Broker:
    def __init__(self, settings: Settings) -> None:
        if settings.broker_url and not settings.broker_url.startswith(_SCHEMES):
            raise SettingsError("LOGWRIGHT_BROKER_URL: must be redis://HOST:PORT/NUMBER, or unset")
        self._file = None if settings.broker_url else settings.home / "broker.sqlite"
        self.celery = Celery("logwright", set_as_current=False, fixups=[])
        self.celery.conf.update(
            broker_url=settings.broker_url or f"sqla+sqlite:///{self._file}",
            broker_transport_options={} if self._file else _REDIS_OPTIONS,
            broker_connection_retry_on_startup=True,
            broker_connection_max_retries=None,
            accept_content=["json"],
            task_default_queue=_QUEUE,
            task_ignore_result=True,
        )

    def prepare(self) -> None:
        """Creates the embedded broker's tables, which two processes must not do at once."""
        if self._file:
            with self.celery.connection_for_write() as connection:
                self.celery.amqp.queues[_QUEUE](connection.default_channel).declare()

    def wake(self) -> None:
        try:
            with self.celery.connection_for_write() as connection:
                connection.ensure_connection(max_retries=0)
                self.celery.send_task(WORK_TASK, connection=connection, retry=False)
        except OperationalError as error:
            logger.warning("the broker is unreachable, so jobs wait in the database: %s", error)

    def drop_spent_messages(self) -> None:
        """kombu's SQL transport never deletes a message."""
        if self._file:
            try:
                with closing(sqlite3.connect(self._file)) as connection, connection:
                    connection.execute("DELETE FROM kombu_message WHERE NOT visible")
            except sqlite3.OperationalError as error:
                logger.warning("could not tidy %s: %s", self._file, error)
