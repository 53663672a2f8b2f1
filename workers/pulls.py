"""A pull request's job: analyse its present head, and publish if that is still its head."""

from bot.payloads import PullRequest
from bot.publish import publish
from engine.report import PullReport
from workers.context import JobContext


async def update_pull_request(context: JobContext) -> None:
    pull = await context.github.pull_request(context.lease.job.arguments["number"])
    if pull.state != "open":
        return
    report = _analyse(context, pull)
    latest = await context.github.pull_request(pull.number)
    if latest.state != "open":
        return
    if _inputs(latest) == _inputs(pull):
        await publish(context.github, latest, report)
    else:
        context.lease.run_again()


def _inputs(pull: PullRequest) -> tuple[str, ...]:
    return pull.head.sha, pull.base.ref, pull.title


def _analyse(context: JobContext, pull: PullRequest) -> PullReport:
    repository, head, branch = context.clone.repository, pull.head.sha, pull.head.ref
    # The base by name, as GitHub's base.sha can be old; the head by id, as refs/pull/N/head can lag.
    # A fork's commits are in the base repository, even after the fork is deleted.
    base_ref = f"refs/heads/{pull.base.ref}"
    base = context.clone.fetch({base_ref: base_ref, f"refs/pull/{pull.number}/head": head})[base_ref]
    own = repository.log([f"{base}..{head}"], "--no-merges", "--topo-order", "--reverse")[
        -context.max_commits :
    ]
    known = context.cache(branch).load(commit.sha for commit in own)
    fresh = [commit for commit in own if commit.sha not in known]
    whole = f"{head} {repository.merge_base(base, head)}"
    context.clone.fetch_blobs(head, [*(commit.sha for commit in fresh), whole])
    known |= context.analyse(fresh, branch)
    return context.analyst.pull(repository, base, head, title=pull.title, branch=branch, known=known)
