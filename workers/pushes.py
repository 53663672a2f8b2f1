"""A push's job: analyse its new commits and, if it has no pull request, show them in a neutral check run."""

from typing import Any

from bot.checks import PUSH_CHECK, misconfigured, push_check
from bot.config import Config
from bot.errors import ConfigError
from bot.payloads import PushedWork
from bot.publish import publish_check
from engine.report import CommitReport
from workers.context import JobContext


async def check_push(context: JobContext, arguments: dict[str, Any]) -> None:
    push, github = PushedWork.model_validate(arguments), context.github
    try:
        config = await context.config()
    except ConfigError as error:
        await publish_check(github, push.head, misconfigured(PUSH_CHECK, str(error)))
        return
    ignored = config.ignore.covers(push.sender.login if push.sender else "", push.branch)
    if ignored or not config.checks.pushes or (push.sender and push.sender.is_bot):
        return
    # A pull request's own job would analyse these commits anyway, and finds them stored.
    reports = await _analyse(context, config, push)
    if reports and (push.to_default_branch or not await github.is_in_open_pull_request(push.head)):
        omitted = max(0, len(push.commits) - context.max_commits)
        await publish_check(github, push.head, push_check(reports, config.comment.min_confidence, omitted))


async def _analyse(context: JobContext, config: Config, push: PushedWork) -> list[CommitReport]:
    shas = list(push.commits[-context.max_commits :])
    if push.to_default_branch:
        shas = [sha for sha in shas if not await context.github.came_by_pull_request(sha)]
    if not shas:
        return []
    context.clone.fetch({f"refs/heads/{push.branch}": push.head})
    commits = context.clone.repository.log(shas, "--no-walk=unsorted", "--no-merges")
    context.clone.fetch_blobs(push.head, [commit.sha for commit in commits])
    return context.analysis(config, push.branch).commits(commits)
