"""The jobs that only conclude check runs: re-runs, and merge queues."""

from typing import Any

from bot.checks import GATE, PUSH_CHECK, Check, exempt_gate, misconfigured
from bot.errors import ConfigError
from bot.events import pull_task
from bot.payloads import Head
from bot.publish import publish_check
from workers.context import JobContext

_QUEUED = "Each pull request passed this check before it joined the merge queue."


async def rerun_checks(context: JobContext, arguments: dict[str, Any]) -> None:
    """A pull request is judged again. Any other run is repeated, as GitHub waits for a new one."""
    github, sha = context.github, Head.model_validate(arguments).head_sha
    for name in (GATE, PUSH_CHECK):
        for run in (await github.check_runs(sha, name))[:1]:
            number = int(run.external_id) if run.external_id and run.external_id.isdecimal() else None
            pull = await github.pull_request(number) if number else None
            if pull and pull.state == "open" and pull.head.sha == sha:
                context.request(pull_task(pull.number, rerun=True))
            else:
                await publish_check(github, sha, Check.of(run), number, anew=True)


async def pass_merge_queue(context: JobContext, arguments: dict[str, Any]) -> None:
    try:
        check = exempt_gate(_QUEUED) if (await context.config()).checks.gate else None
    except ConfigError as error:
        check = misconfigured(GATE, str(error))
    if check:
        await publish_check(context.github, Head.model_validate(arguments).head_sha, check)
