"""The Celery worker. Its main process talks only to the broker; its children use the database and models."""

import logging
import os
import signal
import time
import warnings
from collections.abc import Callable
from functools import cache
from multiprocessing import RawValue
from threading import Thread

from celery import signals
from celery.exceptions import SecurityWarning
from sqlalchemy.exc import OperationalError

from bot.broker import WORK_TASK, Broker
from bot.settings import Settings
from bot.store.database import Database
from engine.analyst import Analyst
from workers.runner import Runner

_SWEEP_SECONDS = 5
_TURN_SECONDS = 30  # A task starts no job after this long, so that its time limit is in effect one job's.
_KILL_GRACE_SECONDS = 30

logger = logging.getLogger(__name__)


def run_worker(settings: Settings, analyst: Analyst, max_commits: int, parent: int | None = None) -> int:
    """Works until told to stop, or until the process `parent` is gone. Returns the exit status."""
    broker = Broker(settings)
    stopping = RawValue("b", False)  # Shared with the children, which then take no further job.

    @cache
    def runner() -> Runner:
        # Made in the child: neither connections nor torch survive a fork.
        return Runner(settings, Database(settings), analyst, max_commits)

    def work() -> None:
        _take_turn(runner(), lambda: bool(stopping.value))

    def on_ready(**_details: object) -> None:
        logger.info("the worker is ready (process %d)", os.getpid())
        Thread(target=_keep_waking, args=(broker, parent), daemon=True).start()

    def on_shutdown(**_details: object) -> None:
        stopping.value = True

    limit = settings.job_seconds + _TURN_SECONDS
    broker.celery.task(work, name=WORK_TASK, soft_time_limit=limit, time_limit=limit + _KILL_GRACE_SECONDS)
    broker.celery.conf.update(worker_prefetch_multiplier=1, worker_enable_remote_control=False)
    signals.setup_logging.connect(_keep_our_logging)
    signals.worker_ready.connect(on_ready)
    signals.worker_shutting_down.connect(on_shutdown)
    return _start(broker, settings.concurrency)


def _start(broker: Broker, concurrency: int) -> int:
    # Celery's own warning advises an option that this command does not have.
    warnings.filterwarnings("ignore", category=SecurityWarning)
    if os.geteuid() == 0:
        logger.warning("the worker is running as root; an ordinary user is enough")
    # Not through Celery's command line, which imports from the current directory.
    worker = broker.celery.Worker(
        pool_cls="prefork",
        concurrency=concurrency,
        quiet=True,
        redirect_stdouts=False,
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
    )
    worker.start()
    return int(worker.exitcode or 0)


def _take_turn(runner: Runner, is_stopping: Callable[[], bool]) -> None:
    deadline = time.monotonic() + _TURN_SECONDS
    try:
        runner.sweep()
        while time.monotonic() < deadline and not is_stopping() and runner.run_next():
            pass
    except OperationalError as error:
        logger.error("the database is unavailable: %s", str(error.orig).partition("\n")[0])


def _keep_waking(broker: Broker, parent: int | None) -> None:
    """Retries, expired leases and lost messages all wait for the next of these."""
    while parent in (None, os.getppid()):
        broker.wake()
        broker.drop_spent_messages()
        time.sleep(_SWEEP_SECONDS)
    os.kill(os.getpid(), signal.SIGTERM)


def _keep_our_logging(**_details: object) -> None:
    """Celery leaves logging alone when this signal has a receiver."""
