"""The jobs of a repository, by kind."""

from collections.abc import Awaitable, Callable
from typing import Any

from bot.store.models import JobKind
from workers.checks import pass_merge_queue, rerun_checks
from workers.context import JobContext
from workers.pulls import screen_commands, update_pull_request
from workers.pushes import check_push

REPOSITORY_JOBS: dict[str, Callable[[JobContext, dict[str, Any]], Awaitable[None]]] = {
    JobKind.PULL: update_pull_request,
    JobKind.COMMAND: screen_commands,
    JobKind.PUSH: check_push,
    JobKind.RERUN: rerun_checks,
    JobKind.MERGE_QUEUE: pass_merge_queue,
}
