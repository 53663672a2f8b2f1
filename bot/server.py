"""Runs the web application until the process is told to stop."""

import asyncio
import signal
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager, closing

from aiohttp import web
from yarl import URL

from bot.broker import Broker
from bot.errors import SettingsError
from bot.settings import Settings
from bot.setup import Setup
from bot.store.database import Database
from bot.web import create_app


async def run_server(
    settings: Settings,
    host: str,
    port: int,
    say: Callable[[str], None],
    companion: AbstractAsyncContextManager[None],
) -> None:
    """`companion` is entered once the port is ours, and left at shutdown."""
    stop = asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(number, stop.set)
    setup = Setup(settings)
    with closing(Database(settings)) as database:
        # An access log would record the set-up link.
        runner = web.AppRunner(create_app(database, Broker(settings), setup), access_log=None)
        await runner.setup()
        try:
            address = await _listen(runner, host, port)
            say(f"Listening on {address}")
            if setup.credentials() is None:
                say(f"To register the GitHub App, open {address}{setup.path}")
            async with companion:
                await stop.wait()
        finally:
            await runner.cleanup()


async def _listen(runner: web.AppRunner, host: str, port: int) -> URL:
    try:
        await web.TCPSite(runner, host, port).start()
    except OSError as error:
        raise SettingsError(f"cannot listen on {host} port {port}: {error.strerror}") from None
    shown = "localhost" if host in ("", "0.0.0.0", "::") else host
    return URL.build(scheme="http", host=shown, port=runner.addresses[0][1])
