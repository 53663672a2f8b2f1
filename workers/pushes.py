"""A push's job: analyse and store its new commits, so that their pull request is quick. Posts nothing."""

from bot.payloads import PushedWork
from workers.context import JobContext


async def analyse_push(context: JobContext) -> None:
    push = PushedWork.model_validate(context.lease.job.arguments)
    newest = push.commits[-context.max_commits :]
    known = context.cache(push.branch).load(newest)
    shas = [sha for sha in newest if sha not in known]
    if push.to_default_branch:
        shas = [sha for sha in shas if not await context.github.came_by_pull_request(sha)]
    if not shas:
        return
    context.clone.fetch({f"refs/heads/{push.branch}": push.head})
    commits = context.clone.repository.log(shas, "--no-walk=unsorted", "--no-merges")
    context.clone.fetch_blobs(push.head, [commit.sha for commit in commits])
    context.analyse(commits, push.branch)
