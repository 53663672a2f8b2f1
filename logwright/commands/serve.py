"""`serve`, and its halves `web` and `worker`."""

import os
import sys
from contextlib import AbstractAsyncContextManager, nullcontext
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from bot.settings import Settings

_host = click.option(
    "--host", default="127.0.0.1", show_default=True, help="Use 0.0.0.0 for every interface."
)
_port = click.option(
    "--port", default=8000, show_default=True, type=click.IntRange(0, 65535), help="0 picks a free port."
)


@click.command()
@_host
@_port
def serve(host: str, port: int) -> None:
    """Run the GitHub App: the web server and a worker.

    Without credentials, prints a link to the page that registers the app. Settings are LOGWRIGHT_* variables.
    """
    from workers.supervisor import supervised

    # -P keeps the current directory, which may have its own `bot` or `engine`, off the import path.
    logwright = [sys.executable, "-P", "-c", "from logwright.cli import main; main()"]
    _run_web(host, port, supervised([*logwright, "worker", "--parent", str(os.getpid())]))


@click.command()
@_host
@_port
def web(host: str, port: int) -> None:
    """Run only the web server, which stores webhooks as jobs."""
    _run_web(host, port, nullcontext())


@click.command()
@click.option("--parent", type=int, hidden=True)
def worker(parent: int | None) -> None:
    """Run only a worker, which analyses commits and posts the results."""
    from engine.analyst import MAX_COMMITS, Analyst
    from workers.worker import run_worker

    settings = _start()
    sys.exit(run_worker(settings, Analyst(classifier_base=settings.classifier_base), MAX_COMMITS, parent))


def _run_web(host: str, port: int, companion: AbstractAsyncContextManager[None]) -> None:
    import asyncio

    from bot.server import run_server

    asyncio.run(run_server(_start(), host, port, click.echo, companion))


def _start() -> "Settings":
    from bot.settings import load_settings
    from bot.startup import prepare, start_logging

    settings = load_settings()
    start_logging(settings)
    prepare(settings)
    return settings
