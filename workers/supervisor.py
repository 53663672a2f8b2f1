"""Keeps a worker process running beside the web server."""

import asyncio
import logging
import os
import signal
from asyncio.subprocess import DEVNULL, Process
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress

_RESTART_SECONDS = 3
_STOP_SECONDS = 8  # A job that needs longer is taken up again when its lease expires.

logger = logging.getLogger(__name__)


@asynccontextmanager
async def supervised(command: Sequence[str]) -> AsyncIterator[None]:
    task = asyncio.create_task(_keep_running(command))
    try:
        yield
    finally:
        task.cancel()
        with suppress(asyncio.CancelledError):
            await task


async def _keep_running(command: Sequence[str]) -> None:
    while True:
        # In its own group, so that Ctrl-C reaches only us, and so that its children can be ended with it.
        process = await asyncio.create_subprocess_exec(*command, stdin=DEVNULL, start_new_session=True)
        try:
            logger.error("the worker ended with status %d; starting another", await process.wait())
        finally:
            await _stop(process)
        await asyncio.sleep(_RESTART_SECONDS)


async def _stop(process: Process) -> None:
    with suppress(ProcessLookupError, TimeoutError):
        process.terminate()
        await asyncio.wait_for(process.wait(), _STOP_SECONDS)
    with suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)
    await process.wait()
